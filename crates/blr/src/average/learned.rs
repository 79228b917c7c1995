//! What an average under independent priors knows beside its parts.

use std::sync::Arc;

use conjugate_distributions::{Affine, Interval, Tabulated, Univariate};
use ndarray::{Array1, AsArray};

use super::Average;
use crate::error::Result;

/// Each part is at one value of σ and of some weights, so their smooth distributions are kept here.
#[derive(Clone, Debug)]
pub(crate) struct Learned {
    pub sigma: Option<Arc<dyn Univariate>>,
    /// Each with the index of its feature.
    pub pinned: Vec<(usize, Arc<dyn Univariate>)>,
    /// The log evidence, up to the constant that an improper prior leaves open.
    pub ln_integral: f64,
    pub error: f64,
    /// For each part, the weight of the parts whose σ is smaller.
    pub ranks: Vec<f64>,
}

impl Learned {
    pub fn new(ln_integral: f64, error: f64) -> Self {
        Self {
            sigma: None,
            pinned: Vec::new(),
            ln_integral,
            error,
            ranks: Vec::new(),
        }
    }

    /// Reflects a drawn weight that the blur has carried past a bound of its prior.
    pub fn keep_within_bounds(&self, weights: &mut Array1<f64>) {
        for (index, own) in &self.pinned {
            let (Interval { lower, upper }, weight) = (own.support(), &mut weights[*index]);
            *weight = (2.0 * weight.clamp(lower, upper) - *weight).clamp(lower, upper);
        }
    }
}

impl Average {
    pub(crate) fn with_learned(mut self, mut learned: Learned) -> Self {
        let sigma = |index: usize| self.part(index).noise.scale();
        let mut order = Vec::from_iter(0..self.members.weights().len());
        order.sort_by(|&a, &b| sigma(a).total_cmp(&sigma(b)));
        let mut below = 0.0;
        learned.ranks = vec![0.0; order.len()];
        for index in order {
            (learned.ranks[index], below) = (below, below + self.members.weights()[index]);
        }
        self.learned = Some(Arc::new(learned));
        self
    }

    pub(crate) fn learned(&self) -> Option<&Learned> {
        self.learned.as_deref()
    }

    pub(crate) fn ln_integral(&self) -> f64 {
        self.learned.as_ref().map_or(0.0, |own| own.ln_integral)
    }

    /// The distribution of σ under [independent priors](Self::independent); `None` if it is known.
    pub fn learned_sigma(&self) -> Option<Arc<dyn Univariate>> {
        self.learned.as_ref()?.sigma.clone()
    }

    /// Under [independent priors](Self::independent), how far an interval's end may be off, in posterior sds.
    pub fn error(&self) -> Option<f64> {
        self.learned.as_ref().map(|own| own.error)
    }

    /// The distribution of Σ cⱼwⱼ, in the best form that this average has.
    ///
    /// It is the [`combination`](Self::combination), except under [independent priors](Self::independent). There
    /// a weight whose prior is neither normal nor Student's has a distribution of its own, which keeps to the
    /// prior's bounds. The parts blur that weight a little.
    ///
    /// # Errors
    /// As for [`combination`](Self::combination).
    pub fn distribution_of<'a>(
        &self,
        coefficients: impl AsArray<'a, f64>,
    ) -> Result<Box<dyn Univariate>> {
        let coefficients = coefficients.into();
        let mixture = self.combination(coefficients)?;
        let Some(learned) = &self.learned else {
            return Ok(Box::new(mixture));
        };
        let is_alone = coefficients
            .iter()
            .filter(|&&coefficient| coefficient != 0.0)
            .count()
            == 1;
        if let Some((index, own)) = learned
            .pinned
            .iter()
            .find(|(index, _)| is_alone && coefficients[*index] != 0.0)
        {
            return Ok(Box::new(Affine::new(
                Arc::clone(own),
                coefficients[*index],
                0.0,
            )?));
        }
        if self.members.weights().len() < 200 {
            return Ok(Box::new(mixture));
        }
        // A search for peaks would visit thousands of parts at each step, so it is given a table.
        let hints = [0.003, 0.03, 0.15, 0.5, 0.85, 0.97, 0.997]
            .map(|share| mixture.quantile(share).unwrap_or_default());
        let ln_density = |x| {
            Ok(mixture
                .parts()
                .iter()
                .map(|(weight, part)| weight * part.density(x))
                .sum::<f64>()
                .ln())
        };
        Ok(
            match Tabulated::within(1e-5, Interval::REAL, &hints, ln_density) {
                Ok(table) if table.error() < 1e-3 => {
                    Box::new(table.with_moments(mixture.mean(), mixture.variance()))
                }
                _ => Box::new(mixture),
            },
        )
    }
}
