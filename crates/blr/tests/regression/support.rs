//! Data and assertions that the tests share.

use std::path::PathBuf;

use conjugate_blr::ndarray::{Array1, Array2};
use conjugate_blr::{Basis, Normal, Posterior, Summary, Univariate};
use rand::SeedableRng;
use rand::rngs::StdRng;

pub type Outcome = Result<(), Box<dyn std::error::Error>>;

pub fn rng(seed: u64) -> StdRng {
    StdRng::seed_from_u64(seed)
}

pub fn normal(rng: &mut StdRng) -> f64 {
    Normal::new(0.0, 1.0).unwrap().sample(rng)
}

pub fn normals(count: usize, rng: &mut StdRng) -> Array1<f64> {
    Array1::from_shape_simple_fn(count, || normal(rng))
}

pub fn matrix(rows: usize, columns: usize, rng: &mut StdRng) -> Array2<f64> {
    Array2::from_shape_simple_fn((rows, columns), || normal(rng))
}

pub fn polynomial(degree: usize, x: &[f64], y: &[f64]) -> Summary {
    Summary::from_data(Basis::polynomial(degree).unwrap(), x, y).unwrap()
}

/// The x and y of a two-column file.
pub fn table(text: &str) -> (Vec<f64>, Vec<f64>) {
    let pair = |line: &str| {
        let (x, y) = line.split_once(',').unwrap();
        (x.parse::<f64>().unwrap(), y.parse::<f64>().unwrap())
    };
    text.lines().skip(1).map(pair).unzip()
}

pub fn cubic() -> (Vec<f64>, Vec<f64>) {
    table(include_str!("../data/cubic.csv"))
}

pub fn reference_data(path: &str) -> PathBuf {
    let folder = std::env::var_os("CONJUGATE_REFERENCE_DATA");
    PathBuf::from(folder.expect("CONJUGATE_REFERENCE_DATA names the reference data's folder"))
        .join(path)
}

#[track_caller]
pub fn close(found: f64, expected: f64, tolerance: f64) {
    let error = (found - expected).abs();
    assert!(
        error <= tolerance * expected.abs(),
        "{found:e} is not {expected:e}: off by {:.1e}",
        error / expected.abs()
    );
}

#[track_caller]
pub fn near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found:e} is not within {tolerance:e} of {expected:e}"
    );
}

/// Relative to the largest expected value.
#[track_caller]
pub fn all_close<'a>(
    found: impl IntoIterator<Item = &'a f64>,
    expected: impl IntoIterator<Item = &'a f64>,
    tolerance: f64,
) {
    let (found, expected): (Vec<_>, Vec<_>) =
        (found.into_iter().collect(), expected.into_iter().collect());
    assert_eq!(found.len(), expected.len());
    let size = expected
        .iter()
        .fold(0.0, |size: f64, value| size.max(value.abs()));
    for (found, expected) in found.into_iter().zip(expected) {
        near(*found, *expected, tolerance * size);
    }
}

#[track_caller]
pub fn same_belief(found: &Posterior, expected: &Posterior, tolerance: f64) {
    all_close(&found.mean(), &expected.mean(), tolerance);
    all_close(&found.scale_matrix(), &expected.scale_matrix(), tolerance);
    close(
        found.dof().unwrap_or(0.0),
        expected.dof().unwrap_or(0.0),
        tolerance,
    );
}

#[track_caller]
pub fn same_posterior(found: &Posterior, expected: &Posterior, tolerance: f64) {
    same_belief(found, expected, tolerance);
    close(
        found.ln_evidence().unwrap_or(0.0),
        expected.ln_evidence().unwrap_or(0.0),
        tolerance,
    );
}
