//! The line on which two groups' values have one difference, or one ratio.

use conjugate_distributions::Link;

use crate::counts::law::{Law, softplus};

/// The upper group's value is slope · x + shift when the lower's is x.
///
/// Groups without events can be thousands of powers of ten apart, so it is kept in logarithms too.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) slope: f64,
    pub(super) shift: f64,
    ln_slope: f64,
    pub(super) ln_shift: f64,
    /// ln(1 − shift) for proportions, and zero for rates.
    pub(super) ln_room: f64,
    /// For a ratio, ln of how fast ln slope moves with the table's own variable.
    pub(super) ln_speed: f64,
}

/// A point of a line. Each pair is of the lower group's value and then the upper's.
pub(super) struct Place {
    pub(super) ln_values: [f64; 2],
    /// ln(1 − value) for proportions, and zero for rates.
    pub(super) ln_rests: [f64; 2],
    /// It turns a density of the two links into one of z and the table's own variable.
    pub(super) ln_jacobian: f64,
}

impl Line {
    pub(super) const LEVEL: Self = Self {
        slope: 1.0,
        shift: 0.0,
        ln_slope: 0.0,
        ln_shift: f64::NEG_INFINITY,
        ln_room: 0.0,
        ln_speed: 0.0,
    };

    /// The difference whose link is `w`.
    pub(super) fn difference<L: Law>(w: f64) -> Self {
        let ln_room = if L::LINK == Link::Logit {
            -softplus(w)
        } else {
            0.0
        };
        Self {
            shift: (w + ln_room).min(300.0).exp(),
            ln_shift: w + ln_room,
            ln_room,
            ..Self::LEVEL
        }
    }

    /// The ratio 1 + exp(`w`).
    pub(super) fn ratio(w: f64) -> Self {
        Self {
            slope: softplus(w).min(300.0).exp(),
            ln_slope: softplus(w),
            ln_speed: -softplus(-w),
            ..Self::LEVEL
        }
    }

    pub(super) fn is_ratio(&self) -> bool {
        self.ln_shift == f64::NEG_INFINITY
    }

    /// Where the lower value is as far as it can reach times the logistic of `z`, or for a rate e^z.
    pub(super) fn place<L: Law>(&self, z: f64) -> Place {
        let ln_sum = |a: f64, b: f64| a.max(b) + (-(a - b).abs()).exp().ln_1p();
        let (is_bounded, is_ratio) = (L::LINK == Link::Logit, self.is_ratio());
        let ln_reach = self.ln_room - self.ln_slope;
        let ln_unreached = if is_ratio {
            self.ln_speed
        } else {
            self.ln_shift
        };
        let (ln_left, ln_rest) = if is_bounded {
            let ln_left = -softplus(z);
            (ln_left, ln_sum(ln_unreached, ln_reach + ln_left))
        } else {
            (0.0, 0.0)
        };
        let ln_x = ln_reach + z + ln_left;
        // The upper value's distance from 1 cancels out of the Jacobian. It must do so on paper,
        // since beside a pole at 1 its logarithm dwarfs every other term.
        let (ln_y, ln_jacobian) = if is_ratio {
            (z + ln_left, self.ln_speed - ln_rest)
        } else {
            let ln_y = ln_sum(ln_x, self.ln_shift);
            (ln_y, self.ln_shift - ln_y - ln_rest)
        };
        Place {
            ln_values: [ln_x, ln_y],
            ln_rests: [ln_rest, self.ln_room + ln_left],
            ln_jacobian,
        }
    }
}
