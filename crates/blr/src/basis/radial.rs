//! Gaussian bumps.

/// Bumps at the middles of equal cells of [0, 1], each with a cell's width as its sd.
pub(super) fn evaluate(t: f64, _intercept: bool, values: &mut [f64]) {
    let position = t * values.len() as f64;
    for (k, value) in values.iter_mut().enumerate() {
        let distance = position - (k as f64 + 0.5);
        *value = (-0.5 * distance * distance).exp();
    }
}

pub(super) fn name(input: &str, k: usize) -> String {
    format!("radial{}({input})", k + 1)
}
