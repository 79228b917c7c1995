//! Finding the weighted points of several spreads and correlations.
//!
//! A slope whose input is far from zero can give the posterior two peaks. In one the slope varies as the
//! rows suggest, and all but cancels the intercept. In the other it hardly varies, which the prior
//! favours. In centred coordinates they differ mainly in the slope's spread, so a warp of that one
//! coordinate joins them. Neither change of coordinates alters the prior or the posterior.

use std::sync::Arc;

use conjugate_distributions::{PointSearch, Univariate, WeightedPoints};
use rayon::prelude::*;

use super::covariance::{Hyperparameters, Root};
use super::warp::Warp;
use super::{spreads, starts};
use crate::average::learned::Learned;
use crate::error::{Error, ErrorKind, Result};

/// Gives the log evidence at some roots and latent numbers, and the conditional scale of σ; `None` where floats
/// give out.
pub(crate) type Evidence<'a> = dyn Fn(Vec<Root>, &[f64]) -> Option<(f64, f64)> + Sync + 'a;

pub(crate) struct Search<'a> {
    pub evidence: &'a Evidence<'a>,
    /// The most points in one round, which is a power of two.
    pub most: usize,
}

pub(crate) struct Found {
    /// The coordinates that the points are in.
    pub space: Hyperparameters,
    pub points: WeightedPoints,
    /// The conditional scale of σ at each point.
    pub scales: Vec<f64>,
}

pub(crate) fn irregular(space: &Hyperparameters) -> Error {
    let cause = match space.terms[..] {
        [] => {
            "the posterior is too irregular to integrate; give fewer of the weights priors that are not normal"
        }
        _ => {
            "the posterior of the sds and correlations is too irregular to integrate; centre any \
        input whose slope varies, give the spreads a firmer prior, or use fewer random terms"
        }
    };
    Error::new(ErrorKind::Irregular, cause)
}

impl Found {
    /// Each latent number's value at each point.
    fn latent_columns(&self) -> Vec<Vec<f64>> {
        let mut columns =
            vec![Vec::new(); self.space.latents.as_ref().map_or(0, |own| own.all.len())];
        for (_, point) in self
            .points
            .iter()
            .take_while(|_| self.space.latents.is_some())
        {
            columns
                .iter_mut()
                .zip(self.space.latent_values(point))
                .for_each(|(column, value)| column.push(value));
        }
        columns
    }

    /// The largest error in an sd, a correlation or a latent number, in its posterior sds.
    fn error(&self) -> Result<f64> {
        let mut worst = spreads::error(&self.space, &self.points, &self.scales)?;
        let latents = self.space.latents.iter().flat_map(|own| &own.all);
        for (latent, mut values) in latents.zip(self.latent_columns()) {
            // A variance behind a Student-t prior acts through its logarithm, and is never reported.
            if latent.weight.is_none() {
                values.iter_mut().for_each(|value| *value = value.ln());
            }
            worst = worst.max(spreads::error_in(&self.points, &values)?);
        }
        Ok(worst)
    }

    /// The distributions of σ and of the pinned weights, under independent priors.
    pub fn learned(&self, error: f64) -> Result<Learned> {
        let (mut learned, columns) = (
            Learned::new(self.points.ln_integral(), error),
            self.latent_columns(),
        );
        let Some(latents) = &self.space.latents else {
            return Ok(learned);
        };
        let marginal = |latent: usize| -> Result<Arc<dyn Univariate>> {
            Ok(Arc::new(self.points.marginal(
                &columns[latent],
                latents.all[latent].prior.support(),
            )?))
        };
        learned.sigma = latents
            .known_sigma
            .is_none()
            .then(|| marginal(0))
            .transpose()?;
        for (latent, weight) in latents.pinned() {
            learned.pinned.push((weight, marginal(latent)?));
        }
        Ok(learned)
    }

    /// The effective share of the points.
    fn efficiency(&self) -> f64 {
        self.points.effective_number() / self.scales.len() as f64
    }

    /// Whether it has found clearly more mass than the `other`, or as much with more even weights.
    fn is_better_than(&self, other: &Self) -> bool {
        match self.points.ln_integral() - other.points.ln_integral() {
            lead if lead.abs() > 1.0 => lead > 0.0,
            _ => self.efficiency() > other.efficiency(),
        }
    }

    /// The mean of the points, and their covariance row by row.
    fn moments(&self) -> (Vec<f64>, Vec<f64>) {
        let size = self.points.dimension();
        let average = |value: &dyn Fn(&[f64]) -> f64| -> f64 {
            self.points.iter().map(|(w, x)| w * value(x)).sum()
        };
        let mean = Vec::from_iter((0..size).map(|i| average(&|x| x[i])));
        let pairs = (0..size).flat_map(|i| (0..size).map(move |j| (i, j)));
        let covariance = pairs.map(|(i, j)| average(&|x| (x[i] - mean[i]) * (x[j] - mean[j])));
        let covariance = covariance.collect();
        (mean, covariance)
    }
}

impl Search<'_> {
    /// Points that aim at `tolerance`, and their largest error in an sd or a correlation.
    pub fn run(&self, space: &Hyperparameters, tolerance: f64) -> Result<(Found, f64)> {
        let mut found = self.pilot(space)?;
        loop {
            let count = found.scales.len();
            let error = found.error()?;
            if error <= tolerance || count >= self.most {
                return Ok((found, error));
            }
            // The error of a quantile falls a little faster than the root of the count. The aim has a
            // margin, since a round that just misses is wasted.
            let growth = ((1.25 * error / tolerance).powf(1.5).ceil() as usize).clamp(2, 16);
            let (mean, covariance) = found.moments();
            // The search knows only the error in the coordinates, so it is told the count instead.
            let search = PointSearch::from_normal(&mean, &covariance)
                .with_tolerance(f64::MIN_POSITIVE)
                .with_max_points(self.most.min(count * growth.next_power_of_two()));
            found = self.find(found.space, &search)?;
        }
    }

    /// A point's log posterior density and its conditional scale of σ.
    fn weigh(&self, space: &Hyperparameters, point: &[f64]) -> (f64, f64) {
        /// Beyond this many units, the rounding of a group's rows would pass for information.
        const WIDEST: f64 = 1e14;
        let (roots, values, ln_prior) = space.read(point);
        let is_resolved = space.terms.iter().zip(&roots).all(|(term, root)| {
            (0..root.size()).all(|column| root.spread(column) < WIDEST * term.unit(column))
        });
        let found = (is_resolved && ln_prior.is_finite()).then(|| (self.evidence)(roots, &values));
        match found.flatten() {
            Some((ln_evidence, scale)) => (ln_prior + ln_evidence, scale),
            None => (f64::NEG_INFINITY, 0.0),
        }
    }

    fn find(&self, space: Hyperparameters, search: &PointSearch) -> Result<Found> {
        let (size, mut scales) = (space.dimension(), Vec::new());
        let points = search.run(&mut |batch| {
            let weigh = |point| self.weigh(&space, point);
            let found: Vec<(f64, f64)> = batch.par_chunks(size).map(weigh).collect();
            scales = found.iter().map(|pair| pair.1).collect();
            Ok(found.iter().map(|pair| pair.0).collect())
        });
        Ok(Found {
            points: points.map_err(|_| irregular(&space))?,
            space,
            scales,
        })
    }

    /// The fewest points that show the shape of a peak.
    fn sketch(&self, space: Hyperparameters, search: PointSearch) -> Result<Found> {
        let search = search.with_tolerance(f64::MAX).with_max_points(self.most);
        self.find(space, &search)
    }

    /// A few points, in the coordinates that suit the posterior.
    fn pilot(&self, plain: &Hyperparameters) -> Result<Found> {
        if plain.latents.is_some() {
            let centred = plain
                .centred()
                .and_then(|space| self.warped_pilot(space).ok());
            return match (centred, self.warped_pilot(plain.clone())) {
                (Some(centred), Ok(found)) if found.is_better_than(&centred) => Ok(found),
                (Some(centred), _) => Ok(centred),
                (None, found) => found,
            };
        }
        let Some(Ok(centred)) = plain.centred().map(|space| self.warped_pilot(space)) else {
            return self.plain_pilot(plain);
        };
        // Lines that fan out from one point at zero make a funnel in centred coordinates.
        let (middle, _) = centred.moments();
        if !centred.space.fans_out(&middle) {
            return Ok(centred);
        }
        Ok(match self.plain_pilot(plain) {
            Ok(found) if found.efficiency() > centred.efficiency() => found,
            _ => centred,
        })
    }

    fn warped_pilot(&self, space: Hyperparameters) -> Result<Found> {
        let start = PointSearch::from_start(&starts::highest(&space, &|point| {
            self.weigh(&space, point).0
        }));
        let found = self.sketch(space, start)?;
        let (mut space, (mut mean, mut covariance)) = (found.space.clone(), found.moments());
        let size = mean.len();
        let sd = |axis: usize| covariance[axis * (size + 1)].sqrt();
        let mut axes = found.space.slope_axes();
        for axis in found.space.contested_axes() {
            if axes.iter().all(|other| other.0 != axis) {
                axes.push((axis, [mean[axis] - 10.0, mean[axis] + 10.0]));
            }
        }
        for (axis, range) in axes {
            let warp = self.warp(&found, axis, range, mean[axis], sd(axis));
            space.warps.extend(warp.map(|warp| (axis, warp)));
        }
        if space.warps.is_empty() {
            return Ok(found);
        }
        // Where a slope hardly varies its correlations are free, however narrow they are elsewhere.
        for axis in found.space.correlation_axes() {
            let (centre, scale) = (mean[axis], sd(axis));
            space.warps.push((axis, Warp::Tails { centre, scale }));
        }
        // A warped coordinate starts about zero, and independent of the rest.
        for (axis, warp) in &space.warps {
            for other in 0..size {
                covariance[axis * size + other] = 0.0;
                covariance[other * size + axis] = 0.0;
            }
            mean[*axis] = 0.0;
            covariance[axis * (size + 1)] = match warp {
                Warp::Valleys { .. } => 3.3,
                Warp::Tails { .. } => 1.0,
            };
        }
        self.sketch(space, PointSearch::from_normal(&mean, &covariance))
    }

    /// The warp of one axis, from its conditional distributions at a few of the points. They reach over
    /// all of `range`, so they show a peak that the points missed. A lone narrow peak needs no warp.
    fn warp(
        &self,
        found: &Found,
        axis: usize,
        range: [f64; 2],
        mean: f64,
        sd: f64,
    ) -> Option<Warp> {
        let first = range[0].min(mean - 3.0 * sd);
        let count = ((range[1].max(mean + 5.0 * sd) - first) / Warp::STEP) as usize + 2;
        let place = |knot: usize| first + knot as f64 * Warp::STEP;
        let conditional = |point: &[f64]| {
            let height = |knot: usize| {
                let mut moved = point.to_vec();
                moved[axis] = place(knot);
                self.weigh(&found.space, &moved).0
            };
            let heights: Vec<f64> = (0..count).into_par_iter().map(height).collect();
            let top = heights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            let total: f64 = heights.iter().map(|height| (height - top).exp()).sum();
            let masses = heights.iter().map(|height| (height - top).exp() / total);
            top.is_finite().then(|| Vec::from_iter(masses))
        };
        if sd < Warp::STEP {
            let masses = conditional(&found.moments().0)?.into_iter().enumerate();
            let distant = masses.filter(|&(knot, _)| (place(knot) - mean).abs() > 1.0);
            if distant.map(|(_, mass)| mass).sum::<f64>() < 1e-5 {
                return None;
            }
        }
        let mut masses = vec![0.0; count];
        for (weight, point) in found.points.thinned(16).iter() {
            let sums = masses.iter_mut().zip(conditional(point)?);
            sums.for_each(|(sum, mass)| *sum += weight * mass);
        }
        Some(Warp::of_masses(first, &masses))
    }

    /// Plain coordinates cannot join two peaks, so the posterior is refused if both have mass.
    fn plain_pilot(&self, space: &Hyperparameters) -> Result<Found> {
        /// A peak with less mass than the other by this logarithm moves no interval.
        const NEGLIGIBLE: f64 = 7.0;
        let from = |start: &[f64]| self.sketch(space.clone(), PointSearch::from_start(start));
        let start = space.start(true);
        let first = from(&start)?;
        if !space.is_on_ridge(&start) {
            return Ok(first);
        }
        let second = from(&space.start(false))?;
        let lead = first.points.ln_integral() - second.points.ln_integral();
        let ((a, s), (b, t)) = (first.moments(), second.moments());
        let is_same_peak = (0..a.len()).all(|axis| {
            let diagonal = axis * (a.len() + 1);
            (a[axis] - b[axis]).powi(2) < s[diagonal].min(t[diagonal])
        });
        if !is_same_peak && lead.abs() < NEGLIGIBLE {
            return Err(irregular(space));
        }
        Ok(if lead > 0.0 { first } else { second })
    }
}
