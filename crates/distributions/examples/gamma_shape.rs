//! A family of your own from T, h and A: Gamma data with a known rate β and an unknown shape α.
//!
//! p(x | α) = (e^(−βx) / x) · exp(α ln x − (ln Γ(α) − α ln β))
//!
//! Its conjugate prior has no normaliser in closed form, so that comes from quadrature.

use conjugate_distributions::{
    Error, ErrorKind, ExponentialFamily, Interval, LogPartition, Model, NaturalBelief, Quadrature,
    Univariate,
};
use statrs::function::gamma::ln_gamma;

#[derive(Clone, Copy, Debug, PartialEq)]
struct GammaShape {
    rate: f64,
}

impl LogPartition for GammaShape {
    fn range(&self) -> Interval {
        Interval::POSITIVE
    }

    fn evaluate(&self, shape: f64) -> f64 {
        ln_gamma(shape) - shape * self.rate.ln()
    }
}

impl ExponentialFamily for GammaShape {
    type Datum = f64;
    type Form = Quadrature;
    const NAME: &'static str = "gamma-shape";
    const PARAMETER: &'static str = "shape";

    fn check(&self, &x: &f64) -> Result<(), Error> {
        if x > 0.0 && x.is_finite() {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::InvalidData,
            format!("a value must be positive, but is {x}"),
        ))
    }

    fn statistic(&self, x: &f64) -> f64 {
        x.ln()
    }

    fn ln_base(&self, x: &f64) -> f64 {
        -self.rate * x - x.ln()
    }
}

fn main() -> Result<(), Error> {
    let family = GammaShape { rate: 2.0 };
    // Worth one earlier observation, of 1.0. The data are made up.
    let prior = NaturalBelief::new(family, 1.0_f64.ln(), 1.0)?;
    let mut model = Model::new(family, prior);
    model.observe_all([1.9, 2.6, 0.8, 3.4, 1.5, 2.2, 1.1, 2.9])?;

    let shape = model.posterior()?;
    let Interval { lower, upper } = shape.interval(0.95)?;
    println!(
        "shape: {:.3}, 95% from {lower:.3} to {upper:.3}",
        shape.median()
    );
    println!("nu = {:.3} and n0 = {}", shape.nu(), shape.n0());
    println!("weight on the data: {:.3}", model.data_weight()?);
    if let Some(ln_evidence) = model.ln_evidence()? {
        println!("ln evidence: {ln_evidence:.3}");
    }
    println!(
        "predictive density at 2: {:.4}",
        model.ln_predictive_density(2.0)?.exp()
    );

    if let Err(error) = NaturalBelief::new(family, 1.0, 0.0) {
        println!("Not every prior is proper: {error}.");
    }
    Ok(())
}
