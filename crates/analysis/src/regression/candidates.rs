//! The models that a regression compares.

use std::sync::Arc;

use conjugate_blr::{
    Average, Comparison, ErrorKind, EvidenceSurface, Posterior, Prior, Selection, Stop, Summary,
};
use conjugate_formula::Coding;
use conjugate_world::Result;

use super::averages::{Degrees, WithoutParameters};
use super::design::Design;
use super::generalized::Generalized;
use super::independent::Independent;
use super::linear::Linear;
use super::multilevel::Multilevel;
use super::posterior::CurvePosterior;
use super::prior::{self, Assumptions, Weights};
use super::problem::Regression;
use crate::posterior::Posterior as _;
use crate::results::{Layout, Model, Optimum, Quantity, Split, Spread, Warning};

/// The models under comparison, which may be just one.
pub struct Candidates {
    pub assumptions: Assumptions,
    /// With every feature of the largest model that was asked for.
    pub whole: Summary,
    /// The lowest model's. Each of the others' is one more than the last.
    pub lowest_degree: usize,
    pub summaries: Vec<Summary>,
    pub designs: Vec<Design>,
    /// `None` if the one model has a hyperparameter, and so is not conjugate.
    pub comparison: Option<Comparison>,
    /// The posterior of the most probable model.
    pub best: Arc<dyn CurvePosterior>,
    /// The same, if it is a mixed model's.
    pub multilevel: Option<Arc<Multilevel>>,
    /// The same, if it is a set of weighted points.
    pub generalized: Option<Arc<Generalized>>,
    /// The names of its hyperparameters.
    pub hyperparameters: Vec<String>,
    /// Under `--select`, where the one candidate is its most probable subset.
    pub selection: Option<Arc<Selection>>,
    /// What was asked for and could not be fitted.
    pub left_out: Vec<Warning>,
    /// The priors that are given as `NAME ~ DISTRIBUTION`.
    pub independent: Independent,
}

impl Candidates {
    /// From the summary of the highest degree, or one for each size.
    pub fn new(model: &Regression<'_>, summaries: &[Summary]) -> Result<Self> {
        let (assumptions, (low, high)) = (&model.assumptions, model.features.degrees);
        let (whole, is_polynomial) = (
            &summaries[summaries.len() - 1],
            model.features.is_polynomial() && model.coding.is_none(),
        );
        if assumptions.weights == Weights::Hierarchical {
            let average = Average::hierarchical(whole, assumptions.sigma)?;
            return Ok(Self::learned(model, whole.clone(), average, "tau"));
        }
        if assumptions.weights == Weights::Independent {
            return Self::independent(model, whole);
        }
        let (prior, mut selection, mut left_out) = (assumptions.prior()?, None, Vec::new());
        let mut models: Vec<_> = match (summaries, &model.terms) {
            (_, Some(terms)) => {
                let all =
                    Selection::new(whole, terms.0.iter().map(|(_, term)| term.clone()), &prior)?;
                let best = Design::part(whole, &all.best(1)[0].features, is_polynomial)?;
                selection = Some(Arc::new(all));
                vec![best]
            }
            ([highest], None) if model.coding.is_none() => {
                let at = |degree| Ok((highest.at_degree(degree)?, Design::Whole));
                (low..=high).map(at).collect::<Result<_>>()?
            }
            (each, None) => each
                .iter()
                .map(|one| (one.clone(), Design::Whole))
                .collect(),
        };
        let compare = |models: &[(Summary, Design)]| {
            Comparison::new(models.iter().map(|(summary, _)| summary), &prior)
        };
        let comparison = match compare(&models) {
            Err(error) if is_undetermined(&error) => {
                if is_polynomial {
                    left_out.extend(leave_unsquared(&mut models, whole)?);
                }
                left_out.extend(leave_undetermined(&mut models, &prior, low));
                compare(&models)
            }
            comparison => comparison,
        }?;
        let after_coding =
            |(summary, design): (_, Design)| (summary, design.after(model.coding.as_ref()));
        let (summaries, designs) = models.into_iter().map(after_coding).unzip();
        Ok(Self {
            assumptions: assumptions.clone(),
            whole: whole.clone(),
            lowest_degree: low,
            summaries,
            designs,
            best: Arc::new(Linear::from(comparison.best().posterior.clone())),
            comparison: Some(comparison),
            multilevel: None,
            generalized: None,
            hyperparameters: Vec::new(),
            selection,
            left_out,
            independent: Independent::default(),
        })
    }

    fn independent(model: &Regression<'_>, summary: &Summary) -> Result<Self> {
        let (known, mut independent) = (
            model.assumptions.sigma,
            Independent::of_linear(model, summary.basis(), &[])?,
        );
        let prior = independent.linear(known)?;
        let posterior = Arc::new(Linear::from(Average::independent(summary, &prior)?));
        let usual = || {
            let usual = Linear::from(
                summary
                    .posterior(&prior::prior(Weights::Flat, known).ok()?)
                    .ok()?,
            );
            Some(
                (0..)
                    .map_while(|index| usual.marginal(index).ok())
                    .collect(),
            )
        };
        let test = |index, value| {
            summary
                .ln_bayes_factor(&prior, index, value)
                .map_err(|error| error.to_string())
        };
        independent.complete(model.plan, &test, &usual)?;
        Ok(Self {
            independent,
            ..Self::integrated(model, summary.clone(), posterior, Vec::new())
        })
    }

    /// `plain` is the summary of the rows as they are.
    pub fn learned(model: &Regression<'_>, plain: Summary, average: Average, name: &str) -> Self {
        Self::integrated(
            model,
            plain,
            Arc::new(Linear::from(average)),
            vec![name.to_owned()],
        )
    }

    /// `plain` is the summary of the rows without their groups.
    pub fn mixed(model: &Regression<'_>, plain: Summary, posterior: Multilevel) -> Self {
        let (names, posterior) = (
            posterior.spreads.iter().map(Spread::name).collect(),
            Arc::new(posterior),
        );
        Self {
            multilevel: Some(Arc::clone(&posterior)),
            ..Self::integrated(model, plain, posterior, names)
        }
    }

    /// `plain` is the summary of the rows as a linear regression would take them.
    pub fn generalized(model: &Regression<'_>, plain: Summary, posterior: Generalized) -> Self {
        let family = posterior.posterior.family();
        let name = family.link().and(family.dispersion_name());
        let posterior = Arc::new(posterior);
        Self {
            generalized: Some(Arc::clone(&posterior)),
            ..Self::integrated(
                model,
                plain,
                posterior,
                Vec::from_iter(name.map(str::to_owned)),
            )
        }
    }

    /// The one model whose `posterior` is an integral over these `hyperparameters`.
    fn integrated(
        model: &Regression<'_>,
        plain: Summary,
        posterior: Arc<dyn CurvePosterior>,
        hyperparameters: Vec<String>,
    ) -> Self {
        Self {
            assumptions: model.assumptions.clone(),
            whole: plain.clone(),
            lowest_degree: model.features.degrees.0,
            summaries: vec![plain],
            designs: vec![Design::Whole.after(model.coding.as_ref())],
            comparison: None,
            best: posterior,
            multilevel: None,
            generalized: None,
            hyperparameters,
            selection: None,
            left_out: Vec::new(),
            independent: Independent::default(),
        }
    }

    pub fn comparison(&self) -> Option<&Comparison> {
        self.comparison.as_ref()
    }

    /// The most probable model's, if it is conjugate.
    pub fn posterior(&self) -> Option<&Posterior> {
        Some(&self.comparison()?.best().posterior)
    }

    /// The average over the models, if there are several, with the way to its inputs.
    pub fn averaged(
        &self,
        coding: Option<&Arc<Coding>>,
    ) -> Option<(Arc<dyn CurvePosterior>, Design)> {
        if let Some(subsets) = &self.selection {
            return Some((
                Arc::new(WithoutParameters(Arc::clone(subsets))),
                Design::Whole.after(coding),
            ));
        }
        let comparison = self.comparison().filter(|_| self.summaries.len() > 1)?;
        Some((
            Arc::new(WithoutParameters(Degrees::new(comparison, &self.designs))),
            Design::Whole,
        ))
    }

    pub fn summary(&self) -> &Summary {
        &self.summaries[self.degree() - self.lowest_degree]
    }

    pub fn design(&self) -> &Design {
        &self.designs[self.degree() - self.lowest_degree]
    }

    pub fn degree(&self) -> usize {
        self.comparison()
            .map_or(self.lowest_degree, |own| self.degree_in(own))
    }

    /// The most probable degree in a comparison of these models.
    pub fn degree_in(&self, comparison: &Comparison) -> usize {
        let is_best = |model: &conjugate_blr::Candidate| std::ptr::eq(model, comparison.best());
        self.lowest_degree + comparison.models().iter().position(is_best).unwrap_or(0)
    }

    /// The prior with whatever empirical Bayes chose held fixed.
    pub fn settled(&self) -> (Weights, Option<f64>) {
        match self.posterior().and_then(Posterior::optimum) {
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
        // The surface is that of a plain Normal prior and independent noise.
        self.posterior()
            .filter(|_| self.assumptions.layout == Layout::default())?;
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

fn is_undetermined(error: &conjugate_blr::Error) -> bool {
    matches!(error.kind(), ErrorKind::Collinear | ErrorKind::TooFewRows)
}

/// Drops the higher powers of each input that takes only two values, since they repeat its first.
fn leave_unsquared(
    models: &mut Vec<(Summary, Design)>,
    whole: &Summary,
) -> Result<Option<Warning>> {
    let basis = whole.basis();
    let (first, inputs) = (usize::from(basis.has_intercept()), basis.inputs());
    let flat = Prior::reference().with_sigma(1.0)?;
    let fits = |input: usize, degree: usize| {
        let powers = (0..degree).map(|power| first + power * inputs + input);
        let own = whole.of_features(&Vec::from_iter((0..first).chain(powers)));
        own.and_then(|own| own.posterior(&flat)).is_ok()
    };
    let is_binary = |&input: &usize| basis.degree() > 1 && fits(input, 1) && !fits(input, 2);
    let binary: Vec<usize> = (0..inputs).filter(is_binary).collect();
    // With no other input, the higher degrees are just left out.
    if binary.is_empty() || binary.len() == inputs {
        return Ok(None);
    }
    for (summary, design) in models {
        let is_kept = |&feature: &usize| {
            feature < first + inputs || !binary.contains(&((feature - first) % inputs))
        };
        let kept: Vec<usize> = (0..summary.basis().features()).filter(is_kept).collect();
        (*summary, *design) = Design::part(summary, &kept, true)?;
    }
    let names = basis.feature_names();
    let names = Vec::from_iter(binary.iter().map(|input| names[first + input].as_str()));
    Ok(Some(Warning::new(
        "left-out",
        "unsquared",
        Quantity::Text(names.join(", ")),
    )))
}

/// Drops the degrees from the first that the rows cannot determine, unless none would be left.
fn leave_undetermined(
    models: &mut Vec<(Summary, Design)>,
    prior: &Prior,
    lowest: usize,
) -> Option<Warning> {
    let fails = |(summary, _): &(Summary, Design)| {
        summary
            .posterior(prior)
            .is_err_and(|error| is_undetermined(&error))
    };
    let count = models.iter().position(fails).filter(|&count| count > 0)?;
    models.truncate(count);
    Some(Warning::new(
        "left-out",
        "degrees-left-out",
        Quantity::Count((lowest + count) as u64),
    ))
}

pub fn table(comparison: &Comparison, lowest_degree: usize) -> Vec<Model> {
    let models = comparison
        .models()
        .iter()
        .zip(lowest_degree..)
        .map(|(model, degree)| Model {
            degree,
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
