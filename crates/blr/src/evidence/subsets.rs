//! Least squares for every subset of some groups of columns.
//!
//! The groups are decided in turn, on the factor of the columns that are still undecided. Taking a
//! group drops the factor's first rows. Leaving it out rotates those rows into the rest. Most of the
//! tree's nodes are near its leaves, where the factor is tiny, so a subset costs O(1) on average, and
//! is as accurate as QR.

use crate::triangle::Triangle;

/// One subset's fit, and its prediction at one point.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fit {
    /// A bit for each group that was taken.
    pub groups: usize,
    pub columns: usize,
    /// The sum of squares that the columns explain, and the length of the residual.
    pub explained: f64,
    pub residual: f64,
    /// The fitted value at the point, and its variance in units of σ².
    pub value: f64,
    pub variance: f64,
}

/// Calls `visit` for each subset. `factor` has `fixed` columns that are always taken, then groups of
/// these `widths`, then y. `point` has a value for each column but y, or none at all.
pub(super) fn each(
    factor: &Triangle,
    fixed: usize,
    widths: &[usize],
    point: &[f64],
    visit: &mut impl FnMut(Fit),
) {
    let mut point = point.to_vec();
    let fit = take(factor, 0..fixed, &mut point, Fit::default());
    descend(factor, fixed, (0, widths), &point, fit, visit);
}

/// The undecided columns are those from `first` on. `point`'s last values are theirs.
fn descend(
    factor: &Triangle,
    first: usize,
    (group, widths): (usize, &[usize]),
    point: &[f64],
    fit: Fit,
    visit: &mut impl FnMut(Fit),
) {
    let Some((width, later)) = widths.split_first() else {
        return visit(Fit {
            residual: factor[(first, first)],
            ..fit
        });
    };
    let next = first + width;
    let mut without = Triangle::from_fn(factor.size() - next, |i, j| factor[(next + i, next + j)]);
    (first..next).for_each(|i| without.insert(&mut factor.row(i)[next..].to_vec()));
    descend(&without, 0, (group + 1, later), point, fit, visit);

    let (mut point, groups) = (point.to_vec(), fit.groups | 1 << group);
    let fit = take(factor, first..next, &mut point, Fit { groups, ..fit });
    descend(factor, next, (group + 1, later), &point, fit, visit);
}

fn take(
    factor: &Triangle,
    columns: std::ops::Range<usize>,
    point: &mut [f64],
    mut fit: Fit,
) -> Fit {
    for i in columns {
        let (&y, row) = factor.row(i)[i..]
            .split_last()
            .expect("y is the last column");
        fit.columns += 1;
        fit.explained += y * y;
        if let Some(start) = point.len().checked_sub(row.len()) {
            let along = point[start] / row[0];
            point[start..]
                .iter_mut()
                .zip(row)
                .for_each(|(value, entry)| *value -= along * entry);
            fit.value += along * y;
            fit.variance += along * along;
        }
    }
    fit
}
