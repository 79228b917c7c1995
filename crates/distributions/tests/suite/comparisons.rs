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
fn a_ratio_of_vague_gammas_is_right_to_the_ends_of_the_floats() -> Outcome {
    for (a, b) in [(24.0, 0.001), (1.0, 0.001), (0.001, 0.002), (0.001, 0.001)] {
        let (first, second) = (Gamma::new(a, 7.0)?, Gamma::new(b, 7.0)?);
        let (ratio, reciprocal) = (Ratio::new(first, second)?, Ratio::new(second, first)?);
        for x in [1e10, 1e100, 1e249, 1e251, 1e300] {
            let exact = Beta::new(b, a)?.cdf(1.0 / (1.0 + x));
            assert_near(ratio.survival(x), exact, 1e-9);
            assert_near(ratio.cdf(x), 1.0 - exact, 1e-9);
            assert_near(reciprocal.cdf(x.recip()), exact, 1e-9);
        }
        assert_eq!(ratio.quantile(0.975)?, f64::INFINITY);
        assert_eq!(ratio.hdr(0.95)?[0].upper, f64::INFINITY);
        assert_eq!(reciprocal.quantile(0.025)?.max(1e-300), 1e-300);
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

/// A mixture of normals, each given by its weight, mean and sd.
fn normals(parts: impl IntoIterator<Item = [f64; 3]>) -> Result<Mixture<Normal>, Error> {
    let part = |[weight, mean, sd]: [f64; 3]| Ok((weight, Normal::new(mean, sd)?));
    Mixture::new(
        parts
            .into_iter()
            .map(part)
            .collect::<Result<Vec<_>, Error>>()?,
    )
}

#[test]
fn a_difference_that_is_too_rough_for_a_table_is_still_exact() -> Outcome {
    // A peak that is sharp at every scale, as a shrinking prior leaves; and narrow peaks on a broad one.
    let sharp = |mean: f64| Vec::from_iter((0..9).map(|i| [1.0, mean, 3_f64.powi(3 - i)]));
    let spiked = |weight, mean, sd| vec![[1.0 - weight, 0.0, 1.0], [weight, mean, sd]];
    for (first, second) in [
        (sharp(0.8), vec![[1.0, 2.5, 0.7]]),
        (sharp(0.8), sharp(-1.1)),
        (spiked(1e-4, 0.7, 1e-3), vec![[1.0, 0.3, 1.5]]),
        (spiked(0.005, 3.5, 1e-5), spiked(0.6, -0.4, 1e-4)),
        (spiked(0.1, 0.7, 0.002), spiked(0.1, -0.4, 0.002)),
        (spiked(0.1, 3.0, 0.02), spiked(0.1, -2.0, 0.02)),
    ] {
        let pairs = first
            .iter()
            .flat_map(|a| second.iter().map(move |b| (a, b)));
        let exact = normals(pairs.map(|(a, b)| [a[0] * b[0], a[1] - b[1], a[2].hypot(b[2])]))?;
        let found = Difference::new(normals(first)?, normals(second)?)?;
        for p in [0.001, 0.025, 0.5, 0.975] {
            assert_near(exact.cdf(found.quantile(p)?), p, 1e-9);
        }
        let [mode, true_mode] = [found.mode(), exact.mode()].map(Option::unwrap);
        assert_near(exact.ln_density(mode), exact.ln_density(true_mode), 1e-9);
        let (region, true_region) = (found.hdr(0.95)?, exact.hdr(0.95)?);
        assert_eq!(region.len(), true_region.len());
        for (piece, true_piece) in region.iter().zip(true_region) {
            assert_near(piece.lower, true_piece.lower, 1e-6);
            assert_near(piece.upper, true_piece.upper, 1e-6);
        }
    }
    Ok(())
}

#[test]
fn a_ratio_between_the_same_two_bounds_has_a_cusp_at_one() -> Outcome {
    // Both logarithms are uniform, so their difference is triangular.
    let flat = Tabulated::new(Interval::new(1.0, 1e3), &[30.0], |x| Ok(-x.ln()))?;
    let ratio = Ratio::new(&flat, &flat)?;
    for p in [0.001, 0.025, 0.3] {
        let exact = 1e3_f64.powf(1.0 - f64::sqrt(2.0 * p));
        assert_relative(ratio.quantile(1.0 - p)?, exact, 1e-7);
        assert_relative(ratio.quantile(p)?, exact.recip(), 1e-7);
    }
    assert_relative(ratio.mode().ok_or("no mode")?, 1e-3 * 1_f64.exp(), 1e-5);
    Ok(())
}

#[test]
fn a_pole_with_next_to_no_mass_is_not_the_mode() -> Outcome {
    let first = Mixture::new([(1e-6, Gamma::new(0.5, 1.0)?), (1.0, Gamma::new(30.0, 1.0)?)])?;
    let ratio = Ratio::new(first, Gamma::new(11.0, 1.0)?)?;
    assert_near(ratio.mode().ok_or("no mode")?, 29.0 / 12.0, 1e-5);
    Ok(())
}

#[test]
fn the_mass_beyond_the_last_landmark_is_counted_where_it_lies() -> Outcome {
    let (first, second) = (Gamma::new(19.0, 8.0)?, Gamma::new(21.0, 17.0)?);
    let table = |own: Gamma| Tabulated::new(Interval::POSITIVE, &[1.0], |x| Ok(own.ln_density(x)));
    let found = Difference::new(table(first)?, table(second)?)?;
    let exact = Difference::new(first, second)?;
    for x in (0..200).map(|step| 0.02 * f64::from(step)) {
        assert_near(found.cdf(x), 1.0 - exact.survival(x), 2e-10);
    }
    Ok(())
}

#[test]
fn counts_cannot_be_compared() -> Outcome {
    let count = Model::new(GammaPoisson, Gamma::new(1.0, 1.0)?).predictive(1.0)?;
    assert!(probability_greater(&count, &count).is_err() && Ratio::new(&count, &count).is_err());
    Ok(())
}
