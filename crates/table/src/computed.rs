//! Columns that are asked for as arithmetic on headings, such as `sqrt(vi)`.

use conjugate_formula::Quantity;
use conjugate_world::{Error, Result};

use crate::header::Header;

/// What a name stands for in a table.
pub enum Source {
    /// A position, and the name as the header spells it.
    Heading(usize, String),
    /// With the position and the heading of each of its variables.
    Arithmetic(Quantity, Vec<(usize, String)>),
}

impl Source {
    /// A heading always wins over arithmetic.
    pub fn find(header: &Header, name: &str) -> Result<Self> {
        let absent = match header.locate(name) {
            Ok((position, heading)) => return Ok(Self::Heading(position, heading)),
            Err(error) if header.has(name) => return Err(error),
            Err(error) => error,
        };
        let has_call = |(before, _): (&str, &str)| before.ends_with(char::is_alphanumeric);
        let (quantity, names) = match Quantity::parse(name) {
            Ok(parsed) => parsed,
            Err(error) if name.split_once('(').is_some_and(has_call) => {
                let cause = absent.cause();
                return Err(Error::data(format!(
                    "{cause}; nor is it arithmetic: {error}"
                )));
            }
            Err(_) => return Err(absent),
        };
        // A name such as `body-mass`, no part of which is a column, is more likely a mistyped heading.
        if !name.contains(['(', '+', '*', '^', '`', ' '])
            && !names.iter().any(|own| header.has(own))
        {
            return Err(absent);
        }
        let operands = names.iter().map(|own| header.locate(own));
        Ok(Self::Arithmetic(quantity, operands.collect::<Result<_>>()?))
    }

    /// The positions of the columns that it reads.
    pub fn positions(&self) -> Vec<usize> {
        match self {
            Self::Heading(position, _) => vec![*position],
            Self::Arithmetic(_, operands) => operands.iter().map(|(own, _)| *own).collect(),
        }
    }
}

/// A field that is worked out from others.
pub struct Computed {
    pub field: usize,
    pub quantity: Quantity,
    /// The field of each of the quantity's variables.
    pub operands: Vec<usize>,
}
