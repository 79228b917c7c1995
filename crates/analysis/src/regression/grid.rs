//! The grid check of a regression with at most three parameters.
//!
//! Weights are often so correlated that a grid along their own axes would miss the ridge. The grid
//! runs instead over z, where w = m + σLz and LLᵀ is the closed form's covariance per unit σ². That
//! only chooses where to look: prior and likelihood are evaluated at w, from the raw rows.

use std::f64::consts::TAU;
use std::sync::Arc;

use conjugate_blr::ndarray::Array2;
use conjugate_blr::{InverseGamma, Univariate};
use conjugate_grid::{Axis, Grid};

use super::candidates::Candidates;
use super::prior::{self, Weights};
use super::rows;
use crate::grid::{Overlay, axis_for, summary};
use crate::results::{GridCheck, Layout, Obstacle};
use crate::rows::{Role, Rows};

/// The most rows that a grid of one, two or three parameters reads: its work is rows × cells.
const MOST_ROWS: [usize; 3] = [10_000, 10_000, 2_000];

pub fn check(candidates: &Candidates, sample: &Rows) -> (Option<GridCheck>, Vec<Overlay>) {
    // The grid is given only the conjugate priors in their plain form.
    let is_plain = candidates.assumptions.layout == Layout::default();
    let Some(posterior) = candidates.posterior().filter(|_| is_plain) else {
        return (None, Vec::new());
    };
    let parameters = posterior.basis().features() + usize::from(posterior.sigma().is_some());
    match MOST_ROWS.get(parameters - 1) {
        None => (None, Vec::new()),
        Some(_) if sample.is_empty() => (Some(GridCheck::not_run(Obstacle::NoRows)), Vec::new()),
        Some(&most) => match run(candidates, &candidates.design().rows(sample.thinned(most))) {
            Some((check, overlay)) => (Some(check), vec![overlay]),
            None => (Some(GridCheck::not_run(Obstacle::Degenerate)), Vec::new()),
        },
    }
}

fn run(candidates: &Candidates, rows: &Rows) -> Option<(GridCheck, Overlay)> {
    let (basis, (weights, known)) = (candidates.summary().basis(), candidates.settled());
    let closed = rows::summarize(basis, rows)
        .ok()?
        .posterior(&prior::prior(weights, known).ok()?)
        .ok()?;
    if closed.is_perfect_fit() || candidates.posterior()?.is_boundary() {
        return None;
    }
    let (mean, noise, count) = (closed.mean().to_vec(), closed.sigma(), basis.features());
    let typical = closed
        .noise_variance()
        .map(|variance| (variance.scale() / variance.shape()).sqrt())
        .or(known)?;
    let covariance = closed.scale_matrix() / typical.powi(2);
    let root = upper_root(&covariance)?;
    let data = Data::new(basis.evaluate(&rows::inputs(rows)).ok()?, rows);

    let locate = |point: &[f64]| {
        let sigma = known.unwrap_or_else(|| point[count]);
        let weight = |i: usize| {
            if i < count {
                mean[i] + sigma * (i..count).map(|j| root[(i, j)] * point[j]).sum::<f64>()
            } else {
                0.0
            }
        };
        (std::array::from_fn(weight), sigma)
    };
    let ln_prior = |point: &[f64]| {
        let (w, sigma) = locate(point);
        let ln_jacobian: f64 = (0..count).map(|i| (sigma * root[(i, i)]).ln()).sum();
        ln_prior(
            weights,
            &w[..count],
            sigma,
            known.is_some(),
            &data,
            basis.has_intercept(),
        ) + ln_jacobian
    };
    let ln_closed = |point: &[f64]| {
        point[..count]
            .iter()
            .map(|&z| ln_normal(z, 1.0))
            .sum::<f64>()
            + noise.map_or(0.0, |noise| noise.ln_density(point[count]))
    };

    // Forming L from the covariance loses the digits by which the weights are correlated.
    let conditioning = (0..count)
        .map(|i| covariance[(i, i)] / root[(i, i)].powi(2))
        .fold(1.0, f64::max);
    let rounding = 8.0 * f64::EPSILON * (conditioning + data.size(&mean) / typical);
    let mut axes = vec![Axis::linear(-8.0, 8.0).ok()?; count];
    if let Some(noise) = &noise {
        axes.push(axis_for(noise)?);
    }
    let grid = Grid::new(axes)
        .ok()?
        .unimodal()
        .with_rounding(rounding)
        .ok()?;
    let posterior = grid
        .posterior(ln_prior, |point| data.ln_likelihood(locate(point)))
        .ok()?;
    // The g-prior is given to the grid up to a constant, so only its shape can be checked.
    let ln_evidence = closed
        .ln_evidence()
        .filter(|_| !matches!(weights, Weights::Zellner { .. }));
    let check = summary(
        &posterior,
        &posterior.compare(ln_closed, ln_evidence),
        rows.len(),
    );

    let last = posterior.marginals().last()?;
    let overlay = match noise {
        Some(noise) => Overlay::new("sigma", Arc::new(noise), last),
        // L is upper triangular, so the last z is the last weight in units of its sd.
        None => {
            let weight = closed.weight(count - 1).ok()?;
            let mut overlay = Overlay::new(basis.feature_names().last()?, Arc::new(weight), last);
            overlay.points.iter_mut().for_each(|(z, density)| {
                (*z, *density) = (
                    weight.location() + weight.scale() * *z,
                    *density / weight.scale(),
                )
            });
            overlay
        }
    };
    Some((check, overlay))
}

/// The upper triangular L with LLᵀ = `matrix`, unless rounding has made that singular.
pub fn upper_root(matrix: &Array2<f64>) -> Option<Array2<f64>> {
    let count = matrix.nrows();
    let mut root = Array2::<f64>::zeros(matrix.dim());
    for j in (0..count).rev() {
        for i in (0..=j).rev() {
            let rest = matrix[(i, j)]
                - (j + 1..count)
                    .map(|k| root[(i, k)] * root[(j, k)])
                    .sum::<f64>();
            root[(i, j)] = if i == j {
                Some(rest)
                    .filter(|&rest| rest > 1e-13 * matrix[(j, j)])?
                    .sqrt()
            } else {
                rest / root[(j, j)]
            };
        }
    }
    Some(root)
}

fn ln_normal(value: f64, sd: f64) -> f64 {
    -0.5 * (value / sd).powi(2) - sd.ln() - 0.5 * TAU.ln()
}

/// Each prior from its definition, as a density over the weights and, if it is unknown, σ.
fn ln_prior(
    weights: Weights,
    w: &[f64],
    sigma: f64,
    is_sigma_known: bool,
    data: &Data,
    has_intercept: bool,
) -> f64 {
    let independent = |sd: f64| w.iter().map(|&weight| ln_normal(weight, sd)).sum::<f64>();
    let reference = if is_sigma_known { 0.0 } else { -sigma.ln() };
    match weights {
        Weights::Normal { alpha } => independent(alpha.powf(-0.5)),
        Weights::NormalInverseGamma {
            alpha,
            shape,
            scale,
        } => {
            let variance = InverseGamma::new(shape, scale)
                .map_or(f64::NAN, |variance| variance.ln_density(sigma * sigma));
            independent(sigma / alpha.sqrt()) + variance + (2.0 * sigma).ln()
        }
        Weights::Zellner { g } => {
            let penalised = (w.len() - usize::from(has_intercept)) as f64;
            reference
                - penalised * sigma.ln()
                - data.spread_of_curve(w, has_intercept) / (2.0 * g * sigma * sigma)
        }
        Weights::Flat
        | Weights::Empirical { .. }
        | Weights::Hierarchical
        | Weights::Independent => reference,
    }
}

/// The raw rows, with their features padded to three.
pub struct Data {
    /// Features, y, and the frequency over the row's own σ².
    rows: Vec<([f64; 3], f64, f64)>,
    count: f64,
    ln_sigmas: f64,
}

impl Data {
    pub fn new(features: Array2<f64>, rows: &Rows) -> Self {
        let sigma = |row| rows.sigma(row).unwrap_or(1.0);
        let padded =
            |row| std::array::from_fn(|column| features.get((row, column)).copied().unwrap_or(0.0));
        Self {
            rows: (0..rows.len())
                .map(|row| {
                    (
                        padded(row),
                        rows.cell(Role::Y, row).unwrap_or(0.0),
                        rows.weight(row) / sigma(row).powi(2),
                    )
                })
                .collect(),
            count: (0..rows.len()).map(|row| rows.weight(row)).sum(),
            ln_sigmas: (0..rows.len())
                .map(|row| rows.weight(row) * sigma(row).ln())
                .sum(),
        }
    }

    pub fn ln_likelihood(&self, (w, sigma): ([f64; 3], f64)) -> f64 {
        // This is the grid's inner loop, and written out it is quick in an unoptimised build too.
        let mut squares = 0.0;
        for &([a, b, c], y, precision) in &self.rows {
            let residual = y - (a * w[0] + b * w[1] + c * w[2]);
            squares += precision * (residual * residual);
        }
        -0.5 * squares / (sigma * sigma) + self.count * ln_normal(0.0, sigma) - self.ln_sigmas
    }

    /// The curve's sum of squares over the rows, about its mean if there is an intercept.
    fn spread_of_curve(&self, w: &[f64], is_centred: bool) -> f64 {
        let curve = || {
            self.rows
                .iter()
                .map(|(features, _, precision)| (dot(features, w), precision))
        };
        let center = if is_centred {
            curve()
                .map(|(value, precision)| precision * value)
                .sum::<f64>()
                / curve().map(|(_, precision)| precision).sum::<f64>()
        } else {
            0.0
        };
        curve()
            .map(|(value, precision)| precision * (value - center).powi(2))
            .sum()
    }

    /// The length of the terms that cancel in the residuals.
    fn size(&self, w: &[f64]) -> f64 {
        let terms = |features: &[f64; 3]| {
            features
                .iter()
                .zip(w)
                .map(|(feature, weight)| (feature * weight).abs())
                .sum::<f64>()
        };
        self.rows
            .iter()
            .map(|(features, y, precision)| precision * (y.abs() + terms(features)).powi(2))
            .sum::<f64>()
            .sqrt()
    }
}

fn dot(features: &[f64], weights: &[f64]) -> f64 {
    features
        .iter()
        .zip(weights)
        .map(|(feature, weight)| feature * weight)
        .sum()
}
