//! One state of belief, with all that a figure of it needs.

use std::sync::Arc;

use conjugate_distributions::{Interval, Link, Linked, Univariate};
use conjugate_world::Result;

use super::posterior::FamilyPosterior;
use crate::posterior::Posterior;
use crate::questions::estimate::{self, Asked};
use crate::results::Estimate;

pub struct View {
    pub marginals: Vec<Marginal>,
    pub estimates: Vec<Estimate>,
    pub data_weight: Option<f64>,
    pub(super) model: Arc<dyn FamilyPosterior>,
}

/// One parameter's curves.
#[derive(Clone)]
pub struct Marginal {
    pub name: String,
    /// `None` if it is improper.
    pub prior: Option<Arc<dyn Univariate>>,
    pub posterior: Arc<dyn Univariate>,
    /// Set where this is the only parameter, and there are data.
    pub likelihood: Option<Likelihood>,
}

impl Marginal {
    /// Where the prior or the posterior can be.
    pub fn support(&self) -> Interval {
        self.prior.as_ref().unwrap_or(&self.posterior).support()
    }

    /// The same prior and posterior on an unbounded scale.
    pub fn linked(&self, link: Link) -> Result<Self> {
        let linked = |inner: &Arc<dyn Univariate>| -> Result<Arc<dyn Univariate>> {
            Ok(Arc::new(Linked::new(link, Arc::clone(inner))?))
        };
        Ok(Self {
            name: self.name.clone(),
            prior: self.prior.as_ref().map(linked).transpose()?,
            posterior: linked(&self.posterior)?,
            likelihood: None,
        })
    }
}

impl View {
    pub(crate) fn posterior(&self) -> Arc<dyn Posterior> {
        self.model.clone()
    }

    pub(super) fn new(model: Arc<dyn FamilyPosterior>, asked: &Asked) -> Result<Self> {
        let mle = model.mle();
        let (mut marginals, mut estimates) = (Vec::new(), Vec::new());
        for (index, (posterior, estimate)) in estimate::parameters(&*model, asked)?
            .into_iter()
            .enumerate()
        {
            estimates.push(Estimate {
                mle: Some(mle.as_ref().map(|mle| mle[index])),
                ..estimate
            });
            let likelihood = mle
                .as_ref()
                .filter(|mle| mle.len() == 1)
                .and_then(|mle| Likelihood::new(&model, mle[0]));
            marginals.push(Marginal {
                name: asked.names[index].clone(),
                prior: model.prior_marginal(index).map(Arc::from),
                posterior,
                likelihood,
            });
        }
        Ok(Self {
            marginals,
            estimates,
            data_weight: model.data_weight()?,
            model,
        })
    }
}

/// The likelihood of a single parameter, relative to its peak.
#[derive(Clone)]
pub struct Likelihood {
    model: Arc<dyn FamilyPosterior>,
    ln_peak: f64,
    /// The posterior under the default prior, which has nearly the likelihood's shape.
    pub guide: Arc<dyn Univariate>,
}

impl Likelihood {
    fn new(model: &Arc<dyn FamilyPosterior>, mle: f64) -> Option<Self> {
        Some(Self {
            guide: model.under(None).ok()?.marginal(0).ok()?.into(),
            ln_peak: model.ln_likelihood(&[mle]).filter(|ln| ln.is_finite())?,
            model: Arc::clone(model),
        })
    }

    /// The area under [`Likelihood::relative`], to a few digits.
    pub fn area(&self) -> f64 {
        const POINTS: u32 = 64;
        // ∫L = E[L/g] under the guide g, taken at its evenly spaced quantiles.
        let shares = (0..POINTS).map(|index| (f64::from(index) + 0.5) / f64::from(POINTS));
        let quantiles = shares.filter_map(|share| self.guide.quantile(share).ok());
        let ratios = quantiles.map(|x| self.relative(x) / self.guide.density(x));
        // A quantile can round on to an end of the support, where the guide has no density.
        ratios.filter(|ratio| ratio.is_finite()).sum::<f64>() / f64::from(POINTS)
    }

    pub fn relative(&self, value: f64) -> f64 {
        let ln_likelihood = self.model.ln_likelihood(&[value]).unwrap_or(f64::NAN);
        (ln_likelihood - self.ln_peak).exp()
    }
}
