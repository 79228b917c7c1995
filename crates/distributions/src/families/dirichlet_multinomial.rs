use serde::Serialize;

use super::known::known_constant;
use crate::belief::Dirichlet;
use crate::check::{length, observed};
use crate::error::Error;
use crate::numeric::special::{ln_factorial_excess, ln_gamma};
use crate::predictive::Predictives;
use crate::template::{ExponentialFamily, MultinomialForm};

/// Rows of counts, one for each category, with unknown shares.
///
/// Dirichlet(α) becomes Dirichlet(α + Σcounts). Each category's count in the next trials is
/// beta-binomial.
///
/// # Example
/// ```
/// use conjugate_distributions::{Dirichlet, DirichletMultinomial, Model};
///
/// let mut poll = Model::new(DirichletMultinomial::new(3)?, Dirichlet::new([1.0; 3])?);
/// poll.observe([52.0, 37.0, 8.0])?;
/// assert_eq!(poll.marginal(0)?.mean(), Some(0.53));
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct DirichletMultinomial {
    categories: usize,
}

known_constant!(DirichletMultinomial {
    categories: categories
});

impl ExponentialFamily for DirichletMultinomial {
    type Datum = Vec<f64>;
    type Form = MultinomialForm;
    const NAME: &'static str = "dirichlet-multinomial";
    const PARAMETER: &'static str = "p";

    fn dimension(&self) -> usize {
        self.categories
    }

    fn check(&self, counts: &Vec<f64>) -> Result<(), Error> {
        length("counts in a row", counts.len(), self.categories)?;
        counts
            .iter()
            .try_for_each(|&count| observed("a count", count).count().map(drop))
    }

    fn statistic(&self, counts: &Vec<f64>) -> Vec<f64> {
        counts.clone()
    }

    fn size(&self, counts: &Vec<f64>) -> f64 {
        counts.iter().sum()
    }

    fn ln_base(&self, counts: &Vec<f64>) -> f64 {
        let repeats: f64 = counts.iter().map(|count| ln_gamma(count + 1.0)).sum();
        ln_gamma(self.size(counts) + 1.0) - repeats
    }

    fn ln_peak(&self, counts: &Vec<f64>) -> f64 {
        let repeats: f64 = counts.iter().map(|&count| ln_factorial_excess(count)).sum();
        ln_factorial_excess(self.size(counts)) - repeats
    }

    fn next_totals(&self, belief: &Dirichlet, next: f64) -> Result<Predictives, Error> {
        MultinomialForm::next_counts(belief, next)
    }
}
