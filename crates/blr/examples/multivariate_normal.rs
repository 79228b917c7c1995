//! Learns the mean and covariance of a part's length and mass, then judges two new parts.
//! The data are made up.

use conjugate_blr::ndarray::array;
use conjugate_blr::{NormalInverseWishart, Univariate};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The drawing says 50 mm and 120 g, give or take about 0.3 mm and 1 g.
    let prior =
        NormalInverseWishart::new(&[50.0, 120.0], 1.0, 4.0, &array![[0.09, 0.0], [0.0, 1.0]])?;
    let parts = array![
        [50.1, 120.6],
        [49.6, 118.9],
        [50.5, 121.7],
        [49.9, 119.8],
        [50.3, 121.2],
        [49.5, 118.6],
        [50.6, 122.1]
    ];
    let posterior = prior.update(&parts)?;

    for (name, mean) in ["length", "mass"].into_iter().zip(posterior.marginals()?) {
        let interval = mean.interval(0.95)?;
        println!(
            "mean {name}: {:.2} to {:.2}",
            interval.lower, interval.upper
        );
    }
    if let Some(covariance) = posterior.noise_covariance() {
        println!("covariance:\n{covariance:.3}");
    }

    // Each measurement of the second part is ordinary. Together they are not: it is long but light.
    let next = posterior.predictive()?;
    for part in [[50.4, 121.4], [50.4, 118.9]] {
        println!("{part:?} has density {:.5}", next.ln_density(&part)?.exp());
    }
    Ok(())
}
