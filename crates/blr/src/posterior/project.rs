//! The loop behind every prediction: φᵀm and ‖U⁻ᵀφ‖ for many rows.

use ndarray::{Array1, ArrayView2, Axis};
use pulp::{Arch, Simd};
use rayon::prelude::*;

use super::Posterior;
use crate::blas;
use crate::error::{Error, Result, same_count};
use crate::rows::check_inputs;
use crate::tile::{LANES, NARROW, SHORT, Tile};
use crate::triangle::{SAFE_SQUARES, Triangle, norm};
use crate::vector::add_combination;

/// The rows that one thread predicts at a time.
const SHARE: usize = 8192;

impl Posterior {
    /// The mean φᵀm at each row, and the curve's sd there in units of σ.
    pub(crate) fn project(&self, x: ArrayView2<'_, f64>) -> Result<(Array1<f64>, Array1<f64>)> {
        same_count("input columns", self.basis.inputs(), x.ncols())?;
        let (mut means, mut spreads) = (vec![0.0; x.nrows()], vec![0.0; x.nrows()]);
        let finite = if x.nrows() <= SHARE {
            self.project_share(x, &mut means, &mut spreads)
        } else {
            let _held = (self.basis.features() > NARROW).then(blas::OneThread::hold);
            let blocks: Vec<_> = x.axis_chunks_iter(Axis(0), SHARE).collect();
            (
                blocks,
                means.par_chunks_mut(SHARE),
                spreads.par_chunks_mut(SHARE),
            )
                .into_par_iter()
                .all(|(x, means, spreads)| self.project_share(x, means, spreads))
        };
        if !finite {
            check_inputs(x)?;
            return Err(Error::overflow("the prediction"));
        }
        Ok((means.into(), spreads.into()))
    }

    /// Returns whether every input and result was finite.
    fn project_share(
        &self,
        x: ArrayView2<'_, f64>,
        means: &mut [f64],
        spreads: &mut [f64],
    ) -> bool {
        let (features, scale) = (self.basis.features(), self.noise.scale());
        let (mut tile, mut ranges) = (Tile::new(&self.basis, &self.frame), self.ranges.clone());
        let rows = if features > NARROW { SHORT } else { 8 * LANES };
        let mut sums = vec![0.0; 2 * rows];
        let results = means.chunks_mut(rows).zip(spreads.chunks_mut(rows));
        for (x, (means, spreads)) in x.axis_chunks_iter(Axis(0), rows).zip(results) {
            if tile.load(x, &mut ranges).is_none() {
                return false;
            }
            let height = tile.height();
            let columns = tile.columns(features);
            sums.fill(0.0);
            let (values, squares) = sums[..2 * height].split_at_mut(height);
            project_tile(&self.factor, &self.center, columns, values, squares);
            for (row, (mean, spread)) in means.iter_mut().zip(spreads).enumerate() {
                *mean = values[row] + self.frame.outputs[0];
                *spread = if SAFE_SQUARES.contains(&squares[row]) {
                    squares[row].sqrt()
                } else {
                    norm(columns[row..].iter().copied().step_by(height))
                };
                if !(mean.is_finite() && (*spread * scale).is_finite()) {
                    return false;
                }
            }
        }
        true
    }
}

/// Adds Φm to `values`, replaces Φ by ΦU⁻¹, and adds its rows' squared lengths to `squares`.
#[pulp::with_simd(project_tile = Arch::new())]
#[inline(always)]
fn project_tile_with<'a, S: Simd>(
    simd: S,
    factor: &'a Triangle,
    center: &'a [f64],
    columns: &'a mut [f64],
    values: &'a mut [f64],
    squares: &'a mut [f64],
) {
    let height = values.len();
    add_combination(simd, values, center.iter().copied(), columns);
    if center.len() > NARROW {
        blas::solve_rows(factor, columns, height);
    } else {
        for j in 0..center.len() {
            let (solved, column) = columns[..(j + 1) * height].split_at_mut(j * height);
            add_combination(simd, column, (0..j).map(|i| -factor[(i, j)]), solved);
            let inverse = factor[(j, j)].recip();
            column.iter_mut().for_each(|value| *value *= inverse);
        }
    }
    for column in columns.chunks_exact(height) {
        squares
            .iter_mut()
            .zip(column)
            .for_each(|(sum, value)| *sum += value * value);
    }
}
