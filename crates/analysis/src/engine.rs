//! A model with its groups' statistics, behind one interface.
//!
//! There are some forty models, each with its own type of statistics. The pass over the rows and the
//! steps after it see only an [`Engine`], so they are compiled once and not once for each model.

use conjugate_table::{Kind, Refusal};
use conjugate_world::{Error, Result};
use serde_json::Value;

use crate::model::{FittedGroups, Model};
use crate::rows::{Rows, Sample};
use crate::saved::damaged;

/// A group is known by its position, in the order in which the groups were added.
pub trait Engine {
    fn y_kind(&self) -> Kind;
    fn prepare(&self, rows: &mut Rows) -> std::result::Result<(), Refusal>;

    fn add_group(&mut self) -> Result<()>;
    fn add_rows(&mut self, group: usize, rows: &Rows) -> std::result::Result<(), Refusal>;
    fn add_saved(&mut self, group: usize, statistics: Value) -> Result<()>;
    fn align(&mut self) -> Result<()>;
    fn to_saved(&self, group: usize) -> Result<Value>;

    fn fit_all(&self, samples: Vec<Sample>) -> Result<FittedGroups>;
    /// For one set of parameters in all groups, against one for each.
    fn ln_bayes_factor_same(&self) -> Option<f64>;
    fn answers_per_group(&self) -> usize;
    fn commensurate(&self, y: &str) -> Vec<String>;
}

/// An engine with no groups yet.
pub fn of(model: &impl Model) -> impl Engine {
    Groups {
        model,
        statistics: Vec::new(),
    }
}

struct Groups<'a, M: Model> {
    model: &'a M,
    statistics: Vec<M::Statistics>,
}

impl<M: Model> Engine for Groups<'_, M> {
    fn y_kind(&self) -> Kind {
        self.model.y_kind()
    }

    fn prepare(&self, rows: &mut Rows) -> std::result::Result<(), Refusal> {
        self.model.prepare(rows)
    }

    fn add_group(&mut self) -> Result<()> {
        self.statistics.push(self.model.empty()?);
        Ok(())
    }

    fn add_rows(&mut self, group: usize, rows: &Rows) -> std::result::Result<(), Refusal> {
        self.model.add(&mut self.statistics[group], rows)
    }

    fn add_saved(&mut self, group: usize, statistics: Value) -> Result<()> {
        let saved = serde_json::from_value(statistics).map_err(damaged)?;
        self.model.merge(&mut self.statistics[group], &saved)
    }

    fn align(&mut self) -> Result<()> {
        self.model.align(&mut self.statistics)
    }

    fn to_saved(&self, group: usize) -> Result<Value> {
        serde_json::to_value(&self.statistics[group]).map_err(Error::data)
    }

    fn fit_all(&self, samples: Vec<Sample>) -> Result<FittedGroups> {
        self.model.fit_all(&self.statistics, samples)
    }

    fn ln_bayes_factor_same(&self) -> Option<f64> {
        self.statistics.get(1)?;
        let (mut together, mut apart) = (self.model.empty().ok()?, 0.0);
        for statistics in &self.statistics {
            apart += self.model.ln_evidence(statistics)?;
            self.model.merge(&mut together, statistics).ok()?;
        }
        Some(self.model.ln_evidence(&together)? - apart)
    }

    fn answers_per_group(&self) -> usize {
        self.model.answers_per_group()
    }

    fn commensurate(&self, y: &str) -> Vec<String> {
        self.model.commensurate(y)
    }
}
