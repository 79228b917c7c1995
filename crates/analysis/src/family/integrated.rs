//! A family under priors that are not conjugate, whose posterior is an integral.

use std::sync::Arc;

use conjugate_distributions::{
    AnyPair, AnyStats, Gamma, GammaGamma, GammaWeibull, Hyperprior, Integrated, Interval, Lifetime,
    RateStats, Univariate,
};
use conjugate_world::Result;
use rand::Rng;

use super::datum::weighted;
use super::posterior::{Densities, FamilyPosterior, LnDensity, NOT_CONJUGATE};
use crate::plan::Plan;
use crate::posterior::{Answer, Distribution, NewRow, Posterior, unsupported};
use crate::results::Belief;
use crate::rows::Rows;
use crate::statements;

/// What the likelihood needs of the rows.
pub enum Observed {
    Pair(AnyPair, AnyStats),
    /// Of unknown shape.
    Weibull(Arc<Rows>),
    /// Of unknown shape, and summed up under this pair.
    Gamma(GammaGamma, RateStats),
}

/// Some rows, with their posterior under the default prior if they have one.
pub type Data = (Observed, Option<Arc<dyn FamilyPosterior>>);

/// Turns any rows into that.
pub type Reader = Arc<dyn Fn(&Rows) -> Answer<Data> + Send + Sync>;

/// A prior for each parameter.
#[derive(Clone)]
pub struct Priors {
    each: Vec<Hyperprior>,
    belief: Belief,
    read: Reader,
}

impl Priors {
    /// A parameter that no statement names is flat, or flat in its logarithm if it is positive.
    pub fn new(
        plan: &Plan<'_>,
        names: &[String],
        ranges: &[Interval],
        read: Reader,
    ) -> Result<Self> {
        let assigned = statements::assign(plan, names, 0..0)?;
        let prior = |(statement, &range): (Option<_>, &Interval)| match statement {
            Some(statement) => statements::prior(plan, statement, range),
            None if range == Interval::REAL => Ok(Hyperprior::uniform(range)?),
            None => Ok(Hyperprior::log_uniform(range)?),
        };
        Ok(Self {
            each: assigned
                .iter()
                .copied()
                .zip(ranges)
                .map(prior)
                .collect::<Result<_>>()?,
            belief: statements::belief(plan, assigned.iter().map(Option::is_some)),
            read,
        })
    }

    pub fn posterior(&self, (observed, usual): Data) -> Answer<Arc<dyn FamilyPosterior>> {
        Ok(Arc::new(self.fit(observed, usual)?))
    }

    fn fit(&self, observed: Observed, usual: Option<Arc<dyn FamilyPosterior>>) -> Answer<Integral> {
        let posterior = match &observed {
            Observed::Pair(pair, stats) => {
                Integrated::new(pair.clone(), stats.clone(), &self.each)?
            }
            Observed::Weibull(rows) => Integrated::weibull(weighted::<Lifetime>(rows), &self.each)?,
            Observed::Gamma(pair, sums) => Integrated::gamma(pair, sums, &self.each)?,
        };
        Ok(Integral {
            priors: self.clone(),
            observed,
            usual,
            posterior,
        })
    }
}

struct Integral {
    priors: Priors,
    observed: Observed,
    usual: Option<Arc<dyn FamilyPosterior>>,
    posterior: Integrated,
}

impl Posterior for Integral {
    fn marginal(&self, index: usize) -> Answer<Distribution> {
        Ok(Box::new(self.posterior.marginal(index)?))
    }

    fn predictives(&self, row: NewRow<'_>) -> Answer<Vec<Distribution>> {
        Ok(vec![self.posterior.predictive(row.size)?])
    }

    fn draws(&self, count: usize, rng: &mut dyn Rng) -> Answer<Vec<Vec<f64>>> {
        Ok((0..count).map(|_| self.posterior.sample(rng)).collect())
    }

    fn ln_evidence(&self) -> Answer<Option<f64>> {
        Ok(self.posterior.ln_evidence())
    }
}

impl Densities for Integral {
    fn ln_prior(&self, parameters: &[f64]) -> f64 {
        self.priors
            .each
            .iter()
            .zip(parameters)
            .map(|(prior, &value)| prior.ln_density(value))
            .sum()
    }

    fn ln_posterior(&self) -> Answer<LnDensity<'_>> {
        Ok(Box::new(|parameters| {
            self.posterior
                .ln_joint_density(parameters)
                .unwrap_or(f64::NAN)
        }))
    }

    fn ln_likelihood_by_rows(&self, rows: &Rows) -> Answer<LnDensity<'_>> {
        if let Observed::Pair(..) = self.observed {
            let usual = self.usual.as_ref().and_then(|usual| usual.densities());
            return usual
                .ok_or_else(|| unsupported(NOT_CONJUGATE))?
                .ln_likelihood_by_rows(rows);
        }
        let units = Vec::from_iter(
            weighted::<Lifetime>(rows).filter(|(unit, weight)| weight * unit.time > 0.0),
        );
        Ok(Box::new(move |parameters| {
            let (shape, other) = (parameters[0], parameters[1]);
            let ln_density = |unit: &Lifetime| match self.observed {
                Observed::Gamma(..) => {
                    Gamma::new(shape, other).map_or(f64::NAN, |gamma| gamma.ln_density(unit.time))
                }
                _ => {
                    let ln_age = shape * (unit.time / other).ln();
                    f64::from(!unit.censored) * (ln_age + (shape / unit.time).ln()) - ln_age.exp()
                }
            };
            units
                .iter()
                .map(|(unit, weight)| weight * ln_density(unit))
                .sum()
        }))
    }
}

impl FamilyPosterior for Integral {
    fn prior(&self) -> Belief {
        self.priors.belief.clone()
    }

    fn data_weight(&self) -> Answer<Option<f64>> {
        Ok(None)
    }

    fn prior_marginal(&self, index: usize) -> Option<Distribution> {
        Some(Box::new(Arc::clone(
            self.priors.each[index].distribution()?,
        )))
    }

    fn mle(&self) -> Option<Vec<f64>> {
        self.usual.as_ref()?.mle()
    }

    fn ln_likelihood(&self, parameters: &[f64]) -> Option<f64> {
        self.usual.as_ref()?.ln_likelihood(parameters)
    }

    fn ln_bayes_factor(&self, index: usize, value: f64) -> Answer<Option<f64>> {
        self.posterior.ln_bayes_factor(index, value)
    }

    fn life(&self, failed: Option<f64>) -> Option<Arc<dyn Univariate>> {
        Some(Arc::new(self.posterior.life(failed).ok()?))
    }

    fn at(&self, pair: &AnyPair, values: &[f64]) -> Answer<(AnyPair, Vec<f64>)> {
        Ok(match self.observed {
            Observed::Pair(..) => (pair.clone(), values.to_vec()),
            Observed::Weibull(_) => (
                GammaWeibull::new(values[0])?.into(),
                vec![values[1].powf(-values[0])],
            ),
            Observed::Gamma(..) => (GammaGamma::new(values[0])?.into(), vec![values[1]]),
        })
    }

    fn on(&self, rows: &Rows) -> Answer<Box<dyn FamilyPosterior>> {
        let (observed, usual) = (self.priors.read)(rows)?;
        Ok(Box::new(self.priors.fit(observed, usual)?))
    }

    fn under(&self, keys: Option<&[(String, f64)]>) -> Answer<Box<dyn FamilyPosterior>> {
        self.usual
            .as_ref()
            .ok_or_else(|| unsupported(NOT_CONJUGATE))?
            .under(keys)
    }

    fn densities(&self) -> Option<&dyn Densities> {
        Some(self)
    }
}
