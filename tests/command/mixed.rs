//! Random terms, against the analysis of variance, pooling and dense covariance matrices.

use conjugate_distributions::{StudentT, Univariate};
use serde_json::{Value, json};

use crate::support::{Scratch, assert_holds, ends, named, warning_codes};

const MIXED: &str = "fit regression seedlings.csv --formula 'height ~ week + light + (1 | plant)'";

fn examples() -> Scratch {
    Scratch::copy_of("docs/examples")
}

/// Unbalanced groups, one of them of a single row, as (group, x, y).
const ROWS: [(usize, f64, f64); 14] = [
    (0, 0.0, 1.2),
    (0, 1.0, 2.9),
    (0, 2.0, 3.1),
    (1, 0.5, 4.4),
    (1, 2.5, 6.9),
    (2, 1.0, 0.3),
    (2, 3.0, 2.8),
    (2, 4.0, 3.1),
    (2, 4.5, 4.6),
    (3, 2.0, 5.2),
    (4, 0.0, 2.0),
    (4, 3.0, 4.1),
    (5, 1.0, 0.9),
    (5, 2.0, 2.7),
];

fn unbalanced() -> Scratch {
    let rows = ROWS
        .iter()
        .map(|(group, x, y)| format!("g{group},{x},{y}\n"));
    Scratch::with_data(&format!("g,x,y\n{}", String::from_iter(rows)))
}

/// Eliminates the first `count` variables of a symmetric matrix, and gives the logarithm of their determinant.
fn eliminate(matrix: &mut [Vec<f64>], count: usize) -> f64 {
    let mut ln_determinant = 0.0;
    for pivot in 0..count {
        let own = matrix[pivot].clone();
        ln_determinant += own[pivot].abs().ln();
        for row in &mut matrix[pivot + 1..] {
            let factor = row[pivot] / own[pivot];
            row.iter_mut()
                .zip(&own)
                .for_each(|(cell, own)| *cell -= factor * own);
        }
    }
    ln_determinant
}

/// By generalised least squares on the dense covariance, for one ratio of sd to σ: the logarithm of that
/// ratio's posterior density, and the posterior of a new row at `x` in `group`, or else of the slope.
fn dense(ratio: f64, new: Option<(usize, f64)>) -> (f64, StudentT) {
    let n = ROWS.len();
    let shared = |a: usize, b: usize| if a == b { ratio * ratio } else { 0.0 };
    // The rows' covariance is bordered by the features, the target and y, and then the rows are eliminated.
    let mut matrix = vec![vec![0.0; n + 4]; n + 4];
    for (i, &(group, x, y)) in ROWS.iter().enumerate() {
        for (j, other) in ROWS.iter().enumerate() {
            matrix[i][j] = shared(group, other.0) + f64::from(i == j);
        }
        let with_target = new.map_or(0.0, |(own, _)| shared(group, own));
        for (j, value) in (n..).zip([1.0, x, with_target, y]) {
            (matrix[i][j], matrix[j][i]) = (value, value);
        }
    }
    let target = new.map_or([0.0, 1.0, 0.0], |(_, x)| [1.0, x, 1.0 + ratio * ratio]);
    for (j, value) in (n..).zip(target) {
        (matrix[n + 2][j], matrix[j][n + 2]) = (value, value);
    }
    let ln_determinant = eliminate(&mut matrix, n + 2);
    let (squares, dof) = (-matrix[n + 3][n + 3], n as f64 - 2.0);
    let scale = (matrix[n + 2][n + 2] * squares / dof).sqrt();
    (
        -0.5 * (ln_determinant + dof * squares.ln()),
        StudentT::new(-matrix[n + 2][n + 3], scale, dof).unwrap(),
    )
}

/// The chance that the target of `dense` is below `value`, by the trapezoid rule in the ratio's logarithm.
fn dense_cdf(new: Option<(usize, f64)>, value: f64) -> f64 {
    let (mut below, mut total) = (0.0, 0.0);
    for step in -400..=160 {
        let ln_ratio = 0.05 * f64::from(step);
        let (ln_density, target) = dense(ln_ratio.exp(), new);
        let weight = (ln_density + ln_ratio).exp();
        (below, total) = (below + weight * target.cdf(value), total + weight);
    }
    below / total
}

#[test]
fn a_slope_and_predictions_agree_with_the_dense_covariance() {
    let scratch = unbalanced();
    scratch.write("new.csv", "x,g\n3,g1\n3,\n3,stranger\n");
    let results =
        scratch.json("fit regression data.csv --formula 'y ~ x + (1 | g)' --predict new.csv");
    let predictions = &results["predictions"];
    let cases = [
        (named(&results["parameters"], "x"), None),
        (&predictions[0], Some((1, 3.0))),
        (&predictions[1], Some((99, 3.0))),
        (&predictions[2], Some((99, 3.0))),
    ];
    for (found, new) in cases {
        let [low, high] = ends(found).map(|end| dense_cdf(new, end));
        assert!(
            (low - 0.025).abs() < 1e-5 && (high - 0.975).abs() < 1e-5,
            "{new:?}: {low}, {high}"
        );
    }
    let labels = [0, 1, 2].map(|row| predictions[row]["groups"][0]["label"].clone());
    assert_eq!(labels, [json!("g1"), Value::Null, Value::Null]);
    assert_holds(
        &results["random_terms"][0],
        &json!({ "factor": "g", "groups": 6, "sizes": [1.0, 4.0] }),
        0.0,
    );
}

#[test]
fn a_random_intercept_alone_agrees_with_pooling() {
    let scratch = unbalanced();
    let mixed = scratch.json("fit regression data.csv --formula 'y ~ 1 + (1 | g)'");
    let pooled = scratch.json("fit normal data.csv --y y --group g --pool");
    for (own, theirs) in [("intercept", "mean"), ("sigma", "sigma"), ("sd[g]", "sd")] {
        let expected = json!({ "interval": named(&pooled["population"], theirs)["interval"] });
        assert_holds(named(&mixed["parameters"], own), &expected, 3e-3);
    }
    assert_holds(
        &mixed["new_group"],
        &json!({ "interval": pooled["new_group"]["interval"] }),
        1e-4,
    );
}

#[test]
fn each_kind_of_term_names_its_parameters_and_effects() {
    let scratch = examples();
    for (terms, spreads, effects) in [
        (
            "(week | plant)",
            &["sd[plant]", "sd[week | plant]", "cor[week | plant]"][..],
            24,
        ),
        ("(week || plant)", &["sd[plant]", "sd[week | plant]"], 24),
        ("(0 + week | plant)", &["sd[week | plant]"], 12),
        ("(1 | light/plant)", &["sd[light]", "sd[light:plant]"], 15),
    ] {
        let results = scratch.json(&format!(
            "fit regression seedlings.csv --formula 'height ~ week + {terms}' --prior spread=3"
        ));
        let names = Vec::from_iter(
            results["parameters"]
                .as_array()
                .unwrap()
                .iter()
                .map(|one| one["name"].as_str().unwrap()),
        );
        assert_eq!(names, [&["intercept", "week", "sigma"], spreads].concat());
        assert_eq!(
            results["group_effects"].as_array().unwrap().len(),
            effects,
            "{terms}"
        );
    }
}

#[test]
fn parts_that_were_saved_apart_combine_to_the_fit_of_all_rows() {
    let scratch = examples();
    let whole = scratch.json(MIXED);
    // The first part lacks two of the factor's labels, and the others split every plant.
    for (name, condition) in [
        ("a", "light == \"sun\""),
        ("b", "light != \"sun\" & week < 3"),
        ("c", "light != \"sun\" & week >= 3"),
    ] {
        scratch.text(&format!("{MIXED} --where '{condition}' --save {name}.json"));
    }
    let resumed = scratch.json("fit regression --resume a.json --resume b.json --resume c.json");
    for parameter in whole["parameters"].as_array().unwrap() {
        let found = named(&resumed["parameters"], parameter["name"].as_str().unwrap());
        assert_holds(found, &json!({ "interval": parameter["interval"] }), 1e-6);
    }
}

#[test]
fn too_few_groups_are_refused_with_the_prior_that_would_do() {
    let scratch = Scratch::with_data("g,y\na,1\na,2\na,1.5\nb,4\nb,5\nb,4.2\n");
    let line = "fit regression data.csv --formula 'y ~ 1 + (1 | g)'";
    scratch.refuses(line, 1, &["--prior spread=SCALE"]);
    assert!(ends(&scratch.json(&format!("{line} --prior spread=2"))["parameters"][0])[1] < 10.0);
    scratch.refuses(
        "fit regression data.csv --formula 'y ~ 1' --prior spread=2",
        2,
        &["needs a random term"],
    );
}

#[test]
fn what_cannot_go_with_random_terms_is_refused() {
    let scratch = examples();
    for (option, phrase) in [
        ("--select", "random terms"),
        ("--noise ar1", "random terms"),
        ("--prior g=3", "default prior"),
        ("--noise extra", "--sigma"),
    ] {
        scratch.refuses(&format!("{MIXED} {option}"), 2, &[phrase]);
    }
}

#[test]
fn the_checks_see_through_the_groups_and_find_a_stray_row() {
    let scratch = Scratch::copy_of("reports/repeated-measures");
    let line = "fit regression children.csv --formula 'distance ~ age + sex + (1 | child)'";
    assert_eq!(warning_codes(&scratch.json(line)), [""; 0]);

    let mut lines = Vec::from_iter(scratch.read("children.csv").lines().map(str::to_owned));
    lines[6] = "B06,boy,8,45".to_owned();
    scratch.write("children.csv", lines.join("\n"));
    let warning = &scratch.json(line)["warnings"][0];
    assert_holds(warning, &json!({ "code": "outlier", "lines": [7] }), 0.0);
    assert!(
        warning["message"]
            .as_str()
            .unwrap()
            .contains("it has 45.0,")
    );
}

#[test]
fn ignoring_the_groups_loses_the_coverage_that_theory_says() {
    let scratch = Scratch::copy_of("reports/repeated-measures");
    let results = scratch.json(
        "fit regression children.csv --formula 'distance ~ age + sex + (1 | child)' --simulate 400",
    );
    let found = named(&results["group_coverage"]["weights"], "sex[girl]");
    // With four rows in a group, the variance of a comparison between groups is 1 + 3ρ times too small.
    let inflation = (1.0 + 3.0 * results["share_between"]["median"].as_f64().unwrap()).sqrt();
    let t = StudentT::new(0.0, 1.0, 25.0).unwrap();
    for (method, expected) in [
        ("mixed", 0.95_f64),
        ("independent", 2.0 * t.cdf(1.98 / inflation) - 1.0),
    ] {
        let error = (expected * (1.0 - expected) / 400.0).sqrt();
        assert!(
            (found[method].as_f64().unwrap() - expected).abs() < 3.0 * error,
            "{found} against {expected}"
        );
    }
}

#[test]
fn a_page_says_what_the_groups_are_and_draws_them_in_each_language() {
    let scratch = examples();
    assert!(scratch.text(MIXED).contains("12 groups of 5"));
    for language in ["en", "ko"] {
        scratch.text(&format!(
            "{MIXED} --compare light --lang {language} --out page"
        ));
        let page = scratch.read("page/index.html");
        for figure in ["group-lines", "group-effects", "marginal-means"] {
            assert!(page.contains(figure), "{language}: {figure}");
        }
    }
}

#[test]
fn groups_of_mixed_models_are_compared_by_their_weights() {
    let results = Scratch::copy_of("reports/repeated-measures")
        .json("fit regression children.csv --formula 'distance ~ age + (1 | child)' --group sex");
    let compared = results["comparisons"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(compared.map(|one| one["parameter"].as_str().unwrap())),
        ["intercept", "age"]
    );
}
