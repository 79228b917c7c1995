//! The grid check of a regression whose posterior is an integral, with at most three parameters.
//!
//! The grid has the prior and the likelihood from the textbook, and takes from the integral only where to
//! look. Each parameter gets a grid of its own, on which it is the last axis and the others are sheared
//! to follow it. The two must then agree on its median and its 95% interval.

use std::sync::Arc;

use conjugate_blr::ndarray::{Array1, Array2, Axis as Along};
use conjugate_distributions::{Opening, Univariate};
use conjugate_grid::{Axis, Grid, Verdict};
use rayon::prelude::*;

use super::grid::upper_root;
use crate::grid::Overlay;
use crate::results::{Band, GridCheck};
use crate::rows::{Rows, Sample};

/// For one, two and three parameters: the most different rows that are read, and the points on the
/// parameter's own axis and on each other one.
const SIZES: [(usize, usize, usize); 3] = [(2000, 201, 0), (500, 101, 33), (100, 49, 21)];
/// How many sds an axis reaches each way.
const REACH: f64 = 40.0;
/// In posterior sds. Up to the first the two agree, and past the second one of them is wrong.
const AGREEMENT: f64 = 0.06;
const DISAGREEMENT: f64 = 0.3;

/// How many draws show the grid where to look.
pub const DRAWS: usize = 2000;

/// The log of prior times likelihood, up to a constant, at parameters that are padded to three.
pub type LnDensity<'a> = dyn Fn([f64; 3]) -> f64 + Sync + 'a;

/// The rows that a grid reads.
pub struct Read {
    pub rows: Rows,
    pub count: usize,
    /// Whether they are all the rows that were fitted.
    pub is_whole: bool,
}

impl Read {
    /// `None` if so many `parameters` are too many for a grid.
    pub fn of(sample: &Sample, parameters: usize) -> Option<Self> {
        let (&(most, ..), distinct) = (SIZES.get(parameters - 1)?, sample.rows.distinct());
        Some(match distinct.len() <= most {
            true => Self {
                rows: distinct,
                count: sample.rows.len(),
                is_whole: sample.is_whole,
            },
            false => Self {
                rows: sample.rows.thinned(most),
                count: most,
                is_whole: false,
            },
        })
    }
}

/// Each parameter on its grid, and the verdict. Only a posterior that `is_regular` can be found to be wrong.
pub fn compare(
    ln_density: &LnDensity<'_>,
    draws: &[Vec<f64>],
    integrals: &[Arc<dyn Univariate>],
    is_regular: bool,
    rows: usize,
) -> Option<(GridCheck, Vec<Marginal>)> {
    let openings: Vec<Opening> = integrals
        .iter()
        .map(|own| Opening::of(own.support()).ok())
        .collect::<Option<_>>()?;
    let opened = |draw: &Vec<f64>| {
        Vec::from_iter(
            openings
                .iter()
                .zip(draw)
                .map(|(opening, &value)| opening.open(value)),
        )
    };
    let places = draws
        .iter()
        .map(opened)
        .filter(|places| places.iter().all(|place| place.is_finite()));
    let places = Vec::from_iter(places.flatten());
    let places =
        Array2::from_shape_vec((places.len() / openings.len(), openings.len()), places).ok()?;
    let each = (0..openings.len())
        .into_par_iter()
        .map(|parameter| Marginal::new(ln_density, &openings, &places, parameter));
    let marginals: Vec<Marginal> = each.collect::<Option<_>>()?;

    let mut difference = 0.0_f64;
    for (marginal, integral) in marginals.iter().zip(integrals) {
        let ends = |band: Band| {
            [band.interval.lower, band.median, band.interval.upper]
                .map(|x| marginal.opening.open(x))
        };
        let (ours, theirs) = (
            ends(Band::of(&**integral, 0.95).ok()?),
            ends(marginal.band(0.95)?),
        );
        for (own, other) in ours.into_iter().zip(theirs) {
            difference = difference.max(3.92 * (own - other).abs() / (theirs[2] - theirs[0]));
        }
    }
    let verdict = match difference {
        ..=AGREEMENT => Verdict::Agrees,
        DISAGREEMENT.. if is_regular && marginals.iter().all(Marginal::is_resolved) => {
            Verdict::Disagrees
        }
        _ => Verdict::Inconclusive,
    };
    let cells = marginals.iter().map(|one| one.posterior.cells()).sum();
    Some((
        GridCheck::Integral {
            verdict,
            rows,
            cells,
            quantile_difference: difference,
        },
        marginals,
    ))
}

/// One parameter on its own grid. The last axis counts sds from the centre, on a scale that has no bounds.
pub struct Marginal {
    opening: Opening,
    posterior: conjugate_grid::Posterior,
    centre: f64,
    sd: f64,
}

impl Marginal {
    fn new(
        ln_density: &LnDensity<'_>,
        openings: &[Opening],
        draws: &Array2<f64>,
        parameter: usize,
    ) -> Option<Self> {
        let count = draws.ncols();
        let order = Vec::from_iter(
            (0..count)
                .filter(|&other| other != parameter)
                .chain([parameter]),
        );
        let draws = draws.select(Along(1), &order);
        let centre: Array1<f64> = draws.mean_axis(Along(0))?;
        let centred = &draws - &centre;
        let root = upper_root(&(centred.t().dot(&centred) / draws.nrows() as f64))?;
        let (_, own_points, other_points) = SIZES[count - 1];
        let axis = |axis: usize| {
            let points = if axis + 1 == count {
                own_points
            } else {
                other_points
            };
            Axis::sinh(-REACH, REACH, 0.0, 1.0)
                .ok()?
                .with_points(points)
                .ok()
        };
        let grid = Grid::new((0..count).map(axis).collect::<Option<Vec<_>>>()?).ok()?;
        let ln_density = |z: &[f64]| {
            let (mut point, mut ln_jacobian) = ([0.0; 3], 0.0);
            for (axis, &own) in order.iter().enumerate() {
                let place = centre[axis]
                    + (axis..count)
                        .map(|later| root[(axis, later)] * z[later])
                        .sum::<f64>();
                (point[own], ln_jacobian) = (
                    openings[own].close(place),
                    ln_jacobian + openings[own].ln_slope(place),
                );
            }
            Some(ln_density(point) + ln_jacobian)
                .filter(|value| value.is_finite())
                .unwrap_or(f64::NEG_INFINITY)
        };
        Some(Self {
            opening: openings[parameter],
            posterior: grid.posterior(|_| 0.0, ln_density).ok()?,
            centre: centre[count - 1],
            sd: root[(count - 1, count - 1)],
        })
    }

    fn last(&self) -> &conjugate_grid::Marginal {
        let all = self.posterior.marginals();
        &all[all.len() - 1]
    }

    pub fn band(&self, level: f64) -> Option<Band> {
        let band = Band {
            median: self.last().median(),
            interval: self.last().interval(level).ok()?.into(),
        };
        Some(band.map(|z| self.opening.close(self.centre + self.sd * z)))
    }

    fn is_resolved(&self) -> bool {
        let accuracy = self.posterior.accuracy();
        accuracy.edge_mass < 1e-6 && accuracy.refinement_change < 1e-3
    }

    pub fn overlay(&self, name: &str, integral: Arc<dyn Univariate>) -> Overlay {
        let mut overlay = Overlay::new(name, integral, self.last());
        for (z, density) in &mut overlay.points {
            let place = self.centre + self.sd * *z;
            (*z, *density) = (
                self.opening.close(place),
                *density / self.sd / self.opening.ln_slope(place).exp(),
            );
        }
        overlay
    }
}
