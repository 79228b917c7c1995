//! A prior as it is written: a conjugate one by its keys, or `NAME ~ DISTRIBUTION` for each parameter.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::values::{Parsed, Settings, quantity, shortest};

/// The most values that a discrete prior may have.
const MOST_VALUES: usize = 1001;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Prior {
    /// One conjugate prior, or the components of a mixture.
    pub keyed: Vec<Settings>,
    pub statements: Vec<Statement>,
}

impl Prior {
    pub fn is_empty(&self) -> bool {
        self.keyed.is_empty() && self.statements.is_empty()
    }
}

/// `NAME ~ DISTRIBUTION`.
#[derive(Debug, Clone, PartialEq)]
pub struct Statement {
    pub name: String,
    pub law: Law,
}

/// A distribution, with its numbers in the order in which they are written.
#[derive(Debug, Clone, PartialEq)]
pub enum Law {
    Flat,
    Normal([f64; 2]),
    Student([f64; 3]),
    Cauchy([f64; 2]),
    LogNormal([f64; 2]),
    Exponential([f64; 1]),
    Gamma([f64; 2]),
    Beta([f64; 2]),
    Uniform([f64; 2]),
    /// Each value with its weight.
    Discrete(Vec<(f64, f64)>),
}

impl Law {
    pub const FORMS: [&str; 10] = [
        "flat",
        "normal(mean, sd)",
        "student(df, center, scale)",
        "cauchy(center, scale)",
        "lognormal(mu, sd)",
        "exponential(rate)",
        "gamma(shape, rate)",
        "beta(a, b)",
        "uniform(low, high)",
        "discrete(value: probability, …)",
    ];

    /// Its name, and its numbers unless it is discrete.
    pub fn parts(&self) -> (&'static str, &[f64]) {
        match self {
            Self::Flat => ("flat", &[]),
            Self::Normal(numbers) => ("normal", numbers),
            Self::Student(numbers) => ("student", numbers),
            Self::Cauchy(numbers) => ("cauchy", numbers),
            Self::LogNormal(numbers) => ("lognormal", numbers),
            Self::Exponential(numbers) => ("exponential", numbers),
            Self::Gamma(numbers) => ("gamma", numbers),
            Self::Beta(numbers) => ("beta", numbers),
            Self::Uniform(numbers) => ("uniform", numbers),
            Self::Discrete(_) => ("discrete", &[]),
        }
    }
}

/// The numbers of the distribution `name`, each checked against what its form calls it.
fn numbers<const N: usize>(name: &str, arguments: &str) -> Parsed<[f64; N]> {
    let form = Law::FORMS
        .iter()
        .find(|form| form.starts_with(name))
        .unwrap_or(&"");
    let keys = form[name.len()..].trim_matches(['(', ')']).split(", ");
    let items = Vec::from_iter(
        arguments
            .split(',')
            .filter(|_| !arguments.trim().is_empty()),
    );
    if items.len() != N {
        return Err(format!("expected {form}; write decimals with a point"));
    }
    let mut numbers = [0.0; N];
    for ((number, key), item) in numbers.iter_mut().zip(keys).zip(items) {
        *number = match item.split_once('=') {
            Some((given, _)) if !given.trim().eq_ignore_ascii_case(key) => {
                return Err(format!("expected {form}, in that order"));
            }
            Some((_, value)) => quantity(value)?,
            None => quantity(item)?,
        };
        if *number <= 0.0 && !["mean", "center", "mu", "low", "high"].contains(&key) {
            return Err(format!("in {form}, {key} must be above 0"));
        }
    }
    Ok(numbers)
}

/// Values without weights are equally likely.
fn atoms(arguments: &str) -> Parsed<Vec<(f64, f64)>> {
    let has_weights = arguments.contains(':');
    let atom = |item: &str| match item.split_once(':') {
        Some((value, weight)) => Ok((quantity(value)?, quantity(weight)?)),
        None if has_weights => Err(format!(
            "`{}` has no probability; write VALUE: PROBABILITY",
            item.trim()
        )),
        None => Ok((quantity(item)?, 1.0)),
    };
    let atoms = arguments
        .split(',')
        .take(MOST_VALUES + 1)
        .map(atom)
        .collect::<Parsed<Vec<_>>>()?;
    if atoms.len() > MOST_VALUES {
        return Err(format!("the limit is {MOST_VALUES} values"));
    }
    for (index, (value, _)) in atoms.iter().enumerate() {
        if atoms[..index].iter().any(|(earlier, _)| earlier == value) {
            return Err(format!("the value {value} is given twice"));
        }
    }
    check_weights(atoms.iter().map(|atom| atom.1))?;
    Ok(atoms)
}

/// Weights of which any is 1 or more are odds, such as 1 to 3. Others are probabilities, and if those do not add
/// up to one within rounding, one of them is a slip.
pub fn check_weights(weights: impl Iterator<Item = f64> + Clone) -> Parsed<()> {
    let total: f64 = weights.clone().sum();
    if weights.clone().any(|weight| weight < 0.0) {
        return Err("a probability cannot be negative".to_owned());
    }
    match weights.clone().any(|weight| weight >= 1.0) || (total - 1.0).abs() < 0.015 {
        true => Ok(()),
        false => Err(format!(
            "the probabilities add up to {total:.3}, and must add up to 1; or give odds, such as 1 and 3"
        )),
    }
}

impl FromStr for Law {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        let (typed, rest) = text.trim().split_once('(').unwrap_or((text.trim(), ")"));
        let arguments = rest
            .strip_suffix(')')
            .ok_or("the distribution needs its closing bracket at the end")?;
        Ok(
            match typed.to_lowercase().replace(['-', '_', ' '], "").as_str() {
                "flat" => numbers::<0>("flat", arguments).map(|_| Self::Flat)?,
                "normal" => Self::Normal(numbers("normal", arguments)?),
                "student" | "studentt" => Self::Student(numbers("student", arguments)?),
                "cauchy" => Self::Cauchy(numbers("cauchy", arguments)?),
                "lognormal" => Self::LogNormal(numbers("lognormal", arguments)?),
                "exponential" | "exp" => Self::Exponential(numbers("exponential", arguments)?),
                "gamma" => Self::Gamma(numbers("gamma", arguments)?),
                "beta" => Self::Beta(numbers("beta", arguments)?),
                "uniform" | "unif" => match numbers("uniform", arguments)? {
                    [low, high] if low < high => Self::Uniform([low, high]),
                    _ => return Err("in uniform(low, high), low must be below high".to_owned()),
                },
                "discrete" => Self::Discrete(atoms(arguments)?),
                other => {
                    let hint = match other.starts_with("half") {
                        true => {
                            " A distribution is cut to its parameter's range, so sigma ~ normal(0, 10) is half-normal."
                        }
                        false => "",
                    };
                    let forms = Self::FORMS.join(", ");
                    return Err(format!(
                        "there is no distribution `{}`.{hint} The distributions are {forms}",
                        typed.trim()
                    ));
                }
            },
        )
    }
}

impl Display for Law {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, numbers) = self.parts();
        let items = match self {
            Self::Flat => return formatter.write_str(name),
            Self::Discrete(atoms) => Vec::from_iter(
                atoms
                    .iter()
                    .map(|&(value, weight)| format!("{}: {}", shortest(value), shortest(weight))),
            ),
            _ => numbers.iter().copied().map(shortest).collect(),
        };
        write!(formatter, "{name}({})", items.join(", "))
    }
}

impl FromStr for Statement {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        match text.rsplit_once('~').map(|(name, law)| (name.trim(), law)) {
            Some((name, _)) if name.contains('~') => Err(
                "give one NAME ~ DISTRIBUTION at a time, and repeat the option for the next"
                    .to_owned(),
            ),
            Some((name, law)) if !name.is_empty() => Ok(Self {
                name: name.to_owned(),
                law: law.parse()?,
            }),
            _ => Err("expected NAME ~ DISTRIBUTION, such as `slopes ~ normal(0, 2)`".to_owned()),
        }
    }
}

impl Display for Statement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ~ {}", self.name, self.law)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_reads_as_books_print_it_and_is_written_back_in_one_way() {
        for (typed, written) in [
            ("slope ~ Normal(−3, 0.5)", "slope ~ normal(-3, 0.5)"),
            ("σ ~ Exp(2)", "σ ~ exponential(2)"),
            ("σ~Exponential(1/4)", "σ ~ exponential(0.25)"),
            (
                "sd[Days | Subject] ~ student_t(3, 0, scale = 2.5)",
                "sd[Days | Subject] ~ student(3, 0, 2.5)",
            ),
            ("p ~ discrete(20%, 0.5)", "p ~ discrete(0.2: 1, 0.5: 1)"),
        ] {
            let statement: Statement = typed.parse().unwrap();
            assert_eq!(statement.to_string(), written);
            assert_eq!(written.parse(), Ok(statement));
        }
    }

    #[test]
    fn a_slip_is_refused_with_its_cause() {
        for (typed, cause) in [
            ("x ~ normal(0, 0,5)", "with a point"),
            ("x ~ normal(0, -1)", "sd must be above 0"),
            (
                "x ~ gamma(shape = 2, scale = 3)",
                "gamma(shape, rate), in that order",
            ),
            ("x ~ half-normal(1)", "cut to its parameter's range"),
            ("p ~ discrete(0.2: 0.1, 0.5: 0.6)", "add up to 0.700"),
            ("a ~ flat, b ~ flat", "one NAME ~ DISTRIBUTION at a time"),
        ] {
            let error = typed.parse::<Statement>().unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}
