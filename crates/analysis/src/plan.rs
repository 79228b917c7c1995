//! The options that every model takes, checked once and typed.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use conjugate_distributions::Tail;
use conjugate_study::values::{Best, Mark, Parsed, Settings};
use conjugate_study::{Analysis, Options, keys};
use conjugate_table::{Column, Consumer, Format, Receipt, Survey};
use conjugate_world::{Error, Result, World};

use crate::moments::Moments;
use crate::rows::Role;

/// The value of `--prior` that means no prior was given.
pub const DEFAULT_PRIOR: &str = "default";

pub struct Plan<'a> {
    pub analysis: &'a Analysis,
    pub world: &'a dyn World,
    /// As they were written, so that one may be a list of several names.
    pub columns: BTreeMap<Role, Vec<String>>,
    /// The column that is the opposite of `censored`.
    pub event: Option<String>,
    /// A column, or the word for the rows' own order.
    pub time: Option<String>,
    pub known: Option<Settings>,
    pub prior: Vec<Settings>,
    pub level: f64,
    pub above: Vec<Mark>,
    pub below: Vec<Mark>,
    /// The end at which a group wins.
    pub best: Tail,
    pub control: Option<String>,
    pub pool: bool,
    pub format: Format,
    pub save: Option<PathBuf>,
    pub resume: Vec<PathBuf>,
    pub seed: u64,
    /// Typed summaries. Other typed rows have become a table by now.
    pub moments: Vec<Moments>,
}

impl<'a> Plan<'a> {
    /// `take_own` takes the options that are the model's own. An option that is then left would do
    /// nothing, which is more likely a mistake than a wish.
    pub fn new<Own>(
        analysis: &'a Analysis,
        world: &'a dyn World,
        take_own: impl FnOnce(&mut Options) -> Result<Own>,
    ) -> Result<(Self, Own)> {
        let options = &mut analysis.options.clone();
        let plan = Self {
            analysis,
            world,
            columns: Role::ALL.map(|role| (role, role.take(options))).into(),
            event: options.take(keys::EVENT),
            time: options.take(keys::TIME),
            known: options.take(keys::KNOWN),
            // Only on resuming is there another prior for this word to replace.
            prior: Some(options.take(keys::PRIOR))
                .filter(|priors| priors.iter().map(ToString::to_string).ne([DEFAULT_PRIOR]))
                .unwrap_or_default(),
            level: options.take(keys::LEVEL).unwrap_or(0.95),
            above: options.take(keys::ABOVE),
            below: options.take(keys::BELOW),
            best: match options.take(keys::BEST) {
                None | Some(Best::Highest) => Tail::Upper,
                Some(Best::Lowest) => Tail::Lower,
            },
            control: options.take(keys::CONTROL),
            pool: options.take(keys::POOL),
            format: format(options),
            save: options.take(keys::SAVE),
            resume: options.take(keys::RESUME),
            seed: options.take(keys::SEED).unwrap_or(0),
            moments: (options.take(keys::GIVEN).iter().map(Moments::new))
                .collect::<Parsed<_>>()
                .map_err(|cause| analysis.blame("given", cause))?,
        };
        if plan.has_no_data() && plan.prior.is_empty() {
            return Err(plan.blame(
                "data",
                "there is nothing to fit: name a table or a saved fit to resume, or type the numbers with --given",
            ));
        }
        let own = take_own(options)?;
        match options.names().next() {
            Some(idle) => Err(plan.blame(
                idle,
                format!("{} has no use for this option", analysis.model),
            )),
            None => Ok((plan, own)),
        }
    }

    /// Whether the prior is all that there is to show.
    pub fn has_no_data(&self) -> bool {
        self.analysis.data.is_empty() && self.resume.is_empty() && self.moments.is_empty()
    }

    /// An error about one option, placed at its flag or at its line in the study file.
    pub fn blame(&self, key: &str, cause: impl Display) -> Error {
        self.analysis.blame(key, cause)
    }

    /// Refuses the first of `keys` that was given.
    pub fn refuse(&self, keys: &[&str], cause: &str) -> Result<()> {
        self.analysis.refuse(keys, cause)
    }

    /// What a table's columns hold, `names` first.
    pub fn survey(&self, table: &Path, names: &[String]) -> Result<Survey> {
        conjugate_table::survey(self.world, &self.analysis.path(table), &self.format, names)
    }

    /// Whether a table has a column of this name with something in it. Whatever else is wrong with
    /// the table is reported when it is read.
    pub fn has_column(&self, table: &Path, name: &str) -> bool {
        let survey = self.survey(table, &[name.to_owned()]).unwrap_or_default();
        survey
            .asked
            .iter()
            .flatten()
            .any(|column| column.distinct > 0)
    }

    /// Hands `consume` the rows of a table that the analysis names.
    pub fn read(
        &self,
        table: &Path,
        format: &Format,
        columns: &[Column],
        consume: &mut Consumer<'_>,
    ) -> Result<Receipt> {
        conjugate_table::read(
            self.world,
            &self.analysis.path(table),
            format,
            columns,
            consume,
        )
    }
}

/// Takes the options that say how to read a table.
pub fn format(options: &mut Options) -> Format {
    Format {
        encoding: options.take(keys::ENCODING),
        sheet: options.take(keys::SHEET),
        delimiter: options.take(keys::DELIMITER),
        decimal: options.take(keys::DECIMAL),
        success: options.take(keys::SUCCESS),
        missing: options.take(keys::MISSING),
        date_format: options.take(keys::DATE_FORMAT),
        utc_offset: 0,
        no_header: options.take(keys::NO_HEADER),
        first_line: options.take(keys::FIRST_LINE),
        last_line: options.take(keys::LAST_LINE),
    }
}
