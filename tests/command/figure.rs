//! `report figure` and `report mdbook`, which site generators call.

use std::io::Write;
use std::process::{Output, Stdio};

use serde_json::{Value, json};

use crate::support::Scratch;

const STUDY: &str = "format = 1\nmodel = \"beta-bernoulli\"\ndata = \"coin.csv\"\ny = \"heads\"\n";

fn with_study() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("coin.toml", STUDY);
    scratch.write("coin.csv", "heads\n1\n0\n1\n1\n");
    scratch
}

/// Sends a book whose one chapter lies under another.
fn preprocess(scratch: &Scratch, language: &str, text: &str) -> Output {
    let inner = json!({"Chapter": {"content": text, "source_path": "inner.md", "sub_items": []}});
    let outer =
        json!({"Chapter": {"content": "", "source_path": "outer.md", "sub_items": [inner]}});
    let context = json!({"root": scratch.path(""), "config": {"book": {"language": language}}});
    let mut command = scratch.command("mdbook");
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let message = json!([context, {"items": ["Separator", outer]}]).to_string();
    let input = child.stdin.as_mut().unwrap();
    input.write_all(message.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn a_figure_is_the_file_that_a_build_writes() {
    let scratch = with_study();
    scratch.text("build coin.toml --out html --lang ko");
    for (name, file) in [
        ("posterior", "posterior.html"),
        ("posterior.csv", "posterior.csv"),
    ] {
        let printed = scratch.text(&format!("figure coin.toml {name} --lang ko"));
        let built = scratch.read(&format!("html/ko/coin/{file}"));
        assert!(printed == built, "{name} differs");
    }
    scratch.refuses(
        "figure coin.toml nothing",
        2,
        &["no `nothing`", "posterior"],
    );
}

#[test]
fn a_figure_that_the_prose_places_can_be_printed() {
    let scratch = with_study();
    scratch.write(
        "coin.toml",
        format!("{STUDY}prose = 'See {{{{ show(\"posterior\") }}}}'\n"),
    );
    assert!(scratch.text("figure coin.toml posterior").contains("<svg"));
}

#[test]
fn a_directive_becomes_its_figure_except_in_code() {
    let scratch = with_study();
    let directive = "{{#conjugate coin.toml posterior}}";
    let code = format!("`{directive}`\n\n```\n{directive}\n```\n");
    let output = preprocess(&scratch, "ko-KR", &format!("{code}{directive}\nAfter."));
    let book: Value = serde_json::from_slice(&output.stdout).unwrap();
    let chapter = &book["items"][1]["Chapter"]["sub_items"][0]["Chapter"];
    let figure = scratch.text("figure coin.toml posterior --lang ko");
    assert!(chapter["content"] == format!("{code}{figure}\nAfter."));
    assert!(String::from_utf8_lossy(&output.stderr).contains("extra-watch-dirs"));
}

#[test]
fn a_bad_directive_is_an_error_at_its_line() {
    for (directive, cause) in [
        (
            "See {{#conjugate coin.toml posterior}}",
            "a line of its own",
        ),
        ("{{#conjugate coin.toml}}", "STUDY NAME"),
        ("{{#conjugate coin.toml nothing}}", "no `nothing`"),
        ("{{#conjugate absent posterior}}", "absent"),
    ] {
        let output = preprocess(&with_study(), "en", &format!("# One\n\n{directive}\n"));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && output.stdout.is_empty());
        assert!(
            message.contains("inner.md: line 3") && message.contains(cause),
            "{message}"
        );
    }
}
