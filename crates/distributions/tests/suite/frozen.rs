//! Serialized forms are kept for ever. The files in `tests/frozen` are never regenerated: if one
//! stops loading, fix the code.

use conjugate_distributions::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, from_str};

use crate::support::{Outcome, assert_near};

/// Loads a sample, and checks that it is written back as it was.
fn load<T: Serialize + DeserializeOwned>(name: &str) -> T {
    let path = format!("{}/tests/frozen/{name}.json", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).expect(name);
    let value = from_str(&text).expect(name);
    assert_eq!(
        serde_json::to_value(&value).expect(name),
        from_str::<Value>(&text).expect(name)
    );
    value
}

#[track_caller]
fn loads<T: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug>(name: &str, expected: T) {
    assert_eq!(load::<T>(name), expected);
}

/// Normal data of unit variance, as a family defined outside the crate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct UnitNormal;

impl LogPartition for UnitNormal {
    fn range(&self) -> Interval {
        Interval::REAL
    }

    fn evaluate(&self, eta: f64) -> f64 {
        0.5 * eta * eta
    }
}

impl ExponentialFamily for UnitNormal {
    type Datum = f64;
    type Form = Quadrature;
    const NAME: &'static str = "unit-normal";
    const PARAMETER: &'static str = "mean";

    fn check(&self, _: &f64) -> Result<(), Error> {
        Ok(())
    }

    fn statistic(&self, &x: &f64) -> f64 {
        x
    }

    fn ln_base(&self, x: &f64) -> f64 {
        -0.5 * (x * x + std::f64::consts::TAU.ln())
    }
}

#[test]
fn distributions_and_beliefs_load() -> Outcome {
    loads("beta", Beta::new(9.0, 15.0)?);
    loads("gamma", Gamma::new(58.0, 27.5)?);
    loads("inverse_gamma", InverseGamma::new(3.0, 8.0)?);
    loads("root_inverse_gamma", InverseGamma::new(3.0, 8.0)?.sqrt());
    loads("normal", Normal::new(0.5, 0.25)?);
    loads("student_t", StudentT::new(1.0, 2.0, 24.0)?);
    loads("pareto", Pareto::new(3.0, 10.0)?);
    loads("dirichlet", Dirichlet::new([6.0, 3.0, 1.0])?);
    loads(
        "normal_inverse_gamma",
        NormalInverseGamma::new(20.0, 4.0, 3.0, 8.0)?,
    );
    loads("natural_belief", NaturalBelief::new(UnitNormal, 3.0, 2.0)?);
    loads(
        "mixture",
        Mixture::new([(1.0, Beta::new(9.0, 15.0)?), (3.0, Beta::new(1.0, 1.0)?)])?,
    );
    Ok(())
}

#[test]
fn data_and_results_load() {
    loads("trials", Trials::from((3, 10)));
    loads("count", Count::from((3, 2.0)));
    loads("lifetime", Lifetime::from((5.0, true)));
    loads("measurement", Measurement::from((1.0, 0.5)));
    loads("interval", Interval::new(0.2, 0.5));
    loads("unbounded_interval", Interval::REAL);
    loads("natural", Natural::new([58.0], 27.5));
    let dispersion: Dispersion = load("dispersion");
    assert_eq!((dispersion.ratio, dispersion.p_value), (1.8, 0.165));
}

#[test]
fn pairs_load() -> Outcome {
    loads("beta_negative_binomial", BetaNegativeBinomial::new(2.5)?);
    loads("dirichlet_categorical", DirichletCategorical::new(3)?);
    loads("dirichlet_multinomial", DirichletMultinomial::new(3)?);
    loads("gamma_weibull", GammaWeibull::new(1.7)?);
    loads("gamma_gamma", GammaGamma::new(2.5)?);
    loads("gamma_inverse_gamma", GammaInverseGamma::new(4.5)?);
    loads("gamma_pareto", GammaPareto::new(1.1)?);
    loads("gamma_laplace", GammaLaplace::new(2.0)?);
    loads("normal_normal", NormalNormal::new(0.3)?);
    loads("normal_normal_per_datum", NormalNormal::sigma_per_datum());
    loads("normal_variance", NormalVariance::new(2.0)?);
    let plain = "pair_without_constants";
    loads(plain, BetaBernoulli);
    loads(plain, BetaBinomial);
    loads(plain, BetaGeometric);
    loads(plain, GammaPoisson);
    loads(plain, GammaExponential);
    loads(plain, ParetoUniform);
    loads(plain, NormalMeanVariance);
    loads(plain, LogNormal);
    Ok(())
}

#[test]
fn statistics_load_as_the_data_that_they_were() -> Outcome {
    fn stands_for<C: Conjugate>(
        name: &str,
        pair: C,
        data: Vec<impl IntoDatum<C::Datum>>,
        at: &[f64],
    ) -> Outcome {
        let (saved, fresh) = (load::<C::Stats>(name), pair.summarize(data)?);
        assert_eq!(
            (saved.weight(), pair.mle(&saved)),
            (fresh.weight(), pair.mle(&fresh))
        );
        assert_near(
            pair.ln_likelihood(&saved, at)?,
            pair.ln_likelihood(&fresh, at)?,
            1e-14,
        );
        Ok(())
    }
    stands_for("trial_stats", BetaBinomial, vec![(1, 4)], &[0.4])?;
    stands_for("rate_stats", GammaPoisson, vec![(3, 2.0)], &[0.4])?;
    stands_for(
        "category_stats",
        DirichletMultinomial::new(3)?,
        vec![[1.0, 0.0, 3.0]],
        &[0.2, 0.3, 0.5],
    )?;
    stands_for("maximum_stats", ParetoUniform, vec![7.0, 2.0], &[9.0])?;
    stands_for(
        "normal_stats",
        NormalNormal::new(0.5)?,
        vec![1.0, 3.0],
        &[0.4],
    )?;
    stands_for("natural_stats", UnitNormal, vec![1.0, 3.0], &[0.4])
}

#[test]
fn models_load() -> Outcome {
    let proper: Model<GammaPoisson> = load("model");
    assert_eq!(proper.posterior()?, Gamma::new(5.0, 3.0)?);
    assert_near(
        proper.ln_evidence()?.ok_or("none")?,
        (32.0_f64 / 243.0).ln(),
        1e-14,
    );
    let improper: Model<GammaPoisson> = load("model_with_improper_prior");
    assert_eq!(
        (improper.posterior()?, improper.ln_evidence()?),
        (Gamma::new(3.5, 2.0)?, None)
    );
    Ok(())
}

#[test]
fn a_saved_model_loads_only_as_what_it_is() -> Outcome {
    let saved = serde_json::to_string(&Model::with_default_prior(LogNormal))?;
    let refusal = |text: &str| from_str::<Model<LogNormal>>(text).unwrap_err().to_string();
    let as_normal = from_str::<Model<NormalMeanVariance>>(&saved).unwrap_err();
    assert!(as_normal.to_string().contains("`log-normal`"));
    assert!(refusal(&saved.replace(r#""format":1"#, r#""format":2"#)).contains("format 2"));
    assert!(refusal(&saved.replace(r#""prior":null,"#, "")).contains("prior"));
    Ok(())
}

#[test]
fn loading_validates() {
    assert!(from_str::<Beta>(r#"{"a": -1, "b": 2}"#).is_err());
    assert!(from_str::<Gamma>(r#"{"shape": 1, "rate": 2, "scale": 3}"#).is_err());
    assert!(from_str::<GammaWeibull>(r#"{"shape": 0}"#).is_err());
    assert!(from_str::<MaximumStats>(r#"{"weight": -1, "maximum": 2}"#).is_err());
    assert!(from_str::<Mixture<Beta>>(r#"{"weights": [1], "components": []}"#).is_err());
    assert!(
        from_str::<NaturalBelief<UnitNormal>>(r#"{"family": null, "nu": 1, "n0": 0}"#).is_err()
    );
}

#[test]
fn statistics_load_without_their_kind() {
    loads::<AnyStats>("trial_stats", load::<TrialStats>("trial_stats").into());
    loads::<AnyStats>("rate_stats", load::<RateStats>("rate_stats").into());
    loads::<AnyStats>("normal_stats", load::<NormalStats>("normal_stats").into());
    loads::<AnyStats>(
        "category_stats",
        load::<CategoryStats>("category_stats").into(),
    );
    loads::<AnyStats>(
        "maximum_stats",
        load::<MaximumStats>("maximum_stats").into(),
    );
    loads("no_stats", AnyStats::Empty);
}
