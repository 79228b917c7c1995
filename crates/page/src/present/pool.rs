//! Pooled groups: their population, and how far it pulls each in.

use conjugate_analysis::results::{Estimate, Results};
use conjugate_chart::{Axis, Chart, Mark, Marker, Role, Scale};
use conjugate_distributions::Univariate;

use super::curve::{self, layer};
use super::exhibit::{Drawn, figure, slider, table};
use super::family::answer::{exceeding, forecast};
use super::scene::Scene;
use super::sentence::{estimate, exceedances};
use super::{digits, parameters};
use crate::document::{Block, Formula, Frame};
use crate::words::say;

/// More groups than this are points, without their names.
const MOST_NAMED: usize = 30;

pub fn sentences(scene: &Scene<'_>) -> Vec<String> {
    let (Some(pool), Some(results)) = (&scene.outcome.pool, &scene.outcome.results.pool) else {
        return Vec::new();
    };
    let (words, population, new) = (scene.words, pool.estimates(), &results.new_group);
    let unit = if scene.outcome.setup.rows_are_groups {
        "row"
    } else {
        "group"
    };
    let digits = scene.digits(&new.estimate);
    let mut sentences = vec![
        estimate(scene, "answer-estimate", &population[0]),
        say!(
            words,
            "answer-new-group",
            unit = unit,
            name = scene.parameter_phrase(&new.estimate.name),
            level = scene.level(),
            low = digits.show(new.estimate.interval.lower),
            high = scene.with_unit(
                digits.show(new.estimate.interval.upper),
                scene.unit_key(&new.estimate.name)
            ),
        ),
    ];
    let spread = population.iter().find(|one| one.name == "population_sd");
    sentences.extend(spread.map(|one| estimate(scene, "answer-estimate", one)));
    sentences.extend(exceedances(scene, &population));
    let mut of_new = exceedances(scene, std::slice::from_ref(&new.estimate));
    if let Some(fit) = scene.outcome.fits[0].family()
        && let Some(predictive) = &new.predictive
        && let Some(total) = &predictive.total
    {
        of_new.push(forecast(scene, fit.next, predictive.next, total));
        of_new.extend(exceeding(scene, fit.next, predictive.next, total));
    }
    if !of_new.is_empty() {
        sentences.push(say!(
            words,
            "answer-of-new-group",
            unit = unit,
            text = of_new.join(" ")
        ));
    }
    sentences.push(pull(scene, unit));
    sentences.extend(results.coverage.as_ref().map(|one| {
        say!(
            words,
            "answer-pool-coverage",
            sets = one.sets,
            level = scene.level(),
            full = digits::share(one.full),
            empirical = digits::share(one.empirical)
        )
    }));
    sentences
}

fn pull(scene: &Scene<'_>, unit: &str) -> String {
    let groups = &scene.outcome.results.groups;
    let shares = groups.iter().filter_map(|group| group.shrinkage);
    let [least, most] = [
        shares.clone().fold(1.0, f64::min),
        shares.fold(0.0, f64::max),
    ]
    .map(digits::percent);
    say!(
        scene.words,
        if least == most {
            "answer-pull-even"
        } else {
            "answer-pull"
        },
        unit = unit,
        groups = groups.len(),
        least = least,
        most = most
    )
}

fn own(group: &Results) -> Option<&Estimate> {
    group.inference.as_ref()?.parameters.first()
}

/// Each row has a group's name, its raw estimate and its pooled one.
fn side_by_side(scene: &Scene<'_>, parameter: &str, rows: &[(&str, f64, &Estimate)]) -> Chart {
    let places = (0..).map(f64::from).zip(rows);
    let ends = rows
        .iter()
        .flat_map(|(_, raw, one)| [one.interval.lower, one.interval.upper, *raw]);
    let pooled = places
        .clone()
        .map(|(row, (.., one))| (row, one.interval.lower, one.median, one.interval.upper));
    let raw = places.map(|(row, (_, raw, _))| (*raw, row));
    let names = rows.iter().map(|(name, ..)| scene.label(name)).collect();
    Chart {
        title: None,
        x: scene.parameter_axis(parameter, curve::padded(curve::extent(ends), 0.05)),
        y: Axis {
            scale: Scale::Categories(names),
            ..Axis::default()
        },
        layers: vec![
            layer(
                Role::Posterior,
                say!(scene.words, "pooled"),
                Mark::Rows(pooled.collect()),
            ),
            layer(
                Role::Likelihood,
                say!(scene.words, "unpooled"),
                Mark::Points(raw.collect(), Marker::Cross),
            ),
        ],
    }
}

/// A slider from complete pooling to none.
pub fn spread(scene: &Scene<'_>) -> Drawn {
    let (words, results) = (scene.words, &scene.outcome.results);
    let pool = scene
        .outcome
        .pool
        .as_ref()
        .filter(|_| results.groups.len() <= MOST_NAMED);
    let Some(stops) = pool.and_then(|pool| pool.at_spreads(results.level)) else {
        return Ok(None);
    };
    let chart = |estimates: &[Estimate]| {
        let rows = results
            .groups
            .iter()
            .zip(estimates)
            .filter_map(|(group, one)| Some((group.name.as_deref()?, own(group)?.mle??, one)));
        let mut rows = Vec::from_iter(rows);
        rows.sort_by(|a, b| b.1.total_cmp(&a.1));
        side_by_side(scene, "mean", &rows)
    };
    let range = curve::union(stops.iter().map(|(_, estimates)| chart(estimates).x.range));
    let frames = stops.iter().map(|(spread, estimates)| {
        let mut chart = chart(estimates);
        chart.x.range = range;
        let medians = estimates.iter().map(|one| one.median);
        let ends = [
            medians.clone().fold(f64::MAX, f64::min),
            medians.fold(f64::MIN, f64::max),
        ];
        let [low, high] = ends.map(|end| scene.digits(&estimates[0]).show(end));
        let description = say!(words, "readout-spread", low = low, high = high);
        (
            digits::significant(*spread, 2).to_string(),
            Frame {
                charts: vec![chart],
                description,
                table: None,
            },
        )
    });
    let label = scene.parameter_heading("population_sd");
    slider(
        say!(words, "caption-spread", level = scene.level()),
        label,
        frames.collect(),
        stops.len() / 2 + 1,
    )
}

/// Raw and pooled estimates side by side.
pub fn shrinkage(scene: &Scene<'_>) -> Drawn {
    let (words, Some(pool)) = (scene.words, &scene.outcome.results.pool) else {
        return Ok(None);
    };
    let groups = scene.outcome.results.groups.iter();
    let mut groups =
        Vec::from_iter(groups.filter_map(|group| Some((group.name.as_deref()?, own(group)?))));
    groups.sort_by(|a, b| b.1.median.total_cmp(&a.1.median));
    let (name, centre) = (&pool.new_group.estimate.name, pool.population[0].median);
    let raw = |one: &Estimate| one.mle.flatten().unwrap_or(f64::NAN);
    let range = |values: Vec<f64>| curve::padded(curve::extent(values), 0.05);
    let mean = |mark| layer(Role::Guide, say!(words, "parameter-population_mean"), mark);
    let (caption, chart) = if groups.len() <= MOST_NAMED {
        let rows = Vec::from_iter(groups.iter().map(|&(name, one)| (name, raw(one), one)));
        let mut chart = side_by_side(scene, name, &rows);
        chart.layers.insert(0, mean(Mark::Vertical(centre)));
        ("caption-pooled-rows", chart)
    } else {
        let points = Vec::from_iter(groups.iter().map(|(_, one)| (raw(one), one.median)));
        let (raws, pooled): (Vec<_>, Vec<_>) = points.iter().copied().unzip();
        let named = |word: &str, range| {
            let axis = scene.parameter_axis(name, range);
            Axis {
                label: say!(
                    words,
                    "about",
                    subject = say!(words, word),
                    text = &axis.label
                ),
                ..axis
            }
        };
        let (x, y) = (
            named("unpooled", range(raws)),
            named("pooled", range(pooled)),
        );
        let layers = vec![
            mean(Mark::Horizontal(centre)),
            layer(
                Role::Rival,
                say!(words, "no-pull"),
                Mark::Line([x.range.0, x.range.1].map(|end| (end, end)).to_vec()),
            ),
            layer(Role::Data, None, Mark::Points(points, Marker::Dot)),
        ];
        (
            "caption-pooled-points",
            Chart {
                title: None,
                x,
                y,
                layers,
            },
        )
    };
    figure(
        say!(words, caption, level = scene.level()),
        vec![chart],
        pull(scene, "group"),
    )
}

pub fn population(scene: &Scene<'_>) -> Drawn {
    let (Some(pool), Some(results)) = (&scene.outcome.pool, &scene.outcome.results.pool) else {
        return Ok(None);
    };
    let (estimates, new) = (pool.estimates(), say!(scene.words, "new-group"));
    let rows = estimates
        .iter()
        .map(|one| (None, one))
        .chain([(Some(new.as_str()), &results.new_group.estimate)]);
    let caption = [
        Some(say!(
            scene.words,
            "caption-population",
            second = &results.population[1].name
        )),
        results.ln_evidence.map(|value| {
            say!(
                scene.words,
                "caption-parameters-evidence",
                value = digits::decimals(value, 3)
            )
        }),
    ];
    table(
        Vec::from_iter(caption.into_iter().flatten()).join(" "),
        parameters::tabulate(scene, &Vec::from_iter(rows)).0,
    )
}

/// A new group's parameter, and the two numbers that it depends on.
pub fn hyperparameters(scene: &Scene<'_>) -> Drawn {
    let (Some(pool), Some(results)) = (&scene.outcome.pool, &scene.outcome.results.pool) else {
        return Ok(None);
    };
    let chart = |title: Option<String>, one: &Estimate, distribution: &dyn Univariate| {
        let range = curve::framed(curve::bulk(distribution), one.support);
        let line = curve::density(distribution, range);
        let y = curve::density_axis(scene, curve::height(&line));
        let mut layers = Vec::from_iter(curve::area(
            distribution,
            Role::Posterior,
            one.interval,
            range,
        ));
        layers.push(layer(Role::Posterior, None, Mark::Line(line)));
        Chart {
            title,
            x: scene.parameter_axis(&one.name, range),
            y,
            layers,
        }
    };
    let estimates = pool.estimates();
    let mut charts = vec![chart(
        Some(say!(scene.words, "new-group")),
        &results.new_group.estimate,
        &*pool.new_group,
    )];
    let shown = estimates.iter().zip(&pool.population).take(2);
    charts.extend(shown.map(|(one, distribution)| {
        chart(
            Some(say!(scene.words, "the-population")),
            one,
            &**distribution,
        )
    }));
    let readouts = estimates[..2]
        .iter()
        .map(|one| estimate(scene, "readout-estimate", one));
    figure(
        say!(
            scene.words,
            "caption-hyperparameters",
            level = scene.level()
        ),
        charts,
        Vec::from_iter(readouts).join(" "),
    )
}

/// The symbol of a group's parameter and its distribution, by the name of the population's spread.
pub fn population_formula(spread: &str) -> (&'static str, &'static str) {
    match spread {
        "strength" => (r"\theta", r"\mathrm{Beta}(\kappa m,\; \kappa (1 - m))"),
        "shape" => (r"\lambda", r"\mathrm{Gamma}(k,\; k/m)"),
        _ => (r"\mu", r"\mathcal{N}(m, \tau^2)"),
    }
}

pub fn formulas(scene: &Scene<'_>) -> Drawn {
    let (Some(pool), Some(fit)) = (&scene.outcome.results.pool, scene.outcome.fits[0].family())
    else {
        return Ok(None);
    };
    let (symbol, population) = population_formula(&pool.population[1].name);
    let step = |key: &str, general: String| Formula {
        label: say!(scene.words, key),
        general,
        substituted: None,
    };
    let own = format!("{symbol}_j");
    let groups = &scene.outcome.results.groups;
    let row = match groups.iter().all(|group| group.rows == 1) {
        true => "_j",
        false => "_{ij}",
    };
    let mut likelihood = format!(r"y_i \sim {}", fit.entry.likelihood);
    if scene.outcome.setup.has(conjugate_analysis::Role::Sigma) {
        likelihood = likelihood.replace(r"\sigma^2", r"\sigma_i^2");
    }
    let likelihood = likelihood.replace("_i", row).replace(symbol, &own);
    Ok(Some(Block::Formulas(vec![
        step("likelihood", likelihood),
        step(
            "the-population",
            format!(r"{own} \mid \varphi \sim {population}"),
        ),
        step(
            "posterior",
            format!(
                r"p({own} \mid \mathcal{{D}}) = \int p({own} \mid \varphi, \mathcal{{D}}_j)\, p(\varphi \mid \mathcal{{D}})\, d\varphi"
            ),
        ),
    ])))
}
