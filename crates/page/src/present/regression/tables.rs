//! The tables of degrees, predictions and inversions.

use conjugate_analysis::Role;
use conjugate_analysis::results::{Criterion, Model, Prediction};

use super::evidence::{score, score_heading};
use super::{naming, noise};
use crate::document::Table;
use crate::present::exhibit::{Drawn, OfRegression, table};
use crate::present::scene::{Scene, bounds, nats, number, text};
use crate::present::{digits, mixed};
use crate::words::say;

pub fn models(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let results = subject.results;
    let caption = say!(
        scene.words,
        if results.compared_by == Some(Criterion::Evidence) {
            "caption-models"
        } else {
            "caption-models-bayes-factor"
        }
    );
    table(
        caption,
        of_models(scene, &results.models, results.compared_by, results.degree),
    )
}

pub fn of_models(
    scene: &Scene<'_>,
    models: &[Model],
    criterion: Option<Criterion>,
    best: usize,
) -> Table {
    let header = vec![
        naming::size_heading(scene),
        say!(scene.words, "column-rmse"),
        score_heading(scene, criterion),
        say!(scene.words, "probability"),
    ];
    let rows = models.iter().map(|model| {
        let rmse = number(model.rmse, |rmse| digits::significant(rmse, 3));
        vec![
            number(model.degree as f64, digits::given),
            rmse,
            number(score(model), nats),
            number(model.probability, digits::probability),
        ]
    });
    Table {
        header,
        rows: rows.collect(),
        highlight: models.iter().position(|model| model.degree == best),
    }
}

pub fn sensitivity(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (words, chosen) = (scene.words, subject.results.degree);
    let header = vec![
        "α".to_owned(),
        say!(words, "column-most-probable"),
        say!(
            words,
            "column-probability-of",
            size = naming::size(scene, chosen)
        ),
    ];
    let rows = subject.results.sensitivity.iter().map(|at| {
        let probability = at
            .models
            .iter()
            .find(|model| model.degree == chosen)
            .map(|model| model.probability);
        vec![
            number(at.alpha, digits::given),
            number(at.degree as f64, digits::given),
            number(probability, digits::probability),
        ]
    });
    table(
        say!(words, "caption-sensitivity"),
        Table {
            header,
            rows: rows.collect(),
            highlight: None,
        },
    )
}

pub fn predictions(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let words = scene.words;
    let predictions = Vec::from_iter(
        subject
            .results
            .predictions
            .iter()
            .map(Prediction::in_own_units),
    );
    let has_sds = !subject.fit.is_transformed();
    let mut header: Vec<_> = scene
        .outcome
        .setup
        .names(Role::X)
        .iter()
        .map(|name| scene.column_heading(name))
        .collect();
    let groups = predictions.iter().take(1).flat_map(|first| &first.groups);
    header.extend(groups.map(|group| scene.label(&group.factor)));
    let is_forecast = predictions.iter().any(|one| one.step.is_some());
    let time = super::answer::other_time(scene).filter(|_| is_forecast);
    header.extend(time.map(|name| scene.column_heading(name)));
    header.extend(is_forecast.then(|| say!(words, "column-step")));
    header.push(say!(
        words,
        if has_sds {
            "mean"
        } else if scene.link().is_some() {
            "column-estimate"
        } else {
            "median"
        }
    ));
    header.extend(
        predictions
            .iter()
            .take(1)
            .filter_map(|first| first.truth)
            .map(|_| say!(words, "truth")),
    );
    header.extend(
        [
            say!(words, "column-epistemic-sd"),
            say!(words, "column-total-sd"),
        ]
        .into_iter()
        .filter(|_| has_sds)
        .chain(scene.bound_headings()),
    );
    let has_counts = predictions.iter().any(|one| one.count.is_some());
    header.extend(
        ["column-size", "column-count"]
            .map(|key| say!(words, key, level = scene.level()))
            .into_iter()
            .filter(|_| has_counts),
    );
    let rows = predictions.iter().map(|one| {
        let count = one.count.iter().flat_map(|count| {
            let span = count
                .total
                .as_ref()
                .map(|total| scene.span(total.interval, digits::Digits::whole()));
            [
                number(count.next, digits::given),
                text(span.unwrap_or_default()),
            ]
        });
        let digits = scene.digits_for(one.sd, one.interval);
        let digits = match scene.link() {
            Some(link) => digits.within((0.0, link.invert(f64::INFINITY))),
            None => digits,
        };
        let values = [Some(one.mean)]
            .into_iter()
            .chain(one.truth.map(Some))
            .chain([one.epistemic_sd, one.sd].into_iter().filter(|_| has_sds));
        let inputs = super::answer::inputs(scene, one)
            .into_iter()
            .map(|(_, value)| match value.text {
                Some(label) => text(label),
                None => number(value.number, digits::given),
            });
        inputs
            .chain(
                one.groups
                    .iter()
                    .map(|group| text(mixed::group_name(scene, group))),
            )
            .chain(one.step.map(|step| number(f64::from(step), digits::given)))
            .chain(values.map(|value| number(value, |value| digits.show(value))))
            .chain(bounds(one.interval, digits))
            .chain(count)
            .collect()
    });
    let caption = say!(
        words,
        if scene.link().is_some() {
            "caption-predictions-linked"
        } else if predictions.iter().all(|one| one.observation.is_some()) {
            "caption-predictions"
        } else {
            "caption-curve"
        },
        measure = scene.measure(),
        y = scene.column_heading(scene.column(Role::Y)),
        level = scene.level()
    );
    let notes = [
        subject
            .fit
            .is_averaged()
            .then(|| say!(words, "caption-averaged")),
        is_forecast.then(|| say!(words, "caption-forecasts")),
    ];
    let notes = notes
        .into_iter()
        .flatten()
        .chain(noise::notes(scene, predictions.iter().map(|one| one.noise)));
    table(
        Vec::from_iter([caption].into_iter().chain(notes)).join(" "),
        Table {
            header,
            rows: rows.collect(),
            highlight: None,
        },
    )
}
