//! `--save` and `--resume`.

use serde_json::json;

use crate::support::{Scratch, assert_holds};

/// The cubic data, whole and in two parts.
fn parts() -> Scratch {
    let scratch = Scratch::copy_of("reports/evidence");
    let text = scratch.read("cubic.csv");
    let lines: Vec<_> = text.lines().collect();
    scratch.write("first.csv", lines[..13].join("\n"));
    scratch.write(
        "second.csv",
        [&lines[..1], &lines[13..]].concat().join("\n"),
    );
    scratch
}

#[test]
fn parts_fitted_apart_combine_to_the_fit_of_all_rows() {
    let scratch = parts();
    let whole = scratch.json("fit regression cubic.csv --x x --y y --degree 0..5 --predict-at 0.5");
    let expected = json!({"rows": 25, "parameters": whole["parameters"], "models": whole["models"], "predictions": whole["predictions"]});
    scratch.text("fit regression first.csv --x x --y y --degree 0..5 --save a.json");
    scratch.text("fit regression second.csv --x x --y y --degree 0..5 --save b.json");
    assert_holds(
        &scratch.json("fit regression --resume a.json --resume b.json --predict-at 0.5 --out page"),
        &expected,
        1e-9,
    );
    assert_holds(
        &scratch.json("fit regression second.csv --resume a.json --save a.json --predict-at 0.5"),
        &expected,
        1e-9,
    );
    assert_holds(
        &scratch.json("fit regression --resume a.json --predict-at 0.5"),
        &expected,
        1e-9,
    );
}

#[test]
fn without_rows_the_grid_is_reported_as_not_run() {
    let scratch = Scratch::with_data("g,y\nA,1\nB,5\n");
    scratch.text("fit gamma-poisson data.csv --y y --group g --save fit.json");
    let results =
        scratch.json("fit gamma-poisson --resume fit.json --prior shape=1,rate=1 --out page");
    assert_holds(
        &results["groups"][1],
        &json!({"name": "B", "posterior": {"shape": 6}, "grid": {"verdict": "not-run", "reason": "no-rows"}}),
        0.0,
    );
}

#[test]
fn another_model_basis_or_constant_is_refused() {
    let scratch = parts();
    scratch
        .text("fit regression first.csv --x x --y y --degree 2 --known sigma=0.2 --save fit.json");
    for (options, phrases) in [
        ("normal --y y", ["model regression", "normal"]),
        ("regression --degree 3", ["--degree 2", "3"]),
        (
            "regression --basis spline",
            ["--basis polynomial", "spline"],
        ),
        ("regression --center 1", ["--center 0", "1"]),
        ("regression --known sigma=0.3", ["sigma=0.2", "sigma=0.3"]),
        ("regression --x y --y x", ["--x x", "y"]),
    ] {
        scratch.refuses(
            &format!("fit {options} second.csv --resume fit.json"),
            1,
            &[&phrases[..], &["fit.json"]].concat(),
        );
    }
}

#[test]
fn a_failed_run_leaves_the_saved_fit_as_it_was() {
    let scratch = Scratch::with_data("y\n1\n2\n");
    scratch.text("fit gamma-poisson data.csv --y y --save fit.json");
    let before = scratch.read("fit.json");
    scratch.write("bad.csv", "y\n3\n-5\n");
    scratch.refuses(
        "fit gamma-poisson bad.csv --resume fit.json --save fit.json",
        1,
        &["-5"],
    );
    scratch.refuses(
        "fit gamma-poisson data.csv --resume fit.json --save fit.json --out data.csv/page",
        1,
        &["data.csv"],
    );
    assert_eq!(scratch.read("fit.json"), before);
}

#[test]
fn a_newer_foreign_or_damaged_file_is_refused() {
    let scratch = Scratch::with_data("y\n1\n2\n");
    scratch.write(
        "results.json",
        scratch.text("fit gamma-poisson data.csv --y y --save fit.json --json"),
    );
    let saved = scratch.read("fit.json");
    scratch.write(
        "newer.json",
        saved.replacen("\"format\":3", "\"format\":4", 1),
    );
    scratch.write("cut.json", &saved[..saved.len() / 2]);
    scratch.write("negative.json", saved.replace("3.0", "-3.0"));
    for (file, phrase) in [
        ("newer", "newer"),
        ("cut", "not a fit"),
        ("results", "not a fit"),
        ("negative", "damaged"),
        ("absent", "No such file"),
    ] {
        scratch.refuses(
            &format!("fit gamma-poisson --resume {file}.json"),
            1,
            &[file, phrase],
        );
    }
}

#[test]
fn saving_never_replaces_a_table_that_was_read() {
    let scratch = Scratch::with_data("y\n1\n2\n");
    scratch.refuses(
        "fit gamma-poisson data.csv --y y --save ./data.csv",
        2,
        &["--save", "data.csv"],
    );
    assert_eq!(scratch.read("data.csv"), "y\n1\n2\n");
}

#[test]
fn a_saved_fit_remembers_its_prior_until_another_is_given() {
    let scratch = Scratch::new();
    scratch.text("fit beta-binomial --given y=1,trials=10 --prior a=10,b=20 --save a.json");
    scratch.text("fit beta-binomial --given y=1,trials=10 --prior a=1,b=1 --save b.json");
    let resume =
        |options: &str| scratch.json(&format!("fit beta-binomial --resume a.json {options}"));
    for (options, a, b) in [
        ("", 11.0, 29.0),
        ("--given y=4,trials=5", 15.0, 30.0),
        ("--prior a=1,b=2", 2.0, 11.0),
        ("--prior default", 1.5, 9.5),
        ("--resume b.json --prior a=1,b=1", 3.0, 19.0),
    ] {
        assert_holds(&resume(options)["posterior"], &json!({"a": a, "b": b}), 0.0);
    }
    assert_eq!(scratch.follow_advice(&resume(""))[0]["posterior"]["a"], 1.5);
    scratch.refuses(
        "fit beta-binomial --resume a.json --resume b.json",
        2,
        &["--prior", "a=10,b=20", "a=1,b=1"],
    );
}

#[test]
fn a_saved_fit_remembers_its_pooling_noise_and_layout() {
    let scratch = parts();
    scratch.write("groups.csv", "g,y,n\na,3,20\nb,9,25\nc,4,18\nd,14,30\n");
    let pooled = "groups.csv --y y --trials n --group g";
    for (model, options) in [
        ("beta-binomial", format!("{pooled} --pool")),
        ("normal", "cubic.csv --y y --noise ar1".to_owned()),
        ("normal", "cubic.csv --formula 'I(y - x) ~ 1'".to_owned()),
        (
            "regression",
            "cubic.csv --x x --y y --degree 3 --prior empirical --standardized".to_owned(),
        ),
    ] {
        let first = scratch.json(&format!("fit {model} {options} --save fit.json"));
        let again = scratch.json(&format!("fit {model} --resume fit.json"));
        for key in ["prior", "parameters", "population"] {
            assert_holds(&again[key], &first[key], 1e-7);
        }
    }
    scratch.text(&format!(
        "fit beta-binomial {pooled} --pool --save fit.json"
    ));
    let apart = scratch.json("fit beta-binomial --resume fit.json --no-pool");
    assert_holds(
        &apart["groups"][0]["posterior"],
        &json!({"a": 3.5, "b": 17.5}),
        0.0,
    );
}

#[test]
fn rows_beyond_a_saved_basis_are_refused_unless_its_range_was_chosen() {
    let scratch = Scratch::new();
    let rows = |rows: std::ops::Range<u32>| {
        let row = |row| {
            format!(
                "{row},{:.2}\n",
                (f64::from(row) / 6.0).sin() + f64::from(row % 3) / 9.0
            )
        };
        format!("x,y\n{}", String::from_iter(rows.map(row)))
    };
    scratch.write("first.csv", rows(0..30));
    scratch.write("second.csv", rows(30..34));
    for model in [
        "--formula 'y ~ spline(x, 4)'",
        "--x x --y y --basis radial --degree 4",
    ] {
        scratch.text(&format!("fit regression first.csv {model} --save fit.json"));
        let resume = "fit regression second.csv --resume fit.json";
        scratch.refuses(resume, 1, &["line 2", "--range=0..29"]);
        scratch.text(&format!("{resume} --range=0..29"));
        scratch.text(&format!(
            "fit regression first.csv {model} --range 0..33 --save fit.json"
        ));
        let whole = scratch.json(&format!("fit regression first.csv second.csv {model}"));
        assert_holds(
            &scratch.json(resume)["parameters"],
            &whole["parameters"],
            1e-7,
        );
    }
}

#[test]
fn a_part_that_cannot_be_fitted_alone_is_saved_for_later() {
    let scratch = Scratch::new();
    scratch.write(
        "clay.csv",
        "soil,x,y\nclay,1,2.1\nclay,2,2.9\nclay,3,4.2\nclay,4,4.8\n",
    );
    scratch.write("loam.csv", "soil,x,y\nloam,2,5.2\n");
    let fit = |data: &str| format!("fit regression {data} --formula 'y ~ soil + x'");
    scratch.refuses(&fit("clay.csv"), 1, &["two labels"]);
    for part in ["clay", "loam"] {
        let results = scratch.json(&fit(&format!("{part}.csv --save {part}.json")));
        assert_holds(
            &results,
            &json!({"warnings": [{"code": "not-fitted"}]}),
            0.0,
        );
    }
    assert_holds(
        &scratch.json("fit regression --resume loam.json --resume clay.json")["parameters"],
        &scratch.json(&fit("clay.csv loam.csv"))["parameters"],
        1e-7,
    );
}
