//! The course against `tests/data/course.json`, which was computed with NumPy and SciPy.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::{Scratch, assert_holds, files};

static EXPECTED: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("../data/course.json")).unwrap());

/// Every file of the course, built once, away from the checkout.
static COURSE: LazyLock<BTreeMap<String, Vec<u8>>> = LazyLock::new(|| {
    let scratch = Scratch::new();
    scratch.text("course --out site");
    files(&scratch.path("site"))
});

fn file(name: &str) -> &str {
    std::str::from_utf8(
        COURSE
            .get(name)
            .unwrap_or_else(|| panic!("{name} was not written")),
    )
    .unwrap()
}

fn results(study: &str) -> Value {
    serde_json::from_str(file(&format!("en/{study}/results.json"))).unwrap()
}

fn each(list: &Value, pick: impl Fn(&Value) -> Value) -> Value {
    list.as_array().unwrap().iter().map(pick).collect()
}

#[test]
fn the_course_opens_with_bayes_rule_which_has_the_expected_numbers() {
    let contents = file("en/index.html");
    assert!(contents.find("bayes-rule/").unwrap() < contents.find("beta-bernoulli/").unwrap());

    let found = &results("bayes-rule")["analyses"];
    let probabilities =
        |table: &Value| each(&table["hypotheses"], |one| one["probability"].clone());
    let scaled = |products: &[f64]| {
        let total: f64 = products.iter().sum();
        Value::from_iter(products.iter().map(|product| product / total))
    };
    // Of 10,000 people, 95 of the sick and 990 of the well test positive.
    assert_holds(
        &probabilities(&found["test"]),
        &scaled(&[95.0, 990.0]),
        1e-12,
    );
    let steps = [[95.0, 990.0], [90.25, 99.0], [4.5125, 89.1]].map(|people| scaled(&people));
    assert_holds(
        &each(&found["tests"]["updates"], probabilities),
        &json!(steps),
        1e-12,
    );

    let chess = [(0.2, 0.1), (0.5, 0.25), (0.8, 0.65)];
    let chess = scaled(&chess.map(|(p, prior): (f64, f64)| prior * p * (1.0 - p).powi(5)));
    assert_holds(&probabilities(&found["chess"]), &chess, 1e-12);
    assert_holds(&probabilities(&found["chess"]["updates"][5]), &chess, 1e-12);
}

#[test]
fn prior_predictive_has_the_expected_numbers() {
    let found = &results("prior-predictive")["analyses"];
    // At 25 kg from the centre, the variances of the intercept, of 25 slopes and of the noise add up.
    // The mean of σ² is 50²/3 under uniform(0, 50), and 4 · 5/0.5² under gamma(4, 0.5).
    for (name, mean, variance) in [
        ("wide", 170.0, 1e4 + 625.0 * 100.0 + 2500.0 / 3.0),
        ("sensible", 182.5, 100.0 + 625.0 * 0.09 + 80.0),
    ] {
        let expected = json!({"mean": mean, "sd": f64::sqrt(variance)});
        assert_holds(&found[name]["predictions"][1], &expected, 1e-6);
    }
    assert_holds(found, &EXPECTED["prior-predictive"], 1e-6);

    // At the usual dose, the log odds are the intercept. Weighted points are good to 0.05 of its sd.
    for (name, sd) in [("steep", 10.0), ("gentle", 1.5)] {
        let lower = found[name]["predictions"][1]["interval"][0]
            .as_f64()
            .unwrap();
        let log_odds = (lower / (1.0 - lower)).ln();
        assert!((log_odds / sd + 1.96).abs() < 0.05, "{name}: {log_odds}");
    }
}

#[test]
fn beta_bernoulli_has_the_expected_numbers() {
    let found = results("beta-bernoulli");
    let p = &found["parameters"][0];
    let found = json!({"posterior": found["posterior"], "mean": p["mean"], "interval": p["interval"], "ln_evidence": found["ln_evidence"]});
    assert_holds(&found, &EXPECTED["beta-bernoulli"], 1e-9);
}

#[test]
fn gamma_poisson_has_the_expected_numbers() {
    let found = results("gamma-poisson");
    assert_holds(
        &found["grid"],
        &json!({"verdict": "agrees", "cells": 60_001, "rows": 4}),
        0.0,
    );
    assert!(found["grid"]["max_density_difference"].as_f64().unwrap() < 1e-6);
    let rate = &found["parameters"][0];
    let found = json!({
        "posterior": found["posterior"], "mean": rate["mean"], "mle": rate["mle"], "interval": rate["interval"],
        "probability_above_2.5": rate["probability_above"], "ln_evidence": found["ln_evidence"],
    });
    assert_holds(&found, &EXPECTED["gamma-poisson"], 1e-9);
}

#[test]
fn normal_normal_has_the_expected_numbers() {
    let found = each(&results("normal-normal")["steps"], |step| {
        let mean = &step["parameters"][0];
        json!({"n": step["rows"], "sample_mean": mean["mle"], "data_weight": step["data_weight"], "mean": mean["mean"], "sd": mean["sd"], "ln_evidence": step["ln_evidence"]})
    });
    assert_holds(&found, &EXPECTED["normal-normal"], 1e-9);
}

#[test]
fn regression_has_the_expected_numbers() {
    let found = results("regression");
    let found = json!({
        "weights": each(&found["parameters"], |weight| weight["mean"].clone()),
        "weight_sds": each(&found["parameters"], |weight| weight["sd"].clone()),
        "ln_evidence": found["ln_evidence"],
        "predictions": each(&found["predictions"], |at| json!({"x": at["x"][0], "mean": at["mean"], "epistemic_sd": at["epistemic_sd"], "sd": at["sd"]})),
    });
    assert_holds(&found, &EXPECTED["regression"], 1e-9);
}

#[test]
fn evidence_has_the_expected_numbers() {
    let (found, expected) = (results("evidence"), &EXPECTED["evidence"]);
    let sensitivity = each(
        &found["sensitivity"],
        |at| json!({"alpha": at["alpha"], "best_degree": at["degree"], "probability_of_degree_3": at["models"][3]["probability"]}),
    );
    assert_holds(&found["models"], &expected["models"], 1e-9);
    assert_holds(&sensitivity, &expected["sensitivity"], 1e-9);
    assert_holds(
        &found["empirical_bayes_on_grid"],
        &expected["empirical_bayes_on_grid"],
        1e-9,
    );
    assert_holds(
        &found["empirical_bayes"],
        &expected["empirical_bayes"],
        1e-6,
    );
}

#[test]
fn the_simulated_lab_matches_the_reference_one_within_its_errors() {
    let (methods, expected) = (
        &results("coverage")["coverage"]["methods"],
        &EXPECTED["coverage"],
    );
    for (name, hits) in expected["hits"].as_object().unwrap() {
        assert_holds(&methods[name]["sd"], &expected["one_set_sd"][name], 1e-9);
        for region in ["covered", "gap"] {
            let (found, reference) = (
                &methods[name][region],
                hits[region].as_f64().unwrap() / expected["points"][region].as_f64().unwrap(),
            );
            // Both are simulations, so their difference has √2 times the error of one.
            assert!(
                (found["coverage"].as_f64().unwrap() - reference).abs()
                    < 3.0 * 2f64.sqrt() * found["error"].as_f64().unwrap(),
                "{name} {region}"
            );
        }
    }
    for region in ["covered", "gap"] {
        let found = &methods["prior-draws"][region];
        assert!(
            (found["coverage"].as_f64().unwrap() - 0.9).abs()
                < 3.0 * found["error"].as_f64().unwrap()
        );
    }
}

#[test]
#[ignore = "needs CONJUGATE_REFERENCE_DATA"]
fn the_reference_draws_give_the_exact_hit_counts() {
    let draws = std::path::Path::new(&std::env::var("CONJUGATE_REFERENCE_DATA").unwrap())
        .join("course/lab-draws.csv");
    let scratch = Scratch::copy_of("reports/coverage");
    scratch.write("draws.csv", std::fs::read(draws).unwrap());
    let options = "--degree 5 --scale 3 --prior alpha=1 --known sigma=0.2 --level 0.9 --alpha-grid 1e-3..1e2,26 --sigma-grid 0.05..0.6,56";
    let found = &scratch.json(&format!(
        "fit regression lab-one.csv --x x --y y {options} --sets draws.csv"
    ))["coverage"];
    for (name, hits) in EXPECTED["coverage"]["hits"].as_object().unwrap() {
        for region in ["covered", "gap"] {
            assert_holds(
                &found["methods"][name][region],
                &json!({"hits": hits[region], "points": EXPECTED["coverage"]["points"][region]}),
                0.0,
            );
        }
    }
    assert_holds(
        &found["median_sigma"],
        &EXPECTED["coverage"]["median_sigma"],
        1e-9,
    );
}

#[test]
fn the_pages_print_the_digits_of_the_course_text() {
    let printed: [(&str, &[&str]); 8] = [
        ("bayes-rule", &["8.76%", "0.617", "0.368", "0.0157"]),
        ("prior-predictive", &["−360", "700", "152", "213"]),
        ("beta-bernoulli", &["Beta(9, 15)"]),
        (
            "gamma-poisson",
            &["Gamma(58, 27.5)", "2.109", "1.602", "2.685", "2.113"],
        ),
        (
            "normal-normal",
            &[
                "0.438", "0.410", "0.179", "0.192", "0.463", "0.676", "0.313", "0.142", "0.425",
                "0.874", "0.372", "0.089", "0.364", "0.954", "0.347", "0.054",
            ],
        ),
        (
            "regression",
            &[
                "−0.939", "−0.909", "0.033", "0.105", "0.140", "0.247", "0.100", "0.141", "0.913",
                "0.031", "−2.568", "−0.757", "0.804", "0.810",
            ],
        ),
        (
            "evidence",
            &[
                "0.745",
                "0.376",
                "0.154",
                "−160.63",
                "−35.12",
                "−36.90",
                "−4.62",
                "−5.92",
                "−9.53",
                "3.7",
                "0.170",
                "0.316",
                "0.168697",
                "0.362503",
                "0.97",
                "0.69",
                "0.30",
            ],
        ),
        (
            "coverage",
            &[
                "0.192", "0.210", "0.251", "0.458", "0.053", "0.076", "0.175", "0.261", "0.499",
            ],
        ),
    ];
    for (study, numbers) in printed {
        for language in ["en", "ko"] {
            let text = file(&format!("{language}/{study}/index.md")).replace('\\', "");
            assert_eq!(
                numbers.iter().find(|number| !text.contains(**number)),
                None,
                "{language}/{study}"
            );
        }
    }
}

#[test]
fn all_nineteen_studies_exist_in_both_languages_and_stay_small() {
    for language in ["en", "ko"] {
        let pages = COURSE
            .keys()
            .filter(|name| name.starts_with(language) && name.ends_with("/results.json"));
        assert_eq!(pages.count(), 19);
    }
    for (name, bytes) in COURSE
        .iter()
        .filter(|(name, _)| name.ends_with(".html") || name.ends_with(".svg"))
    {
        let is_page_or_slider =
            name.ends_with("index.html") || file(name).contains("type=\"range\"");
        assert!(
            bytes.len() < if is_page_or_slider { 500_000 } else { 60_000 },
            "{name} has {} bytes",
            bytes.len()
        );
    }
}

#[test]
fn every_grid_check_of_the_course_agrees() {
    let mut grids = Vec::new();
    for name in COURSE.keys().filter(|name| name.ends_with("results.json")) {
        let lines = Vec::from_iter(file(name).lines());
        let pairs = lines.windows(2);
        grids.extend(
            pairs
                .filter(|pair| pair[0].contains("\"verdict\""))
                .map(<[&str]>::concat),
        );
    }
    // Four analyses in each language show a prior alone, and so have no rows for a grid.
    let (alone, verdicts): (Vec<_>, Vec<_>) =
        grids.iter().partition(|grid| grid.contains("\"no-rows\""));
    assert_eq!(alone.len(), 8);
    assert!(
        verdicts.len() >= 26 && verdicts.iter().all(|line| line.contains("\"agrees\"")),
        "{verdicts:?}"
    );
}

#[test]
fn a_second_run_writes_the_same_bytes_on_any_number_of_threads() {
    let scratch = Scratch::new();
    assert!(
        scratch
            .command("course --out again")
            .env("RAYON_NUM_THREADS", "3")
            .output()
            .unwrap()
            .status
            .success()
    );
    let again = files(&scratch.path("again"));
    assert_eq!(again.len(), COURSE.len());
    assert_eq!(
        again
            .iter()
            .find(|(name, bytes)| COURSE.get(*name) != Some(bytes))
            .map(|(name, _)| name),
        None
    );
}

#[test]
fn a_starter_gives_the_results_of_its_lesson() {
    let scratch = Scratch::new();
    scratch.text("new mine --from normal-normal");
    assert_eq!(
        scratch.json("build mine --lang en"),
        results("normal-normal")
    );
}

#[test]
fn no_claim_of_the_course_fails() {
    for name in COURSE.keys().filter(|name| name.ends_with("results.json")) {
        assert!(!file(name).contains("stale-prose"), "{name}");
    }
}

#[test]
fn no_page_has_two_figures_with_one_caption_or_a_raw_power() {
    for name in COURSE.keys().filter(|name| name.ends_with("index.md")) {
        let lines = file(name).lines();
        let figures =
            lines.filter(|line| line.starts_with("**Figure ") || line.starts_with("**그림 "));
        let captions = Vec::from_iter(figures.filter_map(|line| Some(line.split_once("** ")?.1)));
        assert_eq!(
            BTreeSet::from_iter(&captions).len(),
            captions.len(),
            "{name}"
        );
        assert!(!file(name).contains("x&#94;"), "{name}");
    }
    assert!(file("en/regression/index.md").contains("| x² |"));
}

#[test]
fn the_checking_lesson_shows_the_residuals_of_every_table() {
    for table in ["sound", "bent", "stray", "fan", "drift"] {
        assert!(
            file("en/checking/index.md").contains(&format!("]({table}-residuals.")),
            "{table}"
        );
    }
}

#[test]
fn the_truth_lies_outside_each_band_that_the_pitfalls_lesson_says_misses_it() {
    let analyses = &results("pitfalls")["analyses"];
    for (name, misses) in [("sine", true), ("loose", false), ("cubic", true)] {
        let prediction = &analyses[name]["predictions"][0];
        let truth = prediction["x"][0].as_f64().unwrap().sin();
        let [low, high] = [0, 1].map(|end| prediction["interval"][end].as_f64().unwrap());
        assert_eq!(!(low..high).contains(&truth), misses, "{name}");
    }
}

#[test]
fn no_series_of_a_figure_is_named_by_its_number() {
    for name in COURSE.keys().filter(|name| name.ends_with(".csv")) {
        assert!(!file(name).contains(",series-"), "{name}");
    }
}
