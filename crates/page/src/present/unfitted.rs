//! What is said of rows that were saved for later, because they cannot be fitted by themselves.

use conjugate_analysis::results::FORMAT;
use conjugate_study::Study;
use conjugate_world::{Error, Result, escape};
use serde_json::json;

use crate::document::{Block, Console, Page, Warning};
use crate::words::{Words, say};

pub fn unfitted(study: &Study, cause: &Error, words: &Words) -> Result<Page> {
    let warning = Warning {
        code: "not-fitted".to_owned(),
        finding: say!(words, "warning-not-fitted", cause = cause.to_string()),
        advice: say!(words, "advice-not-fitted"),
        command: None,
    };
    let message = format!("{} {}", warning.finding, warning.advice);
    let results = json!({
        "format": FORMAT,
        "model": study.analyses[0].spec.model,
        "warnings": [{"code": warning.code, "message": message, "value": null}],
    });
    let page = Page {
        blocks: vec![Block::Answer(vec![say!(words, "answer-not-fitted")])],
        console: Console {
            results: escape::json(&serde_json::to_string_pretty(&results)?) + "\n",
            warnings: vec![warning],
            ..Console::default()
        },
        ..Page::default()
    };
    words.check()?;
    Ok(page)
}
