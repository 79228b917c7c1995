//! Laying weighted points over the posterior, and stating their error.

use std::cell::RefCell;

use conjugate_distributions::{PointSearch, WeightedPoints};
use rayon::prelude::*;

use crate::batch::LANES;
use crate::cubic::Cubic;
use crate::error::{Error, ErrorKind, Result};
use crate::likelihood::work;
use crate::matrix::{Matrix, norm};
use crate::model::Model;
use crate::peak::Peak;
use crate::separation::Bounds;
use crate::vector::{add_multiple, combine, dot};

/// How well the posterior was integrated.
///
/// A fit that misses its tolerance is still returned, since a rough answer has its uses. Read
/// [`is_met`](Self::is_met) before reporting one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Accuracy {
    /// The largest estimated error in a parameter's median or in an end of its 95% interval, in
    /// posterior sds. It is 2.5 standard errors. The dispersion is judged by its logarithm.
    pub error: f64,
    /// The error that was asked for.
    pub tolerance: f64,
    /// The number of weighted points.
    pub points: usize,
    /// The number of equally weighted points that they are worth.
    pub effective_points: f64,
    /// The number of separate peaks that have mass. Only heavy noise or a prior with heavy tails gives more than one.
    pub peaks: usize,
    /// The part of the error that comes from reading a long table through a cubic. It is `None` if
    /// every point was weighed on the rows themselves.
    pub cubic_error: Option<f64>,
    /// Whether the posterior may have mass that no point reached, so that the true error can be far
    /// above the stated one. That is so under complete separation in four or more columns.
    pub may_miss_mass: bool,
}

impl Accuracy {
    /// Whether the error is within the tolerance and can be trusted. If not, it is only a rough guide.
    pub fn is_met(&self) -> bool {
        self.error <= self.tolerance && !self.may_miss_mass
    }

    /// The whole error of a quantity whose scramblings show the error `spread`.
    pub(crate) fn error_given(&self, spread: f64) -> f64 {
        with_floor(spread, self.effective_points) + self.cubic_error.unwrap_or(0.0)
    }
}

/// Where few points carry the weight, the scramblings can agree by all missing the same tail. So no
/// error is stated that their effective number could not bear out.
fn with_floor(spread: f64, effective_points: f64) -> f64 {
    spread.max(2.0 / effective_points.sqrt())
}

/// The weighted points of the model's [parameters](Model::parameters).
pub(crate) fn integrate(
    model: &Model,
    peaks: &[Peak],
    bounds: &[Bounds],
    tolerance: f64,
    max_points: Option<usize>,
) -> Result<(WeightedPoints, Accuracy)> {
    const LONG_TABLE: usize = 1000;
    const MOST_WORK_AT_A_POINT: f64 = 5e8;
    let (dimension, row_work) = (model.dimension(), work(&model.table));
    let cubic_work = dimension.pow(3) as f64;
    let cubic = match peaks {
        [peak] if model.table.rows() >= LONG_TABLE && row_work > 4.0 * cubic_work => {
            Cubic::new(model, peak, 0.4 * tolerance)
        }
        _ => None,
    };
    if cubic.is_none() && row_work > MOST_WORK_AT_A_POINT {
        let message = format!(
            "{} distinct rows of {} columns are too many for a posterior that is this far from normal; \
             merge rare labels, or drop columns that few rows inform",
            model.table.rows(),
            model.columns()
        );
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    let cubic_error = cubic.as_ref().map(|cubic| cubic.error);
    let work = if cubic.is_some() {
        cubic_work
    } else {
        row_work
    };
    let left = tolerance - cubic_error.unwrap_or(0.0);
    let max_points = max_points.unwrap_or_else(|| affordable(work, dimension));
    let part = |peak| Part::new(model, peak, peaks, cubic.as_ref()).integrate(left, max_points);
    let mut parts = peaks.iter().map(part).collect::<Result<Vec<_>>>()?;
    let (points, spread) = if parts.len() == 1 {
        parts.remove(0)
    } else {
        let sum = WeightedPoints::sum(&Vec::from_iter(parts.into_iter().map(|part| part.0)))?;
        let spread = sum.error();
        (sum, spread)
    };
    let mut accuracy = Accuracy {
        error: 0.0,
        tolerance,
        points: points.weights().len(),
        effective_points: points.effective_number(),
        peaks: peaks.len(),
        cubic_error,
        may_miss_mass: has_many_arms(model, bounds),
    };
    accuracy.error = accuracy.error_given(spread);
    Ok((points, accuracy))
}

/// Under complete separation, Jeffreys' prior puts a long, thin arm along each edge of the cone of
/// separating directions. From four columns there are many edges, and all the scramblings can miss the
/// same arm. With no more distinct rows than columns, their predictors are independent and there are no arms.
fn has_many_arms(model: &Model, bounds: &[Bounds]) -> bool {
    let defaults = &model.table.defaults;
    let is_complete = defaults
        .iter()
        .all(|&column| bounds[column] != Bounds::Both);
    is_complete && defaults.len() >= 4 && model.table.rows() > defaults.len()
}

/// How many points fit in some seconds of arithmetic and 64 MB of coordinates.
fn affordable(work: f64, dimension: usize) -> usize {
    const WORK_IN_A_ROUND: f64 = 1e11;
    let most = ((1 << 23) / dimension).min(1 << 18);
    ((WORK_IN_A_ROUND / work) as usize).clamp(4096, most)
}

/// One peak's share of the posterior, in coordinates that make it nearly a standard normal.
struct Part<'a> {
    model: &'a Model,
    peak: &'a Peak,
    peaks: &'a [Peak],
    cubic: Option<&'a Cubic>,
    axes: Matrix,
    ln_spread: f64,
}

impl<'a> Part<'a> {
    fn new(model: &'a Model, peak: &'a Peak, peaks: &'a [Peak], cubic: Option<&'a Cubic>) -> Self {
        let turned = cubic.is_none().then(|| turned_axes(model, peak)).flatten();
        let axes = turned.as_ref().unwrap_or(&peak.axes);
        // The dispersion's axis goes first, where refitting the proposal mixes no other into its skew.
        let (size, columns) = (model.dimension(), model.columns());
        Self {
            model,
            peak,
            peaks,
            cubic,
            axes: Matrix::from_fn(size, &|i, j| axes[(i + columns) % size][j]),
            ln_spread: peak
                .position
                .get(columns)
                .map_or(0.0, |&at| model.ln_spread(at)),
        }
    }

    fn position(&self, scores: &[f64]) -> Vec<f64> {
        let mut position = self.axes.combine_rows(scores);
        if let Some(step) = position.get(self.model.columns()) {
            let coordinate = self.peak.position[self.model.columns()] + step;
            let widening = (self.model.ln_spread(coordinate) - self.ln_spread).exp();
            for &column in &self.model.table.defaults {
                position[column] *= widening;
            }
        }
        add_multiple(&mut position, 1.0, &self.peak.position);
        position
    }

    /// ln of the share of the density at `position` that this peak answers for. The peaks' shares sum
    /// to one everywhere, so their form affects only how many points are needed.
    fn ln_share(&self, position: &[f64]) -> f64 {
        const DOF: f64 = 10.0;
        if self.peaks.len() == 1 {
            return 0.0;
        }
        let claim = |peak: &Peak| {
            let (scores, power) = (peak.scores(position), DOF.midpoint(position.len() as f64));
            peak.ln_density - power * (dot(&scores, &scores) / DOF).ln_1p()
        };
        let own = claim(self.peak);
        let ratios = self.peaks.iter().map(|peak| (claim(peak) - own).exp());
        -ratios.sum::<f64>().ln()
    }

    /// Writes the log densities of up to [`LANES`] points, whose scores lie one after another.
    fn weigh(&self, scores: &[f64], ln_densities: &mut [f64]) {
        let points = scores.chunks(self.model.dimension());
        let positions = Vec::from_iter(points.map(|scores| self.position(scores)));
        let wholes = match self.cubic {
            Some(cubic) => {
                let scores = Vec::from_iter(positions.iter().map(|at| self.peak.scores(at)));
                cubic.rises(&scores).map(|rise| self.peak.ln_density + rise)
            }
            None => self.model.ln_densities(&positions),
        };
        // The model's density counts the spread, of which the axes already hold the peak's own.
        let ln_volume = self.peak.axes.ln_determinant()
            - self.model.table.defaults.len() as f64 * self.ln_spread;
        for (lane, position) in positions.iter().enumerate() {
            ln_densities[lane] = match wholes[lane] + ln_volume + self.ln_share(position) {
                height if height.is_finite() => height,
                _ => f64::NEG_INFINITY,
            };
        }
    }

    /// The weighted points of the parameters, and the error that their scramblings show.
    fn integrate(&self, tolerance: f64, max_points: usize) -> Result<(WeightedPoints, f64)> {
        /// A search that stops as soon as its estimate dips below the tolerance stops too early by
        /// luck. Below this many points, where more cost little, it aims a fifth lower.
        const FEW: usize = 1 << 14;
        let dimension = self.model.dimension();
        let origin = vec![0.0; dimension];
        let search = PointSearch::from_normal(&origin, Matrix::identity(dimension).entries())
            .with_mixture()
            .with_tolerance(tolerance)
            .with_max_points(max_points);
        let ln_densities = &mut |points: &[f64]| {
            let mut found = vec![0.0; points.len() / dimension];
            let batches = points.par_chunks(LANES * dimension);
            let batches = batches.zip(found.par_chunks_mut(LANES));
            batches.for_each(|(scores, found)| self.weigh(scores, found));
            Ok(found)
        };
        // The search ends on the points that it judged last, so that work is kept.
        let last = RefCell::new(None);
        let error = |points: &WeightedPoints| {
            let mapped = points.mapped(&|scores| self.model.parameters(&self.position(scores)));
            let spread = mapped.as_ref().map_or(f64::INFINITY, WeightedPoints::error);
            last.replace(Some(mapped.map(|mapped| (mapped, spread))));
            let error = with_floor(spread, points.effective_number());
            let may_be_luck = points.weights().len() < FEW && error <= tolerance;
            if may_be_luck { 1.25 * error } else { error }
        };
        let judged = search.run_judged(ln_densities, &error);
        let judged = judged.and_then(|_| last.take().expect("a search judges its result"));
        judged.map_err(|error| Error::new(ErrorKind::Irregular, error.message()))
    }
}

/// The peak's axes, turned to follow the rows whose predictors are the least certain.
///
/// The posterior is skewed in those directions, as it is for a label with no events, and the proposal
/// can lean only along its axes. This is Gram–Schmidt on the rows, with the longest first. It is `None`
/// if the rows do not span every direction.
fn turned_axes(model: &Model, peak: &Peak) -> Option<Matrix> {
    let (table, columns) = (&model.table, model.columns());
    let along_axis = |axis: usize| {
        let change = model.change_in_coefficients(&peak.position, &peak.axes[axis]);
        combine(&table.columns, &change)
    };
    let mut changes = Vec::from_iter((0..columns).map(along_axis));
    let (mut turned, mut longest) = (peak.axes.clone(), 0.0);
    for axis in 0..columns {
        let mut squares = vec![0.0; table.rows()];
        for change in &changes {
            squares
                .iter_mut()
                .zip(change)
                .for_each(|(sum, x)| *sum += x * x);
        }
        let row = (0..table.rows()).max_by(|&a, &b| squares[a].total_cmp(&squares[b]))?;
        let mut direction = Vec::from_iter(changes.iter().map(|change| change[row]));
        let length = norm(&direction);
        longest = length.max(longest);
        if length <= 1e-8 * longest {
            return None;
        }
        direction.iter_mut().for_each(|value| *value /= length);
        turned[axis].copy_from_slice(&peak.axes.combine_rows(&direction));
        let overlaps = combine(&changes, &direction);
        for (change, part) in changes.iter_mut().zip(direction) {
            add_multiple(change, -part, &overlaps);
        }
    }
    Some(turned)
}
