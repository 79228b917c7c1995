//! A family's rows, beside what the model predicts for rows like them.

use std::sync::Arc;

use conjugate_distributions::{Interval, Lifetime, Normal, Tail, Univariate, kaplan_meier};

use super::datum::weighted;
use super::posterior::FamilyPosterior;
use crate::posterior::NewRow;
use crate::rows::{Role, Rows};

const MOST_POINTS: usize = 1000;

pub enum Picture {
    /// The rows' density in bins of one `width`.
    Histogram {
        bars: Vec<(f64, f64)>,
        width: f64,
        /// The lowest and the highest value that were seen, sampled or not.
        ends: [f64; 2],
        predictive: Arc<dyn Univariate>,
    },
    /// Rows that differ in their trials, exposure or σ, as `(size, y for each unit of it)`.
    Funnel {
        size: Role,
        points: Vec<(f64, f64)>,
        band: Vec<(f64, f64, f64)>,
    },
    /// Kaplan and Meier's steps, and the posterior of the share that survives.
    Survival {
        steps: Vec<(f64, f64)>,
        /// Empty where the data give only a bound.
        median: Vec<(f64, f64)>,
        band: Vec<(f64, f64, f64)>,
    },
}

impl Picture {
    pub(super) fn new(
        model: &dyn FamilyPosterior,
        sample: &Rows,
        extremes: &Rows,
        level: f64,
    ) -> Option<Self> {
        if sample.len() < 3 {
            return None;
        }
        let mut roles = [Role::Trials, Role::Exposure, Role::Sigma].into_iter();
        let sizes = roles.find_map(|role| Some((role, sample.column(role)?)));
        match sizes {
            Some((role, sizes))
                if role == Role::Sigma || sizes.iter().any(|&size| size != sizes[0]) =>
            {
                let mut rows = sample.thinned(MOST_POINTS);
                rows.append(extremes);
                Self::funnel(model, &rows, role, level)
            }
            _ => {
                let predictive = model
                    .predictives(NewRow::of_size(sizes.map_or(1.0, |(_, sizes)| sizes[0])))
                    .ok()?
                    .pop()?;
                Self::histogram(predictive.into(), sample, extremes)
            }
        }
    }

    fn histogram(predictive: Arc<dyn Univariate>, sample: &Rows, extremes: &Rows) -> Option<Self> {
        let (low, high) = ends(sample.column(Role::Y)?.iter());
        let total: f64 = (0..sample.len()).map(|row| sample.weight(row)).sum();
        let count = (2.0 * total.cbrt()).ceil().clamp(5.0, 40.0);
        let (start, width) = match predictive.is_discrete() {
            true => (low - 0.5, ((high - low + 1.0) / 40.0).ceil()),
            false => (low, (high - low) / count * (1.0 + 1e-9)),
        };
        if !(width.is_normal() && total > 0.0) {
            return None;
        }
        let bin = |y: f64| (((y - start) / width) as usize).min(40);
        let mut bars = Vec::from_iter(
            (0..=bin(high)).map(|index| (start + (index as f64 + 0.5) * width, 0.0)),
        );
        weighted(sample).for_each(|(y, weight)| bars[bin(y)].1 += weight / total / width);
        let all = [low, high];
        let ends = ends(
            all.iter()
                .chain(extremes.column(Role::Y).unwrap_or_default()),
        )
        .into();
        Some(Self::Histogram {
            bars,
            width,
            ends,
            predictive,
        })
    }

    fn funnel(model: &dyn FamilyPosterior, rows: &Rows, size: Role, level: f64) -> Option<Self> {
        const STEPS: u32 = 24;
        let divisor = |own: f64| if size == Role::Sigma { 1.0 } else { own };
        let pairs = rows.column(size)?.iter().zip(rows.column(Role::Y)?);
        let points = Vec::from_iter(
            pairs
                .filter(|(own, _)| **own > 0.0)
                .map(|(&own, y)| (own, y / divisor(own))),
        );
        let (low, high) = ends(points.iter().map(|(own, _)| own));
        let interval = |step: u32| {
            let own = low * (high / low).powf(f64::from(step) / f64::from(STEPS));
            let own = if size == Role::Trials {
                own.round()
            } else {
                own
            };
            let interval = if size == Role::Sigma {
                let mean = model.marginal(0).ok()?;
                Normal::new(mean.mean()?, mean.sd()?.hypot(own))
                    .ok()?
                    .interval(level)
            } else {
                model
                    .predictives(NewRow::of_size(own))
                    .ok()?
                    .pop()?
                    .interval(level)
            };
            interval
                .ok()
                .map(|ends| (own, ends.lower / divisor(own), ends.upper / divisor(own)))
        };
        let band = (0..=STEPS)
            .map(interval)
            .collect::<Option<_>>()
            .filter(|_| low < high)?;
        Some(Self::Funnel { size, points, band })
    }

    /// More than a share survives a time exactly when the life that leaves that share is longer.
    /// So the lives' intervals trace the curve's.
    pub(super) fn survival(model: &dyn FamilyPosterior, sample: &Rows, level: f64) -> Option<Self> {
        const FAILED: [f64; 14] = [
            0.002, 0.01, 0.03, 0.07, 0.13, 0.21, 0.31, 0.43, 0.56, 0.69, 0.81, 0.9, 0.96, 0.995,
        ];
        const STEPS: u32 = 60;
        let mut curves = [const { Vec::new() }; 3];
        for failed in FAILED {
            let life = model.life(Some(failed))?;
            let interval = match model.bound().is_some() {
                true => Interval::new(life.tail_quantile(Tail::Upper, level).ok()?, f64::INFINITY),
                false => life.interval(level).ok()?,
            };
            for (curve, time) in
                curves
                    .iter_mut()
                    .zip([interval.lower, life.median(), interval.upper])
            {
                curve.push((time.ln(), (-(-failed).ln_1p()).ln()));
            }
        }
        // On these scales a Weibull's curve is straight, and any other nearly so.
        let surviving = |curve: &[(f64, f64)], time: f64| {
            let next = curve
                .partition_point(|point| point.0 < time.ln())
                .clamp(1, curve.len() - 1);
            let [(x0, y0), (x1, y1)] = [curve[next - 1], curve[next]];
            if x0 == f64::INFINITY {
                return 1.0;
            }
            (-(y0 + (y1 - y0) * (time.ln() - x0) / (x1 - x0)).exp()).exp()
        };
        let (_, longest) = ends(sample.column(Role::Y)?.iter());
        let times =
            (0..=STEPS).map(|step| 1.15 * longest * (f64::from(step) / f64::from(STEPS)).powf(1.5));
        let mut steps = vec![(0.0, 1.0)];
        let drops = kaplan_meier(weighted::<Lifetime>(sample));
        for &(time, share) in drops.iter().rev().step_by(drops.len() / 300 + 1).rev() {
            steps.extend([(time, steps[steps.len() - 1].1), (time, share)]);
        }
        steps.push((longest, steps[steps.len() - 1].1));
        (longest > 0.0).then(|| Self::Survival {
            steps,
            median: times
                .clone()
                .filter(|_| model.bound().is_none())
                .map(|time| (time, surviving(&curves[1], time)))
                .collect(),
            band: times
                .map(|time| {
                    (
                        time,
                        surviving(&curves[0], time),
                        surviving(&curves[2], time),
                    )
                })
                .collect(),
        })
    }
}

fn ends<'a>(values: impl Iterator<Item = &'a f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &value| {
        (low.min(value), high.max(value))
    })
}
