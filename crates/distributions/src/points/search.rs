//! Adding points until the error is small enough.

use super::blend::Blend;
use super::proposal::{Draws, Proposal, Source, Target};
use super::{SCRAMBLINGS, WeightedPoints};
use crate::check::{length, parameter};
use crate::error::{Error, ErrorKind, Result};

/// Below this effective number of points, even the error cannot be judged.
const FEWEST_EFFECTIVE: f64 = 100.0;

/// How to find the [`WeightedPoints`] of a smooth density with one main peak.
///
/// Each coordinate should range over the whole line: take the logarithm of a scale, and include
/// the Jacobian in the density.
#[derive(Clone, Debug)]
pub struct PointSearch {
    start: Vec<f64>,
    covariance: Option<Vec<f64>>,
    tolerance: f64,
    max_points: usize,
    may_blend: bool,
}

impl PointSearch {
    /// The most coordinates that a point can have.
    pub const MAX_DIMENSION: usize = 64;

    /// The most points that can be asked for.
    pub const MAX_POINTS: usize = 1 << 19;

    /// Climbs from `start` to the mode, at about d² evaluations a step in d dimensions.
    pub fn from_start(start: &[f64]) -> Self {
        Self {
            start: start.to_vec(),
            covariance: None,
            tolerance: 0.05,
            max_points: 1 << 16,
            may_blend: false,
        }
    }

    /// Begins from a normal approximation that is already known. Its `covariance` is given row by row.
    pub fn from_normal(mean: &[f64], covariance: &[f64]) -> Self {
        Self {
            covariance: Some(covariance.to_vec()),
            ..Self::from_start(mean)
        }
    }

    /// Stops when the [error](WeightedPoints::error) is this many sds. The default is 0.05.
    #[must_use]
    pub fn with_tolerance(mut self, tolerance: f64) -> Self {
        self.tolerance = tolerance;
        self
    }

    /// Stops at the last power of two up to `count` points, whatever the error is then. The default
    /// is 65,536, and the least is 1,024.
    #[must_use]
    pub fn with_max_points(mut self, count: usize) -> Self {
        self.max_points = count;
        self
    }

    /// Lets the proposal become a mixture if its weights are very uneven, as they are for a density with
    /// long, thin arms. Fitting the mixture takes about as many evaluations again as the most points.
    #[must_use]
    pub fn with_mixture(mut self) -> Self {
        self.may_blend = true;
        self
    }

    /// Finds the points. Read their [error](WeightedPoints::error), which may be above the tolerance.
    ///
    /// `ln_densities` is given a batch of points, one after another, and returns the log density of
    /// each up to a constant, or −∞. It may share the batch among threads. The last batch is the
    /// result's points in order, so whatever else was computed for them can be kept.
    ///
    /// # Errors
    /// If a setting is out of range, or `ln_densities` fails or gives NaN or +∞. If the weights fall
    /// on a few points, as they do when the density is improper.
    pub fn run(
        &self,
        ln_densities: &mut dyn FnMut(&[f64]) -> Result<Vec<f64>>,
    ) -> Result<WeightedPoints> {
        self.run_judged(ln_densities, &WeightedPoints::error)
    }

    /// As [`run`](Self::run), but it is `error` of the points that must fall to the tolerance.
    ///
    /// That suits a search whose coordinates are not the quantities that will be reported.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_judged(
        &self,
        ln_densities: &mut dyn FnMut(&[f64]) -> Result<Vec<f64>>,
        error: &dyn Fn(&WeightedPoints) -> f64,
    ) -> Result<WeightedPoints> {
        const PILOTS: u32 = 6;
        const BLEND_PILOTS: u32 = 20;
        self.check()?;
        let dimension = self.start.len();
        let target = &mut |batch: &[f64]| {
            let heights = ln_densities(batch)?;
            let expected = batch.len() / dimension;
            length("log densities", heights.len(), expected)?;
            for &height in &heights {
                parameter("a log density", height).require(height < f64::INFINITY, "below ∞")?;
            }
            Ok(heights)
        };
        let mut proposal = match &self.covariance {
            Some(covariance) => Proposal::new(&self.start, covariance)?,
            None => Proposal::at_mode(&self.start, target)?,
        };
        // Each round has scramblings of its own, so the proposal is independent of the points it gets.
        let mut round = 0;
        let pilot = (32 * dimension).next_power_of_two().max(256);
        while round < PILOTS {
            let points = self.weigh(&mut proposal, pilot, round, target)?;
            round += 1;
            if points.effective_number() > 0.35 * pilot as f64 {
                break;
            }
        }
        let most = 1 << self.max_points.ilog2();
        let (mut count, mut may_blend) = (1024, self.may_blend);
        let mut source: Box<dyn Source> = Box::new(proposal);
        loop {
            let points = self.weigh(source.as_mut(), count, round, target)?;
            let (effective, excess) = (points.effective_number(), error(&points) / self.tolerance);
            // The error of very uneven weights is not to be trusted, even if it looks small.
            let is_stuck = count >= 1 << 16 && excess > 2.0;
            let least_share = if is_stuck { 0.6 } else { 0.25 };
            let is_uneven = count >= 8192 && effective < least_share * count as f64;
            if is_uneven
                && std::mem::take(&mut may_blend)
                && let Some(mut blend) = Blend::around(points.iter())
            {
                for _ in 0..BLEND_PILOTS {
                    round += 1;
                    self.weigh(&mut blend, (most / 16).min(8192), round, target)?;
                }
                (source, count, round) = (Box::new(blend), most.min(1 << 15), round + 1);
                continue;
            }
            if effective >= FEWEST_EFFECTIVE && (excess <= 1.0 || count == most) {
                return Ok(points);
            }
            if count == most {
                let message = format!(
                    "the posterior is too irregular to integrate: {count} points are worth only \
                     {effective:.0}; a firmer prior or a simpler model is needed"
                );
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            // The error of a quantile falls a little faster than the root of the count.
            let growth = (excess.powf(1.5).ceil() as usize).clamp(2, 8);
            (count, round) = (most.min(count * growth.next_power_of_two()), round + 1);
        }
    }

    fn check(&self) -> Result<()> {
        let dimension = self.start.len();
        if dimension > Self::MAX_DIMENSION || self.max_points > Self::MAX_POINTS {
            let message = format!(
                "the limits are {} dimensions and {} points, but {dimension} and {} were asked for",
                Self::MAX_DIMENSION,
                Self::MAX_POINTS,
                self.max_points
            );
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        parameter("the number of coordinates", dimension as f64).positive()?;
        parameter("tolerance", self.tolerance).positive()?;
        parameter("the number of points", self.max_points as f64)
            .require(self.max_points >= 1024, "at least 1024")?;
        for &coordinate in &self.start {
            parameter("a starting coordinate", coordinate).finite()?;
        }
        self.covariance.as_ref().map_or(Ok(()), |covariance| {
            length("covariances", covariance.len(), dimension * dimension)
        })
    }

    /// Draws and weighs `count` points, and then refits the proposal to them.
    fn weigh(
        &self,
        proposal: &mut dyn Source,
        count: usize,
        round: u32,
        target: &mut Target<'_>,
    ) -> Result<WeightedPoints> {
        let (mut draws, each) = (Draws::default(), count / SCRAMBLINGS);
        for scrambling in 0..SCRAMBLINGS as u32 {
            proposal.draw(each, round * SCRAMBLINGS as u32 + scrambling, &mut draws);
        }
        let mut weights = target(&draws.points)?;
        let ratios = weights.iter_mut().zip(&draws.ln_densities);
        ratios.for_each(|(weight, proposed)| *weight -= proposed);
        let top = weights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        if !top.is_finite() {
            let message = "the density is zero wherever it was tried";
            return Err(Error::new(ErrorKind::InvalidParameter, message));
        }
        weights.iter_mut().for_each(|w| *w = (*w - top).exp());
        let total: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        let mut points = WeightedPoints {
            dimension: self.start.len(),
            coordinates: Vec::new(),
            is_thinned: false,
            weights,
            ln_integral: top + (total / count as f64).ln(),
        };
        proposal.refit(&draws, &points.weights, points.effective_number());
        points.coordinates = draws.points;
        Ok(points)
    }
}
