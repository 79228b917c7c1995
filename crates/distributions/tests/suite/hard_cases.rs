//! Small inputs of the kinds that trip similar tools.

use conjugate_distributions::*;

use crate::support::{Outcome, assert_near, assert_relative};

#[test]
fn a_mode_can_be_an_edge_or_missing() -> Outcome {
    let mode = |a, b| Beta::new(a, b).map(|beta| beta.mode());
    assert_eq!(
        [mode(0.5, 10.5)?, mode(1.0, 2.0)?, mode(0.5, 1.0)?],
        [Some(0.0); 3]
    );
    assert_eq!([mode(10.5, 0.5)?, mode(1.0, 0.5)?], [Some(1.0); 2]);
    assert_eq!([mode(1.0, 1.0)?, mode(0.5, 0.7)?], [None; 2]);
    Ok(())
}

#[test]
fn the_densest_region_can_touch_an_edge() -> Outcome {
    let region = Beta::new(1.0, 11.0)?.hdr(0.95)?;
    assert_eq!((region.len(), region[0].lower), (1, 0.0));
    assert_near(region[0].upper, 0.238_404_190_380_9, 1e-12);
    Ok(())
}

#[test]
fn the_densest_region_of_a_u_is_its_two_ends() -> Outcome {
    let region = Beta::new(0.5, 0.5)?.hdr(0.9)?;
    let end = (0.45 * std::f64::consts::FRAC_PI_2).sin().powi(2);
    assert_eq!(
        (region.len(), region[0].lower, region[1].upper),
        (2, 0.0, 1.0)
    );
    assert_near(region[0].upper, end, 1e-11);
    assert_near(region[1].lower, 1.0 - end, 1e-11);
    Ok(())
}

#[test]
fn the_densest_region_of_a_flat_density_is_central() -> Outcome {
    let region = Beta::new(1.0, 1.0)?.hdr(0.9)?;
    assert_eq!(region.len(), 1);
    assert_near(region[0].lower, 0.05, 1e-12);
    assert_near(region[0].upper, 0.95, 1e-12);
    Ok(())
}

#[test]
fn the_densest_region_finds_each_peak_however_narrow() -> Outcome {
    let peaks = [
        (0.5, Normal::new(0.0, 1.0)?),
        (0.499, Normal::new(1e4, 1.0)?),
        (0.001, Normal::new(30.0, 1e-7)?),
    ];
    let mixture = Mixture::new(peaks)?;
    let region = mixture.hdr(0.9)?;
    assert_eq!(region.len(), 3);
    assert_near(
        region
            .iter()
            .map(|piece| mixture.cdf(piece.upper) - mixture.cdf(piece.lower))
            .sum(),
        0.9,
        1e-10,
    );
    assert_near(mixture.mode().ok_or("no mode")?, 30.0, 1e-12);
    Ok(())
}

#[test]
fn large_parameters_keep_their_densities() -> Outcome {
    assert_near(
        Gamma::new(500.0, 250.0)?.density(2.0),
        4.459_566_967_378,
        1e-12,
    );
    let next_ten = Model::new(BetaBinomial, Beta::new(1e15, 1e15)?).predictive(10.0)?;
    assert_near(next_ten.density(5.0), 0.246_093_75, 1e-13);
    Ok(())
}

#[test]
fn huge_counts_keep_their_evidence() -> Outcome {
    for (a, b, expected) in [
        (1.0, 1.0, -27.631_021_115_93),
        (3e11, 7e11, -14.300_698_807_317),
    ] {
        let mut model = Model::new(BetaBinomial, Beta::new(a, b)?);
        model.observe((3e11, 1e12))?;
        assert_near(model.ln_evidence()?.ok_or("none")?, expected, 1e-12);
    }
    Ok(())
}

#[test]
fn a_far_tail_has_its_quantile() -> Outcome {
    assert_relative(
        Beta::new(150.0, 1.0)?.quantile(1e-100)?,
        0.215_443_469_003_2,
        1e-12,
    );
    Ok(())
}

#[test]
fn a_beta_past_1e15_has_its_quantiles() -> Outcome {
    // At this size, b · p is Gamma(a, 1) to within a / b.
    let expected = Gamma::new(9.0, 2.5e15)?.quantile(0.01)?;
    for b in [2.5e15, 2.500_884_006_212_182e15, 4e16] {
        assert_relative(
            Beta::new(9.0, b)?.quantile(0.01)? * b / 2.5e15,
            expected,
            1e-12,
        );
    }
    Ok(())
}

#[test]
fn a_quantile_past_the_largest_float_is_infinite() -> Outcome {
    let failures = Model::new(BetaGeometric, Beta::new(0.001, 1.0)?).predictive(1.0)?;
    assert_eq!(failures.quantile(0.975)?, f64::INFINITY);
    // P(X > k) tends to Γ(1 + a) k⁻ᵃ.
    assert_relative(
        failures.survival(1e300),
        statrs::function::gamma::gamma(1.001) * 10_f64.powf(-0.3),
        1e-10,
    );
    Ok(())
}

#[test]
fn a_discrete_quantile_on_a_step_stays_on_it() -> Outcome {
    let count = Model::new(GammaPoisson, Gamma::new(1.0, 1.0)?).predictive(1.0)?;
    assert_eq!(
        [
            count.quantile(0.5)?,
            count.quantile(0.75)?,
            count.quantile(0.76)?
        ],
        [0.0, 1.0, 2.0]
    );
    // Under a flat prior, every number of successes is equally likely.
    for outcomes in [10.0, 1e3, 1e6, 1e12] {
        let flat = Model::new(BetaBinomial, Beta::new(1.0, 1.0)?).predictive(outcomes - 1.0)?;
        for tenths in [1.0, 3.0, 5.0, 9.0] {
            assert_eq!(
                flat.quantile(tenths / 10.0)?,
                tenths * outcomes / 10.0 - 1.0
            );
        }
    }
    Ok(())
}

#[test]
fn a_large_offset_costs_no_digits() -> Outcome {
    let mut model = Model::new(NormalNormal::new(1.0)?, Normal::new(1e8, 1.0)?);
    model.observe_all([0.25, -0.5, 1.0, 0.75].map(|x| 1e8 + x))?;
    assert_near(
        model.ln_evidence()?.ok_or("none")?,
        -5.192_973_089_036,
        1e-12,
    );
    Ok(())
}

#[test]
fn huge_and_tiny_units_give_the_same_posterior() -> Outcome {
    for unit in [1e-150, 1e150] {
        let mut model = Model::new(NormalNormal::new(unit)?, Normal::new(0.0, unit)?);
        model.observe_all([1.5 * unit, 2.0 * unit, 2.5 * unit])?;
        assert_relative(model.posterior()?.median(), 1.5 * unit, 1e-15);
    }
    Ok(())
}

#[test]
fn the_quick_batch_loops_equal_one_datum_at_a_time() -> Outcome {
    fn agree<C: Conjugate>(pair: C, prior: C::Belief, data: Vec<C::Datum>) -> Outcome {
        let one_by_one = pair.summarize_weighted(data.iter().map(|datum| (datum.clone(), 1.0)))?;
        assert_near(
            pair.ln_evidence(&prior, &pair.summarize(data)?)?,
            pair.ln_evidence(&prior, &one_by_one)?,
            1e-12,
        );
        Ok(())
    }
    let counts = || (0..5000_u32).map(|i| i * i % 1031);
    let integers: Vec<u32> = counts().skip(1).collect();
    let ln_likelihood = |stats| GammaPoisson.ln_likelihood(&stats, &[500.0]);
    assert_near(
        ln_likelihood(GammaPoisson.summarize_counts(&integers)?)?,
        ln_likelihood(GammaPoisson.summarize(integers)?)?,
        1e-12,
    );
    let values = || counts().map(|count| 1e9 + 0.01 * f64::from(count));
    agree(
        BetaBernoulli,
        Beta::new(1.0, 2.0)?,
        counts().map(|count| count < 300).collect(),
    )?;
    agree(
        GammaPoisson,
        Gamma::new(1.0, 2.0)?,
        counts().map(Into::into).collect(),
    )?;
    agree(
        NormalNormal::new(3.0)?,
        Normal::new(1e9, 9.0)?,
        values().map(Into::into).collect(),
    )?;
    agree(
        NormalMeanVariance,
        NormalInverseGamma::new(1e9, 1.0, 2.0, 3.0)?,
        values().collect(),
    )
}

#[test]
fn an_overflowing_sum_is_refused_and_changes_nothing() -> Outcome {
    let mut model = Model::new(GammaExponential, Gamma::new(1.0, 1.0)?);
    model.observe(1e308)?;
    let before = model.clone();
    assert_eq!(
        model.observe(1e308).map_err(|error| error.kind()),
        Err(ErrorKind::Overflow)
    );
    assert_eq!(model, before);
    assert!(NormalMeanVariance.summarize([1e200, -1e200]).is_err());
    Ok(())
}

#[test]
fn categories_must_match() -> Outcome {
    let three = DirichletMultinomial::new(3)?;
    let wrong_prior = Model::new(three, Dirichlet::new([1.0; 4])?);
    assert_eq!(
        wrong_prior.posterior().map_err(|error| error.kind()),
        Err(ErrorKind::Mismatch)
    );
    let mut stats = three.summarize([[1.0, 2.0, 3.0]])?;
    let other = DirichletMultinomial::new(2)?.summarize([[1.0, 2.0]])?;
    assert_eq!(
        stats.merge(&other).map_err(|error| error.kind()),
        Err(ErrorKind::Mismatch)
    );
    assert!(
        DirichletCategorical::new(1).is_err() && DirichletCategorical::new(usize::MAX).is_err()
    );
    Ok(())
}

#[test]
fn a_mixture_has_no_spike_where_one_component_meets_the_next() -> Outcome {
    // The two halves of x e⁻ˣ, whose mode is 1.
    let half = |side: [f64; 2], hint| Tabulated::new(side.into(), &[hint], |x| Ok(x.ln() - x));
    let halves = [half([0.0, 2.0], 1.0)?, half([2.0, f64::INFINITY], 3.0)?];
    let whole = Mixture::new(halves.map(|table| (table.ln_integral().exp(), table)))?;
    assert_near(whole.density(2.0), 2.0 * (-2f64).exp(), 1e-5);
    assert_near(whole.mode().unwrap(), 1.0, 1e-4);
    Ok(())
}

#[test]
fn a_flat_prior_makes_every_count_of_many_trials_equally_likely() -> Outcome {
    let count = Model::new(BetaBinomial, Beta::new(1.0, 1.0)?).predictive(3999.0)?;
    for k in [0.0, 31.0, 32.0, 1998.0, 2001.0, 3998.0] {
        assert_near(count.cdf(k), (k + 1.0) / 4000.0, 1e-13);
    }
    Ok(())
}

#[test]
fn an_expectation_may_have_a_cliff_beside_a_long_flank() -> Outcome {
    let normal = Normal::new(0.0, 1.0)?;
    let table = Tabulated::new(Interval::REAL, &[0.0], |x| Ok(normal.ln_density(x)))?;
    let ln_mean = table.ln_expectations(1e-11, |x| x);
    for edge in [-1.3, 0.4, 2.9] {
        // The chance that x plus a little noise is below the edge.
        let noise = Normal::new(edge, 0.002)?;
        let exact = normal.cdf(edge / 0.002_f64.hypot(1.0));
        assert_near(ln_mean(&|&x| noise.survival(x).ln()), exact.ln(), 1e-9);
    }
    Ok(())
}
