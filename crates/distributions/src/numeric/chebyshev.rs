//! Polynomial interpolation at Chebyshev points.

use std::array::from_fn;
use std::f64::consts::PI;
use std::sync::LazyLock;

/// The number of points, and of coefficients.
pub(crate) const ORDER: usize = 20;

/// Tⱼ at each point, with the points in increasing order.
static BASIS: LazyLock<[[f64; ORDER]; ORDER]> = LazyLock::new(|| {
    let angle = |point: usize| PI * ((ORDER - point) as f64 - 0.5) / ORDER as f64;
    from_fn(|degree| from_fn(|point| (degree as f64 * angle(point)).cos()))
});

/// A Chebyshev series on the interval from `low` to `high`.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub(crate) low: f64,
    pub(crate) high: f64,
    coefficients: [f64; ORDER],
}

impl Series {
    /// Where a function must be known, in increasing order. The ends are not among them.
    pub(crate) fn points(low: f64, high: f64) -> [f64; ORDER] {
        BASIS[1].map(|x| low.midpoint(high) + 0.5 * (high - low) * x)
    }

    /// The series that takes these values at the [`points`](Self::points).
    pub(crate) fn through(low: f64, high: f64, values: &[f64; ORDER]) -> Self {
        let mut coefficients = BASIS.each_ref().map(|row| {
            let products = row.iter().zip(values).map(|(basis, value)| basis * value);
            products.sum::<f64>() * 2.0 / ORDER as f64
        });
        coefficients[0] *= 0.5;
        Self {
            low,
            high,
            coefficients,
        }
    }

    /// The size of the last terms, which is about that of all that are left out.
    pub(crate) fn error(&self) -> f64 {
        self.coefficients[ORDER - 2..].iter().map(|c| c.abs()).sum()
    }

    pub(crate) fn at(&self, x: f64) -> f64 {
        self.at_each([x])[0]
    }

    /// The same in powers, which are quicker. They lose digits unless the [`error`](Self::error) is small.
    pub(crate) fn polynomial(&self) -> Polynomial {
        // This is Clenshaw's recurrence, on polynomials instead of numbers.
        let (mut last, mut before) = ([0.0; ORDER], [0.0; ORDER]);
        for (degree, coefficient) in self.coefficients.iter().enumerate().rev() {
            let factor = if degree == 0 { 1.0 } else { 2.0 };
            let next = from_fn(|power| match power {
                0 => coefficient - before[0],
                _ => factor * last[power - 1] - before[power],
            });
            (last, before) = (next, last);
        }
        Polynomial {
            middle: self.low.midpoint(self.high),
            stretch: 2.0 / (self.high - self.low),
            coefficients: last,
        }
    }

    /// Clenshaw's recurrence, on several points at once so that none waits for its last step.
    pub(crate) fn at_each<const N: usize>(&self, points: [f64; N]) -> [f64; N] {
        let (middle, stretch) = (self.low.midpoint(self.high), 4.0 / (self.high - self.low));
        let doubled = points.map(|x| (x - middle) * stretch);
        let (mut last, mut before) = ([0.0; N], [0.0; N]);
        for coefficient in self.coefficients[1..].iter().rev() {
            for i in 0..N {
                (last[i], before[i]) = (coefficient - before[i] + doubled[i] * last[i], last[i]);
            }
        }
        from_fn(|i| self.coefficients[0] - before[i] + 0.5 * doubled[i] * last[i])
    }
}

/// A [`Series`] in powers of the distance from its middle.
#[derive(Clone, Debug)]
pub(crate) struct Polynomial {
    middle: f64,
    stretch: f64,
    coefficients: [f64; ORDER],
}

impl Polynomial {
    /// Estrin's scheme, whose products do not wait long for each other.
    #[inline(always)]
    pub(crate) fn at(&self, x: f64) -> f64 {
        let t = (x - self.middle) * self.stretch;
        let (square, c) = (t * t, &self.coefficients);
        let (fourth, eighth) = (square * square, (square * square) * (square * square));
        // The even and the odd powers take the same steps, so one vector instruction serves both.
        let [even, odd] = from_fn(|first| {
            let pair = |power: usize| c[first + power] + square * c[first + power + 2];
            let four = |power: usize| pair(power) + fourth * pair(power + 4);
            four(0) + eighth * (four(8) + eighth * pair(16))
        });
        even + t * odd
    }
}
