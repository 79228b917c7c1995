//! Which of many independent uncertain numbers is the best, and what choosing another costs.

use super::expectation::resolved;
use crate::check::parameter;
use crate::error::{Error, ErrorKind, Result};
use crate::numeric::quadrature::{integrate, nodes, split};
use crate::univariate::search::in_order;
use crate::univariate::{Interval, Tail, Univariate};

/// The probability that all panels together may misplace.
const TOLERANCE: f64 = 1e-9;

/// Rounding noise can keep the estimate from ever meeting the target.
const MOST_SPLITS: usize = 400;

/// A chance that is lost in the rounding of 1.
const NEGLIGIBLE: f64 = 1e-17;

/// How one contender stands among all. Made by [`standings`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// That it is the best.
    pub probability_best: f64,
    /// How far it falls short of the best on average, counting zero when it is the best.
    /// `None` unless every contender has a mean.
    pub expected_loss: Option<f64>,
}

/// How each of independent continuous distributions stands, where the `best` values are the
/// highest ([`Tail::Upper`]) or the lowest.
///
/// One adaptive quadrature of fⱼ ∏ₖ Fₖ serves all, to an absolute 1e-9, so the time is linear in
/// their number.
///
/// # Errors
/// If there is none, one is discrete, or floats cannot tell the leaders' values apart.
///
/// # Example
/// ```
/// use conjugate_distributions::{Beta, Tail, standings};
///
/// // Of three uniform numbers the largest is ¾ on average.
/// let three = standings(&[Beta::new(1.0, 1.0)?; 3], Tail::Upper)?;
/// assert!((three[0].probability_best - 1.0 / 3.0).abs() < 1e-9);
/// assert!((three[0].expected_loss.unwrap() - 0.25).abs() < 1e-9);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
pub fn standings(contenders: &[impl Univariate], best: Tail) -> Result<Vec<Standing>> {
    let all: Vec<&dyn Univariate> = contenders.iter().map(|one| one as _).collect();
    parameter("the number of contenders", all.len() as f64).positive()?;
    all.iter()
        .try_for_each(|&one| super::require_continuous(one, one))?;

    let chances = chances(&all, best);
    let total: f64 = chances.iter().sum();
    if total.is_nan() || (total - 1.0).abs() > 1e-6 {
        let message = "these distributions are too extreme for floats to tell which is the best";
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    let losses = losses(&all, best);
    let standing = |(index, chance): (usize, f64)| Standing {
        probability_best: chance.clamp(0.0, 1.0),
        expected_loss: losses.as_ref().map(|losses| losses[index]),
    };
    Ok(chances.into_iter().enumerate().map(standing).collect())
}

fn chances(all: &[&dyn Univariate], best: Tail) -> Vec<f64> {
    let is_unit = all.iter().all(|one| one.support() == Interval::UNIT);
    let origin = if is_unit {
        1.0
    } else {
        front(all, best, best, 0.5)
    };
    let mirrors: Option<Vec<_>> = all.iter().map(|one| one.subtracted_from(origin)).collect();
    let Some(mirrors) = mirrors else {
        return chances_up_to(f64::INFINITY, all, best);
    };
    let mirrors: Vec<&dyn Univariate> = mirrors.iter().map(|one| &**one).collect();
    if is_unit {
        // Floats are coarse near 1, so the upper half is done as a distance from it.
        let upper = chances_up_to(0.5, &mirrors, best.opposite());
        sum(chances_up_to(0.5, all, best), &upper)
    } else {
        chances_up_to(f64::INFINITY, &mirrors, best.opposite())
    }
}

/// Each one's chance of being the best with a value up to `end`.
fn chances_up_to(end: f64, all: &[&dyn Univariate], best: Tail) -> Vec<f64> {
    let supports = all.iter().map(|one| one.support().lower);
    let start = supports.fold(f64::INFINITY, f64::min);
    let range = resolved(Interval::new(start, end));
    let outline = outline(all, best).into_iter();
    let breaks = in_order(outline.map(|x| x.clamp(range.lower, range.upper)));
    let body = Race {
        contenders: all.len(),
        behind: &|index, x| all[index].tail(best.opposite(), x),
        density: &|index, x| all[index].density(x),
    }
    .run(&breaks);

    // A vague prior can have most of its mass below the smallest float. Each tail is a power
    // there, and so an exponential in the logarithm of the distance.
    let cut = range.lower;
    let masses: Vec<f64> = all.iter().map(|one| one.cdf(cut)).collect();
    if start != 0.0 || masses.iter().all(|&mass| mass < NEGLIGIBLE) {
        return body;
    }
    let power = |(one, &mass): (&&dyn Univariate, &f64)| match mass {
        0.0 => 1.0,
        _ => (one.ln_density(cut) + cut.ln() - mass.ln()).exp(),
    };
    let powers: Vec<f64> = all.iter().zip(&masses).map(power).collect();
    let below = |index: usize, depth: f64| masses[index] * (-powers[index] * depth).exp();
    let deepest = 40.0 / powers.iter().fold(1.0, |least, &power| power.min(least));
    let beyond = Race {
        contenders: all.len(),
        behind: &|index, depth| match best {
            Tail::Upper => below(index, depth),
            Tail::Lower => 1.0 - below(index, depth),
        },
        density: &|index, depth| powers[index] * below(index, depth),
    };
    sum(body, &beyond.run(&[0.0, 1.0, deepest]))
}

fn sum(mut totals: Vec<f64>, more: &[f64]) -> Vec<f64> {
    totals.iter_mut().zip(more).for_each(|(a, b)| *a += b);
    totals
}

/// The best of the contenders' quantiles.
fn front(all: &[&dyn Univariate], best: Tail, tail: Tail, probability: f64) -> f64 {
    let quantiles = all
        .iter()
        .map(|one| one.tail_quantile_unchecked(tail, probability));
    let pick = if best == Tail::Upper {
        f64::max
    } else {
        f64::min
    };
    quantiles.fold(f64::NAN, pick).clamp(-1e300, 1e300)
}

/// Points that trace the distribution of the best value from one far tail to the other.
fn outline(all: &[&dyn Univariate], best: Tail) -> Vec<f64> {
    let rungs = [1e-15, 1e-5, 0.05, 0.5]
        .into_iter()
        .flat_map(|probability| {
            [Tail::Lower, Tail::Upper].map(|tail| front(all, best, tail, probability))
        });
    in_order(rungs)
}

/// The contenders along one axis.
struct Race<'a> {
    contenders: usize,
    /// The chance that one is worse than a point.
    behind: &'a dyn Fn(usize, f64) -> f64,
    density: &'a dyn Fn(usize, f64) -> f64,
}

struct Panel {
    low: f64,
    high: f64,
    chances: Vec<f64>,
    error: f64,
}

impl Race<'_> {
    fn run(&self, breaks: &[f64]) -> Vec<f64> {
        let panels = breaks.windows(2).map(|ends| self.panel(ends[0], ends[1]));
        let mut panels: Vec<_> = panels.collect();
        for _ in 0..MOST_SPLITS {
            let error: f64 = panels.iter().map(|panel| panel.error).sum();
            let worst = panels.iter_mut().max_by(|a, b| a.error.total_cmp(&b.error));
            let Some(worst) = worst.filter(|_| error > TOLERANCE) else {
                break;
            };
            let (low, high) = (worst.low, worst.high);
            let middle = split(low, high);
            if low < middle && middle < high {
                *worst = self.panel(low, middle);
                panels.push(self.panel(middle, high));
            } else {
                worst.error = 0.0;
            }
        }
        let start = vec![0.0; self.contenders];
        panels
            .iter()
            .fold(start, |totals, panel| sum(totals, &panel.chances))
    }

    /// The chance that the best value is in the panel comes from the distribution functions, and
    /// the rule only shares it out. What the rule misses of it shows a peak between its nodes.
    fn panel(&self, low: f64, high: f64) -> Panel {
        let ends = |index| [low, high].map(|x| (self.behind)(index, x));
        let ends: Vec<_> = (0..self.contenders).map(ends).collect();
        let all_behind = |end: usize| ends.iter().map(|both| both[end]).product::<f64>();
        let mass = (all_behind(1) - all_behind(0)).abs();
        let mut chances = vec![0.0; self.contenders];
        if mass < NEGLIGIBLE {
            return Panel {
                low,
                high,
                chances,
                error: 0.0,
            };
        }
        let running = Vec::from_iter((0..self.contenders).filter(|&index| ends[index] != [1.0; 2]));
        let mut rough = chances.clone();
        for node in nodes(low, high) {
            let behind = running.iter().map(|&index| (self.behind)(index, node.x));
            let behind: Vec<f64> = behind.collect();
            let product: f64 = behind.iter().product();
            for (&index, own) in running.iter().zip(behind) {
                let height = (self.density)(index, node.x) * (product / own);
                if height.is_finite() {
                    chances[index] += node.kronrod * height;
                    rough[index] += node.gauss * height;
                }
            }
        }
        let found: f64 = chances.iter().sum();
        let gaps = chances.iter().zip(rough).map(|(a, b)| (a - b).abs());
        let error = (gaps.sum::<f64>() + (found - mass).abs()).min(mass);
        if found > 0.0 {
            chances
                .iter_mut()
                .for_each(|own| *own = *own / found * mass);
        }
        Panel {
            low,
            high,
            chances,
            error,
        }
    }
}

/// The loss of the one with the best mean is ∫ P(it is behind x, and another is not) dx, in which
/// nothing cancels. Any other's is larger by the gap between their means.
fn losses(all: &[&dyn Univariate], best: Tail) -> Option<Vec<f64>> {
    let merits = all.iter().map(|one| Some(-best.sign() * one.mean()?));
    let merits: Vec<f64> = merits.collect::<Option<_>>()?;
    let first = (0..all.len()).max_by(|&a, &b| merits[a].total_cmp(&merits[b]))?;
    let mut others = all.to_vec();
    let leader = others.remove(first);
    if others.is_empty() {
        return Some(vec![0.0]);
    }
    // A heavy tail holds a part of the mean far beyond where it holds any probability.
    let far = [1e-30, 1e-100].into_iter().flat_map(|probability| {
        [
            front(&[leader], best, best.opposite(), probability),
            front(&others, best, best, probability),
        ]
    });
    let outlines = [outline(&[leader], best), outline(&others, best)];
    let breaks = in_order(outlines.concat().into_iter().chain(far));
    let overtaken = |x: f64| match leader.tail(best.opposite(), x) {
        0.0 => 0.0,
        behind => {
            let ln_none = others.iter().map(|one| (-one.tail(best, x)).ln_1p());
            -behind * ln_none.sum::<f64>().exp_m1()
        }
    };
    let least = integrate(overtaken, &breaks);
    let losses = merits.iter().map(|merit| least + (merits[first] - merit));
    least.is_finite().then(|| losses.collect())
}
