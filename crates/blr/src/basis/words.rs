//! A basis and its features in words.

use std::fmt;

use super::{Basis, Kind};
use crate::axis::Axis;

impl Basis {
    /// The features' names, in order. Unnamed inputs are `x`, or `x1`, `x2`, … if there are several.
    pub fn feature_names(&self) -> Vec<String> {
        let inputs = self.0.names.clone().unwrap_or_else(|| match self.inputs() {
            1 => vec!["x".to_owned()],
            count => (1..=count).map(|i| format!("x{i}")).collect(),
        });
        let name = |input: &String, k| match self.0.kind.functions() {
            Some((_, name)) => name(input, k),
            None if k == 0 => input.clone(),
            None => format!("{input}^{}", k + 1),
        };
        let others =
            (0..self.degree()).flat_map(|k| inputs.iter().map(move |input| name(input, k)));
        let intercept = self.has_intercept().then(|| "intercept".to_owned());
        intercept.into_iter().chain(others).collect()
    }
}

/// Describes the basis in words, such as `a polynomial of degree 2 in dose`.
impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let degree = self.degree();
        match self.0.kind {
            Kind::Polynomial => write!(f, "a polynomial of degree {degree}")?,
            Kind::Radial => write!(f, "{degree} radial functions")?,
            Kind::Fourier => write!(f, "{degree} Fourier functions")?,
            Kind::Spline => write!(f, "{degree} B-splines")?,
        }
        match (&self.0.names, self.inputs()) {
            (Some(names), _) => write!(f, " in {}", names.join(", "))?,
            (None, 1) => {}
            (None, inputs) => write!(f, " in {inputs} inputs")?,
        }
        match (self.0.kind, self.axes()) {
            (_, []) | (Kind::Polynomial, [Axis::IDENTITY, ..]) => {}
            (Kind::Polynomial, [axis, ..]) => {
                write!(f, " with center {} and scale {}", axis.center, axis.scale)?
            }
            (_, axes) => {
                for axis in axes {
                    write!(f, ", from {} to {}", axis.center, axis.center + axis.scale)?;
                }
            }
        }
        if !self.has_intercept() {
            f.write_str(" without an intercept")?;
        }
        Ok(())
    }
}
