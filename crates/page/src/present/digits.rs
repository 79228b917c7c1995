//! Numbers as a reader should see them.

use std::fmt::{self, Display};

/// A rounded number, which can be set as text or as LaTeX.
#[derive(Debug, Clone, PartialEq)]
pub struct Shown {
    mantissa: String,
    exponent: Option<i32>,
}

impl Shown {
    /// `value` to `decimals` places, which may be negative, with a power of ten if that is shorter.
    fn rounded(value: f64, decimals: i32) -> Self {
        if !value.is_finite() {
            let mantissa = if value.is_nan() {
                NOTHING
            } else if value > 0.0 {
                "∞"
            } else {
                "-∞"
            };
            return Self {
                mantissa: mantissa.to_owned(),
                exponent: None,
            };
        }
        // A double has no more than 17 significant digits to show.
        let decimals = decimals.min(16 - magnitude(value));
        let (tiny, huge) = (
            magnitude(value) < -4 && decimals > 5,
            magnitude(value) > 8 && decimals < -3 || magnitude(value) > 15,
        );
        if (tiny || huge) && magnitude(value) + decimals >= 0 {
            let text = format!("{value:.*e}", (magnitude(value) + decimals) as usize);
            let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
            return Self {
                mantissa: mantissa.to_owned(),
                exponent: exponent.parse().ok(),
            };
        }
        let unit = 10f64.powi((-decimals).clamp(0, 300));
        let value = if decimals < 0 {
            (value / unit).round() * unit
        } else {
            value
        };
        let text = format!("{value:.*}", decimals.max(0) as usize);
        let is_zero = !text.contains(|digit| ('1'..='9').contains(&digit));
        let mantissa = if is_zero && decimals > 5 {
            "0"
        } else if is_zero {
            text.trim_start_matches('-')
        } else {
            &text
        };
        Self {
            mantissa: mantissa.to_owned(),
            exponent: None,
        }
    }

    pub fn trimmed(mut self) -> Self {
        if self.mantissa.contains('.') {
            self.mantissa = self
                .mantissa
                .trim_end_matches('0')
                .trim_end_matches('.')
                .to_owned();
        }
        self
    }

    /// For a place where a sign or a power of ten would be misread, such as under a square.
    pub fn latex_factor(&self) -> String {
        if self.exponent.is_some() || self.mantissa.starts_with('-') {
            format!("({})", self.latex())
        } else {
            self.latex()
        }
    }

    pub fn latex(&self) -> String {
        let mantissa = self
            .mantissa
            .replace('∞', r"\infty ")
            .replace(NOTHING, r"\text{—}");
        match self.exponent {
            Some(exponent) if mantissa == "1" => format!("10^{{{exponent}}}"),
            Some(exponent) => format!(r"{mantissa} \times 10^{{{exponent}}}"),
            None => mantissa,
        }
    }
}

impl Display for Shown {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mantissa = self.mantissa.replace('-', "−");
        match self.exponent {
            Some(exponent) if mantissa == "1" => write!(formatter, "10{}", superscript(exponent)),
            Some(exponent) => write!(
                formatter,
                "{mantissa}\u{a0}×\u{a0}10{}",
                superscript(exponent)
            ),
            None => formatter.write_str(&mantissa),
        }
    }
}

/// What stands in a table for a number that does not exist.
pub const NOTHING: &str = "—";

fn magnitude(value: f64) -> i32 {
    if value == 0.0 || !value.is_finite() {
        0
    } else {
        value.abs().log10().floor() as i32
    }
}

fn superscript(exponent: i32) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    exponent
        .to_string()
        .chars()
        .map(|sign| {
            sign.to_digit(10)
                .map_or('⁻', |digit| DIGITS[digit as usize])
        })
        .collect()
}

pub fn decimals(value: f64, places: i32) -> Shown {
    Shown::rounded(value, places)
}

pub fn significant(value: f64, digits: i32) -> Shown {
    // Rounding may carry into the next power of ten, as 0.0999 does at two digits.
    let carried = format!("{value:.*e}", (digits - 1).max(0) as usize)
        .parse()
        .unwrap_or(value);
    Shown::rounded(
        carried,
        if value == 0.0 {
            0
        } else {
            digits - 1 - magnitude(carried)
        },
    )
}

/// A number that has no uncertainty to follow. Whole digits all stay, and so does a count's half.
pub fn brief(value: f64) -> Shown {
    let kept = if value.abs() >= 1e13 {
        0
    } else if (4.0 * value).fract() == 0.0 {
        magnitude(value) + 3
    } else {
        magnitude(value) + 1
    };
    significant(value, kept.max(4)).trimmed()
}

/// A change, with its sign even if it is a rise.
pub fn signed(shown: String) -> String {
    if shown.starts_with('−') {
        shown
    } else {
        format!("+{shown}")
    }
}

/// A number that the user gave, as it was given.
pub fn given(value: f64) -> Shown {
    significant(value, 14).trimmed()
}

/// A Bayes factor from its logarithm, which may be past what a double can hold.
pub fn factor(ln_factor: f64) -> String {
    match ln_factor {
        ..-690.0 => "<\u{a0}10⁻³⁰⁰".to_owned(),
        ..12.0 => significant(ln_factor.exp(), 2).to_string(),
        ..700.0 => Shown {
            mantissa: "1".to_owned(),
            exponent: Some((ln_factor / std::f64::consts::LN_10).round() as i32),
        }
        .to_string(),
        _ => ">\u{a0}10³⁰⁰".to_owned(),
    }
}

/// The nearest that a computed probability is shown to 1. A double cannot tell much nearer ones apart.
const NEAR_ONE: f64 = 0.999_999;

/// Decimals that show two digits of `probability`, and keep it apart from 1.
fn places(probability: f64) -> i32 {
    if probability > 0.99 {
        -magnitude(1.0 - probability)
    } else {
        1 - magnitude(probability)
    }
}

/// A probability, never shown as 0 or 1: an underflow looks the same as the real thing.
pub fn probability(value: f64) -> String {
    match value {
        _ if value > NEAR_ONE => format!(">\u{a0}{NEAR_ONE}"),
        _ if value < 1e-300 => "<\u{a0}10⁻³⁰⁰".to_owned(),
        0.0..=0.99 => significant(value, 2).to_string(),
        _ => Shown::rounded(value, places(value)).to_string(),
    }
}

/// The same as a percentage.
pub fn percent(value: f64) -> String {
    match value {
        _ if value > NEAR_ONE => format!(">\u{a0}{}", level(NEAR_ONE)),
        _ if value < 1.0 - NEAR_ONE => format!("<\u{a0}{}", level(1e-6)),
        _ => format!("{}%", Shown::rounded(100.0 * value, places(value) - 2)),
    }
}

/// A share that was counted, which unlike a probability can be all or none.
pub fn share(value: f64) -> String {
    if value == 0.0 || value == 1.0 {
        level(value)
    } else {
        percent(value)
    }
}

/// An interval's mass as a percentage, as it was given.
pub fn level(value: f64) -> String {
    format!("{}%", given(100.0 * value))
}

/// The digits for all numbers about one quantity.
#[derive(Debug, Clone, Copy)]
pub struct Digits {
    /// `None` where there is no uncertainty to follow.
    decimals: Option<i32>,
    support: (f64, f64),
}

impl Digits {
    /// Enough decimals for two digits of `spread`, unless the study fixes them.
    pub fn new(spread: f64, fixed: Option<u8>) -> Self {
        let natural = (spread.is_finite() && spread > 0.0).then(|| 1 - magnitude(spread));
        Self {
            decimals: fixed.map(i32::from).or(natural),
            support: (f64::NEG_INFINITY, f64::INFINITY),
        }
    }

    pub fn whole() -> Self {
        Self::new(0.0, Some(0))
    }

    /// Keeps a value inside `support` from being rounded onto one of its ends.
    pub fn within(self, support: (f64, f64)) -> Self {
        Self { support, ..self }
    }

    pub fn show(self, value: f64) -> Shown {
        let Some(decimals) = self.decimals else {
            return significant(value, 10).trimmed();
        };
        let gaps = [value - self.support.0, self.support.1 - value]
            .into_iter()
            .filter(|gap| gap.is_finite() && *gap > 0.0);
        let decimals = gaps
            .map(|gap| 1 - magnitude(gap))
            .filter(|&needed| needed > decimals + 1)
            .fold(decimals, i32::max);
        let shown = Shown::rounded(value, decimals);
        // An uncertainty the size of rounding, as in a perfect fit, gives trailing zeros no meaning.
        if decimals + magnitude(value) > 14 {
            shown.trimmed()
        } else {
            shown
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(shown: impl ToString) -> String {
        shown.to_string().replace('\u{a0}', " ")
    }

    #[test]
    fn digits_follow_the_uncertainty() {
        for (value, spread, expected) in [
            (2.109_090_9, 0.277, "2.11"),
            (100_000_000.3, 0.447, "100000000.30"),
            (123_456.7, 2_345.0, "123500"),
            (6.187e-13, 1.7e-12, "6 × 10⁻¹³"),
            (-0.001, 0.3, "0.00"),
            (-4.2e20, 1.5e19, "−4.20 × 10²⁰"),
            (2.5, 0.0, "2.5"),
            (2.0, 3e-16, "2"),
        ] {
            assert_eq!(plain(Digits::new(spread, None).show(value)), expected);
        }
        assert_eq!(
            plain(Digits::new(0.277, Some(3)).show(2.109_090_9)),
            "2.109"
        );
    }

    #[test]
    fn a_value_is_not_rounded_onto_the_edge_of_its_support() {
        let digits = Digits::new(0.06, None).within((0.0, 1.0));
        assert_eq!(plain(digits.show(4.789e-5)), "4.8 × 10⁻⁵");
        assert_eq!(plain(digits.show(0.999_966_6)), "0.999967");
        assert_eq!(plain(digits.show(0.0)), "0.000");
    }

    #[test]
    fn a_probability_is_never_shown_as_zero_or_one() {
        let shown = [0.0, 1.23e-68, 0.0844, 0.6949, 0.9962, 0.999_97, 1.0]
            .map(|value| plain(probability(value)));
        assert_eq!(
            shown,
            [
                "< 10⁻³⁰⁰",
                "1.2 × 10⁻⁶⁸",
                "0.084",
                "0.69",
                "0.996",
                "0.99997",
                "> 0.999999"
            ]
        );
        let shown = [0.0, 0.0844, 0.9962, 1.0].map(|value| plain(percent(value)));
        assert_eq!(shown, ["< 0.0001%", "8.4%", "99.6%", "> 99.9999%"]);
    }

    #[test]
    fn given_numbers_lose_nothing_and_gain_nothing() {
        assert_eq!(
            [27.5, 0.1 + 0.2, 1e-9, 3e11, 0.0].map(|value| plain(given(value))),
            ["27.5", "0.3", "10⁻⁹", "300000000000", "0"]
        );
        assert_eq!(level(0.95), "95%");
        assert_eq!(given(-2.5e-7).latex(), r"-2.5 \times 10^{-7}");
    }
}
