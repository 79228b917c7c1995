//! P(A > B), differences and ratios, against the cases that have closed forms.

use conjugate_distributions::*;

use crate::distribution_laws::obeys;
use crate::support::{Outcome, assert_near, assert_relative, slope};

#[test]
fn the_difference_of_normals_is_normal() -> Outcome {
    for (offset, first_sd, second_sd) in [(0.0, 1.0, 2.0), (1e8, 1e-3, 0.5), (-3.0, 0.4, 1e-12)] {
        let (first, second) = (
            Normal::new(offset + 0.5, first_sd)?,
            Normal::new(offset, second_sd)?,
        );
        let (found, exact) = (
            Difference::new(first, second)?,
            Normal::new(0.5, first_sd.hypot(second_sd))?,
        );
        assert_near(
            probability_greater(&first, &second)?,
            exact.survival(0.0),
            1e-11,
        );
        for p in [1e-6, 0.2, 0.5, 0.99] {
            let x = exact.quantile(p)?;
            assert_near(found.quantile(p)?, x, 1e-9);
            assert_relative(found.density(x), exact.density(x), 1e-9);
        }
        assert_near(found.hdr(0.9)?[0].lower, exact.quantile(0.05)?, 1e-8);
    }
    Ok(())
}

#[test]
fn the_ratio_of_gammas_is_the_odds_of_a_beta() -> Outcome {
    for (a, b) in [
        (30.0, 11.0),
        (0.5, 0.5),
        (0.001, 0.003),
        (1e12, 1e12 + 1e6),
        (0.5, 1e6),
    ] {
        let (first, second, exact) = (Gamma::new(a, 3.0)?, Gamma::new(b, 3.0)?, Beta::new(a, b)?);
        assert_near(
            probability_greater(&first, &second)?,
            exact.survival(0.5),
            1e-9,
        );
        let ratio = Ratio::new(first, second)?;
        for odds in [0.01 * a / b, a / b, 1.000_001 * a / b, 3.0 * a / b] {
            println!("{a} {b} {odds}");
            assert_near(ratio.cdf(odds), exact.cdf(odds / (1.0 + odds)), 1e-9);
        }
    }
    Ok(())
}

#[test]
fn the_ratio_of_centred_normals_is_cauchy() -> Outcome {
    let ratio = Ratio::new(Normal::new(0.0, 2.0)?, Normal::new(0.0, 1.0)?)?;
    let exact = StudentT::new(0.0, 2.0, 1.0)?;
    for x in [-50.0, -1.0, 0.0, 1.0, 3.0] {
        assert_near(ratio.cdf(x), exact.cdf(x), 1e-10);
        assert_relative(ratio.density(x), exact.density(x), 1e-9);
    }
    assert_eq!(ratio.mean(), None);
    Ok(())
}

#[test]
fn mass_too_close_to_an_edge_for_floats_is_still_ordered() -> Outcome {
    // Beta(a, 1) has the distribution function pᵃ, so P(first > second) = a / (a + c).
    for (a, c) in [(1e-3, 3e-3), (1e-6, 2.0), (1e15, 3e15)] {
        assert_near(
            probability_greater(&Beta::new(a, 1.0)?, &Beta::new(c, 1.0)?)?,
            a / (a + c),
            1e-10,
        );
        assert_near(
            probability_greater(&Beta::new(1.0, a)?, &Beta::new(1.0, c)?)?,
            c / (a + c),
            1e-10,
        );
    }
    assert_near(
        probability_greater(&Pareto::new(1e-3, 1.0)?, &Pareto::new(3e-3, 1.0)?)?,
        0.75,
        1e-10,
    );
    Ok(())
}

#[test]
fn comparing_mixtures_averages_over_their_components() -> Outcome {
    let (narrow, wide, other) = (
        Beta::new(3e8, 7e8)?,
        Beta::new(7.0, 3.0)?,
        Beta::new(4.0, 6.0)?,
    );
    let mixture = Mixture::new([(0.01, narrow), (0.99, wide)])?;
    let expected =
        0.01 * probability_greater(&narrow, &other)? + 0.99 * probability_greater(&wide, &other)?;
    assert_near(probability_greater(&mixture, &other)?, expected, 1e-10);
    assert_near(
        probability_greater(&other, &mixture)?,
        1.0 - expected,
        1e-10,
    );
    Ok(())
}

#[test]
fn a_difference_obeys_the_laws() -> Outcome {
    obeys(
        &Difference::new(Beta::new(19.0, 5.0)?, Beta::new(14.0, 8.0)?)?,
        &[],
    )
}

#[test]
fn a_ratio_obeys_the_laws() -> Outcome {
    obeys(
        &Ratio::new(Gamma::new(9.0, 2.0)?, Gamma::new(12.0, 3.0)?)?,
        &[],
    )
}

#[test]
fn a_density_with_poles_in_it_is_the_slope_of_the_cdf() -> Outcome {
    for (first, second) in [
        ((0.5, 100.5), (0.5, 80.5)),
        ((50.5, 0.5), (40.5, 2.5)),
        ((9.5, 0.5), (30.5, 0.5)),
    ] {
        let (first, second) = (Beta::new(first.0, first.1)?, Beta::new(second.0, second.1)?);
        let (difference, ratio) = (Difference::new(first, second)?, Ratio::new(first, second)?);
        for derived in [&difference as &dyn Univariate, &ratio] {
            for x in [derived.quantile(0.1)?, derived.quantile(0.9)?] {
                assert_relative(derived.density(x), slope(|x| derived.cdf(x), x), 1e-6);
            }
        }
    }
    Ok(())
}

#[test]
fn a_difference_can_have_two_peaks() -> Outcome {
    let either = Mixture::new([
        (1.0, Normal::new(-5.0, 1.0)?),
        (2.0, Normal::new(5.0, 1.0)?),
    ])?;
    let difference = Difference::new(either, Normal::new(1.0, 0.5)?)?;
    assert_eq!(difference.hdr(0.9)?.len(), 2);
    assert_near(difference.mode().ok_or("no mode")?, 4.0, 1e-6);
    Ok(())
}

#[test]
fn counts_cannot_be_compared() -> Outcome {
    let count = Model::new(GammaPoisson, Gamma::new(1.0, 1.0)?).predictive(1.0)?;
    assert!(probability_greater(&count, &count).is_err() && Ratio::new(&count, &count).is_err());
    Ok(())
}
