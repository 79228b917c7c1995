//! The inputs behind readings, and the least that can be detected.

use std::collections::BTreeMap;

use conjugate_blr::{Calibration, Interval};
use conjugate_formula::Transform;
use conjugate_world::{Error, Result};
use rayon::prelude::*;

use super::fit::RegressionFit;
use super::new_rows::Reading;
use crate::results::{DetectionLimits, Inversion};

pub fn inversions(fit: &RegressionFit, readings: &[Reading]) -> Result<Vec<Inversion>> {
    // Readings with the same noise share one calibration, which is most of the work.
    let mut alike = BTreeMap::<_, Vec<usize>>::new();
    for (index, reading) in readings.iter().enumerate() {
        let noise = (reading.sigma.map(f64::to_bits), reading.replicates);
        alike.entry(noise).or_default().push(index);
    }
    let invert_all = |(_, indices): (_, Vec<usize>)| {
        let first = &readings[indices[0]];
        let calibration = fit.curve.calibration(first.sigma, first.replicates)?;
        let each = indices
            .into_par_iter()
            .map(|index| Ok((index, invert(fit, &calibration, &readings[index])?)));
        each.collect::<Result<Vec<_>>>()
    };
    let mut found = alike
        .into_par_iter()
        .map(invert_all)
        .collect::<Result<Vec<_>>>()?
        .concat();
    found.sort_by_key(|(index, _)| *index);
    Ok(found.into_iter().map(|(_, inversion)| inversion).collect())
}

fn invert(fit: &RegressionFit, calibration: &Calibration, reading: &Reading) -> Result<Inversion> {
    let (mut found, (low, high)) = (calibration.invert(modelled(fit, reading.y)?)?, fit.spans[0]);
    if let Some(input) = input_transform(fit) {
        found.estimate = found.estimate.map(|value| input.undo(value));
        found.interval = found.interval.map(|piece| input.undo_interval(piece));
        found
            .region
            .iter_mut()
            .for_each(|piece| *piece = input.undo_interval(*piece));
        found.region.sort_by(|a, b| a.lower.total_cmp(&b.lower));
    }
    // Far from the data a polynomial's band holds any y, which is no solution to speak of.
    let is_other = |piece: &&Interval| {
        found.interval.is_some_and(|own| own != **piece)
            && piece.lower <= high
            && piece.upper >= low
    };
    Ok(Inversion {
        sample: reading.sample.clone(),
        y: reading.y,
        x: found.estimate,
        interval: found.interval,
        alternatives: found.region.iter().filter(is_other).copied().collect(),
        region: found.region,
        replicates: reading.replicates,
        noise: fit.curve.noise_source(reading.sigma),
    })
}

/// A reading on the scale of the formula's response.
fn modelled(fit: &RegressionFit, y: f64) -> Result<f64> {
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

/// For a reading that is the mean of `replicates`.
pub fn limits(fit: &RegressionFit, replicates: u64) -> Result<Option<DetectionLimits>> {
    // A blank has no place on a transformed axis.
    if !fit.curve.knows_noise() || input_transform(fit).is_some() {
        return Ok(None);
    }
    let limits = fit.curve.calibration(None, replicates)?.limits();
    Ok(limits.map(|limits| DetectionLimits {
        decision: limits.decision,
        detection: limits.detection,
        reading: fit.curve.undo(limits.reading),
    }))
}
