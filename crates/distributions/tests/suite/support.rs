//! Assertions and plain numerical methods that share nothing with the crate's.

use std::f64::consts::FRAC_PI_2;

use conjugate_distributions::{Tail, Univariate};
use rand::SeedableRng;
use rand::rngs::StdRng;

pub type Outcome = Result<(), Box<dyn std::error::Error>>;

pub fn seeded(seed: u64) -> StdRng {
    StdRng::seed_from_u64(seed)
}

/// Whether the error is within `tolerance`: absolute, or relative when that is larger.
pub fn is_near(found: f64, expected: f64, tolerance: f64) -> bool {
    found == expected || (found - expected).abs() <= tolerance * expected.abs().max(1.0)
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        is_near(found, expected, tolerance),
        "{found:?} is not {expected:?}"
    );
}

#[track_caller]
pub fn assert_relative(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance * expected.abs(),
        "{found:?} is not {expected:?}"
    );
}

/// The tanh-sinh rule on each panel between `breaks`.
pub fn integrate(f: impl Fn(f64) -> f64, breaks: &[f64]) -> f64 {
    const STEP: f64 = 1.0 / 12.0;
    let panel = |low: f64, high: f64| -> f64 {
        let term = |index: i32| {
            let t = f64::from(index) * STEP;
            let angle = FRAC_PI_2 * t.sinh();
            let inset = (high - low) / (1.0 + (2.0 * angle.abs()).exp());
            let x = if index < 0 { low + inset } else { high - inset };
            let weight = 0.5 * (high - low) * STEP * FRAC_PI_2 * t.cosh() / angle.cosh().powi(2);
            if low < x && x < high {
                weight * f(x)
            } else {
                0.0
            }
        };
        (-48..=48).map(term).sum()
    };
    breaks.windows(2).map(|ends| panel(ends[0], ends[1])).sum()
}

/// Breaks that span all but 1e-18 of a continuous distribution, with `extra` ones among them.
pub fn panels(d: &dyn Univariate, extra: &[f64]) -> Vec<f64> {
    let tails = [1e-18, 1e-15, 1e-12, 1e-9, 1e-6, 1e-3, 0.03, 0.2, 0.35, 0.5];
    let mut breaks: Vec<f64> = tails
        .iter()
        .flat_map(|&p| [Tail::Lower, Tail::Upper].map(|tail| d.tail_quantile_unchecked(tail, p)))
        .collect();
    breaks.extend(extra);
    breaks.retain(|x| x.is_finite());
    breaks.sort_by(f64::total_cmp);
    breaks
}

/// The sum or integral of `f` over the values of `d`, which may have `kinks`.
pub fn total(d: &dyn Univariate, kinks: &[f64], f: impl Fn(f64) -> f64) -> f64 {
    if d.is_discrete() {
        (0..=d.tail_quantile_unchecked(Tail::Upper, 1e-18) as u32)
            .map(|count| f(count.into()))
            .sum()
    } else {
        integrate(f, &panels(d, kinks))
    }
}

/// The derivative by a five-point stencil.
pub fn slope(f: impl Fn(f64) -> f64, x: f64) -> f64 {
    let h = 1e-4 * x.abs().max(0.01);
    (8.0 * (f(x + h) - f(x - h)) - (f(x + 2.0 * h) - f(x - 2.0 * h))) / (12.0 * h)
}
