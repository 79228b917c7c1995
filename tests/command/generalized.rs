//! Logistic, Poisson and robust regression.

use conjugate_distributions::{Beta, Gamma, Univariate};
use serde_json::{Value, json};

use crate::random::table;
use crate::support::{Scratch, assert_holds, ends, named, warning_codes};

const BIOASSAY: &str = "dose,n,y\n-0.86,5,0\n-0.3,5,1\n-0.05,5,3\n0.73,5,5\n";

/// Asserts that an estimate's 95% interval is within 0.06 sd of the `exact` one.
#[track_caller]
fn assert_interval(estimate: &Value, exact: &dyn Univariate) {
    let (interval, sd) = (exact.interval(0.95).unwrap(), exact.sd().unwrap());
    for (found, exact) in ends(estimate)
        .into_iter()
        .zip([interval.lower, interval.upper])
    {
        assert!((found - exact).abs() < 0.06 * sd, "{found} is not {exact}");
    }
}

fn logistic(log_odds: f64) -> f64 {
    (1.0 + (-log_odds).exp()).recip()
}

#[test]
fn a_probability_for_each_label_has_the_beta_posterior_of_jeffreys_prior() {
    let scratch = Scratch::with_data("arm,state,count\nA,cured,7\nA,ill,13\nB,cured,15\nB,ill,4\n");
    let line = "fit logistic data.csv --formula 'state ~ arm' --success cured --weight count --compare arm";
    let results = scratch.json(line);
    let (a, b) = (Beta::new(7.5, 13.5).unwrap(), Beta::new(15.5, 4.5).unwrap());
    assert_interval(&named(&results["marginal_means"], "A")["own_units"], &a);
    assert_interval(&named(&results["marginal_means"], "B")["own_units"], &b);
    let difference = conjugate_distributions::Difference::new(b, a).unwrap();
    assert_interval(
        &results["effects"][0]["probability_difference"],
        &difference,
    );
    assert_holds(
        &results,
        &json!({"totals": [22.0, 39.0], "grid": {"verdict": "agrees"}, "quadrature_met": true}),
        0.0,
    );
    let text = scratch.text(line);
    assert!(
        text.starts_with("The probability that state is cured is higher for B than for A"),
        "{text}"
    );
    assert!(text.find("percentage points") < text.find("odds ratio"));
}

#[test]
fn a_rate_for_each_label_has_the_gamma_posterior_of_jeffreys_prior() {
    // The counts are higher in B, and the rate in A.
    let scratch = Scratch::with_data("ward,y,years\nA,9,10\nA,12,12\nB,30,100\nB,26,90\n");
    scratch.write("new.csv", "ward,years\nA,5\nB,5\n");
    let results =
        scratch.json("fit poisson data.csv --x ward --y y --exposure years --predict new.csv");
    let (a, b) = (
        Gamma::new(21.5, 22.0).unwrap(),
        Gamma::new(56.5, 190.0).unwrap(),
    );
    assert_interval(&results["predictions"][0], &a);
    assert_interval(&results["predictions"][1], &b);
    assert_interval(
        &results["effects"][0]["ratio"],
        &conjugate_distributions::Ratio::new(b, a).unwrap(),
    );
    assert_holds(
        &results["predictions"][0]["count"],
        &json!({"next": 5.0, "mean": 5.0 * 21.5 / 22.0}),
        0.01,
    );
}

#[test]
fn the_inversion_of_one_half_is_the_ratio_of_the_weights() {
    let line = "fit logistic data.csv --x dose --y y --trials n --invert 0.5 --derive 'ld50 = -intercept / dose'";
    let results = Scratch::with_data(BIOASSAY).json(line);
    for (scanned, drawn) in ends(&results["inversions"][0])
        .into_iter()
        .zip(ends(&results["derived"][0]))
    {
        assert!((scanned - drawn).abs() < 0.015, "{scanned} and {drawn}");
    }
    let flat = Scratch::with_data("dose,n,y\n1,6,3\n2,6,2\n3,6,4\n4,6,3\n").json(line);
    assert!(flat["inversions"][0]["interval"].is_null());
}

#[test]
fn the_grid_confirms_every_family() {
    let scratch = Scratch::with_data(&table("x,n,y,z", 14, 1, |row, random| {
        let p = logistic(0.3 * row as f64 - 2.0 + random.normal());
        format!(
            "{row},20,{},{}",
            random.binomial(20.0, p),
            row as f64 + random.normal()
        )
    }));
    for model in [
        "logistic --y y --trials n --as-stated",
        "logistic --y y --trials n --noise extra",
        "poisson --y y --exposure n --as-stated",
        "poisson --y y --noise extra",
        "regression --y z --noise heavy",
    ] {
        let results = scratch.json(&format!("fit {model} data.csv --x x"));
        assert_eq!(
            results["grid"]["verdict"], "agrees",
            "{model}: {}",
            results["grid"]
        );
    }
}

#[test]
fn under_separation_only_one_side_is_told() {
    let scratch = Scratch::with_data("arm,y,n\nA,4,10\nB,0,12\n");
    let line = "fit logistic data.csv --x arm --y y --trials n";
    assert_eq!(
        scratch.json(line)["separation"],
        json!([{"name": "arm[B]", "unbounded": "below"}])
    );
    let text = scratch.text(line);
    assert!(
        text.lines()
            .next()
            .unwrap()
            .contains("an upper bound, but no lower one"),
        "{text}"
    );
    assert!(text.contains("on one side only: it is at most"), "{text}");
}

#[test]
fn heavy_noise_names_and_marks_the_rows_that_it_discounts() {
    let scratch = Scratch::with_data(&table("x,y", 30, 2, |row, random| {
        format!(
            "{row},{}",
            2.0 * row as f64 + 0.5 * random.uniform() + if row >= 28 { 40.0 } else { 0.0 }
        )
    }));
    let results = scratch.json("fit regression data.csv --x x --y y --noise heavy --out page");
    let mut lines = Vec::from_iter(
        results["discounted"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["line"].as_u64().unwrap()),
    );
    lines.sort_unstable();
    assert_eq!(lines, [30, 31]);
    let [low, high] = ends(&results["parameters"][1]);
    assert!(1.95 < low && high < 2.05);
    assert!(scratch.read("page/fit.csv").contains("discounted"));
    let plain = scratch.json("fit regression data.csv --x x --y y");
    assert_eq!(plain["warnings"][0]["lines"], json!([30, 31]));
    assert_eq!(
        scratch.follow_advice(&plain)[0]["parameters"],
        results["parameters"]
    );
    assert_eq!(
        scratch.json("fit normal data.csv --y y --noise heavy")["parameters"][0]["name"],
        "mean"
    );
}

#[test]
fn each_check_of_counts_finds_its_fault() {
    let codes = |model: &str, text: String| {
        let results = Scratch::with_data(&text)
            .json(&format!("fit {model} data.csv --x x --y y --as-stated"));
        warning_codes(&results).join(" ")
    };
    let counts = |mean: fn(f64, &mut crate::random::Random) -> f64| {
        table("x,y", 120, 3, |row, random| {
            let mean = mean(row as f64 / 60.0 - 1.0, random);
            format!("{row},{}", random.poisson(mean))
        })
    };
    assert_eq!(codes("poisson", counts(|x, _| (1.5 + x).exp())), "");
    assert!(
        codes(
            "poisson",
            counts(|x, random| (1.5 + x).exp() * random.gamma(1.0))
        )
        .starts_with("overdispersion")
    );
    assert!(codes("poisson", counts(|x, _| (2.0 - 2.0 * x * x).exp())).starts_with("lack-of-fit"));
    assert!(
        codes(
            "poisson",
            counts(|_, random| if random.uniform() < 0.2 { 0.0 } else { 6.0 })
        )
        .contains("excess-zeros")
    );
    let outcomes = table("x,y", 60, 4, |row, random| {
        format!(
            "{row},{}",
            random.binomial(1.0, logistic(row as f64 / 8.0 - 4.0))
        )
    });
    assert_eq!(codes("logistic", outcomes.clone()), "");
    assert!(codes("logistic", outcomes + "400,0\n").contains("influential-row"));
}

#[test]
fn what_these_models_cannot_do_is_refused_with_its_cause() {
    let scratch = Scratch::with_data("x,y,n,g\n1,0,3,a\n2,2,3,a\n3,4,3,b\n");
    for (line, status, phrases) in [
        (
            "logistic --formula 'y ~ x + (1 | g)' --trials n",
            2,
            &["random terms"][..],
        ),
        (
            "logistic --x x --y y --trials n",
            1,
            &["line 4", "from 0 to the trials"],
        ),
        ("logistic --x x --y y", 1, &["line 3", "yes/no"]),
        ("logistic --x x --y y --noise extra", 2, &["--trials"]),
        ("logistic --x x --y y --invert 50", 2, &["below 1"]),
        ("poisson --formula 'log(y) ~ x'", 2, &["its own link"]),
        (
            "poisson --formula 'y ~ x + I(2 * x)'",
            1,
            &["cannot be told apart"],
        ),
        (
            "poisson --x x --y y --prior alpha=1",
            2,
            &["NAME ~ DISTRIBUTION"],
        ),
        (
            "poisson --x x --y y --save fit.json",
            2,
            &["no sufficient statistic"],
        ),
        ("poisson --x x --y y --noise ar1", 2, &["`extra`"]),
    ] {
        scratch.refuses(&format!("fit {line} data.csv"), status, phrases);
    }
}

#[test]
fn the_same_input_gives_the_same_bytes_on_any_number_of_threads() {
    let scratch = Scratch::with_data(BIOASSAY);
    let run = |threads: &str| {
        let mut command =
            scratch.command("fit logistic data.csv --x dose --y y --trials n --invert 0.5 --json");
        command
            .env("RAYON_NUM_THREADS", threads)
            .output()
            .unwrap()
            .stdout
    };
    let one = run("1");
    assert!(!one.is_empty() && one == run("3"));
}

#[test]
fn every_page_is_worded_in_both_languages() {
    let scratch = Scratch::with_data(&table("x,f,g,n,y", 24, 5, |row, random| {
        format!(
            "{row},{},{},9,{}",
            ["u", "v", "w"][row % 3],
            ["a", "b"][row % 2],
            random.binomial(9.0, 0.2 + row as f64 / 40.0)
        )
    }));
    for (line, language) in [
        ("logistic --x x,f --y y --trials n --compare f", "ko"),
        (
            "poisson --x x --y y --group g --predict-at 3 --invert 4",
            "ko",
        ),
        ("poisson --formula 'y ~ 1' --exposure n", "en"),
        ("regression --x x,f --y y --noise heavy", "ko"),
    ] {
        scratch.text(&format!("fit {line} data.csv --lang {language} --out page"));
        assert!(scratch.read("page/index.html").contains("<svg"), "{line}");
    }
}
