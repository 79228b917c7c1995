//! How a table is read, and the questions that its columns could answer.

use std::path::Path;

use conjugate_page::words::Words;
use conjugate_spec::values;
use conjugate_study::Exercise;
use conjugate_table::{Kind, Profile};
use conjugate_world::{Result, World};
use serde_json::{Value, json};

use crate::session::LabSession;

const MOST_COLUMNS: usize = 200;
const ROWS_SHOWN: usize = 5;

/// More columns of counts than this are unlikely to be the parts of one whole.
const MOST_PARTS: usize = 6;

/// Names of whole numbers that count no events.
const MEASURED: [&str; 18] = [
    "score",
    "scores",
    "mark",
    "marks",
    "grade",
    "exam",
    "test",
    "quiz",
    "midterm",
    "final",
    "age",
    "height",
    "weight",
    "점수",
    "성적",
    "나이",
    "키",
    "몸무게",
];

/// Common names for the counts of an outcome, and for those of its opposite.
const OPPOSITES: [(&[&str], &[&str]); 7] = [
    (
        &["heads", "head", "앞", "앞면"],
        &["tails", "tail", "뒤", "뒷면"],
    ),
    (
        &["yes", "true", "for", "agree", "예", "찬성"],
        &[
            "no",
            "not",
            "false",
            "against",
            "disagree",
            "아니오",
            "아니요",
            "반대",
        ],
    ),
    (
        &[
            "success",
            "successes",
            "pass",
            "passed",
            "hit",
            "hits",
            "성공",
            "합격",
        ],
        &[
            "failure",
            "failures",
            "fail",
            "failed",
            "miss",
            "misses",
            "실패",
            "불합격",
        ],
    ),
    (
        &["win", "wins", "won", "승", "승리"],
        &["loss", "losses", "lost", "패", "패배"],
    ),
    (
        &["alive", "lived", "survived", "생존"],
        &["dead", "died", "사망"],
    ),
    (
        &["positive", "correct", "good", "양성", "정답", "양품"],
        &[
            "negative",
            "incorrect",
            "wrong",
            "bad",
            "defective",
            "음성",
            "오답",
            "불량",
        ],
    ),
    (
        &["male", "males", "men", "boys", "남", "남자"],
        &["female", "females", "women", "girls", "여", "여자"],
    ),
];

/// A question's message, its model, and the option that each column fills.
type Question<'a> = (&'static str, &'static str, Vec<(&'static str, &'a Profile)>);

pub fn survey(
    exercise: &Exercise,
    table: Option<&str>,
    language: &str,
    session: &LabSession,
) -> Result<Value> {
    let words = Words::new(language, &session.templates(None)?)?;
    let format = conjugate_analysis::format(&exercise.study(table)?.analyses[0].spec.reading);
    let mut columns =
        conjugate_table::survey(session, Path::new(table.unwrap_or_default()), &format, &[])?
            .others;
    columns.truncate(MOST_COLUMNS);
    let describe = |column: &Profile| {
        let mut labels = Vec::from_iter(
            column
                .cells
                .iter()
                .filter(|cell| !cell.is_empty() && column.distinct <= 12),
        );
        labels.sort();
        labels.dedup();
        let shown = &column.cells[..column.cells.len().min(ROWS_SHOWN)];
        let kind = format!("{:?}", column.kind).to_lowercase();
        let opposite = columns
            .iter()
            .find(|other| are_opposites(column, other))
            .map(|other| &other.name);
        json!({ "name": column.name, "kind": kind, "cells": shown, "labels": labels, "opposite": opposite })
    };
    let word = |(message, model, roles): Question<'_>| {
        let mut exercise = Exercise {
            model: model.to_owned(),
            ..Exercise::default()
        };
        for (key, column) in &roles {
            let name = if *key == "x" || message == "parts" {
                listed(column)
            } else {
                column.name.clone()
            };
            exercise
                .options
                .entry((*key).to_owned())
                .or_default()
                .push(name);
        }
        if message == "meta" {
            exercise
                .options
                .insert("pool".to_owned(), vec![String::new()]);
        }
        let names = Vec::from_iter(exercise.options.keys().map(|key| {
            let columns = roles.iter().filter(|(own, _)| own == key);
            let names = Vec::from_iter(columns.map(|(_, column)| column.name.as_str()));
            (key.as_str(), names.join(" + "))
        }));
        let question = words.say(&format!("question-{message}"), &names);
        let by_group = roles
            .iter()
            .any(|(key, _)| *key == "group")
            .then(|| words.say("question-by", &names));
        json!({ "text": Vec::from_iter([question].into_iter().chain(by_group)).join(" "), "exercise": exercise })
    };
    let questions = Vec::from_iter(questions(&columns).into_iter().map(word));
    words.check()?;
    Ok(json!({ "columns": Vec::from_iter(columns.iter().map(describe)), "questions": questions }))
}

/// Its name as an item of a list of columns.
fn listed(column: &Profile) -> String {
    match column.name.contains([',', '"']) {
        true => values::list(&[&column.name]),
        false => column.name.clone(),
    }
}

/// Roughly read, since a suggestion is only a guess.
fn numbers(column: &Profile) -> impl Iterator<Item = f64> {
    column
        .cells
        .iter()
        .map(|cell| cell.replace(',', ".").parse().unwrap_or(f64::NAN))
}

fn all(column: &Profile, holds: impl Fn(f64) -> bool) -> bool {
    column.kind == Kind::Number && numbers(column).all(|value| value.is_nan() || holds(value))
}

fn is_called(column: &Profile, names: &[&str]) -> bool {
    let name = column.name.to_lowercase();
    name.split(|letter: char| !letter.is_alphanumeric())
        .any(|word| names.contains(&word))
}

/// Whether the two names are those of an outcome and its opposite, so that neither is the total.
fn are_opposites(one: &Profile, other: &Profile) -> bool {
    one.name != other.name
        && OPPOSITES.iter().any(|(yes, no)| {
            is_called(one, yes) && is_called(other, no)
                || is_called(one, no) && is_called(other, yes)
        })
}

/// The likeliest first.
fn questions(columns: &[Profile]) -> Vec<Question<'_>> {
    let counts_rows = |column: &Profile| {
        column.cells.len() > 3
            && numbers(column)
                .zip(1..)
                .all(|(value, row)| value == f64::from(row))
    };
    let is_index = |column: &Profile| {
        counts_rows(column)
            && (columns.len() > 2 || is_called(column, &["id", "rownames", "index", "번호"]))
    };
    let those = |holds: &dyn Fn(&Profile) -> bool| {
        Vec::from_iter(
            columns
                .iter()
                .filter(|own| own.distinct > 0 && !is_index(own) && holds(own)),
        )
    };
    // In a row or two of totals, such as 1 of 20, a 0 or a 1 is a count and not a yes or a no.
    let are_totals = columns.len() > 1 && columns[0].cells.len() <= 2;
    let is_outcome = |own: &Profile| {
        own.distinct <= 2
            && (own.kind == Kind::Label && own.cells.len() > 2
                || !are_totals && all(own, |value| value == 0.0 || value == 1.0))
    };
    let (outcomes, labels) = (those(&is_outcome), those(&|own| own.kind == Kind::Label));
    let amounts = those(&|own| own.kind == Kind::Number && !is_outcome(own));
    let counts = Vec::from_iter(amounts.iter().copied().filter(|own| {
        all(own, |value| value >= 0.0 && value.fract() == 0.0) && !is_called(own, &MEASURED)
    }));
    let called = |names: &[&str]| amounts.iter().copied().find(|own| is_called(own, names));

    let mut found: Vec<Question<'_>> = Vec::new();
    let trials = called(&[
        "n",
        "trials",
        "total",
        "visitors",
        "attempts",
        "tested",
        "treated",
        "flips",
        "tosses",
        "throws",
        "rolls",
        "shots",
        "asked",
        "sampled",
        "planted",
        "ab",
        "시행",
        "방문자",
        "전체",
        "합계",
    ]);
    let within = |y: &Profile, n: &Profile| {
        y.name != n.name
            && numbers(y)
                .zip(numbers(n))
                .all(|(y, n)| y <= n || (y + n).is_nan())
    };
    let mut pairs = counts
        .iter()
        .flat_map(|&y| counts.iter().map(move |&n| (y, n)))
        .filter(|(y, n)| within(y, n) && !are_opposites(y, n));
    let share = |(y, n)| ("share", "beta-binomial", vec![("y", y), ("trials", n)]);
    let named_pair = pairs.clone().find(|(_, n)| Some(*n) == trials);
    // An input tells more than a label does, so a curve comes before a single share or rate.
    let input_beside = |used: [&Profile; 2]| {
        let is_input = |own: &&Profile| own.distinct > 2 && !used.contains(own);
        amounts.iter().copied().find(is_input)
    };
    found.extend(
        named_pair
            .and_then(|(y, n)| {
                let roles = vec![("y", y), ("trials", n), ("x", input_beside([y, n])?)];
                Some(("share-curve", "logistic", roles))
            })
            .filter(|_| labels.is_empty()),
    );
    found.extend(named_pair.map(share));
    let parts = |columns: &[_]| {
        let roles = Vec::from_iter(columns.iter().map(|&column| ("y", column)));
        ("parts", "dirichlet-multinomial", roles)
    };
    // A rare outcome's counts may all be 0 or 1, so opposites are sought among yes-or-no columns too.
    let whole = those(&|own| all(own, |value| value >= 0.0 && value.fract() == 0.0));
    let opposites = whole.iter().find_map(|&one| {
        let other = whole.iter().find(|other| are_opposites(one, other))?;
        Some([one, *other])
    });
    found.extend(opposites.map(|pair| parts(&pair)));
    if let Some(sigma) = called(&[
        "se",
        "sd",
        "sigma",
        "error",
        "stderr",
        "uncertainty",
        "표준오차",
        "오차",
    ]) {
        found.extend(
            amounts
                .iter()
                .find(|y| y.name != sigma.name)
                .map(|&y| ("meta", "normal-normal", vec![("y", y), ("sigma", sigma)])),
        );
    }
    let time = called(&[
        "exposure", "seconds", "minutes", "hours", "days", "months", "years", "time", "holders",
        "시간",
    ]);
    let ending = outcomes.iter().find(|own| {
        is_called(
            own,
            &[
                "censored",
                "running",
                "status",
                "event",
                "failed",
                "died",
                "고장",
                "중도절단",
            ],
        )
    });
    if let Some((time, &ending)) = time.or(amounts.first().copied()).zip(ending) {
        let key = if is_called(ending, &["censored", "running", "중도절단"]) {
            "censored"
        } else {
            "event"
        };
        found.push(("life", "gamma-weibull", vec![("y", time), (key, ending)]));
    }
    if let Some(time) = time.filter(|own| !is_called(own, &["time"]))
        && let Some(&y) = counts.iter().find(|y| y.name != time.name)
    {
        found.push(("rate", "gamma-poisson", vec![("y", y), ("exposure", time)]));
        found.extend(input_beside([y, time]).map(|x| {
            (
                "rate-curve",
                "poisson",
                vec![("y", y), ("exposure", time), ("x", x)],
            )
        }));
    }
    // A response is usually typed last, so only there does a column of 0 and 1 come before the amounts.
    let chance = outcomes.last().and_then(|&y| {
        Some((
            "chance",
            "logistic",
            vec![("y", y), ("x", input_beside([y, y])?)],
        ))
    });
    let ends_in_outcome = columns
        .last()
        .is_some_and(|last| last.kind == Kind::Number && is_outcome(last));
    found.extend(chance.clone().filter(|_| ends_in_outcome));
    let y = called(&["y"]).or(amounts.last().copied());
    let inputs = those(&|own| own.kind != Kind::Label && !is_outcome(own) && Some(own) != y);
    found.extend(
        y.zip(inputs.first())
            // Two rows fix a line, and leave nothing to tell the noise by.
            .filter(|(y, _)| y.cells.len() > 2)
            .map(|(y, &x)| ("curve", "regression", vec![("y", y), ("x", x)])),
    );
    if opposites.is_none()
        && trials.is_none()
        && counts.len() == amounts.len()
        && (2..=MOST_PARTS).contains(&counts.len())
    {
        found.push(parts(&counts));
    }
    // Being the larger count is little sign of being the total, so this reading comes second.
    found.extend(pairs.next().filter(|_| named_pair.is_none()).map(share));
    found.extend(y.map(|y| ("mean", "normal", vec![("y", y)])));
    found.extend(
        outcomes
            .last()
            .map(|&y| ("outcome", "beta-bernoulli", vec![("y", y)])),
    );
    found.extend(chance.filter(|_| !ends_in_outcome));
    found.extend(
        y.filter(|y| counts.contains(y))
            .map(|y| ("count", "gamma-poisson", vec![("y", y)])),
    );
    found.extend(
        labels
            .last()
            .filter(|own| own.distinct < own.cells.len())
            .map(|&y| ("shares", "dirichlet-categorical", vec![("y", y)])),
    );

    for (message, _, roles) in &mut found {
        let is_summary = matches!(*message, "share" | "parts" | "meta" | "rate");
        let groups = |own: &&&Profile| {
            roles.iter().all(|(_, used)| used.name != own.name)
                && own.distinct > 1
                && (is_summary || 3 * own.distinct <= own.cells.len())
        };
        let group = labels.iter().find(groups);
        roles.extend(group.map(|&group| ("group", group)));
    }
    found
}
