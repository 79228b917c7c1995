//! A regression whose prior is given as `NAME ~ DISTRIBUTION`.

use std::sync::Arc;

use conjugate_blr::{Basis, IndependentPrior, MixedPrior};
use conjugate_distributions::{Hyperprior, Interval, Univariate};
use conjugate_spec::Field;
use conjugate_world::Result;

use super::problem::Regression;
use crate::checks::finding::ALARM;
use crate::plan::Plan;
use crate::posterior::Distribution;
use crate::questions::{limits, sensitivity};
use crate::results::{Belief, Estimate, PointHypothesis, Quantity, Spread, Warning};
use crate::statements;

/// The prior of each parameter, in the order of the results, and what was found with their help.
#[derive(Default)]
pub struct Independent {
    names: Vec<String>,
    weights: usize,
    /// `None` is the default. Without statements there are none at all.
    pub priors: Vec<Option<Hyperprior>>,
    pub point_hypothesis: Option<PointHypothesis>,
    /// The posteriors of the first parameters under the default prior, as far as the rows give any.
    usual: Vec<Distribution>,
}

impl Independent {
    /// The parameters are the weights of `basis`, and then some `others` that are positive.
    pub fn new(
        plan: &Plan<'_>,
        basis: &Basis,
        others: impl IntoIterator<Item = String>,
    ) -> Result<Self> {
        if plan.statements().is_empty() {
            return Ok(Self::default());
        }
        let (mut names, weights) = (weight_names(plan, basis), basis.features());
        names.extend(others);
        let assigned =
            statements::assign(plan, &names, usize::from(basis.has_intercept())..weights)?;
        let prior = |(index, statement): (usize, Option<_>)| {
            let range = if index < weights {
                Interval::REAL
            } else {
                Interval::POSITIVE
            };
            statement
                .map(|statement| statements::prior(plan, statement, range))
                .transpose()
        };
        let priors = assigned
            .into_iter()
            .enumerate()
            .map(prior)
            .collect::<Result<_>>()?;
        Ok(Self {
            names,
            weights,
            priors,
            ..Self::default()
        })
    }

    /// The same for a linear model, whose other parameters are σ unless that is known, and then any `spreads`.
    pub fn of_linear(model: &Regression<'_>, basis: &Basis, spreads: &[Spread]) -> Result<Self> {
        let sigma = model
            .assumptions
            .sigma
            .is_none()
            .then(|| "sigma".to_owned());
        Self::new(
            model.plan,
            basis,
            sigma.into_iter().chain(spreads.iter().map(Spread::name)),
        )
    }

    pub fn is_stated(&self) -> bool {
        !self.priors.is_empty()
    }

    pub fn belief(&self, plan: &Plan<'_>) -> Belief {
        statements::belief(plan, self.priors.iter().map(Option::is_some))
    }

    fn of_weights(&self) -> impl Iterator<Item = (usize, &Hyperprior)> {
        self.priors[..self.weights]
            .iter()
            .enumerate()
            .filter_map(|(index, prior)| Some((index, prior.as_ref()?)))
    }

    /// The prior of the weights and of σ, unless that is `known`.
    pub fn linear(&self, known: Option<f64>) -> Result<IndependentPrior> {
        let mut prior = match (known, self.priors.get(self.weights)) {
            (Some(sigma), _) => IndependentPrior::default().with_sigma(sigma)?,
            (None, Some(Some(own))) => IndependentPrior::default().with_sigma_prior(own.clone())?,
            (None, _) => IndependentPrior::default(),
        };
        for (index, own) in self.of_weights().filter(|(_, own)| own.is_proper()) {
            prior = prior.with_weight(index, own.clone())?;
        }
        Ok(prior)
    }

    /// The same with the `spreads` of a mixed model.
    pub fn mixed(
        &self,
        plan: &Plan<'_>,
        known: Option<f64>,
        spreads: &[Spread],
    ) -> Result<MixedPrior> {
        let mut prior = MixedPrior::default().with_independent(self.linear(known)?);
        for (spread, own) in spreads
            .iter()
            .zip(&self.priors[self.priors.len() - spreads.len()..])
        {
            prior = match (own, &spread.with) {
                (None, _) => prior,
                (Some(own), None) => {
                    prior.with_spread(spread.term, spread.of.column, own.clone())?
                }
                (Some(_), Some(_)) => {
                    return Err(plan.blame(
                        Field::Prior,
                        "the correlations are uniform together, and take no prior of their own",
                    ));
                }
            };
        }
        Ok(prior)
    }

    /// A logistic, Poisson or heavy-tailed regression under these priors.
    pub fn generalized(&self, family: conjugate_glm::Family) -> conjugate_glm::Regression {
        let mut method = conjugate_glm::Regression::new(family);
        for (column, prior) in self.of_weights() {
            method = method.with_weight_prior(column, prior.clone());
        }
        match self.priors.get(self.weights) {
            Some(Some(prior)) => method.with_dispersion_prior(prior.clone()),
            _ => method,
        }
    }

    /// Answers `--equals` with the `ln_bayes_factor` of a weight and a value, and keeps the `usual` posteriors
    /// for the warnings.
    pub fn complete(
        &mut self,
        plan: &Plan<'_>,
        ln_bayes_factor: &dyn Fn(usize, f64) -> std::result::Result<f64, String>,
        usual: &dyn Fn() -> Option<Vec<Distribution>>,
    ) -> Result<()> {
        if !self.is_stated() {
            return Ok(());
        }
        if let Some(mark) = &plan.spec.questions.equals {
            let index = limits::parameter(plan, Field::Equals, mark, &self.names[..self.weights])?;
            self.point_hypothesis = Some(PointHypothesis {
                parameter: self.names[index].clone(),
                value: mark.value,
                ln_bayes_factor: ln_bayes_factor(index, mark.value)
                    .map_err(|cause| plan.blame(Field::Equals, cause))?,
                cauchy_scale: None,
            });
        }
        if !plan.context.world.is_draft() && !plan.has_no_data() {
            self.usual = usual().unwrap_or_default();
        }
        Ok(())
    }

    /// Whether the rows contradict the priors, and whether an answer would be another without them.
    pub fn warnings(
        &self,
        estimates: &[Estimate],
        marginals: &[Arc<dyn Univariate>],
    ) -> Vec<Warning> {
        let pairs = self.priors.iter().zip(&self.usual);
        let pairs =
            pairs.filter_map(|(prior, usual)| Some((&**prior.as_ref()?.distribution()?, &**usual)));
        let conflict = sensitivity::conflict_p_value(pairs).filter(|&p_value| p_value < ALARM);
        let conflict = conflict.map(|p_value| {
            Warning::new(
                "prior-conflict",
                "prior-conflict",
                Quantity::Probability(p_value),
            )
        });

        let other = Belief::named("default");
        let of_limit = sensitivity::exceedance_shift(estimates, &other, |index, limit| {
            Some(self.usual.get(index)?.survival(limit))
        });
        // The intercept moves with every slope, so it is named only if nothing else has moved.
        let mut order = (1..self.usual.len()).chain(0..self.usual.len().min(1));
        let of_estimate = || {
            order.find_map(|index| {
                sensitivity::estimate_shift(
                    &self.names[index],
                    &*marginals[index],
                    &other,
                    self.usual[index].median(),
                )
            })
        };
        conflict
            .into_iter()
            .chain(of_limit.or_else(of_estimate))
            .collect()
    }
}

/// What the results call each weight.
pub fn weight_names(plan: &Plan<'_>, basis: &Basis) -> Vec<String> {
    let mut names = basis.feature_names();
    if plan.spec.model == "normal" {
        "mean".clone_into(&mut names[0]);
    }
    names
}
