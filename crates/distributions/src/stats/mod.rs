//! Sufficient statistics, held in centred forms that stay accurate at any size.
//!
//! Counts store the log-likelihood at its peak instead of Σ ln h. To merge two, both
//! log-likelihoods are read at the pooled peak and added. For normal data, that is Welford's
//! update.

mod category;
mod maximum;
mod natural;
mod normal;
mod rate;
mod trial;

use std::fmt::Debug;

pub use category::CategoryStats;
pub use maximum::MaximumStats;
pub use natural::NaturalStats;
pub use normal::NormalStats;
pub use rate::RateStats;
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use trial::TrialStats;

use crate::check::{observed, parameter};
use crate::error::{Error, ErrorKind};

/// All that a model needs to remember of its data: built in one pass, merged in any order.
///
/// The default is no data. Statistics depend on the likelihood's known constants but not on the
/// prior, so they can be saved and resumed under another. A failed call changes nothing.
///
/// # Example
/// ```
/// use conjugate_distributions::{Conjugate, GammaPoisson, SufficientStats};
///
/// let mut week = GammaPoisson.summarize([3, 0, 4])?;
/// week.merge(&GammaPoisson.summarize([2, 1])?)?;
/// assert_eq!((week.events(), week.exposure()), (10.0, 5.0));
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
pub trait SufficientStats:
    Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
    /// The number of data, each counted with its weight.
    fn weight(&self) -> f64;

    /// Adds the data behind `other`.
    ///
    /// # Errors
    /// If a sum overflows, or the two have different numbers of categories.
    fn merge(&mut self, other: &Self) -> Result<(), Error>;

    /// The statistics with every datum's weight multiplied by `factor`.
    ///
    /// # Errors
    /// If `factor` is negative or not finite, or a sum overflows.
    fn weighted(&self, factor: f64) -> Result<Self, Error>;

    /// Discounts all data so far by `factor`: 1 keeps them and 0 drops them.
    ///
    /// # Errors
    /// If `factor` is not from 0 to 1, or the statistic is a maximum, which cannot fade.
    fn forget(&mut self, factor: f64) -> Result<(), Error> {
        *self = self.weighted(parameter("the forgetting factor", factor).probability()?)?;
        Ok(())
    }
}

pub(crate) fn check_weight(weight: f64) -> Result<f64, Error> {
    observed("a weight", weight).non_negative()
}

/// Checks the fields of new statistics: all are finite, and the `sums` are not negative.
#[inline]
fn check_fields(sums: &[f64], signed: &[f64]) -> Result<(), Error> {
    if !sums.iter().chain(signed).all(|field| field.is_finite()) {
        let message = "the data are too large or too small: a sum of them overflows";
        return Err(Error::new(ErrorKind::Overflow, message));
    }
    for &sum in sums {
        observed("a stored sum", sum).non_negative()?;
    }
    Ok(())
}
