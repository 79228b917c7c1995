//! The distribution of a new row's response.

use std::sync::Arc;

use conjugate_distributions::rand::Rng;
use conjugate_distributions::{
    Beta, BetaBinomial, Conjugate, Gamma, GammaPoisson, Interval, Link, Mixture, Normal, StudentT,
    Tail, Univariate,
};

use crate::error::{ErrorKind, LARGEST, Result, require};
use crate::family::{DOF, Family};

/// The response of a new row, averaged over the posterior. Made by
/// [`Posterior::predictive`](crate::Posterior::predictive).
///
/// The weighted points are cut into cells of like predictor and dispersion. Each cell gives one
/// beta-binomial, negative binomial or Student-t distribution that allows for the spread within it,
/// and this is their mixture. So it stays smooth however large the counts are.
#[derive(Clone, Debug)]
pub struct Predictive {
    mixture: Mixture<Arc<dyn Univariate>>,
    /// The order from which moments are infinite, which a finite mixture cannot show.
    tail_index: f64,
}

/// What one weighted point says of the new row.
pub(crate) struct Case {
    pub weight: f64,
    pub predictor: f64,
    pub ln_dispersion: f64,
}

impl Predictive {
    pub(crate) fn new(
        family: Family,
        mut cases: Vec<Case>,
        size: f64,
        tail_index: f64,
    ) -> Result<Self> {
        let (holds, text) = match family.link() {
            Some(Link::Logit) => (
                (1.0..=1e15).contains(&size) && size.fract() == 0.0,
                "the number of trials must be a whole number from 1 to 1e15",
            ),
            Some(_) => (
                (1.0 / LARGEST..=LARGEST).contains(&size),
                "the exposure must be between 1e-100 and 1e100",
            ),
            None => (size == 1.0, "the size of a measurement must be 1"),
        };
        require(holds, ErrorKind::InvalidParameter, text, size)?;
        let (slices, cells) = if family.has_dispersion() {
            (12, 16)
        } else {
            (1, 64)
        };
        let mut parts = Vec::new();
        for slice in cut(&mut cases, slices, |case| case.ln_dispersion)? {
            for cell in cut(slice, cells, |case| case.predictor)? {
                parts.push((total_weight(cell), response(family, cell, size)?));
            }
        }
        Ok(Self {
            mixture: Mixture::new(parts)?,
            tail_index,
        })
    }
}

fn total_weight(cases: &[Case]) -> f64 {
    cases.iter().map(|case| case.weight).sum()
}

/// Sorts the cases and cuts them into at most `count` runs, at evenly spaced normal scores, so that the
/// runs are lighter in the tails.
fn cut(mut cases: &mut [Case], count: u32, key: fn(&Case) -> f64) -> Result<Vec<&mut [Case]>> {
    const FURTHEST_SCORE: f64 = 3.5;
    if count > 1 {
        cases.sort_unstable_by(|a, b| key(a).total_cmp(&key(b)));
    }
    let (normal, total) = (Normal::new(0.0, 1.0)?, total_weight(cases));
    let (mut runs, mut below) = (Vec::new(), 0.0);
    for index in 1..count {
        let score = FURTHEST_SCORE * (2.0 * f64::from(index) / f64::from(count) - 1.0);
        let (limit, mut length) = (total * normal.cdf(score), 0);
        while length < cases.len() && below < limit {
            below += cases[length].weight;
            length += 1;
        }
        let (run, rest) = cases.split_at_mut(length);
        runs.push(run);
        cases = rest;
    }
    runs.push(cases);
    runs.retain(|run| !run.is_empty());
    Ok(runs)
}

/// The response within one cell, from the mean and the variance of its probability, rate or centre.
fn response(family: Family, cell: &[Case], size: f64) -> Result<Arc<dyn Univariate>> {
    /// A Beta or Gamma distribution this concentrated is as good as a point.
    const SHARPEST: f64 = 1e13;
    let total = total_weight(cell);
    let average = |value: &dyn Fn(f64) -> f64| {
        let terms = cell
            .iter()
            .map(|case| case.weight / total * value(case.predictor));
        terms.sum::<f64>()
    };
    let ln_dispersions = cell
        .iter()
        .map(|case| case.weight / total * case.ln_dispersion);
    let dispersion = ln_dispersions.sum::<f64>().exp();
    let mean = average(&|predictor| family.mean(predictor));
    let variance = average(&|predictor| (family.mean(predictor) - mean).powi(2));
    let mut only = match family.link() {
        Some(Link::Logit) => {
            let complement = average(&|predictor| family.mean(-predictor));
            // This is the correlation of two trials, which is 1 / (1 + strength).
            let mut correlation = match mean < complement {
                true => variance,
                false => average(&|predictor| (family.mean(-predictor) - complement).powi(2)),
            } / (mean * complement);
            if family.has_dispersion() {
                correlation += (1.0 - correlation) / (1.0 + dispersion);
            }
            let strength = (correlation.recip() - 1.0).clamp(SHARPEST.recip(), SHARPEST);
            BetaBinomial.predictives(&Beta::new(strength * mean, strength * complement)?, size)?
        }
        Some(_) => {
            let mut relative_variance = variance / (mean * mean);
            if family.has_dispersion() {
                relative_variance += (1.0 + relative_variance) / dispersion;
            }
            let shape = relative_variance.recip().min(SHARPEST);
            GammaPoisson.predictives(&Gamma::new(shape, shape / mean)?, size)?
        }
        None => {
            let scale = dispersion.hypot((variance * (DOF - 2.0) / DOF).sqrt());
            return Ok(Arc::new(StudentT::new(mean, scale, DOF)?));
        }
    };
    Ok(only.remove(0).into())
}

impl Univariate for Predictive {
    fn support(&self) -> Interval {
        self.mixture.support()
    }

    fn is_discrete(&self) -> bool {
        self.mixture.is_discrete()
    }

    fn mean(&self) -> Option<f64> {
        self.mixture.mean().filter(|_| self.tail_index > 1.0)
    }

    fn variance(&self) -> Option<f64> {
        self.mixture.variance().filter(|_| self.tail_index > 2.0)
    }

    fn mode(&self) -> Option<f64> {
        self.mixture.mode()
    }

    fn ln_density(&self, x: f64) -> f64 {
        self.mixture.ln_density(x)
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        self.mixture.tail(tail, x)
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        self.mixture.tail_quantile_unchecked(tail, probability)
    }

    fn hdr(
        &self,
        level: f64,
    ) -> std::result::Result<Vec<Interval>, conjugate_distributions::Error> {
        self.mixture.hdr(level)
    }

    fn sample(&self, rng: &mut dyn Rng) -> f64 {
        self.mixture.sample(rng)
    }
}
