//! Dates as days since 1970-01-01, with the time of day as the fraction.
//!
//! A time of day without a date lies on day 0.

mod calendar;
mod spelling;

pub use calendar::{
    SECONDS_PER_DAY, days_in_month, of, offset_name, parts, show, show_in, show_with_zone, time,
    weekday,
};
pub use spelling::{Moment, check_pattern, parse, read, read_as, starts_as};
