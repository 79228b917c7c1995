//! Arithmetic on columns, as inside `I()` or `log()`.

use crate::error::Result;
use crate::syntax::{Form, MISPLACED_BAR, Node};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Function {
    Log,
    Log10,
    Log2,
    Sqrt,
    Exp,
    Abs,
}

const FUNCTIONS: [(&str, Function); 6] = [
    ("log", Function::Log),
    ("log10", Function::Log10),
    ("log2", Function::Log2),
    ("sqrt", Function::Sqrt),
    ("exp", Function::Exp),
    ("abs", Function::Abs),
];

impl Function {
    fn at(self, value: f64) -> f64 {
        match self {
            Self::Log => value.ln(),
            Self::Log10 => value.log10(),
            Self::Log2 => value.log2(),
            Self::Sqrt => value.sqrt(),
            Self::Exp => value.exp(),
            Self::Abs => value.abs(),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Expression {
    Number(f64),
    /// By its position among the [`Variables`].
    Variable(usize),
    Apply(Function, Box<Self>),
    /// Operators that apply from the left.
    Chain(Box<Self>, Vec<(char, Self)>),
}

/// The columns that one side of a formula names, in the order in which it first names them.
#[derive(Debug, Clone, Default)]
pub struct Variables(pub Vec<String>);

impl Variables {
    pub fn position(&mut self, name: &str) -> usize {
        let known = self.0.iter().position(|known| known == name);
        known.unwrap_or_else(|| {
            self.0.push(name.to_owned());
            self.0.len() - 1
        })
    }
}

impl Expression {
    pub fn new(node: &Node, variables: &mut Variables) -> Result<Self> {
        Ok(match &node.form {
            Form::Number(number) => Self::Number(*number),
            Form::Name(name) => Self::Variable(variables.position(name)),
            Form::Text(_) => {
                return Err(node.fault("put backticks round a column's name, not quotes"));
            }
            Form::Dot => return Err(node.fault("`.` stands for terms, and cannot be used here")),
            Form::Bar(_) => return Err(node.fault(MISPLACED_BAR)),
            Form::Brackets(inner) => Self::new(inner, variables)?,
            Form::Negative(inner) => Self::Chain(
                Box::new(Self::Number(-1.0)),
                vec![('*', Self::new(inner, variables)?)],
            ),
            Form::Chain(first, others) => {
                let first = Box::new(Self::new(first, variables)?);
                let others = others.iter().map(|(operator, other)| match operator {
                    ':' => Err(node.fault("`:` joins terms; to multiply here, write `*`")),
                    _ => Ok((*operator, Self::new(other, variables)?)),
                });
                Self::Chain(first, others.collect::<Result<_>>()?)
            }
            Form::Call(name, arguments) => {
                let function = FUNCTIONS.iter().find(|(known, _)| known == name);
                if function.is_none() && name != "I" {
                    let names = FUNCTIONS.map(|(name, _)| name).join(", ");
                    return Err(node.fault(format!(
                        "there is no function `{name}` here; there are I, {names}, and for a whole term factor, poly, spline and fourier"
                    )));
                }
                let [(None, argument)] = &arguments[..] else {
                    return Err(node.fault(format!("`{name}` takes one argument")));
                };
                let argument = Self::new(argument, variables)?;
                match function {
                    Some((_, function)) => Self::Apply(*function, Box::new(argument)),
                    None => argument,
                }
            }
        })
    }

    /// Each variable, as often as it is named.
    pub fn variables(&self) -> Vec<usize> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Variable(position) => vec![*position],
            Self::Apply(_, argument) => argument.variables(),
            Self::Chain(first, others) => std::iter::once(&**first)
                .chain(others.iter().map(|(_, other)| other))
                .flat_map(Self::variables)
                .collect(),
        }
    }

    pub fn renumber(&mut self, position: &mut impl FnMut(usize) -> usize) {
        match self {
            Self::Number(_) => {}
            Self::Variable(variable) => *variable = position(*variable),
            Self::Apply(_, argument) => argument.renumber(position),
            Self::Chain(first, others) => {
                first.renumber(position);
                others
                    .iter_mut()
                    .for_each(|(_, other)| other.renumber(position));
            }
        }
    }

    pub fn constant(&self) -> Option<f64> {
        self.variables().is_empty().then(|| self.values(&[], 1)[0])
    }

    /// At each of the `rows` of the variables' `columns`. It may not be finite.
    pub fn values(&self, columns: &[&[f64]], rows: usize) -> Vec<f64> {
        match self {
            Self::Number(number) => vec![*number; rows],
            Self::Variable(position) => columns[*position].to_vec(),
            Self::Apply(function, argument) => {
                let mut values = argument.values(columns, rows);
                values
                    .iter_mut()
                    .for_each(|value| *value = function.at(*value));
                values
            }
            Self::Chain(first, others) => {
                let mut values = first.values(columns, rows);
                for (operator, other) in others {
                    for (value, other) in values.iter_mut().zip(other.values(columns, rows)) {
                        *value = operate(*value, *operator, other);
                    }
                }
                values
            }
        }
    }

    /// At one row, whose variables `cell` gives. It may not be finite.
    pub fn value_at(&self, cell: &mut impl FnMut(usize) -> f64) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Variable(position) => cell(*position),
            Self::Apply(function, argument) => function.at(argument.value_at(cell)),
            Self::Chain(first, others) => {
                let first = first.value_at(cell);
                (others.iter()).fold(first, |left, (operator, other)| {
                    operate(left, *operator, other.value_at(cell))
                })
            }
        }
    }

    /// The constant and then each of `count` variables' coefficients, if it is linear in them.
    pub fn linear(&self, count: usize) -> Option<Vec<f64>> {
        let unit = |position: usize, value: f64| {
            Vec::from_iter((0..=count).map(|own| if own == position { value } else { 0.0 }))
        };
        if let Some(constant) = self.constant() {
            return Some(unit(0, constant));
        }
        let (first, others) = match self {
            Self::Variable(position) => return Some(unit(position + 1, 1.0)),
            Self::Chain(first, others) => (first, others),
            Self::Number(_) | Self::Apply(..) => return None,
        };
        let is_constant = |terms: &[f64]| terms[1..].iter().all(|&term| term == 0.0);
        others
            .iter()
            .try_fold(first.linear(count)?, |left, (operator, other)| {
                let right = other.linear(count)?;
                let term = |index: usize| match operator {
                    '+' | '-' => Some(operate(left[index], *operator, right[index])),
                    '*' | '/' if is_constant(&right) => {
                        Some(operate(left[index], *operator, right[0]))
                    }
                    '*' if is_constant(&left) => Some(left[0] * right[index]),
                    _ => None,
                };
                (0..=count).map(term).collect()
            })
    }

    /// Whether every use of `variable` is inside a logarithm.
    pub fn is_under_logarithm(&self, variable: usize) -> bool {
        match self {
            Self::Number(_) | Self::Apply(Function::Log | Function::Log10 | Function::Log2, _) => {
                true
            }
            Self::Variable(own) => *own != variable,
            Self::Apply(_, argument) => argument.is_under_logarithm(variable),
            Self::Chain(first, others) => {
                first.is_under_logarithm(variable)
                    && others
                        .iter()
                        .all(|(_, other)| other.is_under_logarithm(variable))
            }
        }
    }

    /// Why the one row of `columns` gives no finite value.
    pub fn obstacle(&self, columns: &[&[f64]]) -> &'static str {
        let value = |part: &Self| part.values(columns, 1)[0];
        let parts = match self {
            Self::Number(_) | Self::Variable(_) => Vec::new(),
            Self::Apply(_, argument) => vec![&**argument],
            Self::Chain(first, others) => std::iter::once(&**first)
                .chain(others.iter().map(|(_, other)| other))
                .collect(),
        };
        if let Some(part) = parts.iter().find(|part| !value(part).is_finite()) {
            return part.obstacle(columns);
        }
        match self {
            Self::Apply(Function::Log | Function::Log10 | Function::Log2, _) => {
                "a logarithm needs a positive number"
            }
            Self::Apply(Function::Sqrt, _) => "a negative number has no square root",
            Self::Chain(..) if parts.iter().any(|part| value(part) == 0.0) => "it divides by zero",
            _ if value(self).is_nan() => "a negative number has no such power",
            _ => "it is too large",
        }
    }
}

pub fn operate(left: f64, operator: char, right: f64) -> f64 {
    match operator {
        '+' => left + right,
        '-' => left - right,
        '*' => left * right,
        '/' => left / right,
        _ if right == 2.0 => left * left,
        _ => left.powf(right),
    }
}
