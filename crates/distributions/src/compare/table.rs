//! A table of a difference or a ratio. Searches for a mode or a quantile try hundreds of points, and
//! each would be an adaptive integral; the table needs a hundred plain ones.
//!
//! Where the two densities are too rough for an accurate table, it still shows where each answer lies,
//! and a few adaptive integrals [correct](super::correction) it.

use super::convolution::Convolution;
use super::correction;
use super::trapezoid::Effort;
use crate::check::parameter;
use crate::error::Result;
use crate::mixture::Mixture;
use crate::tabulated::Tabulated;
use crate::univariate::shape::{SPECK, Shape};
use crate::univariate::{Interval, Tail, Univariate};

/// By default, the answers of a table that misplaces more probability than this are corrected.
pub(super) const TOLERANCE: f64 = 2e-10;

/// Beyond this tail, a table's absolute error could be a large relative one.
const TRUSTED: f64 = 1e-3;

/// A table that misplaces more probability than this is not even a guide.
const USELESS: f64 = 0.02;

/// A table, and the probability that its answers may misplace.
#[derive(Debug)]
pub(super) struct Table {
    answers: Box<dyn Univariate>,
    tolerance: f64,
    /// Whether it meets that tolerance with no correction.
    is_accurate: bool,
    /// Where the density turns, if there is a table on each side of a cusp.
    turns: Option<Vec<f64>>,
}

/// A tolerance that a caller has given, kept to what tables can meet and what is of any use.
pub(super) fn tolerance(given: f64) -> Result<f64> {
    Ok(parameter("tolerance", given)
        .fraction()?
        .clamp(TOLERANCE, 1e-4))
}

impl Table {
    /// A table of `exact`. The first attempt aims to be accurate, and the others only to be guides.
    pub(super) fn new(
        exact: &dyn Univariate,
        convolution: &Convolution<'_>,
        tolerance: f64,
        cusp: Option<Cusp>,
        hints: &[f64],
    ) -> Option<Self> {
        // What a table misses could be a narrow peak, which no correction would find.
        let is_guide = |draft: &Draft| {
            let beside = 1e-6 * (hints[2] - hints[0]).abs();
            let is_missed = |x: f64| {
                cusp.is_none_or(|cusp| (x - cusp.at).abs() > beside)
                    && exact.ln_density(x) > draft.answers.ln_density(x) + 0.1
            };
            draft.gap < SPECK || !convolution.meetings_of_peaks().into_iter().any(is_missed)
        };
        let by_trapezoids = |aim: Aim, effort: Effort| {
            aim.draft(exact, hints, &|x| convolution.ln_density(x, &effort))
                .filter(is_guide)
        };
        let fine = Aim {
            cusp: cusp.filter(|cusp| !cusp.is_faint).map(|cusp| cusp.at),
            misplaced: tolerance,
            doubt: (15.0 * tolerance).min(tolerance.max(1e-6)),
        };
        let rough = Aim {
            cusp: cusp.map(|cusp| cusp.at),
            misplaced: 1e-5,
            doubt: 4e-3,
        };
        let first = by_trapezoids(fine, Effort::new((3.0 * tolerance).max(3e-5), 6, 50_000));
        let is_whole = first.as_ref().is_some_and(|draft| draft.gap <= tolerance);
        let Draft {
            answers, has_cusp, ..
        } = first
            .or_else(|| by_trapezoids(rough, Effort::new(3e-3, 3, 100_000)))
            // Adaptive integrals are slow, but they find a spike wherever it is.
            .or_else(|| {
                rough
                    .draft(exact, hints, &|x| Ok(exact.ln_density(x)))
                    .filter(is_guide)
            })?;
        // Beside a cusp, a hint can be nearer to it than the exact integral resolves.
        let is_resolved = |x: &&f64| x.is_finite() && x.abs() > 1e-200;
        let probe = hints.iter().find(is_resolved).map_or(hints[0], |x| *x);
        let is_accurate = is_whole && (answers.cdf(probe) - exact.cdf(probe)).abs() <= tolerance;
        Some(Self {
            turns: has_cusp.then(|| Shape::scan(&answers, 4).into_turns()),
            answers,
            tolerance,
            is_accurate,
        })
    }

    /// What an answer may misplace of this much `probability`. A far tail must be relatively as
    /// accurate as a near one.
    fn allowance(&self, probability: f64) -> f64 {
        self.tolerance * (probability / TRUSTED).min(1.0)
    }

    /// This and the next two are `None` where the table is too far off to be corrected.
    pub(super) fn quantile(
        &self,
        exact: &dyn Univariate,
        tail: Tail,
        probability: f64,
    ) -> Option<f64> {
        if self.is_accurate && probability >= TRUSTED {
            return Some(self.answers.tail_quantile_unchecked(tail, probability));
        }
        let allowance = self.allowance(probability);
        correction::quantile(&*self.answers, exact, tail, probability, allowance)
    }

    pub(super) fn hdr(&self, exact: &dyn Univariate, level: f64) -> Option<Vec<Interval>> {
        let region = match &self.turns {
            Some(turns) => Shape::new(&self.answers, turns.clone()).hdr(level),
            None => self.answers.hdr(level),
        };
        let region = region.ok().filter(|_| level >= TRUSTED)?;
        if self.is_accurate && level <= 1.0 - TRUSTED {
            return Some(region);
        }
        let allowance = self.allowance(1.0 - level);
        correction::region(&*self.answers, exact, &region, level, allowance)
    }

    pub(super) fn mode(&self, exact: &dyn Univariate) -> Option<f64> {
        let mode = match &self.turns {
            Some(turns) => Shape::new(&self.answers, turns.clone()).weighty_mode(),
            None => self.answers.mode(),
        };
        let mode = mode?;
        Some(match self.is_accurate {
            true => mode,
            false => correction::peak(&*self.answers, exact, mode),
        })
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

/// What one attempt at a table aims for.
#[derive(Clone, Copy)]
struct Aim {
    /// There is a table on each side of it.
    cusp: Option<f64>,
    /// The probability that the tails beyond the table may hold.
    misplaced: f64,
    /// What the table may state as its error. That is the error of a far coarser one.
    doubt: f64,
}

struct Draft {
    answers: Box<dyn Univariate>,
    has_cusp: bool,
    /// How far its mass is off.
    gap: f64,
}

impl Aim {
    fn draft(
        self,
        exact: &dyn Univariate,
        hints: &[f64],
        ln_density: &dyn Fn(f64) -> Result<f64>,
    ) -> Option<Draft> {
        let (support, cusp) = (exact.support(), self.cusp);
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
        let (mut tables, mut gap) = (Vec::new(), 0.0_f64);
        for (mass, side) in sides
            .into_iter()
            .filter(|(mass, _)| *mass > 1e-3 * self.misplaced)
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
            let depth = (1.0 + (mass / self.misplaced).ln()).max(12.0);
            let doubt = (self.doubt / mass.max(1e-4)).min(0.01);
            let table = Tabulated::to_depth(depth, doubt, side, &hints, ln_density).ok()?;
            gap = gap.max((table.ln_integral().exp() - mass).abs());
            if gap >= USELESS {
                return None;
            }
            tables.push((mass, table));
        }
        let answers: Box<dyn Univariate> = match tables.len() {
            1 if cusp.is_none() => Box::new(tables.pop()?.1),
            _ => Box::new(Mixture::new(tables).ok()?),
        };
        Some(Draft {
            answers,
            has_cusp: cusp.is_some(),
            gap,
        })
    }
}
