//! Peaks, valleys and highest-density regions.
//!
//! A density is cut at its turning points into slopes. A horizontal line crosses each slope at
//! most once, and the region is what lies above the line that leaves the right mass.

use std::cell::RefCell;

use super::search::{in_order, lattice, mass_between, overflowed};
use super::{Interval, Tail, Univariate};
use crate::check::parameter;
use crate::error::Result;
use crate::numeric::roots::{Lattice, bracket_root, peak};

/// Log densities closer than this are level: the difference is rounding.
const LEVEL: f64 = 1e-10;

/// A region whose mass is this close to the target, relatively, is the answer.
const MASS_TOLERANCE: f64 = 1e-13;

/// A peak with less than this share of the mass is neither the mode nor a piece of a region.
///
/// A far tail that is heavy in the logarithm makes such a pole at zero, and no reader is helped by it.
pub(crate) const SPECK: f64 = 1e-3;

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
    /// The points tried so far, as a position uphill and a log density, which can be costly.
    seen: RefCell<Vec<(f64, f64)>>,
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
        let mut marks = distribution.landmarks();
        let lattice = lattice(distribution);
        let support = distribution.support();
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
        self.highest(self.turns_and_edges())
    }

    /// The same, but never a [speck](SPECK).
    pub(crate) fn weighty_mode(&self) -> Option<f64> {
        let (points, support) = (self.turns_and_edges(), self.distribution.support());
        let is_weighty = |index: &usize| {
            let lower = points.get(index.wrapping_sub(1)).unwrap_or(&support.lower);
            let upper = points.get(index + 1).unwrap_or(&support.upper);
            mass_between(self.distribution, *lower, *upper) >= SPECK
        };
        let weighty = (0..points.len()).filter(is_weighty);
        self.highest(weighty.map(|index| points[index]).collect())
    }

    fn turns_and_edges(&self) -> Vec<f64> {
        let Interval { lower, upper } = self.distribution.support();
        in_order(self.turns.iter().copied().chain([lower, upper]))
    }

    fn highest(&self, points: Vec<f64>) -> Option<f64> {
        let with_height = |x| (x, self.distribution.ln_density(x));
        let mut candidates = Vec::from_iter(points.into_iter().map(with_height));
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        match candidates[..] {
            [(x, _)] => Some(x),
            [(x, first), (_, second), ..] if first - second > LEVEL => Some(x),
            _ => None,
        }
    }

    /// The slopes, with infinite ends cut where only the probability `negligible` is left.
    ///
    /// Counts run to the last float instead: their densities are cheap and their quantiles dear.
    fn slopes(&self, negligible: f64) -> Vec<Slope> {
        let end = |edge: f64, tail| {
            let is_cut = edge.is_infinite() && self.lattice == Lattice::Floats;
            let end = if is_cut {
                self.distribution.tail_quantile_unchecked(tail, negligible)
            } else {
                edge
            };
            end.clamp(f64::MIN, f64::MAX)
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
            Slope {
                foot,
                top,
                seen: RefCell::default(),
            }
        };
        points.windows(2).enumerate().map(slope).collect()
    }

    /// On each slope, the first point from its foot where the log density reaches `height`.
    fn crossings(&self, slopes: &[Slope], height: f64) -> Vec<f64> {
        let ln_density = |x| self.distribution.ln_density(x);
        slopes
            .iter()
            .map(|slope| slope.crossing(ln_density, height, self.lattice))
            .collect()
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
            let piece = Interval::new(x.min(slope.top) + 0.0, x.max(slope.top) + 0.0);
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

    /// The probability of the values that are no more likely than `x`.
    pub(crate) fn mass_no_denser_than(&self, x: f64) -> f64 {
        let slopes = self.slopes(f64::MIN_POSITIVE);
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
        let mut slopes = self.slopes(1e-12 * (1.0 - level));
        let mut region = self.region_with_mass(&slopes, level);
        let is_speck = |piece: &&Interval| self.mass(&[**piece]) < SPECK * level;
        let specks = Vec::from_iter(region.iter().filter(is_speck));
        if self.lattice == Lattice::Floats && !specks.is_empty() {
            slopes.retain(|slope| !specks.iter().any(|speck| speck.contains(slope.top)));
            let feet = Vec::from_iter(slopes.iter().map(|slope| slope.foot));
            // At a high level, the other peaks may be too small without it.
            if self.mass(&self.region(&slopes, &feet)) > level {
                region = self.region_with_mass(&slopes, level);
            }
        }
        for piece in &mut region {
            *piece = [piece.lower, piece.upper].map(overflowed).into();
        }
        if region.is_empty() {
            // All of the mass is within one float of the median.
            return Ok(vec![self.distribution.interval(level)?]);
        }
        Ok(region)
    }

    /// The densest part of these `slopes` that has the mass `level`.
    fn region_with_mass(&self, slopes: &[Slope], level: f64) -> Vec<Interval> {
        // A search among counts meets each region many times, and a mass can cost a quadrature.
        let known = RefCell::new(Vec::<(Vec<Interval>, f64)>::new());
        let shortfall = |crossings: &[f64]| {
            let region = self.region(slopes, crossings);
            let mut known = known.borrow_mut();
            if let Some(&(_, shortfall)) = known.iter().find(|(seen, _)| *seen == region) {
                return shortfall;
            }
            let shortfall = snapped(level - self.mass(&region), MASS_TOLERANCE * level);
            known.push((region, shortfall));
            shortfall
        };
        let crossings = |rung: f64| self.crossings(slopes, rung * LEVEL);
        // A region of exactly the right mass counts as wide enough.
        let too_high = |rung| shortfall(&crossings(rung)).next_down();

        let typical = self.distribution.ln_density(self.distribution.median());
        let start = if typical.is_finite() { typical } else { 0.0 };
        let widen = |sign: f64| {
            let mut rungs =
                (0..12).map(|power| ((start + sign * 4_f64.powi(power)) / LEVEL).round());
            rungs
                .find(|&rung| sign * too_high(rung) > 0.0)
                .unwrap_or(sign * f64::MAX)
        };
        let (low, high) = bracket_root(too_high, widen(-1.0), widen(1.0), Lattice::Integers);

        // The ends slide between the regions at two neighbouring heights, which are far apart
        // where the density is flat.
        let (wide, narrow) = (crossings(low), crossings(high));
        let slid = |share: f64| -> Vec<f64> {
            let slide = |(&wide, &narrow)| lerp(wide, narrow, share);
            wide.iter().zip(&narrow).map(slide).collect()
        };
        // The offset keeps the search from resolving shares near zero to 300 digits.
        let (share, _) = bracket_root(|x| shortfall(&slid(x - 1.0)), 1.0, 2.0, Lattice::Floats);
        let mut region = self.region(slopes, &slid(share - 1.0));
        region.retain(|&piece| self.mass(&[piece]) > 0.0);
        region
    }
}

impl Slope {
    /// Where the log density reaches `height`: at the top if it never does, or one count past it.
    fn crossing(&self, ln_density: impl Fn(f64) -> f64, height: f64, lattice: Lattice) -> f64 {
        let uphill = self.uphill();
        let (foot, top) = (uphill * self.foot, uphill * self.top);
        let mut seen = self.seen.borrow_mut();
        let high = seen
            .iter()
            .filter(|point| point.1 >= height)
            .fold(top, |x, point| x.min(point.0));
        let low = seen
            .iter()
            .filter(|point| point.0 < high)
            .fold(foot, |x, point| x.max(point.0));
        let mut excess = |x: f64| {
            let index = seen
                .iter()
                .position(|point| point.0 == x)
                .unwrap_or_else(|| {
                    seen.push((x, ln_density(uphill * x)));
                    seen.len() - 1
                });
            snapped(seen[index].1 - height, 0.01 * LEVEL)
        };
        let (_, x) = bracket_root(&mut excess, low, high, lattice);
        let is_past = lattice == Lattice::Integers && excess(x) < 0.0;
        uphill * (x + f64::from(is_past))
    }

    fn uphill(&self) -> f64 {
        if self.top >= self.foot { 1.0 } else { -1.0 }
    }
}

/// Zero for a `value` within `tolerance` of it, so that a search does not chase rounding.
fn snapped(value: f64, tolerance: f64) -> f64 {
    if value.abs() <= tolerance { 0.0 } else { value }
}

fn lerp(from: f64, to: f64, share: f64) -> f64 {
    ((1.0 - share) * from + share * to).clamp(from.min(to), from.max(to))
}
