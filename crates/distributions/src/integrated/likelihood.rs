//! A family's likelihood in one unknown, or in an inner unknown at each value of an outer one.

use crate::any::{AnyPair, AnyStats};
use crate::conjugate::Conjugate;
use crate::error::Result;
use crate::families::{GammaGamma, GammaWeibull};
use crate::numeric::special::{ln_gamma, ln_sum_exp};
use crate::stats::SufficientStats;

#[derive(Clone, Debug)]
pub(super) enum Likelihood {
    /// A pair with one unknown, which is the inner one.
    Single(AnyPair, AnyStats),
    /// A normal or log-normal pair. The outer unknown is σ.
    Normal(AnyPair, AnyStats),
    /// The outer unknown is the shape, and the inner one the scale.
    Weibull {
        /// The logarithms of each unit's time and weight.
        units: Vec<(f64, f64)>,
        failures: f64,
        /// The sum of the logarithms of the times of failure.
        ln_product: f64,
    },
    /// The outer unknown is the shape, and the inner one the rate.
    Gamma {
        count: f64,
        total: f64,
        ln_product: f64,
    },
}

/// The likelihood of the inner unknown alone.
pub(super) struct Section<'a> {
    pub ln_likelihood: Box<dyn Fn(f64) -> Result<f64> + 'a>,
    /// Points across its peak.
    pub hints: Vec<f64>,
}

/// Standard errors from a peak.
const ACROSS: [f64; 5] = [-4.0, -1.5, 0.0, 1.5, 4.0];

/// Points across the peak of a positive quantity that is known from this `count` of events.
fn across(peak: f64, count: f64) -> Vec<f64> {
    ACROSS
        .map(|score| peak * (score / count.max(1.0).sqrt()).exp())
        .to_vec()
}

impl Likelihood {
    pub fn at(&self, outer: f64) -> Section<'_> {
        match self {
            Self::Single(pair, stats) => {
                let usual = pair
                    .posterior(None, stats)
                    .and_then(|belief| crate::Belief::marginal(&belief, 0));
                let hints = usual.map(|usual| usual.landmarks()).unwrap_or_default();
                Section {
                    ln_likelihood: Box::new(|inner| pair.ln_likelihood(stats, &[inner])),
                    hints,
                }
            }
            Self::Normal(pair, stats) => {
                let error = outer / stats.weight().sqrt();
                let hints = normal_mean(stats).map(|mean| ACROSS.map(|score| mean + score * error));
                Section {
                    ln_likelihood: Box::new(move |mean| pair.ln_likelihood(stats, &[mean, outer])),
                    hints: hints.into_iter().flatten().collect(),
                }
            }
            &Self::Weibull {
                ref units,
                failures,
                ln_product,
            } => {
                let shape = outer;
                let ln_exposure = ln_sum_exp(
                    units
                        .iter()
                        .map(|(ln_time, ln_weight)| ln_weight + shape * ln_time),
                );
                let constant = failures * shape.ln() + (shape - 1.0) * ln_product;
                let ln_likelihood = move |scale: f64| {
                    let ln_power = shape * scale.ln();
                    Ok(constant - failures * ln_power - (ln_exposure - ln_power).exp())
                };
                let peak = ((ln_exposure - failures.max(1.0).ln()) / shape).exp();
                Section {
                    ln_likelihood: Box::new(ln_likelihood),
                    hints: across(peak, failures * shape * shape),
                }
            }
            &Self::Gamma {
                count,
                total,
                ln_product,
            } => {
                let shape = outer;
                let constant = (shape - 1.0) * ln_product - count * ln_gamma(shape);
                let ln_likelihood =
                    move |rate: f64| Ok(constant + count * shape * rate.ln() - rate * total);
                Section {
                    ln_likelihood: Box::new(ln_likelihood),
                    hints: across(count * shape / total, count * shape),
                }
            }
        }
    }

    /// Points across the peak of the outer unknown, where the data alone suggest one.
    pub fn outer_hints(&self) -> Vec<f64> {
        match self {
            Self::Single(..) => Vec::new(),
            Self::Normal(pair, stats) => pair
                .mle(stats)
                .map_or(Vec::new(), |mle| across(mle[1], 2.0 * stats.weight())),
            Self::Weibull { .. } | Self::Gamma { .. } => vec![0.5, 1.0, 3.0, 10.0],
        }
    }

    /// The outer and the inner unknown among a model's parameters. A single unknown has no outer one.
    pub fn split(&self, parameters: &[f64]) -> (f64, f64) {
        let inner = self.inner_index();
        (
            parameters.get(1 - inner).copied().unwrap_or(0.0),
            parameters[inner],
        )
    }

    pub fn inner_index(&self) -> usize {
        usize::from(matches!(self, Self::Weibull { .. } | Self::Gamma { .. }))
    }

    /// The pair whose one parameter is unknown at this value of the outer one.
    pub fn pair(&self, outer: f64) -> Result<AnyPair> {
        Ok(match self {
            Self::Single(pair, _) | Self::Normal(pair, _) => pair.clone(),
            Self::Weibull { .. } => GammaWeibull::new(outer)?.into(),
            Self::Gamma { .. } => GammaGamma::new(outer)?.into(),
        })
    }

    /// The power of the inner unknown that is that pair's parameter.
    pub fn power(&self, outer: f64) -> f64 {
        if matches!(self, Self::Weibull { .. }) {
            -outer
        } else {
            1.0
        }
    }
}

/// The mean of normal data, or of the logarithms of log-normal data.
pub(super) fn normal_mean(stats: &AnyStats) -> Option<f64> {
    match stats {
        AnyStats::Normal(stats) => stats.mean(),
        _ => None,
    }
}
