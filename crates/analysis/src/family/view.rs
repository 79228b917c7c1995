//! One state of belief, with all that a figure of it needs.

use std::sync::Arc;

use conjugate_distributions::{Interval, Link, Linked, Univariate};
use conjugate_world::Result;

use super::any_model::AnyModel;
use crate::results::{Bound, Estimate, Limits};

pub struct View {
    pub marginals: Vec<Marginal>,
    pub estimates: Vec<Estimate>,
    pub data_weight: f64,
    pub(super) model: Arc<dyn AnyModel>,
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

/// What a view is asked to say of each parameter.
#[derive(Clone)]
pub struct Asked {
    pub names: Vec<String>,
    pub limits: Vec<Option<Limits>>,
    pub level: f64,
}

impl View {
    pub(super) fn new(model: Arc<dyn AnyModel>, asked: &Asked) -> Result<Self> {
        let mle = model.mle();
        let (mut marginals, mut estimates) = (Vec::new(), Vec::new());
        for (index, (name, limit)) in asked.names.iter().zip(&asked.limits).enumerate() {
            let posterior: Arc<dyn Univariate> = model.marginal(index)?.into();
            let side = model.is_one_sided().then_some(Bound::Upper);
            estimates.push(Estimate {
                mle: Some(mle.as_ref().map(|mle| mle[index])),
                ..Estimate::bounded(side, name, &*posterior, asked.level, *limit)?
            });
            let likelihood = mle
                .as_ref()
                .filter(|mle| mle.len() == 1)
                .and_then(|mle| Likelihood::new(&model, mle[0]));
            marginals.push(Marginal {
                name: name.clone(),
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
    model: Arc<dyn AnyModel>,
    ln_peak: f64,
    /// The posterior under the default prior, which has nearly the likelihood's shape.
    pub guide: Arc<dyn Univariate>,
    /// The area under [`Likelihood::relative`], to a few digits.
    pub area: f64,
}

impl Likelihood {
    fn new(model: &Arc<dyn AnyModel>, mle: f64) -> Option<Self> {
        const POINTS: u32 = 64;
        let guide: Arc<dyn Univariate> = model.under(None).ok()?.marginal(0).ok()?.into();
        let mut likelihood = Self {
            model: Arc::clone(model),
            ln_peak: model.ln_likelihood(&[mle]),
            guide,
            area: f64::NAN,
        };
        // ∫L = E[L/g] under the guide g, taken at its evenly spaced quantiles.
        let quantiles = (0..POINTS).filter_map(|index| {
            likelihood
                .guide
                .quantile((f64::from(index) + 0.5) / f64::from(POINTS))
                .ok()
        });
        likelihood.area = quantiles
            .map(|x| likelihood.relative(x) / likelihood.guide.density(x))
            .sum::<f64>()
            / f64::from(POINTS);
        (likelihood.area.is_finite() && likelihood.area > 0.0).then_some(likelihood)
    }

    pub fn relative(&self, value: f64) -> f64 {
        (self.model.ln_likelihood(&[value]) - self.ln_peak).exp()
    }
}
