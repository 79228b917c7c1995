use serde::Serialize;

use super::{SufficientStats, check_fields, check_weight};
use crate::check::deserialize_through;
use crate::error::Error;
use crate::numeric::special::{LN_TAU, exact_sum, times};

/// The statistics of normal data: their precision, mean and squared deviations.
///
/// A datum with a known σ counts 1/σ² in each; where σ is unknown, it counts 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct NormalStats {
    weight: f64,
    precision: f64,
    /// The mean as a sum of two floats, since at a large offset one would round its deviations.
    mean: [f64; 2],
    squares: f64,
    /// The part of the log-likelihood that has no parameter in it.
    pub(crate) ln_constant: f64,
}

deserialize_through!(NormalStats::new => NormalStats {
    weight: f64, precision: f64, mean: [f64; 2], squares: f64, ln_constant: f64
});

impl NormalStats {
    pub(crate) fn new(
        weight: f64,
        precision: f64,
        mean: [f64; 2],
        squares: f64,
        ln_constant: f64,
    ) -> Result<Self, Error> {
        check_fields(
            &[weight, precision, squares],
            &[mean[0], mean[1], ln_constant],
        )?;
        Ok(Self {
            weight,
            precision,
            mean,
            squares,
            ln_constant,
        })
    }

    /// One `value` with noise `sigma`.
    pub(crate) fn single(value: f64, sigma: f64) -> Result<Self, Error> {
        Run::of(value, sigma).stats()
    }

    /// The statistics of `(value, sigma)` pairs, with no division or logarithm while σ repeats.
    #[inline]
    pub(crate) fn from_pairs(
        pairs: impl Iterator<Item = Result<(f64, f64), Error>>,
    ) -> Result<Self, Error> {
        let mut stats = Self::default();
        let mut pairs = pairs
            .enumerate()
            .map(|(index, pair)| pair.map_err(|error| error.at(index)));
        let mut first = pairs.next().transpose()?;
        while let Some((origin, sigma)) = first {
            // The inner loop calls nothing, so its sums stay in registers.
            let mut run = Run::of(origin, sigma);
            first = loop {
                match pairs.next().transpose()? {
                    Some((value, same)) if same == sigma && run.count < Run::LONGEST => {
                        run.add(value)
                    }
                    other => break other,
                }
            };
            stats.merge(&run.stats()?)?;
        }
        Ok(stats)
    }

    /// Σ 1/σ².
    pub fn precision(&self) -> f64 {
        self.precision
    }

    /// The precision-weighted mean, if there are data.
    pub fn mean(&self) -> Option<f64> {
        (self.precision > 0.0).then_some(self.mean[0])
    }

    /// Σ (x − mean)² / σ².
    pub fn squares(&self) -> f64 {
        self.squares
    }

    /// The mean minus `x`, which is accurate even where both are large.
    pub(crate) fn mean_minus(&self, x: f64) -> f64 {
        (self.mean[0] - x) + self.mean[1]
    }

    /// The average of the mean and `other`, weighted by the precision and by `strength`.
    pub(crate) fn shrunk_toward(&self, other: f64, strength: f64) -> f64 {
        let (gap, total) = (self.mean_minus(other), self.precision + strength);
        if strength > self.precision {
            other + self.precision / total * gap
        } else {
            self.mean[0] + (self.mean[1] - strength / total * gap)
        }
    }

    /// Σ (x − `center`)² / σ².
    pub(crate) fn squares_about(&self, center: f64) -> f64 {
        self.squares + times(self.precision, self.mean_minus(center).powi(2))
    }
}

/// Consecutive data with one σ, summed as deviations from the first.
#[derive(Clone, Copy)]
struct Run {
    origin: f64,
    sigma: f64,
    count: u32,
    sum: f64,
    squares: f64,
}

impl Run {
    /// Centring a run magnifies rounding by at most its length.
    const LONGEST: u32 = 512;

    #[inline]
    fn of(origin: f64, sigma: f64) -> Self {
        Self {
            origin,
            sigma,
            count: 1,
            sum: 0.0,
            squares: 0.0,
        }
    }

    #[inline]
    fn add(&mut self, value: f64) {
        let deviation = value - self.origin;
        self.count += 1;
        self.sum += deviation;
        self.squares += deviation * deviation;
    }

    #[inline]
    fn stats(self) -> Result<NormalStats, Error> {
        let count = f64::from(self.count);
        let (shift, precision) = (self.sum / count, self.sigma.powi(-2));
        let squares = (self.squares - shift * self.sum).abs() * precision;
        // A precision that underflows would drop the data silently.
        check_fields(&[precision.recip()], &[])?;
        let ln_constant = -count * (0.5 * LN_TAU + self.sigma.ln());
        NormalStats::new(
            count,
            count * precision,
            exact_sum(self.origin, shift).into(),
            squares,
            ln_constant,
        )
    }
}

impl SufficientStats for NormalStats {
    fn weight(&self) -> f64 {
        self.weight
    }

    fn merge(&mut self, other: &Self) -> Result<(), Error> {
        let (heavy, light) = if self.precision >= other.precision {
            (&*self, other)
        } else {
            (other, &*self)
        };
        let precision = heavy.precision + light.precision;
        let (mut mean, mut squares) = (heavy.mean, heavy.squares + light.squares);
        if light.precision > 0.0 {
            let gap = light.mean_minus(mean[0]) - mean[1];
            let shift = light.precision / precision * gap;
            mean = exact_sum(mean[0], mean[1] + shift).into();
            squares += heavy.precision * shift * gap;
        }
        let ln_constant = self.ln_constant + other.ln_constant;
        *self = Self::new(
            self.weight + other.weight,
            precision,
            mean,
            squares,
            ln_constant,
        )?;
        Ok(())
    }

    fn weighted(&self, factor: f64) -> Result<Self, Error> {
        let w = check_weight(factor)?;
        let mean = if w > 0.0 { self.mean } else { [0.0; 2] };
        Self::new(
            w * self.weight,
            w * self.precision,
            mean,
            w * self.squares,
            w * self.ln_constant,
        )
    }
}
