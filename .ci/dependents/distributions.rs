use conjugate_distributions::{Beta, Error, Univariate};

fn main() -> Result<(), Error> {
    assert!((Beta::new(2.0, 1.0)?.quantile(0.25)? - 0.5).abs() < 1e-12);
    Ok(())
}
