//! The page that `report fit` would write, and what the lab adds to it.

use std::collections::BTreeMap;

use conjugate_chart::{Scale, Size};
use conjugate_page::document::{Block, Page};
use conjugate_study::{Count, Exercise, keys};
use conjugate_world::{Error, Result};
use serde_json::{Value, json};

use crate::session::LabSession;

/// What a draft leaves to the full run.
const SLOW: [&str; 5] = ["simulate", "sets", "covered", "gap", "figures"];

/// The same analysis without the options that are slow.
pub fn as_draft(mut exercise: Exercise) -> Exercise {
    exercise
        .options
        .retain(|name, _| !SLOW.contains(&name.as_str()));
    exercise
}

pub fn page(
    mut exercise: Exercise,
    table: Option<&str>,
    language: &str,
    session: &LabSession,
) -> Result<Value> {
    let study_file = exercise.study_file(table)?;
    let command = exercise.study(table)?.command;
    if session.is_draft {
        exercise = as_draft(exercise);
    }
    if session.is_glance {
        let first = vec!["first".to_owned()];
        exercise.options.insert("figures".to_owned(), first);
    }
    let mut study = exercise.study(table)?;
    study.command.clone_from(&command);
    let report = conjugate::host::run_page(&study, language, session)?;
    let page = &report.pages[0];
    let files = report
        .files
        .iter()
        .map(|(path, bytes)| (path.to_string_lossy(), String::from_utf8_lossy(bytes)));
    let commands = page.blocks.iter().filter_map(|block| match block {
        Block::Warning(warning) => warning.command.as_deref(),
        _ => None,
    });
    Ok(json!({
        "files": BTreeMap::from_iter(files),
        "remedies": commands.map(remedy).collect::<Result<Vec<_>>>()?,
        "plot": plot(page),
        "command": command,
        "study": study_file,
    }))
}

/// What a warning's command asks for.
pub fn remedy(command: &str) -> Result<Exercise> {
    let mut words = shlex::split(command)
        .unwrap_or_default()
        .into_iter()
        .skip(2);
    let mut exercise = Exercise {
        model: words.next().unwrap_or_default(),
        ..Exercise::default()
    };
    while let Some(word) = words.next() {
        let Some(flag) = word.strip_prefix("--") else {
            continue;
        };
        let (name, joined) = flag
            .split_once('=')
            .map_or((flag, None), |(name, value)| (name, Some(value.to_owned())));
        let spec =
            keys::find(name).ok_or_else(|| Error::usage(format!("there is no option `{name}`")))?;
        let value = joined.or_else(|| {
            if spec.count == Count::Switch {
                None
            } else {
                words.next()
            }
        });
        exercise
            .options
            .entry(name.to_owned())
            .or_default()
            .push(value.unwrap_or_default());
    }
    Ok(exercise)
}

/// Where the data lie in the figure of a curve, so that a pointer can move them.
fn plot(page: &Page) -> Option<Value> {
    let chart = page.blocks.iter().find_map(|block| match block {
        Block::Figure(figure) if figure.name == "fit" => figure.frames.first()?.charts.first(),
        _ => None,
    })?;
    let is_plain =
        chart.title.is_none() && chart.x.scale == Scale::Linear && chart.y.scale == Scale::Linear;
    let [wide, narrow] = [Size::WIDE, Size::NARROW].map(|size| conjugate_chart::plot(chart, size));
    is_plain
        .then(|| json!({ "x": chart.x.range, "y": chart.y.range, "wide": wide, "narrow": narrow }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glance_at_many_groups_has_the_drafts_answer_from_fewer_comparisons() {
        let run = |job: &str, options: &str| {
            let mut session = LabSession::new(|_| {});
            let rows = "g,y,n\na,3,40\nb,9,40\nc,21,40\nd,6,40\ne,14,40\n";
            session.put("t.csv", rows.into());
            let command = format!("report fit beta-binomial --y y --trials n --group g {options}");
            let request = json!({
                "job": job,
                "language": "en",
                "exercise": remedy(&command).unwrap(),
                "table": "t.csv",
                "sharesData": false,
            });
            let reply = crate::reply(&request.to_string(), &mut session);
            let reply: Value = serde_json::from_str(&reply).unwrap();
            let file = |name: &str| reply["files"][name].as_str().unwrap();
            let (_, rest) = file("index.html").split_once("class=\"answer\"").unwrap();
            let results: Value = serde_json::from_str(file("results.json")).unwrap();
            let answer = rest.split_once("</div>").unwrap().0.to_owned();
            (answer, results["comparisons"].as_array().unwrap().len())
        };
        for (options, all) in [("--as-stated", 10), ("--pool", 10), ("--control b", 4)] {
            let (glance, draft) = (run("glance", options), run("draft", options));
            assert_eq!((glance.0, glance.1, draft.1), (draft.0, 4, all));
        }
    }
}
