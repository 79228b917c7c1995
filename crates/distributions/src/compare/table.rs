//! A table of a difference or a ratio. Searches for a mode or a quantile try hundreds of points, and
//! each would be an adaptive integral; the table needs a hundred plain ones.

use super::convolution::Convolution;
use crate::check::parameter;
use crate::error::Result;
use crate::mixture::Mixture;
use crate::tabulated::Tabulated;
use crate::univariate::{Interval, Tail, Univariate};

/// By default, a table that misplaces more probability than this is not used.
pub(super) const TOLERANCE: f64 = 2e-10;

/// Beyond this tail, a table's absolute error could be a large relative one.
const TRUSTED: f64 = 1e-3;

/// A table, and the probability that it may misplace.
#[derive(Debug)]
pub(super) struct Table {
    pub(super) answers: Box<dyn Univariate>,
    tolerance: f64,
}

/// A tolerance that a caller has given, kept to what tables can meet and what is of any use.
pub(super) fn tolerance(given: f64) -> Result<f64> {
    Ok(parameter("tolerance", given)
        .fraction()?
        .clamp(TOLERANCE, 1e-4))
}

impl Table {
    /// Whether a far tail is relatively as accurate as a near one.
    fn agrees(&self, exact: &dyn Univariate, tail: Tail, x: f64) -> bool {
        let (own, truth) = (self.answers.tail(tail, x), exact.tail(tail, x));
        (own - truth).abs() <= self.tolerance / TRUSTED * truth
    }

    /// `None` in a far tail in which the table is off.
    pub(super) fn quantile(
        &self,
        exact: &dyn Univariate,
        tail: Tail,
        probability: f64,
    ) -> Option<f64> {
        let x = self.answers.tail_quantile_unchecked(tail, probability);
        (probability >= TRUSTED || x.is_finite() && self.agrees(exact, tail, x)).then_some(x)
    }

    /// The same for a region, or if the `level` is not one.
    pub(super) fn hdr(&self, exact: &dyn Univariate, level: f64) -> Option<Vec<Interval>> {
        let region = self.answers.hdr(level).ok().filter(|_| level >= TRUSTED)?;
        let ends = [
            (Tail::Lower, region.first()?.lower),
            (Tail::Upper, region.last()?.upper),
        ];
        let is_close = |&(tail, x): &(Tail, f64)| {
            let error = self.answers.tail(tail, x) - exact.tail(tail, x);
            error.abs() <= self.tolerance / TRUSTED * (1.0 - level)
        };
        (level <= 1.0 - TRUSTED || ends.iter().all(is_close)).then_some(region)
    }
}

/// The chance that a value is nearly at `edge`. Two that can both be there make a cusp.
fn chance_near(distribution: &dyn Univariate, edge: f64) -> f64 {
    let near = edge + 0.05 * (distribution.median() - edge);
    match edge.is_finite() {
        true => distribution.cdf(near).min(distribution.survival(near)),
        false => 0.0,
    }
}

/// A point at which the density is not smooth, because two edges or two spikes meet there.
#[derive(Clone, Copy)]
pub(super) struct Cusp {
    at: f64,
    /// Whether so little is near the edges that one table may pass over it.
    is_faint: bool,
}

impl Cusp {
    pub(super) fn sharp(at: f64) -> Self {
        Self {
            at,
            is_faint: false,
        }
    }

    /// Each of the `edges` is one of the first operand's and the one of the second's that it meets.
    pub(super) fn new(at: f64, operands: [&dyn Univariate; 2], edges: &[[f64; 2]]) -> Option<Self> {
        let both = |[first, second]: &[f64; 2]| {
            chance_near(operands[0], *first) * chance_near(operands[1], *second)
        };
        let is_faint = edges.iter().all(|edges| both(edges) < 1e-14);
        let has_edge = edges.iter().any(|edges| edges[0].is_finite());
        has_edge.then_some(Self { at, is_faint })
    }
}

/// How hard one attempt at a table tries.
#[derive(Clone, Copy)]
struct Effort {
    cusp: Option<f64>,
    /// The relative change at which the quadrature of a density has settled.
    change: f64,
    /// What the table may state as its error. That is the error of a far coarser one.
    doubt: f64,
}

/// A table of `exact`, or `None` if none agrees with it. The first attempt is quick, and the second cautious.
pub(super) fn checked(
    exact: &dyn Univariate,
    convolution: &Convolution<'_>,
    tolerance: f64,
    cusp: Option<Cusp>,
    hints: &[f64],
) -> Option<Table> {
    let quick = Effort {
        cusp: cusp.filter(|cusp| !cusp.is_faint).map(|cusp| cusp.at),
        change: (3.0 * tolerance).max(3e-6),
        doubt: (15.0 * tolerance).min(tolerance.max(1e-6)),
    };
    let cautious = Effort {
        cusp: cusp.map(|cusp| cusp.at),
        change: (0.3 * tolerance).max(1e-9),
        doubt: 0.3 * quick.doubt,
    };
    let attempt = |effort| attempt(exact, convolution, tolerance, effort, hints);
    let answers = attempt(quick).or_else(|| attempt(cautious))?;
    Some(Table { answers, tolerance })
}

/// A table on each side of the cusp, if there is one.
fn attempt(
    exact: &dyn Univariate,
    convolution: &Convolution<'_>,
    tolerance: f64,
    Effort {
        cusp,
        change,
        doubt,
    }: Effort,
    hints: &[f64],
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
        let depth = (3.0 + (mass / tolerance).ln()).max(12.0);
        let doubt = (doubt / mass.max(1e-4)).min(0.01);
        let ln_density = |x| convolution.ln_density(x, change);
        let table = Tabulated::to_depth(depth, doubt, side, &hints, &ln_density).ok()?;
        if (table.ln_integral().exp() - mass).abs() > tolerance {
            return None;
        }
        tables.push((mass, table));
    }
    let table: Box<dyn Univariate> = match tables.len() {
        1 if cusp.is_none() => Box::new(tables.pop()?.1),
        _ => Box::new(Mixture::new(tables).ok()?),
    };
    // Beside a cusp, a hint can be nearer to it than the exact integral resolves.
    let is_resolved = |x: &&f64| x.is_finite() && x.abs() > 1e-200;
    let probe = hints.iter().find(is_resolved).map_or(hints[0], |x| *x);
    ((table.cdf(probe) - exact.cdf(probe)).abs() <= tolerance).then_some(table)
}
