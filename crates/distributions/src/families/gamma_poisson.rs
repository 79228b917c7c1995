use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::check::{observed, parameter};
use crate::conjugate::Conjugate;
use crate::continuous::Gamma;
use crate::data::Count;
use crate::error::Error;
use crate::numeric::special::{ln_factorial_excess, ln_gamma, times};
use crate::predictive::{Events, Predictives, one};
use crate::stats::{RateStats, SufficientStats};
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

/// A batch tallies the counts below this power of two.
const TALLIED: u64 = 1024;

/// Small counts in other exposures are summed up this many at a time.
const BLOCK: usize = 256;

/// 2⁵², from which on every float is whole.
const WHOLE: f64 = (1_u64 << 52) as f64;

impl GammaPoisson {
    /// The statistics of counts in unit exposure: [`Conjugate::summarize`] for integers that need
    /// no check, and over twice as fast on long slices.
    ///
    /// # Errors
    /// If a sum overflows.
    ///
    /// # Example
    /// ```
    /// use conjugate_distributions::{GammaPoisson, Model};
    ///
    /// let mut model = Model::with_default_prior(GammaPoisson);
    /// model.merge(&GammaPoisson.summarize_counts(&[3, 0, 4, 1])?)?;
    /// assert_eq!(model.mle(), Some(vec![2.0]));
    /// # Ok::<(), conjugate_distributions::Error>(())
    /// ```
    pub fn summarize_counts(&self, counts: &[u32]) -> Result<RateStats, Error> {
        const LANES: usize = 4;
        let (groups, rest) = counts.as_chunks::<LANES>();
        let mut stats = self.summarize(rest.iter().copied())?;
        // With a tally for each lane, equal neighbours do not wait for each other.
        let mut tally = [[0_u64; LANES]; TALLIED as usize];
        for (index, group) in groups.iter().enumerate() {
            if u64::from(group.iter().fold(0, |bits, count| bits | count)) < TALLIED {
                for (lane, &count) in group.iter().enumerate() {
                    tally[count as usize % TALLIED as usize][lane] += 1;
                }
            } else {
                for (lane, &count) in group.iter().enumerate() {
                    self.add_untallied(&mut stats, count.into(), LANES * index + lane)?;
                }
            }
        }
        self.add_tallied(&mut stats, tally.iter().map(|lanes| lanes.iter().sum()))?;
        Ok(stats)
    }

    /// Adds the counts 0, 1, 2, …, each as often as it was seen.
    fn add_tallied(
        &self,
        stats: &mut RateStats,
        tally: impl IntoIterator<Item = u64>,
    ) -> Result<(), Error> {
        let mut seen = tally
            .into_iter()
            .enumerate()
            .filter(|&(_, times)| times > 0);
        seen.try_for_each(|(count, times)| self.add(stats, &count.into(), times as f64))
    }

    /// Out of line, so that the tallying loop keeps its datum in registers.
    #[cold]
    #[inline(never)]
    fn add_untallied(
        &self,
        stats: &mut RateStats,
        datum: Count,
        index: usize,
    ) -> Result<(), Error> {
        self.add(stats, &datum, 1.0)
            .map_err(|error| error.at(index))
    }
}

/// Each count costs one logarithm: that of its ratio to what the block's own rate expects.
#[inline(never)]
fn add_block(stats: &mut RateStats, block: &[Count]) -> Result<(), Error> {
    static EXCESSES: LazyLock<Vec<f64>> = LazyLock::new(|| {
        (0..TALLIED)
            .map(|count| ln_factorial_excess(count as f64))
            .collect()
    });
    if block.is_empty() {
        return Ok(());
    }
    let (events, exposure) = block.iter().fold((0.0, 0.0), |(events, exposure), one| {
        (events + one.count, exposure + one.exposure)
    });
    let (rate, excesses) = (events / exposure, &*EXCESSES);
    let fall = |&Count { count, exposure }: &Count| match rate * exposure {
        expected if count == 0.0 => expected,
        expected => count * (count / expected).ln() + (expected - count) + excesses[count as usize],
    };
    stats.merge(&RateStats::new(
        block.len() as f64,
        events,
        exposure,
        -block.iter().map(fall).sum::<f64>(),
    )?)
}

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
        let mut tally = [0_u64; TALLIED as usize];
        let mut block = Vec::new();
        for (index, datum) in data.enumerate() {
            // Adding 2⁵² leaves a whole number in the low bits, faster than a saturating cast.
            let shifted = datum.count + WHOLE;
            let small = shifted.to_bits().wrapping_sub(WHOLE.to_bits());
            let is_small = small < TALLIED && shifted - WHOLE == datum.count;
            if is_small && datum.exposure == 1.0 {
                tally[small as usize] += 1;
            } else if is_small && (1e-100..1e100).contains(&datum.exposure) {
                block.push(datum);
                if block.len() == BLOCK {
                    add_block(&mut stats, &block)?;
                    block.clear();
                }
            } else {
                self.add_untallied(&mut stats, datum, index)?;
            }
        }
        add_block(&mut stats, &block)?;
        self.add_tallied(&mut stats, tally)?;
        Ok(stats)
    }
}
