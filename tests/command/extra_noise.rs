//! Extra noise, against a direct integral and against pooling.

use conjugate_distributions::{Normal, Univariate};
use serde_json::json;

use crate::support::{Scratch, assert_holds, ends, named, warning_codes};

const STUDIES: [(f64, f64); 6] = [
    (0.1, 0.1),
    (0.6, 0.2),
    (0.2, 0.15),
    (0.9, 0.3),
    (-0.2, 0.2),
    (0.5, 0.4),
];

fn studies() -> Scratch {
    let rows = STUDIES
        .iter()
        .zip('a'..)
        .map(|((y, error), name)| format!("{name},{y},{},{}\n", error * error, y.exp()));
    Scratch::with_data(&format!(
        "study,y,variance,ratio\n{}",
        String::from_iter(rows)
    ))
}

/// The chance that the mean, or a `new` study's true value, is below `value`, by the textbook's integral over the sd.
fn cdf(value: f64, new: bool) -> f64 {
    let (mut below, mut total) = (0.0, 0.0);
    for step in -500..=300 {
        let sd = (0.04 * f64::from(step)).exp();
        let weights = STUDIES.map(|(_, error)| (error * error + sd * sd).recip());
        let (precision, each) = (weights.iter().sum::<f64>(), STUDIES.iter().zip(weights));
        let mean = each.clone().map(|((y, _), weight)| y * weight).sum::<f64>() / precision;
        let ln_likelihood: f64 = each
            .map(|((y, _), weight)| 0.5 * (weight.ln() - weight * (y - mean).powi(2)))
            .sum();
        let weight = ln_likelihood.exp() / precision.sqrt() * sd;
        let variance = precision.recip() + if new { sd * sd } else { 0.0 };
        (below, total) = (
            below + weight * Normal::new(mean, variance.sqrt()).unwrap().cdf(value),
            total + weight,
        );
    }
    below / total
}

#[test]
fn every_way_to_state_a_meta_analysis_gives_the_textbooks_answer_and_a_forest_plot() {
    let scratch = studies();
    for model in [
        "normal-normal --y y --noise extra",
        "normal-normal --y 'log(ratio)' --noise extra",
        "regression --formula 'y ~ 1' --noise extra",
        "regression --formula 'log(ratio) ~ 1 + (1 | study)'",
    ] {
        let line = format!("fit {model} data.csv --sigma 'sqrt(variance)'");
        let results = scratch.json(&line);
        for (estimate, new) in [
            (&results["parameters"][0], false),
            (&results["new_group"], true),
        ] {
            let [low, high] = ends(estimate).map(|end| cdf(end, new));
            assert!(
                (low - 0.025).abs() < 1e-5 && (high - 0.975).abs() < 1e-5,
                "{model}: {low}, {high}"
            );
            if model.contains("log") {
                assert_holds(
                    &estimate["own_units"],
                    &json!({ "column": "ratio", "interval": ends(estimate).map(f64::exp) }),
                    1e-12,
                );
            }
        }
        scratch.text(&format!("{line} --figures forest --out page"));
        assert!(
            scratch.read("page/index.html").contains("a new study"),
            "{model}"
        );
    }
}

#[test]
fn tallied_counts_and_proportions_agree_with_a_group_for_each_row() {
    let scratch = Scratch::with_data("y,n\n0,10\n0,10\n7,12\n2,10\n2,10\n2,10\n9,11\n1,9\n");
    scratch.write(
        "tallies.csv",
        "y,n,times\n0,10,2\n7,12,1\n2,10,3\n9,11,1\n1,9,1\n",
    );
    for (model, names) in [
        ("gamma-poisson --exposure n", ["rate", "shape"]),
        ("beta-binomial --trials n", ["p", "strength"]),
    ] {
        let pooled = scratch.json(&format!("fit {model} data.csv --y y --pool"));
        scratch.text(&format!(
            "fit {model} tallies.csv --y y --weight times --noise extra --save fit.json --out page"
        ));
        let resumed = scratch.json(&format!(
            "fit {} --resume fit.json",
            model.split(' ').next().unwrap()
        ));
        for (index, name) in names.into_iter().enumerate() {
            assert_holds(
                named(&resumed["parameters"], name),
                &json!({ "interval": pooled["population"][index]["interval"] }),
                1e-5,
            );
        }
    }
}

#[test]
fn groups_are_compared_with_their_extra_noise() {
    let counts = [
        ("a", [0, 1, 30, 2, 14, 0, 5, 22]),
        ("b", [3, 0, 41, 9, 1, 19, 0, 37]),
    ];
    let rows = counts
        .iter()
        .flat_map(|(group, counts)| counts.map(|count| format!("{group},{count}\n")));
    let scratch = Scratch::with_data(&format!("g,y\n{}", String::from_iter(rows)));
    let chance = |options: &str| {
        let results = scratch.json(&format!(
            "fit gamma-poisson data.csv --y y --group g {options}"
        ));
        results["comparisons"][0]["probability_greater"]
            .as_f64()
            .unwrap()
    };
    assert!(chance("--as-stated") < 0.01 && (0.2..0.5).contains(&chance("--noise extra")));
}

#[test]
fn what_extra_noise_cannot_mean_is_refused() {
    let scratch = studies();
    for (line, phrase) in [
        ("normal --y y", "normal-normal"),
        ("gamma-exponential --y ratio", "no use"),
        ("regression --x variance --y y", "known errors"),
        ("normal-normal --y y --sigma variance --pool", "extra noise"),
        (
            "regression --x ratio --y y --sigma variance --save fit.json",
            "every row",
        ),
    ] {
        scratch.refuses(&format!("fit {line} data.csv --noise extra"), 2, &[phrase]);
    }
    scratch.refuses(
        "fit normal-normal --given y=1,sigma=1 --given y=2,sigma=1 --noise extra",
        1,
        &["spread=SCALE"],
    );
}

#[test]
fn a_regression_whose_rows_scatter_beyond_their_errors_is_advised_to_allow_for_it() {
    let scratch = studies();
    let results =
        scratch.json("fit regression data.csv --x variance --y y --sigma 'sqrt(variance) / 2'");
    assert_eq!(warning_codes(&results), ["noise-mismatch"]);
    assert_eq!(
        scratch.follow_advice(&results)[0]["parameters"][2]["name"],
        "sd"
    );
}
