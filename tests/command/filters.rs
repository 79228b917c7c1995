//! Rows that a condition chooses, and columns that are computed, against tables made by hand.

use serde_json::json;

use crate::support::{Scratch, assert_holds};

const CHOSEN: &str =
    "fit regression data.csv --x amount --y ct --where 'task == \"STANDARD\" & ct < 40'";

fn plate() -> Scratch {
    let scratch = Scratch::with_data(
        "task,amount,ct\nSTANDARD,1,30.1\nUNKNOWN,secret,27\nSTANDARD,2,26.6\nSTANDARD,0,41\nSTANDARD,3,23.5\nSTANDARD,4,19.9\n",
    );
    scratch.write("clean.csv", "amount,ct\n1,30.1\n2,26.6\n3,23.5\n4,19.9\n");
    scratch
}

#[test]
fn a_condition_gives_the_fit_of_its_rows_and_leaves_the_questions_alone() {
    let scratch = plate();
    let results = scratch.json(&format!("{CHOSEN} --predict clean.csv"));
    let clean = scratch.json("fit regression clean.csv --x amount --y ct --predict clean.csv");
    assert_eq!(
        (&results["parameters"], &results["predictions"]),
        (&clean["parameters"], &clean["predictions"])
    );
    assert_holds(&results["where"], &json!({ "kept": 4, "left_out": 2 }), 0.0);
    assert!(scratch.text(CHOSEN).contains("kept 4 rows"));
}

#[test]
fn a_saved_fit_applies_its_condition_to_new_rows_until_it_is_taken_off() {
    let scratch = plate();
    scratch.text(&format!("{CHOSEN} --save fit.json"));
    scratch.write(
        "more.csv",
        "task,amount,ct\nSTANDARD,5,16.8\nUNKNOWN,1,12\n",
    );
    assert_eq!(
        scratch.json("fit regression more.csv --resume fit.json")["rows"],
        5
    );
    assert_eq!(
        scratch.json("fit regression more.csv --resume fit.json --where none")["rows"],
        6
    );
    scratch.refuses(
        "fit regression --resume fit.json --where 'ct < 30'",
        2,
        &["there is none"],
    );
}

#[test]
fn arithmetic_stands_for_a_column() {
    let scratch = Scratch::with_data(
        "x,y,w,ln,hit,miss,all\n1,2,1,0.6931471805599453,1,4,5\n2,5,0.25,1.6094379124341003,2,4,6\n4,7,0.0625,1.9459101490553132,0,3,3\n5,12,0.04,2.4849066497880004,3,1,4\n",
    );
    for (computed, plain) in [
        (
            "regression --x x --y y --precision '1/x^2'",
            "regression --x x --y y --precision w",
        ),
        ("regression --x x --y 'log(y)'", "regression --x x --y ln"),
        (
            "beta-binomial --y hit --trials 'hit + miss'",
            "beta-binomial --y hit --trials all",
        ),
    ] {
        let [found, expected] =
            [computed, plain].map(|line| scratch.json(&format!("fit {line} data.csv")));
        assert_holds(
            &found["parameters"][0],
            &json!({ "interval": expected["parameters"][0]["interval"] }),
            1e-12,
        );
    }
    let results = scratch.json("fit regression data.csv --x x --y 'log(y)' --predict-at 3");
    let prediction = &results["predictions"][0];
    assert_holds(
        &prediction["own_units"],
        &json!({ "median": prediction["mean"].as_f64().unwrap().exp() }),
        1e-12,
    );
}
