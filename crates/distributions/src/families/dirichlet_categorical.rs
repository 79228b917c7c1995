use serde::Serialize;

use super::known::known_constant;
use crate::belief::Dirichlet;
use crate::check::observed;
use crate::error::Error;
use crate::predictive::Predictives;
use crate::stats::CategoryStats;
use crate::template::{ExponentialFamily, MultinomialForm};

/// Draws of one category each, numbered from 0, with unknown shares.
///
/// Dirichlet(α) becomes Dirichlet(α + counts). Each category's count in the next draws is
/// beta-binomial.
///
/// # Example
/// ```
/// use conjugate_distributions::{Dirichlet, DirichletCategorical, Model};
///
/// let mut votes = Model::new(DirichletCategorical::new(3)?, Dirichlet::new([1.0; 3])?);
/// votes.observe_all([0_usize, 2, 2])?;
/// assert_eq!(votes.posterior()?.alpha(), [2.0, 1.0, 3.0]);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct DirichletCategorical {
    categories: usize,
}

known_constant!(DirichletCategorical {
    categories: categories
});

impl ExponentialFamily for DirichletCategorical {
    type Datum = usize;
    type Form = MultinomialForm;
    const NAME: &'static str = "dirichlet-categorical";
    const PARAMETER: &'static str = "p";

    fn dimension(&self) -> usize {
        self.categories
    }

    fn check(&self, &category: &usize) -> Result<(), Error> {
        if category >= self.categories {
            let requirement = format!("below {}", self.categories);
            return Err(observed("a category", category as f64).refuse(&requirement));
        }
        Ok(())
    }

    fn statistic(&self, &category: &usize) -> Vec<f64> {
        (0..self.categories)
            .map(|other| f64::from(other == category))
            .collect()
    }

    fn ln_base(&self, _: &usize) -> f64 {
        0.0
    }

    fn next_totals(&self, belief: &Dirichlet, next: f64) -> Result<Predictives, Error> {
        MultinomialForm::next_counts(belief, next)
    }

    fn accumulate(
        &self,
        stats: &mut CategoryStats,
        &category: &usize,
        weight: f64,
    ) -> Result<(), Error> {
        stats.tally(category, self.categories, weight)
    }
}
