//! Every model on small data sets drawn from that model. Each run must end with a sound result, or
//! with an error that names what to supply.
//!
//! `CONJUGATE_SETS` is the number of sets for each variant, and `CONJUGATE_FIRST_SET` the seed of the
//! first. `CONJUGATE_VARIANT` keeps the variants whose arguments contain its text.

use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use conjugate_analysis::results::{Quantity, Results};
use conjugate_distributions::Beta;
use conjugate_grid::Verdict;
use conjugate_world::Memory;
use rayon::prelude::*;

use crate::random::Random;
use crate::support::study;

/// An error must hold one of these, each of which tells the user what to supply or to change.
const REMEDIES: [&str; 7] = [
    "--prior",
    "--known",
    "a proper prior",
    "`categories`",
    "more rows",
    "needs two labels",
    "leave it out",
];

impl Random {
    fn log_uniform(&mut self, low: f64, high: f64) -> f64 {
        low * (high / low).powf(self.uniform())
    }

    fn beta(&mut self, mean: f64, strength: f64) -> f64 {
        let belief = Beta::from_mean_strength(mean, strength).unwrap();
        self.sample(&belief)
    }

    /// The failures before the first success.
    fn geometric(&mut self, p: f64) -> f64 {
        (self.uniform().ln() / (-p.max(1e-6)).ln_1p()).floor().abs()
    }

    fn category(&mut self, shares: [f64; 3]) -> usize {
        let point = self.uniform() * shares.iter().sum::<f64>();
        usize::from(point > shares[0]) + usize::from(point > shares[0] + shares[1])
    }

    /// A Weibull time, and whether it was censored at a time that does not depend on it.
    fn lifetime(&mut self, shape: f64, truth: &Truth) -> String {
        let time = truth.scale * self.gamma(1.0).powf(shape.recip());
        let end = truth.scale * truth.follow_up * (0.5 + self.uniform());
        format!("{},{}", measured(time.min(end)), u8::from(time > end))
    }
}

/// People record a few digits, which makes ties.
fn measured(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap()
}

/// The parameters of one group. Each model reads those that it has.
#[derive(Clone, Copy)]
struct Truth {
    p: f64,
    shares: [f64; 3],
    rate: f64,
    scale: f64,
    shape: f64,
    mean: f64,
    sigma: f64,
    /// How long lifetimes are watched, in units of their scale.
    follow_up: f64,
}

impl Truth {
    fn of_population(draws: &mut Random) -> Self {
        let sigma = draws.log_uniform(1e-3, 1e3);
        Self {
            p: draws.beta(0.5, 1.5).clamp(1e-3, 1.0 - 1e-3),
            shares: [(); 3].map(|()| draws.gamma(1.0)),
            rate: draws.log_uniform(0.01, 10.0),
            scale: draws.log_uniform(1e-3, 1e5),
            shape: draws.log_uniform(0.4, 10.0),
            mean: sigma * draws.normal() * draws.log_uniform(0.1, 100.0),
            sigma,
            follow_up: draws.log_uniform(0.3, 30.0),
        }
    }

    /// A group from the populations that pooling assumes, with this `spread`.
    fn of_group(&self, spread: f64, draws: &mut Random) -> Self {
        let strength = spread.powi(-2);
        let factor = (draws.gamma(strength) / strength).max(1e-6);
        Self {
            p: draws.beta(self.p, strength),
            shares: self.shares.map(|share| share * draws.gamma(strength)),
            rate: self.rate * factor,
            scale: self.scale / factor,
            mean: self.mean + 3.0 * spread * self.sigma * draws.normal(),
            ..*self
        }
    }
}

/// The cells of one row, in the order of its model's header.
type Row = fn(&mut Random, &Truth) -> String;

/// A model with its options, the table's header, and how a row is drawn.
type Model = (&'static str, &'static str, Row);

const POOLABLE: &[Model] = &[
    ("beta-bernoulli --y y", "y", |draws, truth| {
        draws.binomial(1.0, truth.p).to_string()
    }),
    ("beta-binomial --y y --trials n", "y,n", |draws, truth| {
        let trials = draws.log_uniform(1.0, 300.0).round();
        format!("{},{trials}", draws.binomial(trials, truth.p))
    }),
    ("gamma-poisson --y y --exposure t", "y,t", |draws, truth| {
        let exposure = measured(draws.log_uniform(0.5, 400.0));
        format!("{},{exposure}", draws.poisson(truth.rate * exposure))
    }),
    (
        "gamma-exponential --y y --censored c",
        "y,c",
        |draws, truth| draws.lifetime(1.0, truth),
    ),
    ("normal-normal --y y --sigma s", "y,s", |draws, truth| {
        let sigma = measured(truth.sigma * draws.log_uniform(0.3, 3.0));
        format!("{},{sigma}", truth.mean + sigma * draws.normal())
    }),
    ("normal --y y", "y", |draws, truth| {
        measured(truth.mean + truth.sigma * draws.normal()).to_string()
    }),
];

const UNKNOWN_SHAPES: &[Model] = &[
    ("gamma-weibull --y y --censored c", "y,c", |draws, truth| {
        draws.lifetime(truth.shape, truth)
    }),
    ("gamma-gamma --y y", "y", |draws, truth| {
        measured(truth.scale * draws.gamma(truth.shape)).to_string()
    }),
];

const OTHER_FAMILIES: &[Model] = &[
    ("beta-geometric --y y", "y", |draws, truth| {
        draws.geometric(truth.p).to_string()
    }),
    (
        "beta-negative-binomial --y y --known successes=2",
        "y",
        |draws, truth| (draws.geometric(truth.p) + draws.geometric(truth.p)).to_string(),
    ),
    ("dirichlet-categorical --y y", "y", |draws, truth| {
        ["u", "v", "w"][draws.category(truth.shares)].to_owned()
    }),
    (
        "dirichlet-multinomial --y u,v,w",
        "u,v,w",
        |draws, truth| {
            let mut counts = [0; 3];
            for _ in 0..draws.log_uniform(1.0, 50.0) as u32 {
                counts[draws.category(truth.shares)] += 1;
            }
            format!("{},{},{}", counts[0], counts[1], counts[2])
        },
    ),
    (
        "gamma-weibull --y y --censored c --known shape=2",
        "y,c",
        |draws, truth| draws.lifetime(2.0, truth),
    ),
    ("gamma-gamma --y y --known shape=3", "y", |draws, truth| {
        measured(truth.scale * draws.gamma(3.0)).to_string()
    }),
    (
        "gamma-inverse-gamma --y y --known shape=3",
        "y",
        |draws, truth| measured(truth.scale / draws.gamma(3.0)).to_string(),
    ),
    (
        "gamma-pareto --y y --known minimum=1",
        "y",
        |draws, truth| measured(draws.uniform().powf(-truth.shape.recip())).to_string(),
    ),
    (
        "gamma-laplace --y y --known center=0",
        "y",
        |draws, truth| measured(truth.scale * (draws.gamma(1.0) - draws.gamma(1.0))).to_string(),
    ),
    ("pareto-uniform --y y", "y", |draws, truth| {
        measured(truth.scale * draws.uniform()).to_string()
    }),
    (
        "normal-variance --y y --known mean=0",
        "y",
        |draws, truth| measured(truth.sigma * draws.normal()).to_string(),
    ),
    ("log-normal --y y", "y", |draws, truth| {
        measured(truth.scale * (draws.normal() / truth.shape).exp()).to_string()
    }),
];

/// Two numeric inputs, a label, and a response that is linear in them.
fn line(draws: &mut Random, truth: &Truth) -> String {
    let (x, z, label) = (draws.uniform(), draws.normal(), draws.category([1.0; 3]));
    let signal = truth.shape * x + truth.p * z + truth.rate * label as f64;
    let y = truth.mean + truth.sigma * (signal + draws.normal());
    let (x, label) = (measured(truth.scale * x), ["u", "v", "w"][label]);
    format!("{x},{},{label},{y}", measured(z))
}

/// Priors whose scale has nothing to do with the data's, so that they often disagree.
const PRIORS: &[Model] = &[
    (
        "normal --y y --prior 'mean ~ cauchy(0, 1)' --prior 'sigma ~ lognormal(0, 3)'",
        "x,z,f,y",
        line,
    ),
    (
        "regression --x z --y y --prior 'slopes ~ student(3, 0, 1)'",
        "x,z,f,y",
        line,
    ),
    ("bayes-table --y a,b", "a,b", |draws, _| {
        format!("{},{}", draws.uniform(), draws.uniform())
    }),
];

const REGRESSIONS: &[Model] = &[
    ("regression --x x --y y", "x,z,f,y", line),
    ("regression --x x --y y --degree 0..3", "x,z,f,y", line),
    ("regression --formula 'y ~ x + z + f'", "x,z,f,y", line),
    ("regression --x x --y y --noise ar1", "x,z,f,y", line),
    ("regression --x x --y y --noise heavy", "x,z,f,y", line),
    ("logistic --x x --y y", "x,y", |draws, truth| {
        let x = draws.normal();
        let odds = truth.p / (1.0 - truth.p) * (truth.shape * x).exp();
        format!(
            "{},{}",
            measured(x),
            draws.binomial(1.0, odds / (1.0 + odds))
        )
    }),
    ("poisson --x x --y y", "x,y", |draws, truth| {
        let x = draws.normal();
        format!(
            "{},{}",
            measured(x),
            draws.poisson(truth.rate * (truth.p * x).exp())
        )
    }),
];

#[derive(Clone, Copy, PartialEq)]
enum Grouping {
    None,
    Separate,
    Pooled,
}

fn table((_, header, row): Model, grouping: Grouping, seed: u64) -> String {
    let draws = &mut Random::new(seed);
    let (population, spread) = (Truth::of_population(draws), draws.log_uniform(0.05, 2.0));
    let (groups, most_rows) = match grouping {
        Grouping::None => (1, 30.0),
        Grouping::Separate => (2, 20.0),
        Grouping::Pooled => (2 + draws.category([3.0, 6.0, 1.0]), 10.0),
    };
    let mut text = format!("g,{header}\n");
    for group in 0..groups {
        let truth = match grouping {
            Grouping::None => population,
            _ => population.of_group(spread, draws),
        };
        for _ in 0..draws.log_uniform(1.0, most_rows).round() as u32 {
            writeln!(text, "g{group},{}", row(draws, &truth)).unwrap();
        }
    }
    text
}

fn names_a_remedy(message: &str) -> Result<(), String> {
    match REMEDIES.iter().any(|remedy| message.contains(remedy)) {
        true => Ok(()),
        false => Err(format!("nothing to supply is named: {message}")),
    }
}

fn is_sound(results: &Results) -> Result<(), String> {
    let written = format!("{results:?}");
    if let Some(at) = written.find("NaN") {
        let before = &written[written.floor_char_boundary(at.saturating_sub(200))..at];
        return Err(format!("a NaN follows {before}"));
    }
    if results.fails_grid_check() {
        return Err("the grid disagrees".to_owned());
    }
    let of_groups = results.inferences().flat_map(|(_, one)| one.estimates());
    let of_pairs = (results.comparisons.iter())
        .flat_map(|pair| [&pair.difference].into_iter().chain(&pair.ratio));
    let of_population = (results.pool.iter())
        .flat_map(|pool| pool.population.iter().chain([&pool.new_group.estimate]));
    let estimates = of_groups.chain(of_pairs).chain(of_population);
    let forecasts = results.inferences().filter_map(|(_, one)| {
        let forecast = one.family.as_ref()?.predictive.as_ref()?.total.as_ref()?;
        (!forecast.is_discrete).then_some(("the forecast", forecast.median, forecast.interval))
    });
    let summaries = estimates.map(|one| (one.name.as_str(), one.median, one.interval));
    for (name, median, interval) in summaries.chain(forecasts) {
        // So few rows pin nothing down to ten digits, but a spike in a table would.
        // Only a proportion, or a comparison of two, can crowd so near to 1.
        let is_spike = interval.width() < 1e-10 * median.abs() && (median.abs() - 1.0).abs() > 1e-9;
        if !interval.contains(median) || is_spike {
            return Err(format!("{name} has the median {median} in {interval}"));
        }
    }
    // A group that was left out has an error of its own.
    let skipped = (results.warnings.iter()).filter(|one| one.code == "group-skipped");
    skipped
        .flat_map(|warning| &warning.details)
        .try_for_each(|(_, detail)| match detail {
            Quantity::Text(cause) => names_a_remedy(cause),
            _ => Ok(()),
        })
}

/// The ways in which a run may end.
#[derive(PartialEq)]
enum Ending {
    Result,
    /// A result that a grid could neither confirm nor contradict.
    Unconfirmed,
    Refusal,
}

fn ending(results: &Results) -> Ending {
    let mut grids = results
        .inferences()
        .filter_map(|(_, one)| one.grid.as_ref());
    match grids.all(|grid| grid.verdict() == Some(Verdict::Agrees)) {
        true => Ending::Result,
        false => Ending::Unconfirmed,
    }
}

/// How the run ended, or else what was wrong with it.
fn run(arguments: &str, table: &str) -> Result<Ending, String> {
    let world = Memory::default().with_file("data.csv", table);
    let analysis = &study(&format!("{arguments} data.csv")).analyses[0];
    let analyse = || conjugate::host::analyse(analysis, &world);
    match catch_unwind(AssertUnwindSafe(analyse)) {
        Ok(Ok(outcome)) => is_sound(&outcome.results).map(|()| ending(&outcome.results)),
        Ok(Err(error)) => names_a_remedy(&error.to_string()).map(|()| Ending::Refusal),
        Err(_) => Err("it panicked".to_owned()),
    }
}

/// Runs each model on `quick` sets, unless the environment asks for another number.
fn simulate(models: &[Model], grouping: Grouping, quick: u64) {
    let number = |name| Some(std::env::var(name).ok()?.parse::<u64>().unwrap());
    let first = number("CONJUGATE_FIRST_SET").unwrap_or(0);
    let sets = number("CONJUGATE_SETS").unwrap_or(quick);
    let wanted = std::env::var("CONJUGATE_VARIANT").unwrap_or_default();
    let mut faults = String::new();
    for &model in models {
        let arguments = match grouping {
            Grouping::None => model.0.to_owned(),
            Grouping::Separate => format!("{} --group g", model.0),
            Grouping::Pooled => format!("{} --group g --pool", model.0),
        };
        if !arguments.contains(&wanted) {
            continue;
        }
        let start = Instant::now();
        let seeds = (first..first + sets).into_par_iter();
        let runs: Vec<_> = seeds
            .map(|seed| (seed, run(&arguments, &table(model, grouping, seed))))
            .collect();
        let count = |ending| {
            runs.iter()
                .filter(|(_, run)| run.as_ref() == Ok(&ending))
                .count()
        };
        let unconfirmed = count(Ending::Unconfirmed);
        let results = count(Ending::Result) + unconfirmed;
        println!(
            "{arguments}: {results} results ({unconfirmed} unconfirmed) from {sets} sets in {:.1?}",
            start.elapsed()
        );
        for (seed, run) in runs {
            if let Err(fault) = run {
                let table = table(model, grouping, seed);
                writeln!(faults, "{arguments}, set {seed}: {fault}\n{table:?}").unwrap();
            }
        }
        // Refusing every table would otherwise pass.
        if results == 0 && sets >= 10 {
            writeln!(faults, "{arguments}: no set gave a result").unwrap();
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn every_model_is_simulated() {
    let all = [
        POOLABLE,
        UNKNOWN_SHAPES,
        OTHER_FAMILIES,
        REGRESSIONS,
        PRIORS,
    ]
    .concat();
    let name = |model: &Model| model.0.split(' ').next().unwrap();
    for listing in conjugate_analysis::models() {
        let is_in = |models: &[Model]| models.iter().any(|model| name(model) == listing.name);
        assert!(is_in(&all), "{}", listing.name);
        let can_be_pooled = conjugate_analysis::takes(&listing, conjugate_spec::Field::Pool);
        assert_eq!(is_in(POOLABLE), can_be_pooled, "{}", listing.name);
    }
}

#[test]
fn a_family_answers_or_says_what_to_supply() {
    simulate(&[POOLABLE, OTHER_FAMILIES].concat(), Grouping::None, 5);
}

#[test]
fn a_family_of_unknown_shape_answers_or_says_what_to_supply() {
    simulate(UNKNOWN_SHAPES, Grouping::None, 5);
}

#[test]
fn a_stated_prior_is_answered_or_says_what_to_supply() {
    simulate(PRIORS, Grouping::None, 2);
}

#[test]
fn a_regression_answers_or_says_what_to_supply() {
    simulate(REGRESSIONS, Grouping::None, 2);
}

#[test]
fn separate_groups_are_answered_or_say_what_to_supply() {
    let models = [POOLABLE, UNKNOWN_SHAPES, OTHER_FAMILIES, &REGRESSIONS[..1]];
    simulate(&models.concat(), Grouping::Separate, 1);
}

#[test]
fn pooled_groups_are_answered_or_say_what_to_supply() {
    simulate(POOLABLE, Grouping::Pooled, 1);
}
