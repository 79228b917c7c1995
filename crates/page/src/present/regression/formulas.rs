//! The regression's formulas, with this data's numbers.

use conjugate_analysis::Role;
use conjugate_analysis::results::Layout;

use super::{linked, noise};
use crate::document::{Block, Formula};
use crate::present::digits::{self, brief};
use crate::present::exhibit::{Drawn, OfRegression};
use crate::present::mixed;
use crate::present::scene::Scene;
use crate::words::say;

pub fn draw(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    const MOST_WEIGHTS: usize = 6;
    let fit = subject.fit;
    let step = |key: &str, general: &str, substituted: Option<String>| Formula {
        label: say!(scene.words, key),
        general: general.to_owned(),
        substituted,
    };
    let weights: Vec<_> = subject
        .inference
        .parameters
        .iter()
        .take(fit.weights())
        .collect();
    let mut means: Vec<_> = weights
        .iter()
        .take(MOST_WEIGHTS)
        .map(|weight| scene.digits(weight).show(weight.median).latex())
        .collect();
    means.extend((weights.len() > MOST_WEIGHTS).then(|| r"\vdots".to_owned()));
    let means = Some(format!(
        r"m = \begin{{pmatrix}} {} \end{{pmatrix}}",
        means.join(r" \\ ")
    ));
    let example = subject.results.predictions.first().or(fit.central.as_ref());
    let (alpha, sigma) = subject
        .results
        .hyperparameters
        .map_or((None, None), |fixed| (fixed.alpha, fixed.sigma));

    if subject.results.generalized.is_some() {
        return Ok(Some(Block::Formulas(linked::formulas(
            scene,
            !subject.inference.prior.statements.is_empty(),
            means.map(|medians| medians.replacen("m =", r"w \approx", 1)),
        ))));
    }
    if subject.results.mixed.is_some() {
        return Ok(Some(mixed::formulas::of_regression(scene, means)));
    }
    if !subject.inference.prior.statements.is_empty() {
        let (unknowns, prior) = match fit.noise {
            Some(_) => (r"w, \sigma", r"p(\sigma) "),
            None => ("w", ""),
        };
        let noise =
            if scene.outcome.setup.has(Role::Sigma) || scene.outcome.setup.has(Role::Precision) {
                r"\sigma_i^2"
            } else {
                r"\sigma^2"
            };
        let posterior = format!(
            r"p({unknowns} \mid y) \propto {prior}\prod_j p(w_j) \prod_i p(y_i \mid {unknowns})"
        );
        return Ok(Some(Block::Formulas(vec![
            step(
                "likelihood",
                &format!(r"y_i \sim \mathcal{{N}}(\phi_i^\top w,\; {noise})"),
                None,
            ),
            step(
                "posterior",
                &posterior,
                means.map(|medians| medians.replacen("m =", r"w \approx", 1)),
            ),
        ])));
    }
    if let Some(steps) = noise::formulas(scene, subject, means.clone()) {
        return Ok(Some(Block::Formulas(steps)));
    }
    // These are the formulas of a prior on the weights as they are.
    if subject.results.layout != Layout::default() {
        return Ok(None);
    }
    let mut steps = Vec::new();
    if subject.inference.prior.family == "zellner" {
        steps.push(step(
            "formula-mean",
            r"\Phi m - \bar{y} = \frac{g}{1 + g}\,(\hat{y}_{\mathrm{LS}} - \bar{y})",
            means,
        ));
    } else if scene.outcome.setup.has(Role::Precision) {
        let prior = match (alpha, fit.noise) {
            (None, _) => "",
            (Some(_), Some(_)) => r"\alpha I + ",
            (Some(_), None) => r"\alpha \sigma^2 I + ",
        };
        let general = format!(
            r"m = ({prior}\Phi^\top W \Phi)^{{-1}} \Phi^\top W y,\; W = \mathrm{{diag}}(p_i)"
        );
        steps.push(step("formula-mean", &general, means));
    } else if scene.outcome.setup.has(Role::Sigma) {
        let prior = if alpha.is_some() { r"\alpha I + " } else { "" };
        steps.push(step(
            "formula-covariance",
            &format!(r"S = ({prior}\Phi^\top W \Phi)^{{-1}},\; W = \mathrm{{diag}}(1/\sigma_i^2)"),
            None,
        ));
        steps.push(step("formula-mean", r"m = S\,\Phi^\top W y", means));
    } else if let (Some(sigma), None) = (sigma, fit.noise) {
        let (general, prior) = match alpha {
            Some(alpha) => (
                r"S = \left(\alpha I + \frac{\Phi^\top \Phi}{\sigma^2}\right)^{-1}",
                format!(r"{} \cdot I + ", brief(alpha).latex()),
            ),
            None => (
                r"S = \left(\frac{\Phi^\top \Phi}{\sigma^2}\right)^{-1}",
                String::new(),
            ),
        };
        let sigma = brief(sigma).latex_factor();
        steps.push(step(
            "formula-covariance",
            general,
            Some(format!(
                r"S = \left({prior}\frac{{\Phi^\top \Phi}}{{{sigma}^2}}\right)^{{-1}}"
            )),
        ));
        steps.push(step(
            "formula-mean",
            r"m = \frac{S\,\Phi^\top y}{\sigma^2}",
            means,
        ));
        let numbers = example.and_then(|one| {
            let digits = scene.digits_for(one.sd, one.interval);
            let (x, mean, epistemic) = (
                digits::given(*one.x.first()?).latex(),
                digits.show(one.mean).latex(),
                digits::significant(one.epistemic_sd?, 2).latex_factor(),
            );
            (one.x.len() == 1).then(|| {
                format!(r"y_*({x}) \sim \mathcal{{N}}({mean},\; {sigma}^2 + {epistemic}^2)")
            })
        });
        steps.push(step(
            "formula-predictive",
            r"y_* \sim \mathcal{N}(\phi^\top m,\; \sigma^2 + \phi^\top S \phi)",
            numbers,
        ));
    } else if let Some((shape, scale)) = fit.noise_posterior {
        let (precision, noise) = match alpha {
            Some(_) => (
                r"V = \left(\alpha I + \Phi^\top \Phi\right)^{-1}",
                r"a = a_0 + \frac{n}{2},\; b = b_0 + \frac{\lVert y - \Phi m \rVert^2 + \alpha \lVert m \rVert^2}{2}",
            ),
            None => (
                r"V = \left(\Phi^\top \Phi\right)^{-1}",
                r"a = \frac{n - D}{2},\; b = \frac{\lVert y - \Phi m \rVert^2}{2}",
            ),
        };
        steps.push(step(
            "formula-mean",
            &format!(r"m = V \Phi^\top y,\; {precision}"),
            means,
        ));
        steps.push(step(
            "formula-noise",
            noise,
            Some(format!(
                r"\sigma^2 \sim \mathrm{{InverseGamma}}({},\, {})",
                brief(shape).latex(),
                brief(scale).latex()
            )),
        ));
        let numbers = format!(
            r"y_* \sim t_{{{}}}\left(\phi^\top m,\; {}\,(1 + \phi^\top V \phi)\right)",
            brief(2.0 * shape).latex(),
            brief(scale / shape).latex()
        );
        steps.push(step(
            "formula-predictive",
            r"y_* \sim t_{2a}\left(\phi^\top m,\; \tfrac{b}{a}(1 + \phi^\top V \phi)\right)",
            Some(numbers),
        ));
    }
    Ok((!steps.is_empty()).then_some(Block::Formulas(steps)))
}
