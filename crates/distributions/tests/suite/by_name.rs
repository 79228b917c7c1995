//! Pairs and parameters chosen by name, and what a model says of its prior.

use conjugate_distributions::*;
use statrs::distribution::{Discrete, Poisson};

use crate::catalogue::Case;
use crate::support::{Outcome, assert_relative};

/// How a typed datum is spelled at run time.
pub trait Spelled: Clone {
    fn spelled(self) -> Observation;
}

macro_rules! spelled {
    ($($variant:ident($type:ty)),+) => {$(
        impl Spelled for $type {
            fn spelled(self) -> Observation {
                Observation::$variant(self)
            }
        }
    )+};
}

spelled! {
    Value(f64), Outcome(bool), Trials(Trials), Count(Count), Lifetime(Lifetime),
    Measurement(Measurement), Category(usize), Counts(Vec<f64>)
}

pub fn answers_the_same_as_any_pair<C>(case: &Case<C>) -> Outcome
where
    C: Conjugate<Datum: Spelled, Belief: Into<AnyBelief>, Stats: Into<AnyStats>> + Into<AnyPair>,
{
    let (typed, pair): (_, AnyPair) = (case.fitted()?, case.pair.clone().into());
    let prior = pair.prior_from_keys(&case.priors[0].hyperparameters())?;
    assert_eq!(prior.family(), pair.belief_family());
    let mut any = Model::new(pair.clone(), prior);
    any.observe_all(case.data.iter().cloned().map(Spelled::spelled))?;
    assert_eq!(any.posterior()?, typed.posterior()?.into());
    assert_eq!(any.ln_evidence()?, typed.ln_evidence()?);
    assert_eq!(any.data_weight()?, typed.data_weight()?);
    assert_eq!(any.conflict_p_value(), typed.conflict_p_value());
    assert_eq!(any.mle(), typed.mle());
    assert_eq!(
        format!("{:?}", any.under_default_prior().predictives(1.0)),
        format!("{:?}", typed.under_default_prior().predictives(1.0))
    );

    let saved = serde_json::to_value(typed.stats())?;
    assert_eq!(serde_json::to_value(any.stats())?, saved);
    assert_eq!(&pair.deserialize_stats(&saved)?, any.stats());
    assert_eq!(&serde_json::from_value::<AnyStats>(saved)?, any.stats());
    for (datum, named) in &case.impossible {
        let error = any.observe(datum.clone().spelled()).unwrap_err();
        assert!(error.message().contains(named), "{error}");
    }
    Ok(())
}

#[test]
fn every_listed_name_makes_the_pair_of_that_name() -> Outcome {
    for name in AnyPair::names() {
        let constants = Vec::from_iter(AnyPair::constants(name)?.iter().map(|&key| (key, 3.0)));
        assert_eq!(AnyPair::named(name, &constants)?.name(), name);
    }
    assert_eq!(
        AnyPair::named("gamma-pareto", &[("minimum", 2.0)])?,
        GammaPareto::new(2.0)?.into()
    );
    Ok(())
}

#[test]
fn a_wrong_name_or_constant_is_named() {
    let refusal = |name, constants| AnyPair::named(name, constants).unwrap_err().to_string();
    assert!(refusal("poisson", &[]).contains("the models are beta-bernoulli, "));
    assert!(refusal("gamma-gamma", &[]).contains("needs shape="));
    assert!(refusal("normal", &[("sigma", 1.0)]).contains("no constant `sigma`"));
    assert!(refusal("gamma-gamma", &[("shape", 1.0), ("shape", 2.0)]).contains("twice"));
    assert!(refusal("dirichlet-categorical", &[("categories", 2.5)]).contains("2.5"));
}

#[test]
fn parts_of_another_kind_are_refused_and_change_nothing() -> Outcome {
    let mut model = Model::with_default_prior(AnyPair::named("gamma-poisson", &[])?);
    let stray = [Observation::Value(2.0), Observation::Outcome(true)];
    assert_eq!(model.observe_all(stray).unwrap_err().index(), Some(1));
    assert!(model.observe(true).is_err());
    assert_eq!(model.stats(), &AnyStats::Empty);

    model.observe(2.0)?;
    let trials = BetaBinomial.summarize([(1, 2)])?.into();
    assert_eq!(
        model.merge(&trials).unwrap_err().kind(),
        ErrorKind::Mismatch
    );
    let under_beta = model.under(AnyBelief::from(Beta::new(1.0, 1.0)?));
    assert_eq!(
        under_beta.posterior().unwrap_err().kind(),
        ErrorKind::Mismatch
    );
    assert_eq!(model.posterior()?, Gamma::new(2.5, 1.0)?.into());
    Ok(())
}

#[test]
fn a_parameter_is_found_by_its_name() -> Outcome {
    let mut model = Model::with_default_prior(NormalMeanVariance);
    model.observe_all([9.0, 10.0, 11.0])?;
    assert_eq!(model.parameter("mean")?.median(), 10.0);
    // σ² is inverse gamma with shape 1 and scale 1.
    assert_relative(model.parameter("sigma")?.cdf(1.0), (-1f64).exp(), 1e-14);
    let error = model.parameter("sd").unwrap_err();
    assert!(error.message().ends_with("the parameters are mean, sigma"));
    Ok(())
}

#[test]
fn the_plug_in_predictive_is_the_likelihood_at_its_peak() -> Outcome {
    let mut model = Model::new(GammaPoisson, Gamma::new(50.0, 1.0)?);
    assert!(model.plug_in_predictives(2.0)?.is_none());
    model.observe_all([3, 0, 4, 1])?;
    let plug_in = model.plug_in_predictives(2.0)?.ok_or("there is an MLE")?;
    for count in 0..12 {
        let expected = Poisson::new(4.0)?.pmf(count);
        assert_relative(plug_in[0].density(count as f64), expected, 1e-8);
    }
    Ok(())
}

#[test]
fn a_priors_strength_is_the_data_that_it_is_worth() -> Outcome {
    let strengths = [
        Model::new(GammaPoisson, Gamma::new(6.0, 2.5)?).prior_strength(),
        Model::new(NormalNormal::new(2.0)?, Normal::new(7.0, 0.5)?).prior_strength(),
        Model::new(
            DirichletCategorical::new(3)?,
            Dirichlet::new([1.0, 2.0, 4.0])?,
        )
        .prior_strength(),
    ];
    for (strength, expected) in strengths.into_iter().zip([2.5, 16.0, 7.0]) {
        assert_relative(strength.ok_or("each has one")?, expected, 1e-12);
    }
    assert_eq!(
        Model::with_default_prior(GammaPoisson).prior_strength(),
        None
    );
    Ok(())
}

#[test]
fn jeffreys_prior_on_the_log_odds_is_the_root_of_the_fisher_information_there() -> Outcome {
    let linked = Linked::new(Link::Logit, Beta::new(0.5, 0.5)?)?;
    for log_odds in [-6.0, -1.0, 0.0, 2.5_f64] {
        let information = log_odds.exp() / (1.0 + log_odds.exp()).powi(2);
        let expected = information.sqrt() / std::f64::consts::PI;
        assert_relative(linked.density(log_odds), expected, 1e-12);
    }
    assert!(Linked::new(Link::Logit, Gamma::new(1.0, 1.0)?).is_err());
    assert!(Linked::new(Link::Log, Normal::new(1.0, 1.0)?).is_err());
    Ok(())
}
