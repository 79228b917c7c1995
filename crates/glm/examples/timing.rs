//! Times fits of simulated tables, and the questions that a page asks of them.
//!
//! `timing FAMILY ROWS COLUMNS` times one table, and without arguments it times a range of them.

use std::hint::black_box;
use std::time::{Duration, Instant};

use conjugate_glm::distributions::rand::rngs::StdRng;
use conjugate_glm::distributions::rand::{RngExt, SeedableRng};
use conjugate_glm::distributions::{Gamma, Interval, Link, StudentT, Univariate};
use conjugate_glm::{Error, Family, Posterior, Regression, Rows};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const TABLES: [(&str, usize, usize); 10] = [
    ("Binomial", 4, 2),
    ("StudentT", 28, 2),
    ("NegativeBinomial", 146, 7),
    ("Binomial", 200, 5),
    ("Binomial", 300, 31),
    ("Binomial", 1000, 11),
    ("Binomial", 4000, 11),
    ("Binomial", 10_000, 11),
    ("Binomial", 100_000, 11),
    ("Binomial", 1_000_000, 11),
];

/// The shortest time of `work` in about half a second of tries, and its result.
fn best_time<T>(work: impl Fn() -> Result<T, Error>) -> Result<(Duration, T), Error> {
    let (started, mut best) = (Instant::now(), Duration::MAX);
    loop {
        let start = Instant::now();
        let result = work()?;
        best = best.min(start.elapsed());
        if started.elapsed() > Duration::from_millis(500) {
            return Ok((best, result));
        }
    }
}

fn response(family: Family, predictor: f64, trials: u32, rng: &mut StdRng) -> Outcome<f64> {
    Ok(match family {
        Family::StudentT => StudentT::new(predictor, 1.0, 4.0)?.sample(rng),
        Family::NegativeBinomial => {
            let counts = Gamma::new(1.3, 1.3 / (predictor + 3.5).exp())?;
            counts.sample(rng).round()
        }
        _ => (0..trials)
            .map(|_| f64::from(rng.random_bool(Link::Logit.invert(predictor))))
            .sum(),
    })
}

/// Every weight, 30 contrasts, the curve at 200 inputs, three new rows and a ratio.
fn ask(posterior: &Posterior, rows: Rows<'_>, design: &[f64]) -> Result<(), Error> {
    let inputs = || design.chunks(posterior.columns()).cycle();
    for column in 0..posterior.columns() {
        black_box(posterior.weight(column)?.interval(0.95)?);
    }
    for factors in inputs().take(30) {
        black_box(posterior.combination(factors)?.interval(0.95)?);
    }
    for inputs in inputs().take(200) {
        black_box(posterior.curve(inputs)?.interval(0.95)?);
    }
    for inputs in inputs().take(3) {
        black_box(posterior.predictive(inputs, 1.0)?.interval(0.95)?);
    }
    let last = posterior.columns() - 1;
    black_box(posterior.derived(Interval::REAL, |weights| weights[0] / weights[last])?);
    if posterior.family() == Family::StudentT {
        black_box(posterior.row_weights(rows)?);
    }
    Ok(())
}

fn time(name: &str, count: usize, columns: usize) -> Outcome<()> {
    let families = [Family::Binomial, Family::NegativeBinomial, Family::StudentT];
    let family = families.into_iter().find(|own| format!("{own:?}") == name);
    let family = family.ok_or("the family must be Binomial, NegativeBinomial or StudentT")?;
    // A few rows stand for a bioassay, with several animals in each.
    let trials = if count < 10 { 5 } else { 1 };
    let (mut rng, sizes) = (StdRng::seed_from_u64(0), vec![f64::from(trials); count]);
    let (mut design, mut responses) = (Vec::new(), Vec::new());
    for _ in 0..count {
        let inputs = Vec::from_iter((1..columns).map(|_| rng.random_range(-1.0..1.0)));
        let predictor = 0.5 * inputs.iter().sum::<f64>() - 1.0;
        responses.push(response(family, predictor, trials, &mut rng)?);
        design.extend([1.0].into_iter().chain(inputs));
    }
    let mut rows = Rows::new(&design, columns, &responses);
    if family == Family::Binomial {
        rows = rows.with_trials(&sizes);
    }
    let regression = Regression::new(family);
    let (fitting, posterior) = best_time(|| regression.fit(rows))?;
    let (asking, ()) = best_time(|| ask(&posterior, rows, &design))?;
    let (laplace, _) = best_time(|| regression.laplace(rows))?;
    let accuracy = posterior.accuracy();
    let read = accuracy.cubic_error.map_or("the rows", |_| "the cubic");
    println!(
        "| {name} | {count} | {columns} | {fitting:.1?} | {asking:.1?} | {laplace:.1?} | {} | {:.3} | {read} |",
        accuracy.points, accuracy.error
    );
    Ok(())
}

fn main() -> Outcome<()> {
    println!(
        "| family | rows | columns | fit | questions | laplace | points | error | read through |"
    );
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [] => TABLES
            .iter()
            .try_for_each(|&(name, rows, columns)| time(name, rows, columns)),
        [name, rows, columns] => time(name, rows.parse()?, columns.parse()?),
        _ => Err("usage: timing [FAMILY ROWS COLUMNS]".into()),
    }
}
