//! Calibration in reverse: from a measured y to the x behind it.

use conjugate_distributions::Interval;
use ndarray::aview2;

use super::Posterior;
use crate::error::{Error, Result, finite};
use crate::marginal::reach;
use crate::search::bisect;
use crate::tile;
use crate::triangle::norm;

/// The x that explains a measured y. Made by [`Posterior::invert`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inversion {
    /// The solution nearest the middle of the data; `None` if the curve never reaches y.
    pub estimate: Option<f64>,
    /// The piece of `region` around the estimate. `None` means unbounded: the curve is too flat or
    /// too uncertain to pin x down, or there is no estimate.
    pub interval: Option<Interval>,
    /// Every x at which the fitted curve equals y, in order.
    pub solutions: Vec<f64>,
    /// Every x whose predictive interval holds y, as intervals in order. An end may be infinite.
    pub region: Vec<Interval>,
}

impl Posterior {
    /// The x behind a measured `y`: all x whose predictive interval at `level` holds it.
    ///
    /// For a line under the reference prior this is Fieller's interval, whose coverage is exact. It
    /// needs no prior on x. A Fourier basis is searched over one period, and any other as far as 10¹²
    /// times the data's range. For the mean of several readings, see
    /// [`with_row_sigma`](Self::with_row_sigma).
    ///
    /// ```
    /// use conjugate_blr::{Basis, Prior, Summary};
    ///
    /// let (x, y) = ([0.0, 1.0, 2.0, 3.0, 4.0], [1.1, 1.9, 3.2, 3.9, 5.1]);
    /// let posterior = Summary::from_data(Basis::polynomial(1)?, &x, &y)?.posterior(&Prior::reference())?;
    /// let unknown = posterior.invert(3.54, 0.95)?;
    /// assert!((unknown.estimate.unwrap() - 2.5).abs() < 1e-12);
    /// assert!(unknown.interval.unwrap().width() < 1.2);
    /// # Ok::<(), conjugate_blr::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless the basis has exactly one input, `y` is finite and 0 < `level` < 1.
    pub fn invert(&self, y: f64, level: f64) -> Result<Inversion> {
        if self.basis.inputs() != 1 {
            let inputs = self.basis.inputs();
            return Err(Error::mismatch(format!(
                "inverting needs one input, and the basis has {inputs}"
            )));
        }
        let (y, reach) = (
            finite("y", y)?,
            reach(self.dof(), level)? * self.noise.scale(),
        );
        // How far the curve is above y, and how far y is inside the band.
        let gaps = |x: f64| {
            let Some(row) = tile::features(&self.basis, &self.frame, aview2(&[[x]])) else {
                return (f64::NAN, f64::NAN);
            };
            let (mut row, _) = row.into_raw_vec_and_offset();
            let above = self.value(&row, &self.center) - y;
            self.factor.solve_transposed(&mut row);
            (
                above,
                reach * norm(row.iter().copied().chain([self.row_sigma])) - above.abs(),
            )
        };

        let (middle, half_range, mut points) = self.search_points();
        points.retain(|&x| gaps(x).1.is_finite());
        // Two solutions may fall between neighbouring points, but the curve then turns between them.
        let nudge = |x: f64| 1e-6 * (half_range + (x - middle).abs());
        points.extend(crossings(&points, |x| {
            gaps(x + nudge(x)).0 > gaps(x - nudge(x)).0
        }));
        points.sort_by(f64::total_cmp);
        let solutions = crossings(&points, |x| gaps(x).0 > 0.0);

        // A narrow piece of the region may fall between two points, but it holds a solution.
        points.extend(&solutions);
        points.sort_by(f64::total_cmp);
        let inside = |x: f64| gaps(x).1 >= 0.0 || solutions.contains(&x);
        let open =
            |end: Option<&f64>, infinity: f64| end.is_some_and(|&x| inside(x)).then_some(infinity);
        let edges: Vec<f64> = (open(points.first(), f64::NEG_INFINITY).into_iter())
            .chain(crossings(&points, inside))
            .chain(open(points.last(), f64::INFINITY))
            .collect();
        let mut region: Vec<Interval> = edges
            .chunks_exact(2)
            .map(|ends| Interval::new(ends[0], ends[1]))
            .collect();
        if self.basis.is_periodic() && region != [Interval::REAL] {
            // A piece that reaches an end of the period continues from the other end.
            let period = self.basis.axes()[0].scale;
            if let [first, .., last] = &mut region[..]
                && first.lower.is_infinite()
                && last.upper.is_infinite()
            {
                (first.lower, last.upper) = (last.lower - period, first.upper + period);
            }
        }

        let estimate = solutions
            .iter()
            .copied()
            .min_by(|a, b| (a - middle).abs().total_cmp(&(b - middle).abs()));
        let around = region
            .iter()
            .find(|piece| estimate.is_some_and(|x| piece.contains(x)));
        let interval = around.copied().filter(|piece| piece.width().is_finite());
        Ok(Inversion {
            estimate,
            interval,
            solutions,
            region,
        })
    }

    /// The data's middle and half range, and points that are dense across it and thin out beyond.
    fn search_points(&self) -> (f64, f64, Vec<f64>) {
        const GROWTH: f64 = 1.02;
        let axis = self.basis.axes()[0];
        let (low, high) = match self.ranges[0] {
            (low, high) if low < high && !self.basis.is_periodic() => (low, high),
            _ => (axis.center, axis.center + axis.scale),
        };
        let steps = 512.max(16 * self.basis.degree());
        let step = (high - low) / steps as f64;
        let mut points: Vec<f64> = (0..=steps).map(|i| low + step * i as f64).collect();
        if !self.basis.is_periodic() {
            let distances = (0..)
                .map(|i| step * GROWTH.powi(i))
                .take_while(|d| d / step < 1e12 * steps as f64);
            points.extend(distances.flat_map(|distance| [low - distance, high + distance]));
            points.sort_by(f64::total_cmp);
        }
        (low.midpoint(high), (high - low) / 2.0, points)
    }
}

/// Where `holds` changes between neighbouring points. Each result is on the side where it holds.
fn crossings(points: &[f64], holds: impl Fn(f64) -> bool) -> Vec<f64> {
    let marked: Vec<(f64, bool)> = points.iter().map(|&x| (x, holds(x))).collect();
    let crossing = |pair: &[(f64, bool)]| match *pair {
        [(yes, true), (no, false)] | [(no, false), (yes, true)] => Some(bisect(yes, no, &holds)),
        _ => None,
    };
    marked.windows(2).filter_map(crossing).collect()
}
