//! A formula's features, once its factors' levels are known.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use conjugate_blr::Basis;
use conjugate_blr::ndarray::{Array2, ArrayView2, Axis};

use crate::component::{Component, Shape};
use crate::error::{Error, ErrorKind, Result};
use crate::quantity::count_rows;
use crate::terms::{Formula, Term};

const MOST_FEATURES: usize = 2000;

/// One of the values that a factor takes.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// What stands for it in a column of numbers.
    pub value: f64,
    /// What design columns call it.
    pub name: String,
}

impl Level {
    /// The level that `value` stands for.
    pub fn new(value: f64, name: impl Into<String>) -> Self {
        let name = name.into();
        Self { value, name }
    }

    /// The message for a `label` of `column` that is none of its `levels`.
    pub fn unseen(column: &str, label: &str, levels: &[Self]) -> String {
        let levels = listed(levels);
        format!("no row that was fitted has {column} \"{label}\"; the labels are {levels}")
    }
}

/// One design column: the product of one column from each of a term's components.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Feature {
    term: usize,
    /// For each component, the position of a level or of a function.
    picks: Vec<usize>,
}

impl Feature {
    /// The position of its term among the formula's.
    pub fn term(&self) -> usize {
        self.term
    }
}

/// A formula's design columns, once its factors' levels are known.
///
/// A stream meets its labels only as the rows arrive, so it cannot know the baseline at first. It
/// summarises its rows under the [full](Self::full) coding, with an indicator for every level. Those
/// features include the [treatment](Self::treatment) coding's, whichever the baseline turns out to be,
/// and [`sources`](Self::sources) finds them there.
#[derive(Debug, Clone)]
pub struct Coding {
    formula: Arc<Formula>,
    levels: Vec<Vec<Level>>,
    features: Vec<Feature>,
}

/// A component's columns.
enum Columns {
    /// Each row's level.
    Levels(Vec<usize>),
    Numbers(Vec<Vec<f64>>),
}

impl Coding {
    /// The coding with an indicator for every level. `levels` has a list for each of the formula's
    /// inputs, which is empty unless that is a factor. A factor's first level is its baseline, unless
    /// the formula names another.
    ///
    /// # Errors
    /// If the formula still has a `.`, if there is not one list for each input, or past 2,000 features.
    pub fn full(formula: &Arc<Formula>, levels: Vec<Vec<Level>>) -> Result<Self> {
        if formula.has_dot() || levels.len() != formula.inputs().len() {
            return Err(Error::data(
                "a coding needs a formula without `.`, and a list of levels for each input",
            ));
        }
        let mut features = Vec::new();
        for (index, term) in formula.terms.iter().enumerate() {
            let mut products = vec![Vec::new()];
            for component in formula.parts(term) {
                let width = match component.shape {
                    Shape::Itself => 1,
                    Shape::Factor(_) => component.factor().map_or(0, |own| levels[own].len()),
                    Shape::Powers(count) | Shape::Spline(count, _) => count,
                    Shape::Fourier(harmonics, _) => 2 * harmonics,
                };
                if features.len() + width * products.len() > MOST_FEATURES {
                    return Err(Error::new(
                        ErrorKind::TooLarge,
                        format!(
                            "with {}, the formula has more columns than the limit of {MOST_FEATURES}",
                            formula.term_name(term)
                        ),
                    ));
                }
                let longer = |pick| {
                    products
                        .iter()
                        .map(move |picks| [&picks[..], &[pick]].concat())
                };
                products = (0..width).flat_map(longer).collect();
            }
            features.extend(
                products
                    .into_iter()
                    .map(|picks| Feature { term: index, picks }),
            );
        }
        Ok(Self {
            formula: Arc::clone(formula),
            levels,
            features,
        })
    }

    /// The formula that it codes.
    pub fn formula(&self) -> &Arc<Formula> {
        &self.formula
    }

    /// The levels of each of the formula's inputs. Only a factor has any.
    pub fn levels(&self) -> &[Vec<Level>] {
        &self.levels
    }

    /// Every design column but the intercept.
    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    /// Leaves out each indicator that the intercept and the earlier terms make redundant.
    ///
    /// # Errors
    /// As for [`baseline`](Self::baseline).
    pub fn treatment(&self) -> Result<Self> {
        let formula = &self.formula;
        let baselines = formula
            .components
            .iter()
            .map(|component| self.baseline(component));
        let baselines = baselines.collect::<Result<Vec<_>>>()?;
        let is_factor = |part: &usize| baselines[*part].is_some();
        let mut features = self.features.clone();
        for (index, term) in formula.terms.iter().enumerate() {
            let is_spanned = |margin: &Term| {
                margin.is_empty() && formula.has_intercept
                    || formula.spanning(margin, index).is_some()
            };
            let is_contrast =
                |part: &usize| is_factor(part) && is_spanned(&(term - &Term::from([*part])));
            let contrasts = Term::from_iter(term.iter().copied().filter(is_contrast));
            let (factors, numbers): (Term, Term) = term.iter().partition(|part| is_factor(part));
            let drops_corner = contrasts.is_empty() && !factors.is_empty() && is_spanned(&numbers);
            features.retain(|feature| {
                let parts = term.iter().zip(&feature.picks);
                let at_baseline = parts.filter(|(part, pick)| baselines[**part] == Some(**pick));
                let at_baseline = || at_baseline.clone().map(|(part, _)| part);
                feature.term != index
                    || !(at_baseline().any(|part| contrasts.contains(part))
                        || drops_corner && at_baseline().count() == factors.len())
            });
        }
        Ok(Self {
            features,
            ..self.clone()
        })
    }

    /// The position of a factor's baseline among its levels, or `None` for any other component.
    ///
    /// # Errors
    /// If the factor has fewer than two levels, or lacks the baseline that the formula names.
    pub fn baseline(&self, component: &Component) -> Result<Option<usize>> {
        let (Some(variable), Shape::Factor(named)) = (component.factor(), &component.shape) else {
            return Ok(None);
        };
        let levels = self.levels.get(variable).map_or(&[][..], Vec::as_slice);
        let column = &component.quantity.name;
        if levels.len() < 2 {
            return Err(Error::data(format!(
                "a factor needs two labels, and `{column}` has only {}",
                listed(levels)
            )));
        }
        let Some(named) = named else {
            return Ok(Some(0));
        };
        let position = levels.iter().position(|level| level.name == *named);
        position.map(Some).ok_or_else(|| {
            Error::data(format!(
                "the baseline \"{named}\" is not in `{column}`, whose labels are {}",
                listed(levels)
            ))
        })
    }

    /// Each of these features' position among those of `other`, a coding of the same formula. Levels
    /// are matched by name.
    pub fn sources(&self, other: &Self) -> Vec<Option<usize>> {
        let theirs: HashMap<_, _> = other.features.iter().zip(0..).collect();
        let renumbered = self.levels.iter().zip(&other.levels).map(|(own, others)| {
            let position = |level: &Level| others.iter().position(|other| other.name == level.name);
            Vec::from_iter(own.iter().map(position))
        });
        let renumbered = Vec::from_iter(renumbered);
        let source = |feature: &Feature| {
            let picks = self
                .picks(feature)
                .map(|(component, pick)| match component.factor() {
                    Some(variable) => *renumbered.get(variable)?.get(pick)?,
                    None => Some(pick),
                });
            let same = Feature {
                term: feature.term,
                picks: picks.collect::<Option<_>>()?,
            };
            theirs.get(&same).copied()
        };
        self.features.iter().map(source).collect()
    }

    /// The basis whose inputs [`evaluate`](Self::evaluate) gives. A curve in one quantity keeps its
    /// own basis, which is more accurate at high degrees and can be inverted.
    ///
    /// # Errors
    /// If there are no features.
    pub fn basis(&self) -> Result<Basis> {
        let basis = match (self.formula.curve(), self.formula.has_intercept) {
            (Some((_, basis)), _) => return Ok(basis),
            (None, true) => Basis::linear(self.features.len()),
            (None, false) => Basis::matrix(self.features.len()),
        };
        Ok(basis?.with_names(self.names())?)
    }

    /// The name of each feature, as in `soil[loam]:water`.
    pub fn names(&self) -> Vec<String> {
        let formula = &self.formula;
        let mut taken = HashSet::new();
        let mut columns = |component: &Component| {
            let numbered = |names: Vec<String>| {
                Vec::from_iter(
                    names
                        .iter()
                        .map(|name| format!("{}[{name}]", component.name)),
                )
            };
            if let Some(variable) = component.factor() {
                return numbered(
                    self.levels[variable]
                        .iter()
                        .map(|level| level.name.clone())
                        .collect(),
                );
            }
            let names = functions(component).map_or(vec![component.name.clone()], |basis| {
                basis.feature_names().split_off(1)
            });
            // Two seasons of one column would both have a `sin1(date)`.
            match names.iter().all(|name| taken.insert(name.clone())) || names.len() == 1 {
                true => names,
                false => numbered((1..=names.len()).map(|number| number.to_string()).collect()),
            }
        };
        let columns = Vec::from_iter(formula.components.iter().map(&mut columns));
        let name = |feature: &Feature| {
            let parts = formula.terms[feature.term].iter().zip(&feature.picks);
            Vec::from_iter(parts.map(|(&part, &pick)| columns[part][pick].as_str())).join(":")
        };
        self.features.iter().map(name).collect()
    }

    /// The levels that one of its features is the indicator of, in words.
    pub fn cell(&self, feature: &Feature) -> Vec<String> {
        let level = |(component, pick): (&Component, usize)| {
            let level = &self.levels[component.factor()?][pick];
            Some(format!("{} \"{}\"", component.quantity.name, level.name))
        };
        self.picks(feature).filter_map(level).collect()
    }

    /// A row of the [basis](Self::basis)'s inputs for each row of the formula's inputs, in which a
    /// factor holds its levels' values.
    ///
    /// # Errors
    /// At the first row where the formula has no finite value, or a factor no such level.
    pub fn evaluate(&self, inputs: ArrayView2<'_, f64>) -> Result<Array2<f64>> {
        let columns = Vec::from_iter(inputs.columns().into_iter().map(|column| column.to_vec()));
        self.evaluate_columns(&Vec::from_iter(columns.iter().map(Vec::as_slice)))
    }

    /// The same for a slice for each of the formula's inputs.
    ///
    /// # Errors
    /// As for [`evaluate`](Self::evaluate), or if the slices are too few or differ in length.
    pub fn evaluate_columns(&self, variables: &[&[f64]]) -> Result<Array2<f64>> {
        let (formula, rows) = (&self.formula, count_rows(variables, self.levels.len())?);
        if let Some((quantity, _)) = formula.curve() {
            let values = conjugate_blr::ndarray::Array1::from(quantity.values(variables)?);
            return Ok(values.insert_axis(Axis(1)));
        }
        let (made, faults): (Vec<_>, Vec<_>) = (formula.components.iter())
            .map(|component| self.columns(component, variables))
            .partition(std::result::Result::is_ok);
        if let Some(first) = faults
            .into_iter()
            .filter_map(|fault| fault.err())
            .min_by_key(Error::row)
        {
            return Err(first);
        }
        let made = Vec::from_iter(made.into_iter().flatten());
        let mut cells = vec![1.0; rows * self.features.len()];
        for (feature, column) in self.features.iter().zip(cells.chunks_mut(rows.max(1))) {
            let term = &formula.terms[feature.term];
            for (&part, &pick) in term.iter().zip(&feature.picks) {
                match &made[part] {
                    Columns::Levels(levels) => (column.iter_mut().zip(levels))
                        .for_each(|(cell, &level)| *cell *= f64::from(level == pick)),
                    Columns::Numbers(numbers) => (column.iter_mut().zip(&numbers[pick]))
                        .for_each(|(cell, number)| *cell *= number),
                }
            }
            if let Some(row) = column.iter().position(|cell| !cell.is_finite()) {
                let variables = formula.parts(term).flat_map(Component::variables).collect();
                let cause = format!("{} is too large", formula.term_name(term));
                return Err(Error::undefined(row, variables, cause));
            }
        }
        let transposed = Array2::from_shape_vec((self.features.len(), rows), cells);
        Ok(transposed
            .expect("there is a cell for each feature and row")
            .reversed_axes())
    }

    fn columns(&self, component: &Component, variables: &[&[f64]]) -> Result<Columns> {
        if let Some(variable) = component.factor() {
            let levels = &self.levels[variable];
            let mut sorted = Vec::from_iter(levels.iter().map(|level| level.value).zip(0..));
            sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
            let find = |(row, value): (usize, &f64)| {
                let found = sorted.binary_search_by(|(own, _)| own.total_cmp(&(value + 0.0)));
                found.map(|place| sorted[place].1).map_err(|_| {
                    let cause = Level::unseen(&component.quantity.name, &value.to_string(), levels);
                    Error::undefined(row, vec![variable], cause)
                })
            };
            let found = variables[variable].iter().enumerate().map(find);
            return found.collect::<Result<_>>().map(Columns::Levels);
        }
        let values = component.quantity.values(variables)?;
        let Some(basis) = functions(component) else {
            return Ok(Columns::Numbers(vec![values]));
        };
        let Ok(features) = basis.evaluate(&values) else {
            let row = values
                .iter()
                .position(|value| basis.evaluate(&[*value]).is_err());
            return Err(component.quantity.undefined(
                variables,
                row.unwrap_or(0),
                "its functions are too large",
            ));
        };
        let columns = features.columns().into_iter().skip(1);
        Ok(Columns::Numbers(
            columns.map(|column| column.to_vec()).collect(),
        ))
    }

    fn picks<'a>(&'a self, feature: &'a Feature) -> impl Iterator<Item = (&'a Component, usize)> {
        let parts = self.formula.parts(&self.formula.terms[feature.term]);
        parts.zip(feature.picks.iter().copied())
    }
}

/// The component's functions, after an intercept.
fn functions(component: &Component) -> Option<Basis> {
    let basis = match component.shape {
        Shape::Itself | Shape::Factor(_) => return None,
        Shape::Powers(degree) => Basis::polynomial(degree),
        Shape::Spline(count, range) => Basis::spline(count, [range]),
        Shape::Fourier(harmonics, period) => Basis::fourier(2 * harmonics, [(0.0, period)]),
    };
    let named = basis.and_then(|basis| basis.with_names([&component.quantity.name]));
    Some(named.expect("sizes and ranges are checked when the formula is settled"))
}

fn listed(levels: &[Level]) -> String {
    const MOST: usize = 20;
    let shown = levels
        .iter()
        .take(MOST)
        .map(|level| format!("\"{}\"", level.name));
    let more = (levels.len() > MOST).then(|| "…".to_owned());
    Vec::from_iter(shown.chain(more)).join(", ")
}
