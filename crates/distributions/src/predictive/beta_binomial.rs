use rand::Rng;

use super::{count_tail, ln_average_over_peak, on_counts, summed_tail};
use crate::compare::order_probability;
use crate::continuous::Beta;
use crate::error::Result;
use crate::numeric::random;
use crate::numeric::special::ln_binomial_peak;
use crate::univariate::shape::Shape;
use crate::univariate::{Interval, Tail, Univariate};

/// The beta-binomial distribution: the successes in a number of trials.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Successes {
    pub(crate) belief: Beta,
    pub(crate) trials: f64,
}

impl Successes {
    /// The count at which the ratio of neighbouring probabilities passes one.
    fn turn(&self) -> f64 {
        let (a, b) = (self.belief.a() - 1.0, self.belief.b() - 1.0);
        let turn = (self.trials * a - b) / (a + b);
        if turn.is_nan() {
            return (0.5 * self.trials).floor();
        }
        turn.ceil().clamp(0.0, self.trials) + 0.0
    }

    pub(crate) fn shape(&self) -> Shape<'_, Self> {
        Shape::new(self, vec![self.turn()])
    }
}

impl Univariate for Successes {
    fn support(&self) -> Interval {
        Interval::new(0.0, self.trials)
    }

    fn is_discrete(&self) -> bool {
        true
    }

    fn mean(&self) -> Option<f64> {
        Some(self.trials * self.belief.mean()?)
    }

    fn variance(&self) -> Option<f64> {
        let strength = self.belief.a() + self.belief.b();
        Some(self.trials * (self.belief.variance()? * (strength + self.trials)))
    }

    fn mode(&self) -> Option<f64> {
        let (a, b) = (self.belief.a(), self.belief.b());
        if a + b > 2.0 {
            return Some(self.turn());
        }
        (a != b).then_some(if a > b { self.trials } else { 0.0 })
    }

    fn ln_density(&self, x: f64) -> f64 {
        on_counts(self.support(), x, || {
            let failures = self.trials - x;
            ln_binomial_peak(x, failures) + ln_average_over_peak(&self.belief, x, failures)
        })
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        count_tail(self.support(), tail, x, |count| {
            let (a, b, n) = (self.belief.a(), self.belief.b(), self.trials);
            let ratio = |k: f64| (n - k) / (k + 1.0) * ((a + k) / (b + (n - k - 1.0)));
            summed_tail(self, ratio, tail, count).unwrap_or_else(|| {
                // There are at most `count` successes when p is below this order statistic.
                let threshold = Beta::unchecked(count + 1.0, self.trials - count);
                order_probability(&self.belief, tail, &threshold)
            })
        })
    }

    fn hdr(&self, level: f64) -> Result<Vec<Interval>> {
        self.shape().hdr(level)
    }

    fn sample(&self, rng: &mut dyn Rng) -> f64 {
        random::binomial(self.trials, self.belief.sample(rng), rng)
    }
}
