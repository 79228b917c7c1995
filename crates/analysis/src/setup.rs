//! What the statistics of a fit depend on, and so what two fits must share to be combined.

use std::collections::BTreeMap;

use conjugate_spec::Field;
use conjugate_spec::values::{self, BasisKind, InputValue, NoiseKind, Parsed};
use conjugate_table::{Column, Format, Kind};
use conjugate_world::Result;
use serde::{Deserialize, Serialize};

use crate::plan::Plan;
use crate::rows::Role;

/// The value of `--time` that means the rows' own order.
pub const TIME_BY_ROW: &str = "row";
/// The separator that keeps every cell whole.
pub const NO_SPLIT: &str = "none";
/// The models that have noise in time, or a check for it.
pub const TIMED_MODELS: [&str; 3] = ["regression", "normal", "log-normal"];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    pub model: String,
    pub known: BTreeMap<String, f64>,
    pub columns: BTreeMap<Role, Vec<String>>,
    /// Set for a regression.
    pub features: Option<Features>,
    /// Whether the column for `censored` says the opposite.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_events: bool,
    /// Under `--split`, where a cell of `y` is a list of labels.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_lists: bool,
    /// The label that means yes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub success: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub noise: Option<NoiseKind>,
    /// With every `.` written out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub formula: Option<String>,
    /// The columns that hold dates.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dates: Vec<String>,
    /// The zone of the first date that names one, in seconds east of UTC. Dates are shown in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub utc_offset: Option<i32>,
    /// The inputs that hold labels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    /// Whether a factor's labels are in the order of their bytes, and not a dictionary's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sorts_by_bytes: bool,
    /// The inputs whose kind rests on the first rows alone, so that the later rows must bear it out.
    #[serde(skip)]
    pub(crate) presumed: BTreeMap<String, Kind>,
    /// Under `--pool` without `--group`. The groups are then named by their rows' numbers.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rows_are_groups: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Features {
    pub basis: BasisKind,
    /// The lowest and the highest.
    pub degrees: (usize, usize),
    pub center: f64,
    pub scale: f64,
    pub intercept: bool,
    /// One for each input, for every basis but the polynomial.
    pub ranges: Vec<(f64, f64)>,
}

impl Features {
    pub fn is_polynomial(&self) -> bool {
        self.basis == BasisKind::Polynomial
    }
}

impl Default for Features {
    fn default() -> Self {
        Self {
            basis: BasisKind::Polynomial,
            degrees: (1, 1),
            center: 0.0,
            scale: 1.0,
            intercept: true,
            ranges: Vec::new(),
        }
    }
}

/// What a model takes.
#[derive(Debug, Clone, Copy)]
pub struct Signature {
    pub required: &'static [Role],
    /// Besides weight and group, which every model takes.
    pub optional: &'static [Role],
    pub several_y: bool,
    /// Whether its shape is learned where it is not among the constants.
    pub learns_shape: bool,
    pub constants: &'static [&'static str],
}

impl Signature {
    pub fn optional(&self) -> impl Iterator<Item = Role> {
        self.optional
            .iter()
            .copied()
            .chain([Role::Weight, Role::Group])
    }
}

impl Setup {
    /// What the options say, with `saved`'s settings wherever they are silent.
    pub fn new(plan: &Plan<'_>, signature: &Signature, saved: Option<&Self>) -> Result<Self> {
        // A column that comes from the saved fit is read as it was then.
        let inherited = saved.filter(|_| {
            plan.spec.columns.event.is_none()
                && [Role::Y, Role::Censored]
                    .iter()
                    .all(|role| plan.columns(*role).is_empty())
                || plan.tables.is_empty()
        });
        let keeps_censoring = saved.filter(|_| plan.columns(Role::Censored).is_empty());
        let mut setup = Self {
            model: plan.spec.model.clone(),
            has_events: plan.spec.columns.event.is_some()
                || keeps_censoring.is_some_and(|saved| saved.has_events),
            success: plan
                .format
                .success
                .clone()
                .or(inherited.and_then(|saved| saved.success.clone())),
            known: known(plan, signature, saved)?,
            columns: columns(plan, signature, saved)?,
            features: None,
            has_lists: false,
            noise: None,
            formula: None,
            dates: saved.map_or(Vec::new(), |saved| saved.dates.clone()),
            utc_offset: saved.and_then(|saved| saved.utc_offset),
            labels: saved.map_or(Vec::new(), |saved| saved.labels.clone()),
            sorts_by_bytes: false,
            presumed: BTreeMap::new(),
            rows_are_groups: false,
        };
        if let Some(time) = plan
            .spec
            .columns
            .time
            .as_ref()
            .filter(|time| *time != TIME_BY_ROW)
        {
            setup.columns.insert(Role::Time, vec![time.clone()]);
        }
        setup.rows_are_groups = plan.spec.assumptions.pool && !setup.has(Role::Group);
        Ok(setup)
    }

    pub fn names(&self, role: Role) -> &[String] {
        self.columns.get(&role).map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, role: Role) -> bool {
        self.columns.contains_key(&role) || role == Role::Group && self.rows_are_groups
    }

    /// Whether it is a logistic regression whose response is yes or no.
    pub fn has_outcomes(&self) -> bool {
        self.model == "logistic" && !self.has(Role::Trials)
    }

    /// A regression's inputs, each with what it holds.
    pub fn inputs(&self) -> Vec<Column> {
        let column = |name: &String| Column {
            name: name.clone(),
            kind: self.input_kind(name),
        };
        self.names(Role::X).iter().map(column).collect()
    }

    /// Every column with the way to read it, in the order of [`Setup::roles`].
    pub(crate) fn columns_to_read(&self, y_kind: Kind) -> Vec<Column> {
        let column = |role, name: &String| Column {
            name: name.clone(),
            kind: match role {
                Role::X if self.presumed.contains_key(name) => self.presumed[name],
                Role::X | Role::Time => self.input_kind(name),
                Role::Y if self.dates.contains(name) => Kind::Date,
                Role::Y => y_kind,
                Role::Censored => Kind::Outcome,
                Role::Trials | Role::Weight => Kind::Count,
                Role::Group | Role::Cluster => Kind::Label,
                Role::Exposure | Role::Sigma | Role::Precision => Kind::Number,
            },
        };
        let columns = self.columns.iter();
        columns
            .flat_map(|(&role, names)| names.iter().map(move |name| column(role, name)))
            .collect()
    }

    /// The `given` reading options, with what the first table or the saved fit has settled.
    pub(crate) fn format(&self, given: &Format) -> Format {
        Format {
            success: self.success.clone(),
            utc_offset: self.utc_offset.unwrap_or(0),
            ..given.clone()
        }
    }

    /// A typed value of an input. For dates, a plain number counts the days since 1970.
    pub(crate) fn input_value(
        &self,
        plan: &Plan<'_>,
        InputValue(text): &InputValue,
    ) -> Parsed<f64> {
        let has_dates = (self.names(Role::X).iter()).any(|name| self.dates.contains(name));
        let date = conjugate_table::read_date(text, &self.format(&plan.format));
        date.filter(|_| has_dates)
            .map_or_else(|| values::finite(text), Ok)
    }

    fn input_kind(&self, name: &String) -> Kind {
        match (self.labels.contains(name), self.dates.contains(name)) {
            (true, _) => Kind::Label,
            (false, true) => Kind::Date,
            (false, false) => Kind::Number,
        }
    }

    /// One role for each column, in the order that the columns are read.
    pub fn roles(&self) -> Vec<Role> {
        self.columns
            .iter()
            .flat_map(|(&role, names)| std::iter::repeat_n(role, names.len()))
            .chain(self.rows_are_groups.then_some(Role::Group))
            .collect()
    }

    /// The first setting that keeps statistics made under `saved` from joining these.
    pub fn conflict(&self, plan: &Plan<'_>, saved: &Self) -> Option<String> {
        let mut pairs = self.identity(plan).into_iter().zip(saved.identity(plan));
        let ((setting, now), (_, then)) = pairs.find(|((_, now), (_, then))| now != then)?;
        Some(format!(
            "it was saved with {setting} {then}, so it cannot be resumed with {now}"
        ))
    }

    /// What orders a series, unless that is the default.
    fn time_name(&self) -> String {
        let stated = self.names(Role::Time).first();
        let is_default = |name: &&String| self.names(Role::X) == std::slice::from_ref(*name);
        match stated.filter(|name| self.noise == Some(NoiseKind::Ar1) && !is_default(name)) {
            Some(name) => name.to_lowercase(),
            None => "by default".to_owned(),
        }
    }

    fn identity(&self, plan: &Plan<'_>) -> Vec<(String, String)> {
        let list = |items: Vec<String>| {
            if items.is_empty() {
                "none".to_owned()
            } else {
                items.join(",")
            }
        };
        let presence = |role| if self.has(role) { "a column" } else { "none" }.to_owned();
        let mut settings = vec![
            ("model".to_owned(), self.model.clone()),
            (
                plan.name(Field::Known),
                list(
                    self.known
                        .iter()
                        .map(|(key, value)| format!("{key}={value}"))
                        .collect(),
                ),
            ),
            (
                plan.name(Field::Formula),
                list(Vec::from_iter(self.formula.clone())),
            ),
            (plan.name(Field::X), list(self.names(Role::X).to_vec())),
            (plan.name(Field::Sigma), presence(Role::Sigma)),
            (plan.name(Field::Precision), presence(Role::Precision)),
            (
                plan.name(Field::Noise),
                self.noise.map_or("none", NoiseKind::name).to_owned(),
            ),
            (
                plan.name(Field::Group),
                if self.rows_are_groups {
                    format!("each row, by {}", plan.name(Field::Pool))
                } else {
                    presence(Role::Group)
                },
            ),
            // A single y may be headed differently in another file, but categories are told apart by name.
            (
                plan.name(Field::Y),
                if self.names(Role::Y).len() > 1 {
                    list(self.names(Role::Y).to_vec())
                } else {
                    "one column".to_owned()
                },
            ),
            (
                plan.name(Field::Split),
                if self.has_lists {
                    "a separator"
                } else {
                    "none"
                }
                .to_owned(),
            ),
            (plan.name(Field::Time), self.time_name()),
            ("features".to_owned(), self.features.is_some().to_string()),
        ];
        if let Some(features) = &self.features {
            // Lower polynomials are nested in the highest. Other bases are fitted once for each size.
            let (low, high) = features.degrees;
            let degrees = if features.basis == BasisKind::Polynomial || low == high {
                high.to_string()
            } else {
                format!("{low}..{high}")
            };
            settings.extend([
                (plan.name(Field::Basis), features.basis.name().to_owned()),
                (plan.name(Field::Degree), degrees),
                (plan.name(Field::Center), features.center.to_string()),
                (plan.name(Field::Scale), features.scale.to_string()),
                (
                    plan.name(Field::NoIntercept),
                    (!features.intercept).to_string(),
                ),
                (
                    plan.name(Field::Range),
                    list(
                        features
                            .ranges
                            .iter()
                            .map(|(low, high)| format!("{low}..{high}"))
                            .collect(),
                    ),
                ),
            ]);
        }
        settings
    }
}

pub fn is_response(name: &str) -> String {
    format!("`{name}` is the response, so it cannot also explain it")
}

fn known(
    plan: &Plan<'_>,
    signature: &Signature,
    saved: Option<&Setup>,
) -> Result<BTreeMap<String, f64>> {
    let Some(given) = &plan.spec.assumptions.known else {
        return Ok(saved.map(|saved| saved.known.clone()).unwrap_or_default());
    };
    if let Some(key) = given
        .name
        .as_deref()
        .into_iter()
        .chain(given.keys())
        .find(|key| !signature.constants.contains(key) || given.list(key).is_none())
    {
        let constants: Vec<_> = signature
            .constants
            .iter()
            .map(|constant| format!("{constant}=VALUE"))
            .collect();
        let takes = if constants.is_empty() {
            "no constant".to_owned()
        } else {
            constants.join(", ")
        };
        return Err(plan.blame(
            Field::Known,
            format!("cannot use `{key}`; {} takes {takes}", plan.spec.model),
        ));
    }
    given
        .keys()
        .map(|key| {
            Ok((
                key.to_owned(),
                given
                    .number(key)
                    .map_err(|cause| plan.blame(Field::Known, cause))?,
            ))
        })
        .collect()
}

fn columns(
    plan: &Plan<'_>,
    signature: &Signature,
    saved: Option<&Setup>,
) -> Result<BTreeMap<Role, Vec<String>>> {
    let given_y = plan.columns(Role::Y);
    let has_formula = plan.spec.has(Field::Formula)
        || given_y.is_empty() && saved.is_some_and(|saved| saved.formula.is_some());
    let mut columns = BTreeMap::new();
    for role in Role::ALL {
        let mut names = match (role, plan.columns(role), &plan.spec.columns.event) {
            // A model that needs several responses takes a lone name for their list.
            (Role::Y, [list], _) if signature.several_y => values::names(list),
            (Role::Censored, _, Some(event)) => vec![event.clone()],
            (_, names, _) => names.to_vec(),
        };
        // New data that name their own y also say for themselves whether they have these columns.
        let is_per_file = matches!(role, Role::Exposure | Role::Censored | Role::Weight)
            && !given_y.is_empty()
            && !plan.tables.is_empty();
        let stored = saved.map_or(&[][..], |saved| saved.names(role));
        if names.is_empty() && !is_per_file
            || names.join(",").to_lowercase() == stored.join(",").to_lowercase()
        {
            names = stored.to_vec();
        }

        let (required, model) = (signature.required.contains(&role), &plan.spec.model);
        let fault = match names.len() {
            // The formula names these, once it has been read.
            _ if has_formula && matches!(role, Role::Y | Role::X) => None,
            0 if required => Some(match (model.as_str(), role) {
                ("poisson", Role::X) => "poisson needs this column; the model for a single rate is gamma-poisson".to_owned(),
                ("logistic", Role::X) => "logistic needs this column; the model for a single proportion is beta-bernoulli or beta-binomial".to_owned(),
                _ => format!("{model} needs this column"),
            }),
            0 => continue,
            _ if !required && !signature.optional().any(|optional| optional == role) => {
                Some(format!("{model} has no use for this column"))
            }
            1 if role == Role::Y && signature.several_y => Some(format!(
                "{model} needs a column for each of two or more categories"
            )),
            2.. if role == Role::Y && !signature.several_y => {
                Some(format!("{model} takes one column"))
            }
            _ => None,
        };
        if let Some(fault) = fault {
            let is_event = role == Role::Censored && plan.spec.columns.event.is_some();
            return Err(plan.blame(if is_event { Field::Event } else { role.field() }, fault));
        }
        columns.insert(role, names);
    }
    for role in [Role::X, Role::Trials, Role::Group] {
        let is_y = |name: &&String| columns.get(&Role::Y).is_some_and(|y| y.contains(name));
        let given = columns
            .get(&role)
            .filter(|_| !has_formula || role != Role::X);
        if let Some(name) = given.into_iter().flatten().find(is_y) {
            return Err(plan.blame(role.field(), is_response(name)));
        }
    }
    Ok(columns)
}
