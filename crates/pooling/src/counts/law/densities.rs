//! The sum of many densities of one exponential family, in a form that the compiler vectorises.

use std::array::from_fn;
use std::f64::consts::{LN_2, LOG2_E};

const LANES: usize = 4;

type Lanes = [f64; LANES];

/// Terms of the form exp(constant + coefficients · features), where all share the `N` features.
#[derive(Default)]
pub(crate) struct Densities<const N: usize> {
    blocks: Vec<(Lanes, [Lanes; N])>,
    count: usize,
}

impl<const N: usize> Densities<N> {
    pub(crate) fn push(&mut self, constant: f64, coefficients: [f64; N]) {
        let (block, lane) = (self.count / LANES, self.count % LANES);
        if lane == 0 {
            self.blocks
                .push(([f64::NEG_INFINITY; LANES], [[0.0; LANES]; N]));
        }
        let (constants, rows) = &mut self.blocks[block];
        constants[lane] = constant;
        for (row, coefficient) in rows.iter_mut().zip(coefficients) {
            row[lane] = coefficient;
        }
        self.count += 1;
    }

    fn exponents(&self, features: [f64; N]) -> impl Iterator<Item = Lanes> {
        self.blocks.iter().map(move |(constants, rows)| {
            let mut sums = [0.0; LANES];
            for (row, feature) in rows.iter().zip(features) {
                sums = from_fn(|lane| sums[lane] + row[lane] * feature);
            }
            from_fn(|lane| constants[lane] + sums[lane])
        })
    }

    /// The sum of the terms, times exp(`ln_factor`).
    pub(crate) fn sum(&self, features: [f64; N], ln_factor: f64) -> f64 {
        let mut sums = [0.0; LANES];
        for exponents in self.exponents(features) {
            for lane in 0..LANES {
                sums[lane] += exp(exponents[lane] + ln_factor);
            }
        }
        sums.iter().sum()
    }

    /// The logarithm of the sum, however small that is.
    pub(crate) fn ln_sum(&self, features: [f64; N]) -> f64 {
        let higher = |a: f64, b: f64| if b > a { b } else { a };
        let mut tops = [f64::NEG_INFINITY; LANES];
        for exponents in self.exponents(features) {
            tops = from_fn(|lane| higher(tops[lane], exponents[lane]));
        }
        let top = tops.into_iter().fold(f64::NEG_INFINITY, higher);
        top + self.sum(features, -top).ln()
    }
}

/// eˣ to eleven digits, without the branches and the call that keep the standard library's from being
/// vectorised. It is zero below −700 and for NaN, and stops growing at 700.
#[inline]
fn exp(x: f64) -> f64 {
    /// Adding this leaves the nearest integer in a float's last bits.
    const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;
    let capped = if x < 700.0 { x } else { 700.0 };
    let rounded = capped * LOG2_E + ROUNDER;
    let r = capped - (rounded - ROUNDER) * LN_2;
    let (square, fourth) = (r * r, (r * r) * (r * r));
    let low = (1.0 + r) + square * (1.0 / 2.0 + r * (1.0 / 6.0));
    let middle = (1.0 / 24.0 + r * (1.0 / 120.0)) + square * (1.0 / 720.0 + r * (1.0 / 5040.0));
    let high = 1.0 / 40_320.0 + r * (1.0 / 362_880.0);
    let power_of_two = f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52);
    let value = (low + fourth * (middle + fourth * high)) * power_of_two;
    if x > -700.0 { value } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponential_has_eleven_digits() {
        for step in -6990..6990 {
            let x = 0.100_03 * f64::from(step);
            assert!((exp(x) / x.exp() - 1.0).abs() < 1e-11, "{x}");
        }
        assert_eq!([f64::NEG_INFINITY, -1e300, f64::NAN].map(exp), [0.0; 3]);
    }

    #[test]
    fn a_sum_below_the_smallest_float_keeps_its_logarithm() {
        let mut terms = Densities::default();
        assert_eq!(terms.ln_sum([1.0]), f64::NEG_INFINITY);
        (1..=5).for_each(|k| terms.push(f64::from(k).ln(), [-1000.0]));
        assert!((terms.ln_sum([2.0]) - (15_f64.ln() - 2000.0)).abs() < 1e-10);
    }
}
