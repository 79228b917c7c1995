//! What a model must provide: statistics of its rows, and answers from those statistics.

use conjugate_table::{Kind, Refusal};
use conjugate_world::Result;
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::fit::Fitted;
use crate::pool::Pool;
use crate::rows::{Rows, Sample};

/// Each group's fit or the reason that it has none, and the population if they share one.
pub type FittedGroups = (Vec<Result<Fitted>>, Option<Pool>);

/// How a model takes in rows.
pub trait Summarize {
    type Statistics: Serialize + DeserializeOwned;

    /// How the cells of `y` are read.
    fn y_kind(&self) -> Kind;
    /// Turns rows as they were read into rows as they are modelled.
    fn prepare(&self, _rows: &mut Rows) -> std::result::Result<(), Refusal> {
        Ok(())
    }

    fn empty(&self) -> Result<Self::Statistics>;
    fn add(
        &self,
        statistics: &mut Self::Statistics,
        rows: &Rows,
    ) -> std::result::Result<(), Refusal>;
    fn merge(&self, statistics: &mut Self::Statistics, other: &Self::Statistics) -> Result<()>;
}

/// A model that can answer a study's questions from its statistics.
pub trait Model: Summarize<Statistics: Send + Sync> + Sync {
    /// Completes the groups' statistics and makes them comparable, once all rows are in.
    fn align(&self, _groups: &mut [Self::Statistics]) -> Result<()> {
        Ok(())
    }

    fn fit(&self, statistics: &Self::Statistics, sample: Sample) -> Result<Fitted>;

    /// Each group by itself, unless the groups share a population.
    fn fit_all(&self, groups: &[Self::Statistics], samples: Vec<Sample>) -> Result<FittedGroups> {
        let fit = |group: usize, sample| self.fit(&groups[group], sample);
        Ok((fit_each(samples, &fit), None))
    }

    /// The predictions and the like that each group is asked for.
    fn answers_per_group(&self) -> usize {
        0
    }

    /// Under a proper prior that owes nothing to the data, so that groups can be weighed by it.
    fn ln_evidence(&self, _statistics: &Self::Statistics) -> Option<f64> {
        None
    }

    /// The quantity that the model is about, and those that share its unit.
    fn commensurate(&self, y: &str) -> Vec<String>;
}

/// Fits each group by its position, in parallel. It is not generic, so rayon's code is compiled once.
pub fn fit_each(
    samples: Vec<Sample>,
    fit: &(dyn Fn(usize, Sample) -> Result<Fitted> + Sync),
) -> Vec<Result<Fitted>> {
    // Only the first groups get a grid check, and one thread must not be left with them all.
    let groups = samples.into_par_iter().enumerate().with_max_len(1);
    let one = |(group, sample)| conjugate_world::stop::check().and_then(|()| fit(group, sample));
    groups.map(one).collect()
}
