//! `--select`: which terms matter.

use conjugate_blr::{Basis, Selection, Term};
use conjugate_formula::Coding;
use conjugate_spec::Field;
use conjugate_world::Result;

use super::prior::{Assumptions, Weights};
use crate::plan::Plan;
use crate::results;

/// How many of the most probable subsets are listed.
const LISTED: usize = 5;

/// An averaged prediction visits every subset, so this is the most predictions times subsets.
const MOST_VISITS: usize = 1 << 25;

/// The terms to choose among, each with its name.
#[derive(Clone)]
pub struct Terms(pub Vec<(String, Term)>);

impl Terms {
    /// Each power of a polynomial, which needs the one below it; or else all of an input's functions.
    pub fn of_basis(basis: &Basis, inputs: &[String], is_polynomial: bool) -> Self {
        let first = usize::from(basis.has_intercept());
        Self(if is_polynomial {
            let names = basis.feature_names().into_iter().skip(first).enumerate();
            let term =
                |index: usize| Term::new([first + index]).needing(index.checked_sub(inputs.len()));
            names.map(|(index, name)| (name, term(index))).collect()
        } else {
            let term = |input| Term::new((first + input..basis.features()).step_by(inputs.len()));
            inputs
                .iter()
                .enumerate()
                .map(|(input, name)| (name.clone(), term(input)))
                .collect()
        })
    }

    /// A formula's terms. An interaction needs each term that is a part of it. A term that lacks a
    /// baseline's column needs the term that makes up for it, or else the baseline would matter.
    pub fn of_coding(coding: &Coding) -> Self {
        let (formula, first) = (
            coding.formula(),
            usize::from(coding.formula().has_intercept()),
        );
        let term = |(index, own): (usize, &conjugate_formula::Term)| {
            let features = coding
                .features()
                .iter()
                .zip(first..)
                .filter(|(feature, _)| feature.term() == index);
            let parts = (0..index).filter(|&earlier| formula.terms()[earlier].is_subset(own));
            let factors = own
                .iter()
                .filter(|&&part| formula.components()[part].factor().is_some());
            let margins = factors.map(|&part| own - &conjugate_formula::Term::from([part]));
            let margins = margins.filter(|margin| !margin.is_empty() || !formula.has_intercept());
            let parts = parts.chain(margins.filter_map(|margin| formula.spanning(&margin, index)));
            (
                formula.term_name(own),
                Term::new(features.map(|(_, position)| position)).needing(parts),
            )
        };
        Self(formula.terms().iter().enumerate().map(term).collect())
    }

    /// Refuses what cannot be weighed, before any row is read.
    pub fn check(
        &self,
        plan: &Plan<'_>,
        assumptions: &Assumptions,
        predictions: usize,
    ) -> Result<()> {
        let (count, most) = (self.0.len(), Selection::MAX_TERMS);
        let cause = if count > most {
            format!(
                "there are {count} terms, and the subsets of at most {most} can be weighed; \
                 drop some, or shrink them all with {} hierarchical",
                plan.name(Field::Prior)
            )
        } else if count == 0 {
            "there are no terms to choose among".to_owned()
        } else if !matches!(assumptions.weights, Weights::Flat | Weights::Zellner { .. }) {
            "subsets are weighed under the default prior or under g=".to_owned()
        } else if predictions > MOST_VISITS >> count {
            let most = MOST_VISITS >> count;
            format!(
                "each prediction averages over every subset, so with {count} terms the limit is {most} predictions"
            )
        } else {
            return Ok(());
        };
        Err(plan.blame(Field::Select, cause))
    }

    pub fn results(&self, selection: &Selection) -> results::Selection {
        let name = |term: usize| self.0[term].0.clone();
        let terms = selection.inclusion().iter().enumerate();
        let subsets = selection
            .best(LISTED)
            .into_iter()
            .map(|subset| results::Subset {
                terms: subset.terms.into_iter().map(name).collect(),
                ln_bayes_factor: subset.ln_bayes_factor,
                probability: subset.probability,
            });
        results::Selection {
            terms: terms
                .map(|(term, &probability)| results::Term {
                    name: name(term),
                    probability,
                })
                .collect(),
            subsets_weighed: selection.subsets(),
            subsets: subsets.collect(),
        }
    }
}
