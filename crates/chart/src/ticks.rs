//! Round ticks at any scale or offset. Labels are made from integers, so none shows rounding error.

use crate::calendar;
use crate::chart::Scale;

/// Labels with more digits than this are shown as differences from a round value.
const MOST_DIGITS: i32 = 7;

#[derive(Debug, Clone, Default)]
pub struct Ticks {
    pub labelled: Vec<(f64, String)>,
    pub minor: Vec<f64>,
    /// What follows the axis's name when labels are differences, such as `− 100,000,000`.
    pub offset: Option<String>,
}

/// At most about `target` ticks on a finite, rising range: the most whose labels `fit`.
pub fn choose(
    scale: &Scale,
    range: (f64, f64),
    target: f64,
    fit: impl Fn(&Ticks) -> bool,
) -> Ticks {
    let options = match scale {
        Scale::Hidden => return Ticks::default(),
        Scale::Categories(names) => return categories(names, range),
        Scale::Linear => linear(range, target, i32::MIN),
        Scale::Whole => linear(range, 1.5 * target, 0),
        Scale::Log => logarithmic(range, target),
        Scale::Date(offset) => dates(range, target, *offset),
    };
    if let Some(ticks) = options
        .iter()
        .find(|ticks| ticks.labelled.len() >= 2 && fit(ticks))
    {
        return ticks.clone();
    }
    let mut ends = options.into_iter().next().unwrap_or_default();
    if ends.labelled.len() > 2 {
        ends.labelled.drain(1..ends.labelled.len() - 1);
    }
    ends
}

fn dates(range: (f64, f64), target: f64, offset: i32) -> Vec<Ticks> {
    // Ticks fall on the round times of the data's own clock.
    let ahead = f64::from(offset) / conjugate_world::date::SECONDS_PER_DAY;
    let mut sets = calendar::ticks((range.0 + ahead, range.1 + ahead), target);
    sets.iter_mut().flatten().for_each(|(at, _)| *at -= ahead);
    if sets.is_empty() {
        return linear(range, target, i32::MIN);
    }
    Vec::from_iter(sets.into_iter().map(|labelled| Ticks {
        labelled,
        ..Ticks::default()
    }))
}

fn categories(names: &[String], (low, high): (f64, f64)) -> Ticks {
    let places = names
        .iter()
        .enumerate()
        .map(|(index, name)| (index as f64, name.clone()));
    Ticks {
        labelled: places.filter(|(at, _)| (low..=high).contains(at)).collect(),
        ..Ticks::default()
    }
}

/// Ticks at steps of 1, 2 and 5 times a power of ten, from fine to coarse.
fn linear((low, high): (f64, f64), target: f64, least_exponent: i32) -> Vec<Ticks> {
    let finest = high / target - low / target;
    let first = (finest.log10().floor() as i32).max(least_exponent);
    (first..first + 3)
        .flat_map(|exponent| [1, 2, 5].map(|multiple| (multiple, exponent)))
        .filter(|&(multiple, exponent)| value(multiple, exponent) >= 0.999 * finest)
        .take(4)
        .map(|(multiple, exponent)| {
            let step = value(multiple, exponent);
            let counts = (low / step).floor() as i64 - 1..=(high / step).ceil() as i64 + 1;
            let within = |digits: &i64| {
                (low - 1e-9 * finest..=high + 1e-9 * finest).contains(&value(*digits, exponent))
            };
            label_evenly(
                &Vec::from_iter(counts.map(|count| count * multiple).filter(within)),
                exponent,
            )
        })
        .collect()
}

/// Labels for the values `digits × 10^exponent`, all in one notation.
fn label_evenly(all_digits: &[i64], exponent: i32) -> Ticks {
    let longest = |origin: i64| {
        all_digits
            .iter()
            .map(|digits| length(digits - origin))
            .max()
            .unwrap_or(1)
    };
    let roundest = all_digits
        .iter()
        .copied()
        .min_by_key(|&digits| length(trim(digits, 0).0));
    let origin = roundest.filter(|_| longest(0) > MOST_DIGITS).unwrap_or(0);
    let magnitude = longest(origin) + exponent;
    let label = |digits: i64| match digits {
        _ if (-3..=MOST_DIGITS).contains(&magnitude) => decimal(digits, exponent, magnitude > 4),
        0 => "0".to_owned(),
        _ => scientific(digits, exponent, magnitude - 1),
    };
    Ticks {
        labelled: all_digits
            .iter()
            .map(|&digits| (value(digits, exponent), label(digits - origin)))
            .collect(),
        minor: Vec::new(),
        offset: (origin != 0).then(|| {
            let (digits, exponent) = trim(origin.abs(), exponent);
            let size = match length(digits) + exponent {
                magnitude @ -3..=12 => decimal(digits, exponent, magnitude > 4),
                magnitude => scientific(digits, exponent, magnitude - 1),
            };
            format!("{} {size}", if origin > 0 { '−' } else { '+' })
        }),
    }
}

fn logarithmic((low, high): (f64, f64), target: f64) -> Vec<Ticks> {
    let decades = low.log10().floor() as i32..=high.log10().ceil() as i32;
    let within = |multiples: &[i64], stride: i32| -> Vec<(i64, i32)> {
        let exponents = decades.clone().filter(|exponent| exponent % stride == 0);
        exponents
            .flat_map(|exponent| multiples.iter().map(move |&multiple| (multiple, exponent)))
            .filter(|&(multiple, exponent)| {
                (low * (1.0 - 1e-9)..=high * (1.0 + 1e-9)).contains(&value(multiple, exponent))
            })
            .collect()
    };
    if within(&[1, 2, 5], 1).len() < 3 {
        return linear((low, high), target, i32::MIN);
    }
    let minor = match high / low < 10f64.powf(target) {
        true => within(&[1, 2, 3, 4, 5, 6, 7, 8, 9], 1),
        false => Vec::new(),
    };
    let strides = [1, 2, 5, 10, 20, 50, 100, 200].map(|stride| within(&[1], stride));
    std::iter::once(within(&[1, 2, 5], 1))
        .chain(strides)
        .filter(|places| places.len() as f64 <= target.max(4.0) + 2.0)
        .map(|places| {
            let plain = places
                .iter()
                .all(|(_, exponent)| (-4..=5).contains(exponent));
            let grouped = places.iter().any(|&(_, exponent)| exponent >= 4);
            let label = |multiple, exponent| match multiple {
                _ if plain || exponent == 0 => decimal(multiple, exponent, grouped),
                1 => power(exponent),
                _ => scientific(multiple, exponent, exponent),
            };
            Ticks {
                labelled: places
                    .iter()
                    .map(|&(multiple, exponent)| {
                        (value(multiple, exponent), label(multiple, exponent))
                    })
                    .collect(),
                minor: minor
                    .iter()
                    .map(|&(multiple, exponent)| value(multiple, exponent))
                    .collect(),
                offset: None,
            }
        })
        .collect()
}

/// `digits × 10^exponent`, correctly rounded.
fn value(digits: i64, exponent: i32) -> f64 {
    format!("{digits}e{exponent}").parse().unwrap_or(f64::NAN)
}

fn length(digits: i64) -> i32 {
    digits
        .unsigned_abs()
        .checked_ilog10()
        .map_or(1, |log| log as i32 + 1)
}

/// The same value without trailing zeros.
fn trim(digits: i64, exponent: i32) -> (i64, i32) {
    match digits != 0 && digits % 10 == 0 {
        true => trim(digits / 10, exponent + 1),
        false => (digits, exponent),
    }
}

fn decimal(digits: i64, exponent: i32, grouped: bool) -> String {
    let decimals = (-exponent).max(0) as usize;
    let zeros = "0".repeat(if digits == 0 {
        0
    } else {
        exponent.max(0) as usize
    });
    let padded = format!(
        "{:0width$}{zeros}",
        digits.unsigned_abs(),
        width = decimals + 1
    );
    let (whole, fraction) = padded.split_at(padded.len() - decimals);
    let mut text = String::from(if digits < 0 { "−" } else { "" });
    for (index, digit) in whole.chars().enumerate() {
        if grouped && index > 0 && (whole.len() - index) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    if fraction.is_empty() {
        text
    } else {
        format!("{text}.{fraction}")
    }
}

fn scientific(digits: i64, exponent: i32, shown: i32) -> String {
    format!(
        "{}×{}",
        decimal(digits, exponent - shown, false),
        power(shown)
    )
}

fn power(exponent: i32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |digit: char| {
        digit
            .to_digit(10)
            .map_or('⁻', |digit| RAISED[digit as usize])
    };
    format!(
        "10{}",
        String::from_iter(exponent.to_string().chars().map(raise))
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale, low: f64, high: f64) -> String {
        let ticks = choose(&scale, (low, high), 5.0, |_| true);
        let labels = ticks.labelled.into_iter().map(|(_, label)| label);
        Vec::from_iter(labels.chain(ticks.offset)).join(" ")
    }

    #[test]
    fn ticks_are_round_at_any_scale_or_offset() {
        for (low, high, expected) in [
            (0.0, 1.0, "0.0 0.2 0.4 0.6 0.8 1.0"),
            (0.1, 0.3, "0.10 0.15 0.20 0.25 0.30"),
            (-160.0, 3.0, "−150 −100 −50 0"),
            (1998.0, 2021.0, "2000 2005 2010 2015 2020"),
            (0.0, 21_000.0, "0 5,000 10,000 15,000 20,000"),
            (0.0, 3e-12, "0 1×10⁻¹² 2×10⁻¹² 3×10⁻¹²"),
            (1e8 - 1.0, 1e8 + 1.0, "−1.0 −0.5 0.0 0.5 1.0 − 100,000,000"),
            (-1e8 - 2.0, -1e8 + 2.0, "−2 −1 0 1 2 + 100,000,000"),
        ] {
            assert_eq!(labels(Scale::Linear, low, high), expected);
        }
    }

    #[test]
    fn whole_ticks_skip_fractions() {
        assert_eq!(labels(Scale::Whole, -0.5, 1.5), "0 1");
        assert_eq!(labels(Scale::Whole, 2.6, 3.4), "3");
    }

    #[test]
    fn log_ticks_suit_the_number_of_decades() {
        assert_eq!(
            labels(Scale::Log, 1e-3, 1e3),
            "0.001 0.01 0.1 1 10 100 1000"
        );
        assert_eq!(labels(Scale::Log, 1.0, 30.0), "1 2 5 10 20");
        assert_eq!(labels(Scale::Log, 1e-20, 1.0), "10⁻²⁰ 10⁻¹⁵ 10⁻¹⁰ 10⁻⁵ 1");
        assert_eq!(labels(Scale::Log, 2.1, 2.5), "2.1 2.2 2.3 2.4 2.5");
    }
}
