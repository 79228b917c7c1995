use conjugate_blr::{Basis, Error, Prior, Summary, Univariate};

fn main() -> Result<(), Error> {
    let (x, y) = ([0.0, 1.0, 2.0, 3.0, 4.0], [1.1, 1.9, 3.2, 3.9, 5.1]);
    let posterior =
        Summary::from_data(Basis::polynomial(1)?, &x, &y)?.posterior(&Prior::reference())?;
    // Least squares gives 1.04 + x.
    assert!((posterior.predictive(&[5.0])?.median() - 6.04).abs() < 1e-9);
    Ok(())
}
