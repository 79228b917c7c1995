//! When the stated model fails a check, answers with one that does not.
//!
//! A remedy that asks the same question is applied. One that changes the question is only fitted, so
//! that its result can stand beside the answer.

use conjugate_spec::{Field, Spec};
use conjugate_world::Result;

use crate::outcome::Outcome;
use crate::results::{Alternative, Brief, Fault, Mending, OtherModel, Rank, Repair, Warning};

/// Each repaired model is checked in its turn, and may need another random term.
const MOST_REPAIRS: usize = 3;

/// With any of these, the user has chosen the model, or its rows are not at hand.
const CHOICES: [Field; 5] = [
    Field::AsStated,
    Field::Prior,
    Field::Known,
    Field::Noise,
    Field::Resume,
];

/// Fits a spec, exactly as it stands, to the same tables.
pub type Refit<'a> = &'a dyn Fn(&Spec) -> Result<Outcome>;

/// The outcome that gives the answer, in place of the `stated` one.
pub fn repaired(stated: Outcome, refit: Refit<'_>) -> Outcome {
    let (mut outcome, mut first, mut mended) = (stated, None, Vec::<Warning>::new());
    for _ in 0..MOST_REPAIRS {
        let Some((code, next)) = repair(&mut outcome, refit) else {
            break;
        };
        mended.extend(
            outcome
                .results
                .warnings
                .iter()
                .filter(|one| one.code == code)
                .cloned(),
        );
        first.get_or_insert(std::mem::replace(&mut outcome, next));
    }
    let Some(mut first) = first else {
        return outcome;
    };
    outcome.results.repair = Some(Repair {
        model: other_model(mended[0].code, &outcome),
        as_stated: Brief::of(&first.results),
    });
    let spec = outcome.spec.clone();
    let mended = mended.into_iter().map(|one| Warning {
        rank: Rank::Repaired,
        ..one.advising(spec.clone())
    });
    outcome.results.warnings.splice(..0, mended);
    outcome.to_save = first.to_save.take();
    outcome.as_stated = Some(Box::new(first));
    outcome
}

/// The code of the likeliest fault that can be repaired, and the outcome without it.
fn repair(outcome: &mut Outcome, refit: Refit<'_>) -> Option<(&'static str, Outcome)> {
    if CHOICES.iter().any(|&field| outcome.spec.has(field)) {
        return None;
    }
    let all = &outcome.results.warnings;
    // These faults trip the other checks, whose repairs would only hide them.
    let is_explained = |warning: &Warning| {
        all.iter().any(|other| {
            matches!(
                other.fault,
                Some(Fault::Confounded | Fault::WrongCurve | Fault::StrayRows)
            ) && warning.fault.is_some_and(|own| other.fault < Some(own))
                && (other.group.is_none() || other.group == warning.group)
        })
    };
    let mut repairs = Vec::from_iter(all.iter().filter(|one| {
        one.mending == Mending::Repair && one.dropped.is_empty() && !is_explained(one)
    }));
    repairs.sort_by_key(|one| (one.fault.is_none(), one.fault));
    repairs.dedup_by_key(|one| one.code);
    let repairs = Vec::from_iter(
        repairs
            .into_iter()
            .filter_map(|one| Some((one.code, one.remedy.clone()?))),
    );
    repairs.into_iter().find_map(|(code, remedy)| {
        let next = attempt(outcome, code, &remedy, refit)?;
        // A column with empty cells would cost rows, and a group may have too few for the new model.
        (next.results.rows == outcome.results.rows).then_some((code, next))
    })
}

/// Adds the result of the first remedy that changes the question, if a doubt has one.
pub fn add_alternative(outcome: &mut Outcome, refit: Refit<'_>) {
    let mut all = outcome
        .results
        .warnings
        .iter()
        .filter(|_| !outcome.spec.assumptions.as_stated);
    let found = all.find(|one| one.rank == Rank::Cause && one.mending == Mending::Alternative);
    let Some((code, remedy)) = found.and_then(|one| Some((one.code, one.remedy.clone()?))) else {
        return;
    };
    if let Some(other) = attempt(outcome, code, &remedy, refit) {
        let other = repaired(other, refit);
        outcome.results.alternative = Some(Alternative {
            model: other_model(code, &other),
            results: Brief::of(&other.results),
        });
        outcome.alternative = Some(Box::new(other));
    }
}

/// Fits the `remedy` of the warnings with this `code`. If that fails, they no longer advise it.
fn attempt(outcome: &mut Outcome, code: &str, remedy: &Spec, refit: Refit<'_>) -> Option<Outcome> {
    let fitted = refit(remedy)
        .ok()
        .filter(|other| !other.results.fails_grid_check());
    if fitted.is_none() {
        let alike = outcome
            .results
            .warnings_mut()
            .filter(|one| one.code == code);
        alike.for_each(Warning::withdraw_remedy);
    }
    fitted
}

fn other_model(code: &'static str, outcome: &Outcome) -> OtherModel {
    OtherModel {
        code,
        model: outcome.spec.model.clone(),
        options: Vec::new(),
        spec: Box::new(outcome.spec.clone()),
    }
}
