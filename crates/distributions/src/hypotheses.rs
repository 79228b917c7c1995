//! Bayes' rule for a few hypotheses, of which exactly one is true.

use crate::check::{length, parameter};
use crate::error::{Error, ErrorKind, Result};
use crate::mixture::Mixture;
use crate::numeric::special::ln_sum_exp;
use crate::univariate::{Interval, Tail, Univariate};

/// Prior × likelihood = posterior, with a row for each hypothesis.
///
/// # Example
/// A test finds 95% of the sick, and also 10% of the well. One person in a hundred is sick:
/// ```
/// use conjugate_distributions::BayesTable;
///
/// let positive = BayesTable::new(&[0.01, 0.99], &[0.95f64.ln(), 0.1f64.ln()])?;
/// assert!((positive.probabilities()[0] - 0.0095 / 0.1085).abs() < 1e-15);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct BayesTable {
    priors: Vec<f64>,
    ln_likelihoods: Vec<f64>,
    probabilities: Vec<f64>,
    ln_evidence: f64,
}

impl BayesTable {
    /// The table for these prior `weights`, which are scaled to sum to one, and the logarithm of the data's
    /// probability under each hypothesis.
    ///
    /// # Errors
    /// If the lengths differ, a weight is negative or none is positive, or a log likelihood is NaN or +∞. If
    /// no hypothesis that has weight allows the data.
    pub fn new(weights: &[f64], ln_likelihoods: &[f64]) -> Result<Self> {
        length("likelihoods", ln_likelihoods.len(), weights.len())?;
        let priors = Mixture::new(weights.iter().map(|&weight| (weight, ())))?
            .weights()
            .to_vec();
        let mut ln_products = Vec::new();
        for (prior, &ln_likelihood) in priors.iter().zip(ln_likelihoods) {
            parameter("a log likelihood", ln_likelihood)
                .require(ln_likelihood < f64::INFINITY, "below ∞")?;
            ln_products.push(prior.ln() + ln_likelihood);
        }
        let ln_evidence = ln_sum_exp(ln_products.iter().copied());
        if ln_evidence == f64::NEG_INFINITY {
            let message = "the data are impossible under every hypothesis that the prior allows";
            return Err(Error::new(ErrorKind::InvalidData, message));
        }
        Ok(Self {
            priors,
            ln_likelihoods: ln_likelihoods.to_vec(),
            probabilities: ln_products
                .iter()
                .map(|own| (own - ln_evidence).exp())
                .collect(),
            ln_evidence,
        })
    }

    /// Each hypothesis's probability before the data.
    pub fn priors(&self) -> &[f64] {
        &self.priors
    }

    /// The logarithm of the data's probability under each hypothesis.
    pub fn ln_likelihoods(&self) -> &[f64] {
        &self.ln_likelihoods
    }

    /// Each hypothesis's probability after the data.
    pub fn probabilities(&self) -> &[f64] {
        &self.probabilities
    }

    /// ln p(data), the logarithm of the sum of prior × likelihood.
    pub fn ln_evidence(&self) -> f64 {
        self.ln_evidence
    }
}

/// A quantity that takes one of a few values.
///
/// It [is discrete](Univariate::is_discrete), though its values need not be whole. So it answers for itself, and
/// does not suit a [`Mixture`] or a comparison.
///
/// # Example
/// ```
/// use conjugate_distributions::{Atoms, Univariate};
///
/// let chance = Atoms::new([(0.1, 0.2), (0.25, 0.5), (0.65, 0.8)])?;
/// assert_eq!((chance.median(), chance.density(0.5)), (0.8, 0.25));
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Atoms {
    /// The different values that have weight, in order.
    values: Mixture<f64>,
}

impl Atoms {
    /// The distribution of these `(weight, value)` pairs. The weights are scaled to sum to one.
    ///
    /// # Errors
    /// If a value is not finite, a weight is negative, or none is positive.
    pub fn new(atoms: impl IntoIterator<Item = (f64, f64)>) -> Result<Self> {
        let atom =
            |(weight, &value): (f64, &f64)| Ok((weight, parameter("a value", value).finite()?));
        let mut atoms = Mixture::new(atoms)?
            .active()
            .map(atom)
            .collect::<Result<Vec<_>>>()?;
        atoms.sort_by(|a, b| a.1.total_cmp(&b.1));
        let merged = |same: &[(f64, f64)]| (same.iter().map(|atom| atom.0).sum(), same[0].1);
        Ok(Self {
            values: Mixture::new(atoms.chunk_by(|a, b| a.1 == b.1).map(merged))?,
        })
    }

    fn expectation(&self, function: impl Fn(f64) -> f64) -> f64 {
        self.values
            .iter()
            .map(|(weight, &value)| weight * function(value))
            .sum()
    }

    /// From the likeliest down.
    fn ranked(&self) -> Vec<(f64, &f64)> {
        let mut atoms = Vec::from_iter(self.values.iter());
        atoms.sort_by(|a, b| b.0.total_cmp(&a.0));
        atoms
    }
}

impl Univariate for Atoms {
    fn support(&self) -> Interval {
        let values = self.values.components();
        Interval::new(values[0], values[values.len() - 1])
    }

    fn is_discrete(&self) -> bool {
        true
    }

    fn mean(&self) -> Option<f64> {
        Some(self.expectation(|value| value))
    }

    fn variance(&self) -> Option<f64> {
        let mean = self.mean()?;
        Some(self.expectation(|value| (value - mean).powi(2)))
            .filter(|variance| variance.is_finite())
    }

    fn mode(&self) -> Option<f64> {
        match self.ranked()[..] {
            [(first, _), (second, _), ..] if first == second => None,
            ref ranked => Some(*ranked[0].1),
        }
    }

    fn ln_density(&self, x: f64) -> f64 {
        if x.is_nan() {
            x
        } else {
            self.expectation(|value| f64::from(value == x)).ln()
        }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        let is_inside = |value: f64| (value <= x) == (tail == Tail::Lower);
        if x.is_nan() {
            x
        } else {
            self.expectation(|value| f64::from(is_inside(value)))
                .min(1.0)
        }
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        // The allowance keeps a quantile that lies exactly on a step from rounding to the next value.
        let is_short =
            |&value: &f64| tail.sign() * (self.tail(tail, value) / probability - 1.0) < -1e-13;
        let values = self.values.components();
        values[values.partition_point(is_short).min(values.len() - 1)]
    }

    fn hdr(&self, level: f64) -> Result<Vec<Interval>> {
        let mut left = parameter("level", level).fraction()?;
        let needed = self.ranked().into_iter().take_while(|(weight, _)| {
            left -= weight;
            left + weight > 1e-13
        });
        let mut pieces = Vec::from_iter(needed.map(|(_, &value)| Interval::new(value, value)));
        pieces.sort_by(|a, b| a.lower.total_cmp(&b.lower));
        Ok(pieces)
    }

    fn landmarks(&self) -> Vec<f64> {
        self.values.components().to_vec()
    }
}
