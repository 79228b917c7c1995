//! The little linear algebra that a few dozen parameters need.

use std::ops::{Index, IndexMut};

use crate::vector::{add_multiple, dot};

/// A square matrix, indexed by row and then by column. Of a symmetric one, the lower triangle is kept.
#[derive(Clone, Debug)]
pub(crate) struct Matrix {
    size: usize,
    entries: Vec<f64>,
}

impl Index<usize> for Matrix {
    type Output = [f64];

    #[inline(always)]
    fn index(&self, row: usize) -> &[f64] {
        &self.entries[row * self.size..][..self.size]
    }
}

impl IndexMut<usize> for Matrix {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.entries[row * self.size..][..self.size]
    }
}

impl Matrix {
    pub fn zeros(size: usize) -> Self {
        let entries = vec![0.0; size * size];
        Self { size, entries }
    }

    pub fn from_fn(size: usize, entry: &dyn Fn(usize, usize) -> f64) -> Self {
        let entries = (0..size * size).map(|at| entry(at / size, at % size));
        let entries = entries.collect();
        Self { size, entries }
    }

    pub fn identity(size: usize) -> Self {
        Self::from_fn(size, &|i, j| f64::from(i == j))
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn entries(&self) -> &[f64] {
        &self.entries
    }

    pub fn add(&mut self, factor: f64, other: &Self) {
        add_multiple(&mut self.entries, factor, &other.entries);
    }

    /// The product with a column vector.
    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        (0..self.size).map(|row| dot(&self[row], vector)).collect()
    }

    /// The sum of the rows, each times its factor.
    pub fn combine_rows(&self, factors: &[f64]) -> Vec<f64> {
        let mut sum = vec![0.0; self.size];
        for (row, &factor) in factors.iter().enumerate() {
            add_multiple(&mut sum, factor, &self[row]);
        }
        sum
    }

    /// A S Aᵀ, where S is this symmetric matrix and A is `axes`.
    pub fn along(&self, axes: &Self) -> Self {
        let full = Self::from_fn(self.size, &|i, j| self[i.max(j)][i.min(j)]);
        let images = Vec::from_iter((0..self.size).map(|row| full.times(&axes[row])));
        Self::from_fn(self.size, &|i, j| dot(&axes[i], &images[j]))
    }

    /// The lower-triangular L for which LLᵀ is this symmetric matrix, unless a pivot is lost in rounding.
    pub fn cholesky(mut self) -> Option<Self> {
        for i in 0..self.size {
            for j in 0..i {
                self[i][j] = (self[i][j] - dot(&self[i][..j], &self[j])) / self[j][j];
            }
            let pivot = self[i][i] - dot(&self[i][..i], &self[i]);
            let is_clear = pivot > 1e-14 * self[i][i].abs() && pivot.is_finite();
            self[i][i] = is_clear.then(|| pivot.sqrt())?;
            self[i][i + 1..].fill(0.0);
        }
        Some(self)
    }

    /// The Cholesky factor, after the diagonal has been raised as far as it takes to have one.
    pub fn damped_cholesky(&self) -> Option<Self> {
        let dampings = (0..32).map(|power| 1e-12 * 4f64.powi(power));
        let damped = |damping: f64| {
            let mut damped = self.clone();
            for i in 0..self.size {
                let own = self[i][i].abs();
                damped[i][i] += damping * if own > 0.0 { own } else { 1.0 };
            }
            damped.cholesky()
        };
        // Twice the least damping that works keeps the factor away from being singular.
        damped(0.0).or_else(|| damped(2.0 * { dampings }.find(|&d| damped(d).is_some())?))
    }

    /// The inverse of this lower-triangular matrix.
    pub fn lower_inverse(&self) -> Self {
        let mut inverse = Self::zeros(self.size);
        for i in 0..self.size {
            let known = inverse.combine_rows(&self[i][..i]);
            for j in 0..=i {
                inverse[i][j] = (f64::from(i == j) - known[j]) / self[i][i];
            }
        }
        inverse
    }

    /// The x for which LLᵀx = `target`, where L is this lower-triangular matrix.
    pub fn solve(&self, target: &[f64]) -> Vec<f64> {
        let inverse = self.lower_inverse();
        inverse.combine_rows(&inverse.times(target))
    }

    /// ln of the determinant of this triangular matrix.
    pub fn ln_determinant(&self) -> f64 {
        (0..self.size).map(|i| self[i][i].ln()).sum()
    }
}

/// `a` less `b`.
pub(crate) fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

/// `start` plus `factor` times `step`.
pub(crate) fn moved(start: &[f64], factor: f64, step: &[f64]) -> Vec<f64> {
    let mut end = start.to_vec();
    add_multiple(&mut end, factor, step);
    end
}

/// The Euclidean length.
pub(crate) fn norm(vector: &[f64]) -> f64 {
    dot(vector, vector).sqrt()
}
