//! The fitted model, and what it says of the weights and the noise.

pub(crate) mod diagnose;
pub(crate) mod predict;
mod project;
mod saved;

use conjugate_distributions::{InverseGamma, RootInverseGamma};
use ndarray::{Array1, Array2, AsArray};
use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::basis::Basis;
use crate::error::{Error, Result, check_index, finite, positive, same_count};
use crate::evidence::surface::{Optimum, Stop};
use crate::frame::Frame;
use crate::marginal::{Marginal, standard_normal, variance_ratio};
use crate::noise::Noise;
use crate::summary::Summary;
use crate::tile::{Range, union};
use crate::triangle::{Triangle, dot, norm};

/// The belief about the weights and the noise after the rows: w | σ ~ N(m, σ²V).
///
/// Marginals and predictions are Normal when σ is known, and Student-t when it is not. All results
/// are in terms of the basis's features.
///
/// ```
/// use conjugate_blr::{Basis, Prior, Summary, Univariate};
///
/// let (x, y) = ([0.0, 1.0, 2.0, 3.0, 4.0], [1.1, 1.9, 3.2, 3.9, 5.1]);
/// let posterior = Summary::from_data(Basis::polynomial(1)?, &x, &y)?.posterior(&Prior::reference())?;
///
/// let slope = posterior.weight(1)?.interval(0.95)?;
/// assert_eq!(format!("{:.2} to {:.2}", slope.lower, slope.upper), "0.84 to 1.16");
/// assert!(posterior.predictive(&[5.0])?.interval(0.95)?.contains(6.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "saved::Saved", into = "saved::Saved")]
pub struct Posterior {
    pub(crate) basis: Basis,
    pub(crate) frame: Frame,
    /// [U | U·center] with UᵀU = V⁻¹, in `frame`. Its last row is zero.
    pub(crate) factor: Triangle,
    /// The posterior mean in `frame`.
    pub(crate) center: Vec<f64>,
    pub(crate) noise: Noise,
    /// The σᵢ of a row to be predicted.
    pub(crate) row_sigma: f64,
    pub(crate) ranges: Vec<Range>,
    pub(crate) evidence: Option<Evidence>,
    pub(crate) optimum: Option<Optimum>,
    pub(crate) perfect_fit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Evidence {
    pub ln_evidence: f64,
    pub fit: f64,
}

/// One joint draw from a [`Posterior`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Draw {
    /// The weights, in the order of the features.
    pub weights: Array1<f64>,
    /// The noise's standard deviation.
    pub sigma: f64,
}

impl Posterior {
    /// The basis that the weights belong to.
    pub fn basis(&self) -> &Basis {
        &self.basis
    }

    /// The centre m of the weights: their median and mode, and their mean wherever that exists.
    pub fn mean(&self) -> Array1<f64> {
        self.user_weights(&self.center)
    }

    /// The weights' covariance; `None` if it is infinite, as with at most two degrees of freedom.
    pub fn covariance(&self) -> Option<Array2<f64>> {
        let covariance = self.scale_matrix() * variance_ratio(self.dof())?;
        covariance
            .iter()
            .all(|value| value.is_finite())
            .then_some(covariance)
    }

    /// The scale matrix of the weights' Student-t, or their covariance if σ is known.
    ///
    /// Under the reference prior this is the classical s²(ΦᵀΦ)⁻¹. An entry that overflows is infinite.
    pub fn scale_matrix(&self) -> Array2<f64> {
        let (features, user) = (self.basis.features(), Frame::of_user(&self.basis, 1));
        let mut spreads = Array2::eye(features);
        for mut row in spreads.rows_mut() {
            let row = row.as_slice_mut().expect("a new array is row-major");
            user.carry(&self.frame, &self.basis, row);
            self.factor.solve_transposed(row);
        }
        spreads *= self.noise.scale();
        spreads
            .dot(&spreads.t())
            .mapv_into(|value| if value.is_nan() { f64::INFINITY } else { value })
    }

    /// The distribution of the weight of one feature.
    ///
    /// # Errors
    /// If there is no feature with this index, or the result overflows.
    pub fn weight(&self, index: usize) -> Result<Marginal> {
        let features = self.basis.features();
        check_index("weight", index, features)?;
        self.combination(&Array1::from_shape_fn(features, |j| f64::from(j == index)))
    }

    /// The distribution of the weight of the feature with this [name](Basis::feature_names).
    ///
    /// ```
    /// use conjugate_blr::{Basis, Prior, Summary};
    ///
    /// let line = Basis::polynomial(1)?.with_names(["dose"])?;
    /// let summary = Summary::from_data(line, &[0.0, 1.0, 2.0, 3.0], &[1.1, 1.9, 3.2, 3.9])?;
    /// let posterior = summary.posterior(&Prior::reference())?;
    /// assert_eq!(posterior.weight_named("dose")?, posterior.weight(1)?);
    /// # Ok::<(), conjugate_blr::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless exactly one feature has this name, or if the result overflows.
    pub fn weight_named(&self, name: &str) -> Result<Marginal> {
        let names = self.basis.feature_names();
        let mut found = (0..names.len()).filter(|&index| names[index] == name);
        match (found.next(), found.next()) {
            (Some(index), None) => self.weight(index),
            (Some(_), Some(_)) => Err(Error::parameter(format!(
                "several features are named `{name}`; take the weight by its index"
            ))),
            (None, _) => Err(Error::parameter(format!(
                "there is no weight `{name}` among {}",
                names.join(", ")
            ))),
        }
    }

    /// The distribution of every weight, in the order of the features.
    ///
    /// # Errors
    /// If one overflows.
    pub fn weights(&self) -> Result<Vec<Marginal>> {
        (0..self.basis.features())
            .map(|index| self.weight(index))
            .collect()
    }

    /// The distribution of Σ cⱼwⱼ, such as the difference between two weights.
    ///
    /// # Errors
    /// Unless there is one finite coefficient for each feature, or if the result overflows.
    pub fn combination<'a>(&self, coefficients: impl AsArray<'a, f64>) -> Result<Marginal> {
        let row = coefficients
            .into()
            .into_iter()
            .map(|&c| finite("a coefficient", c));
        let mut row = row.collect::<Result<Vec<f64>>>()?;
        same_count("coefficients", self.basis.features(), row.len())?;
        Frame::of_user(&self.basis, 1).carry(&self.frame, &self.basis, &mut row);
        let location = self.value(&row, &self.center);
        self.factor.solve_transposed(&mut row);
        Marginal::new(
            location,
            self.noise.scale() * norm(row.iter().copied()),
            self.dof(),
        )
    }

    /// The degrees of freedom of the Student-t marginals; `None` if σ is known.
    pub fn dof(&self) -> Option<f64> {
        self.noise.dof()
    }

    /// The σ that was given, or chosen by empirical Bayes.
    pub fn known_sigma(&self) -> Option<f64> {
        self.dof().is_none().then(|| self.noise.scale())
    }

    /// The distribution of σ; `None` if it is known.
    pub fn sigma(&self) -> Option<RootInverseGamma> {
        self.noise_variance().map(|variance| variance.sqrt())
    }

    /// The distribution of σ²; `None` if it is known.
    pub fn noise_variance(&self) -> Option<InverseGamma> {
        match self.noise {
            Noise::Sigma(_) => None,
            Noise::Variance(variance) => Some(variance),
        }
    }

    /// The log density of y under the prior, every constant included.
    ///
    /// `None` if the prior is improper, or if empirical Bayes met a perfect fit and it is infinite.
    pub fn ln_evidence(&self) -> Option<f64> {
        self.evidence.map(|evidence| evidence.ln_evidence)
    }

    /// The log likelihood at the posterior's centre. The log evidence is fit − complexity.
    pub fn fit(&self) -> Option<f64> {
        self.evidence.map(|evidence| evidence.fit)
    }

    /// The price of that fit, −ln of Occam's factor: ½α‖m‖² + ½ ln det(S⁻¹/α) for known σ.
    pub fn complexity(&self) -> Option<f64> {
        self.evidence
            .map(|evidence| evidence.fit - evidence.ln_evidence)
    }

    /// What empirical Bayes chose, and why it stopped; `None` for other priors.
    pub fn optimum(&self) -> Option<Optimum> {
        self.optimum
    }

    /// Whether σ was left to the data and the residuals are zero, to within rounding.
    ///
    /// The weights are right, but σ and every interval then reflect rounding error alone.
    pub fn is_perfect_fit(&self) -> bool {
        self.perfect_fit
    }

    /// Whether the fit is [perfect](Self::is_perfect_fit), or empirical Bayes stopped at an edge.
    pub fn is_boundary(&self) -> bool {
        self.perfect_fit
            || self
                .optimum
                .is_some_and(|optimum| optimum.stop != Stop::Interior)
    }

    /// Predicts new rows whose own σᵢ is `sigma`, so that their noise is σ·σᵢ.
    ///
    /// The default is [`Summary::typical_row_sigma`]. Use 1/√k for the mean of k plain readings.
    ///
    /// # Errors
    /// Unless `sigma` is positive and finite.
    pub fn with_row_sigma(mut self, sigma: f64) -> Result<Self> {
        self.row_sigma = positive("a row's sigma", sigma)?;
        Ok(self)
    }

    /// Draws σ, then the weights given σ.
    pub fn sample(&self, rng: &mut dyn Rng) -> Draw {
        let (weights, sigma) = self.sample_in_frame(rng);
        Draw {
            weights: self.user_weights(&weights),
            sigma,
        }
    }

    pub(crate) fn new(
        summary: &Summary,
        frame: Frame,
        factor: Triangle,
        noise: Noise,
    ) -> Result<Self> {
        let features = summary.basis.features();
        let posterior = Self {
            basis: summary.basis.clone(),
            frame,
            center: factor.regress(features, features),
            factor,
            noise,
            row_sigma: summary.typical_row_sigma(),
            ranges: summary.data.ranges.clone(),
            evidence: None,
            optimum: None,
            perfect_fit: false,
        };
        posterior
            .is_finite()
            .then_some(posterior)
            .ok_or_else(|| Error::overflow("the posterior"))
    }

    pub(crate) fn continue_from(&mut self, earlier: &Self, new_weight: f64) {
        self.ranges
            .iter_mut()
            .zip(&earlier.ranges)
            .for_each(|(a, &b)| *a = union(*a, b));
        if new_weight == 0.0 {
            self.row_sigma = earlier.row_sigma;
        }
    }

    fn is_finite(&self) -> bool {
        self.factor.is_finite()
            && self
                .center
                .iter()
                .chain(&self.mean())
                .all(|value| value.is_finite())
    }

    /// The curve with these weights at a row of features, both in the posterior's frame.
    pub(crate) fn value(&self, features: &[f64], weights: &[f64]) -> f64 {
        dot(features, weights) + self.frame.outputs[0] * features[0]
    }

    pub(crate) fn sample_in_frame(&self, rng: &mut dyn Rng) -> (Vec<f64>, f64) {
        let sigma = self.noise.sample(rng);
        let errors = self.center.iter().map(|_| sigma * standard_normal(rng));
        (self.displaced(errors.collect()), sigma)
    }

    /// center + U⁻¹·errors, which is a draw when the errors are independent with sd σ.
    pub(crate) fn displaced(&self, mut errors: Vec<f64>) -> Vec<f64> {
        self.factor.solve(&mut errors);
        errors
            .iter_mut()
            .zip(&self.center)
            .for_each(|(error, center)| *error += center);
        errors
    }

    pub(crate) fn user_weights(&self, weights: &[f64]) -> Array1<f64> {
        self.frame
            .user_weights(&self.basis, weights.to_vec())
            .into()
    }
}
