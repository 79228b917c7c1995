//! Makes a warning's remedy one that can be run, and that asks as many of the user's questions as it can.

use conjugate_spec::Field::{self, *};
use conjugate_spec::Spec;
use conjugate_spec::values::Mark;

use crate::listing::Listing;
use crate::plan::Plan;
use crate::results::{Rank, Warning};
use crate::rules;

const QUESTIONS: [Field; 22] = [
    Above, Below, Derive, Compare, Best, Control, Equals, Next, Exceeds, Quantile, Steps,
    PredictAt, Predict, Invert, Unknowns, Select, Grid, Truth, Alphas, AlphaGrid, Simulate, Sets,
];

/// `listing` is that of the remedy's model.
pub fn settle(plan: &Plan<'_>, warning: &mut Warning, mut remedy: Spec, listing: &Listing) {
    let stated = plan.stated;
    let idle = Vec::from_iter(Field::ALL.iter().copied().filter(|&field| {
        remedy.model != stated.model
            && QUESTIONS.contains(&field)
            && !rules::spec::takes(listing, field)
    }));
    remedy = remedy.without(&idle);

    let is_allowed = |spec: &Spec| {
        let trial = Plan {
            moments: plan.moments.clone(),
            ..Plan::new(spec, &plan.tables, plan.context)
        };
        rules::spec::check(&trial, listing).is_ok()
    };
    let is_known = |mark: &Mark| match &mark.parameter {
        Some(name) => listing
            .parameters
            .iter()
            .any(|own| own.eq_ignore_ascii_case(name)),
        None => listing.parameters.len() == 1 && remedy.model == stated.model,
    };
    let (questions, is_family) = (
        &stated.questions,
        listing.entry.is_some() && !remedy.is_regression_on_nothing(),
    );
    let restorable = [
        (Above, questions.above.iter().all(is_known)),
        (Below, questions.below.iter().all(is_known)),
        (Next, true),
        (Exceeds, true),
        (
            Quantile,
            !remedy.has_extra_noise() && !remedy.assumptions.pool,
        ),
    ];
    for (field, _) in restorable
        .into_iter()
        .filter(|&(field, fits)| is_family && fits && stated.has(field))
    {
        let mut asking = remedy.clone();
        if asking.set(field, &stated.written(field)).is_ok() && is_allowed(&asking) {
            remedy = asking;
        }
    }
    if !is_allowed(&remedy) {
        return warning.withdraw_remedy();
    }
    let dropped = QUESTIONS
        .into_iter()
        .filter(|&field| stated.has(field) && !remedy.has(field));
    warning.dropped = dropped.map(|field| plan.name(field)).collect();
    warning.remedy = Some(Box::new(remedy));
    // Only the likely cause is worth giving up a question for, and only its message says so.
    if warning.rank == Rank::Symptom && !warning.dropped.is_empty() {
        warning.withdraw_remedy();
    }
}
