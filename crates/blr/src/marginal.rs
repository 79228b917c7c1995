//! The distribution of one linear function of the weights.

use conjugate_distributions::{
    self as distributions, Interval, Normal, StudentT, Tail, Univariate,
};
use rand::Rng;

use crate::error::{Error, Result};

/// The distribution of a weight, of the curve at a point, or of a new observation.
///
/// Read it through [`Univariate`]: `mean`, `sd`, `interval`, `survival` and the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Marginal {
    /// When σ is known.
    Normal(Normal),
    /// When σ is unknown, and has been integrated out.
    StudentT(StudentT),
}

impl Marginal {
    /// The centre, which is the median and the mode, and the mean where there is one.
    pub fn location(&self) -> f64 {
        match self {
            Self::Normal(normal) => normal.median(),
            Self::StudentT(student) => student.location(),
        }
    }

    /// The Normal's sd or the Student-t's scale: the classical standard error.
    pub fn scale(&self) -> f64 {
        match self {
            Self::Normal(normal) => normal.sd().unwrap_or(f64::INFINITY),
            Self::StudentT(student) => student.scale(),
        }
    }

    /// The Student-t's degrees of freedom.
    pub fn dof(&self) -> Option<f64> {
        match self {
            Self::Normal(_) => None,
            Self::StudentT(student) => Some(student.dof()),
        }
    }

    /// What is known exactly, such as a curve through the origin at 0, gets the smallest scale.
    pub(crate) fn new(location: f64, scale: f64, dof: Option<f64>) -> Result<Self> {
        if !(location.is_finite() && scale.is_finite()) {
            return Err(Error::overflow("the estimate"));
        }
        let scale = scale.max(f64::MIN_POSITIVE);
        Ok(match dof {
            None => Self::Normal(Normal::new(location, scale)?),
            Some(dof) => Self::StudentT(StudentT::new(location, scale, dof)?),
        })
    }

    fn inner(&self) -> &dyn Univariate {
        match self {
            Self::Normal(normal) => normal,
            Self::StudentT(student) => student,
        }
    }
}

/// The variance as a multiple of the squared scale, where there is a variance.
pub(crate) fn variance_ratio(dof: Option<f64>) -> Option<f64> {
    dof.map_or(Some(1.0), |dof| (dof > 2.0).then(|| dof / (dof - 2.0)))
}

/// How many scales an equal-tailed interval reaches on each side.
pub(crate) fn reach(dof: Option<f64>, level: f64) -> Result<f64> {
    Ok(Marginal::new(0.0, 1.0, dof)?.interval(level)?.upper)
}

pub(crate) fn standard_normal(rng: &mut dyn Rng) -> f64 {
    Normal::new(0.0, 1.0)
        .expect("0 and 1 are valid")
        .sample(rng)
}

macro_rules! forward {
    ($($method:ident($($argument:ident: $type:ty),*) -> $output:ty;)+) => {
        $(fn $method(&self, $($argument: $type),*) -> $output {
            self.inner().$method($($argument),*)
        })+
    };
}

pub(crate) use forward;

impl Univariate for Marginal {
    forward! {
        support() -> Interval;
        mean() -> Option<f64>;
        variance() -> Option<f64>;
        sd() -> Option<f64>;
        mode() -> Option<f64>;
        median() -> f64;
        ln_density(x: f64) -> f64;
        tail(tail: Tail, x: f64) -> f64;
        tail_quantile_unchecked(tail: Tail, probability: f64) -> f64;
        hdr(level: f64) -> std::result::Result<Vec<Interval>, distributions::Error>;
        sample(rng: &mut dyn Rng) -> f64;
        subtracted_from(origin: f64) -> Option<Box<dyn Univariate>>;
    }
}
