//! Which group is the best, lifts over a control, limits from below and the default t-test.

use std::f64::consts::LN_2;

use serde_json::json;

use crate::support::{Scratch, assert_holds};

/// Under a flat prior, k successes in k trials leave Beta(k + 1, 1). Of these, each is the largest
/// in proportion to k + 1, and the largest is Beta(10, 1).
const RUNS: &str = "g,y,n\nA,1,1\nB,2,2\nC,4,4\n";
const FLAT: &str = "fit beta-binomial data.csv --y y --trials n --group g --prior a=1,b=1";

#[test]
fn many_groups_are_answered_with_the_chance_of_being_best() {
    let scratch = Scratch::with_data(RUNS);
    let standing = |a: f64| json!({"probability_best": a / 10.0, "expected_loss": 10.0 / 11.0 - a / (a + 1.0)});
    // The evidence of k successes in a row is 1/(k + 1).
    let same = f64::ln(2.0 * 3.0 * 5.0 / 8.0);
    let groups = [2.0, 3.0, 5.0].map(standing);
    let expected = json!({"groups": groups, "ln_bayes_factor_same": same});
    assert_holds(&scratch.json(FLAT), &expected, 1e-8);

    let lowest = format!("{FLAT} --best lowest");
    // ∫ 2x (1 − x³)(1 − x⁵) dx.
    let first = json!({"probability_best": 1.0 - 2.0 / 5.0 - 2.0 / 7.0 + 2.0 / 10.0});
    assert_holds(&scratch.json(&lowest)["groups"][0], &first, 1e-8);
    let said = scratch.text(&lowest);
    assert!(
        said.starts_with(
            "Of the 3 groups, A probably has the lowest proportion: the chance is 51%"
        ),
        "{said}"
    );
}

#[test]
fn equal_groups_are_not_put_in_an_order() {
    for rows in ["A,5,9\nB,5,9\n", "A,5,9\nB,5,9\nC,5,9\n"] {
        let said = Scratch::with_data(&format!("g,y,n\n{rows}")).text(FLAT);
        assert!(said.starts_with("The data cannot tell which"), "{said}");
    }
}

#[test]
fn a_control_comes_second_so_that_a_ratio_is_a_lift() {
    let scratch = Scratch::with_data(RUNS);
    let line = format!("{FLAT} --control B");
    let against = |first, a: f64| json!({"first": first, "second": "B", "probability_greater": a / (a + 3.0), "ratio": {"mean": a / (a + 1.0) * 1.5}});
    let expected = json!([against("A", 2.0), against("C", 5.0)]);
    assert_holds(&scratch.json(&line)["comparisons"], &expected, 1e-8);
    // P(C/B < r) = 1 − 5/(8r³) above 1, so the median is the cube root of 1.25.
    assert!(scratch.text(&line).contains("for C differs by about +8%"));
    scratch.text(&format!("{line} --lang ko --out page"));
    scratch.refuses(&format!("{FLAT} --control Z"), 2, &["--control", "A, B, C"]);
    scratch.refuses(
        "fit gamma-poisson data.csv --y y --best lowest",
        2,
        &["--best", "group"],
    );
}

#[test]
fn lifetimes_are_ranked_by_their_median() {
    let scratch = Scratch::with_data("g,y\nA,30\nB,10\n");
    let line = "fit gamma-exponential data.csv --y y --group g --prior shape=1,rate=10";
    // The rates are Gamma(2, 40) and Gamma(2, 20), so the first is lower if a Beta(2, 2) is below ⅔.
    let groups = &scratch.json(line)["groups"];
    assert_holds(&groups[0], &json!({"probability_best": 20.0 / 27.0}), 1e-8);
    let loss = |index: usize| groups[index]["expected_loss"].as_f64().unwrap();
    assert!((loss(1) - loss(0) - 20.0 * LN_2).abs() < 1e-8);
    assert!(scratch.text(line).contains("which has the higher median"));
}

#[test]
fn groups_of_labels_are_tested_for_independence() {
    let scratch = Scratch::with_data("g,y\nA,u\nA,u\nB,v\nB,w\n");
    let results =
        scratch.json("fit dirichlet-categorical data.csv --y y --group g --prior alpha=1");
    // Pólya's urn: (1/3)(2/4)(1/5)(1/6) together, and (1/3)(2/4) times (1/3)(1/4) apart.
    assert_holds(&results["ln_bayes_factor_same"], &json!(0.4f64.ln()), 1e-12);
}

#[test]
fn a_parameter_can_have_a_limit_on_each_side() {
    let scratch = Scratch::with_data("y\n1\n1\n");
    let line = "fit beta-bernoulli data.csv --y y --prior a=1,b=1 --below 0.5 --above 0.9";
    let expected = json!({"limit": 0.9, "probability_above": 0.271, "limit_below": 0.5, "probability_below": 0.125});
    assert_holds(&scratch.json(line)["parameters"][0], &expected, 1e-12);
    assert!(scratch.text(line).contains("is below 0.5 is 1"));
}

/// The mean is 2.5 standard errors from 1, over 30 rows. The factor is from quadrature in 40 digits.
#[test]
fn a_normal_mean_under_the_default_prior_gets_the_default_t_test() {
    let center = 1.0 + 2.5 / 29f64.sqrt();
    let scratch = Scratch::with_data(&format!("y,w\n{},15\n{},15\n", center - 1.0, center + 1.0));
    let line = "fit normal data.csv --y y --weight w --equals";
    let found = &scratch.json(&format!("{line} mean=1"))["point_hypothesis"];
    assert_holds(
        found,
        &json!({"ln_bayes_factor": -0.996_616_739_740_651_8}),
        1e-8,
    );
    scratch.refuses(&format!("{line} sigma=1"), 2, &["proper prior"]);
}

/// The factor is from quadrature of the noncentral t density over the Cauchy effect size.
#[test]
fn equals_with_groups_says_that_it_tests_each_alone_and_offers_the_two_sample_test() {
    let scratch = Scratch::with_data(
        "g,y\nA,12.1\nA,14.3\nA,11.8\nA,15.2\nA,13.9\nB,10.2\nB,11.9\nB,9.4\nB,12.6\nB,10.8\nB,11.1\n",
    );
    let line = "fit normal data.csv --y y --group g --equals";
    let said = scratch.text(&format!("{line} mean=0"));
    assert!(said.contains("this group alone") && !said.contains("favour a difference"));

    let advised = scratch.follow_advice(&scratch.json(&format!("{line} mean=0")));
    let test = &advised[0]["comparisons"][0]["difference"]["point_hypothesis"];
    let expected = json!({"value": 0, "ln_bayes_factor": -1.520_983_883_6});
    assert_holds(test, &expected, 1e-7);
    let said = scratch.text(&format!("{line} difference=0"));
    let opening =
        "The data favour a difference in the mean (A - B) other than 0 by a factor of 4.6";
    assert!(said.starts_with(opening), "{said}");
    for value in ["difference=2.5", "difference=1", "mean=0"] {
        scratch.text(&format!("{line} {value} --lang ko"));
    }

    for other in ["normal", "gamma-exponential --group g"] {
        let line = format!("fit {other} data.csv --y y --equals difference=0");
        scratch.refuses(&line, 2, &["--equals", "two or more groups"]);
    }
}
