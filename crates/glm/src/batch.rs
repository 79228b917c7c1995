//! The likelihood and Jeffreys' prior at several points at once, which is where most of a fit's time goes.
//!
//! Each point has one lane of the vector instructions, so they stay full however few rows and columns
//! there are, and a row is read once for all the points. No lane depends on another.

use std::ops::Range;

use pulp::{Arch, Simd};

use crate::family::{DOF, Family};
use crate::likelihood::{
    cut, jeffreys_columns, ln_beta_binomial, ln_binomial_given, ln_poisson, ln_student,
    probabilities_given, sum_sections,
};
use crate::table::Table;
use crate::vector::{add_multiple, exp, ln, ln_1p, ln_gamma_excess, ln_rising_given};

pub(crate) const LANES: usize = 16;

/// One number for each point of a batch.
pub(crate) type Lanes = [f64; LANES];

/// This many rows' lanes fit in the first cache twice over, beside the rows themselves.
const TILE: usize = 64;

/// The lanes of each coordinate of some `points`. Spare lanes repeat the last point.
pub(crate) fn transposed(points: &[Vec<f64>]) -> Vec<Lanes> {
    let mut coordinates = vec![[0.0; LANES]; points[0].len()];
    for lane in 0..LANES {
        let point = &points[lane.min(points.len() - 1)];
        for (lanes, &value) in coordinates.iter_mut().zip(point) {
            lanes[lane] = value;
        }
    }
    coordinates
}

#[inline(always)]
pub(crate) fn add_scaled(sums: &mut Lanes, factor: f64, values: &Lanes) {
    for lane in 0..LANES {
        sums[lane] += factor * values[lane];
    }
}

#[inline(always)]
pub(crate) fn add_products(sums: &mut Lanes, a: &Lanes, b: &Lanes) {
    for lane in 0..LANES {
        sums[lane] += a[lane] * b[lane];
    }
}

/// What some rows add to each point's density.
struct Sums {
    ln_likelihoods: Lanes,
    /// The lower triangle of XᵀWX, row by row.
    information: Vec<Lanes>,
}

/// ln of the likelihood times Jeffreys' prior, up to a constant. It is NaN where XᵀWX is singular.
pub(crate) fn ln_densities(table: &Table, coefficients: &[Lanes], dispersions: &Lanes) -> Lanes {
    let part = |rows| sum_rows(table, coefficients, dispersions, rows);
    let sums = sum_sections(table, part, |mut total, part| {
        add_scaled(&mut total.ln_likelihoods, 1.0, &part.ln_likelihoods);
        let information = total.information.as_flattened_mut();
        add_multiple(information, 1.0, part.information.as_flattened());
        total
    });
    finish(table, dispersions, sums)
}

#[pulp::with_simd(sum_rows = Arch::new())]
#[inline(always)]
fn sum_rows_with<'a, S: Simd>(
    _simd: S,
    table: &'a Table,
    coefficients: &'a [Lanes],
    dispersions: &'a Lanes,
    section: Range<usize>,
) -> Sums {
    let size = jeffreys_columns(table).len();
    let mut ln_likelihoods = [0.0; LANES];
    let mut information = vec![[0.0; LANES]; size * (size + 1) / 2];
    // A load that straddles two cache lines takes twice as long, so the buffer starts on one.
    let mut buffer = vec![0.0; LANES * (2 * TILE.min(section.len()) + 1)];
    let start = buffer.as_ptr().align_offset(64).min(LANES);
    let (buffer, _) = buffer[start..].as_chunks_mut::<LANES>();
    for rows in cut(section, TILE) {
        let (values, scratch) = buffer[..2 * rows.len()].split_at_mut(rows.len());
        for (row, value) in rows.clone().zip(&mut *values) {
            let mut predictors = [table.offsets[row]; LANES];
            for (column, coefficients) in table.columns.iter().zip(coefficients) {
                add_scaled(&mut predictors, column[row], coefficients);
            }
            *value = predictors;
        }
        let tile = weigh_rows(table, rows.clone(), dispersions, values, scratch);
        add_scaled(&mut ln_likelihoods, 1.0, &tile);
        add_information(&mut information, table, rows, values, scratch);
    }
    Sums {
        ln_likelihoods,
        information,
    }
}

/// The log likelihood of a tile whose predictors are in `values`. Each is replaced by its row's W.
#[inline(always)]
fn weigh_rows(
    table: &Table,
    rows: Range<usize>,
    dispersions: &Lanes,
    values: &mut [Lanes],
    scratch: &mut [Lanes],
) -> Lanes {
    if table.family != Family::StudentT {
        // In a loop of their own, many exponentials are under way at once.
        let is_logistic = matches!(table.family, Family::Binomial | Family::BetaBinomial);
        for (power, &value) in scratch
            .as_flattened_mut()
            .iter_mut()
            .zip(values.as_flattened())
        {
            *power = exp(if is_logistic { -value.abs() } else { value });
        }
    }
    let outcomes = table.responses[rows.clone()].iter();
    let outcomes = outcomes.zip(&table.sizes[rows.clone()]);
    let each = values
        .iter_mut()
        .zip(&*scratch)
        .zip(outcomes)
        .zip(&table.frequencies[rows]);
    let (mut sums, mut ln_dispersions) = ([0.0; LANES], [0.0; LANES]);
    for lane in 0..LANES {
        ln_dispersions[lane] = ln(dispersions[lane]);
    }
    // Merged binomial and Poisson rows hold their frequencies in their counts.
    match table.family {
        Family::Binomial => {
            // A trial's factor is at most 2, so rows of a few trials can share one logarithm.
            const FEW_TRIALS: f64 = 8.0;
            let mut products = [1.0; LANES];
            for (((values, odds), (&y, &trials)), _) in each {
                let mut factors = [0.0; LANES];
                for lane in 0..LANES {
                    let against = if values[lane] > 0.0 { trials - y } else { y };
                    sums[lane] -= against * values[lane].abs();
                    factors[lane] = 1.0 + odds[lane];
                    values[lane] = trials * odds[lane] / (factors[lane] * factors[lane]);
                }
                if trials <= FEW_TRIALS && f64::from(trials as u32) == trials {
                    for _ in 0..trials as u32 {
                        for lane in 0..LANES {
                            products[lane] *= factors[lane];
                        }
                    }
                } else {
                    for lane in 0..LANES {
                        sums[lane] -= trials * ln_1p(odds[lane]);
                    }
                }
            }
            for lane in 0..LANES {
                sums[lane] -= ln(products[lane]);
            }
        }
        Family::BetaBinomial => {
            for (((values, odds), (&y, &trials)), frequency) in each {
                for lane in 0..LANES {
                    let (p, q) = probabilities_given(values[lane], odds[lane]);
                    let ln_probability = ln_beta_binomial(y, trials - y, (p, q), dispersions[lane]);
                    sums[lane] += frequency * ln_probability;
                    values[lane] = frequency * trials * p * q;
                }
            }
        }
        Family::Poisson => {
            for (((values, ratios), (&y, _)), _) in each {
                for lane in 0..LANES {
                    sums[lane] += ln_poisson(y, values[lane], ratios[lane]);
                    values[lane] = (y + 0.5) * ratios[lane];
                }
            }
        }
        Family::NegativeBinomial => {
            for (((values, means), (&y, _)), frequency) in each {
                for lane in 0..LANES {
                    let (mean, shape) = (means[lane], dispersions[lane]);
                    let log_odds = values[lane] - ln_dispersions[lane];
                    let (less, more) = if log_odds > 0.0 {
                        (shape, mean)
                    } else {
                        (mean, shape)
                    };
                    sums[lane] += frequency * ln_binomial_given(y, shape, log_odds, less / more);
                    values[lane] = frequency * (mean / (1.0 + mean));
                }
            }
        }
        Family::StudentT => {
            let mut scales = [0.0; LANES];
            for lane in 0..LANES {
                scales[lane] = 1.0 / (dispersions[lane] * DOF.sqrt());
            }
            for (((values, _), _), frequency) in each {
                for lane in 0..LANES {
                    let residual = values[lane] * scales[lane];
                    sums[lane] += frequency * ln_student(residual, ln_dispersions[lane]);
                }
            }
        }
    }
    sums
}

/// Adds one tile's XᵀWX, where W holds `weights`.
#[inline(always)]
fn add_information(
    information: &mut [Lanes],
    table: &Table,
    rows: Range<usize>,
    weights: &[Lanes],
    weighted: &mut [Lanes],
) {
    let columns = jeffreys_columns(table);
    let column = |index: usize| &table.columns[columns[index]][rows.clone()];
    for i in 0..columns.len() {
        let entries = &mut information[i * (i + 1) / 2..][..=i];
        let mut diagonal = entries[i];
        for ((products, weights), &input) in weighted.iter_mut().zip(weights).zip(column(i)) {
            let mut own = [0.0; LANES];
            for lane in 0..LANES {
                own[lane] = input * weights[lane];
            }
            add_scaled(&mut diagonal, input, &own);
            *products = own;
        }
        // Two entries share each load of the weighted column.
        for (pair, entries) in entries.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            let [mut first, mut second] = *entries;
            let inputs = column(2 * pair).iter().zip(column(2 * pair + 1));
            for (products, (&a, &b)) in weighted.iter().zip(inputs) {
                add_scaled(&mut first, a, products);
                add_scaled(&mut second, b, products);
            }
            *entries = [first, second];
        }
        entries[i] = diagonal;
    }
}

/// Adds the terms of the dispersion alone, and half of ln det XᵀWX from its factors LDLᵀ.
#[pulp::with_simd(finish = Arch::new())]
#[inline(always)]
fn finish_with<'a, S: Simd>(
    _simd: S,
    table: &'a Table,
    dispersions: &'a Lanes,
    sums: Sums,
) -> Lanes {
    let (mut totals, mut triangle) = (sums.ln_likelihoods, sums.information);
    if !table.tallies.is_empty() {
        let mut excesses = [0.0; LANES];
        for lane in 0..LANES {
            excesses[lane] = ln_gamma_excess(dispersions[lane]);
        }
        for &(count, power) in &table.tallies {
            for lane in 0..LANES {
                totals[lane] += power * ln_rising_given(dispersions[lane], count, excesses[lane]);
            }
        }
    }
    // A finished row of the triangle holds −L, and then the reciprocal of D on the diagonal.
    for i in 0..jeffreys_columns(table).len() {
        let (above, own) = triangle.split_at_mut(i * (i + 1) / 2);
        for j in 0..i {
            let mut entry = own[j];
            for (own, above) in own[..j].iter().zip(&above[j * (j + 1) / 2..]) {
                add_products(&mut entry, own, above);
            }
            own[j] = entry;
        }
        let (diagonal, mut pivots) = (own[i], own[i]);
        for j in 0..i {
            let (entry, reciprocals) = (own[j], above[j * (j + 3) / 2]);
            let mut factors = [0.0; LANES];
            for lane in 0..LANES {
                factors[lane] = -entry[lane] * reciprocals[lane];
            }
            add_products(&mut pivots, &entry, &factors);
            own[j] = factors;
        }
        for lane in 0..LANES {
            let pivot = pivots[lane];
            let least = 1e-14 * diagonal[lane] + f64::MIN_POSITIVE;
            let is_clear = (pivot > least) & (pivot < f64::INFINITY);
            totals[lane] += if is_clear { 0.5 * ln(pivot) } else { f64::NAN };
            pivots[lane] = 1.0 / pivot;
        }
        own[i] = pivots;
    }
    totals
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use conjugate_distributions::{Hyperprior, Normal};

    use crate::family::Family;
    use crate::matrix::moved;
    use crate::model::Model;
    use crate::rows::Rows;

    #[test]
    fn a_batch_has_the_densities_of_its_points_taken_one_at_a_time() {
        let own_prior = Hyperprior::new(Normal::new(0.0, 2.0).unwrap()).unwrap();
        // The lengths are within one tile, past one, and past one section.
        for (length, priors) in [(9, vec![]), (150, vec![(2, own_prior)]), (9000, vec![])] {
            let cycled =
                |values: &[f64]| Vec::from_iter(values.iter().copied().cycle().take(length));
            let input = |at: usize| ((at / 6 * (at % 6)) as f64).cos();
            let design = Vec::from_iter((0..6 * length).map(input));
            let (counts, trials) = (
                cycled(&[0.0, 1.0, 3.0, 20.0]),
                cycled(&[1.0, 1.0, 8.0, 40.0]),
            );
            let frequencies = cycled(&[1.0, 1.0, 0.5, 1.0, 2.0]);
            let rows = Rows::new(&design, 6, &counts).with_frequencies(&frequencies);
            for (family, rows) in [
                (Family::Binomial, rows.with_trials(&trials)),
                (Family::BetaBinomial, rows.with_trials(&trials)),
                (Family::Poisson, rows.with_exposures(&trials)),
                (Family::NegativeBinomial, rows.with_exposures(&trials)),
                (Family::StudentT, rows),
            ] {
                let priors = BTreeMap::from_iter(priors.clone());
                let model = Model::new(family, rows, &priors, None).unwrap();
                let step = [1.0, -2.0, 0.5, 1.5, -1.0, 0.3, 2.0];
                let factors = [0.0, 0.1, -0.7, 1.3, 1e200];
                let positions = factors.map(|factor| moved(&model.start, factor, &step));
                let found = model.ln_densities(&positions);
                for (position, found) in positions[..4].iter().zip(found) {
                    let single = model.height(position).unwrap().ln_density;
                    let gap = (found / single - 1.0).abs();
                    assert!(gap < 1e-11, "{family:?}: {found} for {single}");
                }
                assert_eq!(found[4], f64::NEG_INFINITY);
            }
        }
    }
}
