//! Where the ticks of a date axis go.

use conjugate_world::date::{self, SECONDS_PER_DAY};

const SECONDS: [f64; 20] = [
    0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1.0, 5.0, 15.0, 30.0, 60.0, 300.0, 900.0, 1800.0, 3600.0,
    10_800.0, 21_600.0, 43_200.0, 86_400.0, 172_800.0,
];
const MONTHS: [i32; 14] = [
    1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 24_000,
];
const DAYS_PER_MONTH: f64 = 30.436_875;

type Labelled = Vec<(f64, String)>;

/// Sets of at most about `target` ticks, from fine to coarse.
pub fn ticks(range: (f64, f64), target: f64) -> Vec<Labelled> {
    let finest = (range.1 - range.0) / target;
    let days = SECONDS.map(|seconds| seconds / SECONDS_PER_DAY);
    let short = days
        .into_iter()
        .chain([7.0, 14.0])
        .filter(|&step| step >= finest);
    let long = MONTHS
        .into_iter()
        .filter(|&step| f64::from(step) * DAYS_PER_MONTH >= finest);
    let sets = short
        .map(|step| every_days(step, range))
        .chain(long.map(|step| every_months(step, range)));
    sets.take(4).filter(|set| set.len() >= 2).collect()
}

fn every_days(step: f64, (low, high): (f64, f64)) -> Labelled {
    // Weeks start on a Monday, as 1970-01-05 was.
    let origin = 4.0;
    let counts = ((low - origin) / step).ceil() as i64..=((high - origin) / step).floor() as i64;
    let has_midnight = low.ceil() <= high;
    // Times of day lie on day 0, and the axis reaches a little past them.
    let has_dates = low < -0.25 || high > 1.25;
    let label = |(index, count): (usize, i64)| {
        let at = origin + count as f64 * step;
        let is_dated = date::time(at) == "00:00" || index == 0 && !has_midnight;
        (
            at,
            if is_dated && has_dates {
                date::show(at)
            } else {
                date::time(at)
            },
        )
    };
    counts.enumerate().map(label).collect()
}

fn every_months(step: i32, (low, high): (f64, f64)) -> Labelled {
    let count = |days| {
        date::parts(days).map(|(year, month, _)| (12 * year + month as i32 - 1).div_euclid(step))
    };
    let tick = |count: i32| {
        let (year, month) = (
            (count * step).div_euclid(12),
            (count * step).rem_euclid(12) as u32 + 1,
        );
        let at = date::of(year, month, 1).filter(|&at| at >= low)?;
        Some((
            at,
            if step < 12 {
                format!("{year}-{month:02}")
            } else {
                year.to_string()
            },
        ))
    };
    let counts = count(low)
        .zip(count(high))
        .into_iter()
        .flat_map(|(first, last)| first..=last);
    counts.filter_map(tick).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_fall_on_round_dates() {
        for (low, high, expected) in [
            ("1958-03-29", "2001-12-29", "1960 1970 1980 1990 2000"),
            (
                "2023-11-20",
                "2024-03-10",
                "2023-12 2024-01 2024-02 2024-03",
            ),
            (
                "2024-03-02",
                "2024-03-26",
                "2024-03-04 2024-03-11 2024-03-18 2024-03-25",
            ),
            (
                "2024-03-04 11:00",
                "2024-03-05 07:00",
                "12:00 18:00 2024-03-05 06:00",
            ),
        ] {
            let [low, high] = [low, high].map(|text| date::parse(text).unwrap());
            let labels = ticks((low, high), 5.0)
                .remove(0)
                .into_iter()
                .map(|(_, label)| label);
            assert_eq!(Vec::from_iter(labels).join(" "), expected);
        }
    }
}
