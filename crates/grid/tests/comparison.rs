//! A correct closed form never disagrees, and a slightly wrong one does.

mod common;

use common::{ln_chain, ln_gamma, ln_gamma_density, ln_normal};
use conjugate_grid::Verdict::{Agrees, Disagrees, Inconclusive};
use conjugate_grid::{Axis, Comparison, Error, Grid, Posterior, Reason};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

type Outcome = Result<(), Error>;

fn ln_beta(a: f64, b: f64) -> f64 {
    ln_gamma(a) + ln_gamma(b) - ln_gamma(a + b)
}

/// The kernel of Beta(a, b) on a grid, against its density and normaliser.
fn beta(axis: Axis, a: f64, b: f64) -> Result<Comparison, Error> {
    // `ln_beta` subtracts terms of this size.
    let rounding = f64::EPSILON * ln_gamma(a + b).abs();
    let grid = Grid::new([axis])?.unimodal().with_rounding(rounding)?;
    let posterior = grid.posterior(
        |_| 0.0,
        |p| (a - 1.0) * p[0].ln() + (b - 1.0) * (1.0 - p[0]).ln(),
    )?;
    let density = |p: &[f64]| (a - 1.0) * p[0].ln() - ln_beta(a, b) + (b - 1.0) * (-p[0]).ln_1p();
    Ok(posterior.compare(density, Some(ln_beta(a, b))))
}

/// Gamma(2, 1) after 56 events in 26.5 s, with the kernel's ln evidence.
fn counts(grid: Grid) -> Result<(Posterior, f64), Error> {
    let posterior = grid.posterior(
        |p| ln_gamma_density(p[0], 2.0, 1.0),
        |p| 56.0 * p[0].ln() - 26.5 * p[0],
    )?;
    Ok((posterior, ln_gamma(58.0) - 58.0 * 27.5_f64.ln()))
}

#[test]
fn each_slight_error_disagrees_for_its_own_reason() -> Outcome {
    let (posterior, evidence) = counts(Grid::new([Axis::log(0.5, 6.0)?])?.unimodal())?;
    let reason = |shape, shift: f64, evidence| {
        posterior
            .compare(|p| ln_gamma_density(p[0], shape, 27.5) + shift, evidence)
            .reason
    };
    assert_eq!(reason(58.0, 0.0, Some(evidence)), None);
    assert_eq!(reason(58.0, 0.0, None), None);
    assert_eq!(reason(58.0001, 0.0, None), Some(Reason::Shape));
    assert_eq!(reason(58.0, f64::NAN, None), Some(Reason::Shape));
    assert_eq!(reason(58.0, 0.0, Some(f64::NAN)), Some(Reason::Evidence));
    for error in [-1e-5, 1e-5] {
        assert_eq!(
            reason(58.0, 0.0, Some(evidence + error)),
            Some(Reason::Evidence)
        );
        assert_eq!(reason(58.0, error, Some(evidence)), Some(Reason::Evidence));
        assert_eq!(reason(58.0, error, None), Some(Reason::Normalization));
        assert_eq!(
            reason(58.0, error, Some(evidence - error)),
            Some(Reason::Normalization)
        );
    }
    Ok(())
}

#[test]
fn the_differences_are_reported() -> Outcome {
    let posterior = Grid::new([Axis::linear(0.0, 1.0)?])?.posterior(|_| 0.0, |_| 0.0)?;
    let comparison = posterior.compare(|p| (0.5 + p[0]).ln(), Some(0.25));
    assert!((comparison.max_density_difference - 0.5).abs() < 1e-12);
    assert!((comparison.total_variation - 0.125).abs() < 1e-5);
    assert!((comparison.ln_evidence_difference.unwrap() - 0.25).abs() < 1e-12);
    assert_eq!(
        serde_json::to_value(comparison).unwrap()["verdict"],
        "disagrees"
    );
    Ok(())
}

#[test]
fn a_cut_off_grid_is_inconclusive_yet_still_catches_errors() -> Outcome {
    let (posterior, evidence) = counts(Grid::new([Axis::linear(2.0, 2.5)?])?.unimodal())?;
    let compare =
        |shape| posterior.compare(|p| ln_gamma_density(p[0], shape, 27.5), Some(evidence));
    assert_eq!(compare(58.0).reason, Some(Reason::MissingMass));
    assert_eq!(compare(58.001).verdict, Disagrees);
    Ok(())
}

#[test]
fn ordinary_cases_agree_on_the_first_grid() -> Outcome {
    for (dimensions, cells) in [(1, 513), (2, 65 * 65), (3, 33 * 33 * 33)] {
        let grid = Grid::new(vec![Axis::linear(-6.0, 6.0)?; dimensions])?;
        let posterior = grid.posterior(|_| -3.0, |p| ln_chain(p, 0.3))?;
        assert_eq!(posterior.cells(), cells);
        assert_eq!(
            posterior.compare(|p| ln_chain(p, 0.3), Some(-3.0)).verdict,
            Agrees
        );
        let wider = |p: &[f64]| ln_chain(p, 0.3) + 1e-4 * (p[0] * p[0] - 1.0);
        assert_eq!(posterior.compare(wider, None).verdict, Disagrees);
    }
    Ok(())
}

#[test]
fn a_line_with_unknown_noise_agrees() -> Outcome {
    // Least squares gives 3.04 + x, with a residual sum of squares of 0.072.
    let rows = [(-2.0, 1.1), (-1.0, 1.9), (0.0, 3.2), (1.0, 3.9), (2.0, 5.1)];
    let axes = [
        Axis::sinh(-200.0, 200.0, 3.04, 0.07)?,
        Axis::sinh(-150.0, 150.0, 1.0, 0.05)?,
        Axis::log(1e-3, 3e4)?,
    ];
    let posterior = Grid::new(axes)?.posterior(
        |p| -p[2].ln(),
        |p| {
            rows.iter()
                .map(|(x, y)| ln_normal(*y, p[0] + p[1] * x, p[2].sqrt()))
                .sum()
        },
    )?;
    let closed = |p: &[f64], scale| {
        let variance = ln_gamma_density(1.0 / p[2], 1.5, scale) - 2.0 * p[2].ln();
        variance
            + ln_normal(p[0], 3.04, (p[2] / 5.0).sqrt())
            + ln_normal(p[1], 1.0, (p[2] / 10.0).sqrt())
    };
    let comparison = posterior.compare(|p| closed(p, 0.036), None);
    assert_eq!(comparison.verdict, Agrees, "{comparison:?} {posterior:?}");
    assert_eq!(
        posterior.compare(|p| closed(p, 0.036_01), None).verdict,
        Disagrees
    );
    Ok(())
}

#[test]
fn an_infinite_edge_agrees_on_a_logit_axis_and_is_inconclusive_on_a_linear_one() -> Outcome {
    for (a, b) in [(0.5, 10.5), (10.5, 0.5), (0.5, 0.5)] {
        let comparison = beta(Axis::logit(1e-20, 1.0 - 1e-15)?, a, b)?;
        assert_eq!(comparison.verdict, Agrees, "{a}, {b}: {comparison:?}");
        for (lower, upper) in [(0.0, 1.0), (1e-20, 1.0 - 1e-15), (1e-6, 1.0 - 1e-6)] {
            assert_eq!(
                beta(Axis::linear(lower, upper)?, a, b)?.verdict,
                Inconclusive
            );
        }
    }
    Ok(())
}

#[test]
fn a_hard_edge_agrees_on_a_bound_and_is_inconclusive_inside() -> Outcome {
    // Uniform data on (0, θ) under the prior 1/θ give Pareto(largest, 4).
    let data = [0.7, 3.0, 1.9, 2.2];
    let verdict = |axis, edge: f64| {
        let uniform = |y: f64, limit: f64| {
            if y <= limit {
                -limit.ln()
            } else {
                f64::NEG_INFINITY
            }
        };
        let grid = Grid::new([axis])?.unimodal();
        let posterior = grid.posterior(
            |p| -p[0].ln(),
            |p| data.iter().map(|&y| uniform(y, p[0])).sum(),
        )?;
        let pareto = |p: &[f64]| {
            if p[0] > edge {
                (4.0 * edge.powi(4) / p[0].powi(5)).ln()
            } else {
                f64::NEG_INFINITY
            }
        };
        Ok::<_, Error>(posterior.compare(pareto, None).verdict)
    };
    assert_eq!(verdict(Axis::log(3.0, 1e3)?, 3.0)?, Agrees);
    assert_eq!(verdict(Axis::log(3.0, 1e3)?, 3.0001)?, Disagrees);
    assert_eq!(verdict(Axis::log(1.0, 1e3)?, 3.0)?, Inconclusive);
    assert_eq!(verdict(Axis::linear(1.0, 513.0)?, 3.0)?, Inconclusive);
    assert_eq!(verdict(Axis::log(1.0, 1e3)?, 2.2)?, Disagrees);
    Ok(())
}

#[test]
fn a_simplex_never_disagrees() -> Outcome {
    for last in [0.5, 1.0, 4.0] {
        let kernel = |p: &[f64], rest: f64| {
            if rest > 0.0 {
                3.0 * p[0].ln() + 5.0 * p[1].ln() + (last - 1.0) * rest.ln()
            } else {
                f64::NEG_INFINITY
            }
        };
        let grid = Grid::new([Axis::linear(0.0, 1.0)?.with_points(201)?; 2])?.unimodal();
        let posterior = grid.posterior(|p| kernel(p, 1.0 - p[0] - p[1]), |_| 0.0)?;
        let evidence = ln_beta(4.0, 6.0) + ln_beta(10.0, last);
        let comparison = posterior.compare(
            |p| kernel(p, 1.0 - (p[0] + p[1])) - evidence,
            Some(evidence),
        );
        assert_eq!(
            comparison.verdict,
            if last > 1.0 { Agrees } else { Inconclusive },
            "{last}: {comparison:?}"
        );
    }
    Ok(())
}

#[test]
fn heavy_tails_agree_on_a_sinh_axis_and_are_inconclusive_on_a_linear_one() -> Outcome {
    let cauchy = |p: &[f64]| -(std::f64::consts::PI * (1.0 + p[0] * p[0])).ln();
    for (axis, expected) in [
        (Axis::sinh(-1e9, 1e9, 0.0, 1.0)?, Agrees),
        (Axis::linear(-1e9, 1e9)?, Inconclusive),
        (Axis::linear(-1e3, 1e3)?, Inconclusive),
    ] {
        let posterior = Grid::new([axis])?.unimodal().posterior(|_| 0.0, cauchy)?;
        assert_eq!(posterior.compare(cauchy, Some(0.0)).verdict, expected);
    }
    Ok(())
}

#[test]
fn strong_correlation_agrees_until_the_budget_is_spent() -> Outcome {
    for (dimensions, correlation, expected) in [
        (2, 0.999, Agrees),
        (3, 0.95, Agrees),
        (2, -0.999_999_9, Inconclusive),
        (3, 0.9999, Inconclusive),
    ] {
        let grid = Grid::new(vec![Axis::linear(-6.0, 6.0)?; dimensions])?.unimodal();
        let posterior = grid.posterior(|_| 0.0, |p| ln_chain(p, correlation))?;
        let comparison = posterior.compare(|p| ln_chain(p, correlation), Some(0.0));
        assert_eq!(comparison.verdict, expected, "{comparison:?} {posterior:?}");
    }
    Ok(())
}

#[test]
fn a_peak_that_the_grid_misses_is_inconclusive() -> Outcome {
    for (mean, sd) in [(0.123_456_7, 1e-9), (100.0, 1.0)] {
        let mixture = |p: &[f64]| {
            (0.7 * ln_normal(p[0], 0.0, 1.0).exp() + 0.3 * ln_normal(p[0], mean, sd).exp()).ln()
        };
        let posterior = Grid::new([Axis::linear(-8.0, 8.0)?])?.posterior(mixture, |_| 0.0)?;
        assert_eq!(
            posterior.compare(mixture, Some(0.0)).reason,
            Some(Reason::MissingMass)
        );
    }
    Ok(())
}

#[test]
fn huge_terms_are_inconclusive_whether_or_not_they_cancel() -> Outcome {
    let (heads, tails) = (3e12, 7e12);
    let sd = (0.21_f64 / 1e13).sqrt();
    let grid = Grid::new([Axis::linear(0.3 - 7.0 * sd, 0.3 + 7.0 * sd)?])?.unimodal();
    for constant in [0.0, -ln_beta(heads + 1.0, tails + 1.0)] {
        let posterior = grid.posterior(
            |_| 0.0,
            |p| constant + heads * p[0].ln() + tails * (-p[0]).ln_1p(),
        )?;
        let compare = |mean| posterior.compare(|p| ln_normal(p[0], mean, sd), None);
        assert_eq!(compare(0.3).reason, Some(Reason::Rounding));
        assert_eq!(compare(0.3 + sd).verdict, Disagrees);
    }
    Ok(())
}

#[test]
fn stated_rounding_excuses_an_error_in_a_constant() -> Outcome {
    let (posterior, evidence) = counts(Grid::new([Axis::log(0.5, 6.0)?])?.with_rounding(1e-3)?)?;
    let verdict = |error: f64| {
        posterior
            .compare(
                |p| ln_gamma_density(p[0], 58.0, 27.5),
                Some(evidence + error),
            )
            .verdict
    };
    assert_eq!((verdict(2e-3), verdict(0.1)), (Inconclusive, Disagrees));
    Ok(())
}

#[test]
fn a_mean_rounded_to_its_last_digit_does_not_disagree() -> Outcome {
    let (mean, sd) = (1e8_f64, 1e-4);
    let grid = Grid::new([Axis::linear(mean - 7.0 * sd, mean + 7.0 * sd)?])?.unimodal();
    let posterior = grid.posterior(|_| 0.0, |p| ln_normal(p[0], mean, sd))?;
    assert_eq!(
        posterior
            .compare(|p| ln_normal(p[0], mean.next_up(), sd), None)
            .verdict,
        Inconclusive
    );
    Ok(())
}

#[test]
fn no_grid_makes_a_correct_beta_disagree() -> Outcome {
    let mut rng = StdRng::seed_from_u64(1);
    let mut agreed = 0;
    for _ in 0..5000 {
        let mut decades = |low: f64, high: f64| 10.0_f64.powf(rng.random_range(low..high));
        let most = decades(0.0, 1.1);
        let (a, b) = (decades(-3.0, most), decades(-3.0, most));
        let mean = a / (a + b);
        let sd = (mean * (1.0 - mean) / (a + b + 1.0)).sqrt();
        let lower = (mean - sd * decades(-1.0, 3.0)).max(mean * decades(-40.0, -1.0));
        let upper = (mean + sd * decades(-1.0, 3.0))
            .min(1.0 - (1.0 - mean) * decades(-20.0, -1.0))
            .min(1.0_f64.next_down());
        let points = decades(1.0, 3.0) as usize;
        let axes = [
            Axis::linear(lower, upper),
            Axis::log(lower, upper),
            Axis::logit(lower, upper),
            Axis::sinh(lower, upper, mean, sd),
        ];
        // Bounds may coincide where the mean is within rounding of 1.
        let Ok(axis) = axes[rng.random_range(0..axes.len())].clone() else {
            continue;
        };
        let comparison = beta(axis.with_points(points)?, a, b)?;
        assert_ne!(
            comparison.verdict, Disagrees,
            "Beta({a}, {b}) on {points} of {axis:?}: {comparison:?}"
        );
        agreed += usize::from(comparison.verdict == Agrees);
    }
    assert!(agreed > 100, "only {agreed} agreed");
    Ok(())
}
