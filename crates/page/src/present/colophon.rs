//! What made a page: files and their hashes, rows, model, prior and version.

use conjugate_analysis::Subject;
use conjugate_spec::public_path;

use super::digits;
use super::regression::naming;
use super::scene::Scene;
use crate::document::Block;
use crate::words::say;

pub fn block(scenes: &[Scene<'_>], command: &str) -> Block {
    let mut facts = Vec::new();
    for scene in scenes {
        let (words, outcome) = (scene.words, scene.outcome);
        let sources = outcome.sources.iter().map(|source| {
            (
                "fact-data",
                format!(
                    "{} (SHA-256 {})",
                    public_path(source.name.as_ref()).display(),
                    source.sha256
                ),
            )
        });
        let known = outcome
            .setup
            .known
            .iter()
            .map(|(key, value)| format!(", {key} = {}", digits::given(*value)));
        let model = format!("{}{}", scene.outcome.spec.model, known.collect::<String>());
        let own = sources.chain([
            ("fact-rows", outcome.results.rows.to_string()),
            ("fact-model", model),
            ("fact-prior", prior(scene)),
        ]);
        let own = own.map(|(key, value)| (say!(words, key), value));
        if scenes.len() == 1 {
            facts.extend(own);
        } else {
            let each = own.map(|(name, value)| say!(words, "about", subject = name, text = value));
            facts.push((scene.title(), each.collect::<Vec<_>>().join(". ")));
        }
    }
    facts.push((
        say!(scenes[0].words, "fact-version"),
        format!("Conjugate {}", env!("CARGO_PKG_VERSION")),
    ));
    Block::Colophon {
        facts,
        command: command.to_owned(),
    }
}

pub fn prior(scene: &Scene<'_>) -> String {
    if let Some(pool) = &scene.outcome.results.pool {
        return say!(
            scene.words,
            "prior-pooled",
            prior = scene.belief(&pool.prior)
        );
    }
    // A group without events has a prior of its own, which is not the analysis's.
    let is_stand_in = |subject: &Subject<'_>| matches!(subject, Subject::Family(family) if family.inference.parameters[0].bound.is_some());
    let subjects = scene.outcome.subjects().map(|(_, subject)| subject);
    match subjects.min_by_key(is_stand_in) {
        None => String::new(),
        Some(Subject::Family(family)) if !family.results.components.is_empty() => {
            let terms = family.results.components.iter().map(|one| {
                format!(
                    "{} × {}",
                    digits::brief(one.prior_weight),
                    scene.belief(&one.prior)
                )
            });
            terms.collect::<Vec<_>>().join(" + ")
        }
        Some(Subject::Family(family)) => scene.belief(&family.inference.prior),
        Some(Subject::Hypotheses(inference)) => {
            let each = inference
                .hypotheses
                .iter()
                .map(|own| format!("{} = {}", scene.label(&own.name), digits::brief(own.prior)));
            Vec::from_iter(each).join(", ")
        }
        Some(Subject::Regression(regression))
            if !regression.inference.prior.statements.is_empty() =>
        {
            scene.belief(&regression.inference.prior)
        }
        Some(Subject::Regression(regression)) => naming::prior(
            scene,
            &regression.inference.prior,
            regression.results.layout,
        ),
    }
}
