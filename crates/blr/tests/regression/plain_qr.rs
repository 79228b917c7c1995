//! Ridge regression by textbook Householder QR, without BLAS, in plain or doubled precision.

use std::f64::consts::TAU;
use std::ops::{Add, Div, Mul, Neg};

use conjugate_blr::ndarray::{Array1, ArrayView1, ArrayView2};

pub trait Real:
    Copy + From<f64> + Add<Output = Self> + Mul<Output = Self> + Div<Output = Self> + Neg<Output = Self>
{
    fn sqrt(self) -> Self;
    fn rounded(self) -> f64;
}

impl Real for f64 {
    fn sqrt(self) -> Self {
        self.sqrt()
    }

    fn rounded(self) -> f64 {
        self
    }
}

/// An unevaluated sum of two floats, good to about 31 digits.
#[derive(Clone, Copy)]
pub struct Double(f64, f64);

impl Double {
    fn sum(a: f64, b: f64) -> Self {
        let sum = a + b;
        Self(sum, (a - (sum - (sum - a))) + (b - (sum - a)))
    }
}

impl From<f64> for Double {
    fn from(value: f64) -> Self {
        Self(value, 0.0)
    }
}

impl Neg for Double {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

impl Add for Double {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let Self(high, low) = Self::sum(self.0, other.0);
        Self::sum(high, low + self.1 + other.1)
    }
}

impl Mul for Double {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let high = self.0 * other.0;
        Self::sum(
            high,
            self.0.mul_add(other.0, -high) + self.0 * other.1 + self.1 * other.0,
        )
    }
}

impl Div for Double {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let guess = self.0 / other.0;
        Self::sum(guess, (self + -other * guess.into()).0 / other.0)
    }
}

impl Real for Double {
    fn sqrt(self) -> Self {
        let guess = Self::from(self.0.sqrt());
        (guess + self / guess) * 0.5.into()
    }

    fn rounded(self) -> f64 {
        self.0
    }
}

/// The posterior mean and log evidence, from the QR of [Φ y; √α·σ·I 0].
pub fn ridge<T: Real>(
    phi: ArrayView2<'_, f64>,
    y: ArrayView1<'_, f64>,
    alpha: f64,
    sigma: f64,
) -> (Array1<f64>, f64) {
    let (count, root) = (phi.ncols(), alpha.sqrt() * sigma);
    let stacked = |(j, column): (usize, ArrayView1<'_, f64>)| {
        let prior = (0..count).map(|i| if i == j { root } else { 0.0 });
        column.iter().copied().chain(prior).map(T::from).collect()
    };
    let mut columns: Vec<Vec<T>> = phi.columns().into_iter().enumerate().map(stacked).collect();
    columns.push(stacked((count, y)));
    let dot = |a: &[T], b: &[T]| {
        a.iter()
            .zip(b)
            .fold(T::from(0.0), |sum, (&a, &b)| sum + a * b)
    };

    for j in 0..=count {
        let mut mirror = columns[j][j..].to_vec();
        let length = dot(&mirror, &mirror).sqrt() * mirror[0].rounded().signum().into();
        mirror[0] = mirror[0] + length;
        columns[j][j] = -length;
        for column in &mut columns[j + 1..] {
            let multiple = -dot(&mirror, &column[j..]) / (length * mirror[0]);
            column[j..]
                .iter_mut()
                .zip(&mirror)
                .for_each(|(value, &m)| *value = *value + multiple * m);
        }
    }
    let mut weights = columns[count][..count].to_vec();
    for j in (0..count).rev() {
        weights[j] = weights[j] / columns[j][j];
        (0..j).for_each(|i| weights[i] = weights[i] + -weights[j] * columns[j][i]);
    }
    let volume: f64 = (0..count)
        .map(|j| (columns[j][j].rounded().abs() / root).ln())
        .sum();
    let misfit = (columns[count][count].rounded() / sigma).powi(2);
    let ln_evidence = -volume - 0.5 * (misfit + y.len() as f64 * (TAU * sigma * sigma).ln());
    (weights.into_iter().map(T::rounded).collect(), ln_evidence)
}
