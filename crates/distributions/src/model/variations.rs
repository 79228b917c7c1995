//! The same data under another prior, or the same prior on other data.

use super::Model;
use crate::conjugate::Conjugate;
use crate::error::{Error, ErrorKind};
use crate::mixture::Mixture;
use crate::stats::SufficientStats;
use crate::univariate::Univariate;

/// So many copies of the data leave a posterior that is the point of highest likelihood.
const COPIES_FOR_CERTAINTY: f64 = 1e10;

impl<C: Conjugate> Model<C> {
    /// The same data under another prior.
    pub fn under(&self, prior: impl Into<Mixture<C::Belief>>) -> Self {
        Self {
            stats: self.stats.clone(),
            ..Self::new(self.pair.clone(), prior)
        }
    }

    /// The same data under the pair's [default prior](Conjugate::default_prior).
    pub fn under_default_prior(&self) -> Self {
        Self {
            stats: self.stats.clone(),
            ..Self::with_default_prior(self.pair.clone())
        }
    }

    /// The same prior on the data behind `stats` alone.
    pub fn on(&self, stats: C::Stats) -> Self {
        Self {
            pair: self.pair.clone(),
            prior: self.prior.clone(),
            stats,
        }
    }

    /// The [predictives](Self::predictives) if the parameters were known to be the
    /// [MLE](Self::mle); `None` if there is none.
    ///
    /// They ignore the doubt about the parameters, so they are too narrow on few data. They are
    /// computed as the predictives after 10¹⁰ copies of the data under the default prior.
    ///
    /// ```
    /// use conjugate_distributions::{BetaBinomial, Model};
    ///
    /// let mut model = Model::with_default_prior(BetaBinomial);
    /// model.observe((1, 4))?;
    /// let binomial = &model.plug_in_predictives(16.0)?.unwrap()[0];
    /// assert!((binomial.variance().unwrap() - 3.0).abs() < 1e-8);
    /// assert!(model.predictive(16.0)?.variance().unwrap() > 11.0);
    /// # Ok::<(), conjugate_distributions::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `next` is out of range, there is no closed form, or the copies overflow.
    pub fn plug_in_predictives(
        &self,
        next: f64,
    ) -> Result<Option<Vec<Box<dyn Univariate>>>, Error> {
        let predictives = |_| {
            let copies = self.stats.weighted(COPIES_FOR_CERTAINTY)?;
            self.under_default_prior().on(copies).predictives(next)
        };
        self.mle().map(predictives).transpose()
    }

    /// How much data the prior is worth: the `strength` at which the pair's
    /// [recipe](Conjugate::prior_recipes) from a mean and a strength gives this prior.
    ///
    /// `None` without such a recipe, or if the prior is improper, a mixture or has no variance.
    ///
    /// ```
    /// use conjugate_distributions::{Beta, BetaBinomial, Model};
    ///
    /// let model = Model::new(BetaBinomial, Beta::new(2.0, 8.0)?);
    /// assert!((model.prior_strength().unwrap() - 10.0).abs() < 1e-12);
    /// assert_eq!(model.under_strength(50.0)?.posterior()?, Beta::new(10.0, 40.0)?);
    /// # Ok::<(), conjugate_distributions::Error>(())
    /// ```
    pub fn prior_strength(&self) -> Option<f64> {
        let sd_of = |model: &Self| model.prior()?.marginal(0).ok()?.sd();
        let sd = sd_of(self).filter(|_| self.prior().is_some_and(|p| p.weights().len() == 1))?;
        let is_wider = |strength: f64| {
            let other = self.under_strength(strength).ok();
            other
                .as_ref()
                .and_then(sd_of)
                .is_none_or(|other| other > sd)
        };
        let (mut low, mut high) = (-100.0, 100.0);
        for _ in 0..60 {
            let middle = f64::midpoint(low, high);
            (low, high) = if is_wider(middle.exp()) {
                (middle, high)
            } else {
                (low, middle)
            };
        }
        self.under_strength(high.exp()).ok().map(|_| high.exp())
    }

    /// The same data under a prior with this one's mean and the given [strength](Self::prior_strength).
    ///
    /// # Errors
    /// If the prior has no mean, the pair has no such recipe, or `strength` is out of range.
    pub fn under_strength(&self, strength: f64) -> Result<Self, Error> {
        let no_mean = || Error::new(ErrorKind::Unsupported, "the prior has no mean to keep");
        let prior = self.prior().ok_or_else(no_mean)?;
        let dimension = self.pair.parameter_names().len();
        let mut keys = vec![("strength".to_owned(), strength)];
        for index in 0..dimension {
            let key = match dimension {
                1 => "mean".to_owned(),
                _ => format!("mean{}", index + 1),
            };
            keys.push((key, prior.marginal(index)?.mean().ok_or_else(no_mean)?));
        }
        Ok(self.under(self.pair.prior_from_keys(&keys)?))
    }
}
