//! Choosing and averaging models.

use conjugate_blr::ndarray::{Array1, array};
use conjugate_blr::{
    Basis, Comparison, EvidenceSurface, InverseGamma, Prior, Stop, Summary, Univariate,
};
use conjugate_grid::{Axis, Grid};

use crate::oracle::Gaussian;
use crate::support::*;

#[test]
fn the_surface_matches_the_formula_on_narrow_wide_and_short_matrices() -> Outcome {
    for (rows, columns) in [(20, 3), (80, 45), (10, 45), (3, 6)] {
        let (phi, y) = (
            matrix(rows, columns, &mut rng(1)),
            normals(rows, &mut rng(2)),
        );
        let surface =
            EvidenceSurface::new(&Summary::from_data(Basis::matrix(columns)?, &phi, &y)?)?;
        for (alpha, sigma) in [(0.01, 0.5), (1.0, 2.0), (1e4, 0.1)] {
            close(
                surface.ln_evidence(alpha, sigma)?,
                Gaussian::ridge(&phi, &y, alpha, sigma).ln_evidence(),
                1e-10,
            );
        }
    }
    Ok(())
}

#[test]
fn no_cell_of_a_fine_grid_beats_empirical_bayes() -> Outcome {
    let (alphas, sigmas) = (
        Array1::logspace(10.0, -9.0, 9.0, 61),
        Array1::logspace(10.0, -4.0, 4.0, 61),
    );
    for seed in 0..60 {
        let mut rng = rng(seed);
        let (rows, columns) = (2 + seed as usize % 9, 1 + seed as usize % 5);
        let units = normals(columns, &mut rng).mapv(|v| (3.0 * v).exp());
        let phi = matrix(rows, columns, &mut rng);
        let y =
            phi.dot(&normals(columns, &mut rng)) + normals(rows, &mut rng) * normal(&mut rng).exp();
        let summary = Summary::from_data(Basis::matrix(columns)?, &(phi * units), &y)?;
        let surface = EvidenceSurface::new(&summary)?;
        for (prior, grid) in [
            (Prior::empirical(), surface.grid(&alphas, &sigmas)?),
            (
                Prior::empirical().with_sigma(0.7)?,
                surface.grid(&alphas, &[0.7])?,
            ),
            (
                Prior::empirical().with_alpha(0.7)?,
                surface.grid(&[0.7], &sigmas)?,
            ),
        ] {
            let found = summary.posterior(&prior)?.ln_evidence().unwrap();
            assert!(
                grid.iter().all(|&cell| cell <= found + 1e-9),
                "seed {seed}, {prior:?}"
            );
        }
    }
    Ok(())
}

#[test]
fn fixing_one_hyperparameter_at_the_optimum_finds_the_other() -> Outcome {
    let (x, y) = cubic();
    let summary = polynomial(3, &x, &y);
    for prior in [
        Prior::empirical(),
        Prior::empirical()
            .with_flat_intercept()?
            .with_mean(&[-1.0, 0.0, 1.0])?,
    ] {
        let best = summary.posterior(&prior)?.optimum().unwrap();
        close(
            summary
                .posterior(&prior.clone().with_sigma(best.sigma)?)?
                .optimum()
                .unwrap()
                .alpha,
            best.alpha,
            1e-10,
        );
        close(
            summary
                .posterior(&prior.with_alpha(best.alpha)?)?
                .optimum()
                .unwrap()
                .sigma,
            best.sigma,
            1e-10,
        );
    }
    let edge =
        EvidenceSurface::new(&summary)?.maximum_on_grid(&[0.1, 0.3, 1.0], &[0.01, 0.02, 0.05])?;
    assert_eq!((edge.stop, edge.sigma), (Stop::GridEdge, 0.05));
    Ok(())
}

#[test]
fn empirical_bayes_with_a_flat_intercept_is_the_one_way_analysis_of_variance() -> Outcome {
    // With one slope, the restricted likelihood peaks at the classical s², and 1/α = b² − se².
    let (x, y) = cubic();
    let summary = polynomial(1, &x, &y);
    let (classical, optimum) = (
        summary.posterior(&Prior::reference())?,
        summary
            .posterior(&Prior::empirical().with_flat_intercept()?)?
            .optimum()
            .unwrap(),
    );
    let (slope, variance) = (classical.weight(1)?, classical.noise_variance().unwrap());
    close(
        optimum.sigma.powi(2),
        variance.scale() / variance.shape(),
        1e-11,
    );
    close(
        1.0 / optimum.alpha,
        slope.location().powi(2) - slope.scale().powi(2),
        1e-11,
    );
    Ok(())
}

#[test]
fn zellner_siow_is_the_g_prior_averaged_over_g() -> Outcome {
    let (x, y) = cubic();
    let summary = polynomial(3, &x, &y);
    for (sigma, width) in [(None, 0.1), (None, 5.0), (Some(0.2), 1.0), (Some(3.0), 0.5)] {
        let factor = |prior: Prior| {
            let prior = sigma.map_or(prior.clone(), |sigma| prior.with_sigma(sigma).unwrap());
            Comparison::of_degrees(&summary, 0..=3, &prior)
                .unwrap()
                .models()[3]
                .ln_bayes_factor
        };
        let belief = InverseGamma::new(0.5, width * width * x.len() as f64 / 2.0)?;
        let grid = Grid::new([Axis::log(1e-4, 1e12)?.with_points(201)?])?;
        let average = grid.posterior(
            |g| belief.ln_density(g[0]),
            |g| factor(Prior::g(g[0]).unwrap()),
        )?;
        near(
            factor(Prior::reference().widened(width)?),
            average.ln_evidence(),
            1e-8,
        );
    }
    Ok(())
}

#[test]
fn any_designs_can_be_compared() -> Outcome {
    let x = Array1::linspace(0.0, 10.0, 60);
    let y =
        x.mapv(|x: f64| (std::f64::consts::TAU * x / 5.0).sin()) + normals(60, &mut rng(3)) * 0.1;
    let range = [(0.0, 10.0)];
    let bases = [
        Basis::polynomial(3)?.with_scale(10.0)?,
        Basis::fourier(3, range)?,
        Basis::spline(9, range)?,
        Basis::radial(6, range)?,
    ];
    let summaries = bases.map(|basis| Summary::from_data(basis, &x, &y).unwrap());
    assert_eq!(
        Comparison::new(&summaries, &Prior::reference())?
            .best()
            .posterior
            .basis(),
        summaries[1].basis()
    );

    let comparison = Comparison::new(&summaries, &Prior::normal(1.0, 0.1)?)?;
    let evidence = |summary: &Summary| {
        Gaussian::ridge(&summary.basis().evaluate(&x).unwrap(), &y, 1.0, 0.1).ln_evidence()
    };
    for (model, summary) in comparison.models().iter().zip(&summaries) {
        near(
            model.ln_bayes_factor,
            evidence(summary) - evidence(&summaries[0]),
            1e-7,
        );
    }
    Ok(())
}

#[test]
fn lower_degrees_take_the_leading_part_of_a_prior() -> Outcome {
    let (x, y) = cubic();
    let prior = Prior::normal([1.0, 2.0, 3.0, 4.0], 0.2)?.with_mean(&[1.0, -2.0, 0.0, 1.5])?;
    let comparison = Comparison::of_degrees(&polynomial(3, &x, &y), 1..=3, &prior)?;
    let line = polynomial(1, &x, &y)
        .posterior(&Prior::normal([1.0, 2.0], 0.2)?.with_mean(&[1.0, -2.0])?)?;
    same_posterior(&comparison.models()[0].posterior, &line, 1e-13);
    Ok(())
}

#[test]
fn the_model_average_has_true_mixture_quantiles() -> Outcome {
    let (x, y) = cubic();
    let comparison = Comparison::of_degrees(&polynomial(6, &x, &y), 0..=6, &Prior::reference())?;
    let interval = comparison.predictive(&[1.4])?.interval(0.9)?;
    let below = |limit: f64| -> f64 {
        let share = |model: &conjugate_blr::Candidate| {
            model.probability * model.posterior.predictive(&[1.4]).unwrap().cdf(limit)
        };
        comparison.models().iter().map(share).sum()
    };
    close(below(interval.lower), 0.05, 1e-10);
    close(below(interval.upper), 0.95, 1e-10);
    assert!(comparison.curve(&[1.4])?.sd() > comparison.best().posterior.curve(&[1.4])?.sd());
    Ok(())
}

#[test]
fn relevance_prunes_useless_features_and_stops_at_a_peak() -> Outcome {
    let mut rng = rng(4);
    let mut truth = Array1::zeros(40);
    (truth[3], truth[17], truth[30]) = (2.0, -1.0, 0.5);
    let phi = matrix(120, 40, &mut rng) + matrix(120, 1, &mut rng);
    let y = phi.dot(&truth) + normals(120, &mut rng) * 0.1;
    let summary = Summary::from_data(Basis::matrix(40)?, &phi, &y)?;
    for prior in [Prior::empirical(), Prior::empirical().with_sigma(0.1)?] {
        let relevance = summary.relevance(&prior)?;
        assert!(relevance.converged);
        all_close(&relevance.posterior.mean(), &truth, 0.02);
        assert!(
            relevance
                .alphas
                .iter()
                .filter(|alpha| alpha.is_infinite())
                .count()
                >= 18
        );

        let (alphas, sigma) = (
            relevance.alphas.mapv(|alpha| alpha.min(1e30)),
            relevance.posterior.known_sigma().unwrap(),
        );
        let evidence = |alphas: Array1<f64>| {
            summary
                .posterior(&Prior::normal(alphas, sigma).unwrap())
                .unwrap()
                .ln_evidence()
                .unwrap()
        };
        let peak = relevance.posterior.ln_evidence().unwrap();
        near(evidence(alphas.clone()), peak, 1e-9);
        for (j, factor) in (0..40).flat_map(|j| [(j, 0.8), (j, 1.25)]) {
            let mut nudged = alphas.clone();
            nudged[j] = factor * if alphas[j] < 1e30 { alphas[j] } else { 1e5 };
            assert!(evidence(nudged) <= peak + 1e-8, "feature {j}");
        }
    }
    Ok(())
}

#[test]
fn relevance_survives_degenerate_data() -> Outcome {
    let phi = array![
        [1.0, 1.0, 0.0, 2.0],
        [2.0, 2.0, 0.0, -1.0],
        [3.0, 3.0, 0.0, 0.5]
    ];
    for y in [[0.0; 3], [1.0, 2.0, 3.0], [1.1, 1.9, 3.3]] {
        let summary = Summary::from_data(Basis::linear(4)?, &phi, &y)?;
        let relevance = summary.relevance(&Prior::empirical().with_flat_intercept()?)?;
        assert!(relevance.alphas[0] == 0.0 && relevance.alphas.iter().all(|alpha| !alpha.is_nan()));
        relevance
            .posterior
            .predict(&phi)?
            .mean()
            .iter()
            .zip(y)
            .for_each(|(&mean, y)| near(mean, y, 0.3));
    }
    Ok(())
}
