//! Arithmetic that the compiler can turn into vector instructions.
//!
//! The standard library's `exp` and `ln` are calls, which stop a loop from being vectorised. These
//! have no calls and no branches but selections. They use no fused multiplication, and sums have a
//! fixed order, so every instruction set gives the same bits.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use pulp::{Arch, Simd};

/// Σ aᵢbᵢ, in eight running sums so that no addition waits for the one before.
#[inline(always)]
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_chunks, a_rest), (b_chunks, b_rest)) =
        (a.as_chunks::<8>(), b[..a.len()].as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let halves = [0, 1, 2, 3].map(|lane| sums[lane] + sums[lane + 4]);
    let mut total = (halves[0] + halves[2]) + (halves[1] + halves[3]);
    for (a, b) in a_rest.iter().zip(b_rest) {
        total += a * b;
    }
    total
}

/// The products of one vector with four others, which share each load of it.
#[inline(always)]
pub(crate) fn four_dots(shared: &[f64], others: [&[f64]; 4]) -> [f64; 4] {
    let (chunks, rest) = shared.as_chunks::<4>();
    // An array's `map` may stay a call, which would be compiled without the wider instructions.
    let mut other_chunks = [chunks; 4];
    for (own, other) in other_chunks.iter_mut().zip(others) {
        *own = &other.as_chunks::<4>().0[..chunks.len()];
    }
    let mut sums = [[0.0; 4]; 4];
    for (index, chunk) in chunks.iter().enumerate() {
        for other in 0..4 {
            for lane in 0..4 {
                sums[other][lane] += chunk[lane] * other_chunks[other][index][lane];
            }
        }
    }
    // If the compiler sees how the lanes are added up, it narrows the loop's vectors to suit that.
    let (sums, mut totals) = (std::hint::black_box(sums), [0.0; 4]);
    for ((total, [a, b, c, d]), other) in totals.iter_mut().zip(sums).zip(others) {
        *total = (a + b) + (c + d);
        for (a, b) in rest.iter().zip(&other[4 * chunks.len()..]) {
            *total += a * b;
        }
    }
    totals
}

/// Adds `factor` times `source` to `target`.
#[inline(always)]
pub(crate) fn add_multiple(target: &mut [f64], factor: f64, source: &[f64]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target += factor * source;
    }
}

/// The sum of the `columns`, each times its factor.
#[pulp::with_simd(combine = Arch::new())]
#[inline(always)]
pub(crate) fn combine_with<'a, S: Simd>(
    _simd: S,
    columns: &'a [Vec<f64>],
    factors: &'a [f64],
) -> Vec<f64> {
    const TILE: usize = 1024;
    let mut sums = vec![0.0; columns[0].len()];
    for (index, tile) in sums.chunks_mut(TILE).enumerate() {
        for (column, &factor) in columns.iter().zip(factors) {
            if factor != 0.0 {
                add_multiple(tile, factor, &column[index * TILE..]);
            }
        }
    }
    sums
}

/// The polynomial with these coefficients, lowest power first. Its even and odd powers are summed
/// apart, which halves the chain of operations that wait for each other.
#[inline(always)]
fn polynomial<const PAIRS: usize>(coefficients: [[f64; 2]; PAIRS], x: f64) -> f64 {
    let [mut even, mut odd] = coefficients[PAIRS - 1];
    for index in (0..PAIRS - 1).rev() {
        even = even * (x * x) + coefficients[index][0];
        odd = odd * (x * x) + coefficients[index][1];
    }
    even + x * odd
}

/// eˣ, with x cut to the range in which that is a normal float.
#[inline(always)]
pub(crate) fn exp(x: f64) -> f64 {
    /// Adding this rounds to a whole number, which is then in the float's last bits.
    const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
    /// ln 2 is the sum of these, and the first times a small whole number is exact.
    const LN_2_PARTS: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
    const TAYLOR: [[f64; 2]; 7] = [
        [1.0, 1.0],
        [1.0 / 2.0, 1.0 / 6.0],
        [1.0 / 24.0, 1.0 / 120.0],
        [1.0 / 720.0, 1.0 / 5040.0],
        [1.0 / 40_320.0, 1.0 / 362_880.0],
        [1.0 / 3_628_800.0, 1.0 / 39_916_800.0],
        [1.0 / 479_001_600.0, 1.0 / 6_227_020_800.0],
    ];
    let x = x.clamp(-708.0, 709.0);
    let rounded = x * LOG2_E + ROUNDER;
    let power = rounded - ROUNDER;
    let rest = x - power * LN_2_PARTS[0] - power * LN_2_PARTS[1];
    polynomial(TAYLOR, rest) * f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52)
}

/// ln x, for a positive normal float.
#[inline(always)]
pub(crate) fn ln(x: f64) -> f64 {
    const TWO_TO_52: f64 = (1u64 << 52) as f64;
    const ATANH: [[f64; 2]; 5] = [
        [1.0, 1.0 / 3.0],
        [1.0 / 5.0, 1.0 / 7.0],
        [1.0 / 9.0, 1.0 / 11.0],
        [1.0 / 13.0, 1.0 / 15.0],
        [1.0 / 17.0, 1.0 / 19.0],
    ];
    // x is split into a power of two and a mantissa between √½ and √2.
    let least = FRAC_1_SQRT_2.to_bits();
    let bits = x.to_bits().wrapping_add(1f64.to_bits() - least);
    let power = f64::from_bits(TWO_TO_52.to_bits() | (bits >> 52)) - (TWO_TO_52 + 1023.0);
    let mantissa = f64::from_bits((bits & ((1 << 52) - 1)).wrapping_add(least));
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    power * LN_2 + 2.0 * ratio * polynomial(ATANH, ratio * ratio)
}

/// ln(1 + x) for x ≥ 0, accurate however small x is.
#[inline(always)]
pub(crate) fn ln_1p(x: f64) -> f64 {
    let sum = 1.0 + x;
    ln(sum) + (x - (sum - 1.0)) / sum
}

/// ln Γ(x) − (x ln x − x) − ½ ln 2π, which is small where ln Γ is huge.
#[inline(always)]
pub(crate) fn ln_gamma_excess(x: f64) -> f64 {
    const STIRLING: [[f64; 2]; 3] = [
        [1.0 / 12.0, -1.0 / 360.0],
        [1.0 / 1260.0, -1.0 / 1680.0],
        [1.0 / 1188.0, -691.0 / 360_360.0],
    ];
    // Stirling's series needs a large argument, so a small one is raised by Γ(x + 1) = x Γ(x).
    let is_small = x < 8.0;
    let raised = if is_small { x + 8.0 } else { x };
    let (ln_raised, inverse) = (ln(raised), 1.0 / raised);
    let series = inverse * polynomial(STIRLING, inverse * inverse) - 0.5 * ln_raised;
    let pair = x * (x + 7.0);
    let product = pair * (pair + 6.0) * (pair + 10.0) * (pair + 12.0);
    let correction = raised * ln_raised - x * ln(x) - 8.0 - ln(product);
    series + if is_small { correction } else { 0.0 }
}

/// ln(Γ(x + count) / Γ(x)) − (count ln count − count), for a whole count.
///
/// Taking off the part that depends on the count alone keeps huge counts from cancelling.
#[inline(always)]
pub(crate) fn ln_rising(x: f64, count: f64) -> f64 {
    ln_rising_given(x, count, ln_gamma_excess(x))
}

/// The same, where the [excess](ln_gamma_excess) at x is already known.
#[inline(always)]
pub(crate) fn ln_rising_given(x: f64, count: f64, excess: f64) -> f64 {
    let divisor = if count < 1.0 { 1.0 } else { count };
    let leading = x * ln_1p(count / x) + count * ln_1p(x / divisor);
    leading + (ln_gamma_excess(x + count) - excess)
}

/// Sorts pairs by their first numbers. Each kind of sort adds kilobytes to a WebAssembly module.
pub(crate) fn sort_by_first(pairs: &mut [(f64, f64)]) {
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponential_and_the_logarithms_agree_with_the_standard_library() {
        for step in -7000..=7000 {
            let x = 0.100_3 * f64::from(step);
            let power = x.exp();
            assert!((exp(x) / power - 1.0).abs() < 1e-15, "{x}");
            assert!((ln(power) - power.ln()).abs() <= 1e-15 * x.abs(), "{x}");
            assert!((ln_1p(power) / power.ln_1p() - 1.0).abs() < 1e-15, "{x}");
        }
    }

    #[test]
    fn the_rising_factorial_is_the_product_of_its_terms() {
        for x in [1e-200, 1e-3, 0.5, 7.9, 8.0, 123.4, 1e9, 1e80] {
            assert_eq!(ln_rising(x, 0.0), 0.0);
            for count in [1, 2, 7, 50, 1000] {
                let sum: f64 = (0..count).map(|k| (x + f64::from(k)).ln()).sum();
                let count = f64::from(count);
                let expected = sum - count * (count.ln() - 1.0);
                let gap = (ln_rising(x, count) - expected).abs();
                assert!(gap < 1e-12 * (1.0 + sum.abs()), "{x} {count}");
            }
        }
    }
}
