//! Two nearly normal beliefs, integrated along a line by Laplace's method.
//!
//! The expansion goes to the second order in the inverse counts. It costs one value of the integrand,
//! where quadrature takes dozens.

use std::array::from_fn;
use std::f64::consts::TAU;

use conjugate_distributions::Link;

use super::line::Line;
use crate::counts::law::Law;

/// From this count on, the expansion is good to six digits.
const LEAST_COUNT: f64 = 30.0;

/// Two beliefs this many sds from meeting a line never do.
pub(super) const NEVER: f64 = 12.0;

/// Newton's method needs more steps only where the density is nothing.
const MOST_STEPS: usize = 20;

/// A belief whose log density, at δ from its mode, is lower by Σ count · (e − ln(1 + e)) for e = rate · δ.
pub(super) struct Bell {
    mode: f64,
    sd: f64,
    ln_peak: f64,
    counts: [f64; 2],
    rates: [f64; 2],
}

impl Bell {
    /// `None` unless both counts are large, and floats resolve the value itself.
    pub(super) fn of<L: Law>(belief: L) -> Option<Self> {
        let ([a, b], (mean, variance)) = (belief.exponents(), belief.moments());
        let (mode, sd) = (
            mean * (1.0 - 1.0 / a) / (1.0 - 2.0 / (a + b)),
            variance.sqrt(),
        );
        let (failures, rest) = match L::LINK {
            Link::Logit => (b - 1.0, 1.0 - mode),
            _ => (0.0, 1.0),
        };
        let is_resolved = sd > 1e-9 * mode && (1e-100..1e100).contains(&mode);
        (a.min(b) >= LEAST_COUNT && is_resolved).then(|| Self {
            mode,
            sd,
            ln_peak: belief.ln_density(L::LINK.apply(mode)) - (mode * rest).ln(),
            counts: [a - 1.0, failures],
            rates: [
                mode.recip(),
                if failures > 0.0 { -rest.recip() } else { 0.0 },
            ],
        })
    }
}

/// How many sds the upper belief is above the line.
pub(super) fn distance([lower, upper]: &[Bell; 2], line: &Line) -> f64 {
    let variance = upper.sd.powi(2) + (line.slope * lower.sd).powi(2);
    (upper.mode - line.slope * lower.mode - line.shift) / variance.sqrt()
}

/// The density of the table's own variable on this `line`.
pub(super) fn density(bells: &[Bell; 2], line: &Line) -> f64 {
    if distance(bells, line).abs() > NEVER {
        return 0.0;
    }
    // The integrand has four factors, each with its own e = offset + rate · δ. The unit of δ is about
    // the integrand's width, which keeps sixth powers in range.
    let [lower, upper] = bells;
    let unit = lower.sd.min(upper.sd / line.slope);
    let gap = line.slope * lower.mode + line.shift - upper.mode;
    let counts: [f64; 4] = from_fn(|j| bells[j / 2].counts[j % 2]);
    let own_rates: [f64; 4] = from_fn(|j| bells[j / 2].rates[j % 2]);
    let rates: [f64; 4] = from_fn(|j| own_rates[j] * [unit, unit * line.slope][j / 2]);
    let offsets: [f64; 4] = from_fn(|j| own_rates[j] * [0.0, gap][j / 2]);
    let total = |term: &dyn Fn(usize) -> f64| (term(0) + term(1)) + (term(2) + term(3));
    // A ratio's Jacobian is the upper value, which is one more power of its first factor.
    let (extra, ln_jacobian, jacobian) = match line.is_ratio() {
        true => ([0.0, 0.0, 1.0, 0.0], line.ln_speed, upper.mode),
        false => ([0.0; 4], line.ln_shift + line.ln_room, 1.0),
    };
    let powers: [f64; 4] = from_fn(|j| counts[j] + extra[j]);

    // Every factor must stay positive.
    let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
    for (rate, offset) in rates.into_iter().zip(offsets) {
        let edge = -(1.0 + offset) / rate;
        if rate > 0.0 {
            low = low.max(edge);
        } else if rate < 0.0 {
            high = high.min(edge);
        }
    }
    let margin = (0.25 * (high - low)).min(1.0);
    let if_normal = -total(&|j| counts[j] * rates[j] * offsets[j])
        / total(&|j| counts[j] * rates[j] * rates[j]);
    let (mut peak, mut is_found) = (if_normal.max(low + margin).min(high - margin), false);
    for _ in 0..MOST_STEPS {
        let moves: [f64; 4] = from_fn(|j| offsets[j] + rates[j] * peak);
        let slopes: [f64; 4] = from_fn(|j| rates[j] / (1.0 + moves[j]));
        let bend = total(&|j| powers[j] * slopes[j] * slopes[j]);
        if is_found {
            let ln_fall = total(&|j| counts[j] * moves[j] - powers[j] * moves[j].ln_1p());
            let ln_height = lower.ln_peak + upper.ln_peak + ln_jacobian - ln_fall;
            let sd = bend.sqrt().recip();
            let area = TAU.sqrt() * sd * correction(powers, slopes.map(|slope| slope * sd));
            let density = ln_height.exp() * (jacobian * unit * area);
            return if density.is_finite() { density } else { 0.0 };
        }
        let step = total(&|j| slopes[j] * (extra[j] - counts[j] * moves[j])) / bend;
        is_found = bend * step * step < 1e-6;
        peak += step.max(0.8 * (low - peak)).min(0.8 * (high - peak));
    }
    0.0
}

/// The integral of Π (1 + slope · z)^power, about its peak, over that of the standard normal curve.
fn correction(powers: [f64; 4], slopes: [f64; 4]) -> f64 {
    let sum = |order: i32| {
        (0..4)
            .map(|j| powers[j] * slopes[j].powi(order))
            .sum::<f64>()
    };
    // These are the derivatives of its logarithm.
    let (third, fourth) = (2.0 * sum(3), -6.0 * sum(4));
    let (fifth, sixth) = (24.0 * sum(5), -120.0 * sum(6));
    let skew = third * third;
    let first_order = fourth / 8.0 + skew * (5.0 / 24.0);
    let second_order = sixth * (1.0 / 48.0)
        + fourth * fourth * (35.0 / 384.0)
        + third * fifth * (7.0 / 48.0)
        + skew * fourth * (35.0 / 64.0)
        + skew * skew * (385.0 / 1152.0);
    1.0 + first_order + second_order
}

#[cfg(test)]
mod tests {
    use conjugate_distributions::{Beta, Difference, Gamma, Ratio, Univariate};

    use super::*;
    use crate::counts::{Proportion, Rate};

    /// The largest error within three sds, as a share of the density by quadrature.
    fn error<L: Law>(beliefs: [L; 2], [lower, upper]: [&dyn Univariate; 2]) -> f64 {
        let bells = beliefs.map(|belief| Bell::of(belief).unwrap());
        let difference = Difference::new(upper, lower).unwrap();
        let ratio = Ratio::new(upper, lower).unwrap();
        let at = |p: f64| {
            let (d, r) = (difference.quantile(p).unwrap(), ratio.quantile(p).unwrap());
            let line = Line::difference::<L>(L::LINK.apply(d));
            let of_difference = density(&bells, &line) / (d * line.ln_room.exp());
            let of_ratio = density(&bells, &Line::ratio((r - 1.0).ln())) / (r - 1.0);
            [
                of_difference / difference.density(d),
                of_ratio / ratio.density(r),
            ]
        };
        let shares = [0.002, 0.2, 0.5, 0.9, 0.998].into_iter().flat_map(at);
        shares.map(|share| (share - 1.0).abs()).fold(0.0, f64::max)
    }

    #[test]
    fn the_expansion_has_six_digits_at_the_least_count() {
        let least = LEAST_COUNT + 1e-9;
        for counts in [[least, 90.0, 70.0, least], [least, 900.0, 800.0, 5000.0]] {
            let [a, b, c, d] = counts;
            let beliefs =
                [(a, b), (c, d)].map(|(a, b)| Proportion::population((a / b).ln(), a + b));
            let exact = [Beta::new(a, b).unwrap(), Beta::new(c, d).unwrap()];
            assert!(error(beliefs, [&exact[0], &exact[1]]) < 2e-6, "{counts:?}");
            let beliefs = [(a, b), (c, d)].map(|(a, b)| Rate::population((a / b).ln(), a));
            let exact = [Gamma::new(a, b).unwrap(), Gamma::new(c, d).unwrap()];
            assert!(error(beliefs, [&exact[0], &exact[1]]) < 2e-6, "{counts:?}");
        }
    }
}
