use serde::{Deserialize, Serialize};

use crate::check::{observed, parameter};
use crate::conjugate::Conjugate;
use crate::continuous::Gamma;
use crate::data::Count;
use crate::error::Error;
use crate::numeric::special::{ln_factorial_excess, ln_gamma, times};
use crate::predictive::{Events, Predictives, one};
use crate::stats::RateStats;
use crate::template::{ExponentialFamily, PoissonForm};

/// Counts of events in known exposures, with an unknown rate per unit of exposure.
///
/// Gamma(shape, rate) becomes Gamma(shape + Σcount, rate + Σexposure). The count in the next
/// exposure is negative binomial.
///
/// # Example
/// ```
/// use conjugate_distributions::{Gamma, GammaPoisson, Model};
///
/// let mut decays = Model::new(GammaPoisson, Gamma::new(2.0, 1.0)?);
/// decays.observe_all([(11, 5.0), (4, 2.5)])?;
/// assert_eq!(decays.posterior()?, Gamma::new(17.0, 8.5)?);
/// assert_eq!(decays.predictive(10.0)?.mean(), Some(20.0));
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GammaPoisson;

impl ExponentialFamily for GammaPoisson {
    type Datum = Count;
    type Form = PoissonForm;
    const NAME: &'static str = "gamma-poisson";
    const PARAMETER: &'static str = "rate";

    fn check(&self, &Count { count, exposure }: &Count) -> Result<(), Error> {
        observed("a count", count).count()?;
        observed("an exposure", exposure).non_negative()?;
        observed("a count", count)
            .require(exposure > 0.0 || count == 0.0, "0 where the exposure is 0")
            .map(drop)
    }

    fn statistic(&self, datum: &Count) -> f64 {
        datum.count
    }

    fn size(&self, datum: &Count) -> f64 {
        datum.exposure
    }

    fn ln_base(&self, datum: &Count) -> f64 {
        times(datum.count, datum.exposure.ln()) - ln_gamma(datum.count + 1.0)
    }

    fn ln_peak(&self, datum: &Count) -> f64 {
        -ln_factorial_excess(datum.count)
    }

    fn next_totals(&self, &belief: &Gamma, next: f64) -> Result<Predictives, Error> {
        one(Events {
            belief,
            exposure: parameter("next", next).positive()?,
        })
    }

    /// Small counts in unit exposure are tallied, so each costs an increment instead of a logarithm.
    fn accumulate_all(&self, data: impl Iterator<Item = Count>) -> Result<RateStats, Error> {
        let mut stats = RateStats::default();
        let mut tally = [0_u64; 1024];
        for (index, datum) in data.enumerate() {
            let small = datum.count as u32;
            match tally.get_mut(small as usize) {
                Some(seen) if f64::from(small) == datum.count && datum.exposure == 1.0 => {
                    *seen += 1
                }
                _ => self
                    .add(&mut stats, &datum, 1.0)
                    .map_err(|error| error.at(index))?,
            }
        }
        for (count, &seen) in tally.iter().enumerate().filter(|&(_, &seen)| seen > 0) {
            self.add(&mut stats, &count.into(), seen as f64)?;
        }
        Ok(stats)
    }
}
