//! What a regression on weighted points says of its own integral, and of its rows.

use conjugate_distributions::Link;
use conjugate_world::{Error, Result};

use super::candidates::Candidates;
use super::fit::RegressionFit;
use super::generalized::{features, observed};
use crate::results::{
    Approximation, Discounted, Estimate, GeneralizedResults, Quantity, Rank, Unbounded, Warning,
};
use crate::rows::{Place, Role, Sample};

/// A row is named if it counts for less than this, which in a short table is a half. A longer one has more
/// rows so far out by chance, so there the limit falls.
fn least_weight(rows: u64) -> f64 {
    5.0 / (4.0 + 2.0 * (rows as f64).max(20.0).ln())
}

/// Under heavy noise, the rows at hand that count for little, with their weights, the least first.
pub fn discounted(candidates: &Candidates, sample: &Sample) -> Result<Vec<(Place, f64)>> {
    let Some(own) = candidates
        .generalized
        .as_ref()
        .filter(|_| candidates.best.link().is_none())
    else {
        return Ok(Vec::new());
    };
    let mut rows = sample.rows.clone();
    rows.append(&sample.extremes);
    let rows = rows.without_column(Role::Weight);
    let features = features(&own.basis, candidates.design(), &rows)?;
    let weights = own
        .posterior
        .row_weights(observed(&features, own.basis.features(), &rows));
    let mut found = Vec::from_iter(
        rows.places
            .iter()
            .copied()
            .zip(weights.map_err(Error::data)?),
    );
    found.retain(|&(_, weight)| weight < least_weight(sample.total));
    found.sort_by(|a, b| a.1.total_cmp(&b.1));
    Ok(found)
}

pub fn describe(
    fit: &RegressionFit,
    estimates: &[Estimate],
    approximations: Vec<Approximation>,
) -> Option<GeneralizedResults> {
    let own = fit.candidates.generalized.as_ref()?;
    let (accuracy, columns) = (own.posterior.accuracy(), own.posterior.columns());
    let unbounded = |column: usize| {
        let unit = Vec::from_iter((0..columns).map(|other| f64::from(other == column)));
        Some(Unbounded {
            name: estimates[column].name.clone(),
            unbounded: own.open_ends_of(&unit)?,
        })
    };
    Some(GeneralizedResults {
        link: fit.link().map_or("identity", |link| {
            if link == Link::Logit { "logit" } else { "log" }
        }),
        quadrature_met: accuracy.is_met(),
        quadrature_points: accuracy.points,
        totals: fit.link().map(|_| own.totals),
        separation: (0..columns).filter_map(unbounded).collect(),
        discounted: fit
            .discounted
            .iter()
            .map(|&(place, weight)| Discounted {
                line: place.line(),
                weight,
            })
            .collect(),
        approximations,
    })
}

pub fn warnings(results: &GeneralizedResults) -> Vec<Warning> {
    // The intercept is a nuisance, and so is named only if it is alone.
    let named = results
        .separation
        .iter()
        .min_by_key(|one| one.name == "intercept");
    let separation = named.map(|one| {
        Warning::new(
            "separation",
            "separation",
            Quantity::Count(results.separation.len() as u64),
        )
        .with("name", Quantity::Parameter(one.name.clone()))
        .with(
            "open",
            Quantity::Text(<&str>::from(one.unbounded).to_owned()),
        )
    });
    let rough = (!results.quadrature_met).then(|| {
        Warning::new(
            "rough-integral",
            "rough-integral",
            Quantity::Count(results.quadrature_points as u64),
        )
    });
    separation
        .into_iter()
        .chain(rough)
        .map(|warning| Warning {
            rank: Rank::Cause,
            ..warning
        })
        .collect()
}
