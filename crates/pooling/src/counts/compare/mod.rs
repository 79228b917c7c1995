//! Two groups' difference and ratio: convolved given each population, and then mixed.
//!
//! The chance of complete pooling puts a pole where the two are equal, so each side of it has a
//! table of its own.

mod batch;
mod laplace;
mod line;

use batch::{Batch, Bend};
use conjugate_distributions::{Interval, Link, Mixture, Tabulated, Univariate};
use laplace::{Bell, NEVER};
use line::Line;

use super::Counts;
use super::law::{Data, Law};
use crate::fitted::Comparison;
use crate::{Error, ErrorKind, Result};

/// The probability that a table, or a slice's nodes, may misplace.
const TOLERANCE: f64 = 3e-6;

/// A weight, and the two groups' beliefs given one population.
type Node<L> = (f64, [L; 2]);

/// The nodes under which one group can be the upper, each sorted by how it is integrated.
struct Side<L> {
    bells: Vec<(f64, [Bell; 2])>,
    batches: Vec<Batch<L>>,
    /// Those of the heaviest node, the lower group first. `None` if there is no node.
    typical: Option<[Bend; 2]>,
}

impl<L: Law> Side<L> {
    /// The `nodes` must come heaviest first.
    fn new(nodes: &[Node<L>], upper: usize) -> Self {
        let (mut bells, mut batches, mut typical) = (Vec::new(), Vec::new(), None);
        for &(weight, both) in nodes {
            let beliefs = [both[1 - upper], both[upper]];
            match Bell::of(beliefs[0])
                .zip(Bell::of(beliefs[1]))
                .map(<[_; 2]>::from)
            {
                Some(pair) if laplace::distance(&pair, &Line::LEVEL) < -0.6 * NEVER => continue,
                Some(pair) => bells.push((weight, pair)),
                None => Batch::sort_into(&mut batches, weight, beliefs),
            }
            typical.get_or_insert_with(|| beliefs.map(Bend::of));
        }
        Self {
            bells,
            batches,
            typical,
        }
    }

    fn density(&self, line: &Line) -> f64 {
        let bells = self.bells.iter();
        let of_bells = bells.map(|(weight, pair)| weight * laplace::density(pair, line));
        (self.batches.iter()).fold(of_bells.sum(), |sum, batch| sum + batch.density(line, sum))
    }
}

/// The mixture of a table on each side of equality, the first for the first group being greater.
fn two_sided<L: Law>(
    nodes: &[Node<L>],
    supports: [Interval; 2],
    line: fn(f64) -> Line,
    hint: impl Fn(f64, [Bend; 2]) -> f64,
) -> Result<Mixture<Tabulated>> {
    let mut sides = Vec::new();
    for (side, sign) in [(0, 1.0), (1, -1.0)] {
        let own = Side::new(nodes, side);
        let Some([b, a]) = own.typical else {
            continue;
        };
        let gap = |z: f64| (a.mean - b.mean).max(0.0) + z * a.sd.hypot(b.sd);
        let hints = [0.1, 1.0].map(|z| sign * hint(gap(z), [a, b]));
        let ln_density = |u: f64| own.density(&line(sign * u)).ln();
        // Groups can be so far apart that the other order has less density than a float holds.
        // Were that a mistake, the sum of the sides would show it.
        if hints.iter().all(|&u| ln_density(u) == f64::NEG_INFINITY) {
            continue;
        }
        let table = Tabulated::within(TOLERANCE, Interval::REAL, &hints, |u| Ok(ln_density(u)))?;
        sides.push((table.ln_integral().exp(), table.onto(supports[side])?));
    }
    let lost = sides.iter().map(|side| side.0).sum::<f64>() - 1.0;
    if lost.abs() > 1e-3 {
        let message = format!("the comparison is too rough to integrate: the error is {lost:.1e}");
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    Mixture::new(sides)
}

impl<L: Law> Counts<L> {
    pub(super) fn comparison(&self, data: [Data; 2]) -> Result<Comparison> {
        // The mixture's nodes are twice as fine as its weights need.
        let slices = self
            .mixed
            .iter()
            .step_by(2)
            .filter(|slice| slice.0 > 1e-3 * TOLERANCE);
        let mut nodes: Vec<Node<L>> = Vec::new();
        for (outer, _, slice) in slices {
            let populations = slice.populations(TOLERANCE / outer, 1.0).into_iter();
            nodes.extend(populations.map(|(inner, population)| {
                (2.0 * outer * inner, data.map(|own| population.updated(own)))
            }));
        }
        nodes.retain(|node| node.0 > 1e-3 * TOLERANCE);
        nodes.sort_by(|a, b| b.0.total_cmp(&a.0));

        let top = L::SUPPORT.upper;
        let mirrored = |&(weight, [a, b]): &Node<L>| Some((weight, [b.mirrored()?, a.mirrored()?]));
        // Floats are finer near zero than near one.
        let mean: f64 = nodes
            .iter()
            .map(|&(weight, [a, b])| weight * Bend::of(a).mean.midpoint(Bend::of(b).mean))
            .sum();
        let low: Option<Vec<_>> = nodes.iter().map(mirrored).collect();
        let difference = two_sided(
            low.as_ref().filter(|_| mean > 0.5).unwrap_or(&nodes),
            [Interval::new(0.0, top), Interval::new(-top, 0.0)],
            Line::difference::<L>,
            |gap, [a, _]| L::LINK.apply(gap.min(a.mean.midpoint(top))),
        )?;
        let sides = [Interval::new(1.0, f64::INFINITY), Interval::UNIT];
        let has_ratio = L::LINK == Link::Log || data.iter().any(|[_, failures]| *failures > 0.0);
        let ratio = has_ratio.then(|| {
            two_sided(&nodes, sides, Line::ratio, |gap, [_, b]| {
                (gap / b.mean).ln()
            })
        });

        // A wide population leaves a group its own count alone, which sets the moments of 1/x.
        let has_mean = self.has_mean() || !data.contains(&[0.0; 2]);
        let orders = if has_mean { data[1][0] } else { 0.0 };
        let limited = |sides: Mixture<Tabulated>, orders: f64| {
            Mixture::new(sides.iter().map(|(weight, table)| {
                let mean = table.mean().filter(|_| orders > 1.0);
                let variance = table.variance().filter(|_| orders > 2.0);
                (weight, table.clone().with_moments(mean, variance))
            }))
        };
        Ok(Comparison {
            probability_greater: difference.survival(0.0),
            difference: Box::new(limited(difference, if has_mean { 3.0 } else { 0.0 })?),
            ratio: match ratio {
                Some(ratio) => Some(Box::new(limited(ratio?, orders)?)),
                None => None,
            },
        })
    }
}
