//! The probability of being best, the expected loss and the default t-test, against closed forms.

use std::f64::consts::{LN_2, PI};

use conjugate_distributions::{
    Beta, Gamma, GammaGamma, GammaWeibull, Life, Normal, Pareto, StudentT, Tail, Univariate,
    kaplan_meier, ln_jzs_bayes_factor, standings,
};

#[track_caller]
fn assert_near(found: f64, expected: f64, within: f64) {
    assert!(
        (found - expected).abs() <= within,
        "{found}, not {expected}"
    );
}

/// The largest of Beta(aⱼ, 1) variates is the jth with probability aⱼ/Σa, and is Beta(Σa, 1).
#[test]
fn powers_of_uniforms_win_in_proportion_to_their_exponents() {
    let thousand = Vec::from_iter((1..=1000).map(f64::from));
    for powers in [
        &[0.5, 2.0, 7.0][..],
        &[1e-3, 2e-3],
        &[1e12, 3e12, 1.0],
        &thousand,
    ] {
        let total: f64 = powers.iter().sum();
        for best in [Tail::Upper, Tail::Lower] {
            let beta = |&a: &f64| match best {
                Tail::Upper => Beta::new(a, 1.0).unwrap(),
                Tail::Lower => Beta::new(1.0, a).unwrap(),
            };
            let found = standings(&Vec::from_iter(powers.iter().map(beta)), best).unwrap();
            for (a, standing) in powers.iter().zip(found) {
                assert_near(standing.probability_best, a / total, 1e-9);
                let loss = 1.0 / (a + 1.0) - 1.0 / (total + 1.0);
                assert_near(standing.expected_loss.unwrap(), loss, 1e-8 * loss + 1e-15);
            }
        }
    }
}

/// G₁/(G₁ + G₂) is a Beta variate, even when both are below the smallest float.
#[test]
fn vague_gammas_are_ordered_beyond_the_floats() {
    let pair = [1e-3, 3e-3].map(|shape| Gamma::new(shape, 1.0).unwrap());
    let first_lower = Beta::new(1e-3, 3e-3).unwrap().cdf(0.5);
    let chance = |best| standings(&pair, best).unwrap()[0].probability_best;
    assert_near(chance(Tail::Lower), first_lower, 1e-9);
    assert_near(chance(Tail::Upper), 1.0 - first_lower, 1e-9);
}

#[test]
fn a_spike_beside_a_wide_normal_is_found_at_any_offset() {
    let unit = Normal::new(0.0, 1.0).unwrap();
    for (offset, narrow) in [(0.0, 1.0), (0.0, 1e-7), (1e12, 1e-3)] {
        let pair = [(offset + 0.5, narrow), (offset, 1.0)].map(|(m, s)| Normal::new(m, s).unwrap());
        let spread = f64::hypot(narrow, 1.0);
        let z = 0.5 / spread;
        let first = standings(&pair, Tail::Upper).unwrap()[0];
        assert_near(first.probability_best, unit.cdf(z), 1e-9);
        let loss = spread * (unit.density(z) - z * unit.survival(z));
        assert_near(first.expected_loss.unwrap(), loss, 1e-9 + 1e-16 * offset);
    }
}

#[test]
fn a_heavy_tail_counts_in_the_loss_until_it_has_no_mean() {
    // The least of two Pareto(a) variates is Pareto(2a), and the largest is their sum less that.
    let found = standings(&[Pareto::new(1.5, 1.0).unwrap(); 2], Tail::Upper).unwrap();
    assert_near(found[0].expected_loss.unwrap(), 3.0 - 1.5, 1e-8);
    let cauchys = [0.0, 2.0].map(|at| StudentT::new(at, 1.0, 1.0).unwrap());
    let found = standings(&cauchys, Tail::Upper).unwrap();
    assert_near(found[1].probability_best, 0.5 + 1f64.atan() / PI, 1e-9);
    assert_eq!(found[1].expected_loss, None);
}

#[test]
fn there_is_no_best_of_none_and_one_alone_loses_nothing() {
    assert!(standings(&[] as &[Beta], Tail::Upper).is_err());
    let alone = standings(&[Gamma::new(3.0, 1.0).unwrap()], Tail::Lower).unwrap()[0];
    assert_near(alone.probability_best, 1.0, 1e-12);
    assert_eq!(alone.expected_loss, Some(0.0));
}

#[test]
fn a_median_life_is_a_power_of_the_rate() {
    let rate = Gamma::new(3.0, 5.0).unwrap();
    let life = Life::until(GammaWeibull::new(2.0).unwrap(), rate, 0.5).unwrap();
    assert_near(life.cdf(1.3), rate.survival(LN_2 / 1.69), 1e-14);
    // E λ^−½ = √5 Γ(2.5)/Γ(3), and E λ^−1 = 5/2.
    let mean = (5.0 * LN_2 * PI).sqrt() * 0.375;
    assert_near(life.mean().unwrap(), mean, 1e-12);
    assert_near(life.variance().unwrap(), 2.5 * LN_2 - mean * mean, 1e-12);
    assert_near(
        life.density(1.3),
        (life.cdf(1.30001) - life.cdf(1.29999)) / 2e-5,
        1e-8,
    );
    assert_near(life.cdf(life.quantile(0.2).unwrap()), 0.2, 1e-12);
    assert_eq!(
        Life::until(
            GammaGamma::new(2.0).unwrap(),
            Gamma::new(1.0, 5.0).unwrap(),
            0.5
        )
        .unwrap()
        .mean(),
        None
    );
}

#[test]
fn a_mean_life_is_the_textbook_multiple_of_the_scale() {
    let rate = Gamma::new(3.0, 5.0).unwrap();
    let middle = rate.median();
    let weibull = Life::mean_of(GammaWeibull::new(2.0).unwrap(), rate).unwrap();
    assert_near(weibull.median(), 0.5 * (PI / middle).sqrt(), 1e-12);
    let gamma = Life::mean_of(GammaGamma::new(4.0).unwrap(), rate).unwrap();
    assert_near(gamma.median(), 4.0 / middle, 1e-12);
}

#[test]
fn a_unit_censored_at_a_failure_was_still_at_risk() {
    let units = [
        (3.0, true),
        (1.0, false),
        (3.0, false),
        (2.0, true),
        (5.0, false),
    ];
    let steps = kaplan_meier(units.map(|unit| (unit, 1.0)));
    assert_eq!(steps.len(), 3);
    for (step, expected) in steps
        .into_iter()
        .zip([(1.0, 0.8), (3.0, 0.8 * 2.0 / 3.0), (5.0, 0.0)])
    {
        assert_eq!(step.0, expected.0);
        assert_near(step.1, expected.1, 1e-15);
    }
}

/// The values are from quadrature in 40 digits.
#[test]
fn the_default_t_test_holds_from_two_rows_to_a_billion() {
    for (t, rows, expected) in [
        (0.0, 2.0, 0.6478744644493182),
        (50.0, 2.0, -1.2465138562067348),
        (2.5, 30.0, -0.9966167397406518),
        (1000000.0, 10.0, -100.2346722163038),
        (3.0, 1000000000.0, 5.74085071658796),
        (400.0, 1000000.0, -74203.00691976934),
    ] {
        let found = ln_jzs_bayes_factor(t, rows - 1.0, rows, 0.5f64.sqrt()).unwrap();
        assert_near(found, expected, 1e-8 * f64::abs(expected).max(1.0));
    }
}
