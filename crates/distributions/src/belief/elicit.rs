//! Priors from what people know.

use super::Belief;
use crate::check::{parameter, shown};
use crate::continuous::{Beta, Gamma, InverseGamma, Normal, Pareto};
use crate::error::{Error, ErrorKind};
use crate::numeric::roots::root;
use crate::numeric::special::{gammaincc, gammaincinv, normal_quantile};
use crate::univariate::Univariate;

/// A belief about one parameter that can be built from a plain statement.
///
/// For a mean and a strength, whose meaning depends on the data, see
/// [`Conjugate::prior_from_keys`](crate::Conjugate::prior_from_keys).
///
/// # Example
/// ```
/// use conjugate_distributions::{Beta, Elicit, Univariate};
///
/// // "I am 90% sure that it is between 0.2 and 0.5."
/// let prior = Beta::from_interval(0.2, 0.5, 0.9)?;
/// assert!((prior.cdf(0.2) - 0.05).abs() < 1e-12);
/// assert!((prior.survival(0.5) - 0.05).abs() < 1e-12);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
pub trait Elicit: Belief + Univariate {
    /// The member of the family with this mean and standard deviation.
    ///
    /// # Errors
    /// If it has none.
    fn from_mean_sd(mean: f64, sd: f64) -> Result<Self, Error>;

    /// The member with `mass` between `lower` and `upper`, and the rest split evenly outside.
    ///
    /// # Errors
    /// Unless `lower` < `upper` are inside the family's range and `mass` is strictly between 0
    /// and 1.
    fn from_interval(lower: f64, upper: f64, mass: f64) -> Result<Self, Error>;
}

/// The logarithms of the shapes and strengths that a search tries.
const LN_SHAPES: [f64; 2] = [-15.0, 60.0];

/// The belief that `fit` makes from the probability in each tail, if it meets the statement.
fn fitted<B: Elicit>(
    lower: f64,
    upper: f64,
    mass: f64,
    fit: impl FnOnce(f64) -> Result<B, Error>,
) -> Result<B, Error> {
    parameter("lower", lower).finite()?;
    parameter("upper", upper).finite()?;
    parameter("upper", upper).require(upper > lower, &format!("above lower ({})", shown(lower)))?;
    let tail = 0.5 * (1.0 - parameter("mass", mass).fraction()?);
    let is_met = |found: f64| (found / tail - 1.0).abs() < 1e-4;
    let belief = fit(tail)
        .ok()
        .filter(|b| is_met(b.cdf(lower)) && is_met(b.survival(upper)));
    belief.ok_or_else(|| {
        let [lower, upper, mass] = [lower, upper, mass].map(shown);
        let family = B::FAMILY;
        let message = format!("no {family} prior within the range of floats has mass {mass} between {lower} and {upper}");
        Error::new(ErrorKind::InvalidParameter, message)
    })
}

/// (mean / sd)², for a positive quantity.
fn sharpness(mean: f64, sd: f64) -> Result<f64, Error> {
    Ok((parameter("mean", mean).positive()? / parameter("sd", sd).positive()?).powi(2))
}

impl Elicit for Beta {
    fn from_mean_sd(mean: f64, sd: f64) -> Result<Self, Error> {
        let widest = (parameter("mean", mean).fraction()? * (1.0 - mean)).sqrt();
        parameter("sd", sd).positive()?;
        parameter("sd", sd).require(
            sd < widest,
            &format!("below {} at this mean", shown(widest)),
        )?;
        Self::from_mean_strength(mean, mean * (1.0 - mean) / (sd * sd) - 1.0)
    }

    fn from_interval(lower: f64, upper: f64, mass: f64) -> Result<Self, Error> {
        parameter("lower", lower).fraction()?;
        parameter("upper", upper).fraction()?;
        fitted(lower, upper, mass, |tail| {
            // For each a, one b puts the lower end in place. A larger a then narrows the rest.
            let anchored = |ln_a: f64| {
                let beta = |ln_b: f64| Self::unchecked(ln_a.exp(), ln_b.exp());
                beta(root(|ln_b| beta(ln_b).cdf(lower) - tail, -40.0, 200.0))
            };
            let shortfall = |ln_a| tail - anchored(ln_a).survival(upper);
            Ok(anchored(root(shortfall, LN_SHAPES[0], LN_SHAPES[1])))
        })
    }
}

/// The shape of the Gamma whose quantiles at `tail` from each end are in this ratio.
fn gamma_shape(ratio: f64, tail: f64) -> f64 {
    let shortfall = |ln_shape: f64| {
        let shape = ln_shape.exp();
        tail - gammaincc(shape, ratio * gammaincinv(shape, tail))
    };
    root(shortfall, LN_SHAPES[0], LN_SHAPES[1]).exp()
}

impl Elicit for Gamma {
    fn from_mean_sd(mean: f64, sd: f64) -> Result<Self, Error> {
        let shape = sharpness(mean, sd)?;
        Self::new(shape, shape / mean)
    }

    fn from_interval(lower: f64, upper: f64, mass: f64) -> Result<Self, Error> {
        parameter("lower", lower).positive()?;
        fitted(lower, upper, mass, |tail| {
            let shape = gamma_shape(upper / lower, tail);
            Self::new(shape, gammaincinv(shape, tail) / lower)
        })
    }
}

impl Elicit for InverseGamma {
    fn from_mean_sd(mean: f64, sd: f64) -> Result<Self, Error> {
        let shape = 2.0 + sharpness(mean, sd)?;
        Self::new(shape, mean * (shape - 1.0))
    }

    fn from_interval(lower: f64, upper: f64, mass: f64) -> Result<Self, Error> {
        parameter("lower", lower).positive()?;
        fitted(lower, upper, mass, |tail| {
            let shape = gamma_shape(upper / lower, tail);
            Self::new(shape, gammaincinv(shape, tail) * upper)
        })
    }
}

impl Elicit for Normal {
    fn from_mean_sd(mean: f64, sd: f64) -> Result<Self, Error> {
        Self::new(mean, sd)
    }

    fn from_interval(lower: f64, upper: f64, mass: f64) -> Result<Self, Error> {
        fitted(lower, upper, mass, |tail| {
            Self::new(
                lower.midpoint(upper),
                0.5 * (lower - upper) / normal_quantile(tail),
            )
        })
    }
}

impl Elicit for Pareto {
    fn from_mean_sd(mean: f64, sd: f64) -> Result<Self, Error> {
        let shape = 1.0 + (1.0 + sharpness(mean, sd)?).sqrt();
        Self::new(shape, mean * (shape - 1.0) / shape)
    }

    fn from_interval(lower: f64, upper: f64, mass: f64) -> Result<Self, Error> {
        parameter("lower", lower).positive()?;
        fitted(lower, upper, mass, |tail| {
            let shape = ((1.0 - tail) / tail).ln() / (upper / lower).ln();
            Self::new(shape, lower * ((-tail).ln_1p() / shape).exp())
        })
    }
}
