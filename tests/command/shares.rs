//! Quantiles of the observations and the share above a limit, against textbook formulas.

use conjugate_distributions::{Gamma, Univariate};
use serde_json::json;

use crate::support::{Scratch, assert_holds, ends, named};

const TIMES: [f64; 8] = [410.0, 620.0, 790.0, 880.0, 1040.0, 1230.0, 1390.0, 1810.0];

fn times() -> Scratch {
    Scratch::with_data(&format!(
        "t\n{}",
        String::from_iter(TIMES.map(|time| format!("{time}\n")))
    ))
}

#[test]
fn an_exponential_life_and_reliability_follow_from_the_rate() {
    let results = times().json(
        "fit gamma-exponential data.csv --y t --quantile 0.1 --exceeds 500 --above share_above=0.5",
    );
    let rate = Gamma::new(8.0, TIMES.iter().sum()).unwrap();
    let rates = [0.975, 0.025].map(|share| rate.quantile(share).unwrap());
    assert_holds(
        named(&results["derived"], "quantile"),
        &json!({ "interval": rates.map(|rate| -0.9_f64.ln() / rate) }),
        1e-9,
    );
    let expected = json!({ "interval": rates.map(|rate| (-500.0 * rate).exp()), "probability_above": rate.cdf(2_f64.ln() / 500.0) });
    assert_holds(named(&results["derived"], "share_above"), &expected, 1e-9);
}

#[test]
fn a_normal_quantile_is_the_published_tolerance_limit() {
    // The one-sided tolerance factor for 90% of the population, with 95% confidence and 8 values, is 2.582.
    let results = times().json("fit normal data.csv --y t --quantile 0.9 --level 0.9");
    let mean = TIMES.iter().sum::<f64>() / 8.0;
    let sd = (TIMES.iter().map(|time| (time - mean).powi(2)).sum::<f64>() / 7.0).sqrt();
    let factor = (ends(named(&results["derived"], "quantile"))[1] - mean) / sd;
    assert!((factor - 2.582).abs() < 5e-4, "{factor}");
}

/// The share above T is more than s just when the quantile 1 − s is more than T. The quantiles are exact
/// and the shares are counted on draws, so each checks the other.
#[test]
fn shares_and_quantiles_are_two_views_of_one_posterior() {
    let scratch = times();
    for model in [
        "normal",
        "log-normal",
        "gamma-weibull",
        "gamma-gamma",
        "gamma-weibull --known shape=2",
        "pareto-uniform",
    ] {
        let line = format!("fit {model} data.csv --y t");
        let results = scratch.json(&format!("{line} --exceeds 800"));
        let low = ends(named(&results["derived"], "share_above"))[0];
        let results = scratch.json(&format!(
            "{line} --quantile {} --below quantile=800",
            1.0 - low
        ));
        let chance = named(&results["derived"], "quantile")["probability_below"]
            .as_f64()
            .unwrap();
        // That is over three standard errors of 131,072 draws.
        assert!((chance - 0.025).abs() < 0.0015, "{model}: {chance}");
    }
}

#[test]
fn a_test_without_failures_bounds_the_reliability() {
    let scratch = Scratch::with_data("t,running\n1000,yes\n1000,yes\n1000,yes\n");
    let results =
        scratch.json("fit gamma-exponential data.csv --y t --censored running --exceeds 1000");
    let share = named(&results["derived"], "share_above");
    // This is the success-run bound.
    assert!(
        share["bound"] == "lower" && (ends(share)[0] - 0.05_f64.powf(1.0 / 3.0)).abs() < 1e-9,
        "{share}"
    );
}

#[test]
fn counts_have_a_share_and_no_quantile() {
    let scratch = Scratch::new();
    let results = scratch.json("fit gamma-poisson --given y=12,exposure=10 --exceeds 0");
    let rates = ends(&results["parameters"][0]);
    assert_holds(
        named(&results["derived"], "share_above"),
        &json!({ "interval": rates.map(|rate| 1.0 - (-rate).exp()) }),
        1e-9,
    );
    let results = scratch.json("fit beta-binomial --given y=3,trials=20 --next 5 --exceeds 4");
    let shares = ends(&results["parameters"][0]);
    assert_holds(
        named(&results["derived"], "share_above"),
        &json!({ "interval": shares.map(|p| p.powi(5)) }),
        1e-9,
    );
    scratch.refuses(
        "fit gamma-poisson --given y=12,exposure=10 --quantile 0.1",
        2,
        &["continuous"],
    );
}
