//! The evidence as a function of α and σ, and its maximum.
//!
//! With λ = ασ² and rᵢ = sᵢ²/λ for each singular value sᵢ, the log evidence is that of n Normal errors
//! with sd σ and squared length RSS + Σ zᵢ²/(1 + rᵢ), less ½ Σ ln(1 + rᵢ).

use ndarray::{Array2, AsArray};
use serde::{Deserialize, Serialize};

use super::spectrum::{Direction, directions};
use crate::basis::check_size;
use crate::error::{Error, ErrorKind, Result, positive};
use crate::noise::ln_likelihood;
use crate::prior::layout::{Layout, Placed};
use crate::search::bisect;
use crate::summary::Summary;
use crate::triangle::norm;

const MAX_CELLS: usize = 1 << 26;

/// The evidence of one summary under [`Prior::normal`](crate::Prior::normal), at any scalar α and σ.
///
/// Building it takes O(D³) time, and each value then takes O(D).
///
/// ```
/// use conjugate_blr::{Basis, EvidenceSurface, Stop, Summary};
///
/// let (x, y) = ([0.0, 1.0, 2.0, 3.0, 4.0], [1.1, 1.9, 3.2, 3.9, 5.1]);
/// let surface = EvidenceSurface::new(&Summary::from_data(Basis::polynomial(1)?, &x, &y)?)?;
/// let best = surface.maximum()?;
/// assert_eq!(format!("{:.4} {:.4}", best.alpha, best.sigma), "0.9601 0.1547");
/// assert_eq!(best.stop, Stop::Interior);
/// assert!(surface.ln_evidence(best.alpha, best.sigma)? > surface.ln_evidence(1.0, 0.2)?);
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct EvidenceSurface {
    /// Those with s > 0, the largest first.
    directions: Vec<Direction>,
    /// √RSS, kept above zero.
    residual: f64,
    /// A length below which residuals are rounding error.
    perfect: f64,
    /// The rows' total weight, less one for a flat intercept.
    count: f64,
    constant: f64,
}

/// The α and σ that empirical Bayes chose.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Optimum {
    /// The precision of the weights.
    pub alpha: f64,
    /// The standard deviation of the noise.
    pub sigma: f64,
    /// Why the search ended there.
    pub stop: Stop,
}

/// Why a search for the highest evidence ended. At a boundary, α and σ are finite stand-ins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Stop {
    /// It found the highest peak.
    Interior,
    /// The evidence keeps rising as α grows: the features explain nothing that noise does not.
    NoSignal,
    /// The evidence keeps rising as σ shrinks: the curve can pass through every point.
    PerfectFit,
    /// The best cell is on the edge of the grid, so a better one may lie outside.
    GridEdge,
}

impl EvidenceSurface {
    /// The surface of a summary with one output.
    ///
    /// # Errors
    /// If the summary has several outputs, or its features overflow.
    pub fn new(summary: &Summary) -> Result<Self> {
        Self::placed(summary, &Layout::default().place(summary)?)
    }

    /// The log evidence, every constant included.
    ///
    /// # Errors
    /// Unless `alpha` and `sigma` are positive and finite, or if the result overflows.
    pub fn ln_evidence(&self, alpha: f64, sigma: f64) -> Result<f64> {
        let value = self.value(
            positive("alpha", alpha)?.sqrt() * positive("sigma", sigma)?,
            sigma,
        );
        value
            .is_finite()
            .then_some(value)
            .ok_or_else(|| Error::overflow("the evidence"))
    }

    /// The log evidence with a row for each of `alphas` and a column for each of `sigmas`.
    ///
    /// # Errors
    /// As for [`ln_evidence`](Self::ln_evidence), or past 2²⁶ cells.
    pub fn grid<'a>(
        &self,
        alphas: impl AsArray<'a, f64>,
        sigmas: impl AsArray<'a, f64>,
    ) -> Result<Array2<f64>> {
        let (alphas, sigmas) = (alphas.into(), sigmas.into());
        check_size(
            "grid cells",
            alphas.len().saturating_mul(sigmas.len()),
            MAX_CELLS,
        )?;
        let mut grid = Array2::zeros((alphas.len(), sigmas.len()));
        for ((i, j), cell) in grid.indexed_iter_mut() {
            *cell = self.ln_evidence(alphas[i], sigmas[j])?;
        }
        Ok(grid)
    }

    /// The best cell of a [`grid`](Self::grid) whose axes are in order.
    ///
    /// # Errors
    /// As for [`grid`](Self::grid), or if it has no cells.
    pub fn maximum_on_grid<'a>(
        &self,
        alphas: impl AsArray<'a, f64>,
        sigmas: impl AsArray<'a, f64>,
    ) -> Result<Optimum> {
        let (alphas, sigmas) = (alphas.into(), sigmas.into());
        let grid = self.grid(alphas, sigmas)?;
        let best = grid.indexed_iter().max_by(|a, b| a.1.total_cmp(b.1));
        let ((i, j), _) =
            best.ok_or_else(|| Error::parameter("the grid needs an alpha and a sigma"))?;
        let on_edge = |index, length| length > 1 && (index == 0 || index + 1 == length);
        let on_edge = on_edge(i, alphas.len()) || on_edge(j, sigmas.len());
        Ok(Optimum {
            alpha: alphas[i],
            sigma: sigmas[j],
            stop: if on_edge {
                Stop::GridEdge
            } else {
                Stop::Interior
            },
        })
    }

    /// The global maximum, which [`Prior::empirical`](crate::Prior::empirical) uses.
    ///
    /// # Errors
    /// With fewer than two rows, or if α or σ overflows.
    pub fn maximum(&self) -> Result<Optimum> {
        self.search(None, None)
    }

    pub(crate) fn placed(summary: &Summary, placed: &Placed<'_>) -> Result<Self> {
        let whitened = placed.whitened();
        if !whitened.is_finite() {
            return Err(Error::overflow("the features"));
        }
        let mut directions = directions(&whitened);
        let (last, perfect) = (
            whitened[(directions.len(), directions.len())],
            summary.perfect_residual(),
        );
        let mut rank = directions
            .iter()
            .filter(|direction| direction.s > 0.0)
            .count();
        if last <= perfect {
            // With no residual to hide behind, directions that are only rounding would make peaks.
            rank = rank.min(summary.residual().rank.saturating_sub(placed.flat));
        }
        let unexplained = directions.split_off(rank);
        let residual = norm(
            unexplained
                .iter()
                .map(|direction| direction.z)
                .chain([last]),
        );
        Ok(Self {
            directions,
            residual: if summary.weight() > 0.0 {
                residual.max(summary.shortest_residual())
            } else {
                0.0
            },
            perfect,
            count: summary.weight() - placed.flat as f64,
            constant: -placed.data.ln_determinant(0..placed.flat) - summary.data.ln_sigmas,
        })
    }

    /// Whether there are more rows than any y could be fitted to exactly.
    pub(crate) fn has_spare_rows(&self) -> bool {
        self.count > self.directions.len() as f64
    }

    /// The global maximum over whichever of α and σ is not given.
    ///
    /// Either way it is a search in t = ln √λ. The evidence can have several peaks, but none is much
    /// narrower than 1 in t, so a scan of the slope's sign brackets them all.
    pub(crate) fn search(&self, alpha: Option<f64>, sigma: Option<f64>) -> Result<Optimum> {
        const STEP: f64 = 0.1;
        let needed = match (alpha, sigma) {
            (Some(alpha), Some(sigma)) => {
                return Ok(Optimum {
                    alpha,
                    sigma,
                    stop: Stop::Interior,
                });
            }
            (None, None) => 1.0,
            _ => 0.0,
        };
        if self.count <= needed {
            let cause = "empirical Bayes needs a row for each of alpha and sigma that it chooses, and one more if the intercept is flat";
            return Err(Error::new(ErrorKind::TooFewRows, cause));
        }
        let sigma_at = |root: f64| match (alpha, sigma) {
            (_, Some(sigma)) => sigma,
            (Some(alpha), _) => root / alpha.sqrt(),
            _ => self.leftover(root) / self.count.sqrt(),
        };
        let rising = |t: f64| self.slope(t.exp(), sigma_at(t.exp()), alpha.is_some()) > 0.0;

        let (low, high) = self.bounds(alpha, sigma);
        if !(high - low).is_finite() {
            return Err(Error::overflow("the evidence"));
        }
        let steps = ((high - low) / STEP).ceil() as usize;
        let scan: Vec<(f64, bool)> = (0..=steps)
            .map(|i| low + STEP * i as f64)
            .map(|t| (t, rising(t)))
            .collect();
        let peaks = scan.windows(2).filter(|pair| pair[0].1 && !pair[1].1);
        let (first, last) = (scan[0], scan[steps]);
        let candidates = (peaks.map(|pair| bisect(pair[0].0, pair[1].0, rising)))
            .chain((!first.1).then_some(first.0))
            .chain(last.1.then_some(last.0));
        let height = |t: &f64| self.value(t.exp(), sigma_at(t.exp()));
        let t = candidates
            .max_by(|a, b| height(a).total_cmp(&height(b)))
            .unwrap_or(low);

        let root = t.exp();
        let noiseless = self.residual <= self.perfect
            && self.directions.last().is_none_or(|d| d.s > 3e4 * root);
        let stop = if sigma.is_none() && (noiseless || self.leftover(f64::INFINITY) <= self.perfect)
        {
            Stop::PerfectFit
        } else if alpha.is_none() && t == last.0 {
            Stop::NoSignal
        } else {
            Stop::Interior
        };
        let sigma = sigma_at(root);
        let alpha = alpha.unwrap_or((root / sigma).powi(2));
        if !(alpha.is_normal() && sigma.is_normal()) {
            return Err(Error::overflow("the best alpha and sigma"));
        }
        Ok(Optimum { alpha, sigma, stop })
    }

    /// Values of ln √λ that enclose every peak that matters.
    fn bounds(&self, alpha: Option<f64>, sigma: Option<f64>) -> (f64, f64) {
        let total = self.leftover(f64::INFINITY);
        let least_sigma = sigma.unwrap_or(self.residual / self.count.sqrt());
        if let Some(alpha) = alpha {
            let most_sigma = total / self.count.min(1.0).sqrt();
            return (
                alpha.ln() / 2.0 + least_sigma.ln() - 2.0,
                alpha.ln() / 2.0 + most_sigma.ln() + 2.0,
            );
        }
        // At a peak λ = σ²·Σ rᵢ/(1 + rᵢ)/‖m‖², and ‖m‖ is at most ‖y‖ over the smallest s.
        let ln_s =
            |direction: Option<&Direction>| direction.map_or(0.0, |direction| direction.s.ln());
        let low = ln_s(self.directions.last()) + (least_sigma.ln() - total.ln()).min(0.0) - 2.0;
        (low, ln_s(self.directions.first()) + 15.0)
    }

    /// The length of the residuals and the weights' penalty together, at `root` = √λ.
    fn leftover(&self, root: f64) -> f64 {
        let shrunk = self
            .directions
            .iter()
            .map(|d| d.z / norm([1.0, d.s / root]));
        norm(shrunk.chain([self.residual]))
    }

    fn value(&self, root: f64, sigma: f64) -> f64 {
        let ln_determinant: f64 = self
            .directions
            .iter()
            .map(|d| (d.s / root).powi(2).ln_1p())
            .sum();
        self.constant - 0.5 * ln_determinant + ln_likelihood(self.count, self.leftover(root), sigma)
    }

    /// The derivative in ln √λ. When σ is free its own derivative is zero, so it counts as fixed.
    fn slope(&self, root: f64, sigma: f64, alpha_is_fixed: bool) -> f64 {
        let term = |d: &Direction| {
            let ratio = (d.s / root).powi(2);
            let learnt = 1.0 / (1.0 + 1.0 / ratio);
            learnt * (1.0 - (d.z / sigma).powi(2) / (1.0 + ratio))
        };
        let slope: f64 = self.directions.iter().map(term).sum();
        if alpha_is_fixed {
            slope + (self.leftover(root) / sigma).powi(2) - self.count
        } else {
            slope
        }
    }
}
