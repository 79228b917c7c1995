//! Least squares as a forecast, to compare the Bayesian one with.

use crate::error::Result;
use crate::posterior::predict::Predictions;
use crate::prior::Prior;
use crate::rows::Columns;
use crate::summary::Summary;

impl Summary {
    /// Least squares with its estimate of σ plugged in, as if both were exact: Normal predictions
    /// with sd √(RSS/(n − D)) everywhere.
    ///
    /// Its intervals are too narrow. It is here to be compared with, in [`Coverage`](crate::Coverage).
    ///
    /// # Errors
    /// As for [`posterior`](Self::posterior) under the reference prior, and [`Posterior::predict`](crate::Posterior::predict).
    pub fn predict_plug_in<'a>(&self, x: impl Columns<'a>) -> Result<Predictions> {
        let predictions = self.posterior(&Prior::reference())?.predict(x)?;
        Ok(predictions.taken_as_exact())
    }
}
