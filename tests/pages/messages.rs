use std::collections::{BTreeMap, BTreeSet};

use conjugate_page::words::{Words, languages};
use conjugate_world::Templates;

use crate::support::templates;

/// Each message's key, with the values that it uses.
fn messages(templates: &Templates, language: &str) -> BTreeMap<String, BTreeSet<String>> {
    let mut messages = BTreeMap::<String, BTreeSet<String>>::new();
    let mut key = String::new();
    for line in templates
        .iter()
        .filter(|(path, _)| path.starts_with(&format!("messages/{language}/")))
        .flat_map(|(_, text)| text.lines())
    {
        if let Some((name, _)) = line
            .split_once(" =")
            .filter(|_| line.starts_with(char::is_alphabetic))
        {
            key = name.to_owned();
        }
        let values = line
            .split("{ $")
            .skip(1)
            .filter_map(|rest| rest.split(' ').next())
            .map(str::to_owned);
        if !line.is_empty() && !line.starts_with('#') {
            messages.entry(key.clone()).or_default().extend(values);
        }
    }
    messages
}

#[test]
fn every_language_has_every_message_with_the_same_values() {
    let templates = templates();
    let english = messages(&templates, "en");
    assert!(english.len() > 200 && languages(&templates).contains("ko"));
    for language in languages(&templates) {
        let own = messages(&templates, language);
        let differing: BTreeSet<_> = english
            .keys()
            .chain(own.keys())
            .filter(|key| english.get(*key) != own.get(*key))
            .collect();
        assert!(differing.is_empty(), "{language}: {differing:?}");
    }
}

#[test]
fn a_missing_message_or_value_fails_the_run() {
    let templates = templates();
    for key in ["no-such-message", "span"] {
        let words = Words::new("ko", &templates).unwrap();
        assert_eq!(words.check(), Ok(()));
        words.say(key, &[]);
        assert!(words.check().unwrap_err().to_string().contains(key));
    }
}
