//! Pairs of beliefs that are alike, integrated along a line on the same nodes.
//!
//! A node's logarithms cost far more than one more pair's density there, so they are shared.

use std::sync::LazyLock;

use conjugate_distributions::Link;

use super::line::Line;
use crate::counts::law::{Densities, Law};

/// Up to this count, a density's textbook form keeps nine digits.
const MOST_PLAIN: f64 = 1e6;

/// A product of two numbers whose logarithms are within this is still a float.
const PLAIN_RANGE: f64 = 300.0;

/// A belief shares another's nodes if it is within so many sds, and its own sd within this factor.
const FURTHEST_SDS: f64 = 2.5;
const WIDEST_FACTOR: f64 = 1.6;

/// Where a belief's density bends, which for a count near zero is far above its mean.
#[derive(Clone, Copy)]
pub(super) struct Bend {
    pub(super) mean: f64,
    pub(super) sd: f64,
    link_mean: f64,
    link_sd: f64,
}

impl Bend {
    pub(super) fn of<L: Law>(belief: L) -> Self {
        let padded = belief.updated(belief.exponents().map(|count| (0.5 - count).max(0.0)));
        let ((mean, variance), (link_mean, link_variance)) =
            (padded.moments(), padded.link_moments());
        Self {
            mean: mean.min(1e100),
            sd: variance.sqrt().min(1e100),
            link_mean,
            link_sd: link_variance.sqrt(),
        }
    }

    fn is_near(&self, other: &Self) -> bool {
        let narrower = self.link_sd.min(other.link_sd);
        (self.link_mean - other.link_mean).abs() <= FURTHEST_SDS * narrower
            && self.link_sd.max(other.link_sd) <= WIDEST_FACTOR * narrower
    }
}

/// Weighted pairs of a lower and an upper belief.
pub(super) struct Batch<L> {
    /// Those of the first pair, which place the nodes.
    bends: [Bend; 2],
    /// The least sum of a pair's counts of events. Below 1, its poles at zero outweigh its bulk.
    exponent: f64,
    plain: Densities<4>,
    /// The pairs whose textbook form would lose digits, each with the log of its weighted peak.
    exacting: Vec<(f64, [L; 2])>,
}

impl<L: Law> Batch<L> {
    /// Adds a pair to the first of the `batches` that is like it, or else to a new one.
    pub(super) fn sort_into(batches: &mut Vec<Self>, weight: f64, beliefs: [L; 2]) {
        let bends = beliefs.map(Bend::of);
        let exponent = beliefs[0].exponents()[0] + beliefs[1].exponents()[0];
        let is_alike = |batch: &Self| {
            (batch.exponent < 1.0) == (exponent < 1.0)
                && (0..2).all(|side| batch.bends[side].is_near(&bends[side]))
        };
        let index = batches.iter().position(is_alike).unwrap_or_else(|| {
            batches.push(Self {
                bends,
                exponent,
                plain: Densities::default(),
                exacting: Vec::new(),
            });
            batches.len() - 1
        });
        let batch = &mut batches[index];
        batch.exponent = batch.exponent.min(exponent);
        let is_plain = |belief: &L| {
            let is_small = |count: f64| count < MOST_PLAIN || count.is_infinite();
            belief.exponents().into_iter().all(is_small) && belief.centre().abs() < PLAIN_RANGE
        };
        if beliefs.iter().all(is_plain) {
            let [lower, upper] = beliefs.map(L::textbook_form);
            let coefficients = [lower[1], lower[2], upper[1], upper[2]];
            (batch.plain).push(weight.ln() + lower[0] + upper[0], coefficients);
        } else {
            let ln_peak = weight.ln() + beliefs[0].ln_peak() + beliefs[1].ln_peak();
            batch.exacting.push((ln_peak, beliefs));
        }
    }

    fn integrand(&self, line: &Line, z: f64) -> f64 {
        let place = line.place::<L>(z);
        let ([ln_x, ln_y], ln_rests) = (place.ln_values, place.ln_rests);
        let seconds = match L::LINK {
            Link::Logit => ln_rests,
            _ => place.ln_values.map(f64::exp),
        };
        let exacting = self.exacting.iter().map(|(ln_peak, [lower, upper])| {
            let fall = lower.fall(ln_x - ln_rests[0]) + upper.fall(ln_y - ln_rests[1]);
            (ln_peak - fall + place.ln_jacobian).exp()
        });
        let features = [ln_x, seconds[0], ln_y, seconds[1]];
        self.plain.sum(features, place.ln_jacobian) + exacting.sum::<f64>()
    }

    /// The weighted density of the table's own variable on this `line`, to the digits that count
    /// once it is added to that of the `others`.
    pub(super) fn density(&self, line: &Line, others: f64) -> f64 {
        // Start where two normal beliefs would meet the line, in the upper one's units.
        let [lower, upper] = self.bends;
        let (own, sd) = (line.slope * lower.mean, line.slope * lower.sd);
        let share = (sd / sd.hypot(upper.sd)).powi(2);
        let width = sd.min(upper.sd) / (sd.min(upper.sd) / sd.max(upper.sd)).hypot(1.0);
        let start = ((1.0 - share) * own + share * (upper.mean - line.shift)).max(0.5 * width);
        let (mut centre, stretch) = if L::LINK == Link::Logit {
            let room = line.ln_room.exp().max(1e-200);
            let start = (start / room).min(1.0 - 0.5 * (width / room).clamp(1e-15, 1.0));
            (Link::Logit.apply(start), room * start * (1.0 - start))
        } else {
            (start.ln(), start)
        };
        if !line.is_ratio() {
            if (line.ln_shift - width.ln()) * self.exponent.min(1.0) < -70.0 {
                return 0.0;
            }
            // Two poles at zero meet where x is as small as the difference.
            if self.exponent < 1.0 {
                centre = centre.min(line.ln_shift - line.ln_room);
            }
        }
        let scale = 3.0 * (width / stretch).min(1.0);
        trapezoid(|z| self.integrand(line, z), centre, scale, others)
    }
}

/// The trapezoid rule goes so many of its first steps each way, and halves them so many times at most.
const FURTHEST: i32 = 80;
const HALVINGS: i32 = 5;
const FINEST_STEP: f64 = 1.0 / 64.0;

/// The integral over the whole line by the trapezoid rule in t, where z = centre + scale · sinh t.
fn trapezoid(f: impl Fn(f64) -> f64, centre: f64, scale: f64, others: f64) -> f64 {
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
    let middle = term(0.0);
    let (mut step, mut sum) = (FINEST_STEP * f64::from(1 << HALVINGS), middle);
    let mut ends = [0_i32; 2];
    for (end, sign) in ends.iter_mut().zip([-1, 1]) {
        let mut before = middle;
        while end.abs() < FURTHEST {
            *end += sign;
            let last = term(step * f64::from(*end));
            sum += last;
            let falls = last < 0.3 * std::mem::replace(&mut before, last);
            if last <= 1e-8 * sum || falls && last <= 1e-8 * others {
                break;
            }
        }
    }
    for _ in 0..HALVINGS {
        if step * sum < 1e-6 * others {
            break;
        }
        let between: f64 = (ends[0]..ends[1])
            .map(|i| term(step * (f64::from(i) + 0.5)))
            .sum();
        // The relative error is about the square of the relative change.
        let is_settled = (between - sum).powi(2) <= 4e-6 * sum * sum.max(0.1 * others / step);
        (step, sum, ends) = (0.5 * step, sum + between, ends.map(|end| 2 * end));
        if is_settled {
            break;
        }
    }
    Some(step * sum)
        .filter(|total| total.is_finite())
        .unwrap_or(0.0)
}
