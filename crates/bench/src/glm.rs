//! Logistic regression.

use conjugate_blr::ndarray::{Array1, Array2};
use conjugate_glm::distributions::Univariate;
use conjugate_glm::{Family, Regression, Rows};
use serde_json::{Value, json};

use crate::{Outcome, best_time};

/// Times the posterior, and every weight's median and 95% interval.
///
/// `TOLERANCE` in the environment replaces the default. The answer counts the `calls`, so that the
/// process's CPU time can be divided by them.
pub fn measure(x: &Array2<f64>, y: &Array1<f64>) -> Outcome<(f64, Value)> {
    let mut design = Vec::with_capacity(x.len() + x.nrows());
    for row in x.rows() {
        design.push(1.0);
        design.extend(row);
    }
    let responses = y.as_slice().ok_or("y is contiguous")?;
    let rows = Rows::new(&design, x.ncols() + 1, responses);
    let (mut regression, mut calls) = (Regression::new(Family::Binomial), 0);
    if let Ok(tolerance) = std::env::var("TOLERANCE") {
        regression = regression.with_tolerance(tolerance.parse()?);
    }
    let (time, answer) = best_time(1, || -> Outcome<Value> {
        calls += 1;
        let posterior = regression.fit(rows)?;
        let mut answer = json!({ "error": posterior.accuracy().error });
        for column in 0..posterior.columns() {
            let weight = posterior.weight(column)?;
            let interval = weight.interval(0.95)?;
            answer[format!("x{column}")] = json!([interval.lower, weight.median(), interval.upper]);
        }
        Ok(answer)
    });
    let mut answer = answer?;
    answer["calls"] = calls.into();
    Ok((time, answer))
}
