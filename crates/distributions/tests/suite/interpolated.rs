//! Interpolated distributions against their originals, and the hard tables that are made from them.

use conjugate_distributions::*;

use crate::support::{Outcome, assert_near, assert_relative};

fn matches_its_original(exact: impl Univariate + Clone + 'static) -> Outcome {
    let quick = Interpolated::new(exact.clone());
    for tail in [Tail::Lower, Tail::Upper] {
        for p in [1e-200, 1e-40, 1e-9, 1e-3, 0.07, 0.3, 0.49, 0.5] {
            let x = exact.tail_quantile(tail, p)?;
            assert_eq!(quick.tail_quantile(tail, p)?, x);
            assert_near(quick.ln_density(x), exact.ln_density(x), 1e-10);
            assert_relative(quick.cdf(x), exact.cdf(x), 1e-9);
            assert_relative(quick.survival(x), exact.survival(x), 1e-9);
        }
    }
    for x in [f64::NEG_INFINITY, -1.0, 0.0, 1.0, 2.0, f64::INFINITY] {
        assert_near(quick.ln_density(x), exact.ln_density(x), 1e-10);
        assert_near(quick.cdf(x), exact.cdf(x), 1e-10);
    }
    let points = [-1.0, exact.median(), exact.quantile(1e-9)?, f64::INFINITY];
    assert_eq!(
        quick.ln_densities(points),
        points.map(|x| quick.ln_density(x))
    );
    assert!(quick.ln_density(f64::NAN).is_nan() && quick.cdf(f64::NAN).is_nan());
    assert_eq!((quick.mean(), quick.mode()), (exact.mean(), exact.mode()));
    Ok(())
}

#[test]
fn interpolation_keeps_densities_and_far_tails() -> Outcome {
    for (a, b) in [
        (0.5, 0.5),
        (1.0, 1.0),
        (0.5, 4.5),
        (60.5, 400.5),
        (3e8, 1e9),
    ] {
        matches_its_original(Beta::new(a, b)?)?;
    }
    for shape in [0.001, 0.5, 30.0, 1e6] {
        matches_its_original(Gamma::new(shape, 3.0)?)?;
    }
    for dof in [0.5, 1.0, 7.0, 1e4] {
        matches_its_original(StudentT::new(1.0, 0.3, dof)?)?;
    }
    matches_its_original(Pareto::new(2.0, 1.3)?)
}

#[test]
fn interpolation_keeps_a_spike_and_a_step() -> Outcome {
    let spiked = Mixture::new([
        (1.0, Normal::new(0.0, 1.0)?),
        (1e-3, Normal::new(0.37, 1e-6)?),
    ])?;
    let stepped = Mixture::new([(1.0, Pareto::new(3.0, 1.0)?), (1.0, Pareto::new(3.0, 1.7)?)])?;
    let cases: [(std::sync::Arc<dyn Univariate>, f64); 2] = [
        (std::sync::Arc::new(spiked), 0.37),
        (std::sync::Arc::new(stepped), 1.7),
    ];
    for (exact, place) in cases {
        let quick = Interpolated::new(exact.clone());
        for x in [-0.1, -1e-6, 1e-7, 3e-6, 0.01].map(|offset| place + offset) {
            assert_near(quick.ln_density(x), exact.ln_density(x), 1e-10);
            assert_near(quick.cdf(x), exact.cdf(x), 1e-10);
        }
    }
    Ok(())
}

#[test]
fn the_difference_of_cauchy_variables_is_cauchy() -> Outcome {
    for offset in [0.0, 1e9] {
        let cauchy =
            |centre, scale| StudentT::new(offset + centre, scale, 1.0).map(Interpolated::new);
        let found = Difference::new(cauchy(3.0, 0.01)?, cauchy(1.0, 2.0)?)?;
        let exact = StudentT::new(2.0, 2.01, 1.0)?;
        for p in [1e-5, 0.025, 0.5, 0.9] {
            assert_relative(exact.cdf(found.quantile(p)?), p, 2e-7);
        }
        assert_near(found.mode().ok_or("one peak")?, 2.0, 1e-6);
        assert_relative(found.hdr(0.9999)?[0].upper, exact.quantile(0.99995)?, 1e-6);
    }
    Ok(())
}

/// The logarithm of a Pareto variable is exponential, so that of a ratio is a skewed Laplace one.
#[test]
fn the_ratio_of_pareto_variables_has_two_power_tails() -> Outcome {
    let found = Ratio::new(Pareto::new(2.0, 1.3)?, Pareto::new(4.0, 2.0)?)?;
    assert_relative(
        found.quantile(0.025)?,
        0.65 * (0.025_f64 * 3.0).powf(0.25),
        1e-8,
    );
    assert_relative(
        found.quantile(0.975)?,
        0.65 * (0.025_f64 * 1.5).powf(-0.5),
        1e-8,
    );
    assert_near(found.mode().ok_or("one peak")?, 0.65, 1e-8);
    Ok(())
}

/// The tails come from adaptive quadrature, which shares nothing with the table.
#[test]
fn tables_of_poles_agree_with_the_exact_tails() -> Outcome {
    let beta = |a, b| Beta::new(a, b).map(Interpolated::new);
    let gamma = |shape, rate| Gamma::new(shape, rate).map(Interpolated::new);
    for (first, second) in [
        (beta(0.5, 4.5)?, beta(0.5, 9.5)?),
        (beta(2.5, 0.5)?, beta(0.5, 3.5)?),
        (gamma(0.5, 3.0)?, gamma(12.5, 90.0)?),
        (gamma(0.001, 3.0)?, gamma(1.001, 2.0)?),
    ] {
        let difference = Difference::new(&first, &second)?;
        for p in [0.025, 0.3, 0.6, 0.975] {
            assert_near(difference.cdf(difference.quantile(p)?), p, 1e-9);
        }
        let ratio = Ratio::new(&first, &second)?;
        assert_near(ratio.cdf(ratio.quantile(0.975)?), 0.975, 1e-9);
    }
    Ok(())
}

#[test]
fn a_tolerance_bounds_what_a_table_of_splines_misplaces() -> Outcome {
    let spline =
        |dof| QuantileSpline::of_increasing(&StudentT::new(0.0, 1.0, dof)?, Interval::REAL, &Ok);
    let found = Difference::new(spline(3.0)?, spline(9.0)?)?.with_tolerance(1e-4)?;
    for p in [0.025, 0.4, 0.975] {
        assert_near(found.cdf(found.quantile(p)?), p, 1e-4);
    }
    assert!(found.with_tolerance(f64::NAN).is_err());
    Ok(())
}
