//! A closed form against a grid.
//!
//! Bayes' theorem says that ln prior + ln likelihood − ln density, the *residual*, equals
//! ln evidence at every point. Whether it is constant, and whether that constant is the claimed
//! evidence, can be told on any grid, however coarse or badly placed: only rounding interferes.
//! Quadrature is needed for the last question alone, whether the density's mass is one.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Posterior;
use crate::grid::RESOLVED_ROUGHNESS;
use crate::lattice::{Index, difference};
use crate::quadrature::{Integral, largest, peak};

/// How many times an estimated error a difference must be, to count against the closed form.
const MARGIN: f64 = 16.0;
/// The same for the mass beyond the bounds: a power-law tail holds far more than the edge does.
const TAIL_MARGIN: f64 = 1000.0;

const FOURTH_DIFFERENCE: [f64; 5] = [1.0, -4.0, 6.0, -4.0, 1.0];

/// What a grid says about a closed form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// Shape, mass and evidence all match to [`Comparison::TOLERANCE`].
    Agrees,
    /// They differ by more than the grid's error and rounding can explain.
    Disagrees,
    /// This grid cannot tell.
    Inconclusive,
}

/// Why a verdict is not [`Verdict::Agrees`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// Disagrees: the density is not proportional to prior × likelihood.
    Shape,
    /// Disagrees: evidence × density is not prior × likelihood.
    Evidence,
    /// Disagrees: the density does not integrate to one.
    Normalization,
    /// Inconclusive: rounding is as large as the differences sought.
    Rounding,
    /// Inconclusive: the points are too far apart.
    Resolution,
    /// Inconclusive: some mass may lie beyond the bounds, or in a peak between the points.
    MissingMass,
}

/// The result of [`Posterior::compare`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The conclusion.
    pub verdict: Verdict,
    /// What led to it; `None` when the closed form agrees.
    pub reason: Option<Reason>,
    /// The largest absolute difference between the two densities, over the points where both are
    /// finite. It has the density's units, and so is large wherever the density is huge, as next
    /// to an infinite edge; the verdict does not rest on it.
    pub max_density_difference: f64,
    /// The total variation distance between the two shapes, each normalised on the grid: the most
    /// by which they differ on the probability of any event.
    pub total_variation: f64,
    /// The absolute difference between the two values of ln evidence, if one was given.
    pub ln_evidence_difference: Option<f64>,
}

impl Comparison {
    /// The largest total variation distance, error in mass and error in ln evidence that agree.
    pub const TOLERANCE: f64 = 1e-6;
}

impl Posterior {
    /// Checks a closed form: its normalised log density over the parameters and, unless the prior
    /// is improper, its ln evidence.
    ///
    /// A poor grid makes a correct closed form [`Verdict::Inconclusive`], never
    /// [`Verdict::Disagrees`]. A density of NaN counts as zero.
    ///
    /// ```
    /// use conjugate_grid::{Axis, Grid, Verdict};
    ///
    /// // One head under a flat prior: the posterior is 2θ, and the evidence ½.
    /// let grid = Grid::new([Axis::linear(0.0, 1.0)?])?.posterior(|_| 0.0, |p| p[0].ln())?;
    /// let verdict = |evidence: f64| grid.compare(|p| (2.0 * p[0]).ln(), Some(evidence.ln())).verdict;
    /// assert_eq!(verdict(0.5), Verdict::Agrees);
    /// assert_eq!(verdict(0.50001), Verdict::Disagrees);
    /// # Ok::<(), conjugate_grid::Error>(())
    /// ```
    pub fn compare(
        &self,
        mut ln_density: impl FnMut(&[f64]) -> f64,
        ln_evidence: Option<f64>,
    ) -> Comparison {
        let closed = (self.lattice.indices())
            .map(|index| self.lattice.at(index, &mut ln_density))
            .map(|value| {
                if value.is_finite() {
                    value
                } else {
                    f64::NEG_INFINITY
                }
            });
        self.compare_values(closed.collect(), ln_evidence)
    }

    fn compare_values(&self, mut closed: Vec<f64>, ln_evidence: Option<f64>) -> Comparison {
        let mut residuals: Vec<f64> = self
            .ln_joint
            .iter()
            .zip(&closed)
            .map(|(a, b)| a - b)
            .collect();
        // The constant that the residual should be, in two parts so that sums keep their digits.
        let reference = self.reference_residual(&residuals);
        residuals
            .iter_mut()
            .for_each(|residual| *residual -= reference);
        let offset = self.mean_over_support(&residuals, |cell, _| residuals[cell]);
        let rounding = self.rounding(&closed, &residuals);

        // Whether the very edge of the support belongs to it is a convention, not a difference.
        for (cell, index) in self.lattice.indices().enumerate() {
            if residuals[cell].is_infinite() && self.borders_support(&residuals, index) {
                closed[cell] = self.ln_joint[cell] - reference - offset;
            }
        }
        let differences = self
            .densities()
            .zip(&closed)
            .map(|(grid, closed)| (grid - closed.exp()).abs());
        let max_density_difference = largest(differences.filter(|d| d.is_finite())).max(0.0);
        let total_variation = Integral::of(&self.lattice, &closed).map_or(1.0, |closed| {
            closed
                .shares
                .iter()
                .zip(&self.shares)
                .map(|(a, b)| (a - b).abs() / 2.0)
                .sum()
        });
        let distance = |from: f64, claimed: f64| {
            if claimed.is_nan() {
                f64::INFINITY
            } else {
                (from - claimed).abs()
            }
        };

        let reason = self.judge(&Findings {
            shape: total_variation,
            evidence: ln_evidence.map_or(0.0, |claimed| distance(reference + offset, claimed)),
            ln_mass: self.ln_evidence() - reference - offset,
            rounding,
        });
        Comparison {
            verdict: reason.map_or(Verdict::Agrees, Reason::verdict),
            reason,
            max_density_difference,
            total_variation,
            ln_evidence_difference: ln_evidence
                .map(|claimed| distance(self.ln_evidence(), claimed)),
        }
    }

    fn judge(&self, found: &Findings) -> Option<Reason> {
        let accuracy = self.accuracy();
        let resolved = accuracy.refinement_change.max(accuracy.roughness) <= RESOLVED_ROUGHNESS;
        let quadrature = MARGIN * (accuracy.refinement_change + accuracy.roughness);
        let allowed = Comparison::TOLERANCE + MARGIN * found.rounding;
        let too_much = found.ln_mass > allowed + quadrature;
        let too_little = -found.ln_mass > allowed + quadrature + TAIL_MARGIN * accuracy.edge_mass;
        let sees_all_mass = self.grid.unimodal && TAIL_MARGIN * accuracy.edge_mass < 1.0;

        if found.shape > allowed {
            Some(Reason::Shape)
        } else if found.evidence > allowed {
            Some(Reason::Evidence)
        } else if resolved && (too_much || (too_little && sees_all_mass)) {
            Some(Reason::Normalization)
        } else if largest([found.shape, found.evidence, found.rounding]) > Comparison::TOLERANCE {
            Some(Reason::Rounding)
        } else if resolved && found.ln_mass.abs() <= Comparison::TOLERANCE {
            None
        } else if resolved && -found.ln_mass > accuracy.refinement_change {
            Some(Reason::MissingMass)
        } else {
            Some(Reason::Resolution)
        }
    }

    /// The residual in the heaviest cell that has one.
    fn reference_residual(&self, residuals: &[f64]) -> f64 {
        let shares: Vec<f64> = (self.shares.iter().zip(residuals))
            .map(|(&share, residual)| if residual.is_finite() { share } else { -1.0 })
            .collect();
        Some(residuals[peak(&shares)])
            .filter(|residual| residual.is_finite())
            .unwrap_or(0.0)
    }

    /// The posterior mean of `term`, over the cells where both densities are positive.
    fn mean_over_support(&self, residuals: &[f64], term: impl Fn(usize, Index) -> f64) -> f64 {
        let (mut sum, mut mass) = (0.0, f64::MIN_POSITIVE);
        for (cell, index) in self.lattice.indices().enumerate() {
            if self.shares[cell] > 0.0 && residuals[cell].is_finite() {
                sum += self.shares[cell] * term(cell, index);
                mass += self.shares[cell];
            }
        }
        sum / mass
    }

    fn borders_support(&self, residuals: &[f64], index: Index) -> bool {
        // Diagonal neighbours count, or a corner of the support would border nothing.
        let mut around = vec![index];
        for axis in 0..self.lattice.axes.len() {
            for mut near in around.clone() {
                for (_, i) in self.lattice.neighbours(index, axis) {
                    near[axis] = i;
                    around.push(near);
                }
            }
        }
        around
            .into_iter()
            .any(|near| residuals[self.lattice.cell(near)].is_finite())
    }

    /// The typical error of the residual that rounding explains, in nats.
    fn rounding(&self, closed: &[f64], residuals: &[f64]) -> f64 {
        let measured = self.mean_over_support(residuals, |cell, index| {
            let axes = 0..self.lattice.axes.len();
            let last_digit = f64::EPSILON * (self.ln_joint[cell].abs() + closed[cell].abs());
            let jitter = largest(axes.clone().map(|axis| self.jitter(residuals, index, axis)));
            last_digit + jitter + axes.map(|axis| self.sensitivity(index, axis)).sum::<f64>()
        });
        measured + self.grid.rounding
    }

    /// How ragged the residual is here. Terms that cancel inside a closure leave no trace in the
    /// size of its value, but they leave noise, whereas a wrong formula is smoothly wrong.
    fn jitter(&self, residuals: &[f64], index: Index, axis: usize) -> f64 {
        let (cell, stride) = (self.lattice.cell(index), self.lattice.stride(axis));
        let (i, points) = (index[axis], self.lattice.axes[axis].len());
        // The most central window that lies within the support.
        [2, 1, 3, 0, 4]
            .into_iter()
            .filter(|&back| back <= i && i - back + FOURTH_DIFFERENCE.len() <= points)
            .map(|back| difference(residuals, cell - back * stride, stride, &FOURTH_DIFFERENCE))
            .find(|difference| difference.is_finite())
            .map_or(0.0, |difference| difference.abs() / 8.0)
    }

    /// How much the last digit of a parameter moves the log density. A closed form's own
    /// parameters are rounded too, which shifts it smoothly by as much.
    fn sensitivity(&self, index: Index, axis: usize) -> f64 {
        let (cell, values) = (self.lattice.cell(index), &self.lattice.axes[axis].values);
        let value = values[index[axis]];
        let last_digit = (f64::EPSILON * value.abs()).max(f64::MIN_POSITIVE * f64::EPSILON);
        let slopes = self.lattice.neighbours(index, axis).map(|(other, i)| {
            ((self.ln_joint[other] - self.ln_joint[cell]) * (last_digit / (values[i] - value)))
                .abs()
        });
        // Points that coincide show that the axis has run out of digits.
        let coincide = self
            .lattice
            .neighbours(index, axis)
            .any(|(_, i)| values[i] == value);
        let slope = largest(slopes.filter(|slope| slope.is_finite())).max(0.0);
        if coincide { slope.max(1.0) } else { slope }
    }
}

/// How a closed form departs from Bayes' theorem.
struct Findings {
    /// The total variation distance between the shapes.
    shape: f64,
    /// The distance between the residual and the claimed ln evidence.
    evidence: f64,
    /// The logarithm of the closed form's mass on the grid.
    ln_mass: f64,
    /// How much of each could be rounding.
    rounding: f64,
}

impl Reason {
    fn verdict(self) -> Verdict {
        match self {
            Self::Shape | Self::Evidence | Self::Normalization => Verdict::Disagrees,
            Self::Rounding | Self::Resolution | Self::MissingMass => Verdict::Inconclusive,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Agrees => "agrees",
            Self::Disagrees => "disagrees",
            Self::Inconclusive => "inconclusive",
        })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Shape => "the density is not proportional to prior × likelihood",
            Self::Evidence => "evidence × density is not prior × likelihood",
            Self::Normalization => "the density does not integrate to one",
            Self::Rounding => "rounding is as large as the differences sought",
            Self::Resolution => "the grid's points are too far apart",
            Self::MissingMass => "some mass may lie beyond the grid or between its points",
        })
    }
}
