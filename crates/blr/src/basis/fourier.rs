//! Sines and cosines.

use std::f64::consts::TAU;

/// sin 2πt, cos 2πt, sin 4πt, and so on.
pub(super) fn evaluate(t: f64, _intercept: bool, values: &mut [f64]) {
    // Dropping whole periods is exact, and multiplying them by 2π is not.
    let angle = TAU * t.fract();
    for (harmonic, pair) in values.chunks_mut(2).enumerate() {
        let (sin, cos) = (angle * (harmonic + 1) as f64).sin_cos();
        pair.copy_from_slice(&[sin, cos][..pair.len()]);
    }
}

pub(super) fn name(input: &str, k: usize) -> String {
    format!("{}{}({input})", ["sin", "cos"][k % 2], k / 2 + 1)
}
