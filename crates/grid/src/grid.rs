use crate::lattice::{Index, Lattice, MAX_AXES};
use crate::quadrature::{Integral, largest};
use crate::{Axis, Error, ErrorKind, Posterior};

/// Points on each axis before any refinement, for one, two and three axes.
const FIRST_POINTS: [usize; MAX_AXES] = [513, 65, 33];
/// The cells at which refinement stops, for one, two and three axes.
const DEFAULT_BUDGET: [usize; MAX_AXES] = [70_000, 300_000, 600_000];

/// Refinement stops at this change, which is the error of the *coarser* grid. The finer one's is
/// at least 64 times smaller for a smooth posterior.
const SETTLED_CHANGE: f64 = 1e-5;
/// Above this roughness, some feature is narrower than the step.
pub(crate) const RESOLVED_ROUGHNESS: f64 = 1e-2;

/// One to three [`Axis`] values, on which a posterior is computed by brute force.
///
/// ```
/// use conjugate_grid::{Axis, Grid};
///
/// // The mean and sd of five measurements, under the prior 1/sd.
/// let data = [9.8, 10.4, 10.1, 9.6, 10.6];
/// let grid = Grid::new([Axis::sinh(-1e3, 1e3, 10.0, 0.2)?, Axis::log(0.03, 1e3)?])?;
/// let posterior = grid.posterior(
///     |p| -p[1].ln(),
///     |p| data.iter().map(|y| -0.5 * ((y - p[0]) / p[1]).powi(2) - p[1].ln()).sum(),
/// )?;
/// assert!((posterior.marginals()[0].mean() - 10.1).abs() < 1e-6);
/// # Ok::<(), conjugate_grid::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    axes: Vec<Axis>,
    budget: usize,
    pub(crate) rounding: f64,
    pub(crate) unimodal: bool,
}

impl Grid {
    /// The most cells a grid may have. A cell takes 16 bytes, and as much again while it is
    /// refined or compared.
    pub const MAX_CELLS: usize = 20_000_000;

    /// A grid with one axis per parameter. Closures receive the parameters in this order.
    ///
    /// # Errors
    /// With no axis, more than three, or more than [`Grid::MAX_CELLS`] cells.
    pub fn new(axes: impl IntoIterator<Item = Axis>) -> Result<Self, Error> {
        let axes: Vec<Axis> = axes.into_iter().collect();
        let dimensions = axes.len();
        if dimensions == 0 {
            return Err(Error::invalid("a grid needs at least one axis"));
        }
        if dimensions > MAX_AXES {
            return Err(Error::new(
                ErrorKind::TooLarge,
                format!(
                    "{dimensions} parameters cannot be gridded: each one multiplies the work, so \
                     100 points on each would make 1e{} cells; the limit is {MAX_AXES} parameters",
                    2 * dimensions
                ),
            ));
        }
        let budget = DEFAULT_BUDGET[dimensions - 1];
        let grid = Self {
            axes,
            budget,
            rounding: 0.0,
            unimodal: false,
        };
        let counts = grid.first_counts();
        if cells(&counts) > Self::MAX_CELLS {
            let counts: Vec<String> = counts.iter().map(usize::to_string).collect();
            return Err(Error::new(
                ErrorKind::TooLarge,
                format!(
                    "a grid of {} points is over the limit of {} cells",
                    counts.join(" × "),
                    Self::MAX_CELLS
                ),
            ));
        }
        Ok(grid)
    }

    /// Stops refinement before the grid passes this many cells, or [`Grid::MAX_CELLS`].
    ///
    /// The likelihood is evaluated once per cell. A grid starts at 513, 65² or 33³ cells whatever
    /// the budget, which by default is 70,000, 300,000 or 600,000.
    #[must_use]
    pub fn with_budget(self, cells: usize) -> Self {
        Self {
            budget: cells.min(Self::MAX_CELLS),
            ..self
        }
    }

    /// States by how many nats rounding may have moved the closures' values.
    ///
    /// A comparison measures the rounding that varies with the parameters. It cannot see an error
    /// in a constant, such as ln C(10¹², 3) taken from three values of ln Γ. For that, pass
    /// `f64::EPSILON` times the size of the terms that cancel.
    ///
    /// # Errors
    /// If `nats` is negative or not finite.
    pub fn with_rounding(self, nats: f64) -> Result<Self, Error> {
        if !(nats.is_finite() && nats >= 0.0) {
            return Err(Error::invalid(format!(
                "rounding must be finite and at least 0, but is {nats:?}"
            )));
        }
        Ok(Self {
            rounding: nats,
            ..self
        })
    }

    /// States that the posterior has a single peak, as with any one conjugate prior.
    ///
    /// No second peak can then hide between the points or beyond the bounds, so a closed form of
    /// the right shape but too little mass *disagrees*, where it would be *inconclusive*.
    #[must_use]
    pub fn unimodal(self) -> Self {
        Self {
            unimodal: true,
            ..self
        }
    }

    /// Evaluates prior × likelihood at every point, and normalises it.
    ///
    /// Both closures return natural logarithms, the prior's being a density over the parameters
    /// themselves. Return `f64::NEG_INFINITY` outside the support; where the prior does,
    /// the likelihood is not called. Axes without a fixed number of points are refined until the
    /// evidence changes by under 1e-5, or the budget is spent: see [`Posterior::accuracy`].
    ///
    /// A single point holds no mass, so an infinite density counts as zero, and so does NaN on a
    /// bound, where 0 × ln 0 arises.
    ///
    /// # Errors
    /// If a closure returns NaN inside the bounds, or the product is zero everywhere or infinite
    /// over a whole region.
    pub fn posterior(
        &self,
        mut ln_prior: impl FnMut(&[f64]) -> f64,
        mut ln_likelihood: impl FnMut(&[f64]) -> f64,
    ) -> Result<Posterior, Error> {
        self.integrate(&mut |point| match ln_prior(point) {
            f64::NEG_INFINITY => Ok(f64::NEG_INFINITY),
            prior if prior.is_nan() => Err("log-prior"),
            prior => match ln_likelihood(point) {
                f64::NEG_INFINITY => Ok(f64::NEG_INFINITY),
                likelihood if likelihood.is_nan() => Err("log-likelihood"),
                likelihood => Ok(prior + likelihood),
            },
        })
    }

    fn integrate(&self, ln_joint: &mut LnJoint<'_>) -> Result<Posterior, Error> {
        let mut counts = self.first_counts();
        let mut coarser = None;
        loop {
            let axes = self
                .axes
                .iter()
                .zip(&counts)
                .map(|(axis, &count)| axis.nodes(count));
            let lattice = Lattice {
                axes: axes.collect(),
            };
            let values = evaluate(&lattice, coarser.take(), ln_joint)?;
            let integral = Integral::of(&lattice, &values);
            let finer = self.refined(&counts, integral.as_ref());
            if finer == counts {
                let message = "prior × likelihood is zero at every point of the grid: \
                               the axes miss the posterior, or the data are impossible";
                let integral = integral.ok_or_else(|| Error::new(ErrorKind::NoMass, message))?;
                return Ok(Posterior::new(self.clone(), lattice, values, integral));
            }
            counts = finer;
            coarser = Some((lattice, values));
        }
    }

    fn first_counts(&self) -> Vec<usize> {
        let first = FIRST_POINTS[self.axes.len() - 1];
        self.axes
            .iter()
            .map(|axis| axis.fixed_points().unwrap_or(first))
            .collect()
    }

    /// Halves the step of the axes that need it, neediest first, as far as the budget allows.
    fn refined(&self, counts: &[usize], integral: Option<&Integral>) -> Vec<usize> {
        let needs = integral.map_or_else(|| vec![f64::INFINITY; counts.len()], needs);
        let mut order: Vec<usize> = (0..counts.len())
            .filter(|&axis| needs[axis] > 1.0 && self.axes[axis].fixed_points().is_none())
            .collect();
        order.sort_by(|&a, &b| needs[b].total_cmp(&needs[a]));

        let mut finer = counts.to_vec();
        for axis in order {
            finer[axis] = 2 * counts[axis] - 1;
            if cells(&finer) > self.budget {
                finer[axis] = counts[axis];
            }
        }
        finer
    }
}

/// ln(prior × likelihood), or the name of the closure that returned NaN.
type LnJoint<'a> = dyn FnMut(&[f64]) -> Result<f64, &'static str> + 'a;

fn cells(counts: &[usize]) -> usize {
    counts
        .iter()
        .fold(1, |cells, &count| cells.saturating_mul(count))
}

/// How far each axis is from settled; above 1 it needs more points.
fn needs(integral: &Integral) -> Vec<f64> {
    let mut needs: Vec<f64> = (integral.changes.iter().zip(&integral.roughness))
        .map(|(change, roughness)| (change / SETTLED_CHANGE).max(roughness / RESOLVED_ROUGHNESS))
        .collect();
    if largest(needs.iter().copied()) <= 1.0 {
        needs.fill(integral.change / SETTLED_CHANGE);
    }
    needs
}

/// ln(prior × likelihood) in every cell, reusing the values of a coarser lattice.
fn evaluate(
    lattice: &Lattice,
    coarser: Option<(Lattice, Vec<f64>)>,
    ln_joint: &mut LnJoint<'_>,
) -> Result<Vec<f64>, Error> {
    let known = |mut index: Index| {
        let (coarse, values) = coarser.as_ref()?;
        for (axis, nodes) in coarse.axes.iter().enumerate() {
            if nodes.len() != lattice.axes[axis].len() {
                index[axis] = index[axis].is_multiple_of(2).then_some(index[axis] / 2)?;
            }
        }
        Some(values[coarse.cell(index)])
    };
    let mut values = Vec::with_capacity(lattice.cells());
    for index in lattice.indices() {
        values.push(
            match known(index).map_or_else(|| lattice.at(index, &mut *ln_joint), Ok) {
                Ok(value) if !value.is_nan() => value,
                Err(closure) if !lattice.is_on_bound(index) => {
                    let message =
                        lattice.at(index, |point| format!("the {closure} is NaN at {point:?}"));
                    return Err(Error::new(ErrorKind::InvalidDensity, message));
                }
                _ => f64::NEG_INFINITY,
            },
        );
    }
    refuse_infinite_region(lattice, &values)?;
    for value in values.iter_mut().filter(|value| **value == f64::INFINITY) {
        *value = f64::NEG_INFINITY;
    }
    Ok(values)
}

/// A pole at a point or along a line has no volume. One that extends along every axis has.
fn refuse_infinite_region(lattice: &Lattice, values: &[f64]) -> Result<(), Error> {
    let is_pole = |cell: usize| values[cell] == f64::INFINITY;
    let extends = |index: Index, axis: usize| {
        let points = &lattice.axes[axis].values;
        lattice
            .neighbours(index, axis)
            .filter(|&(cell, i)| is_pole(cell) && points[i] != points[index[axis]])
            .count()
            == 2
    };
    let mut poles = lattice
        .indices()
        .filter(|&index| is_pole(lattice.cell(index)));
    match poles.find(|&index| (0..lattice.axes.len()).all(|axis| extends(index, axis))) {
        None => Ok(()),
        Some(index) => {
            let message = lattice.at(index, |point| {
                format!("prior × likelihood is infinite all around {point:?}")
            });
            Err(Error::new(ErrorKind::InvalidDensity, message))
        }
    }
}
