//! `bayes-table` and discrete priors, against sums that can be done by hand.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_holds, named};

const SCREENING: &str = "fit bayes-table --prior sick=0.01,well=0.99";
const CHESS: &str = "--prior 'p ~ discrete(0.2: 0.1, 0.5: 0.25, 0.8: 0.65)'";

fn probability(results: &Value, name: &str) -> f64 {
    named(&results["hypotheses"], name)["probability"]
        .as_f64()
        .unwrap()
}

#[test]
fn a_positive_test_for_a_rare_illness_is_mostly_wrong() {
    let (scratch, line) = (
        Scratch::new(),
        format!("{SCREENING} --given sick=0.95,well=0.1"),
    );
    let expected = json!({
        "hypotheses": [
            {"name": "sick", "prior": 0.01, "likelihood": 0.95, "probability": 95.0 / 1085.0},
            {"name": "well", "prior": 0.99, "likelihood": 0.1, "probability": 990.0 / 1085.0},
        ],
        "ln_evidence": 0.1085f64.ln(),
    });
    assert_holds(&scratch.json(&line), &expected, 1e-12);
    let text = scratch.text(&line);
    assert!(
        text.starts_with("The probability of “sick” is 8.76%. It was 1% before."),
        "{text}"
    );
    assert!(!text.contains("In all"), "{text}");
}

#[test]
fn each_row_updates_the_one_before_however_it_is_written() {
    let scratch = Scratch::with_data("test;Well;Sick\nfirst;10%;95%\nsecond;0,9;0,05\n");
    let typed = scratch.json("fit bayes-table --prior sick=1,well=99 --given sick=19/20,well=1/10 --given sick=5%,well=0.9");
    let read = scratch.json(&format!("{SCREENING} data.csv"));
    let expected = 0.01 * 0.95 * 0.05 / (0.01 * 0.95 * 0.05 + 0.99 * 0.1 * 0.9);
    assert!((probability(&typed, "sick") - expected).abs() < 1e-15);
    assert!((probability(&read, "Sick") - expected).abs() < 1e-15);
    let second = json!({"name": "sick", "prior": 95.0 / 1085.0, "likelihood": 0.05, "probability": expected});
    assert_holds(&typed["updates"][1]["hypotheses"][0], &second, 1e-12);
}

#[test]
fn a_long_run_neither_underflows_nor_revives_what_was_ruled_out() {
    let scratch = Scratch::with_data(&format!(
        "a,b,c\n0.5,0.5,0\n{}0.3,0.1,1\n",
        "0.01,0.02,1\n0.02,0.01,1\n".repeat(500)
    ));
    let results = scratch.json("fit bayes-table data.csv --y a,b,c --save part.json");
    assert!((probability(&results, "a") - 0.75).abs() < 1e-10);
    assert_eq!(probability(&results, "c"), 0.0);
    let resumed = scratch.json("fit bayes-table --resume part.json --given a=0.1,b=0.3,c=1");
    assert!((probability(&resumed, "a") - 0.5).abs() < 1e-10);
}

#[test]
fn one_win_in_six_favours_the_weak_player() {
    let scratch = Scratch::new();
    let results = scratch.json(&format!("fit beta-binomial --given y=1,trials=6 {CHESS} --above 0.4 --next 2 --exceeds 1 --equals 0.5"));
    let products = [(0.2, 0.1), (0.5, 0.25), (0.8, 0.65)]
        .map(|(p, prior): (f64, f64)| (p, prior * 6.0 * p * (1.0 - p).powi(5)));
    let total: f64 = products.iter().map(|(_, product)| product).sum();
    let mean_of = |power| {
        products
            .iter()
            .map(|(p, product)| p.powi(power) * product / total)
            .sum::<f64>()
    };
    for ((name, published), (_, product)) in [("0.2", 0.617), ("0.5", 0.368), ("0.8", 0.015)]
        .into_iter()
        .zip(products)
    {
        assert!((probability(&results, name) - product / total).abs() < 1e-12);
        assert!((probability(&results, name) - published).abs() < 1e-3);
    }
    let expected = json!({
        "parameters": [{"mean": mean_of(1), "median": 0.2, "interval": [0.2, 0.5], "probability_above": 1.0 - products[0].1 / total}],
        "predictive": {"probability_exceeds": mean_of(2)},
        "point_hypothesis": {"ln_bayes_factor": (6.0 / 64.0 / total).ln()},
        "ln_evidence": total.ln(),
    });
    assert_holds(&results, &expected, 1e-8);
}

#[test]
fn a_discrete_prior_may_hold_the_ends_of_its_range() {
    let results = Scratch::new().json(
        "fit beta-bernoulli --given y=1 --given y=1 --prior 'p ~ discrete(0, 0.5, 1)' --next 3",
    );
    assert_holds(
        &results["hypotheses"],
        &json!([{"probability": 0.0}, {"probability": 0.2}, {"probability": 0.8}]),
        1e-12,
    );
    assert_holds(&results["predictive"], &json!({"mean": 2.7}), 1e-8);
}

#[test]
fn the_table_its_figure_and_its_steps_are_drawn_in_both_languages() {
    let scratch = Scratch::new();
    for (model, name) in [
        (
            format!("{SCREENING} --given sick=0.95,well=0.1 --given sick=0.95,well=0.1"),
            "named",
        ),
        (
            format!("fit beta-bernoulli --given y=1 --given y=0 {CHESS}"),
            "values",
        ),
    ] {
        for (language, total) in [("en", "total"), ("ko", "합계")] {
            scratch.text(&format!(
                "{model} --figures default,sequential --lang {language} --out {name}-{language}"
            ));
            let files = crate::support::files(&scratch.path(&format!("{name}-{language}")));
            let pages = files.iter().filter(|(name, _)| name.ends_with(".html"));
            assert!(
                pages
                    .map(|(_, bytes)| String::from_utf8_lossy(bytes))
                    .any(|page| page.contains(total) && page.contains("type=\"range\""))
            );
        }
    }
}

#[test]
fn a_slip_in_the_hypotheses_is_refused() {
    let scratch = Scratch::new();
    for (line, status, phrase) in [
        (
            "bayes-table --prior sick=0.01,well=0.9 --given sick=0.95,well=0.1",
            2,
            "add up to 0.910",
        ),
        (
            "bayes-table --prior ill=0.01,well=0.99 --given sick=0.95,well=0.1",
            2,
            "the hypotheses are sick, well",
        ),
        (
            "bayes-table --given sick=95,well=0.1",
            2,
            "95 is no probability",
        ),
        (
            "bayes-table --given sick=0,well=0",
            1,
            "impossible under every hypothesis",
        ),
        (
            "bayes-table --given sick=0.9,well=0.1 --above 0.5",
            2,
            "no use for this option",
        ),
        (
            "beta-binomial --given y=1,trials=6 --prior 'p ~ discrete(20, 50)'",
            2,
            "values from 0 to 1",
        ),
        (
            "normal --given n=5,mean=1,sd=1 --prior 'mean ~ discrete(0, 1)'",
            2,
            "a family with one unknown",
        ),
    ] {
        scratch.refuses(&format!("fit {line}"), status, &[phrase]);
    }
}
