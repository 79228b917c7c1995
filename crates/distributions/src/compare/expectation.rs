//! The expectation of a function under a continuous distribution.

use crate::numeric::quadrature::{Estimate, nodes, refine};
use crate::univariate::search::{in_order, mass_between};
use crate::univariate::{Interval, Univariate};

/// Integration stops this far out and this close to zero, leaving room to scale a point.
const FAR: f64 = 1e250;

/// The part of `range` that is integrated.
pub(super) fn resolved(range: Interval) -> Interval {
    let lower = if range.lower == 0.0 {
        FAR.recip()
    } else {
        range.lower.max(-FAR)
    };
    Interval::new(lower, range.upper.min(FAR).max(lower))
}

/// E[g(X); X in `range`] to a relative `tolerance`, where `breaks` outline both the density and g.
///
/// Each panel's mass comes from the distribution function, and the rule only averages g over it.
/// So a density that is infinite at an edge, or too narrow for floats, loses none of its mass.
pub(super) fn expectation(
    distribution: &dyn Univariate,
    range: Interval,
    mut breaks: Vec<f64>,
    tolerance: f64,
    g: impl Fn(f64) -> f64,
) -> f64 {
    // A node can round on to an integrable pole.
    let g = |x| Some(g(x)).filter(|value| value.is_finite()).unwrap_or(0.0);
    let cuts = resolved(range);
    breaks.retain(|&x| cuts.contains(x));
    breaks.extend([cuts.lower, cuts.upper]);
    let body = refine(&in_order(breaks), tolerance, |low, high| {
        panel(distribution, low, high, g)
    });
    body + mass_between(distribution, range.lower, cuts.lower) * g(cuts.lower)
        + mass_between(distribution, cuts.upper, range.upper) * g(cuts.upper)
}

fn panel(distribution: &dyn Univariate, low: f64, high: f64, g: impl Fn(f64) -> f64) -> Estimate {
    let mass = mass_between(distribution, low, high);
    if mass == 0.0 {
        return Estimate::default();
    }
    let (mut fine, mut rough) = (Average::default(), Average::default());
    let (mut least, mut most) = (f64::INFINITY, f64::NEG_INFINITY);
    for node in nodes(low, high) {
        let (density, value) = (distribution.density(node.x), g(node.x));
        (least, most) = (least.min(value), most.max(value));
        if density.is_finite() {
            fine.add(node.kronrod * density, value);
            rough.add(node.gauss * density, value);
        }
    }
    // Mass that the nodes have missed is beside an end, where g may not be as it is at any of them.
    if fine.weight < 0.99 * mass {
        for value in [g(low), g(high)] {
            (least, most) = (least.min(value), most.max(value));
        }
    }
    let spread = most - least;
    match (fine.value(), rough.value()) {
        (Some(average), Some(check)) => Estimate {
            value: mass * average,
            // The second term is for mass that the nodes have missed.
            error: mass * (average - check).abs() + (fine.weight - mass).abs().min(mass) * spread,
        },
        _ => Estimate {
            value: mass * (least + 0.5 * spread),
            error: mass * spread,
        },
    }
}

#[derive(Default)]
struct Average {
    weight: f64,
    total: f64,
}

impl Average {
    fn add(&mut self, weight: f64, value: f64) {
        self.weight += weight;
        self.total += weight * value;
    }

    fn value(&self) -> Option<f64> {
        Some(self.total / self.weight).filter(|average| average.is_finite())
    }
}
