//! Commands on public tables, against answers that were computed apart from this project.

use std::path::PathBuf;

use serde_json::Value;

use crate::support::{Scratch, warning_codes};

/// A step is a key, a position, or `name=A` for the element of that name.
fn follow<'a>(results: &'a Value, path: &[Value]) -> Option<&'a Value> {
    path.iter().try_fold(results, |value, step| {
        let step = step.as_str()?;
        match (value.as_array(), step.strip_prefix("name=")) {
            (Some(items), Some(name)) => items.iter().find(|item| item["name"] == name),
            (Some(items), None) => items.get(step.parse::<usize>().ok()?),
            (None, _) => value.get(step),
        }
    })
}

fn assert_cases_hold(file: &str, topic: &str) {
    let folder =
        PathBuf::from(std::env::var_os("CONJUGATE_REFERENCE_DATA").unwrap()).join("reference");
    let cases: Value = serde_json::from_slice(&std::fs::read(folder.join(file)).unwrap()).unwrap();
    let cases = cases.get("cases").unwrap_or(&cases).as_array().unwrap();
    let cases = Vec::from_iter(cases.iter().filter(|case| case["topic"] == topic));
    assert!(!cases.is_empty());
    for case in cases {
        let (scratch, words) = (Scratch::new(), case["args"].as_array().unwrap());
        let words = Vec::from_iter(words.iter().map(|word| word.as_str().unwrap()));
        // Only one topic is about repairs. The others describe the model as it is stated.
        let is_stated = topic != "default" && !words.contains(&"--as-stated");
        let words = Vec::from_iter(words.into_iter().chain(is_stated.then_some("--as-stated")));
        for word in &words {
            if let Ok(bytes) = std::fs::read(folder.join("data").join(word)) {
                scratch.write(word, bytes);
            }
        }
        let line = format!("fit {}", shlex::try_join(words).unwrap());
        let results = scratch.json(&line);
        for expected in case["expect"].as_array().into_iter().flatten() {
            // A prediction's `x` is a list, which a case gives as a number if it has one item.
            let found =
                follow(&results, expected["path"].as_array().unwrap()).and_then(
                    |found| match found.as_array().map(Vec::as_slice) {
                        Some([only]) => only.as_f64(),
                        _ => found.as_f64(),
                    },
                );
            let error = found.map(|found| (found - expected["value"].as_f64().unwrap()).abs());
            assert!(
                error.is_some() && error <= expected["within"].as_f64(),
                "{line}\n{found:?} for {expected}"
            );
        }
        if let Some(code) = case.get("repaired") {
            assert_eq!(results["repair"]["code"], *code, "{line}");
        }
        let codes = warning_codes(&results);
        match case.get("warns").map(Value::as_str) {
            Some(Some(code)) => assert!(codes.contains(&code), "{line}\n{codes:?} lacks {code}"),
            Some(None) => assert!(codes.is_empty(), "{line}\n{codes:?}"),
            None => {}
        }
    }
}

macro_rules! topics {
    ($file:literal: $($topic:ident)*) => {$(
        #[test]
        #[ignore = "needs CONJUGATE_REFERENCE_DATA"]
        fn $topic() {
            assert_cases_hold($file, stringify!($topic));
        }
    )*};
}

topics!("cases.json": pooling shape formula selection noise calibration checks decisions);
topics!("models.json": time mixed contrasts glm default priors);
