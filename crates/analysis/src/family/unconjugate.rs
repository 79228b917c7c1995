//! Chooses the posterior of a family whose prior is given as `NAME ~ DISTRIBUTION` and is not conjugate.

use std::sync::Arc;

use conjugate_distributions::{AnyPair, AnyStats, Conjugate, Integrated};
use conjugate_spec::Field;
use conjugate_spec::prior::Law;
use conjugate_world::Result;

use super::discrete::DiscretePrior;
use super::fit::Form;
use super::integrated::{Observed, Priors, Reader};
use super::posterior::FamilyPosterior;
use super::prior;
use crate::plan::Plan;
use crate::posterior::Answer;

pub enum Unconjugate {
    Continuous(AnyPair, Priors),
    Discrete(DiscretePrior),
}

impl Unconjugate {
    /// `None` if the plan's prior is conjugate.
    pub fn of(plan: &Plan<'_>, pair: AnyPair, read: Reader) -> Result<Option<Self>> {
        let ([statement, ..], names) = (plan.statements(), pair.parameter_names()) else {
            return Ok(None);
        };
        let ranges = Integrated::ranges(&pair)
            .map_err(|error| plan.blame(Field::Prior, format!("{error}; give alpha=LIST")))?;
        if prior::conjugate_keys(plan, &names, pair.belief_family())?.is_some() {
            return Ok(None);
        }
        Ok(Some(match (&statement.law, &ranges[..]) {
            (Law::Discrete(atoms), &[range]) => {
                Self::Discrete(DiscretePrior::new(plan, pair, statement, atoms, range)?)
            }
            _ => Self::Continuous(pair, Priors::new(plan, &names, &ranges, read)?),
        }))
    }

    pub fn form(&self) -> Form {
        match self {
            Self::Continuous(..) => Form::Integrated,
            Self::Discrete(_) => Form::Discrete,
        }
    }

    /// The posterior after the data behind `stats`, which the `usual` one has seen under the default prior.
    pub fn posterior(
        &self,
        stats: AnyStats,
        usual: Arc<dyn FamilyPosterior>,
    ) -> Answer<Arc<dyn FamilyPosterior>> {
        match self {
            Self::Continuous(pair, priors) => {
                priors.posterior((Observed::Pair(pair.clone(), stats), Some(usual)))
            }
            Self::Discrete(prior) => Ok(Arc::new(prior.posterior(usual)?)),
        }
    }
}
