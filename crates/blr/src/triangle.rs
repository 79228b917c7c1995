//! The upper-triangular factor that every computation in the crate works on.

use std::ops::{Index, IndexMut};

use ndarray::{Array2, ArrayView2};

/// An upper-triangular R, standing for any rows A with AᵀA = RᵀR. Stored as a full square, by rows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Triangle {
    size: usize,
    values: Vec<f64>,
}

impl Triangle {
    pub fn zeros(size: usize) -> Self {
        let values = vec![0.0; size * size];
        Self { size, values }
    }

    /// Calls `entry(row, column)` on and above the diagonal.
    pub fn from_fn(size: usize, mut entry: impl FnMut(usize, usize) -> f64) -> Self {
        let mut triangle = Self::zeros(size);
        for i in 0..size {
            for (j, value) in triangle.row_mut(i).iter_mut().enumerate().skip(i) {
                *value = entry(i, j);
            }
        }
        triangle
    }

    /// From rows that each start at the diagonal, or `None` if they are not a finite triangle.
    pub fn from_rows(rows: &[Vec<f64>], size: usize) -> Option<Self> {
        let shaped = rows.iter().map(Vec::len).eq((1..=size).rev());
        let triangle = shaped.then(|| Self::from_fn(size, |i, j| rows[i][j - i]));
        triangle.filter(|triangle| triangle.is_finite() && triangle.diagonal().all(|d| d >= 0.0))
    }

    pub fn to_rows(&self) -> Vec<Vec<f64>> {
        (0..self.size).map(|i| self.row(i)[i..].to_vec()).collect()
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn values(&self) -> &[f64] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }

    pub fn view(&self) -> ArrayView2<'_, f64> {
        ArrayView2::from_shape([self.size; 2], &self.values).expect("the values are a square")
    }

    /// The R with RᵀR equal to the symmetric matrix of this upper triangle, if it is positive definite.
    pub fn cholesky(self) -> Option<Self> {
        crate::blas::cholesky(self)
    }

    /// RᵀR.
    pub fn square(&self) -> Array2<f64> {
        self.view().t().dot(&self.view())
    }

    pub fn row(&self, i: usize) -> &[f64] {
        &self.values[i * self.size..][..self.size]
    }

    pub fn row_mut(&mut self, i: usize) -> &mut [f64] {
        &mut self.values[i * self.size..][..self.size]
    }

    pub fn diagonal(&self) -> impl Iterator<Item = f64> + Clone {
        self.values.iter().copied().step_by(self.size + 1)
    }

    pub fn is_finite(&self) -> bool {
        self.values.iter().fold(true, |all, v| all & v.is_finite())
    }

    /// The length of column `j` from row `first` down: what the first columns leave unexplained.
    pub fn column_norm(&self, j: usize, first: usize) -> f64 {
        norm((first..=j).map(|i| self[(i, j)]))
    }

    /// Σ ln Rᵢᵢ over a range of the diagonal.
    pub fn ln_determinant(&self, range: std::ops::Range<usize>) -> f64 {
        range.map(|i| self[(i, i)].ln()).sum()
    }

    /// Takes in one more row, which is used up as scratch space.
    ///
    /// Unlike reflections, Givens rotations keep a light row's digits beside a heavy one, so
    /// priors of any strength enter this way.
    #[inline(always)]
    pub fn insert(&mut self, row: &mut [f64]) {
        eliminate(&mut self.values, 0, row);
    }

    /// Takes in all of another factor's rows.
    pub fn stack(&mut self, other: &Self) {
        stack(self, other);
    }

    /// The factor of the chosen columns, in the order given.
    pub fn select(&self, columns: &[usize]) -> Self {
        let mut selected = Self::zeros(columns.len());
        let mut row = vec![0.0; columns.len()];
        for i in 0..self.size {
            let source = self.row(i);
            row.iter_mut()
                .zip(columns)
                .for_each(|(v, &j)| *v = source[j]);
            selected.insert(&mut row);
        }
        selected
    }

    /// The least-squares coefficients of column `target` on the first `count` columns.
    pub fn regress(&self, target: usize, count: usize) -> Vec<f64> {
        let mut coefficients: Vec<f64> = (0..count).map(|i| self[(i, target)]).collect();
        self.solve(&mut coefficients);
        coefficients
    }

    /// Replaces b by R⁻¹b, using the leading block of b's size.
    pub fn solve(&self, b: &mut [f64]) {
        for i in (0..b.len()).rev() {
            let row = self.row(i);
            b[i] = (b[i] - dot(&row[i + 1..], &b[i + 1..])) / row[i];
        }
    }

    /// Replaces b by R⁻ᵀb, using the leading block of b's size.
    pub fn solve_transposed(&self, b: &mut [f64]) {
        for i in 0..b.len() {
            let row = self.row(i);
            let solved = b[i] / row[i];
            b[i] = solved;
            for (value, entry) in b[i + 1..].iter_mut().zip(&row[i + 1..]) {
                *value -= solved * entry;
            }
        }
    }
}

impl Index<(usize, usize)> for Triangle {
    type Output = f64;

    fn index(&self, (i, j): (usize, usize)) -> &f64 {
        &self.values[i * self.size + j]
    }
}

impl IndexMut<(usize, usize)> for Triangle {
    fn index_mut(&mut self, (i, j): (usize, usize)) -> &mut f64 {
        &mut self.values[i * self.size + j]
    }
}

/// Compiled for each instruction set, so that the rotations use its widest vectors.
#[pulp::with_simd(stack = pulp::Arch::new())]
#[inline(always)]
fn stack_with<'a, S: pulp::Simd>(_simd: S, factor: &'a mut Triangle, other: &'a Triangle) {
    let mut row = vec![0.0; factor.size];
    for i in 0..factor.size {
        row.copy_from_slice(other.row(i));
        factor.insert(&mut row);
    }
}

/// Rotates `row` into some consecutive `rows` of a triangle as wide as it, of which the first has its
/// diagonal in column `first`. What is left of `row` is its part beyond their diagonal.
#[inline(always)]
pub(crate) fn eliminate(rows: &mut [f64], first: usize, row: &mut [f64]) {
    for (j, own) in (first..).zip(rows.chunks_exact_mut(row.len().max(1))) {
        if row[j] == 0.0 {
            continue;
        }
        let own = &mut own[j..];
        let length = norm([own[0], row[j]]);
        let (cos, sin) = (own[0] / length, row[j] / length);
        own[0] = length;
        rotate(&mut own[1..], &mut row[j + 1..], cos, sin);
    }
}

#[inline(always)]
pub(crate) fn rotate(first: &mut [f64], second: &mut [f64], cos: f64, sin: f64) {
    for (a, b) in first.iter_mut().zip(second) {
        (*a, *b) = (cos * *a + sin * *b, cos * *b - sin * *a);
    }
}

/// Σ aᵢbᵢ, as far as the shorter one goes.
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<4>(), b[..length].as_chunks::<4>());
    // Four running sums, which the compiler can keep in vectors.
    let add = |sums: [f64; 4], (a, b): (&[f64; 4], &[f64; 4])| {
        std::array::from_fn(|i| sums[i] + a[i] * b[i])
    };
    let sums = a.iter().zip(b).fold([0.0; 4], add);
    a_rest
        .iter()
        .zip(b_rest)
        .map(|(a, b)| a * b)
        .chain(sums)
        .sum()
}

/// Sums of squares in this range have neither overflowed nor lost digits to underflow.
pub(crate) const SAFE_SQUARES: std::ops::Range<f64> = 1e-280..1e280;

/// The Euclidean length, at any magnitude.
pub(crate) fn norm(values: impl IntoIterator<Item = f64> + Clone) -> f64 {
    let squares: f64 = values.clone().into_iter().map(|v| v * v).sum();
    if SAFE_SQUARES.contains(&squares) {
        squares.sqrt()
    } else {
        values.into_iter().fold(0.0, f64::hypot)
    }
}
