use rand::Rng;

use super::BetaPrime;
use crate::continuous::StudentT;
use crate::error::Result;
use crate::numeric::special::ln_growth;
use crate::univariate::shape::Shape;
use crate::univariate::{Interval, Tail, Univariate};

/// The distribution of unit · exp(Y), for a Y with so heavy a tail that there is no mean.
#[derive(Clone, Debug)]
pub(crate) struct Exponentiated<D> {
    logarithm: D,
    unit: f64,
    /// Where the density turns, ending with its peak.
    turns: Vec<f64>,
}

impl Exponentiated<BetaPrime> {
    /// The log-Lomax distribution, whose density falls from `minimum` on.
    pub(crate) fn above(minimum: f64, lomax: BetaPrime) -> Self {
        Self {
            logarithm: lomax,
            unit: minimum,
            turns: vec![minimum],
        }
    }
}

impl Exponentiated<StudentT> {
    /// The log-t distribution. Its density has a pole at zero, usually of no mass to speak of, so
    /// the hump is taken as the mode when there is one.
    pub(crate) fn student(t: StudentT) -> Self {
        // The turns are the roots of z² + (dof + 1) z + dof · scale², with z = ln x − location.
        let (half, product) = (0.5 * (t.dof() + 1.0), t.dof() * t.scale().powi(2));
        let valley = -half - (half * half - product).sqrt();
        let turns = if valley.is_nan() {
            vec![0.0]
        } else {
            [valley, product / valley]
                .map(|z| (t.location() + z).exp().min(f64::MAX))
                .to_vec()
        };
        Self {
            logarithm: t,
            unit: 1.0,
            turns,
        }
    }
}

impl<D> Exponentiated<D> {
    fn logarithm_at(&self, x: f64) -> f64 {
        if x <= 0.0 {
            f64::NEG_INFINITY
        } else if x < self.unit {
            (x / self.unit).ln()
        } else {
            ln_growth(self.unit, x - self.unit)
        }
    }
}

impl<D: Univariate> Univariate for Exponentiated<D> {
    fn support(&self) -> Interval {
        Interval::new(
            self.unit * self.logarithm.support().lower.exp(),
            f64::INFINITY,
        )
    }

    fn mean(&self) -> Option<f64> {
        None
    }

    fn variance(&self) -> Option<f64> {
        None
    }

    fn mode(&self) -> Option<f64> {
        self.turns.last().copied()
    }

    fn ln_density(&self, x: f64) -> f64 {
        if x < self.support().lower {
            f64::NEG_INFINITY
        } else if x == 0.0 {
            // The pole counts only if floats reach into it.
            self.ln_density(f64::MIN_POSITIVE)
        } else {
            self.logarithm.ln_density(self.logarithm_at(x)) - x.ln()
        }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        self.logarithm.tail(tail, self.logarithm_at(x))
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        self.unit
            * self
                .logarithm
                .tail_quantile_unchecked(tail, probability)
                .exp()
    }

    fn hdr(&self, level: f64) -> Result<Vec<Interval>> {
        Shape::new(self, self.turns.clone()).hdr(level)
    }

    fn sample(&self, rng: &mut dyn Rng) -> f64 {
        self.unit * self.logarithm.sample(rng).exp()
    }
}
