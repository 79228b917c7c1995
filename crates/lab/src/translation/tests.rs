use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use conjugate_study::Exercise;
use serde_json::{Value, json};

use super::*;
use crate::LabSession;

/// Every language's pairs of an English format string and its translation.
fn pairs() -> Vec<(String, String)> {
    let templates = conjugate::host::built_in_templates();
    let files = templates
        .iter()
        .filter(|(path, _)| path.ends_with("/errors.toml"));
    let pairs = Vec::from_iter(
        files.flat_map(|(_, text)| toml::from_str::<BTreeMap<String, String>>(text).unwrap()),
    );
    assert!(pairs.len() > 500);
    pairs
}

/// The Rust files in the `src` folders below `folder`, but for tests and comments.
fn read_sources(folder: &Path, code: &mut String) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.file_stem().is_some_and(|stem| stem == "tests") {
            continue;
        }
        if path.is_dir() {
            read_sources(&path, code);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().map(str::trim_start);
            let lines = lines.take_while(|line| *line != "mod tests {");
            for line in lines.filter(|line| !line.starts_with("//")) {
                // A backslash continues a string on the next line.
                match line.strip_suffix('\\') {
                    Some(start) => code.push_str(start),
                    None => code.extend([line, "\n"]),
                }
            }
        }
    }
}

/// The text with `□` for each hole, so that a variable may be renamed.
fn with_blank_holes(text: &str) -> String {
    let is_in_hole = |letter: char| letter.is_ascii_alphanumeric() || "_:?.".contains(letter);
    let mut pieces = text.split('{');
    let mut blanked = pieces.next().unwrap().to_owned();
    for piece in pieces {
        match piece.trim_start_matches(is_in_hole).strip_prefix('}') {
            Some(rest) => blanked.extend(["□", rest]),
            None => blanked.extend(["{", piece]),
        }
    }
    blanked
}

/// The core often adds one string to another, so holes and punctuation at the ends do not count.
fn is_a_string_of(code: &str, english: &str) -> bool {
    const JOINTS: [char; 5] = ['□', ' ', ',', ';', ':'];
    let blanked = with_blank_holes(english);
    let words = blanked.trim_matches(JOINTS);
    code.match_indices(words).any(|(start, _)| {
        code[..start].trim_end_matches(JOINTS).ends_with('"')
            && code[start + words.len()..]
                .trim_start_matches(JOINTS)
                .starts_with('"')
    })
}

#[test]
fn every_translated_message_is_still_in_the_source() {
    let mut code = String::new();
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    for entry in fs::read_dir(crates).unwrap() {
        read_sources(&entry.unwrap().path().join("src"), &mut code);
    }
    // A derived quantity has a formula's errors, with one word changed.
    code += &code.replace("column", "parameter");
    for text in ["x", "256"] {
        code += &format!(r#""{}""#, text.parse::<u8>().unwrap_err());
    }
    let code = with_blank_holes(&code.replace("\\\"", "\""));
    assert!(is_a_string_of(&code, "there is no option `{other}`"));
    assert!(!is_a_string_of(&code, "there is no option"));

    let mut gone = pairs();
    gone.retain(|(english, _)| !is_a_string_of(&code, english));
    assert!(
        gone.is_empty(),
        "reword or remove these in each errors.toml: {gone:#?}"
    );
}

#[test]
fn a_translation_has_only_its_own_holes_and_keeps_every_flag() {
    let flags = |text: &str| -> BTreeSet<String> {
        let names = text.split("--").skip(1).filter_map(|rest| {
            rest.split(|letter: char| !letter.is_ascii_lowercase() && letter != '-')
                .next()
        });
        names.map(str::to_owned).collect()
    };
    let known = BTreeSet::from_iter(Exercise::flags().map(|flag| flag.name.to_owned()));
    for (english, own) in pairs() {
        let holes = Pattern::new(&english).holes;
        for hole in Pattern::new(&own).holes {
            let name = hole.trim_end_matches(MARKS);
            assert!(holes.iter().any(|other| other == name), "{own}");
        }
        assert!(flags(&english).is_subset(&flags(&own)), "{own}");
        assert!(flags(&own).is_subset(&known), "{own}");
    }
}

/// The lab's error for a `command` without its first two words, on a table called `name`.
fn error_on(name: &str, table: &str, command: &str, language: &str) -> String {
    let mut session = LabSession::new(|_| {});
    session.put(name, table.into());
    let request = json!({
        "job": "draft",
        "language": language,
        "exercise": crate::answer::remedy(&format!("report fit {command}")).unwrap(),
        "table": (!table.is_empty()).then_some(name),
        "sharesData": false,
    });
    let reply = crate::reply(&request.to_string(), &mut session);
    let reply: Value = serde_json::from_str(&reply).unwrap();
    let message = reply["error"]["message"].as_str();
    message.unwrap_or_else(|| panic!("{command} works")).into()
}

#[test]
fn the_places_and_a_cause_within_a_cause_are_translated_too() {
    let table = "y,n\n1,5\n7,5\n2,5\n";
    let command = "beta-binomial --y y --trials n";
    assert_eq!(
        error_on("a.csv", table, command, "ko"),
        r#"a.csv: 3번째 줄, "y", "n" 열: 성공 횟수 값은 시행 횟수(5) 이하여야 한다. 입력한 값: 7"#
    );
    assert!(error_on("a.csv", table, command, "en").starts_with("a.csv: line 3"));
}

#[test]
fn the_users_own_words_are_not_translated() {
    // Each of these names is also a phrase of some message.
    let table = "a table,the count\n1,2\n3,4\n";
    let message = error_on("one row", table, "normal --y 'a time'", "ko");
    assert!(message.starts_with("one row: "), "{message}");
    assert!(
        message.ends_with(r#""a time" 열이 없다. 표에 있는 열: "a table", "the count""#),
        "{message}"
    );
}

#[test]
fn a_message_without_a_translation_stays_in_english() {
    let korean = Translations::new("ko", &conjugate::host::built_in_templates());
    let error = Error::data("something is not right in here").at("line 7");
    assert_eq!(
        korean.of(&error, None),
        "7번째 줄: something is not right in here"
    );
}

#[test]
fn common_mistakes_leave_no_english_sentence() {
    const LINE: &str = "x,y,g\n1,2.5,A\n2,2.9,B\n3,4.4,A\n4,4.6,B\n5,6.3,A\n";
    let mistakes = [
        ("y\n1\n2\nA\n4\n5\n", "normal --y y"),
        ("y\n1\n2\n3\n4\n-999\n5\n", "normal --y y"),
        ("y\n\"1,250\"\n\"2,500\"\n", "normal --y y"),
        ("y\n1\n", "normal --y y"),
        ("1,2\n3,4\n", "normal --y y"),
        ("x,y\n1,2\n2,3,4\n", "normal --y y"),
        ("y\n1\n\"2\n", "normal --y y"),
        ("y\n1\n-2\n", "gamma-poisson --y y"),
        ("y\nA\nB\nA\n", "beta-bernoulli --y y"),
        ("y\nA\nB\nA\n", "beta-bernoulli --y y --success C"),
        ("x,y\n1,2\n2,3\n", "regression --x x --y y"),
        ("x,y\n1,2\n1,3\n1,5\n", "regression --x x --y y"),
        ("x,y\n1,2\n2,0\n3,5\n", "regression --formula 'log(y) ~ x'"),
        ("x,y,s\n1,2,1\n2,1,0\n", "regression --x x --y y --sigma s"),
        (LINE, "regression --formula 'y ~ x +'"),
        (LINE, "regression --formula 'y x'"),
        (LINE, "regression --formula 'y ~ z'"),
        (LINE, "regression --formula 'g ~ x'"),
        (LINE, "regression --formula 'y ~ poly(x)'"),
        (LINE, "regression --formula 'y ~ x + (1 | g)'"),
        (LINE, "regression --formula 'y ~ x + I(2 * x)'"),
        (LINE, "regression --x x --y y --degree 9"),
        (LINE, "regression --x x --y y --prior alpha=1"),
        (LINE, "regression --x x --y y --above 1"),
        (LINE, "regression --x x --y y --where 'x > 9'"),
        (LINE, "regression --x x --y y --where 'g == A'"),
        (LINE, "logistic --x x --y y"),
        (LINE, "normal --y y --level 200"),
        (LINE, "normal --y y --group g --control C"),
        (LINE, "normal --y y --group g --pool"),
        (LINE, "normal --y y --derive 'z = q'"),
        (LINE, "normal-normal --y y"),
        (LINE, "beta-binomial --y x"),
        ("", "beta-binomial --given y=3,trials=9 --prior a=2,b=-1"),
        ("", "beta-binomial --given y=3,trials=9 --prior mean=2,sd=1"),
        ("", "beta-binomial --given y=3,trials=9 --prior c=1"),
        ("", "beta-binomial --given 3"),
        (LINE, "regression --x x --y y --prior 'z ~ flat'"),
        (LINE, "regression --x x --y y --prior 'x ~ normal(0, -1)'"),
        (
            LINE,
            "regression --x x --y y --prior 'sigma ~ halfnormal(1)'",
        ),
        (LINE, "normal --y y --prior 'sigma ~ uniform(-2, -1)'"),
        ("", "bayes-table --prior b=0.5,c=0.1 --given b=1,c=0.5"),
        ("", "bayes-table --given b=95,c=10"),
        ("", "t-test --given y=1"),
    ];
    let english = [
        "the", "is", "are", "a", "no", "not", "of", "and", "must", "needs", "with", "for", "has",
        "cannot", "expected", "line", "row", "column", "in", "at", "to",
    ];
    let left = mistakes.iter().filter_map(|(table, command)| {
        let message = error_on("표.csv", table, command, "ko");
        let has_english = message.split(' ').any(|word| english.contains(&word));
        (has_english || message.replace('표', "").is_ascii()).then_some(message)
    });
    assert_eq!(Vec::from_iter(left), [""; 0]);
}
