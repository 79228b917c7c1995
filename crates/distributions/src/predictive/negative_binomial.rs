use rand::Rng;

use super::{count_tail, odds_tail, on_counts};
use crate::continuous::{Beta, Gamma};
use crate::numeric::random;
use crate::numeric::special::{binomial_deviance, ln_negative_binomial_peak};
use crate::univariate::{Interval, Tail, Univariate, moment};

/// The negative binomial distribution: the Poisson events in an exposure.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Events {
    pub(crate) belief: Gamma,
    pub(crate) exposure: f64,
}

impl Events {
    /// The exposure to come, as a multiple of that behind the belief.
    fn reach(&self) -> f64 {
        self.exposure / self.belief.rate()
    }
}

impl Univariate for Events {
    fn support(&self) -> Interval {
        Interval::POSITIVE
    }

    fn is_discrete(&self) -> bool {
        true
    }

    fn mean(&self) -> Option<f64> {
        moment(true, self.belief.mean()? * self.exposure)
    }

    fn variance(&self) -> Option<f64> {
        moment(true, self.mean()? * (1.0 + self.reach()))
    }

    fn mode(&self) -> Option<f64> {
        moment(
            true,
            ((self.belief.mode()? * self.exposure).ceil() - 1.0).max(0.0),
        )
    }

    fn ln_density(&self, x: f64) -> f64 {
        on_counts(self.support(), x, || {
            let (shape, reach) = (self.belief.shape(), self.reach());
            let deviance = if reach <= 1.0 {
                binomial_deviance(x, shape, reach / (1.0 + reach))
            } else {
                binomial_deviance(shape, x, (1.0 + reach).recip())
            };
            ln_negative_binomial_peak(shape, x) - deviance
        })
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        count_tail(self.support(), tail, x, |count| {
            let threshold = Beta::unchecked(count + 1.0, self.belief.shape());
            odds_tail(&threshold, tail.opposite(), self.reach())
        })
    }

    fn sample(&self, rng: &mut dyn Rng) -> f64 {
        random::poisson(self.belief.sample(rng) * self.exposure, rng)
    }
}
