//! What is assumed and what is asked.

use std::ffi::OsString;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use conjugate_spec::values::{Derivation, InputValue, Mark, NoiseKind, Settings, shortest};
use conjugate_spec::{Field, Spelling};
use conjugate_study::{Count, Options, Study, keys, shell_line};

use crate::error::{Error, Result};

/// A model and its questions. It holds no data, so one spec can be fitted to many tables.
///
/// The methods set what is most often needed, and [`option`](Self::option) sets anything else. Whether
/// the parts make sense together is checked by [`fit`](crate::fit()).
///
/// # Example
/// ```
/// use conjugate::Spec;
///
/// let spec = Spec::new("beta-binomial").y("defects").trials("inspected").group("line");
/// let spec = spec.prior([("a", 1.0), ("b", 40.0)]).above("p", 0.02);
/// assert_eq!(
///     spec.command("lines.csv").unwrap(),
///     "report fit beta-binomial lines.csv --y defects --trials inspected --group line \
///      --prior a=1,b=40 --above p=0.02"
/// );
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Spec {
    stated: conjugate_spec::Spec,
    /// The title, labels, units and figures of its page.
    wording: Options,
}

/// A kind of noise that a regression learns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Noise {
    /// It grows with the single input, as a calibration's often does.
    Growing,
    /// It carries over from one time to the next.
    Ar1,
    /// Rows vary more than their known errors, or than counts and proportions would by themselves.
    Extra,
    /// It is Student's t with four degrees of freedom, so that outliers count for little.
    Heavy,
}

impl Spec {
    /// The model of this name, such as `normal`, `gamma-poisson` or `regression`.
    pub fn new(model: impl Into<String>) -> Self {
        Self {
            stated: conjugate_spec::Spec::new(model),
            wording: Options::default(),
        }
    }

    /// A linear regression in R's notation, such as `log(yield) ~ soil + water`.
    pub fn regression(formula: impl Into<String>) -> Self {
        Self::new("regression").changed(|spec| spec.columns.formula = Some(formula.into()))
    }

    /// Adds a column of observations. Only `dirichlet-multinomial` takes more than one.
    #[must_use]
    pub fn y(self, column: impl Into<String>) -> Self {
        self.changed(|spec| spec.columns.y.push(column.into()))
    }

    /// Adds an input to a regression that has no formula.
    #[must_use]
    pub fn x(self, column: impl Into<String>) -> Self {
        self.changed(|spec| spec.columns.x.push(column.into()))
    }

    /// The number of trials behind each count of successes.
    #[must_use]
    pub fn trials(self, column: impl Into<String>) -> Self {
        self.changed(|spec| spec.columns.trials = Some(column.into()))
    }

    /// The time, area or other exposure behind each count.
    #[must_use]
    pub fn exposure(self, column: impl Into<String>) -> Self {
        self.changed(|spec| spec.columns.exposure = Some(column.into()))
    }

    /// The column that says yes where the true value is known only to exceed the one given.
    #[must_use]
    pub fn censored(self, column: impl Into<String>) -> Self {
        self.changed(|spec| spec.columns.censored = Some(column.into()))
    }

    /// Each row's known noise sd.
    #[must_use]
    pub fn sigma(self, column: impl Into<String>) -> Self {
        self.changed(|spec| spec.columns.sigma = Some(column.into()))
    }

    /// A frequency, where 3 stands for three copies of the row.
    #[must_use]
    pub fn weight(self, column: impl Into<String>) -> Self {
        self.changed(|spec| spec.columns.weight = Some(column.into()))
    }

    /// Fits each of this column's labels on its own, and compares them.
    #[must_use]
    pub fn group(self, column: impl Into<String>) -> Self {
        self.changed(|spec| spec.columns.group = Some(column.into()))
    }

    /// What orders the rows, for [`Noise::Ar1`] and its check.
    #[must_use]
    pub fn time(self, column: impl Into<String>) -> Self {
        self.changed(|spec| spec.columns.time = Some(column.into()))
    }

    /// The degrees of the polynomial in the [inputs](Self::x). More than one are compared by their evidence.
    #[must_use]
    pub fn degrees(self, degrees: RangeInclusive<usize>) -> Self {
        self.changed(|spec| spec.terms.degree = Some(degrees))
    }

    /// Weighs every subset of a regression's terms.
    #[must_use]
    pub fn select(self) -> Self {
        self.changed(|spec| spec.terms.select = true)
    }

    /// The prior with these hyperparameters. Called again, it adds a component to a mixture, and each
    /// then needs a `weight`.
    #[must_use]
    pub fn prior<'a>(self, hyperparameters: impl IntoIterator<Item = (&'a str, f64)>) -> Self {
        self.changed(|spec| spec.assumptions.prior.keyed.push(settings(hyperparameters)))
    }

    /// The likelihood's constant, such as a known `sigma` or `shape`.
    #[must_use]
    pub fn known(self, name: &str, value: f64) -> Self {
        self.changed(|spec| spec.assumptions.known = Some(settings([(name, value)])))
    }

    /// Draws the groups from one population, which is learned too.
    #[must_use]
    pub fn pool(self) -> Self {
        self.changed(|spec| spec.assumptions.pool = true)
    }

    /// Answers with this very model. Otherwise, if it fails a check, a model that asks the same question
    /// without that fault gives the answer, and the results say so under `repair`.
    #[must_use]
    pub fn as_stated(self) -> Self {
        self.changed(|spec| spec.assumptions.as_stated = true)
    }

    /// Learns this kind of noise.
    #[must_use]
    pub fn noise(self, noise: Noise) -> Self {
        self.changed(|spec| {
            spec.assumptions.noise = Some(match noise {
                Noise::Growing => NoiseKind::Growing,
                Noise::Ar1 => NoiseKind::Ar1,
                Noise::Extra => NoiseKind::Extra,
                Noise::Heavy => NoiseKind::Heavy,
            })
        })
    }

    /// Uses only the rows for which `condition` holds, such as `task == "STANDARD" & ct < 40`.
    #[must_use]
    pub fn filter(self, condition: impl Into<String>) -> Self {
        self.changed(|spec| spec.reading.filter = Some(condition.into()))
    }

    /// Compares the labels of one of a regression's factors by their marginal means.
    #[must_use]
    pub fn compare(self, factor: impl Into<String>) -> Self {
        self.changed(|spec| spec.questions.compare = Some(factor.into()))
    }

    /// The mass of every interval in the results, which is otherwise 0.95.
    #[must_use]
    pub fn level(self, level: f64) -> Self {
        self.changed(|spec| spec.questions.level = Some(level))
    }

    /// Asks for the probability that a parameter or a derived quantity exceeds `limit`.
    #[must_use]
    pub fn above(self, name: impl Into<String>, limit: f64) -> Self {
        self.changed(|spec| {
            spec.questions.above.push(Mark {
                parameter: Some(name.into()),
                value: limit,
            })
        })
    }

    /// Asks for the probability that it is under `limit`.
    #[must_use]
    pub fn below(self, name: impl Into<String>, limit: f64) -> Self {
        self.changed(|spec| {
            spec.questions.below.push(Mark {
                parameter: Some(name.into()),
                value: limit,
            })
        })
    }

    /// Asks for a quantity that is computed from the parameters, such as `-intercept / dose`. Backticks
    /// go round a name with signs in it.
    #[must_use]
    pub fn derive(self, name: impl Into<String>, expression: impl Into<String>) -> Self {
        self.changed(|spec| {
            spec.questions.derive.push(Derivation {
                name: name.into(),
                expression: expression.into(),
            })
        })
    }

    /// Asks for a forecast of so many trials, units of exposure or observations.
    #[must_use]
    pub fn next(self, size: f64) -> Self {
        self.changed(|spec| spec.questions.next = Some(size))
    }

    /// Asks for a prediction at this value of a single input.
    #[must_use]
    pub fn predict_at(self, x: f64) -> Self {
        self.changed(|spec| spec.questions.predict_at.push(InputValue(shortest(x))))
    }

    /// Asks for the input behind this reading.
    #[must_use]
    pub fn invert(self, y: f64) -> Self {
        self.changed(|spec| spec.questions.invert.push(y))
    }

    /// The seed of draws, of simulations and of a large table's sample, which is otherwise 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        self.changed(|spec| spec.teaching.seed = Some(seed))
    }

    /// Gives any option of `report fit` the text that its flag would get, in place of what it had. An option
    /// that may be repeated gains one more value instead. A switch takes `""`.
    ///
    /// # Example
    /// ```
    /// use conjugate::Spec;
    ///
    /// let spec = Spec::new("normal").y("mass").option("sheet", "March")?.option("unit", "g")?;
    /// assert!(spec.option("level", "high").is_err());
    /// # Ok::<(), conjugate::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such option, or it cannot take this text. The options that say where the command
    /// writes, such as `out`, are none of a spec's.
    pub fn option(mut self, name: &str, text: &str) -> Result<Self> {
        let mut flags = keys::ANALYSIS.iter().chain(keys::WORDING);
        let flag = flags.find(|flag| flag.name == name);
        let flag = flag.ok_or_else(|| Error::of_spec(format!("there is no option `{name}`")))?;
        let invalid = |cause: String| Error::new(InCode.blame(name, &cause));
        if flag.count == Count::Switch && !text.is_empty() {
            return Err(invalid("this is a switch, so it takes no value".to_owned()));
        }
        let mut new = Options::default();
        new.set(flag, vec![text.into()]).map_err(invalid)?;
        let mut values: Vec<OsString> = match (flag.count, flag.field) {
            (Count::One | Count::Switch, _) => Vec::new(),
            (_, Some(field)) => self.stated.written(field),
            (_, None) => self.wording.written(flag).to_vec(),
        };
        values.extend_from_slice(new.written(flag));
        match flag.field {
            Some(field) => self.stated.set(field, &values),
            None => self.wording.set(flag, values),
        }
        .map_err(invalid)?;
        Ok(self)
    }

    /// The line for a POSIX shell that fits this spec to `table`. `None` if the table's path is not UTF-8.
    pub fn command(&self, table: impl Into<PathBuf>) -> Option<String> {
        self.command_for(vec![table.into()])
    }

    fn command_for(&self, tables: Vec<PathBuf>) -> Option<String> {
        let mut words =
            self.study_with(tables, String::new()).analyses[0].arguments(&self.stated)?;
        for flag in keys::all() {
            let values = self.wording.written(flag).iter();
            words.extend(flag.words(&Vec::from_iter(
                values.map(|value| value.to_string_lossy().into_owned()),
            )));
        }
        Some(shell_line(
            ["report"]
                .into_iter()
                .chain(words.iter().map(String::as_str)),
        ))
    }

    /// The study of this one analysis. Its page shows a command, in which no private folder may stand.
    pub(crate) fn study(&self, tables: Vec<PathBuf>) -> Study {
        let mut public = self.clone();
        public.stated.storage.save = None;
        public.stated.hide_folders();
        let command = public.command_for(
            tables
                .iter()
                .map(|path| conjugate_spec::public_path(path))
                .collect(),
        );
        self.study_with(
            tables,
            command.map_or(String::new(), |command| command + " --out page"),
        )
    }

    fn study_with(&self, tables: Vec<PathBuf>, command: String) -> Study {
        Study::of_spec(self.stated.clone(), tables, &self.wording, command)
    }

    /// A remedy has no wording, since its parameters and figures may be others.
    pub(crate) fn of_remedy(stated: conjugate_spec::Spec) -> Self {
        Self {
            stated,
            wording: Options::default(),
        }
    }

    fn changed(mut self, change: impl FnOnce(&mut conjugate_spec::Spec)) -> Self {
        change(&mut self.stated);
        self
    }
}

fn settings<'a>(numbers: impl IntoIterator<Item = (&'a str, f64)>) -> Settings {
    let values = numbers
        .into_iter()
        .map(|(key, value)| (key.to_lowercase(), vec![value]));
    Settings {
        name: None,
        values: values.collect(),
    }
}

/// How errors speak of a spec that was written in Rust.
pub(crate) struct InCode;

impl Spelling for InCode {
    fn name(&self, field: Field) -> String {
        format!("`{}`", field.name())
    }

    fn blame(&self, key: &str, cause: &dyn Display) -> conjugate_world::Error {
        conjugate_world::Error::usage(cause).at(key)
    }
}
