//! A dose–response curve, whose logistic likelihood has no conjugate prior. The data are made up.

use conjugate_grid::{Axis, Error, Grid};

/// Dose in mg, subjects, and how many of them responded.
const TRIAL: [(f64, f64, f64); 5] = [
    (1.0, 12.0, 1.0),
    (2.0, 12.0, 3.0),
    (4.0, 12.0, 5.0),
    (8.0, 12.0, 10.0),
    (16.0, 12.0, 11.0),
];

/// The log density of a log-normal distribution, up to a constant.
fn ln_log_normal(value: f64, median: f64, spread: f64) -> f64 {
    -0.5 * ((value / median).ln() / spread).powi(2) - value.ln()
}

/// The odds of a response are (dose / half_dose) ^ steepness.
fn ln_odds(dose: f64, parameters: &[f64]) -> f64 {
    parameters[1] * (dose / parameters[0]).ln()
}

fn main() -> Result<(), Error> {
    let grid = Grid::new([Axis::log(0.05, 400.0)?, Axis::log(0.02, 12.0)?])?;
    let posterior = grid.posterior(
        |p| ln_log_normal(p[0], 5.0, 1.5) + ln_log_normal(p[1], 1.0, 1.0),
        |p| {
            let group = |&(dose, subjects, responses): &(f64, f64, f64)| {
                responses * ln_odds(dose, p) - subjects * ln_odds(dose, p).exp().ln_1p()
            };
            TRIAL.iter().map(group).sum()
        },
    )?;

    for (name, marginal) in ["half-effect dose", "steepness"]
        .iter()
        .zip(posterior.marginals())
    {
        let [lower, upper] = marginal.interval(0.95)?;
        println!(
            "{name}: {:.2}, 95% interval {lower:.2} to {upper:.2}",
            marginal.median()
        );
    }
    let chance = posterior.expectation(|p| 1.0 / (1.0 + (-ln_odds(6.0, p)).exp()));
    println!("chance that a new subject responds to 6 mg: {chance:.3}");

    let accuracy = posterior.accuracy();
    println!(
        "{} cells; mass at the edges {:.0e}; change on refinement {:.0e}",
        posterior.cells(),
        accuracy.edge_mass,
        accuracy.refinement_change
    );
    Ok(())
}
