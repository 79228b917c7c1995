//! When the stated model fails a check: repairs, doubts, and averages over models.

use std::io::Write;
use std::process::Stdio;

use conjugate_distributions::{Mixture, StudentT, Univariate};
use conjugate_study::shell_line;
use serde_json::{Value, json};

use crate::random::table;
use crate::support::{Scratch, assert_holds, ends, named, warning_codes};

/// A line in `t` whose noise carries over. `z` is that noise alone.
fn series() -> String {
    let mut noise = 0.0;
    table("t,year,y,z", 80, 1, |row, random| {
        noise = 0.7 * noise + random.normal();
        format!("{row},{},{},{noise}", 1900 + row, 0.1 * row as f64 + noise)
    })
}

/// Twelve subjects under both of two treatments, at three doses.
fn subjects() -> String {
    let mut level = 0.0;
    table("subject,arm,dose,y", 72, 2, |row, random| {
        level = if row % 6 == 0 {
            3.0 * random.normal()
        } else {
            level
        };
        format!(
            "{},{},{},{}",
            101 + row / 6,
            ["old", "new"][row % 2],
            row % 3,
            level + (row % 2 + row % 3) as f64 + random.normal()
        )
    })
}

/// B converts better on every day, but has most of its traffic on the bad days.
const SHIFTING_TRAFFIC: &str = "day,variant,visitors,sales\n1,A,9000,540\n1,B,1000,72\n2,A,8000,470\n2,B,2000,139\n3,A,2000,41\n3,B,8000,228\n4,A,1000,19\n4,B,9000,262\n";

fn options(other: &Value) -> String {
    shell_line(
        other["options"]
            .as_array()
            .unwrap()
            .iter()
            .map(|word| word.as_str().unwrap()),
    )
}

/// Asserts that a run is repaired for this `code`, in the model that `outright` states.
#[track_caller]
fn assert_repaired(data: &str, line: &str, code: &str, outright: &str) -> Value {
    let scratch = Scratch::with_data(data);
    let [results, stated, by_hand] = [line, &format!("{line} --as-stated"), outright]
        .map(|line| scratch.json(&format!("fit {line}")));
    let repair = &results["repair"];
    assert_eq!(
        repair["code"],
        code,
        "{line}: {:?}",
        warning_codes(&results)
    );
    assert_eq!(warning_codes(&results)[0], code);
    assert!(stated.get("repair").is_none() && warning_codes(&stated).contains(&code));
    assert_eq!(
        repair["as_stated"].get("parameters"),
        stated.get("parameters")
    );
    let again = scratch.json(&format!(
        "fit {} data.csv {}",
        repair["model"].as_str().unwrap(),
        options(repair)
    ));
    for other in [by_hand, again] {
        assert!(other.get("repair").is_none());
        assert_eq!(
            [&results["parameters"], &results["groups"]],
            [&other["parameters"], &other["groups"]]
        );
    }
    results
}

#[test]
fn streaks_in_time_are_repaired_and_streaks_down_a_table_are_not() {
    assert_repaired(
        &series(),
        "regression data.csv --x t --y y",
        "autocorrelation",
        "regression data.csv --x t --y y --noise ar1",
    );
    let mut lines = Vec::from_iter(series().lines().map(str::to_owned));
    let timeless =
        Vec::from_iter(lines.iter().map(|line| line.rsplit(',').next().unwrap())).join("\n");
    let results = Scratch::with_data(&timeless).json("fit normal data.csv --y z");
    assert!(results.get("repair").is_none() && warning_codes(&results)[0] == "autocorrelation");
    // An unused column of years is a time, in whatever order the rows are.
    lines[1..].sort_by_key(|line| String::from_iter(line.chars().rev()));
    assert_repaired(
        &lines.join("\n"),
        "normal data.csv --y z",
        "autocorrelation",
        "normal data.csv --y z --noise ar1 --time year",
    );
}

#[test]
fn noise_that_grows_or_is_extra_is_repaired() {
    let fan = table("x,y", 60, 3, |row, random| {
        format!(
            "{row},{}",
            row as f64 * (1.0 + 0.2 * random.normal()) + 0.1 * random.normal()
        )
    });
    let line = "regression data.csv --x x --y y --predict-at 5";
    assert_repaired(
        &fan,
        line,
        "unequal-noise",
        &format!("{line} --noise growing"),
    );
    let counts = table("x,y,se", 40, 4, |row, random| {
        let mean = 8.0 * random.gamma(1.5);
        format!("{row},{},1", random.poisson(mean))
    });
    for (line, code) in [
        (
            "gamma-poisson data.csv --y y --above rate=10",
            "overdispersion",
        ),
        ("poisson data.csv --x x --y y", "overdispersion"),
        ("normal-normal data.csv --y y --sigma se", "noise-mismatch"),
    ] {
        assert_repaired(&counts, line, code, &format!("{line} --noise extra"));
    }
}

#[test]
fn many_small_groups_are_pooled_unless_the_user_says_not_to() {
    let data = table("g,y,se", 12, 5, |row, random| {
        format!("g{row},{},1", 1.3 * random.normal())
    });
    let line = "normal-normal data.csv --y y --sigma se --group g";
    let rates = table("g,y,t", 12, 5, |row, random| {
        format!("g{row},{},2", random.poisson(8.0))
    });
    let of_rates = "gamma-poisson data.csv --y y --exposure t --group g";
    assert_repaired(&data, line, "small-groups", &format!("{line} --pool"));
    assert!(
        Scratch::with_data(&rates)
            .json(&format!("fit {of_rates} --no-pool"))
            .get("repair")
            .is_none()
    );
}

#[test]
fn rows_that_share_a_subject_get_a_random_term() {
    let outright = "regression data.csv --formula 'y ~ dose + arm + (1 | subject)'";
    assert_repaired(
        &subjects(),
        "regression data.csv --x dose,arm --y y",
        "clustered",
        outright,
    );
    let text = Scratch::with_data(&subjects()).text("fit regression data.csv --x dose,arm --y y");
    assert!(
        text.starts_with("The 72 rows cover 12 values of subject, 6 times each"),
        "{text}"
    );
}

#[test]
fn paired_rows_are_compared_within_their_pairs() {
    let (mut level, mut differences) = (0.0, Vec::new());
    let data = table("id,arm,y", 40, 6, |row, random| {
        if row % 2 == 0 {
            level = 10.0 * random.normal();
            return format!("p{},before,{level}", row / 2);
        }
        differences.push(1.0 + random.normal());
        format!("p{},after,{}", row / 2, level + differences[row / 2])
    });
    let outright =
        "regression data.csv --formula 'y ~ arm + (1 | id)' --compare arm --control before";
    let results = assert_repaired(
        &data,
        "normal data.csv --y y --group arm --control before",
        "clustered",
        outright,
    );
    // The paired t interval, with t(19) = 2.093.
    let mean = differences.iter().sum::<f64>() / 20.0;
    let reach = 2.093
        * (differences
            .iter()
            .map(|own| (own - mean).powi(2))
            .sum::<f64>()
            / 380.0)
            .sqrt();
    assert_holds(
        &results["comparisons"][0]["difference"]["interval"],
        &json!([mean - reach, mean + reach]),
        0.04,
    );
}

#[test]
fn a_column_that_restates_the_response_or_an_input_is_never_taken() {
    let data = table("x,y,grade,band", 100, 7, |_, random| {
        let x = 6.0 * random.uniform();
        let y = x + 3.0 * random.normal();
        format!("{x},{y},grade {},band {}", (y / 2.0).floor(), x.floor())
    });
    let results = Scratch::with_data(&data).json("fit regression data.csv --x x --y y");
    assert_eq!(results["warnings"], json!([]));
}

#[test]
fn a_yes_or_no_gets_a_logistic_regression_and_a_count_gets_both_results() {
    let outcomes = table("x,y", 60, 8, |row, random| {
        format!("{row},{}", random.binomial(1.0, 0.05 + row as f64 / 70.0))
    });
    let results = assert_repaired(
        &outcomes,
        "regression data.csv --x x --y y --predict-at 90",
        "yes-no-response",
        "logistic data.csv --x x --y y",
    );
    assert!(ends(&results["predictions"][0])[1] < 1.0);
    let counts = table("arm,y", 80, 9, |row, random| {
        format!(
            "{},{}",
            ["a", "b"][row % 2],
            random.poisson([0.3, 1.2][row % 2])
        )
    });
    let scratch = Scratch::with_data(&counts);
    let results = scratch.json("fit regression data.csv --x arm --y y");
    assert_holds(
        &results,
        &json!({"model": "regression", "alternative": {"code": "count-response", "model": "poisson"}}),
        0.0,
    );
    let text = scratch.text("fit regression data.csv --x arm --y y");
    assert!(
        text.starts_with("The response is a count") && text.contains("times as high"),
        "{text}"
    );
}

#[test]
fn a_comparison_that_every_day_reverses_opens_with_the_doubt_and_both_results() {
    let scratch = Scratch::with_data(SHIFTING_TRAFFIC);
    let line = "fit beta-binomial data.csv --y sales --trials visitors --group variant --control A";
    let results = scratch.json(line);
    assert!(results.get("repair").is_none());
    assert_eq!(results["alternative"]["code"], "confounded");
    let chance = |results: &Value| {
        results["comparisons"][0]["probability_greater"]
            .as_f64()
            .unwrap()
    };
    assert!(chance(&results) < 0.01 && chance(&results["alternative"]) > 0.99);
    let text = scratch.text(line);
    let lines = Vec::from_iter(text.lines());
    assert!(
        lines[0].contains("wrong way round") && lines[1].contains("higher for B than for A"),
        "{text}"
    );
}

#[test]
fn a_long_table_of_visitors_shows_the_same_reversal() {
    let data = table("day,variant,sale", 90_000, 10, |row, random| {
        let (day, is_b) = (
            row / 15_000,
            random.uniform() < 0.1 + 0.8 * row as f64 / 90_000.0,
        );
        let p = 0.3 - 0.04 * day as f64 + if is_b { 0.03 } else { 0.0 };
        format!(
            "{day},{},{}",
            if is_b { "B" } else { "A" },
            random.binomial(1.0, p)
        )
    });
    let results = Scratch::with_data(&data)
        .json("fit beta-bernoulli data.csv --y sale --group variant --as-stated");
    assert_eq!(warning_codes(&results)[0], "confounded");
}

#[test]
fn the_doubt_goes_into_every_file() {
    let scratch = Scratch::with_data(&series());
    let doubt = "Neighbouring rows are not independent";
    assert!(
        scratch
            .text("fit regression data.csv --x t --y y --as-stated --out page")
            .starts_with(doubt)
    );
    for file in [
        "fit.html",
        "fit.slide.html",
        "fit.lms.html",
        "fit.svg",
        "parameters.html",
        "parameters.lms.html",
        "index.md",
    ] {
        assert!(
            scratch.read(&format!("page/{file}")).contains(doubt),
            "{file}"
        );
    }
    scratch.text("fit regression data.csv --x t --y y --out page --lang ko");
    assert!(!scratch.read("page/fit.html").contains("class=\"cj-doubt"));
    assert!(
        scratch.read("page/as-stated.csv").contains("처음 모델")
            && scratch.path("page/repair.svg").exists()
    );
}

#[test]
fn a_model_that_the_user_chose_or_a_question_that_would_be_lost_is_left_alone() {
    let scratch = Scratch::with_data(&series());
    for line in [
        "regression --x t --y y --prior g=80",
        "regression --x t --y y --known sigma=1.4",
        "normal --y z --exceeds 2",
    ] {
        let results = scratch.json(&format!("fit {line} data.csv"));
        assert!(
            results.get("repair").is_none() && warning_codes(&results).contains(&"autocorrelation"),
            "{line}"
        );
    }
    let results = scratch.json("fit normal data.csv --y z --exceeds 2");
    assert!(
        results["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("cannot answer --exceeds")
    );
}

#[test]
fn standard_input_is_repaired_as_a_file_is() {
    let scratch = Scratch::with_data(&subjects());
    let mut command = scratch.command("fit regression - --x dose --y y --json");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(subjects().as_bytes())
        .unwrap();
    let piped: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(piped["repair"]["code"], "clustered");
    assert_eq!(
        piped["parameters"],
        scratch.json("fit regression data.csv --x dose --y y")["parameters"]
    );
}

#[test]
fn a_saved_fit_holds_the_stated_model_and_its_doubt() {
    let scratch = Scratch::with_data(&series());
    let first = scratch.json("fit regression data.csv --x t --y y --save fit.json");
    let resumed = scratch.json("fit regression --resume fit.json --save again.json");
    assert!(resumed.get("repair").is_none());
    assert_eq!(
        resumed["parameters"],
        first["repair"]["as_stated"]["parameters"]
    );
    let text = scratch.text("fit regression --resume again.json");
    assert!(
        text.starts_with("When these rows were saved, they were checked for autocorrelation"),
        "{text}"
    );
}

#[test]
fn the_library_repairs_too() {
    let spec = conjugate::Spec::regression("y ~ dose + arm");
    let data = || conjugate::Data::bytes("subjects.csv", subjects());
    let fit = conjugate::fit(&spec, data()).unwrap();
    assert!(fit.parameter("sd[subject]").is_ok() && fit.results()["repair"]["code"] == "clustered");
    assert!(
        conjugate::fit(&spec.as_stated(), data())
            .unwrap()
            .parameter("sd[subject]")
            .is_err()
    );
}

#[test]
fn the_highest_standards_of_a_calibration_are_no_outliers() {
    let results = Scratch::copy_of("docs/examples")
        .json("fit regression standards.csv --x amount --y area --invert 50");
    assert_eq!(results["repair"]["code"], "unequal-noise");
}

#[test]
fn advice_keeps_the_questions_and_never_leads_back() {
    let bent_fan = table("x,w,y", 70, 11, |row, random| {
        let x = 1.0 + row as f64 / 10.0;
        format!(
            "{x},{},{}",
            random.normal(),
            (x * x / 4.0 + 1.0) * (0.15 * random.normal()).exp()
        )
    });
    let skewed = table("y", 90, 12, |_, random| random.normal().exp().to_string());
    let worn = table("y", 90, 12, |_, random| random.gamma(6.0).to_string());
    for (data, line, kept) in [
        (
            &bent_fan,
            "regression data.csv --x x --y y --predict-at 4 --level 0.9",
            "--predict-at",
        ),
        (
            &bent_fan,
            "regression data.csv --x x --y y --noise growing --predict-at 4",
            "--predict-at",
        ),
        (
            &bent_fan,
            "regression data.csv --x x,w --y y --level 0.9",
            "--level",
        ),
        (
            &skewed,
            "normal data.csv --y y --exceeds 3 --quantile 0.9",
            "--quantile",
        ),
        (
            &worn,
            "gamma-exponential data.csv --y y --exceeds 3",
            "--exceeds",
        ),
        (&series(), "normal data.csv --y z --above mean=0", "--above"),
    ] {
        let scratch = Scratch::with_data(data);
        let mut paths = vec![vec![format!("fit {line} --as-stated")]];
        let mut followed = 0;
        while let Some(path) = paths.pop() {
            let results = scratch.json(&path[path.len() - 1]);
            let causes = results["warnings"].as_array().unwrap().iter();
            for words in causes
                .filter_map(|warning| warning["try"].as_array())
                .take(2)
            {
                let next = shell_line(words.iter().map(|word| word.as_str().unwrap()));
                assert!(
                    next.contains(kept) && !path.contains(&next) && path.len() < 8,
                    "{path:#?}\n{next}"
                );
                paths.push([&path[..], &[next]].concat());
                followed += 1;
            }
        }
        assert!(followed > 0, "{line}");
    }
}

#[test]
fn predictions_inversions_and_effects_average_over_the_degrees() {
    let data = table("x,y", 14, 13, |row, random| {
        format!(
            "{row},{}",
            0.5 * row as f64 + 0.025 * (row * row) as f64 + 0.6 * random.normal()
        )
    });
    let scratch = Scratch::with_data(&data);
    let fit = |more: &str| {
        scratch.json(&format!(
            "fit regression data.csv --x x --y y --as-stated {more}"
        ))
    };
    let both = fit("--degree 1..2 --predict-at 15 --invert 9");
    // Each degree's own predictive is Student's t, which its interval and its degrees of freedom fix.
    let mixture = |x: f64| {
        let part = |degree: usize| {
            let [low, high] =
                ends(&fit(&format!("--degree {degree} --predict-at {x}"))["predictions"][0]);
            let dof = 13.0 - degree as f64;
            let scale = (high - low)
                / StudentT::new(0.0, 1.0, dof)
                    .unwrap()
                    .interval(0.95)
                    .unwrap()
                    .width();
            let probability = both["models"][degree - 1]["probability"].as_f64().unwrap();
            assert!(probability > 0.03, "{}", both["models"]);
            (
                probability,
                StudentT::new(low.midpoint(high), scale, dof).unwrap(),
            )
        };
        Mixture::new([1, 2].map(part)).unwrap()
    };
    let interval = mixture(15.0).interval(0.95).unwrap();
    assert_holds(
        &both["predictions"][0]["interval"],
        &json!([interval.lower, interval.upper]),
        1e-8,
    );
    let [low, high] = ends(&both["inversions"][0]);
    assert!(
        (mixture(low).cdf(9.0) - 0.975).abs() < 1e-5
            && (mixture(high).cdf(9.0) - 0.025).abs() < 1e-5
    );
}

#[test]
fn an_effect_under_selection_is_zero_as_often_as_its_term_is_out() {
    let data = table("a,b,y", 40, 14, |_, random| {
        let (a, b) = (random.normal(), random.normal());
        format!("{a},{b},{}", a + 0.35 * b + random.normal())
    });
    let scratch = Scratch::with_data(&data);
    let results = scratch.json("fit regression data.csv --x a,b --y y --select");
    let included = named(&results["terms"], "b")["probability"]
        .as_f64()
        .unwrap();
    assert!((0.05..0.95).contains(&included), "{included}");
    let within =
        scratch.json("fit regression data.csv --x a,b --y y")["effects"][1]["probability_positive"]
            .as_f64()
            .unwrap();
    assert_holds(
        &results["effects"][1],
        &json!({"input": "b", "probability_positive": included * within}),
        1e-3,
    );
}
