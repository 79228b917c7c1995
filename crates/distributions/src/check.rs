//! Checks of arguments and data, with messages that name the value.

use crate::error::{Error, ErrorKind, Result};

/// A number as a person would type it: `-5`, `2.5`, `1e300`.
pub(crate) fn shown(value: f64) -> String {
    let text = format!("{value:?}");
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}

/// A named number on its way through a check.
#[derive(Clone, Copy)]
pub(crate) struct Checked<'a> {
    kind: ErrorKind,
    name: &'a str,
    value: f64,
}

/// Starts the check of an argument.
#[inline]
pub(crate) fn parameter(name: &str, value: f64) -> Checked<'_> {
    let kind = ErrorKind::InvalidParameter;
    Checked { kind, name, value }
}

/// Starts the check of an observation.
#[inline]
pub(crate) fn observed(name: &str, value: f64) -> Checked<'_> {
    let kind = ErrorKind::InvalidData;
    Checked { kind, name, value }
}

/// Checks that `what` has as many entries as the model calls for.
pub(crate) fn length(what: &str, found: usize, expected: usize) -> Result<()> {
    if found == expected {
        return Ok(());
    }
    let message = format!("the number of {what} must be {expected}, but is {found}");
    Err(Error::new(ErrorKind::Mismatch, message))
}

/// Checks that `parameters` are `dimension` numbers, none of them NaN.
pub(crate) fn coordinates(parameters: &[f64], dimension: usize) -> Result<()> {
    length("parameters", parameters.len(), dimension)?;
    for &value in parameters {
        parameter("a parameter", value).require(!value.is_nan(), "a number")?;
    }
    Ok(())
}

/// The checked [`coordinates`] as an array.
pub(crate) fn point<const N: usize>(parameters: &[f64]) -> Result<[f64; N]> {
    coordinates(parameters, N)?;
    Ok(std::array::from_fn(|index| parameters[index]))
}

/// Checks that `index` names one of `dimension` parameters.
pub(crate) fn index(index: usize, dimension: usize) -> Result<()> {
    if index < dimension {
        return Ok(());
    }
    let requirement = format!("below {dimension}");
    Err(parameter("an index", index as f64).refuse(&requirement))
}

/// Past 2⁵³, a float no longer tells one count from the next.
const LARGEST_COUNT: f64 = (1_u64 << 53) as f64;

impl Checked<'_> {
    #[inline]
    pub(crate) fn require(self, holds: bool, requirement: &str) -> Result<f64> {
        if holds {
            Ok(self.value)
        } else {
            Err(self.refuse(requirement))
        }
    }

    #[cold]
    pub(crate) fn refuse(self, requirement: &str) -> Error {
        let (name, value) = (self.name, shown(self.value));
        let message = format!("{name} must be {requirement}, but is {value}");
        Error::new(self.kind, message)
    }

    #[inline]
    pub(crate) fn finite(self) -> Result<f64> {
        self.require(self.value.is_finite(), "a finite number")
    }

    #[inline]
    pub(crate) fn positive(self) -> Result<f64> {
        let holds = self.value > 0.0 && self.value.is_finite();
        self.require(holds, "positive and finite")
    }

    #[inline]
    pub(crate) fn non_negative(self) -> Result<f64> {
        let holds = self.value >= 0.0 && self.value.is_finite();
        self.require(holds, "finite and not negative")
    }

    #[inline]
    pub(crate) fn count(self) -> Result<f64> {
        let is_whole = self.value as i64 as f64 == self.value;
        let holds = is_whole && (0.0..=LARGEST_COUNT).contains(&self.value);
        self.require(holds, "a whole number from 0 to 2^53")
    }

    pub(crate) fn positive_count(self) -> Result<f64> {
        self.count()?;
        self.require(self.value >= 1.0, "at least 1")
    }

    pub(crate) fn probability(self) -> Result<f64> {
        self.require((0.0..=1.0).contains(&self.value), "from 0 to 1")
    }

    pub(crate) fn fraction(self) -> Result<f64> {
        let holds = self.value > 0.0 && self.value < 1.0;
        self.require(holds, "strictly between 0 and 1")
    }
}

/// Implements `Deserialize` through a validating constructor that takes the fields in order.
macro_rules! deserialize_through {
    ($constructor:path => $type:ident { $($field:ident: $field_type:ty),+ }) => {
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(
                deserializer: D,
            ) -> std::result::Result<Self, D::Error> {
                #[derive(serde::Deserialize)]
                #[serde(deny_unknown_fields)]
                struct Fields {
                    $($field: $field_type),+
                }
                let fields = Fields::deserialize(deserializer)?;
                $constructor($(fields.$field),+).map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use deserialize_through;
