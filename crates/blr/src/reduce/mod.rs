//! From rows to their triangular factor.
//!
//! The rows are halved until the pieces are small, each piece is reduced on whichever thread is
//! free, and the results are merged back up the same tree. The tree depends on the shape of the data
//! alone, so the result does not depend on the number of threads.

mod gram;
pub(crate) mod householder;

use crate::basis::Basis;
use crate::blas::OneThread;
use crate::frame::Frame;
use crate::rows::{Rows, is_sigma, is_weight};
use crate::tile::{EMPTY, NARROW, Range, Tile, union};
use crate::triangle::Triangle;

/// All that a model needs to know of some rows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reduced {
    /// R of [Φ | y], each row multiplied by √weight/σᵢ.
    pub factor: Triangle,
    /// Σ weight.
    pub weight: f64,
    /// Σ weight · ln σᵢ.
    pub ln_sigmas: f64,
    /// Of each input, over the rows with a positive weight.
    pub ranges: Vec<Range>,
}

impl Reduced {
    pub fn empty(size: usize, inputs: usize) -> Self {
        Self {
            factor: Triangle::zeros(size),
            weight: 0.0,
            ln_sigmas: 0.0,
            ranges: vec![EMPTY; inputs],
        }
    }

    pub fn with_factor(&self, factor: Triangle) -> Self {
        Self {
            factor,
            ranges: self.ranges.clone(),
            ..*self
        }
    }

    /// Both must be in the same frame.
    pub fn merge(&mut self, other: &Self) {
        self.factor.stack(&other.factor);
        self.add_totals(other);
    }

    pub fn is_finite(&self) -> bool {
        self.factor.is_finite() && self.weight.is_finite() && self.ln_sigmas.is_finite()
    }

    fn add_totals(&mut self, other: &Self) {
        self.weight += other.weight;
        self.ln_sigmas += other.ln_sigmas;
        self.ranges
            .iter_mut()
            .zip(&other.ranges)
            .for_each(|(a, &b)| *a = union(*a, b));
    }
}

/// Adds `rows` to `start`. `None` means that they hold a bad value.
pub(crate) fn reduce(
    basis: &Basis,
    frame: &Frame,
    rows: Rows<'_>,
    mut start: Reduced,
) -> Option<Reduced> {
    let walk = Walk { basis, frame };
    let _held = (walk.size() > NARROW).then(OneThread::hold);
    match gram::reduce(walk, rows) {
        Some(reduced) if start.weight == 0.0 => Some(reduced),
        Some(reduced) => {
            start.merge(&reduced);
            Some(start)
        }
        None => walk.fold(&householder::Householder, rows, start),
    }
}

/// A way to gather rows into a triangle of numbers.
trait Method: Sync {
    /// Takes in a tile's columns, which it may overwrite.
    fn absorb(&self, triangle: &mut Triangle, columns: &mut [f64], height: usize);

    /// Takes in what was gathered from other rows.
    fn merge(&self, triangle: &mut Triangle, other: &Triangle);

    /// The rows to take in at a time.
    fn tile_rows(&self, size: usize) -> usize;
}

/// A pass over rows, as the features of one basis in one frame.
#[derive(Clone, Copy)]
struct Walk<'a> {
    basis: &'a Basis,
    frame: &'a Frame,
}

impl Walk<'_> {
    /// The number of columns of [Φ | y].
    fn size(self) -> usize {
        self.basis.features() + self.frame.outputs.len()
    }

    fn empty(self) -> Reduced {
        Reduced::empty(self.size(), self.basis.inputs())
    }

    fn fold(self, method: &impl Method, rows: Rows<'_>, mut total: Reduced) -> Option<Reduced> {
        let size = self.size();
        // Below this, a merge would cost a noticeable share of the work before it.
        if rows.len() > 16_384.max(64 * size) {
            let (first, second) = rows.split_at(rows.len() / 2);
            let (first, second) = rayon::join(
                || self.fold(method, first, total),
                || self.fold(method, second, self.empty()),
            );
            let (mut first, second) = first.zip(second)?;
            method.merge(&mut first.factor, &second.factor);
            first.add_totals(&second);
            return Some(first);
        }
        let (mut tile, tile_rows) = (Tile::new(self.basis, self.frame), method.tile_rows(size));
        let mut rest = rows;
        while rest.len() > 0 {
            let (block, later) = rest.split_at(rest.len().min(tile_rows));
            rest = later;
            load(&mut tile, block, &mut total)?;
            let height = tile.height();
            method.absorb(&mut total.factor, tile.columns(size), height);
        }
        Some(total)
    }
}

/// Fills the tile with weighted rows, and adds everything but their factor to `total`.
fn load(tile: &mut Tile<'_>, rows: Rows<'_>, total: &mut Reduced) -> Option<()> {
    match rows
        .weights
        .filter(|weights| weights.iter().any(|&weight| weight == 0.0))
    {
        None => tile.load(rows.x, &mut total.ranges)?,
        Some(weights) => {
            tile.load(rows.x, &mut total.ranges.clone())?;
            for (range, x) in total.ranges.iter_mut().zip(rows.x.columns()) {
                let used = x.iter().zip(weights).filter(|&(_, &weight)| weight > 0.0);
                *range = used.fold(*range, |range, (&x, _)| union(range, (x, x)));
            }
        }
    }
    tile.load_outputs(rows.y)?;
    if rows.weights.is_none() && rows.sigmas.is_none() {
        total.weight += rows.len() as f64;
        return Some(());
    }

    let (mut weights, mut ln_sigmas) = (0.0, 0.0);
    let mut multipliers = Vec::with_capacity(rows.len());
    for row in 0..rows.len() {
        let (weight, sigma) = (rows.weight(row), rows.sigma(row));
        (is_weight(weight) && is_sigma(sigma)).then_some(())?;
        weights += weight;
        if sigma != 1.0 {
            ln_sigmas += weight * sigma.ln();
        }
        multipliers.push(weight.sqrt() / sigma);
    }
    total.weight += weights;
    total.ln_sigmas += ln_sigmas;
    for j in 0..total.factor.size() {
        tile.column(j)
            .iter_mut()
            .zip(&multipliers)
            .for_each(|(value, m)| *value *= m);
    }
    Some(())
}
