//! A fitted regression's inputs: what each holds, and how it enters the model.

use conjugate_formula::{Coding, Component, Level, Shape, Transform};
use conjugate_table::Kind;
use conjugate_world::date;

use super::problem::Regression;
use crate::regression::candidates::Candidates;
use crate::results::Value;
use crate::rows::{Role, Rows};

#[derive(Debug, Clone)]
pub struct Input {
    pub name: String,
    pub kind: Kind,
    pub span: (f64, f64),
    /// The zone that its dates are shown in, in seconds east of UTC.
    pub utc_offset: i32,
    /// Where it is held while another input moves: near its mean, or at its commonest level.
    pub typical: f64,
    /// In order. Empty unless it is a factor.
    pub levels: Vec<Level>,
    /// Whether the model sees only its logarithm.
    pub is_logarithmic: bool,
    pub(super) is_binary: bool,
    /// Leaving its cycles aside.
    pub(super) entry: Option<Entry>,
    /// The other inputs on which that effect depends.
    pub(super) moderators: Vec<usize>,
    pub(super) cycles: Vec<Cycle>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Entry {
    Line,
    /// A line in its logarithm.
    Logarithm,
    Curve,
    /// With the baseline's value.
    Factor(f64),
}

#[derive(Debug, Clone)]
pub struct Cycle {
    pub period: f64,
    pub harmonics: usize,
    /// Its columns among the coding's.
    pub features: Vec<usize>,
    pub moderators: Vec<usize>,
}

impl Input {
    pub fn is_factor(&self) -> bool {
        !self.levels.is_empty()
    }

    /// Whether it enters as a line, and has enough values for a square.
    pub(super) fn can_bend(&self) -> bool {
        self.entry == Some(Entry::Line) && !self.is_binary && self.kind == Kind::Number
    }

    pub fn is_label(&self) -> bool {
        self.kind == Kind::Label
    }

    pub fn is_date(&self) -> bool {
        self.kind == Kind::Date
    }

    pub fn value(&self, number: f64) -> Value {
        let text = match self.kind {
            Kind::Label => self
                .levels
                .get(number as usize)
                .map(|level| level.name.clone()),
            // Times of day lie on day 0.
            Kind::Date if self.span.0 >= 0.0 && self.span.1 < 1.0 => {
                Some(date::time(number + self.zone()))
            }
            Kind::Date => Some(date::show_in(number, self.utc_offset)),
            _ => None,
        };
        Value { number, text }
    }

    /// The days by which the clock of its zone is ahead of UTC.
    pub fn zone(&self) -> f64 {
        f64::from(self.utc_offset) / date::SECONDS_PER_DAY
    }

    /// How many of its fastest waves its span holds.
    pub fn waves(&self) -> f64 {
        let waves =
            |cycle: &Cycle| (self.span.1 - self.span.0) / cycle.period * cycle.harmonics as f64;
        self.cycles.iter().map(waves).fold(0.0, f64::max)
    }

    /// `count` values from one end of `span` to the other, evenly spread on its axis.
    pub fn spread(&self, span: (f64, f64), count: usize) -> Vec<f64> {
        (0..count)
            .map(|index| self.at_share(span, index as f64 / (count - 1) as f64))
            .collect()
    }

    /// The value that lies this `share` of the way from one end of a span to the other, on its axis.
    pub(super) fn at_share(&self, (low, high): (f64, f64), share: f64) -> f64 {
        match share {
            0.0 => low,
            1.0 => high,
            _ if self.is_logarithmic => low * (high / low).powf(share),
            _ => low * (1.0 - share) + high * share,
        }
    }

    /// A value within the span, with no more digits than matter.
    pub(super) fn rounded(&self, value: f64) -> f64 {
        let (low, high) = self.span;
        let rounded = match self.kind {
            _ if value == low || value == high => value,
            Kind::Date if high - low >= 20.0 => (value + self.zone()).round() - self.zone(),
            Kind::Date => (value * 1440.0).round() / 1440.0,
            _ if self.is_logarithmic => round_to((high - low).min(value) / 10.0, value),
            _ => round_to((high - low) / 20.0, value),
        };
        if (low..=high).contains(&rounded) {
            rounded
        } else {
            value
        }
    }
}

/// `value` to the decimal place of `precision`'s first digit.
pub fn round_to(precision: f64, value: f64) -> f64 {
    let places = -precision.log10().floor();
    let rounded = if places >= 0.0 {
        (value * 10f64.powf(places)).round() / 10f64.powf(places)
    } else {
        (value / 10f64.powf(-places)).round() * 10f64.powf(-places)
    };
    if rounded.is_finite() {
        rounded + 0.0
    } else {
        value
    }
}

/// Before any data, the points that are asked about say which values of an input matter.
fn asked_span(model: &Regression<'_>, input: usize) -> Option<(f64, f64)> {
    let values = model
        .asked
        .points
        .rows()
        .into_iter()
        .map(|point| (point[input], point[input]));
    values
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .filter(|(low, high)| low < high)
}

pub fn describe(model: &Regression<'_>, sample: &Rows, candidates: &Candidates) -> Vec<Input> {
    let sampled = Vec::from_iter(sample.all(Role::X));
    let describe = |(index, column): (usize, &conjugate_table::Column)| {
        let (seen, values) = (model.seen.get(index), sampled[index]);
        let span = seen
            .map_or_else(|| candidates.whole.range(index), |seen| seen.span)
            .or_else(|| asked_span(model, index))
            .unwrap_or((-1.0, 1.0));
        let mean = match (seen.filter(|seen| seen.span.is_some()), values.len()) {
            (Some(seen), _) => seen.mean,
            (None, 0) => span.0.midpoint(span.1),
            (None, count) => values.iter().map(|value| value / count as f64).sum(),
        };
        let mut input = Input {
            name: column.name.clone(),
            kind: column.kind,
            span,
            utc_offset: if column.kind == Kind::Date {
                model.utc_offset
            } else {
                0
            },
            typical: mean,
            levels: Vec::new(),
            is_logarithmic: false,
            is_binary: !values.is_empty() && values.iter().all(|x| [span.0, span.1].contains(x)),
            entry: Some(
                match model.features.is_polynomial() && candidates.degree() <= 1 {
                    true => Entry::Line,
                    false => Entry::Curve,
                },
            ),
            moderators: Vec::new(),
            cycles: Vec::new(),
        };
        if let Some(coding) = &model.coding {
            input.read(coding, index);
        }
        let commonest = seen.and_then(|seen| {
            seen.levels
                .iter()
                .max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0)))
        });
        let level =
            commonest.and_then(|(name, _)| input.levels.iter().find(|level| level.name == *name));
        input.typical = match level {
            Some(level) => level.value,
            None if input.is_binary && mean - span.0 <= span.1 - mean => span.0,
            None if input.is_binary => span.1,
            None => input.rounded(mean),
        };
        input
    };
    model.inputs.iter().enumerate().map(describe).collect()
}

impl Input {
    /// Finds how the variable with this index enters the formula.
    fn read(&mut self, coding: &Coding, index: usize) {
        let formula = coding.formula();
        let has_it = |component: &&Component| component.variables().contains(&index);
        let others_in = |terms: &[usize]| {
            let parts = terms
                .iter()
                .flat_map(|&term| formula.parts(&formula.terms()[term]));
            let mut others = Vec::from_iter(
                parts
                    .flat_map(Component::variables)
                    .filter(|&other| other != index),
            );
            others.sort_unstable();
            others.dedup();
            others
        };
        for (part, component) in formula
            .components()
            .iter()
            .enumerate()
            .filter(|(_, one)| has_it(one))
        {
            if let (Some((_, period)), Shape::Fourier(harmonics, _)) =
                (component.cycle(), component.shape())
            {
                let terms = Vec::from_iter(
                    (0..formula.terms().len())
                        .filter(|&term| formula.terms()[term].contains(&part)),
                );
                let features = 0..coding.features().len();
                self.cycles.push(Cycle {
                    period,
                    harmonics: *harmonics,
                    features: features
                        .filter(|&own| terms.contains(&coding.features()[own].term()))
                        .collect(),
                    moderators: others_in(&terms),
                });
            }
        }
        let steady = Vec::from_iter((0..formula.terms().len()).filter(|&term| {
            let mut parts = formula.parts(&formula.terms()[term]);
            parts.clone().all(|part| part.cycle().is_none()) && parts.any(|part| has_it(&part))
        }));
        let is_always = |holds: fn(&Transform) -> bool| {
            steady.iter().all(|&term| {
                match Vec::from_iter(formula.parts(&formula.terms()[term]).filter(has_it))[..] {
                    [only] if matches!(only.shape(), Shape::Itself | Shape::Powers(1)) => {
                        only.quantity().transform().is_some_and(|own| holds(&own))
                    }
                    _ => false,
                }
            })
        };
        self.moderators = others_in(&steady);
        self.levels.clone_from(&coding.levels()[index]);
        let mut own = formula.components().iter().filter(has_it);
        self.is_logarithmic = self.span.0 > 0.0
            && self.kind == Kind::Number
            && own
                .clone()
                .all(|one| one.quantity().is_under_logarithm(index));
        let baseline = own.find_map(|one| coding.baseline(one).ok()?);
        if let (Some(first), Some(last)) = (self.levels.first(), self.levels.last()) {
            self.span = (first.value, last.value);
        }
        self.entry = match baseline {
            Some(baseline) => Some(Entry::Factor(self.levels[baseline].value)),
            None if steady.is_empty() => None,
            None if is_always(Transform::is_linear) => Some(Entry::Line),
            None if is_always(|own| own.log_factor().is_some()) => Some(Entry::Logarithm),
            None => Some(Entry::Curve),
        };
    }
}
