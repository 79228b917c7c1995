use conjugate_glm::distributions::{Gamma, Univariate};
use conjugate_glm::{Error, Family, Regression, Rows};

fn main() -> Result<(), Error> {
    let rows = Rows::new(&[1.0, 1.0], 1, &[3.0, 5.0]);
    let rate = Regression::new(Family::Poisson).fit(rows)?.curve(&[1.0])?;
    assert!((rate.median() - Gamma::new(8.5, 2.0)?.median()).abs() < 0.05);
    Ok(())
}
