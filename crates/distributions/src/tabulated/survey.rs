//! Finds where a density on the whole line has its mass, before anything is refined.

use super::axis::Stretch;
use crate::error::{Error, ErrorKind, Result};

/// By default, the mass ends where its logarithm has fallen this far.
pub(super) const DEPTH: f64 = 36.0;

/// No proper density that floats can describe reaches further.
const FURTHEST: f64 = 1e150;

/// Each search gives up after so many points.
const PATIENCE: usize = 300;

/// The points tried so far, in order, each with its log density.
pub(super) struct Survey<'a> {
    ln_density: &'a dyn Fn(f64) -> Result<f64>,
    pub(super) points: Vec<(f64, f64)>,
    /// A failure is harmless where there is no mass, so it counts as a density of zero until then.
    failures: Vec<(f64, Error)>,
}

pub(super) fn improper() -> Error {
    let message = "the density does not fall off, so it has no finite integral: \
        a proper prior or more data are needed";
    Error::new(ErrorKind::Improper, message)
}

impl<'a> Survey<'a> {
    pub(super) fn new(ln_density: &'a dyn Fn(f64) -> Result<f64>, hints: &[f64]) -> Result<Self> {
        let mut survey = Self {
            ln_density,
            points: Vec::with_capacity(32),
            failures: Vec::new(),
        };
        for &hint in hints {
            survey.visit(hint)?;
        }
        if survey.top().1 == f64::NEG_INFINITY {
            let message = "the density is zero wherever it was tried";
            let nowhere = || Error::new(ErrorKind::InvalidParameter, message);
            let middle = survey.failures.get(survey.failures.len() / 2);
            return Err(middle.map_or_else(nowhere, |(_, error)| error.clone()));
        }
        survey.climb()?;
        Ok(survey)
    }

    /// Tries `u`, and says whether it is new.
    fn visit(&mut self, u: f64) -> Result<bool> {
        if u.abs() > FURTHEST {
            return Err(improper());
        }
        let index = self.points.partition_point(|point| point.0 < u);
        if u.is_nan() || self.points.get(index).is_some_and(|point| point.0 == u) {
            return Ok(false);
        }
        let height = (self.ln_density)(u).unwrap_or_else(|error| {
            self.failures.push((u, error));
            f64::NEG_INFINITY
        });
        self.points.insert(index, (u, height));
        Ok(true)
    }

    /// The highest point.
    pub(super) fn top(&self) -> (f64, f64) {
        let higher = |a: (f64, f64), &b: &(f64, f64)| if b.1 > a.1 { b } else { a };
        self.points.iter().fold((0.0, f64::NEG_INFINITY), higher)
    }

    /// Goes on until the highest point has a neighbour nearly as high on each side.
    fn climb(&mut self) -> Result<()> {
        for round in 0..PATIENCE {
            let (at, height) = self.top();
            let index = self.points.partition_point(|point| point.0 < at);
            let seen_from_top = |index: usize| {
                let (u, other) = self.points.get(index)?;
                Some((u - at, height - other))
            };
            let growth = 2.0_f64.powi(1 + round as i32 / 4);
            let step = match (
                seen_from_top(index.wrapping_sub(1)),
                seen_from_top(index + 1),
            ) {
                (None, None) => 1.0_f64.max(1e-8 * at.abs()),
                (Some((gap, _)), None) | (None, Some((gap, _))) => -growth * gap,
                (Some(left), Some(right)) => {
                    let (gap, drop) = if left.1 > right.1 { left } else { right };
                    if drop < 4.0 {
                        break;
                    }
                    let slopes = [left, right].map(|(gap, drop)| drop / gap);
                    let bend = (slopes[1] - slopes[0]) / (right.0 - left.0);
                    let vertex = 0.5 * (left.0 - slopes[0] / bend);
                    let wider = if right.0 > -left.0 { right } else { left };
                    match round % 3 {
                        0 | 1 if bend * vertex * vertex > 0.5 => vertex,
                        // A parabola through a cliff would creep along its foot for ever.
                        2 if round > 8 => 0.4 * wider.0,
                        _ => gap * drop.sqrt().recip().max(0.05),
                    }
                }
            };
            if !self.visit(at + step)? {
                break;
            }
        }
        Ok(())
    }

    /// The distance from the top and the drop of each point on the side `sign`, outward.
    fn side(&self, sign: f64) -> impl Iterator<Item = (f64, f64)> {
        let (at, height) = self.top();
        let index = self.points.partition_point(|point| point.0 < at);
        let neighbour = move |step| {
            self.points
                .get(index.checked_add_signed(sign as isize * step)?)
        };
        (1..)
            .map_while(neighbour)
            .map(move |(u, other)| (sign * (u - at), height - other))
    }

    /// The sd of a normal curve that falls as this density first does, on its steeper side.
    fn width(&self) -> f64 {
        let on = |sign| {
            let fallen = self.side(sign).find(|point| point.1 > 0.1);
            fallen.map(|(distance, drop)| distance / (2.0 * drop.min(DEPTH)).sqrt())
        };
        let widths = [-1.0, 1.0].into_iter().filter_map(on);
        widths.reduce(f64::min).unwrap_or(f64::INFINITY)
    }

    /// A point on the side `sign` beyond which the logarithm of the mass is below −`depth`.
    pub(super) fn end(&mut self, sign: f64, depth: f64) -> Result<f64> {
        for round in 0..PATIENCE {
            let (at, width) = (self.top().0, self.width());
            // A long tail holds more than its height suggests.
            let held =
                |(distance, drop): (f64, f64)| (distance, drop - (distance / width).max(1.0).ln());
            let side: Vec<_> = self.side(sign).map(held).collect();
            let last = side.iter().rposition(|point| point.1 < depth);
            let (near, high) = last.map_or((0.0, 0.0), |index| side[index]);
            let target = 1.15 * depth;
            let distance = match side.get(last.map_or(0, |index| index + 1)) {
                Some(&(far, low)) if low < 1.8 * depth => return Ok(at + sign * far),
                Some(&(far, _)) if far - near <= 1e-13 * far.max(at.abs()) => {
                    let failure = self.failures.iter().find(|(u, _)| sign * (u - at) == far);
                    return match failure {
                        Some((_, error)) if high < 0.7 * depth => Err(error.clone()),
                        _ => Ok(at + sign * near),
                    };
                }
                Some(&(far, _)) if near == 0.0 => 0.1 * far,
                Some(&(far, low)) => {
                    let share = (target / high.max(0.1)).ln() / (low / high.max(0.1)).ln();
                    let share = if low.is_finite() { share } else { 0.5 };
                    near * (far / near).powf(share.clamp(0.2, 0.8))
                }
                None if near == 0.0 => 1.0_f64.max(1e-8 * at.abs()),
                None => {
                    let if_normal = (target / high.max(0.1)).sqrt();
                    near * if_normal.max(1.5_f64.powi(round as i32))
                }
            };
            self.visit(at + sign * distance)?;
        }
        Err(improper())
    }

    pub(super) fn stretch(&self) -> Stretch {
        Stretch {
            centre: self.top().0,
            scale: 4.0 * self.width(),
        }
    }
}

/// ln of an integral alone, which the trapezoid rule gives from fewer points than a table needs.
pub(super) fn ln_integral(ln_density: &dyn Fn(f64) -> Result<f64>, hints: &[f64]) -> Result<f64> {
    // Floats are too coarse at this depth to find a peak by, and the integral is nothing.
    const NOTHING: f64 = -1e7;
    let is_zero = |&u: &f64| ln_density(u).is_ok_and(|height| height == f64::NEG_INFINITY);
    if hints.iter().all(is_zero) {
        return Ok(f64::NEG_INFINITY);
    }
    let mut survey = Survey::new(ln_density, hints)?;
    if survey.top().1 < NOTHING {
        return Ok(survey.top().1);
    }
    let ends = [survey.end(-1.0, DEPTH)?, survey.end(1.0, DEPTH)?];
    let (stretch, top) = (survey.stretch(), survey.top().1);
    let [low, high] = ends.map(|u| stretch.t(u));
    // The survey can miss a peak at a cliff's edge, so the sum does not rely on its top.
    let ln_mean = |count: u32, shift: f64| -> Result<f64> {
        let (mut top, mut sum) = (top, 0.0);
        for index in 0..count {
            let t = low + (high - low) * (f64::from(index) + shift) / f64::from(count);
            let height = ln_density(stretch.u(t))?;
            if height > top {
                (sum, top) = (sum * (top - height).exp(), height);
            }
            sum += (height - top).exp() * t.cosh();
        }
        Ok(top + (sum / f64::from(count)).ln())
    };
    let mut count = (((high - low) / 0.2) as u32).clamp(16, 64);
    let mut found = ln_mean(count, 0.0)?;
    // Each halving of the step squares the error.
    while count < 2048 {
        let between = ln_mean(count, 0.5)?;
        let gap = (between - found).abs();
        if gap > 0.0 {
            found = found.max(between) + (0.5 * (-gap).exp_m1()).ln_1p();
        }
        count *= 2;
        if gap <= 1e-6 {
            break;
        }
    }
    Ok(found + ((high - low) * stretch.scale).ln())
}
