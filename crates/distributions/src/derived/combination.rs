//! Linear combinations of parameters that depend on each other.
//!
//! Given one well-chosen quantity, each has a closed form. That quantity is then integrated out.

use super::affine::Affine;
use crate::belief::{Dirichlet, NormalInverseGamma};
use crate::check::{length, parameter};
use crate::continuous::{Beta, Normal, StudentT};
use crate::error::{Error, ErrorKind, Result};
use crate::mixed::{Hyperprior, Mixed};
use crate::mixture::Mixture;
use crate::univariate::Univariate;

/// The mixture of `conditional` over the distribution of what it is `given`.
fn integrate_out<D: Univariate>(
    given: impl Univariate + 'static,
    conditional: impl Fn(f64) -> Result<D>,
) -> Result<Mixture<D>> {
    let quantity = |value: f64, _: &()| conditional(value);
    let mixed = Mixed::over(&Hyperprior::new(given)?, |_| Ok(((), 0.0)))?;
    let mixed = mixed.refined_for(|_| Ok(()), quantity)?;
    if mixed.error_in(quantity)? > 1e-4 {
        return Err(no_closed_form("this combination is too rough to integrate"));
    }
    mixed.mixture(quantity)
}

fn no_closed_form(message: &str) -> Error {
    Error::new(ErrorKind::Unsupported, message)
}

impl NormalInverseGamma {
    /// The distribution of `of_mean` × μ + `of_sigma` × σ, such as the 90th percentile μ + 1.2816 σ.
    ///
    /// # Errors
    /// If a coefficient is not finite, or both are zero. The kind is
    /// [`Unsupported`](ErrorKind::Unsupported) if σ cannot be integrated out precisely.
    pub fn combination(&self, of_mean: f64, of_sigma: f64) -> Result<Box<dyn Univariate>> {
        let variance = self.noise_variance();
        let (sigma, center) = (variance.sqrt(), of_mean * self.mean());
        let width = of_mean.abs() / self.strength().sqrt();
        if of_mean == 0.0 {
            return Ok(Box::new(Affine::new(sigma, of_sigma, 0.0)?));
        }
        if of_sigma == 0.0 {
            let typical = (variance.scale() / variance.shape()).sqrt();
            return Ok(Box::new(StudentT::new(
                center,
                width * typical,
                2.0 * variance.shape(),
            )?));
        }
        // The centre is added last, so that a narrow spread about a large one keeps its digits.
        let mixture = integrate_out(sigma, |sigma| Normal::new(of_sigma * sigma, width * sigma))?;
        let mean = sigma.mean().map(|sigma| of_sigma * sigma);
        let spread = (variance.mean().zip(sigma.variance()))
            .map(|(square, own)| width.powi(2) * square + of_sigma.powi(2) * own);
        let table = mixture.tabulated()?.with_moments(mean, spread);
        Ok(Box::new(Affine::new(table, 1.0, center)?))
    }
}

impl Dirichlet {
    /// The distribution of Σ cᵢθᵢ, such as one share's lead over another.
    ///
    /// # Example
    /// ```
    /// use conjugate_distributions::Dirichlet;
    ///
    /// let lead = Dirichlet::new([52.0, 40.0, 8.0])?.combination(&[1.0, -1.0, 0.0])?;
    /// assert!((lead.mean().unwrap() - 0.12).abs() < 1e-9);
    /// # Ok::<(), conjugate_distributions::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless there is one finite coefficient for each share, and they are not all the same. The kind
    /// is [`Unsupported`](ErrorKind::Unsupported) if they take more than three different values, or
    /// the integral is not precise.
    pub fn combination(&self, coefficients: &[f64]) -> Result<Box<dyn Univariate>> {
        length("coefficients", coefficients.len(), self.alpha().len())?;
        // Shares with the same coefficient add up to one share, whose α is the sum of theirs.
        let mut merged = Vec::<(f64, f64)>::new();
        for (&coefficient, &alpha) in coefficients.iter().zip(self.alpha()) {
            parameter("a coefficient", coefficient).finite()?;
            match merged.iter_mut().find(|(own, _)| *own == coefficient) {
                Some((_, total)) => *total += alpha,
                None => merged.push((coefficient, alpha)),
            }
        }
        merged.sort_by(|a, b| a.0.total_cmp(&b.0));
        match merged[..] {
            [_] => Err(Error::new(
                ErrorKind::InvalidParameter,
                "the shares add up to one, so this combination is a constant",
            )),
            [(low, of_low), (high, of_high)] => Ok(Box::new(Affine::new(
                Beta::new(of_high, of_low)?,
                high - low,
                low,
            )?)),
            [(low, of_low), (middle, of_middle), (high, of_high)] => {
                // How the outer two divide what they have is independent of how much that is.
                let division = Beta::new(of_high, of_low)?;
                let mixture = integrate_out(Beta::new(of_low + of_high, of_middle)?, |outer| {
                    Affine::new(
                        division,
                        outer * (high - low),
                        middle + outer * (low - middle),
                    )
                })?;
                Ok(match mixture.tabulated() {
                    Ok(table) if table.error() < 1e-8 => Box::new(table),
                    _ => Box::new(mixture),
                })
            }
            _ => Err(no_closed_form(
                "the coefficients take more than three different values",
            )),
        }
    }
}
