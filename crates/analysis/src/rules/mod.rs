//! The combinations that make no sense, and why. A field that would do nothing is refused too, since
//! it is more likely a mistake than a wish.
//!
//! [`spec`] holds the rules that need no table, [`setup`] those that need the columns, and
//! [`regression`] those that need a regression's terms. All are applied before the rows are fitted.

mod refuse;
pub mod regression;
pub mod setup;
pub mod spec;
