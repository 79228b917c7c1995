//! Conjugate updates of one column, by us and by rv.

use conjugate_distributions::{self as ours, Conjugate};
use rv::data::DataOrSuffStat::SuffStat;
use rv::dist::{Bernoulli, Beta, Gamma, Gaussian, NormalGamma, Poisson};
use rv::prelude::{ConjugatePrior, HasDensity, HasSuffStat, SuffStat as _};
use serde_json::{Value, json};

use crate::{Outcome, best_time};

/// Times `bernoulli`, `poisson` or `normal`, or the same with `rv-` before it, on data made from
/// standard Normal values.
pub fn measure(task: &str, normals: &[f64]) -> Outcome<(f64, Value)> {
    let flips: Vec<bool> = normals.iter().map(|&z| z > 0.5).collect();
    let counts: Vec<u32> = normals
        .iter()
        .map(|z| (2.0 + z / 2.0).powi(2) as u32)
        .collect();
    match task {
        "bernoulli" => time_ours(ours::BetaBernoulli, ours::Beta::new(2.0, 2.0)?, |pair| {
            pair.summarize(flips.iter().copied())
        }),
        "poisson" => time_ours(ours::GammaPoisson, ours::Gamma::new(2.0, 1.0)?, |pair| {
            pair.summarize_counts(&counts)
        }),
        "exposures" => time_ours(ours::GammaPoisson, ours::Gamma::new(2.0, 1.0)?, |pair| {
            let exposures = normals.iter().map(|z| 1.0 + z * z);
            pair.summarize(counts.iter().map(|&count| f64::from(count)).zip(exposures))
        }),
        "normal" => time_ours(
            ours::NormalMeanVariance,
            ours::NormalInverseGamma::new(0.0, 1.0, 2.0, 3.0)?,
            |pair| pair.summarize(normals.iter().copied()),
        ),
        "rv-bernoulli" => Ok(time_rv::<_, Bernoulli, _>(
            &Beta::new(2.0, 2.0)?,
            &flips,
            |beta| beta.alpha() / (beta.alpha() + beta.beta()),
        )),
        "rv-poisson" => Ok(time_rv::<_, Poisson, _>(
            &Gamma::new(2.0, 1.0)?,
            &counts,
            |gamma| gamma.shape() / gamma.rate(),
        )),
        // rv's s and v are twice the scale and the shape.
        "rv-normal" => Ok(time_rv::<_, Gaussian, _>(
            &NormalGamma::new(0.0, 1.0, 6.0, 4.0)?,
            normals,
            NormalGamma::m,
        )),
        _ => Err(format!("there is no task {task}").into()),
    }
}

fn time_ours<Pair: Conjugate>(
    pair: Pair,
    prior: Pair::Belief,
    summarize: impl Fn(&Pair) -> Result<Pair::Stats, ours::Error>,
) -> Outcome<(f64, Value)> {
    let (time, result) = best_time(1, || {
        let mut model = ours::Model::new(pair.clone(), prior.clone());
        model.merge(&summarize(&pair)?)?;
        Ok::<_, ours::Error>((model.marginal(0)?.mean(), model.ln_evidence()?))
    });
    let (mean, ln_evidence) = result?;
    Ok((time, json!({ "mean": mean, "ln_evidence": ln_evidence })))
}

/// The statistics are gathered once, which is rv's fastest way to both answers.
fn time_rv<Datum, Family, Prior>(
    prior: &Prior,
    data: &[Datum],
    mean: fn(&Prior::Posterior) -> f64,
) -> (f64, Value)
where
    Family: HasDensity<Datum> + HasSuffStat<Datum>,
    Prior: ConjugatePrior<Datum, Family>,
{
    let (time, (mean, ln_evidence)) = best_time(1, || {
        let mut stat = prior.empty_stat();
        stat.observe_many(data);
        (
            mean(&prior.posterior(SuffStat(&stat))),
            prior.ln_m(SuffStat(&stat)),
        )
    });
    (time, json!({ "mean": mean, "ln_evidence": ln_evidence }))
}
