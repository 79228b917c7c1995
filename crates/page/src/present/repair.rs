//! What was done about a failed check, and what the fault would have cost.

use conjugate_analysis::Outcome;
use conjugate_analysis::results::{Band, Comparison, Rank, Warning};
use conjugate_chart::{Axis, Chart, Mark, Role, Scale};

use super::curve::{self, layer};
use super::exhibit::{Drawn, figure, table};
use super::regression::{answer, effects};
use super::scene::{Scene, axis, bounds, number, text};
use super::{digits, warnings};
use crate::document::Table;
use crate::words::say;

/// The most quantities in the table, and in the figure.
const MOST_ROWS: usize = 12;
const MOST_PANELS: usize = 3;

/// One sentence for each repair, in the order in which they were made.
pub fn sentences(scene: &Scene<'_>) -> Vec<String> {
    let results = &scene.outcome.results;
    let mut repaired = Vec::from_iter(
        results
            .warnings
            .iter()
            .filter(|one| one.rank == Rank::Repaired),
    );
    repaired.dedup_by(|later, first| later.code == first.code && later.group.is_some());
    let sentence = |warning: &Warning| {
        let mut details = warnings::details(scene, warning);
        let column = details
            .iter()
            .find(|(name, _)| *name == "column")
            .map(|(_, column)| column.clone());
        let mixed = results
            .inferences()
            .find_map(|(_, own)| own.regression.as_ref()?.mixed.as_ref());
        let mut terms = mixed.into_iter().flat_map(|mixed| &mixed.random_terms);
        // Groups are counted within each fit, so they are told only where there is one.
        let term = terms
            .find(|term| Some(scene.label(&term.factor)) == column && results.groups.is_empty());
        let sizes = term.map(|term| {
            if term.sizes[0] == term.sizes[1] {
                "even"
            } else {
                "uneven"
            }
        });
        details.extend([
            ("rows", results.rows.to_string()),
            ("sizes", sizes.unwrap_or("untold").to_owned()),
            ("groups", term.map_or(0, |term| term.groups).to_string()),
            (
                "size",
                digits::given(term.map_or(0.0, |term| term.sizes[1])).to_string(),
            ),
            ("y", scene.label(scene.column(conjugate_analysis::Role::Y))),
        ]);
        scene
            .words
            .say(&format!("repair-{}", warning.topic), &details)
    };
    repaired.into_iter().map(sentence).collect()
}

/// What a model says that another could be held to, by name and with the weightiest first.
fn quantities(scene: &Scene<'_>, in_probabilities: bool) -> Vec<(String, Band)> {
    let (words, results) = (scene.words, &scene.outcome.results);
    let difference = |comparison: &Comparison| {
        let mut pair = [&comparison.first, &comparison.second];
        // Two models may list a pair in different orders. A control comes second.
        pair.sort_by_key(|&name| {
            (
                Some(name) == scene.outcome.spec.questions.control.as_ref(),
                name,
            )
        });
        let sign = if *pair[0] == comparison.first {
            1.0
        } else {
            -1.0
        };
        let [first, second] = pair.map(|name| scene.label(name));
        let band = comparison
            .probability_difference
            .unwrap_or(comparison.difference.band());
        (
            format!("{first} − {second}"),
            band.map(|value| sign * value),
        )
    };
    let leading = scene
        .outcome
        .leading
        .iter()
        .map(|leading| &results.comparisons[leading.comparison]);
    let mut all = Vec::from_iter(leading.map(difference));
    for (group, inference) in results.inferences() {
        let mut own = Vec::new();
        if let Some(regression) = &inference.regression {
            all.extend(
                regression
                    .contrasts
                    .iter()
                    .flat_map(|contrasts| &contrasts.comparisons)
                    .map(difference),
            );
            for prediction in &regression.predictions {
                let inputs = answer::inputs(scene, prediction).into_iter();
                let at = Vec::from_iter(inputs.map(|(name, x)| {
                    format!(
                        "{} = {}",
                        scene.label(name),
                        effects::value(scene, name, &x)
                    )
                }));
                let prediction = prediction.in_own_units();
                let interval = if in_probabilities {
                    prediction.epistemic_interval
                } else {
                    prediction.interval
                };
                own.push((
                    say!(words, "prediction-at", inputs = at.join(", ")),
                    Band {
                        median: prediction.mean,
                        interval,
                    },
                ));
            }
            for inversion in &regression.inversions {
                let name = say!(words, "inversion-of", reading = digits::given(inversion.y));
                own.extend(
                    inversion
                        .x
                        .zip(inversion.interval)
                        .map(|(median, interval)| (name, Band { median, interval })),
                );
            }
            let effects = regression.effects.iter().filter(|_| in_probabilities);
            own.extend(effects.map(|effect| {
                (
                    effects::movement(scene, effect),
                    effect.probability_difference.unwrap_or(effect.difference),
                )
            }));
        }
        // σ means something else under each kind of noise, and an intercept matters least.
        let parameters = inference
            .parameters
            .iter()
            .filter(|one| !in_probabilities && one.name != "sigma");
        let (intercepts, others): (Vec<_>, Vec<_>) =
            parameters.partition(|one| one.name == "intercept");
        own.extend(
            others
                .into_iter()
                .chain(intercepts)
                .map(|one| (scene.parameter_phrase(&one.name), one.band())),
        );
        all.extend(
            own.into_iter()
                .map(|(name, band)| (scene.for_group(group, name), band)),
        );
    }
    all
}

/// Each quantity that both models have, as stated and as repaired.
fn pairs(scene: &Scene<'_>, first: &Outcome) -> Vec<(String, [Band; 2])> {
    let in_probabilities = scene.link().is_some() && scene.of(first).link().is_none();
    let before = quantities(&scene.of(first), in_probabilities);
    let paired = quantities(scene, in_probabilities)
        .into_iter()
        .filter_map(|(name, after)| {
            let (_, before) = before.iter().find(|(own, _)| *own == name)?;
            Some((name, [*before, after]))
        });
    paired.take(MOST_ROWS).collect()
}

pub fn tabulate(scene: &Scene<'_>) -> Drawn {
    let (words, Some(first)) = (scene.words, &scene.outcome.as_stated) else {
        return Ok(None);
    };
    let rows = pairs(scene, first).into_iter().map(|(name, bands)| {
        let digits = scene.digits_for(Some(bands[1].interval.width() / 4.0), bands[0].interval);
        let cells = bands.into_iter().flat_map(|band| {
            [number(band.median, |median| digits.show(median))]
                .into_iter()
                .chain(bounds(band.interval, digits))
        });
        [text(name)].into_iter().chain(cells).collect()
    });
    let headings = ["as-stated", "repaired"]
        .into_iter()
        .flat_map(|key| [say!(words, key)].into_iter().chain(scene.bound_headings()));
    let header = [say!(words, "column-quantity")]
        .into_iter()
        .chain(headings)
        .collect();
    table(
        say!(words, "caption-as-stated"),
        Table {
            header,
            rows: rows.collect(),
            highlight: None,
        },
    )
}

pub fn draw(scene: &Scene<'_>) -> Drawn {
    let (words, Some(first)) = (scene.words, &scene.outcome.as_stated) else {
        return Ok(None);
    };
    let mut pairs = pairs(scene, first);
    pairs.truncate(MOST_PANELS);
    let Some((name, [before, after])) = pairs.first() else {
        return Ok(None);
    };
    let times = digits::significant(after.interval.width() / before.interval.width(), 2);
    let description = say!(words, "describe-repair", name = name, times = times);
    let chart = |(name, bands): &(String, [Band; 2])| {
        let range = curve::extent(
            bands
                .iter()
                .flat_map(|band| [band.interval.lower, band.interval.upper]),
        );
        let rows = bands
            .iter()
            .zip([(0.0, Role::Rival), (1.0, Role::Posterior)]);
        Chart {
            title: None,
            x: axis(name.clone(), curve::padded(range, 0.06)),
            y: Axis {
                scale: Scale::Categories(
                    ["as-stated", "repaired"].map(|key| say!(words, key)).into(),
                ),
                ..Axis::default()
            },
            layers: rows
                .map(|(band, (row, role))| {
                    layer(
                        role,
                        None,
                        Mark::Rows(vec![(
                            row,
                            band.interval.lower,
                            band.median,
                            band.interval.upper,
                        )]),
                    )
                })
                .collect(),
        }
    };
    figure(
        say!(words, "caption-repair", level = scene.level()),
        pairs.iter().map(chart).collect(),
        description,
    )
}
