//! A mixed model's random terms, and the groups that rows belong to in each.

use std::sync::Arc;

use conjugate_blr::ndarray::Array2;
use conjugate_blr::{Groups, MixedSummary, RandomTerm};
use conjugate_formula::Formula;
use conjugate_table::Refusal;

use super::rows::{refusal, undefined, with_inputs};
use crate::results::{Spread, Varying};
use crate::rows::{Role, Rows};

/// The factor of the term that extra noise adds, in which each row is a group.
const ROW: &str = "row";

#[derive(Clone)]
pub struct Grouping {
    formula: Arc<Formula>,
    /// Whether a term for the rows follows the formula's.
    pub has_row_term: bool,
}

impl Grouping {
    /// `None` if the model has no random term.
    pub fn of(formula: &Arc<Formula>, has_row_term: bool) -> Option<Self> {
        (has_row_term || !formula.random_terms().is_empty()).then(|| Self {
            formula: Arc::clone(formula),
            has_row_term,
        })
    }

    /// The terms that the formula states.
    pub fn stated(&self) -> &[conjugate_formula::RandomTerm] {
        self.formula.random_terms()
    }

    /// Every term, as the library takes it.
    pub fn terms(&self) -> Vec<RandomTerm> {
        let stated = self.stated().iter().map(|stated| {
            let names = stated.slopes().iter().map(|slope| slope.name());
            let mut term = names.fold(RandomTerm::new(stated.name()), RandomTerm::with_slope);
            if !stated.has_intercept() {
                term = term.without_intercept();
            }
            if stated.is_correlated() || term.columns() == 1 {
                term
            } else {
                term.uncorrelated()
            }
        });
        stated
            .chain(self.has_row_term.then(|| RandomTerm::new(ROW)))
            .collect()
    }

    /// The sds and correlations, in the order in which the results list them.
    pub fn spreads(&self) -> Vec<Spread> {
        let mut spreads = Vec::new();
        for (index, term) in self.terms().iter().enumerate() {
            let factor = (index < self.stated().len()).then(|| term.factor().to_owned());
            let varying = |column: usize| Varying {
                column,
                slope: slope_name(term, column).map(str::to_owned),
            };
            let spread = |of, with| Spread {
                term: index,
                factor: factor.clone(),
                of,
                with,
            };
            spreads.extend((0..term.columns()).map(|column| spread(varying(column), None)));
            for second in (0..term.columns()).filter(|_| term.is_correlated()) {
                spreads
                    .extend((0..second).map(|first| spread(varying(second), Some(varying(first)))));
            }
        }
        spreads
    }

    /// The name of a row's group in a stated `term`, from its label in each cluster column.
    pub fn label(&self, term: usize, clusters: &[&str]) -> String {
        match self.stated()[term].factors() {
            &[only] => clusters[only].to_owned(),
            // A label's own colon is marked, so that two different groups never share a name.
            several => Vec::from_iter(
                several
                    .iter()
                    .map(|&one| clusters[one].replace('\\', "\\\\").replace(':', "\\:")),
            )
            .join(":"),
        }
    }

    /// A row for each of so many `rows`, and a column for each of a stated term's slopes.
    pub fn slopes(
        &self,
        term: usize,
        inputs: &[&[f64]],
        rows: usize,
    ) -> Result<Array2<f64>, conjugate_formula::Error> {
        let slopes = self.stated()[term].slopes().iter();
        let columns = slopes
            .map(|slope| slope.values(inputs))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(Array2::from_shape_fn(
            (rows, columns.len()),
            |(row, slope)| columns[slope][row],
        ))
    }

    /// Adds `rows`, whose fixed part has these `features`.
    pub fn add(
        &self,
        summary: &mut MixedSummary,
        features: &Array2<f64>,
        rows: &Rows,
    ) -> Result<(), Refusal> {
        let (inputs, clusters) = (
            Vec::from_iter(rows.all(Role::X)),
            Vec::from_iter(rows.all(Role::Cluster)),
        );
        let terms = 0..self.stated().len();
        let slopes = terms
            .clone()
            .map(|term| self.slopes(term, &inputs, rows.len()));
        let slopes = slopes
            .collect::<Result<Vec<_>, _>>()
            .map_err(|fault| undefined(fault, rows, Role::X))?;
        // Only the labels of a nested factor need to be written out.
        let joined = Vec::from_iter(terms.clone().map(|term| {
            match self.stated()[term].factors() {
                [_] => Vec::new(),
                _ => (0..rows.len())
                    .map(|row| self.label(term, &rows.clusters(row)))
                    .collect(),
            }
        }));
        let mut groups = Vec::from_iter(terms.map(|term| {
            let groups = match self.stated()[term].factors() {
                &[only] => Groups::labelled(
                    clusters[only]
                        .iter()
                        .map(|&cell| rows.categories[cell as usize].as_str()),
                ),
                _ => Groups::labelled(joined[term].iter().map(String::as_str)),
            };
            groups.with_slopes(&slopes[term])
        }));
        let numbered = rows.places.iter().filter(|_| self.has_row_term);
        let numbers = Vec::from_iter(numbered.map(|place| place.turn() as usize + 1));
        groups.extend(self.has_row_term.then(|| Groups::numbered(&numbers)));
        with_inputs(rows, features, |block| summary.add_rows(block, &groups))
            .map_err(|error| refusal(&error, rows))
    }
}

/// `None` for the intercept.
pub fn slope_name(term: &RandomTerm, column: usize) -> Option<&str> {
    let slope = column.checked_sub(usize::from(term.has_intercept()))?;
    Some(&term.slopes()[slope])
}
