//! Studies that have a lesson's words, because someone copied them.

use crate::support::{Scratch, files};

/// Another table with the same columns, on which the lesson's verdicts would be false.
fn contradicting(table: &str) -> String {
    let (header, rows) = table.split_once('\n').unwrap();
    let rows = match header {
        "heads" | "sprouted" => "1\n1\n1\n0\n".repeat(500),
        "count,seconds" => "900,900\n1000,1000\n".to_owned(),
        "offset" => "-2.1\n-2.3\n".repeat(20),
        "design,signups,visitors" => "A,100,1000\nB,5000,10000\n".to_owned(),
        "class,walk,bus,bicycle" => "all,900,0,1\n".to_owned(),
        // A line, with no gap, far from where the lessons' inputs lie.
        "x,y" => String::from_iter((0..40).map(|row| {
            let x = 5.0 + 0.1 * f64::from(row);
            format!("{x},{}\n", 0.05 * x + 0.1 * f64::from(row * 7 % 5 - 2))
        })),
        _ => rows
            .lines()
            .step_by(2)
            .map(|row| format!("{row}\n"))
            .collect(),
    };
    format!("{header}\n{rows}")
}

pub fn replace_tables(scratch: &Scratch, folder: &str) {
    for (name, bytes) in files(&scratch.path(folder)) {
        if name.ends_with(".csv") {
            let table = contradicting(std::str::from_utf8(&bytes).unwrap());
            scratch.write(&format!("{folder}/{name}"), table);
        }
    }
}

const COPIED: [&str; 2] = ["come from the lesson", "단원에서 가져온"];

/// The page of the study `name` in both languages, as Markdown, and the warnings that were printed.
fn build(scratch: &Scratch, name: &str) -> (String, String) {
    let output = scratch.run(&format!("build {name}"));
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{name}: {errors}");
    let page = |language| scratch.read(&format!("html/{language}/{name}/index.md"));
    (page("en") + &page("ko"), errors)
}

#[test]
fn copies_of_the_first_release_build_and_warn_their_readers_of_other_data() {
    let scratch = Scratch::copy_of("tests/frozen/lessons-1");
    let (pages, errors) = build(&scratch, "hypotheses");
    assert!(pages.contains("overlap widely") && !pages.contains(COPIED[0]) && errors.is_empty());

    for lesson in ["hypotheses", "pitfalls", "regression"] {
        replace_tables(&scratch, lesson);
        let (pages, errors) = build(&scratch, lesson);
        assert!(
            COPIED.iter().all(|warning| pages.contains(warning)),
            "{lesson}"
        );
        assert!(
            errors.contains("warning[stale-prose]") && errors.contains("lesson = false"),
            "{errors}"
        );
        assert!(
            scratch
                .read(&format!("html/en/{lesson}/results.json"))
                .contains("stale-prose")
        );
    }
}

/// The lesson `gamma-poisson` with a table of other columns, a guarded verdict and the user's sentence.
fn copy_with(key: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("mine/fans.csv", "failed,hours\n3,20000\n1,45000\n");
    scratch.write(
        "mine/study.toml",
        format!("{key}\nmodel = 'gamma-poisson'\ndata = 'fans.csv'\ny = 'failed'\nexposure = 'hours'\nnext = 10\nfigures = []\nprose-file = 'en.md'"),
    );
    scratch.write(
        "mine/en.md",
        "{% claim own_data %}Runs of one detector.{% endclaim %}\nIt moves {% if as_written %}only {% endif %}to there. My {{ rows }} fans.",
    );
    scratch
}

#[test]
fn a_copy_that_names_its_lesson_loses_the_guarded_verdicts_and_keeps_the_users_sentence() {
    let scratch = copy_with("lesson = 'gamma-poisson'\nlabel.count = 'count'");
    let (pages, errors) = build(&scratch, "mine");
    assert!(pages.contains("It moves to there. My 2 fans.") && !pages.contains("detector"));
    assert!(
        pages.contains(COPIED[0]) && errors.contains("mine/en.md:1"),
        "{errors}"
    );
}

#[test]
fn calling_a_copy_ones_own_ends_the_warning_and_revives_no_verdict() {
    for key in ["lesson = false", "summary = 'Mine.'"] {
        let (pages, errors) = build(&copy_with(key), "mine");
        assert!(
            pages.contains("It moves to there.") && !pages.contains("detector"),
            "{key}"
        );
        assert!(
            !pages.contains(COPIED[0]) && errors.contains("mine/en.md:1"),
            "{errors}"
        );
    }
}

#[test]
fn a_line_that_cannot_be_filled_in_is_an_error_and_is_never_dropped() {
    let scratch = copy_with("lesson = 'gamma-poisson'");
    scratch.write("mine/en.md", "Mine.\n{{ steps[0].rows }}");
    scratch.refuses("build mine", 1, &["mine/en.md:2", "undefined"]);
}

#[test]
fn the_verdicts_of_the_hypotheses_lesson_follow_the_numbers() {
    let scratch = Scratch::copy_of("reports");
    replace_tables(&scratch, "hypotheses");
    let (pages, _) = build(&scratch, "hypotheses");
    // The Savage–Dickey ratio of 5000 in 10000 is Beta(5002, 5002)'s 79.8 over Beta(2, 2)'s 1.5.
    assert!(pages.contains("design B gives 53, which speaks strongly for it"));
    assert!(pages.contains("53이므로 데이터는 이 가설을 강하게 지지한다"));
}
