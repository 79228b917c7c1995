//! The likelihood with every constant in it, which only the evidence needs.

use conjugate_distributions::{Beta, Gamma, Link, StudentT, Univariate};

use crate::error::Result;
use crate::family::{DOF, Family};
use crate::rows::Rows;
use crate::vector::dot;

/// ln p(rows) at these weights, which the logarithm of any dispersion follows.
///
/// Each probability is read from the density that has the same form, which keeps its digits at huge counts.
pub(crate) fn ln_likelihood(family: Family, rows: Rows<'_>, parameters: &[f64]) -> Result<f64> {
    let (weights, rest) = parameters.split_at(rows.columns);
    let (dispersion, mut total) = (rest.first().map_or(1.0, |ln| ln.exp()), 0.0);
    let binomial = |y: f64, failures: f64, p: f64| -> Result<f64> {
        Ok(Beta::new(y + 1.0, failures + 1.0)?.ln_density(p) - (y + failures).ln_1p())
    };
    for (row, &y) in rows
        .responses
        .iter()
        .enumerate()
        .filter(|&(row, _)| rows.frequency(row) > 0.0)
    {
        let (predictor, size) = (dot(rows.inputs(row), weights), rows.size(row));
        // The rarer outcome is counted, since its probability does not round to one.
        let (rare, common) = if predictor < 0.0 {
            (y, size - y)
        } else {
            (size - y, y)
        };
        let (chance, mean) = (Link::Logit.invert(-predictor.abs()), size * predictor.exp());
        total += rows.frequency(row)
            * match family {
                Family::Binomial => binomial(rare, common, chance)?,
                Family::Poisson => Gamma::new(y + 1.0, 1.0)?.ln_density(mean),
                Family::NegativeBinomial => {
                    binomial(y, dispersion, mean / (mean + dispersion))? - (y / dispersion).ln_1p()
                }
                Family::BetaBinomial => {
                    let (a, b) = (dispersion * chance, dispersion * (1.0 - chance));
                    let at = (a + rare + 0.5) / (dispersion + size + 1.0);
                    binomial(rare, common, at)? + Beta::new(a, b)?.ln_density(at)
                        - Beta::new(a + rare, b + common)?.ln_density(at)
                }
                Family::StudentT => StudentT::new(predictor, dispersion, DOF)?.ln_density(y),
            };
    }
    Ok(total)
}
