//! The rules that depend on a regression's inputs, terms and prior.

use conjugate_formula::Formula as Parsed;
use conjugate_spec::Field::{self, *};
use conjugate_spec::values::NoiseKind;
use conjugate_world::Result;

use super::refuse::{beside_formula, refuse};
use crate::plan::Plan;
use crate::regression::prior::{Assumptions, Weights};
use crate::rows::Role;
use crate::setup::{Features, Setup};

/// The fields that need the regression to have exactly one input.
pub const OF_SINGLE_INPUT: [Field; 6] = [PredictAt, Invert, Unknowns, Truth, Simulate, Sets];

pub fn check(
    plan: &Plan<'_>,
    setup: &Setup,
    features: &Features,
    formula: Option<&Parsed>,
    assumptions: &Assumptions,
) -> Result<()> {
    terms(plan, setup, features, formula)?;
    let has_terms = formula.is_some_and(|formula| !formula.random_terms().is_empty());
    if plan.spec.is_generalized() {
        generalized(plan, formula, has_terms)?;
    }
    let is_multilevel = has_terms || plan.spec.has_extra_noise() && !plan.spec.has_link();
    if is_multilevel {
        multilevel(plan, assumptions)?;
    } else if assumptions.spread.is_some() {
        return Err(plan.blame(
            Prior,
            "spread= is a prior on the sd between groups, so it needs a random term or extra noise",
        ));
    }
    questions(plan, setup, formula, is_multilevel)?;
    prior(plan, features, assumptions.weights)
}

fn generalized(plan: &Plan<'_>, formula: Option<&Parsed>, has_random_terms: bool) -> Result<()> {
    let (model, has_link) = (&plan.spec.model, plan.spec.has_link());
    let cause = format!(
        "{model} cannot take random terms such as (1 | g); make g a factor, or sum each g's rows and allow for their scatter with {} extra",
        plan.name(Noise)
    );
    refuse(plan, has_link && has_random_terms, &[Formula], &cause)?;
    let is_computed = formula.is_some_and(|formula| formula.response().variable().is_none());
    let cause = format!(
        "the response of {model} must be a column as it is, since the model has its own link"
    );
    refuse(plan, has_link && is_computed, &[Formula, Y], &cause)?;
    let highest = if model == "logistic" {
        1.0
    } else {
        f64::INFINITY
    };
    let is_unreachable = plan
        .spec
        .questions
        .invert
        .iter()
        .any(|&value| value <= 0.0 || value >= highest);
    let cause = if model == "logistic" {
        "a probability must be above 0 and below 1"
    } else {
        "a rate must be above 0"
    };
    refuse(plan, has_link && is_unreachable, &[Invert], cause)?;
    let is_fraction = plan
        .spec
        .questions
        .next
        .is_some_and(|next| next.fract() != 0.0);
    refuse(
        plan,
        model == "logistic" && is_fraction,
        &[Next],
        "this must be a whole number of trials",
    )?;
    let has_points = plan.spec.has(Predict) || plan.spec.has(PredictAt);
    refuse(
        plan,
        has_link && !has_points,
        &[Next],
        "this is the size of a new row, so it goes with `predict` or `predict-at`",
    )
}

/// With random terms, or with the one that extra noise gives each row.
fn multilevel(plan: &Plan<'_>, assumptions: &Assumptions) -> Result<()> {
    let is_extra = plan.spec.has_extra_noise();
    refuse(
        plan,
        !is_extra,
        &[Noise],
        "random terms cannot be combined with this noise",
    )?;
    let cause = format!(
        "noise can be extra only to known errors, so give them with {}; otherwise all of the noise is learned already",
        plan.name(Sigma)
    );
    refuse(plan, assumptions.sigma.is_none(), &[Noise], &cause)?;
    let of_one_level = [
        Select,
        Invert,
        Unknowns,
        Standardized,
        Truth,
        Sets,
        Covered,
        Gap,
        AlphaGrid,
        SigmaGrid,
    ];
    refuse(
        plan,
        true,
        &of_one_level,
        "this cannot be combined with random terms or extra noise",
    )?;
    let cause =
        "a Bayes factor needs a proper prior on the weight, such as `slopes ~ normal(0, 2.5)`";
    refuse(plan, plan.statements().is_empty(), &[Equals], cause)?;
    let cause = "a mixed model needs rows, since its prior is about their groups; with them, the figure `prior-predictive` draws that prior";
    refuse(plan, plan.has_no_data(), &[Prior], cause)?;
    let is_fixed = matches!(
        assumptions.weights,
        Weights::Flat
            | Weights::Independent
            | Weights::Normal { .. }
            | Weights::NormalInverseGamma { .. }
    );
    let cause = "with random terms or extra noise, use the default prior, NAME ~ DISTRIBUTION, or one with alpha=";
    refuse(plan, !is_fixed, &[Prior], cause)
}

fn terms(
    plan: &Plan<'_>,
    setup: &Setup,
    features: &Features,
    formula: Option<&Parsed>,
) -> Result<()> {
    let spec = &plan.spec;
    let Some(formula) = formula else {
        let has_none = features.degrees.0 == 0 && !features.intercept;
        if has_none {
            return Err(plan.blame(
                Degree,
                "without an intercept, degree 0 has no features; start at 1",
            ));
        }
        refuse(
            plan,
            features.is_polynomial(),
            &[Range],
            "a polynomial has no range; see `center` and `scale`",
        )?;
        return refuse(
            plan,
            !features.is_polynomial(),
            &[Center, Scale],
            "only a polynomial has this; see `range`",
        );
    };
    refuse(
        plan,
        formula.splines().next().is_none(),
        &[Range],
        "only a formula's spline() has a range",
    )?;
    // Where columns are named, the formula is the one that they stand for.
    let is_shorthand = spec.has(X) || spec.has(Y);
    beside_formula(plan, !is_shorthand)?;
    let cause = match setup.labels.first() {
        Some(name) => format!("`{name}` holds labels, so say this in a `formula`"),
        None => {
            "with this model, this noise or arithmetic on the response, say this in a `formula`"
                .to_owned()
        }
    };
    refuse(plan, is_shorthand, &[Basis, Center, Scale], &cause)?;
    let is_one_degree = spec.terms.degree.as_ref().is_none_or(|range| {
        range.start() == range.end() && (*range.end() > 0 || setup.labels.is_empty())
    });
    refuse(
        plan,
        !is_one_degree,
        &[Degree],
        &(cause + ", and compare its terms with `select`"),
    )
}

fn questions(
    plan: &Plan<'_>,
    setup: &Setup,
    formula: Option<&Parsed>,
    is_multilevel: bool,
) -> Result<()> {
    let inputs = setup.names(Role::X).len();
    let cause = "this tests a mean, as in the formula `I(after - before) ~ 1`; to weigh a term, give it a prior as NAME ~ DISTRIBUTION, or use `select`";
    refuse(
        plan,
        inputs > 0 && plan.statements().is_empty(),
        &[Equals],
        cause,
    )?;
    refuse(
        plan,
        inputs > 1,
        &[PredictAt],
        "with several inputs, give a table with `predict`",
    )?;
    // A mixed model simulates its own rows, and any other simulates a curve in one input.
    let of_curve = |fields: &[Field]| {
        Vec::from_iter(
            fields
                .iter()
                .copied()
                .filter(|&field| field != Simulate || !is_multilevel),
        )
    };
    refuse(
        plan,
        inputs != 1,
        &of_curve(&OF_SINGLE_INPUT),
        "this needs a single input",
    )?;
    refuse(
        plan,
        formula.is_none(),
        &[Compare],
        "this needs an input that holds labels, or factor() in a formula",
    )?;
    refuse(
        plan,
        inputs == 0 && !setup.has(Role::Cluster),
        &[Predict],
        "there is no input to predict from",
    )?;
    refuse(
        plan,
        !setup.labels.is_empty(),
        &[PredictAt],
        "with labels, give a table with `predict`",
    )?;
    let has_noise_column = setup.has(Role::Sigma) || setup.has(Role::Precision);
    refuse(
        plan,
        has_noise_column,
        &[Simulate, Sets],
        "this needs one sigma for all rows",
    )?;
    refuse(
        plan,
        formula.is_some(),
        &of_curve(&[Truth, Simulate, Sets]),
        "this needs `x` and `y` in place of a formula",
    )?;

    let can_invert = formula.is_none_or(|formula| {
        let input = formula
            .curve()
            .and_then(|(quantity, _)| quantity.transform());
        formula.transform().is_some()
            && input.is_some_and(|input| !has_noise_column || input.is_identity())
    });
    let cause = "this needs a line, poly() or spline() in one input; each side may have a transform that can be undone, but an input with `sigma` or `precision` may not";
    refuse(plan, !can_invert, &[Invert, Unknowns], cause)?;
    let cause = "this needs one model, and `select` weighs many";
    refuse(plan, plan.spec.terms.select, &[Simulate, Sets], cause)
}

fn prior(plan: &Plan<'_>, features: &Features, weights: Weights) -> Result<()> {
    let has_no_alpha = matches!(
        weights,
        Weights::Flat | Weights::Zellner { .. } | Weights::Hierarchical | Weights::Independent
    );
    let cause = "this goes with a prior that has alpha=, or an empirical one";
    refuse(plan, has_no_alpha, &[FlatIntercept, Standardized], cause)?;
    if weights == Weights::Independent {
        independent(plan, features)?;
    }
    let learns_noise = plan.spec.assumptions.noise.is_some();
    let learns_prior = matches!(weights, Weights::Empirical { .. } | Weights::Hierarchical);
    let cause = "with `noise`, use the default prior or one with fixed values";
    refuse(plan, learns_noise && learns_prior, &[Prior], cause)?;

    let has_hyperparameter = learns_noise || weights == Weights::Hierarchical;
    let cause = "this cannot be combined with `noise` or a hierarchical prior";
    refuse(
        plan,
        has_hyperparameter,
        &[Simulate, Sets, AlphaGrid, SigmaGrid],
        cause,
    )?;

    // The degrees may be a saved fit's, so they are blamed even where the spec does not give them.
    match features.degrees.0 < features.degrees.1 {
        true if plan.spec.terms.select => {
            Err(plan.blame(Degree, "give one degree: `select` chooses among its terms"))
        }
        true if has_hyperparameter => Err(plan.blame(
            Degree,
            "give one degree: they are not compared under `noise` or a hierarchical prior",
        )),
        is_range => refuse(
            plan,
            !is_range,
            &[Alphas],
            "this compares degrees, so `degree` must be a range",
        ),
    }
}

/// With a prior that is given as `NAME ~ DISTRIBUTION`.
fn independent(plan: &Plan<'_>, features: &Features) -> Result<()> {
    let cause = "this cannot be combined with a prior that is given as NAME ~ DISTRIBUTION";
    let is_serial_or_growing = matches!(
        plan.spec.assumptions.noise,
        Some(NoiseKind::Ar1 | NoiseKind::Growing)
    );
    if is_serial_or_growing {
        return Err(plan.blame(Noise, cause));
    }
    refuse(plan, true, &[Simulate, Sets, AlphaGrid, SigmaGrid], cause)?;
    let cause = format!("{cause}; fit each model by itself, and compare their log evidences");
    refuse(plan, true, &[Select], &cause)?;
    match features.degrees.0 < features.degrees.1 {
        true => Err(plan.blame(Degree, cause)),
        false => Ok(()),
    }
}
