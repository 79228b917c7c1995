//! A mixture's components, the posterior step by step, and the exponential-family template.

use conjugate_analysis::{Fit, Role};

use crate::document::Table;
use crate::present::digits;
use crate::present::exhibit::{Drawn, FEW_GROUPS, OfFamily, table};
use crate::present::scene::{Scene, bounds, nats, number, text};
use crate::words::say;

fn header(scene: &Scene<'_>, keys: &[&str]) -> Vec<String> {
    keys.iter().map(|key| say!(scene.words, key)).collect()
}

pub fn components(scene: &Scene<'_>, subject: &OfFamily<'_>) -> Drawn {
    let header = header(
        scene,
        &[
            "column-component",
            "column-weight-before",
            "column-ln-evidence",
            "column-weight-after",
            "column-posterior",
        ],
    );
    let rows = subject.results.components.iter().map(|component| {
        vec![
            text(scene.belief(&component.prior)),
            number(component.prior_weight, digits::brief),
            number(component.ln_evidence, |value| digits::decimals(value, 3)),
            // The same decimals in every row, so that the column adds up to one.
            number(component.weight, |weight| match weight {
                0.001..0.999 => digits::decimals(weight, 3).to_string(),
                _ => digits::probability(weight),
            }),
            text(scene.belief(&component.posterior)),
        ]
    });
    table(
        say!(scene.words, "caption-components"),
        Table {
            header,
            rows: rows.collect(),
            highlight: None,
        },
    )
}

pub fn steps(scene: &Scene<'_>, subject: &OfFamily<'_>) -> Drawn {
    let header = header(
        scene,
        &[
            "column-rows",
            "mle",
            "column-data-weight",
            "column-posterior-mean",
            "column-posterior-sd",
            "column-batch-evidence",
        ],
    );
    let rows = subject.results.steps.iter().map(|step| {
        let (estimate, digits) = (&step.parameters[0], scene.digits(&step.parameters[0]));
        let [mle, mean, sd] = [estimate.mle.flatten(), estimate.mean, estimate.sd]
            .map(|value| number(value, |value| digits.show(value)));
        let weight = number(step.data_weight, |weight| {
            digits::Digits::new(0.01, None)
                .within((0.0, 1.0))
                .show(weight)
        });
        vec![
            number(step.rows as f64, digits::given),
            mle,
            weight,
            mean,
            sd,
            number(step.batch_ln_evidence, |value| digits::decimals(value, 3)),
        ]
    });
    let name = &subject.inference.parameters[0].name;
    table(
        say!(
            scene.words,
            "caption-steps",
            name = scene.heading(scene.parameter_phrase(name), scene.unit_key(name))
        ),
        Table {
            header,
            rows: rows.collect(),
            highlight: None,
        },
    )
}

/// ν and n₀ before and after the data, for each of the study's analyses.
pub fn template(scene: &Scene<'_>) -> Drawn {
    let rows = Scene::all(scene.words, scene.study.0, scene.study.1).map(|scene| {
        let [Fit::Family(fit)] = scene.outcome.fits.as_slice() else {
            return None;
        };
        let [(nu, n0), (nu_after, n0_after)] = fit.natural()?;
        let numbers = [
            nu,
            n0,
            nu_after - nu,
            n0_after - n0,
            nu_after,
            n0_after,
            nu_after / n0_after,
        ];
        Some(
            [text(scene.title())]
                .into_iter()
                .chain(numbers.map(|value| number(value, digits::brief)))
                .collect(),
        )
    });
    let Some(rows) = rows.collect() else {
        return Ok(None);
    };
    let header = [say!(scene.words, "fact-model")]
        .into_iter()
        .chain(["ν", "n₀", "ΣT(x)", "n", "ν′", "n₀′", "ν′/n₀′"].map(str::to_owned))
        .collect();
    table(
        say!(scene.words, "caption-template"),
        Table {
            header,
            rows,
            highlight: None,
        },
    )
}

/// Many groups get no sentences of their own, so what was asked of each goes in a table.
pub fn are_forecasts_unsaid(scene: &Scene<'_>) -> bool {
    let questions = &scene.outcome.spec.questions;
    let is_asked = questions.next.or(questions.exceeds).is_some() || questions.equals.is_some();
    is_asked && scene.outcome.fits.len() > FEW_GROUPS
}

pub fn forecasts(scene: &Scene<'_>) -> Drawn {
    let (mut headings, mut rows, mut next) = (Vec::new(), Vec::new(), 1.0);
    for (group, inference) in scene.outcome.results.inferences() {
        let Some((group, results)) = group.zip(inference.family.as_ref()) else {
            return Ok(None);
        };
        let mut cells = vec![(say!(scene.words, "column-group"), text(scene.label(group)))];
        if let Some(predictive) = &results.predictive
            && let Some(forecast) = &predictive.total
        {
            next = predictive.next;
            let digits = if forecast.is_discrete {
                digits::Digits::whole()
            } else {
                scene.digits_for(forecast.sd, forecast.interval)
            };
            // Without events, a forecast's middle is the prior's doing.
            let median = inference.parameters[0]
                .bound
                .is_none()
                .then_some(forecast.median);
            cells.push((
                say!(scene.words, "column-median"),
                number(median, |value| digits.show(value)),
            ));
            cells.extend(
                scene
                    .bound_headings()
                    .into_iter()
                    .zip(bounds(forecast.interval, digits)),
            );
            cells.extend(forecast.probability_exceeds.map(|chance| {
                (
                    say!(scene.words, "column-above"),
                    number(chance, digits::probability),
                )
            }));
        }
        cells.extend(results.point_hypothesis.as_ref().map(|one| {
            (
                say!(scene.words, "column-point"),
                number(one.ln_bayes_factor, nats),
            )
        }));
        let row;
        (headings, row) = cells.into_iter().unzip();
        rows.push(row);
    }
    if headings.len() < 2 {
        return Ok(None);
    }
    let caption = say!(
        scene.words,
        "caption-group-answers",
        next = digits::given(next),
        name = scene.label(scene.column(Role::Y))
    );
    table(
        caption,
        Table {
            header: headings,
            rows,
            highlight: None,
        },
    )
}
