//! What a regression's posterior can say beyond what every posterior can.

use conjugate_blr::ndarray::{Array2, ArrayView2};
use conjugate_blr::{Average, Predictions};
use conjugate_distributions::{Error, ErrorKind, Link};
use rand::rngs::StdRng;

use crate::posterior::{Answer, Distribution, NewRow, Posterior, center, unsupported};

/// Its points are rows of the model's own inputs, which a design makes of the analysis's.
pub trait CurvePosterior: Posterior {
    /// The curve at a point, without noise.
    fn curve(&self, point: &[f64]) -> Answer<Distribution>;

    /// The centre of that, which is quicker to find.
    fn height(&self, point: &[f64]) -> Answer<f64> {
        Ok(center(&*self.curve(point)?))
    }

    /// Set if the curve is the log odds or the logarithm of what is predicted.
    fn link(&self) -> Option<Link> {
        None
    }

    /// So many whole curves, each a row with its value at each of the `points`.
    fn sample_curves(
        &self,
        points: ArrayView2<'_, f64>,
        count: usize,
        rng: &mut StdRng,
    ) -> Answer<Array2<f64>> {
        match (self.closed_form(), self.parts()) {
            (Some(posterior), _) => posterior.sample_curves(points, count, rng).map_err(failure),
            (None, Some(parts)) => parts.sample_curves(points, count, rng).map_err(failure),
            (None, None) => Err(unsupported(NEEDS_ONE_MODEL)),
        }
    }

    /// The curve for a new row, in the groups that it names. Under a link it is the probability or the rate.
    fn curve_for(&self, row: NewRow<'_>) -> Answer<Distribution> {
        self.curve(row.inputs)
    }

    /// The curve at `to`, less the curve at `from`.
    fn difference(&self, _to: &[f64], _from: &[f64]) -> Answer<Distribution> {
        Err(unsupported(NEEDS_ONE_MODEL))
    }

    /// The curve and a new observation at many points at once, which only a closed form can do.
    fn in_bulk(&self, _points: ArrayView2<'_, f64>) -> Answer<Option<Predictions>> {
        Ok(None)
    }

    /// The library's one posterior, if this is conjugate.
    fn closed_form(&self) -> Option<&conjugate_blr::Posterior> {
        None
    }

    /// The library's weighted set of posteriors, if they all have the same weights and independent rows
    /// or a series.
    fn parts(&self) -> Option<&Average> {
        None
    }

    /// A rougher posterior whose curve is good enough to draw, if this one's is slow.
    fn sketch(&self) -> Option<&dyn CurvePosterior> {
        None
    }
}

pub const NEEDS_ONE_MODEL: &str = "this needs one Bayesian model";

/// The regression library's error, as a posterior gives it.
pub fn failure(error: conjugate_blr::Error) -> Error {
    Error::new(ErrorKind::InvalidParameter, error.to_string())
}

/// The regression library's answer, as a posterior gives it.
pub fn boxed(
    answer: Result<impl conjugate_blr::Univariate + 'static, conjugate_blr::Error>,
) -> Answer<Distribution> {
    Ok(Box::new(answer.map_err(failure)?))
}
