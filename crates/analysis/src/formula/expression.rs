//! Arithmetic on columns, as inside `I()` or `log()`.

use std::ops::Range;

use super::syntax::{Fault, Form, Node};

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

/// The columns that one side of a formula names, each with where it is first named.
#[derive(Debug, Clone, Default)]
pub struct Variables {
    pub names: Vec<String>,
    pub spans: Vec<Range<usize>>,
}

impl Variables {
    pub fn position(&mut self, name: &str, span: &Range<usize>) -> usize {
        let known = self.names.iter().position(|known| known == name);
        known.unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.spans.push(span.clone());
            self.names.len() - 1
        })
    }
}

impl Expression {
    pub fn new(node: &Node, variables: &mut Variables) -> Result<Self, Fault> {
        Ok(match &node.form {
            Form::Number(number) => Self::Number(*number),
            Form::Name(name) => Self::Variable(variables.position(name, &node.span)),
            Form::Text(_) => {
                return Err(node.fault("put backticks round a column's name, not quotes"));
            }
            Form::Dot => return Err(node.fault("`.` stands for terms, and cannot be used here")),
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
                Self::Chain(first, others.collect::<Result<_, _>>()?)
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

    /// Why the one row of `columns` gives no finite value.
    fn obstacle(&self, columns: &[&[f64]]) -> &'static str {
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

/// A row at which a formula has no value.
#[derive(Debug, Clone)]
pub struct Undefined {
    pub row: usize,
    pub variables: Vec<usize>,
    pub cause: String,
}

/// An expression with its name.
#[derive(Debug, Clone, PartialEq)]
pub struct Quantity {
    pub name: String,
    pub expression: Expression,
}

impl Quantity {
    pub fn new(node: &Node, variables: &mut Variables) -> Result<Self, Fault> {
        let expression = Expression::new(node, variables)?;
        if expression.constant().is_some() {
            return Err(
                node.fault("this names no column; put backticks round a name that is a number")
            );
        }
        Ok(Self {
            name: node.to_string(),
            expression,
        })
    }

    /// The one variable, if this is no more than that.
    pub fn variable(&self) -> Option<usize> {
        match self.expression {
            Expression::Variable(position) => Some(position),
            _ => None,
        }
    }

    /// Whether it uses the variables that `are_dates` marks only through differences between them,
    /// so that it does not depend on the day from which dates are counted.
    pub fn is_difference_of(&self, are_dates: &[bool]) -> bool {
        let variables = self.expression.variables();
        if !variables
            .iter()
            .any(|&variable| are_dates.get(variable) == Some(&true))
        {
            return false;
        }
        // Either date may be the later one, and a logarithm has a value for only one of the orders.
        let is_unmoved = |sign: f64| {
            let value = |variable: usize| 1000.0 + sign * (3.0 + variable as f64).powi(2);
            let shift = |is_date: bool| if is_date { 512.0 } else { 0.0 };
            let pairs = are_dates.iter().enumerate();
            let columns = Vec::from_iter(
                pairs.map(|(own, &is_date)| [value(own), value(own) + shift(is_date)]),
            );
            let values =
                (self.expression).values(&Vec::from_iter(columns.iter().map(|pair| &pair[..])), 2);
            (values[0] - values[1]).abs() <= 1e-9 * values[0].abs()
        };
        is_unmoved(1.0) || is_unmoved(-1.0)
    }

    /// At each row of the variables' `columns`.
    pub fn values(&self, columns: &[&[f64]]) -> Result<Vec<f64>, Undefined> {
        let values = self.expression.values(columns, columns[0].len());
        match values.iter().position(|value| !value.is_finite()) {
            None => Ok(values),
            Some(row) => {
                let cells = Vec::from_iter(columns.iter().map(|column| &column[row..=row]));
                Err(self.undefined(columns, row, self.expression.obstacle(&cells)))
            }
        }
    }

    pub fn undefined(&self, columns: &[&[f64]], row: usize, obstacle: &str) -> Undefined {
        let mut variables = self.expression.variables();
        variables.sort_unstable();
        variables.dedup();
        let cells = variables
            .iter()
            .map(|&variable| format!("{:?}", columns[variable][row]));
        let cells = Vec::from_iter(cells.map(|cell| cell.trim_end_matches(".0").to_owned()));
        Undefined {
            row,
            cause: format!(
                "{} has no value at {}: {obstacle}",
                self.name,
                cells.join(" and ")
            ),
            variables,
        }
    }
}
