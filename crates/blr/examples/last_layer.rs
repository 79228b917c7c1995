//! Gives a network's predictions error bars, by regressing on its last layer's activations.
//! A random hidden layer stands in for a trained one, and the data are simulated.

use conjugate_blr::ndarray::{Array1, Array2, Axis, array};
use conjugate_blr::{Basis, Error, Normal, Prior, Summary, Univariate};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

const UNITS: usize = 64;

fn main() -> Result<(), Error> {
    let (normal, mut rng) = (Normal::new(0.0, 1.0)?, StdRng::seed_from_u64(1));
    let slopes = Array2::from_shape_simple_fn((1, UNITS), || normal.sample(&mut rng));
    let biases = Array1::from_shape_simple_fn(UNITS, || 3.0 * normal.sample(&mut rng));
    let activations =
        |x: &Array1<f64>| (x.view().insert_axis(Axis(1)).dot(&slopes) + &biases).tanh();

    // The batches are never held together: the summary's size depends on the units alone.
    let mut summary = Summary::new(Basis::linear(UNITS)?);
    for _ in 0..20 {
        let x = Array1::from_shape_simple_fn(128, || rng.random_range(-3.0..3.0));
        let y = x.mapv(|x: f64| x.sin() + 0.1 * normal.sample(&mut rng));
        summary.add(&activations(&x), &y)?;
    }
    let posterior = summary.posterior(&Prior::empirical().with_flat_intercept()?)?;
    println!("{:.3?}", posterior.optimum());

    let x = array![0.0, 2.0, 4.0, 8.0];
    let predictions = posterior.predict(&activations(&x))?;
    let (curve, new) = (
        predictions.epistemic_intervals(0.95)?,
        predictions.intervals(0.95)?,
    );
    println!("  x   sin x    mean   curve ±   new point ±");
    for (i, x) in x.iter().enumerate() {
        let (mean, curve, new) = (
            predictions.mean()[i],
            curve[i].width() / 2.0,
            new[i].width() / 2.0,
        );
        println!(
            "{x:3}  {:6.3}  {mean:6.3}  {curve:8.3}  {new:12.3}",
            x.sin()
        );
    }
    Ok(())
}
