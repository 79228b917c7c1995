//! The answers.

use std::sync::{Arc, OnceLock};

use conjugate_distributions::rand::rngs::StdRng;
use conjugate_distributions::rand::{RngExt, SeedableRng};
use conjugate_distributions::{
    Interval, Normal, PointSearch, QuantileSpline, Tail, Univariate, WeightedPoints,
};
use rayon::prelude::*;

use crate::cloud::Cloud;
use crate::error::{
    Error, ErrorKind, Result, require, require_column, require_inputs, require_length,
};
use crate::family::Family;
use crate::integrate::Accuracy;
use crate::matrix::Matrix;
use crate::model::Model;
use crate::predictive::{self, Predictive};
use crate::robust::row_weight;
use crate::rows::Rows;
use crate::separation::Bounds;
use crate::vector::dot;

/// The joint posterior of the weights and any dispersion. Made by
/// [`Regression::fit`](crate::Regression::fit).
///
/// It holds weighted points and none of the rows. Each distribution that it gives is a
/// [`Univariate`](conjugate_distributions::Univariate), whose tails below 0.001 are extrapolated.
/// Where a method speaks of the *parameters*, they are the weights and then the dispersion.
#[derive(Clone, Debug)]
pub struct Posterior {
    family: Family,
    /// Each is the weights, and then ln of the dispersion.
    points: WeightedPoints,
    /// The same points, by column.
    cloud: Cloud,
    /// The same again, as a prediction needs them.
    slices: OnceLock<Vec<Cloud>>,
    accuracy: Accuracy,
    bounds: Vec<Bounds>,
    supports: Vec<Interval>,
    tail_index_of_dispersion: f64,
    /// The order from which the priors leave a weight without moments.
    tail_index_of_priors: f64,
    ln_evidence: Option<f64>,
}

impl Posterior {
    /// The most numbers that [`draws`](Self::draws) can give at once.
    pub const MAX_DRAWN: usize = 1 << 25;

    pub(crate) fn new(
        model: &Model,
        points: WeightedPoints,
        accuracy: Accuracy,
        bounds: Vec<Bounds>,
    ) -> Self {
        // Where the rows leave a weight without a bound, its tail is its prior's.
        let is_unbounded =
            |(column, _): &(usize, _)| bounds.get(*column).is_some_and(|&own| own != Bounds::Both);
        Self {
            family: model.table.family,
            cloud: Cloud::new(&points),
            slices: OnceLock::new(),
            points,
            accuracy,
            supports: model.supports(),
            tail_index_of_dispersion: model.tail_index_of_dispersion(),
            tail_index_of_priors: model
                .scalars()
                .filter(is_unbounded)
                .map(|(_, prior)| prior.tail_index())
                .filter(|&index| index > 0.0)
                .fold(f64::INFINITY, f64::min),
            ln_evidence: None,
            bounds,
        }
    }

    pub(crate) fn with_evidence(self, ln_evidence: Option<f64>) -> Self {
        Self {
            ln_evidence,
            ..self
        }
    }

    /// Points that follow independent `priors`: the weights' of so many `columns`, and then any dispersion's.
    pub(crate) fn of_priors(
        family: Family,
        columns: usize,
        priors: &[&Arc<dyn Univariate>],
    ) -> Result<Self> {
        const TOLERANCE: f64 = 0.02;
        let (size, normal) = (priors.len(), Normal::new(0.0, 1.0)?);
        let search = PointSearch::from_normal(&vec![0.0; size], Matrix::identity(size).entries())
            .with_tolerance(TOLERANCE);
        let scores =
            search.run(&mut |batch| Ok(batch.chunks(size).map(|z| -0.5 * dot(z, z)).collect()))?;
        let coordinate = |(index, &z): (usize, &f64)| {
            let tail = if z < 0.0 { Tail::Lower } else { Tail::Upper };
            let value =
                priors[index].tail_quantile_unchecked(tail, normal.tail(tail, z).max(1e-12));
            if index < columns {
                value
            } else {
                value.max(f64::MIN_POSITIVE).ln()
            }
        };
        let points = scores.mapped(&|point| point.iter().enumerate().map(coordinate).collect())?;
        let tail_index = |priors: &[&Arc<dyn Univariate>]| {
            let growth = |prior: &&Arc<dyn Univariate>| {
                let [near, far] = [1e-8, 1e-12].map(|share| {
                    prior.tail_quantile_unchecked(Tail::Upper, share) - prior.median()
                });
                // Rounding lets a whole index be compared with the order of a moment.
                (1e3 * 1e4f64.ln() / (far / near).ln()).round() / 1e3
            };
            priors.iter().map(growth).fold(f64::INFINITY, f64::min)
        };
        Ok(Self {
            family,
            cloud: Cloud::new(&points),
            slices: OnceLock::new(),
            accuracy: Accuracy {
                error: scores.error(),
                tolerance: 0.05,
                points: points.weights().len(),
                effective_points: points.effective_number(),
                peaks: 1,
                cubic_error: None,
                may_miss_mass: false,
            },
            points,
            bounds: vec![Bounds::Both; columns],
            supports: priors.iter().map(|prior| prior.support()).collect(),
            tail_index_of_dispersion: tail_index(&priors[columns..]),
            tail_index_of_priors: tail_index(&priors[..columns]),
            ln_evidence: Some(0.0),
        })
    }

    /// ln p(rows), with every constant; `None` unless every parameter has a proper prior.
    pub fn ln_evidence(&self) -> Option<f64> {
        self.ln_evidence
    }

    pub(crate) fn ln_integral(&self) -> f64 {
        self.points.ln_integral()
    }

    /// The family that was fitted.
    pub fn family(&self) -> Family {
        self.family
    }

    /// The number of the design's columns, which is the number of weights.
    pub fn columns(&self) -> usize {
        self.bounds.len()
    }

    /// The stated error of the parameters, and whether it is within the tolerance.
    pub fn accuracy(&self) -> Accuracy {
        self.accuracy
    }

    /// The sides on which the rows bound each weight.
    pub fn bounds(&self) -> &[Bounds] {
        &self.bounds
    }

    /// Whether the rows leave any weight unbounded, so that the likelihood has no single maximum.
    pub fn is_separated(&self) -> bool {
        self.bounds.iter().any(|&bounds| bounds != Bounds::Both)
    }

    /// One column's weight, on the link's scale.
    ///
    /// # Errors
    /// If there is no such column.
    pub fn weight(&self, column: usize) -> Result<QuantileSpline> {
        require_column(column, self.columns())?;
        let support = self.supports[column];
        if support == Interval::REAL {
            let unit = (0..self.columns()).map(|other| f64::from(other == column));
            return self.combination(&Vec::from_iter(unit));
        }
        let weight = self.marginal(support, &|point| point[column])?;
        Ok(weight.with_tail_index(self.tail_index_of_weights()))
    }

    /// The `strength`, `shape` or `sigma`.
    ///
    /// The rows can never rule out a huge `strength` or `shape`, so under the default prior those have
    /// no mean. Use their medians.
    ///
    /// # Errors
    /// If the family has no dispersion.
    pub fn dispersion(&self) -> Result<QuantileSpline> {
        let Some(&support) = self.supports.get(self.columns()) else {
            let message = format!("the {:?} family has no dispersion", self.family);
            return Err(Error::new(ErrorKind::InvalidParameter, message));
        };
        let dispersion = self.marginal(support, &|point| point[self.columns()].exp())?;
        Ok(dispersion.with_tail_index(self.tail_index_of_dispersion))
    }

    /// The sum of the weights times these `factors`.
    ///
    /// With a row of the design this is the curve on the link's scale, and with the difference of two
    /// rows it is a contrast.
    ///
    /// # Errors
    /// Unless there is one finite factor for each column.
    pub fn combination(&self, factors: &[f64]) -> Result<QuantileSpline> {
        self.check_inputs(factors)?;
        let combination = self.of_sum(factors, Interval::REAL, &|sum| sum)?;
        Ok(combination.with_tail_index(self.tail_index_of_weights()))
    }

    /// The curve on the response's scale: the probability, the rate in unit exposure, or the mean.
    ///
    /// A negative binomial rate has no posterior mean, since a small shape allows a huge one.
    ///
    /// # Errors
    /// Unless there is one finite input for each column.
    pub fn curve(&self, inputs: &[f64]) -> Result<QuantileSpline> {
        self.check_inputs(inputs)?;
        let mean = |predictor| self.family.mean(predictor);
        let curve = self.of_sum(inputs, self.family.range_of_mean(), &mean)?;
        Ok(curve.with_tail_index(self.tail_index_of_mean()))
    }

    /// The response of a new row with these `inputs`.
    ///
    /// `size` is its number of trials or its exposure. Under heavy noise it must be 1.
    ///
    /// # Errors
    /// Unless there is one finite input for each column, and `size` is positive and suits the family.
    pub fn predictive(&self, inputs: &[f64], size: f64) -> Result<Predictive> {
        self.check_inputs(inputs)?;
        let slices = match self.family.has_dispersion() {
            true => self.slices.get_or_init(|| predictive::slices(&self.cloud)),
            false => std::slice::from_ref(&self.cloud),
        };
        Predictive::new(self.family, slices, inputs, size, self.tail_index_of_mean())
    }

    /// The distribution on `support` of any `function` of the parameters, such as a ratio of weights.
    ///
    /// The points cannot tell whether its moments exist. A ratio has none, so use its median.
    ///
    /// # Errors
    /// If `support` is empty, or `function` is not finite at some point.
    pub fn derived(
        &self,
        support: Interval,
        function: impl Fn(&[f64]) -> f64,
    ) -> Result<QuantileSpline> {
        self.marginal(support, &|point| function(&self.parameters(point)))
    }

    /// The [error](Accuracy::error) of any `function` of the parameters, which can be above theirs.
    ///
    /// # Errors
    /// If `function` is not finite at some point.
    pub fn error_in(&self, function: impl Fn(&[f64]) -> f64) -> Result<f64> {
        let values = self.values(&|point| function(&self.parameters(point)));
        Ok(self.accuracy.error_given(self.points.error_in(&values)?))
    }

    /// The mean of any `function` of the parameters, and 2.5 standard errors of it.
    ///
    /// A function that is 1 or 0 gives a probability.
    ///
    /// # Errors
    /// If `function` is not finite at some point.
    pub fn expectation(&self, function: impl Fn(&[f64]) -> f64) -> Result<(f64, f64)> {
        let values = self.values(&|point| function(&self.parameters(point)));
        Ok(self.points.expectation(&values)?)
    }

    /// Independent draws of the parameters. The same `seed` gives the same draws.
    ///
    /// They are drawn from the weighted points, so some repeat, and more than the
    /// [effective number](Accuracy::effective_points) add little.
    ///
    /// # Errors
    /// If they would be more than [`MAX_DRAWN`](Self::MAX_DRAWN) numbers.
    pub fn draws(&self, count: usize, seed: u64) -> Result<Vec<Vec<f64>>> {
        let most = Self::MAX_DRAWN / self.points.dimension();
        let limit = format!("the number of draws must be at most {most}");
        require(count <= most, ErrorKind::TooLarge, &limit, count as f64)?;
        let mut total = 0.0;
        let weighty = self.points.iter().filter(|&(weight, _)| weight > 0.0);
        let ladder = Vec::from_iter(weighty.map(|(weight, point)| {
            total += weight;
            (total, point)
        }));
        let mut rng = StdRng::seed_from_u64(seed);
        let draw = |_| {
            let height = total * rng.random::<f64>();
            self.parameters(ladder[ladder.partition_point(|rung| rung.0 < height)].1)
        };
        Ok((0..count).map(draw).collect())
    }

    /// How much each of these rows counts under heavy noise: the posterior mean of 5 / (4 + r²/σ²).
    ///
    /// Student-t noise is normal noise whose precision varies by row, and this is that precision. It is
    /// 1.25 on the curve, 1 at one σ from it, and 0.25 at four σ.
    ///
    /// # Errors
    /// If the family is not [`Family::StudentT`], or the rows are invalid or have other columns.
    pub fn row_weights(&self, rows: Rows<'_>) -> Result<Vec<f64>> {
        if self.family != Family::StudentT {
            let message = format!("the {:?} family discounts no rows", self.family);
            return Err(Error::new(ErrorKind::InvalidParameter, message));
        }
        require_length("columns", rows.columns, self.columns())?;
        rows.check(self.family)?;
        // The longer the table is, the less a row's weight varies over the posterior.
        let count = ((1 << 24) / rows.responses.len().max(1)).max(64);
        let is_too_many = count < self.cloud.weights.len();
        let thinned = is_too_many.then(|| Cloud::new(&self.points.thinned(count.min(4096))));
        let cloud = thinned.as_ref().unwrap_or(&self.cloud);
        let scales = Vec::from_iter(cloud.columns[self.columns()].iter().map(|ln| (-ln).exp()));
        let mean_weight = |(row, y): (usize, &f64)| {
            let mut values = cloud.combine(rows.inputs(row));
            for (value, scale) in values.iter_mut().zip(&scales) {
                *value = row_weight((y - *value) * scale);
            }
            dot(&values, &cloud.weights)
        };
        let responses = rows.responses.par_iter().enumerate();
        Ok(responses.map(mean_weight).collect())
    }

    /// The order from which the weights' moments are infinite. Under heavy noise they spread as σ does.
    fn tail_index_of_weights(&self) -> f64 {
        match self.family {
            Family::StudentT => self.tail_index_of_dispersion.min(self.tail_index_of_priors),
            _ => self.tail_index_of_priors,
        }
    }

    fn tail_index_of_mean(&self) -> f64 {
        match self.family {
            Family::NegativeBinomial => 0.0,
            _ => self.tail_index_of_weights(),
        }
    }

    fn check_inputs(&self, inputs: &[f64]) -> Result<()> {
        require_length("inputs", inputs.len(), self.columns())?;
        require_inputs(inputs, ErrorKind::InvalidParameter)
    }

    fn parameters(&self, point: &[f64]) -> Vec<f64> {
        let (weights, ln_dispersion) = point.split_at(self.columns());
        let dispersion = ln_dispersion.iter().map(|value| value.exp());
        weights.iter().copied().chain(dispersion).collect()
    }

    /// The distribution of an increasing `function` of the weights' sum with these `factors`.
    fn of_sum(
        &self,
        factors: &[f64],
        support: Interval,
        function: &dyn Fn(f64) -> f64,
    ) -> Result<QuantileSpline> {
        match self.accuracy.peaks {
            1 => self.cloud.marginal(factors, support, function),
            // The cloud's few quantiles cannot follow a valley between peaks.
            _ => self.marginal(support, &|point| {
                function(dot(factors, &point[..factors.len()]))
            }),
        }
    }

    fn values(&self, function: &dyn Fn(&[f64]) -> f64) -> Vec<f64> {
        let value = |(weight, point)| if weight > 0.0 { function(point) } else { 0.0 };
        self.points.iter().map(value).collect()
    }

    fn marginal(
        &self,
        support: Interval,
        function: &dyn Fn(&[f64]) -> f64,
    ) -> Result<QuantileSpline> {
        Ok(self.points.marginal(&self.values(function), support)?)
    }
}
