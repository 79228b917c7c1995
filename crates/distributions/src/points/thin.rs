//! Fewer points that stand for many.

use super::WeightedPoints;

/// A point on its way into a cell.
#[derive(Clone, Copy)]
struct Candidate {
    index: usize,
    /// Its weight, raised if it lies in a tail.
    chance: f64,
    /// What it is being sorted by.
    key: f64,
}

fn total_chance(points: &[Candidate]) -> f64 {
    points.iter().map(|point| point.chance).sum()
}

impl WeightedPoints {
    /// At most `count` of the points, for when each is to carry something costly, such as a
    /// conditional posterior. A count below 16 is taken as 16.
    ///
    /// The points are cut into compact cells, lighter in the tails, and each cell is represented by one
    /// of its points. So the mean of a smooth function loses little. The result's stated errors come
    /// from the differences between neighbouring cells.
    #[must_use]
    pub fn thinned(&self, count: usize) -> Self {
        /// Its multiples spread evenly over the unit interval.
        const GOLDEN: f64 = 0.618_033_988_749_895;
        let count = count.max(16);
        let mut thinned = Self {
            coordinates: Vec::new(),
            weights: Vec::new(),
            is_thinned: true,
            ..*self
        };
        let mut candidates = self.candidates();
        self.arrange(&mut candidates, 0, count);
        let count = count.min(4 * candidates.len());
        let share = total_chance(&candidates) / count as f64;
        let (mut below, mut cell, mut offset) = (0.0, 0, 0.5);
        for Candidate { index, chance, .. } in candidates {
            below += chance;
            let first = cell;
            while cell < count && (cell as f64 + offset) * share < below {
                (cell, offset) = (cell + 1, (offset + GOLDEN).fract());
            }
            if cell > first {
                thinned.coordinates.extend(self.point(index));
                let weight = (cell - first) as f64 * self.weights[index] / chance;
                thinned.weights.push(weight);
            }
        }
        let total: f64 = thinned.weights.iter().sum();
        thinned.weights.iter_mut().for_each(|w| *w /= total);
        thinned
    }

    fn point(&self, index: usize) -> &[f64] {
        &self.coordinates[index * self.dimension..][..self.dimension]
    }

    fn candidates(&self) -> Vec<Candidate> {
        let moments = Vec::from_iter((0..self.dimension).map(|axis| {
            let mean: f64 = self.iter().map(|(weight, x)| weight * x[axis]).sum();
            let squares = self.iter().map(|(w, x)| w * (x[axis] - mean).powi(2));
            (mean, squares.sum::<f64>())
        }));
        let candidate = |index: usize| {
            let pairs = self.point(index).iter().zip(&moments);
            let squares = pairs.map(|(x, (mean, variance))| (x - mean).powi(2) / variance);
            Candidate {
                index,
                chance: self.weights[index] * (1.0 + squares.fold(0.0, f64::max)),
                key: 0.0,
            }
        };
        self.weighty().map(candidate).collect()
    }

    /// Orders points as the leaves of a k-d tree with this many cells, which halves their chance along
    /// each axis in turn.
    fn arrange(&self, points: &mut [Candidate], axis: usize, cells: usize) {
        if cells < 2 || points.len() < 2 {
            return;
        }
        for point in points.iter_mut() {
            point.key = self.point(point.index)[axis];
        }
        points.sort_unstable_by(|a, b| a.key.total_cmp(&b.key));
        let mut left = 0.5 * total_chance(points);
        let middle = points.iter().position(|point| {
            left -= point.chance;
            left < 0.0
        });
        let (low, high) = points.split_at_mut(middle.unwrap_or(0).max(1));
        for half in [low, high] {
            self.arrange(half, (axis + 1) % self.dimension, cells / 2);
        }
    }
}
