use conjugate_grid::{Axis, Error, Grid};

fn main() -> Result<(), Error> {
    let posterior = Grid::new([Axis::linear(0.0, 1.0)?])?.posterior(|_| 0.0, |p| p[0].ln())?;
    assert!((posterior.marginals()[0].mean() - 2.0 / 3.0).abs() < 1e-9);
    Ok(())
}
