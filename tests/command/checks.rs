//! The checks of a model against its rows: what they see, what they lead with, and their remedies.

use std::fmt::Write;

use conjugate_distributions::{Gamma, Normal, Univariate};
use conjugate_world::Memory;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::support::{Draft, Scratch, assert_holds, study, warning_codes};

/// Draws y for a row, given its x from 0 to 1 and the y before it.
type Law = fn(&mut StdRng, f64, f64) -> f64;

fn normal(rng: &mut StdRng) -> f64 {
    Normal::new(0.0, 1.0).unwrap().sample(rng)
}

fn gamma(rng: &mut StdRng, shape: f64) -> f64 {
    Gamma::new(shape, 1.0).unwrap().sample(rng)
}

fn poisson(rng: &mut StdRng, mean: f64) -> f64 {
    let mut time = 0.0;
    (0..)
        .take_while(|_| {
            time += gamma(rng, 1.0);
            time < mean
        })
        .count() as f64
}

fn binomial(rng: &mut StdRng, p: f64) -> f64 {
    (0..20).filter(|_| rng.random_bool(p)).count() as f64
}

fn table(law: Law, rows: u32, seed: u64) -> Scratch {
    Scratch::with_data(&text(law, rows, seed))
}

fn text(law: Law, rows: u32, seed: u64) -> String {
    let (rng, mut text, mut y) = (&mut StdRng::seed_from_u64(seed), "x,n,y\n".to_owned(), 0.0);
    for row in 1..=rows {
        let x = f64::from(row) / f64::from(rows);
        y = law(rng, x, y);
        writeln!(text, "{x},20,{y}").unwrap();
    }
    text
}

fn fit(scratch: &Scratch, model: &str) -> Value {
    scratch.json(&format!("fit {model} data.csv --y y"))
}

const LINE: &str = "regression --x x";

const SOUND: &[(&str, Law)] = &[
    ("normal", |rng, _, _| normal(rng)),
    ("log-normal", |rng, _, _| normal(rng).exp()),
    ("gamma-exponential", |rng, _, _| gamma(rng, 1.0)),
    ("gamma-gamma --known shape=3", |rng, _, _| gamma(rng, 3.0)),
    ("normal-normal --known sigma=1", |rng, _, _| normal(rng)),
    ("gamma-poisson", |rng, _, _| poisson(rng, 6.0)),
    ("gamma-poisson", |rng, _, _| poisson(rng, 0.3)),
    ("beta-binomial --trials n", |rng, _, _| binomial(rng, 0.3)),
    ("beta-binomial --trials n", |rng, _, _| binomial(rng, 0.01)),
    (LINE, |rng, x, _| 3.0 * x + normal(rng)),
];

/// The warning that should lead, the model, and the data.
const FAULTY: &[(&str, &str, Law)] = &[
    ("outlier", "normal", |rng, x, _| {
        normal(rng) + 6.0 * f64::from(x == 0.5)
    }),
    ("outlier", LINE, |rng, x, _| {
        3.0 * x + normal(rng) + 6.0 * f64::from(x == 0.5)
    }),
    ("autocorrelation", "normal", |rng, _, before| {
        0.6 * before + normal(rng)
    }),
    ("autocorrelation", "log-normal", |rng, _, before| {
        (0.6 * before.max(1e-2).ln() + normal(rng)).exp()
    }),
    ("autocorrelation", LINE, |rng, _, before| {
        0.6 * before + normal(rng)
    }),
    ("unequal-noise", LINE, |rng, x, _| {
        3.0 * x + (0.2 + x) * normal(rng)
    }),
    ("lack-of-fit", LINE, |rng, x, _| 12.0 * x * x + normal(rng)),
    ("shape-misfit", "normal", |rng, _, _| {
        (0.7 * normal(rng)).exp()
    }),
    ("shape-misfit", "gamma-exponential", |rng, _, _| {
        gamma(rng, 1.0).sqrt()
    }),
    ("overdispersion", "gamma-poisson", |rng, _, _| {
        let mean = gamma(rng, 6.0);
        poisson(rng, mean)
    }),
    (
        "noise-mismatch",
        "normal-normal --known sigma=1",
        |rng, _, _| 1.5 * normal(rng),
    ),
];

#[test]
fn each_fault_is_named_first_and_its_remedy_mends_it() {
    FAULTY.par_iter().for_each(|&(code, model, law)| {
        let scratch = table(law, 200, 1);
        let results = fit(&scratch, model);
        assert_eq!(warning_codes(&results).first(), Some(&code), "{model}");
        let mended = scratch.follow_advice(&results);
        assert!(
            code == "outlier" || !warning_codes(&mended[0]).contains(&code),
            "{model}: {code}"
        );
    });
}

#[test]
fn an_outlier_is_named_and_kept_and_the_answer_without_it_is_given() {
    let scratch = Scratch::with_data("y\n5.1\n4.9\n\n5.0\n52\n5.2\n4.8\n");
    let results = fit(&scratch, "normal");
    assert_holds(
        &results["warnings"][0],
        &json!({"code": "outlier", "lines": [6]}),
        0.0,
    );
    assert_holds(&results["parameters"][0]["mean"], &json!(77.0 / 6.0), 1e-12);
    assert!(
        results["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("mean from 13 to 5.0")
    );
}

#[test]
fn three_rounded_points_on_a_line_do_not_make_the_fourth_an_outlier() {
    let results = fit(&Scratch::with_data("x,y\n0,0\n1,11\n2,22\n3,30\n"), LINE);
    assert_eq!(warning_codes(&results), [""; 0]);
}

#[test]
fn growing_noise_is_not_taken_for_a_bend() {
    let fan: Law = |rng, x, _| x + (0.02 + x.powi(4)) * normal(rng);
    for seed in 0..8 {
        let results = table(fan, 100, seed).json("fit regression data.csv --x x --y y --as-stated");
        assert_eq!(warning_codes(&results)[0], "unequal-noise", "{seed}");
    }
}

#[test]
fn one_bad_row_is_found_beyond_the_sample() {
    let scratch = table(
        |rng, x, _| 3.0 * x + normal(rng) + 40.0 * f64::from(x == 0.75),
        60_000,
        1,
    );
    for model in ["normal", LINE] {
        let results = fit(&scratch, model);
        let mut warnings = results["warnings"].as_array().unwrap().iter();
        assert!(
            warnings.any(|one| one["lines"] == json!([45_001])),
            "{model}"
        );
    }
}

#[test]
fn rows_sorted_by_y_are_not_autocorrelated() {
    let sorted: Law = |_, x, _| Normal::new(0.0, 1.0).unwrap().quantile(x - 0.005).unwrap();
    assert!(warning_codes(&fit(&table(sorted, 100, 0), "normal")).is_empty());
}

#[test]
fn skew_in_many_rows_spoils_the_forecast_and_not_the_mean() {
    let text = table(|rng, _, _| gamma(rng, 0.5), 5000, 0).text("fit normal data.csv --y y");
    assert!(
        text.replace('\n', " ")
            .contains("the mean and its interval are sound"),
        "{text}"
    );
}

/// The share of `sets` tables on which each check warns, and then any.
fn rates(model: &str, law: Law, rows: u32, sets: u64) -> Vec<(&'static str, f64)> {
    const CODES: [&str; 7] = [
        "outlier",
        "autocorrelation",
        "unequal-noise",
        "lack-of-fit",
        "shape-misfit",
        "overdispersion",
        "noise-mismatch",
    ];
    let study = study(&format!("{model} data.csv --y y --as-stated"));
    let tripped = |seed| {
        let world = Draft(Memory::default().with_file("data.csv", text(law, rows, seed)));
        let warnings = conjugate::host::analyse(&study.analyses[0], &world)
            .unwrap()
            .results
            .warnings;
        CODES.map(|code| warnings.iter().any(|one| one.code == code))
    };
    let all = Vec::from_par_iter((0..sets).into_par_iter().map(tripped));
    let share = |holds: &dyn Fn(&[bool; 7]) -> bool| {
        all.iter().filter(|one| holds(one)).count() as f64 / sets as f64
    };
    let each = CODES
        .iter()
        .enumerate()
        .map(|(index, code)| (*code, share(&|one| one[index])));
    each.chain([("any", share(&|one| one.contains(&true)))])
        .collect()
}

/// `CONJUGATE_SETS=1000` prints the accuracy guide's table.
#[test]
fn sound_data_seldom_trip_a_check() {
    let Some(sets) = std::env::var("CONJUGATE_SETS")
        .ok()
        .map(|sets| sets.parse().unwrap())
    else {
        let any = SOUND
            .iter()
            .map(|(model, law)| rates(model, *law, 30, 40)[7].1);
        return assert!(any.sum::<f64>() / SOUND.len() as f64 <= 0.06);
    };
    let mut worst = [0.0_f64; 3];
    for (rows, sets) in [(8, sets), (30, sets), (300, sets / 2), (10_000, sets / 5)] {
        for (model, law) in SOUND {
            let mut found = rates(model, *law, rows, sets);
            found.retain(|(_, rate)| *rate > 0.0);
            println!("{model}, {rows} rows: {found:?}");
            for (code, rate) in found {
                // The check of unequal noise leads to a repair, so its level is 2.8% and not 1%.
                let worst = &mut worst[match code {
                    "any" => 2,
                    "unequal-noise" => 1,
                    _ => 0,
                }];
                *worst = worst.max(rate);
            }
        }
    }
    for (code, model, law) in FAULTY {
        let power = |rows| {
            rates(model, *law, rows, sets / 5)
                .into_iter()
                .find(|one| one.0 == *code)
                .unwrap()
                .1
        };
        println!("{code}, {model}: {:?}", [30, 100].map(power));
    }
    assert!(
        worst[0] <= 0.025 && worst[1] <= 0.04 && worst[2] <= 0.07,
        "{worst:?}"
    );
}

#[test]
fn each_check_passes_fails_or_says_why_it_did_not_run() {
    let outcomes = |results: &Value| {
        let word = |check: &Value| {
            let outcome = check.get("reason").unwrap_or(&check["outcome"]);
            format!("{} {}", check["code"], outcome).replace('"', "")
        };
        let checks = results["checks"].as_array().into_iter().flatten();
        Vec::from_iter(checks.map(word)).join(", ")
    };
    let line: Law = |rng, x, _| 3.0 * x + normal(rng);
    let cases: [(Law, u32, &str, &str); 8] = [
        (
            line,
            60,
            "regression --x x",
            "outlier passed, lack-of-fit passed, autocorrelation passed, unequal-noise passed, shape-misfit passed",
        ),
        (
            line,
            3,
            "regression --x x",
            "outlier too-few-rows, lack-of-fit too-few-rows, autocorrelation too-few-rows, unequal-noise too-few-rows, shape-misfit too-few-rows",
        ),
        (
            line,
            60,
            "regression --x x --noise ar1",
            "outlier passed, lack-of-fit serial-noise, unequal-noise passed, shape-misfit passed",
        ),
        (
            line,
            60,
            "normal --weight x",
            "outlier weights, autocorrelation weights, shape-misfit weights",
        ),
        (
            |_, x, _| 2.0 * x,
            32,
            "regression --x x",
            "outlier perfect-fit, lack-of-fit perfect-fit, autocorrelation sorted-by-response, unequal-noise perfect-fit, shape-misfit perfect-fit",
        ),
        (
            |rng, _, _| normal(rng),
            60,
            "normal-normal --known sigma=0.2",
            "outlier failed, noise-mismatch failed, shape-misfit passed",
        ),
        (
            |rng, _, _| poisson(rng, 4.0),
            60,
            "gamma-poisson",
            "outlier passed, overdispersion passed",
        ),
        (
            |rng, _, _| f64::from(rng.random_bool(0.5)),
            60,
            "beta-bernoulli",
            "",
        ),
    ];
    for (law, rows, model, expected) in cases {
        let results = table(law, rows, 1).json(&format!("fit {model} data.csv --y y"));
        assert_eq!(outcomes(&results), expected, "{model} on {rows} rows");
    }
    let typed = table(line, 1, 1).json("fit normal --given n=20,mean=3,sd=1");
    assert_eq!(
        outcomes(&typed),
        "outlier no-rows, autocorrelation no-rows, shape-misfit no-rows"
    );
}

#[test]
fn a_page_says_in_how_many_groups_a_check_did_not_run() {
    let scratch = Scratch::with_data("g,y\na,3\na,5\na,4\na,6\na,2\nb,7\n");
    scratch.json("fit gamma-poisson data.csv --y y --group g --out out");
    let page = scratch.read("out/index.html");
    for sentence in [
        "The model was checked for outliers and overdispersion in 1 of the 2 groups, and passed.",
        "The model was not checked for outliers and overdispersion in 1 of the 2 groups, because there are too few rows",
    ] {
        assert!(page.contains(sentence), "{sentence}");
    }
}
