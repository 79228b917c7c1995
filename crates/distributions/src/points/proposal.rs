//! The distribution that points are drawn from, and how it is fitted to the target.

use super::matrix::{Matrix, cholesky, dot, inverse, matrix};
use super::{quantile, ranked};
use crate::error::{Error, ErrorKind, Result};
use crate::numeric::special::{LN_TAU, normal_quantile};

/// Gives the target's log density at each of several points, which lie one after another.
pub(super) type Target<'a> = dyn FnMut(&[f64]) -> Result<Vec<f64>> + 'a;

/// A distribution with power-law tails, which can lean to one side along each axis.
///
/// A standard normal vector z is stretched by exp(|z|²/2ν), which gives the tails of a Student-t
/// with ν degrees of freedom without the further random number that a Student-t takes. That is
/// Tukey's h distribution. Each coordinate t then gains a multiple of √(1 + t²), which lengthens one
/// side and shortens the other.
pub(super) struct Proposal {
    centre: Vec<f64>,
    /// Each is about one sd of the target long.
    axes: Vec<Vec<f64>>,
    /// That multiple for each axis, which is between −1 and 1.
    skews: Vec<f64>,
    ln_volume: f64,
}

/// Points of a proposal, one after another.
#[derive(Default)]
pub(super) struct Draws {
    pub points: Vec<f64>,
    /// The same points in units of the proposal's axes, if it has one set of them.
    pub offsets: Vec<f64>,
    pub ln_densities: Vec<f64>,
}

/// The mean of √(1 + t²) for a standard normal t.
const MEAN_BEND: f64 = 1.354;

/// One coordinate of a scrambled Sobol point, strictly between 0 and 1.
pub(super) fn uniform(index: u32, dimension: u32, scrambling: u32) -> f64 {
    /// The sequence's values are multiples of 2⁻²³, so this centres each in its cell.
    const HALF_CELL: f64 = 1.0 / (1 << 24) as f64;
    f64::from(sobol_burley::sample(index, dimension, scrambling)) + HALF_CELL
}

/// The standard normal quantile, which is read from the nearer tail.
pub(super) fn normal_score(probability: f64) -> f64 {
    match probability {
        p if p <= 0.5 => normal_quantile(p),
        p => -normal_quantile(1.0 - p),
    }
}

/// What points can be drawn from, and can learn from their weights.
pub(super) trait Source {
    /// Adds the first `count` points of the Sobol sequence with this scrambling.
    fn draw(&self, count: usize, scrambling: u32, draws: &mut Draws);

    /// Moves closer to the target, given its own `draws`, their weights and their `effective` number.
    fn refit(&mut self, draws: &Draws, weights: &[f64], effective: f64);
}

impl Proposal {
    /// The proposal with this centre and this covariance, which is given row by row.
    pub fn new(centre: &[f64], covariance: &[f64]) -> Result<Self> {
        let size = centre.len();
        let mut proposal = Self::round(centre);
        let root = cholesky(&matrix(size, &|i, j| covariance[i * size + j]), 0.0);
        let message = "the covariance must be finite and positive definite";
        let root = root.ok_or_else(|| Error::new(ErrorKind::InvalidParameter, message))?;
        proposal.reshape(&matrix(size, &|i, j| root[j][i]));
        Ok(proposal)
    }

    fn round(centre: &[f64]) -> Self {
        Self {
            centre: centre.to_vec(),
            axes: matrix(centre.len(), &|i, j| f64::from(i == j)),
            skews: vec![0.0; centre.len()],
            ln_volume: 0.0,
        }
    }

    /// Laplace's approximation, found by Newton's method with finite differences.
    ///
    /// The differences are taken along the last round's axes, so that a narrow ridge is resolved.
    /// A search that does not settle still gives a proposal, and the weights then show how poor.
    pub fn at_mode(start: &[f64], target: &mut Target<'_>) -> Result<Self> {
        const ROUNDS: usize = 100;
        /// Added to the curvature, it lets an axis grow at most eightfold in a round.
        const RIDGE: f64 = 1.0 / 64.0;
        let (size, mut proposal) = (start.len(), Self::round(start));
        let shrink = matrix(size, &|i, j| 0.05 * f64::from(i == j));
        proposal.reshape(&shrink);
        let mut height = target(start)?[0];
        if height == f64::NEG_INFINITY {
            let message = "the density is zero at the start of the search";
            return Err(Error::new(ErrorKind::InvalidParameter, message));
        }
        for _ in 0..ROUNDS {
            let (gradient, curvature) = proposal.derivatives(height, target)?;
            let mut ridges = (0..40).map(|power| RIDGE * 4.0_f64.powi(power));
            // Twice the least ridge that works keeps the step bounded where the density is not concave.
            let ridge = ridges.find(|ridge| cholesky(&curvature, 0.5 * ridge).is_some());
            let Some(root) = ridge.and_then(|ridge| cholesky(&curvature, ridge)) else {
                proposal.reshape(&shrink);
                continue;
            };
            let axes = inverse(&root);
            let step = Vec::from_iter(axes.iter().map(|axis| dot(axis, &gradient)));
            proposal.reshape(&axes);
            height = proposal.climb(&step, height, target)?;
            let is_round = (0..size).all(|i| (0.5..2.0).contains(&root[i][i]));
            if is_round && ridge == Some(RIDGE) && dot(&step, &step) < 0.01 {
                break;
            }
        }
        Ok(proposal)
    }

    /// The log density's gradient along the axes, and the lower triangle of minus its Hessian.
    fn derivatives(&self, height: f64, target: &mut Target<'_>) -> Result<(Vec<f64>, Matrix)> {
        const STEP: f64 = 0.02;
        let size = self.centre.len();
        let mut points = Vec::new();
        for (i, j) in (0..size).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            for step in [STEP, -STEP] {
                let offset = (0..size).map(|k| step * f64::from(k == i || k == j));
                points.extend(self.point(&Vec::from_iter(offset)));
            }
        }
        let heights = target(&points)?;
        let pair = |i: usize, j: usize| &heights[i * (i + 1) + 2 * j..][..2];
        let bend = |i, j| (2.0 * height - pair(i, j)[0] - pair(i, j)[1]) / (STEP * STEP);
        let curvature = matrix(size, &|i, j| match i.cmp(&j) {
            std::cmp::Ordering::Less => 0.0,
            std::cmp::Ordering::Equal => bend(i, i),
            std::cmp::Ordering::Greater => 0.5 * (bend(i, j) - bend(i, i) - bend(j, j)),
        });
        let slope = |i| (pair(i, i)[0] - pair(i, i)[1]) / (2.0 * STEP);
        Ok(((0..size).map(slope).collect(), curvature))
    }

    /// Moves the centre by the longest of `step` and its halves that gains, and gives the new height.
    fn climb(&mut self, step: &[f64], height: f64, target: &mut Target<'_>) -> Result<f64> {
        let mut step = step.to_vec();
        for _ in 0..20 {
            let point = self.point(&step);
            let found = target(&point)?[0];
            if found >= height {
                self.centre = point;
                return Ok(found);
            }
            step.iter_mut().for_each(|value| *value *= 0.5);
        }
        Ok(height)
    }

    fn point(&self, offset: &[f64]) -> Vec<f64> {
        self.along(self.centre.clone(), offset)
    }

    fn along(&self, mut point: Vec<f64>, offset: &[f64]) -> Vec<f64> {
        for (axis, distance) in self.axes.iter().zip(offset) {
            let coordinates = point.iter_mut().zip(axis);
            coordinates.for_each(|(value, unit)| *value += distance * unit);
        }
        point
    }

    /// Takes as its axes the rows of a triangular matrix, which are in units of the old axes.
    fn reshape(&mut self, rows: &Matrix) {
        let axis = |row: &Vec<f64>| self.along(vec![0.0; row.len()], row);
        self.axes = rows.iter().map(axis).collect();
        self.ln_volume += (0..rows.len()).map(|i| rows[i][i].ln()).sum::<f64>();
    }
}

impl Source for Proposal {
    fn draw(&self, count: usize, scrambling: u32, draws: &mut Draws) {
        let size = self.centre.len() as f64;
        let dof = size + 3.0;
        // The ends of intervals are the hardest to place, so the tails get more than their share.
        let ln_widening = 0.7 / (1.0 + size.sqrt());
        for index in 0..count as u32 {
            let score = |dimension| normal_score(uniform(index, dimension, scrambling));
            let mut offset = Vec::from_iter((0..self.centre.len() as u32).map(score));
            let square = dot(&offset, &offset);
            let ln_stretch = ln_widening + 0.5 * (square - size) / dof;
            let stretch = ln_stretch.exp();
            let mut slope = 1.0 + square / dof;
            for (value, skew) in offset.iter_mut().zip(&self.skews) {
                let t = *value * stretch;
                let bend = (1.0 + t * t).sqrt();
                *value = t + skew * (bend - MEAN_BEND);
                slope *= 1.0 + skew * t / bend;
            }
            let ln_jacobian = size * ln_stretch + slope.ln() + self.ln_volume;
            let ln_density = -0.5 * (size * LN_TAU + square) - ln_jacobian;
            draws.ln_densities.push(ln_density);
            draws.points.extend(self.point(&offset));
            draws.offsets.extend(offset);
        }
    }

    /// Takes on the mean, covariance and skew of its own weighted draws, as far as their `effective`
    /// number can be trusted.
    fn refit(&mut self, draws: &Draws, weights: &[f64], effective: f64) {
        let size = self.centre.len();
        let weighted = || draws.offsets.chunks(size).zip(weights);
        let trust = effective / (effective + (size * size) as f64 / 4.0 + 4.0);
        let mean = |i: usize| weighted().map(|(x, weight)| weight * x[i]).sum::<f64>();
        let shift = Vec::from_iter((0..size).map(|i| trust * mean(i)));
        // The draws can outgrow the cache, so the lower triangle is summed in one pass over them.
        let mut spread = matrix(size, &|_, _| 0.0);
        for (x, weight) in weighted() {
            for (i, row) in spread.iter_mut().enumerate() {
                let factor = weight * (x[i] - shift[i]);
                for ((sum, x), shift) in row[..=i].iter_mut().zip(x).zip(&shift) {
                    *sum += factor * (x - shift);
                }
            }
        }
        spread.iter_mut().flatten().for_each(|sum| *sum *= trust);
        if let Some(root) = cholesky(&spread, 1.0 - trust) {
            self.centre = self.point(&shift);
            self.reshape(&matrix(size, &|i, j| root[j][i]));
            for (skew, along) in self.skews.iter_mut().zip(inverse(&root)) {
                let values = Vec::from_iter(weighted().map(|(x, _)| dot(x, &along)));
                let ranked = ranked(&values, weights);
                let [low, middle, high] = [0.05, 0.5, 0.95].map(|p| quantile(&ranked, p));
                // A skew s puts the middle of these ends 0.56 s of their half-distance off the median.
                let lean = (low + high - 2.0 * middle) / (high - low).max(f64::MIN_POSITIVE);
                *skew = (trust * lean / 0.56).clamp(-0.6, 0.6);
            }
        }
    }
}
