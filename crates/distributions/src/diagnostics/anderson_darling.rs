//! The Anderson–Darling statistic, and its distribution when parameters were estimated.

use std::array;

use crate::numeric::special::{gammaincc, normal_cdf};

/// The statistic's later components vary too little to matter, and count only by their mean.
const COMPONENTS: usize = 16;

/// A², for shares in order that should be uniform.
pub(super) fn statistic(shares: &[f64]) -> f64 {
    let count = shares.len() as f64;
    // One value on an edge, such as a time rounded to zero, must not decide it alone.
    let least = 1e-4 / count;
    let terms = shares.iter().zip(0..).map(|(&share, rank)| {
        let (share, below) = (share.clamp(least, 1.0 - least), 2.0 * f64::from(rank) + 1.0);
        below * share.ln() + (2.0 * count - below) * (-share).ln_1p()
    });
    -count - terms.sum::<f64>() / count
}

/// In the limit, A² = Σ Vⱼ²/(j(j + 1)), where Vⱼ is the jth Legendre coefficient of the shares.
/// These are standard normal, less their projection on the `scores` of what was estimated. A
/// shifted χ² is matched to the first three cumulants of that sum.
pub(super) fn p_value(statistic: f64, scores: &[&dyn Fn(f64) -> f64]) -> f64 {
    let projections = projections(scores);
    let weight = |j: usize| (((j + 1) * (j + 2)) as f64).sqrt().recip();
    let covariance: [[f64; COMPONENTS]; COMPONENTS] = array::from_fn(|j| {
        array::from_fn(|k| {
            let taken: f64 = projections.iter().map(|own| own[j] * own[k]).sum();
            weight(j) * weight(k) * (f64::from(j == k) - taken)
        })
    });
    let (mut first, mut second, mut third) = (1.0 / (COMPONENTS + 1) as f64, 0.0, 0.0);
    for (j, row) in covariance.iter().enumerate() {
        first += row[j];
        for (entry, other) in row.iter().zip(&covariance) {
            second += entry * entry;
            third += entry * row.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
        }
    }
    let dof = second.powi(3) / (third * third);
    match dof + (statistic - first) * (dof / second).sqrt() {
        ..=0.0 => 1.0,
        chi_squared => gammaincc(dof / 2.0, chi_squared / 2.0),
    }
}

/// The Legendre coefficients of each score, once they are centred and made orthonormal.
fn projections(scores: &[&dyn Fn(f64) -> f64]) -> Vec<[f64; COMPONENTS]> {
    // The trapezoid rule in a normal deviate, since scores are infinite at 0 and 1.
    let deviates = (-60..=60).map(|step| f64::from(step) / 10.0);
    let shares = Vec::from_iter(deviates.clone().map(normal_cdf));
    let heights = Vec::from_iter(deviates.map(|z| (-0.5 * z * z).exp()));
    let total: f64 = heights.iter().sum();
    let inner = |a: &[f64], b: &[f64]| {
        let terms = a.iter().zip(b).zip(&heights);
        terms.map(|((a, b), height)| a * b * height).sum::<f64>() / total
    };

    let mut basis = vec![vec![1.0; shares.len()]];
    for score in scores {
        let mut values = Vec::from_iter(shares.iter().map(|&share| score(share)));
        for earlier in &basis {
            let part = inner(&values, earlier);
            values
                .iter_mut()
                .zip(earlier)
                .for_each(|(a, b)| *a -= part * b);
        }
        let length = inner(&values, &values).sqrt();
        basis.push(values.iter().map(|value| value / length).collect());
    }
    let polynomials = Vec::from_iter(shares.iter().map(|&share| legendre(share)));
    let project = |score: &Vec<f64>| {
        array::from_fn(|j| inner(score, &Vec::from_iter(polynomials.iter().map(|at| at[j]))))
    };
    basis[1..].iter().map(project).collect()
}

/// The polynomials from degree 1 that are orthonormal on 0 to 1.
fn legendre(share: f64) -> [f64; COMPONENTS] {
    let (x, mut before, mut last) = (2.0 * share - 1.0, 0.0, 1.0);
    array::from_fn(|degree| {
        let n = degree as f64;
        (before, last) = (last, ((2.0 * n + 1.0) * x * last - n * before) / (n + 1.0));
        (2.0 * n + 3.0).sqrt() * last
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::special::normal_quantile;

    /// Stephens' 5% and 1% points, for no parameter, an exponential's rate, and a normal's two.
    #[test]
    fn the_tabulated_critical_values_have_their_levels() {
        let (wait, squared) = (|u: f64| (1.0 - u).ln(), |u| normal_quantile(u).powi(2));
        type Scores<'a> = &'a [&'a dyn Fn(f64) -> f64];
        let cases: [(Scores<'_>, _); 3] = [
            (&[], [2.492, 3.878]),
            (&[&wait], [1.321, 1.959]),
            (&[&normal_quantile, &squared], [0.752, 1.035]),
        ];
        for (scores, points) in cases {
            for (point, level) in points.into_iter().zip([0.05, 0.01]) {
                let found = p_value(point, scores);
                assert!((found / level - 1.0).abs() < 0.08, "{point}: {found}");
            }
        }
    }
}
