//! Which group is the best. Given the population the groups are independent, so their race is run
//! at each population of a quadrature rule.

use std::f64::consts::TAU;

use conjugate_distributions::{Normal, Standing, Tail, Univariate};

use crate::{Answer, Result};

/// The chance that a race may leave out at each end.
const SLIVER: f64 = 1e-5;

/// A cell is split while what it could misplace is more than this.
const ROUGHNESS: f64 = 0.004;
const DEEPEST: u32 = 50;

/// Rules for two standard normal scores, as rings of points: each one's weight, half its squared radius
/// and its count. The radii are those of Gauss–Laguerre quadrature.
const RINGS: [&[(f64, f64, u32)]; 3] = [
    &[(1.0, 1.0, 3)],
    &[(0.853_553, 0.585_786, 4), (0.146_447, 3.414_214, 4)],
    &[
        (0.711_093, 0.415_775, 4),
        (0.278_518, 2.294_280, 4),
        (0.010_389, 6.289_945, 4),
    ],
];

/// Weighted quantiles of the spread, the mean and σ.
///
/// The race depends most on the spread, which gets the trapezoid rule in its normal score. Many groups
/// pin the population down, and so need few populations.
fn populations(groups: usize) -> Result<Vec<(f64, [f64; 3])>> {
    /// Each ring is turned this much further than the last, so that their errors cancel.
    const GOLDEN: f64 = 0.618_033_988_749_895;
    let (step, steps, rings) = match groups {
        0..=5 => (0.18, 21, RINGS[2]),
        6..=15 => (0.4, 9, RINGS[2]),
        16..=50 => (0.5, 7, RINGS[1]),
        51..=999 => (0.9, 3, RINGS[0]),
        _ => (1.2, 2, RINGS[0]),
    };
    let (normal, mut populations, mut turned) = (Normal::new(0.0, 1.0)?, Vec::new(), 0.0);
    for score in (-steps..=steps).map(|index| step * f64::from(index)) {
        for &(weight, half_square, count) in rings {
            let (radius, share) = ((2.0 * half_square).sqrt(), f64::from(count).recip());
            turned += GOLDEN / rings.len() as f64;
            for point in 0..count {
                let (sin, cos) = (TAU * share * (turned + f64::from(point))).sin_cos();
                let quantiles = [score, radius * cos, radius * sin].map(|own| normal.cdf(own));
                populations.push((weight * share * normal.density(score), quantiles));
            }
        }
    }
    let total: f64 = populations.iter().map(|own| own.0).sum();
    populations.iter_mut().for_each(|own| own.0 /= total);
    Ok(populations)
}

pub(crate) fn all(
    groups: usize,
    best: Tail,
    given: impl Fn([f64; 3]) -> Result<Vec<Answer>>,
) -> Result<Vec<Standing>> {
    let mut standings = vec![Standing::default(); groups];
    standings
        .iter_mut()
        .for_each(|one| one.expected_loss = Some(0.0));
    for (share, quantiles) in populations(groups)? {
        for (total, (chance, loss)) in standings.iter_mut().zip(race(&given(quantiles)?, best)) {
            total.probability_best += share * chance;
            total.expected_loss = total
                .expected_loss
                .map(|sum| sum + share * loss)
                .filter(|sum| sum.is_finite());
        }
    }
    Ok(standings)
}

/// The runners at one value, on a scale where higher is better.
struct Mark {
    at: f64,
    /// ln of each one's chance of being behind it.
    each: Vec<f64>,
    /// The same for all together.
    all: f64,
}

/// Each of independent groups' chance of being the best, and its expected loss.
fn race(groups: &[Answer], best: Tail) -> Vec<(f64, f64)> {
    let sign = if best == Tail::Upper { 1.0 } else { -1.0 };
    let means = Vec::from_iter(
        groups
            .iter()
            .map(|one| sign * one.mean().unwrap_or(f64::NAN)),
    );
    let leader = (0..groups.len())
        .max_by(|&a, &b| means[a].total_cmp(&means[b]))
        .unwrap_or(0);
    let start = groups[leader].tail_quantile_unchecked(best.opposite(), SLIVER);
    let has_hope =
        |&index: &usize| index != leader && groups[index].tail(best, start) > 0.1 * SLIVER;
    let runners = Vec::from_iter(
        [leader]
            .into_iter()
            .chain((0..groups.len()).filter(has_hope)),
    );
    let mark = |at: f64| {
        let behind = |&index: &usize| {
            groups[index]
                .tail(best.opposite(), sign * at)
                .max(1e-300)
                .ln()
        };
        let each = Vec::from_iter(runners.iter().map(behind));
        Mark {
            at,
            all: each.iter().sum(),
            each,
        }
    };

    let mut low = mark(sign * start);
    let mut reach = sign * groups[leader].tail_quantile_unchecked(best, SLIVER) - low.at;
    let mut ahead = vec![(mark(low.at + reach), 0)];
    while ahead[0].0.all < -10.0 * SLIVER && ahead.len() < DEEPEST as usize {
        reach *= 1.5;
        ahead.insert(0, (mark(low.at + reach), 0));
    }

    let (mut chances, mut lead) = (vec![0.0; groups.len()], 0.0);
    chances[leader] = low.all.exp();
    while let Some((high, depth)) = ahead.pop() {
        let (mass, rise, width) = (
            high.all.exp() - low.all.exp(),
            high.all - low.all,
            high.at - low.at,
        );
        let wait = high.each[0].exp() - high.all.exp();
        let roughness =
            mass * rise.min(3.0).max(4.0 * width / reach) + 0.2 * wait * (width / reach).powi(2);
        if roughness > ROUGHNESS && depth < DEEPEST {
            let middle = mark(low.at.midpoint(high.at));
            ahead.extend([(high, depth + 1), (middle, depth + 1)]);
            continue;
        }
        if rise > 0.0 {
            // Exact where the distribution functions are powers of one another.
            for (place, &index) in runners.iter().enumerate() {
                chances[index] += mass * (high.each[place] - low.each[place]).max(0.0) / rise;
            }
        }
        lead += width * (mean_of_exp(low.each[0], high.each[0]) - mean_of_exp(low.all, high.all));
        low = high;
    }
    let total: f64 = chances.iter().sum();
    let standing =
        |(chance, mean): (&f64, &f64)| (chance / total, means[leader] - mean + lead.max(0.0));
    chances.iter().zip(&means).map(standing).collect()
}

/// The mean of eˣ as x runs evenly from `low` to `high`.
fn mean_of_exp(low: f64, high: f64) -> f64 {
    match high - low {
        rise if rise > 0.0 => -high.exp() * (-rise).exp_m1() / rise,
        _ => high.exp(),
    }
}
