//! The models that a regression compares.

use conjugate_blr::{Comparison, EvidenceSurface, Posterior, Stop, Summary};
use conjugate_world::Result;

use super::prior::{Assumptions, Weights};
use crate::results::{Model, Optimum, Split};

/// The models under comparison, which may be just one.
pub struct Candidates {
    pub assumptions: Assumptions,
    pub summaries: Vec<Summary>,
    pub comparison: Comparison,
}

impl Candidates {
    pub fn posterior(&self) -> &Posterior {
        &self.comparison.best().posterior
    }

    pub fn summary(&self) -> &Summary {
        &self.summaries[self.comparison.best().degree - self.comparison.models()[0].degree]
    }

    /// The prior with whatever empirical Bayes chose held fixed.
    pub fn settled(&self) -> (Weights, Option<f64>) {
        match self.posterior().optimum() {
            Some(optimum) => (
                Weights::Normal {
                    alpha: optimum.alpha,
                },
                Some(optimum.sigma),
            ),
            None => (self.assumptions.weights, self.assumptions.sigma),
        }
    }

    pub fn alpha(&self) -> Option<f64> {
        match self.settled().0 {
            Weights::Normal { alpha } | Weights::NormalInverseGamma { alpha, .. } => Some(alpha),
            _ => None,
        }
    }

    /// The α and σ that maximise the evidence, unless it has no peak.
    pub fn peak(&self) -> Option<Optimum> {
        let surface = EvidenceSurface::new(self.summary()).ok()?;
        score(
            &surface,
            surface
                .maximum()
                .ok()
                .filter(|optimum| optimum.stop == Stop::Interior)?,
        )
        .ok()
    }

    /// A prior with an α to vary: the study's own, or else the one that empirical Bayes picks.
    pub fn with_alpha(&self) -> Option<(Weights, Option<f64>)> {
        match self.alpha() {
            Some(_) => Some(self.settled()),
            None => self.peak().map(|peak| {
                (
                    Weights::Normal { alpha: peak.alpha },
                    self.assumptions.sigma.or(Some(peak.sigma)),
                )
            }),
        }
    }
}

pub fn score(surface: &EvidenceSurface, optimum: conjugate_blr::Optimum) -> Result<Optimum> {
    Ok(Optimum {
        alpha: optimum.alpha,
        sigma: optimum.sigma,
        ln_evidence: surface.ln_evidence(optimum.alpha, optimum.sigma)?,
    })
}

pub fn table(comparison: &Comparison) -> Vec<Model> {
    let models = comparison.models().iter().map(|model| Model {
        degree: model.degree,
        rmse: model.rmse,
        ln_evidence: model.posterior.ln_evidence(),
        ln_bayes_factor: model.ln_bayes_factor,
        probability: model.probability,
        split: model
            .posterior
            .fit()
            .zip(model.posterior.complexity())
            .map(|(fit, complexity)| Split { fit, complexity }),
    });
    models.collect()
}
