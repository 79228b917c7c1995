//! The small matrices of a proposal.

pub(super) type Matrix = Vec<Vec<f64>>;

pub(super) fn matrix(size: usize, entry: &dyn Fn(usize, usize) -> f64) -> Matrix {
    let row = |i| (0..size).map(|j| entry(i, j)).collect();
    (0..size).map(row).collect()
}

/// Over the length of the shorter, in four running sums so that no addition waits for the one before.
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let [(a, a_rest), (b, b_rest)] = [a, b].map(|own| own[..length].as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    (sums[0] + sums[2]) + (sums[1] + sums[3]) + rest
}

/// The lower-triangular L with LLᵀ = `square` + `ridge`·I, from the lower triangle of `square`.
pub(super) fn cholesky(square: &Matrix, ridge: f64) -> Option<Matrix> {
    let mut root = matrix(square.len(), &|_, _| 0.0);
    for i in 0..square.len() {
        for j in 0..i {
            root[i][j] = (square[i][j] - dot(&root[i][..j], &root[j][..j])) / root[j][j];
        }
        let pivot = square[i][i] + ridge - dot(&root[i][..i], &root[i][..i]);
        root[i][i] = (pivot > 0.0 && pivot.is_finite()).then(|| pivot.sqrt())?;
    }
    Some(root)
}

/// The inverse of a lower-triangular matrix.
pub(super) fn inverse(lower: &Matrix) -> Matrix {
    let mut inverse = Matrix::new();
    for (i, row) in lower.iter().enumerate() {
        let entry = |j: usize| {
            let known: f64 = inverse.iter().zip(row).map(|(above, l)| l * above[j]).sum();
            (f64::from(i == j) - known) / row[i]
        };
        inverse.push((0..lower.len()).map(entry).collect());
    }
    inverse
}
