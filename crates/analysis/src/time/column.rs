//! The column that says when each row was measured.

use crate::rows::{Role, Rows};
use crate::setup::Setup;

/// A column that may say when each row was measured.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TimeColumn {
    pub name: String,
    /// Its position among the regression's inputs, if it is one.
    pub input: Option<usize>,
    /// Whether `--time` names it. Otherwise it is the time only if its values look like one.
    pub is_stated: bool,
    /// For dates, the seconds east of UTC at which their days begin.
    pub utc_offset: Option<i32>,
}

impl TimeColumn {
    /// The column of `--time`, or else the single input, or else the only input that holds dates.
    pub fn of(setup: &Setup) -> Option<Self> {
        let (inputs, stated) = (setup.names(Role::X), setup.names(Role::Time).first());
        let dated = Vec::from_iter(inputs.iter().filter(|name| setup.dates.contains(name)));
        let name = match (stated, inputs, &dated[..]) {
            (Some(name), ..) | (None, _, &[name]) => name,
            (None, [only], _) if !setup.labels.contains(only) => only,
            _ => return None,
        };
        let same = |input: &String| input.to_lowercase() == name.to_lowercase();
        let exact = inputs.iter().position(|input| input == name);
        Some(Self {
            name: name.clone(),
            input: exact.or_else(|| inputs.iter().position(same)),
            is_stated: stated.is_some(),
            utc_offset: (setup.dates.contains(name)).then(|| setup.utc_offset.unwrap_or(0)),
        })
    }

    pub fn values<'r>(&self, rows: &'r Rows) -> &'r [f64] {
        let column = match self.input {
            Some(input) => rows.all(Role::X).nth(input),
            None => rows.column(Role::Time),
        };
        column.unwrap_or_default()
    }

    /// The same rows from the earliest to the latest.
    pub fn sorted(&self, rows: &Rows) -> Rows {
        rows.select(rising(self.values(rows)).into_iter())
    }
}

/// The positions of `times` from the earliest to the latest. Equal ones keep their order.
pub fn rising(times: &[f64]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..times.len());
    order.sort_by(|&a, &b| times[a].total_cmp(&times[b]));
    order
}
