//! The grid check of a logistic, Poisson or heavy-tailed regression.

use std::sync::Arc;

use conjugate_distributions::{Hyperprior, Link, Univariate};
use conjugate_glm::Family;
use statrs::function::beta::ln_beta;

use super::candidates::Candidates;
use super::generalized::{Generalized, features, observed};
use super::integral_grid::{self, DRAWS, Read};
use crate::grid::Overlay;
use crate::results::{Approximation, Band, Estimate, GridCheck, Obstacle};
use crate::rows::{Rows, Sample};

/// Where the grid could read every row, it adds each weight to the `approximations`.
pub fn check(
    own: &Generalized,
    candidates: &Candidates,
    sample: &Sample,
    estimates: &[Estimate],
    level: f64,
    approximations: &mut Vec<Approximation>,
) -> (Option<GridCheck>, Vec<Overlay>) {
    let Some(Read {
        rows,
        count,
        is_whole,
    }) = Read::of(sample, estimates.len())
    else {
        return (None, Vec::new());
    };
    if rows.is_empty() {
        return (Some(GridCheck::not_run(Obstacle::NoRows)), Vec::new());
    }
    let mut run = || {
        let (family, columns) = (own.posterior.family(), own.basis.features());
        let features = features(&own.basis, candidates.design(), &rows).ok()?;
        let (method, data) = (
            candidates.independent.generalized(family),
            observed(&features, columns, &rows),
        );
        let refitted = if is_whole {
            None
        } else {
            Some(method.fit(data).ok()?)
        };
        let posterior = refitted.as_ref().unwrap_or(&own.posterior);
        let integral = |parameter| {
            let own = if parameter < columns {
                posterior.weight(parameter)
            } else {
                posterior.dispersion()
            };
            Some(Arc::new(own.ok()?) as Arc<dyn Univariate>)
        };
        let integrals: Vec<_> = (0..estimates.len()).map(integral).collect::<Option<_>>()?;
        let textbook = Textbook::new(
            family,
            &features,
            columns,
            &rows,
            &candidates.independent.priors,
        );
        let is_regular = posterior.accuracy().is_met()
            && !posterior.is_separated()
            && posterior.accuracy().peaks == 1;
        let draws = posterior.draws(DRAWS, 0).ok()?;
        let (check, marginals) = integral_grid::compare(
            &|point| textbook.ln_density(point),
            &draws,
            &integrals,
            is_regular,
            count,
        )?;

        let (laplace, mut overlays) = (method.laplace(data).ok(), Vec::new());
        for (parameter, (marginal, integral)) in marginals.iter().zip(integrals).enumerate() {
            let name = &estimates[parameter].name;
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
                    ..marginal.overlay(name, integral)
                });
            }
        }
        Some((Some(check), overlays))
    };
    run().unwrap_or((Some(GridCheck::not_run(Obstacle::Degenerate)), Vec::new()))
}

/// The model from its definition.
struct Textbook<'a> {
    family: Family,
    /// The prior of each parameter that does not have the default one.
    priors: &'a [Option<Hyperprior>],
    columns: usize,
    /// Each row's features padded to three, its response, its size and its frequency.
    rows: Vec<([f64; 3], f64, f64, f64)>,
}

impl<'a> Textbook<'a> {
    fn new(
        family: Family,
        features: &[f64],
        columns: usize,
        rows: &Rows,
        priors: &'a [Option<Hyperprior>],
    ) -> Self {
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
            priors,
            columns,
            rows: rows
                .filter(|&(_, _, size, frequency)| size * frequency > 0.0)
                .collect(),
        }
    }

    /// Of prior times likelihood, up to a constant, at the weights and any dispersion.
    fn ln_density(&self, point: [f64; 3]) -> f64 {
        let ln_dispersion = point
            .get(self.columns)
            .filter(|_| self.family.dispersion_name().is_some())
            .map_or(0.0, |own| own.ln());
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
        // Jeffreys' prior covers only the weights that have no other.
        let own = |parameter: usize| self.priors.get(parameter)?.as_ref();
        let [a, b, c] =
            [0, 1, 2].map(|column| f64::from(column < self.columns && own(column).is_none()));
        let [aa, ab, ac, bb, bc, cc] = information;
        let [aa, bb, cc] = [(a, aa), (b, bb), (c, cc)]
            .map(|(is_covered, entry)| is_covered * entry + (1.0 - is_covered));
        let [ab, ac, bc] = [a * b * ab, a * c * ac, b * c * bc];
        let determinant =
            aa * (bb * cc - bc * bc) - ab * (ab * cc - bc * ac) + ac * (ab * bc - bb * ac);
        let of_weights = if self.family == Family::StudentT {
            0.0
        } else {
            0.5 * determinant.ln()
        };
        let of_dispersion = match self.family {
            _ if own(self.columns).is_some() => 0.0,
            Family::StudentT => -ln_dispersion,
            Family::NegativeBinomial => -1.5 * ln_dispersion - (-0.5 * ln_dispersion).exp(),
            Family::BetaBinomial => -1.5 * ln_dispersion,
            _ => 0.0,
        };
        let of_statements: f64 = (0..3)
            .filter_map(|parameter| Some(own(parameter)?.ln_density(point[parameter])))
            .sum();
        sum + of_weights + of_dispersion + of_statements
    }
}
