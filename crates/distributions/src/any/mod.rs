//! The catalogue behind one type, for a model that is chosen by name at run time.

mod belief;
mod observation;
mod observed;
mod pair;
mod stats;

pub use belief::AnyBelief;
pub use observation::{Observation, ObservationKind};
pub use pair::AnyPair;
pub use stats::AnyStats;

/// A type that is one variant of the enum `Any`.
trait Variant<Any>: Into<Any> {
    fn of(any: &Any) -> Option<&Self>;
    fn of_mut(any: &mut Any) -> Option<&mut Self>;
}

/// Makes each type a [`Variant`] of the enum.
macro_rules! variants {
    ($any:ident: $($variant:ident($type:ty)),+) => {$(
        impl From<$type> for $any {
            fn from(typed: $type) -> Self {
                Self::$variant(typed)
            }
        }

        impl $crate::any::Variant<$any> for $type {
            fn of(any: &$any) -> Option<&Self> {
                if let $any::$variant(typed) = any { Some(typed) } else { None }
            }

            fn of_mut(any: &mut $any) -> Option<&mut Self> {
                if let $any::$variant(typed) = any { Some(typed) } else { None }
            }
        }
    )+};
}
use variants;
