//! What each input does to the response, in sentences and in a table.

use conjugate_analysis::Role;
use conjugate_analysis::results::{Band, Change, Effect, Value};
use conjugate_distributions::Interval;

use super::linked;
use crate::document::Table;
use crate::present::digits;
use crate::present::digits::Digits;
use crate::present::exhibit::{Drawn, OfRegression, table};
use crate::present::scene::{Scene, bounds, number, text};
use crate::words::say;

/// More effects than this are left to their table.
fn most(scene: &Scene<'_>) -> usize {
    if scene.outcome.fits.len() > 1 { 3 } else { 12 }
}

pub fn sentences(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Vec<String> {
    let (effects, most) = (&subject.results.effects, most(scene));
    let mut shown = Vec::from_iter(0..effects.len());
    let doubt = |&index: &usize| 0.5 - (effects[index].probability_positive - 0.5).abs();
    shown.sort_by(|a, b| doubt(a).total_cmp(&doubt(b)));
    shown.truncate(most);
    shown.sort_unstable();
    let mut sentences = Vec::from_iter(shown.iter().map(|&index| sentence(scene, &effects[index])));
    sentences.extend((effects.len() > most).then(|| {
        say!(
            scene.words,
            "effects-rest",
            shown = most,
            all = effects.len()
        )
    }));
    // Several columns may make one quantity, which has no others to hold fixed.
    let is_one_quantity = effects.len() == 1 && subject.fit.weights() <= 2;
    let has_others = !effects.is_empty() && subject.fit.inputs.len() > 1 && !is_one_quantity;
    let has_probabilities = effects
        .iter()
        .any(|effect| effect.probability_difference.is_some());
    sentences.extend(has_others.then(|| {
        say!(
            scene.words,
            if has_probabilities {
                "effects-held-typical"
            } else {
                "effects-held"
            }
        )
    }));
    sentences
}

/// How much of the response's variance least squares explains.
pub fn explained(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Option<String> {
    let share = subject.results.r_squared?;
    let has_intercept = scene.outcome.setup.features.as_ref()?.intercept
        && subject.inference.parameters[0].name == "intercept";
    // Without an intercept R² is measured from zero, and is no share of a variance.
    has_intercept.then(|| {
        say!(
            scene.words,
            "answer-r-squared",
            y = scene.label(scene.modelled()),
            share = digits::share(share)
        )
    })
}

/// An input's value with its unit.
pub fn value(scene: &Scene<'_>, input: &str, value: &Value) -> String {
    match &value.text {
        Some(text) => scene.label(text),
        None => scene.with_unit(digits::given(value.number), input),
    }
}

pub fn movement(scene: &Scene<'_>, effect: &Effect) -> String {
    let (words, name) = (scene.words, effect.input.as_str());
    let (message, amount) = match effect.change {
        Change::Level => ("move-level", String::new()),
        Change::Step {
            period: Some(period),
            ..
        } => (
            "move-period",
            say!(words, &format!("period-{period:?}").to_lowercase()),
        ),
        Change::Step { step, .. } => ("move-step", scene.with_unit(digits::given(step), name)),
        Change::Factor { factor } => ("move-step", digits::level(factor - 1.0)),
        Change::Curve => ("move-curve", String::new()),
        Change::Cycle { length } if effect.from.text.is_some() => (
            "move-cycle",
            say!(words, "days", count = digits::given(length)),
        ),
        Change::Cycle { length } => ("move-cycle", scene.with_unit(digits::given(length), name)),
    };
    let movement = say!(
        words,
        message,
        x = scene.label(name),
        amount = amount,
        from = value(scene, name, &effect.from),
        to = value(scene, name, &effect.to)
    );
    if effect.at.is_empty() {
        return movement;
    }
    let held = effect
        .at
        .0
        .iter()
        .map(|(other, at)| format!("{} = {}", scene.label(other), value(scene, other, at)));
    say!(
        words,
        "move-at",
        movement = movement,
        held = Vec::from_iter(held).join(", ")
    )
}

/// The change in the response: a percentage under a logarithm, percentage points for a probability, and
/// else a difference.
fn change(scene: &Scene<'_>, effect: &Effect) -> (Band, Digits, &'static str) {
    if let Some((band, digits)) = effect.probability_difference.map(linked::points) {
        return (band, digits, "");
    }
    let Some(Band { median, interval }) = effect.ratio else {
        let width = effect.difference.interval.width();
        return (
            effect.difference,
            scene.digits_for(Some(width / 4.0), effect.difference.interval),
            "",
        );
    };
    let [median, lower, upper] =
        [median, interval.lower, interval.upper].map(|ratio| 100.0 * (ratio - 1.0));
    let digits = Digits::new(((upper - lower) / 2.0).min(median.abs().max(20.0)), None)
        .within((-100.0, f64::INFINITY));
    (
        Band {
            median,
            interval: Interval::new(lower, upper),
        },
        digits,
        "%",
    )
}

pub fn sentence(scene: &Scene<'_>, effect: &Effect) -> String {
    let ratio = scene
        .link()
        .and_then(|_| linked::ratio(scene, effect, &movement(scene, effect)));
    match (ratio, effect.probability_difference) {
        (None, _) => difference(scene, effect),
        (Some(ratio), Some(_)) => format!("{} {ratio}", difference(scene, effect)),
        (Some(ratio), None) if effect.odds_ratio.is_some() => say!(
            scene.words,
            "about",
            subject = movement(scene, effect),
            text = ratio
        ),
        (Some(ratio), None) => ratio,
    }
}

fn difference(scene: &Scene<'_>, effect: &Effect) -> String {
    let (words, (band, digits, sign)) = (scene.words, change(scene, effect));
    let y = if effect.ratio.is_some() {
        scene.column(Role::Y)
    } else {
        scene.modelled()
    };
    // The words give the direction, so no number has a sign.
    let unsigned = |value: f64| digits.show(value).to_string().replace('−', "");
    let (size, Interval { lower, upper }) = (unsigned(band.median), band.interval);
    let (message, [low, high]) = match (band.median < 0.0, lower < 0.0 && upper > 0.0) {
        (true, false) => ("effect-lower", [upper, lower]),
        (true, true) => ("effect-lower-or-higher", [lower, upper]),
        (false, false) => ("effect-higher", [lower, upper]),
        (false, true) => ("effect-higher-or-lower", [lower, upper]),
    };
    let (name, size) = match effect.probability_difference {
        Some(_) => (
            say!(words, "the-measure", measure = scene.measure()),
            say!(words, "percentage-points", size = size),
        ),
        None if sign.is_empty() => (scene.label(y), scene.with_unit(size, y)),
        None => (scene.label(y), size + sign),
    };
    let sentence = say!(
        words,
        message,
        movement = movement(scene, effect),
        y = name,
        size = size,
        low = unsigned(low) + sign,
        high = unsigned(high) + sign,
        level = scene.level()
    );
    if let Some(ends) = effect.probability_difference.and(effect.own_units) {
        // A change that is lost in its own uncertainty earns no further digits.
        let spread = (100.0 * (ends[1] - ends[0]).abs()).max(band.interval.width() / 2.0);
        let digits = Digits::new(spread, None).within((0.0, 100.0));
        let [from, to] = ends.map(|end| format!("{}%", digits.show(100.0 * end)));
        // A probability's change depends on where it starts, which a label's sentence has said already.
        let start = match effect.change {
            Change::Level => say!(words, "effect-probabilities", from = from, to = to),
            _ => say!(
                words,
                "effect-probabilities-at",
                x = scene.label(&effect.input),
                at = value(scene, &effect.input, &effect.from),
                from = from,
                to = to
            ),
        };
        return format!("{sentence} {start}");
    }
    let Some(ends) = effect.own_units.filter(|_| effect.ratio.is_none()) else {
        return sentence;
    };
    let (y, digits) = (
        scene.column(Role::Y),
        Digits::new((ends[1] - ends[0]).abs(), None),
    );
    let [from, to] = ends.map(|end| scene.with_unit(digits.show(end), y));
    format!(
        "{sentence} {}",
        say!(
            words,
            "effect-own-units",
            y = scene.label(y),
            from = from,
            to = to
        )
    )
}

/// Whether the sentences leave an effect out.
pub fn overflow(scene: &Scene<'_>) -> bool {
    let mut all = scene
        .outcome
        .results
        .inferences()
        .filter_map(|(_, one)| one.regression.as_ref());
    all.any(|results| results.effects.len() > most(scene) || results.contrasts.is_some())
}

pub fn changes(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (words, effects) = (scene.words, &subject.results.effects);
    // Without its change in probability, an effect on the odds has no place in this table.
    let is_comparable =
        |effect: &&Effect| effect.odds_ratio.is_none() || effect.probability_difference.is_some();
    let rows = effects.iter().filter(is_comparable).map(|effect| {
        let (band, digits, _) = change(scene, effect);
        let median = number(band.median, |median| digits.show(median));
        [text(movement(scene, effect)), median]
            .into_iter()
            .chain(bounds(band.interval, digits))
            .collect()
    });
    let y = match effects.iter().any(|effect| effect.ratio.is_some()) {
        true if scene.link().is_some() => format!(
            "{} (%)",
            say!(words, "the-measure", measure = scene.measure())
        ),
        false if scene.link().is_some() => {
            say!(words, "in-percentage-points", measure = scene.measure())
        }
        true => format!("{} (%)", scene.label(scene.column(Role::Y))),
        false => scene.column_heading(scene.modelled()),
    };
    let header = ["column-move", "column-difference"].map(|key| say!(words, key));
    table(
        say!(words, "caption-changes", y = y),
        Table {
            header: [header, scene.bound_headings()].concat(),
            rows: rows.collect(),
            highlight: None,
        },
    )
}
