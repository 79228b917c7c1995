use crate::check::parameter;
use crate::continuous::Pareto;
use crate::error::Result;
use crate::univariate::{Interval, Tail, Univariate, moment};

/// A uniform variate on [0, θ] when θ is Pareto: flat up to the scale, then a power law.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UniformPareto(pub(crate) Pareto);

impl UniformPareto {
    /// The probabilities of the flat part and of the rest.
    fn shares(&self) -> (f64, f64) {
        let shape = self.0.shape();
        (shape / (shape + 1.0), (shape + 1.0).recip())
    }
}

impl Univariate for UniformPareto {
    fn support(&self) -> Interval {
        Interval::POSITIVE
    }

    fn mean(&self) -> Option<f64> {
        Some(0.5 * self.0.mean()?)
    }

    fn variance(&self) -> Option<f64> {
        moment(
            true,
            self.0.variance()? / 3.0 + self.0.mean()?.powi(2) / 12.0,
        )
    }

    fn mode(&self) -> Option<f64> {
        None
    }

    fn ln_density(&self, x: f64) -> f64 {
        if x < 0.0 {
            return f64::NEG_INFINITY;
        }
        self.shares().0.ln() + self.0.ln_survival(x) - x.max(self.0.scale()).ln()
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        let (flat, rest) = self.shares();
        let below = (x / self.0.scale()).clamp(0.0, 1.0);
        let within_flat = if tail == Tail::Lower {
            below
        } else {
            1.0 - below
        };
        (flat * within_flat + rest * self.0.tail(tail, x)).clamp(0.0, 1.0)
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        let (flat, rest) = self.shares();
        match tail {
            Tail::Lower if probability <= flat => self.0.scale() * probability / flat,
            Tail::Lower => self
                .0
                .tail_quantile_unchecked(tail, (probability - flat) / rest),
            Tail::Upper if probability <= rest => {
                self.0.tail_quantile_unchecked(tail, probability / rest)
            }
            Tail::Upper => self.0.scale() * (1.0 - probability) / flat,
        }
    }

    fn hdr(&self, level: f64) -> Result<Vec<Interval>> {
        let upper = self.quantile(parameter("level", level).fraction()?)?;
        Ok(vec![Interval::new(0.0, upper)])
    }
}
