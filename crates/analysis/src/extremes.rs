//! The rows of a large table that lie farthest from the rest, which a uniform sample would miss.
//!
//! They are found before any model is fitted, so they are only candidates: plots draw them, and
//! checks judge them.

use std::collections::{BTreeSet, HashSet};

use crate::rows::{Role, Rows};

/// How many rows are kept above the rest, and how many below.
const KEPT: usize = 50;
/// Rows are compared with the others of a batch of at least this many.
const BATCH: usize = 2048;
const BINS: usize = 32;

/// The extremes of one group.
pub struct Extremes {
    pending: Rows,
    kept: Rows,
    /// How far above the rest each kept row lies.
    excesses: Vec<f64>,
    /// The rows with the lowest and the highest value of each input, which may lie right on the curve.
    outermost: Rows,
}

impl Extremes {
    pub fn new(roles: Vec<Role>) -> Self {
        Self {
            pending: Rows::new(roles.clone()),
            outermost: Rows::new(roles.clone()),
            kept: Rows::new(roles),
            excesses: Vec::new(),
        }
    }

    pub fn offer(&mut self, rows: &Rows) {
        if self.pending.is_empty() && rows.len() >= BATCH {
            return self.sift(rows);
        }
        self.pending.append(rows);
        if self.pending.len() >= BATCH {
            self.sift_pending();
        }
    }

    /// Those that `sample` lacks, in the table's order.
    pub fn beyond(mut self, sample: &Rows) -> Rows {
        if self.pending.len() > 2 * KEPT {
            self.sift_pending();
        }
        self.kept.append(&self.pending);
        self.kept.append(&self.outermost);
        let (kept, sampled) = (self.kept, HashSet::<_>::from_iter(&sample.places));
        let mut rows = Vec::from_iter(0..kept.len());
        rows.retain(|&row| !sampled.contains(&kept.places[row]));
        rows.sort_by_key(|&row| kept.places[row]);
        rows.dedup_by_key(|row| kept.places[*row]);
        Rows {
            categories: sample.categories.clone(),
            ..kept.select(rows.into_iter())
        }
    }

    fn sift_pending(&mut self) {
        let empty = Rows::new(self.kept.roles.clone());
        let batch = std::mem::replace(&mut self.pending, empty);
        self.sift(&batch);
    }

    fn sift(&mut self, batch: &Rows) {
        self.outermost.append(&outermost(batch));
        self.outermost = outermost(&self.outermost);

        let excesses = excesses(batch);
        // The kept rows are in order, so the two in the middle are the ones to beat.
        let (low, high) = match self.excesses.len() == 2 * KEPT {
            true => (self.excesses[KEPT - 1], self.excesses[KEPT]),
            false => (f64::INFINITY, f64::NEG_INFINITY),
        };
        let mut rivals = Vec::from_iter(0..batch.len());
        rivals.retain(|&row| excesses[row] < low || excesses[row] > high);
        let rivals = ends_among(rivals, &excesses, KEPT);
        self.kept.append(&batch.select(rivals.iter().copied()));
        self.excesses
            .extend(rivals.iter().map(|&row| excesses[row]));

        let order = ends(&self.excesses, KEPT);
        self.kept = self.kept.select(order.iter().copied());
        self.excesses = order.iter().map(|&row| self.excesses[row]).collect();
    }
}

/// The lowest and the highest of some values. Of none, the first is the greater.
pub fn span(values: &[f64]) -> (f64, f64) {
    values
        .iter()
        .fold((f64::MAX, f64::MIN), |(low, high), &value| {
            (low.min(value), high.max(value))
        })
}

/// At most `count` of the `ranked` items, evenly spread from the first to the last.
pub fn evenly_spread<T: Copy>(ranked: &[T], count: usize) -> Vec<T> {
    let count = count.min(ranked.len());
    (0..count)
        .map(|place| ranked[place * (ranked.len() - 1) / (count - 1).max(1)])
        .collect()
}

/// The positions of the `count` lowest and the `count` highest of `values`, in order.
pub fn ends(values: &[f64], count: usize) -> Vec<usize> {
    ends_among(Vec::from_iter(0..values.len()), values, count)
}

fn ends_among(mut rows: Vec<usize>, values: &[f64], count: usize) -> Vec<usize> {
    rows.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    if rows.len() > 2 * count {
        rows.drain(count..rows.len() - count);
    }
    rows
}

/// The rows at the two ends of each input. Every row of the table passes here, so nothing is sorted.
fn outermost(rows: &Rows) -> Rows {
    let mut found = BTreeSet::new();
    for input in rows.all(Role::X).filter(|input| !input.is_empty()) {
        let (mut lowest, mut highest) = ((0, input[0]), (0, input[0]));
        for (row, &x) in input.iter().enumerate() {
            if x < lowest.1 {
                lowest = (row, x);
            } else if x > highest.1 {
                highest = (row, x);
            }
        }
        found.extend([lowest.0, highest.0]);
    }
    rows.select(found.iter().copied())
}

/// Without inputs, y for each trial or unit of exposure. With them, y less a rough curve through the batch.
fn excesses(batch: &Rows) -> Vec<f64> {
    let y = batch.column(Role::Y).unwrap_or_default();
    let inputs = Vec::from_iter(batch.all(Role::X));
    let (mut excesses, divisor) = if inputs.is_empty() {
        (
            y.to_vec(),
            batch.column(Role::Trials).or(batch.column(Role::Exposure)),
        )
    } else {
        (less_curve(y, &inputs), batch.column(Role::Sigma))
    };
    for (excess, divisor) in excesses.iter_mut().zip(divisor.unwrap_or_default()) {
        *excess /= divisor;
    }
    excesses
}

/// Takes off a plane, one input at a time, and then the median of the rows at a like height on it.
fn less_curve(y: &[f64], inputs: &[&[f64]]) -> Vec<f64> {
    let mut residuals = y.to_vec();
    let sweeps = if inputs.len() == 1 { 1 } else { 3 };
    let centers = Vec::from_iter(
        inputs
            .iter()
            .map(|x| x.iter().sum::<f64>() / x.len() as f64),
    );
    for (x, center) in inputs
        .iter()
        .zip(&centers)
        .cycle()
        .take(sweeps * inputs.len())
    {
        let (mut along, mut spread) = (0.0, 0.0);
        for (x, residual) in x.iter().zip(&residuals) {
            along += (x - center) * residual;
            spread += (x - center).powi(2);
        }
        let slope = Some(along / spread).filter(|slope| slope.is_finite());
        for (x, residual) in x.iter().zip(&mut residuals) {
            *residual -= slope.unwrap_or(0.0) * (x - center);
        }
    }

    let height = |row: usize| match inputs {
        [x] => x[row],
        _ => y[row] - residuals[row],
    };
    let heights = (0..y.len()).map(height);
    let (low, high) = heights
        .clone()
        .fold((f64::MAX, f64::MIN), |(low, high), height| {
            (low.min(height), high.max(height))
        });
    let count = (y.len() / 16).clamp(1, BINS);
    let per_unit = count as f64 / (high - low);
    let bins =
        Vec::from_iter(heights.map(|height| (((height - low) * per_unit) as usize).min(count - 1)));
    let mut members = vec![Vec::new(); count];
    for (&bin, &residual) in bins.iter().zip(&residuals) {
        if members[bin].len() < 31 {
            members[bin].push(residual);
        }
    }
    let median = |values: &mut Vec<f64>| {
        values.sort_unstable_by(f64::total_cmp);
        values.get(values.len() / 2).copied()
    };
    let overall = median(&mut members.concat()).unwrap_or(0.0);
    // A row with few neighbours would be its own median.
    let medians = members
        .iter_mut()
        .map(|own| median(own).filter(|_| own.len() >= 5));
    let medians = Vec::from_iter(medians.map(|own| own.unwrap_or(overall)));
    for (residual, bin) in residuals.iter_mut().zip(bins) {
        *residual -= medians[bin];
    }
    residuals
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::rows::Place;

    const ROWS: usize = 30_000;
    const PLANTED: [usize; 5] = [0, 777, 15_000, 15_001, ROWS - 1];

    /// The lines kept of `curve` plus noise within ±0.5, with the planted rows off by `miss`.
    fn kept(inputs: usize, block: usize, miss: f64, curve: impl Fn(&[f64]) -> f64) -> Vec<u64> {
        let rng = &mut StdRng::seed_from_u64(1);
        let roles = [vec![Role::Y], vec![Role::X; inputs]].concat();
        let mut all = Rows::new(roles.clone());
        for row in 0..ROWS {
            // The first input is sorted, as a time is.
            let mut x = Vec::from_iter((0..inputs).map(|_| rng.random_range(0.0..10.0)));
            x.iter_mut()
                .take(1)
                .for_each(|x| *x = 10.0 * row as f64 / ROWS as f64);
            let sign = if row % 2 == 0 { 1.0 } else { -1.0 };
            let off = f64::from(PLANTED.contains(&row)) * sign * miss;
            let y = curve(&x) + rng.random_range(-0.5..0.5) + off;
            for (column, cell) in all.columns.iter_mut().zip([y].into_iter().chain(x)) {
                column.push(cell);
            }
            all.places.push(Place::new(0, row as u64));
        }
        let mut extremes = Extremes::new(roles.clone());
        for start in (0..ROWS).step_by(block) {
            extremes.offer(&all.select(start..(start + block).min(ROWS)));
        }
        let kept = extremes.beyond(&Rows::new(roles));
        assert!(kept.len() <= 4 * KEPT);
        kept.places.iter().map(|place| place.line()).collect()
    }

    #[test]
    fn outliers_are_kept_though_they_lie_within_the_range_of_y() {
        for block in [7, 2999, ROWS] {
            for lines in [
                kept(0, block, 2.0, |_| 1e6),
                kept(1, block, 3.0, |x| 1000.0 * x[0]),
                kept(1, block, 6.0, |x| 10.0 * x[0].sin()),
                kept(3, block, 5.0, |x| 30.0 * x[0] - 50.0 * x[1] + 20.0 * x[2]),
            ] {
                let is_kept = |row: &usize| lines.contains(&(*row as u64));
                assert!(PLANTED.iter().all(is_kept), "{block}: {lines:?}");
            }
        }
    }
}
