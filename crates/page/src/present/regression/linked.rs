//! What a logistic or a Poisson regression says, in probabilities and rates and not on its link's scale.

use conjugate_analysis::Role;
use conjugate_analysis::results::{
    Band, Comparison, Effect, GeneralizedResults, Inversion, Prediction,
};
use conjugate_distributions::Link;

use crate::document::{Formula, Table};
use crate::present::digits::{self, Digits};
use crate::present::exhibit::{Drawn, OfRegression, table};
use crate::present::scene::{Scene, bounds, number, text};
use crate::words::say;

/// A probability as a percentage, or a rate to three digits.
pub fn value(scene: &Scene<'_>, value: f64) -> String {
    match scene.link() {
        Some(Link::Logit) => digits::percent(value),
        _ => digits::significant(value, 3).to_string(),
    }
}

/// A ratio's median and the ends of its interval. Those near 1 keep the digits that tell them from it.
pub fn ratios(band: Band) -> [String; 3] {
    let width = band.interval.width().min(band.median);
    let show = |ratio: f64| match width < 0.5 * band.median {
        true => Digits::new(width / 2.0, None).show(ratio),
        false => digits::significant(ratio, 2),
    };
    [band.median, band.interval.lower, band.interval.upper].map(|ratio| show(ratio).to_string())
}

/// A difference of probabilities in percentage points, with the digits that it warrants.
pub fn points(band: Band) -> (Band, Digits) {
    let band = band.map(|difference| 100.0 * difference);
    (
        band,
        Digits::new(band.interval.width() / 2.0, None).within((-100.0, 100.0)),
    )
}

/// The ratio of the odds or of the rates. Under separation, only the end that the data give is told.
pub fn ratio(scene: &Scene<'_>, effect: &Effect, movement: &str) -> Option<String> {
    let [estimate, low, high] = ratios(effect.odds_ratio.or(effect.ratio)?);
    let kind = if effect.odds_ratio.is_some() {
        "odds"
    } else {
        "rate"
    };
    Some(say!(
        scene.words,
        &format!("effect-{kind}"),
        open = effect.unbounded.map_or("none", Into::into),
        movement = movement,
        measure = scene.measure(),
        estimate = estimate,
        low = low,
        high = high,
        level = scene.level(),
    ))
}

pub fn comparison(
    scene: &Scene<'_>,
    comparison: &Comparison,
    [higher, lower]: [String; 2],
) -> String {
    let (words, pair) = (scene.words, comparison.ranked());
    let order = say!(
        words,
        "answer-linked-order",
        measure = scene.measure(),
        higher = higher,
        lower = lower,
        probability = digits::percent(pair.probability)
    );
    let difference = pair.probability_difference.map(|band| {
        let (band, digits) = points(band);
        let [estimate, low, high] =
            [band.median, band.interval.lower, band.interval.upper].map(|value| digits.show(value));
        say!(
            words,
            "answer-linked-points",
            estimate = estimate,
            low = low,
            high = high,
            level = scene.level()
        )
    });
    let [estimate, low, high] = ratios(pair.difference.map(f64::exp));
    let message = if difference.is_some() {
        "answer-odds-ratio"
    } else {
        "answer-rate-ratio"
    };
    let ratio = say!(
        words,
        message,
        estimate = estimate,
        low = low,
        high = high,
        level = scene.level()
    );
    Vec::from_iter([order].into_iter().chain(difference).chain([ratio])).join(" ")
}

/// `inputs` says where the prediction is made, and is empty if the model has none.
pub fn prediction(scene: &Scene<'_>, prediction: &Prediction, inputs: &str) -> String {
    let (words, interval) = (scene.words, prediction.interval);
    let [estimate, low, high] =
        [prediction.mean, interval.lower, interval.upper].map(|own| value(scene, own));
    let message = if inputs.is_empty() {
        "answer-linked-level"
    } else {
        "answer-linked-prediction"
    };
    let curve = say!(
        words,
        message,
        inputs = inputs,
        measure = scene.measure(),
        estimate = estimate,
        low = low,
        high = high,
        level = scene.level()
    );
    let Some((size, count)) = prediction
        .count
        .as_ref()
        .and_then(|own| Some((own.next, own.total.as_ref()?)))
    else {
        return curve;
    };
    let message = match scene.link() {
        Some(Link::Logit) => "answer-count-of-trials",
        _ if size == 1.0 && !scene.outcome.setup.has(Role::Exposure) => "answer-count-of-row",
        _ => "answer-count-in-exposure",
    };
    let [low, high] = [count.interval.lower, count.interval.upper].map(digits::given);
    format!(
        "{curve} {}",
        say!(
            words,
            message,
            size = digits::given(size),
            low = low,
            high = high,
            level = scene.level()
        )
    )
}

/// The input at which the curve reaches a probability or a rate, such as an LD50.
pub fn inversion(scene: &Scene<'_>, inversion: &Inversion) -> String {
    let (words, x) = (scene.words, scene.column(Role::X));
    let target = if scene.link() == Some(Link::Logit) {
        digits::level(inversion.y)
    } else {
        digits::given(inversion.y).to_string()
    };
    let Some((at, interval)) = inversion.x.zip(inversion.interval) else {
        let message = if inversion.region.is_empty() {
            "answer-linked-unreached"
        } else {
            "answer-linked-unbounded"
        };
        return say!(
            words,
            message,
            measure = scene.measure(),
            target = target,
            x = scene.label(x),
            level = scene.level()
        );
    };
    let digits = scene.digits_for(None, interval);
    say!(
        words,
        "answer-linked-inversion",
        measure = scene.measure(),
        target = target,
        x = scene.label(x),
        estimate = scene.with_unit(digits.show(at), x),
        low = digits.show(interval.lower),
        high = digits.show(interval.upper),
        level = scene.level(),
    )
}

/// What was counted, so that a reversed outcome or a mistaken column shows.
pub fn counted(scene: &Scene<'_>, results: &GeneralizedResults) -> Option<String> {
    let ([events, size], setup) = (
        results
            .totals?
            .map(|total| digits::significant(total, 9).trimmed()),
        &scene.outcome.setup,
    );
    let y = scene.label(scene.column(Role::Y));
    Some(match setup.names(Role::Exposure).first() {
        _ if setup.has(Role::Trials) => say!(
            scene.words,
            "counted-trials",
            successes = events,
            trials = size
        ),
        _ if setup.has_outcomes() => {
            let label = setup
                .success
                .clone()
                .unwrap_or_else(|| say!(scene.words, "counted-yes"));
            say!(
                scene.words,
                "counted-outcomes",
                label = label,
                successes = events,
                trials = size
            )
        }
        Some(exposure) => say!(
            scene.words,
            "counted-events",
            y = y,
            events = events,
            exposure = scene.label(exposure),
            total = scene.with_unit(size, exposure)
        ),
        None => return None,
    })
}

/// What the table of parameters is in, and how exact it is.
pub fn method(scene: &Scene<'_>) -> Option<String> {
    let each = scene.outcome.results.inferences().filter_map(|(_, own)| {
        Some((
            own.regression.as_ref()?.generalized.as_ref()?,
            own.quadrature_error?,
        ))
    });
    let (worst, error) = each.max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(say!(
        scene.words,
        "caption-weighted-points",
        link = worst.link,
        points = worst.quadrature_points,
        error = digits::significant(error, 1)
    ))
}

/// The likelihood and the prior. `means` has this fit's weights.
pub fn formulas(scene: &Scene<'_>, has_own_prior: bool, means: Option<String>) -> Vec<Formula> {
    let jeffreys = r"p(w) \propto \sqrt{\det(\Phi^\top W \Phi)}";
    let (likelihood, prior) = match (scene.link(), scene.outcome.spec.has_extra_noise()) {
        (None, _) => (
            r"y_i = \phi_i^\top w + \sigma\, t_i,\; t_i \sim t_4",
            r"p(w, \sigma^2) \propto 1 / \sigma^2".to_owned(),
        ),
        (Some(Link::Logit), false) => (
            r"y_i \sim \mathrm{Binomial}(n_i,\, p_i),\; \ln \frac{p_i}{1 - p_i} = \phi_i^\top w",
            jeffreys.to_owned() + r",\; W_{ii} = n_i p_i (1 - p_i)",
        ),
        (Some(Link::Logit), true) => (
            r"y_i \sim \mathrm{BetaBinomial}(n_i,\, \kappa p_i,\, \kappa (1 - p_i)),\; \ln \frac{p_i}{1 - p_i} = \phi_i^\top w",
            jeffreys.to_owned() + r",\; W_{ii} = n_i p_i (1 - p_i)",
        ),
        (Some(_), false) => (
            r"y_i \sim \mathrm{Poisson}(\mu_i),\; \ln \frac{\mu_i}{t_i} = \phi_i^\top w",
            jeffreys.to_owned() + r",\; W_{ii} = \mu_i",
        ),
        (Some(_), true) => (
            r"y_i \sim \mathrm{NegativeBinomial}(\mu_i,\, k),\; \ln \frac{\mu_i}{t_i} = \phi_i^\top w",
            jeffreys.to_owned() + r",\; W_{ii} = \frac{\mu_i}{1 + \mu_i}",
        ),
    };
    let step = |key: &str, general: String, substituted| Formula {
        label: say!(scene.words, key),
        general,
        substituted,
    };
    let posterior = r"p(w \mid y) \propto p(w) \prod_i p(y_i \mid w)".to_owned();
    // The table of parameters states a prior that was given.
    let prior = (!has_own_prior).then(|| step("formula-weights", prior, None));
    [step("likelihood", likelihood.to_owned(), None)]
        .into_iter()
        .chain(prior)
        .chain([step("formula-averaged", posterior, means)])
        .collect()
}

/// Each weight by the grid, by Laplace's approximation and by the weighted points.
pub fn approximations(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (words, Some(results)) = (scene.words, &subject.results.generalized) else {
        return Ok(None);
    };
    let rows = results
        .approximations
        .iter()
        .zip(&subject.inference.parameters)
        .flat_map(|(other, estimate)| {
            let digits = scene.digits(estimate);
            [
                ("grid", other.grid),
                ("laplace", other.laplace),
                ("weighted-points", estimate.band()),
            ]
            .map(|(method, band)| {
                let name = say!(
                    words,
                    "about",
                    subject = scene.parameter(&estimate.name),
                    text = say!(words, method)
                );
                Vec::from_iter(
                    [
                        text(name),
                        number(band.median, |median| digits.show(median)),
                    ]
                    .into_iter()
                    .chain(bounds(band.interval, digits)),
                )
            })
        });
    let header = [
        ["column-parameter", "column-median"].map(|key| say!(words, key)),
        scene.bound_headings(),
    ]
    .concat();
    table(
        say!(words, "caption-approximations"),
        Table {
            header,
            rows: rows.collect(),
            highlight: None,
        },
    )
}
