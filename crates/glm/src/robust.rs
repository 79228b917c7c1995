//! The peaks of a posterior under heavy noise.
//!
//! Student's likelihood is not log-concave. Outliers at extreme inputs can make one peak that follows
//! them and another that ignores them, so the climb is made from several starts.

use conjugate_distributions::rand::rngs::StdRng;
use conjugate_distributions::rand::{RngExt, SeedableRng};

use crate::error::{Error, ErrorKind, Result};
use crate::family::DOF;
use crate::likelihood::{gram, work};
use crate::matrix::{Matrix, norm};
use crate::model::Model;
use crate::peak::{Peak, not_found};
use crate::starts::keep_heavy;
use crate::table::Table;
use crate::vector::{add_multiple, dot};

/// The peaks that have mass, the heaviest first.
pub(crate) fn peaks(model: &Model, has_default_sigma: bool) -> Result<Vec<Peak>> {
    const MOST_PEAKS: usize = 8;
    let refuse_exact = |position: &[f64]| match has_default_sigma {
        true => refuse_exact_fit(&model.table, model.coefficients(position)),
        false => Ok(()),
    };
    refuse_exact(&model.start)?;
    let first = Peak::climb(model, &model.start)?;
    refuse_exact(&first.position)?;
    let origin = first.position.clone();
    let mut peaks = Vec::from_iter(first.is_settled.then_some(first));
    for subset in subsets(&model.table) {
        // A start may be too poor to climb from, and the others then serve.
        let Ok(peak) = Peak::climb(model, &start_from(model, &origin, subset)) else {
            continue;
        };
        if peaks
            .iter()
            .all(|old| norm(&old.scores(&peak.position)) > 0.5)
        {
            refuse_exact(&peak.position)?;
            peaks.extend(peak.is_settled.then_some(peak));
        }
    }
    keep_heavy(&mut peaks);
    peaks.first().ok_or_else(not_found)?;
    if peaks.len() > MOST_PEAKS {
        let message = format!(
            "the posterior has {} separate peaks, because the rows disagree about which are outliers; \
             a firmer prior or fewer columns are needed",
            peaks.len()
        );
        return Err(Error::new(ErrorKind::Irregular, message));
    }
    Ok(peaks)
}

/// The rows in the order of their `keys`.
fn ranked(keys: &[f64]) -> Vec<usize> {
    let mut rows = Vec::from_iter(0..keys.len());
    rows.sort_by(|&a, &b| keys[a].abs().total_cmp(&keys[b].abs()));
    rows
}

/// Weights that pick the rows for each start: those of least leverage, and then small random sets.
fn subsets(table: &Table) -> impl Iterator<Item = Vec<f64>> {
    /// The other rows keep a little weight, so that every coefficient is determined.
    const LEFT_OUT: f64 = 1e-6;
    let (rows, columns) = (table.rows(), table.defaults.len());
    let leverage = |row: usize| {
        let squares = table
            .defaults
            .iter()
            .map(|&c| table.columns[c][row].powi(2));
        squares.sum::<f64>()
    };
    let by_leverage = ranked(&Vec::from_iter((0..rows).map(leverage)));
    let central = [0.9, 0.6].map(|share| by_leverage[..(share * rows as f64) as usize].to_vec());
    let mut rng = StdRng::seed_from_u64(0);
    // In a long table one peak outweighs the rest, and each climb is dear.
    let count = (2e7 / work(table)).min(32.0) as usize;
    let random =
        (0..count).map(move |_| (0..=columns).map(|_| rng.random_range(0..rows)).collect());
    central
        .into_iter()
        .chain(random)
        .map(move |chosen: Vec<usize>| {
            let mut weights = vec![LEFT_OUT; rows];
            chosen.into_iter().for_each(|row| weights[row] = 1.0);
            weights
        })
}

/// Moves the coefficients of some `columns` to their weighted least-squares fit.
fn refit(table: &Table, columns: &[usize], weights: &[f64], coefficients: &mut [f64]) {
    let mut excesses = table.predictors(coefficients);
    excesses.iter_mut().zip(weights).for_each(|(e, w)| *e *= w);
    let pulls = Vec::from_iter(columns.iter().map(|&c| dot(&table.columns[c], &excesses)));
    let root: Option<Matrix> = gram(table, columns, weights).damped_cholesky();
    if let Some(root) = root {
        for (&column, change) in columns.iter().zip(root.solve(&pulls)) {
            coefficients[column] -= change;
        }
    }
}

/// A position that fits the rows with these `weights`, after a few rounds of reweighting.
fn start_from(model: &Model, origin: &[f64], mut weights: Vec<f64>) -> Vec<f64> {
    let (table, mut position) = (&model.table, origin.to_vec());
    let (mut coefficients, mut sigma) = (model.coefficients(origin), 0.0);
    for _ in 0..4 {
        refit(table, &table.defaults, &weights, &mut coefficients);
        let residuals = table.predictors(&coefficients);
        let mut sizes = Vec::from_iter(residuals.iter().map(|residual| residual.abs()));
        // As many rows as there are columns can be fitted exactly, so this is the median of the rest.
        let middle = table.rows().midpoint(model.columns()).min(table.rows() - 1);
        sigma = sizes
            .select_nth_unstable_by(middle, f64::total_cmp)
            .1
            .max(1e-140);
        for ((weight, residual), frequency) in
            weights.iter_mut().zip(residuals).zip(&table.frequencies)
        {
            *weight = frequency * row_weight(residual / sigma);
        }
    }
    for &column in &table.defaults {
        position[column] = coefficients[column];
    }
    if let Some(scalar) = &model.dispersion {
        position[model.columns()] = scalar.coordinate_near(sigma);
    }
    position
}

/// The expected precision of a row whose residual is this many σ, relative to 1/σ².
pub(crate) fn row_weight(score: f64) -> f64 {
    (DOF + 1.0) / (DOF + score * score)
}

/// Under the prior 1/σ², the posterior is improper if p weights fit all but (n − p)/5 of n rows exactly.
fn refuse_exact_fit(table: &Table, mut coefficients: Vec<f64>) -> Result<()> {
    let (total, all) = (
        table.total_frequency(),
        Vec::from_iter(0..coefficients.len()),
    );
    let mut spare = (total - all.len() as f64) / (DOF + 1.0);
    let mut weights = table.frequencies.clone();
    for row in ranked(&table.predictors(&coefficients)).into_iter().rev() {
        spare -= weights[row];
        if spare < -1e-9 {
            break;
        }
        weights[row] = 0.0;
    }
    // The second fit removes the rounding of the first.
    for _ in 0..2 {
        refit(table, &all, &weights, &mut coefficients);
    }
    let mut sizes = Vec::from_iter(table.responses.iter().map(|y| y.abs()));
    for (column, (fitted, start)) in table
        .columns
        .iter()
        .zip(coefficients.iter().zip(&table.start))
    {
        let magnitudes = Vec::from_iter(column.iter().map(|x| x.abs()));
        add_multiple(&mut sizes, fitted.abs() + 1e-3 * start.abs(), &magnitudes);
    }
    let length = |values: &[f64]| {
        values
            .iter()
            .zip(&weights)
            .map(|(x, w)| w * x.abs())
            .sum::<f64>()
    };
    if length(&table.predictors(&coefficients)) > 1e-14 * length(&sizes) {
        return Ok(());
    }
    let exact: f64 = weights.iter().sum();
    let message = format!(
        "the columns fit at least {exact} of the {total} rows exactly, so under the default prior \
         sigma has no lower bound; give it a prior"
    );
    Err(Error::new(ErrorKind::Improper, message))
}
