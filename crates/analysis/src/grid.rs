//! What the grid checks of all models share.

use std::sync::Arc;

use conjugate_distributions::{Normal, Tail, Univariate};
use conjugate_grid::{Axis, Comparison, Posterior};

use crate::results::{GridCheck, Obstacle};
use crate::rows::Sample;

/// One parameter's density on the grid, with the closed form that it should lie on.
pub struct Overlay {
    pub name: String,
    pub closed: Arc<dyn Univariate>,
    pub points: Vec<(f64, f64)>,
    /// Set where the other is an integral, to Laplace's approximation of it.
    pub laplace: Option<Normal>,
}

impl Overlay {
    pub fn new(
        name: &str,
        closed: Arc<dyn Univariate>,
        marginal: &conjugate_grid::Marginal,
    ) -> Self {
        let points = marginal
            .points()
            .iter()
            .copied()
            .zip(marginal.densities().iter().copied())
            .collect();
        Self {
            name: name.to_owned(),
            closed,
            points,
            laplace: None,
        }
    }
}

/// For one, two or three parameters, the most groups that get a grid. All groups go through the same arithmetic, so
/// more grids would take seconds and add little.
const MOST_GROUPS: [usize; 3] = [100, 24, 12];

/// The verdict for a group that is past that number.
pub fn left_out(sample: &Sample, free_parameters: usize) -> Option<GridCheck> {
    let most = MOST_GROUPS.get(free_parameters.checked_sub(1)?)?;
    (sample.place >= *most).then(|| GridCheck::not_run(Obstacle::ManyGroups))
}

/// An axis over all but a sliver of `marginal`, spaced to suit its support.
///
/// The closed form only says where to look. If it is wrong, the grid finds another shape there.
pub fn axis_for(marginal: &dyn Univariate) -> Option<Axis> {
    const SLIVER: f64 = 1e-13;
    let support = marginal.support();
    let [lower, upper] = [Tail::Lower, Tail::Upper].map(|tail| {
        marginal
            .tail_quantile_unchecked(tail, SLIVER)
            .clamp(-1e300, 1e300)
    });
    let above_zero = lower.max(f64::MIN_POSITIVE);
    let axis = if support.lower == 0.0 && support.upper == 1.0 {
        Axis::logit(above_zero, upper.min(1f64.next_down()))
    } else if support.lower >= 0.0 {
        // A support that starts abruptly, as a Pareto's does, needs the bound exactly there.
        Axis::log(
            if support.lower > 0.0 {
                support.lower
            } else {
                above_zero
            },
            upper,
        )
    } else {
        Axis::sinh(
            lower,
            upper,
            marginal.median(),
            marginal.interval(0.95).ok()?.width() / 2.0,
        )
    };
    axis.ok()
}

pub fn summary(posterior: &Posterior, comparison: &Comparison, rows: usize) -> GridCheck {
    GridCheck::Run {
        verdict: comparison.verdict,
        reason: comparison.reason,
        rows,
        cells: posterior.cells(),
        max_density_difference: comparison.max_density_difference,
        total_variation: comparison.total_variation,
        ln_evidence_difference: comparison.ln_evidence_difference,
    }
}
