//! A parameter that has a prior of its own, and its coordinate on the whole line.

use conjugate_distributions::{Hyperprior, Interval, Link, StudentT};

use crate::error::{Error, ErrorKind, Result};
use crate::family::Family;

/// One parameter with an independent prior. Its coordinate is the parameter itself, its logarithm or
/// its logit, according to the bounds, so that the posterior has no edge.
pub(crate) struct Scalar {
    prior: Hyperprior,
    pub support: Interval,
    /// A change in the parameter that the rows would notice.
    unit: f64,
    coordinate: Coordinate,
}

/// What the coordinate is.
#[derive(Clone, Copy, PartialEq)]
enum Coordinate {
    /// The value, in units.
    Plain,
    /// A prior with heavy tails that is far narrower than the unit makes a spike with long shoulders, which no
    /// bell curve covers. In asinh of the distance from its centre, it is one bell.
    Spike(StudentT),
    /// The logarithm of the distance above a bound, or minus that of the distance below one.
    Above,
    Below,
    /// The logit of the place between two bounds.
    Between,
}

impl Coordinate {
    fn on(support: Interval) -> Self {
        match (support.lower.is_finite(), support.upper.is_finite()) {
            (false, false) => Self::Plain,
            (true, false) => Self::Above,
            (false, true) => Self::Below,
            (true, true) => Self::Between,
        }
    }
}

impl Scalar {
    pub fn weight(prior: Hyperprior, unit: f64) -> Self {
        let spike = prior.as_student().filter(|own| own.scale() < 0.05 * unit);
        Self {
            support: prior.support(),
            coordinate: match (Coordinate::on(prior.support()), spike) {
                (Coordinate::Plain, Some(spike)) => Coordinate::Spike(spike),
                (coordinate, _) => coordinate,
            },
            prior,
            unit,
        }
    }

    /// The dispersion under its given prior, cut to the positive numbers, or else under the default.
    pub fn dispersion(family: Family, given: Option<&Hyperprior>, unit: f64) -> Result<Self> {
        // The last two are stated for the spread 1/√x, whose Jacobian is the power −3/2.
        let default = move |x: f64| match family {
            Family::StudentT => -x.ln(),
            Family::NegativeBinomial => -1.5 * x.ln() - x.sqrt().recip(),
            _ => -1.5 * x.ln(),
        };
        let prior = match given {
            Some(prior) => prior.clone(),
            None => Hyperprior::improper(Interval::POSITIVE, default)?,
        };
        let support = Interval::new(prior.support().lower.max(0.0), prior.support().upper);
        if support.upper <= 0.0 {
            let message = "the prior on the dispersion must allow positive values";
            return Err(Error::new(ErrorKind::InvalidParameter, message));
        }
        Ok(Self {
            prior,
            support,
            unit,
            coordinate: Coordinate::on(support),
        })
    }

    pub fn is_proper(&self) -> bool {
        self.prior.is_proper()
    }

    /// Whether the value is not simply a multiple of the coordinate.
    pub fn is_curved(&self) -> bool {
        self.coordinate != Coordinate::Plain
    }

    pub fn value(&self, coordinate: f64) -> f64 {
        let (Interval { lower, upper }, width) = (self.support, self.support.width());
        match self.coordinate {
            Coordinate::Plain => self.unit * coordinate,
            Coordinate::Spike(spike) => spike.location() + spike.scale() * coordinate.sinh(),
            Coordinate::Above => lower + self.unit * coordinate.exp(),
            Coordinate::Below => upper - self.unit * (-coordinate).exp(),
            Coordinate::Between => lower + width * Link::Logit.invert(coordinate),
        }
    }

    /// The coordinate of `value`, or of a value a little inside the bounds if it is not.
    pub fn coordinate_near(&self, value: f64) -> f64 {
        let Interval { lower, upper } = self.support;
        let margin = 0.1 * self.unit.min(self.support.width());
        let ln_gap = |gap: f64| (if gap > 0.0 { gap } else { margin } / self.unit).ln();
        match self.coordinate {
            Coordinate::Plain => value / self.unit,
            Coordinate::Spike(spike) => ((value - spike.location()) / spike.scale()).asinh(),
            Coordinate::Above => ln_gap(value - lower),
            Coordinate::Below => -ln_gap(upper - value),
            Coordinate::Between => {
                ln_gap(value.min(upper) - lower) - ln_gap(upper - value.max(lower))
            }
        }
    }

    /// ln of the value's derivative in the coordinate.
    pub fn ln_slope(&self, coordinate: f64) -> f64 {
        let distance = coordinate.abs();
        match self.coordinate {
            Coordinate::Plain => self.unit.ln(),
            Coordinate::Spike(spike) => {
                (0.5 * spike.scale()).ln() + distance + (-2.0 * distance).exp().ln_1p()
            }
            Coordinate::Above => self.unit.ln() + coordinate,
            Coordinate::Below => self.unit.ln() - coordinate,
            Coordinate::Between => {
                self.support.width().ln() - distance - 2.0 * (-distance).exp().ln_1p()
            }
        }
    }

    /// The k for which the prior's mass above x falls as x to the power −k. It is zero or negative if
    /// that mass is infinite.
    pub fn tail_index(&self) -> f64 {
        let fall = (self.ln_prior(50.0) - self.ln_prior(60.0)) / 10.0;
        if self.support.upper.is_finite() || fall.is_nan() {
            return f64::INFINITY;
        }
        // Rounding lets a whole index be compared with the order of a moment.
        (fall * 1e6).round() / 1e6
    }

    /// ln of the coordinate's prior density.
    pub fn ln_prior(&self, coordinate: f64) -> f64 {
        self.prior.ln_density(self.value(coordinate)) + self.ln_slope(coordinate)
    }
}

/// The derivative of a log density and minus its second, by differences that are short beside its width.
pub(crate) fn slope_and_bend(ln_density: &dyn Fn(f64) -> f64, at: f64) -> (f64, f64) {
    let (middle, mut step) = (ln_density(at), 1e-3);
    loop {
        let (left, right) = (ln_density(at - step), ln_density(at + step));
        let bend = 2.0 * middle - left - right;
        if bend.abs() < 0.01 + 1e-10 * middle.abs() || step < 1e-13 * at.abs() + 1e-100 {
            return ((right - left) / (2.0 * step), bend / (step * step));
        }
        step /= 8.0;
    }
}
