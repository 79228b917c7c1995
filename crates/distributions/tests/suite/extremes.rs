//! Seeded parameters from 1e-6 to 1e12 give no panic, hang or NaN.

use conjugate_distributions::*;
use rand::RngExt;
use rand::rngs::StdRng;

use crate::support::{Outcome, seeded};

const DRAWS: u64 = 24;

/// The pairs in which a total of several observations has no closed form.
const PREDICTS_ONLY_ONE: [&str; 6] = [
    "gamma-weibull",
    "gamma-inverse-gamma",
    "gamma-pareto",
    "gamma-laplace",
    "pareto-uniform",
    "log-normal",
];

fn wild(rng: &mut StdRng) -> f64 {
    10_f64.powf(rng.random_range(-6.0..12.0))
}

fn signed(rng: &mut StdRng) -> f64 {
    if rng.random() { wild(rng) } else { -wild(rng) }
}

fn count(rng: &mut StdRng) -> f64 {
    wild(rng).round()
}

fn is_sound(d: &dyn Univariate, rng: &mut StdRng) -> Outcome {
    let (interval, region) = (d.interval(0.95)?, d.hdr(0.9)?);
    let quantiles = [interval.lower, d.median(), interval.upper];
    assert!(quantiles.is_sorted(), "{quantiles:?} for {d:?}");
    assert!(
        !region.is_empty() && region.iter().all(|piece| piece.lower <= piece.upper),
        "{region:?} for {d:?}"
    );
    for summary in [d.mean(), d.sd(), d.variance(), d.mode()]
        .into_iter()
        .flatten()
    {
        assert!(summary.is_finite(), "{summary} for {d:?}");
    }
    let inside = [
        d.quantile(1e-30)?,
        d.sample(rng),
        quantiles[0],
        quantiles[1],
        quantiles[2],
    ];
    assert!(
        inside.iter().all(|&x| d.support().contains(x)),
        "{inside:?} for {d:?}"
    );
    for x in inside
        .into_iter()
        .chain([0.0, 1.0, 5e-324, f64::MAX, signed(rng)])
    {
        let (cdf, survival) = (d.cdf(x), d.survival(x));
        assert!(
            Interval::UNIT.contains(cdf) && (cdf + survival - 1.0).abs() < 1e-6,
            "{cdf}, {survival} at {x:?} for {d:?}"
        );
        assert!(!d.ln_density(x).is_nan(), "at {x:?} for {d:?}");
    }
    Ok(())
}

fn survives<C: Conjugate>(
    pair: impl Fn(&mut StdRng) -> Result<C, Error>,
    datum: impl Fn(&C, &mut StdRng) -> C::Datum,
) -> Outcome {
    for seed in 0..DRAWS {
        let rng = &mut seeded(seed);
        let pair = pair(rng)?;
        let recipe = pair.prior_recipes().remove(0);
        let mut component = || {
            let values: Vec<f64> = recipe.keys().iter().map(|_| wild(rng)).collect();
            recipe.build(&values).map(|belief| (wild(rng), belief))
        };
        let parts = (0..1 + u32::from(seed % 4 == 0)).map(|_| component());
        let mut model = Model::new(
            pair.clone(),
            Mixture::new(parts.collect::<Result<Vec<_>, _>>()?)?,
        );
        let rows: Vec<_> = (0..seed % 3)
            .map(|_| {
                (
                    datum(&pair, rng),
                    if seed % 5 == 0 { wild(rng) } else { 1.0 },
                )
            })
            .collect();
        model.merge(&pair.summarize_weighted(rows.clone())?)?;
        println!("{model:?}");

        assert!(model.ln_evidence()?.is_some_and(f64::is_finite));
        let dispersion = pair.overdispersion(&rows)?.map(|found| found.p_value);
        for share in [
            Some(model.data_weight()?),
            model.conflict_p_value(),
            dispersion,
        ]
        .into_iter()
        .flatten()
        {
            assert!(Interval::UNIT.contains(share), "{share}");
        }
        let draw = model.sample(rng)?;
        assert!(
            !model.ln_likelihood(&draw)?.is_nan() && !model.ln_prior_density(&draw)?.is_nan(),
            "{draw:?}"
        );
        for index in 0..draw.len() {
            is_sound(&model.marginal(index)?, rng)?;
        }
        let next = 2.0 + count(rng);
        let predictives = if PREDICTS_ONLY_ONE.contains(&pair.name()) {
            let refusal = model.predictives(next).err().map(|error| error.kind());
            assert_eq!(refusal, Some(ErrorKind::Unsupported));
            model.predictives(1.0)?
        } else {
            model.predictives(next)?
        };
        is_sound(&predictives[0], rng)?;
    }
    Ok(())
}

macro_rules! survivors {
    ($($name:ident: $pair:expr, $datum:expr;)+) => {
        $(#[test]
        fn $name() -> Outcome {
            survives($pair, $datum)
        })+
    };
}

fn trials(rng: &mut StdRng) -> Trials {
    let successes = count(rng);
    (successes, successes + count(rng)).into()
}

/// A time whose power, for this shape, is from 1e-6 to 1e12.
fn lifetime(shape: f64, rng: &mut StdRng) -> Lifetime {
    (wild(rng).powf(shape.max(1.0).recip()), rng.random()).into()
}

survivors! {
    beta_bernoulli: |_| Ok(BetaBernoulli), |_, rng| rng.random();
    beta_binomial: |_| Ok(BetaBinomial), |_, rng| trials(rng);
    beta_geometric: |_| Ok(BetaGeometric), |_, rng| count(rng);
    beta_negative_binomial: |rng| BetaNegativeBinomial::new(wild(rng)), |_, rng| count(rng);
    gamma_poisson: |_| Ok(GammaPoisson), |_, rng| (count(rng), wild(rng)).into();
    dirichlet_categorical: |_| DirichletCategorical::new(3), |_, rng| rng.random_range(0..3);
    dirichlet_multinomial: |_| DirichletMultinomial::new(3), |_, rng| vec![count(rng), count(rng), count(rng)];
    gamma_exponential: |_| Ok(GammaExponential), |_, rng| lifetime(1.0, rng);
    gamma_weibull: |rng| GammaWeibull::new(wild(rng)), |pair, rng| lifetime(pair.shape(), rng);
    gamma_gamma: |rng| GammaGamma::new(wild(rng)), |_, rng| wild(rng);
    gamma_inverse_gamma: |rng| GammaInverseGamma::new(wild(rng)), |_, rng| wild(rng);
    gamma_pareto: |rng| GammaPareto::new(wild(rng)), |pair, rng| pair.minimum() + wild(rng);
    gamma_laplace: |rng| GammaLaplace::new(signed(rng)), |_, rng| signed(rng);
    pareto_uniform: |_| Ok(ParetoUniform), |_, rng| wild(rng);
    normal_normal: |rng| NormalNormal::new(wild(rng)), |_, rng| signed(rng).into();
    normal_variance: |rng| NormalVariance::new(signed(rng)), |_, rng| signed(rng);
    normal: |_| Ok(NormalMeanVariance), |_, rng| signed(rng);
    log_normal: |_| Ok(LogNormal), |_, rng| wild(rng);
}

fn any_belief(family: u64, rng: &mut StdRng) -> Result<Box<dyn Univariate>, Error> {
    let (p, q) = (wild(rng), wild(rng));
    Ok(match family % 6 {
        0 => Box::new(Beta::new(p, q)?),
        1 => Box::new(Gamma::new(p, q)?),
        2 => Box::new(InverseGamma::new(p, q)?),
        3 => Box::new(Pareto::new(p, q)?),
        4 => Box::new(Normal::new(p, q)?),
        _ => Box::new(StudentT::new(signed(rng), p, q)?),
    })
}

#[test]
fn the_two_orders_of_any_pair_sum_to_one() -> Outcome {
    for seed in 0..15 * DRAWS {
        let rng = &mut seeded(seed);
        let (a, b) = (any_belief(seed, rng)?, any_belief(seed, rng)?);
        let both = probability_greater(&a, &b)? + probability_greater(&b, &a)?;
        assert!((both - 1.0).abs() < 1e-9, "{both} for {a:?} and {b:?}");
    }
    Ok(())
}

#[test]
fn differences_and_ratios() -> Outcome {
    for seed in 0..DRAWS / 3 {
        let rng = &mut seeded(seed);
        let (a, b) = (any_belief(seed, rng)?, any_belief(seed, rng)?);
        is_sound(&Difference::new(&a, &b)?, rng)?;
        is_sound(&Ratio::new(&a, &b)?, rng)?;
    }
    Ok(())
}
