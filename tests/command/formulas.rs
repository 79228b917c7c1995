//! `--formula`, and numbers typed with `--given`.

use serde_json::json;

use crate::support::{Scratch, assert_holds};

/// Each cell's two values lie 1 from its mean: 10 and 14 for a, 20 and 30 for b.
const CELLS: &str = "kind,dose,y\nb,0,19\na,0,9\na,1,13\nb,1,29\na,0,11\na,1,15\nb,0,21\nb,1,31\n";

fn fit(formula: &str) -> String {
    format!("fit regression data.csv --formula '{formula}'")
}

#[test]
fn an_interactions_weights_are_the_contrasts_of_the_cells_means() {
    let results = Scratch::with_data(CELLS).json(&fit("y ~ kind * dose"));
    let expected = json!([
        {"name": "intercept", "mean": 10, "scale": 1},
        {"name": "kind[b]", "mean": 10},
        {"name": "dose", "mean": 4},
        {"name": "kind[b]:dose", "mean": 6, "scale": 2},
        {"name": "sigma"},
    ]);
    assert_holds(&results["parameters"], &expected, 1e-12);
    assert_holds(&results["r_squared"], &json!(1.0 - 8.0 / 462.0), 1e-12);
}

#[test]
fn a_saved_fit_takes_a_label_that_sorts_before_its_own() {
    let scratch = Scratch::with_data(CELLS);
    scratch.write(
        "first.csv",
        "kind,dose,y\nb,0,19\nb,1,29\nc,0,5\nc,1,6\nc,1,9\n",
    );
    scratch.text("fit regression first.csv --formula 'log(y) ~ kind + dose' --save fit.json");
    let whole = scratch.json(&format!("{} first.csv", fit("log(y) ~ kind + dose")));
    let resumed = scratch.json("fit regression data.csv --resume fit.json");
    assert_holds(&resumed["parameters"], &whole["parameters"], 1e-9);
}

#[test]
fn a_fault_is_named_where_it_stands() {
    let scratch = Scratch::with_data(CELLS);
    scratch.refuses(&fit("y ~ kind + (dose"), 2, &["expected `)`", "^"]);
    scratch.refuses(&fit("log(y - 10) ~ dose"), 1, &["line 3", "positive"]);
    scratch.write("new.csv", "kind,dose\nz,1\n");
    scratch.refuses(
        &format!("{} --predict new.csv", fit("y ~ kind + dose")),
        2,
        &["\"z\""],
    );
    scratch.write("data.csv", CELLS.replace("b,1,", "b,0,"));
    scratch.refuses(
        &fit("y ~ kind * factor(dose)"),
        1,
        &["no row informs", "kind:factor(dose)"],
    );
    let rows = (0..5000).map(|row| format!("p{row},{row}\n"));
    scratch.write("data.csv", format!("name,y\n{}", String::from_iter(rows)));
    scratch.refuses(&fit("y ~ name"), 1, &["name", "identifier"]);
}

#[test]
fn typed_numbers_give_what_a_table_of_them_gives() {
    let scratch = Scratch::with_data("y\n1\n3\n5\n");
    let typed = scratch.json("fit normal --given n=3,mean=3,sd=2");
    assert_holds(
        &typed["parameters"],
        &scratch.json("fit normal data.csv --y y")["parameters"],
        1e-7,
    );
    let shares = scratch.json("fit beta-binomial --given y=7,trials=20 --prior a=2,b=2");
    assert_holds(&shares["posterior"], &json!({"a": 9, "b": 15}), 0.0);
    let alone = scratch.json("fit beta-binomial --prior a=2,b=8 --next 10");
    assert_holds(&alone["predictive"]["mean"], &json!(2), 1e-12);
}
