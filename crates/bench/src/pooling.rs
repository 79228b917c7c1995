//! Proportions from one population.

use conjugate_distributions::{BetaBinomial, Conjugate, Error};
use conjugate_pooling::{Pooled, PopulationPrior};
use serde_json::{Value, json};

use crate::{Outcome, best_time};

/// Times the posterior, and every group's mean and interval, from its trials and successes.
pub fn measure<'a>(
    groups: impl Iterator<Item = (&'a f64, &'a f64)> + Clone,
) -> Outcome<(f64, Value)> {
    let (time, result) = best_time(1, || {
        let stats = groups
            .clone()
            .map(|(&trials, &successes)| BetaBinomial.summarize([(successes, trials)]));
        let pooled = Pooled::fit(
            BetaBinomial,
            stats.collect::<Result<Vec<_>, _>>()?,
            &PopulationPrior::default(),
        )?;
        let answers = pooled.groups().map(|group| {
            let posterior = group.posterior()?;
            Ok((posterior.mean(), posterior.interval(0.95)?.upper))
        });
        answers.collect::<Result<(Vec<_>, Vec<_>), Error>>()
    });
    let (means, uppers) = result?;
    Ok((time, json!({ "means": means, "uppers": uppers })))
}
