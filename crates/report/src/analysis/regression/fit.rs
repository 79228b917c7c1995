//! A fitted regression, and the refits that its figures ask for.

use std::sync::Arc;

use conjugate_blr::{Comparison, EvidenceSurface, Posterior, Prior, Stop, Summary, Univariate};

use super::curve::Curve;
use super::lab::Lab;
use super::prior::{self, Assumptions, Weights};
use crate::analysis::grid::Overlay;
use crate::analysis::rows::{Role, Rows};
use crate::error::{Error, Result};
use crate::results::{Model, Optimum, Prediction, Sensitivity, Split};
use crate::study::values::Ruler;

pub struct RegressionFit {
    pub sample: Rows,
    /// Whether the sample is every row.
    pub is_whole: bool,
    /// The lowest and highest value of each input.
    pub spans: Vec<(f64, f64)>,
    /// Stretches of a single input's span that hold no data.
    pub gaps: Vec<(f64, f64)>,
    /// The most probable model's.
    pub curve: Curve,
    /// The prediction in the middle of the data.
    pub central: Option<Prediction>,
    /// Among the parameters: the slope of a straight line, and an unknown σ.
    pub slope: Option<usize>,
    pub noise: Option<usize>,
    /// The shape and scale of an unknown σ².
    pub noise_posterior: Option<(f64, f64)>,
    /// The λ at which ridge regression finds the same mean.
    pub ridge_penalty: Option<f64>,
    pub lab: Option<Lab>,
    pub overlays: Vec<Overlay>,
    pub(in crate::analysis) marginals: Vec<Arc<dyn Univariate>>,
    pub(super) candidates: Candidates,
    pub(super) level: f64,
    pub(super) hyperparameter_grid: (Option<Ruler>, Option<Ruler>),
}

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
    fn with_alpha(&self) -> Option<(Weights, Option<f64>)> {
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

pub struct Residual {
    pub first_input: f64,
    pub fitted: f64,
    pub observed: f64,
}

pub struct Surface {
    pub alphas: Vec<f64>,
    pub sigmas: Vec<f64>,
    /// A row for each σ.
    pub ln_evidence: Vec<Vec<f64>>,
    pub peak: Optimum,
}

impl RegressionFit {
    pub fn at_degree(&self, degree: usize) -> Result<Curve> {
        let model = self
            .candidates
            .comparison
            .models()
            .iter()
            .find(|model| model.degree == degree);
        Ok(Curve::new(
            model
                .ok_or_else(|| Error::data(format!("degree {degree} was not fitted")))?
                .posterior
                .clone(),
            self.level,
        ))
    }

    /// The curve from the sample's first `rows` rows, if those are enough for the prior.
    pub fn after(&self, rows: usize) -> Option<Curve> {
        let (weights, sigma) = self.candidates.settled();
        let summary =
            super::summarize(self.candidates.summary().basis(), &self.sample.first(rows)).ok()?;
        Some(Curve::new(
            summary
                .posterior(&prior::prior(weights, sigma).ok()?)
                .ok()?,
            self.level,
        ))
    }

    /// Of at most `most` rows.
    pub fn residuals(&self, most: usize) -> Result<Vec<Residual>> {
        let rows = self.sample.thinned(most);
        let predictions = self
            .curve
            .at(super::inputs(&rows).view())?
            .into_iter()
            .zip(rows.column(Role::Y).unwrap_or_default());
        Ok(predictions
            .map(|(at, &observed)| Residual {
                first_input: at.x[0],
                fitted: at.mean,
                observed,
            })
            .collect())
    }

    /// The α around which to vary the comparison of degrees, if there is such a comparison.
    pub fn reference_alpha(&self) -> Option<f64> {
        let alpha = self
            .candidates
            .alpha()
            .or_else(|| Some(self.candidates.peak()?.alpha));
        alpha.filter(|_| self.candidates.summaries.len() > 1)
    }

    pub fn sensitivity(&self, alphas: impl IntoIterator<Item = f64>) -> Result<Vec<Sensitivity>> {
        let Some((weights, sigma)) = self.candidates.with_alpha() else {
            return Ok(Vec::new());
        };
        let at = |alpha| {
            let weights = match weights {
                Weights::NormalInverseGamma { shape, scale, .. } => Weights::NormalInverseGamma {
                    alpha,
                    shape,
                    scale,
                },
                _ => Weights::Normal { alpha },
            };
            let prior: Prior = prior::prior(weights, sigma).map_err(Error::data)?;
            let comparison = Comparison::new(&self.candidates.summaries, &prior)?;
            Ok(Sensitivity {
                alpha,
                degree: comparison.best().degree,
                models: table(&comparison),
            })
        };
        alphas.into_iter().map(at).collect()
    }

    /// The evidence over the study's ranges of α and σ, or else around its peak.
    pub fn surface(&self) -> Result<Option<Surface>> {
        const POINTS: usize = 64;
        let Some(peak) = self.candidates.peak() else {
            return Ok(None);
        };
        // ln σ is known to about 1/√(2n), and the window is seven times that each way.
        let reach = (5.0 / self.candidates.summary().weight().sqrt())
            .min(1.5)
            .exp();
        let (alphas, sigmas) = self.hyperparameter_grid;
        let alphas = alphas.unwrap_or(Ruler {
            low: peak.alpha / 1e3,
            high: peak.alpha * 1e2,
            points: POINTS,
        });
        let sigmas = sigmas.unwrap_or(Ruler {
            low: peak.sigma / reach,
            high: peak.sigma * reach,
            points: POINTS,
        });
        let alphas = Vec::from_iter(
            Ruler {
                points: POINTS,
                ..alphas
            }
            .logarithmically(),
        );
        let sigmas = Vec::from_iter(
            Ruler {
                points: POINTS,
                ..sigmas
            }
            .evenly(),
        );
        let values = EvidenceSurface::new(self.candidates.summary())?.grid(&alphas, &sigmas)?;
        Ok(Some(Surface {
            alphas,
            sigmas,
            ln_evidence: values
                .columns()
                .into_iter()
                .map(|column| column.to_vec())
                .collect(),
            peak,
        }))
    }
}
