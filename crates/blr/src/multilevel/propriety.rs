//! Whether the posterior of the spreads is proper, and how heavy its tails are.
//!
//! When a set of spreads grows together as t, the likelihood falls as t⁻ʳ, where r counts the
//! independent effects that the flat weights do not absorb. That must outpace the prior's growth, for
//! every set. The power is read off the determinants, so it is right for any design.

use conjugate_distributions::Hyperprior;

use super::covariance::Hyperparameters;
use super::design::Design;
use super::summary::MixedSummary;
use crate::error::{Error, ErrorKind, Result};
use crate::frame::Frame;
use crate::independent::latent::Latents;
use crate::prior::{Prior, Weights};

fn improper(message: String) -> Error {
    Error::new(ErrorKind::Improper, message)
}

/// The power of t that a prior's mass per decade has near `t`.
fn growth(prior: &Hyperprior, t: f64) -> Option<f64> {
    let power = 1.0 + (prior.ln_density(10.0 * t) - prior.ln_density(t)) / 10.0_f64.ln();
    // Rounding must not make a power that is exactly at a limit look beyond it.
    power.is_finite().then(|| (1e6 * power).round() / 1e6)
}

/// For each column of Z, the index k at which P(spread > t) falls as t⁻ᵏ.
pub(super) fn tail_indices(
    summary: &MixedSummary,
    design: &Design,
    space: &Hyperparameters,
    prior: &Prior,
) -> Result<Vec<f64>> {
    if space
        .priors()
        .any(|p| growth(p, 1e-30).is_some_and(|power| power <= 0.0))
    {
        return Err(improper(
            "the prior on a spread has infinite mass near zero, which no rows can rule out; \
             use a flat or a proper one"
                .to_owned(),
        ));
    }
    let latents = space.latents.as_deref();
    let keeps_sigma_from_zero = |own: &Latents| {
        own.known_sigma.is_some()
            || growth(&own.all[0].prior, 1e-30).is_none_or(|power| power > 0.0)
    };
    if !latents.map_or(prior.noise.is_some(), keeps_sigma_from_zero) {
        check_noise(design, space)?;
    }
    let flat = match prior.weights {
        Weights::Flat => summary.pooled.basis.features(),
        _ => prior.layout.flat(&summary.pooled.basis),
    };
    let growths = space.priors().map(|prior| growth(prior, 1e30));
    let growths = Vec::from_iter(growths.map(|power| power.unwrap_or(f64::NEG_INFINITY)));
    let mut indices = vec![f64::INFINITY; growths.len()];
    // Every set comes after its subsets, so the set that is refused has no column to spare.
    for set in 1_usize..1 << growths.len() {
        let has = |column: usize| set >> column & 1 == 1;
        let members = Vec::from_iter((0..growths.len()).filter(|&column| has(column)));
        let ln_determinant = |t: f64| {
            let roots = space.diagonal(&|column, unit| if has(column) { t * unit } else { unit });
            let found = design.decompose(&roots);
            let of_flat = match latents {
                Some(own) => {
                    let user = Frame::of_user(&summary.pooled.basis, 1);
                    let factor = summary.pooled.with_factor(found.factor).factor_in(&user);
                    factor.select(&own.flat).ln_determinant(0..own.flat.len())
                }
                None => found.factor.ln_determinant(0..flat),
            };
            found.ln_determinant + of_flat
        };
        let effects = ((ln_determinant(1e7) - ln_determinant(1e6)) / 10.0_f64.ln()).round();
        let index = effects - members.iter().map(|&column| growths[column]).sum::<f64>();
        if index <= 0.0 || index.is_nan() {
            return Err(too_few_groups(summary, &members, effects));
        }
        for column in members {
            indices[column] = indices[column].min(index);
        }
    }
    Ok(indices)
}

/// Refuses rows that the effects alone can fit exactly, so that σ could be zero.
fn check_noise(design: &Design, space: &Hyperparameters) -> Result<()> {
    let residual = |t: f64| {
        let factor = design
            .decompose(&space.diagonal(&|_, unit| t * unit))
            .factor;
        factor.diagonal().last().unwrap_or(0.0)
    };
    if residual(1e11) < 3.0 * residual(1e12) {
        return Ok(());
    }
    Err(improper(
        "the groups' own effects can fit every row exactly, as when each group has one row, so the \
         noise cannot be told from the variation between groups; add rows to the groups, drop a \
         random term, or give sigma or a proper prior on it"
            .to_owned(),
    ))
}

fn too_few_groups(summary: &MixedSummary, columns: &[usize], effects: f64) -> Error {
    let describe = |term: usize| {
        let own = summary.columns_of(term);
        let groups = summary.factors[term].labels.len();
        let noun = if groups == 1 { "group" } else { "groups" };
        let is_involved = columns.iter().any(|column| own.contains(column));
        is_involved.then(|| format!("`{}` with {groups} {noun}", summary.terms[term]))
    };
    let terms = Vec::from_iter((0..summary.terms.len()).filter_map(describe)).join(" and ");
    improper(if effects < 1.0 {
        format!(
            "the fixed part already accounts for the effects of {terms}, so the rows say nothing of \
             their sd; drop the random term or the fixed one that repeats it, or give a proper prior \
             on the spread"
        )
    } else {
        format!(
            "there are too few groups to learn the sd of {terms}: beside the fixed part they leave \
             {effects} degree{} of freedom, and a flat prior needs {}; add groups, make the factor a \
             fixed one, or give a proper prior on the spread",
            if effects == 1.0 { "" } else { "s" },
            columns.len() + 1
        )
    })
}
