//! A table of a difference or a ratio. Searches for a mode or a quantile try hundreds of points, and
//! each would be an adaptive integral; the table needs a hundred plain ones.

use crate::error::Result;
use crate::mixture::Mixture;
use crate::numeric::special::ln_sum_exp;
use crate::tabulated::{Tabulated, ln_integral};
use crate::univariate::{Interval, Univariate};

/// A table that misplaces more probability than this is not used.
const TOLERANCE: f64 = 2e-10;

/// A table's own estimate of its error is that of a far coarser one, so it may be this large.
const ROUGH: f64 = 3e-9;

/// Beyond these tails, a table's absolute error would be a large relative one.
const TRUSTED: std::ops::RangeInclusive<f64> = 1e-3..=1.0 - 1e-3;

/// The table, if it can answer for `probability`. Otherwise it is not even built.
pub(super) fn trusted_at<'a>(
    probability: f64,
    table: impl FnOnce() -> Option<&'a dyn Univariate>,
) -> Option<&'a dyn Univariate> {
    TRUSTED.contains(&probability).then(table).flatten()
}

/// Whether the density dies away long before `edge`, so that the edge leaves no cusp.
pub(super) fn avoids(distribution: &dyn Univariate, edge: f64) -> bool {
    let near = edge + 0.05 * (distribution.median() - edge);
    edge.is_infinite() || distribution.cdf(near).min(distribution.survival(near)) < 1e-13
}

/// ln of the integral over `range`, which has a finite lower end or none.
pub(super) fn ln_integral_over(
    range: Interval,
    hints: &[f64],
    ln_integrand: impl Fn(f64) -> f64,
) -> Result<f64> {
    let (low, width) = (range.lower, range.width());
    if width <= 0.0 {
        return Ok(f64::NEG_INFINITY);
    }
    // A point can round on to an integrable pole.
    let height = |x: f64| {
        Some(ln_integrand(x))
            .filter(|height| height.is_finite())
            .unwrap_or(f64::NEG_INFINITY)
    };
    if low.is_infinite() {
        return ln_integral(&|x| Ok(height(x)), hints);
    }
    let inside = hints
        .iter()
        .map(|x| x - low)
        .filter(|&distance| 0.0 < distance && distance < width);
    let mut hints =
        Vec::from_iter(inside.map(|distance| (distance / (1.0 - distance / width)).ln()));
    if hints.is_empty() {
        hints.push(width.min(1.0).ln());
    }
    ln_integral(
        &|u| {
            let open = u.exp();
            let left = (1.0 + open / width).recip();
            Ok(height(low + open * left) + u + 2.0 * left.ln())
        },
        &hints,
    )
}

/// The same over the whole line, for an integrand with two narrow peaks far apart. Each is given as
/// three points across it. One rule for both would need a fine step all the way between them.
pub(super) fn ln_integral_around(
    peaks: [[f64; 3]; 2],
    ln_integrand: impl Fn(f64) -> f64,
) -> Result<f64> {
    let middle = peaks[0][1].midpoint(peaks[1][1]);
    let [first, second] = peaks.map(|peak| {
        let sign = (peak[1] - middle).signum();
        let hints = peak.map(|x| sign * (x - middle));
        ln_integral_over(Interval::POSITIVE, &hints, |distance| {
            ln_integrand(middle + sign * distance)
        })
    });
    Ok(ln_sum_exp([first?, second?]))
}

/// A table of `exact` on each side of its `cusp`, if it has one. `None` unless they agree.
pub(super) fn checked(
    exact: &dyn Univariate,
    cusp: Option<f64>,
    hints: &[f64],
    ln_density: impl Fn(f64) -> Result<f64>,
) -> Option<Box<dyn Univariate>> {
    let support = exact.support();
    let sides = match cusp {
        Some(cusp) => {
            let below = exact.cdf(cusp);
            vec![
                (below, Interval::new(support.lower, cusp)),
                (1.0 - below, Interval::new(cusp, support.upper)),
            ]
        }
        None => vec![(1.0, support)],
    };
    let mut tables = Vec::new();
    for (mass, side) in sides
        .into_iter()
        .filter(|(mass, _)| *mass > 1e-3 * TOLERANCE)
    {
        let reflected = cusp.into_iter().flat_map(|cusp| {
            hints
                .iter()
                .flat_map(move |x| [2.0 * cusp - x, cusp + 0.1 * (cusp - x)])
        });
        let hints = Vec::from_iter(
            hints
                .iter()
                .copied()
                .chain(reflected)
                .filter(|&x| side.lower < x && x < side.upper),
        );
        let table = Tabulated::within(ROUGH / mass.max(1e-4), side, &hints, &ln_density).ok()?;
        if (table.ln_integral().exp() - mass).abs() > TOLERANCE {
            return None;
        }
        tables.push((mass, table));
    }
    let table: Box<dyn Univariate> = match tables.len() {
        1 if cusp.is_none() => Box::new(tables.pop()?.1),
        _ => Box::new(Mixture::new(tables).ok()?),
    };
    ((table.cdf(hints[0]) - exact.cdf(hints[0])).abs() <= TOLERANCE).then_some(table)
}

/// The points between which a distribution has most of its mass.
pub(super) fn middle(distribution: &dyn Univariate) -> Option<[f64; 3]> {
    let bulk = distribution.interval(0.7).ok()?;
    Some([bulk.lower, distribution.median(), bulk.upper])
}
