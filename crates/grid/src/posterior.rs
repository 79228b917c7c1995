use std::fmt;

use serde::{Deserialize, Serialize};

use crate::lattice::Lattice;
use crate::quadrature::{Integral, largest, peak};
use crate::{Grid, Marginal};

/// The edge is the outermost one part in this many, at each end of an axis.
const EDGE_PARTS: usize = 32;

/// A posterior known by its values on a [`Grid`], made by [`Grid::posterior`].
///
/// Everything is conditional on the parameters lying within the axes' bounds.
#[derive(Clone, PartialEq)]
pub struct Posterior {
    pub(crate) grid: Grid,
    pub(crate) lattice: Lattice,
    /// ln(prior × likelihood) in each cell.
    pub(crate) ln_joint: Vec<f64>,
    /// Each cell's share of the mass.
    pub(crate) shares: Vec<f64>,
    ln_evidence: f64,
    marginals: Vec<Marginal>,
    accuracy: Accuracy,
}

/// A grid's estimate of its own error. Each figure is a share of the total mass, and small is good.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Accuracy {
    /// The mass in the outermost 1/32 at both ends of an axis, for the worst axis. If it is large,
    /// widen the bounds, unless they are the ends of the support.
    pub edge_mass: f64,
    /// The relative change in the evidence between every second point and every point. For a
    /// smooth posterior, the remaining error is far smaller.
    pub refinement_change: f64,
    /// The share of the density that varies from one point to the next, by its eighth differences,
    /// for the worst axis. Above 0.01, a peak, ridge or step is narrower than the spacing.
    pub roughness: f64,
}

impl Posterior {
    pub(crate) fn new(
        grid: Grid,
        lattice: Lattice,
        ln_joint: Vec<f64>,
        integral: Integral,
    ) -> Self {
        let mut edge_mass = 0.0_f64;
        let mut marginals = Vec::new();
        for (axis, nodes) in lattice.axes.iter().enumerate() {
            let shares = lattice.project(&integral.shares, axis);
            let edge = nodes.len() / EDGE_PARTS + 1;
            edge_mass = edge_mass.max(
                shares[..edge]
                    .iter()
                    .chain(&shares[nodes.len() - edge..])
                    .sum(),
            );
            marginals.push(Marginal::new(
                nodes.clone(),
                &shares,
                &integral.weights[axis],
            ));
        }
        let accuracy = Accuracy {
            edge_mass,
            refinement_change: integral.change,
            roughness: largest(integral.roughness),
        };
        Self {
            grid,
            lattice,
            ln_joint,
            shares: integral.shares,
            ln_evidence: integral.ln_total,
            marginals,
            accuracy,
        }
    }

    /// ln ∫ prior × likelihood. It is the evidence if both closures include their constants.
    pub fn ln_evidence(&self) -> f64 {
        self.ln_evidence
    }

    /// How far to trust the other results.
    pub fn accuracy(&self) -> Accuracy {
        self.accuracy
    }

    /// The distribution of each parameter alone, in the order of the axes.
    pub fn marginals(&self) -> &[Marginal] {
        &self.marginals
    }

    /// The number of cells, after refinement.
    pub fn cells(&self) -> usize {
        self.ln_joint.len()
    }

    /// The joint density at every combination of the marginals' [`points`](Marginal::points),
    /// with the last axis varying fastest.
    pub fn densities(&self) -> impl ExactSizeIterator<Item = f64> + '_ {
        self.ln_joint
            .iter()
            .map(|value| (value - self.ln_evidence).exp())
    }

    /// The point of the grid with the highest joint density.
    pub fn mode(&self) -> Vec<f64> {
        let index = self
            .lattice
            .indices()
            .nth(peak(&self.ln_joint))
            .unwrap_or_default();
        self.lattice.at(index, <[f64]>::to_vec)
    }

    /// The posterior mean of a function of the parameters, which is called only where there is
    /// mass. A smooth function is integrated about as well as the evidence; a step, only to the
    /// mass of the cells that it crosses. Where the function is NaN or infinite at a point with
    /// mass, a bound included, so is the result.
    ///
    /// ```
    /// use conjugate_grid::{Axis, Grid};
    ///
    /// let uniform = Grid::new([Axis::linear(0.0, 1.0)?])?.posterior(|_| 0.0, |_| 0.0)?;
    /// assert!((uniform.expectation(|p| p[0] * p[0]) - 1.0 / 3.0).abs() < 1e-9);
    /// assert!(uniform.accuracy().refinement_change < 1e-9);
    /// # Ok::<(), conjugate_grid::Error>(())
    /// ```
    pub fn expectation(&self, mut function: impl FnMut(&[f64]) -> f64) -> f64 {
        (self.lattice.indices().zip(&self.shares))
            .filter(|(_, share)| **share > 0.0)
            .map(|(index, share)| share * self.lattice.at(index, &mut function))
            .sum()
    }

    /// The parameters' covariance matrix, row by row.
    pub fn covariance(&self) -> Vec<Vec<f64>> {
        let means: Vec<f64> = self.marginals.iter().map(Marginal::mean).collect();
        let entry =
            |i: usize, j: usize| self.expectation(|p| (p[i] - means[i]) * (p[j] - means[j]));
        (0..means.len())
            .map(|i| (0..means.len()).map(|j| entry(i, j)).collect())
            .collect()
    }
}

impl fmt::Debug for Posterior {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Posterior")
            .field("marginals", &self.marginals)
            .field("ln_evidence", &self.ln_evidence)
            .field("accuracy", &self.accuracy)
            .finish_non_exhaustive()
    }
}
