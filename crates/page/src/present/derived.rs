//! The quantities that were asked for by an expression.

use conjugate_analysis::SHARE_ABOVE;
use conjugate_analysis::results::{Estimate, Inference};

use super::digits;
use super::exhibit::{Drawn, table};
use super::scene::{Scene, bounds, number, text};
use super::sentence::{digits_of, estimate, exceedances};
use crate::document::Table;
use crate::words::say;

/// More quantities than this are left to their table.
const FEW: usize = 4;

/// With `of_share`, only of the share above a limit, and otherwise of all but that.
pub fn sentences(scene: &Scene<'_>, inference: &Inference, of_share: bool) -> Vec<String> {
    let is_share = |one: &Estimate| one.name == SHARE_ABOVE && scene.is_of_observations(&one.name);
    let requested = Vec::from_iter(
        inference
            .requested()
            .filter(|one| is_share(one) == of_share)
            .cloned(),
    );
    let estimates = requested
        .iter()
        .take(FEW)
        .map(|one| estimate(scene, "answer-estimate", one));
    estimates.chain(exceedances(scene, &requested)).collect()
}

pub fn draw(scene: &Scene<'_>) -> Drawn {
    let (words, inferences) = (scene.words, scene.outcome.results.inferences());
    let all = Vec::from_iter(
        inferences.flat_map(|(group, own)| own.requested().map(move |one| (group, one))),
    );
    let drawn = |one: &Estimate| one.derivation.as_ref()?.draws;
    let draws = all
        .iter()
        .find_map(|(_, one)| drawn(one))
        .map(|drawn| drawn.draws);
    let has_limit = all.iter().any(|(_, one)| one.exceedance.is_some());
    let has_floor = all.iter().any(|(_, one)| one.shortfall.is_some());

    let [lower, upper] = scene.bound_headings();
    let header = [
        Some(say!(words, "column-quantity")),
        Some(say!(words, "column-expression")),
        Some(say!(words, "column-median")),
        Some(lower),
        Some(upper),
        draws.map(|_| say!(words, "column-draw-error")),
        has_limit.then(|| say!(words, "column-above")),
        has_floor.then(|| say!(words, "column-below")),
    ];
    let rows = all.iter().map(|&(group, one)| {
        let digits = digits_of(scene, one);
        let [lower, upper] = bounds(one.interval, digits);
        let cells = [
            Some(text(
                scene.for_group(group, scene.column_heading(&one.name)),
            )),
            one.derivation.as_ref().map(|own| text(&own.expression)),
            Some(number(one.stated_median(), |median| digits.show(median))),
            Some(lower),
            Some(upper),
            draws.map(|_| {
                number(drawn(one).map(|drawn| drawn.error), |error| {
                    digits::significant(error, 1)
                })
            }),
            has_limit.then(|| {
                number(
                    one.exceedance.map(|above| above.probability_above),
                    digits::probability,
                )
            }),
            has_floor.then(|| {
                number(
                    one.shortfall.map(|below| below.probability_below),
                    digits::probability,
                )
            }),
        ];
        cells.into_iter().flatten().collect()
    });
    let method = draws.map(|draws| say!(words, "caption-derived-draws", draws = draws));
    let caption = [say!(words, "caption-derived")].into_iter().chain(method);
    table(
        Vec::from_iter(caption).join(" "),
        Table {
            header: header.into_iter().flatten().collect(),
            rows: rows.collect(),
            highlight: None,
        },
    )
}
