use rand::Rng;

use super::odds_tail;
use crate::continuous::{Beta, Gamma};
use crate::numeric::random;
use crate::numeric::special::{ln_beta, ln_rising, times};
use crate::univariate::{Interval, Tail, Univariate, moment};

/// The generalised beta prime distribution: X^power / unit is the odds of a Beta variate.
///
/// It is Lomax when the Beta's a is 1, and Burr when the power is not 1 as well.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BetaPrime {
    beta: Beta,
    unit: f64,
    power: f64,
}

impl BetaPrime {
    /// The distribution of a Gamma(`shape`, λ) variate when λ follows `belief`.
    pub(crate) fn compound(shape: f64, belief: &Gamma) -> Self {
        Self {
            beta: Beta::unchecked(shape, belief.shape()),
            unit: belief.rate(),
            power: 1.0,
        }
    }

    /// The distribution of 1/X.
    pub(crate) fn reciprocal(self) -> Self {
        Self {
            beta: self.beta.mirrored(),
            unit: self.unit.recip(),
            ..self
        }
    }

    /// The distribution of X^(1/degree).
    pub(crate) fn root(self, degree: f64) -> Self {
        let power = self.power * degree;
        Self { power, ..self }
    }

    fn odds(&self, x: f64) -> f64 {
        x.powf(self.power) / self.unit
    }

    fn at_odds(&self, odds: f64) -> f64 {
        (odds * self.unit).powf(self.power.recip())
    }

    /// ln E[odds^order], if it is finite.
    fn ln_odds_moment(&self, order: f64) -> Option<f64> {
        let (a, b) = (self.beta.a(), self.beta.b());
        (order < b).then(|| ln_rising(a, order) - ln_rising(b - order, order))
    }
}

impl Univariate for BetaPrime {
    fn support(&self) -> Interval {
        Interval::POSITIVE
    }

    fn mean(&self) -> Option<f64> {
        let (a, b) = (self.beta.a(), self.beta.b());
        if self.power == 1.0 {
            return moment(b > 1.0, self.unit * a / (b - 1.0));
        }
        let order = self.power.recip();
        moment(
            true,
            (order * self.unit.ln() + self.ln_odds_moment(order)?).exp(),
        )
    }

    fn variance(&self) -> Option<f64> {
        let (a, b) = (self.beta.a(), self.beta.b());
        let order = self.power.recip();
        let ln_square = self.ln_odds_moment(2.0 * order)?;
        let relative = if self.power == 1.0 {
            (a + b - 1.0) / (a * (b - 2.0))
        } else {
            (ln_square - 2.0 * self.ln_odds_moment(order)?)
                .exp_m1()
                .max(0.0)
        };
        moment(true, self.mean()?.powi(2) * relative)
    }

    fn mode(&self) -> Option<f64> {
        let rise = (self.beta.a() * self.power - 1.0).max(0.0);
        moment(
            true,
            self.at_odds(rise / (self.beta.b() * self.power + 1.0)),
        )
    }

    fn ln_density(&self, x: f64) -> f64 {
        if x < 0.0 || x == f64::INFINITY {
            return f64::NEG_INFINITY;
        }
        let odds = self.odds(x);
        let beta = if odds <= 1.0 {
            self.beta
        } else {
            self.beta.mirrored()
        };
        let p = if odds <= 1.0 { odds } else { 1.0 } / (1.0 + odds);
        if p.is_normal() {
            return beta.ln_density(p) + (p * (1.0 - p)).ln() + self.power.ln() - x.ln();
        }
        // This far out, the density is a pure power law.
        let exponent = if odds <= 1.0 { beta.a() } else { -beta.a() };
        times(exponent * self.power - 1.0, x.ln()) - exponent * self.unit.ln() + self.power.ln()
            - ln_beta(beta.a(), beta.b())
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        odds_tail(&self.beta, tail, if x < 0.0 { 0.0 } else { self.odds(x) })
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        let p = self.beta.tail_quantile_unchecked(tail, probability);
        let complement = if p <= 0.5 {
            1.0 - p
        } else {
            self.beta
                .mirrored()
                .tail_quantile_unchecked(tail.opposite(), probability)
        };
        self.at_odds(p / complement)
    }

    fn sample(&self, rng: &mut dyn Rng) -> f64 {
        let ln_odds = random::ln_gamma(self.beta.a(), rng) - random::ln_gamma(self.beta.b(), rng);
        ((ln_odds + self.unit.ln()) / self.power).exp()
    }
}
