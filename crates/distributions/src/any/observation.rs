use crate::data::{Count, Lifetime, Measurement, Trials};
use crate::into_datum::IntoDatum;

/// One datum of [`AnyPair`](crate::AnyPair), which takes the [kind](crate::AnyPair::observation_kind)
/// that the pair inside does.
///
/// A plain value also serves as a count in unit exposure, a time of failure or a measurement.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Observation {
    /// One number.
    Value(f64),
    /// A success or a failure.
    Outcome(bool),
    /// Successes out of a number of trials.
    Trials(Trials),
    /// Events in an exposure.
    Count(Count),
    /// A time to failure, which may be censored.
    Lifetime(Lifetime),
    /// A value with known noise.
    Measurement(Measurement),
    /// A category's position, from zero.
    Category(usize),
    /// A count for each category.
    Counts(Vec<f64>),
}

/// A variant of [`Observation`], without its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ObservationKind {
    /// [`Observation::Value`].
    Value,
    /// [`Observation::Outcome`].
    Outcome,
    /// [`Observation::Trials`].
    Trials,
    /// [`Observation::Count`].
    Count,
    /// [`Observation::Lifetime`].
    Lifetime,
    /// [`Observation::Measurement`].
    Measurement,
    /// [`Observation::Category`].
    Category,
    /// [`Observation::Counts`].
    Counts,
}

/// A typed pair's datum.
pub(super) trait Typed: Sized {
    const KIND: ObservationKind;
    const DESCRIPTION: &'static str;

    fn of(observation: Observation) -> Option<Self>;
}

macro_rules! typed {
    ($($variant:ident($type:ty) $(or $plain:ident)?: $description:literal;)+) => {$(
        impl Typed for $type {
            const KIND: ObservationKind = ObservationKind::$variant;
            const DESCRIPTION: &'static str = $description;

            #[inline]
            fn of(observation: Observation) -> Option<Self> {
                match observation {
                    Observation::$variant(datum) => Some(datum),
                    $(Observation::$plain(value) => Some(value.into()),)?
                    _ => None,
                }
            }
        }
    )+};
}

typed! {
    Value(f64): "one number";
    Outcome(bool): "a success or a failure";
    Trials(Trials): "successes out of trials";
    Count(Count) or Value: "a count of events";
    Lifetime(Lifetime) or Value: "a lifetime";
    Measurement(Measurement) or Value: "a measurement";
    Category(usize): "a category";
    Counts(Vec<f64>): "a count for each category";
}

/// A `usize` is left out, since it could be a category or a count.
macro_rules! spellings {
    ($($variant:ident($type:ty)),+) => {$(
        impl IntoDatum<Observation> for $type {
            #[inline]
            fn into_datum(self) -> Observation {
                Observation::$variant(self)
            }
        }

        impl IntoDatum<Observation> for &$type {
            #[inline]
            fn into_datum(self) -> Observation {
                Observation::$variant(self.to_owned())
            }
        }
    )+};
}

spellings! {
    Value(f64), Outcome(bool), Trials(Trials), Count(Count), Lifetime(Lifetime),
    Measurement(Measurement), Counts(Vec<f64>)
}
