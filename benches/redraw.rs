//! Times a redraw of each lesson's model in the lab, and prints the table. `just bench-lab` runs it.

#[allow(dead_code, reason = "the browser tests use the rest")]
#[allow(unused_imports, unused_macros)]
#[path = "../tests/browser/driver.rs"]
mod driver;

use std::path::Path;

use driver::{Browser, DESKTOP, address_of};
use serde::Deserialize;

/// In milliseconds after a change.
#[derive(Deserialize)]
struct Redraw {
    title: String,
    answer: f64,
    page: f64,
}

fn main() {
    let lab = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/browser/lab.html");
    let browser = Browser::start(DESKTOP);
    browser.go(&address_of(&lab));
    let call = |expression: &str| {
        let script = include_str!("redraw.js");
        format!("(async () => {{ {script}\nreturn {expression}; }})()")
    };
    let lessons: usize = browser.value(&call("countLessons()"));
    println!("| lesson | answer and main figure | whole page, checked |\n|---|--:|--:|");
    for index in 0..lessons {
        let Redraw {
            title,
            answer,
            page,
        } = browser.value(&call(&format!("timeLesson({index})")));
        println!("| {title} | {answer:.0} ms | {:.1} s |", page / 1e3);
    }
}
