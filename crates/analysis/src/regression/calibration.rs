//! The inputs behind readings, and the least that can be detected.

use std::collections::BTreeMap;

use conjugate_blr::{Calibration, Interval};
use conjugate_formula::Transform;
use conjugate_world::{Error, Result};
use rayon::prelude::*;

use super::fit::RegressionFit;
use super::inversion::Scan;
use super::new_rows::Reading;
use crate::results::{DetectionLimits, Inversion};

/// The inputs behind the `readings`. If there are any, the limits for a mean of `replicates` come too.
pub fn answer(
    fit: &RegressionFit,
    readings: &[Reading],
    replicates: u64,
) -> Result<(Vec<Inversion>, Option<DetectionLimits>)> {
    // A blank has no place on a transformed axis.
    let has_limits = !readings.is_empty()
        && fit.curve.knows_noise()
        && input_transform(fit).is_none()
        && fit.link().is_none();
    let plain = has_limits
        .then(|| Method::new(fit, None, replicates))
        .transpose()?;

    // Readings with the same noise share one calibration, which is most of the work.
    let mut alike = BTreeMap::<_, Vec<usize>>::new();
    for (index, reading) in readings.iter().enumerate() {
        let noise = (reading.sigma.map(f64::to_bits), reading.replicates);
        alike.entry(noise).or_default().push(index);
    }
    let invert_all = |(noise, indices): (_, Vec<usize>)| {
        let first = &readings[indices[0]];
        let calibration = match &plain {
            Some(plain) if noise == (None, replicates) => plain,
            _ => &Method::new(fit, first.sigma, first.replicates)?,
        };
        let each = indices
            .into_par_iter()
            .map(|index| Ok((index, invert(fit, calibration, &readings[index])?)));
        each.collect::<Result<Vec<_>>>()
    };
    let mut found = alike
        .into_par_iter()
        .map(invert_all)
        .collect::<Result<Vec<_>>>()?
        .concat();
    found.sort_by_key(|(index, _)| *index);
    let inversions = found.into_iter().map(|(_, inversion)| inversion).collect();
    Ok((
        inversions,
        plain.map_or(Ok(None), |plain| limits(fit, &plain))?,
    ))
}

/// The library inverts one model that is a set of closed forms. Anything else is scanned.
enum Method<'a> {
    Closed(Calibration),
    Scanned(Scan<'a>),
}

impl<'a> Method<'a> {
    fn new(fit: &'a RegressionFit, sigma: Option<f64>, replicates: u64) -> Result<Self> {
        let curve = fit.averaged.as_ref().unwrap_or(&fit.curve);
        Ok(match curve.posterior.parts() {
            Some(_) => Self::Closed(curve.calibration(sigma, replicates)?),
            None => Self::Scanned(Scan::new(curve, &fit.inputs[0], sigma, replicates)),
        })
    }
}

/// Where the curve meets a reading, the interval about that, and every input that explains it.
type Found = (Option<f64>, Option<Interval>, Vec<Interval>);

fn in_closed_form(fit: &RegressionFit, calibration: &Calibration, y: f64) -> Result<Found> {
    let mut found = calibration.invert(y)?;
    if let Some(input) = input_transform(fit) {
        found.estimate = found.estimate.map(|value| input.undo(value));
        found.interval = found.interval.map(|piece| input.undo_interval(piece));
        found
            .region
            .iter_mut()
            .for_each(|piece| *piece = input.undo_interval(*piece));
        found.region.sort_by(|a, b| a.lower.total_cmp(&b.lower));
    }
    Ok((found.estimate, found.interval, found.region))
}

fn scanned(scan: &Scan<'_>, y: f64) -> Result<Found> {
    let (estimate, region) = (scan.estimate(y)?, scan.region(y)?);
    let mut bounded = region
        .iter()
        .copied()
        .filter(|piece| piece.width().is_finite());
    Ok((
        estimate,
        bounded.find(|piece| estimate.is_none_or(|x| piece.contains(x))),
        region,
    ))
}

fn invert(fit: &RegressionFit, method: &Method<'_>, reading: &Reading) -> Result<Inversion> {
    let (y, (low, high)) = (modelled(fit, reading.y)?, fit.spans[0]);
    let (estimate, interval, region) = match method {
        Method::Closed(calibration) => in_closed_form(fit, calibration, y)?,
        Method::Scanned(scan) => scanned(scan, y)?,
    };
    // Far from the data a polynomial's band holds any y, which is no solution to speak of.
    let is_other = |piece: &&Interval| {
        interval.is_some_and(|own| own != **piece) && piece.lower <= high && piece.upper >= low
    };
    Ok(Inversion {
        sample: reading.sample.clone(),
        y: reading.y,
        x: estimate,
        interval,
        alternatives: region.iter().filter(is_other).copied().collect(),
        region,
        replicates: reading.replicates,
        noise: fit.curve.noise_source(reading.sigma),
    })
}

/// A reading on the scale of the formula's response.
fn modelled(fit: &RegressionFit, y: f64) -> Result<f64> {
    if let Some(link) = fit.link() {
        return Ok(link.apply(y));
    }
    let Some(formula) = &fit.formula else {
        return Ok(y);
    };
    let values = formula.response().values(&[&[y]]);
    Ok(values.map_err(|fault| Error::data(format!("a reading cannot be inverted: {fault}")))?[0])
}

/// What the formula does to the input before the curve is drawn in it.
fn input_transform(fit: &RegressionFit) -> Option<Transform> {
    fit.formula
        .as_ref()?
        .curve()?
        .0
        .transform()
        .filter(|own| !own.is_identity())
}

fn limits(fit: &RegressionFit, method: &Method<'_>) -> Result<Option<DetectionLimits>> {
    let limits = match method {
        Method::Closed(calibration) => calibration
            .limits()
            .map(|own| (own.decision, own.detection, own.reading)),
        Method::Scanned(scan) => {
            let (blank, far) = (scan.predicted(0.0)?, scan.predicted(fit.spans[0].1)?);
            let level = fit.curve.level();
            let [beyond, short] = if far.median() >= blank.median() {
                [level, 1.0 - level]
            } else {
                [1.0 - level, level]
            };
            let reading = blank.quantile(beyond)?;
            let first = |probability| {
                Result::Ok(
                    scan.crossings(reading, probability)?
                        .into_iter()
                        .find(|&x| x > 0.0),
                )
            };
            Some((first(0.5)?, first(short)?, reading))
        }
    };
    Ok(
        limits.map(|(decision, detection, reading)| DetectionLimits {
            decision,
            detection,
            reading: fit.curve.undo(reading),
        }),
    )
}
