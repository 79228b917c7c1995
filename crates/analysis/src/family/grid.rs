//! The grid check of a family with at most three free parameters.

use std::sync::Arc;

use conjugate_distributions::{Tail, Univariate};
use conjugate_grid::{Axis, Grid};
use conjugate_spec::Field;
use conjugate_spec::values::Ruler;
use conjugate_world::Result;

use super::posterior::FamilyPosterior;
use crate::grid::{Overlay, axis_for, summary};
use crate::plan::Plan;
use crate::results::{GridCheck, Obstacle};
use crate::rows::Rows;

/// The work is distinct rows × cells, and is kept near this.
const WORK: usize = 20_000_000;
/// For one, two or three axes: the cells that a grid usually settles at, and the most it may take.
const CELLS: [(usize, usize); 3] = [(2_000, 70_000), (17_000, 300_000), (280_000, 600_000)];

pub fn check(
    plan: &Plan<'_>,
    ruler: Option<Ruler>,
    model: &dyn FamilyPosterior,
    names: &[String],
    has_categories: bool,
    sample: &Rows,
) -> Result<(Option<GridCheck>, Vec<Overlay>)> {
    let given = ruler.map(|ruler| match names {
        [_] => Axis::linear(ruler.low, ruler.high)
            .and_then(|axis| axis.with_points(ruler.points))
            .map_err(|error| plan.blame(Field::Grid, error)),
        _ => Err(plan.blame(
            Field::Grid,
            "this is the axis of a single parameter, and the model has several",
        )),
    });
    let given = given.transpose()?;
    // Shares add up to one, so the last is not free.
    let Some(&(cells, most_cells)) = CELLS.get(names.len() - usize::from(has_categories) - 1)
    else {
        return Ok((None, Vec::new()));
    };
    if sample.is_empty() {
        return Ok((Some(GridCheck::not_run(Obstacle::NoRows)), Vec::new()));
    }
    let most = WORK / ruler.map_or(cells, |ruler| ruler.points.max(cells));
    let rows = if sample.distinct().len() <= most {
        sample.clone()
    } else {
        sample.thinned(most)
    };
    Ok(
        run(model, names, has_categories, &rows, given, most_cells).map_or(
            (Some(GridCheck::not_run(Obstacle::Degenerate)), Vec::new()),
            |(check, overlays)| (Some(check), overlays),
        ),
    )
}

fn run(
    model: &dyn FamilyPosterior,
    names: &[String],
    has_categories: bool,
    rows: &Rows,
    given: Option<Axis>,
    most_cells: usize,
) -> Option<(GridCheck, Vec<Overlay>)> {
    let closed = model.on(rows).ok()?;
    let densities = closed.densities()?;
    let own_axes = densities.grid_axes();
    let on_axes = if own_axes.is_some() { 1 } else { names.len() };
    let marginals: Vec<Arc<dyn Univariate>> = (0..on_axes)
        .map(|index| closed.marginal(index).ok().map(Arc::from))
        .collect::<Option<_>>()?;
    let axes: Vec<_> = match given.map(|axis| vec![axis]).or(own_axes) {
        Some(axes) => axes,
        None if has_categories => (1..marginals.len())
            .map(|rest| stick_axis(&*marginals[rest - 1], &marginals[rest..]))
            .collect::<Option<_>>()?,
        None => marginals
            .iter()
            .map(|marginal| axis_for(&**marginal))
            .collect::<Option<_>>()?,
    };
    let at = |point: &[f64], ln_density: &dyn Fn(&[f64]) -> f64| {
        if !has_categories {
            return (ln_density(point), 0.0);
        }
        let (shares, ln_jacobian) = break_stick(point);
        (ln_density(&shares[..=point.len()]), ln_jacobian)
    };
    let density = |point: &[f64], ln_density: &dyn Fn(&[f64]) -> f64| {
        let (value, ln_jacobian) = at(point, ln_density);
        value + ln_jacobian
    };

    let distinct = rows.distinct();
    let (ln_likelihood, ln_posterior, ln_evidence) = (
        densities.ln_likelihood_by_rows(&distinct).ok()?,
        densities.ln_posterior().ok()?,
        closed.ln_evidence().ok()?,
    );
    // Rounding in huge counts can keep a grid from ever settling.
    let budget = most_cells.min(3 * WORK / distinct.len().max(1));
    let grid = Grid::new(axes).ok()?.with_budget(budget);
    let grid = if ["mixture", "independent"].contains(&closed.prior().family.as_str()) {
        grid
    } else {
        grid.unimodal()
    };
    let posterior = grid
        .posterior(
            |point| density(point, &|parameters| densities.ln_prior(parameters)),
            |point| at(point, &ln_likelihood).0,
        )
        .ok()?;
    let comparison = posterior.compare(|point| density(point, &ln_posterior), ln_evidence);

    // Of a broken stick's pieces, only the first is a share itself.
    let shown = if has_categories { 1 } else { names.len() };
    let overlays = names
        .iter()
        .zip(marginals)
        .zip(posterior.marginals())
        .take(shown)
        .map(|((name, closed), grid)| Overlay::new(name, closed, grid));
    Some((
        summary(&posterior, &comparison, rows.len()),
        overlays.collect(),
    ))
}

/// The shares that take each fraction, in turn, of what is left, and ln of that map's Jacobian.
fn break_stick(fractions: &[f64]) -> ([f64; 4], f64) {
    let (mut shares, mut left, mut ln_jacobian) = ([0.0; 4], 1.0_f64, 0.0);
    for (share, fraction) in shares.iter_mut().zip(fractions) {
        *share = left * fraction;
        ln_jacobian += left.ln();
        left *= 1.0 - fraction;
    }
    shares[fractions.len()] = left;
    (shares, ln_jacobian)
}

/// An axis for the fraction that `share` takes of itself and the `rest`.
fn stick_axis(share: &dyn Univariate, rest: &[Arc<dyn Univariate>]) -> Option<Axis> {
    const SLIVER: f64 = 1e-11;
    let end = |own: Tail, others: Tail| {
        let own = share.tail_quantile_unchecked(own, SLIVER);
        own / (own
            + rest
                .iter()
                .map(|other| other.tail_quantile_unchecked(others, SLIVER))
                .sum::<f64>())
    };
    Axis::logit(
        end(Tail::Lower, Tail::Upper).max(f64::MIN_POSITIVE),
        end(Tail::Upper, Tail::Lower).min(1f64.next_down()),
    )
    .ok()
}
