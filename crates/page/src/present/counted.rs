//! Says what was counted, and what a rate is a rate of.

use conjugate_analysis::results::Estimate;
use conjugate_analysis::{Fit, Next, Role};

use super::digits;
use super::scene::Scene;
use crate::words::say;

pub fn sentence(scene: &Scene<'_>) -> Option<String> {
    let (words, setup) = (scene.words, &scene.outcome.setup);
    // The cells of named hypotheses are probabilities, whose sum means nothing.
    let response_totals = scene
        .outcome
        .response_totals
        .filter(|_| !matches!(scene.outcome.fits[0], Fit::Hypotheses))?;
    let total = |value: f64| digits::significant(value, 9).trimmed();
    let sum = |value: f64, role| scene.with_unit(total(value), scene.column(role));
    let is_outcome = |fit: &Fit| {
        fit.family()
            .is_some_and(|fit| fit.next == Next::Trials && !fit.has_categories)
    };
    let y = scene.label(scene.column(Role::Y));
    Some(if setup.has(Role::Censored) {
        say!(
            words,
            "counted-lifetimes",
            events = total(response_totals.rows - response_totals.censored),
            censored = total(response_totals.censored),
            y = y,
            total = sum(response_totals.y, Role::Y)
        )
    } else if setup.has(Role::Exposure) {
        say!(
            words,
            "counted-events",
            y = y,
            events = total(response_totals.y),
            exposure = scene.label(scene.column(Role::Exposure)),
            total = sum(response_totals.exposure, Role::Exposure)
        )
    } else if setup.has(Role::Trials) {
        say!(
            words,
            "counted-trials",
            successes = total(response_totals.y),
            trials = total(response_totals.trials)
        )
    } else if setup.names(Role::Y).len() > 1 {
        say!(
            words,
            "counted-categories",
            label = y,
            count = total(response_totals.y),
            total = total(response_totals.categories)
        )
    } else if scene.outcome.fits.iter().all(is_outcome)
        && scene.outcome.spec.model == "beta-bernoulli"
    {
        let label = setup.success.clone();
        say!(
            words,
            "counted-outcomes",
            label = label.unwrap_or_else(|| say!(words, "counted-yes")),
            successes = total(response_totals.y),
            trials = total(response_totals.rows)
        )
    } else {
        return None;
    })
}

/// A rate of events per unit of exposure, and per a round amount of it that makes the rate legible.
pub fn rate(scene: &Scene<'_>, rate: &Estimate) -> Option<String> {
    let exposure = scene.outcome.setup.names(Role::Exposure).first()?;
    let typical = rate.typical();
    let has_unit = scene.unit(scene.unit_key(&rate.name)).is_some();
    let name = scene.label(exposure);
    if !(1e-30..0.01).contains(&typical) {
        let per = scene
            .unit(exposure)
            .map_or(String::new(), |unit| format!(" ({unit})"));
        return (!has_unit && name != "exposure")
            .then(|| say!(scene.words, "rate-per-unit", exposure = name, unit = per));
    }
    let amount = 10f64.powi(-typical.log10().floor() as i32);
    let digits = digits::Digits::new(amount * rate.interval.width() / 4.0, None);
    Some(say!(
        scene.words,
        "rate-per-amount",
        exposure = name,
        amount = scene.with_unit(digits::given(amount), exposure),
        estimate = digits.show(amount * typical),
        low = digits.show(amount * rate.interval.lower),
        high = digits.show(amount * rate.interval.upper),
        level = scene.level()
    ))
}
