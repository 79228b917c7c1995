//! The rows of a mixed model, in memory that grows only with the groups.

use std::collections::HashMap;

use ndarray::{ArrayView2, s};

use super::term::{Groups, RandomTerm};
use crate::basis::{Basis, check_size};
use crate::error::{Error, Result, check_index};
use crate::frame::Frame;
use crate::reduce::{Reduced, reduce};
use crate::rows::Rows;
use crate::summary::Summary;
use crate::triangle::{Triangle, eliminate};

/// Everything that a linear mixed model needs to know of its rows.
///
/// Rows that share their group in every term make a cell, and a cell is kept as a few rows of a QR
/// decomposition. So with one factor, memory grows only with the groups. It grows block by block,
/// merges and serializes. A call that fails leaves it unchanged.
///
/// ```
/// use conjugate_blr::{Basis, Groups, MixedPrior, MixedSummary, RandomTerm, Rows, Univariate};
///
/// let child = ["a", "a", "b", "b", "c", "c", "d", "d", "e", "e"];
/// let age = [8.0, 12.0, 8.0, 12.0, 8.0, 12.0, 8.0, 12.0, 8.0, 12.0];
/// let size = [21.0, 23.1, 26.0, 27.8, 23.0, 25.2, 19.5, 21.4, 24.0, 26.0];
///
/// let mut summary = MixedSummary::new(Basis::polynomial(1)?, [RandomTerm::new("child")])?;
/// summary.add_rows(Rows::new(&age, &size), &[Groups::labelled(child)])?;
/// let posterior = summary.posterior(&MixedPrior::default())?;
///
/// let growth = posterior.fixed().weight(1)?.interval(0.95)?;
/// assert!(growth.contains(0.5) && growth.width() < 0.2);
/// assert!(posterior.share_between()?.median() > 0.99);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct MixedSummary {
    /// All the rows, as if there were no groups. Every other number here is in its frame.
    pub(super) pooled: Summary,
    pub(super) terms: Vec<RandomTerm>,
    pub(super) factors: Vec<Factor>,
    /// Each cell's group in each term.
    pub(super) cell_groups: Vec<usize>,
    /// With one term the cells are the groups, and this is empty.
    cell_indices: HashMap<Vec<usize>, usize>,
    /// For each cell, the rows of the factor of [Z | Φ | y] whose diagonal is in Z.
    pub(super) cell_rows: Vec<f64>,
    /// The factor of what Z leaves of [Φ | y] within the cells.
    pub(super) within: Triangle,
}

/// The groups of one term, in the order in which they were met.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Factor {
    pub labels: Vec<String>,
    pub weights: Vec<f64>,
    indices: HashMap<String, usize>,
}

impl Factor {
    /// Adds `weight` to the group with this label, which may be new, and gives its index.
    pub fn count(&mut self, label: &str, weight: f64) -> usize {
        let index = self.indices.get(label).copied().unwrap_or_else(|| {
            self.indices.insert(label.to_owned(), self.labels.len());
            self.labels.push(label.to_owned());
            self.weights.push(0.0);
            self.labels.len() - 1
        });
        self.weights[index] += weight;
        index
    }
}

/// Larger entries could overflow when they are divided by a very small sd.
const LARGEST: f64 = 1e140;

impl MixedSummary {
    /// The most features in the fixed part.
    pub const MAX_FEATURES: usize = 256;

    /// The most columns in all the random terms together.
    pub const MAX_COLUMNS: usize = 8;

    /// The most sds and correlations in all the random terms together.
    pub const MAX_HYPERPARAMETERS: usize = 12;

    /// The most numbers that are kept for the cells, which is 1 GiB. A cell takes Q(Q + D + 1), for Q
    /// random columns and D features.
    pub const MAX_VALUES: usize = 1 << 27;

    /// A summary of no rows, whose fixed part has this basis.
    ///
    /// # Errors
    /// If there is no term, a term has no column, or a size is past its limit.
    pub fn new(basis: Basis, terms: impl IntoIterator<Item = RandomTerm>) -> Result<Self> {
        Self::empty(Summary::new(basis), terms.into_iter().collect())
    }

    pub(super) fn empty(pooled: Summary, terms: Vec<RandomTerm>) -> Result<Self> {
        if terms.is_empty() || terms.iter().any(|term| term.columns() == 0) {
            return Err(Error::parameter(
                "a mixed model needs a random term, and each term an intercept or a slope",
            ));
        }
        pooled.check_one_output()?;
        let features = pooled.basis.features();
        check_size("features in a mixed model", features, Self::MAX_FEATURES)?;
        let columns = terms.iter().map(RandomTerm::columns).sum();
        check_size("random intercepts and slopes", columns, Self::MAX_COLUMNS)?;
        let unknowns = terms.iter().map(RandomTerm::hyperparameters).sum();
        check_size("sds and correlations", unknowns, Self::MAX_HYPERPARAMETERS)?;
        Ok(Self {
            pooled,
            factors: vec![Factor::default(); terms.len()],
            terms,
            cell_groups: Vec::new(),
            cell_indices: HashMap::new(),
            cell_rows: Vec::new(),
            within: Triangle::zeros(features + 1),
        })
    }

    /// The summary for a meta-analysis or meta-regression, in which each row is a group of its own.
    ///
    /// Give the rows their [standard errors](Rows::with_sigmas), and fit them under
    /// [`MixedPrior::known_errors`](crate::MixedPrior::known_errors). The one term is named `row`. The
    /// groups are the rows that have weight, in order, and each is labelled with its row's index.
    ///
    /// # Errors
    /// As for [`add_rows`](Self::add_rows), or if a row has a frequency other than 0 or 1.
    pub fn of_studies(basis: Basis, rows: Rows<'_>) -> Result<Self> {
        let mut frequencies = rows.weights.into_iter().flatten();
        if frequencies.any(|&weight| weight != 0.0 && weight != 1.0) {
            return Err(Error::parameter(
                "each study has an effect of its own, so it cannot have a frequency; repeat its row",
            ));
        }
        let mut summary = Self::new(basis, [RandomTerm::new("row")])?;
        summary.add_rows(rows, &[Groups::numbered(&Vec::from_iter(0..rows.len()))])?;
        Ok(summary)
    }

    /// Adds a block of rows, with their `groups` in each term. The rows may come in any order.
    ///
    /// # Errors
    /// As for [`Summary::add_rows`]. If the groups do not fit the terms and the rows, or a slope is
    /// not finite. If the cells would be past [`MAX_VALUES`](Self::MAX_VALUES).
    pub fn add_rows(&mut self, rows: Rows<'_>, groups: &[Groups<'_>]) -> Result<()> {
        const BLOCK: usize = 4096;
        let mut pooled = self.pooled.clone();
        pooled.add_rows(rows)?;
        Groups::check_all(groups, &self.terms, rows.len())?;
        if (0..rows.len()).all(|row| rows.weight(row) == 0.0) {
            self.pooled = pooled;
            return Ok(());
        }
        self.check_magnitudes(&pooled, &rows, groups)?;
        self.with_room_for(rows.len(), &mut |summary| {
            summary.take_frame_of(pooled.clone());
            let mut rest = rows;
            while rest.len() > 0 {
                let (block, later) = rest.split_at(rest.len().min(BLOCK));
                summary.add_block(block, groups, rows.len() - rest.len())?;
                rest = later;
            }
            Ok(())
        })
    }

    /// Takes in another summary, with the result of having added its rows. Groups are matched by label.
    ///
    /// # Errors
    /// If the bases or the terms differ, the sums overflow, or the cells would be past
    /// [`MAX_VALUES`](Self::MAX_VALUES).
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if self.terms != other.terms {
            return Err(Error::mismatch("the two summaries' random terms differ"));
        }
        let mut pooled = self.pooled.clone();
        pooled.merge(&other.pooled)?;
        let mut other = other.clone();
        other.take_frame_of(pooled.clone());
        self.with_room_for(other.cell_count(), &mut |summary| {
            summary.take_frame_of(pooled.clone());
            let mut renumbered = Vec::new();
            for (own, theirs) in summary.factors.iter_mut().zip(&other.factors) {
                let groups = theirs.labels.iter().zip(&theirs.weights);
                renumbered.push(Vec::from_iter(
                    groups.map(|(label, &n)| own.count(label, n)),
                ));
            }
            let (columns, width) = (summary.columns(), summary.width());
            for (groups, rows) in other.cells() {
                let groups = groups
                    .iter()
                    .zip(&renumbered)
                    .map(|(&group, new)| new[group]);
                let cell = summary.cell(&Vec::from_iter(groups))?;
                for row in rows.to_vec().chunks_mut(width) {
                    eliminate(summary.rows_of(cell), 0, row);
                    summary.within.insert(&mut row[columns..]);
                }
            }
            summary.within.stack(&other.within);
            Ok(())
        })
    }

    /// The summary that the same rows would have given to another linear basis.
    ///
    /// # Errors
    /// As for [`Summary::with_inputs`], or if a size would be past its limit.
    pub fn with_inputs(&self, basis: Basis, sources: &[Option<usize>]) -> Result<Self> {
        let mut moved = Self::empty(self.pooled.with_inputs(basis, sources)?, self.terms.clone())?;
        moved.check_cells(self.cell_count())?;
        let (columns, first) = (self.columns(), self.pooled.basis.first());
        let rearranged = |row: &[f64], kept: usize| {
            let inputs = sources
                .iter()
                .map(|source| source.map_or(0.0, |j| row[kept + j]));
            let leading = row[..kept].iter().copied();
            Vec::from_iter(leading.chain(inputs).chain(row.last().copied()))
        };
        for row in self.cell_rows.chunks(self.width()) {
            moved.cell_rows.extend(rearranged(row, columns + first));
        }
        for row in self.within.values().chunks(self.within.size()) {
            moved.within.insert(&mut rearranged(row, first));
        }
        Ok(Self {
            factors: self.factors.clone(),
            cell_groups: self.cell_groups.clone(),
            cell_indices: self.cell_indices.clone(),
            ..moved
        })
    }

    /// The same rows without their groups, for their basis, number and ranges, or for the fit that
    /// takes them to be independent.
    pub fn ungrouped(&self) -> &Summary {
        &self.pooled
    }

    /// The random terms.
    pub fn terms(&self) -> &[RandomTerm] {
        &self.terms
    }

    /// The labels of a term's groups, in the order in which they were met. A group's index is its
    /// place here.
    ///
    /// # Errors
    /// If there is no such term.
    pub fn labels(&self, term: usize) -> Result<&[String]> {
        check_index("term", term, self.terms.len())?;
        Ok(&self.factors[term].labels)
    }

    /// The number of rows in each of a term's groups, counting frequency weights.
    ///
    /// # Errors
    /// If there is no such term.
    pub fn group_sizes(&self, term: usize) -> Result<&[f64]> {
        check_index("term", term, self.terms.len())?;
        Ok(&self.factors[term].weights)
    }

    /// The index of a term's group; `None` if no row had this label, or there is no such term.
    pub fn group_index(&self, term: usize, label: &str) -> Option<usize> {
        self.factors.get(term)?.indices.get(label).copied()
    }

    /// The number of columns of Z.
    pub(super) fn columns(&self) -> usize {
        self.terms.iter().map(RandomTerm::columns).sum()
    }

    /// Where a term's columns are in Z.
    pub(super) fn columns_of(&self, term: usize) -> std::ops::Range<usize> {
        let first: usize = self.terms[..term].iter().map(RandomTerm::columns).sum();
        first..first + self.terms[term].columns()
    }

    /// The number of columns of [Z | Φ | y].
    pub(super) fn width(&self) -> usize {
        self.columns() + self.within.size()
    }

    pub(super) fn cell_count(&self) -> usize {
        self.cell_groups.len() / self.terms.len()
    }

    /// Each cell's groups and rows.
    pub(super) fn cells(&self) -> impl Iterator<Item = (&[usize], &[f64])> {
        let rows = self.cell_rows.chunks(self.columns() * self.width());
        self.cell_groups.chunks(self.terms.len()).zip(rows)
    }

    /// The index of the cell with these groups, which may be new.
    pub(super) fn cell(&mut self, groups: &[usize]) -> Result<usize> {
        let count = self.cell_count();
        let known = match groups {
            [only] => (*only < count).then_some(*only),
            _ => self.cell_indices.get(groups).copied(),
        };
        if let Some(cell) = known {
            return Ok(cell);
        }
        self.check_cells(count + 1)?;
        if groups.len() > 1 {
            self.cell_indices.insert(groups.to_vec(), count);
        }
        self.cell_groups.extend(groups);
        let length = (count + 1) * self.columns() * self.width();
        self.cell_rows.resize(length, 0.0);
        Ok(count)
    }

    pub(super) fn rows_of(&mut self, cell: usize) -> &mut [f64] {
        let length = self.columns() * self.width();
        &mut self.cell_rows[cell * length..][..length]
    }

    fn check_cells(&self, count: usize) -> Result<()> {
        let limit = Self::MAX_VALUES / (self.columns() * self.width());
        check_size("groups or combinations of groups", count, limit)
    }

    /// Makes a change that adds at most this many cells, on a copy if they might be too many.
    fn with_room_for(
        &mut self,
        cells: usize,
        change: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if self.check_cells(self.cell_count() + cells).is_ok() {
            return change(self);
        }
        let mut copy = self.clone();
        change(&mut copy)?;
        *self = copy;
        Ok(())
    }

    /// Refuses whatever could overflow later, so that adding the rows cannot fail half way.
    fn check_magnitudes(&self, pooled: &Summary, rows: &Rows, groups: &[Groups]) -> Result<()> {
        let mut is_safe = pooled
            .data
            .factor
            .values()
            .iter()
            .all(|v| v.abs() < LARGEST);
        for (term, groups) in self.terms.iter().zip(groups) {
            for column in 0..term.columns() {
                is_safe &= (0..rows.len()).all(|row| {
                    let value = groups.value(term, row, column).abs();
                    value * rows.weight(row).sqrt() < LARGEST * rows.sigma(row)
                });
            }
        }
        is_safe
            .then_some(())
            .ok_or_else(|| Error::overflow("the groups' sums"))
    }

    /// Takes `pooled` as the summary of all rows, and moves everything else to its frame.
    fn take_frame_of(&mut self, pooled: Summary) {
        let (from, to, basis) = (&self.pooled.frame, &pooled.frame, &pooled.basis);
        if from != to && self.pooled.weight() > 0.0 {
            from.carry_factor(to, basis, &mut self.within);
            let (columns, width) = (self.columns(), self.width());
            for row in self.cell_rows.chunks_mut(width) {
                from.carry(to, basis, &mut row[columns..]);
            }
        }
        self.pooled = pooled;
    }

    /// Adds rows that have been checked, and that start at the row `first` of the `groups`.
    fn add_block(&mut self, rows: Rows<'_>, groups: &[Groups<'_>], first: usize) -> Result<()> {
        let (columns, features) = (self.columns(), self.pooled.basis.features());
        let design = self.pooled.basis.evaluate_in(&self.pooled.frame, rows.x)?;
        let (mut row, mut buffer) = (Vec::new(), String::new());
        let mut leftovers = Vec::with_capacity(rows.len() * (features + 1));
        let (mut indices, mut previous) = (vec![0; groups.len()], None);
        for (own, inputs) in design.rows().into_iter().enumerate() {
            let (index, weight) = (first + own, rows.weight(own));
            if weight == 0.0 {
                continue;
            }
            row.clear();
            for (term, groups) in groups.iter().enumerate() {
                // A table is often sorted by group, and then few labels need looking up.
                if previous.is_some_and(|previous| groups.are_together(previous, index)) {
                    self.factors[term].weights[indices[term]] += weight;
                } else {
                    let label = groups.label(index, &mut buffer);
                    indices[term] = self.factors[term].count(label, weight);
                }
                let term = &self.terms[term];
                row.extend((0..term.columns()).map(|column| groups.value(term, index, column)));
            }
            previous = Some(index);
            row.extend(inputs);
            row.push(rows.y[(own, 0)] - self.pooled.frame.outputs[0]);
            let multiplier = weight.sqrt() / rows.sigma(own);
            row.iter_mut().for_each(|value| *value *= multiplier);
            let cell = self.cell(&indices)?;
            eliminate(self.rows_of(cell), 0, &mut row);
            leftovers.extend(&row[columns..]);
        }
        let shape = (leftovers.len() / (features + 1), features + 1);
        let table = ArrayView2::from_shape(shape, &leftovers).expect("the rows are whole");
        let plain = Basis::matrix(features)?;
        let rows = Rows::new(
            table.slice_move(s![.., ..features]),
            table.slice_move(s![.., features..]),
        );
        if rows.len() > 0 {
            let start = Reduced::empty(features + 1, features);
            let reduced = reduce(&plain, &Frame::of_user(&plain, 1), rows, start);
            let reduced = reduced.ok_or_else(|| Error::overflow("the groups' sums"))?;
            self.within.stack(&reduced.factor);
        }
        Ok(())
    }
}
