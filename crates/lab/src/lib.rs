//! Answers the requests of the lab's page. Both are JSON.

mod answer;
#[cfg(target_arch = "wasm32")]
mod browser;
mod catalogue;
mod link;
mod session;
mod suggest;
mod translation;

use conjugate_study::Exercise;
use conjugate_world::{Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};
pub use session::LabSession;
use translation::Translations;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Job {
    /// The words, models, options and lessons.
    Catalogue,
    /// How the table is read, and what could be asked of it.
    Survey,
    /// Whether every option is sound, whatever the data.
    Check,
    /// The answer and its main figure, with no other figure or table.
    Glance,
    /// The page without its grid check and its simulations.
    Draft,
    Full,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    job: Job,
    language: String,
    exercise: Exercise,
    /// The name of the file that holds the rows.
    table: Option<String>,
    /// Whether the user asked for a link that holds the data.
    shares_data: bool,
}

/// The reply to `request`. A failure has the one key `error`.
pub fn reply(request: &str, session: &mut LabSession) -> String {
    let failure = |message: String, excerpt: &[String]| json!({ "error": { "message": message, "excerpt": excerpt } });
    let request: Request = match serde_json::from_str(request) {
        Ok(request) => request,
        Err(error) => return failure(error.to_string(), &[]).to_string(),
    };
    let (language, table) = (request.language.clone(), request.table.clone());
    let reply = serve(request, session).unwrap_or_else(|error| {
        let translations = Translations::new(&language, session.built_in_templates());
        failure(translations.of(&error, table.as_deref()), error.excerpt())
    });
    reply.to_string()
}

fn serve(request: Request, session: &mut LabSession) -> Result<Value> {
    let Request {
        job,
        language,
        exercise,
        table,
        shares_data,
    } = request;
    let table = table.as_deref();
    session.is_draft = matches!(job, Job::Glance | Job::Draft);
    session.is_glance = matches!(job, Job::Glance);
    match job {
        Job::Catalogue => catalogue::all(&language, session),
        Job::Survey => suggest::survey(&exercise, table, &language, session),
        Job::Check => {
            conjugate_analysis::listing(&exercise.model).map_err(Error::usage)?;
            exercise.study(table).map(|_| json!({}))
        }
        Job::Glance | Job::Draft | Job::Full => {
            let mut reply = answer::page(exercise.clone(), table, &language, session)?;
            reply["link"] = match shares_data {
                true => link::with_data(exercise, table, &language, session)?,
                false => link::without_data(exercise, &language),
            };
            Ok(reply)
        }
    }
}
