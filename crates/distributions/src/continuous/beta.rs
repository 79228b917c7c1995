use rand::Rng;
use serde::Serialize;

use crate::check::{deserialize_through, parameter};
use crate::error::Error;
use crate::numeric::random;
use crate::numeric::special::{self, binomial_deviance, ln_gamma_excess, times};
use crate::univariate::{Interval, Tail, Univariate, moment, search};

/// The belief about a probability: density ∝ pᵃ⁻¹(1 − p)ᵇ⁻¹ on [0, 1].
///
/// It acts as `a` earlier successes and `b` earlier failures.
///
/// # Example
/// ```
/// use conjugate_distributions::{Beta, Univariate};
///
/// let belief = Beta::new(9.0, 15.0)?;
/// assert_eq!(belief.mean(), Some(0.375));
/// assert!((belief.median() - 0.371_473_302_125_5).abs() < 1e-12);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Beta {
    a: f64,
    b: f64,
}

deserialize_through!(Beta::new => Beta { a: f64, b: f64 });

impl Beta {
    /// Beta(a, b).
    ///
    /// # Errors
    /// Unless `a`, `b` and their sum are positive and finite.
    pub fn new(a: f64, b: f64) -> Result<Self, Error> {
        parameter("a", a).positive()?;
        parameter("b", b).positive()?;
        parameter("a + b", a + b).finite()?;
        Ok(Self { a, b })
    }

    /// The pseudo-count of successes.
    pub fn a(&self) -> f64 {
        self.a
    }

    /// The pseudo-count of failures.
    pub fn b(&self) -> f64 {
        self.b
    }

    /// The belief with this mean that is worth `strength` = a + b earlier trials.
    ///
    /// # Errors
    /// Unless `mean` is strictly between 0 and 1, and `strength` is positive and finite.
    pub fn from_mean_strength(mean: f64, strength: f64) -> Result<Self, Error> {
        parameter("mean", mean).fraction()?;
        parameter("strength", strength).positive()?;
        Self::new(mean * strength, (1.0 - mean) * strength)
    }

    /// For positive parameters that the crate has worked out itself.
    pub(crate) fn unchecked(a: f64, b: f64) -> Self {
        Self { a, b }
    }

    /// The distribution of 1 − p.
    pub(crate) fn mirrored(&self) -> Self {
        Self {
            a: self.b,
            b: self.a,
        }
    }
}

impl Univariate for Beta {
    fn support(&self) -> Interval {
        Interval::UNIT
    }

    fn mean(&self) -> Option<f64> {
        Some(self.a / (self.a + self.b))
    }

    fn variance(&self) -> Option<f64> {
        let strength = self.a + self.b;
        Some((self.a / strength) * (self.b / strength) / (strength + 1.0))
    }

    fn mode(&self) -> Option<f64> {
        let (a, b) = (self.a - 1.0, self.b - 1.0);
        if a > 0.0 && b > 0.0 {
            Some(a / (a + b))
        } else if (a < 0.0 && b < 0.0) || a == b {
            None
        } else {
            Some(f64::from(a > b))
        }
    }

    fn ln_density(&self, x: f64) -> f64 {
        let Self { a, b } = *self;
        if x.is_nan() {
            x
        } else if !Interval::UNIT.contains(x) {
            f64::NEG_INFINITY
        } else if a + b < 32.0 || x == 0.0 || x == 1.0 {
            times(a - 1.0, x.ln()) + times(b - 1.0, (-x).ln_1p()) - special::ln_beta(a, b)
        } else {
            let peak = ln_gamma_excess(a + b) - ln_gamma_excess(a) - ln_gamma_excess(b);
            peak - binomial_deviance(a, b, x) - (x * (1.0 - x)).ln()
        }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        match tail {
            _ if x.is_nan() => x,
            Tail::Lower => special::betainc(self.a, self.b, x.clamp(0.0, 1.0)),
            Tail::Upper => special::betaincc(self.a, self.b, x.clamp(0.0, 1.0)),
        }
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        let guess = match tail {
            Tail::Lower => special::betaincinv(self.a, self.b, probability),
            Tail::Upper => special::betainccinv(self.a, self.b, probability),
        };
        // The library's inverse can stop far from the root once a + b nears 1e15.
        let slack = 1e-13 * guess.min(1.0 - guess);
        let excess = |x| tail.sign() * (self.tail(tail, x) / probability - 1.0);
        let is_root = excess(guess).abs() < 1e-12
            || (excess((guess - slack).next_down()) <= 0.0
                && excess((guess + slack).next_up()) >= 0.0);
        if is_root {
            guess
        } else {
            search::invert(self, tail, probability, Interval::UNIT)
        }
    }

    fn sample(&self, rng: &mut dyn Rng) -> f64 {
        let ln_odds_against = random::ln_gamma(self.b, rng) - random::ln_gamma(self.a, rng);
        (1.0 + ln_odds_against.exp()).recip()
    }

    fn subtracted_from(&self, origin: f64) -> Option<Box<dyn Univariate>> {
        (origin == 1.0).then(|| Box::new(self.mirrored()) as _)
    }

    fn reciprocal_moments(&self) -> (Option<f64>, Option<f64>) {
        let odds = self.b / (self.a - 1.0);
        let variance = odds * (1.0 + odds) / (self.a - 2.0);
        (
            moment(self.a > 1.0, 1.0 + odds),
            moment(self.a > 2.0, variance),
        )
    }
}
