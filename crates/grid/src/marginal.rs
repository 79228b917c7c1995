use std::fmt;

use crate::Error;
use crate::axis::Nodes;
use crate::quadrature::peak;

/// Points in the polynomial that interpolates the density, whose error is O(step⁶).
const STENCIL: usize = 6;

/// Three-point Gauss–Legendre on [0, 1], as (node, weight): exact for that polynomial.
const GAUSS: [(f64, f64); 3] = [
    (0.112_701_665_379_258_31, 5.0 / 18.0),
    (0.5, 8.0 / 18.0),
    (0.887_298_334_620_741_7, 5.0 / 18.0),
];

/// The posterior of one parameter, with the others integrated out.
///
/// Moments are sums over the points. The density, cdf and quantiles between points come from
/// local polynomials of degree five.
///
/// ```
/// use conjugate_grid::{Axis, Grid};
///
/// let posterior = Grid::new([Axis::linear(0.0, 40.0)?])?.posterior(|_| 0.0, |p| -p[0])?;
/// let wait = &posterior.marginals()[0];
/// assert!((wait.median() - 2.0_f64.ln()).abs() < 1e-7);
/// let curve: Vec<_> = wait.points().iter().zip(wait.densities()).collect();
/// # Ok::<(), conjugate_grid::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Marginal {
    nodes: Nodes,
    /// The mass per step at each point.
    heights: Vec<f64>,
    densities: Vec<f64>,
    /// The mass between each point and the next.
    masses: Vec<f64>,
    /// The mass below and above each point, each summed from its own end to keep small tails.
    below: Vec<f64>,
    above: Vec<f64>,
    mean: f64,
    sd: f64,
}

impl Marginal {
    pub(crate) fn new(nodes: Nodes, shares: &[f64], weights: &[f64]) -> Self {
        let heights: Vec<f64> = shares
            .iter()
            .zip(weights)
            .map(|(share, weight)| share / weight)
            .collect();
        let densities = (heights.iter().zip(&nodes.ln_widths))
            .map(|(height, ln_width)| (height.ln() - ln_width).exp())
            .collect();

        // Sums about the peak keep their digits at a large offset; `hypot` cannot overflow.
        let origin = nodes.values[peak(shares)];
        let weighted = || nodes.values.iter().zip(shares);
        let mean = origin
            + weighted()
                .map(|(value, share)| share * (value - origin))
                .sum::<f64>();
        let sd = weighted().fold(0.0_f64, |sd, (value, share)| {
            sd.hypot(share.sqrt() * (value - mean))
        });

        let masses: Vec<f64> = (0..nodes.len() - 1)
            .map(|i| area(&heights, i, 1.0).max(0.0))
            .collect();
        let below = running_total(masses.iter());
        let mut above = running_total(masses.iter().rev());
        above.reverse();
        Self {
            nodes,
            heights,
            densities,
            masses,
            below,
            above,
            mean,
            sd,
        }
    }

    /// The parameter's values on the grid, in increasing order.
    pub fn points(&self) -> &[f64] {
        &self.nodes.values
    }

    /// The density at each of the [`points`](Self::points), per unit of the parameter.
    pub fn densities(&self) -> &[f64] {
        &self.densities
    }

    /// The density at any value; zero outside the bounds, and NaN only for NaN.
    pub fn density(&self, value: f64) -> f64 {
        if value < self.lower() || value > self.upper() {
            return 0.0;
        }
        let (step, fraction) = self.locate(value);
        let height = interpolate(&self.heights, step, fraction).clamp(0.0, f64::INFINITY);
        (height.ln() - self.nodes.ln_width(value)).exp()
    }

    /// The mean.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The standard deviation.
    pub fn sd(&self) -> f64 {
        self.sd
    }

    /// The variance.
    pub fn variance(&self) -> f64 {
        self.sd * self.sd
    }

    /// The value with half the mass on each side.
    pub fn median(&self) -> f64 {
        self.invert(0.5)
    }

    /// Where the density is highest, from a parabola through its logarithm at the best three points.
    pub fn mode(&self) -> f64 {
        let best = peak(&self.densities);
        if let Some(&[before, at, after]) = self.densities.get(best.wrapping_sub(1)..best + 2) {
            let (rise, fall) = ((at / before).ln(), (at / after).ln());
            let offset = 0.5 * (rise - fall) / (rise + fall);
            if offset.is_finite() {
                return self.nodes.value_at(best as f64 + offset);
            }
        }
        self.nodes.values[best]
    }

    /// P(θ ≤ `value`); NaN only for NaN.
    pub fn cdf(&self, value: f64) -> f64 {
        let (below, above) = self.split(value);
        below / (below + above)
    }

    /// P(θ > `value`); NaN only for NaN.
    pub fn survival(&self, value: f64) -> f64 {
        let (below, above) = self.split(value);
        above / (below + above)
    }

    /// The value with this much of the mass below it. 0 and 1 give the bounds.
    ///
    /// # Errors
    /// Unless `0 ≤ probability ≤ 1`.
    pub fn quantile(&self, probability: f64) -> Result<f64, Error> {
        match probability {
            0.0 => Ok(self.lower()),
            1.0 => Ok(self.upper()),
            0.0..1.0 => Ok(self.invert(probability)),
            _ => Err(Error::invalid(format!(
                "a probability must be from 0 to 1, but is {probability:?}"
            ))),
        }
    }

    /// The interval that holds `level` of the mass and leaves equal tails, as `[lower, upper]`.
    ///
    /// # Errors
    /// Unless `0 < level < 1`.
    pub fn interval(&self, level: f64) -> Result<[f64; 2], Error> {
        if !(level > 0.0 && level < 1.0) {
            return Err(Error::invalid(format!(
                "a level must be between 0 and 1, but is {level:?}"
            )));
        }
        Ok([
            self.invert((1.0 - level) / 2.0),
            self.invert((1.0 + level) / 2.0),
        ])
    }

    fn lower(&self) -> f64 {
        self.nodes.values[0]
    }

    fn upper(&self) -> f64 {
        self.nodes.values[self.masses.len()]
    }

    /// The step that holds a value, and how far along it the value is.
    fn locate(&self, value: f64) -> (usize, f64) {
        let position = self.nodes.position_of(value);
        let step = (position as usize).min(self.masses.len() - 1);
        (step, position - step as f64)
    }

    /// The mass below and above a value.
    fn split(&self, value: f64) -> (f64, f64) {
        if value <= self.lower() {
            return (0.0, 1.0);
        }
        if value >= self.upper() {
            return (1.0, 0.0);
        }
        let (step, fraction) = self.locate(value);
        let part = area(&self.heights, step, fraction).clamp(0.0, self.masses[step]);
        (
            self.below[step] + part,
            self.above[step + 1] + (self.masses[step] - part),
        )
    }

    fn invert(&self, probability: f64) -> f64 {
        let target = probability * self.below[self.masses.len()];
        let step = self
            .below
            .partition_point(|&mass| mass < target)
            .saturating_sub(1);
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..f64::MANTISSA_DIGITS {
            let middle = f64::midpoint(low, high);
            if self.below[step] + area(&self.heights, step, middle) < target {
                low = middle;
            } else {
                high = middle;
            }
        }
        self.nodes.value_at(step as f64 + high)
    }
}

impl fmt::Debug for Marginal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Marginal")
            .field("points", &self.nodes.len())
            .field("mean", &self.mean)
            .field("sd", &self.sd)
            .finish_non_exhaustive()
    }
}

/// Lagrange's polynomial through the heights around a step, at a fraction of that step.
fn interpolate(heights: &[f64], step: usize, fraction: f64) -> f64 {
    let first = step
        .saturating_sub(STENCIL / 2 - 1)
        .min(heights.len() - STENCIL);
    let position = (step - first) as f64 + fraction;
    let basis = |i: usize| -> f64 {
        let others = (0..STENCIL).filter(|&j| j != i);
        others
            .map(|j| (position - j as f64) / (i as f64 - j as f64))
            .product()
    };
    (0..STENCIL).map(|i| heights[first + i] * basis(i)).sum()
}

/// The mass in the first `fraction` of a step.
fn area(heights: &[f64], step: usize, fraction: f64) -> f64 {
    let term = |&(node, weight): &(f64, f64)| weight * interpolate(heights, step, node * fraction);
    fraction * GAUSS.iter().map(term).sum::<f64>()
}

fn running_total<'a>(masses: impl Iterator<Item = &'a f64>) -> Vec<f64> {
    let totals = masses.scan(0.0, |total, mass| {
        *total += mass;
        Some(*total)
    });
    std::iter::once(0.0).chain(totals).collect()
}
