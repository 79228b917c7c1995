//! The shape's posterior, up to a constant, with the rate integrated out.

use super::Conditional;
use crate::continuous::Gamma;
use crate::data::Lifetime;
use crate::numeric::special::{deviance, ln_gamma_excess, ln_sum_exp};
use crate::univariate::Univariate;

#[derive(Clone, Debug)]
pub(super) enum Sample {
    Weibull(Times),
    Gamma(Sizes),
}

/// Weibull data. Times are measured against the longest, so that no power of one overflows.
#[derive(Clone, Debug)]
pub(super) struct Times {
    prior: Option<Gamma>,
    ln_longest: f64,
    /// Each distinct ln(time / longest), with its share of all the weight.
    times: Vec<(f64, f64)>,
    weight: f64,
    failures: f64,
    /// Σ ln(time / longest) over the failures.
    ln_product: f64,
}

/// Gamma data.
#[derive(Clone, Debug)]
pub(super) struct Sizes {
    pub(super) prior: Option<Gamma>,
    pub(super) count: f64,
    pub(super) total: f64,
    /// ln of the arithmetic mean over the geometric mean.
    pub(super) gap: f64,
}

impl Times {
    pub(super) fn new(prior: Option<Gamma>, mut units: Vec<(Lifetime, f64)>) -> Self {
        units.sort_by(|a, b| a.0.time.total_cmp(&b.0.time));
        let longest = units.last().map_or(1.0, |unit| unit.0.time);
        let ln_share = |unit: &Lifetime| match unit.time / longest {
            share if share.is_normal() => share.ln(),
            _ => unit.time.ln() - longest.ln(),
        };
        let weight: f64 = units.iter().map(|unit| unit.1).sum();
        let merged = |same: &[(Lifetime, f64)]| {
            (
                ln_share(&same[0].0),
                same.iter().map(|unit| unit.1).sum::<f64>() / weight,
            )
        };
        let failed = units.iter().filter(|unit| !unit.0.censored);
        Self {
            prior,
            ln_longest: longest.ln(),
            times: units
                .chunk_by(|a, b| a.0.time == b.0.time)
                .map(merged)
                .collect(),
            weight,
            failures: failed.clone().map(|unit| unit.1).sum(),
            ln_product: failed.map(|(unit, weight)| weight * ln_share(unit)).sum(),
        }
    }

    fn count(&self) -> f64 {
        self.failures + self.prior.map_or(0.0, |prior| prior.shape())
    }

    /// ln of the posterior's exposure, less ln(weight · longest^shape).
    fn ln_exposure(&self, shape: f64) -> f64 {
        // Summing in blocks keeps the rounding of a million terms out of the last digits.
        let block = |block: &[(f64, f64)]| -> f64 {
            block
                .iter()
                .map(|(ln_time, share)| share * (shape * ln_time).exp())
                .sum()
        };
        let own = self.times.chunks(1024).map(block).sum::<f64>().ln();
        let prior = self
            .prior
            .map(|prior| prior.rate().ln() - self.ln_unit(shape));
        ln_sum_exp(prior.into_iter().chain([own]))
    }

    fn ln_unit(&self, shape: f64) -> f64 {
        self.weight.ln() + shape * self.ln_longest
    }

    /// The log posterior, but for the exposure's part. Flat in ln scale is 1/shape in ln rate.
    fn ln_rest(&self, shape: f64) -> f64 {
        let prior = match self.prior {
            None => -shape.ln(),
            Some(prior) => -prior.shape() * self.ln_unit(shape),
        };
        prior + (self.failures - 1.0) * shape.ln() + shape * self.ln_product
    }
}

impl Sample {
    pub(super) fn ln_posterior(&self, shape: f64) -> f64 {
        match self {
            Self::Weibull(times) => times.ln_rest(shape) - times.count() * times.ln_exposure(shape),
            Self::Gamma(sizes) => {
                let events = sizes.count * shape;
                let averaged = sizes.prior.map_or(Some(ln_gamma_excess(events)), |prior| {
                    let after =
                        Gamma::new(prior.shape() + events, prior.rate() + sizes.total).ok()?;
                    let at = after.mean()?;
                    Some(
                        prior.ln_density(at)
                            - after.ln_density(at)
                            - deviance(events, sizes.total, at),
                    )
                });
                let peak = -sizes.count * ln_gamma_excess(shape) - events * sizes.gap;
                averaged.unwrap_or(f64::NEG_INFINITY) + peak - shape.ln()
            }
        }
    }

    /// A Weibull's exposure is read back from the `ln_posterior` at that shape, which a table
    /// gives without another pass over the times.
    pub(super) fn conditional(&self, shape: f64, ln_posterior: f64) -> Conditional {
        match self {
            Self::Weibull(times) => Conditional {
                count: times.count(),
                ln_exposure: times.ln_unit(shape)
                    + (times.ln_rest(shape) - ln_posterior) / times.count(),
            },
            Self::Gamma(sizes) => {
                let (events, exposure) = sizes.prior.map_or((0.0, 0.0), |p| (p.shape(), p.rate()));
                Conditional {
                    count: events + sizes.count * shape,
                    ln_exposure: (exposure + sizes.total).ln(),
                }
            }
        }
    }
}
