//! Finding the weights that the rows bound on one side only.
//!
//! The likelihood never falls along a direction that raises no predictor of a row with a failure and
//! lowers none of a row with a success. Those directions form a cone. A weight has no upper bound if
//! the projection of its own axis on that cone is not zero, and non-negative least squares finds the
//! projection. So the answer depends on no fit, and on no threshold for the size of a weight.

use conjugate_distributions::{Link, Tail};

use crate::matrix::norm;
use crate::table::Table;
use crate::vector::{add_multiple, combine, dot};

/// The sides on which the rows alone bound a weight. On any other side, its interval comes from the prior.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Bounds {
    /// The usual case: the likelihood falls if the weight goes far either way.
    Both,
    /// The weight could be any amount larger, as for a label with only successes.
    LowerOnly,
    /// The weight could be any amount smaller, as for a label with no events.
    UpperOnly,
    /// The weight could go either way, as long as others move with it.
    Neither,
}

impl Bounds {
    /// Whether the rows bound the weight on this side.
    pub fn includes(self, side: Tail) -> bool {
        matches!(
            (self, side),
            (Self::Both, _) | (Self::LowerOnly, Tail::Lower) | (Self::UpperOnly, Tail::Upper)
        )
    }
}

/// A projection shorter than this, relative to what was projected, is rounding.
const ROUNDING: f64 = 1e-9;

/// The directions in which some columns' coefficients can go for ever at no cost in likelihood.
pub(crate) struct Cone<'a> {
    table: &'a Table,
    columns: &'a [usize],
    /// What brings each column to unit length, and then each row.
    column_scales: Vec<f64>,
    row_scales: Vec<f64>,
    /// 1 if a row's predictor may rise, −1 if it may fall, and 0 if it may do neither.
    freedoms: Vec<f64>,
}

/// A row that holds the projection back.
struct Wall {
    /// The direction, of unit length, that the row forbids.
    outward: Vec<f64>,
    multiplier: f64,
}

fn reciprocal_or_one(length: f64) -> f64 {
    if length > 1e-150 { length.recip() } else { 1.0 }
}

impl<'a> Cone<'a> {
    pub fn new(table: &'a Table, columns: &'a [usize]) -> Self {
        let freedom = |(&y, &size): (&f64, &f64)| match table.family.link() {
            Some(_) if y == 0.0 => -1.0,
            Some(Link::Logit) if y == size => 1.0,
            _ => 0.0,
        };
        let scale = |&column: &usize| reciprocal_or_one(norm(&table.columns[column]));
        let column_scales = Vec::from_iter(columns.iter().map(scale));
        let mut squares = vec![0.0; table.rows()];
        for (&column, scale) in columns.iter().zip(&column_scales) {
            for (sum, x) in squares.iter_mut().zip(&table.columns[column]) {
                *sum += (scale * x).powi(2);
            }
        }
        Self {
            table,
            columns,
            column_scales,
            row_scales: Vec::from_iter(squares.iter().map(|sum| reciprocal_or_one(sum.sqrt()))),
            freedoms: Vec::from_iter(table.responses.iter().zip(&table.sizes).map(freedom)),
        }
    }

    fn scaled_columns(&self) -> impl Iterator<Item = (&[f64], f64)> {
        let columns = self
            .columns
            .iter()
            .map(|&c| self.table.columns[c].as_slice());
        columns.zip(self.column_scales.iter().copied())
    }

    /// Whether some direction fits some row better and better. One projection settles that.
    pub fn is_separated(&self) -> bool {
        let pairs = self.freedoms.iter().zip(&self.row_scales);
        let pulls = Vec::from_iter(pairs.map(|(freedom, scale)| freedom * scale));
        let columns = self.scaled_columns();
        let total = Vec::from_iter(columns.map(|(column, scale)| scale * dot(column, &pulls)));
        self.reaches(&total)
    }

    /// The sides on which the caller's weight for `column` is bounded.
    pub fn bounds(&self, column: usize) -> Bounds {
        let is_unbounded = |sign: f64| {
            let pairs = self.columns.iter().zip(&self.column_scales);
            let axis = pairs.map(|(&own, scale)| sign * scale * self.table.recipes[own][column]);
            self.reaches(&Vec::from_iter(axis))
        };
        match (is_unbounded(-1.0), is_unbounded(1.0)) {
            (false, false) => Bounds::Both,
            (false, true) => Bounds::LowerOnly,
            (true, false) => Bounds::UpperOnly,
            (true, true) => Bounds::Neither,
        }
    }

    /// Whether the cone has a direction at an acute angle to `target`, by Lawson and Hanson's method.
    fn reaches(&self, target: &[f64]) -> bool {
        let (mut walls, mut projection) = (Vec::new(), target.to_vec());
        let least = ROUNDING * norm(target);
        // The method ends in about as many steps as there are columns. The limit is for rounding.
        for _ in 0..20 * (target.len() + 1) {
            let length = norm(&projection);
            if length <= least {
                return false;
            }
            let Some(outward) = self.worst_breach(&projection, 0.01 * least) else {
                return true;
            };
            walls.push(Wall {
                outward,
                multiplier: 0.0,
            });
            projection = slide(&mut walls, target);
            if norm(&projection) >= length {
                break;
            }
        }
        norm(&projection) > least
    }

    /// The outward direction of the row that `direction` most offends, if by more than `allowance`.
    fn worst_breach(&self, direction: &[f64], allowance: f64) -> Option<Vec<f64>> {
        let mut factors = vec![0.0; self.table.columns.len()];
        for ((&column, scale), part) in self.columns.iter().zip(&self.column_scales).zip(direction)
        {
            factors[column] = scale * part;
        }
        let changes = combine(&self.table.columns, &factors);
        let (mut worst, mut most) = (None, allowance);
        for (row, change) in changes.iter().enumerate() {
            let breach = (change.abs() - 2.0 * (change * self.freedoms[row]).max(0.0))
                * self.row_scales[row];
            if breach > most {
                (worst, most) = (Some(row), breach);
            }
        }
        let row = worst?;
        let factor = self.row_scales[row].copysign(changes[row]);
        let columns = self.scaled_columns();
        Some(columns.map(|(x, scale)| factor * scale * x[row]).collect())
    }
}

/// Projects `target` along the walls, and drops those that would pull rather than push.
fn slide(walls: &mut Vec<Wall>, target: &[f64]) -> Vec<f64> {
    loop {
        let (fitted, projection) = least_squares(walls, target);
        let pulling = (0..walls.len()).filter(|&index| fitted[index] < 0.0);
        let reach = |i: usize| walls[i].multiplier / (walls[i].multiplier - fitted[i]);
        let first = pulling.min_by(|&a, &b| reach(a).total_cmp(&reach(b)));
        let share = first.map_or(1.0, reach);
        for (wall, fitted) in walls.iter_mut().zip(&fitted) {
            wall.multiplier += share * (fitted - wall.multiplier);
        }
        match first {
            Some(index) => walls.remove(index),
            None => return projection,
        };
    }
}

/// The multipliers that best fit `target` with the walls' directions, and the residual.
fn least_squares(walls: &[Wall], target: &[f64]) -> (Vec<f64>, Vec<f64>) {
    // Takes the orthonormal `units` out of a vector, twice for the sake of rounding.
    let reduce = |units: &[Vec<f64>], vector: &[f64]| {
        let (mut overlaps, mut rest) = (vec![0.0; units.len()], vector.to_vec());
        for (index, unit) in units.iter().enumerate().cycle().take(2 * units.len()) {
            let overlap = dot(unit, &rest);
            overlaps[index] += overlap;
            add_multiple(&mut rest, -overlap, unit);
        }
        (overlaps, rest)
    };
    let (mut units, mut triangle) = (Vec::new(), Vec::new());
    for wall in walls {
        let (overlaps, rest) = reduce(&units, &wall.outward);
        let scale = reciprocal_or_one(norm(&rest));
        units.push(rest.iter().map(|value| scale * value).collect());
        triangle.push((overlaps, scale));
    }
    let (mut multipliers, residual) = reduce(&units, target);
    for (index, (overlaps, scale)) in triangle.iter().enumerate().rev() {
        multipliers[index] *= scale;
        let multiplier = multipliers[index];
        add_multiple(&mut multipliers, -multiplier, overlaps);
    }
    (multipliers, residual)
}
