//! Tests of a regression's noise: its outliers, its order, its size and its shape.

mod masked;

use conjugate_distributions::{
    AnyPair, Beta, Normal, NormalMeanVariance, Observation, Outlier, ShapeCheck, StudentT,
    Univariate,
};
use ndarray::{Array1, Array2, ArrayView1, Axis, s};
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::basis::Basis;
use crate::error::{Error, Result, same_count};
use crate::rows::Rows;
use crate::summary::Summary;
use crate::summary::rank::drop_dependent;

/// A row whose leverage is this close to 1 decides its own fit, and has no residual to test.
const ALONE: f64 = 1e-9;

/// With fewer rows to spare, residuals show the design more than the noise.
const FEWEST_DOF: f64 = 5.0;

/// What least squares leaves of some rows. Made by [`Basis::residuals`].
///
/// Its distribution does not depend on the true weights or σ, so each test holds its level under
/// any prior.
#[derive(Clone, Debug)]
pub struct Residuals {
    /// For each row, its features over its σᵢ, in a basis that is orthonormal over the fitted rows.
    units: Array2<f64>,
    fitted: Array1<f64>,
    /// In units of each row's σᵢ times the root of the sum of squares.
    scaled: Array1<f64>,
    /// That root.
    norm: f64,
    /// The rows whose weight is 1.
    counted: Vec<usize>,
}

/// Whether each residual resembles the one before. Made by [`Residuals::check_order`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OrderCheck {
    /// Two-sided, of the Durbin–Watson statistic.
    pub p_value: f64,
    /// Between neighbouring residuals.
    pub correlation: f64,
}

/// Whether the residuals' size follows something. Made by [`Residuals::check_spread`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpreadCheck {
    /// Two-sided.
    pub p_value: f64,
    /// The mean size in the upper half of the rows, over that in the lower half.
    pub ratio: f64,
    /// A rough relative σ for each row that follows this trend.
    pub scales: Vec<f64>,
}

impl Basis {
    /// The least-squares residuals of `rows`, whose features may be collinear. A row of weight 0
    /// is predicted without being fitted or tested. `None` if the fit is perfect.
    ///
    /// ```
    /// use conjugate_blr::{Basis, Rows};
    ///
    /// let x = Vec::from_iter((0..40).map(f64::from));
    /// let y = Vec::from_iter(x.iter().map(|x| 2.0 * x + (x / 2.0).sin()));
    /// let residuals = Basis::polynomial(1)?.residuals(Rows::new(&x, &y))?.unwrap();
    /// assert!(residuals.check_order().unwrap().p_value < 1e-6);
    /// assert!(residuals.check_spread(&x)?.unwrap().p_value > 0.1);
    /// # Ok::<(), conjugate_blr::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Summary::add_rows`], or if there are several outputs or a weight is not 0 or 1.
    pub fn residuals(&self, rows: Rows<'_>) -> Result<Option<Residuals>> {
        let summary = Summary::from_rows(self.clone(), rows)?;
        summary.check_one_output()?;
        if (0..rows.len()).any(|row| ![0.0, 1.0].contains(&rows.weight(row))) {
            return Err(Error::parameter(
                "residuals are tested row by row, so each weight must be 0 or 1",
            ));
        }
        let (factor, kept) =
            drop_dependent(summary.data.factor.clone(), self.features(), |feature| {
                summary.blur(feature)
            });
        let (rank, norm) = (kept.len(), factor[(kept.len(), kept.len())]);
        if summary.weight() <= rank as f64 || norm <= summary.perfect_residual() {
            return Ok(None);
        }
        let mut inverse = Array2::zeros((rank, rank));
        for (index, mut column) in inverse.columns_mut().into_iter().enumerate() {
            let mut unit = Vec::from_iter((0..=index).map(|row| f64::from(row == index)));
            factor.solve(&mut unit);
            column.slice_mut(s![..=index]).assign(&Array1::from(unit));
        }
        let features = self
            .evaluate_in(&summary.frame, rows.x)?
            .select(Axis(1), &kept);
        let (origin, centred) = (
            summary.frame.outputs[0],
            features.dot(&Array1::from(factor.regress(rank, rank))),
        );
        let sigmas = Array1::from_shape_fn(rows.len(), |row| rows.sigma(row));
        Ok(Some(Residuals {
            scaled: (&rows.y.column(0) - origin - &centred) / &sigmas / norm,
            units: features.dot(&inverse) / sigmas.insert_axis(Axis(1)),
            fitted: centred + origin,
            norm,
            counted: Vec::from_iter((0..rows.len()).filter(|&row| rows.weight(row) == 1.0)),
        }))
    }

    /// The rows that the others cannot explain, by the search and `threshold` of
    /// [`AnyPair::outliers`](conjugate_distributions::AnyPair::outliers).
    ///
    /// Each is judged by its exact leave-one-out predictive under the reference prior. Several outliers
    /// can pull the curve so far that none stands out alone, so up to 500 rows are also searched for
    /// such a group, from a fit to their best half.
    ///
    /// ```
    /// use conjugate_blr::{Basis, Rows};
    ///
    /// let rows = Rows::new(&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0], &[0.1, 0.9, 2.1, 8.0, 3.9, 5.1]);
    /// let found = Basis::polynomial(1)?.outliers(rows, 0.01 / 6.0)?;
    /// assert!(found[0].row == 3 && found[0].expected.contains(3.0));
    /// # Ok::<(), conjugate_blr::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`residuals`](Self::residuals).
    pub fn outliers(&self, rows: Rows<'_>, threshold: f64) -> Result<Vec<Outlier>> {
        let mut first = self.residuals(rows)?;
        let without = |aside: &[usize]| {
            let mut weights = Array1::from_shape_fn(rows.len(), |row| rows.weight(row));
            aside.iter().for_each(|&row| weights[row] = 0.0);
            let rest = Rows {
                x: rows.x.view(),
                y: rows.y.view(),
                weights: Some(weights.view()),
                sigmas: rows.sigmas.map(|sigmas| sigmas.reborrow()),
            };
            self.residuals(rest).ok()?
        };
        let judge = |aside: &[usize]| {
            let rest = first.take().or_else(|| without(aside));
            rest.map_or(Vec::new(), |rest| rest.judge(rows, aside))
        };
        let found = Outlier::search(rows.len(), threshold, judge);

        let mut aside = Vec::from_iter(found.iter().map(|one| one.row));
        let level = threshold * rows.len() as f64;
        let also_without = |more: &[usize]| without(&[&aside[..], more].concat());
        let Some(hidden) = Residuals::masked(rows.len(), &also_without, level) else {
            return Ok(found);
        };
        aside.extend(hidden);
        let mut all = without(&aside).map_or(found, |rest| rest.judge(rows, &aside));
        all.retain(|one| aside.contains(&one.row));
        all.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
        Ok(all)
    }
}

impl Residuals {
    /// The curve at each row.
    pub fn fitted(&self) -> ArrayView1<'_, f64> {
        self.fitted.view()
    }

    /// The fitted rows that each decide a weight alone, so that the others cannot predict them.
    pub fn lone_rows(&self) -> Vec<usize> {
        let counted = self.counted.iter().copied();
        counted.filter(|&row| self.is_alone(row)).collect()
    }

    fn leverage(&self, row: usize) -> f64 {
        self.units.row(row).dot(&self.units.row(row))
    }

    fn is_alone(&self, row: usize) -> bool {
        self.leverage(row) > 1.0 - ALONE
    }

    fn dof(&self) -> f64 {
        (self.counted.len() - self.units.ncols()) as f64
    }

    /// The most unusual row, and those that were set `aside`.
    fn judge(&self, rows: Rows<'_>, aside: &[usize]) -> Vec<Outlier> {
        // The error of the others' prediction, its scale, and its degrees of freedom.
        let predict = |row: usize| {
            let copies = f64::from(self.counted.binary_search(&row).is_ok());
            let (leverage, dof) = (self.leverage(row), self.dof() - copies);
            let others = Some(1.0 - copies * leverage).filter(|&it| it > ALONE && dof > 0.0)?;
            let error = self.scaled[row] / others;
            // If the other rows fit perfectly, the difference is rounding error of either sign.
            let squares = (1.0 - copies * others * error * error).max(f64::EPSILON);
            let scale = (squares / dof * (1.0 + leverage / others)).sqrt();
            Some((row, error, scale, dof))
        };
        let rest = (0..rows.len()).filter(|row| !aside.contains(row));
        let worst = rest
            .filter_map(predict)
            .max_by(|a, b| (a.1 / a.2).abs().total_cmp(&(b.1 / b.2).abs()));
        let judged = aside.iter().copied().filter_map(predict).chain(worst);
        let judged = judged.filter_map(|(row, error, scale, dof)| {
            let (y, unit) = (rows.y[(row, 0)], self.norm * rows.sigma(row));
            let predictive = StudentT::new(y - unit * error, unit * scale, dof).ok()?;
            Outlier::new(row, y, &predictive).ok()
        });
        judged.collect()
    }

    /// Tests for autocorrelation in the order of the rows. `None` if there are too few.
    ///
    /// The Durbin–Watson statistic is referred to a Beta distribution with its exact mean and
    /// variance under these features.
    pub fn check_order(&self) -> Option<OrderCheck> {
        let dof = Some(self.dof()).filter(|&dof| dof >= FEWEST_DOF)?;
        let residuals = self.scaled.select(Axis(0), &self.counted);
        let units = self.units.select(Axis(0), &self.counted);
        let (later, earlier) = (residuals.slice(s![1..]), residuals.slice(s![..-1]));
        let statistic = (&later - &earlier).pow2().sum();

        let steps = &units.slice(s![1.., ..]) - &units.slice(s![..-1, ..]);
        let bends = &steps.slice(s![1.., ..]) - &steps.slice(s![..-1, ..]);
        let ends = steps.select(Axis(0), &[0, steps.nrows() - 1]);
        let count = self.counted.len() as f64;
        let first = 2.0 * (count - 1.0) - steps.pow2().sum();
        let second = 2.0 * (3.0 * count - 4.0) - 2.0 * (bends.pow2().sum() + ends.pow2().sum())
            + steps.t().dot(&steps).pow2().sum();
        let mean = first / dof;
        let variance = 2.0 * (second - first * mean) / (dof * (dof + 2.0));
        let strength = mean * (4.0 - mean) / variance - 1.0;
        let null = Beta::new(strength * mean / 4.0, strength * (1.0 - mean / 4.0)).ok()?;
        let below = null.cdf(statistic / 4.0);
        Some(OrderCheck {
            p_value: 2.0 * below.min(null.survival(statistic / 4.0)),
            correlation: later.dot(&earlier),
        })
    }

    /// Tests whether the noise rises or falls `along` a value of each row, such as an input.
    /// `None` if there are too few rows, or that value is constant.
    ///
    /// It correlates that value's ranks with Fligner and Killeen's scores of the residuals' sizes,
    /// which one outlier cannot sway. Few residuals depend on each other, so for up to a hundred
    /// a small p-value comes from a seeded simulation of this design.
    ///
    /// # Errors
    /// Unless there is one value for each row.
    pub fn check_spread(&self, along: &[f64]) -> Result<Option<SpreadCheck>> {
        const SIMULATED_ROWS: usize = 100;
        same_count("values to test along", self.fitted.len(), along.len())?;
        let mut rows = self.counted.clone();
        rows.retain(|&row| !self.is_alone(row));
        let ranks = Ranks::new(rows.iter().map(|&row| along[row]));
        let centred = Array1::from_iter(rows.iter().map(|&row| ranks.share(along[row]) - 0.5));
        if self.dof() < FEWEST_DOF || centred.iter().all(|&rank| rank == 0.0) {
            return Ok(None);
        }
        let normal = Normal::new(0.0, 1.0)?;
        let shrinkage = Array1::from_iter(rows.iter().map(|&row| 1.0 - self.leverage(row))).sqrt();
        let sizes = |residuals: Array1<f64>| residuals.abs() / &shrinkage;
        let trend = |sizes: &Array1<f64>| {
            let ranks = Ranks::new(sizes.iter().copied());
            let score = |size| normal.quantile(0.5 + 0.5 * ranks.share(size));
            let scores = sizes.mapv(|size| score(size).unwrap_or(f64::NAN));
            let scores = &scores - scores.sum() / scores.len() as f64;
            scores.dot(&centred).powi(2) / (scores.dot(&scores) * centred.dot(&centred))
        };

        let own = sizes(self.scaled.select(Axis(0), &rows));
        let explained = trend(&own);
        let mut p_value = Beta::new(0.5, rows.len() as f64 / 2.0 - 1.0)?.survival(explained);
        if p_value < 0.02 && rows.len() <= SIMULATED_ROWS {
            let (units, rng) = (
                self.units.select(Axis(0), &rows),
                &mut StdRng::seed_from_u64(0),
            );
            p_value = simulated(p_value, || {
                let noise = Array1::from_shape_simple_fn(rows.len(), || normal.sample(rng));
                trend(&sizes(&noise - units.dot(&noise.dot(&units)))) >= explained - 1e-12
            });
        }
        let half = |sign: f64, values: &Array1<f64>| {
            let members = centred.mapv(|rank| f64::from(sign * rank > 0.0));
            members.dot(values) / members.sum()
        };
        let ratio = half(1.0, &own) / half(-1.0, &own);
        let distance = half(1.0, &centred) - half(-1.0, &centred);
        let scale = |&value| ratio.powf((ranks.share(value) - 0.5) / distance);
        Ok(
            (p_value.is_finite() && ratio.is_normal()).then(|| SpreadCheck {
                p_value,
                ratio,
                scales: along.iter().map(scale).collect(),
            }),
        )
    }

    /// Tests whether the noise is normal. `None` with fewer than twenty rows to spare.
    pub fn check_shape(&self) -> Option<ShapeCheck> {
        let rows = self.counted.iter().filter(|&&row| !self.is_alone(row));
        let standard = |row: usize| self.scaled[row] / (1.0 - self.leverage(row)).sqrt();
        let values = rows.map(|&row| Observation::Value(self.norm * standard(row)));
        let check = AnyPair::from(NormalMeanVariance).check_shape(&Vec::from_iter(values));
        check.ok()?.filter(|_| self.dof() >= 20.0)
    }
}

/// How often a draw `is_as_extreme`, by Besag and Clifford's rule of stopping once that is plain.
/// If none is, the `approximate` p-value is the better guide.
fn simulated(approximate: f64, mut is_as_extreme: impl FnMut() -> bool) -> f64 {
    const DRAWS: u32 = 4000;
    const ENOUGH: u32 = 50;
    let (mut draws, mut hits) = (0, 0);
    while draws < DRAWS && hits < ENOUGH {
        draws += 1;
        hits += u32::from(is_as_extreme());
    }
    match hits {
        0 => approximate.min(1.0 / f64::from(DRAWS)),
        _ => f64::from(hits + 1) / f64::from(draws + 1),
    }
}

/// Values in order.
struct Ranks(Vec<f64>);

impl Ranks {
    fn new(values: impl Iterator<Item = f64>) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_unstable_by(f64::total_cmp);
        Self(values)
    }

    /// The middle rank of `value` over one more than their number, so that it averages ½.
    fn share(&self, value: f64) -> f64 {
        let below = self.0.partition_point(|&own| own < value);
        let up_to = self.0.partition_point(|&own| own <= value);
        (below + up_to + 1) as f64 / (2 * self.0.len() + 2) as f64
    }
}
