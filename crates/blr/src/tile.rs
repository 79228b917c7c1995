//! A few rows of features at a time, stored by columns so that they stay in cache.

use ndarray::{Array2, ArrayView2, Axis, ShapeBuilder, s};

use crate::basis::Basis;
use crate::frame::Frame;

/// Columns are padded with zeros to a multiple of this, so that vector loops have no remainder.
pub(crate) const LANES: usize = 8;

/// The lowest and highest value of a column.
pub(crate) type Range = (f64, f64);

/// The range of no values.
pub(crate) const EMPTY: Range = (f64::INFINITY, f64::NEG_INFINITY);

pub(crate) fn union(a: Range, b: Range) -> Range {
    (a.0.min(b.0), a.1.max(b.1))
}

/// The columns [Φ | y] of some consecutive rows, in a given frame.
pub(crate) struct Tile<'a> {
    basis: &'a Basis,
    frame: &'a Frame,
    values: Vec<f64>,
    rows: usize,
    /// The padded length of a column.
    height: usize,
}

impl<'a> Tile<'a> {
    pub fn new(basis: &'a Basis, frame: &'a Frame) -> Self {
        Self {
            basis,
            frame,
            values: Vec::new(),
            rows: 0,
            height: 0,
        }
    }

    pub fn height(&self) -> usize {
        self.height
    }

    /// The first `count` columns, one after another.
    pub fn columns(&mut self, count: usize) -> &mut [f64] {
        &mut self.values[..count * self.height]
    }

    pub fn column(&mut self, j: usize) -> &mut [f64] {
        &mut self.values[j * self.height..][..self.rows]
    }

    /// Copies in raw inputs, which [`expand`](Self::expand) then turns into features.
    pub fn load(&mut self, x: ArrayView2<'_, f64>) {
        if x.nrows() != self.rows {
            self.rows = x.nrows();
            self.height = self.rows.next_multiple_of(LANES);
            let width =
                self.basis.features_up_to(self.basis.degree().max(1)) + self.frame.outputs.len();
            self.values.clear();
            self.values.resize(width * self.height, 0.0);
        }
        self.copy(x, self.basis.first());
    }

    /// The range of a loaded input, or `None` if one of its values is not finite.
    pub fn input_range(&mut self, i: usize) -> Option<Range> {
        let column = self.column(self.basis.first() + i);
        let finite = column
            .iter()
            .fold(true, |all, value| all & value.is_finite());
        finite.then(|| {
            column
                .iter()
                .fold(EMPTY, |range, &value| union(range, (value, value)))
        })
    }

    pub fn expand(&mut self) {
        let (basis, frame) = (self.basis, self.frame);
        let (first, stride, height) = (basis.first(), basis.inputs() * self.height, self.height);
        if basis.has_intercept() {
            self.column(0).fill(1.0);
        }
        if basis.degree() == 0 {
            return;
        }
        for (i, (axis, user)) in frame.inputs.iter().zip(basis.axes()).enumerate() {
            let (x, higher) = self.values[(first + i) * height..].split_at_mut(self.rows);
            let to_unit = |x: f64| (x - axis.center) / axis.scale;
            if let Some(functions) = basis.functions() {
                let mut values = vec![0.0; basis.degree()];
                for (row, x) in x.iter_mut().enumerate() {
                    functions(to_unit(*x), basis.has_intercept(), &mut values);
                    *x = values[0];
                    for (k, &value) in values.iter().enumerate().skip(1) {
                        higher[k * stride + row - self.rows] = value;
                    }
                }
                continue;
            }
            let center = if basis.has_intercept() {
                axis.center
            } else {
                user.center
            };
            for (row, x) in x.iter_mut().enumerate() {
                let t = to_unit(*x);
                *x = (*x - center) / axis.scale;
                let mut power = *x;
                for k in 1..basis.degree() {
                    power *= t;
                    higher[k * stride + row - self.rows] = power;
                }
            }
        }
    }

    /// Copies in the outputs, after the features.
    pub fn load_outputs(&mut self, y: ArrayView2<'_, f64>) {
        let features = self.basis.features();
        self.copy(y, features);
        for (k, offset) in self.frame.outputs.iter().enumerate() {
            self.column(features + k)
                .iter_mut()
                .for_each(|y| *y -= offset);
        }
    }

    fn copy(&mut self, table: ArrayView2<'_, f64>, first: usize) {
        for (j, source) in table.axis_iter(Axis(1)).enumerate() {
            ndarray::ArrayViewMut1::from(self.column(first + j)).assign(&source);
        }
    }
}

/// The features of all rows of `x`.
pub(crate) fn features(basis: &Basis, frame: &Frame, x: ArrayView2<'_, f64>) -> Array2<f64> {
    let mut tile = Tile::new(basis, frame);
    tile.load(x);
    tile.expand();
    let shape = (tile.height, basis.features()).f();
    let padded = ArrayView2::from_shape(shape, tile.columns(basis.features()));
    let padded = padded.expect("a tile holds all of its columns");
    padded
        .slice(s![..x.nrows(), ..])
        .as_standard_layout()
        .into_owned()
}
