//! Noise models, selection and calibration in `report fit regression`.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_holds, warning_codes};

const STANDARDS: &str = "x,y,sd,p\n1,2.1,.05,400\n2,3.9,.1,100\n5,10.4,.25,16\n10,19.3,.5,4\n20,41.5,1,1\n50,97,2.5,.16\n100,206,5,.04\n";
const FIT: &str = "fit regression data.csv --x x --y y";

/// Repeatable scatter between −1 and 1.
fn scatter(index: usize) -> f64 {
    ((index * index) as f64 * 12.9898).sin()
}

fn table(header: &str, rows: usize, row: impl FnMut(usize) -> String) -> String {
    format!(
        "{header}\n{}\n",
        Vec::from_iter((0..rows).map(row)).join("\n")
    )
}

/// A trend in noise that keeps 0.7 of itself.
fn series(rows: std::ops::Range<usize>) -> String {
    let noise = |row: usize| (0..=row).fold(0.0, |noise, index| 0.7 * noise + scatter(index));
    table("x,y", rows.len(), |index| {
        let row = rows.start + index;
        format!("{},{}", 2 * row, 0.02 * row as f64 + noise(row))
    })
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn width(interval: &Value) -> f64 {
    number(&interval[1]) - number(&interval[0])
}

#[test]
fn a_new_point_has_its_own_noise_or_its_neighbours() {
    let scratch = Scratch::with_data(STANDARDS);
    let line = format!("{FIT} --sigma sd --predict-at 100 --invert 150");
    let expected = json!({
        "predictions": [{"interval": [189.426, 211.133], "noise": "interpolated"}],
        "inversions": [{"interval": [71.040, 79.176], "noise": "interpolated"}],
    });
    assert_holds(&scratch.json(&line), &expected, 1e-5);
    assert!(scratch.text(&line).contains("interpolated"));

    scratch.write("new.csv", "x,sd\n100,12\n");
    let given = &scratch.json(&format!("{FIT} --sigma sd --predict new.csv"))["predictions"][0];
    let sd = number(&given["epistemic_sd"]).hypot(12.0);
    assert_holds(given, &json!({"sd": sd, "noise": "given"}), 1e-12);
}

#[test]
fn with_several_inputs_and_no_noise_given_the_interval_is_the_curves() {
    let scratch = Scratch::with_data(STANDARDS);
    scratch.write("new.csv", "x,p\n30,1\n");
    let line = "fit regression data.csv --x x,p --y y --sigma sd --predict new.csv";
    let expected = json!({"predictions": [{"interval": null, "sd": null, "noise": "unknown"}]});
    assert_holds(&scratch.json(line), &expected, 0.0);
    assert!(scratch.text(line).contains("curve only"));
}

#[test]
fn precisions_give_weighted_least_squares() {
    // From statsmodels' WLS.
    let scratch = Scratch::with_data(STANDARDS);
    scratch.write("new.csv", "x,p\n30,0.25\n");
    let results = scratch.json(&format!("{FIT} --precision p --predict new.csv"));
    let expected = json!({
        "parameters": [{"mean": 0.06376866072, "scale": 0.08782066753, "dof": 5}, {"mean": 2.002159274, "scale": 0.03788959139}, {"name": "sigma"}],
        "predictions": [{"interval": [51.59366179, 68.66343197]}],
        "grid": {"verdict": "agrees"},
    });
    assert_holds(&results, &expected, 1e-8);
    scratch.write("data.csv", STANDARDS.replace(",16\n", ",0\n"));
    scratch.refuses(
        &format!("{FIT} --precision p"),
        1,
        &["line 4", "precision must be positive"],
    );
}

#[test]
fn a_reading_that_the_curve_just_misses_has_an_interval() {
    let scratch = Scratch::with_data("x,y\n0,.05\n1,.93\n2,1.62\n3,2.12\n4,2.38\n5,2.51\n6,2.39\n");
    let line = format!("{FIT} --degree 2 --invert 2.51,3");
    let expected = json!({"inversions": [
        {"x": null, "interval": [4.435, 5.557], "region": [[4.435, 5.557]]},
        {"x": null, "interval": null, "region": []},
    ]});
    assert_holds(&scratch.json(&line), &expected, 2e-4);
    assert!(scratch.text(&line).contains("noise explains"));
}

#[test]
fn rows_of_one_sample_are_replicates() {
    let scratch = Scratch::with_data(STANDARDS);
    scratch.write("unknowns.csv", "Sample,y\nA,40\nB,90\nA,44\nA,45\n");
    let found = scratch.json(&format!("{FIT} --unknowns unknowns.csv"));
    let alone =
        |options| scratch.json(&format!("{FIT} {options}"))["inversions"][0]["interval"].clone();
    let expected = json!({"inversions": [
        {"sample": "A", "y": 43, "replicates": 3, "interval": alone("--invert 43 --replicates 3")},
        {"sample": "B", "replicates": 1, "interval": alone("--invert 90")},
    ]});
    assert_holds(&found, &expected, 1e-12);
    assert!(width(&alone("--invert 43 --replicates 3")) < 0.7 * width(&alone("--invert 43")));
    assert!(number(&found["limits"]["decision"]) < number(&found["limits"]["detection"]));

    // By precision, the mean is (40·4 + 45·1)/5, and its sd 1/√5.
    scratch.write("two.csv", "sample,y,sd\nA,40,0.5\nA,45,1\n");
    scratch.write("one.csv", format!("y,sd\n41,{}\n", 0.2f64.sqrt()));
    let of = |file| {
        scratch.json(&format!("{FIT} --sigma sd --unknowns {file}"))["inversions"][0]["interval"]
            .clone()
    };
    assert_holds(&of("two.csv"), &of("one.csv"), 1e-12);
}

#[test]
fn growing_noise_reads_a_small_amount_closely() {
    let scratch = Scratch::with_data(&table("x,y", 24, |row| {
        let x = 5f64.powi(row as i32 / 4);
        format!("{x},{}", 2.0 * x + (0.1 * x).hypot(0.5) * scatter(row))
    }));
    let [plain, growing] = ["--as-stated", "--noise growing"]
        .map(|noise| scratch.json(&format!("{FIT} --invert 50 {noise}")));
    assert!(width(&plain["inversions"][0]["interval"]) > 100.0);
    assert!(width(&growing["inversions"][0]["interval"]) < 12.0);
    assert_holds(
        &growing["parameters"][3],
        &json!({"name": "noise_ratio", "median": 625}),
        0.7,
    );
    scratch.refuses(
        &format!("{FIT} --noise growing --save fit.json"),
        2,
        &["no sufficient statistic"],
    );
}

#[test]
fn a_series_can_be_saved_and_continued_and_forecast() {
    let scratch = Scratch::with_data(&series(0..60));
    scratch.write("first.csv", series(0..25));
    scratch.write("rest.csv", series(25..60));
    let whole = scratch.json(&format!("{FIT} --noise ar1 --next 2"));
    scratch.text("fit regression first.csv --x x --y y --noise ar1 --save fit.json");
    scratch.write("frozen.json", include_str!("../frozen/ar1.json"));
    // A fit of format 2 knows no time, so its rows go on in the order given.
    let by_row = scratch.json(&format!("{FIT} --noise ar1 --next 2 --time row"));
    assert_holds(&whole["predictions"], &by_row["predictions"], 1e-7);
    for (saved, whole) in [("fit.json", &whole), ("frozen.json", &by_row)] {
        let resumed = scratch.json(&format!(
            "fit regression rest.csv --resume {saved} --next 2"
        ));
        for key in ["predictions", "predictive"] {
            assert_holds(&resumed[key], &whole[key], 1e-7);
        }
    }
    assert_holds(
        &whole["predictions"],
        &json!([{"x": [120], "step": 1}, {"x": [122], "step": 2}]),
        0.0,
    );
    let stationary = scratch.json(&format!("{FIT} --noise ar1 --predict-at 120"));
    assert!(
        width(&whole["predictions"][0]["interval"])
            < 0.9 * width(&stationary["predictions"][0]["interval"])
    );

    scratch.text(&format!("{FIT} --save plain.json"));
    scratch.refuses(
        "fit regression --resume plain.json --noise ar1",
        1,
        &["--noise none"],
    );
}

#[test]
fn a_mean_in_autocorrelated_noise_is_a_regression_of_degree_zero() {
    let scratch = Scratch::with_data(&series(0..60));
    let mean = scratch.json("fit normal data.csv --y y --noise ar1");
    let flat = scratch.json(&format!("{FIT} --degree 0 --noise ar1 --next 1"));
    let expected = json!({
        "model": "normal",
        "parameters": [{"name": "mean", "sd": null, "interval": flat["parameters"][0]["interval"]}, {"name": "sigma"}, {"name": "rho"}],
        "predictive": flat["predictive"],
    });
    assert_holds(&mean, &expected, 1e-9);
}

fn three_inputs() -> Scratch {
    Scratch::with_data(&table("a,b,c,y", 40, |row| {
        let (a, b, c) = (scatter(row + 100), scatter(row + 200), row % 2);
        format!(
            "{a},{b},{c},{}",
            3.0 * a + 2.0 * a * a + c as f64 + 0.3 * scatter(row)
        )
    }))
}

#[test]
fn selection_describes_the_best_subset_and_averages_its_predictions() {
    let scratch = three_inputs();
    scratch.write("new.csv", "a,b,c\n0.5,5,1\n");
    let fit = |options: &str| {
        scratch.json(&format!(
            "fit regression data.csv --y y --predict new.csv {options}"
        ))
    };
    let (selected, best) = (fit("--x a,b,c --select"), fit("--x a,c"));
    let expected = json!({
        "terms": [{"name": "a"}, {"name": "b"}, {"name": "c"}],
        "subsets_weighed": 8,
        "parameters": best["parameters"],
    });
    assert_holds(&selected, &expected, 1e-7);
    let mean = |results: &Value| number(&results["predictions"][0]["mean"]);
    for prior in ["", " --prior g=100"] {
        let averaged = fit(&format!("--x a,b,c --select{prior}"));
        let part = |subset: &Value| {
            let terms = subset["terms"].as_array().unwrap();
            let terms = Vec::from_iter(terms.iter().map(|term| term.as_str().unwrap())).join(",");
            number(&subset["probability"]) * mean(&fit(&format!("--x {terms}{prior}")))
        };
        // The four subsets with a hold all the probability.
        let subsets = &averaged["subsets"].as_array().unwrap()[..4];
        let expected: f64 = subsets.iter().map(part).sum();
        assert_holds(&json!(mean(&averaged)), &json!(expected), 1e-6);
    }

    let powers = fit("--x a,b --degree 2 --select");
    assert_holds(&powers, &json!({"subsets_weighed": 9}), 0.0);
    assert_eq!(powers["subsets"][0]["terms"], json!(["a", "a^2"]));
}

#[test]
fn degrees_that_cannot_be_fitted_are_left_out_with_a_note() {
    let results = Scratch::with_data(STANDARDS).json(&format!("{FIT} --degree 0..9"));
    assert_eq!(results["models"].as_array().unwrap().len(), 6);
    assert_eq!(warning_codes(&results), ["left-out"]);

    let scratch = three_inputs();
    let results = scratch.json("fit regression data.csv --x a,c --y y --degree 0..3");
    let expected = json!({"degree": 2, "parameters": [{}, {"mean": 3}, {"name": "c", "mean": 1}, {"name": "a^2", "mean": 2}, {}]});
    assert_holds(&results, &expected, 0.1);
    // The scatter is a sine, which is not normal.
    assert_eq!(warning_codes(&results), ["shape-misfit", "left-out"]);
}

#[test]
fn a_shrunk_intercept_is_warned_of_and_can_be_freed() {
    let scratch = Scratch::with_data(&table("x,y", 60, |row| {
        format!("{},{}", 1950 + row, 9.0 + 0.02 * row as f64 + scatter(row))
    }));
    let default = number(&scratch.json(FIT)["parameters"][1]["mean"]);
    for prior in ["empirical", "alpha=1,shape=2,scale=1"] {
        assert!(
            warning_codes(&scratch.json(&format!("{FIT} --prior {prior}")))
                .contains(&"prior-sensitive")
        );
        for option in ["--flat-intercept", "--standardized"] {
            let freed = scratch.json(&format!("{FIT} --prior {prior} {option}"));
            assert_holds(&freed["parameters"][1], &json!({"mean": default}), 0.15);
            assert_eq!(warning_codes(&freed), ["shape-misfit"]);
        }
    }
}

#[test]
fn every_model_makes_a_page_in_each_language() {
    let scratch = three_inputs();
    for options in [
        "regression data.csv --x a --noise growing --invert 1 --figures default,draws",
        "regression data.csv --x a --noise ar1 --next 1 --group c",
        "regression data.csv --x a,b,c --prior hierarchical",
        "regression data.csv --x a --degree 3 --select --predict-at 0",
        "regression data.csv --x b --select",
        "normal data.csv --noise ar1 --next 3",
    ] {
        for language in ["en", "ko"] {
            scratch.text(&format!("fit {options} --y y --lang {language} --out page"));
        }
    }
}

#[test]
fn options_that_do_not_go_together_are_refused() {
    let scratch = Scratch::with_data(STANDARDS);
    for (options, cause) in [
        ("--sigma sd --precision p", "not both"),
        ("--noise growing --sigma sd", "give one of them"),
        ("--noise ar1 --weight p", "each row once"),
        ("--noise ar1 --degree 0..2", "one degree"),
        ("--noise ar1 --prior empirical", "fixed values"),
        ("--noise ar1 --next 2 --predict-at 1", "one prediction each"),
        ("--next 2", "without --noise ar1"),
        ("--select --degree 21", "at most 20"),
        ("--select --prior empirical", "g="),
        ("--replicates 3", "goes with"),
        ("--flat-intercept", "alpha="),
    ] {
        scratch.refuses(&format!("{FIT} {options}"), 2, &[cause]);
    }
}
