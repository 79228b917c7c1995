//! Comparisons between groups.

pub mod overview;

use conjugate_analysis::results::Comparison;
use conjugate_chart::{Chart, Mark, Role};
use conjugate_distributions::Interval;

use super::curve::{self, layer};
use super::digits;
use super::exhibit::{Drawn, FEW_GROUPS, figure, table};
use super::scene::{Scene, axis, bounds, nats, number, text};
use crate::document::Table;
use crate::words::say;

/// An order that is less probable than this is not worth stating as one.
const LEANING: f64 = 0.75;

/// Jeffreys' scale calls a Bayes factor below this barely worth a mention.
pub const WORTH_A_MENTION: f64 = 3.0;

/// The higher group's label, the lower one's, and the probability of that order.
fn ranked(scene: &Scene<'_>, comparison: &Comparison) -> (String, String, String) {
    let pair = comparison.ranked();
    let [higher, lower] = pair.names.map(|name| scene.label(name));
    (higher, lower, digits::percent(pair.probability))
}

/// Whether one of the two has only a bound, which leaves the size of their difference to the prior.
pub fn rests_on_bound(scene: &Scene<'_>, comparison: &Comparison) -> bool {
    let mut inferences = scene.outcome.results.inferences();
    inferences.any(|(group, inference)| {
        group.is_some_and(|name| name == comparison.first || name == comparison.second)
            && inference.estimates().any(|one| one.bound.is_some())
    })
}

/// The default two-sample test of a pair, if it was asked for.
pub fn test(scene: &Scene<'_>, comparison: &Comparison) -> Option<String> {
    let hypothesis = comparison.difference.point_hypothesis.as_ref()?;
    let (parameter, ln_factor) = (&comparison.parameter, hypothesis.ln_bayes_factor);
    Some(say!(
        scene.words,
        match ln_factor {
            _ if ln_factor.abs() < WORTH_A_MENTION.ln() => "answer-two-sample-open",
            0.0.. => "answer-two-sample-for",
            _ => "answer-two-sample-against",
        },
        name = scene.parameter_phrase(parameter),
        first = scene.label(&comparison.first),
        second = scene.label(&comparison.second),
        value = scene.with_unit(digits::given(hypothesis.value), scene.unit_key(parameter)),
        favoured = if ln_factor >= 0.0 { "equal" } else { "other" },
        factor = digits::factor(ln_factor.abs()),
    ))
}

/// Which group is higher, by how much and how surely.
pub fn sentence(scene: &Scene<'_>, comparison: &Comparison) -> String {
    let (parameter, difference) = (&comparison.parameter, &comparison.difference);
    let (higher, lower, probability) = ranked(scene, comparison);
    let (digits, gap) = (scene.digits(difference), comparison.ranked().difference);
    let is_close = (comparison.probability_greater - 0.5).abs() < LEANING - 0.5;
    say!(
        scene.words,
        if rests_on_bound(scene, comparison) {
            "answer-comparison-bound"
        } else if is_close {
            "answer-comparison-close"
        } else {
            "answer-comparison"
        },
        name = scene.parameter_phrase(parameter),
        higher = higher,
        lower = lower,
        probability = probability,
        estimate = scene.with_unit(digits.show(gap.median), scene.unit_key(parameter)),
        low = digits.show(gap.interval.lower),
        high = digits.show(gap.interval.upper),
        level = scene.level(),
    )
}

/// The comparisons for the table, and a sentence on those that it leaves out.
///
/// The pairs of many groups would fill screens, so unless the table was asked for by name, it has
/// one row for each group: against the best one or the control, in the quantity of the answer.
fn tabulated<'a>(scene: &Scene<'a>) -> (Vec<&'a Comparison>, Option<String>) {
    let results = &scene.outcome.results;
    let mut shown = Vec::from_iter(&results.comparisons);
    let is_asked = (scene.analysis.layout.figures.iter()).any(|name| name == "comparisons");
    let leading = scene.outcome.leading.as_ref();
    let Some(leading) = leading.filter(|_| results.groups.len() > FEW_GROUPS && !is_asked) else {
        return (shown, None);
    };
    let parameter = &results.comparisons[leading.comparison].parameter;
    let control = (results.ranking.as_ref()).and_then(|ranking| ranking.control.as_ref());
    let common = control.unwrap_or(&leading.foremost);
    shown.retain(|one| one.parameter == *parameter && [&one.first, &one.second].contains(&common));
    let note = (shown.len() < results.comparisons.len()).then(|| {
        say!(
            scene.words,
            "caption-comparisons-rest",
            name = scene.parameter_phrase(parameter),
            group = scene.label(common),
            all = results.comparisons.len()
        )
    });
    (shown, note)
}

pub fn comparisons(scene: &Scene<'_>) -> Drawn {
    let (comparisons, note) = tabulated(scene);
    let caption = [say!(scene.words, "caption-comparisons")]
        .into_iter()
        .chain(note);
    table(
        Vec::from_iter(caption).join(" "),
        pairs(scene, &comparisons),
    )
}

/// A row for each of the `comparisons`.
pub fn pairs(scene: &Scene<'_>, comparisons: &[&Comparison]) -> Table {
    let words = scene.words;
    let has_test = (comparisons.iter()).any(|one| one.difference.point_hypothesis.is_some());
    let has_ratio = comparisons
        .iter()
        .any(|comparison| comparison.ratio.is_some());
    let has_several = comparisons
        .iter()
        .any(|comparison| comparison.parameter != comparisons[0].parameter);
    let mut header = vec![
        say!(words, "column-pair"),
        say!(words, "column-greater"),
        say!(words, "column-difference"),
    ];
    header.extend(scene.bound_headings());
    if has_ratio {
        header.push(say!(words, "column-ratio"));
        header.extend(scene.bound_headings());
    }
    header.extend(has_test.then(|| say!(words, "column-point")));
    // The higher of a pair comes first, as in the sentences. A control or a tested difference fixes the order.
    let may_turn = scene.outcome.spec.questions.control.is_none() && !has_test;
    let rows = comparisons.iter().map(|comparison| {
        let is_turned = may_turn && !comparison.is_first_higher();
        let ordered = comparison.ordered(is_turned);
        let pair = ordered.names.map(|name| scene.label(name)).join(", ");
        let pair = if has_several {
            say!(
                words,
                "about",
                subject = pair,
                text = scene.parameter_phrase(&comparison.parameter)
            )
        } else {
            pair
        };
        let mut row = vec![text(pair), number(ordered.probability, digits::probability)];
        let ratio = ordered
            .ratio
            .zip(comparison.ratio.as_ref())
            .map(|(band, own)| {
                let digits = match is_turned {
                    true => scene
                        .digits_for(Some(band.interval.width() / 4.0), band.interval)
                        .within((0.0, f64::INFINITY)),
                    false => scene.digits(own),
                };
                (band, digits)
            });
        let cells = [
            Some((ordered.difference, scene.digits(&comparison.difference))),
            ratio,
        ];
        for cell in cells.into_iter().take(if has_ratio { 2 } else { 1 }) {
            let Some((band, digits)) = cell.filter(|_| !rests_on_bound(scene, comparison)) else {
                row.extend([digits::NOTHING; 3].map(text));
                continue;
            };
            row.push(number(band.median, |median| digits.show(median)));
            row.extend(bounds(band.interval, digits));
        }
        let test = comparison.difference.point_hypothesis.as_ref();
        row.extend(has_test.then(|| number(test.map(|test| test.ln_bayes_factor), nats)));
        row
    });
    Table {
        header,
        rows: rows.collect(),
        highlight: None,
    }
}

pub fn difference(scene: &Scene<'_>) -> Drawn {
    let Some(leading) = &scene.outcome.leading else {
        return Ok(None);
    };
    let (words, comparison, distribution) = (
        scene.words,
        &scene.outcome.results.comparisons[leading.comparison],
        leading.difference()?,
    );
    let (first, second, probability) = ranked(scene, comparison);
    let bulk = curve::bulk(distribution);
    let (far_low, far_high) = curve::padded(bulk, 3.0);
    let range = curve::padded(
        curve::union([bulk, (0f64.clamp(far_low, far_high), bulk.1)]),
        0.04,
    );
    let line = curve::density(distribution, range);
    let top = curve::height(&line);

    let mut layers = Vec::from_iter(curve::area(
        distribution,
        Role::Emphasis,
        Interval::POSITIVE,
        range,
    ));
    layers
        .iter_mut()
        .for_each(|area| area.label = Some(format!("{first} > {second}: {probability}")));
    layers.extend([
        layer(Role::Guide, None, Mark::Vertical(0.0)),
        layer(Role::Posterior, None, Mark::Line(line)),
    ]);
    let label = say!(
        words,
        "about",
        subject = scene.parameter_phrase(&comparison.parameter),
        text = format!("{first} − {second}")
    );
    let chart = Chart {
        title: None,
        x: axis(
            scene.heading(label, scene.unit_key(&comparison.parameter)),
            range,
        ),
        y: curve::density_axis(scene, top),
        layers,
    };
    figure(
        say!(words, "caption-difference", first = first, second = second),
        vec![chart],
        sentence(scene, comparison),
    )
}
