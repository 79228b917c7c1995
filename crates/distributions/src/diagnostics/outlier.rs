//! Rows that the other rows cannot explain.

use crate::any::{AnyPair, Observation};
use crate::check::parameter;
use crate::conjugate::Conjugate;
use crate::continuous::Normal;
use crate::error::Result;
use crate::model::Model;
use crate::univariate::{Interval, Univariate};

/// Among fewer rows there is no saying which is the odd one.
const FEWEST_ROWS: usize = 4;

/// A search finds no more than this many, or a fifth of the rows.
const MOST: usize = 20;

/// Outliers can hide each other, so the search goes on past a row that is only this unusual.
const SUSPICIOUS: f64 = 0.5;

/// Going on is a second chance for a false alarm, so it is held to this share of the level.
const HIDDEN_SHARE: f64 = 0.2;

/// A row, judged by what the other rows predict for it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outlier {
    /// Its position.
    pub row: usize,
    /// Twice the chance of a value at least this far out, for this one row.
    pub p_value: f64,
    /// Where the other rows put it with 95% probability.
    pub expected: Interval,
}

impl Outlier {
    /// Judges the `value` of a `row` by its leave-one-out `predictive`.
    ///
    /// # Errors
    /// If `value` is not finite.
    pub fn new(row: usize, value: f64, predictive: &dyn Univariate) -> Result<Self> {
        let step = f64::from(predictive.is_discrete());
        let above = predictive.survival(parameter("value", value).finite()? - step);
        // Where the density is highest at its lower end, no value is too low.
        let is_crowded = step == 0.0 && predictive.mode() == Some(predictive.support().lower);
        let below = if is_crowded {
            1.0
        } else {
            predictive.cdf(value)
        };
        Ok(Self {
            row,
            p_value: (2.0 * above.min(below)).min(1.0),
            expected: predictive.interval(0.95)?,
        })
    }

    /// Sets the most unusual of `rows` aside, one after another, and returns those whose p-values
    /// are below `threshold`, the worst first. This is Rosner's generalised extreme deviate.
    ///
    /// `judge` is given the rows set aside so far. It fits the rest, and judges by that fit both
    /// those rows and the most unusual of the rest. To raise a false alarm about once in a hundred
    /// tables, let `threshold` be 0.01 over the number of rows.
    pub fn search(
        rows: usize,
        threshold: f64,
        mut judge: impl FnMut(&[usize]) -> Vec<Self>,
    ) -> Vec<Self> {
        let most = (rows / 5).clamp(usize::from(rows >= FEWEST_ROWS), MOST);
        let (mut aside, mut found) = (Vec::<Self>::new(), Vec::new());
        let mut confirmed = 0;
        loop {
            let positions = Vec::from_iter(aside.iter().map(|one| one.row));
            let (again, rest): (Vec<_>, Vec<_>) = judge(&positions)
                .into_iter()
                .partition(|one| positions.contains(&one.row));
            if confirmed == aside.len() {
                // The rest may fit perfectly, and then predict nothing.
                found = if again.len() == aside.len() {
                    again
                } else {
                    aside.clone()
                };
            }
            let worst = rest
                .into_iter()
                .min_by(|a, b| a.p_value.total_cmp(&b.p_value))
                .filter(|worst| worst.p_value < threshold.max(SUSPICIOUS / rows as f64));
            let Some(worst) = worst.filter(|_| aside.len() < most) else {
                break;
            };
            let share = if confirmed == aside.len() {
                1.0
            } else {
                HIDDEN_SHARE
            };
            aside.push(worst);
            if worst.p_value < share * threshold {
                confirmed = aside.len();
            }
        }
        found.retain(|one| one.p_value < threshold);
        found.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
        found
    }
}

/// One number, with what its distribution depends on besides the parameters.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub value: f64,
    /// The trials or the exposure.
    size: f64,
    pub sigma: Option<f64>,
    pub is_censored: bool,
}

impl Row {
    /// `None` for an outcome or a category.
    pub fn of(observation: &Observation) -> Option<Self> {
        let (value, size, sigma, is_censored) = match *observation {
            Observation::Value(value) => (value, 1.0, None, false),
            Observation::Trials(one) => (one.successes, one.trials, None, false),
            Observation::Count(one) => (one.count, one.exposure, None, false),
            Observation::Lifetime(one) => (one.time, 1.0, None, one.censored),
            Observation::Measurement(one) => (one.value, 1.0, one.sigma, false),
            Observation::Outcome(_) | Observation::Category(_) | Observation::Counts(_) => {
                return None;
            }
        };
        Some(Self {
            value,
            size,
            sigma,
            is_censored,
        })
    }

    /// Roughly how far above `rate` it lies, on a scale that all rows share.
    fn excess(&self, rate: f64, are_sizes_equal: bool) -> f64 {
        match self.sigma {
            Some(sigma) => (self.value - rate) / sigma,
            None if are_sizes_equal => self.value,
            None => self.value.sqrt() - (rate * self.size).sqrt(),
        }
    }

    fn judge(&self, row: usize, others: &Model<AnyPair>) -> Option<Outlier> {
        let predictive = match self.sigma {
            Some(sigma) => {
                let mean = others.marginal(0).ok()?;
                Box::new(Normal::new(mean.mean()?, mean.sd()?.hypot(sigma)).ok()?)
            }
            None => others.predictive(self.size).ok()?,
        };
        let is_too_low = self.is_censored && self.value < predictive.median();
        Outlier::new(row, self.value, &*predictive)
            .ok()
            .filter(|_| !is_too_low)
    }
}

impl AnyPair {
    /// The `(observation, weight)` rows that the others cannot explain: those whose p-values are
    /// below `threshold`, the worst first. To raise a false alarm about once in a hundred tables,
    /// let it be 0.01 over the number of rows.
    ///
    /// The most unusual rows are set aside one after another, so that they cannot hide each other:
    /// at most 20, or a fifth of the rows.
    /// Each is judged by its exact leave-one-out predictive under the default prior, so that a
    /// poor prior makes no outlier. A row of weight 0 is judged without being fitted. Outcomes
    /// and categories have no outliers.
    ///
    /// ```
    /// use conjugate_distributions::{AnyPair, Observation};
    ///
    /// let masses = [5.1, 4.9, 5.0, 52.0, 5.2, 4.8].map(|mass| (Observation::Value(mass), 1.0));
    /// let found = AnyPair::named("normal", &[])?.outliers(&masses, 0.01 / 6.0)?;
    /// assert!(found.len() == 1 && found[0].row == 3 && found[0].expected.contains(5.2));
    /// # Ok::<(), conjugate_distributions::Error>(())
    /// ```
    ///
    /// # Errors
    /// At the first impossible datum or weight, with its [index](crate::Error::index).
    pub fn outliers(&self, data: &[(Observation, f64)], threshold: f64) -> Result<Vec<Outlier>> {
        self.summarize_weighted(data.iter().cloned())?;
        let rows: Option<Vec<Row>> = data.iter().map(|(datum, _)| Row::of(datum)).collect();
        let rows = rows.unwrap_or_default();
        let are_sizes_equal = rows.iter().all(|row| row.size == rows[0].size);
        let fit = |aside: &[usize], left_out: Option<usize>| {
            let kept = data.iter().enumerate();
            let kept = kept.filter(|(row, _)| !aside.contains(row));
            let kept = kept.map(|(row, (datum, weight))| {
                let copies = weight - f64::from(left_out == Some(row));
                (datum.clone(), copies.max(0.0))
            });
            let stats = self.summarize_weighted(kept).ok()?;
            Some(Model::with_default_prior(self.clone()).on(stats))
        };
        let judge = |aside: &[usize]| {
            let Some(rest) = fit(aside, None) else {
                return Vec::new();
            };
            let rate = rest.mle().map_or(0.0, |mle| mle[0]);
            let excesses = rows.iter().map(|row| row.excess(rate, are_sizes_equal));
            let mut order = Vec::from_iter(excesses.zip(0..));
            order.retain(|(excess, row)| !aside.contains(row) && !excess.is_nan());
            order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            let each_end = if are_sizes_equal { 1 } else { 3 };
            let failures = order.iter().filter(|(_, row)| !rows[*row].is_censored);
            let ends = failures.take(each_end);
            let ends = ends.chain(order.iter().rev().take(each_end));
            let suspects =
                ends.filter_map(|&(_, row)| rows[row].judge(row, &fit(aside, Some(row))?));
            let again = aside.iter().filter_map(|&row| rows[row].judge(row, &rest));
            suspects.chain(again).collect()
        };
        Ok(Outlier::search(rows.len(), threshold, judge))
    }
}
