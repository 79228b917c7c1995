//! What is written, where, and what is left alone.

use std::io::Write;
use std::process::Stdio;

use crate::support::{Scratch, files};

#[test]
fn a_failed_build_leaves_earlier_pages_whole() {
    let scratch = Scratch::copy_of("reports/gamma-poisson");
    scratch.write("html/notes.txt", "mine");
    scratch.text("build study.toml --lang en");
    let before = files(&scratch.path("html"));
    assert_eq!(before["notes.txt"], b"mine");

    scratch.write("en.md", "Changed, but {{ broken }}");
    scratch.refuses("build study.toml --lang en", 1, &["en.md:1", "broken"]);
    scratch.write("counts.csv", "count,seconds\n-3,1\n");
    scratch.refuses("build study.toml --lang en", 1, &["counts.csv", "-3"]);
    assert!(files(&scratch.path("html")) == before);
}

#[test]
fn the_json_printed_is_the_json_written_and_the_page_names_what_made_it() {
    let scratch = Scratch::with_data("y\n1\n0\n");
    let printed = scratch.text("fit beta-bernoulli data.csv --y y --json --out a");
    assert_eq!(printed, scratch.read("a/results.json"));

    // The hash is sha256sum's.
    let page = scratch.read("a/index.md").replace('\\', "");
    assert!(
        page.contains("ba0fc4598c4947e03695d92bb227ce497a72064f2de8e028eab34767e3ee9d9a"),
        "{page}"
    );
    let command = page
        .lines()
        .find_map(|line| line.trim().strip_prefix("report "))
        .unwrap();
    scratch.text(command);
    assert!(files(&scratch.path("page")) == files(&scratch.path("a")));
}

#[test]
fn a_study_file_takes_every_flag_as_a_key() {
    let scratch = Scratch::with_data("\"dose, mg\",y\n0,1.1\n1,1.9\n2,3.2\n3,3.9\n");
    let keys = "model = 'regression'\ndata = ['data.csv']\nx = ['dose, mg']\ny = 'y'\nno-intercept = true\npredict-at = [-2, 0.5]\nlevel = 0.8\n";
    scratch.write(
        "mine.toml",
        format!("\u{feff}{keys}json = true\nout = 'site'\nlang = 'ko'\n").replace('\n', "\r\n"),
    );
    let by_flags = scratch.text(r#"fit regression data.csv --x '"dose, mg"' --y y --no-intercept --predict-at=-2,0.5 --level 80% --json --lang ko"#);
    assert_eq!(scratch.text("build mine.toml"), by_flags);
    assert_eq!(scratch.read("site/ko/mine/results.json"), by_flags);
}

#[test]
fn labels_stay_text_in_every_output() {
    let scratch = Scratch::with_data("group,y\n<b>{{ x }}</b>,1\n=1+1,0\n\u{1b}[31m$a_b$,1\n");
    scratch.write("study.toml", "model = 'beta-bernoulli'\ndata = 'data.csv'\ny = 'y'\ngroup = 'group'\nprose = '{{ groups[0].name }}'\ntitle = '<i>{% raw %}'");
    scratch.text("build study.toml --lang en --out site");
    for (name, bytes) in files(&scratch.path("site"))
        .iter()
        .filter(|(name, _)| !name.ends_with(".png") && !name.ends_with(".json"))
    {
        let text = String::from_utf8_lossy(bytes);
        if name.ends_with(".csv") {
            assert!(
                csv::ReaderBuilder::new()
                    .has_headers(false)
                    .from_reader(&bytes[..])
                    .records()
                    .all(|row| row.unwrap().iter().all(|cell| !cell.starts_with('='))),
                "{name}"
            );
        } else {
            assert_eq!(
                ["<b>{", "<i>{", "{{ x", "{% raw", "\u{1b}"]
                    .iter()
                    .find(|live| text.contains(**live)),
                None,
                "{name}"
            );
        }
    }
    let printed = scratch.text("fit beta-bernoulli data.csv --y y --group group");
    assert!(printed.contains("<b>{{ x }}</b>") && !printed.contains('\u{1b}'));
}

#[test]
fn units_and_labels_reach_the_answer() {
    let scratch = Scratch::copy_of("reports/gamma-poisson");
    let line = "fit gamma-poisson counts.csv --y count --exposure seconds --prior shape=2,rate=1 --unit 'per second'";
    assert!(scratch.text(line).starts_with(
        "The rate is about 2.11 per second, and lies between 1.60 and 2.69 with 95% probability.\n"
    ));
    assert!(
        scratch
            .text(&format!("{line} --label 계수율 --lang ko"))
            .starts_with("계수율의 추정값은 약 2.11 per second")
    );
}

#[test]
fn standard_input_is_a_table_and_a_closed_pipe_is_no_error() {
    let scratch = Scratch::new();
    for closes_early in [false, true] {
        let mut child = scratch
            .command("fit beta-bernoulli - --y y --json")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        if closes_early {
            drop(child.stdout.take());
        }
        child
            .stdin
            .take()
            .unwrap()
            .write_all(b"y\nyes\nno\nyes\n")
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty());
        assert_eq!(
            String::from_utf8_lossy(&output.stdout).contains("\"rows\": 3"),
            !closes_early
        );
    }
}

#[test]
fn a_long_table_is_checked_and_drawn_from_a_sample() {
    let rows: String = (0..60_000)
        .map(|row| format!("{row},{}\n", f64::from(row) * 1e-4 + f64::from(row % 7)))
        .collect();
    let scratch = Scratch::with_data(&format!("x,y\n{rows}"));
    let results = scratch.json("fit regression data.csv --x x --y y --known sigma=2 --out page");
    assert_eq!(
        (
            &results["rows"],
            &results["grid"]["rows"],
            &results["grid"]["verdict"]
        ),
        (&60_000.into(), &10_000.into(), &"agrees".into())
    );
    assert!(
        scratch.read("page/fit.svg").len() < 60_000
            && scratch.read("page/index.md").contains("a random sample of")
    );
}

#[test]
fn help_version_and_completions_are_there() {
    let scratch = Scratch::new();
    assert!(scratch.text("fit --help").contains("Examples:"));
    assert!(scratch.text("--version").contains("OpenBLAS"));
    assert!(scratch.text("completions bash").contains("gamma-poisson"));
}
