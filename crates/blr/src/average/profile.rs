//! The noise of a new row, read off its neighbours'.

use ndarray::AsArray;

use crate::error::{Error, Result, finite, positive, same_count};
use crate::triangle::norm;

/// A row's own σᵢ as a function of one input: linear between the rows, and constant beyond them.
///
/// ```
/// use conjugate_blr::NoiseProfile;
///
/// let profile = NoiseProfile::new(&[10.0, 0.0], &[3.0, 1.0])?;
/// assert_eq!([-5.0, 5.0, 20.0].map(|x| profile.at(x)), [1.0, 2.0, 3.0]);
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct NoiseProfile {
    /// Each distinct x, in order, and its σᵢ.
    knots: Vec<(f64, f64)>,
}

impl NoiseProfile {
    /// Rows with the same x count as one, with the root mean square of their σᵢ.
    ///
    /// # Errors
    /// Unless there is at least one row, each with a finite x and a positive, finite σᵢ.
    pub fn new<'a>(x: impl AsArray<'a, f64>, sigmas: impl AsArray<'a, f64>) -> Result<Self> {
        let (x, sigmas) = (x.into(), sigmas.into());
        same_count("sigmas", x.len(), sigmas.len())?;
        if x.is_empty() {
            return Err(Error::parameter("a noise profile needs at least one row"));
        }
        let row = |(&x, &sigma)| Ok((finite("an input", x)?, positive("a row's sigma", sigma)?));
        let mut rows = x.iter().zip(sigmas).map(row).collect::<Result<Vec<_>>>()?;
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        let knots = rows.chunk_by(|a, b| a.0 == b.0).map(|same| {
            let root = (same.len() as f64).sqrt();
            (same[0].0, norm(same.iter().map(|row| row.1 / root)))
        });
        Ok(Self {
            knots: knots.collect(),
        })
    }

    /// The σᵢ of a row at `x`.
    pub fn at(&self, x: f64) -> f64 {
        let next = self.knots.partition_point(|knot| knot.0 <= x);
        let (before, after) = (
            self.knots[next.saturating_sub(1)],
            self.knots[next.min(self.knots.len() - 1)],
        );
        if before.0 == after.0 {
            return before.1;
        }
        // In halves, since the difference of two finite numbers may overflow.
        let share = (x / 2.0 - before.0 / 2.0) / (after.0 / 2.0 - before.0 / 2.0);
        (1.0 - share) * before.1 + share * after.1
    }
}
