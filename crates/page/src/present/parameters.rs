//! The table of every parameter's estimate.

use conjugate_analysis::Form;
use conjugate_analysis::results::Estimate;

use super::digits;
use super::exhibit::{Drawn, table};
use super::regression::{linked, naming};
use super::scene::{Scene, bounds, number, text};
use super::sentence::digits_of;
use crate::document::Table;
use crate::words::say;

pub fn draw(scene: &Scene<'_>) -> Drawn {
    let words = scene.words;
    let inferences = scene.outcome.results.inferences();
    let estimates: Vec<_> = inferences
        .flat_map(|(group, inference)| inference.estimates().map(move |estimate| (group, estimate)))
        .collect();
    if estimates.is_empty() {
        return Ok(None);
    }
    let has_bound = estimates.iter().any(|(_, one)| one.bound.is_some());
    let (mut estimates, is_skewed) = tabulate(scene, &estimates);
    add_shrinkage(scene, &mut estimates);
    let mut caption = vec![say!(
        words,
        "caption-parameters",
        prior = super::colophon::prior(scene)
    )];
    if let Some(inference) = &scene.outcome.results.inference {
        let has_one_form = inference
            .family
            .as_ref()
            .is_some_and(|family| family.components.is_empty())
            && !inference.posterior.values.is_empty()
            && inference.hypotheses.is_empty()
            && !scene.outcome.setup.has_lists;
        caption.extend(has_one_form.then(|| {
            say!(
                words,
                "caption-parameters-posterior",
                posterior = scene.belief(&inference.posterior)
            )
        }));
        caption.extend(inference.ln_evidence.map(|value| {
            say!(
                words,
                "caption-parameters-evidence",
                value = digits::decimals(value, 3)
            )
        }));
    }
    caption.extend(
        scene
            .outcome
            .pool
            .as_ref()
            .map(|_| say!(words, "caption-parameters-shrinkage")),
    );
    caption.extend(naming::features(scene));
    caption.extend(linked::method(scene).or_else(|| integral_error(scene)));
    caption.extend(is_skewed.then(|| say!(words, "caption-parameters-hdr")));
    caption.extend(has_bound.then(|| say!(words, "caption-parameters-bound")));
    table(caption.join(" "), estimates)
}

/// How far a linear regression under independent priors may be off, where that could show in its digits.
fn integral_error(scene: &Scene<'_>) -> Option<String> {
    let inferences = scene.outcome.results.inferences().map(|(_, own)| own);
    let stated =
        inferences.filter(|own| own.regression.is_some() && !own.prior.statements.is_empty());
    let error = stated
        .filter_map(|own| own.quadrature_error)
        .reduce(f64::max)
        .filter(|&error| error > 2e-3)?;
    Some(say!(
        scene.words,
        "caption-integral-error",
        error = digits::significant(error, 1)
    ))
}

/// A row for each estimate, with its group. Also whether it has the columns for skewed ones.
pub fn tabulate(scene: &Scene<'_>, estimates: &[(Option<&str>, &Estimate)]) -> (Table, bool) {
    let words = scene.words;
    let any = |test: fn(&Estimate) -> bool| estimates.iter().any(|(_, estimate)| test(estimate));
    // For a symmetric posterior the median and the densest region repeat the mean and the interval.
    let has_mle = any(|estimate| estimate.mle.is_some() && estimate.bound.is_none())
        && scene.outcome.fits[0]
            .family()
            .is_some_and(|fit| !matches!(fit.form, Form::Shaped | Form::Extra));
    let is_skewed = scene.outcome.fits[0]
        .family()
        .is_some_and(|fit| fit.form != Form::Discrete)
        && any(|estimate| estimate.mean != estimate.stated_median());
    let has_limit = any(|estimate| estimate.exceedance.is_some());
    let has_floor = any(|estimate| estimate.shortfall.is_some());

    let [lower, upper] = scene.bound_headings();
    let header = [
        Some(say!(words, "column-parameter")),
        Some(say!(words, "column-mean")),
        Some(say!(words, "column-sd")),
        is_skewed.then(|| say!(words, "column-median")),
        Some(lower),
        Some(upper),
        is_skewed.then(|| say!(words, "column-hdr", level = scene.level())),
        has_mle.then(|| say!(words, "mle")),
        has_limit.then(|| say!(words, "column-above")),
        has_floor.then(|| say!(words, "column-below")),
    ];
    let rows = estimates.iter().map(|(group, estimate)| {
        let digits = digits_of(scene, estimate);
        let show = |value| digits.show(value);

        let [lower, upper] = bounds(estimate.interval, digits);
        let cells = [
            Some(text(
                scene.for_group(*group, scene.parameter_heading(&estimate.name)),
            )),
            Some(number(estimate.mean, show)),
            Some(number(estimate.sd, |sd| {
                digits.within((0.0, f64::INFINITY)).show(sd)
            })),
            is_skewed.then(|| number(estimate.stated_median(), show)),
            Some(lower),
            Some(upper),
            is_skewed.then(|| match estimate.bound {
                Some(_) => text(digits::NOTHING),
                None => text(scene.hdr(estimate)),
            }),
            has_mle.then(|| number(estimate.mle.flatten(), show)),
            has_limit.then(|| {
                number(
                    estimate.exceedance.map(|above| above.probability_above),
                    digits::probability,
                )
            }),
            has_floor.then(|| {
                number(
                    estimate.shortfall.map(|below| below.probability_below),
                    digits::probability,
                )
            }),
        ];
        cells.into_iter().flatten().collect()
    });

    (
        Table {
            header: header.into_iter().flatten().collect(),
            rows: rows.collect(),
            highlight: None,
        },
        is_skewed,
    )
}

fn add_shrinkage(scene: &Scene<'_>, table: &mut Table) {
    if scene.outcome.pool.is_none() {
        return;
    }
    table.header.push(say!(scene.words, "column-shrinkage"));
    let shares = scene.outcome.results.groups.iter().flat_map(|group| {
        let derived = group.inference.iter().flat_map(|own| own.own_derived());
        [group.shrinkage].into_iter().chain(derived.map(|_| None))
    });
    for (row, share) in table.rows.iter_mut().zip(shares) {
        row.push(number(share, digits::percent));
    }
}
