//! From a number of days to the calendar and the clock, and back.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, date};

pub const SECONDS_PER_DAY: f64 = 86_400.0;

const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);

/// The days of a date, if the calendar has it.
pub fn of(year: i32, month: u32, day: u32) -> Option<f64> {
    let date = Date::new(
        year.try_into().ok()?,
        month.try_into().ok()?,
        day.try_into().ok()?,
    );
    Some(days_of(date.ok()?.into()))
}

pub(super) fn days_of(moment: DateTime) -> f64 {
    moment.duration_since(EPOCH).as_secs_f64() / SECONDS_PER_DAY
}

/// The year, the month and the day.
pub fn parts(days: f64) -> Option<(i32, u32, u32)> {
    moment(days).map(|at| (at.year().into(), at.month() as u32, at.day() as u32))
}

/// The length of the month that these days fall in.
pub fn days_in_month(days: f64) -> Option<u32> {
    moment(days).map(|at| at.days_in_month() as u32)
}

/// From 0 for Monday to 6 for Sunday.
pub fn weekday(days: f64) -> Option<u32> {
    moment(days).map(|at| at.weekday().to_monday_zero_offset() as u32)
}

/// The time of day to the minute, with seconds and milliseconds where it has any.
pub fn time(days: f64) -> String {
    let at = moment(days).unwrap_or(EPOCH);
    let minutes = format!("{:02}:{:02}", at.hour(), at.minute());
    match (at.second(), at.millisecond()) {
        (0, 0) => minutes,
        (second, 0) => format!("{minutes}:{second:02}"),
        (second, millisecond) => format!("{minutes}:{second:02}.{millisecond:03}"),
    }
}

/// As ISO 8601 writes it. Midnight has no time, and a time on day 0 has no date.
pub fn show(days: f64) -> String {
    let Some((year, month, day)) = parts(days) else {
        return days.to_string();
    };
    match (format!("{year:04}-{month:02}-{day:02}"), time(days)) {
        (date, time) if time == "00:00" => date,
        (date, time) if date == "1970-01-01" => time,
        (date, time) => format!("{date} {time}"),
    }
}

/// The same by a clock that is `offset` seconds east of UTC.
pub fn show_in(days: f64, offset: i32) -> String {
    show(days + f64::from(offset) / SECONDS_PER_DAY)
}

/// The same with its time and its zone, so that it names one instant anywhere.
pub fn show_with_zone(days: f64, offset: i32) -> String {
    let local = days + f64::from(offset) / SECONDS_PER_DAY;
    let midnight = parts(local).and_then(|(year, month, day)| of(year, month, day));
    let date = show(midnight.unwrap_or(local));
    format!("{date} {}{}", time(local), offset_name(offset))
}

/// An offset from UTC of so many seconds, as in `+09:00`.
pub fn offset_name(seconds: i32) -> String {
    let (sign, minutes) = (if seconds < 0 { '-' } else { '+' }, seconds.abs() / 60);
    format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60)
}

/// To the nearest millisecond, which hides the rounding error of the days.
fn moment(days: f64) -> Option<DateTime> {
    let milliseconds = (days * SECONDS_PER_DAY * 1000.0).round() as i64;
    EPOCH
        .checked_add(SignedDuration::from_millis(milliseconds))
        .ok()
}
