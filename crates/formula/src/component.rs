//! The parts that terms are products of.

use std::ops::Range;

use conjugate_blr::Basis;

use crate::error::{Error, Result};
use crate::expression::{Expression, Variables};
use crate::quantity::Quantity;
use crate::syntax::{Form, Node};

pub(crate) const MOST_FUNCTIONS: usize = 200;

/// One part of a term. The term `soil:poly(water, 2)` has two: `soil` and `poly(water, 2)`.
#[derive(Debug, Clone)]
pub struct Component {
    pub(crate) name: String,
    pub(crate) quantity: Quantity,
    pub(crate) shape: Shape,
    pub(crate) span: Range<usize>,
}

/// The columns that a component makes of its quantity.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// The quantity as it is.
    Itself,
    /// An indicator for each level. It holds the baseline, if one is named.
    Factor(Option<String>),
    /// Its powers, from the first to this one.
    Powers(usize),
    /// So many B-splines, over a [range](crate::Formula::set_spline_ranges) that the data settle.
    Spline(usize, (f64, f64)),
    /// The number of harmonics, and the period.
    Fourier(usize, f64),
}

fn constant(node: &Node) -> Option<f64> {
    Expression::new(node, &mut Variables::default())
        .ok()?
        .constant()
}

pub(crate) fn count(node: &Node, what: &str, most: usize) -> Result<usize> {
    constant(node)
        .filter(|count| count.fract() == 0.0 && (1.0..=most as f64).contains(count))
        .map(|count| count as usize)
        .ok_or_else(|| node.fault(format!("{what} must be a whole number from 1 to {most}")))
}

impl Component {
    pub(crate) fn new(node: &Node, variables: &mut Variables) -> Result<Self> {
        let (function, named) = match &node.form {
            Form::Call(function, arguments) => (function.as_str(), &arguments[..]),
            _ => ("", &[][..]),
        };
        let mut arguments = Vec::new();
        for (key, argument) in named {
            match (function, key.as_deref(), &argument.form) {
                (_, None, _) | ("poly", Some("degree"), _) => arguments.push(argument),
                ("poly", Some("raw"), Form::Name(flag)) if ["TRUE", "T"].contains(&&**flag) => {}
                _ => return Err(argument.fault("give the arguments in order, without names")),
            }
        }
        let usage = |form: &str| Err(node.fault(format!("write {form}")));
        let (inner, shape) = match (function, &arguments[..]) {
            ("factor" | "as.factor", [column, baseline @ ..])
                if matches!(column.form, Form::Name(_)) =>
            {
                let baseline = match baseline {
                    [] => None,
                    [
                        Node {
                            form: Form::Text(label),
                            ..
                        },
                    ] => Some(label.clone()),
                    [other] if constant(other).is_some() => Some(other.to_string()),
                    _ => return usage("the baseline in quotes, as in factor(x, \"control\")"),
                };
                (*column, Shape::Factor(baseline))
            }
            ("poly", [x, degree]) => (
                *x,
                Shape::Powers(count(degree, "the degree", Basis::MAX_DEGREE)?),
            ),
            ("spline", [x, size]) => (
                *x,
                Shape::Spline(count(size, "the count", MOST_FUNCTIONS)?, (0.0, 1.0)),
            ),
            ("fourier", [x, harmonics, period]) => {
                let length = constant(period).filter(|period| period.is_normal() && *period > 0.0);
                let length = length.ok_or_else(|| {
                    period.fault("the period must be a positive number; for dates, in days")
                })?;
                (
                    *x,
                    Shape::Fourier(count(harmonics, "the count", MOST_FUNCTIONS / 2)?, length),
                )
            }
            ("factor" | "as.factor", _) => {
                return usage("factor(COLUMN) or factor(COLUMN, \"BASELINE\")");
            }
            ("poly", _) => return usage("poly(x, DEGREE)"),
            ("spline", _) => return usage("spline(x, COUNT)"),
            ("fourier", _) => return usage("fourier(x, COUNT, PERIOD)"),
            _ => (node, Shape::Itself),
        };
        let name = match &shape {
            Shape::Factor(_) => format!("{function}({inner})"),
            Shape::Powers(degree) => format!("poly({inner}, {degree})"),
            _ => node.to_string(),
        };
        Ok(Self {
            name,
            quantity: Quantity::new(inner, variables)?,
            shape,
            span: node.span.clone(),
        })
    }

    pub(crate) fn fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::notation(self.span.clone(), cause)
    }

    /// As R would print it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What its columns are made of.
    pub fn quantity(&self) -> &Quantity {
        &self.quantity
    }

    /// How they are made.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The inputs that it uses, each as often as it is named.
    pub fn variables(&self) -> Vec<usize> {
        self.quantity.expression.variables()
    }

    /// The variable whose levels this has, if it is a factor.
    pub fn factor(&self) -> Option<usize> {
        self.quantity
            .variable()
            .filter(|_| matches!(self.shape, Shape::Factor(_)))
    }

    /// The variable that this repeats in, with the period.
    pub fn cycle(&self) -> Option<(usize, f64)> {
        match self.shape {
            Shape::Fourier(_, period) => Some((self.quantity.variable()?, period)),
            _ => None,
        }
    }
}
