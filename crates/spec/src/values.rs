//! The values that a spec holds, and their small notations, such as `shape=2,rate=1` and `0..9`.

use std::ffi::OsStr;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

pub type Parsed<T> = Result<T, String>;

pub fn parse<T: FromStr<Err: Display>>(text: &str) -> Parsed<T> {
    text.parse().map_err(|cause: T::Err| cause.to_string())
}

/// A whole number from `LOW` to `HIGH`.
pub fn within<T: TryFrom<i64>, const LOW: i64, const HIGH: i64>(text: &str) -> Parsed<T> {
    let (number, range) = (parse(text)?, LOW..=HIGH);
    let converted = T::try_from(number).ok().filter(|_| range.contains(&number));
    converted.ok_or_else(|| format!("{number} is not in {range:?}"))
}

/// The shortest text that reads back as this number.
pub fn shortest(number: f64) -> String {
    format!("{number:?}").trim_end_matches(".0").to_owned()
}

pub fn path(value: &OsStr) -> Parsed<PathBuf> {
    if value.is_empty() {
        Err("a path cannot be empty".to_owned())
    } else {
        Ok(value.into())
    }
}

/// The item of `all` that has the same position as `text` has among `names`, in any letter case.
pub fn choose<T: Copy>(text: &str, names: &[&str], all: &[T]) -> Parsed<T> {
    let position = names
        .iter()
        .position(|name| name.eq_ignore_ascii_case(text));
    position
        .map(|position| all[position])
        .ok_or_else(|| format!("expected one of {}", names.join(", ")))
}

pub fn finite(text: &str) -> Parsed<f64> {
    let number = text.trim().replace('−', "-").parse::<f64>().ok();
    number
        .filter(|number| number.is_finite())
        .ok_or_else(|| format!("`{text}` is not a finite number"))
}

/// A number, or a date as its days since 1970.
fn number_or_date(text: &str) -> Parsed<f64> {
    conjugate_world::date::parse(text.trim()).map_or_else(|| finite(text), Ok)
}

/// A strftime pattern, or `none`.
pub fn date_format(text: &str) -> Parsed<String> {
    if !text.eq_ignore_ascii_case("none") {
        conjugate_world::date::check_pattern(text)?;
    }
    Ok(text.to_owned())
}

pub fn separator(text: &str) -> Parsed<String> {
    Some(text.to_owned())
        .filter(|text| !text.is_empty())
        .ok_or_else(|| "a separator cannot be empty".to_owned())
}

/// A value of a regression's input. Only the table shows whether `2024.01` is a number or a month.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InputValue(pub String);

impl FromStr for InputValue {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        if !text.contains(|letter: char| letter.is_ascii_digit()) {
            finite(text)?;
        }
        Ok(Self(text.trim().to_owned()))
    }
}

/// `LOW..HIGH` of an input.
pub fn input_span(text: &str) -> Parsed<[InputValue; 2]> {
    let (low, high) = text.split_once("..").ok_or("expected LOW..HIGH")?;
    Ok([low.parse()?, high.parse()?])
}

pub fn share(text: &str) -> Parsed<f64> {
    let share = Some(finite(text)?).filter(|&share| share > 0.0 && share < 1.0);
    share.ok_or_else(|| format!("expected a share between 0 and 1, such as 0.1, not {text}"))
}

pub fn positive(text: &str) -> Parsed<f64> {
    Some(finite(text)?)
        .filter(|&number| number > 0.0)
        .ok_or_else(|| format!("{text} is not above 0"))
}

/// A number, or a percentage: a table's `2%` is read as 0.02, so a limit on it is too.
fn number_or_percentage(text: &str) -> Parsed<f64> {
    match text.trim().strip_suffix('%') {
        Some(percent) => Ok(finite(percent)? / 100.0),
        None => finite(text),
    }
}

/// The same, or a fraction such as `1/3`.
pub fn quantity(text: &str) -> Parsed<f64> {
    match text.split_once('/') {
        Some((above, below)) => Some(finite(above)? / finite(below)?)
            .filter(|ratio| ratio.is_finite())
            .ok_or_else(|| format!("`{text}` is not a finite number")),
        None => number_or_percentage(text),
    }
}

pub fn level(text: &str) -> Parsed<f64> {
    Some(number_or_percentage(text)?)
        .filter(|&level| level > 0.0 && level < 1.0)
        .ok_or_else(|| "a level lies strictly between 0 and 1, such as 0.95 or 95%".to_owned())
}

/// The names in `a,b`. As in a CSV header, a name that holds a comma goes in double quotes.
pub fn names(text: &str) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    reader
        .records()
        .flatten()
        .flat_map(|record| record.iter().map(str::to_owned).collect::<Vec<_>>())
        .collect()
}

/// What [`names`] reads back as these names.
pub fn list(names: &[impl AsRef<str>]) -> String {
    let written = |name: &str| match name.is_empty() || name.contains([',', '"', '\n', '\r']) {
        true => quoted(name),
        false => name.to_owned(),
    };
    Vec::from_iter(names.iter().map(|name| written(name.as_ref()))).join(",")
}

/// One name, as a list of no other.
pub fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// A typed row, such as `group=A,y=437,trials=980`. Its keys match in any letter case.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row(Vec<(String, String)>);

impl Row {
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(key, _)| key.as_str())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let is_wanted = |(own, _): &&(String, String)| own.to_lowercase() == key.to_lowercase();
        self.0.iter().find(is_wanted).map(|(_, cell)| cell.as_str())
    }

    /// The same row with each fraction, such as `3/4`, written as a decimal.
    #[must_use]
    pub fn with_decimals(&self) -> Self {
        let decimal = |cell: &String| quantity(cell).map_or(cell.clone(), shortest);
        Self(
            self.0
                .iter()
                .map(|(key, cell)| (key.clone(), decimal(cell)))
                .collect(),
        )
    }

    pub fn has_keys_of(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && other.keys().all(|key| self.get(key).is_some())
    }
}

impl<'a> FromIterator<(&'a str, &'a str)> for Row {
    fn from_iter<Cells: IntoIterator<Item = (&'a str, &'a str)>>(cells: Cells) -> Self {
        let owned = |(key, cell): (&str, &str)| (key.to_owned(), cell.to_owned());
        Self(cells.into_iter().map(owned).collect())
    }
}

impl FromStr for Row {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        let mut row = Self(Vec::new());
        for cell in names(text) {
            let pair = cell
                .split_once('=')
                .map(|(key, cell)| (key.trim(), cell.trim()));
            match pair.filter(|(key, cell)| !key.is_empty() && !cell.is_empty()) {
                Some((key, _)) if row.get(key).is_some() => {
                    return Err(format!("`{key}` is given twice"));
                }
                Some((key, cell)) => row.0.push((key.to_owned(), cell.to_owned())),
                None => {
                    return Err(format!(
                        "`{cell}` is not KEY=VALUE; write numbers without commas, and repeat the option for each row"
                    ));
                }
            }
        }
        Some(row)
            .filter(|row| !row.0.is_empty())
            .ok_or_else(|| "the row is empty".to_owned())
    }
}

impl Display for Row {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let cells = self.0.iter().map(|(key, cell)| format!("{key}={cell}"));
        formatter.write_str(&list(&Vec::from_iter(cells)))
    }
}

/// `reference`, `shape=2,rate=1`, `alpha=1,2,3` or `empirical,alpha=1`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings {
    pub name: Option<String>,
    pub values: Vec<(String, Vec<f64>)>,
}

impl Settings {
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(|(key, _)| key.as_str())
    }

    /// Whether the keys are exactly these, in any order.
    pub fn has_just(&self, keys: &[&str]) -> bool {
        self.values.len() == keys.len() && self.keys().all(|key| keys.contains(&key))
    }

    pub fn list(&self, key: &str) -> Option<&[f64]> {
        self.values
            .iter()
            .find(|(known, _)| known == key)
            .map(|(_, values)| values.as_slice())
    }

    pub fn number(&self, key: &str) -> Parsed<f64> {
        match self.list(key) {
            Some(&[value]) => Ok(value),
            Some(_) => Err(format!(
                "`{key}` takes one number; write decimals with a point"
            )),
            None => Err(format!("`{key}=` is missing")),
        }
    }

    /// Removes a key, and returns its number if it was there.
    pub fn take(&mut self, key: &str) -> Parsed<Option<f64>> {
        let value = self.list(key).map(|_| self.number(key)).transpose()?;
        self.values.retain(|(known, _)| known != key);
        Ok(value)
    }
}

impl FromStr for Settings {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        let mut settings = Self::default();
        for item in text.split(',').map(str::trim) {
            match (item.split_once('='), settings.values.last_mut()) {
                (Some((key, value)), _) => {
                    let key = key.trim().to_lowercase();
                    if settings.list(&key).is_some() {
                        return Err(format!("`{key}` is given twice"));
                    }
                    settings.values.push((key, vec![quantity(value)?]));
                }
                (None, Some((_, values))) => values.push(quantity(item)?),
                (None, None)
                    if settings.name.is_none() && item.starts_with(char::is_alphabetic) =>
                {
                    settings.name = Some(item.to_lowercase());
                }
                (None, None) => return Err(format!("`{item}` has no key; write KEY=VALUE")),
            }
        }
        Ok(settings)
    }
}

impl std::fmt::Display for Settings {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let pairs = self.values.iter().map(|(key, values)| {
            let values: Vec<_> = values.iter().copied().map(shortest).collect();
            format!("{key}={}", values.join(","))
        });
        formatter.write_str(
            &self
                .name
                .iter()
                .cloned()
                .chain(pairs)
                .collect::<Vec<_>>()
                .join(","),
        )
    }
}

/// `[NAME=]VALUE`: a value of one parameter.
#[derive(Debug, Clone, PartialEq)]
pub struct Mark {
    pub parameter: Option<String>,
    pub value: f64,
}

impl FromStr for Mark {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        let (parameter, value) = text.rsplit_once('=').map_or((None, text), |(name, value)| {
            (Some(name.trim().to_owned()), value)
        });
        Ok(Self {
            parameter,
            value: number_or_percentage(value)?,
        })
    }
}

impl Display for Mark {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.parameter
            .iter()
            .try_for_each(|name| write!(formatter, "{name}="))?;
        formatter.write_str(&shortest(self.value))
    }
}

/// `NAME = EXPRESSION`: a quantity that is computed from the parameters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Derivation {
    pub name: String,
    pub expression: String,
}

impl FromStr for Derivation {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        let sides = text
            .split_once('=')
            .map(|(name, expression)| (name.trim(), expression.trim()));
        match sides {
            // A limit on it is an item of a list, which a comma would end.
            Some((name, _)) if name.contains(',') => {
                Err("a derived quantity's name cannot hold a comma".to_owned())
            }
            Some((name, expression)) if !name.is_empty() && !expression.is_empty() => Ok(Self {
                name: name.to_owned(),
                expression: expression.to_owned(),
            }),
            _ => Err("expected NAME = EXPRESSION, such as `odds = p / (1 - p)`".to_owned()),
        }
    }
}

impl Display for Derivation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} = {}", self.name, self.expression)
    }
}

/// `3`, or `0..9` with both ends included.
pub fn degrees(text: &str) -> Parsed<RangeInclusive<usize>> {
    const HIGHEST: usize = 200;
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    match (low.trim().parse(), high.trim().parse()) {
        (Ok(_), Ok(high)) if high > HIGHEST => Err(format!("the limit is {HIGHEST}")),
        (Ok(low), Ok(high)) if low <= high => Ok(low..=high),
        _ => Err("expected a whole number such as 3, or a rising range such as 0..9".to_owned()),
    }
}

/// `LOW..HIGH`.
pub fn span(text: &str) -> Parsed<(f64, f64)> {
    let (low, high) = text.split_once("..").ok_or("expected LOW..HIGH")?;
    range(number_or_date(low)?, number_or_date(high)?)
}

pub fn range(low: f64, high: f64) -> Parsed<(f64, f64)> {
    if low < high && (high - low).is_finite() {
        Ok((low, high))
    } else {
        Err(format!("{low} to {high} is not a range"))
    }
}

/// `LOW..HIGH,POINTS`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ruler {
    pub low: f64,
    pub high: f64,
    pub points: usize,
}

impl Ruler {
    pub fn evenly(self) -> impl Iterator<Item = f64> + Clone {
        let step = (self.high - self.low) / (self.points - 1) as f64;
        (0..self.points).map(move |index| {
            if index + 1 == self.points {
                self.high
            } else {
                self.low + step * index as f64
            }
        })
    }

    pub fn logarithmically(self) -> impl Iterator<Item = f64> + Clone {
        Self {
            low: self.low.log10(),
            high: self.high.log10(),
            ..self
        }
        .evenly()
        .map(|exponent| 10f64.powf(exponent))
    }

    fn parse(text: &str, most: usize) -> Parsed<Self> {
        let (range, points) = text.rsplit_once(',').ok_or("expected LOW..HIGH,POINTS")?;
        let (low, high) = span(range)?;
        match points.trim().parse() {
            Ok(points) if (3..=most).contains(&points) => Ok(Self { low, high, points }),
            _ => Err(format!("the number of points must be from 3 to {most}")),
        }
    }

    /// The axis of a one-parameter grid check.
    pub fn for_parameter(text: &str) -> Parsed<Self> {
        Self::parse(text, 1_000_001)
    }

    /// One side of a grid over α and σ.
    pub fn for_hyperparameter(text: &str) -> Parsed<Self> {
        Some(Self::parse(text, 200)?)
            .filter(|ruler| ruler.low > 0.0)
            .ok_or_else(|| "the range must lie above 0".to_owned())
    }
}

impl Display for Ruler {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            formatter,
            "{}..{},{}",
            shortest(self.low),
            shortest(self.high),
            self.points
        )
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BasisKind {
    Polynomial,
    Radial,
    Fourier,
    Spline,
}

impl BasisKind {
    pub const NAMES: [&str; 4] = ["polynomial", "radial", "fourier", "spline"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl FromStr for BasisKind {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        choose(
            text,
            &Self::NAMES,
            &[Self::Polynomial, Self::Radial, Self::Fourier, Self::Spline],
        )
    }
}

/// The end at which a group wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Best {
    Highest,
    Lowest,
}

impl Best {
    pub const NAMES: [&str; 2] = ["highest", "lowest"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl FromStr for Best {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        choose(text, &Self::NAMES, &[Self::Highest, Self::Lowest])
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NoiseKind {
    Growing,
    Ar1,
    Extra,
    Heavy,
}

impl NoiseKind {
    pub const NAMES: [&str; 4] = ["growing", "ar1", "extra", "heavy"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl FromStr for NoiseKind {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        choose(
            text,
            &Self::NAMES,
            &[Self::Growing, Self::Ar1, Self::Extra, Self::Heavy],
        )
    }
}

/// The curve that made the data: `sin`, or a polynomial's coefficients from the constant up.
#[derive(Debug, Clone, PartialEq)]
pub enum Truth {
    Sine,
    Polynomial(Vec<f64>),
}

impl Truth {
    pub fn at(&self, x: f64) -> f64 {
        match self {
            Self::Sine => x.sin(),
            Self::Polynomial(coefficients) => coefficients
                .iter()
                .rev()
                .fold(0.0, |sum, coefficient| sum * x + coefficient),
        }
    }
}

impl Display for Truth {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Sine => formatter.write_str("sin"),
            Self::Polynomial(coefficients) => formatter
                .write_str(&Vec::from_iter(coefficients.iter().copied().map(shortest)).join(",")),
        }
    }
}

impl FromStr for Truth {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        if text == "sin" {
            return Ok(Self::Sine);
        }
        let coefficients = text.split(',').map(finite).collect::<Parsed<_>>();
        coefficients
            .map(Self::Polynomial)
            .map_err(|cause| format!("{cause}; expected `sin` or a polynomial's coefficients"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bare_numbers_continue_the_key_before_them() {
        let settings: Settings = "Alpha = 1, 2, 3, weight=50%".parse().unwrap();
        assert_eq!(settings.list("alpha"), Some([1.0, 2.0, 3.0].as_slice()));
        assert_eq!(settings.number("weight"), Ok(0.5));
    }

    #[test]
    fn a_decimal_comma_in_a_setting_is_not_read_as_its_whole_part() {
        let settings: Settings = "sigma=0,3".parse().unwrap();
        assert!(settings.number("sigma").unwrap_err().contains("point"));
    }

    #[test]
    fn a_quoted_name_keeps_its_comma() {
        assert_eq!(names(r#""dose, mg",age"#), ["dose, mg", "age"]);
    }

    #[test]
    fn a_range_of_degrees_includes_both_ends_and_rises() {
        assert_eq!(degrees("0..9"), Ok(0..=9));
        assert_eq!(degrees("3"), Ok(3..=3));
        assert!(degrees("4..2").is_err() && degrees("-1").is_err() && degrees("0..9999").is_err());
    }
}
