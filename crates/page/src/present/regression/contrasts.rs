//! A factor's marginal means, and the differences between them.

use conjugate_analysis::Role as Column;
use conjugate_analysis::results::{Band, Comparison, Contrasts, MarginalMean};
use conjugate_chart::{Axis, Chart, Mark, Role, Scale};
use conjugate_distributions::Tail;

use super::linked;
use super::panels::response_axis;
use crate::document::Table;
use crate::present::curve::{self, layer};
use crate::present::exhibit::{Drawn, OfRegression, figure, table};
use crate::present::scene::{Scene, bounds, number, text};
use crate::present::{digits, groups};
use crate::words::say;

/// More comparisons than this are left to their table, but for the foremost.
const FEW: usize = 3;
/// The most rows of a figure or a table. The results hold them all.
const MOST_ROWS: usize = 45;

pub fn sentences(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Vec<String> {
    let mut sentences = verdicts(scene, subject);
    sentences.extend(
        subject
            .results
            .contrasts
            .iter()
            .flat_map(|_| adjustment(scene, subject)),
    );
    sentences
}

/// Which label is best, and how the leading ones differ.
pub fn verdicts(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Vec<String> {
    let Some(contrasts) = &subject.results.contrasts else {
        return Vec::new();
    };
    let ranked = ranked(contrasts);
    let name = |place: usize| ranked[place].estimate.name.as_str();
    let leading = match contrasts.control.as_deref() {
        Some(control) => [name(usize::from(name(0) == control)), control],
        None => [name(0), name(1)],
    };
    let is_leading = |one: &Comparison| {
        leading.contains(&one.first.as_str()) && leading.contains(&one.second.as_str())
    };
    let told = contrasts
        .comparisons
        .iter()
        .filter(|one| contrasts.comparisons.len() <= FEW || is_leading(one));
    let mut sentences =
        Vec::from_iter((ranked.len() > 2).then(|| best(scene, subject, contrasts, &ranked)));
    sentences.extend(told.map(|one| difference(scene, contrasts, one)));
    sentences
}

/// From the likeliest to be the best down.
fn ranked(contrasts: &Contrasts) -> Vec<&MarginalMean> {
    let mut ranked = Vec::from_iter(&contrasts.marginal_means);
    let sign = if contrasts.best == Tail::Upper {
        -1.0
    } else {
        1.0
    };
    let key = |one: &MarginalMean| sign * one.estimate.in_own_units().median;
    ranked.sort_by(|a, b| {
        b.probability_best
            .total_cmp(&a.probability_best)
            .then(key(a).total_cmp(&key(b)))
    });
    ranked
}

/// A chance that was counted on draws is known to a fraction of a percent, and no better.
fn chance(contrasts: &Contrasts, probability: f64) -> String {
    match probability {
        _ if contrasts.ranking_draws.is_none() => digits::percent(probability),
        ..0.01 => "<\u{a0}1%".to_owned(),
        0.99.. => ">\u{a0}99%".to_owned(),
        _ => format!("{:.0}%", 100.0 * probability),
    }
}

fn best(
    scene: &Scene<'_>,
    subject: &OfRegression<'_>,
    contrasts: &Contrasts,
    ranked: &[&MarginalMean],
) -> String {
    let (words, first, second) = (scene.words, ranked[0], ranked[1]);
    let message = match first.probability_best {
        0.95.. => "answer-best-clear",
        0.5.. => "answer-best-likely",
        _ => "answer-best-open",
    };
    // A mean that is turned back through a transform is a median.
    let mean = say!(
        words,
        if subject.fit.is_transformed() {
            "median-of"
        } else {
            "mean-of"
        },
        y = scene.label(scene.column(Column::Y))
    );
    let mean = scene.link().map_or(mean, |_| scene.measure());
    say!(
        words,
        message,
        groups = ranked.len(),
        title = say!(
            words,
            if contrasts.best == Tail::Upper {
                "highest"
            } else {
                "lowest"
            },
            name = mean
        ),
        first = named(scene, contrasts, &first.estimate.name),
        probability = chance(contrasts, first.probability_best),
        second = named(scene, contrasts, &second.estimate.name),
        next = chance(contrasts, second.probability_best),
    )
}

/// A label in a sentence, where a number alone would not be taken for one.
fn named(scene: &Scene<'_>, contrasts: &Contrasts, label: &str) -> String {
    match label.parse::<f64>() {
        Ok(_) => format!(
            "{} = {}",
            scene.label(&contrasts.factor),
            scene.label(label)
        ),
        Err(_) => scene.label(label),
    }
}

fn difference(scene: &Scene<'_>, contrasts: &Contrasts, comparison: &Comparison) -> String {
    if scene.link().is_some() {
        return linked::comparison(
            scene,
            comparison,
            comparison
                .ranked()
                .names
                .map(|label| named(scene, contrasts, label)),
        );
    }
    let (words, y, pair) = (scene.words, scene.modelled(), comparison.ranked());
    let [higher, lower] = pair.names.map(|label| named(scene, contrasts, label));
    let (gap, digits) = (pair.difference, scene.digits(&comparison.difference));
    let sentence = say!(
        words,
        "answer-comparison",
        name = say!(words, "mean-of", y = scene.label(y)),
        higher = &higher,
        lower = &lower,
        probability = digits::percent(pair.probability),
        estimate = scene.with_unit(digits.show(gap.median), y),
        low = digits.show(gap.interval.lower),
        high = digits.show(gap.interval.upper),
        level = scene.level(),
    );
    let Some(ratio) = pair.ratio else {
        return sentence;
    };
    let digits = digits::Digits::new(ratio.interval.width() / 4.0, None);
    let times = say!(
        words,
        "answer-times",
        y = scene.label(scene.column(Column::Y)),
        estimate = digits.show(ratio.median),
        low = digits.show(ratio.interval.lower),
        high = digits.show(ratio.interval.upper),
    );
    format!("{sentence} {times}")
}

/// What the means are averaged over.
fn adjustment(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Vec<String> {
    let factor = subject.results.contrasts.as_ref().map(|own| &own.factor);
    let said = |(message, is_factor): (&str, bool)| {
        let others = subject
            .fit
            .inputs
            .iter()
            .filter(|input| Some(&input.name) != factor && input.is_factor() == is_factor);
        let names = Vec::from_iter(others.map(|input| scene.label(&input.name)));
        (!names.is_empty()).then(|| say!(scene.words, message, inputs = names.join(", ")))
    };
    [("means-averaged", true), ("means-held", false)]
        .into_iter()
        .filter_map(said)
        .collect()
}

/// The means to show, in their own order unless only the best have room, with a note that says so.
fn shown<'a>(
    scene: &Scene<'_>,
    contrasts: &'a Contrasts,
) -> (Vec<&'a MarginalMean>, Option<String>) {
    match contrasts.marginal_means.len() {
        ..=MOST_ROWS => (contrasts.marginal_means.iter().collect(), None),
        all => (
            ranked(contrasts)[..MOST_ROWS].to_vec(),
            Some(say!(
                scene.words,
                "caption-means-some",
                shown = MOST_ROWS,
                all = all
            )),
        ),
    }
}

fn caption(scene: &Scene<'_>, subject: &OfRegression<'_>, contrasts: &Contrasts) -> Vec<String> {
    let first = say!(
        scene.words,
        if scene.link().is_some() {
            "caption-means-linked"
        } else if subject.fit.is_transformed() {
            "caption-means-transformed"
        } else {
            "caption-means"
        },
        y = scene.label(scene.column(Column::Y)),
        modelled = scene.label(scene.modelled()),
        measure = scene.measure(),
        factor = scene.label(&contrasts.factor),
        level = scene.level(),
    );
    [first]
        .into_iter()
        .chain(adjustment(scene, subject))
        .chain(shown(scene, contrasts).1)
        .collect()
}

pub fn draw(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let Some(contrasts) = &subject.results.contrasts else {
        return Ok(None);
    };
    let (means, _) = shown(scene, contrasts);
    let bands = means.iter().map(|one| one.estimate.in_own_units());
    let rows = (0..)
        .map(f64::from)
        .zip(bands.clone())
        .map(|(row, band)| (row, band.interval.lower, band.median, band.interval.upper));
    let range = curve::extent(bands.flat_map(|band| [band.interval.lower, band.interval.upper]));
    let chart = Chart {
        title: None,
        x: response_axis(scene, subject.fit, range, 0.06),
        y: Axis {
            label: scene.label(&contrasts.factor),
            scale: Scale::Categories(
                means
                    .iter()
                    .map(|one| scene.label(&one.estimate.name))
                    .collect(),
            ),
            ..Axis::default()
        },
        layers: vec![layer(Role::Posterior, None, Mark::Rows(rows.collect()))],
    };
    let mut caption = caption(scene, subject, contrasts);
    caption.push(say!(scene.words, "caption-means-overlap"));
    figure(
        caption.join(" "),
        vec![chart],
        sentences(scene, subject).join(" "),
    )
}

pub fn means(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (words, Some(contrasts)) = (scene.words, &subject.results.contrasts) else {
        return Ok(None);
    };
    let [lower, upper] = scene.bound_headings();
    let best = say!(
        words,
        if contrasts.best == Tail::Upper {
            "column-highest"
        } else {
            "column-lowest"
        }
    );
    let header = vec![
        scene.label(&contrasts.factor),
        say!(words, "column-estimate"),
        lower,
        upper,
        best,
    ];
    let rows = shown(scene, contrasts).0.into_iter().map(|one| {
        let Band { median, interval } = one.estimate.in_own_units();
        let digits = scene.digits_for(Some(interval.width() / 4.0), interval);
        let [lower, upper] = bounds(interval, digits);
        let best = number(one.probability_best, |probability| {
            chance(contrasts, probability)
        });
        vec![
            text(scene.label(&one.estimate.name)),
            number(median, |median| digits.show(median)),
            lower,
            upper,
            best,
        ]
    });
    let mut caption = caption(scene, subject, contrasts);
    caption.extend(
        contrasts
            .ranking_draws
            .map(|draws| say!(words, "caption-means-draws", draws = draws)),
    );
    table(
        caption.join(" "),
        Table {
            header,
            rows: rows.collect(),
            highlight: None,
        },
    )
}

pub fn pairs(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (words, Some(contrasts)) = (scene.words, &subject.results.contrasts) else {
        return Ok(None);
    };
    let (mut comparisons, foremost) = (
        Vec::from_iter(&contrasts.comparisons),
        &ranked(contrasts)[0].estimate.name,
    );
    if comparisons.len() > MOST_ROWS && contrasts.control.is_none() {
        comparisons.retain(|one| one.first == *foremost || one.second == *foremost);
    }
    comparisons.truncate(MOST_ROWS);
    let all = contrasts.comparisons.len();
    let note = (comparisons.len() < all).then(|| {
        say!(
            words,
            "caption-contrasts-some",
            shown = comparisons.len(),
            all = all
        )
    });
    let first = say!(
        words,
        "caption-contrasts",
        y = scene.column_heading(scene.modelled())
    );
    let ratio = comparisons.iter().any(|one| one.ratio.is_some()).then(|| {
        say!(
            words,
            "caption-contrasts-ratio",
            y = scene.label(scene.column(Column::Y))
        )
    });
    let (first, ratio) = match &subject.results.generalized {
        Some(own) if scene.link().is_some() => (
            say!(words, "caption-contrasts-linked", link = own.link),
            None,
        ),
        _ => (first, ratio),
    };
    table(
        Vec::from_iter([first].into_iter().chain(ratio).chain(note)).join(" "),
        groups::pairs(scene, &comparisons),
    )
}
