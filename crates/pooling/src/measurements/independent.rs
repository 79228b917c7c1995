//! Measurements under independent priors that leave the mean or σ without a closed form.
//!
//! Beside the sd between groups there is then one more number to integrate over: σ if it is unknown, and
//! otherwise the mean.

use std::f64::consts::TAU;

use conjugate_distributions::{
    AnyPair, Cell, Conjugate, Hyperprior, Interval, InverseGamma, Mixture, Normal, NormalStats,
    SufficientStats, Tabulated, Univariate,
};

use super::{Data, Estimate, Integral, Slice};
use crate::{Error, ErrorKind, PopulationPrior, Result};

/// The mean's cells are this much closer than its integral needs. Their blur is then about 0.06 of its sd.
const FINENESS: f64 = 6.0;

/// The share of an sd by which that blur can move an interval's end.
const BLUR_ERROR: f64 = 0.005;

/// The same prior in the conjugate form, if the errors are known and the mean's prior is normal or flat.
pub(super) fn as_conjugate(pair: &AnyPair, prior: &PopulationPrior) -> Option<PopulationPrior> {
    let is_stated = prior.any_mean.is_some() || prior.sd.is_some();
    let mean = match &prior.any_mean {
        _ if !is_stated || prior.sigma.is_some() || !matches!(pair, AnyPair::NormalNormal(_)) => {
            return None;
        }
        Some(own) => Some(own.as_normal()?.into()),
        None => prior.mean.clone(),
    };
    Some(PopulationPrior {
        mean,
        spread: prior.sd.clone().or(prior.spread.clone()),
        ..PopulationPrior::default()
    })
}

pub(super) fn integral(
    pair: &AnyPair,
    data: &Data,
    stats: &[NormalStats],
    prior: &PopulationPrior,
) -> Result<Integral> {
    let refuse = |message| Err(Error::new(ErrorKind::Unsupported, message));
    match (data.noise, &prior.any_mean) {
        (None, Some(mean)) if prior.sigma.is_none() => over_mean(pair, data, stats, mean, prior),
        (None, _) => refuse("the errors are known, so sigma takes no prior"),
        _ if prior.mean.is_some() || prior.spread.is_some() => {
            refuse("a prior in the data's own units cannot be combined with one in units of sigma")
        }
        (_, Some(mean)) if mean.as_normal().is_none() => refuse(
            "where sigma is learned too, the prior on the population's mean must be normal or flat",
        ),
        _ => over_sigma(data, stats, prior),
    }
}

fn flat() -> Result<Hyperprior> {
    Hyperprior::uniform(Interval::POSITIVE)
}

/// The range of the groups' means and a prior's `centre`, which a large sd or σ may have to explain.
fn reach(data: &Data, centre: Option<f64>) -> f64 {
    let means = data
        .classes
        .iter()
        .map(|class| class.estimate.mean.abs() + (class.squares / class.count).sqrt());
    means
        .chain(centre.map(|centre| (centre - data.origin).abs()))
        .fold(0.0, f64::max)
}

fn over_mean(
    pair: &AnyPair,
    data: &Data,
    stats: &[NormalStats],
    mean: &Hyperprior,
    prior: &PopulationPrior,
) -> Result<Integral> {
    let given = |sd: f64| {
        let (Slice { mean: own, .. }, ln_evidence) = data.slice(sd)?;
        let (centre, error) = (data.origin + own.mean, own.precision.sqrt().recip());
        let hints = [-4.0, -1.5, 0.0, 1.5, 4.0].map(|score| centre + score * error);
        mean.posterior(&hints, &|x| {
            Ok(ln_evidence - error.ln() - 0.5 * ((x - centre) / error).powi(2))
        })
    };
    let sd_prior = prior
        .sd
        .clone()
        .or(prior.spread.clone())
        .map_or_else(flat, Ok)?;
    let hints = [
        reach(data, None),
        reach(data, mean.distribution().map(|own| own.median())),
    ];
    let spread = sd_prior.posterior(&hints, &|sd| Ok(given(sd)?.ln_integral()))?;

    let (mut slices, mut means) = (Vec::new(), Vec::new());
    for (weight, sd) in spread.nodes(1e-8, 1.5) {
        let (table, own) = (given(sd)?, data.slice(sd)?.0.mean);
        let parts = as_normals(
            mean,
            &table,
            Estimate {
                mean: data.origin + own.mean,
                ..own
            },
            (1e-8 / weight).min(1e-3),
        )?;
        for (share, part) in parts
            .into_iter()
            .filter(|(share, _)| weight * share > 1e-11)
        {
            let mean = Estimate {
                mean: part.mean - data.origin,
                ..part
            };
            slices.push((
                weight * share,
                (
                    sd,
                    Slice {
                        mean,
                        noise: None,
                        unit: 1.0,
                    },
                ),
            ));
        }
        means.push((weight, table));
    }
    let mut ln_evidence = spread.ln_integral();
    for own in stats {
        ln_evidence += pair.ln_likelihood(&(*own).into(), &[own.mean().unwrap_or(0.0)])?;
    }
    Ok(Integral {
        slices: Mixture::new(slices)?,
        mean: Some(tabulated(&Mixture::new(means)?)?),
        sigma: None,
        ln_evidence: (mean.is_proper() && sd_prior.is_proper()).then_some(ln_evidence),
        error: spread.error() + BLUR_ERROR,
        spread,
    })
}

/// The `posterior` of the mean under its `prior` and the groups' own `estimate`, as weighted normal curves that
/// misplace about this `tolerance` of it.
fn as_normals(
    prior: &Hyperprior,
    posterior: &Tabulated,
    estimate: Estimate,
    tolerance: f64,
) -> Result<Vec<(f64, Estimate)>> {
    // Student's t is a normal curve of unknown variance, given which the mean is conjugate.
    if let Some(student) = prior.as_student() {
        let (half, scale) = (0.5 * student.dof(), student.scale());
        let gap = estimate.mean - student.location();
        let ln_likelihood = |stretch: f64| {
            let variance = stretch * scale * scale + estimate.precision.recip();
            Ok(-0.5 * (gap * gap / variance + variance.ln()))
        };
        let stretches = Hyperprior::new(InverseGamma::new(half, half)?)?
            .posterior(&[(gap / scale).powi(2)], &ln_likelihood)?;
        let part = |(weight, stretch): (f64, f64)| {
            let precision = estimate.precision + (stretch * scale * scale).recip();
            (
                weight,
                Estimate {
                    mean: student.location() + gap * estimate.precision / precision,
                    precision,
                },
            )
        };
        return Ok(stretches
            .nodes(tolerance, 1.0)
            .into_iter()
            .map(part)
            .collect());
    }
    // A prior that is smooth across the likelihood leaves the posterior normal.
    let quartiles = posterior.interval(0.5)?;
    let normal = Normal::new(
        posterior.median(),
        quartiles.width() / Normal::new(0.0, 1.0)?.interval(0.5)?.width(),
    )?;
    let is_close = |&share: &f64| {
        normal
            .quantile(share)
            .is_ok_and(|x| (posterior.cdf(x) - share).abs() < 1e-5)
    };
    if [1e-3, 0.025, 0.25, 0.75, 0.975, 0.999].iter().all(is_close) {
        return Ok(vec![(
            1.0,
            Estimate {
                mean: normal.median(),
                precision: normal.variance().map_or(0.0, f64::recip),
            },
        )]);
    }
    let part = |cell: Cell| {
        (
            cell.weight,
            Estimate {
                mean: cell.value,
                precision: cell.blur.powi(-2),
            },
        )
    };
    Ok(posterior.cells(FINENESS).into_iter().map(part).collect())
}

fn over_sigma(data: &Data, stats: &[NormalStats], prior: &PopulationPrior) -> Result<Integral> {
    let rows: f64 = stats.iter().map(NormalStats::weight).sum();
    let within: f64 = stats.iter().map(NormalStats::squares).sum();
    let normal = prior.any_mean.as_ref().and_then(Hyperprior::as_normal);
    let centre = normal.map(|own| own.median());
    let precision = normal
        .and_then(|own| own.variance())
        .map_or(0.0, f64::recip);
    let slice = |sd: f64, sigma: f64| {
        let before = Estimate {
            mean: centre.map_or(0.0, |centre| centre - data.origin),
            precision: precision * sigma * sigma,
        };
        let (mean, squares, ln_volume) = data.pooled(before, sd / sigma);
        // The default prior is flat in sd/σ.
        let ln_default = if prior.sd.is_none() { -sigma.ln() } else { 0.0 };
        let ln_evidence =
            ln_volume - (rows - 1.0) * sigma.ln() - 0.5 * (squares + within) / (sigma * sigma)
                + ln_default;
        (
            Slice {
                mean,
                noise: None,
                unit: sigma,
            },
            ln_evidence,
        )
    };
    let sd_prior = prior.sd.clone().map_or_else(flat, Ok)?;
    let sigma_prior = prior
        .sigma
        .clone()
        .map_or_else(|| Hyperprior::log_uniform(Interval::POSITIVE), Ok)?;
    let hints = [
        (within / rows).sqrt(),
        reach(data, None),
        reach(data, centre),
    ];
    let given = |sd: f64| sigma_prior.posterior(&hints, &|sigma| Ok(slice(sd, sigma).1));
    let spread = sd_prior.posterior(&hints, &|sd| Ok(given(sd)?.ln_integral()))?;

    let (mut slices, mut sigmas) = (Vec::new(), Vec::new());
    for (weight, sd) in spread.nodes(1e-9, 2.0) {
        let table = given(sd)?;
        for (share, sigma) in table.nodes((1e-9 / weight).min(1e-3), 1.2) {
            slices.push((weight * share, (sd / sigma, slice(sd, sigma).0)));
        }
        sigmas.push((weight, table));
    }
    let is_proper = normal.is_some() && sd_prior.is_proper() && sigma_prior.is_proper();
    Ok(Integral {
        slices: Mixture::new(slices)?,
        mean: None,
        sigma: Some(tabulated(&Mixture::new(sigmas)?)?),
        ln_evidence: is_proper
            .then(|| spread.ln_integral() + 0.5 * (precision.ln() - rows * TAU.ln())),
        error: spread.error() + 1e-7,
        spread,
    })
}

/// A table of a mixture of thousands of parts, searched from only a few of them.
pub(super) fn tabulated(mixture: &Mixture<impl Univariate>) -> Result<Tabulated> {
    let weighty = mixture.iter().filter(|(weight, _)| *weight > 1e-5);
    let guides = weighty.clone().step_by(weighty.count().div_ceil(24).max(1));
    let hints = Vec::from_iter(guides.map(|(_, part)| part.median()));
    Tabulated::within(1e-7, mixture.support(), &hints, |x| {
        Ok(mixture
            .iter()
            .map(|(weight, part)| weight * part.density(x))
            .sum::<f64>()
            .ln())
    })
}

/// The slice at this cumulative weight, with its spread.
pub(super) fn slice_at(slices: &Mixture<(f64, Slice)>, place: f64) -> (f64, Slice) {
    let mut below = 0.0;
    let position = slices.weights().iter().position(|weight| {
        below += weight;
        below >= place
    });
    slices.components()[position.unwrap_or(slices.weights().len() - 1)]
}
