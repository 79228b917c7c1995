//! Forecasts under AR(1) noise.

use conjugate_blr::Average;
use conjugate_blr::ndarray::{Axis, aview1};
use conjugate_study::values::NoiseKind;
use conjugate_world::{Error, Result};
use rayon::prelude::*;

use super::curve::describe;
use super::design::Design;
use super::problem::Regression;
use crate::results::{Forecast, Prediction, Predictive};

const MOST_STEPS: f64 = 1000.0;

/// Refuses a `--next` that cannot be answered, before any row is read.
pub fn check_next(model: &Regression<'_>, noise: Option<NoiseKind>) -> Result<()> {
    let Some(next) = model.request.next else {
        return Ok(());
    };
    let (points, inputs) = model.asked.points.dim();
    let cause = if noise != Some(NoiseKind::Ar1) {
        "a regression has no use for this option without --noise ar1".to_owned()
    } else if next.fract() != 0.0 || next > MOST_STEPS {
        format!("this must be a whole number of rows, at most {MOST_STEPS}")
    } else if points as f64 != next && (points > 0 || inputs > 1) {
        format!(
            "the next {next} rows need one prediction each, in order, and {points} are asked for"
        )
    } else {
        return Ok(());
    };
    Err(model.plan.blame("next", cause))
}

/// Each of the `count` rows after the `last`, and the last of them again as a family would give it.
/// Unless its values were asked for, a single input goes on by the rows' mean `spacing`.
pub fn forecasts(
    model: &Regression<'_>,
    average: &Average,
    design: &Design,
    last: &[f64],
    spacing: f64,
    count: u32,
) -> Result<(Vec<Prediction>, Predictive)> {
    let (asked, level) = (&model.asked.points, model.plan.level);
    let point = |step: u32| match asked.nrows() {
        0 => last.iter().map(|x| x + f64::from(step) * spacing).collect(),
        _ => asked.row(step as usize - 1).to_vec(),
    };
    let coded = |x: &[f64]| {
        Ok::<_, Error>(
            design
                .inputs(aview1(x).insert_axis(Axis(0)))?
                .row(0)
                .to_vec(),
        )
    };
    let one = |step: u32| {
        let x: Vec<f64> = point(step);
        let own = coded(&x)?;
        let (curve, next) = (average.curve(&own)?, average.forecast(&own, step)?);
        Ok(Prediction {
            step: Some(step),
            ..describe(x, &curve, Some(&next), level)?
        })
    };
    let furthest = average.forecast(&coded(&point(count))?, count)?;
    let total = Forecast::new(&furthest, level, None)?;
    let predictive = Predictive {
        next: f64::from(count),
        total: Some(total),
        categories: Vec::new(),
    };
    Ok((
        (1..=count)
            .into_par_iter()
            .map(one)
            .collect::<Result<_>>()?,
        predictive,
    ))
}
