//! Dates as days since 1970-01-01, with the time of day as the fraction.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, Timelike};

pub const SECONDS_PER_DAY: f64 = 86_400.0;

/// The days of a date that starts with its year: `2024-03-04`, `2024/3/4`, `2024. 3. 4.` or
/// `2024-03`. A time may follow a whole date, and one with an offset is taken to UTC.
pub fn parse(text: &str) -> Option<f64> {
    let rest = &mut text.as_bytes();
    let year = digits(rest, 4, 4)?;
    let separator = take(rest, b"-/.")?;
    let part = |rest: &mut &[u8]| {
        take(rest, b" ");
        digits(rest, 1, 2)
    };
    let month = part(rest)?;
    if separator == b'-' && text.len() == "2024-03".len() && rest.is_empty() {
        return of(year as i32, month, 1);
    }
    take(rest, &[separator])?;
    let days = of(year as i32, month, part(rest)?)?;
    take(rest, b".");
    if rest.is_empty() {
        return Some(days);
    }
    take(rest, b"T ")?;
    let seconds = clock(rest)? - offset(rest)?;
    rest.is_empty().then(|| days + seconds / SECONDS_PER_DAY)
}

pub fn of(year: i32, month: u32, day: u32) -> Option<f64> {
    Some(
        NaiveDate::from_ymd_opt(year, month, day)?
            .to_epoch_days()
            .into(),
    )
}

/// The year, the month and the day.
pub fn parts(days: f64) -> Option<(i32, u32, u32)> {
    moment(days).map(|moment| (moment.year(), moment.month(), moment.day()))
}

/// The time of day to the minute, or to the second where it has any.
pub fn time(days: f64) -> String {
    match moment(days).map_or((0, 0, 0), |at| (at.hour(), at.minute(), at.second())) {
        (hour, minute, 0) => format!("{hour:02}:{minute:02}"),
        (hour, minute, second) => format!("{hour:02}:{minute:02}:{second:02}"),
    }
}

/// As ISO 8601 writes it, with the time unless that is midnight.
pub fn show(days: f64) -> String {
    match (parts(days), time(days)) {
        (None, _) => days.to_string(),
        (Some((year, month, day)), time) if time == "00:00" => {
            format!("{year:04}-{month:02}-{day:02}")
        }
        (Some((year, month, day)), time) => format!("{year:04}-{month:02}-{day:02} {time}"),
    }
}

fn moment(days: f64) -> Option<NaiveDateTime> {
    Some(DateTime::from_timestamp((days * SECONDS_PER_DAY).round() as i64, 0)?.naive_utc())
}

fn clock(rest: &mut &[u8]) -> Option<f64> {
    let hour = digits(rest, 1, 2).filter(|&hour| hour <= 24)?;
    take(rest, b":")?;
    let minute = digits(rest, 2, 2).filter(|&minute| minute < 60)?;
    let mut seconds = f64::from(60 * (60 * hour + minute));
    if take(rest, b":").is_some() {
        seconds += f64::from(digits(rest, 2, 2).filter(|&second| second <= 60)?);
        if take(rest, b".,").is_some() {
            let before = rest.len();
            seconds += f64::from(digits(rest, 1, 9)?) / 10f64.powi((before - rest.len()) as i32);
        }
    }
    Some(seconds)
}

fn offset(rest: &mut &[u8]) -> Option<f64> {
    let sign = match take(rest, b"Z+-") {
        None | Some(b'Z') => return Some(0.0),
        Some(b'+') => 60.0,
        Some(_) => -60.0,
    };
    let hours = digits(rest, 2, 2).filter(|&hours| hours < 24)?;
    take(rest, b":");
    Some(sign * f64::from(60 * hours + digits(rest, 2, 2).unwrap_or(0)))
}

fn take(rest: &mut &[u8], among: &[u8]) -> Option<u8> {
    let (first, others) = rest
        .split_first()
        .filter(|(first, _)| among.contains(first))?;
    *rest = others;
    Some(*first)
}

fn digits(rest: &mut &[u8], fewest: usize, most: usize) -> Option<u32> {
    let count = rest
        .iter()
        .take(most)
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    let (digits, others) = (count >= fewest).then(|| rest.split_at(count))?;
    *rest = others;
    Some(
        digits
            .iter()
            .fold(0, |number, digit| 10 * number + u32::from(digit - b'0')),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_days_since_1970() {
        // 2000-01-01 is 946,684,800 seconds of Unix time, and 2000 is a leap year.
        let millennium = 946_684_800.0 / 86_400.0;
        for (text, days) in [
            ("1969-12-31", -1.0),
            ("2000-03", millennium + 60.0),
            ("2000/3/1", millennium + 60.0),
            ("2000. 3. 1.", millennium + 60.0),
            ("2000-01-01 18:00", millennium + 0.75),
            ("2000-01-01T06:00:00.000Z", millennium + 0.25),
            ("2000-01-01T21:00:00+09:00", millennium + 0.5),
        ] {
            assert_eq!(parse(text), Some(days), "{text}");
            assert_eq!(parse(&show(days)), Some(days), "{text}");
        }
    }

    #[test]
    fn what_is_not_a_date_is_refused() {
        for text in [
            "",
            "2024",
            "2024.03",
            "3/4/2024",
            "2023-02-29",
            "2024-03/04",
            "2024-03-045",
            "2024-03-04 25:00",
            "2024-03-04 x",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
