//! The table of every parameter's estimate.

use conjugate_analysis::results::Estimate;

use super::digits;
use super::exhibit::{Drawn, table};
use super::regression::naming;
use super::scene::{Scene, bounds, number, text};
use crate::document::Table;
use crate::words::say;

pub fn draw(scene: &Scene<'_>) -> Drawn {
    let words = scene.words;
    let inferences = scene.outcome.results.inferences();
    let estimates: Vec<_> = inferences
        .flat_map(|(group, inference)| {
            inference
                .parameters
                .iter()
                .map(move |estimate| (group, estimate))
        })
        .collect();
    let any = |test: fn(&Estimate) -> bool| estimates.iter().any(|(_, estimate)| test(estimate));
    // For a symmetric posterior the median and the densest region repeat the mean and the interval.
    let is_family = any(|estimate| estimate.mle.is_some());
    let is_skewed = is_family && any(|estimate| estimate.mean != Some(estimate.median));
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
        is_family.then(|| say!(words, "mle")),
        has_limit.then(|| say!(words, "column-above")),
        has_floor.then(|| say!(words, "column-below")),
    ];
    let rows = estimates.iter().map(|(group, estimate)| {
        let digits = scene.digits(estimate);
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
            is_skewed.then(|| number(estimate.median, show)),
            Some(lower),
            Some(upper),
            is_skewed.then(|| text(scene.hdr(estimate))),
            is_family.then(|| number(estimate.mle.flatten(), show)),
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

    let mut caption = vec![say!(
        words,
        "caption-parameters",
        prior = super::colophon::prior(scene)
    )];
    if let Some(inference) = &scene.outcome.results.inference {
        let has_one_form = inference
            .family
            .as_ref()
            .is_some_and(|family| family.components.is_empty());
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
    caption.extend(naming::features(scene));
    caption.extend(is_skewed.then(|| say!(words, "caption-parameters-hdr")));
    table(
        caption.join(" "),
        Table {
            header: header.into_iter().flatten().collect(),
            rows: rows.collect(),
            highlight: None,
        },
    )
}
