//! What holds for every conjugate pair.

use conjugate_distributions::*;
use conjugate_grid::{Axis, Grid, Verdict};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::catalogue::Case;
use crate::distribution_laws::obeys;
use crate::support::{Outcome, assert_near, assert_relative, integrate, panels, seeded, total};

fn evidence<C: Conjugate>(model: &Model<C>) -> f64 {
    model
        .ln_evidence()
        .expect("finite")
        .expect("a proper prior")
}

fn assert_same_belief(found: &impl Belief, expected: &impl Belief) {
    for (found, expected) in found
        .hyperparameters()
        .iter()
        .zip(expected.hyperparameters())
    {
        assert_near(found.1, expected.1, 1e-13);
    }
}

fn assert_same<C: Conjugate>(found: &Model<C>, expected: &Model<C>) -> Outcome {
    assert_same_belief(&found.posterior()?, &expected.posterior()?);
    assert_near(evidence(found), evidence(expected), 1e-13);
    assert_near(found.stats().weight(), expected.stats().weight(), 1e-14);
    Ok(())
}

pub fn batch_sequential_and_merged_updates_agree<C: Conjugate>(case: &Case<C>) -> Outcome {
    let batch = case.fitted()?;
    let mut backwards = batch.before_data();
    let (mut belief, mut ln_evidence) = (case.priors[0].clone(), 0.0);
    for datum in case.data.iter().rev() {
        backwards.observe(datum.clone())?;
        let mut day = Model::new(case.pair.clone(), belief);
        day.observe(datum.clone())?;
        (belief, ln_evidence) = (day.posterior()?, ln_evidence + evidence(&day));
    }
    assert_same(&backwards, &batch)?;
    assert_same_belief(&belief, &batch.posterior()?);
    assert_near(ln_evidence, evidence(&batch), 1e-13);

    for split in 0..=case.data.len() {
        let mut merged = batch.before_data();
        merged.merge(&case.pair.summarize(case.data[split..].to_vec())?)?;
        merged.merge(&case.pair.summarize(case.data[..split].to_vec())?)?;
        assert_same(&merged, &batch)?;
    }
    Ok(())
}

pub fn a_weight_is_a_frequency<C: Conjugate>(case: &Case<C>) -> Outcome {
    let mut weighted = case.fitted()?.before_data();
    let mut repeated = weighted.clone();
    for (copies, datum) in case.data.iter().enumerate() {
        weighted.observe_weighted(datum.clone(), copies as f64)?;
        repeated.observe_all(vec![datum.clone(); copies])?;
    }
    assert_same(&weighted, &repeated)
}

pub fn prior_times_likelihood_is_evidence_times_posterior<C: Conjugate>(case: &Case<C>) -> Outcome {
    let (model, mut rng) = (case.fitted()?, seeded(2));
    for _ in 0..20 {
        let at = model.sample(&mut rng)?;
        let ln_likelihood = case.ln_likelihood(&at);
        assert_near(model.ln_likelihood(&at)?, ln_likelihood, 1e-12);
        let ln_update = model.posterior()?.ln_joint_density(&at)? - model.ln_prior_density(&at)?;
        assert_near(ln_likelihood - ln_update, evidence(&model), 1e-12);
        assert_near(
            model.ln_bayes_factor(&at)?.ok_or("no factor")?,
            ln_update,
            1e-11,
        );
    }
    let dimension = case.pair.parameter_names().len();
    assert!(model.ln_likelihood(&vec![0.5; dimension + 1]).is_err());
    assert!(model.ln_likelihood(&vec![f64::NAN; dimension]).is_err());
    assert!(model.marginal(dimension).is_err());
    Ok(())
}

pub fn the_predictive_is_a_ratio_of_evidences<C: Conjugate>(case: &Case<C>) -> Outcome {
    let model = case.fitted()?;
    let ln_ratio = |data: &[C::Datum]| {
        let mut more = model.clone();
        more.observe_all(data.to_vec())
            .map_or(f64::NEG_INFINITY, |()| evidence(&more) - evidence(&model))
    };
    assert_near(
        model.ln_predictive_density(case.data[0].clone())?,
        ln_ratio(&case.data[..1]),
        1e-12,
    );
    let Some(datum) = case.datum else {
        for (index, count) in model.predictives(10.0)?.iter().enumerate() {
            let share = model.marginal(index)?;
            let all_ten = integrate(|p| p.powi(10) * share.density(p), &panels(&share, &[1.0]));
            assert_relative(count.density(10.0), all_ten, 1e-9);
        }
        return Ok(());
    };
    let next = model.predictive(1.0)?;
    for p in [0.01, 0.4, 0.99] {
        let x = next.quantile(p)?;
        assert_near(next.ln_density(x), ln_ratio(&[datum(x)]), 1e-12);
    }
    match model.predictive(2.0) {
        Ok(both) => {
            let sum = both.median();
            let joint = |x| match next.support().contains(sum - x) {
                true => ln_ratio(&[datum(x), datum(sum - x)]).exp(),
                false => 0.0,
            };
            assert_relative(both.density(sum), total(&next, &[sum], joint), 1e-9);
        }
        Err(error) => assert_eq!(error.kind(), ErrorKind::Unsupported),
    }
    assert!(
        [0.0, -1.0, f64::NAN]
            .iter()
            .all(|&next| model.predictives(next).is_err())
    );
    Ok(())
}

pub fn marginals_and_predictives_are_distributions<C: Conjugate>(case: &Case<C>) -> Outcome {
    let (model, mut rng) = (case.fitted()?, seeded(3));
    let draws = (0..2000)
        .map(|_| model.sample(&mut rng))
        .collect::<Result<Vec<_>, _>>()?;
    for index in 0..case.pair.parameter_names().len() {
        let marginal = model.marginal(index)?;
        obeys(&marginal, &[])?;
        let cut = marginal.quantile(0.2)?;
        let below = draws.iter().filter(|draw| draw[index] <= cut).count();
        assert_near(below as f64 / 2000.0, 0.2, 0.036);
    }
    for predictive in model
        .predictives(1.0)?
        .into_iter()
        .chain(model.predictives(5.0).unwrap_or_default())
    {
        obeys(&predictive, case.kinks)?;
    }
    Ok(())
}

fn axis(marginal: &dyn Univariate) -> Result<Axis, Box<dyn std::error::Error>> {
    let Interval { lower, upper } = marginal.interval(1.0 - 1e-10)?;
    Ok(match marginal.support() {
        Interval::UNIT => Axis::logit(lower, upper)?,
        Interval::REAL => Axis::sinh(
            lower,
            upper,
            marginal.median(),
            marginal.interval(0.5)?.width(),
        )?,
        _ => Axis::log(lower, upper)?,
    })
}

pub fn the_grid_agrees<C: Conjugate>(case: &Case<C>) -> Outcome {
    let proper = case.fitted()?;
    let mut default = Model::with_default_prior(case.pair.clone());
    default.merge(proper.stats())?;
    for model in [proper, default] {
        let dimension = case.pair.parameter_names().len();
        let marginals = (0..dimension)
            .map(|index| model.marginal(index))
            .collect::<Result<Vec<_>, _>>()?;
        // Three shares are gridded as the first, and the second's part of the rest.
        let on_simplex = C::Belief::FAMILY == "dirichlet";
        let axes = match on_simplex {
            true => vec![Axis::logit(1e-8, 1.0 - 1e-6)?; 2],
            false => marginals
                .iter()
                .map(|marginal| axis(marginal))
                .collect::<Result<_, _>>()?,
        };
        let place = |at: &[f64]| match on_simplex {
            true => vec![at[0], (1.0 - at[0]) * at[1], (1.0 - at[0]) * (1.0 - at[1])],
            false => at.to_vec(),
        };
        let ln_jacobian = |at: &[f64]| if on_simplex { (1.0 - at[0]).ln() } else { 0.0 };
        let grid = Grid::new(axes)?.posterior(
            |at: &[f64]| model.ln_prior_density(&place(at)).expect("a point") + ln_jacobian(at),
            |at: &[f64]| case.ln_likelihood(&place(at)),
        )?;
        let posterior = model.posterior()?;
        let closed_form =
            |at: &[f64]| posterior.ln_joint_density(&place(at)).expect("a point") + ln_jacobian(at);
        let comparison = grid.compare(closed_form, model.ln_evidence()?);
        assert_eq!(comparison.verdict, Verdict::Agrees, "{comparison:?}");
        for (index, marginal) in marginals.iter().enumerate() {
            let mean = grid.expectation(|at| place(at)[index]);
            assert_near(marginal.mean().ok_or("no mean")?, mean, 1e-5);
        }
        assert_near(
            marginals[0].quantile(0.9)?,
            grid.marginals()[0].quantile(0.9)?,
            1e-3,
        );
    }
    Ok(())
}

pub fn the_mle_is_the_peak_of_the_likelihood<C: Conjugate>(case: &Case<C>) -> Outcome {
    let (model, mut rng) = (case.fitted()?, seeded(4));
    let mle = model.mle().ok_or("no MLE")?;
    for _ in 0..200 {
        let draw = model.sample(&mut rng)?;
        for step in [-1e-3, 1e-3] {
            let near: Vec<f64> = mle
                .iter()
                .zip(&draw)
                .map(|(best, other)| best + step * (other - best))
                .collect();
            assert!(case.ln_likelihood(&near) <= case.ln_likelihood(&mle) + 1e-13);
        }
    }
    assert_eq!(model.before_data().mle(), None);
    Ok(())
}

pub fn a_mixture_is_reweighted_by_evidence<C: Conjugate>(case: &Case<C>) -> Outcome {
    let first = case.fitted()?;
    let under = |prior: Mixture<C::Belief>| {
        let mut model = Model::new(case.pair.clone(), prior);
        model.merge(first.stats()).map(|()| model)
    };
    let second = under(case.priors[1].clone().into())?;
    // Prior odds that leave both components with weight.
    let odds = 3.0 * (evidence(&second) - evidence(&first)).exp();
    let mixed = under(Mixture::new(
        [odds, 1.0].into_iter().zip(case.priors.clone()),
    )?)?;
    let posterior = mixed.posterior_mixture()?;
    assert_near(posterior.weights()[0], 0.75, 1e-12);
    assert_eq!(
        posterior.components(),
        [first.posterior()?, second.posterior()?]
    );
    assert_near(
        evidence(&mixed),
        evidence(&second) + (4.0 / (1.0 + odds)).ln(),
        1e-12,
    );
    assert_near(
        mixed.data_weight()?,
        0.75 * first.data_weight()? + 0.25 * second.data_weight()?,
        1e-12,
    );
    assert_eq!(
        mixed.posterior().map_err(|error| error.kind()),
        Err(ErrorKind::Unsupported)
    );

    let answers =
        |model: &Model<C>| Ok::<_, Error>([model.marginal(0)?, model.predictives(1.0)?.remove(0)]);
    let [mixed, first_only, second_only] = [answers(&mixed)?, answers(&first)?, answers(&second)?];
    for ((mixed, first), second) in mixed.iter().zip(first_only).zip(second_only) {
        let x = mixed.quantile(0.4)?;
        assert_near(
            mixed.cdf(x),
            0.75 * first.cdf(x) + 0.25 * second.cdf(x),
            1e-12,
        );
    }

    let one_sided = under(Mixture::new(
        [1.0, 0.0].into_iter().zip(case.priors.clone()),
    )?)?;
    assert_eq!(one_sided.posterior_mixture()?.weights(), [1.0, 0.0]);
    assert_eq!(
        one_sided.marginal(0)?.hdr(0.9)?,
        first.marginal(0)?.hdr(0.9)?
    );
    assert_same(&one_sided, &first)
}

pub fn impossible_data_are_named_and_change_nothing<C: Conjugate>(case: &Case<C>) -> Outcome {
    let before = case.fitted()?;
    let mut model = before.clone();
    for (datum, named) in &case.impossible {
        let batch = [
            &case.data[..2],
            std::slice::from_ref(datum),
            &case.data[2..],
        ]
        .concat();
        let error = model
            .observe_all(batch)
            .err()
            .ok_or("a batch was accepted")?;
        assert_eq!(error.index(), Some(2));
        assert!(error.to_string().contains(named), "{error}");
        assert!(model.observe_weighted(datum.clone(), 0.0).is_err());
    }
    for weight in [-1.0, f64::NAN, f64::INFINITY] {
        let error = model
            .observe_weighted(case.data[0].clone(), weight)
            .err()
            .ok_or("a weight was accepted")?;
        assert_eq!(error.kind(), ErrorKind::InvalidData);
    }
    model.observe_all(Vec::<C::Datum>::new())?;
    assert_eq!(model, before);
    assert_eq!(model.before_data().posterior()?, case.priors[0]);
    assert_eq!(model.before_data().ln_evidence()?, Some(0.0));
    Ok(())
}

pub fn forgetting_is_a_fractional_weight<C: Conjugate>(case: &Case<C>) -> Outcome {
    let mut faded = case.fitted()?;
    assert!(faded.forget(1.5).is_err() && faded.forget(f64::NAN).is_err());
    if case.pair.name() == "pareto-uniform" {
        assert_eq!(
            faded.forget(0.5).map_err(|error| error.kind()),
            Err(ErrorKind::Unsupported)
        );
        return Ok(());
    }
    faded.forget(0.3)?;
    let mut weighted = faded.before_data();
    weighted.merge(
        &case
            .pair
            .summarize_weighted(case.data.iter().map(|datum| (datum.clone(), 0.3)))?,
    )?;
    assert_same(&faded, &weighted)?;
    faded.forget(0.0)?;
    assert_same(&faded, &faded.before_data())
}

pub fn serde_round_trips_to_the_bit<C>(case: &Case<C>) -> Outcome
where
    C: Conjugate<Belief: Serialize + DeserializeOwned> + Serialize + DeserializeOwned,
{
    let mut mixed = Model::new(
        case.pair.clone(),
        Mixture::new([0.7, 2.2].into_iter().zip(case.priors.clone()))?,
    );
    mixed.observe_all(case.data.clone())?;
    let resumed = Model::new(case.pair.clone(), mixed.posterior_mixture()?);
    for model in [mixed, resumed, Model::with_default_prior(case.pair.clone())] {
        assert_eq!(
            serde_json::from_str::<Model<C>>(&serde_json::to_string(&model)?)?,
            model
        );
    }
    let keys = case.priors[0].hyperparameters();
    assert_eq!(case.pair.prior_from_keys(&keys)?, case.priors[0]);
    Ok(())
}

pub fn conflict_is_flagged_at_its_stated_rate<C: Conjugate>(case: &Case<C>) -> Outcome {
    let fitted = case.fitted()?;
    assert_eq!(fitted.before_data().conflict_p_value(), None);
    assert!(
        case.pair
            .conflict_p_value(&case.priors[1], fitted.stats())
            .is_some_and(|p| p < 1e-3)
    );
    let Some(datum) = case.datum else {
        assert!(fitted.conflict_p_value().is_some_and(|p| p > 0.2));
        return Ok(());
    };
    // Drawing each datum from the predictive so far simulates the prior predictive.
    let (mut rng, mut alarms) = (seeded(5), 0);
    for _ in 0..500 {
        let mut model = fitted.before_data();
        for _ in 0..8 {
            model.observe(datum(model.predictive(1.0)?.sample(&mut rng)))?;
        }
        alarms += u32::from(model.conflict_p_value().ok_or("no p-value")? < 0.1);
    }
    // 50 are expected, give or take 7, and fewer where the statistic is discrete.
    let fewest = if fitted.predictive(1.0)?.is_discrete() {
        5
    } else {
        28
    };
    assert!((fewest..=72).contains(&alarms), "{alarms}");
    Ok(())
}
