//! The command that a warning advises, as a change to the one that was run.

use conjugate_study::{Analysis, keys};

use crate::plan::DEFAULT_PRIOR;

/// What says where the rows are and how to read them, and so means the same to every model.
const HEADINGS_OF_DATA: [&str; 2] = ["Columns", "Reading the table"];

#[derive(Debug, Clone, Default)]
pub struct Remedy {
    model: Option<&'static str>,
    /// Each key with its new values. Without any, it is dropped.
    changes: Vec<(&'static str, Vec<String>)>,
}

impl Remedy {
    /// The same analysis, until [`with`](Self::with) or [`without`](Self::without) changes it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Another model of the same columns. Priors and questions belong to a model, so they go.
    pub fn model(name: &'static str) -> Self {
        Self {
            model: Some(name),
            changes: Vec::new(),
        }
    }

    /// Gives an option this value in place of its own. A switch takes `""`.
    pub fn with(mut self, key: &'static str, value: impl ToString) -> Self {
        self.changes.push((key, vec![value.to_string()]));
        self
    }

    pub fn without(mut self, keys: &[&'static str]) -> Self {
        self.changes
            .extend(keys.iter().map(|&key| (key, Vec::new())));
        self
    }

    /// The whole argument list after `report`. Trying it must not replace a saved fit, so it saves
    /// none. `None` if it would have to resume statistics that were gathered for another model.
    pub(crate) fn arguments(&self, analysis: &Analysis) -> Option<Vec<String>> {
        let is_harmless = |(key, values): &(&str, Vec<String>)| {
            let is_question = keys::find(key).is_some_and(|spec| spec.heading == "Questions");
            is_question
                || keys::PRIOR_KEYS.contains(key)
                || values.is_empty() && !analysis.options.has(key)
        };
        let keeps_statistics = self.model.is_none() && self.changes.iter().all(is_harmless);
        if analysis.options.has("resume") && !keeps_statistics {
            return None;
        }
        let path = |path: &std::path::Path| analysis.path(path).to_str().map(str::to_owned);
        let mut words = vec![
            "fit".to_owned(),
            self.model.unwrap_or(&analysis.model).to_owned(),
        ];
        for table in &analysis.data {
            let table = path(table)?;
            let looks_like_flag = table.starts_with('-') && table != "-";
            words.push(format!(
                "{}{table}",
                if looks_like_flag { "./" } else { "" }
            ));
        }
        for spec in keys::ANALYSIS {
            let is_kept = !["save", "figures"].contains(&spec.name)
                && (self.model.is_none()
                    || HEADINGS_OF_DATA.contains(&spec.heading)
                    || spec.name == "level");
            let change = self.changes.iter().rfind(|(key, _)| *key == spec.name);
            let values: Vec<String> = match change {
                // Left unsaid, the prior would be the saved fit's again.
                Some(("prior", values)) if values.is_empty() && analysis.options.has("resume") => {
                    vec![DEFAULT_PRIOR.to_owned()]
                }
                Some((_, values)) => values.clone(),
                None if is_kept => (analysis.options.written(spec).iter())
                    .map(|value| match spec.is_path() {
                        true => path(value.as_ref()),
                        false => value.to_str().map(str::to_owned),
                    })
                    .collect::<Option<_>>()?,
                None => continue,
            };
            words.extend(spec.flags(&values));
        }
        Some(words)
    }
}
