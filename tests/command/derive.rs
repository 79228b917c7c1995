//! Quantities that are derived from the parameters, against formulas that know nothing of how.

use conjugate_distributions::{Beta, InverseGamma, Normal, StudentT, Univariate};
use serde_json::{Value, json};

use crate::support::{Scratch, assert_holds, ends, named};

const X: [f64; 8] = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0];
const Y: [f64; 8] = [-2.9, -2.3, -0.6, -0.4, 1.3, 1.7, 3.4, 3.6];

fn line() -> Scratch {
    let rows = X.iter().zip(Y).map(|(x, y)| format!("{x},{y}\n"));
    Scratch::with_data(&format!("x,y\n{}", String::from_iter(rows)))
}

/// The textbook's least squares: the curve at `x` as a Student-t.
fn curve_at(x: f64) -> StudentT {
    let (x_mean, y_mean) = (4.5, Y.iter().sum::<f64>() / 8.0);
    let sxx: f64 = X.iter().map(|x| (x - x_mean).powi(2)).sum();
    let slope = X.iter().zip(Y).map(|(x, y)| (x - x_mean) * y).sum::<f64>() / sxx;
    let residuals = X
        .iter()
        .zip(Y)
        .map(|(x, y)| y - y_mean - slope * (x - x_mean));
    let variance = residuals.map(|residual| residual * residual).sum::<f64>() / 6.0;
    let scale = (variance * (1.0 / 8.0 + (x - x_mean).powi(2) / sxx)).sqrt();
    StudentT::new(y_mean + slope * (x - x_mean), scale, 6.0).unwrap()
}

fn derived<'a>(results: &'a Value, name: &str) -> &'a Value {
    named(&results["derived"], name)
}

#[test]
fn a_linear_expression_of_the_weights_is_exact() {
    let results = line().json("fit regression data.csv --x x --y y --derive 'at = (intercept + 10*x) / 2 + 1' --above at=4");
    let (found, truth) = (derived(&results, "at"), curve_at(10.0));
    let interval = truth.interval(0.95).unwrap();
    let expected = json!({
        "mean": truth.median() / 2.0 + 1.0,
        "interval": [interval.lower / 2.0 + 1.0, interval.upper / 2.0 + 1.0],
        "probability_above": truth.survival(6.0),
    });
    assert_holds(found, &expected, 1e-10);
    assert!(found.get("error").is_none());
}

#[test]
fn a_ratio_is_within_its_stated_error_of_the_exact_quantiles() {
    let results =
        line().json("fit regression data.csv --x x --y y --derive 'root = -intercept / x'");
    let found = derived(&results, "root");
    let error = found["error"].as_f64().unwrap();
    assert!(error < 0.02 && found["mean"].is_null(), "{found}");
    // The slope is all but surely positive, so the root is below x exactly when the curve is above 0 there.
    for (end, share) in ends(found).into_iter().zip([0.025, 0.975]) {
        assert!(
            curve_at(end - error).survival(0.0) < share
                && share < curve_at(end + error).survival(0.0)
        );
    }
}

#[test]
fn a_monotone_function_of_one_parameter_maps_its_quantiles() {
    let results = Scratch::new().json(
        "fit beta-binomial --given y=7,trials=20 --prior a=2,b=2 --derive 'against = (1 - p) / p' --below against=1",
    );
    let p = Beta::new(9.0, 15.0).unwrap();
    let odds = |share: f64| p.quantile(share).unwrap().recip() - 1.0;
    let expected =
        json!({"interval": [odds(0.975), odds(0.025)], "probability_below": p.survival(0.5)});
    assert_holds(derived(&results, "against"), &expected, 1e-10);
}

#[test]
fn a_percentile_of_normal_data_is_exact_in_a_family_and_in_a_regression() {
    let scratch = line();
    let mean = Y.iter().sum::<f64>() / 8.0;
    let squares: f64 = Y.iter().map(|y| (y - mean).powi(2)).sum();
    // Given σ, μ + 2σ is normal. The midpoint rule over the quantiles of σ does the rest.
    let sigma = InverseGamma::new(3.5, squares / 2.0).unwrap().sqrt();
    let sigmas = Vec::from_iter(
        (0..20_000).map(|step| sigma.quantile((f64::from(step) + 0.5) / 20_000.0).unwrap()),
    );
    let cdf = |x: f64| {
        let given = |sigma: &f64| {
            Normal::new(mean + 2.0 * sigma, sigma / 8f64.sqrt())
                .unwrap()
                .cdf(x)
        };
        sigmas.iter().map(given).sum::<f64>() / 20_000.0
    };
    for model in ["--y y", "--formula 'y ~ 1'"] {
        let results = scratch.json(&format!(
            "fit normal data.csv {model} --derive 'high = mean + 2*sigma'"
        ));
        let found = derived(&results, "high");
        assert!(found.get("error").is_none());
        for (end, share) in ends(found).into_iter().zip([0.025, 0.975]) {
            assert!((cdf(end) - share).abs() < 1e-6, "{model}: {}", cdf(end));
        }
    }
}

#[test]
fn one_shares_lead_over_another_is_exact() {
    let results = Scratch::new().json(
        "fit dirichlet-multinomial --given A=51,B=39,C=7 --prior alpha=1 --derive 'lead = A - B' --above lead=0 --derive 'both = A + B'",
    );
    // A leads exactly when it has more than half of what the two have together.
    let expected =
        json!({"mean": 0.12, "probability_above": Beta::new(52.0, 40.0).unwrap().survival(0.5)});
    assert_holds(derived(&results, "lead"), &expected, 1e-7);
    assert!(derived(&results, "lead").get("error").is_none());
    let both = Beta::new(92.0, 8.0).unwrap().interval(0.95).unwrap();
    assert_holds(
        derived(&results, "both"),
        &json!({"interval": [both.lower, both.upper]}),
        1e-10,
    );
}

/// Adding zero times another parameter's square forces draws, which must then agree with the marginal.
#[test]
fn every_engine_draws_its_own_marginals() {
    let rows = (1..=24).map(|row| {
        let (x, wobble) = (f64::from(row), f64::from(row * row % 7) - 2.5);
        let labels = ["a;b", "a", "b;c", "c"][row as usize % 4];
        format!(
            "{x},{},{},{labels}\n",
            9.0 + x + wobble * (1.0 + x / 9.0),
            row % 5
        )
    });
    let scratch = Scratch::with_data(&format!("x,y,z,ticks\n{}", String::from_iter(rows)));
    for (model, [first, second]) in [
        ("normal data.csv --y y", ["mean", "sigma"]),
        ("gamma-weibull data.csv --y y", ["shape", "scale"]),
        ("gamma-gamma data.csv --y y", ["shape", "rate"]),
        (
            "dirichlet-categorical data.csv --y ticks --split ';'",
            ["a", "b"],
        ),
        ("regression data.csv --x x --y y", ["x", "sigma"]),
        ("regression data.csv --x x --y y --noise ar1", ["x", "rho"]),
        (
            "regression data.csv --x x --y y --noise growing",
            ["x", "noise_ratio"],
        ),
        (
            "regression data.csv --x x,z --y y --prior hierarchical",
            ["z", "tau"],
        ),
        (
            "regression data.csv --x x,z --y y --select",
            ["intercept", "x"],
        ),
    ] {
        let results = scratch.json(&format!(
            "fit {model} --derive 'one = {first} + 0 * {second}^2' --derive 'two = {second} + 0 * {first}^2'"
        ));
        for (name, parameter) in [("one", first), ("two", second)] {
            let mut parameters = results["parameters"].as_array().unwrap().iter();
            let exact = ends(parameters.find(|one| one["name"] == parameter).unwrap());
            let found = derived(&results, name);
            // Of 36 ends, one may lie past the three standard errors that are stated, but hardly past 4.5.
            let tolerance = 1.5 * found["error"].as_f64().unwrap();
            for (end, exact) in ends(found).into_iter().zip(exact) {
                assert!(
                    (end - exact).abs() < tolerance,
                    "{model}: {parameter}: {end} for {exact}"
                );
            }
        }
    }
}

#[test]
fn each_pooled_group_gets_its_own_quantity() {
    let scratch = Scratch::with_data("y,se\n28,15\n8,10\n-3,16\n7,11\n-1,9\n");
    let results =
        scratch.json("fit normal-normal data.csv --y y --sigma se --pool --derive 'minus = -mean'");
    for group in results["groups"].as_array().unwrap() {
        let [low, high] = ends(&group["parameters"][0]);
        assert_holds(
            derived(group, "minus"),
            &json!({"interval": [-high, -low]}),
            1e-12,
        );
    }
}

#[test]
fn a_bound_stays_a_bound() {
    let results = Scratch::new()
        .json("fit gamma-exponential --given y=1000,censored=yes --derive 'mtbf = 1 / rate'");
    let found = derived(&results, "mtbf");
    assert!(
        found["bound"] == "lower" && found["median"].is_null(),
        "{found}"
    );
    assert_holds(&found["interval"][0], &json!(-1000.0 / 0.05f64.ln()), 1e-10);
}

#[test]
fn the_answer_opens_with_the_quantity_and_its_unit() {
    let text = line().text(
        "fit regression data.csv --x x --y y --derive 'root = -intercept / x' --unit root=mg",
    );
    assert!(
        text.contains("The root is about 4.0") && text.contains("numerical error"),
        "{text}"
    );
}

#[test]
fn an_expression_without_a_clear_meaning_is_refused() {
    let scratch = line();
    for (options, phrase) in [
        ("--derive 'r = intercept /'", "at the end"),
        (
            "--derive 'r = slope'",
            "the parameters are intercept, x, sigma",
        ),
        ("--derive 'sigma = 2 * x'", "choose another name"),
        ("--derive 'r = x - x'", "constant"),
        (
            "--derive 'r = log(intercept + 4 * x)'",
            "a logarithm needs a positive number",
        ),
        (
            "--degree 2 --derive 'top = -x / (2 * x^2)'",
            "both a parameter and arithmetic",
        ),
        ("--derive 'r = x / sigma' --level 0.999999", "too few"),
    ] {
        scratch.refuses(
            &format!("fit regression data.csv --x x --y y {options}"),
            2,
            &["--derive", phrase],
        );
    }
    scratch
        .json("fit regression data.csv --x x --y y --degree 2 --derive 'top = -x / (2 * `x^2`)'");
}
