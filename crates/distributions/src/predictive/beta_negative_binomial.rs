use rand::Rng;

use super::{count_tail, ln_average_over_peak, on_counts, summed_tail};
use crate::compare::order_probability;
use crate::continuous::Beta;
use crate::numeric::random;
use crate::numeric::special::ln_negative_binomial_peak;
use crate::univariate::{Interval, Tail, Univariate, moment};

/// The beta-negative-binomial distribution: the failures before a number of successes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Failures {
    pub(crate) belief: Beta,
    pub(crate) successes: f64,
}

/// Past this count the survival function is a pure power law, and quadrature runs out of floats.
const POWER_LAW: f64 = 1e120;

impl Univariate for Failures {
    fn support(&self) -> Interval {
        Interval::POSITIVE
    }

    fn is_discrete(&self) -> bool {
        true
    }

    fn mean(&self) -> Option<f64> {
        let (a, b) = (self.belief.a(), self.belief.b());
        moment(a > 1.0, self.successes * b / (a - 1.0))
    }

    fn variance(&self) -> Option<f64> {
        let (a, b) = (self.belief.a(), self.belief.b());
        let inflation = (1.0 + b / (a - 1.0)) * ((self.successes + a - 1.0) / (a - 2.0));
        moment(a > 2.0, self.mean()? * inflation)
    }

    fn mode(&self) -> Option<f64> {
        let (a, b) = (self.belief.a(), self.belief.b());
        let beyond = (self.successes - 1.0) * (b - 1.0) / (a + 1.0);
        let falls_at_once = self.successes <= 1.0 || beyond <= 1.0;
        moment(
            true,
            if falls_at_once {
                0.0
            } else {
                beyond.ceil() - 1.0
            },
        )
    }

    fn ln_density(&self, x: f64) -> f64 {
        on_counts(self.support(), x, || {
            ln_negative_binomial_peak(self.successes, x)
                + ln_average_over_peak(&self.belief, self.successes, x)
        })
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        count_tail(self.support(), tail, x, |count| {
            if count > POWER_LAW {
                let ln_decay = -self.belief.a() * (count / POWER_LAW).ln();
                let passed = -self.survival(POWER_LAW) * ln_decay.exp_m1();
                return (self.tail(tail, POWER_LAW) + tail.sign() * passed).max(0.0);
            }
            let (a, b, r) = (self.belief.a(), self.belief.b(), self.successes);
            let ratio = |k: f64| (r + k) / (k + 1.0) * ((b + k) / (a + b + r + k));
            summed_tail(self, ratio, tail, count).unwrap_or_else(|| {
                // There are at most `count` failures when p is above this order statistic.
                let threshold = Beta::unchecked(self.successes, count + 1.0);
                order_probability(&self.belief, tail.opposite(), &threshold)
            })
        })
    }

    fn sample(&self, rng: &mut dyn Rng) -> f64 {
        let ln_odds_against =
            random::ln_gamma(self.belief.b(), rng) - random::ln_gamma(self.belief.a(), rng);
        let mean = (ln_odds_against + random::ln_gamma(self.successes, rng)).exp();
        random::poisson(mean, rng)
    }
}
