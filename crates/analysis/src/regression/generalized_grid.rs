//! The grid check of a regression on weighted points, with at most three parameters.
//!
//! The grid has the prior and the likelihood from the textbook, and takes from the points only where to
//! look. Each parameter gets a grid of its own, on which it is the last axis and the others are sheared
//! to follow it. The two must then agree on its median and its 95% interval.

use std::sync::Arc;

use conjugate_blr::ndarray::{Array1, Array2, Axis as Along};
use conjugate_distributions::{Link, Univariate};
use conjugate_glm::{Family, Regression};
use conjugate_grid::{Axis, Grid, Verdict};
use rayon::prelude::*;
use statrs::function::beta::ln_beta;

use super::design::Design;
use super::generalized::{Generalized, features, observed};
use super::grid::upper_root;
use crate::grid::Overlay;
use crate::results::{Approximation, Band, Estimate, GridCheck, Obstacle};
use crate::rows::{Rows, Sample};

/// For one, two and three parameters: the most different rows that are read, and the points on the
/// parameter's own axis and on each other one.
const SIZES: [(usize, usize, usize); 3] = [(2000, 201, 0), (500, 101, 33), (100, 49, 21)];
/// How many sds an axis reaches each way.
const REACH: f64 = 40.0;
/// In posterior sds. Up to the first the two agree, and past the second one of them is wrong.
const AGREEMENT: f64 = 0.06;
const DISAGREEMENT: f64 = 0.3;

/// Where the grid could read every row, it adds each weight to the `approximations`.
pub fn check(
    own: &Generalized,
    design: &Design,
    sample: &Sample,
    estimates: &[Estimate],
    level: f64,
    approximations: &mut Vec<Approximation>,
) -> (Option<GridCheck>, Vec<Overlay>) {
    let Some(&(most, ..)) = SIZES.get(estimates.len() - 1) else {
        return (None, Vec::new());
    };
    let distinct = sample.rows.distinct();
    let is_whole = sample.is_whole && distinct.len() <= most;
    let (rows, count) = match distinct.len() <= most {
        true => (distinct, sample.rows.len()),
        false => (sample.rows.thinned(most), most),
    };
    let mut run = || {
        let (family, columns) = (own.posterior.family(), own.basis.features());
        let features = features(&own.basis, design, &rows).ok()?;
        let (method, data) = (Regression::new(family), observed(&features, columns, &rows));
        let refitted = if is_whole {
            None
        } else {
            Some(method.fit(data).ok()?)
        };
        let posterior = refitted.as_ref().unwrap_or(&own.posterior);
        let (textbook, draws) = (
            Textbook::new(family, &features, columns, &rows),
            coordinates(posterior)?,
        );
        let each = (0..estimates.len())
            .into_par_iter()
            .map(|parameter| Marginal::new(&textbook, &draws, parameter));
        let marginals: Vec<Marginal> = each.collect::<Option<_>>()?;

        let (laplace, mut difference, mut overlays) =
            (method.laplace(data).ok(), 0.0_f64, Vec::new());
        for (parameter, marginal) in marginals.iter().enumerate() {
            let (name, on_grid) = (&estimates[parameter].name, marginal.band(0.95)?);
            let integral = if parameter < columns {
                posterior.weight(parameter)
            } else {
                posterior.dispersion()
            }
            .ok()?;
            let band = Band::of(&integral, 0.95).ok()?;
            let band = if parameter < columns {
                band
            } else {
                band.map(f64::ln)
            };
            let ends = |band: Band| [band.interval.lower, band.median, band.interval.upper];
            for (ours, theirs) in ends(band).into_iter().zip(ends(on_grid)) {
                difference =
                    difference.max(3.92 * (ours - theirs).abs() / on_grid.interval.width());
            }
            if let Some(laplace) = laplace.as_ref().and_then(|all| all.weight(parameter).ok()) {
                if is_whole {
                    let laplace = Band::of(&laplace, level).ok()?;
                    approximations.push(Approximation {
                        name: name.clone(),
                        grid: marginal.band(level)?,
                        laplace,
                    });
                }
                overlays.push(Overlay {
                    laplace: Some(laplace),
                    ..marginal.overlay(name, Arc::new(integral))
                });
            }
        }
        let is_regular = posterior.accuracy().is_met()
            && !posterior.is_separated()
            && posterior.accuracy().peaks == 1;
        let verdict = match difference {
            ..=AGREEMENT => Verdict::Agrees,
            DISAGREEMENT.. if is_regular && marginals.iter().all(Marginal::is_resolved) => {
                Verdict::Disagrees
            }
            _ => Verdict::Inconclusive,
        };
        let cells = marginals.iter().map(|one| one.posterior.cells()).sum();
        Some((
            Some(GridCheck::Integral {
                verdict,
                rows: count,
                cells,
                quantile_difference: difference,
            }),
            overlays,
        ))
    };
    run().unwrap_or((Some(GridCheck::not_run(Obstacle::Degenerate)), Vec::new()))
}

/// Draws of the weights and of the logarithm of any dispersion, a row for each.
fn coordinates(posterior: &conjugate_glm::Posterior) -> Option<Array2<f64>> {
    let draws = posterior.draws(2000, 0).ok()?;
    Some(Array2::from_shape_fn(
        (draws.len(), draws[0].len()),
        |(draw, parameter)| {
            let value = draws[draw][parameter];
            if parameter < posterior.columns() {
                value
            } else {
                value.ln()
            }
        },
    ))
}

/// One coordinate on its own grid, whose last axis counts its sds from its centre.
struct Marginal {
    posterior: conjugate_grid::Posterior,
    centre: f64,
    sd: f64,
}

impl Marginal {
    fn new(textbook: &Textbook, draws: &Array2<f64>, parameter: usize) -> Option<Self> {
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
            let mut point = [0.0; 3];
            for axis in 0..count {
                point[order[axis]] = centre[axis]
                    + (axis..count)
                        .map(|later| root[(axis, later)] * z[later])
                        .sum::<f64>();
            }
            textbook.ln_density(point)
        };
        Some(Self {
            posterior: grid.posterior(|_| 0.0, ln_density).ok()?,
            centre: centre[count - 1],
            sd: root[(count - 1, count - 1)],
        })
    }

    fn last(&self) -> &conjugate_grid::Marginal {
        let all = self.posterior.marginals();
        &all[all.len() - 1]
    }

    fn band(&self, level: f64) -> Option<Band> {
        let band = Band {
            median: self.last().median(),
            interval: self.last().interval(level).ok()?.into(),
        };
        Some(band.map(|z| self.centre + self.sd * z))
    }

    fn is_resolved(&self) -> bool {
        let accuracy = self.posterior.accuracy();
        accuracy.edge_mass < 1e-6 && accuracy.refinement_change < 1e-3
    }

    fn overlay(&self, name: &str, integral: Arc<dyn Univariate>) -> Overlay {
        let mut overlay = Overlay::new(name, integral, self.last());
        for (z, density) in &mut overlay.points {
            (*z, *density) = (self.centre + self.sd * *z, *density / self.sd);
        }
        overlay
    }
}

/// The model from its definition.
struct Textbook {
    family: Family,
    columns: usize,
    /// Each row's features padded to three, its response, its size and its frequency.
    rows: Vec<([f64; 3], f64, f64, f64)>,
}

impl Textbook {
    fn new(family: Family, features: &[f64], columns: usize, rows: &Rows) -> Self {
        let row = |(row, own): (usize, &[f64])| {
            let padded = std::array::from_fn(|column| own.get(column).copied().unwrap_or(0.0));
            (
                padded,
                rows.columns[0][row],
                rows.size(row),
                rows.weight(row),
            )
        };
        let rows = features.chunks(columns).enumerate().map(row);
        Self {
            family,
            columns,
            rows: rows
                .filter(|&(_, _, size, frequency)| size * frequency > 0.0)
                .collect(),
        }
    }

    /// Of prior times likelihood, up to a constant, at the weights and the logarithm of any dispersion.
    fn ln_density(&self, point: [f64; 3]) -> f64 {
        let ln_dispersion = point.get(self.columns).copied().unwrap_or(0.0);
        // Past this a shape or a strength changes nothing, and its Beta functions would only lose digits.
        let k = if self.family == Family::StudentT {
            ln_dispersion
        } else {
            ln_dispersion.clamp(-200.0, 20.0)
        }
        .exp();
        let (mut sum, mut information) = (0.0, [0.0; 6]);
        for &([a, b, c], y, size, frequency) in &self.rows {
            let predictor = a * point[0] + b * point[1] + c * point[2];
            let predictor = if self.family == Family::StudentT {
                predictor
            } else {
                predictor.clamp(-300.0, 300.0)
            };
            let (ln_likelihood, weight) = match self.family {
                Family::StudentT => (
                    -ln_dispersion - 2.5 * (0.25 * ((y - predictor) / k).powi(2)).ln_1p(),
                    1.0,
                ),
                Family::Poisson => (
                    y * predictor - size * predictor.exp(),
                    size * predictor.exp(),
                ),
                Family::NegativeBinomial => {
                    let mean = size * predictor.exp();
                    (
                        -ln_beta(k, y + 1.0) - (k + y).ln() - k * (mean / k).ln_1p()
                            + y * (mean / (k + mean)).ln(),
                        mean / (1.0 + mean),
                    )
                }
                family => {
                    let (p, q) = (
                        Link::Logit.invert(predictor),
                        Link::Logit.invert(-predictor),
                    );
                    let ln_likelihood = match family {
                        Family::BetaBinomial if k * p.min(q) < 1e-300 => return f64::NEG_INFINITY,
                        Family::BetaBinomial => {
                            ln_beta(y + k * p, size - y + k * q) - ln_beta(k * p, k * q)
                        }
                        _ => y * p.ln() + (size - y) * q.ln(),
                    };
                    (ln_likelihood, size * p * q)
                }
            };
            sum += frequency * ln_likelihood;
            let (w, [aa, ab, ac, bb, bc, cc]) = (frequency * weight, information);
            information = [
                aa + w * a * a,
                ab + w * a * b,
                ac + w * a * c,
                bb + w * b * b,
                bc + w * b * c,
                cc + w * c * c,
            ];
        }
        let [aa, ab, ac, bb, bc, cc] = information;
        let determinant = match self.columns {
            1 => aa,
            2 => aa * bb - ab * ab,
            _ => aa * (bb * cc - bc * bc) - ab * (ab * cc - bc * ac) + ac * (ab * bc - bb * ac),
        };
        // Each is the density of the dispersion's logarithm.
        let ln_prior = match self.family {
            Family::StudentT => 0.0,
            Family::NegativeBinomial => {
                0.5 * determinant.ln() - 0.5 * ln_dispersion - (-0.5 * ln_dispersion).exp()
            }
            Family::BetaBinomial => 0.5 * determinant.ln() - 0.5 * ln_dispersion,
            _ => 0.5 * determinant.ln(),
        };
        Some(sum + ln_prior)
            .filter(|value| value.is_finite())
            .unwrap_or(f64::NEG_INFINITY)
    }
}
