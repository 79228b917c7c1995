//! What the tests share.

use conjugate_glm::distributions::{Hyperprior, Normal, Univariate};
use conjugate_glm::{Family, Posterior, Regression};

use crate::textbook::Data;

pub type Outcome = Result<(), Box<dyn std::error::Error>>;

/// An intercept and these inputs. A single size serves every row.
pub fn data(family: Family, inputs: &[&[f64]], responses: &[f64], sizes: &[f64]) -> Data {
    let row = |row: usize| [1.0].into_iter().chain(inputs.iter().map(move |x| x[row]));
    Data {
        family,
        columns: 1 + inputs.len(),
        design: (0..responses.len()).flat_map(row).collect(),
        responses: responses.to_vec(),
        sizes: sizes
            .iter()
            .copied()
            .cycle()
            .take(responses.len())
            .collect(),
    }
}

/// Four doses, with five animals at each.
pub fn doses() -> Data {
    data(
        Family::Binomial,
        &[&[-1.0, -0.4, 0.1, 0.8]],
        &[0.0, 2.0, 3.0, 5.0],
        &[5.0],
    )
}

pub fn fit(data: &Data) -> Posterior {
    let posterior = Regression::new(data.family).fit(data.rows()).unwrap();
    assert!(posterior.accuracy().is_met(), "{:?}", posterior.accuracy());
    posterior
}

pub fn normal(mean: f64, sd: f64) -> Hyperprior {
    Hyperprior::new(Normal::new(mean, sd).unwrap()).unwrap()
}

/// The largest gap in the median and the ends of the 95% interval, in the sds that `exact` implies.
pub fn gap(found: &dyn Fn(f64) -> f64, exact: &dyn Fn(f64) -> f64) -> f64 {
    let sd = (exact(0.975) - exact(0.025)) / 3.92;
    let gaps = [0.025, 0.5, 0.975].map(|p| (found(p) - exact(p)).abs() / sd);
    gaps.into_iter().max_by(f64::total_cmp).unwrap()
}

/// Asserts the accuracy that a fit promises by default.
#[track_caller]
pub fn assert_close(found: &dyn Univariate, exact: &dyn Fn(f64) -> f64) {
    let gap = gap(&|p| found.quantile(p).unwrap(), exact);
    assert!(gap < 0.05, "{gap}");
}
