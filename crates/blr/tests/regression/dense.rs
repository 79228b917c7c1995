//! Schoolbook linear algebra, so that the oracles owe nothing to the back end under test.

use conjugate_blr::ndarray::{Array2, Axis, concatenate, s};

pub trait Dense {
    /// Of a positive definite matrix.
    fn inverse(&self) -> Self;
    /// Of a positive definite matrix.
    fn ln_determinant(&self) -> f64;
    /// Orthonormal columns with the same span.
    fn orthonormal(self) -> Self;
}

impl Dense for Array2<f64> {
    fn inverse(&self) -> Self {
        gauss_jordan(self).0
    }

    fn ln_determinant(&self) -> f64 {
        gauss_jordan(self).1
    }

    fn orthonormal(mut self) -> Self {
        for j in 0..self.ncols() {
            let (earlier, mut column) = self.multi_slice_mut((s![.., ..j], s![.., j]));
            // Gram–Schmidt, twice, which is enough for full precision.
            for _ in 0..2 {
                column -= &earlier.dot(&earlier.t().dot(&column));
            }
            column /= column.dot(&column).sqrt();
        }
        self
    }
}

fn gauss_jordan(matrix: &Array2<f64>) -> (Array2<f64>, f64) {
    let size = matrix.nrows();
    let (mut both, mut ln_determinant) = (concatenate![Axis(1), *matrix, Array2::eye(size)], 0.0);
    for j in 0..size {
        ln_determinant += both[(j, j)].ln();
        let pivot = &both.row(j) / both[(j, j)];
        for mut row in both.rows_mut() {
            let multiple = row[j];
            row.scaled_add(-multiple, &pivot);
        }
        both.row_mut(j).assign(&pivot);
    }
    (both.slice(s![.., size..]).to_owned(), ln_determinant)
}
