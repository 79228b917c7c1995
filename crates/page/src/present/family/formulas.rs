//! A family's likelihood, prior and update, with this data's numbers.

use conjugate_analysis::Form;

use crate::document::{Block, Formula};
use crate::present::digits::{brief, decimals, given};
use crate::present::exhibit::{Drawn, OfFamily};
use crate::present::mixed;
use crate::present::scene::{Scene, family_title};
use crate::words::say;

/// More hyperparameters than this end in dots.
const MOST_SHOWN: usize = 5;

pub fn draw(scene: &Scene<'_>, subject: &OfFamily<'_>) -> Drawn {
    if matches!(subject.fit.form, Form::Integrated | Form::Shaped)
        && !subject.inference.prior.statements.is_empty()
    {
        return Ok(Some(integrated(scene, subject)));
    }
    if subject.fit.form == Form::Shaped {
        return Ok(Some(shaped(scene, subject)));
    }
    if subject.fit.form == Form::Extra {
        return Ok(Some(mixed::formulas::of_family(scene, subject)));
    }
    if !subject.results.components.is_empty() || subject.fit.form != Form::Conjugate {
        return Ok(None);
    }
    let (entry, inference) = (subject.fit.entry, subject.inference);
    let (family, before, after) = (
        inference.posterior.family.as_str(),
        inference.prior.numbers(),
        inference.posterior.numbers(),
    );
    let step = |key: &str, general: String, substituted| Formula {
        label: say!(scene.words, key),
        general,
        substituted,
    };
    let name = if family == "normal" {
        r"\mathcal{N}".to_owned()
    } else {
        format!(r"\mathrm{{{}}}", family_title(family))
    };
    let written = |terms: Vec<String>| {
        format!(
            r"{name}({}{})",
            terms[..terms.len().min(MOST_SHOWN)].join(r",\, "),
            if terms.len() > MOST_SHOWN {
                r", \ldots"
            } else {
                ""
            }
        )
    };
    let exact =
        |numbers: &[f64]| Vec::from_iter(numbers.iter().map(|&number| brief(number).latex()));

    let letters = entry.prior;
    let mut prior = exact(&before);
    let posterior = format!(
        r"{} \mid \mathcal{{D}} \sim {name}({})",
        entry.symbol, entry.update
    );
    let mut updates = Vec::new();
    if let ("normal", [_, prior_sd], [_, sd], Some(weight)) = (
        family,
        before.as_slice(),
        after.as_slice(),
        subject.results.data_weight,
    ) {
        let estimate = &inference.parameters[0];
        let show = |value| scene.digits(estimate).show(value).latex_factor();
        let data = match scene.outcome.setup.known.get("sigma") {
            Some(sigma) => (
                r"\frac{n}{\sigma^2}",
                format!(
                    r"\frac{{{}}}{{{}^2}}",
                    brief(weight * (sigma / sd).powi(2)).latex(),
                    given(*sigma).latex_factor()
                ),
            ),
            None => (
                r"\sum \frac{1}{\sigma_i^2}",
                brief(weight / (sd * sd)).latex(),
            ),
        };
        let precision = format!(
            r"\frac{{1}}{{{}^2}} + {} = \frac{{1}}{{{}^2}}",
            brief(*prior_sd).latex_factor(),
            data.1,
            show(*sd)
        );
        updates.push(step(
            "formula-precision",
            format!(
                r"\frac{{1}}{{\tau_n^2}} = \frac{{1}}{{\tau_0^2}} + {}",
                data.0
            ),
            Some(precision),
        ));
        let average = estimate.mle.flatten().map(|mle| {
            format!(
                r"{} \cdot {} + {} \cdot {} = {}",
                decimals(1.0 - weight, 3).latex(),
                brief(before[0]).latex_factor(),
                decimals(weight, 3).latex(),
                show(mle),
                show(estimate.median)
            )
        });
        updates.push(step(
            "formula-average",
            format!(
                r"\mu_n = (1 - w)\,\mu_0 + w\,\bar{{y}},\; w = \tau_n^2 {}",
                data.0
            ),
            average,
        ));
        updates.push(step(
            "posterior",
            posterior,
            Some(written(vec![
                show(estimate.median),
                format!("{}^2", show(*sd)),
            ])),
        ));
        prior[1] = format!("{}^2", brief(*prior_sd).latex_factor());
    } else if matches!(family, "pareto" | "normal-inverse-gamma") {
        updates.push(step("posterior", posterior, Some(written(exact(&after)))));
    } else {
        let sums = before
            .iter()
            .zip(&after)
            .map(|(old, new)| format!("{} + {}", brief(*old).latex(), brief(new - old).latex()));
        updates.push(step(
            "posterior",
            posterior,
            Some(format!(
                "{} = {}",
                written(sums.collect()),
                written(exact(&after))
            )),
        ));
    }

    let mut steps = vec![step(
        "likelihood",
        format!(r"y_i \sim {}", entry.likelihood),
        None,
    )];
    steps.push(step(
        "prior",
        format!(r"{} \sim {name}({letters})", entry.symbol),
        Some(written(prior)),
    ));
    Ok(Some(Block::Formulas(
        steps.into_iter().chain(updates).collect(),
    )))
}

/// Under a prior that is not conjugate, which the table of parameters states.
fn integrated(scene: &Scene<'_>, subject: &OfFamily<'_>) -> Block {
    let entry = subject.fit.entry;
    let symbol = match subject.inference.parameters.len() {
        1 => entry.symbol,
        _ => r"\theta",
    };
    let step = |key: &str, general: String| Formula {
        label: say!(scene.words, key),
        general,
        substituted: None,
    };
    Block::Formulas(vec![
        step("likelihood", format!(r"y_i \sim {}", entry.likelihood)),
        step(
            "posterior",
            format!(
                r"p({symbol} \mid \mathcal{{D}}) \propto p({symbol}) \prod_i p(y_i \mid {symbol})"
            ),
        ),
    ])
}

fn shaped(scene: &Scene<'_>, subject: &OfFamily<'_>) -> Block {
    let entry = subject.fit.entry;
    let step = |key: &str, general: String| Formula {
        label: say!(scene.words, key),
        general,
        substituted: None,
    };
    let prior = match subject.inference.prior.numbers()[..] {
        [a, b] => format!(
            r"p(k) \propto 1/k,\; \lambda \sim \mathrm{{Gamma}}({},\, {})",
            brief(a).latex(),
            brief(b).latex()
        ),
        _ => r"p(\ln k, \ln \mathrm{scale}) \propto 1".to_owned(),
    };
    Block::Formulas(vec![
        step("likelihood", format!(r"y_i \sim {}", entry.likelihood)),
        step("prior", prior),
        step("formula-given-shape", format!(r"\lambda \mid k, \mathcal{{D}} \sim \mathrm{{Gamma}}({})", entry.update)),
        step("posterior", r"p(\lambda \mid \mathcal{D}) = \int p(\lambda \mid k, \mathcal{D})\, p(k \mid \mathcal{D})\, dk".to_owned()),
    ])
}
