//! A quick point estimate for the tests: Fisher scoring with Firth's adjustment, which keeps it finite.

use conjugate_distributions::Link;

use crate::vector::dot;

/// Rows without their inputs.
#[derive(Clone, Debug)]
pub(super) struct Counts {
    pub link: Link,
    pub responses: Vec<f64>,
    pub sizes: Vec<f64>,
    pub frequencies: Vec<f64>,
    /// Each row's variance over the binomial's or the Poisson's.
    pub inflations: Vec<f64>,
}

/// Of a binomial or Poisson count.
pub(super) struct Moments {
    pub mean: f64,
    pub variance: f64,
    /// The third central moment over the variance.
    pub skew: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Fit {
    pub predictors: Vec<f64>,
    /// The root of each row's information.
    pub roots: Vec<f64>,
    /// Pearson's, with a repeated row's copies together.
    pub residuals: Vec<f64>,
    /// Orthonormal columns that span the design times the roots.
    pub basis: Vec<Vec<f64>>,
    pub leverages: Vec<f64>,
}

impl Counts {
    pub fn moments(&self, row: usize, predictor: f64) -> Moments {
        let (predictor, size) = (
            predictor.clamp(-250.0, 250.0),
            self.sizes[row].max(f64::MIN_POSITIVE.sqrt()),
        );
        let mean = size * self.link.invert(predictor);
        match self.link {
            Link::Logit => {
                let complement = self.link.invert(-predictor);
                Moments {
                    mean,
                    variance: mean * complement,
                    skew: 2.0 * complement - 1.0,
                }
            }
            _ => Moments {
                mean,
                variance: mean,
                skew: 1.0,
            },
        }
    }

    /// Each row's own predictor, were it alone.
    pub fn start(&self) -> Vec<f64> {
        let own = |(&y, &size): (&f64, &f64)| match self.link {
            Link::Logit => ((y + 0.5) / (size - y + 0.5)).ln(),
            _ if size > 0.0 => ((y + 0.5) / size).ln(),
            _ => 0.0,
        };
        self.responses.iter().zip(&self.sizes).map(own).collect()
    }

    pub fn deviance(&self, predictors: &[f64]) -> f64 {
        let part = |seen: f64, expected: f64| {
            if seen > 0.0 {
                seen * (seen / expected).ln() - seen + expected
            } else {
                expected
            }
        };
        let of_row = |(row, &predictor): (usize, &f64)| {
            let y = self.responses[row];
            let mut sum = part(y, self.moments(row, predictor).mean);
            if self.link == Link::Logit {
                sum += part(self.sizes[row] - y, self.moments(row, -predictor).mean);
            }
            2.0 * sum * self.frequencies[row] / self.inflations[row]
        };
        predictors.iter().enumerate().map(of_row).sum()
    }

    pub fn fit(&self, columns: &[Vec<f64>], start: &[f64]) -> Fit {
        const ROUNDS: usize = 40;
        /// The most that one round moves a predictor.
        const STRIDE: f64 = 4.0;
        let (mut fit, mut plain) = self.at(columns, start.to_vec());
        for round in 0..ROUNDS {
            let target = |row: usize| {
                let skew = self.moments(row, fit.predictors[row]).skew;
                let adjustment =
                    fit.leverages[row] * skew / (2.0 * fit.roots[row].max(f64::MIN_POSITIVE));
                fit.roots[row] * fit.predictors[row] + fit.residuals[row] + adjustment
            };
            let targets = Vec::from_iter((0..start.len()).map(target));
            let mut steps = Vec::from_iter(fit.predictors.iter().map(|predictor| -predictor));
            for (unit, plain) in fit.basis.iter().zip(&plain) {
                add(&mut steps, dot(unit, &targets), plain);
            }
            // The start need not lie in the design's span, so the first step is taken whole.
            let longest = steps
                .iter()
                .fold(0.0, |longest: f64, step| longest.max(step.abs()));
            let share = if round == 0 {
                1.0
            } else {
                (STRIDE / longest).min(1.0)
            };
            let change: f64 = steps
                .iter()
                .zip(&fit.roots)
                .map(|(step, root)| (step * root).powi(2))
                .sum();
            add(&mut fit.predictors, share, &steps);
            (fit, plain) = self.at(columns, fit.predictors);
            if change < 1e-4 {
                break;
            }
        }
        fit
    }

    /// The fit at these `predictors`, and its basis as it would be without the roots.
    fn at(&self, columns: &[Vec<f64>], predictors: Vec<f64>) -> (Fit, Vec<Vec<f64>>) {
        let of_row = |(row, &predictor): (usize, &f64)| {
            let (own, weight) = (
                self.moments(row, predictor),
                self.frequencies[row] / self.inflations[row],
            );
            (
                (weight * own.variance).sqrt(),
                (self.responses[row] - own.mean) * (weight / own.variance).sqrt(),
            )
        };
        let (roots, residuals): (Vec<f64>, Vec<f64>) =
            predictors.iter().enumerate().map(of_row).unzip();
        let (mut basis, mut plain) = (Vec::<Vec<f64>>::new(), Vec::<Vec<f64>>::new());
        let mut leverages = vec![0.0; roots.len()];
        for column in columns {
            if let Some((unit, shares, length)) = new_direction(&basis, column, &roots) {
                let mut own = column.clone();
                shares
                    .iter()
                    .zip(&plain)
                    .for_each(|(share, earlier)| add(&mut own, -share, earlier));
                own.iter_mut().for_each(|value| *value /= length);
                leverages
                    .iter_mut()
                    .zip(&unit)
                    .for_each(|(sum, value)| *sum += value * value);
                basis.push(unit);
                plain.push(own);
            }
        }
        (
            Fit {
                predictors,
                roots,
                residuals,
                basis,
                leverages,
            },
            plain,
        )
    }
}

impl Fit {
    /// The sum of squares of the part of `values` that the design spans.
    pub fn squares_along(&self, values: &[f64]) -> f64 {
        self.basis
            .iter()
            .map(|unit| dot(unit, values).powi(2))
            .sum()
    }

    /// The score statistic for adding some `columns`, and how many of them are new.
    pub fn score(&self, columns: &[Vec<f64>]) -> (f64, usize) {
        let mut basis = self.basis.clone();
        for column in columns {
            basis.extend(new_direction(&basis, column, &self.roots).map(|(unit, ..)| unit));
        }
        let added = &basis[self.basis.len()..];
        (
            added
                .iter()
                .map(|unit| dot(unit, &self.residuals).powi(2))
                .sum(),
            added.len(),
        )
    }
}

/// One step of Gram and Schmidt on a `column` times the `roots`: the unit vector that is new, what was
/// taken off along each of the `basis`, and the length that was left. `None` if nothing is new.
fn new_direction(
    basis: &[Vec<f64>],
    column: &[f64],
    roots: &[f64],
) -> Option<(Vec<f64>, Vec<f64>, f64)> {
    let mut rest = Vec::from_iter(column.iter().zip(roots).map(|(value, root)| value * root));
    let before = dot(&rest, &rest).sqrt();
    let take_off = |unit: &Vec<f64>| {
        let share = dot(unit, &rest);
        add(&mut rest, -share, unit);
        share
    };
    let shares = basis.iter().map(take_off).collect();
    let length = Some(dot(&rest, &rest).sqrt()).filter(|&length| length > 1e-9 * before)?;
    rest.iter_mut().for_each(|value| *value /= length);
    Some((rest, shares, length))
}

fn add(sum: &mut [f64], factor: f64, values: &[f64]) {
    sum.iter_mut()
        .zip(values)
        .for_each(|(sum, value)| *sum += factor * value);
}
