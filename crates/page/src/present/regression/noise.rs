//! What a regression says of its noise.

use conjugate_analysis::results::{Estimate, NoiseSource, Period, Timing};
use conjugate_analysis::{Role, TimeStep};
use conjugate_chart::{Layer, Mark, Marker, Point};
use conjugate_spec::values::NoiseKind;

use crate::document::Formula;
use crate::present::curve::layer;
use crate::present::digits;
use crate::present::exhibit::OfRegression;
use crate::present::scene::Scene;
use crate::present::sentence::estimate;
use crate::words::say;

/// The answer of a model with no input.
pub fn mean(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Option<String> {
    let mean = &subject.inference.parameters[0];
    subject
        .fit
        .spans
        .is_empty()
        .then(|| estimate(scene, "answer-estimate", mean))
}

/// σ, as each noise model means it, and what was learned beside it.
pub fn sentences(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Vec<String> {
    let (setup, parameters) = (&scene.outcome.setup, &subject.inference.parameters);
    let about = |message, estimate: &Estimate, column: Role| {
        let digits = scene.digits(estimate);
        let far = subject
            .fit
            .spans
            .first()
            .map_or(0.0, |&(low, high)| if high < -low { low } else { high });
        say!(
            scene.words,
            message,
            column = scene.label(scene.column(column)),
            far = scene.with_unit(digits::given(far), scene.column(Role::X)),
            estimate =
                scene.with_unit(digits.show(estimate.median), scene.unit_key(&estimate.name)),
            low = digits.show(estimate.interval.lower),
            high = digits.show(estimate.interval.upper),
            level = scene.level(),
        )
    };
    let (sigma, learned) = (
        subject.fit.noise.map(|index| &parameters[index]),
        &parameters[parameters.len() - 1],
    );
    let sentences = match setup.noise {
        Some(NoiseKind::Growing) => [
            sigma.map(|sigma| about("answer-sigma-growing", sigma, Role::X)),
            Some(about("answer-noise-ratio", learned, Role::X)),
        ],
        Some(NoiseKind::Ar1) => [
            Some(
                match subject
                    .results
                    .time
                    .as_ref()
                    .and_then(|time| steps(scene, time))
                {
                    Some(steps) => {
                        format!("{steps} {}", about("answer-rho-step", learned, Role::X))
                    }
                    None => about("answer-rho", learned, Role::X),
                },
            ),
            sigma.map(|sigma| about("answer-sigma-ar1", sigma, Role::X)),
        ],
        Some(NoiseKind::Extra) if scene.link().is_some() => {
            [Some(say!(scene.words, "answer-extra-counts")), None]
        }
        Some(NoiseKind::Extra) => [None, None],
        Some(NoiseKind::Heavy) => [
            discounted(scene, subject),
            sigma.map(|sigma| about("answer-sigma-heavy", sigma, Role::X)),
        ],
        None if setup.has(Role::Precision) => [
            sigma.map(|sigma| about("answer-sigma-precision", sigma, Role::Precision)),
            None,
        ],
        None => [
            sigma.map(|sigma| estimate(scene, "answer-estimate", sigma)),
            None,
        ],
    };
    let (predictions, inversions) = (&subject.results.predictions, &subject.results.inversions);
    let sources = predictions
        .iter()
        .map(|one| one.noise)
        .chain(inversions.iter().map(|one| one.noise));
    notes(scene, sources)
        .into_iter()
        .chain(sentences.into_iter().flatten())
        .collect()
}

/// Names the rows that heavy noise has discounted.
fn discounted(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Option<String> {
    const MOST_NAMED: usize = 8;
    let rows = &subject.results.generalized.as_ref()?.discounted;
    let named = rows
        .iter()
        .take(MOST_NAMED)
        .map(|row| format!("{} ({})", row.line, digits::percent(row.weight)));
    let lines = Vec::from_iter(named.chain((rows.len() > MOST_NAMED).then(|| "…".to_owned())));
    let sentence = say!(
        scene.words,
        "answer-discounted",
        count = rows.len(),
        lines = lines.join(", ")
    );
    Some(match subject.fit.is_whole {
        true => sentence,
        false => format!(
            "{sentence} {}",
            say!(scene.words, "answer-discounted-sample")
        ),
    })
}

/// Marks on those of the plotted `points` that heavy noise has discounted.
pub fn marks(scene: &Scene<'_>, subject: &OfRegression<'_>, points: &[Point]) -> Option<Layer> {
    let marked = points
        .iter()
        .zip(subject.fit.are_discounted())
        .filter(|(_, is_discounted)| *is_discounted);
    let marked = Vec::from_iter(marked.map(|(point, _)| *point));
    (!marked.is_empty()).then(|| {
        layer(
            conjugate_chart::Role::Emphasis,
            say!(scene.words, "discounted"),
            Mark::Points(marked, Marker::Diamond),
        )
    })
}

/// What orders a series, and by what step, unless that is only the rows' position.
fn steps(scene: &Scene<'_>, time: &Timing) -> Option<String> {
    let (words, column) = (scene.words, time.column.as_deref()?);
    let counted = |count: f64, period: Period| {
        let count = digits::significant(count, 4).trimmed();
        say!(
            words,
            &format!("step-{period:?}").to_lowercase(),
            count = count
        )
    };
    let step = match time.step {
        TimeStep::Row | TimeStep::Date => say!(words, "step-row"),
        TimeStep::Weekday => say!(words, "step-weekday"),
        TimeStep::Month { count, .. } if count % 12 == 0 => {
            counted(f64::from(count / 12), Period::Year)
        }
        TimeStep::Month { count, .. } => counted(f64::from(count), Period::Month),
        TimeStep::Fixed { length } if time.is_date => {
            let mut periods = [Period::Day, Period::Hour, Period::Minute].into_iter();
            let period = periods.find(|period| length > 0.999 * period.days());
            let period = period.unwrap_or(Period::Second);
            counted(length / period.days(), period)
        }
        TimeStep::Fixed { length } => {
            scene.with_unit(digits::significant(length, 4).trimmed(), column)
        }
    };
    Some(say!(
        words,
        "answer-time",
        column = scene.label(column),
        step = step
    ))
}

/// Says where new rows' noise came from, unless it was given.
pub fn notes(
    scene: &Scene<'_>,
    sources: impl Iterator<Item = Option<NoiseSource>>,
) -> Option<String> {
    let message = sources.flatten().find_map(|source| match source {
        NoiseSource::Given => None,
        NoiseSource::Interpolated => Some("note-noise-interpolated"),
        NoiseSource::Unknown => Some("note-noise-unknown"),
        NoiseSource::Excluded => Some("note-noise-excluded"),
    })?;
    let role = if scene.outcome.setup.has(Role::Sigma) {
        Role::Sigma
    } else {
        Role::Precision
    };
    Some(say!(scene.words, message, column = scene.column(role)))
}

/// The model and the average, where a hyperparameter is integrated out.
pub fn formulas(
    scene: &Scene<'_>,
    subject: &OfRegression<'_>,
    means: Option<String>,
) -> Option<Vec<Formula>> {
    let (label, model, symbol) = match scene.outcome.setup.noise {
        Some(NoiseKind::Growing) => (
            "formula-noise",
            r"\mathrm{Var}(y) = \sigma^2 \left(1 + (r^2 - 1)\,\frac{x^2}{\max x^2}\right)",
            "r",
        ),
        Some(NoiseKind::Ar1) => (
            "formula-noise",
            r"e_t = \rho\, e_{t-1} + u_t,\; u_t \sim \mathcal{N}(0,\, \sigma^2)",
            r"\rho",
        ),
        None if subject.inference.prior.family == "hierarchical" => (
            "formula-weights",
            r"s_j w_j \sim \mathcal{N}(0,\, \tau^2 \sigma^2),\; s_j = \mathrm{sd}(\phi_j),\; \tau \sim \mathrm{Cauchy}^{+}(0,\, 1)",
            r"\tau",
        ),
        Some(NoiseKind::Extra | NoiseKind::Heavy) | None => return None,
    };
    let learned = subject.inference.parameters.last()?;
    let step = |key, general, substituted| Formula {
        label: say!(scene.words, key),
        general,
        substituted,
    };
    let value = format!(
        r"{symbol} \approx {}",
        scene.digits(learned).show(learned.median).latex()
    );
    let average =
        format!(r"p(w \mid y) = \int p(w \mid y, {symbol})\, p({symbol} \mid y)\, d{symbol}");
    Some(vec![
        step(label, model.to_owned(), Some(value)),
        step("formula-averaged", average, means),
    ])
}
