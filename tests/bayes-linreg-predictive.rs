//! The course's exercise on the regression's posterior and predictive.

use conjugate_blr::ndarray::{Array1, Array2};
use conjugate_blr::{Basis, Error, Normal, Posterior, Prior, Summary, Univariate};
use rand::SeedableRng;
use rand::rngs::StdRng;

const ALPHA: f64 = 2.0;
const SIGMA: f64 = 0.1;

fn basis() -> Basis {
    Basis::polynomial(5).unwrap().with_scale(3.0).unwrap()
}

/// A noisy sine, with no data between −1 and 1.5.
fn data() -> (Array1<f64>, Array1<f64>) {
    let (noise, mut rng) = (Normal::new(0.0, SIGMA).unwrap(), StdRng::seed_from_u64(1));
    let x: Array1<f64> = Array1::linspace(-3.0, -1.0, 15)
        .into_iter()
        .chain(Array1::linspace(1.5, 3.0, 15))
        .collect();
    let y = x.mapv(|x| x.sin() + noise.sample(&mut rng));
    (x, y)
}

fn posterior() -> Result<Posterior, Error> {
    let (x, y) = data();
    Summary::from_data(basis(), &x, &y)?.posterior(&Prior::normal(ALPHA, SIGMA)?)
}

/// Gauss–Jordan elimination, which meets only positive pivots exactly when a symmetric matrix is
/// positive definite. Returns the solution and the smallest pivot.
fn solve(mut matrix: Array2<f64>, mut target: Array1<f64>) -> (Array1<f64>, f64) {
    for j in 0..target.len() {
        for i in (0..target.len()).filter(|&i| i != j) {
            let (multiple, row) = (matrix[(i, j)] / matrix[(j, j)], matrix.row(j).to_owned());
            matrix.row_mut(i).scaled_add(-multiple, &row);
            target[i] -= multiple * target[j];
        }
    }
    (
        target / matrix.diag(),
        matrix
            .diag()
            .fold(f64::INFINITY, |least, &pivot| least.min(pivot)),
    )
}

#[test]
fn the_mean_equals_ridge_regression() -> Result<(), Error> {
    let (x, y) = data();
    let phi = basis().evaluate(&x)?;
    let (ridge, _) = solve(
        phi.t().dot(&phi) + Array2::<f64>::eye(6) * (SIGMA * SIGMA * ALPHA),
        phi.t().dot(&y),
    );
    assert!(
        (posterior()?.mean() - ridge)
            .iter()
            .all(|error| error.abs() < 1e-10)
    );
    Ok(())
}

#[test]
fn the_covariance_is_symmetric_and_positive_definite() -> Result<(), Error> {
    let covariance = posterior()?.covariance().unwrap();
    assert!(
        (&covariance - &covariance.t())
            .iter()
            .all(|error| error.abs() < 1e-15)
    );
    assert!(solve(covariance, Array1::zeros(6)).1 > 0.0);
    Ok(())
}

#[test]
fn no_data_gives_the_prior() -> Result<(), Error> {
    let posterior = Summary::new(basis()).posterior(&Prior::normal(ALPHA, SIGMA)?)?;
    assert_eq!(posterior.mean(), Array1::<f64>::zeros(6));
    let errors = posterior.covariance().unwrap() - Array2::<f64>::eye(6) / ALPHA;
    assert!(errors.iter().all(|error| error.abs() < 1e-15));
    Ok(())
}

#[test]
fn the_predictive_variance_is_at_least_the_noise_and_grows_away_from_the_data() -> Result<(), Error>
{
    let sd = |x: &Array1<f64>| {
        posterior()?
            .predict(x)
            .map(|predictions| predictions.sd().unwrap())
    };
    assert!(
        sd(&Array1::linspace(-6.0, 6.0, 241))?
            .iter()
            .all(|&sd| sd > SIGMA)
    );
    for outwards in [
        Array1::linspace(3.0, 6.0, 31),
        Array1::linspace(-3.0, -6.0, 31),
        Array1::linspace(-1.0, 0.0, 11),
    ] {
        assert!(
            sd(&outwards)?
                .windows(2)
                .into_iter()
                .all(|pair| pair[1] > pair[0])
        );
    }
    Ok(())
}

#[test]
fn the_predictive_matches_sampling() -> Result<(), Error> {
    let (posterior, at, count) = (posterior()?, [-2.0, 0.25, 4.0], 20_000);
    let (noise, mut rng) = (Normal::new(0.0, SIGMA)?, StdRng::seed_from_u64(2));
    let phi = basis().evaluate(&at)?;
    for (x, features) in at.into_iter().zip(phi.rows()) {
        let draws = Array1::from_shape_simple_fn(count, || {
            features.dot(&posterior.sample(&mut rng).weights) + noise.sample(&mut rng)
        });
        let predictive = posterior.predictive(&[x])?;
        let (sd, error) = (predictive.sd().unwrap(), 4.0 / (count as f64).sqrt());
        assert!((draws.mean().unwrap() - predictive.mean().unwrap()).abs() < error * sd);
        assert!((draws.std(1.0) / sd - 1.0).abs() < error / 2.0_f64.sqrt());
    }
    Ok(())
}
