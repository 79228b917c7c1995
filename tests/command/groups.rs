//! `--group`: one result for each label, and the pairs compared.

use serde_json::json;

use crate::support::{Scratch, assert_holds};

#[test]
fn two_groups_are_compared_to_nine_digits() {
    let scratch = Scratch::with_data("line,y,n\nA,3,10\nB,2,18\nA,4,10\n");
    let line = "fit beta-binomial data.csv --y y --trials n --group line --prior a=2,b=2";
    let expected = json!({
        "rows": 3,
        "groups": [{"name": "A", "rows": 2, "posterior": {"a": 9, "b": 15}}, {"name": "B", "rows": 1, "posterior": {"a": 4, "b": 18}}],
        "comparisons": [{
            "first": "A", "second": "B", "probability_greater": 0.935665321939,
            "difference": {"mean": 9.0 / 24.0 - 4.0 / 22.0}, "ratio": {"mean": 9.0 / 24.0 * 21.0 / 3.0},
        }],
    });
    assert_holds(&scratch.json(line), &expected, 1e-9);
    assert!(
        scratch
            .text(line)
            .starts_with("The proportion is higher for A than for B with probability 94%.")
    );
}

#[test]
fn groups_keep_their_names_across_tables() {
    let scratch = Scratch::with_data("g,y\nA,1\nB,2\n");
    scratch.write("more.csv", "y,G\n30,C\n10,B\n");
    let results =
        scratch.json("fit gamma-poisson data.csv more.csv --y y --group g --prior shape=1,rate=1");
    let groups = json!([{"name": "A", "posterior": {"shape": 2}}, {"name": "B", "posterior": {"shape": 13}}, {"name": "C", "posterior": {"shape": 31}}]);
    assert_holds(&results["groups"], &groups, 0.0);
    assert_holds(
        &results["comparisons"],
        &json!([{"first": "A", "second": "B"}, {"first": "A", "second": "C"}, {"first": "B", "second": "C"}]),
        0.0,
    );
}

#[test]
fn lines_are_compared_weight_by_weight() {
    let scratch = Scratch::with_data("g,x,y\nA,-1,0\nA,1,4\nB,-1,1\nB,1,3\n");
    let results =
        scratch.json("fit regression data.csv --x x --y y --group g --known sigma=1 --out page");
    // The slopes are 2 and 1, each with variance ½, so the first is greater with probability Φ(1).
    assert_holds(
        &results["comparisons"][1],
        &json!({"parameter": "x", "probability_greater": 0.841_344_746_068_543, "difference": {"mean": 1, "sd": 1}}),
        1e-9,
    );
}

#[test]
fn a_group_that_cannot_be_fitted_is_named() {
    let line = "fit normal data.csv --y y --group g";
    let results = Scratch::with_data("g,y\nA,1\nA,2\nB,3\n").json(line);
    let expected =
        json!({"groups": [{"name": "A"}], "warnings": [{"code": "group-skipped", "group": "B"}]});
    assert_holds(&results, &expected, 0.0);
    Scratch::with_data("g,y\nA,1\nB,3\n").refuses(line, 1, &["group `A`", "improper"]);
}

#[test]
fn what_was_asked_of_many_groups_is_shown() {
    let rows =
        (0..32).map(|row| format!("g{},{},{}\n", row / 4, row % 4, 10 * (row % 4) + row % 3));
    let scratch = Scratch::with_data(&format!("g,x,y\n{}", String::from_iter(rows)));
    let curves =
        scratch.text("fit regression data.csv --x x --y y --group g --predict-at 1.5 --invert 12");
    let counts = scratch.text("fit gamma-poisson data.csv --y y --group g --exceeds 12");
    let rows_of_last = |text: &str| {
        text.lines()
            .filter(|line| line.starts_with("  g7 "))
            .count()
    };
    // One more in each is the group's standing, if it has a chance.
    assert!(
        rows_of_last(&curves) >= 2 && curves.contains("Predictions of"),
        "{curves}"
    );
    assert!(
        rows_of_last(&counts) >= 1 && counts.contains("P(> limit)"),
        "{counts}"
    );
}

#[test]
fn weights_with_fractions_are_taken_for_precisions_on_request() {
    let scratch = Scratch::with_data("x,y,w\n1,2.1,1\n2,3.9,.25\n5,10.4,.04\n10,19.3,.01\n");
    scratch.refuses(
        "fit regression data.csv --x x --y y --weight w",
        1,
        &["--precision"],
    );
    scratch.write(
        "data.csv",
        "x,y,w\n1,2.1,100\n2,3.9,25.5\n5,10.4,4\n10,19.3,1\n",
    );
    let advised =
        scratch.follow_advice(&scratch.json("fit regression data.csv --x x --y y --weight w"));
    assert_eq!(advised.last().unwrap()["parameters"][1]["dof"], 2.0);
}

#[test]
fn labels_that_differ_only_in_case_are_pointed_out() {
    let results = Scratch::with_data("g,y\nsand,1\nclay,2\nSand.,3\n")
        .json("fit gamma-poisson data.csv --y y --group g");
    let message = results["warnings"][0]["message"].as_str().unwrap();
    assert!(message.starts_with("“sand” and “Sand.”"), "{message}");
}

#[test]
fn more_groups_than_the_limit_are_refused() {
    let rows: String = (0..1001).map(|group| format!("{group},1\n")).collect();
    Scratch::with_data(&format!("g,y\n{rows}")).refuses(
        "fit beta-bernoulli data.csv --y y --group g",
        1,
        &["limit of 1000"],
    );
}

/// The modes are from adaptive quadrature of the two Beta densities.
#[test]
fn a_comparisons_mode_is_not_drawn_to_equality() {
    let line = "fit beta-binomial data.csv --y y --trials n --group g";
    let alike = Scratch::with_data("g,y,n\nA,3,10\nB,3,10\n").json(line);
    let mode = &alike["comparisons"][0]["ratio"]["mode"];
    assert_holds(mode, &json!(0.697_904), 1e-5);
    let apart = Scratch::with_data("g,y,n\nA,4,10\nB,3,10\n").json(line);
    let mode = &apart["comparisons"][0]["difference"]["mode"];
    assert_holds(mode, &json!(0.095_603_6), 1e-5);
}

#[test]
fn groups_of_categories_open_with_their_largest_difference() {
    let table = "g,ant,bee,cat\nA,30,45,25\nB,31,29,40\nC,29,10,61\n";
    let line = "fit dirichlet-multinomial data.csv --y ant,bee,cat --group g";
    let scratch = Scratch::with_data(table);
    for (options, pair) in [("", "C than for A"), ("--control B", "C than for B")] {
        let said = scratch.text(&format!("{line} {options}"));
        let opening = "The groups differ most in the share of “cat”.";
        assert!(said.starts_with(opening) && said.contains(pair), "{said}");
    }
}

/// Under a flat prior, k successes in k trials pass ½ with probability 1 − 2⁻ᵏ⁻¹.
fn twelve_groups() -> Scratch {
    let rows = (1..=12).map(|trials| format!("g{trials},{trials},{trials}\n"));
    Scratch::with_data(&format!("g,y,n\n{}", String::from_iter(rows)))
}
const TWELVE: &str = "fit beta-binomial data.csv --y y --trials n --group g --prior a=1,b=1";

#[test]
fn what_was_asked_of_many_groups_is_answered_in_the_opening() {
    let line = format!("{TWELVE} --above 0.5 --exceeds 0 --equals 0.5");
    let said = twelve_groups().text(&line);
    for answer in [
        "exceeds 0.5 runs from 75% for g1 to 99.99% for g12. It is over 95% for 9 of the 12 groups, and under 5% for 0.",
        "exceeds 0 runs from 67% for g1 to 93% for g12.",
        // The factor against ½ is 2ᵏ/(k + 1), which passes 3 from k = 4.
        "in 0 of them, and its alternative in 9.",
    ] {
        assert!(said.contains(answer), "{said}");
    }
    twelve_groups().text(&format!("{line} --next 5 --lang ko"));
}

#[test]
fn the_table_of_many_groups_has_only_the_pairs_with_the_best() {
    let scratch = twelve_groups();
    let pairs = |options: &str| {
        let said = scratch.text(&format!("{TWELVE} {options}"));
        let rows = said
            .lines()
            .filter(|line| line.starts_with("  g") && line.contains(", g"));
        Vec::from_iter(rows.map(str::to_owned))
    };
    let shown = pairs("");
    assert!(shown.len() == 11 && shown.iter().all(|row| row.contains("g12")));
    assert_eq!(pairs("--figures comparisons").len(), 66);
}

#[test]
fn a_groups_own_image_names_its_group() {
    let scratch = Scratch::with_data(
        "g,x,y\nnorth,1,2\nnorth,2,3.5\nnorth,3,4\nsouth,1,1\nsouth,2,3\nsouth,3,2\n",
    );
    scratch.text("fit regression data.csv --x x --y y --group g --figures fit --out page");
    for (file, group) in [("fit-1", "north"), ("fit-2", "south")] {
        let image = scratch.read(&format!("page/{file}.svg"));
        assert!(image.contains(&format!(">{group}</text>")), "{file}");
    }
}

#[test]
fn the_table_of_pairs_runs_as_the_sentence_does() {
    let scratch = Scratch::with_data("g,y\na,1\nb,3\n");
    let line = "fit gamma-poisson data.csv --y y --group g --prior shape=1,rate=1";
    let row = |line: &str, pair: &str| {
        let text = scratch.text(line);
        let row = text.lines().find_map(|row| row.trim().strip_prefix(pair));
        Vec::from_iter(
            row.expect(&text)
                .split_whitespace()
                .map(|cell| cell.parse::<f64>().unwrap()),
        )
    };
    let (turned, fixed) = (
        row(line, "b, a"),
        row(&format!("{line} --control b"), "a, b"),
    );
    // Gamma(4) exceeds Gamma(2) of the same rate with probability 13/16, which is shown to two digits.
    assert_eq!((turned[0], fixed[0]), (0.81, 0.19));
    assert_eq!(turned[1..4], [-fixed[1], -fixed[3], -fixed[2]]);
    assert!((turned[4] * fixed[4] - 1.0).abs() < 0.1 && (turned[6] * fixed[5] - 1.0).abs() < 0.1);
}

#[test]
fn of_many_groups_the_first_get_a_grid_and_the_answer_says_so() {
    let rows = (0..78).map(|row| format!("g{:02},{}\n", row / 3, f64::from(row * row).sin()));
    let scratch = Scratch::with_data(&format!("g,y\n{}", rows.collect::<String>()));
    let line = "fit normal data.csv --y y --group g --control g00 --as-stated";
    let groups = &scratch.json(line)["groups"];
    assert_eq!(groups[23]["grid"]["verdict"], "agrees");
    assert_eq!(groups[24]["grid"]["reason"], "many-groups");
    let said = "Of the 26 groups, 24 were given a grid check. For each of the 24 groups";
    assert!(scratch.text(line).contains(said));
}
