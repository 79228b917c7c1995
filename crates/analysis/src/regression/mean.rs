//! `normal` with a noise model or a formula, which is a regression on no input.

use conjugate_formula::Formula;
use conjugate_study::values::NoiseKind;
use conjugate_study::{Analysis, keys};
use conjugate_world::{Result, World};

use super::request::Request;
use crate::job::Job;
use crate::outcome::Outcome;
use crate::plan::Plan;
use crate::rows::Role;
use crate::setup::Signature;

/// Whether this is `normal` with a noise model or a formula.
pub fn takes(analysis: &Analysis) -> bool {
    analysis.model == "normal" && (analysis.options.has("noise") || analysis.options.has("formula"))
}

pub fn run(analysis: &Analysis, world: &dyn World) -> Result<Outcome> {
    analysis.refuse(
        &["prior", "steps", "grid"],
        "normal cannot combine this with `noise` or `formula`",
    )?;
    let (plan, request) = &Plan::new(analysis, world, |options| {
        Ok(Request {
            degree: Some(0..=0),
            next: options
                .take(keys::NEXT)
                .or(options.has("noise").then_some(1.0)),
            noise: options.take(keys::NOISE),
            formula: options.take(keys::FORMULA),
            equals: options.take(keys::EQUALS),
            ..Request::default()
        })
    })?;
    if request.noise == Some(NoiseKind::Growing) {
        return Err(plan.blame(
            "noise",
            "growing noise needs a regression's input to grow with",
        ));
    }
    let formula = request
        .formula
        .as_deref()
        .and_then(|text| Formula::parse(text).ok());
    if formula.is_some_and(|formula| !formula.terms().is_empty() || formula.has_dot()) {
        return Err(plan.blame(
            "formula",
            "normal has only a mean, as in `I(after - before) ~ 1`; for terms, fit `regression`",
        ));
    }
    let signature = Signature {
        required: &[Role::Y],
        optional: &[],
        several_y: false,
        constants: &[],
    };
    super::model::solve(Job::new(plan, &signature)?, request)
}
