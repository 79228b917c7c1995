//! Inverts a curve that has no closed form, or that is an average over models.
//!
//! An input explains a value if that value lies within the interval that is predicted there. This is
//! Fieller's rule, which the closed forms follow too. Here the inputs are scanned, and each change is
//! then pinned down by false position.

use conjugate_distributions::Interval;
use conjugate_world::Result;
use rayon::prelude::*;

use super::curve::Curve;
use super::inputs::Input;
use crate::posterior::{Distribution, NewRow};

/// The scan has this many even steps across the data, and then this many on each side that grow.
const STEPS_WITHIN: i32 = 48;
const STEPS_BEYOND: i32 = 16;

/// A change is pinned down to this share of a step, or in so many tries.
const NARROWEST: f64 = 1e-7;
const MOST_TRIES: usize = 40;

pub struct Scan<'a> {
    curve: &'a Curve,
    /// A reading's noise in units of σ, unless that is as the rows'.
    sigma: Option<f64>,
    replicates: u64,
    span: (f64, f64),
    nodes: Vec<(f64, Distribution)>,
}

impl<'a> Scan<'a> {
    pub fn new(curve: &'a Curve, input: &Input, sigma: Option<f64>, replicates: u64) -> Self {
        let mut scan = Self {
            curve,
            sigma,
            replicates,
            span: input.span,
            nodes: Vec::new(),
        };
        let beyond = (1..=STEPS_BEYOND).map(|step| 1.8_f64.powi(step) / f64::from(STEPS_WITHIN));
        let within = (0..=STEPS_WITHIN).map(|step| f64::from(step) / f64::from(STEPS_WITHIN));
        let shares = beyond
            .clone()
            .rev()
            .map(|share| -share)
            .chain(within)
            .chain(beyond.map(|share| 1.0 + share));
        let xs = Vec::from_iter(shares.map(|share| input.at_share(input.span, share)));
        // A formula may have no value beyond its rows.
        scan.nodes = xs
            .par_iter()
            .filter_map(|&x| Some((x, scan.predicted(x).ok()?)))
            .collect();
        scan
    }

    /// On the model's scale: a reading at `x`, or under a link the curve itself.
    pub fn predicted(&self, x: f64) -> Result<Distribution> {
        let point = self.curve.design.point(&[x])?;
        let row = NewRow {
            sigma: self.sigma,
            variables: &[x],
            ..NewRow::at(&point)
        };
        let reading = match self.curve.posterior.link() {
            Some(_) => None,
            None => self.curve.mean_of(row, self.replicates)?,
        };
        reading.map_or_else(|| Ok(self.curve.posterior.curve(&point)?), Ok)
    }

    /// The inputs at which the chance of a value below `y` passes this `probability`, in order.
    pub fn crossings(&self, y: f64, probability: f64) -> Result<Vec<f64>> {
        let excess = |(x, own): &(f64, Distribution)| (*x, own.cdf(y) - probability);
        let excesses = Vec::from_iter(self.nodes.iter().map(excess));
        // A posterior from weighted points is noisy at a thousandth of its own error.
        let close =
            (1e-3 * self.curve.posterior.error()).max(1e-9) * probability.min(1.0 - probability);
        let crossing = |pair: &[(f64, f64)]| {
            let (mut ends, mut last_moved) = ([pair[0], pair[1]], None);
            for _ in 0..MOST_TRIES {
                let [(low, below), (high, above)] = ends;
                if high - low <= NARROWEST * (pair[1].0 - pair[0].0) {
                    break;
                }
                let x = low + (high - low) * (below / (below - above)).clamp(1e-9, 1.0 - 1e-9);
                let found = excess(&(x, self.predicted(x)?));
                if found.1.abs() <= close {
                    return Ok(x);
                }
                // Halving the excess at an end that stays put is the Illinois rule.
                let moved = usize::from((found.1 < 0.0) != (below < 0.0));
                if last_moved.replace(moved) == Some(moved) {
                    ends[1 - moved].1 *= 0.5;
                }
                ends[moved] = found;
            }
            Ok(ends[0].0.midpoint(ends[1].0))
        };
        excesses
            .windows(2)
            .filter(|pair| (pair[0].1 < 0.0) != (pair[1].1 < 0.0))
            .map(crossing)
            .collect()
    }

    /// Where the median meets `y`, nearest to the data.
    pub fn estimate(&self, y: f64) -> Result<Option<f64>> {
        let middle = self.span.0.midpoint(self.span.1);
        let nearest = |a: &f64, b: &f64| (a - middle).abs().total_cmp(&(b - middle).abs());
        Ok(self.crossings(y, 0.5)?.into_iter().min_by(nearest))
    }

    /// Every input that explains `y`, in order. What lasts to an end of the scan is taken to go on.
    pub fn region(&self, y: f64) -> Result<Vec<Interval>> {
        let tail = (1.0 - self.curve.level()) / 2.0;
        let starts_inside = self
            .nodes
            .first()
            .is_some_and(|(_, own)| (tail..1.0 - tail).contains(&own.cdf(y)));
        let mut ends = [self.crossings(y, tail)?, self.crossings(y, 1.0 - tail)?].concat();
        ends.extend(starts_inside.then_some(f64::NEG_INFINITY));
        ends.extend((ends.len() % 2 == 1).then_some(f64::INFINITY));
        ends.sort_by(f64::total_cmp);
        Ok(ends
            .chunks(2)
            .map(|pair| Interval::new(pair[0], pair[1]))
            .collect())
    }
}
