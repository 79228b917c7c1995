//! The grid check of a linear regression whose prior is given as `NAME ~ DISTRIBUTION`.

use std::sync::Arc;

use conjugate_blr::Average;
use conjugate_distributions::Univariate;
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::candidates::Candidates;
use super::grid::Data;
use super::integral_grid::{self, DRAWS, Read};
use super::linear::Linear;
use super::rows;
use crate::grid::Overlay;
use crate::posterior::Posterior;
use crate::results::{Estimate, GridCheck, Obstacle};
use crate::rows::Sample;

pub fn check(
    candidates: &Candidates,
    sample: &Sample,
    estimates: &[Estimate],
) -> (Option<GridCheck>, Vec<Overlay>) {
    match Read::of(sample, estimates.len()).filter(|_| candidates.multilevel.is_none()) {
        None => (None, Vec::new()),
        Some(read) if read.rows.is_empty() => {
            (Some(GridCheck::not_run(Obstacle::NoRows)), Vec::new())
        }
        Some(read) => match run(candidates, read, estimates) {
            Some((check, overlays)) => (Some(check), overlays),
            None => (Some(GridCheck::not_run(Obstacle::Degenerate)), Vec::new()),
        },
    }
}

fn run(
    candidates: &Candidates,
    read: Read,
    estimates: &[Estimate],
) -> Option<(GridCheck, Vec<Overlay>)> {
    let (basis, known, priors) = (
        candidates.summary().basis(),
        candidates.assumptions.sigma,
        &candidates.independent.priors,
    );
    let (rows, weights) = (candidates.design().rows(read.rows), basis.features());
    let posterior: Arc<dyn Posterior> = match read.is_whole {
        true => candidates.best.clone(),
        false => {
            let (summary, prior) = (
                rows::summarize(basis, &rows).ok()?,
                candidates.independent.linear(known).ok()?,
            );
            Arc::new(Linear::from(Average::independent(&summary, &prior).ok()?))
        }
    };
    let marginal = |index| posterior.marginal(index).ok().map(Arc::from);
    let integrals: Vec<Arc<dyn Univariate>> =
        (0..estimates.len()).map(marginal).collect::<Option<_>>()?;
    let data = Data::new(basis.evaluate(&rows::inputs(&rows)).ok()?, &rows);
    let ln_density = |point: [f64; 3]| {
        let ln_prior =
            |(index, prior): (usize, &Option<conjugate_distributions::Hyperprior>)| match prior {
                Some(prior) => prior.ln_density(point[index]),
                None if index < weights => 0.0,
                None => -point[index].ln(),
            };
        let of_weights =
            std::array::from_fn(|index| if index < weights { point[index] } else { 0.0 });
        data.ln_likelihood((of_weights, known.unwrap_or_else(|| point[weights])))
            + priors.iter().enumerate().map(ln_prior).sum::<f64>()
    };
    // A prior with heavy tails can make a peak that is too narrow for this grid, and then the grid is no judge.
    let is_regular = priors
        .iter()
        .flatten()
        .all(|prior| prior.as_student().is_none())
        && estimates.iter().all(|own| own.hdr.len() == 1);
    let draws = posterior.draws(DRAWS, &mut StdRng::seed_from_u64(0)).ok()?;
    let (check, marginals) =
        integral_grid::compare(&ln_density, &draws, &integrals, is_regular, read.count)?;
    let each = marginals.iter().zip(estimates).zip(integrals);
    Some((
        check,
        each.map(|((marginal, estimate), integral)| marginal.overlay(&estimate.name, integral))
            .collect(),
    ))
}
