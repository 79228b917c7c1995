use std::any::Any;
use std::f64::consts::{LN_2, PI};
use std::fmt;
use std::sync::Arc;

use crate::check::parameter;
use crate::continuous::{Beta, Normal, StudentT};
use crate::derived::Affine;
use crate::error::{Error, ErrorKind};
use crate::tabulated::Tabulated;
use crate::tabulated::axis::Opening;
use crate::univariate::{Interval, Tail, Univariate};

/// The prior on one number that is integrated over: a hyperparameter of a [`Mixed`](crate::Mixed), or a
/// parameter whose prior is not conjugate.
///
/// # Example
/// ```
/// use conjugate_distributions::{Gamma, Hyperprior, Interval};
///
/// assert!(Hyperprior::new(Gamma::new(2.0, 1.0)?)?.is_proper());
/// assert!(Hyperprior::uniform(Interval::new(-1.0, 1.0))?.is_proper());
/// assert!(!Hyperprior::log_uniform(Interval::POSITIVE)?.is_proper());
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone)]
pub struct Hyperprior {
    support: Interval,
    ln_density: Arc<dyn Fn(f64) -> f64 + Send + Sync>,
    is_proper: bool,
    guess: Option<f64>,
    /// More places where the posterior may have a peak.
    others: Vec<f64>,
    distribution: Option<Arc<dyn Univariate>>,
    normal: Option<Normal>,
    student: Option<StudentT>,
}

impl fmt::Debug for Hyperprior {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hyperprior")
            .field("support", &self.support)
            .field("is_proper", &self.is_proper)
            .finish_non_exhaustive()
    }
}

impl Hyperprior {
    /// Any continuous distribution.
    ///
    /// # Errors
    /// If it is discrete. A finite sum is a [`Mixture`](crate::Mixture).
    pub fn new(distribution: impl Univariate + 'static) -> Result<Self, Error> {
        if distribution.is_discrete() {
            let message = "a hyperprior must be continuous, but this one is discrete";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let guess = distribution.tail_quantile_unchecked(Tail::Lower, 0.5);
        let any: &dyn Any = &distribution;
        let (normal, student) = (any.downcast_ref().copied(), any.downcast_ref().copied());
        let distribution = Arc::new(distribution);
        let own = Arc::clone(&distribution);
        let prior = Self::improper(distribution.support(), move |x| own.ln_density(x))?;
        Ok(Self {
            distribution: Some(distribution),
            normal,
            student,
            ..prior.proper_if(true).near(guess)
        })
    }

    /// The prior on `support` with this log density, up to a constant. It gives no evidence.
    ///
    /// # Errors
    /// If `support` is empty.
    pub fn improper(
        support: Interval,
        ln_density: impl Fn(f64) -> f64 + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let width = support.width();
        parameter("the width of a hyperprior's range", width).require(width > 0.0, "positive")?;
        Ok(Self {
            support,
            ln_density: Arc::new(ln_density),
            is_proper: false,
            guess: None,
            others: Vec::new(),
            distribution: None,
            normal: None,
            student: None,
        })
    }

    /// Flat on `range`, which is improper if an end is infinite.
    ///
    /// # Errors
    /// If `range` is empty.
    pub fn uniform(range: Interval) -> Result<Self, Error> {
        let is_proper = range.width().is_finite();
        let ln_width = if is_proper { range.width().ln() } else { 0.0 };
        let mut prior = Self::improper(range, move |_| -ln_width)?.proper_if(is_proper);
        if is_proper {
            prior.distribution = Some(Arc::new(Affine::new(
                Beta::new(1.0, 1.0)?,
                range.width(),
                range.lower,
            )?));
        }
        Ok(prior)
    }

    /// Flat in the logarithm on `range`, which is improper if an end is zero or infinite.
    ///
    /// # Errors
    /// If `range` is empty or holds a negative number.
    pub fn log_uniform(range: Interval) -> Result<Self, Error> {
        parameter("the lower end of a log-uniform prior", range.lower).non_negative()?;
        let width = range.upper.ln() - range.lower.ln();
        let ln_width = if width.is_finite() { width.ln() } else { 0.0 };
        Ok(Self::improper(range, move |x| -x.ln() - ln_width)?.proper_if(width.is_finite()))
    }

    /// The positive half of a Cauchy distribution, whose median is `scale`.
    ///
    /// # Errors
    /// Unless `scale` is positive and finite.
    pub fn half_cauchy(scale: f64) -> Result<Self, Error> {
        parameter("scale", scale).positive()?;
        let ln_density = move |x: f64| (2.0 * scale / PI).ln() - 2.0 * x.hypot(scale).ln();
        let prior = Self::improper(Interval::POSITIVE, ln_density)?;
        Ok(prior.proper_if(true).near(scale))
    }

    /// The positive half of a normal distribution with mean zero and the sd `scale`.
    ///
    /// # Errors
    /// Unless `scale` is positive and finite.
    pub fn half_normal(scale: f64) -> Result<Self, Error> {
        let normal = Normal::new(0.0, parameter("scale", scale).positive()?)?;
        let prior = Self::improper(Interval::POSITIVE, move |x| LN_2 + normal.ln_density(x))?;
        Ok(prior.proper_if(true).near(scale))
    }

    /// The same prior, with the search for the posterior starting around `guess`.
    #[must_use]
    pub fn near(mut self, guess: f64) -> Self {
        self.guess = Some(guess);
        self
    }

    /// The same prior, with the search also trying these `places`, where a second peak may lie.
    #[must_use]
    pub fn also_near(mut self, places: impl IntoIterator<Item = f64>) -> Self {
        self.others.extend(places);
        self
    }

    /// The prior on `factor` times this quantity to a `power`.
    ///
    /// # Errors
    /// Unless the quantity cannot be negative, `factor` is positive, and `power` is not zero.
    pub fn of_power(&self, factor: f64, power: f64) -> Result<Self, Error> {
        parameter("the lower end of the prior", self.support.lower).non_negative()?;
        parameter("factor", factor).positive()?;
        parameter("the size of the power", power.abs()).positive()?;
        let apply = |x: f64| factor * x.powf(power);
        let ends = [self.support.lower, self.support.upper].map(apply);
        let own = Arc::clone(&self.ln_density);
        let ln_density = move |y: f64| {
            let x = (y / factor).powf(power.recip());
            // Where x has rounded to zero or infinity, no mass is left.
            Some(own(x) + x.ln() - (power * y).abs().ln())
                .filter(|ln_density| ln_density.is_finite())
                .unwrap_or(f64::NEG_INFINITY)
        };
        let support = Interval::new(ends[0].min(ends[1]), ends[0].max(ends[1]));
        Ok(Self {
            guess: self.guess.map(apply),
            others: self.others.iter().copied().map(apply).collect(),
            ..Self::improper(support, ln_density)?.proper_if(self.is_proper)
        })
    }

    /// The distribution that it was made from, by [`new`](Self::new) or as a proper
    /// [`uniform`](Self::uniform).
    pub fn distribution(&self) -> Option<&Arc<dyn Univariate>> {
        self.distribution.as_ref()
    }

    /// That distribution, if it is a normal one, which may be conjugate.
    pub fn as_normal(&self) -> Option<Normal> {
        self.normal
    }

    /// That distribution, if it is Student's t, which is a normal one of unknown variance.
    pub fn as_student(&self) -> Option<StudentT> {
        self.student
    }

    /// The posterior under a likelihood that may have a peak near any of the `hints`.
    ///
    /// The search also covers the prior's own bulk, so it finds both peaks of a prior and a likelihood that
    /// disagree. The table's [`ln_integral`](Tabulated::ln_integral) is the log evidence.
    ///
    /// # Errors
    /// If the posterior is improper, or the likelihood is zero wherever the prior is not.
    pub fn posterior(
        &self,
        hints: &[f64],
        ln_likelihood: &dyn Fn(f64) -> Result<f64, Error>,
    ) -> Result<Tabulated, Error> {
        let hints = [hints, &self.hints()].concat();
        Tabulated::new(self.support, &hints, |x| {
            Ok(self.ln_density(x) + ln_likelihood(x)?)
        })
    }

    /// The same prior on the part of its support that lies above `lowest`, with the density left as it is.
    pub(crate) fn above(&self, lowest: f64) -> Self {
        let support = Interval::new(self.support.lower.max(lowest), self.support.upper);
        Self {
            support,
            ..self.clone()
        }
    }

    /// The values that the hyperparameter can take.
    pub fn support(&self) -> Interval {
        self.support
    }

    /// The log density, up to a constant if the prior is improper.
    pub fn ln_density(&self, x: f64) -> f64 {
        if x < self.support.lower || x > self.support.upper {
            return f64::NEG_INFINITY;
        }
        (self.ln_density)(x)
    }

    /// Whether it integrates to one.
    pub fn is_proper(&self) -> bool {
        self.is_proper
    }

    fn proper_if(mut self, is_proper: bool) -> Self {
        self.is_proper = is_proper;
        self
    }

    /// A coarse scan around the guess, wide enough to meet the slopes of a second peak.
    pub(super) fn hints(&self) -> Vec<f64> {
        const STEPS: [f64; 11] = [
            -16.0, -11.0, -7.0, -4.0, -2.0, 0.0, 2.0, 4.0, 7.0, 11.0, 16.0,
        ];
        let opening = Opening(self.support);
        let guess = self.guess.map(|x| opening.open(x));
        let centre = guess.filter(|u| u.is_finite()).unwrap_or(0.0);
        let unit = match (self.normal, self.student) {
            (Some(normal), _) => normal.sd / 4.0,
            (_, Some(student)) => student.scale() / 4.0,
            _ => 1.0,
        };
        let scan = STEPS.map(|step| opening.close(centre + unit * step));
        [&scan[..], &self.others].concat()
    }
}
