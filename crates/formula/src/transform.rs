//! An expression of one column that can be undone, so that answers return to that column's units.

use std::f64::consts::{LN_2, LN_10};

use conjugate_blr::Interval;

use crate::expression::{Expression, Function, operate};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Step {
    Add(f64),
    Multiply(f64),
    /// Of a number that is not negative.
    Power(f64),
    Log,
    Exp,
}

/// What a [`Quantity`](crate::Quantity) does to its one column, in a form that can be undone. So
/// answers about `log(y)` can be given in the units of `y`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Transform(Vec<Step>);

impl Transform {
    /// `None` unless the expression names one column once, and only rises or only falls.
    pub(crate) fn of(expression: &Expression) -> Option<Self> {
        let is_sound = |step: &Step| match *step {
            Step::Add(term) => term.is_finite(),
            Step::Multiply(factor) | Step::Power(factor) => factor.is_normal(),
            Step::Log | Step::Exp => true,
        };
        let steps = steps(expression)?;
        steps.iter().all(is_sound).then_some(Self(steps))
    }

    /// Whether it leaves the column as it is.
    pub fn is_identity(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it only shifts and scales the column.
    pub fn is_linear(&self) -> bool {
        are_linear(&self.0)
    }

    /// The k for which this is k ln x plus a constant.
    pub fn log_factor(&self) -> Option<f64> {
        let mut sides = self.0.splitn(2, |step| *step == Step::Log);
        let (inside, outside) = (
            sides.next()?,
            sides.next().filter(|steps| are_linear(steps))?,
        );
        let inside = inside.iter().map(|step| match *step {
            Step::Multiply(factor) if factor > 0.0 => Some(1.0),
            Step::Power(exponent) => Some(exponent),
            _ => None,
        });
        let outside = outside.iter().map(|step| match *step {
            Step::Multiply(factor) => Some(factor),
            _ => Some(1.0),
        });
        inside.chain(outside).product()
    }

    /// Whether [`undo`](Self::undo) would give this value back: a power forgets its base's sign.
    pub fn keeps(&self, value: f64) -> bool {
        let apply = |value: f64, step: &Step| match *step {
            Step::Add(term) => Some(value + term),
            Step::Multiply(factor) => Some(value * factor),
            Step::Power(exponent) => (value >= 0.0).then(|| value.powf(exponent)),
            Step::Log => Some(value.ln()),
            Step::Exp => Some(value.exp()),
        };
        let last_power = self
            .0
            .iter()
            .rposition(|step| matches!(step, Step::Power(_)));
        last_power.is_none_or(|last| self.0[..=last].iter().try_fold(value, apply).is_some())
    }

    /// The column's value that gives this one. A value that the transform cannot reach goes
    /// to the nearest end of the column's range.
    pub fn undo(&self, value: f64) -> f64 {
        self.0.iter().rev().fold(value, |value, step| match *step {
            Step::Add(term) => value - term,
            Step::Multiply(factor) => value / factor,
            Step::Power(exponent) => value.max(0.0).abs().powf(exponent.recip()),
            Step::Log => value.exp(),
            Step::Exp => value.max(0.0).ln(),
        })
    }

    /// The interval of the column's values that give this one.
    pub fn undo_interval(&self, interval: Interval) -> Interval {
        let (first, second) = (self.undo(interval.lower), self.undo(interval.upper));
        Interval::new(first.min(second), first.max(second))
    }
}

fn are_linear(steps: &[Step]) -> bool {
    steps
        .iter()
        .all(|step| matches!(step, Step::Add(_) | Step::Multiply(_)))
}

fn steps(expression: &Expression) -> Option<Vec<Step>> {
    use Step::{Add, Exp, Log, Multiply, Power};
    let (first, others) = match expression {
        Expression::Number(_) => return None,
        Expression::Variable(_) => return Some(Vec::new()),
        Expression::Apply(function, argument) => {
            let own: &[Step] = match function {
                Function::Log => &[Log],
                Function::Log10 => &[Log, Multiply(1.0 / LN_10)],
                Function::Log2 => &[Log, Multiply(1.0 / LN_2)],
                Function::Sqrt => &[Power(0.5)],
                Function::Exp => &[Exp],
                Function::Abs => return None,
            };
            return Some([&steps(argument)?, own].concat());
        }
        Expression::Chain(first, others) => (first, others),
    };
    // Until the column is met, what is to the left is a constant.
    let mut left = first.constant();
    let mut all = if left.is_some() {
        Vec::new()
    } else {
        steps(first)?
    };
    for (operator, other) in others {
        match (left, other.constant()) {
            (Some(before), Some(right)) => left = Some(operate(before, *operator, right)),
            (Some(before), None) => {
                (left, all) = (None, steps(other)?);
                all.extend(match operator {
                    '+' => vec![Add(before)],
                    '-' => vec![Multiply(-1.0), Add(before)],
                    '*' => vec![Multiply(before)],
                    '/' => vec![Power(-1.0), Multiply(before)],
                    _ => vec![Multiply(before.ln()), Exp],
                });
            }
            (None, Some(right)) => all.push(match operator {
                '+' => Add(right),
                '-' => Add(-right),
                '*' => Multiply(right),
                '/' => Multiply(right.recip()),
                _ => Power(right),
            }),
            (None, None) => return None,
        }
    }
    left.is_none().then_some(all)
}
