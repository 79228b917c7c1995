//! Tables and formulas that could be read in more than one way.

use rust_xlsxwriter::{Format, Workbook, Worksheet};
use serde_json::{Value, json};

use crate::support::{Scratch, assert_holds, warning_codes};

/// Three rows for each of `labels`, whose y rises by 1 from one label to the next.
fn factor_table(labels: &[&str]) -> Scratch {
    let rows = labels.iter().zip(0..).flat_map(|(label, level)| {
        [-0.1, 0.0, 0.1].map(|noise| format!("{label},{}\n", f64::from(level) + noise))
    });
    Scratch::with_data(&format!("v,y\n{}", String::from_iter(rows)))
}

fn names(results: &Value) -> Vec<&str> {
    let parameters = results["parameters"].as_array().unwrap().iter();
    parameters
        .map(|one| one["name"].as_str().unwrap())
        .collect()
}

/// Two factors and a number, of which only `b` matters.
fn trial() -> Scratch {
    let row = |row: usize| {
        let (a, b) = (["p", "q"][row % 2], ["u", "v", "w"][row % 3]);
        let noise = (row * row * 37 % 23) as f64 / 23.0;
        format!(
            "{a},{b},{},{}\n",
            row * 5 % 7,
            5.0 + (row % 3) as f64 + noise
        )
    };
    Scratch::with_data(&format!(
        "a,b,water,y\n{}",
        String::from_iter((0..30).map(row))
    ))
}

fn workbook(fill: impl FnOnce(&mut Worksheet)) -> Scratch {
    let (scratch, mut book) = (Scratch::new(), Workbook::new());
    fill(book.add_worksheet());
    let notes = book.add_worksheet().set_name("Notes").unwrap();
    notes.write(0, 0, "Measured in March").unwrap();
    scratch.write("data.xlsx", book.save_to_buffer().unwrap());
    scratch
}

#[test]
fn every_name_in_a_formula_is_one_column_of_the_table() {
    let scratch = trial();
    let fit = |formula: &str| format!("fit regression data.csv --formula '{formula}'");
    scratch.refuses(
        &fit("y ~ . - watr"),
        1,
        &["character 9", "no column \"watr\""],
    );
    scratch.refuses(&fit("y ~ a + b - c"), 1, &["no column \"c\""]);
    assert_eq!(
        names(&scratch.json(&fit("y ~ A + a:water"))),
        ["intercept", "A[q]", "A[p]:water", "A[q]:water", "sigma"]
    );
    assert_eq!(
        names(&scratch.json(&fit("y ~ . - Water - B"))),
        ["intercept", "a[q]", "sigma"]
    );
}

#[test]
fn the_response_cannot_be_an_input() {
    let scratch = trial();
    for model in [
        "regression data.csv --x water,y --y y",
        "regression data.csv --x Y --y y",
        "regression data.csv --formula 'log(y) ~ Y'",
        "normal data.csv --y y --group y",
    ] {
        scratch.refuses(&format!("fit {model}"), 2, &["the response"]);
    }
}

#[test]
fn inside_factor_each_spelling_is_a_label() {
    for (labels, others) in [
        (["1.1", "1.10", "1.2"], ["1.10", "1.2"]),
        (["ctrl", "5", "10"], ["5", "ctrl"]),
        (["1", "2", "3+"], ["2", "3+"]),
        (["5", "10", "20.0"], ["10", "20"]),
    ] {
        let results =
            factor_table(&labels).json("fit regression data.csv --formula 'y ~ factor(v)'");
        assert_eq!(
            names(&results)[1..3],
            others.map(|label| format!("factor(v)[{label}]"))
        );
    }
    let late = format!("v,y\n{}1.10,3\n", "1.1,1\n1.2,2\n".repeat(600));
    let fit = "fit regression data.csv --formula 'y ~ factor(v)'";
    Scratch::with_data(&late).refuses(fit, 1, &["\"1.1\" and \"1.10\""]);
}

#[test]
fn the_baseline_is_first_in_a_dictionary_unless_a_saved_fit_had_another() {
    let scratch = factor_table(&["Treated", "control", "Élan"]);
    let results = scratch.json("fit regression data.csv --x v --y y --save fit.json");
    assert_eq!(names(&results)[1..3], ["v[Élan]", "v[Treated]"]);
    assert_holds(&results["parameters"][2]["mean"], &json!(-1), 1e-9);
    let older = scratch
        .read("fit.json")
        .replacen("\"format\":3", "\"format\":2", 1);
    scratch.write("older.json", older);
    scratch.text("fit regression data.csv --resume older.json --save again.json");
    let resumed = scratch.json("fit regression --resume fit.json --resume again.json");
    assert_eq!(names(&resumed)[1..3], ["v[control]", "v[Élan]"]);
}

#[test]
fn which_terms_matter_does_not_depend_on_a_baseline() {
    let scratch = trial();
    for formula in ["a + B - 1", "a:water + B:water"] {
        let probabilities = |baseline: &str| {
            let formula = formula.replace('B', &format!("factor(b, \"{baseline}\")"));
            scratch.json(&format!(
                "fit regression data.csv --formula 'y ~ {formula}' --select"
            ))["terms"]
                .take()
        };
        assert_holds(&probabilities("u"), &probabilities("w"), 1e-9);
    }
    let terms = |end: &str| {
        scratch.json(&format!(
            "fit regression data.csv --formula 'y ~ a + b {end}' --select"
        ))["terms"]
            .take()
    };
    assert_holds(&terms("- 1"), &terms(""), 1e-12);
}

#[test]
fn numbered_blocks_and_twin_labels_are_pointed_out_with_the_answer() {
    let row = |row: usize| {
        let treatment = ["ctrl", "trt 2", "trt2"][row % 3];
        format!(
            "{},{treatment},{}\n",
            row / 3 + 1,
            (row % 3) as f64 + (row * 7 % 5) as f64 / 10.0
        )
    };
    let scratch = Scratch::with_data(&format!(
        "block,trt,y\n{}",
        String::from_iter((0..12).map(row))
    ));
    let fit = "fit regression data.csv --formula 'y ~ block + trt'";
    let answer = scratch.text(fit);
    assert!(
        answer.contains("block was taken as an amount") && answer.contains("“trt 2” and “trt2”")
    );
    let advised = scratch.follow_advice(&scratch.json(fit));
    assert!(names(&advised[0]).contains(&"factor(block)[4]"));
    assert!(!warning_codes(&advised[0]).contains(&"numbered-labels"));
}

#[test]
fn an_effect_and_its_interval_point_the_same_way() {
    let text = factor_table(&["b", "a"]).text("fit regression data.csv --x v --y y");
    // The difference has the standard error 0.1 × √(2/3), and t with 4 degrees of freedom is 2.776.
    assert!(
        text.contains("1.00 lower (95% interval 0.77 to 1.23)"),
        "{text}"
    );
    let text = trial().text("fit regression data.csv --formula 'y ~ a + b'");
    assert!(text.contains(" lower to "), "{text}");
}

#[test]
fn a_sentinel_far_from_the_other_values_stops_the_run() {
    let fit = "fit normal data.csv --y y";
    for sentinel in ["-999", "-9999", "99999", "-99.9"] {
        let scratch = Scratch::with_data(&format!("y\n19\n20\n{sentinel}\n21\n18\n22\n"));
        let advice = format!("--missing {sentinel}");
        scratch.refuses(fit, 1, &["line 4", &advice, "--missing none"]);
        assert_eq!(
            scratch.json(&format!("{fit} --missing={sentinel}"))["parameters"][0]["mean"],
            20.0
        );
        assert_eq!(scratch.json(&format!("{fit} --missing none"))["rows"], 6);
    }
    assert_eq!(
        Scratch::with_data("y\n120\n553\n999\n411\n8\n87\n").json(fit)["rows"],
        6
    );
    Scratch::with_data("y\n1\n-999\n").refuses(
        "fit gamma-poisson data.csv --y y",
        1,
        &["--missing -999"],
    );
}

#[test]
fn a_word_among_numbers_is_an_error_wherever_the_numbers_start() {
    for count in [300, 700] {
        let numbers = String::from_iter((0..count).map(|row| format!("{row}.5,{}\n", row % 7)));
        let scratch = Scratch::with_data(&format!("x,y\n{}{numbers}", "pending,1\n".repeat(1200)));
        let fit = "fit regression data.csv --x x --y y";
        scratch.refuses(
            fit,
            1,
            &["line 2", "\"pending\" is not a number", "--missing"],
        );
        assert_eq!(
            scratch.json(&format!("{fit} --missing pending"))["rows"],
            count
        );
    }
}

#[test]
fn a_table_without_a_header_is_blamed_at_its_first_line() {
    let output = Scratch::with_data("2\n0\n3\n1\n").run("fit gamma-poisson data.csv --y 1");
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        message.contains("line 1: ") && !message.contains("--first-line"),
        "{message}"
    );
}

#[test]
fn a_picture_is_called_a_picture() {
    let scratch = Scratch::new();
    scratch.write("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    scratch.refuses(
        "fit normal photo.png --y y",
        1,
        &["this is a picture, not a table"],
    );
}

#[test]
fn an_error_about_typed_numbers_names_their_option() {
    Scratch::new().refuses(
        "fit normal --given n=1,mean=2,sd=1",
        1,
        &["error: --given: "],
    );
}

#[test]
fn a_merged_label_holds_for_all_its_rows_but_a_merged_measurement_counts_once() {
    let scratch = workbook(|sheet| {
        sheet.write_row(0, 0, ["g", "y", "total"]).unwrap();
        for (first, label) in [(1, "A"), (4, "B")] {
            sheet
                .merge_range(first, 0, first + 2, 0, label, &Format::new())
                .unwrap();
            sheet
                .merge_range(first, 2, first + 2, 2, "", &Format::new())
                .unwrap();
            sheet.write(first, 2, first).unwrap();
        }
        sheet.write_column(1, 1, [1, 2, 3, 7, 8, 12]).unwrap();
    });
    let groups = scratch.json("fit gamma-poisson data.xlsx --y y --group g")["groups"].take();
    let expected =
        json!([{"rows": 3, "parameters": [{"mle": 2}]}, {"rows": 3, "parameters": [{"mle": 9}]}]);
    assert_holds(&groups, &expected, 1e-12);
    assert_eq!(
        scratch.json("fit gamma-poisson data.xlsx --y total")["rows"],
        2
    );
}

#[test]
fn a_workbook_keeps_its_milliseconds_and_the_signs_of_its_durations() {
    let scratch = workbook(|sheet| {
        sheet.write_row(0, 0, ["at", "lag", "y"]).unwrap();
        let [moment, duration] =
            ["yyyy-mm-dd hh:mm:ss", "[hh]:mm:ss"].map(|code| Format::new().set_num_format(code));
        for (row, y) in (1..).zip([1.0, 2.1, 2.9, 4.0, 5.0]) {
            let step = f64::from(row);
            sheet
                .write_with_format(row, 0, 45_352.375 + 0.25 * step / 86_400.0, &moment)
                .unwrap();
            sheet
                .write_with_format(row, 1, (step - 3.0) / 24.0, &duration)
                .unwrap();
            sheet.write(row, 2, y).unwrap();
        }
    });
    scratch.write(
        "text.csv",
        "lag,y\n-2:00:00,1\n-1:00:00,2.1\n0:00:00,2.9\n1:00:00,4\n2:00:00,5\n",
    );
    // Least squares gives 0.99 for each row.
    for (columns, per_day) in [
        ("data.xlsx --x at", 4.0 * 86_400.0),
        ("data.xlsx --x lag", 24.0),
        ("text.csv --x lag", 24.0),
    ] {
        let results = scratch.json(&format!("fit regression {columns} --y y"));
        assert_holds(
            &results["parameters"][1]["mean"],
            &json!(0.99 * per_day),
            1e-5,
        );
        assert_eq!(
            warning_codes(&results).contains(&"durations"),
            per_day == 24.0
        );
    }
}

#[test]
fn each_ticked_choice_gets_its_own_proportion() {
    let rows = [
        ("R, Python", 5),
        ("Python, Excel", 3),
        ("R, Excel", 5),
        ("Excel", 6),
        ("Python", 1),
    ];
    let rows = rows.map(|(cell, count)| format!("\"{cell}\"\n").repeat(count));
    let scratch = Scratch::with_data(&format!("tool\n{}", rows.concat()));
    let fit = "fit dirichlet-categorical data.csv --y tool";
    scratch.refuses(fit, 1, &["--split ','", "--split none"]);
    assert_eq!(
        names(&scratch.json(&format!("{fit} --split none"))).len(),
        5
    );

    // Under Jeffreys' prior, k of 20 has the mean (k + ½)/21.
    let shares = |copies: f64| {
        let share = |(name, ticks): (&str, f64)| json!({"name": name, "mean": (copies * ticks + 0.5) / (copies * 20.0 + 1.0)});
        json!([("Excel", 14.0), ("Python", 9.0), ("R", 10.0)].map(share))
    };
    let results = scratch.json(&format!("{fit} --split , --save fit.json --out page"));
    assert_holds(&results["parameters"], &shares(1.0), 1e-12);
    let resumed = scratch.json("fit dirichlet-categorical data.csv --resume fit.json");
    assert_holds(&resumed["parameters"], &shares(2.0), 1e-12);
    scratch.refuses(
        "fit dirichlet-categorical --resume fit.json --split none",
        1,
        &["--split a separator"],
    );

    let phrases = Scratch::with_data("tool\n\"Yes, often\"\n\"Yes, rarely\"\nNo\n");
    assert_eq!(names(&phrases.json(fit)).len(), 3);
}
