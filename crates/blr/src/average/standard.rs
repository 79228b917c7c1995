//! The distribution that the parts of an average share, but for their locations and scales.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};

use conjugate_distributions::{Interpolated, Tail, Univariate};

use crate::marginal::Marginal;

/// A quantile of an average takes thousands of Student-t tails, so they are interpolated.
///
/// Clones share the work. A panic could only leave a piece unmade, which is safe to unwind past.
#[derive(Clone, Debug, Default)]
pub(super) struct Standard(Arc<AssertUnwindSafe<OnceLock<(f64, Interpolated)>>>);

impl Standard {
    /// The standard distribution with these degrees of freedom, if they are the first that were asked for.
    pub(super) fn with_dof(&self, dof: Option<f64>) -> Option<&Interpolated> {
        let dof = dof?;
        let (own, standard) = self.0.get_or_init(|| {
            let unit = Marginal::new(0.0, 1.0, Some(dof)).expect("a part has this dof");
            (dof, Interpolated::new(unit))
        });
        (*own == dof).then_some(standard)
    }

    pub(super) fn tail(&self, part: &Marginal, tail: Tail, x: f64) -> f64 {
        match self.with_dof(part.dof()) {
            Some(standard) => standard.tail(tail, (x - part.location()) / part.scale()),
            None => part.tail(tail, x),
        }
    }
}
