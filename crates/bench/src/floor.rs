//! The floor: BLAS forming XᵀX, with no y, no checks and no solve.

#![allow(unsafe_code)]

use cblas_sys::{CblasRowMajor, CblasTrans, CblasUpper, cblas_dsyrk};
use rayon::prelude::*;

use crate::best_time;

/// The best time over a few block sizes, with the rows split evenly between threads, and the trace.
pub fn dsyrk(x: &[f64], columns: usize) -> (f64, f64) {
    let share = (x.len() / columns).div_ceil(rayon::current_num_threads());
    let with_block = |block: usize| {
        best_time(1, || {
            x.par_chunks(share * columns)
                .map(|rows| trace(rows, columns, block))
                .sum()
        })
    };
    let times = [with_block(256), with_block(share)];
    if times[0].0 < times[1].0 {
        times[0]
    } else {
        times[1]
    }
}

fn trace(rows: &[f64], columns: usize, block: usize) -> f64 {
    let mut gram = vec![0.0; columns * columns];
    for block in rows.chunks(block * columns) {
        let (n, k) = (columns as i32, (block.len() / columns) as i32);
        // SAFETY: the block is k×n and the result is n×n, both by rows.
        unsafe {
            cblas_dsyrk(
                CblasRowMajor,
                CblasUpper,
                CblasTrans,
                n,
                k,
                1.0,
                block.as_ptr(),
                n,
                1.0,
                gram.as_mut_ptr(),
                n,
            );
        }
    }
    gram.iter().step_by(columns + 1).sum()
}
