//! The rules that a spec must keep, whatever its tables hold.

use conjugate_pooling::Pooled;
use conjugate_spec::Field::{self, *};
use conjugate_spec::Spec;
use conjugate_spec::prior::Law;
use conjugate_spec::values::NoiseKind;
use conjugate_table::Kind;
use conjugate_world::Result;

use super::refuse::{beside_formula, refuse};
use crate::family::extra;
use crate::listing::{BAYES_TABLE, Listing};
use crate::plan::Plan;
use crate::questions::derive;
use crate::rows::Role;
use crate::setup::{NO_SPLIT, TIMED_MODELS};

const OF_FAMILIES: &[Field] = &[Categories, Exceeds, Quantile, Steps, Split, Grid];
const OF_REGRESSION: &[Field] = &[
    Formula,
    Compare,
    Degree,
    Basis,
    Center,
    Scale,
    Range,
    NoIntercept,
    FlatIntercept,
    Standardized,
    Select,
    PredictAt,
    Predict,
    Invert,
    Replicates,
    Unknowns,
    Truth,
    Alphas,
    AlphaGrid,
    SigmaGrid,
    Sets,
    Covered,
    Gap,
];

/// What only a regression with normal noise can take.
const OF_LINEAR: &[Field] = &[
    Sigma,
    Precision,
    Known,
    Select,
    FlatIntercept,
    Standardized,
    Unknowns,
    Replicates,
    Truth,
    Alphas,
    AlphaGrid,
    SigmaGrid,
    Simulate,
    Sets,
    Covered,
    Gap,
];

/// All that named hypotheses have any use for.
const OF_BAYES_TABLE: &[Field] = &[
    Y, Weight, Where, Given, Prior, Steps, AsStated, Encoding, Sheet, Delimiter, Decimal, Missing,
    DateFormat, NoHeader, FirstLine, LastLine, Save, Resume,
];

/// Whether a model has any use for a field.
pub fn takes(listing: &Listing, field: Field) -> bool {
    let signature = &listing.signature;
    let has =
        |role| signature.required.contains(&role) || signature.optional().any(|own| own == role);
    match field {
        _ if listing.name == BAYES_TABLE => OF_BAYES_TABLE.contains(&field),
        _ if Spec::new(listing.name).has_link()
            && [OF_LINEAR, &[Save, Resume, Basis, Center, Scale]]
                .concat()
                .contains(&field) =>
        {
            false
        }
        Event => has(Role::Censored),
        Known => !signature.constants.is_empty(),
        Categories | Split => listing.y_kind == Kind::Label,
        Time => TIMED_MODELS.contains(&listing.name),
        Pool | NoPool => Pooled::PAIRS.contains(&listing.name),
        Noise | Formula if listing.name == "normal" => true,
        Noise => listing.entry.is_none() || extra::PAIRS.contains(&listing.name),
        _ => match Role::ALL.into_iter().find(|role| role.field() == field) {
            Some(role) => has(role),
            None if listing.entry.is_some() => !OF_REGRESSION.contains(&field),
            None => !OF_FAMILIES.contains(&field),
        },
    }
}

pub fn check(plan: &Plan<'_>, listing: &Listing) -> Result<()> {
    let spec = &plan.spec;
    if plan.has_no_data() && !plan.has_prior() {
        let cause = format!(
            "there is nothing to fit: name a table or a saved fit to resume, or type the numbers with {}",
            plan.name(Given)
        );
        return Err(plan.context.spelling.blame("data", &cause));
    }
    let no_use = format!("{} has no use for this option", spec.model);
    let is_mixed = !spec.assumptions.prior.keyed.is_empty() && !plan.statements().is_empty();
    refuse(
        plan,
        is_mixed,
        &[Prior],
        "give the prior by its keys or as NAME ~ DISTRIBUTION, not both",
    )?;
    if listing.name == BAYES_TABLE {
        let idle = Vec::from_iter(
            Field::ALL
                .iter()
                .copied()
                .filter(|&field| !takes(listing, field)),
        );
        refuse(plan, true, &idle, &no_use)?;
    } else if spec.is_regression_on_nothing() {
        regression_on_nothing(plan, &no_use)?;
        regression(plan)?;
    } else if listing.entry.is_some() {
        refuse(plan, true, OF_REGRESSION, &no_use)?;
        family(plan, listing, &no_use)?;
    } else {
        refuse(plan, true, OF_FAMILIES, &no_use)?;
        regression(plan)?;
    }

    refuse(
        plan,
        spec.assumptions.no_pool,
        &[Pool],
        "give `pool` or `no-pool`, not both",
    )?;
    refuse(
        plan,
        spec.has(Event),
        &[Censored],
        "give `censored` or `event`, not both",
    )?;
    let cause = format!("only {} use a time", TIMED_MODELS.join(", "));
    refuse(plan, !takes(listing, Time), &[Time], &cause)?;
    let cause = format!(
        "the models that can be pooled are {}, each with independent noise",
        Pooled::PAIRS.join(", ")
    );
    refuse(
        plan,
        !takes(listing, Pool) || spec.is_regression_on_nothing(),
        &[Pool],
        &cause,
    )?;
    refuse(
        plan,
        spec.assumptions.pool,
        &[Equals, Steps, Grid],
        "this cannot be combined with `pool`",
    )?;
    derive::check(plan)
}

fn family(plan: &Plan<'_>, listing: &Listing, no_use: &str) -> Result<()> {
    let (spec, has_labels) = (&plan.spec, listing.y_kind == Kind::Label);
    refuse(
        plan,
        !has_labels,
        &[Categories, Split],
        "only dirichlet-categorical takes this",
    )?;
    refuse(plan, has_labels, &[Simulate], no_use)?;
    let is_discrete = plan
        .statements()
        .iter()
        .any(|one| matches!(one.law, Law::Discrete(_)));
    refuse(
        plan,
        is_discrete,
        &[Group, Pool, Noise, Grid],
        "this cannot be combined with a discrete prior",
    )?;
    refuse(plan, !takes(listing, Noise), &[Noise], no_use)?;
    let cause = format!("the only noise that {} can learn is `extra`", spec.model);
    refuse(plan, !spec.has_extra_noise(), &[Noise], &cause)?;
    let cause = "this cannot be combined with extra noise";
    refuse(
        plan,
        spec.has_extra_noise(),
        &[Pool, Equals, Steps, Grid],
        cause,
    )?;
    refuse(
        plan,
        !spec.assumptions.pool,
        &[Simulate],
        "a family has no use for this option without `pool`",
    )?;
    let has_lists = spec
        .reading
        .split
        .as_ref()
        .is_some_and(|separator| separator != NO_SPLIT);
    refuse(
        plan,
        has_lists,
        &[Steps, Grid],
        "this cannot be combined with `split`",
    )
}

/// `normal` with a noise model or a formula.
fn regression_on_nothing(plan: &Plan<'_>, no_use: &str) -> Result<()> {
    refuse(
        plan,
        true,
        &[Steps, Grid],
        "normal cannot combine this with `noise` or `formula`",
    )?;
    let cause = "with `noise` or `formula`, give normal its prior as NAME ~ DISTRIBUTION";
    refuse(plan, !plan.prior().is_empty(), &[Prior], cause)?;
    let of_terms = OF_REGRESSION.iter().filter(|field| **field != Formula);
    let idle = Vec::from_iter(of_terms.chain(OF_FAMILIES).chain([&Simulate]).copied());
    refuse(plan, true, &idle, no_use)?;
    let cause = "normal learns all of its noise already; for known errors, fit `normal-normal`";
    refuse(plan, plan.spec.has_extra_noise(), &[Noise], cause)?;
    let grows = plan.spec.assumptions.noise == Some(NoiseKind::Growing);
    refuse(
        plan,
        grows,
        &[Noise],
        "growing noise needs a regression's input to grow with",
    )?;
    let formula = plan
        .spec
        .columns
        .formula
        .as_deref()
        .and_then(|text| conjugate_formula::Formula::parse(text).ok());
    let has_terms = formula.is_some_and(|formula| !formula.terms().is_empty() || formula.has_dot());
    let cause =
        "normal has only a mean, as in `I(after - before) ~ 1`; for terms, fit `regression`";
    refuse(plan, has_terms, &[Formula], cause)
}

fn regression(plan: &Plan<'_>) -> Result<()> {
    let (spec, noise) = (&plan.spec, plan.spec.assumptions.noise);
    beside_formula(plan, spec.has(Formula))?;
    if spec.is_generalized() {
        return generalized(plan);
    }

    let is_laid_out = spec.assumptions.flat_intercept || spec.assumptions.standardized;
    let cause = "this needs a prior on the weights as they are";
    refuse(
        plan,
        is_laid_out,
        &[Simulate, Sets, AlphaGrid, SigmaGrid],
        cause,
    )?;
    let cause = "`alpha-grid` and `sigma-grid` go together";
    refuse(
        plan,
        spec.has(AlphaGrid) != spec.has(SigmaGrid),
        &[AlphaGrid, SigmaGrid],
        cause,
    )?;
    refuse(
        plan,
        !spec.has(Simulate),
        &[Covered, Gap],
        "this goes with `simulate`",
    )?;
    refuse(
        plan,
        spec.has(Simulate),
        &[Sets],
        "give `sets` or `simulate`, not both",
    )?;
    let inverts = spec.has(Invert) || spec.has(Unknowns);
    refuse(
        plan,
        !inverts,
        &[Replicates],
        "this goes with `invert` or `unknowns`",
    )?;

    refuse(
        plan,
        noise.is_some(),
        &[Select],
        "this cannot be combined with `noise`",
    )?;
    let cause = "this says what the noise is, and `noise` would learn it; give one of them";
    refuse(
        plan,
        noise.is_some() && !spec.has_extra_noise(),
        &[Sigma, Precision],
        cause,
    )?;
    let cause =
        "under extra noise each row has an effect of its own, so every row must be read, once";
    refuse(plan, spec.has_extra_noise(), &[Weight, Save, Resume], cause)?;
    refuse(
        plan,
        noise == Some(NoiseKind::Ar1),
        &[Weight],
        "AR(1) noise needs each row once",
    )?;
    let cause = "growing noise has no sufficient statistic to store";
    refuse(
        plan,
        noise == Some(NoiseKind::Growing),
        &[Save, Resume],
        cause,
    )
}

/// `logistic`, `poisson` and heavy noise.
fn generalized(plan: &Plan<'_>) -> Result<()> {
    let spec = &plan.spec;
    let name = if spec.has_link() {
        &spec.model
    } else {
        "a regression with heavy noise"
    };
    refuse(
        plan,
        true,
        OF_LINEAR,
        &format!("{name} has no use for this option"),
    )?;
    refuse(
        plan,
        !plan.prior().is_empty(),
        &[Prior],
        &format!(
            "{name} takes its prior as NAME ~ DISTRIBUTION, such as `slopes ~ normal(0, 2.5)`"
        ),
    )?;
    let cause =
        "a Bayes factor needs a proper prior on the weight, such as `slopes ~ normal(0, 2.5)`";
    refuse(plan, plan.statements().is_empty(), &[Equals], cause)?;
    refuse(
        plan,
        true,
        &[Save, Resume],
        &format!("{name} has no sufficient statistic to store"),
    )?;
    let cause = format!("the only noise that {name} can learn is `extra`");
    refuse(
        plan,
        spec.has_link() && !spec.has_extra_noise(),
        &[Noise],
        &cause,
    )?;
    let cause = format!(
        "a single yes or no cannot vary more than its probability says; give counts with {}",
        plan.name(Trials)
    );
    refuse(
        plan,
        spec.model == "logistic" && !spec.has(Trials),
        &[Noise],
        &cause,
    )
}
