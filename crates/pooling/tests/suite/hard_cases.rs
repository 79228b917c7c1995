//! Data at the edges give the right answer, or an error that says what to supply.

use conjugate_pooling::Pooled;
use conjugate_pooling::distributions::*;

use crate::support::{Outcome, assert_within, pool, samples, usual};

/// The mean from a ladder of quantiles, by the trapezoid rule in their normal scores.
fn mean_of_quantiles(d: &dyn Univariate) -> Result<f64, Error> {
    let (unit, mut total) = (Normal::new(0.0, 1.0)?, 0.0);
    let median = d.median();
    for z in (-600..=600).map(|step| f64::from(step) / 100.0) {
        let tail = if z < 0.0 { Tail::Lower } else { Tail::Upper };
        total += 0.01 * unit.density(z) * (d.tail_quantile(tail, unit.cdf(-z.abs()))? - median);
    }
    Ok(median + total)
}

#[track_caller]
fn assert_sound(d: &dyn Univariate) -> Outcome {
    let (interval, region) = (d.interval(0.95)?, d.hdr(0.9)?);
    assert!([interval.lower, d.median(), interval.upper].is_sorted());
    assert!(!region.is_empty() && region.iter().all(|piece| piece.lower <= piece.upper));
    assert!(
        [d.mean(), d.sd(), d.mode()]
            .into_iter()
            .flatten()
            .all(f64::is_finite)
    );
    Ok(())
}

/// Every answer is sound, and the densities agree with the moments, which come by another road.
fn assert_consistent(pooled: &Pooled) -> Outcome {
    assert!(pooled.error() < 1e-6, "{}", pooled.error());
    let mut means = Vec::new();
    for group in pooled.groups() {
        let posterior = group.posterior()?;
        assert_sound(&posterior)?;
        let (mean, sd) = posterior
            .mean()
            .zip(posterior.sd())
            .ok_or("a group has moments")?;
        assert_within(mean_of_quantiles(&posterior)?, mean, 2e-5 * sd);
        assert!(Interval::UNIT.contains(group.shrinkage()));
        means.push(mean);
    }
    for name in pooled.population_names() {
        assert_sound(&pooled.population(name)?)?;
    }
    assert_sound(&pooled.new_group().posterior()?)?;
    let comparison = pooled.compare(0, 1)?;
    assert_sound(&comparison.difference)?;
    let (mean, sd) = comparison
        .difference
        .mean()
        .zip(comparison.difference.sd())
        .ok_or("so has this")?;
    assert_within(mean, means[0] - means[1], 1e-3 * sd);
    if let Some(ratio) = comparison.ratio {
        assert_sound(&ratio)?;
        assert_within(ratio.survival(1.0), comparison.probability_greater, 1e-3);
    }
    Ok(())
}

macro_rules! consistent {
    ($($name:ident: $pair:expr, $rows:expr;)+) => {
        $(#[test]
        fn $name() -> Outcome {
            assert_consistent(&pool($pair, &$rows, &usual())?)
        })+
    };
}

consistent! {
    identical_proportions: BetaBinomial, [(5, 20); 6];
    two_proportions: BetaBinomial, [(1, 3), (7, 9)];
    one_success_in_all: BetaBinomial, [(0, 20), (0, 30), (1, 25), (0, 5)];
    one_failure_in_all: BetaBinomial, [(20, 20), (30, 30), (24, 25)];
    a_huge_proportion_among_tiny_ones: BetaBinomial, [(3e8, 1e9), (1.0, 2.0), (0.0, 3.0), (2.0, 4.0)];
    proportions_of_a_billion: BetaBinomial, [(3e8, 1e9), (3.0001e8, 1e9), (2.9998e8, 1e9)];
    proportions_of_a_billion_far_apart: BetaBinomial, [(1e8, 1e9), (9e8, 1e9), (3.0, 1e9)];
    no_success_against_no_failure: BetaBinomial, [(0, 43), (91, 91), (6, 87)];
    rates_worlds_apart: GammaPoisson, [(0, 324.0), (226, 46.0)];
    identical_rates: GammaPoisson, [(5, 2.0); 6];
    two_rates: GammaPoisson, [(3, 1e-6), (9, 2e-6)];
    one_event_in_all: GammaPoisson, [(0, 2.0), (1, 1.0), (0, 3.0)];
    a_huge_rate_among_tiny_ones: GammaPoisson, [(1e9, 1e9), (1.0, 2.0), (4.0, 1.0)];
    rates_of_a_billion: GammaPoisson, [(1e9, 1.0), (1.00002e9, 1.0), (2e9, 2.0)];
    identical_measurements: NormalNormal::new(2.0)?, [7.0; 5];
    three_measurements_at_an_offset: NormalNormal::new(1.0)?, [1e8, 1e8 + 3.0, 1e8 - 1.0];
    a_precise_measurement_among_rough_ones: NormalNormal::sigma_per_datum(), [(1.0, 1e-6), (3.0, 4.0), (-2.0, 5.0), (0.0, 3.0)];
    measurements_far_apart: NormalNormal::new(1e-3)?, [0.0, 1e6, -3e6, 5e5];
}

#[test]
fn a_million_rows_in_three_groups() -> Outcome {
    let group =
        |mean: f64| NormalMeanVariance.summarize_weighted([(mean - 2.0, 2e5), (mean + 2.0, 2e5)]);
    let pooled = Pooled::fit(
        NormalMeanVariance,
        [group(1.0)?, group(2.0)?, group(6.0)?],
        &usual(),
    )?;
    assert_consistent(&pooled)?;
    // The groups' means are as good as known, so sd² is inverse Gamma with shape ½ and scale 7.
    let (sd, expected) = (
        pooled.population("sd")?,
        InverseGamma::new(0.5, 7.0)?.sqrt(),
    );
    assert_within(sd.cdf(expected.median()), 0.5, 1e-5);
    assert_eq!([sd.mean(), pooled.population("mean")?.mean()], [None, None]);
    Ok(())
}

#[test]
fn a_huge_group_keeps_its_own_answer() -> Outcome {
    let pooled = pool(
        BetaBinomial,
        &[(3e8, 1e9), (1.0, 2.0), (0.0, 3.0)],
        &usual(),
    )?;
    let (found, own) = (pooled.group(0)?.posterior()?, Beta::new(3e8, 7e8)?);
    for p in [0.025, 0.5, 0.975] {
        assert_within(found.cdf(own.quantile(p)?), p, 1e-4);
    }
    Ok(())
}

#[test]
fn identical_groups_are_evens_and_an_empty_group_is_a_new_one() -> Outcome {
    let pooled = pool(BetaBinomial, &[(5, 20), (5, 20), (0, 0), (9, 20)], &usual())?;
    assert_within(pooled.compare(0, 1)?.probability_greater, 0.5, 1e-6);
    let [empty, new] = [pooled.group(2)?, pooled.new_group()].map(|group| group.posterior());
    assert_eq!(empty?.median(), new?.median());
    Ok(())
}

#[test]
fn a_strength_and_a_gamma_populations_mean_have_no_mean() -> Outcome {
    let pooled = pool(
        GammaPoisson,
        &[(30, 1.0), (300, 1.0), (90, 1.0), (5, 1.0)],
        &usual(),
    )?;
    for name in pooled.population_names() {
        assert_eq!(pooled.population(name)?.mean(), None);
    }
    assert_eq!(pooled.new_group().posterior()?.mean(), None);
    assert_eq!(pooled.ln_evidence(), None);
    assert!(
        pooled.population("sd").is_err()
            && pooled.group(4).is_err()
            && pooled.compare(1, 1).is_err()
    );
    Ok(())
}

#[test]
fn an_improper_posterior_is_an_error_that_says_what_to_give() -> Outcome {
    let refusals = [
        (
            pool(BetaBinomial, &[(0, 9), (0, 4), (3, 3)], &usual()),
            "both a success and a failure",
        ),
        (pool(BetaBinomial, &[(2, 9)], &usual()), "two groups"),
        (pool(GammaPoisson, &[0, 0, 0], &usual()), "an event"),
        (
            pool(NormalNormal::new(1.0)?, &[1.0, 2.0], &usual()),
            "three groups",
        ),
        (
            samples(&[&[1.0], &[2.0], &[4.0, 4.0]], &usual()),
            "two values that differ",
        ),
    ];
    for (refusal, need) in refusals {
        let error = refusal.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Improper);
        assert!(
            error.message().contains(need) && error.message().contains("give"),
            "{error}"
        );
    }
    Ok(())
}

#[test]
fn all_zeros_have_an_answer_under_the_prior_that_the_error_asks_for() -> Outcome {
    let spread = usual().with_spread(Hyperprior::half_normal(0.5)?)?;
    assert_consistent(&pool(BetaBinomial, &[(0, 9), (0, 4), (0, 30)], &spread)?)?;
    assert_consistent(&pool(
        GammaPoisson,
        &[0, 0, 0],
        &usual().with_mean(Gamma::new(1.0, 1.0)?),
    )?)
}

#[test]
fn parts_of_another_kind_are_refused() -> Outcome {
    let stats = [GammaPoisson.summarize([1])?; 3];
    let kind = |fit: Result<Pooled, Error>| fit.err().map(|error| error.kind());
    assert_eq!(
        kind(Pooled::fit(BetaBinomial, stats, &usual())),
        Some(ErrorKind::Mismatch)
    );
    assert_eq!(
        kind(Pooled::fit(LogNormal, stats, &usual())),
        Some(ErrorKind::Unsupported)
    );
    let beta = usual().with_mean(Beta::new(1.0, 1.0)?);
    assert_eq!(
        kind(Pooled::fit(GammaPoisson, stats, &beta)),
        Some(ErrorKind::Mismatch)
    );
    assert!(
        Pooled::fit(GammaPoisson, stats, &usual())?
            .group(0)?
            .predictive(-1.0)
            .is_err()
    );
    Ok(())
}

#[test]
fn tallies_give_what_their_groups_would() -> Outcome {
    let tallies = [((0, 5), 7), ((2, 5), 3), ((9, 12), 1), ((2, 5), 2)];
    let rows = tallies.map(|(row, times)| vec![row; times]).concat();
    let prior = usual().with_mean(Beta::new(1.0, 2.0)?);
    let prior = prior.with_spread(Hyperprior::half_normal(1.0)?)?;
    let tally = |(row, times)| (BetaBinomial.summarize([row]).unwrap(), times as u64);
    let found = Pooled::fit_tallies(BetaBinomial, tallies.map(tally), &prior)?;
    let expected = pool(BetaBinomial, &rows, &prior)?;
    assert_within(
        found.ln_evidence().unwrap(),
        expected.ln_evidence().unwrap(),
        1e-9,
    );
    assert_within(
        found.group(2)?.shrinkage(),
        expected.group(10)?.shrinkage(),
        1e-9,
    );

    let of_one_kind = |times| Pooled::fit_tallies(BetaBinomial, [tally(((2, 5), times))], &usual());
    assert_eq!(of_one_kind(0).unwrap_err().kind(), ErrorKind::InvalidData);
    assert_eq!(of_one_kind(1).unwrap_err().kind(), ErrorKind::Improper);
    of_one_kind(2)?;
    Ok(())
}

#[test]
fn a_billion_tallied_rows_give_back_their_negative_binomial() -> Outcome {
    // With the shape 1 and the mean 1, the count k has the probability 2^−(k + 1).
    let tally = |k: u32| (GammaPoisson.summarize([k]).unwrap(), 1 << (29 - k));
    let pooled = Pooled::fit_tallies(GammaPoisson, (0..30).map(tally), &usual())?;
    assert_within(pooled.population("mean")?.median(), 1.0, 1e-5);
    assert_within(pooled.population("shape")?.median(), 1.0, 1e-5);
    assert_within(
        pooled.new_group().predictive(1.0)?.density(2.0),
        0.125,
        1e-5,
    );
    Ok(())
}
