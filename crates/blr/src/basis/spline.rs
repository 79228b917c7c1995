//! Cubic B-splines on evenly spaced knots.

/// The B-splines on [0, 1], by the Cox–de Boor recursion. The end pieces continue outside.
///
/// They sum to one, so beside an intercept the set has one more member and leaves out its first.
pub(super) fn evaluate(t: f64, intercept: bool, values: &mut [f64]) {
    let dropped = usize::from(intercept);
    let count = values.len() + dropped;
    let order = count.min(4);
    let pieces = (count + 1 - order) as f64;
    let position = t * pieces;
    let piece = position.floor().clamp(0.0, pieces - 1.0);

    let mut local = [1.0, 0.0, 0.0, 0.0];
    for degree in 1..order {
        let mut carried = 0.0;
        for (k, value) in local[..degree].iter_mut().enumerate() {
            let right = (piece + (k + 1) as f64).min(pieces);
            let left = (piece - (degree - k - 1) as f64).max(0.0);
            let share = *value / (right - left);
            *value = carried + (right - position) * share;
            carried = (position - left) * share;
        }
        local[degree] = carried;
    }

    values.fill(0.0);
    for (index, &value) in (piece as usize..).zip(&local[..order]) {
        if index >= dropped {
            values[index - dropped] = value;
        }
    }
}

pub(super) fn name(input: &str, k: usize) -> String {
    format!("spline{}({input})", k + 1)
}
