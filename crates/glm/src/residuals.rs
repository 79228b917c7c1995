//! Tests of a model of counts or outcomes against its rows.

mod scoring;

use conjugate_distributions::{Gamma, Link, Normal, Univariate};

use self::scoring::{Counts, Fit};
use crate::error::{Error, ErrorKind, Result, require_length};
use crate::posterior::Posterior;
use crate::rows::Rows;

/// What a point estimate leaves of some rows. Made by [`Posterior::residuals`].
///
/// The rows are fitted afresh by Firth's method, so a random sample of a long table will do.
#[derive(Clone, Debug)]
pub struct Residuals {
    counts: Counts,
    columns: Vec<Vec<f64>>,
    fit: Fit,
    dispersion: Option<f64>,
}

/// Whether the rows vary more than the family allows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scatter {
    /// Their variance over the family's.
    pub ratio: f64,
    /// One-sided.
    pub p_value: f64,
}

/// Whether the predictor should bend.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bend {
    /// It allows for all the bends that were tried.
    pub p_value: f64,
    /// The column in which the bend is plainest, unless it is plainer in the predictor as a whole.
    pub column: Option<usize>,
}

/// Whether more rows are zero than the family allows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Zeros {
    /// How many are.
    pub observed: f64,
    /// How many the fit expects.
    pub expected: f64,
    /// One-sided.
    pub p_value: f64,
}

/// The row that moves the weights most.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Influence {
    /// Its position.
    pub row: usize,
    /// The most that leaving it out moves any combination of the weights, in that combination's sds.
    pub shift: f64,
    /// Its share in its own fitted value.
    pub leverage: f64,
    /// The chance that any of the rows would fit the others as badly as it does.
    pub p_value: f64,
}

impl Posterior {
    /// The residuals of `rows`, which are those that were fitted or a sample of them.
    ///
    /// ```
    /// use conjugate_glm::{Family, Regression, Rows};
    ///
    /// let rows = Rows::new(&[1.0; 10], 1, &[0.0, 31.0, 2.0, 0.0, 19.0, 0.0, 7.0, 44.0, 1.0, 0.0]);
    /// let residuals = Regression::new(Family::Poisson).fit(rows)?.residuals(rows)?;
    /// assert!(residuals.check_scatter().unwrap().ratio > 10.0);
    /// assert!(residuals.check_zeros().unwrap().p_value < 0.001);
    /// # Ok::<(), conjugate_glm::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the family has no link, or the rows are invalid or have other columns.
    pub fn residuals(&self, rows: Rows<'_>) -> Result<Residuals> {
        let family = self.family();
        let link = family.link().ok_or_else(|| {
            Error::new(
                ErrorKind::InvalidParameter,
                "these tests are for counts and outcomes",
            )
        })?;
        require_length("columns", rows.columns, self.columns())?;
        rows.check(family)?;
        let each = || 0..rows.responses.len();
        let column = |column: usize| Vec::from_iter(each().map(|row| rows.inputs(row)[column]));
        let columns = Vec::from_iter((0..rows.columns).map(column));
        let mut counts = Counts {
            link,
            responses: rows.responses.to_vec(),
            sizes: each().map(|row| rows.size(row)).collect(),
            frequencies: each()
                .map(|row| {
                    if rows.size(row) > 0.0 {
                        rows.frequency(row)
                    } else {
                        0.0
                    }
                })
                .collect(),
            inflations: vec![1.0; rows.responses.len()],
        };
        let mut fit = counts.fit(&columns, &counts.start());
        let dispersion = family
            .dispersion_name()
            .map(|_| self.dispersion())
            .transpose()?
            .map(|own| own.median());
        if let Some(dispersion) = dispersion {
            let inflation = |row: usize| match link {
                Link::Logit => 1.0 + (counts.sizes[row] - 1.0).max(0.0) / (dispersion + 1.0),
                _ => 1.0 + counts.moments(row, fit.predictors[row]).mean / dispersion,
            };
            counts.inflations = each().map(inflation).collect();
            fit = counts.fit(&columns, &fit.predictors);
        }
        Ok(Residuals {
            counts,
            columns,
            fit,
            dispersion,
        })
    }
}

impl Residuals {
    fn rows(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.counts.responses.len()).filter(|&row| self.counts.frequencies[row] > 0.0)
    }

    fn dof(&self) -> f64 {
        self.counts.frequencies.iter().sum::<f64>() - self.fit.basis.len() as f64
    }

    /// Whether a row can show more than yes or no.
    fn has_counts(&self) -> bool {
        self.counts.link != Link::Logit || self.rows().any(|row| self.counts.sizes[row] > 1.0)
    }

    /// Tests for overdispersion. `None` for single outcomes, in a family that learns it, or with fewer
    /// than two rows to spare.
    ///
    /// The statistic is Farrington's where counts are large and Dean's where they are small, and is
    /// referred to a Gamma distribution with its first three moments.
    pub fn check_scatter(&self) -> Option<Scatter> {
        if self.dispersion.is_some() || !self.has_counts() || self.dof() < 2.0 {
            return None;
        }
        let [mut excess, mut expected, mut second, mut third] = [0.0; 4];
        for row in self.rows() {
            let (own, frequency) = (
                self.counts.moments(row, self.fit.predictors[row]),
                self.counts.frequencies[row],
            );
            let (residual, variance) = (self.counts.responses[row] - own.mean, own.variance);
            let pairs = if self.counts.link == Link::Logit {
                1.0 - self.counts.sizes[row].recip()
            } else {
                1.0
            };
            let (free, weight) = (
                1.0 - self.fit.leverages[row] / frequency,
                (1.0 + variance).recip(),
            );
            excess += frequency
                * weight
                * (residual.powi(2) - own.skew * residual - variance
                    + (1.0 - free) * variance * pairs);
            let mass = frequency * pairs * free;
            expected += mass * weight * variance;
            second += mass * 2.0 * (weight * variance).powi(2);
            third += mass * weight.powi(3) * (8.0 * variance.powi(3) + 4.0 * variance.powi(2));
        }
        let rate = 2.0 * second / third;
        let p_value = Gamma::new(second * rate * rate, rate)
            .ok()?
            .survival(excess + second * rate);
        Some(Scatter {
            ratio: (1.0 + excess / expected).max(0.0),
            p_value,
        })
    }

    /// Tests for too many zeros, by the score test of van den Broek. `None` for single outcomes, or with
    /// fewer than five rows to spare. Where hardly any zero is expected, the p-value is too large.
    pub fn check_zeros(&self) -> Option<Zeros> {
        if !self.has_counts() || self.dof() < 5.0 {
            return None;
        }
        let [mut observed, mut expected, mut variance] = [0.0; 3];
        let mut covariances = vec![0.0; self.counts.responses.len()];
        for row in self.rows() {
            let (own, frequency) = (
                self.counts.moments(row, self.fit.predictors[row]),
                self.counts.frequencies[row],
            );
            let chance = self.chance_of_zero(own.mean, self.counts.sizes[row]);
            observed += frequency * f64::from(self.counts.responses[row] == 0.0);
            expected += frequency * chance;
            variance += frequency * chance * (1.0 - chance);
            covariances[row] = chance
                * own.mean
                * (frequency / (own.variance * self.counts.inflations[row])).sqrt();
        }
        // The fit has followed the zeros in part. A small count is skewed, so it is referred to a Gamma.
        let variance = (variance - self.fit.squares_along(&covariances)).max(0.05);
        let p_value = Gamma::new(variance, 1.0)
            .ok()?
            .survival(observed - expected - 0.5 + variance);
        Some(Zeros {
            observed,
            expected,
            p_value,
        })
    }

    fn chance_of_zero(&self, mean: f64, size: f64) -> f64 {
        match (self.counts.link, self.dispersion) {
            (Link::Logit, None) => (size * (-mean / size).ln_1p()).exp(),
            (Link::Logit, Some(strength)) => {
                // The product of each trial's chance to fail after failures alone, in at most 200 strides.
                let strides = size.min(200.0);
                let ln_fails = |stride: usize| {
                    let before = (stride as f64 + 0.5) * size / strides - 0.5;
                    (-strength * mean / size / (strength + before)).ln_1p()
                };
                ((0..strides as usize).map(ln_fails).sum::<f64>() * size / strides).exp()
            }
            (_, None) => (-mean).exp(),
            (_, Some(shape)) => (-shape * (mean / shape).ln_1p()).exp(),
        }
    }

    /// Tests whether the square and the cube of a column, or of the whole predictor, would fit better.
    /// `None` if no column takes more than two values, or if there are no rows to spare.
    ///
    /// A rare event at an extreme input fools the score test, and a small table fools the likelihood
    /// ratio. So a bend must pass both.
    pub fn check_bend(&self) -> Option<Bend> {
        let varies = |values: &[f64]| {
            let mut others = self.rows().map(|row| values[row]);
            let first = others.next();
            let second = others.find(|&value| Some(value) != first);
            others.any(|value| Some(value) != first && Some(value) != second)
        };
        let mut along = Vec::from_iter(
            self.columns
                .iter()
                .enumerate()
                .filter(|(_, values)| varies(values))
                .map(|(index, values)| (Some(index), values)),
        );
        if along.len() > 1 {
            along.push((None, &self.fit.predictors));
        }
        let inflation = self
            .check_scatter()
            .filter(|own| own.p_value < 0.05)
            .map_or(1.0, |own| own.ratio.max(1.0));
        let tail = |statistic: f64, added: usize| {
            Some(
                Gamma::new(added as f64 / 2.0, 0.5)
                    .ok()?
                    .survival(statistic / inflation),
            )
        };
        let tests = along.into_iter().filter_map(|(column, values)| {
            let powers = powers(values);
            let (statistic, added) = self.fit.score(&powers);
            Some((tail(statistic, added)?, column, added, values))
        });
        let tests = Vec::from_iter(tests);
        let &(mut p_value, column, added, values) =
            tests.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        if p_value < 0.05 {
            let wider = self.counts.fit(
                &[&self.columns[..], &powers(values)].concat(),
                &self.fit.predictors,
            );
            let gain = self.counts.deviance(&self.fit.predictors)
                - self.counts.deviance(&wider.predictors);
            p_value = p_value.max(tail(gain, added)?);
        }
        Some(Bend {
            p_value: (p_value * tests.len() as f64).min(1.0),
            column,
        })
    }

    /// The row that moves the weights most. `None` with fewer than five rows to spare.
    ///
    /// A row that alone informs some weight, such as its label's, is not considered.
    pub fn most_influential(&self) -> Option<Influence> {
        const REFITTED: usize = 3;
        let leverage = |row: usize| self.fit.leverages[row] / self.counts.frequencies[row];
        let guess = |row: usize| {
            self.fit.residuals[row].abs() * leverage(row).sqrt() / (1.0 - leverage(row))
        };
        let is_single =
            |&row: &usize| self.counts.frequencies[row] <= 1.0 && leverage(row) < 1.0 - 1e-9;
        let mut suspects = Vec::from_iter(self.rows().filter(is_single));
        suspects.sort_by(|&a, &b| guess(b).total_cmp(&guess(a)));
        suspects.truncate(if self.dof() < 5.0 { 0 } else { REFITTED });
        let refitted = suspects
            .into_iter()
            .enumerate()
            .filter(|&(place, row)| place == 0 || guess(row) > 0.5);
        let each = refitted.filter_map(|(_, row)| {
            let mut others = self.counts.clone();
            others.frequencies[row] = 0.0;
            let rest = others.fit(&self.columns, &self.fit.predictors);
            // Where all the rows scatter too widely, each moves the weights by many of the model's sds.
            let squares: f64 = rest
                .residuals
                .iter()
                .map(|residual| residual * residual)
                .sum();
            let inflation = if self.has_counts() {
                (squares / (self.dof() - 1.0)).max(1.0)
            } else {
                1.0
            };
            let moved = |row: usize| {
                (rest.roots[row] * (rest.predictors[row] - self.fit.predictors[row])).powi(2)
            };
            let gain =
                self.counts.deviance(&self.fit.predictors) - others.deviance(&rest.predictors);
            let chance = 2.0
                * Normal::new(0.0, 1.0)
                    .ok()?
                    .survival((gain.max(0.0) / inflation).sqrt());
            Some(Influence {
                row,
                shift: (self.rows().map(moved).sum::<f64>() / inflation).sqrt(),
                leverage: leverage(row),
                p_value: (chance * self.rows().count() as f64).min(1.0),
            })
        });
        each.max_by(|a, b| a.shift.total_cmp(&b.shift))
    }
}

/// The second and third Chebyshev polynomials over the range of some values.
fn powers(values: &[f64]) -> Vec<Vec<f64>> {
    let (low, high) = values
        .iter()
        .fold((f64::MAX, f64::MIN), |(low, high), &value| {
            (low.min(value), high.max(value))
        });
    let within = || {
        values
            .iter()
            .map(|value| 2.0 * (value - low) / (high - low) - 1.0)
    };
    vec![
        within().map(|t| 2.0 * t * t - 1.0).collect(),
        within().map(|t| (4.0 * t * t - 3.0) * t).collect(),
    ]
}
