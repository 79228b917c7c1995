//! `report fit regression`, against values worked by hand or at high precision.

use serde_json::json;

use crate::support::{Scratch, assert_holds, warning_codes};

const LINE: &str = "x,y,s,w\n0,1.1,1,1\n1,1.9,1,3\n2,3.2,2,1\n3,3.9,2,1\n4,5.1,1,1\n";

#[test]
fn the_default_prior_gives_the_classical_standard_errors() {
    // Sxx = 10 and RSS = 0.072, on 3 degrees of freedom.
    let results = Scratch::with_data(LINE)
        .json("fit regression data.csv --x x --y y --predict-at 2 --invert 3.04 --above x=1");
    let expected = json!({
        "degree": 1, "ln_evidence": null, "grid": {"verdict": "agrees", "rows": 5}, "warnings": [],
        "parameters": [
            {"name": "intercept", "mean": 1.04, "scale": (0.024f64 * 0.6).sqrt(), "dof": 3},
            {"name": "x", "mean": 1, "scale": 0.0024f64.sqrt(), "probability_above": 0.5},
            {"name": "sigma"},
        ],
        "predictions": [{"x": [2], "mean": 3.04, "sd": (3.0 * 0.024f64 * 1.2).sqrt()}],
        "inversions": [{"y": 3.04, "x": 2}],
    });
    assert_holds(&results, &expected, 1e-12);
}

#[test]
fn empirical_bayes_reports_its_choice() {
    let results =
        Scratch::with_data(LINE).json("fit regression data.csv --x x --y y --prior empirical");
    assert_holds(
        &results,
        &json!({"hyperparameters": {"alpha": 0.9601053, "sigma": 0.1546953}, "ln_evidence": -3.5005063}),
        1e-6,
    );
}

#[test]
fn the_grid_agrees_under_every_prior_and_kind_of_row() {
    let scratch = Scratch::with_data(LINE);
    for options in [
        "--weight w",
        "--no-intercept",
        "--degree 0",
        "--known sigma=0.2 --degree 2",
        "--sigma s --weight w",
        "--sigma s --prior alpha=2",
        "--known sigma=0.2 --prior alpha=2 --center 2 --scale 3",
        "--prior alpha=2,shape=3,scale=0.5 --weight w",
        "--prior empirical",
        "--prior empirical,alpha=2",
        "--prior g=5",
        "--prior g=5 --known sigma=0.3 --no-intercept",
        "--basis fourier --range 0..8",
    ] {
        let results = scratch.json(&format!(
            "fit regression data.csv --x x --y y {options} --out page"
        ));
        assert_eq!(results["grid"]["verdict"], "agrees", "{options}");
    }
}

#[test]
fn calendar_years_do_not_upset_the_grid() {
    let scratch = Scratch::with_data("year,y\n2020,1.1\n2021,1.9\n2022,3.2\n2023,3.9\n2024,5.1\n");
    assert_eq!(
        scratch.json("fit regression data.csv --x year --y y")["grid"]["verdict"],
        "agrees"
    );
    assert_ne!(
        scratch.json("fit regression data.csv --x year --y y --degree 2 --known sigma=0.2")["grid"]
            ["verdict"],
        "disagrees"
    );
}

#[test]
fn several_inputs_are_named_by_power_then_input_and_predicted_from_a_table() {
    let rows: String = (0..12)
        .map(|row| (f64::from(row % 4), f64::from(row / 4)))
        .map(|(a, b)| format!("{a},{b},{}\n", 1.0 + 2.0 * a - b * b))
        .collect();
    let scratch = Scratch::with_data(&format!("Dose,Age,y\n{rows}"));
    scratch.write("new.csv", "age,dose\n1,2.5\n");
    let results = scratch.json("fit regression data.csv --x dose,age --y y --degree 2 --known sigma=1 --predict new.csv --out page");
    let names = ["intercept", "dose", "age", "dose^2", "age^2"].map(|name| json!({"name": name}));
    assert_holds(
        &results,
        &json!({"parameters": names, "predictions": [{"x": [2.5, 1], "mean": 5}]}),
        1e-12,
    );
    assert!(results.get("grid").is_none());
    scratch.refuses(
        "fit regression data.csv --x dose,age --y y --predict-at 1",
        2,
        &["--predict-at", "several inputs"],
    );
}

#[test]
fn a_perfect_fit_has_no_finite_bayes_factor_and_the_lowest_such_degree_wins() {
    let results = Scratch::with_data("x,y\n0,1\n1,3\n2,5\n3,7\n4,9\n")
        .json("fit regression data.csv --x x --y y --degree 0..2 --out page");
    let models = json!([{"probability": 0}, {"probability": 1, "ln_bayes_factor": null}, {"probability": 0}]);
    assert_holds(
        &results,
        &json!({"degree": 1, "models": models, "compared_by": "zellner-siow"}),
        0.0,
    );
    assert_eq!(warning_codes(&results), ["boundary"]);
}

#[test]
fn every_basis_follows_a_sine() {
    let scratch = Scratch::copy_of("reports/regression");
    for basis in ["polynomial", "radial", "fourier", "spline"] {
        let results = scratch.json(&format!("fit regression sine.csv --x x --y y --basis {basis} --degree 2..6 --predict-at=-2 --figures default,degree,draws"));
        assert_eq!(results["models"].as_array().unwrap().len(), 5);
        assert_holds(
            &results["predictions"][0]["mean"],
            &json!((-2f64).sin()),
            0.1,
        );
    }
}

#[test]
fn every_slider_works_on_a_users_own_data_under_the_default_prior() {
    let scratch = Scratch::copy_of("docs/examples");
    scratch.text("fit regression calibration.csv --x concentration --y absorbance --degree 0..4 --simulate 40 --figures sequential,degree,alpha,sigma,surface --out page");
    assert_eq!(
        scratch
            .read("page/index.html")
            .matches("type=\"range\"")
            .count(),
        4
    );
}

#[test]
fn a_flat_line_cannot_be_inverted() {
    let scratch = Scratch::with_data("x,y\n0,1.2\n1,0.8\n2,1.3\n3,0.7\n4,1.3\n");
    assert!(scratch.json("fit regression data.csv --x x --y y --invert 1.05")["inversions"][0]["interval"].is_null());
    assert!(
        scratch
            .text("fit regression data.csv --x x --y y --invert 1.05")
            .contains("unbounded")
    );
}

#[test]
fn collinear_columns_are_named_unless_the_prior_is_proper() {
    let scratch = Scratch::with_data("feet,inches,y\n1,12,2\n2,24,3\n3,36,5\n4,48,4\n5,60,7\n");
    scratch.refuses(
        "fit regression data.csv --x feet,inches --y y",
        1,
        &["feet", "inches"],
    );
    scratch.text("fit regression data.csv --x feet,inches --y y --prior alpha=1 --known sigma=1");
}
