//! What every pair with one known constant has.

/// Gives a pair its validating `new`, the constant's getter, and `Deserialize` through `new`.
macro_rules! known_constant {
    ($pair:ident { $field:ident: positive }, $what:literal) => {
        known_constant!($pair, $field: f64, $what, "positive and finite",
            $crate::check::parameter(stringify!($field), $field).positive());
    };
    ($pair:ident { $field:ident: finite }, $what:literal) => {
        known_constant!($pair, $field: f64, $what, "finite",
            $crate::check::parameter(stringify!($field), $field).finite());
    };
    ($pair:ident { $field:ident: categories }) => {
        known_constant!($pair, $field: usize, "number of categories",
            "from 2 to [`Dirichlet::MAX_CATEGORIES`](crate::Dirichlet::MAX_CATEGORIES)",
            $crate::belief::Dirichlet::check_categories($field));
    };
    ($pair:ident, $field:ident: $type:ty, $what:literal, $range:literal, $check:expr) => {
        impl $pair {
            #[doc = concat!("The pair with this known ", $what, ".")]
            ///
            /// # Errors
            #[doc = concat!("Unless it is ", $range, ".")]
            pub fn new($field: $type) -> Result<Self, $crate::Error> {
                Ok(Self { $field: $check? })
            }

            #[doc = concat!("The known ", $what, ".")]
            pub fn $field(&self) -> $type {
                self.$field
            }
        }

        $crate::check::deserialize_through!($pair::new => $pair { $field: $type });
    };
}
pub(super) use known_constant;
