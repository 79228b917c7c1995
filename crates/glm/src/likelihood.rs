//! The likelihood's formulas, and the passes over the rows at one place, by which a peak is climbed.
//!
//! Rows are taken in tiles that fit in the first cache, and tiles in sections of a fixed length, which
//! threads share. The sections' sums are added in order, so the number of threads changes no bit.

use std::ops::Range;

use pulp::{Arch, Simd};
use rayon::prelude::*;

use crate::family::{DOF, Family};
use crate::matrix::Matrix;
use crate::table::Table;
use crate::vector::{add_multiple, dot, exp, four_dots, ln_1p, ln_rising};

const TILE: usize = 256;
const SECTION: usize = 32 * TILE;

/// The step of the differences in the dispersion's coordinate.
pub(crate) const DISPERSION_STEP: f64 = 1.0 / 512.0;

/// The gradient of a log density, and the lower triangle of minus its Hessian.
#[derive(Clone)]
pub(crate) struct Slopes {
    pub gradient: Vec<f64>,
    pub curvature: Matrix,
}

/// Where the slopes are wanted.
pub(crate) struct Place<'a> {
    pub coefficients: &'a [f64],
    /// The dispersion one step below, at the place itself, and one step above.
    pub dispersions: [f64; 3],
    /// The inverse of the Cholesky factor of the information, if Jeffreys' prior applies.
    pub whitening: Option<&'a Matrix>,
}

pub(crate) fn cut(rows: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    let end = rows.end;
    rows.step_by(length).map(move |at| at..end.min(at + length))
}

pub(crate) fn sum_sections<T: Send>(
    table: &Table,
    part: impl Fn(Range<usize>) -> T + Send + Sync,
    add: impl FnMut(T, T) -> T,
) -> T {
    if table.rows() <= SECTION {
        return part(0..table.rows());
    }
    let sections = Vec::from_iter(cut(0..table.rows(), SECTION));
    let parts: Vec<T> = sections.into_par_iter().map(part).collect();
    let sum = parts.into_iter().reduce(add);
    sum.expect("a table has rows")
}

/// The log likelihood up to a constant, and XᵀWX of the columns under Jeffreys' prior.
pub(crate) fn evaluate(table: &Table, coefficients: &[f64], dispersion: f64) -> (f64, Matrix) {
    let part = |rows| evaluate_section(table, coefficients, dispersion, rows);
    let (total, information) = sum_sections(table, part, |(total, mut information), part| {
        information.add(1.0, &part.1);
        (total + part.0, information)
    });
    (total + ln_tallies(table, dispersion), information)
}

/// The terms of the log likelihood that depend on the dispersion alone.
fn ln_tallies(table: &Table, dispersion: f64) -> f64 {
    let term = |&(count, power): &(f64, f64)| power * ln_rising(dispersion, count);
    table.tallies.iter().map(term).sum()
}

/// The slopes of the log likelihood and Jeffreys' prior, in the coefficients and then the dispersion.
///
/// The gradient is exact up to its differences. The prior's curvature holds the leverages fixed.
pub(crate) fn slopes(table: &Table, place: &Place<'_>) -> Slopes {
    let part = |rows| slopes_of_section(table, place, rows);
    let mut slopes = sum_sections(table, part, |mut total, part| {
        add_multiple(&mut total.gradient, 1.0, &part.gradient);
        total.curvature.add(1.0, &part.curvature);
        total
    });
    if !table.tallies.is_empty() {
        // These take the same differences as the rows, so that the errors of the two cancel.
        let [low, middle, high] = place.dispersions.map(|own| ln_tallies(table, own));
        let last = table.columns.len();
        slopes.gradient[last] += (high - low) / (2.0 * DISPERSION_STEP);
        slopes.curvature[last][last] += (2.0 * middle - low - high) / DISPERSION_STEP.powi(2);
    }
    slopes
}

/// XᵀWX of the `columns`, where W holds `weights`.
pub(crate) fn gram(table: &Table, columns: &[usize], weights: &[f64]) -> Matrix {
    let mut gram = Matrix::zeros(columns.len());
    for rows in cut(0..table.rows(), TILE) {
        add_gram(&mut gram, table, columns, rows.clone(), &weights[rows]);
    }
    gram
}

/// The columns that Jeffreys' prior covers. Under heavy noise it is flat, and need not be computed.
pub(crate) fn jeffreys_columns(table: &Table) -> &[usize] {
    match table.family {
        Family::StudentT => &[],
        _ => &table.defaults,
    }
}

/// About how many operations one evaluation takes.
pub(crate) fn work(table: &Table) -> f64 {
    let special_functions = match table.family {
        Family::Binomial | Family::Poisson | Family::StudentT => 30,
        Family::NegativeBinomial => 50,
        Family::BetaBinomial => 200,
    };
    let products = table.columns.len() + jeffreys_columns(table).len().pow(2) / 2;
    table.rows() as f64 * (special_functions + products) as f64 + 80.0 * table.tallies.len() as f64
}

#[pulp::with_simd(evaluate_section = Arch::new())]
#[inline(always)]
fn evaluate_section_with<'a, S: Simd>(
    _simd: S,
    table: &'a Table,
    coefficients: &'a [f64],
    dispersion: f64,
    section: Range<usize>,
) -> (f64, Matrix) {
    let columns = jeffreys_columns(table);
    let (mut total, mut information) = (0.0, Matrix::zeros(columns.len()));
    let (mut predictors, mut values) = ([0.0; TILE], [0.0; TILE]);
    for rows in cut(section, TILE) {
        let (predictors, values) = (&mut predictors[..rows.len()], &mut values[..rows.len()]);
        table.predict(coefficients, rows.clone(), predictors);
        ln_likelihoods(table, rows.clone(), predictors, 0.0, dispersion, values);
        total += dot(values, &table.frequencies[rows.clone()]);
        if !columns.is_empty() {
            informations(table, rows.clone(), predictors, values);
            add_gram(&mut information, table, columns, rows, values);
        }
    }
    (total, information)
}

/// Each row's derivatives come from differences of its own log likelihood, so a family needs no
/// formula but that one. The binomial's are written out, since its tables are often the longest.
#[pulp::with_simd(slopes_of_section = Arch::new())]
#[inline(always)]
fn slopes_of_section_with<'a, 'b, S: Simd>(
    _simd: S,
    table: &'a Table,
    place: &'a Place<'b>,
    section: Range<usize>,
) -> Slopes {
    let (family, width) = (table.family, table.columns.len());
    let [less, dispersion, more] = place.dispersions;
    let step = match family {
        Family::Binomial | Family::Poisson => 1.0 / 8192.0,
        Family::BetaBinomial | Family::NegativeBinomial => 1.0 / 512.0,
        Family::StudentT => dispersion / 512.0,
    };
    let stencil = [
        (0.0, dispersion),
        (-step, dispersion),
        (step, dispersion),
        (-step, less),
        (step, less),
        (-step, more),
        (step, more),
    ];
    let stencil = match family {
        Family::Binomial => &[],
        Family::Poisson => &stencil[..3],
        _ => &stencil[..],
    };
    let size = width + usize::from(family.has_dispersion());
    let (mut gradient, mut curvature) = (vec![0.0; size], Matrix::zeros(size));
    let all = Vec::from_iter(0..width);
    let (mut predictors, mut heights) = ([0.0; TILE], [[0.0; TILE]; 7]);
    let [mut first, mut second, mut mixed] = [[0.0; TILE]; 3];
    for rows in cut(section, TILE) {
        let (count, frequencies) = (rows.len(), &table.frequencies[rows.clone()]);
        let predictors = &mut predictors[..count];
        table.predict(place.coefficients, rows.clone(), predictors);
        for (&(shift, dispersion), heights) in stencil.iter().zip(&mut heights) {
            let heights = &mut heights[..count];
            ln_likelihoods(table, rows.clone(), predictors, shift, dispersion, heights);
        }
        let [
            middle,
            left,
            right,
            low_left,
            low_right,
            high_left,
            high_right,
        ] = &heights;
        if family == Family::Binomial {
            let outcomes = table.responses[rows.clone()]
                .iter()
                .zip(&table.sizes[rows.clone()]);
            let slopes = first.iter_mut().zip(&mut second);
            for (((first, second), &predictor), (y, trials)) in
                slopes.zip(&*predictors).zip(outcomes)
            {
                let (p, q) = probabilities(predictor);
                (*first, *second) = (y * q - (trials - y) * p, trials * p * q);
            }
        } else {
            for (i, frequency) in frequencies.iter().enumerate() {
                first[i] = frequency * (right[i] - left[i]) / (2.0 * step);
                second[i] = frequency * (2.0 * middle[i] - left[i] - right[i]) / (step * step);
            }
        }
        if family.has_dispersion() {
            for (i, frequency) in frequencies.iter().enumerate() {
                let (low, high) = (low_left[i] + low_right[i], high_left[i] + high_right[i]);
                let bend = left[i] + right[i] - low.midpoint(high);
                let twist = (low_right[i] - low_left[i]) - (high_right[i] - high_left[i]);
                gradient[width] += frequency * (high - low) / (4.0 * DISPERSION_STEP);
                curvature[width][width] += frequency * bend / (DISPERSION_STEP * DISPERSION_STEP);
                mixed[i] = frequency * twist / (4.0 * step * DISPERSION_STEP);
            }
            for (index, column) in table.columns.iter().enumerate() {
                curvature[width][index] += dot(&mixed[..count], &column[rows.clone()]);
            }
        }
        if let Some(whitening) = place.whitening {
            let leverages = leverages(table, rows.clone(), predictors, whitening);
            for (i, &predictor) in predictors.iter().enumerate() {
                let (slope, bend) = slopes_of_ln_information(family, predictor);
                first[i] += 0.5 * leverages[i] * slope;
                second[i] += 0.5 * leverages[i] * bend;
            }
        }
        for (slope, column) in gradient.iter_mut().zip(&table.columns) {
            *slope += dot(&first[..count], &column[rows.clone()]);
        }
        add_gram(&mut curvature, table, &all, rows, &second[..count]);
    }
    Slopes {
        gradient,
        curvature,
    }
}

/// The log probability of these counts, less the binomial coefficient.
#[inline(always)]
fn ln_binomial(successes: f64, failures: f64, log_odds: f64) -> f64 {
    ln_binomial_given(successes, failures, log_odds, exp(-log_odds.abs()))
}

/// The same, given the `odds` of the less likely outcome.
#[inline(always)]
pub(crate) fn ln_binomial_given(successes: f64, failures: f64, log_odds: f64, odds: f64) -> f64 {
    let against = if log_odds > 0.0 { failures } else { successes };
    -(successes + failures) * ln_1p(odds) - against * log_odds.abs()
}

/// The beta-binomial's log probability, less the term that the table has tallied.
#[inline(always)]
pub(crate) fn ln_beta_binomial(
    successes: f64,
    failures: f64,
    (p, q): (f64, f64),
    strength: f64,
) -> f64 {
    ln_rising(strength * p + 1e-280, successes) + ln_rising(strength * q + 1e-280, failures)
}

/// The log probability of a count whose mean is count + ½ times `ratio`, which is exp(predictor).
#[inline(always)]
pub(crate) fn ln_poisson(count: f64, predictor: f64, ratio: f64) -> f64 {
    count * predictor - (count + 0.5) * (ratio - 1.0)
}

/// The log density of a residual that is given in units of σ√ν, up to a constant.
#[inline(always)]
pub(crate) fn ln_student(residual: f64, ln_sigma: f64) -> f64 {
    -ln_sigma - 0.5 * (DOF + 1.0) * ln_1p(residual * residual)
}

/// The probability with these log odds, and its complement.
#[inline(always)]
fn probabilities(log_odds: f64) -> (f64, f64) {
    probabilities_given(log_odds, exp(-log_odds.abs()))
}

/// The same, given the `odds` of the less likely outcome.
#[inline(always)]
pub(crate) fn probabilities_given(log_odds: f64, odds: f64) -> (f64, f64) {
    let larger = 1.0 / (1.0 + odds);
    if log_odds > 0.0 {
        (larger, odds * larger)
    } else {
        (odds * larger, larger)
    }
}

/// Writes each row's log likelihood, without constant or tallied terms, at its predictor plus `shift`.
#[inline(always)]
fn ln_likelihoods(
    table: &Table,
    rows: Range<usize>,
    predictors: &[f64],
    shift: f64,
    dispersion: f64,
    values: &mut [f64],
) {
    let outcomes = table.responses[rows.clone()].iter().zip(&table.sizes[rows]);
    let each = values.iter_mut().zip(predictors).zip(outcomes);
    // Each family has a loop of its own, since a loop with a choice in it would not be vectorised.
    match table.family {
        Family::Binomial => {
            for ((value, predictor), (&y, trials)) in each {
                *value = ln_binomial(y, trials - y, predictor + shift);
            }
        }
        Family::BetaBinomial => {
            for ((value, predictor), (&y, &trials)) in each {
                let chances = probabilities(predictor + shift);
                *value = ln_beta_binomial(y, trials - y, chances, dispersion);
            }
        }
        Family::Poisson => {
            for ((value, predictor), (&y, _)) in each {
                *value = ln_poisson(y, predictor + shift, exp(predictor + shift));
            }
        }
        Family::NegativeBinomial => {
            let shift = shift - dispersion.ln();
            for ((value, predictor), (&y, _)) in each {
                *value = ln_binomial(y, dispersion, predictor + shift);
            }
        }
        Family::StudentT => {
            let (ln_sigma, scale) = (dispersion.ln(), 1.0 / (dispersion * DOF.sqrt()));
            for ((value, predictor), _) in each {
                *value = ln_student((predictor + shift) * scale, ln_sigma);
            }
        }
    }
}

/// Writes the W of Jeffreys' prior: each row's information about its predictor.
///
/// It never depends on the dispersion, whose own prior would otherwise be changed. Beta-binomial rows
/// take the binomial's. Negative binomial rows take that at the shape 1, because the Poisson's grows
/// with the mean faster than their likelihood falls, and would leave the posterior improper.
#[inline(always)]
fn informations(table: &Table, rows: Range<usize>, predictors: &[f64], values: &mut [f64]) {
    let outcomes = table.responses[rows.clone()].iter();
    let outcomes = outcomes.zip(&table.sizes[rows.clone()]);
    let each = values.iter_mut().zip(predictors).zip(outcomes);
    match table.family {
        Family::Binomial | Family::BetaBinomial => {
            for ((value, &predictor), (_, trials)) in each {
                let (p, q) = probabilities(predictor);
                *value = trials * p * q;
            }
        }
        Family::Poisson => {
            for ((value, &predictor), (y, _)) in each {
                *value = (y + 0.5) * exp(predictor);
            }
        }
        Family::NegativeBinomial => {
            for ((value, &predictor), _) in each {
                *value = probabilities(predictor).0;
            }
        }
        Family::StudentT => values.fill(1.0),
    }
    for (value, frequency) in values.iter_mut().zip(&table.frequencies[rows]) {
        *value *= frequency;
    }
}

/// The derivative of ln W in the predictor, and minus its second derivative.
#[inline(always)]
fn slopes_of_ln_information(family: Family, predictor: f64) -> (f64, f64) {
    let (p, q) = probabilities(predictor);
    match family {
        Family::Binomial | Family::BetaBinomial => (q - p, 2.0 * p * q),
        Family::Poisson => (1.0, 0.0),
        Family::NegativeBinomial => (q, p * q),
        Family::StudentT => (0.0, 0.0),
    }
}

/// The diagonal of the hat matrix.
#[inline(always)]
fn leverages(
    table: &Table,
    rows: Range<usize>,
    predictors: &[f64],
    whitening: &Matrix,
) -> [f64; TILE] {
    let (mut leverages, mut weights) = ([0.0; TILE], [0.0; TILE]);
    informations(table, rows.clone(), predictors, &mut weights[..rows.len()]);
    for axis in 0..whitening.size() {
        let mut along = [0.0; TILE];
        for (&factor, &column) in whitening[axis][..=axis].iter().zip(&table.defaults) {
            add_multiple(&mut along, factor, &table.columns[column][rows.clone()]);
        }
        for i in 0..TILE {
            leverages[i] += weights[i] * along[i] * along[i];
        }
    }
    leverages
}

/// Adds one tile's XᵀWX to the lower triangle of `gram`.
#[inline(always)]
fn add_gram(
    gram: &mut Matrix,
    table: &Table,
    columns: &[usize],
    rows: Range<usize>,
    weights: &[f64],
) {
    let mut weighted = [0.0; TILE];
    let weighted = &mut weighted[..rows.len()];
    for (index, &column) in columns.iter().enumerate() {
        let inputs = &table.columns[column][rows.clone()];
        for ((product, input), weight) in weighted.iter_mut().zip(inputs).zip(weights) {
            *product = input * weight;
        }
        for first in (0..=index).step_by(4) {
            // A group that passes the diagonal repeats the diagonal's column, and drops the results.
            let other = |at: usize| &table.columns[columns[index.min(first + at)]][rows.clone()];
            let products = four_dots(weighted, [other(0), other(1), other(2), other(3)]);
            add_multiple(&mut gram[index][first..=index], 1.0, &products);
        }
    }
}
