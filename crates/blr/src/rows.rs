//! Borrowed blocks of data.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, AsArray, Axis, s};

use crate::error::{Column, Error, ErrorKind, Result, same_count};

/// Numbers that can be read as a table with one row per observation, without being copied.
///
/// A slice, vector or one-dimensional array is a single column. A two-dimensional array may be
/// row-major, column-major or strided.
pub trait Columns<'a>: sealed::Sealed {
    /// The table as a view.
    fn into_view(self) -> ArrayView2<'a, f64>;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! columns {
    ($(impl<$(const $n:ident)?> $type:ty => $view:expr;)*) => {$(
        impl<'a $(, const $n: usize)?> sealed::Sealed for $type {}
        impl<'a $(, const $n: usize)?> Columns<'a> for $type {
            fn into_view(self) -> ArrayView2<'a, f64> {
                $view(self)
            }
        }
    )*};
}

fn column<'a>(values: impl AsArray<'a, f64>) -> ArrayView2<'a, f64> {
    values.into().insert_axis(Axis(1))
}

pub(crate) fn one_row<'a>(values: impl AsArray<'a, f64>) -> ArrayView2<'a, f64> {
    values.into().insert_axis(Axis(0))
}

columns! {
    impl<> &'a [f64] => column;
    impl<const N> &'a [f64; N] => column;
    impl<> &'a Vec<f64> => column;
    impl<> &'a Array1<f64> => column;
    impl<> ArrayView1<'a, f64> => column;
    impl<> &'a Array2<f64> => ArrayView2::from;
    impl<> ArrayView2<'a, f64> => ArrayView2::from;
}

/// A block of observations: inputs, outputs and, if there are any, weights and each row's noise.
///
/// ```
/// use conjugate_blr::{Basis, Rows, Summary};
///
/// let rows = Rows::new(&[0.0, 1.0], &[0.1, 0.9]).with_weights(&[3.0, 1.0]);
/// let mut summary = Summary::new(Basis::polynomial(1)?);
/// summary.add_rows(rows)?;
/// assert_eq!(summary.weight(), 4.0);
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a> {
    pub(crate) x: ArrayView2<'a, f64>,
    pub(crate) y: ArrayView2<'a, f64>,
    pub(crate) weights: Option<ArrayView1<'a, f64>>,
    pub(crate) sigmas: Option<ArrayView1<'a, f64>>,
}

impl<'a> Rows<'a> {
    /// Rows with inputs `x` and outputs `y`. They are checked by the call that reads them.
    pub fn new(x: impl Columns<'a>, y: impl Columns<'a>) -> Self {
        Self {
            x: x.into_view(),
            y: y.into_view(),
            weights: None,
            sigmas: None,
        }
    }

    /// Gives each row a frequency: a weight of 3 equals three copies of the row, and 0 none.
    #[must_use]
    pub fn with_weights(mut self, weights: impl AsArray<'a, f64>) -> Self {
        self.weights = Some(weights.into());
        self
    }

    /// Gives each row its own noise: row i has standard deviation σ·σᵢ, and still counts once.
    ///
    /// A prior with σ = 1 takes the σᵢ as they are; one with σ unknown trusts only their ratios.
    #[must_use]
    pub fn with_sigmas(mut self, sigmas: impl AsArray<'a, f64>) -> Self {
        self.sigmas = Some(sigmas.into());
        self
    }

    pub(crate) fn len(&self) -> usize {
        self.x.nrows()
    }

    pub(crate) fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    pub(crate) fn sigma(&self, row: usize) -> f64 {
        self.sigmas.map_or(1.0, |sigmas| sigmas[row])
    }

    pub(crate) fn split_at(self, row: usize) -> (Self, Self) {
        let (x, y) = (self.x.split_at(Axis(0), row), self.y.split_at(Axis(0), row));
        let split = |values: ArrayView1<'a, f64>| values.split_at(Axis(0), row);
        let (weights, sigmas) = (
            self.weights.map(split).unzip(),
            self.sigmas.map(split).unzip(),
        );
        let part = |x, y, weights, sigmas| Self {
            x,
            y,
            weights,
            sigmas,
        };
        (
            part(x.0, y.0, weights.0, sigmas.0),
            part(x.1, y.1, weights.1, sigmas.1),
        )
    }

    /// Every `step`th row.
    pub(crate) fn step_by(self, step: usize) -> Self {
        let step = step as isize;
        Self {
            x: self.x.slice_move(s![..;step, ..]),
            y: self.y.slice_move(s![..;step, ..]),
            weights: self.weights.map(|weights| weights.slice_move(s![..;step])),
            sigmas: self.sigmas.map(|sigmas| sigmas.slice_move(s![..;step])),
        }
    }

    pub(crate) fn check_shape(&self, inputs: usize, outputs: usize) -> Result<()> {
        same_count("input columns", inputs, self.x.ncols())?;
        same_count("output columns", outputs, self.y.ncols())?;
        same_count("rows of y", self.len(), self.y.nrows())?;
        same_count(
            "weights",
            self.len(),
            self.weights.map_or(self.len(), |w| w.len()),
        )?;
        same_count(
            "sigmas",
            self.len(),
            self.sigmas.map_or(self.len(), |s| s.len()),
        )
    }

    /// Finds the first bad value. The fast loops only notice that there is one, then call this.
    pub(crate) fn check_values(&self) -> Result<()> {
        for row in 0..self.len() {
            check_row(self.x, row, Column::Input)?;
            check_row(self.y, row, Column::Output)?;
            let (weight, sigma) = (self.weight(row), self.sigma(row));
            if !is_weight(weight) {
                return Err(bad(weight, "a finite number of at least 0").at(row, Column::Weight));
            }
            if !is_sigma(sigma) {
                return Err(bad(sigma, "a positive finite number").at(row, Column::Sigma));
            }
        }
        Ok(())
    }
}

pub(crate) fn is_weight(weight: f64) -> bool {
    weight >= 0.0 && weight.is_finite()
}

pub(crate) fn is_sigma(sigma: f64) -> bool {
    sigma > 0.0 && sigma.is_finite()
}

/// Finds the first input that is not finite.
pub(crate) fn check_inputs(x: ArrayView2<'_, f64>) -> Result<()> {
    (0..x.nrows()).try_for_each(|row| check_row(x, row, Column::Input))
}

fn check_row(table: ArrayView2<'_, f64>, row: usize, column: fn(usize) -> Column) -> Result<()> {
    match table.row(row).iter().position(|value| !value.is_finite()) {
        Some(j) => Err(bad(table[(row, j)], "a finite number").at(row, column(j))),
        None => Ok(()),
    }
}

fn bad(value: f64, expected: &str) -> Error {
    Error::new(
        ErrorKind::InvalidData,
        format!("{value:?} is not {expected}"),
    )
}
