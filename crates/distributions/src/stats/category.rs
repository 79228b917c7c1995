use serde::Serialize;

use super::{SufficientStats, TrialStats, check_fields, check_weight};
use crate::check::{self, deserialize_through};
use crate::error::Error;
use crate::numeric::special::deviance;

/// The statistics of a likelihood ∝ Π pⱼ^countⱼ.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct CategoryStats {
    weight: f64,
    counts: Vec<f64>,
    ln_peak: f64,
}

deserialize_through!(CategoryStats::new => CategoryStats {
    weight: f64, counts: Vec<f64>, ln_peak: f64
});

impl CategoryStats {
    pub(crate) fn new(weight: f64, counts: Vec<f64>, ln_peak: f64) -> Result<Self, Error> {
        check_fields(&counts, &[counts.iter().sum()])?;
        check_fields(&[weight], &[ln_peak])?;
        Ok(Self {
            weight,
            counts,
            ln_peak,
        })
    }

    /// The total of each category: empty before the first datum.
    pub fn counts(&self) -> &[f64] {
        &self.counts
    }

    pub(crate) fn total(&self) -> f64 {
        self.counts.iter().fold(0.0, |total, count| total + count)
    }

    /// Checks that the statistics are empty or have this many categories.
    pub(crate) fn check_categories(&self, categories: usize) -> Result<(), Error> {
        match self.counts.len() {
            0 => Ok(()),
            found => check::length("categories in the statistics", found, categories),
        }
    }

    pub(crate) fn ln_likelihood(&self, shares: &[f64]) -> f64 {
        let total = self.total();
        let term = |(&count, &share)| deviance(count, total, share);
        self.ln_peak - self.counts.iter().zip(shares).map(term).sum::<f64>()
    }

    /// Adds observations of one category, without a logarithm for each of the others.
    pub(crate) fn tally(
        &mut self,
        category: usize,
        categories: usize,
        weight: f64,
    ) -> Result<(), Error> {
        self.check_categories(categories)?;
        check::index(category, categories)?;
        let own = self.counts.get(category).copied().unwrap_or(0.0);
        // The others keep their proportions, so the peak moves as if they were one category.
        let mut collapsed = TrialStats::new(self.weight, own, self.total() - own, self.ln_peak)?;
        collapsed.merge(&TrialStats::new(weight, weight, 0.0, 0.0)?)?;
        self.counts.resize(categories, 0.0);
        self.counts[category] += weight;
        (self.weight, self.ln_peak) = (collapsed.weight(), collapsed.ln_peak);
        Ok(())
    }
}

impl SufficientStats for CategoryStats {
    fn weight(&self) -> f64 {
        self.weight
    }

    fn merge(&mut self, other: &Self) -> Result<(), Error> {
        if self.counts.is_empty() {
            self.clone_from(other);
            return Ok(());
        }
        other.check_categories(self.counts.len())?;
        let mut counts = self.counts.clone();
        counts
            .iter_mut()
            .zip(&other.counts)
            .for_each(|(sum, count)| *sum += count);
        let total = (self.total() + other.total()).max(f64::MIN_POSITIVE);
        let shares: Vec<f64> = counts.iter().map(|count| count / total).collect();
        let ln_peak = self.ln_likelihood(&shares) + other.ln_likelihood(&shares);
        *self = Self::new(self.weight + other.weight, counts, ln_peak)?;
        Ok(())
    }

    fn weighted(&self, factor: f64) -> Result<Self, Error> {
        let w = check_weight(factor)?;
        let counts = self.counts.iter().map(|count| w * count).collect();
        Self::new(w * self.weight, counts, w * self.ln_peak)
    }
}
