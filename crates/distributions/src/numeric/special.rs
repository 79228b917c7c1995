//! Special functions, and the saddle-point forms that keep huge counts accurate.
//!
//! A difference of two ln Γ values cancels catastrophically past 1e9. Written as a
//! [`deviance`] plus [`ln_gamma_excess`], every term is as small as the result.

pub(crate) use xsf::{
    betainc, betaincc, betainccinv, betaincinv, betaln as ln_beta, gammainc, gammaincc,
    gammainccinv, gammaincinv, gammaln as ln_gamma, ndtr as normal_cdf, ndtri as normal_quantile,
    stdtr as student_cdf, stdtri as student_quantile,
};

/// ln 2π.
pub(crate) const LN_TAU: f64 = 1.837_877_066_409_345_6;

/// From here on, the asymptotic series below are exact to the last bit.
const ASYMPTOTIC: f64 = 16.0;

/// `factor * logarithm`, where nothing times an infinite logarithm is nothing.
pub(crate) fn times(factor: f64, logarithm: f64) -> f64 {
    if factor == 0.0 {
        0.0
    } else {
        factor * logarithm
    }
}

/// The rounded sum, and what the rounding left out (Knuth's two-sum).
pub(crate) fn exact_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let b_part = sum - a;
    (sum, (a - (sum - b_part)) + (b - b_part))
}

/// The polynomial with these coefficients, lowest power first.
fn polynomial(coefficients: &[f64], x: f64) -> f64 {
    coefficients.iter().rfold(0.0, |sum, c| sum * x + c)
}

/// ln Γ(x) − (x ln x − x), for x > 0.
pub(crate) fn ln_gamma_excess(x: f64) -> f64 {
    const STIRLING: [f64; 6] = [
        1.0 / 12.0,
        -1.0 / 360.0,
        1.0 / 1260.0,
        -1.0 / 1680.0,
        1.0 / 1188.0,
        -691.0 / 360_360.0,
    ];
    if x < ASYMPTOTIC {
        ln_gamma(x) - x * x.ln() + x
    } else {
        0.5 * (LN_TAU - x.ln()) + polynomial(&STIRLING, (x * x).recip()) / x
    }
}

/// ln x! − (x ln x − x), for x ≥ 0.
pub(crate) fn ln_factorial_excess(x: f64) -> f64 {
    if x == 0.0 {
        0.0
    } else {
        ln_gamma_excess(x) + x.ln()
    }
}

/// The log probability of `successes` among all the trials, at the p that makes it largest.
pub(crate) fn ln_binomial_peak(successes: f64, failures: f64) -> f64 {
    ln_factorial_excess(successes + failures)
        - ln_factorial_excess(successes)
        - ln_factorial_excess(failures)
}

/// The same for `failures` before the last of `successes`.
pub(crate) fn ln_negative_binomial_peak(successes: f64, failures: f64) -> f64 {
    ln_binomial_peak(successes, failures) - ln_growth(successes, failures)
}

/// ln((base + step) / base), accurate for a small step and finite for a huge one.
pub(crate) fn ln_growth(base: f64, step: f64) -> f64 {
    match step / base {
        f64::INFINITY => step.ln() - base.ln(),
        ratio => ratio.ln_1p(),
    }
}

/// ln(Γ(x + step) / Γ(x)).
pub(crate) fn ln_rising(x: f64, step: f64) -> f64 {
    let excess = ln_gamma_excess(x + step) - ln_gamma_excess(x);
    step * (x + step).ln() + (x * ln_growth(x, step) - step) + excess
}

/// ln(Γ(x + ½) / (√x Γ(x))), to a relative accuracy although it tends to zero.
pub(crate) fn ln_half_step(x: f64) -> f64 {
    const SERIES: [f64; 6] = [
        -1.0 / 8.0,
        1.0 / 192.0,
        -1.0 / 640.0,
        17.0 / 14_336.0,
        -31.0 / 18_432.0,
        691.0 / 180_224.0,
    ];
    if x < ASYMPTOTIC {
        ln_gamma(x + 0.5) - ln_gamma(x) - 0.5 * x.ln()
    } else {
        polynomial(&SERIES, (x * x).recip()) / x
    }
}

/// k ln(k/m) + m − k for the count k and m = `size * rate`, given an accurate `gap` = m − k.
pub(crate) fn deviance_with_gap(count: f64, size: f64, rate: f64, gap: f64) -> f64 {
    if count == 0.0 || gap == f64::INFINITY {
        return size * rate;
    }
    // xsf's series never meets its stopping rule at zero, and runs 500 terms.
    if gap == 0.0 {
        return 0.0;
    }
    if gap.abs() < 0.5 * count {
        return -count * xsf::log1pmx(gap / count);
    }
    let expected = size * rate;
    let ratio = expected / count;
    let ln_ratio = if expected.is_normal() && ratio.is_normal() {
        ratio.ln()
    } else {
        size.ln() + rate.ln() - count.ln()
    };
    gap - count * ln_ratio
}

/// How far k ln λ − tλ lies below its maximum, for the count k, the size t and the rate λ.
pub(crate) fn deviance(count: f64, size: f64, rate: f64) -> f64 {
    deviance_with_gap(count, size, rate, size.mul_add(rate, -count))
}

/// How far s ln p + f ln(1 − p) lies below its maximum.
pub(crate) fn binomial_deviance(successes: f64, failures: f64, p: f64) -> f64 {
    let (trials, rounding) = exact_sum(successes, failures);
    let gap = trials.mul_add(p, -successes) + rounding * p;
    deviance_with_gap(successes, trials, p, gap)
        + deviance_with_gap(failures, trials, 1.0 - p, -gap)
}

/// ln Σ exp(term), without overflow.
pub(crate) fn ln_sum_exp(terms: impl IntoIterator<Item = f64>) -> f64 {
    terms.into_iter().fold(f64::NEG_INFINITY, |sum, term| {
        let (low, high) = if term < sum { (term, sum) } else { (sum, term) };
        if high.is_infinite() {
            high
        } else {
            high + (low - high).exp().ln_1p()
        }
    })
}

/// A sum of weighted exponentials, as a multiple of the largest exponential so far.
#[derive(Clone, Copy)]
pub(crate) struct ScaledSum {
    ln_unit: f64,
    total: f64,
}

impl ScaledSum {
    pub(crate) const ZERO: Self = Self {
        ln_unit: f64::NEG_INFINITY,
        total: 0.0,
    };

    #[inline]
    pub(crate) fn add(&mut self, weight: f64, exponent: f64) {
        // Most parts of a mixture are far from any one point, and would change no bit of the sum.
        if exponent < self.ln_unit - 60.0 && weight < 1e8 * self.total {
            return;
        }
        if exponent > self.ln_unit {
            self.total = weight + self.total * (self.ln_unit - exponent).exp();
            self.ln_unit = exponent;
        } else if exponent.is_finite() {
            self.total += weight * (exponent - self.ln_unit).exp();
        }
    }

    pub(crate) fn largest_exponent(self) -> f64 {
        self.ln_unit
    }

    pub(crate) fn ln(self) -> f64 {
        self.ln_unit + self.total.ln()
    }
}
