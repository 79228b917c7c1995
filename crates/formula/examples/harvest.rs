//! Fits a formula with a factor to a made-up harvest, and predicts a new plot's.

use conjugate_formula::blr::{Basis, Prior, Summary, Univariate};
use conjugate_formula::{Column, Design};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let soil = [
        "clay", "clay", "clay", "clay", "loam", "loam", "loam", "loam",
    ];
    let water = [1.0, 2.0, 3.0, 4.0, 1.0, 2.0, 3.0, 4.0];
    let harvest = [3.1, 3.9, 5.2, 6.1, 4.4, 5.9, 7.1, 9.4];
    let table = [
        ("soil", Column::Labels(&soil)),
        ("water", Column::Numbers(&water)),
        ("harvest", Column::Numbers(&harvest)),
    ];
    let design = Design::new("log(harvest) ~ soil + water", &table)?;

    let basis = Basis::matrix(design.names().len())?;
    let summary = Summary::from_data(basis, design.matrix(), design.response())?;
    let posterior = summary.posterior(&Prior::reference())?;
    for (name, weight) in design.names().iter().zip(posterior.weights()?) {
        println!("{name}: {:.3}", weight.interval(0.95)?);
    }

    let plot = [
        ("soil", Column::Labels(&["loam"])),
        ("water", Column::Numbers(&[2.5])),
    ];
    let predictive = posterior.predictive(design.matrix_of(&plot)?.row(0))?;
    // The formula's logarithm is undone, so that the answer is in the harvest's own unit.
    let transform = design
        .coding()
        .formula()
        .transform()
        .ok_or("no transform")?;
    let interval = transform.undo_interval(predictive.interval(0.95)?);
    println!("a loam plot with 2.5 of water yields {interval:.2}");
    Ok(())
}
