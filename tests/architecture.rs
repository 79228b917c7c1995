//! The rules that keep the core small and able to run anywhere.

mod support;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use support::{ROOT, files};

const LIBRARIES: [&str; 7] = [
    "blr",
    "conjugate",
    "distributions",
    "formula",
    "glm",
    "grid",
    "pooling",
];
const CORE: [&str; 7] = [
    "analysis", "chart", "page", "spec", "study", "table", "world",
];

/// Each module's path within its crate, and its code less comments and tests.
fn modules(name: &str) -> BTreeMap<Vec<String>, String> {
    let sources = files(&Path::new(ROOT).join("crates").join(name).join("src"));
    let modules = sources.into_iter().filter_map(|(file, bytes)| {
        let parts = file.strip_suffix(".rs")?.split(['/', '\\']);
        let path = Vec::from_iter(
            parts
                .filter(|part| !["lib", "main", "mod"].contains(part))
                .map(str::to_owned),
        );
        let text = String::from_utf8(bytes).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next()?.lines();
        let code = code
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect::<Vec<_>>();
        (!path.contains(&"tests".to_owned())).then(|| (path, code.join("\n")))
    });
    modules.collect()
}

/// The modules that `code` names, each through the longest path that leads to a file.
fn imports<'a>(
    own: &[String],
    code: &str,
    all: &'a BTreeMap<Vec<String>, String>,
) -> BTreeSet<&'a Vec<String>> {
    let is_in_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
    let mut paths = Vec::from_iter(code.split(|letter| !is_in_path(letter)).map(str::to_owned));
    for (before, after) in code
        .match_indices("::{")
        .map(|(at, _)| (&code[..at], &code[at + 3..]))
    {
        let stem = before.rsplit(|letter| !is_in_path(letter)).next().unwrap();
        let items = after.split('}').next().unwrap().split(',');
        paths.extend(items.map(|item| format!("{stem}::{}", item.trim())));
    }
    let resolve = |path: &String| {
        let mut parts = path.split("::");
        let mut whole = match parts.next()? {
            "crate" => Vec::new(),
            "self" => own.to_vec(),
            "super" => own[..own.len() - 1].to_vec(),
            child => [own, &[child.to_owned()]].concat(),
        };
        for part in parts {
            match part {
                "" => return None,
                "super" => drop(whole.pop()),
                _ => whole.push(part.to_owned()),
            }
        }
        (0..=whole.len())
            .rev()
            .find_map(|length| Some(all.get_key_value(&whole[..length])?.0))
    };
    paths
        .iter()
        .filter(|path| path.contains("::"))
        .filter_map(resolve)
        .filter(|module| *module != own)
        .collect()
}

#[test]
fn no_module_imports_itself_through_others() {
    for name in CORE.into_iter().chain(["report", "lab"]).chain(LIBRARIES) {
        let all = modules(name);
        let mut left: BTreeMap<_, _> = all
            .iter()
            .map(|(own, code)| (own, imports(own, code, &all)))
            .collect();
        if LIBRARIES.contains(&name) {
            // A library's folder often holds one type, whose files use what the folder declares.
            for (own, imported) in &mut left {
                imported.retain(|other| !own.starts_with(other));
            }
        }
        assert!(left.values().any(|imported| !imported.is_empty()), "{name}");
        // What imports nothing that is left, or is imported by nothing left, is in no circle.
        while let Some(&free) = left.keys().find(|own| {
            left[*own].iter().all(|other| !left.contains_key(other))
                || left.values().all(|imported| !imported.contains(*own))
        }) {
            left.remove(free);
        }
        assert!(
            left.is_empty(),
            "{name} has a circle among {:?}",
            left.keys()
        );
    }
}

#[test]
fn only_the_command_touches_the_machine() {
    for name in CORE {
        for (module, code) in modules(name) {
            for call in [
                "fs::",
                "std::env",
                "std::process",
                "thread::",
                "Instant",
                "SystemTime",
                "stdin(",
                "println!",
                ".canonicalize(",
                ".exists(",
            ] {
                assert!(!code.contains(call), "{name} {module:?} uses {call}");
            }
        }
    }
}

#[test]
fn the_libraries_hide_nothing_from_their_docs() {
    for name in LIBRARIES {
        for (module, code) in modules(name) {
            assert!(!code.contains("doc(hidden)"), "{name} {module:?}");
        }
    }
}

#[test]
fn the_statistics_name_no_flag() {
    for (module, code) in modules("analysis") {
        for flag in conjugate_study::keys::all() {
            assert!(
                !code.contains(&format!("--{}", flag.name)),
                "{module:?} names --{}",
                flag.name
            );
        }
    }
}
