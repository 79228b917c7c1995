//! Priors, as users state them.

pub(crate) mod check;
pub(crate) mod layout;
pub(crate) mod parts;
pub(crate) mod precision;
mod saved;
pub(crate) mod update;

use conjugate_distributions::InverseGamma;
use layout::Layout;
use ndarray::AsArray;
use precision::{Precision, Root};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, finite, positive};
use crate::noise::Noise;
use crate::posterior::Posterior;

/// A belief about the weights w and the noise σ of y = Φw + noise, before the rows are seen.
///
/// **α is the precision of the weights and σ is the sd of the noise.** (scikit-learn calls the
/// noise's precision `alpha`.) The default is [`reference`](Self::reference).
///
/// ```
/// use conjugate_blr::Prior;
///
/// let no_tuning = Prior::reference();
/// let ridge = Prior::normal(1.0, 0.1)?;
/// let informed = Prior::normal_inverse_gamma([0.01, 4.0], 3.0, 0.5)?.with_mean(&[0.0, 1.0])?;
/// let learnt = Prior::empirical().standardized()?;
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "saved::Saved", into = "saved::Saved")]
pub struct Prior {
    pub(crate) weights: Weights,
    /// `None` is 1/σ², or for empirical Bayes, a σ still to be chosen.
    pub(crate) noise: Option<Noise>,
    pub(crate) layout: Layout,
    /// Multiplies the prior sd of the weights.
    pub(crate) width: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Weights {
    Flat,
    G(f64),
    /// The root squared is not quite the precision as stated, so both are kept.
    Normal(Precision, Root),
    Empirical {
        alpha: Option<f64>,
    },
    Earlier(Box<Posterior>),
}

impl Weights {
    fn normal(precision: Precision) -> Result<Self> {
        let root = precision.root()?;
        Ok(Self::Normal(precision, root))
    }
}

impl Prior {
    /// The reference prior p(w, σ²) ∝ 1/σ², which does not depend on the data's units.
    ///
    /// Its Student-t intervals equal the classical ones. It needs more rows than weights and
    /// features that are not collinear. It has no evidence, so a [`Comparison`](crate::Comparison)
    /// uses Zellner–Siow Bayes factors: the [`g`](Self::g)-prior with g ~ InverseGamma(½, n/2).
    pub fn reference() -> Self {
        Self::new(Weights::Flat, None)
    }

    /// w ~ N(0, Λ⁻¹) with known noise `sigma`, where Λ is `precision`: Bayesian ridge regression.
    ///
    /// # Errors
    /// Unless `sigma` is positive and finite, and the precision is positive definite.
    pub fn normal(precision: impl Into<Precision>, sigma: f64) -> Result<Self> {
        Self::new(Weights::normal(precision.into())?, None).with_sigma(sigma)
    }

    /// w | σ² ~ N(0, σ²Λ⁻¹) and σ² ~ InverseGamma(`shape`, `scale`), where Λ is `precision`.
    ///
    /// # Errors
    /// Unless `shape` and `scale` are positive and finite, and the precision is positive definite.
    pub fn normal_inverse_gamma(
        precision: impl Into<Precision>,
        shape: f64,
        scale: f64,
    ) -> Result<Self> {
        let noise = Noise::Variance(InverseGamma::new(shape, scale)?);
        Ok(Self::new(Weights::normal(precision.into())?, Some(noise)))
    }

    /// Zellner's g-prior: a flat intercept, 1/σ², and N(0, gσ²(XᵀX)⁻¹) on the other weights.
    ///
    /// X holds the centred features. It shrinks least squares by g/(1 + g), and g = n makes it worth
    /// one row. It is improper, so it has Bayes factors but no evidence.
    ///
    /// # Errors
    /// Unless `g` is positive and finite.
    pub fn g(g: f64) -> Result<Self> {
        Ok(Self::new(Weights::G(positive("g", g)?), None))
    }

    /// Empirical Bayes: [`normal`](Self::normal) with the one α and the σ that maximise the evidence.
    ///
    /// Fix either with [`with_sigma`](Self::with_sigma) or [`with_alpha`](Self::with_alpha), and read
    /// the choice from [`Posterior::optimum`]. It ignores their uncertainty, so on few rows its
    /// intervals are too narrow.
    pub fn empirical() -> Self {
        Self::new(Weights::Empirical { alpha: None }, None)
    }

    /// Takes σ as known, in a reference, g or empirical prior.
    ///
    /// # Errors
    /// Unless `sigma` is positive and finite, and the prior has said nothing else of σ.
    pub fn with_sigma(mut self, sigma: f64) -> Result<Self> {
        if self.noise.is_some() {
            return Err(Error::parameter("this prior already states its noise"));
        }
        self.noise = Some(Noise::Sigma(positive("sigma", sigma)?));
        Ok(self)
    }

    /// Fixes α in an empirical prior.
    ///
    /// # Errors
    /// Unless `alpha` is positive and finite, and the prior is empirical.
    pub fn with_alpha(mut self, alpha: f64) -> Result<Self> {
        let Weights::Empirical { alpha: fixed } = &mut self.weights else {
            return Err(Error::parameter(
                "only an empirical prior has an alpha left to fix",
            ));
        };
        *fixed = Some(positive("alpha", alpha)?);
        Ok(self)
    }

    /// Centres the weights on `mean`, in the features' own units, instead of on zero.
    ///
    /// # Errors
    /// If a value is not finite, or the prior is not Normal, Normal–inverse-Gamma or empirical.
    pub fn with_mean<'a>(self, mean: impl AsArray<'a, f64>) -> Result<Self> {
        let mean = mean
            .into()
            .into_iter()
            .map(|&value| finite("a prior mean", value));
        let mean = mean.collect::<Result<_>>()?;
        self.with_layout("a mean", |layout| layout.mean = Some(mean))
    }

    /// Makes the intercept's prior flat. Its uncertainty still enters every prediction.
    ///
    /// A mean, diagonal or matrix then covers only the other weights. The prior becomes improper:
    /// it has Bayes factors but no evidence.
    ///
    /// # Errors
    /// If the prior is not Normal, Normal–inverse-Gamma or empirical.
    pub fn with_flat_intercept(self) -> Result<Self> {
        self.with_layout("a flat intercept", |layout| layout.flat_intercept = true)
    }

    /// Applies the precision to the weights of features with mean 0 and sd 1 in the data.
    ///
    /// Results stay in the original units. The intercept becomes
    /// [flat](Self::with_flat_intercept); without one, features are scaled but not centred.
    ///
    /// # Errors
    /// If the prior is not Normal, Normal–inverse-Gamma or empirical.
    pub fn standardized(self) -> Result<Self> {
        self.with_layout("standardizing", |layout| layout.standardized = true)
    }

    /// The same prior with the weights' sd multiplied by `factor`.
    ///
    /// For the reference prior this scales the Zellner–Siow prior behind its Bayes factors, and
    /// leaves the posterior as it is. For an empirical prior it applies after α has been chosen.
    ///
    /// # Errors
    /// Unless `factor` is positive and finite.
    pub fn widened(&self, factor: f64) -> Result<Self> {
        let width = positive(
            "the prior's width",
            self.width * positive("a widening factor", factor)?,
        )?;
        Ok(Self {
            width,
            ..self.clone()
        })
    }

    fn new(weights: Weights, noise: Option<Noise>) -> Self {
        Self {
            weights,
            noise,
            layout: Layout::default(),
            width: 1.0,
        }
    }

    fn with_layout(mut self, what: &str, change: impl FnOnce(&mut Layout)) -> Result<Self> {
        if !matches!(
            self.weights,
            Weights::Normal(..) | Weights::Empirical { .. }
        ) {
            return Err(Error::parameter(format!(
                "{what} needs a normal, normal-inverse-gamma or empirical prior"
            )));
        }
        change(&mut self.layout);
        Ok(self)
    }

    /// The prior of a model with only the first `count` of the `all` weights that this one covers.
    pub(crate) fn leading(&self, count: usize, all: usize) -> Result<Self> {
        let mut prior = self.clone();
        self.layout.check_count(all)?;
        if let Some(mean) = &mut prior.layout.mean {
            mean.truncate(count);
        }
        if let Weights::Normal(precision, root) = &mut prior.weights {
            root.check_count(all)?;
            (*precision, *root) = (precision.leading(count), root.leading(count));
        }
        Ok(prior)
    }
}

impl Default for Prior {
    fn default() -> Self {
        Self::reference()
    }
}

/// Yesterday's posterior is today's prior, for rows with the same basis.
impl From<Posterior> for Prior {
    fn from(posterior: Posterior) -> Self {
        let noise = Some(posterior.noise);
        Self::new(Weights::Earlier(Box::new(posterior)), noise)
    }
}
