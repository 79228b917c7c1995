//! The reference under separation, where the posterior has thin arms that a chain seldom enters.
//!
//! By Cauchy and Binet, det(XᵀWX) is the sum of det(X_S)² ∏W over the sets S of p rows. So a draw picks
//! a set, draws its rows' predictors from their own posteriors, and solves for the weights. Every arm
//! belongs to some set and the importance weights are bounded, so no arm can be missed.

use conjugate_glm::distributions::rand::rngs::StdRng;
use conjugate_glm::distributions::rand::{RngExt, SeedableRng};
use conjugate_glm::distributions::{Gamma, Univariate};
use conjugate_glm::{Family, Posterior};

use crate::sampler::{PROBABILITIES, Quantile, leverages};
use crate::textbook::{Data, dot};

/// Each weight's quantiles, for binomial or Poisson rows, from `length` times the usual number of draws.
pub fn quantiles(data: &Data, fit: &Posterior, seed: u64, length: usize) -> Vec<[Quantile; 3]> {
    const DRAWS: usize = 3_000_000;
    // Any positive chances are valid. Rows of high leverage are in the sets that matter most.
    let leverages = leverages(data, &fit.draws(1000, seed).unwrap());
    let least = 0.05 * data.columns as f64 / leverages.len() as f64;
    let chances = Vec::from_iter(leverages.iter().map(|leverage| leverage.max(least)));
    let (total, rows) = (chances.iter().sum::<f64>(), Vec::from_iter(data.iter()));
    let rng = &mut StdRng::seed_from_u64(seed + ((length as u64 - 1) << 32));
    let mut draws = Vec::new();
    for _ in 0..length * DRAWS {
        let mut set = Vec::new();
        for _ in 0..data.columns {
            let mut left = total * rng.random::<f64>();
            let row = chances.iter().position(|chance| {
                left -= chance;
                left < 0.0
            });
            set.push(row.unwrap_or(0));
        }
        if (1..set.len()).any(|index| set[..index].contains(&set[index])) {
            continue;
        }
        let (mut system, mut ln_weight) = (Vec::new(), 0.0);
        for &row in &set {
            let (x, y, size) = rows[row];
            let (predictor, ln_density) = draw_predictor(data.family, y, size, rng);
            ln_weight += data.information(size, predictor).ln() - ln_density - chances[row].ln();
            system.push([x, &[predictor]].concat());
        }
        let Some((weights, ln_determinant)) = solve(system) else {
            continue;
        };
        // The likelihood of so large a misfit is nil, and most draws have one.
        if rows
            .iter()
            .any(|&(x, y, _)| misfit(data.family, y, dot(x, &weights)) > 30.0)
        {
            continue;
        }
        let root = data.information_root(&weights);
        let ln_prior: f64 = root.iter().step_by(data.columns + 1).map(|x| x.ln()).sum();
        ln_weight += data.ln_likelihood(&weights) + ln_determinant - ln_prior;
        if ln_weight.is_finite() {
            draws.push((ln_weight, weights));
        }
    }
    let top = draws.iter().map(|draw| draw.0).fold(f64::MIN, f64::max);
    draws.retain(|draw| draw.0 > top - 25.0);
    let marginal = |column: usize| {
        summarise(
            draws
                .iter()
                .map(|(ln, x)| (x[column], (ln - top).exp()))
                .collect(),
        )
    };
    (0..data.columns).map(marginal).collect()
}

/// How far a predictor lies on the wrong side for a yes, a no or a count of zero.
fn misfit(family: Family, y: f64, predictor: f64) -> f64 {
    match family {
        _ if y == 0.0 => predictor,
        Family::Binomial => -predictor,
        _ => 0.0,
    }
}

/// A draw from one row's own posterior under Jeffreys' prior, and its log density.
fn draw_predictor(family: Family, y: f64, size: f64, rng: &mut StdRng) -> (f64, f64) {
    let mut gamma = |count: f64| Gamma::new(count + 0.5, 1.0).unwrap().sample(rng);
    let ln_gamma = |count: f64| statrs::function::gamma::ln_gamma(count + 0.5);
    let first = gamma(y);
    if family == Family::Poisson {
        return (
            (first / size).ln(),
            (y + 0.5) * first.ln() - first - ln_gamma(y),
        );
    }
    let odds = first / gamma(size - y);
    let ln_beta = ln_gamma(y) + ln_gamma(size - y) - ln_gamma(size + 0.5);
    (
        odds.ln(),
        (y + 0.5) * odds.ln() - (size + 1.0) * odds.ln_1p() - ln_beta,
    )
}

/// The solution of an augmented system and ln of its determinant's size, by Gauss–Jordan elimination.
fn solve(mut system: Vec<Vec<f64>>) -> Option<(Vec<f64>, f64)> {
    let (size, mut determinant) = (system.len(), 1.0);
    for i in 0..size {
        let best = (i..size).max_by(|&a, &b| system[a][i].abs().total_cmp(&system[b][i].abs()))?;
        system.swap(i, best);
        let pivot = std::mem::take(&mut system[i]);
        determinant *= Some(pivot[i].abs()).filter(|&size| size > 1e-12)?;
        for row in system.iter_mut().filter(|row| !row.is_empty()) {
            let factor = row[i] / pivot[i];
            row.iter_mut()
                .zip(&pivot)
                .for_each(|(x, p)| *x -= factor * p);
        }
        system[i] = pivot;
    }
    let solution = (0..size).map(|i| system[i][size] / system[i][i]);
    Some((solution.collect(), determinant.ln()))
}

/// The quantiles of independent values with weights.
fn summarise(mut draws: Vec<(f64, f64)>) -> [Quantile; 3] {
    draws.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let total: f64 = draws.iter().map(|draw| draw.1).sum();
    let at = |p: f64| {
        let mut left = p * total;
        let found = draws.iter().find(|draw| {
            left -= draw.1;
            left < 0.0
        });
        found.unwrap_or(&draws[draws.len() - 1]).0
    };
    PROBABILITIES.map(|p| {
        let value = at(p);
        let squares = draws
            .iter()
            .map(|&(x, w)| (w * (f64::from(x < value) - p)).powi(2));
        let doubt = squares.sum::<f64>().sqrt() / total;
        Quantile {
            value,
            error: (at(p + 2.0 * doubt) - at(p - 2.0 * doubt)) / 4.0,
        }
    })
}
