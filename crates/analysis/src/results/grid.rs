//! The grid check's outcome.

use conjugate_grid::{Reason, Verdict};
use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub enum GridCheck {
    Run {
        verdict: Verdict,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<Reason>,
        rows: usize,
        cells: usize,
        max_density_difference: f64,
        total_variation: f64,
        ln_evidence_difference: Option<f64>,
    },
    /// Of an integral, which has quantiles and no exact density.
    Integral {
        verdict: Verdict,
        rows: usize,
        cells: usize,
        /// The largest, over the parameters' medians and the ends of their 95% intervals, in posterior sds.
        quantile_difference: f64,
    },
    NotRun {
        verdict: NotRun,
        reason: Obstacle,
        rows: usize,
    },
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum NotRun {
    NotRun,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    /// Only saved statistics were given.
    NoRows,
    /// The sampled rows leave a posterior that is improper, or narrower than a grid can resolve.
    Degenerate,
    /// Enough other groups were checked.
    ManyGroups,
}

impl GridCheck {
    pub fn not_run(reason: Obstacle) -> Self {
        Self::NotRun {
            verdict: NotRun::NotRun,
            reason,
            rows: 0,
        }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        match self {
            Self::Run { verdict, .. } | Self::Integral { verdict, .. } => Some(*verdict),
            Self::NotRun { .. } => None,
        }
    }
}
