//! A binomial or Poisson count whose parameter is known by a table.

use conjugate_distributions::{
    Beta, Gamma, Interval, Tabulated, Tail, Univariate, probability_greater, scan,
};

use crate::{Answer, Result};

#[derive(Debug)]
pub(super) struct Total {
    parameter: Tabulated,
    next: f64,
    is_binomial: bool,
}

impl Total {
    pub(super) fn successes(parameter: Tabulated, next: f64) -> Self {
        Self {
            parameter,
            next,
            is_binomial: true,
        }
    }

    pub(super) fn events(parameter: Tabulated, next: f64) -> Self {
        Self {
            parameter,
            next,
            is_binomial: false,
        }
    }

    /// The count is at most `count` when the parameter is below a draw from this.
    fn threshold(&self, count: f64, trials: f64) -> Result<Answer> {
        Ok(match self.is_binomial {
            true => Box::new(Beta::new(count + 1.0, trials - count)?),
            false => Box::new(Gamma::new(count + 1.0, self.next)?),
        })
    }

    /// As a function of the parameter, the probability of `count` is a multiple of a threshold's density.
    fn ln_probability(&self, count: f64) -> Result<f64> {
        let likelihood = self.threshold(count, self.next + 1.0)?;
        let hints = Vec::from_iter(likelihood.mean());
        let ln_mean = (self.parameter).ln_expectation(&hints, |x| Ok(likelihood.ln_density(x)))?;
        Ok(ln_mean - (self.next + f64::from(self.is_binomial)).ln())
    }
}

impl Univariate for Total {
    fn support(&self) -> Interval {
        Interval::new(0.0, self.next * self.parameter.support().upper)
    }

    fn is_discrete(&self) -> bool {
        true
    }

    fn mean(&self) -> Option<f64> {
        Some(self.next * self.parameter.mean()?)
    }

    fn variance(&self) -> Option<f64> {
        let (mean, variance) = (self.parameter.mean()?, self.parameter.variance()?);
        let noise = mean - f64::from(self.is_binomial) * (mean * mean + variance);
        Some(self.next * (noise + self.next * variance))
    }

    fn mode(&self) -> Option<f64> {
        scan::mode(self)
    }

    fn hdr(&self, level: f64) -> Result<Vec<Interval>> {
        scan::hdr(self, level)
    }

    fn ln_density(&self, x: f64) -> f64 {
        if x.is_nan() {
            return x;
        }
        if !self.support().contains(x) || x.fract() != 0.0 {
            return f64::NEG_INFINITY;
        }
        self.ln_probability(x)
            .map_or(f64::NEG_INFINITY, |ln| ln.min(0.0))
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        if x.is_nan() {
            return x;
        }
        // Past this count, its noise is nothing beside the doubt about the parameter.
        if !self.is_binomial && x > 1e18 {
            return self.parameter.tail(tail, x / self.next);
        }
        let threshold = self.threshold(x.floor(), self.next);
        let probability = threshold.and_then(|threshold| match tail {
            Tail::Lower => probability_greater(&threshold, &self.parameter),
            Tail::Upper => probability_greater(&self.parameter, &threshold),
        });
        // There is no threshold outside the support.
        probability.unwrap_or(f64::from((x < 0.0) == (tail == Tail::Upper)))
    }
}
