//! A costly density, computed once and then read from a table.

mod answers;
pub(crate) mod axis;
mod fit;
mod lattice;
mod survey;

use std::sync::OnceLock;

use axis::{Opening, Stretch};

use crate::check::{parameter, shown};
use crate::error::{Error, ErrorKind, Result};
use crate::numeric::chebyshev::Series;
use crate::numeric::quadrature::UNIT_RULE;
use crate::univariate::{Interval, Tail, Univariate};

/// The probability that one panel of a table may misplace.
const TOLERANCE: f64 = 1e-10;

/// The quadrature rule is exact to the last digits while a log density travels this far.
const CELL_VARIATION: f64 = 8.0;

/// A continuous distribution known by its log density, which need not be normalised.
///
/// The density is evaluated about a hundred times, and kept as piecewise Chebyshev series on a
/// stretched axis. Every answer after that takes microseconds. Probabilities are accurate to
/// [`error`](Self::error), usually 1e-10. Tails below 1e-15 are extrapolated.
///
/// # Example
/// ```
/// use conjugate_distributions::{Interval, Tabulated, Univariate};
///
/// // x² e⁻ˣ is a Gamma(3, 1) density times 2.
/// let table = Tabulated::new(Interval::POSITIVE, &[1.0], |x| Ok(2.0 * x.ln() - x))?;
/// assert!((table.ln_integral() - 2f64.ln()).abs() < 1e-10);
/// assert!((table.median() - 2.674_060_313_723_56).abs() < 1e-9);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tabulated {
    opening: Opening,
    stretch: Stretch,
    /// The log density of t, plus `ln_total`.
    panels: Vec<Series>,
    ln_total: f64,
    cells: Vec<Cell>,
    /// In each tail, the log density of t where the panels end, and how fast it falls there.
    ends: [OnceLock<(f64, f64)>; 2],
    ln_integral: f64,
    error: f64,
    moments: OnceLock<(Option<f64>, Option<f64>)>,
    turns: OnceLock<Vec<f64>>,
    /// In each tail, the last two t whose density is trusted.
    trusted: [OnceLock<[f64; 2]>; 2],
}

/// A part of a panel that one quadrature rule can integrate.
#[derive(Clone, Copy, Debug)]
struct Cell {
    panel: usize,
    low: f64,
    high: f64,
    mass: f64,
    below: f64,
    above: f64,
}

impl Tabulated {
    /// The distribution on `support` whose density is proportional to exp(`ln_density`).
    ///
    /// The search for its mass starts from the `hints`. One anywhere on a peak's slopes is enough,
    /// but peaks with a deep valley between them need one each. An error from `ln_density` is
    /// passed over where there is no mass.
    ///
    /// # Errors
    /// If the integral is infinite, no hint has any density, or `ln_density` fails or is NaN where
    /// it matters.
    pub fn new(
        support: Interval,
        hints: &[f64],
        ln_density: impl Fn(f64) -> Result<f64>,
    ) -> Result<Self> {
        Self::within(TOLERANCE, support, hints, ln_density)
    }

    /// As [`new`](Self::new), for a density that is itself known only to this `tolerance`.
    ///
    /// # Errors
    /// As for [`new`](Self::new), and if `tolerance` is not strictly between 0 and 1.
    pub fn within(
        tolerance: f64,
        support: Interval,
        hints: &[f64],
        ln_density: impl Fn(f64) -> Result<f64>,
    ) -> Result<Self> {
        Self::to_depth(survey::DEPTH, tolerance, support, hints, &ln_density)
    }

    /// The same, with tails that are extrapolated once their logarithm is below −`depth`.
    pub(crate) fn to_depth(
        depth: f64,
        tolerance: f64,
        support: Interval,
        hints: &[f64],
        ln_density: &dyn Fn(f64) -> Result<f64>,
    ) -> Result<Self> {
        parameter("tolerance", tolerance).fraction()?;
        let opening = Opening::of(support)?;
        let opened = hints.iter().map(|&x| opening.open(x));
        let hints: Vec<f64> = opened.filter(|u| u.abs() < 1e140).collect();
        let ln_density = |u| opened_ln_density(opening, &ln_density, u);
        let fit = fit::fit(&ln_density, &hints, tolerance, depth)?;

        let mut cells = Vec::new();
        for (index, panel) in fit.panels.iter().enumerate() {
            let Series { low, high, .. } = panel.series;
            let count = (panel.variation / CELL_VARIATION).ceil().clamp(2.0, 64.0);
            let edge = |step: u32| low + (high - low) * f64::from(step) / count;
            cells.extend((0..count as u32).map(|step| Cell {
                panel: index,
                low: edge(step),
                high: edge(step + 1),
                mass: integral(&panel.series, edge(step), edge(step + 1)),
                below: 0.0,
                above: 0.0,
            }));
        }
        let total: f64 = cells.iter().map(|cell| cell.mass).sum();
        parameter("the integral of the density", total).positive()?;
        let (mut below, mut above) = (0.0, 0.0);
        for cell in &mut cells {
            cell.mass /= total;
            (cell.below, below) = (below, below + cell.mass);
        }
        for cell in cells.iter_mut().rev() {
            (cell.above, above) = (above, above + cell.mass);
        }
        Ok(Self {
            opening,
            stretch: fit.stretch,
            ln_total: total.ln(),
            cells,
            ends: Default::default(),
            ln_integral: fit.ln_top + total.ln(),
            error: fit.panels.iter().map(|panel| panel.doubt).sum::<f64>() / total,
            panels: fit.panels.into_iter().map(|panel| panel.series).collect(),
            moments: OnceLock::new(),
            turns: OnceLock::new(),
            trusted: Default::default(),
        })
    }

    /// The same, with a mean and a variance that are known otherwise, or known not to exist.
    ///
    /// A table sees only where the mass is, so it cannot tell that a far tail makes one infinite.
    #[must_use]
    pub fn with_moments(mut self, mean: Option<f64>, variance: Option<f64>) -> Self {
        self.moments = OnceLock::from((mean, variance));
        self
    }

    /// The distribution on `support` of the value whose link this table describes.
    ///
    /// The link is the logit of a value's place between two finite ends, or the logarithm of its
    /// distance from a lower one. Tabulating on that scale resolves mass that crowds against an end.
    ///
    /// # Errors
    /// If this table is not on the whole line, or `support` is empty.
    pub fn onto(mut self, support: Interval) -> Result<Self> {
        if self.support() != Interval::REAL {
            let message = "only a table on the whole line can be that of a link";
            return Err(Error::new(ErrorKind::Mismatch, message));
        }
        self.opening = Opening::of(support)?;
        (self.moments, self.turns) = Default::default();
        Ok(self)
    }

    /// ln of the integral of the function that was tabulated.
    pub fn ln_integral(&self) -> f64 {
        self.ln_integral
    }

    /// An estimate of the largest error in a probability, and of the error in `ln_integral`.
    pub fn error(&self) -> f64 {
        self.error
    }

    /// ln E[g(X)] for a positive g, given as its logarithm, however narrow it is beside the table.
    ///
    /// The search for the integrand's mass starts from the table's own and from the `hints`.
    ///
    /// # Errors
    /// If the expectation is infinite, or `ln_g` fails where it matters.
    pub fn ln_expectation(&self, hints: &[f64], ln_g: impl Fn(f64) -> Result<f64>) -> Result<f64> {
        // Far beyond the table, its extrapolated density must not outweigh what is known of g.
        let reach = Interval::new(self.range().lower - 2.0, self.range().upper + 2.0);
        let ln_integrand = |t: f64| {
            let excess = (t - t.clamp(reach.lower, reach.upper)).powi(2);
            Ok(self.ln_height(t) - excess + checked(&ln_g, self.point(t))?)
        };
        let hints = hints.iter().map(|&x| self.stretch.t(self.opening.open(x)));
        let hints = hints.filter(|&t| reach.contains(t)).chain([-0.3, 0.0, 0.3]);
        survey::ln_integral(&ln_integrand, &Vec::from_iter(hints))
    }

    /// `(weight, point)` pairs whose weighted sum of a smooth function is its expectation.
    ///
    /// They are the trapezoid rule on the table's axis, at the longest step that misplaces no more
    /// than `tolerance` of the mass, divided by `fineness`. A tolerance above 0.01 counts as 0.01,
    /// and a fineness below 1 as 1. There are at most 4,096 nodes.
    ///
    /// # Example
    /// ```
    /// use conjugate_distributions::{Interval, Tabulated};
    ///
    /// let normal = Tabulated::new(Interval::REAL, &[0.0], |x| Ok(-0.5 * x * x))?;
    /// let nodes = normal.nodes(1e-10, 2.0);
    /// let mean_cosine: f64 = nodes.iter().map(|(weight, x)| weight * x.cos()).sum();
    /// assert!((mean_cosine - (-0.5f64).exp()).abs() < 1e-6);
    /// # Ok::<(), conjugate_distributions::Error>(())
    /// ```
    pub fn nodes(&self, tolerance: f64, fineness: f64) -> Vec<(f64, f64)> {
        let (tolerance, fineness) = (tolerance.min(0.01), fineness.max(1.0));
        let grid = self.grid(self.step(tolerance) / fineness, 0.0, 0.01 * tolerance);
        let total: f64 = grid.iter().map(|node| node.0).sum();
        let node = |(weight, t)| (weight / total, self.point(t));
        grid.into_iter().map(node).collect()
    }

    /// The longest step in t at which the trapezoid rule is within `tolerance`.
    pub(crate) fn step(&self, tolerance: f64) -> f64 {
        let tolerance = tolerance.max(self.error).max(1e-13);
        let misses = |step: f64, shift: f64| {
            let total: f64 = self.grid(step, shift, 0.0).iter().map(|node| node.0).sum();
            (total - 1.0).abs() > tolerance
        };
        // The error is a wave in the shift, so it cannot vanish by chance a quarter apart too.
        let mut step = 0.5;
        while step > self.range().width() / 1024.0 && (misses(step, 0.0) || misses(step, 0.25)) {
            step *= 0.85;
        }
        step
    }

    /// The weight and the t of each multiple of `step` whose weight is above `least`.
    pub(crate) fn grid(&self, step: f64, shift: f64, least: f64) -> Vec<(f64, f64)> {
        let range = self.range();
        let step = step.max(range.width() / 4095.0).min(range.width());
        let [first, last] = [range.lower, range.upper].map(|t| t / step - shift);
        let node = |index: i64| {
            let t = (index as f64 + shift) * step;
            (step * self.ln_height(t).exp(), t)
        };
        let all = (first.ceil() as i64..=last.floor() as i64).map(node);
        all.filter(|node| node.0 > least).collect()
    }

    /// The point at `t`, kept where floats tell it from an end of the support.
    pub(crate) fn point(&self, t: f64) -> f64 {
        let Interval { lower, upper } = self.opening.resolved();
        self.opening.close(self.stretch.u(t).clamp(lower, upper))
    }

    /// The range of t that the panels cover.
    fn range(&self) -> Interval {
        Interval::new(self.panels[0].low, self.panels[self.panels.len() - 1].high)
    }

    /// The log density of t, which goes on as a straight line beyond the panels.
    fn ln_height(&self, t: f64) -> f64 {
        let tail = match self.range() {
            range if t < range.lower => Tail::Lower,
            range if t > range.upper => Tail::Upper,
            _ => return self.ln_height_inside(t),
        };
        self.ln_height_beyond(tail, t)
    }

    /// The same for a `t` that is at or past the end of the panels in this tail.
    fn ln_height_beyond(&self, tail: Tail, t: f64) -> f64 {
        let (height, decay) = self.ending(tail);
        height - decay * (t - self.end(tail)).abs()
    }

    /// The log density of a `t` that the panels cover.
    fn ln_height_inside(&self, t: f64) -> f64 {
        let index = self.panels.partition_point(|panel| panel.high < t);
        self.panels[index].at(t) - self.ln_total
    }

    /// The last t that the panels cover in this tail.
    fn end(&self, tail: Tail) -> f64 {
        match tail {
            Tail::Lower => self.range().lower,
            Tail::Upper => self.range().upper,
        }
    }

    fn ending(&self, tail: Tail) -> (f64, f64) {
        *self.ends[tail as usize].get_or_init(|| {
            let (end, step) = (self.end(tail), 0.01 * self.range().width());
            let [height, inward] =
                [end, end + tail.sign() * step].map(|t| self.ln_height_inside(t));
            (height, ((inward - height) / step).max(0.01))
        })
    }

    fn decay(&self, tail: Tail) -> f64 {
        self.ending(tail).1
    }
}

/// The integral of exp(`series`) over a part of one cell.
fn integral(series: &Series, low: f64, high: f64) -> f64 {
    let heights = series.at_each(UNIT_RULE.map(|node| low + (high - low) * node.x));
    let terms = UNIT_RULE.iter().zip(heights);
    (high - low) * terms.map(|(node, h)| node.kronrod * h.exp()).sum::<f64>()
}

/// The log density of u. Where floats no longer resolve x, it goes on as the power law it has become.
fn opened_ln_density(
    opening: Opening,
    ln_density: &impl Fn(f64) -> Result<f64>,
    u: f64,
) -> Result<f64> {
    let at = |x: f64| Ok::<_, Error>(checked(ln_density, x)? + opening.ln_slope(opening.open(x)));
    if opening.0 == Interval::REAL {
        return checked(ln_density, u);
    }
    let resolved = opening.resolved();
    let inside = u.clamp(resolved.lower, resolved.upper);
    let x = opening.close(inside);
    let height = at(x)?;
    // Near an end other than zero, rounding moves x by enough to matter on this scale.
    let moved = (u - opening.open(x)).abs();
    if height == f64::NEG_INFINITY || moved < 1e-12 * u.abs().max(1.0) {
        return Ok(height);
    }
    let inward = opening.close(inside - 0.5_f64.copysign(u));
    let slope = (height - at(inward)?) / (opening.open(x) - opening.open(inward));
    if u != inside && slope * u.signum() > -1e-7 {
        return Err(survey::improper());
    }
    let is_power_law = u != inside || slope.abs() < 100.0;
    Ok(height
        + if is_power_law {
            slope * (u - opening.open(x))
        } else {
            0.0
        })
}

fn checked(ln_density: &impl Fn(f64) -> Result<f64>, x: f64) -> Result<f64> {
    match ln_density(x)? {
        height if height < f64::INFINITY => Ok(height),
        height => {
            let message = format!("the log density is {height} at {}", shown(x));
            Err(Error::new(ErrorKind::Overflow, message))
        }
    }
}
