//! Regressions with AR(1) noise, and their forecasts.

use conjugate_spec::{Field, Spec};

use conjugate_blr::{Average, Series};
use conjugate_spec::values::NoiseKind;
use conjugate_world::{Result, date};
use rayon::prelude::*;

use super::curve::describe;
use super::design::Design;
use super::inputs::Input;
use super::problem::Regression;
use crate::results::{Forecast, Prediction, Predictive, Timing, Value};
use crate::time::step::TimeStep;
use crate::time::timeline::Clock;

const MOST_STEPS: f64 = 1000.0;

/// Where a fitted series ends.
pub struct End {
    pub clock: Clock,
    /// The inputs of its last row.
    pub inputs: Vec<f64>,
    pub rows: f64,
}

impl End {
    pub fn new(model: &Regression<'_>, series: &Series, clock: Clock, rows: f64) -> Self {
        let inputs = match model.coding {
            Some(_) => model.seen.iter().map(|seen| seen.last).collect(),
            None => series.last().map_or(Vec::new(), |(x, _)| x.to_vec()),
        };
        Self {
            clock,
            inputs,
            rows,
        }
    }

    pub fn timing(&self) -> Timing {
        let column = self.clock.column.as_ref();
        Timing {
            column: column.map(|column| column.name.clone()),
            is_date: column.is_some_and(|column| column.utc_offset.is_some()),
            step: self.clock.step,
        }
    }

    /// The time `steps` after the last row's.
    fn time(&self, steps: u32) -> Option<Value> {
        let column = self.clock.column.as_ref()?;
        let number = self.clock.step.after(self.clock.latest, steps, column)?;
        let text = column
            .utc_offset
            .map(|offset| date::show_in(number, offset));
        Some(Value { number, text })
    }

    /// The position among the inputs of the time, if it has a step to go on by.
    fn timed_input(&self) -> Option<usize> {
        let column = self.clock.column.as_ref()?;
        column.input.filter(|_| self.clock.step != TimeStep::Date)
    }

    /// An input that has no step of its own goes on by the rows' mean spacing.
    fn spaced(&self, input: &Input, steps: u32) -> f64 {
        let (last, (low, high)) = (self.inputs[0], input.span);
        // A last row at the low end means that the input falls.
        let width = if last == low { low - high } else { high - low };
        let ahead = f64::from(steps) * width / (self.rows - 1.0).max(1.0);
        match input.is_date() && low.fract() == 0.0 && high.fract() == 0.0 {
            true => last + ahead.round(),
            false => last + ahead,
        }
    }
}

/// How many rows to forecast. A mean with serial noise gets the next one without being asked.
pub fn steps_ahead(spec: &Spec) -> Option<f64> {
    let is_default = spec.model == "normal" && spec.assumptions.noise == Some(NoiseKind::Ar1);
    spec.questions.next.or(is_default.then_some(1.0))
}

/// Refuses a `--next` that cannot be answered, before any row is read.
pub fn check_next(model: &Regression<'_>, noise: Option<NoiseKind>) -> Result<()> {
    let Some(next) = steps_ahead(&model.plan.spec) else {
        return Ok(());
    };
    let (points, inputs) = model.asked.points.dim();
    let has_other_time = (model.time.as_ref()).is_some_and(|time| time.input.is_none());
    let can_go_on = inputs == 0 || inputs == 1 && !has_other_time;
    let cause = if noise != Some(NoiseKind::Ar1) {
        format!(
            "a regression has no use for this option without {} ar1",
            model.plan.name(Field::Noise)
        )
    } else if next.fract() != 0.0 || next > MOST_STEPS {
        format!("this must be a whole number of rows, at most {MOST_STEPS}")
    } else if points as f64 != next && (points > 0 || !can_go_on) {
        format!(
            "the next {next} rows need one prediction each, in order, and {points} are asked for"
        )
    } else {
        return Ok(());
    };
    Err(model.plan.blame(Field::Next, cause))
}

/// The inputs of each of the `count` rows to forecast, and how many steps after the end it comes.
fn future_rows(
    model: &Regression<'_>,
    inputs: &[Input],
    end: &End,
    count: u32,
) -> Result<Vec<(Vec<f64>, u32)>> {
    let (
        asked,
        Clock {
            column,
            step,
            latest,
        },
    ) = (&model.asked.points, &end.clock);
    let row =
        |turn: u32| match (asked.nrows(), end.timed_input().zip(column.as_ref())) {
            (0, Some(_)) => {
                let time = end
                    .time(turn)
                    .ok_or("the forecast lies past the calendar's end")?;
                Ok((vec![time.number], turn))
            }
            (0, None) => Ok((
                Vec::from_iter(inputs.iter().map(|input| end.spaced(input, turn))),
                turn,
            )),
            (_, Some((input, column))) => {
                let x = asked.row(turn as usize - 1).to_vec();
                let steps = step.between(*latest, x[input], column);
                let steps = steps.and_then(|steps| u32::try_from(steps).ok()).ok_or_else(|| {
                let [time, latest] = [x[input], *latest].map(|time| inputs[input].value(time));
                format!(
                    "{time} is no whole number of steps of {} after the latest time, {latest}",
                    step.name(Some(column))
                )
            })?;
                Ok((x, steps))
            }
            (_, None) => Ok((asked.row(turn as usize - 1).to_vec(), turn)),
        };
    let rows = (1..=count)
        .map(row)
        .collect::<std::result::Result<_, String>>();
    rows.map_err(|cause| model.plan.blame(Field::Next, cause))
}

/// Each of the `count` rows after the `end`, and the last of them again as a family would give it.
pub fn forecasts(
    model: &Regression<'_>,
    (average, design): (&Average, &Design),
    inputs: &[Input],
    end: &End,
    count: u32,
) -> Result<(Vec<Prediction>, Predictive)> {
    let (rows, level) = (
        future_rows(model, inputs, end, count)?,
        model.plan.spec.level(),
    );
    let (x, steps) = &rows[rows.len() - 1];
    let predictive = Predictive {
        next: f64::from(*steps),
        total: Some(Forecast::new(
            &average.forecast(&design.point(x)?, *steps)?,
            level,
            None,
        )?),
        categories: Vec::new(),
    };
    let one = |(x, steps): (Vec<f64>, u32)| {
        let own = design.point(&x)?;
        let (curve, next) = (average.curve(&own)?, average.forecast(&own, steps)?);
        Ok(Prediction {
            step: Some(steps),
            time: end.time(steps),
            ..describe(x, &curve, Some(&next), level)?
        })
    };
    let each = rows.into_par_iter().map(one).collect::<Result<_>>()?;
    Ok((each, predictive))
}
