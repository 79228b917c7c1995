//! Lifetimes of unknown shape, against a grid on the raw rows.

use conjugate_distributions::*;
use conjugate_grid::{Axis, Grid, Posterior};
use statrs::distribution::{self as textbook, Continuous, ContinuousCDF};

use crate::support::{Outcome, assert_near, assert_relative, seeded};

const UNITS: [(f64, bool); 9] = [
    (0.4, false),
    (0.9, false),
    (0.9, true),
    (1.1, false),
    (1.3, false),
    (1.7, false),
    (2.0, true),
    (2.0, true),
    (2.6, false),
];

fn weibull(prior: Option<Gamma>, units: &[(f64, bool)]) -> Result<UnknownShape, Error> {
    UnknownShape::weibull(prior, units.iter().map(|&unit| (unit, 1.0)))
}

fn gamma(prior: Option<Gamma>, values: &[f64]) -> Result<UnknownShape, Error> {
    let pair = GammaGamma::new(2.0)?;
    UnknownShape::gamma(prior, &pair, &pair.summarize(values.iter().copied())?)
}

fn ln_weibull(shape: f64, scale: f64) -> f64 {
    let ln_unit = |&(time, censored): &(f64, bool)| {
        let hazard = (time / scale).powf(shape);
        let ln_rate = (shape / time).ln() + shape * (time / scale).ln();
        if censored { -hazard } else { ln_rate - hazard }
    };
    UNITS.iter().map(ln_unit).sum()
}

#[track_caller]
fn assert_marginal(found: &dyn Univariate, grid: &Posterior, axis: usize) -> Outcome {
    for p in [0.025, 0.5, 0.975] {
        assert_near(grid.marginals()[axis].cdf(found.quantile(p)?), p, 1e-5);
    }
    Ok(())
}

#[test]
fn a_weibulls_lives_and_predictive_match_the_grid() -> Outcome {
    let fit = weibull(None, &UNITS)?;
    // Each life is the scale times a function of the shape, so it has the same flat prior.
    type OfShape = fn(f64) -> f64;
    let lives: [(Tabulated, OfShape); 2] = [
        (fit.life(0.5)?, |shape| 2_f64.ln().powf(1.0 / shape)),
        (fit.mean_life()?, |shape| {
            statrs::function::gamma::gamma(1.0 + 1.0 / shape)
        }),
    ];
    for (life, factor) in lives {
        let axes = [Axis::log(0.03, 15.0)?, Axis::sinh(-60.0, 150.0, 0.5, 0.3)?];
        let scale = |p: &[f64]| p[1].exp() / factor(p[0]);
        let grid =
            Grid::new(axes)?.posterior(|p| -p[0].ln(), |p| ln_weibull(p[0], scale(p)).max(-1e6))?;
        assert_marginal(fit.shape(), &grid, 0)?;
        assert_eq!(life.mean(), None);
        assert_marginal(&Linked::new(Link::Log, life)?, &grid, 1)?;
        let survival = grid.expectation(|p| (-(2.2 / scale(p)).powf(p[0])).exp());
        assert_near(fit.predictive(1.0)?.survival(2.2), survival, 1e-6);
    }
    Ok(())
}

#[test]
fn a_weibulls_prior_describes_its_rate() -> Outcome {
    let prior = Gamma::new(3.0, 5.0)?;
    let fit = weibull(Some(prior), &UNITS)?;
    let grid = Grid::new([
        Axis::log(0.03, 15.0)?,
        Axis::log(1e-5, 5.0)?.with_points(513)?,
    ])?
    .posterior(
        |p| prior.ln_density(p[1]) - p[0].ln(),
        |p| ln_weibull(p[0], p[1].powf(-1.0 / p[0])),
    )?;
    assert_marginal(fit.shape(), &grid, 0)?;
    assert_marginal(&fit.rate()?, &grid, 1)
}

#[test]
fn gamma_data_match_the_grid() -> Outcome {
    let values = [1.9, 2.6, 0.8, 3.4, 1.5, 2.2, 1.1, 2.9, 5.3, 0.6];
    for prior in [None, Some(Gamma::new(3.0, 2.0)?)] {
        let fit = gamma(prior, &values)?;
        let law = |p: &[f64]| textbook::Gamma::new(p[0], p[1]).expect("the axes are positive");
        let grid = Grid::new([Axis::log(0.02, 40.0)?, Axis::log(1e-7, 25.0)?])?.posterior(
            |p| prior.map_or(-p[1].ln(), |prior| prior.ln_density(p[1])) - p[0].ln(),
            |p| values.iter().map(|&x| law(p).ln_pdf(x)).sum(),
        )?;
        assert_marginal(fit.shape(), &grid, 0)?;
        assert_marginal(&fit.rate()?, &grid, 1)?;
        assert_near(
            fit.predictive(1.0)?.cdf(4.0),
            grid.expectation(|p| law(p).cdf(4.0)),
            1e-6,
        );
        // The share failed by a time averages to the predictive, and is below ½ until the median life.
        let unfailed =
            |step: u32| Ok::<_, Error>(fit.life((f64::from(step) + 0.5) / 25.0)?.cdf(2.0) / 25.0);
        assert_near(
            (0..25).map(unfailed).sum::<Result<_, _>>()?,
            fit.predictive(1.0)?.cdf(2.0),
            1e-4,
        );
    }
    Ok(())
}

#[test]
fn a_weibulls_shape_and_lives_do_not_depend_on_the_unit() -> Outcome {
    let units = [99.0, 100.0, 100.5, 101.0, 102.5, 98.0].map(|time| (time, false));
    let (small, large) = (
        weibull(None, &units)?,
        weibull(None, &units.map(|(t, c)| (1e9 * t, c)))?,
    );
    assert_relative(large.shape().median(), small.shape().median(), 1e-9);
    assert_relative(
        large.life(0.1)?.median(),
        1e9 * small.life(0.1)?.median(),
        1e-9,
    );
    assert!(large.ln_rate()?.median() < -1000.0);
    Ok(())
}

#[test]
fn a_billion_lifetimes_give_the_truth_and_two_give_an_answer() -> Outcome {
    let quantile = |step: u32| 5.0 * (-((f64::from(step) + 0.5) / 2000.0).ln()).powf(1.0 / 3.0);
    let many = UnknownShape::weibull(None, (0..2000).map(|step| (quantile(step), 5e5)))?;
    assert_relative(many.shape().median(), 3.0, 1e-3);
    assert_relative(many.predictive(1.0)?.survival(5.0), (-1_f64).exp(), 1e-3);
    for fit in [
        many,
        weibull(None, &[(1.0, false), (2.0, false)])?,
        gamma(None, &[1.0, 2.0])?,
    ] {
        for answer in [
            fit.rate()?,
            fit.life(0.5)?,
            fit.mean_life()?,
            fit.predictive(1.0)?,
        ] {
            assert!(answer.error() < 1e-5, "{}", answer.error());
            assert!(
                answer.interval(0.5)?.contains(answer.median()) && !answer.hdr(0.9)?.is_empty()
            );
        }
    }
    Ok(())
}

/// The default prior is the right Haar measure of ln t, so this holds at any fixed truth.
#[test]
fn a_weibulls_intervals_cover_on_four_failures() -> Outcome {
    const ROUNDS: u32 = 400;
    let (rng, wait) = (&mut seeded(5), Gamma::new(1.0, 1.0)?);
    let mut covered = [0.0; 2];
    for _ in 0..ROUNDS {
        let fit = weibull(None, &[0; 4].map(|_| (wait.sample(rng).sqrt(), false)))?;
        covered[0] += f64::from(fit.shape().interval(0.8)?.contains(2.0));
        covered[1] += f64::from(fit.life(0.5)?.interval(0.8)?.contains(2_f64.ln().sqrt()));
    }
    for count in covered {
        assert_near(count / f64::from(ROUNDS), 0.8, 0.06);
    }
    Ok(())
}

#[test]
fn too_little_to_learn_a_shape_from_is_an_error() {
    let refusals = [
        weibull(None, &[(3.0, false), (3.0, false), (5.0, true)]),
        weibull(None, &[(5.0, true)]),
        gamma(None, &[0.1, 0.1, 0.1]),
        gamma(None, &[]),
    ];
    for refusal in refusals {
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Improper);
    }
    assert_eq!(
        weibull(None, &[(1.0, false), (0.0, false)])
            .unwrap_err()
            .index(),
        Some(1)
    );
}
