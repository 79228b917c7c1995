//! The integral of two densities along a line, from which a difference or a ratio is tabulated.
//!
//! It is the trapezoid rule on an axis that is stretched about both distributions at once. So two
//! narrow peaks that are far apart take few more nodes than one.

use std::cell::Cell;

use crate::error::{Error, ErrorKind, Result};
use crate::tabulated::axis::Opening;
use crate::univariate::{Interval, Univariate};

/// The normal scores of the quantiles that place the nodes.
const SCORES: [f64; 5] = [-3.09, -1.036, 0.0, 1.036, 3.09];

/// The first step is halved this many times at most.
const HALVINGS: u32 = 6;

/// The nodes go this many first steps each way at most.
const FURTHEST: i32 = 600;

/// On a logarithmic scale, a density can bend within about this distance however wide it is.
const WIDEST: f64 = 1.0;

/// After this many nodes in all, a table would cost more than it saves.
const MOST_NODES: usize = 600_000;

/// Nearer than this to zero, a density is taken to be a power.
const SMALLEST: f64 = 1e-280;

/// One of the two distributions.
pub(super) struct Operand<'a> {
    distribution: &'a dyn Univariate,
    support: Interval,
    /// That of its distance from a finite upper end, where floats are coarse.
    mirror: Option<Box<dyn Univariate>>,
    /// At the `SCORES`.
    pub(super) quantiles: [f64; 5],
    /// For how many sds its density falls as a normal one does, before it turns into a power.
    reach: f64,
    /// Its log density at `SMALLEST`, and the power there, if it has mass that far down.
    pole: Option<[f64; 2]>,
    /// Whether a shrinking prior has left it a spike at zero.
    has_spike: bool,
}

impl<'a> Operand<'a> {
    /// `None` if it has mass beyond the largest float.
    pub(super) fn new(distribution: &'a dyn Univariate) -> Option<Self> {
        let support = distribution.support();
        let (far, bulk) = (
            distribution.interval(0.998).ok()?,
            distribution.interval(0.7).ok()?,
        );
        let median = distribution.median();
        let quantiles = [far.lower, bulk.lower, median, bulk.upper, far.upper];
        let opened = quantiles.map(|x| Opening(support).open(x));
        let reach = 11.0 * (opened[3] - opened[1]) / (opened[4] - opened[0]);
        let is_vast = far.upper > 1e3 * bulk.upper.abs();
        if is_vast && distribution.survival(SMALLEST.recip()) > 1e-10 {
            return None;
        }
        let pole = (support.lower == 0.0 && far.lower < 1e-30).then(|| {
            let [near, far] = [1.0, 10_f64.exp()].map(|x| distribution.ln_density(x * SMALLEST));
            [near, (far - near) / 10.0]
        });
        let has_spike = support == Interval::REAL && far.contains(0.0) && {
            let step = 1e-3 * bulk.width();
            let [left, middle, right] = [-step, 0.0, step].map(|x| distribution.ln_density(x));
            2.0 * middle - left - right > 2e-4
        };
        Some(Self {
            pole,
            has_spike,
            distribution,
            support,
            mirror: (support.upper.is_finite())
                .then(|| distribution.subtracted_from(support.upper))
                .flatten(),
            quantiles,
            reach: if reach > 0.5 { reach.min(4.0) } else { 0.5 },
        })
    }

    /// The log density at `x`, which is `rest` below the upper end.
    fn ln_density(&self, x: f64, rest: f64) -> f64 {
        match &self.mirror {
            Some(mirror) if rest < 1e-3 * x => mirror.ln_density(rest),
            _ => self.distribution.ln_density(x),
        }
    }

    pub(super) fn has_spike(&self) -> bool {
        self.has_spike
    }

    /// The log density at a value that is known by its logarithm, if that is too small for floats.
    fn ln_density_by_pole(&self, ln_value: f64) -> Option<f64> {
        let [height, power] = self.pole?;
        (ln_value < SMALLEST.ln()).then(|| height + power * (ln_value - SMALLEST.ln()))
    }

    /// Where it bends most, if it is on the whole line.
    fn own_feature(&self) -> Feature {
        let sd = 0.5 * (self.quantiles[3] - self.quantiles[1]) / SCORES[3];
        match self.has_spike {
            true => Feature {
                centre: 0.0,
                sd,
                scale: 1e-7 * sd,
            },
            false => self.feature(self.quantiles[2], sd),
        }
    }

    /// Whether its mass is spread over many powers of ten toward the lower end.
    fn has_pole(&self) -> bool {
        let [far, _, median, ..] = self.quantiles.map(|x| x - self.support.lower);
        far < 1e-4 * median
    }

    fn feature(&self, centre: f64, sd: f64) -> Feature {
        Feature {
            centre,
            sd,
            scale: self.reach * sd,
        }
    }

    /// Where it bends most on a stretch of the line, on which it starts at `start` and moves at `speed`.
    fn feature_on(&self, start: f64, speed: f64, length: f64) -> Feature {
        let open = |distance: f64| (distance / (1.0 - distance / length)).ln();
        let opened = self.quantiles.map(|x| open((x - start) / speed));
        let sd = |i: usize| (opened[i + 1] - opened[i]) / (SCORES[i + 1] - SCORES[i]);
        let is_inside = |i: &usize| sd(*i).is_finite() && sd(*i) > 0.0;
        if [1, 2].iter().all(is_inside) && sd(1).max(sd(2)) < WIDEST {
            return self.feature(opened[2], sd(1).min(sd(2)));
        }
        let steepest = (0..4)
            .filter(is_inside)
            .min_by(|&a, &b| sd(a).total_cmp(&sd(b)));
        if let Some(i) = steepest {
            // A very wide density is steepest at an outer end, where it is cut off.
            let middle = opened[i].midpoint(opened[i + 1]);
            let centre = match i {
                0 => middle.min(opened[0] + 2.0 * WIDEST),
                3 => middle.max(opened[4] - 2.0 * WIDEST),
                _ => middle,
            };
            return self.feature(centre, sd(i).min(WIDEST));
        }
        // Only its tail is on the stretch, and falls away from one end.
        let depth = ((self.quantiles[4] - self.quantiles[2]) / speed).min(0.5 * length);
        Feature::knee(match self.quantiles[2] > start && length.is_finite() {
            true => 2.0 * length.ln() - depth.ln(),
            false => depth.ln(),
        })
    }
}

/// A place that needs close nodes.
#[derive(Clone, Copy)]
struct Feature {
    centre: f64,
    sd: f64,
    /// The nodes are evenly spaced for about this far, and then spread out.
    scale: f64,
}

impl Feature {
    /// Where one power law gives way to another.
    fn knee(centre: f64) -> Self {
        Self {
            centre,
            sd: WIDEST,
            scale: 2.5 * WIDEST,
        }
    }
}

/// The density of a difference or a ratio.
pub(super) struct Convolution<'a> {
    /// Either both have a finite lower end, or it is a difference of two on the whole line.
    operands: [Operand<'a>; 2],
    /// The sign of the second less the first, or `None` for the second over the first.
    sign: Option<f64>,
    nodes: Cell<usize>,
}

impl<'a> Convolution<'a> {
    /// Of `sign` times the second operand less the first.
    pub(super) fn difference(operands: [Operand<'a>; 2], sign: f64) -> Self {
        Self {
            sign: Some(sign),
            ..Self::ratio(operands)
        }
    }

    /// Of the second operand over the first.
    pub(super) fn ratio(operands: [Operand<'a>; 2]) -> Self {
        Self {
            operands,
            sign: None,
            nodes: Cell::new(0),
        }
    }

    /// The step is halved until that makes no more than this relative `change`. On a smooth integrand,
    /// the error is then about its square.
    pub(super) fn ln_density(&self, x: f64, change: f64) -> Result<f64> {
        if self.nodes.get() > MOST_NODES {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "it is too rough for a table",
            ));
        }
        let [first, second] = self.operands.each_ref().map(|operand| operand.quantiles);
        let (slope, shift, length) = match self.sign {
            Some(sign) => {
                let distance = (sign * x - (second[2] - first[2])).abs();
                (1.0, sign * x, distance + second[3] - second[1])
            }
            None => (x, 0.0, x),
        };
        let rule = Rule {
            change,
            slight: 1e-8 / length,
            nodes: &self.nodes,
        };
        let line = Line {
            slope,
            shift,
            is_ratio: self.sign.is_none(),
        };
        Ok(match self.operands[0].support == Interval::REAL {
            true => ln_integral_on_whole_line(&self.operands, shift, rule),
            false => ln_integral(&self.operands, line, rule),
        })
    }
}

/// The second value is `slope` times the first, plus `shift`.
#[derive(Clone, Copy)]
struct Line {
    slope: f64,
    shift: f64,
    /// Whether the integrand is multiplied by the first value, as that of a ratio is.
    is_ratio: bool,
}

/// When the trapezoid rule has settled, and where it counts its nodes.
#[derive(Clone, Copy)]
struct Rule<'a> {
    change: f64,
    /// An integral below this holds little probability, and may be rougher.
    slight: f64,
    nodes: &'a Cell<usize>,
}

/// ln ∫ f(x) g(x + shift) dx, for the densities f and g of two operands.
fn ln_integral_on_whole_line(
    [first, second]: &[Operand<'_>; 2],
    shift: f64,
    rule: Rule<'_>,
) -> f64 {
    let mut features = [first.own_feature(), second.own_feature()];
    let centres = features.map(|feature| feature.centre);
    features[1].centre -= shift;
    // Each is read from its own centre, so that no shift is too large for floats to resolve it.
    trapezoid(features, rule, |offsets| {
        let of_first = first.distribution.ln_density(centres[0] + offsets[0]);
        let of_second = second.distribution.ln_density(centres[1] + offsets[1]);
        (of_first + of_second, 1.0)
    })
}

/// ln ∫ f(x) g(slope · x + shift) dx, where both have a lower end.
fn ln_integral([first, second]: &[Operand<'_>; 2], line: Line, rule: Rule<'_>) -> f64 {
    let Line { slope, shift, .. } = line;
    // The two values where the line enters both supports, and their room where it leaves one.
    let (lower, upper) = (first.support, second.support);
    let starts = match slope * lower.lower + shift {
        image if image >= upper.lower => [lower.lower, image],
        _ => [(upper.lower - shift) / slope, upper.lower],
    };
    let length = (lower.upper - starts[0]).min((upper.upper - starts[1]) / slope);
    if length.is_nan() || length <= 0.0 {
        return f64::NEG_INFINITY;
    }
    let room = (upper.upper - slope * lower.upper) - shift;
    let rests = [(-room / slope).max(0.0), room.max(0.0)];

    let mut features = [
        first.feature_on(starts[0], 1.0, length),
        second.feature_on(starts[1], slope, length),
    ];
    // Two poles have much of their product where the one is as small as the gap between them.
    let gap = (starts[0] - lower.lower) + (starts[1] - upper.lower);
    if gap > 0.0 && first.has_pole() && second.has_pole() {
        features.sort_by(|a, b| a.centre.total_cmp(&b.centre));
        if gap.ln() < features[0].centre - 2.0 * WIDEST {
            features[1] = Feature::knee(gap.ln());
        }
    }
    let (inverse_length, ln_slope) = (length.recip(), slope.ln());
    trapezoid(features, rule, |[offset, _]| {
        let ln_odds = features[0].centre + offset;
        let odds = ln_odds.exp();
        let left = (1.0 + odds * inverse_length).recip();
        let (gone, rest) = (odds * left, length * left);
        let x = starts[0] + gone;
        let y = match gone < SMALLEST {
            true => starts[1] + (ln_odds + ln_slope).exp() * left,
            false => starts[1] + slope * gone,
        };
        let of_first = (first
            .ln_density_by_pole(ln_odds)
            .filter(|_| starts[0] == 0.0))
        .unwrap_or_else(|| first.ln_density(x, rests[0] + rest));
        let of_second = (second
            .ln_density_by_pole(ln_odds + ln_slope)
            .filter(|_| starts[1] == 0.0))
        .unwrap_or_else(|| second.ln_density(y, rests[1] + slope * rest));
        // The size of the Jacobian goes in the logarithm, where it cannot overflow.
        match line.is_ratio {
            true if starts[0] == 0.0 => (of_first + of_second + 2.0 * ln_odds, left.powi(3)),
            true => (of_first + of_second + ln_odds, x * left * left),
            false => (of_first + of_second + ln_odds, left * left),
        }
    })
}

/// The axis s = asinh(a / scale₁) + asinh(b / scale₂), where a and b are the offsets from two features.
struct Axis {
    /// The lengths here are multiples of the first feature's scale.
    unit: f64,
    distance: f64,
    second_scale: f64,
}

impl Axis {
    fn new([first, second]: [Feature; 2]) -> Self {
        Self {
            unit: first.scale,
            distance: (second.centre - first.centre) / first.scale,
            second_scale: second.scale / first.scale,
        }
    }

    /// The s of each feature's centre.
    fn centres(&self) -> [f64; 2] {
        [-self.distance / self.second_scale, self.distance].map(f64::asinh)
    }

    /// The offsets at `s`, and how many units they move for a step of 1 in it.
    fn at(&self, s: f64) -> ([f64; 2], f64) {
        // The exponential of the first asinh is the root of a quadratic.
        let (whole, distance, scale) = (s.exp(), self.distance, self.second_scale);
        let inverse = whole.recip();
        let (rising, falling) = (1.0 + scale * whole, 1.0 + scale * inverse);
        let root = (distance * distance + rising * falling).sqrt();
        let first = match distance >= 0.0 {
            true => (root + distance) / falling,
            false => rising / (root - distance),
        };
        let first = [first, first.recip()];
        let second = [scale * whole * first[1], scale * inverse * first[0]];
        let [a, b] = [first, second].map(|[up, down]| 0.5 * (up + down));
        let offsets = [first, second].map(|[up, down]| 0.5 * self.unit * (up - down));
        (offsets, a * b / (a + b))
    }
}

/// A sum of terms that are given by a logarithm and a factor, as a multiple of exp(`ln_unit`).
struct Sum {
    ln_unit: f64,
    total: f64,
    /// The first terms, each with its place.
    first_terms: Vec<(i32, f64)>,
}

impl Sum {
    /// Adds a term, and returns it in the present unit.
    fn add(&mut self, (ln_height, factor): (f64, f64)) -> f64 {
        // A node can round on to an integrable pole, or leave the range of floats.
        if !(ln_height.is_finite() && factor.is_finite()) {
            return 0.0;
        }
        if ln_height > self.ln_unit + 200.0 {
            let shrinkage = (self.ln_unit - ln_height).exp();
            self.first_terms
                .iter_mut()
                .for_each(|term| term.1 *= shrinkage);
            (self.ln_unit, self.total) = (ln_height, self.total * shrinkage);
        }
        let term = factor * (ln_height - self.ln_unit).exp();
        self.total += term;
        term
    }
}

/// ln of the integral over the whole line. The `integrand` takes the offsets from the `features`, and
/// gives a logarithm and a factor.
fn trapezoid(
    features: [Feature; 2],
    rule: Rule<'_>,
    integrand: impl Fn([f64; 2]) -> (f64, f64),
) -> f64 {
    let axis = Axis::new(features);
    let term = |s: f64| {
        rule.nodes.set(rule.nodes.get() + 1);
        let (offsets, speed) = axis.at(s);
        let (ln_height, factor) = integrand(offsets);
        (ln_height, factor * speed)
    };
    let centres = axis.centres();
    let start = centres[usize::from(features[1].sd < features[0].sd)];
    let sd = features[0].sd / (features[0].sd / features[1].sd).hypot(1.0);
    let step = (1.15 * sd / (axis.unit * axis.at(start).1)).clamp(0.15, 0.6);
    if step.is_nan() {
        return f64::NEG_INFINITY;
    }

    let negligible = (0.1 * rule.change.powi(2)).max(1e-13);
    let mut sum = Sum {
        ln_unit: f64::NEG_INFINITY,
        total: 0.0,
        first_terms: Vec::with_capacity(64),
    };
    for (from, direction) in [(-1, -1), (0, 1)] {
        sum.first_terms.reverse();
        for index in (0..FURTHEST).map(|steps| from + direction * steps) {
            let s = start + step * f64::from(index);
            let last = sum.add(term(s));
            sum.first_terms.push((index, last));
            let is_past = |centre: &f64| f64::from(direction) * (s - centre) > 0.0;
            if last <= negligible * sum.total && centres.iter().all(is_past) {
                break;
            }
        }
    }
    let holds_mass = |pair: &&[(i32, f64)]| pair[0].1.max(pair[1].1) > negligible * sum.total;
    let gaps = sum.first_terms.windows(2).filter(holds_mass);
    let gaps = Vec::from_iter(gaps.map(|pair| f64::from(pair[0].0)));

    let ln_found = |sum: &Sum, parts: u32| {
        sum.ln_unit + (sum.total * step / f64::from(parts)).ln() + axis.unit.ln()
    };
    let mut found = ln_found(&sum, 1);
    for halving in 1..=HALVINGS {
        let parts = 1 << halving;
        for gap in &gaps {
            for part in (1..parts).step_by(2) {
                sum.add(term(
                    start + step * (gap + f64::from(part) / f64::from(parts)),
                ));
            }
        }
        let before = std::mem::replace(&mut found, ln_found(&sum, parts));
        // A table's far tail has kinks, on which no rule settles quickly.
        let slightness = rule.slight * (-found).exp();
        let allowance = if halving < 3 { 1.0 } else { 1.0 + slightness };
        if (found - before).abs() <= allowance * rule.change || slightness > 1e25 {
            break;
        }
    }
    found
}
