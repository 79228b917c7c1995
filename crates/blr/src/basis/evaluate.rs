//! A basis's features at given inputs, as a matrix.

use ndarray::{Array2, ArrayView2};

use super::Basis;
use crate::error::{Error, Result, same_count};
use crate::frame::Frame;
use crate::rows::{Columns, check_inputs};
use crate::tile;

impl Basis {
    /// The matrix Φ, with a row of features for each row of `x`.
    ///
    /// # Errors
    /// If `x` has the wrong number of columns or a value that is not finite, or a feature overflows.
    pub fn evaluate<'a>(&self, x: impl Columns<'a>) -> Result<Array2<f64>> {
        self.evaluate_in(&Frame::of_user(self, 1), x.into_view())
    }

    pub(crate) fn evaluate_in(&self, frame: &Frame, x: ArrayView2<'_, f64>) -> Result<Array2<f64>> {
        same_count("input columns", self.inputs(), x.ncols())?;
        check_inputs(x)?;
        let features = tile::features(self, frame, x);
        let features = features.filter(|features| features.iter().all(|value| value.is_finite()));
        features.ok_or_else(|| Error::overflow("the features"))
    }
}
