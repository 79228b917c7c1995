//! One-dimensional search.

/// The last point on the way from `yes` to `no` at which `holds` is true.
pub(crate) fn bisect(mut yes: f64, mut no: f64, holds: impl Fn(f64) -> bool) -> f64 {
    // Enough to reach neighbouring floats, unless the answer is far closer to zero than the ends.
    for _ in 0..80 {
        let middle = yes.midpoint(no);
        if middle == yes || middle == no {
            break;
        }
        *if holds(middle) { &mut yes } else { &mut no } = middle;
    }
    yes
}
