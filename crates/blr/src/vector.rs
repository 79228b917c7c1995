//! Loops over a tile's columns, in whichever vector instructions the processor has.
//!
//! Each is inlined into a caller that `pulp` compiles once for each instruction set. A column's length
//! is a multiple of the widest vector's.

use pulp::Simd;

/// Σ aᵢbᵢ, in four running sums so that no multiplication waits for the one before.
#[inline(always)]
pub(crate) fn dot<S: Simd>(simd: S, a: &[f64], b: &[f64]) -> f64 {
    let (a, a_rest) = S::as_simd_f64s(a).0.as_chunks::<4>();
    let (b, b_rest) = S::as_simd_f64s(b).0.as_chunks::<4>();
    let mut sums = [simd.splat_f64s(0.0); 4];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..4 {
            sums[lane] = simd.mul_add_e_f64s(a[lane], b[lane], sums[lane]);
        }
    }
    let mut sum = simd.add_f64s(
        simd.add_f64s(sums[0], sums[1]),
        simd.add_f64s(sums[2], sums[3]),
    );
    for (&a, &b) in a_rest.iter().zip(b_rest) {
        sum = simd.mul_add_e_f64s(a, b, sum);
    }
    simd.reduce_sum_f64s(sum)
}

/// Adds Σ weightⱼ·columnⱼ to `target`, keeping a strip of it in registers meanwhile.
#[inline(always)]
pub(crate) fn add_combination<S: Simd>(
    simd: S,
    target: &mut [f64],
    weights: impl Iterator<Item = f64> + Clone,
    columns: &[f64],
) {
    let (target, columns) = (S::as_mut_simd_f64s(target).0, S::as_simd_f64s(columns).0);
    let length = target.len();
    let (strips, rest) = target.as_chunks_mut::<8>();
    let done = 8 * strips.len();
    for (index, strip) in strips.iter_mut().enumerate() {
        *strip = combine(simd, *strip, weights.clone(), columns, 8 * index, length);
    }
    for (index, vector) in rest.iter_mut().enumerate() {
        [*vector] = combine(
            simd,
            [*vector],
            weights.clone(),
            columns,
            done + index,
            length,
        );
    }
}

#[inline(always)]
fn combine<S: Simd, const N: usize>(
    simd: S,
    mut sums: [S::f64s; N],
    weights: impl Iterator<Item = f64>,
    columns: &[S::f64s],
    start: usize,
    stride: usize,
) -> [S::f64s; N] {
    for (j, weight) in weights.enumerate() {
        let weight = simd.splat_f64s(weight);
        for (sum, &value) in sums.iter_mut().zip(&columns[start + j * stride..][..N]) {
            *sum = simd.mul_add_e_f64s(weight, value, *sum);
        }
    }
    sums
}

/// Hints that memory will soon be read. The address need not be valid.
#[inline(always)]
pub(crate) fn prefetch(address: *const f64) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: a prefetch never faults, and every x86-64 processor has the instruction.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    let _ = address;
}

/// Adds `multiple` × `source` to `target`.
#[inline(always)]
pub(crate) fn add_multiple<S: Simd>(simd: S, target: &mut [f64], multiple: f64, source: &[f64]) {
    let multiple = simd.splat_f64s(multiple);
    for (target, &source) in S::as_mut_simd_f64s(target)
        .0
        .iter_mut()
        .zip(S::as_simd_f64s(source).0)
    {
        *target = simd.mul_add_e_f64s(multiple, source, *target);
    }
}
