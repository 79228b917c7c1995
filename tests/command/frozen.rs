//! Files that users of a release may hold. The samples in `tests/frozen` are never regenerated: a
//! new format adds samples, and these must go on opening.

use serde_json::Value;

use crate::support::{Scratch, assert_holds};

/// Wording may change, and so may the rounding error that a grid measures.
fn promised(mut results: Value) -> Value {
    match &mut results {
        Value::Object(fields) => {
            fields.retain(|key, _| {
                !matches!(
                    key.as_str(),
                    "message"
                        | "cells"
                        | "max_density_difference"
                        | "total_variation"
                        | "ln_evidence_difference"
                )
            });
            fields
                .values_mut()
                .for_each(|value| *value = promised(value.take()));
        }
        Value::Array(items) => items
            .iter_mut()
            .for_each(|value| *value = promised(value.take())),
        _ => {}
    }
    results
}

/// A copy of the samples of a `format`, and what the release made of one `study` among them.
fn sample(format: u32, study: &str) -> (Scratch, Value) {
    let scratch = Scratch::copy_of(&format!("tests/frozen/format-{format}"));
    let frozen = serde_json::from_str(&scratch.read(&format!("{study}.results.json"))).unwrap();
    (scratch, promised(frozen))
}

fn assert_unchanged(format: u32, study: &str) {
    let (scratch, frozen) = sample(format, study);
    assert_holds(
        &scratch.json(&format!("build {study}.toml --lang en")),
        &frozen,
        1e-6,
    );
}

#[test]
fn a_study_file_with_every_key_gives_the_same_results_under_the_same_names() {
    let (scratch, mut frozen) = sample(1, "study");
    let build = || scratch.json("build study.toml --lang en");
    // Over a range of degrees these are averages. The sample holds those of the best degree alone.
    let curve = frozen["analyses"]["curve"].as_object_mut().unwrap();
    let of_best = ["predictions", "inversions"].map(|key| (key, curve.remove(key).unwrap()));
    let results = build();
    assert_holds(&results, &frozen, 1e-6);

    let study = scratch.read("study.toml");
    scratch.write(
        "study.toml",
        study
            .replace(r#"degree = "1..3""#, "degree = 1")
            .replace("alphas = [0.01]", ""),
    );
    let alone = build();
    for (key, frozen) in of_best {
        assert_holds(&alone["analyses"]["curve"][key], &frozen, 1e-6);
        assert_ne!(
            results["analyses"]["curve"][key],
            alone["analyses"]["curve"][key]
        );
        assert!(results["analyses"]["curve"][key].is_array());
    }
}

#[test]
fn a_saved_fit_of_every_kind_resumes_to_the_same_results() {
    assert_unchanged(1, "resume");
    assert_unchanged(2, "resume");
    assert_unchanged(3, "resume");
}
