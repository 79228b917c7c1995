//! Each warning fires on data that deserve it, and seldom on data simulated from the model.

use conjugate_distributions::{Normal, Univariate};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::support::{Scratch, warning_codes};

fn normal(rng: &mut StdRng) -> f64 {
    Normal::new(0.0, 1.0).unwrap().sample(rng)
}

fn binomial(trials: usize, probability: f64, rng: &mut StdRng) -> usize {
    (0..trials).filter(|_| rng.random_bool(probability)).count()
}

/// The number of unit-rate arrivals before `mean`.
fn poisson(mean: f64, rng: &mut StdRng) -> usize {
    let arrivals = std::iter::repeat_with(|| -rng.random::<f64>().ln()).scan(0.0, |time, wait| {
        *time += wait;
        Some(*time)
    });
    arrivals.take_while(|&time| time < mean).count()
}

fn curve(xs: impl Iterator<Item = f64>, y: impl Fn(f64) -> f64, noise: f64) -> String {
    let rng = &mut StdRng::seed_from_u64(1);
    xs.fold("x,y\n".to_owned(), |table, x| {
        table + &format!("{x},{}\n", y(x) + noise * normal(rng))
    })
}

#[test]
fn each_warning_fires_where_it_is_deserved() {
    let steps = || (0..30).map(f64::from);
    let (line, bend) = (
        curve(steps(), |x| 100.0 + x, 1.0),
        curve(steps(), |x| 0.05 * x * x, 1.0),
    );
    let gapped = curve(
        steps().map(|x| if x < 15.0 { x } else { x + 40.0 }),
        |x| x,
        1.0,
    );
    let cubic = include_str!("../../reports/evidence/cubic.csv");
    let diagonal = "a,b,y\n0,0.1,1\n1,0.9,2.2\n2,2.1,2.9\n3,2.9,4.1\n4,4.1,5\n";
    for (code, table, options) in [
        (
            "skipped-rows",
            "y,z\n1,1\nNA,1\n,1\n0,1\n",
            "beta-bernoulli",
        ),
        ("overdispersion", "y\n0\n30\n2\n41\n1\n", "gamma-poisson"),
        (
            "overdispersion",
            "y,n\n1,50\n30,50\n2,50\n",
            "beta-binomial --trials n",
        ),
        (
            "prior-dominates",
            "y\n1\n0\n",
            "beta-bernoulli --prior a=20,b=20",
        ),
        (
            "prior-dominates",
            "x,y\n0,0.1\n1,-0.2\n",
            "regression --x x --prior alpha=100 --known sigma=1",
        ),
        (
            "prior-conflict",
            "y,t\n200,10\n",
            "gamma-poisson --exposure t --prior shape=1000,rate=1000",
        ),
        (
            "prior-conflict",
            &line,
            "regression --x x --prior alpha=1 --known sigma=1",
        ),
        (
            "prior-conflict",
            &line,
            "regression --x x --prior alpha=1,shape=2,scale=2",
        ),
        (
            "prior-sensitive",
            "y,n\n0,80\n",
            "beta-binomial --trials n --above 0.025",
        ),
        (
            "prior-sensitive",
            "y,n\n8,10\n",
            "beta-binomial --trials n --prior a=3,b=6",
        ),
        (
            "prior-sensitive",
            "g,y,n\nA,5,6\nB,2,6\n",
            "beta-binomial --trials n --group g --prior a=3,b=3",
        ),
        (
            "prior-sensitive",
            cubic,
            "regression --x x --degree 0..9 --prior alpha=1 --known sigma=0.2",
        ),
        ("extrapolation", &line, "regression --x x --predict-at 35"),
        ("extrapolation", &line, "regression --x x --invert 150"),
        ("extrapolation", &gapped, "regression --x x --predict-at 35"),
        (
            "extrapolation",
            diagonal,
            "regression --x a,b --predict corner.csv",
        ),
        ("lack-of-fit", &bend, "regression --x x"),
        (
            "noise-mismatch",
            &line,
            "regression --x x --known sigma=0.3",
        ),
        ("noise-mismatch", &line, "regression --x x --known sigma=3"),
        ("noise-mismatch", &line, "normal-normal --known sigma=1"),
        ("noise-mismatch", &line, "normal-normal --known sigma=50"),
        ("boundary", "x,y\n0,2\n1,2\n2,2\n3,2\n", "regression --x x"),
        (
            "boundary",
            "x,y\n0,1\n1,-1\n2,-1\n3,1\n",
            "regression --x x --prior empirical",
        ),
        ("boundary", cubic, "regression --x x --degree 0..1"),
    ] {
        let scratch = Scratch::with_data(table);
        scratch.write("corner.csv", "a,b\n0.5,3.5\n");
        for language in ["en", "ko"] {
            let output = scratch.run(&format!(
                "fit {options} data.csv --y y --json --lang {language}"
            ));
            let results: serde_json::Value = serde_json::from_slice(&output.stdout)
                .unwrap_or_else(|_| panic!("{options}: {output:?}"));
            assert!(
                warning_codes(&results).contains(&code),
                "{options} gave {:?}",
                warning_codes(&results)
            );
            let warning = results["warnings"]
                .as_array()
                .unwrap()
                .iter()
                .find(|warning| warning["code"] == code)
                .unwrap();
            assert!(
                warning["value"].is_number()
                    && warning["message"]
                        .as_str()
                        .unwrap()
                        .contains(|sign: char| sign.is_ascii_digit())
            );
            assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("warning[{code}]")));
            scratch.follow_advice(&results);
        }
    }
}

#[test]
fn advice_is_a_whole_command_that_keeps_the_questions_and_saves_nothing() {
    let scratch = Scratch::new();
    scratch.write("my data.csv", "x;y\n0;1\n1;-1\n2;-1\n3;1\n");
    let output = scratch.run(
        "fit regression 'my data.csv' --y y --x x --prior empirical --predict-at -1,2 --save s.json",
    );
    let said = String::from_utf8(output.stderr).unwrap();
    let line = "fit regression 'my data.csv' --y y --x x --predict-at=-1,2";
    assert!(said.contains(&format!("try: report {line}\n")), "{said}");
    scratch.text(line);
}

#[test]
fn prediction_between_evenly_spaced_standards_is_no_extrapolation() {
    let scratch = Scratch::with_data(&curve(
        [0.0, 0.0, 5.0, 5.0, 10.0, 10.0].into_iter(),
        |x| x,
        0.1,
    ));
    assert_eq!(
        warning_codes(&scratch.json("fit regression data.csv --x x --y y --predict-at 0,2.5,10")),
        [""; 0]
    );
}

/// Fits 200 simulated data sets, each an analysis of its own, and limits how often `codes` fire.
fn assert_quiet(keys: &str, codes: &[&str], mut simulate: impl FnMut(&mut StdRng) -> String) {
    const SETS: usize = 200;
    let (scratch, rng) = (Scratch::new(), &mut StdRng::seed_from_u64(2));
    let mut fired = vec![0; codes.len()];
    for _ in 0..SETS {
        scratch.write("data.csv", simulate(rng));
        let results = scratch.json(&format!("fit {keys} data.csv"));
        codes.iter().zip(&mut fired).for_each(|(code, count)| {
            *count += usize::from(warning_codes(&results).contains(code))
        });
    }
    assert!(
        fired.iter().all(|&count| count <= SETS / 20),
        "{keys}: {codes:?} fired {fired:?} times in {SETS}"
    );
}

#[test]
fn small_poisson_counts_seldom_raise_an_alarm() {
    assert_quiet(
        "gamma-poisson --y y --prior shape=1,rate=1",
        &["overdispersion", "prior-conflict"],
        |rng| {
            let rate = -rng.random::<f64>().ln();
            (0..12).fold("y\n".to_owned(), |table, _| {
                table + &format!("{}\n", poisson(rate, rng))
            })
        },
    );
}

#[test]
fn rare_defects_seldom_raise_an_alarm() {
    assert_quiet(
        "beta-binomial --y y --trials n --prior a=1,b=30",
        &["overdispersion", "prior-conflict"],
        |rng| {
            let probability = 1.0 - rng.random::<f64>().powf(1.0 / 30.0);
            (1..9).fold("y,n\n".to_owned(), |table, row| {
                table + &format!("{},{}\n", binomial(10 * row, probability, rng), 10 * row)
            })
        },
    );
}

#[test]
fn normal_readings_seldom_raise_an_alarm() {
    assert_quiet(
        "normal-normal --y y --known sigma=1 --prior mean=0,sd=1",
        &["noise-mismatch", "prior-conflict"],
        |rng| {
            let mean = normal(rng);
            (0..10).fold("y\n".to_owned(), |table, _| {
                table + &format!("{}\n", mean + normal(rng))
            })
        },
    );
}

#[test]
fn curves_from_the_prior_seldom_raise_an_alarm() {
    let simulate = |rng: &mut StdRng, sigma: f64| {
        let weights = [(); 4].map(|()| sigma * normal(rng));
        (0..25).fold("x,y\n".to_owned(), |table, _| {
            let x = rng.random_range(-2.0..2.0);
            table
                + &format!(
                    "{x},{}\n",
                    weights
                        .iter()
                        .rev()
                        .fold(0.0, |sum, weight| sum * x + weight)
                        + sigma * normal(rng)
                )
        })
    };
    let options = "regression --x x --y y --degree 3 --predict-at 0";
    assert_quiet(
        &format!("{options} --prior alpha=1 --known sigma=1"),
        &[
            "lack-of-fit",
            "noise-mismatch",
            "prior-conflict",
            "extrapolation",
        ],
        |rng| simulate(rng, 1.0),
    );
    assert_quiet(
        &format!("{options} --prior alpha=1,shape=1,scale=1"),
        &["lack-of-fit", "prior-conflict"],
        |rng| {
            let precision = -rng.random::<f64>().ln();
            simulate(rng, precision.powf(-0.5))
        },
    );
}
