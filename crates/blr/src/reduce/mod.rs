//! From rows to their triangular factor.
//!
//! The rows are halved until the pieces are small, each piece is reduced on whichever thread is
//! free, and the factors are merged back up the same tree. The tree depends on the shape of the
//! data alone, so the result does not depend on the number of threads.

use crate::basis::Basis;
use crate::blas;
use crate::frame::Frame;
use crate::rows::{Rows, is_sigma, is_weight};
use crate::tile::{EMPTY, Range, Tile, union};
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
        self.weight += other.weight;
        self.ln_sigmas += other.ln_sigmas;
        self.ranges
            .iter_mut()
            .zip(&other.ranges)
            .for_each(|(a, &b)| *a = union(*a, b));
    }

    pub fn is_finite(&self) -> bool {
        self.factor.is_finite() && self.weight.is_finite() && self.ln_sigmas.is_finite()
    }
}

/// Adds `rows` to `start`. `None` means that they hold a bad value.
pub(crate) fn reduce(
    basis: &Basis,
    frame: &Frame,
    rows: Rows<'_>,
    mut start: Reduced,
) -> Option<Reduced> {
    let size = start.factor.size();
    if rows.len() > 16_384.max(64 * size) {
        let (first, second) = rows.split_at(rows.len() / 2);
        let (first, second) = rayon::join(
            || reduce(basis, frame, first, start),
            || reduce(basis, frame, second, Reduced::empty(size, basis.inputs())),
        );
        let mut merged = first?;
        merged.merge(&second?);
        return Some(merged);
    }
    let mut tile = Tile::new(basis, frame);
    let mut rest = rows;
    while rest.len() > 0 {
        let (block, later) = rest.split_at(rest.len().min(520));
        rest = later;
        load(&mut tile, block, &mut start)?;
        let height = tile.height();
        blas::absorb(&mut start.factor, tile.columns(size), height);
    }
    Some(start)
}

/// Fills the tile with weighted rows, and adds everything but their factor to `totals`.
fn load(tile: &mut Tile<'_>, rows: Rows<'_>, totals: &mut Reduced) -> Option<()> {
    tile.load(rows.x);
    for (i, range) in totals.ranges.iter_mut().enumerate() {
        let mut own = tile.input_range(i)?;
        if let Some(weights) = rows.weights {
            let used = rows
                .x
                .column(i)
                .into_iter()
                .zip(weights)
                .filter(|&(_, &weight)| weight > 0.0);
            own = used.fold(EMPTY, |range, (&x, _)| union(range, (x, x)));
        }
        *range = union(*range, own);
    }
    tile.expand();
    tile.load_outputs(rows.y);
    rows.y.iter().all(|y| y.is_finite()).then_some(())?;
    if rows.weights.is_none() && rows.sigmas.is_none() {
        totals.weight += rows.len() as f64;
        return Some(());
    }

    let (mut total, mut ln_sigmas) = (0.0, 0.0);
    let mut multipliers = Vec::with_capacity(rows.len());
    for row in 0..rows.len() {
        let (weight, sigma) = (rows.weight(row), rows.sigma(row));
        (is_weight(weight) && is_sigma(sigma)).then_some(())?;
        total += weight;
        if sigma != 1.0 {
            ln_sigmas += weight * sigma.ln();
        }
        multipliers.push(weight.sqrt() / sigma);
    }
    totals.weight += total;
    totals.ln_sigmas += ln_sigmas;
    for j in 0..totals.factor.size() {
        tile.column(j)
            .iter_mut()
            .zip(&multipliers)
            .for_each(|(value, m)| *value *= m);
    }
    Some(())
}
