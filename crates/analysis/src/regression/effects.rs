//! Each input's effect: a difference between two points of the curve.

use conjugate_blr::Univariate;
use conjugate_distributions::Link;
use conjugate_formula::{Component, Quantity, Shape, Transform};
use conjugate_table::Kind;
use conjugate_world::Result;
use rayon::prelude::*;

use super::fit::RegressionFit;
use super::inputs::{Entry, Input};
use super::slice::{Setting, Slice};
use crate::results::{Band, Change, Effect, NamedValues, Period, Value};
use crate::rows::Role;

/// Past this many inputs, nobody reads a sentence about each.
const MOST_INPUTS: usize = 100;
/// Past this many combinations, an effect's moderators are held at their typical values.
const MOST_SETTINGS: usize = 24;
/// The step of an input whose logarithm is a line.
const RISE: f64 = 1.1;

pub fn all(fit: &RegressionFit, level: f64) -> Result<Vec<Effect>> {
    if fit.inputs.len() > MOST_INPUTS {
        return Ok(Vec::new());
    }

    let slices = Slice::all(&fit.inputs, fit.candidates.design(), &*fit.candidates.best);
    let of_slice = |slice: &Slice<'_>| {
        if let Some(compound) = compound_of(fit, slice.moving) {
            let measure = Measure {
                slice,
                setting: &Setting::new(),
                fit,
                transform: fit.transform(),
                level,
            };
            let is_first = compound.variables()[0] == slice.moving;
            return Vec::from_iter(is_first.then(|| measure.of_compound(compound)).flatten());
        }
        let mut effects = Vec::new();
        for setting in settings(slice) {
            let measure = Measure {
                slice,
                setting: &setting,
                fit,
                transform: fit.transform(),
                level,
            };
            // A formula such as 1/x may have no value between the rows, and then no effect there.
            let moves = measure.moves().unwrap_or_default();
            effects.extend(
                moves
                    .into_iter()
                    .filter_map(|one| measure.effect(one).ok()?),
            );
        }
        effects
    };
    Ok(Vec::from_par_iter(slices.par_iter().map(of_slice)).concat())
}

/// The quantity of several columns, such as `I(end - start)`, through which alone this input enters.
/// It must be a term by itself, and the only one to use any of its columns.
fn compound_of(fit: &RegressionFit, input: usize) -> Option<&Quantity> {
    let formula = fit.formula.as_deref()?;
    let users = |variable: usize| {
        let uses = move |part: &&Component| part.variables().contains(&variable);
        formula
            .terms()
            .iter()
            .filter(move |term| formula.parts(term).any(|part| uses(&part)))
    };
    let term = users(input).next().filter(|term| term.len() == 1)?;
    let component = formula.parts(term).next()?;
    let variables = component.variables();
    let is_compound = *component.shape() == Shape::Itself
        && variables.iter().any(|&variable| variable != input)
        && variables
            .iter()
            .all(|&variable| users(variable).count() == 1);
    is_compound.then_some(component.quantity())
}

fn settings(slice: &Slice<'_>) -> Vec<Setting> {
    let mut settings = vec![Setting::new()];
    for &moderator in slice.moderators() {
        let mut values = slice.values_of(moderator);
        if settings.len() * values.len() * slice.input().levels.len().div_ceil(MOST_SETTINGS).max(1)
            > MOST_SETTINGS
        {
            values = vec![slice.inputs[moderator].typical];
        }
        let longer = |setting: &Setting| {
            Vec::from_iter(
                values
                    .iter()
                    .map(|&value| [&setting[..], &[(moderator, value)]].concat()),
            )
        };
        settings = settings.iter().flat_map(longer).collect();
    }
    settings
}

struct Measure<'a> {
    fit: &'a RegressionFit,
    slice: &'a Slice<'a>,
    setting: &'a Setting,
    transform: Option<&'a Transform>,
    level: f64,
}

struct Move {
    change: Change,
    from: f64,
    to: f64,
}

impl Measure<'_> {
    fn moves(&self) -> Result<Vec<Move>> {
        let (slice, input) = (self.slice, self.slice.input());
        let from = input.typical;
        let one = |change, from, to| Ok(vec![Move { change, from, to }]);
        match (slice.cycle, input.entry) {
            (None, Some(Entry::Factor(from))) => {
                let others = input.levels.iter().filter(|level| level.value != from);
                Ok(others
                    .map(|level| Move {
                        change: Change::Level,
                        from,
                        to: level.value,
                    })
                    .collect())
            }
            (None, Some(Entry::Line))
                if input.is_binary && input.kind != Kind::Date && input.span.0 < input.span.1 =>
            {
                one(Change::Level, input.span.0, input.span.1)
            }
            (None, Some(Entry::Line)) => {
                let (step, period) = step(input);
                // A probability levels off, so its change is taken about the typical value, and not from it.
                let from = match self.fit.link() {
                    Some(Link::Logit) if from - step / 2.0 >= input.span.0 => {
                        input.rounded(from - step / 2.0)
                    }
                    _ => from,
                };
                one(Change::Step { step, period }, from, from + step)
            }
            (None, Some(Entry::Logarithm)) => {
                one(Change::Factor { factor: RISE }, from, from * RISE)
            }
            (cycle, _) => {
                let values = input.spread(slice.window(), 366);
                let sign = self
                    .transform
                    .and_then(Transform::log_factor)
                    .unwrap_or(1.0);
                let heights = slice.heights(self.setting, &values)?;
                let order =
                    |a: &usize, b: &usize| (sign * heights[*a]).total_cmp(&(sign * heights[*b]));
                let ends = [
                    (0..values.len()).min_by(order),
                    (0..values.len()).max_by(order),
                ];
                let within = Input {
                    span: slice.window(),
                    ..input.clone()
                };
                let [from, to] = ends.map(|end| within.rounded(values[end.unwrap_or(0)]));
                one(
                    cycle.map_or(Change::Curve, |cycle| Change::Cycle {
                        length: cycle.period,
                    }),
                    from,
                    to,
                )
            }
        }
    }

    /// The effect of one step in a `compound` quantity. Moving its first column shows the slope.
    fn of_compound(&self, compound: &Quantity) -> Option<Effect> {
        let (slice, input) = (self.slice, self.slice.input());
        let sampled = Vec::from_iter(self.fit.sample.all(Role::X));
        let values = compound.raw_values(&sampled).ok()?;
        let width = values.iter().copied().fold(f64::MIN, f64::max)
            - values.iter().copied().fold(f64::MAX, f64::min);
        let step = round_step(width);
        let at = |x: f64| {
            let mut point = Vec::from_iter(slice.inputs.iter().map(|input| [input.typical]));
            point[slice.moving] = [x];
            let columns = Vec::from_iter(point.iter().map(|cell| &cell[..]));
            compound
                .raw_values(&columns)
                .map_or(f64::NAN, |values| values[0])
        };
        let from = at(input.typical);
        let other = [input.span.0, input.span.1]
            .into_iter()
            .filter(|&x| at(x).is_finite());
        let other = other.max_by(|&a, &b| (at(a) - from).abs().total_cmp(&(at(b) - from).abs()))?;
        let share = Some(step / (at(other) - from)).filter(|share| share.is_finite())?;
        let are_dates = Vec::from_iter(slice.inputs.iter().map(Input::is_date));
        let counts_days = compound.is_difference_of(&are_dates)
            && ((at(other) - from) / (other - input.typical)).abs() == 1.0;
        let period = (counts_days && step == 1.0).then_some(Period::Day);
        let number = |number| Value { number, text: None };
        let change = Change::Step { step, period };
        let effect = self.between([input.typical, other], share, change).ok()??;
        Some(Effect {
            input: compound.name().to_owned(),
            from: number(from),
            to: number(from + step),
            ..effect
        })
    }

    fn effect(&self, Move { change, from, to }: Move) -> Result<Option<Effect>> {
        let (slice, input) = (self.slice, self.slice.input());
        let (low, high) = input.span;
        // A step that is tiny beside the input would be lost in rounding, so it is taken as a share of the span.
        let (ends, share) = match change {
            Change::Step { step, .. } if high - low > step => ([low, high], step / (high - low)),
            _ => ([from, to], 1.0),
        };
        let Some(effect) = self.between(ends, share, change)? else {
            return Ok(None);
        };
        let rows = slice.rows(self.setting, &[from, to])?;
        let probability_difference = self
            .fit
            .probability_difference(&rows.row(1).to_vec(), &rows.row(0).to_vec())?;
        let own_units = match self.transform {
            Some(transform) => {
                let median = |end: usize| {
                    Result::Ok(
                        transform.undo(slice.posterior.curve(&rows.row(end).to_vec())?.median()),
                    )
                };
                Some([median(0)?, median(1)?])
            }
            None => None,
        };
        Ok(Some(Effect {
            from: input.value(from),
            to: input.value(to),
            own_units,
            probability_difference,
            ..effect
        }))
    }

    /// This `share` of the difference between the curve at two values of the input, averaged over the
    /// models if there are several. `None` if no model tells the two apart.
    fn between(&self, ends: [f64; 2], share: f64, change: Change) -> Result<Option<Effect>> {
        let (slice, input) = (self.slice, self.slice.input());
        let whole = self.fit.averaged.as_ref().map_or(*slice, |all| Slice {
            design: &all.design,
            posterior: &*all.posterior,
            ..*slice
        });
        let rows = whole.rows(self.setting, &ends)?;
        let [from, to] = [0, 1].map(|end| rows.row(end).to_vec());
        if from == to {
            return Ok(None);
        }
        let difference = whole.posterior.difference(&to, &from)?;
        // A model without the input says that the difference is exactly zero, which is a spike of some width.
        let zero = match self.fit.is_averaged() {
            true => {
                1e-9 * self
                    .fit
                    .central
                    .as_ref()
                    .map_or(0.0, |central| central.interval.width())
            }
            false => 0.0,
        };
        let exact = Band::of(&*difference, self.level)?.map(|value| {
            if value.abs() < zero {
                0.0
            } else {
                share * value
            }
        });

        let unbounded = match &self.fit.candidates.generalized {
            Some(own) if share > 0.0 => own.open_ends(&to, &from)?,
            Some(own) => own.open_ends(&from, &to)?,
            None => None,
        };
        let log_factor = self.transform.and_then(Transform::log_factor);
        let held = self.setting.iter().map(|&(other, value)| {
            let other = &slice.inputs[other];
            (other.name.clone(), other.value(value))
        });
        Ok(Some(Effect {
            input: input.name.clone(),
            change,
            from: input.value(ends[0]),
            to: input.value(ends[1]),
            at: NamedValues(held.collect()),
            difference: exact,
            odds_ratio: (self.fit.link() == Some(Link::Logit)).then(|| exact.map(f64::exp)),
            probability_difference: None,
            unbounded,
            probability_positive: if share > 0.0 {
                difference.survival(zero)
            } else {
                difference.cdf(-zero)
            },
            ratio: log_factor.map(|factor| exact.map(|difference| (difference / factor).exp())),
            own_units: None,
        }))
    }
}

/// One unit, unless the input's span makes that absurd; for a date, the longest period that it spans twice.
fn step(input: &Input) -> (f64, Option<Period>) {
    let width = input.span.1 - input.span.0;
    if input.kind == Kind::Date {
        let period = Period::ALL
            .into_iter()
            .find(|period| width >= 2.0 * period.days());
        let period = period.unwrap_or(Period::Second);
        return (period.days(), Some(period));
    }
    (round_step(width), None)
}

/// One unit, or a power of ten that suits values this far apart.
fn round_step(width: f64) -> f64 {
    let decade = |width: f64| {
        format!("1e{}", width.log10().floor())
            .parse()
            .unwrap_or(1.0)
    };
    match width {
        1000.0.. => decade(width / 10.0),
        ..1.0 if width > 0.0 => decade(width),
        _ => 1.0,
    }
}
