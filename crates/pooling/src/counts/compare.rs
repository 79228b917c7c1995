//! Two groups' difference and ratio: convolved given each population, and then mixed.
//!
//! The chance of complete pooling puts a pole where the two are equal, so each side of it has a
//! table of its own.

use std::sync::LazyLock;

use conjugate_distributions::{Interval, Link, Mixture, Tabulated, Univariate};

use super::Counts;
use super::law::{Data, Law, softplus};
use crate::fitted::Comparison;
use crate::{Error, ErrorKind, Result};

/// The probability that a table, or a slice's nodes, may misplace.
const TOLERANCE: f64 = 3e-6;

/// Two nearly normal beliefs this many sds from meeting a line never do.
const NEVER: f64 = 12.0;

/// Up to this count, a density's textbook form keeps nine digits. It needs far fewer logarithms.
const MOST_PLAIN: f64 = 1e5;

/// A product of two numbers whose logarithms are within this is still a float.
const PLAIN_RANGE: f64 = 300.0;

/// One group's belief given one population, with what every point needs of it.
#[derive(Clone, Copy)]
struct Given<L> {
    belief: L,
    ln_peak: f64,
    /// The textbook form of its density, unless that would lose digits.
    plain: Option<[f64; 3]>,
    /// These two say where the density bends, which for a count near zero is far above its mean.
    mean: f64,
    sd: f64,
}

/// A weight, and the two groups' beliefs.
type Node<L> = (f64, [Given<L>; 2]);

/// The upper group's value is slope · x + shift when the lower's is x.
///
/// Groups without events can be thousands of powers of ten apart, so it is kept in logarithms.
#[derive(Clone, Copy)]
struct Line {
    ln_slope: f64,
    ln_shift: f64,
    /// ln(1 − shift) for proportions, and zero for rates.
    ln_room: f64,
    /// For a ratio, ln of how fast ln slope moves with the table's own variable.
    ln_speed: f64,
}

impl Line {
    const LEVEL: Self = Self {
        ln_slope: 0.0,
        ln_shift: f64::NEG_INFINITY,
        ln_room: 0.0,
        ln_speed: 0.0,
    };

    /// The difference whose link is `w`.
    fn difference<L: Law>(w: f64) -> Self {
        let ln_room = if L::LINK == Link::Logit {
            -softplus(w)
        } else {
            0.0
        };
        Self {
            ln_shift: w + ln_room,
            ln_room,
            ..Self::LEVEL
        }
    }

    /// The ratio 1 + exp(`w`).
    fn ratio(w: f64) -> Self {
        Self {
            ln_slope: softplus(w),
            ln_speed: -softplus(-w),
            ..Self::LEVEL
        }
    }

    fn slope_and_shift(self) -> (f64, f64) {
        (
            self.ln_slope.min(300.0).exp(),
            self.ln_shift.min(300.0).exp(),
        )
    }
}

impl<L: Law> Given<L> {
    fn new(belief: L) -> Self {
        let added = belief.exponents().map(|count| (0.5 - count).max(0.0));
        let (mean, variance) = belief.updated(added).moments();
        Self {
            belief,
            ln_peak: belief.ln_peak(),
            plain: (belief
                .exponents()
                .iter()
                .all(|&count| count < MOST_PLAIN || count.is_infinite())
                && belief.centre().abs() < PLAIN_RANGE)
                .then(|| belief.textbook_form()),
            mean: mean.min(1e100),
            sd: variance.sqrt().min(1e100),
        }
    }

    /// The log density of the value's link.
    fn ln_density(&self, link: f64) -> f64 {
        self.ln_peak - self.belief.fall(link)
    }

    fn is_nearly_normal(&self) -> bool {
        self.belief.exponents().iter().all(|&count| count > 20.0)
    }
}

/// How many sds the upper belief is above the line, if that is a fair guide.
fn distance<L: Law>(upper: &Given<L>, lower: &Given<L>, line: Line) -> f64 {
    if !(upper.is_nearly_normal() && lower.is_nearly_normal()) {
        return 0.0;
    }
    let (slope, shift) = line.slope_and_shift();
    (upper.mean - slope * lower.mean - shift) / upper.sd.hypot(slope * lower.sd)
}

/// The density of the table's own variable on this `line`.
fn convolved<L: Law>(upper: &Given<L>, lower: &Given<L>, line: Line) -> f64 {
    if distance(upper, lower, line).abs() > NEVER {
        return 0.0;
    }
    let Line {
        ln_slope,
        ln_shift,
        ln_room,
        ln_speed,
    } = line;
    let (is_bounded, is_ratio) = (L::LINK == Link::Logit, ln_shift == f64::NEG_INFINITY);
    // x is its reach times the logistic of z, or else times e^z.
    let ln_reach = ln_room - ln_slope;
    let ln_unreached = if is_ratio { ln_speed } else { ln_shift };
    let ln_sum = |a: f64, b: f64| a.max(b) + (-(a - b).abs()).exp().ln_1p();
    let careful = |z: f64| {
        let ln_left = if is_bounded { -softplus(z) } else { 0.0 };
        let ln_x = ln_reach + z + ln_left;
        let ln_rest = if is_bounded {
            ln_sum(ln_unreached, ln_reach + ln_left)
        } else {
            0.0
        };
        let ln_y = if is_ratio {
            z + ln_left
        } else {
            ln_sum(ln_x, ln_shift)
        };
        // The upper value's distance from 1 cancels out of the Jacobian. It must do so on paper,
        // since beside a pole at 1 its logarithm dwarfs every other term.
        let ln_jacobian = match is_ratio {
            true => ln_speed - ln_rest,
            false => ln_shift - ln_y - ln_rest,
        };
        let links = [ln_x - ln_rest, ln_y - (ln_room + ln_left)];
        (lower.ln_density(links[0]) + upper.ln_density(links[1]) + ln_jacobian).exp()
    };

    // The same integrand, where nothing is so far out that it must be kept in logarithms.
    let is_in_range = [ln_reach, ln_unreached]
        .iter()
        .all(|ln| ln.abs() < PLAIN_RANGE);
    let forms = lower.plain.zip(upper.plain).filter(|_| is_in_range);
    let (reach, unreached) = (ln_reach.exp(), ln_unreached.exp());
    let integrand = |z: f64| {
        let Some((of_lower, of_upper)) = forms.filter(|_| z.abs() < PLAIN_RANGE) else {
            return careful(z);
        };
        let odds = z.exp();
        let (left, ln_left) = match is_bounded {
            true => ((1.0 + odds).recip(), -(1.0 + odds).ln()),
            false => (1.0, 0.0),
        };
        let (x, ln_x) = (reach * odds * left, ln_reach + z + ln_left);
        let (y, ln_y, ln_jacobian) = match is_ratio {
            true => (odds * left, z + ln_left, ln_speed),
            false => {
                let ln_y = (x + unreached).ln();
                (x + unreached, ln_y, ln_shift - ln_y)
            }
        };
        let (seconds, ln_rest) = match is_bounded {
            true => {
                let ln_rest = (unreached + reach * left).ln();
                ([ln_rest, ln_room + ln_left], ln_rest)
            }
            false => ([x, y], 0.0),
        };
        let ln_density = |[constant, a, b]: [f64; 3], ln_value: f64, second: f64| {
            constant + a * ln_value + b * second
        };
        (ln_density(of_lower, ln_x, seconds[0])
            + ln_density(of_upper, ln_y, seconds[1])
            + ln_jacobian
            - ln_rest)
            .exp()
    };

    // Start where two normal beliefs would meet the line, in the upper one's units.
    let (slope, shift) = line.slope_and_shift();
    let (own, sd) = (slope * lower.mean, slope * lower.sd);
    let share = (sd / sd.hypot(upper.sd)).powi(2);
    let width = sd.min(upper.sd) / (sd.min(upper.sd) / sd.max(upper.sd)).hypot(1.0);
    let start = ((1.0 - share) * own + share * (upper.mean - shift)).max(0.5 * width);
    let (mut centre, stretch) = if is_bounded {
        let room = ln_room.exp().max(1e-200);
        let start = (start / room).min(1.0 - 0.5 * (width / room).clamp(1e-15, 1.0));
        (Link::Logit.apply(start), room * start * (1.0 - start))
    } else {
        (start.ln(), start)
    };
    let exponent = upper.belief.exponents()[0] + lower.belief.exponents()[0];
    if !is_ratio && (ln_shift - width.ln()) * exponent.min(1.0) < -70.0 {
        return 0.0;
    }
    // Two poles at zero meet where x is as small as the difference.
    if !is_ratio && exponent < 1.0 {
        centre = centre.min(ln_shift - ln_room);
    }
    trapezoid(integrand, centre, 3.0 * (width / stretch).min(1.0))
}

/// The trapezoid rule goes so many of its first steps each way, and halves them so many times at most.
const FURTHEST: i32 = 80;
const HALVINGS: i32 = 5;
const FINEST_STEP: f64 = 1.0 / 64.0;

/// The integral over the whole line by the trapezoid rule in t, where z = centre + scale · sinh t.
fn trapezoid(f: impl Fn(f64) -> f64, centre: f64, scale: f64) -> f64 {
    // Every t is a whole number of the finest steps, so its sinh and cosh are looked up.
    static HYPERBOLIC: LazyLock<Vec<[f64; 2]>> = LazyLock::new(|| {
        let all = (0..=FURTHEST << HALVINGS).map(|index| f64::from(index) * FINEST_STEP);
        all.map(|t| [t.sinh(), t.cosh()]).collect()
    });
    let hyperbolic = &HYPERBOLIC[..];
    let term = |t: f64| {
        let [sinh, cosh] = hyperbolic[(t.abs() / FINEST_STEP) as usize];
        f(centre + scale * sinh.copysign(t)) * scale * cosh
    };
    let (mut step, mut sum) = (FINEST_STEP * f64::from(1 << HALVINGS), term(0.0));
    let mut ends = [0_i32; 2];
    for (end, sign) in ends.iter_mut().zip([-1, 1]) {
        let mut last = f64::INFINITY;
        while last > 1e-8 * sum && end.abs() < FURTHEST {
            *end += sign;
            last = term(step * f64::from(*end));
            sum += last;
        }
    }
    for _ in 0..HALVINGS {
        let between: f64 = (ends[0]..ends[1])
            .map(|i| term(step * (f64::from(i) + 0.5)))
            .sum();
        let is_settled = (between - sum).abs() <= 2e-3 * sum;
        (step, sum, ends) = (0.5 * step, sum + between, ends.map(|end| 2 * end));
        if is_settled {
            break;
        }
    }
    Some(step * sum)
        .filter(|total| total.is_finite())
        .unwrap_or(0.0)
}

/// The mixture of a table on each side of equality, the first for the first group being greater.
fn two_sided<L: Law>(
    nodes: &[Node<L>],
    supports: [Interval; 2],
    line: fn(f64) -> Line,
    hint: impl Fn(f64, [&Given<L>; 2]) -> f64,
) -> Result<Mixture<Tabulated>> {
    let mut sides = Vec::new();
    for (side, sign) in [(0, 1.0), (1, -1.0)] {
        let pairs = nodes
            .iter()
            .map(|(weight, both)| (*weight, &both[side], &both[1 - side]));
        let pairs: Vec<_> = pairs
            .filter(|(_, a, b)| distance(a, b, Line::LEVEL) > -0.6 * NEVER)
            .collect();
        let Some(&(_, a, b)) = pairs.iter().max_by(|a, b| a.0.total_cmp(&b.0)) else {
            continue;
        };
        let gap = |z: f64| (a.mean - b.mean).max(0.0) + z * a.sd.hypot(b.sd);
        let hints = [0.1, 1.0].map(|z| sign * hint(gap(z), [a, b]));
        let ln_density = |u: f64| {
            let line = line(sign * u);
            let term = |&(weight, a, b): &(f64, _, _)| weight * convolved(a, b, line);
            pairs.iter().map(term).sum::<f64>().ln()
        };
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
                (
                    2.0 * outer * inner,
                    data.map(|own| Given::new(population.updated(own))),
                )
            }));
        }
        nodes.retain(|node| node.0 > 1e-3 * TOLERANCE);

        let top = L::SUPPORT.upper;
        let mirrored = |&(weight, [a, b]): &Node<L>| {
            Some((
                weight,
                [b.belief.mirrored()?, a.belief.mirrored()?].map(Given::new),
            ))
        };
        // Floats are finer near zero than near one.
        let mean: f64 = nodes
            .iter()
            .map(|(weight, [a, b])| weight * a.mean.midpoint(b.mean))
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
