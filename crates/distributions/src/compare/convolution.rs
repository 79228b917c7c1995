//! The integral of two densities along a line, from which a difference or a ratio is tabulated.

use std::array::from_fn;

use super::trapezoid::{Effort, Feature, LANES, Lanes, Rule, trapezoid};
use crate::error::{Error, ErrorKind, Result};
use crate::tabulated::axis::Opening;
use crate::univariate::shape::Shape;
use crate::univariate::{Interval, Univariate};

/// The normal scores of the quantiles that place the nodes.
const SCORES: [f64; 5] = [-3.09, -1.036, 0.0, 1.036, 3.09];

/// On a logarithmic scale, a density can bend within about this distance however wide it is.
const WIDEST: f64 = 1.0;

/// Nearer than this to zero, a density is taken to be a power.
const SMALLEST: f64 = 1e-280;

/// No quantile that places the nodes is above this.
const LARGEST: f64 = 1e250;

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
    /// `None` if it has much mass beyond the largest float.
    pub(super) fn new(distribution: &'a dyn Univariate) -> Option<Self> {
        let support = distribution.support();
        let (far, bulk) = (
            distribution.interval(0.998).ok()?,
            distribution.interval(0.7).ok()?,
        );
        let median = distribution.median();
        if bulk.upper > LARGEST {
            return None;
        }
        let quantiles = [
            far.lower,
            bulk.lower,
            median,
            bulk.upper,
            far.upper.min(LARGEST),
        ];
        let opened = quantiles.map(|x| Opening(support).open(x));
        let reach = 13.5 * (opened[3] - opened[1]) / (opened[4] - opened[0]);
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
            reach: if reach > 0.5 { reach.min(5.0) } else { 0.5 },
        })
    }

    /// The log density at each of the `points`, which are `rests` below the upper end. If the line starts at
    /// zero, their `logarithms` serve where they are too small for floats.
    fn ln_densities(&self, points: Lanes, rests: Lanes, logarithms: Option<Lanes>) -> Lanes {
        let by_pole = |lane: usize| {
            let ([height, power], depth) = (self.pole?, logarithms?[lane] - SMALLEST.ln());
            (depth < 0.0).then_some(height + power * depth)
        };
        let mirror = |lane: usize| {
            self.mirror
                .as_ref()
                .filter(|_| rests[lane] < 1e-3 * points[lane])
        };
        if (0..LANES).all(|lane| by_pole(lane).is_none() && mirror(lane).is_none()) {
            return self.distribution.ln_densities(points);
        }
        from_fn(|lane| match (by_pole(lane), mirror(lane)) {
            (Some(height), _) => height,
            (None, Some(mirror)) => mirror.ln_density(rests[lane]),
            (None, None) => self.distribution.ln_density(points[lane]),
        })
    }

    /// Those away from its ends.
    fn peaks(&self) -> Vec<f64> {
        let turns = Shape::scan(self.distribution, 1).into_turns();
        let height = |x: f64| self.distribution.ln_density(x);
        let starts_low = matches!(turns[..], [first, second, ..] if height(first) < height(second));
        turns
            .into_iter()
            .skip(usize::from(starts_low))
            .step_by(2)
            .collect()
    }

    pub(super) fn has_spike(&self) -> bool {
        self.has_spike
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
        }
    }

    /// The values at which a peak of the one density meets a peak of the other, if either has several.
    /// Only there can a narrow peak stand apart from the rest.
    pub(super) fn meetings_of_peaks(&self) -> Vec<f64> {
        let [first, second] = self.operands.each_ref().map(Operand::peaks);
        if first.len().max(second.len()) < 2 {
            return Vec::new();
        }
        let meeting = |a: f64, b: f64| self.sign.map_or(b / a, |sign| sign * (b - a));
        let of_one = |&a: &f64| second.iter().map(move |&b| meeting(a, b));
        first.iter().flat_map(of_one).collect()
    }

    pub(super) fn ln_density(&self, x: f64, effort: &Effort) -> Result<f64> {
        if effort.is_spent() {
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
            effort,
            slight: 1e-8 / length,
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
        let of_first = first
            .distribution
            .ln_densities(offsets[0].map(|x| centres[0] + x));
        let of_second = second
            .distribution
            .ln_densities(offsets[1].map(|x| centres[1] + x));
        from_fn(|lane| (of_first[lane] + of_second[lane], 1.0))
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
    trapezoid(features, rule, |offsets| {
        let ln_odds = offsets[0].map(|offset| features[0].centre + offset);
        let odds = ln_odds.map(f64::exp);
        let left = odds.map(|odds| (1.0 + odds * inverse_length).recip());
        let (rest, ln_gone) = (
            left.map(|left| length * left),
            ln_odds.map(|ln| ln + ln_slope),
        );
        let x: Lanes = from_fn(|lane| starts[0] + odds[lane] * left[lane]);
        let y: Lanes = from_fn(|lane| match odds[lane] * left[lane] {
            gone if gone < SMALLEST => starts[1] + ln_gone[lane].exp() * left[lane],
            gone => starts[1] + slope * gone,
        });
        let of_first = first.ln_densities(
            x,
            rest.map(|rest| rests[0] + rest),
            (starts[0] == 0.0).then_some(ln_odds),
        );
        let of_second = second.ln_densities(
            y,
            rest.map(|rest| rests[1] + slope * rest),
            (starts[1] == 0.0).then_some(ln_gone),
        );
        from_fn(|lane| {
            // The size of the Jacobian goes in the logarithm, where it cannot overflow.
            let (ln_term, left) = (of_first[lane] + of_second[lane] + ln_odds[lane], left[lane]);
            match line.is_ratio {
                true if starts[0] == 0.0 => (ln_term + ln_odds[lane], left.powi(3)),
                true => (ln_term, x[lane] * left * left),
                false => (ln_term, left * left),
            }
        })
    })
}
