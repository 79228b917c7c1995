//! What fixing the spread does: at any value, or at its best one as empirical Bayes does.

use conjugate_distributions::rand::Rng;
use conjugate_distributions::{Mixed, Normal, Univariate};

use super::{Data, Estimate, Measurements, classes};
use crate::fitted::{Coverage, Fitted, KnownErrors};
use crate::{Error, ErrorKind, Result};

impl Data {
    /// The population's mean and sd that make the groups likeliest, the sd being at most `most`.
    fn likeliest(&self, most: f64) -> Result<(f64, f64)> {
        const STEPS: u32 = 200;
        let mut best = (f64::NEG_INFINITY, 0.0, 0.0);
        for spread in (0..=STEPS).map(|step| most * (f64::from(step) / f64::from(STEPS)).powi(2)) {
            let (slice, ln_evidence) = self.slice(spread)?;
            // The evidence integrates the mean out, and the likelihood takes its peak.
            let ln_likelihood = ln_evidence + 0.5 * slice.mean.precision.ln();
            if ln_likelihood > best.0 {
                best = (ln_likelihood, slice.mean.mean, spread);
            }
        }
        Ok((best.1, best.2))
    }
}

impl KnownErrors for Measurements {
    fn at_spread(&self, spread: f64) -> Result<Vec<Normal>> {
        if !(0.0..f64::INFINITY).contains(&spread) {
            let message = format!("a spread must be finite and not negative, but is {spread}");
            return Err(Error::new(ErrorKind::InvalidParameter, message));
        }
        let (slice, _) = self.data.slice(spread)?;
        let group = |own: &Estimate| {
            let (mean, variance) = slice.moments(&own.given(spread));
            Normal::new(self.data.origin + mean, variance.sqrt())
        };
        self.data.groups.iter().map(group).collect()
    }

    fn coverage(&self, level: f64, sets: u32, rng: &mut dyn Rng) -> Result<Coverage> {
        let prior = self
            .spread_prior
            .as_ref()
            .expect("known errors are offered only under a conjugate prior");
        let (unit, spread) = (Normal::new(0.0, 1.0)?, self.spread().median());
        let (reach, centre) = (
            unit.interval(level)?.upper,
            self.population(0)?.median() - self.data.origin,
        );
        let precisions = Vec::from_iter(
            self.data
                .groups
                .iter()
                .map(|own| own.precision)
                .filter(|&own| own > 0.0),
        );
        let mut found = Coverage {
            full: 0.0,
            empirical: 0.0,
            collapsed: 0.0,
            spread,
        };
        let (of_set, of_group) = (
            f64::from(sets).recip(),
            (f64::from(sets) * precisions.len() as f64).recip(),
        );
        for _ in 0..sets {
            let draw = |&precision: &f64| {
                let truth = centre + spread * unit.sample(rng);
                (
                    truth,
                    Estimate {
                        mean: truth + unit.sample(rng) / precision.sqrt(),
                        precision,
                    },
                )
            };
            let (truths, groups): (Vec<_>, Vec<_>) = precisions.iter().map(draw).unzip();
            let data = Data {
                classes: classes(&groups),
                groups,
                ..self.data
            };
            let mixed = Mixed::over(prior, |spread| data.slice(spread))?;
            let widest = data
                .groups
                .iter()
                .map(|own| (own.mean - centre).abs())
                .fold(0.0, f64::max);
            let (best_mean, best_spread) = data.likeliest(widest)?;
            found.collapsed += of_set * f64::from(best_spread == 0.0);
            for (truth, own) in truths.into_iter().zip(&data.groups) {
                let rank = mixed.expectation(|spread, slice| {
                    let (mean, variance) = slice.moments(&own.given(spread));
                    unit.cdf((truth - mean) / variance.sqrt())
                });
                found.full += of_group * f64::from((rank - 0.5).abs() <= 0.5 * level);
                let fixed = own.given(best_spread);
                let miss = truth - fixed.own_mean - fixed.pull * best_mean;
                found.empirical +=
                    of_group * f64::from(miss.abs() <= reach * fixed.own_variance.sqrt());
            }
        }
        Ok(found)
    }
}
