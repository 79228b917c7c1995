//! Unequal noise, as the replicates of a calibration show it.
//!
//! Noisy high standards tilt a least-squares line, which then misses all the low ones alike. Their
//! residuals look large, and hide the fan. The scatter among replicates does not depend on the line.

use conjugate_blr::ndarray::Array2;
use conjugate_blr::{Basis, Rows, SpreadCheck};

/// Up to this many rows, the test allows exactly for the way that replicates' residuals depend on each other.
const MOST_ROWS: usize = 100;

/// `None` unless the inputs have two rows each on average.
pub fn check_spread(x: &[f64], y: &[f64]) -> Option<SpreadCheck> {
    let mut levels = (x.len() <= MOST_ROWS).then(|| x.to_vec())?;
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    if 2 * levels.len() > x.len() {
        return None;
    }
    let indicators = Array2::from_shape_fn((x.len(), levels.len()), |(row, level)| {
        f64::from(x[row] == levels[level])
    });
    let means = Basis::matrix(levels.len()).ok()?;
    means
        .residuals(Rows::new(&indicators, y))
        .ok()??
        .check_spread(x)
        .ok()?
}
