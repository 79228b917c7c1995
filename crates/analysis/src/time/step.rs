//! The step of a series: what "one later" means for its times.

use conjugate_world::date::{self, SECONDS_PER_DAY};
use serde::{Deserialize, Serialize};

use super::column::TimeColumn;

/// A gap may miss a whole number of steps by this share of one. That admits years with rounded
/// decimals, a logger's jitter, and the day of 23 hours when summer time begins.
const SLACK: f64 = 0.15;

/// The most steps in the median gap. Any rounded numbers are multiples of some tiny step, so past
/// this they are taken to have none. A column that the user named as the time is given more room.
const SPARSEST_GUESSED: u64 = 30;
const SPARSEST_STATED: u64 = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(tag = "unit", rename_all = "lowercase", deny_unknown_fields)]
pub enum TimeStep {
    /// The time is the row's position in the table.
    Row,
    /// Dates that are on no step only order the rows, and each is one step after the one before.
    Date,
    /// In the column's own units, which for dates are days.
    Fixed { length: f64 },
    /// Monday to Friday.
    Weekday,
    /// So many calendar months, always on this day, or on the last of a shorter month.
    Month { count: u32, day: u32 },
}

impl TimeStep {
    /// The step that the rising times of every one of `series` lie on, if they are distinct and have one.
    pub fn find(series: &[Vec<f64>], column: &TimeColumn) -> Option<Self> {
        let pairs = || series.iter().flat_map(|times| times.windows(2));
        let mut gaps = Vec::from_iter(pairs().map(|pair| pair[1] - pair[0]));
        gaps.sort_by(f64::total_cmp);
        gaps.first().filter(|&&least| least > 0.0)?;
        let sparsest = match column.is_stated {
            true => SPARSEST_STATED,
            false => SPARSEST_GUESSED,
        };
        let fits = |step: &Self| {
            let counts = pairs().map(|pair| step.between(pair[0], pair[1], column));
            counts
                .collect::<Option<Vec<_>>>()
                .is_some_and(|mut counts| {
                    let middle = counts.len() / 2;
                    *counts.select_nth_unstable(middle).1 <= sparsest
                })
        };
        let usual = usual_gap(&gaps);
        let candidates = match column.utc_offset {
            Some(_) => {
                // Summer time makes a day an hour longer or shorter, which must not bend the step.
                let has_gap = |days: f64| gaps.iter().any(|gap| (gap - days).abs() < 1e-9);
                let is_daily = |length: f64| {
                    (length - length.round()).abs() < 1.0 / 23.0 && has_gap(length.round())
                };
                let usual = usual.map(|length| {
                    if is_daily(length) {
                        length.round()
                    } else {
                        length
                    }
                });
                vec![
                    calendar_months(series, column),
                    // Weekly dates lie on weekdays too, but a week is their step.
                    usual.filter(|&length| length > 1.5).map(fixed),
                    Some(Self::Weekday),
                    usual.map(fixed),
                    common_divisor(&gaps, 1000.0 * SECONDS_PER_DAY).map(fixed),
                ]
            }
            None => vec![
                usual.map(fixed),
                decimal_unit(&gaps).and_then(|unit| common_divisor(&gaps, unit).map(fixed)),
            ],
        };
        candidates.into_iter().flatten().find(fits)
    }

    /// How many steps `later` comes after `earlier`, if that is a whole number and at least one.
    pub fn between(self, earlier: f64, later: f64, column: &TimeColumn) -> Option<u64> {
        let local = |days: f64| days + zone(column);
        let steps = match self {
            Self::Row => later - earlier,
            Self::Date => f64::from(later >= earlier),
            Self::Fixed { length } => (later - earlier) / length,
            Self::Weekday => {
                whole(later - earlier)?;
                weekdays_until(local(later))? - weekdays_until(local(earlier))?
            }
            Self::Month { count, day } => {
                let months = months_until(local(later), day)? - months_until(local(earlier), day)?;
                Some(f64::from(months) / f64::from(count)).filter(|steps| steps.fract() == 0.0)?
            }
        };
        whole(steps)
    }

    /// The time that comes `steps` after `latest`, for a step that has a length.
    pub fn after(self, latest: f64, steps: u32, column: &TimeColumn) -> Option<f64> {
        let local = latest + zone(column);
        match self {
            Self::Row | Self::Date => None,
            Self::Fixed { length } => {
                let later = latest + f64::from(steps) * length;
                let has_whole_days = column.utc_offset.is_some() && local.fract() == 0.0;
                Some(match has_whole_days && length >= 2.0 {
                    true => latest + (later - latest).round(),
                    // Fifteen digits drop the rounding error of a step such as 0.1.
                    false => format!("{later:.14e}").parse().unwrap_or(later),
                })
            }
            Self::Weekday => {
                let weekends = (date::weekday(midday(local))? + steps) / 5;
                Some(latest + f64::from(steps + 2 * weekends))
            }
            Self::Month { count, day } => {
                let ahead = i32::try_from(steps.checked_mul(count)?).ok()?;
                let months = months_until(local, day)?.checked_add(ahead)?;
                let first = date::of(months.div_euclid(12), months.rem_euclid(12) as u32 + 1, 1)?;
                let then = first + f64::from(day.min(date::days_in_month(first)?) - 1);
                Some(latest + then - midday(local).floor())
            }
        }
    }

    /// Whether series that were found to have these two steps can be joined.
    pub fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::Fixed { length }, Self::Fixed { length: other }) => {
                whole(length / other) == Some(1)
            }
            _ => self == other,
        }
    }

    /// For an error message.
    pub fn name(self, column: Option<&TimeColumn>) -> String {
        match self {
            Self::Row | Self::Date => "one row".to_owned(),
            Self::Fixed { length } if column.is_some_and(|own| own.utc_offset.is_some()) => {
                format!("{length} days")
            }
            Self::Fixed { length } => length.to_string(),
            Self::Weekday => "one weekday".to_owned(),
            Self::Month { count, .. } => format!("{count} months"),
        }
    }
}

fn fixed(length: f64) -> TimeStep {
    TimeStep::Fixed { length }
}

/// The days from UTC to the column's own zone.
fn zone(column: &TimeColumn) -> f64 {
    f64::from(column.utc_offset.unwrap_or(0)) / SECONDS_PER_DAY
}

/// The middle of the day that `days` are in. Midnight in summer time is 23:00 of the day before in
/// the zone of a winter row, so the last hour of a day counts as the next.
fn midday(days: f64) -> f64 {
    (days + 1.0 / 24.0 + 1e-9).floor() + 0.5
}

fn whole(steps: f64) -> Option<u64> {
    // The step itself is only estimated, so a long gap may be further off.
    let is_near = (steps - steps.round()).abs() <= SLACK + 0.002 * steps;
    (is_near && (0.5..1e15).contains(&steps)).then(|| steps.round() as u64)
}

/// The weekdays since a Monday in 1970, unless `days` are on a weekend.
fn weekdays_until(days: f64) -> Option<f64> {
    let weekday = date::weekday(midday(days)).filter(|&weekday| weekday < 5)?;
    Some(5.0 * ((midday(days) - 4.0) / 7.0).floor() + f64::from(weekday))
}

/// The months since year 0, if `days` are on this day of the month.
fn months_until(days: f64, day: u32) -> Option<i32> {
    let (year, month, own) = date::parts(midday(days))?;
    (own == day.min(date::days_in_month(midday(days))?)).then_some(12 * year + month as i32 - 1)
}

fn calendar_months(series: &[Vec<f64>], column: &TimeColumn) -> Option<TimeStep> {
    let local = |days: &f64| days + zone(column);
    let first = date::parts(midday(local(series.iter().flatten().next()?)))?.2;
    // A date at the end of a short month may stand for any later day.
    let days = (first..=31)
        .rev()
        .filter(|&day| day == first || first >= 28);
    days.into_iter().find_map(|day| {
        let mut count = 0;
        for times in series {
            let months = times.iter().map(|days| months_until(local(days), day));
            for pair in months.collect::<Option<Vec<_>>>()?.windows(2) {
                count = gcd(count, pair[1].abs_diff(pair[0]).into());
            }
        }
        (count > 0).then_some(TimeStep::Month {
            count: count as u32,
            day,
        })
    })
}

/// The length of the shortest of the rising `gaps`, if at least a third of them are about that long.
fn usual_gap(gaps: &[f64]) -> Option<f64> {
    let shortest = &gaps[..gaps.partition_point(|&gap| gap <= (1.0 + 2.0 * SLACK) * gaps[0])];
    let median = shortest[shortest.len() / 2];
    let exact = shortest
        .iter()
        .filter(|&&gap| (gap / median - 1.0).abs() < 1e-6);
    // Where nearly all are exact, the others are accidents. Otherwise the times were rounded.
    let chosen = match 5 * exact.clone().count() >= 4 * shortest.len() {
        true => Vec::from_iter(exact),
        false => Vec::from_iter(shortest),
    };
    let mean = chosen.iter().copied().sum::<f64>() / chosen.len() as f64;
    (3 * shortest.len() >= gaps.len()).then_some(mean)
}

/// The least power of ten that makes every gap a whole number.
fn decimal_unit(gaps: &[f64]) -> Option<f64> {
    let is_whole = |value: f64| value >= 0.5 && (value - value.round()).abs() < 1e-4;
    (0..10)
        .map(|places| 10f64.powi(places))
        .find(|unit| gaps.iter().all(|gap| is_whole(gap * unit)))
}

/// The greatest common divisor of `gaps`, which are whole once they are multiplied by `unit`.
fn common_divisor(gaps: &[f64], unit: f64) -> Option<f64> {
    let divisor = gaps
        .iter()
        .map(|gap| (gap * unit).round() as u64)
        .fold(0, gcd);
    (divisor > 0).then(|| divisor as f64 / unit)
}

fn gcd(mut first: u64, mut second: u64) -> u64 {
    while second != 0 {
        (first, second) = (second, first % second);
    }
    first
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The gaps between the times in `text`, and the two times that follow them.
    fn read(text: &str) -> Option<(Vec<u64>, String)> {
        let dates = Vec::from_iter(text.split(' ').filter_map(date::read));
        let column = TimeColumn {
            name: String::new(),
            input: None,
            is_stated: false,
            utc_offset: dates.first().map(|first| first.offset.unwrap_or(0)),
        };
        let value = |word: &str| date::parse(word).unwrap_or_else(|| word.parse().unwrap());
        let times = Vec::from_iter(text.split(' ').map(value));
        let step = TimeStep::find(std::slice::from_ref(&times), &column)?;
        let gaps = times.windows(2);
        let gaps = gaps.map(|pair| step.between(pair[0], pair[1], &column).unwrap());
        let show = |steps| {
            let time = step.after(times[times.len() - 1], steps, &column).unwrap();
            match column.utc_offset {
                Some(_) => date::show(time + zone(&column)),
                None => format!("{time:.2}"),
            }
        };
        Some((gaps.collect(), format!("{} {}", show(1), show(2))))
    }

    #[test]
    fn times_go_on_by_their_own_step() {
        for (text, gaps, next) in [
            ("1900 1901 1941 1942", [1, 40, 1], "1943.00 1944.00"),
            ("0 2 5 10", [2, 3, 5], "11.00 12.00"),
            ("0.1 0.2 0.3 0.5", [1, 1, 2], "0.60 0.70"),
            (
                "1959 1959.083 1959.167 1959.5",
                [1, 1, 4],
                "1959.58 1959.67",
            ),
            (
                "2024-03-14 2024-03-15 2024-03-18 2024-03-21",
                [1, 1, 3],
                "2024-03-22 2024-03-25",
            ),
            (
                "2024-03-14 2024-03-15 2024-03-16 2024-03-22",
                [1, 1, 6],
                "2024-03-23 2024-03-24",
            ),
            (
                "2024-03-04 2024-03-11 2024-03-18 2024-04-01",
                [1, 1, 2],
                "2024-04-08 2024-04-15",
            ),
            (
                "2023-09-30 2023-10-31 2023-11-30 2024-01-31",
                [1, 1, 2],
                "2024-02-29 2024-03-31",
            ),
            (
                "2023-01 2023-04 2023-07 2024-01",
                [1, 1, 2],
                "2024-04-01 2024-07-01",
            ),
            (
                "2021-01-01 2022-01-01 2023-01-01 2024-01-01",
                [1, 1, 1],
                "2025-01-01 2026-01-01",
            ),
            (
                "2024-03-30T00:00+01 2024-03-31T00:00+01 2024-04-01T00:00+02 2024-04-03T00:00+02",
                [1, 1, 2],
                // These are midnights in summer, by the winter clock of the first row.
                "2024-04-03 23:00 2024-04-04 23:00",
            ),
        ] {
            let (found, later) = read(text).unwrap();
            assert_eq!(found, gaps, "{text}");
            assert_eq!(later, next, "{text}");
        }
    }

    #[test]
    fn repeated_or_scattered_values_have_no_step() {
        for text in ["1 2 2 3", "0.113 0.871 1.002 2.549 2.934", "7"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
