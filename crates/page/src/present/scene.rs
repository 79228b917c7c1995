//! One analysis with the words to describe it.

use conjugate_analysis::results::{Belief, Estimate, Spread, Varying};
use conjugate_analysis::{Fit, Form, Outcome, QUANTILE, Role, SHARE_ABOVE};
use conjugate_chart::{Axis, Scale};
use conjugate_distributions::{Interval, Link};
use conjugate_spec::prior::{Law, Statement};
use conjugate_spec::values::NoiseKind;
use conjugate_study::Analysis;
use unicode_width::UnicodeWidthChar;

use super::digits::{self, Digits, NOTHING};
use crate::document::Cell;
use crate::words::{Words, say};

/// No column or parameter has this name.
const NO_UNIT: &str = "\0";

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub words: &'a Words,
    pub analysis: &'a Analysis,
    pub outcome: &'a Outcome,
    /// Every analysis of the study, this one included.
    pub study: (&'a [Analysis], &'a [Outcome]),
}

impl<'a> Scene<'a> {
    pub fn all(
        words: &'a Words,
        analyses: &'a [Analysis],
        outcomes: &'a [Outcome],
    ) -> impl Iterator<Item = Self> {
        analyses
            .iter()
            .zip(outcomes)
            .map(move |(analysis, outcome)| Self {
                words,
                analysis,
                outcome,
                study: (analyses, outcomes),
            })
    }

    /// The same analysis with the `outcome` of another model.
    pub fn of(&self, outcome: &'a Outcome) -> Self {
        Self { outcome, ..*self }
    }

    /// Set for a logistic or a Poisson regression.
    pub fn link(&self) -> Option<Link> {
        self.outcome.fits[0].regression()?.link()
    }

    /// What the curve of a regression with a link is: a probability, a rate or a mean count.
    pub fn measure(&self) -> String {
        let setup = &self.outcome.setup;
        let exposure = setup.names(Role::Exposure).first();
        let message = match (self.link(), &setup.success, exposure) {
            (Some(Link::Logit), Some(_), _) if setup.has_outcomes() => "measure-label",
            (Some(Link::Logit), ..) => "measure-probability",
            (_, _, Some(_)) => "measure-rate",
            _ => "measure-count",
        };
        say!(
            self.words,
            message,
            y = self.label(self.column(Role::Y)),
            label = self.label(setup.success.as_deref().unwrap_or_default()),
            exposure = exposure.map_or(String::new(), |name| self.column_heading(name)),
        )
    }

    pub fn title(&self) -> String {
        let own = self
            .analysis
            .wording
            .title
            .as_ref()
            .map(|title| title.get(self.words.language()).to_owned());
        own.or(self.analysis.name.clone())
            .unwrap_or_else(|| self.model_title())
    }

    pub fn model_title(&self) -> String {
        match self.outcome.fits[0].family() {
            Some(fit) if fit.form == Form::Shaped => {
                say!(
                    self.words,
                    &format!("model-{}-shape", self.outcome.spec.model)
                )
            }
            Some(fit) if fit.form == Form::Choices => say!(self.words, "model-choices"),
            Some(fit) if fit.form == Form::Pooled => say!(self.words, "model-pooled"),
            _ if self.is_meta_analysis() => say!(self.words, "model-meta-analysis"),
            Some(fit) if fit.form == Form::Extra => say!(
                self.words,
                &format!("model-{}-extra", self.outcome.spec.model)
            ),
            None if self.outcome.setup.noise == Some(NoiseKind::Heavy) => {
                say!(self.words, "model-heavy")
            }
            None if self.outcome.setup.has(Role::Cluster) => say!(self.words, "model-mixed"),
            _ => say!(self.words, &format!("model-{}", self.outcome.spec.model)),
        }
    }

    /// Whether rows have known errors, and true values that differ too.
    pub fn is_meta_analysis(&self) -> bool {
        let setup = &self.outcome.setup;
        setup.has(Role::Sigma)
            && (setup.has(Role::Cluster) || setup.noise == Some(NoiseKind::Extra))
    }

    /// What the study calls a column, category or group.
    pub fn label(&self, name: &str) -> String {
        self.own_label(name).unwrap_or(name).to_owned()
    }

    /// A parameter's name in a table or on an axis.
    pub fn parameter(&self, name: &str) -> String {
        let word = match name {
            "mean_life" | "median_life" if !self.has_lives() => &name.replace("_life", ""),
            "sigma" if self.outcome.setup.noise == Some(NoiseKind::Heavy) => "sigma_heavy",
            "shape" | "strength" if self.outcome.setup.noise == Some(NoiseKind::Extra) => {
                &format!("rows_{name}")
            }
            _ => name,
        };
        let usual = || {
            self.outcome
                .is_named_by_model(name)
                .then(|| say!(self.words, &format!("parameter-{word}")))
        };
        self.own_label(name)
            .map(str::to_owned)
            .or_else(usual)
            .unwrap_or_else(|| with_raised_power(name))
    }

    /// A parameter's name in a sentence, where a column's or a category's alone would mislead.
    pub fn parameter_phrase(&self, name: &str) -> String {
        if let Some(spread) = self
            .outcome
            .spread(name)
            .filter(|_| self.own_label(name).is_none())
        {
            return self.spread_phrase(spread);
        }
        match self.outcome.fits[0] {
            _ if self.is_of_observations(name) && self.own_label(name).is_none() => {
                self.observations_phrase(name)
            }
            _ if self.outcome.is_requested(name) => self.label(name),
            _ if self.outcome.is_named_by_model(name) => self.parameter(name),
            Fit::Regression(_) => say!(self.words, "weight-of", name = self.parameter(name)),
            Fit::Family(_) | Fit::Hypotheses => {
                say!(self.words, "share-of", name = self.label(name))
            }
        }
    }

    fn spread_phrase(&self, spread: &Spread) -> String {
        let Some(factor) = &spread.factor else {
            return say!(self.words, "parameter-sd");
        };
        let column = |varying: &Varying| match &varying.slope {
            Some(slope) => say!(self.words, "varying-slope", input = self.label(slope)),
            None => say!(self.words, "parameter-intercept"),
        };
        let (factor, of) = (self.label(factor), column(&spread.of));
        let has_slopes = self.outcome.fits[0]
            .regression()
            .into_iter()
            .flat_map(|fit| fit.spreads())
            .any(|other| other.factor == spread.factor && other.of.slope.is_some());
        match &spread.with {
            Some(with) => say!(
                self.words,
                "spread-correlation",
                factor = factor,
                first = column(with),
                second = of
            ),
            None if has_slopes => say!(self.words, "spread-of", factor = factor, of = of),
            None => say!(self.words, "spread-between", factor = factor),
        }
    }

    /// Whether a name is that of the quantile or the share that was asked about.
    pub fn is_of_observations(&self, name: &str) -> bool {
        let questions = &self.outcome.spec.questions;
        name == QUANTILE && questions.quantile.is_some()
            || name == SHARE_ABOVE && questions.exceeds.is_some()
    }

    fn observations_phrase(&self, name: &str) -> String {
        let (questions, y) = (&self.outcome.spec.questions, self.column(Role::Y));
        let kind = if self.has_lives() { "lives" } else { "values" };
        match (
            questions.quantile.filter(|_| name == QUANTILE),
            questions.exceeds,
        ) {
            (Some(share), _) => say!(
                self.words,
                &format!("quantile-of-{kind}"),
                share = digits::level(share)
            ),
            (None, limit) => say!(
                self.words,
                &format!("share-of-{kind}"),
                limit = self.with_unit(digits::given(limit.unwrap_or_default()), y)
            ),
        }
    }

    /// The name under which a parameter's unit is found. A weight or a share does not have the
    /// unit of the column that it is named after.
    pub fn unit_key<'name>(&self, parameter: &'name str) -> &'name str
    where
        'a: 'name,
    {
        let is_sd_of_y = |spread: &Spread| spread.of.slope.is_none();
        if self.outcome.spread(parameter).is_some_and(is_sd_of_y) {
            "sigma"
        } else if self.outcome.is_derived(parameter)
            || parameter == QUANTILE && self.is_of_observations(parameter)
        {
            self.column(Role::Y)
        } else if self.outcome.is_named_by_model(parameter) || self.outcome.is_requested(parameter)
        {
            parameter
        } else {
            NO_UNIT
        }
    }

    pub fn parameter_heading(&self, name: &str) -> String {
        self.heading(self.parameter(name), self.unit_key(name))
    }

    fn own_label(&self, name: &str) -> Option<&'a str> {
        let (labels, language) = (&self.analysis.wording.label, self.words.language());
        labels.get(name, language).or_else(|| {
            labels.main(language).filter(|_| {
                self.outcome
                    .commensurate
                    .first()
                    .is_some_and(|main| main == name)
            })
        })
    }

    /// For y, what answers are about: a formula's response if it cannot be turned back into a column.
    pub fn column(&self, role: Role) -> &'a str {
        let fit = self.outcome.fits[0]
            .regression()
            .filter(|fit| role == Role::Y && !fit.is_transformed());
        let column = self
            .outcome
            .setup
            .names(role)
            .first()
            .map_or("", String::as_str);
        fit.and_then(|fit| fit.response()).unwrap_or(column)
    }

    /// What a regression's parameters and residuals are about.
    pub fn modelled(&self) -> &'a str {
        let response = self.outcome.fits[0]
            .regression()
            .and_then(|fit| fit.response());
        response.unwrap_or(self.column(Role::Y))
    }

    /// The unit of the numbers of `name`. A proportion's are fractions, whatever it is spoken of in.
    pub fn unit(&self, name: &str) -> Option<&'a str> {
        self.given_unit(name).filter(|_| !self.is_in_percent(name))
    }

    /// Whether `name` is a proportion that the study wants to hear of as a percentage.
    pub fn is_in_percent(&self, name: &str) -> bool {
        let mut inferences = self.outcome.results.inferences();
        // A prior may have narrowed a family's proportion to a part of its range.
        let is_narrowed = name == "p" && self.outcome.fits[0].family().is_some();
        let is_proportion =
            |one: &Estimate| one.name == name && (is_narrowed || one.support == Interval::UNIT);
        self.given_unit(name).is_some_and(|unit| unit.trim() == "%")
            && inferences.any(|(_, inference)| inference.parameters.iter().any(is_proportion))
    }

    fn given_unit(&self, name: &str) -> Option<&'a str> {
        let (units, language, kin) = (
            &self.analysis.wording.unit,
            self.words.language(),
            &self.outcome.commensurate,
        );
        let shared = || {
            units
                .main(language)
                .or_else(|| kin.iter().find_map(|other| units.get(other, language)))
        };
        units
            .get(name, language)
            .or_else(|| shared().filter(|_| kin.iter().any(|other| other == name)))
    }

    /// A number followed by the unit of `name`, if that has one.
    pub fn with_unit(&self, number: impl ToString, name: &str) -> String {
        self.unit(name).map_or(number.to_string(), |unit| {
            // A unit in Hangul or another wide script is written against its number.
            let is_wide = unit.starts_with(|letter: char| letter.width() == Some(2));
            let space = if is_wide { "" } else { "\u{a0}" };
            format!("{}{space}{unit}", number.to_string())
        })
    }

    /// A label followed by the unit of `name`, for an axis or a table.
    pub fn heading(&self, label: String, name: &str) -> String {
        self.unit(name)
            .map_or(label.clone(), |unit| format!("{label} ({unit})"))
    }

    pub fn parameter_axis(&self, name: &str, range: (f64, f64)) -> Axis {
        axis(
            self.heading(self.parameter_phrase(name), self.unit_key(name)),
            range,
        )
    }

    pub fn column_heading(&self, name: &str) -> String {
        self.heading(self.label(name), name)
    }

    /// Whether the data are plainly lifetimes, and not any waiting times or sizes.
    pub fn has_lives(&self) -> bool {
        self.outcome.setup.has(Role::Censored) || self.outcome.spec.model == "gamma-weibull"
    }

    /// Whether the data were made up from a known curve.
    pub fn has_truth(&self) -> bool {
        self.outcome.spec.teaching.truth.is_some()
    }

    pub fn level(&self) -> String {
        digits::level(self.outcome.results.level)
    }

    /// Digits that follow an sd, or the interval where a heavy tail makes the sd no guide.
    pub fn digits_for(&self, sd: Option<f64>, interval: Interval) -> Digits {
        let spread = sd
            .into_iter()
            .chain([interval.width() / 2.0])
            .filter(|&spread| spread > 0.0)
            .fold(f64::INFINITY, f64::min);
        Digits::new(spread, self.analysis.layout.decimals)
    }

    pub fn digits(&self, estimate: &Estimate) -> Digits {
        self.digits_for(estimate.sd, estimate.interval)
            .within((estimate.support.lower, estimate.support.upper))
    }

    pub fn span(&self, interval: Interval, digits: Digits) -> String {
        say!(
            self.words,
            "span",
            low = digits.show(interval.lower),
            high = digits.show(interval.upper)
        )
    }

    pub fn hdr(&self, estimate: &Estimate) -> String {
        estimate
            .hdr
            .iter()
            .map(|piece| self.span(*piece, self.digits(estimate)))
            .collect::<Vec<_>>()
            .join("; ")
    }

    /// The headings over [`bounds`].
    pub fn bound_headings(&self) -> [String; 2] {
        ["column-lower", "column-upper"].map(|key| say!(self.words, key, level = self.level()))
    }

    /// Puts a group's name, if there is one, in front of `text`.
    pub fn for_group(&self, group: Option<&str>, text: String) -> String {
        match group {
            Some(group) => say!(
                self.words,
                "about",
                subject = self.label(group),
                text = text
            ),
            None => text,
        }
    }

    /// A caption, with a note if the figure rests on only some of the rows.
    pub fn noting_sample(&self, caption: String, is_whole: bool) -> String {
        if is_whole {
            caption
        } else {
            format!("{caption} {}", say!(self.words, "caption-sample"))
        }
    }

    /// A belief as a statistician writes it, such as Beta(9, 15).
    pub fn belief(&self, belief: &Belief) -> String {
        const MOST_NUMBERS: usize = 8;
        if !belief.statements.is_empty() {
            let stated = Vec::from_iter(belief.statements.iter().map(statement)).join(", ");
            return match belief.has_defaults {
                true => say!(self.words, "prior-with-defaults", stated = stated),
                false => stated,
            };
        }
        if belief.family == "population" && belief.name.is_none() {
            let values = belief.values.iter().zip(belief.numbers());
            return Vec::from_iter(
                values.map(|((key, _), value)| format!("{key} = {}", digits::given(value))),
            )
            .join(", ");
        }
        let numbers = belief.numbers();
        let mut shown: Vec<_> = numbers
            .iter()
            .take(MOST_NUMBERS)
            .map(|&number| digits::brief(number).to_string())
            .collect();
        shown.extend((numbers.len() > MOST_NUMBERS).then(|| "…".to_owned()));
        let written = match shown.as_slice() {
            [] => None,
            // An improper prior's hyperparameters would only puzzle.
            _ if belief.name.is_some() && numbers.iter().any(|&number| number <= 0.0) => None,
            [mean, sd] if belief.family == "normal" => Some(format!("Normal({mean}, {sd}²)")),
            _ => Some(format!(
                "{}({})",
                family_title(&belief.family),
                shown.join(", ")
            )),
        };
        let named = belief
            .name
            .as_ref()
            .map(|name| say!(self.words, &format!("prior-{name}")));
        [named, written]
            .into_iter()
            .flatten()
            .reduce(|name, written| format!("{name}, {written}"))
            .unwrap_or_else(|| say!(self.words, "mixture"))
    }
}

/// `NAME ~ DISTRIBUTION`, with its numbers as pages show them.
fn statement(Statement { name, law }: &Statement) -> String {
    match law.parts() {
        _ if matches!(law, Law::Discrete(atoms) if atoms.len() <= 6) => format!("{name} ~ {law}"),
        (family, []) => format!("{name} ~ {family}"),
        (family, numbers) => {
            let numbers = numbers
                .iter()
                .map(|&number| digits::significant(number, 6).trimmed().to_string());
            format!("{name} ~ {family}({})", Vec::from_iter(numbers).join(", "))
        }
    }
}

/// `x^2` as `x²`, in each factor of a weight's name. What a formula has in brackets stays as it was typed.
fn with_raised_power(name: &str) -> String {
    let raised = |factor: &str| {
        let (base, power) = factor.rsplit_once('^')?;
        let digits = power
            .chars()
            .map(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit.to_digit(10)? as usize));
        let power = digits
            .collect::<Option<String>>()
            .filter(|power| !power.is_empty())?;
        Some(format!("{base}{power}"))
    };
    let factors = name
        .split(':')
        .map(|factor| raised(factor).unwrap_or_else(|| factor.to_owned()));
    Vec::from_iter(factors).join(":")
}

/// `normal-inverse-gamma` as `NormalInverseGamma`.
pub fn family_title(family: &str) -> String {
    family
        .split('-')
        .flat_map(|word| {
            word.chars().enumerate().map(|(index, letter)| {
                if index == 0 {
                    letter.to_ascii_uppercase()
                } else {
                    letter
                }
            })
        })
        .collect()
}

pub fn axis(label: String, range: (f64, f64)) -> Axis {
    Axis {
        label,
        range,
        scale: Scale::Linear,
    }
}

pub fn text(text: impl ToString) -> Cell {
    Cell {
        text: text.to_string(),
        value: None,
    }
}

/// A cell for a number that may not exist.
pub fn number<Shown: ToString>(
    value: impl Into<Option<f64>>,
    show: impl FnOnce(f64) -> Shown,
) -> Cell {
    let value = value.into();
    Cell {
        text: value.map_or(NOTHING.to_owned(), |value| show(value).to_string()),
        value,
    }
}

pub fn bounds(interval: Interval, digits: Digits) -> [Cell; 2] {
    [interval.lower, interval.upper].map(|end| number(end, |end| digits.show(end)))
}

pub fn nats(value: f64) -> digits::Shown {
    digits::decimals(value, 2)
}
