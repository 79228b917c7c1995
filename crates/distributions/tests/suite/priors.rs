//! Priors from plain statements, improper priors, and the weight of the data.

use conjugate_distributions::*;

use crate::support::{Outcome, assert_near, assert_relative};

fn meets_its_statements<B: Elicit>() -> Outcome {
    for (mean, sd) in [(0.3, 0.1), (1e-6, 3e-6), (0.999, 1e-7)] {
        let belief = B::from_mean_sd(mean, sd)?;
        assert_relative(belief.mean().ok_or("no mean")?, mean, 1e-12);
        assert_relative(belief.sd().ok_or("no sd")?, sd, 1e-9);
    }
    for (lower, upper, mass) in [
        (0.2, 0.5, 0.9),
        (1e-9, 1e-7, 0.99),
        (0.001, 0.999, 0.5),
        (0.99, 0.9901, 0.95),
    ] {
        let interval = B::from_interval(lower, upper, mass)?.interval(mass)?;
        assert_relative(interval.lower, lower, 1e-9);
        assert_relative(interval.upper, upper, 1e-9);
    }
    for (lower, upper, mass) in [
        (0.5, 0.2, 0.9),
        (0.2, 0.2, 0.9),
        (0.2, 0.5, 90.0),
        (f64::NAN, 0.5, 0.9),
    ] {
        assert!(B::from_interval(lower, upper, mass).is_err());
    }
    assert!(B::from_mean_sd(0.3, 0.0).is_err());
    Ok(())
}

#[test]
fn every_elicited_prior_meets_its_statement() -> Outcome {
    meets_its_statements::<Beta>()?;
    meets_its_statements::<Gamma>()?;
    meets_its_statements::<InverseGamma>()?;
    meets_its_statements::<Normal>()?;
    meets_its_statements::<Pareto>()
}

#[test]
fn a_beta_cannot_be_wider_than_a_coin() {
    let error = Beta::from_mean_sd(0.5, 0.6).unwrap_err();
    assert_eq!(
        error.to_string(),
        "sd must be below 0.5 at this mean, but is 0.6"
    );
}

#[test]
fn a_prior_of_strength_six_gives_two_data_a_quarter_of_the_mean() -> Outcome {
    fn quarter<C: Conjugate>(pair: C, data: [impl IntoDatum<C::Datum>; 2]) -> Outcome {
        let mut model = Model::new(
            pair.clone(),
            pair.prior_from_keys(&[("strength", 6.0), ("mean", 0.2)])?,
        );
        model.observe_all(data)?;
        assert_near(model.data_weight()?, 0.25, 1e-14);
        let average = 0.75 * 0.2 + 0.25 * model.mle().ok_or("no MLE")?[0];
        assert_near(model.marginal(0)?.mean().ok_or("no mean")?, average, 1e-14);
        Ok(())
    }
    quarter(BetaBernoulli, [true, false])?;
    quarter(GammaPoisson, [3, 4])?;
    quarter(GammaExponential, [3.0, 7.0])?;
    quarter(NormalNormal::new(0.3)?, [1.0, 2.0])?;
    quarter(NormalVariance::new(0.0)?, [1.0, 2.0])
}

#[test]
fn the_other_strength_recipes_have_their_means() -> Outcome {
    let limit = ParetoUniform.prior_from_keys(&[("mean", 9.0), ("strength", 3.0)])?;
    assert_eq!(limit, Pareto::new(3.0, 6.0)?);
    let both =
        NormalMeanVariance.prior_from_keys(&[("mean", 9.0), ("sigma", 2.0), ("strength", 3.0)])?;
    assert_eq!(both, NormalInverseGamma::new(9.0, 3.0, 1.5, 6.0)?);
    let pair = DirichletCategorical::new(2)?;
    assert_eq!(
        pair.prior_from_keys(&[("strength", 3.0)])?.alpha(),
        [1.5, 1.5]
    );
    assert_eq!(
        pair.prior_from_keys(&[("mean1", 0.25), ("mean2", 0.75), ("strength", 8.0)])?
            .alpha(),
        [2.0, 6.0]
    );
    Ok(())
}

#[test]
fn unknown_or_repeated_keys_get_the_list_of_recipes() {
    for keys in [[("a", 1.0), ("beta", 2.0)], [("a", 1.0), ("a", 2.0)]] {
        let message = BetaBernoulli
            .prior_from_keys(&keys)
            .unwrap_err()
            .to_string();
        assert!(
            message.ends_with("a,b; mean,sd; lower,upper,mass; mean,strength"),
            "{message}"
        );
    }
}

#[test]
fn a_posterior_is_an_error_until_the_data_make_it_proper() -> Outcome {
    fn cured<C: Conjugate, D: IntoDatum<C::Datum>>(
        pair: C,
        too_little: Vec<D>,
        enough: D,
    ) -> Outcome {
        assert!(!pair.default_prior().is_proper());
        let mut model = Model::with_default_prior(pair);
        model.observe_all(too_little)?;
        let error = model
            .marginal(0)
            .err()
            .ok_or("an improper posterior was accepted")?;
        assert_eq!(error.kind(), ErrorKind::Improper);
        assert!(error.to_string().contains("still improper"));
        model.observe(enough)?;
        model.marginal(0)?;
        assert_eq!(
            (model.ln_evidence()?, model.conflict_p_value()),
            (None, None)
        );
        assert_eq!(model.data_weight()?.round(), 1.0);
        Ok(())
    }
    cured(BetaGeometric, vec![], 0)?;
    cured(GammaPoisson, vec![(0, 0.0)], (0, 1.0))?;
    cured(GammaExponential, vec![(5.0, true)], (1.0, false))?;
    cured(GammaPareto::new(2.0)?, vec![2.0, 2.0], 3.0)?;
    cured(ParetoUniform, vec![0.0], 1.0)?;
    cured(NormalNormal::new(1.0)?, vec![], 0.0)?;
    cured(NormalVariance::new(3.0)?, vec![3.0], 4.0)?;
    cured(NormalMeanVariance, vec![0.1, 0.1, 0.1], 4.0)?;
    cured(LogNormal, vec![3.0], 4.0)
}

#[test]
fn a_hypothesis_about_the_mean_alone_leaves_sigma_free() -> Outcome {
    let data = [1.3, 2.9, 1.1, 4.2];
    let mut free = Model::new(
        NormalMeanVariance,
        NormalInverseGamma::new(1.0, 2.0, 3.0, 4.0)?,
    );
    free.observe_all(data)?;
    // Given μ = 2, the prior of σ² gains ½ in shape and strength · (2 − mean)² / 2 in scale.
    let mut fixed = Model::new(NormalVariance::new(2.0)?, InverseGamma::new(3.5, 5.0)?);
    fixed.observe_all(data)?;
    let expected = fixed.ln_evidence()?.ok_or("none")? - free.ln_evidence()?.ok_or("none")?;
    assert_near(
        free.ln_marginal_bayes_factor(0, 2.0)?.ok_or("none")?,
        expected,
        1e-12,
    );
    assert!(free.ln_marginal_bayes_factor(1, -1.0).is_err());
    Ok(())
}
