//! The distribution of a new row's response.

use std::sync::Arc;

use conjugate_distributions::rand::Rng;
use conjugate_distributions::{
    Beta, BetaBinomial, Conjugate, Gamma, GammaPoisson, Interval, Link, Mixture, Normal, StudentT,
    Tail, Univariate,
};

use crate::cloud::{Cloud, quantiles};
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
#[derive(Clone, Copy)]
struct Case {
    weight: f64,
    predictor: f64,
    ln_dispersion: f64,
}

/// The points in slices of like dispersion, which is their last coordinate. These serve every row.
pub(crate) fn slices(cloud: &Cloud) -> Vec<Cloud> {
    const SLICES: u32 = 12;
    let ln_dispersions = &cloud.columns[cloud.columns.len() - 1];
    let slice = |members: Vec<usize>| {
        let chosen = |all: &Vec<f64>| members.iter().map(|&index| all[index]).collect();
        Cloud {
            weights: chosen(&cloud.weights),
            columns: cloud.columns.iter().map(chosen).collect(),
        }
    };
    let runs = cut(ln_dispersions, &cloud.weights, SLICES, |index| index);
    runs.into_iter().map(slice).collect()
}

impl Predictive {
    pub(crate) fn new(
        family: Family,
        slices: &[Cloud],
        inputs: &[f64],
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
        let cells = if family.has_dispersion() { 16 } else { 64 };
        let mut parts = Vec::new();
        for slice in slices {
            let (predictors, ln_dispersions) =
                (slice.combine(inputs), slice.columns.get(inputs.len()));
            let case = |index: usize| Case {
                weight: slice.weights[index],
                predictor: predictors[index],
                ln_dispersion: ln_dispersions.map_or(0.0, |column| column[index]),
            };
            for cell in cut(&predictors, &slice.weights, cells, case) {
                parts.push((total_weight(&cell), response(family, &cell, size)?));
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

/// Cuts points into at most `count` runs of their `keys`, at evenly spaced normal scores, so that the
/// runs are lighter in the tails. A run holds the `member` that each of its points' indices gives.
fn cut<T: Clone>(
    keys: &[f64],
    weights: &[f64],
    count: u32,
    member: impl Fn(usize) -> T,
) -> Vec<Vec<T>> {
    const FURTHEST_SCORE: f64 = 3.5;
    let normal = Normal::new(0.0, 1.0).expect("0 and 1 are valid");
    let total: f64 = weights.iter().sum();
    let score = |index| FURTHEST_SCORE * (2.0 * f64::from(index) / f64::from(count) - 1.0);
    let masses = Vec::from_iter((1..count).map(|index| total * normal.cdf(score(index))));
    let limits = quantiles(keys, weights, &masses);
    let mut runs = vec![Vec::new(); count as usize];
    for (index, &key) in keys.iter().enumerate() {
        runs[limits.partition_point(|&limit| limit < key)].push(member(index));
    }
    runs.retain(|run| !run.is_empty());
    runs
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
