//! Peaks, valleys and highest-density regions.
//!
//! A density is cut at its turning points into slopes. A horizontal line crosses each slope at
//! most once, and the region is what lies above the line that leaves the right mass.

use super::search::{in_order, lattice, mass_between};
use super::{Interval, Tail, Univariate};
use crate::check::parameter;
use crate::error::Result;
use crate::numeric::roots::{Lattice, bracket_root, peak};

/// Log densities closer than this are level: the difference is rounding.
const LEVEL: f64 = 1e-10;

/// A region whose mass is this close to the target, relatively, is the answer.
const MASS_TOLERANCE: f64 = 1e-13;

/// A distribution with the points at which its density turns.
pub(crate) struct Shape<'a, D: ?Sized> {
    distribution: &'a D,
    lattice: Lattice,
    turns: Vec<f64>,
}

/// A stretch on which the density only rises or only falls.
struct Slope {
    foot: f64,
    top: f64,
}

impl<'a, D: Univariate + ?Sized> Shape<'a, D> {
    pub(crate) fn new(distribution: &'a D, turns: Vec<f64>) -> Self {
        Self {
            distribution,
            lattice: lattice(distribution),
            turns,
        }
    }

    /// The shape of a distribution whose mode, if it has one, is its only peak.
    pub(crate) fn from_mode(distribution: &'a D) -> Self {
        match distribution.mode() {
            Some(mode) => Self::new(distribution, vec![mode]),
            None => Self::scan(distribution, 4),
        }
    }

    /// Finds the turns by trying `steps` points from each landmark to the next.
    pub(crate) fn scan(distribution: &'a D, steps: u32) -> Self {
        let lattice = lattice(distribution);
        let support = distribution.support();
        let mut marks = distribution.landmarks();
        marks.extend([support.lower, support.upper]);
        let marks = in_order(marks);
        let between = marks.windows(2).flat_map(|pair| {
            (1..steps).map(move |step| lerp(pair[0], pair[1], f64::from(step) / f64::from(steps)))
        });
        let points = in_order(between.chain(marks.clone()).map(|x| match lattice {
            Lattice::Integers => x.round(),
            Lattice::Floats => x,
        }));
        let heights: Vec<f64> = points.iter().map(|&x| distribution.ln_density(x)).collect();

        let mut turns = Vec::new();
        // `direction` is +1 uphill and −1 downhill; `extreme` is the furthest point that way.
        let (mut direction, mut extreme) = (0.0, 0_usize);
        for (index, height) in heights.iter().enumerate() {
            let change = height - heights[extreme];
            if change * direction > 0.0 {
                extreme = index;
            } else if change.abs() > LEVEL {
                if direction != 0.0 {
                    let around = [points[extreme - 1], points[extreme], points[extreme + 1]];
                    let signed = |x| direction * distribution.ln_density(x);
                    turns.push(peak(signed, around, lattice));
                }
                (direction, extreme) = (change.signum(), index);
            }
        }
        if turns.is_empty() {
            // Cutting a flat density in the middle makes its region the central one.
            turns.push(distribution.median());
        }
        Self::new(distribution, turns)
    }

    pub(crate) fn into_turns(self) -> Vec<f64> {
        self.turns
    }

    /// The highest of the peaks and edges, unless another is as high.
    pub(crate) fn mode(&self) -> Option<f64> {
        let support = self.distribution.support();
        let edges = [support.lower, support.upper];
        let mut candidates: Vec<(f64, f64)> = in_order(self.turns.iter().copied().chain(edges))
            .into_iter()
            .map(|x| (x, self.distribution.ln_density(x)))
            .collect();
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        match candidates[..] {
            [(x, _)] => Some(x),
            [(x, first), (_, second), ..] if first - second > LEVEL => Some(x),
            _ => None,
        }
    }

    /// The slopes, with infinite ends cut where only the probability `negligible` is left.
    fn slopes(&self, negligible: f64) -> Vec<Slope> {
        let end = |edge: f64, tail| match edge.is_finite() {
            true => edge,
            false => (self.distribution.invert(tail, negligible)).clamp(f64::MIN, f64::MAX),
        };
        let support = self.distribution.support();
        let ends = [
            end(support.lower, Tail::Lower),
            end(support.upper, Tail::Upper),
        ];
        let mut points = in_order(self.turns.iter().copied().chain(ends));
        if let [only] = points[..] {
            points.push(only);
        }
        let slope = |(index, pair): (usize, &[f64])| {
            let rise =
                self.distribution.ln_density(pair[1]) - self.distribution.ln_density(pair[0]);
            let rises = if rise.abs() > LEVEL {
                rise > 0.0
            } else {
                index == 0
            };
            let (foot, top) = if rises {
                (pair[0], pair[1])
            } else {
                (pair[1], pair[0])
            };
            Slope { foot, top }
        };
        points.windows(2).enumerate().map(slope).collect()
    }

    /// On each slope, the first point from its foot where the log density reaches `height`.
    fn crossings(&self, slopes: &[Slope], height: f64) -> Vec<f64> {
        let crossing = |slope: &Slope| {
            let uphill = slope.uphill();
            let excess = |x: f64| self.distribution.ln_density(uphill * x) - height;
            let (foot, top) = (uphill * slope.foot, uphill * slope.top);
            let (below, above) = bracket_root(excess, foot, top, self.lattice);
            let is_empty = self.lattice == Lattice::Integers && below == top && excess(top) < 0.0;
            uphill * if is_empty { top + 1.0 } else { above } + 0.0
        };
        slopes.iter().map(crossing).collect()
    }

    /// What lies between each crossing and its slope's top, with touching pieces joined.
    fn region(&self, slopes: &[Slope], crossings: &[f64]) -> Vec<Interval> {
        let step = self.step();
        let mut region: Vec<Interval> = Vec::new();
        for (slope, &crossing) in slopes.iter().zip(crossings) {
            let x = if step > 0.0 {
                crossing.round()
            } else {
                crossing
            };
            if slope.uphill() * (slope.top - x) + step <= 0.0 {
                continue;
            }
            let piece = Interval::new(x.min(slope.top), x.max(slope.top));
            match region.last_mut() {
                Some(last) if piece.lower <= last.upper + step => last.upper = piece.upper,
                _ => region.push(piece),
            }
        }
        region
    }

    fn step(&self) -> f64 {
        f64::from(self.lattice == Lattice::Integers)
    }

    fn mass(&self, region: &[Interval]) -> f64 {
        let mass = |piece: &Interval| {
            mass_between(self.distribution, piece.lower - self.step(), piece.upper)
        };
        region.iter().map(mass).sum()
    }

    /// The probability of the values that are no more likely than `x`, to within `negligible`.
    pub(crate) fn mass_no_denser_than(&self, x: f64, negligible: f64) -> f64 {
        let slopes = self.slopes(negligible);
        let height = self.distribution.ln_density(x) + LEVEL;
        let denser = self.region(&slopes, &self.crossings(&slopes, height));
        let (mut mass, mut from) = (0.0, f64::NEG_INFINITY);
        for piece in denser {
            mass += mass_between(self.distribution, from, piece.lower - self.step());
            from = piece.upper;
        }
        mass + self.distribution.survival(from)
    }

    pub(crate) fn hdr(&self, level: f64) -> Result<Vec<Interval>> {
        parameter("level", level).fraction()?;
        let slopes = self.slopes(1e-12 * (1.0 - level));
        let shortfall = |crossings: &[f64]| {
            let shortfall = level - self.mass(&self.region(&slopes, crossings));
            let is_rounding = shortfall.abs() <= MASS_TOLERANCE * level;
            if is_rounding { 0.0 } else { shortfall }
        };
        let shortfall_at = |height| shortfall(&self.crossings(&slopes, height));

        let typical = self.distribution.ln_density(self.distribution.median());
        let start = if typical.is_finite() { typical } else { 0.0 };
        let widen = |sign: f64| {
            let mut heights = (0..12).map(|power| start + sign * 4_f64.powi(power));
            let found = heights.find(|&height| sign * shortfall_at(height) > 0.0);
            found.unwrap_or(sign * f64::MAX)
        };
        let (low, high) = bracket_root(shortfall_at, widen(-1.0), widen(1.0), Lattice::Floats);

        // Where the density is flat the mass jumps with the height, so the ends slide between
        // the regions on either side of the jump.
        let (wide, narrow) = (self.crossings(&slopes, low), self.crossings(&slopes, high));
        let slid = |share: f64| -> Vec<f64> {
            let slide = |(&wide, &narrow)| lerp(wide, narrow, share);
            wide.iter().zip(&narrow).map(slide).collect()
        };
        // The offset keeps the search from resolving shares near zero to 300 digits.
        let (share, _) = bracket_root(|x| shortfall(&slid(x - 1.0)), 1.0, 2.0, Lattice::Floats);
        let mut region = self.region(&slopes, &slid(share - 1.0));
        region.retain(|&piece| self.mass(&[piece]) > 0.0);
        if region.is_empty() {
            // All of the mass is within one float of the median.
            return Ok(vec![self.distribution.interval(level)?]);
        }
        Ok(region)
    }
}

impl Slope {
    fn uphill(&self) -> f64 {
        if self.top >= self.foot { 1.0 } else { -1.0 }
    }
}

fn lerp(from: f64, to: f64, share: f64) -> f64 {
    ((1.0 - share) * from + share * to).clamp(from.min(to), from.max(to))
}
