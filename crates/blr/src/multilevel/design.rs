//! The sparse QR decomposition that removes the random effects from the rows.
//!
//! The term with the most groups, and the terms that it is nested in, make a forest. A group in it
//! meets only its ancestors, so one set of columns serves all the groups of a term in turn. Each group
//! of any other term is crossed with those, and has columns of its own. So a row is laid out as
//! [the nested terms, innermost first | the crossed groups | Φ | y].
//!
//! Everything is done by rotations, which stay accurate however large or small a spread is.

use std::ops::Range;

use super::covariance::Root;
use super::lanes::{self, LANES};
use super::summary::MixedSummary;
use crate::error::{Error, ErrorKind, Result};
use crate::summary::rank::ROUNDING;
use crate::triangle::{Triangle, eliminate};

/// The most arithmetic in one decomposition, which takes some tens of milliseconds.
const MAX_WORK: f64 = 1e8;

/// The same for a model with one spread, which needs a tenth as many decompositions.
const MAX_WORK_FOR_ONE_SPREAD: f64 = 1e9;

/// The most arithmetic in arranging the cells, which is done once.
const MAX_SETUP: f64 = 3e10;

#[derive(Clone, Debug)]
pub(super) struct Design {
    pub width: usize,
    /// The nested terms, innermost first.
    pub chain: Vec<usize>,
    /// The crossed groups' columns. The features follow them.
    pub crossed: Range<usize>,
    /// About how many operations one decomposition takes.
    pub work: f64,
    places: Vec<Place>,
    nodes: Vec<Node>,
    /// The nodes that have no parent.
    outermost: Vec<usize>,
    /// The data's rows below the nested terms'.
    base: Triangle,
}

/// Where a term's groups are.
#[derive(Clone, Debug, Default)]
struct Place {
    /// Of its first group.
    columns: Range<usize>,
    groups: usize,
    /// The node of its first group, if it is nested. The others follow.
    first_node: Option<usize>,
}

/// A group of a nested term, or a stand-in for several innermost ones.
#[derive(Clone, Debug)]
struct Node {
    term: usize,
    /// The data's rows whose diagonal is in this group's columns.
    rows: Vec<f64>,
    /// How many groups it stands for.
    count: f64,
    parent: Option<usize>,
    children: Vec<usize>,
}

/// A decomposition in progress, at one value of the roots.
struct Sweep<'a> {
    design: &'a Design,
    roots: &'a [Root],
    priors: Vec<Vec<f64>>,
    /// The leading rows of the triangle. Rows below them are not wanted.
    rows: &'a mut [f64],
    scratch: Vec<f64>,
    ln_determinant: f64,
}

/// For each group of `inner`, the one group of `outer` that holds it, if there is only one.
fn parents(summary: &MixedSummary, inner: usize, outer: usize) -> Option<Vec<usize>> {
    let mut parents = vec![None; summary.factors[inner].labels.len()];
    for (groups, _) in summary.cells() {
        (*parents[groups[inner]].get_or_insert(groups[outer]) == groups[outer]).then_some(())?;
    }
    parents.into_iter().collect()
}

impl Design {
    pub fn new(summary: &MixedSummary) -> Result<Self> {
        let (mut design, parents) = Self::lay_out(summary);
        design.check_size(summary)?;
        design.base = Triangle::zeros(design.width);
        for (level, &term) in design.chain.iter().enumerate() {
            let Place {
                columns, groups, ..
            } = &design.places[term];
            let next = design.nodes.len() + groups;
            design.nodes.extend((0..*groups).map(|group| Node {
                term,
                rows: vec![0.0; columns.len() * design.width],
                count: 1.0,
                parent: parents.get(level).map(|parents| next + parents[group]),
                children: Vec::new(),
            }));
        }
        design.load(summary);
        design.link();
        let rows_under = |nodes: &[usize]| -> usize {
            nodes
                .iter()
                .map(|&node| design.columns_of(node).len())
                .sum()
        };
        let inner: usize = design.nodes.iter().map(|n| rows_under(&n.children)).sum();
        design.work = design.work_for(inner + rows_under(&design.outermost));
        let limit = match summary.columns() {
            1 => MAX_WORK_FOR_ONE_SPREAD,
            _ => MAX_WORK,
        };
        if design.work > limit {
            return Err(design.too_large(design.work, limit));
        }
        Ok(design)
    }

    /// A design with its columns and no rows, and the parents of each nested term's groups.
    fn lay_out(summary: &MixedSummary) -> (Self, Vec<Vec<usize>>) {
        let groups = |term: usize| summary.factors[term].labels.len();
        let mut order = Vec::from_iter(0..summary.terms.len());
        order.sort_by_key(|&term| std::cmp::Reverse(groups(term)));
        let (mut chain, mut crossed, mut all_parents) = (vec![order[0]], Vec::new(), Vec::new());
        for &term in &order[1..] {
            match parents(summary, chain[chain.len() - 1], term) {
                Some(parents) => {
                    chain.push(term);
                    all_parents.push(parents);
                }
                None => crossed.push(term),
            }
        }
        let mut places = vec![Place::default(); order.len()];
        let (mut column, mut node) = (0, 0);
        for &term in chain.iter().chain(&crossed) {
            let (size, is_nested) = (summary.terms[term].columns(), chain.contains(&term));
            places[term] = Place {
                columns: column..column + size,
                groups: groups(term),
                first_node: is_nested.then_some(node),
            };
            column += if is_nested { size } else { size * groups(term) };
            node += groups(term);
        }
        let design = Self {
            width: column + summary.within.size(),
            crossed: places[chain[chain.len() - 1]].columns.end..column,
            chain,
            work: 0.0,
            places,
            nodes: Vec::new(),
            outermost: Vec::new(),
            base: Triangle::zeros(0),
        };
        (design, all_parents)
    }

    /// The arithmetic in one decomposition with this many rows of nested groups. The square root and
    /// divisions of a rotation cost about as much as thirty of its columns.
    fn work_for(&self, nested_rows: usize) -> f64 {
        let rows = nested_rows as f64 + self.crossed.len() as f64 / 3.0;
        rows * self.width as f64 * (self.width as f64 + 30.0)
    }

    /// Refuses what is too large before any of it is allocated.
    fn check_size(&self, summary: &MixedSummary) -> Result<()> {
        let rows = |&term: &usize| self.places[term].groups * self.places[term].columns.len();
        let work = self.work_for(self.chain.iter().map(rows).sum());
        // Alike groups are merged later, but with crossed columns few are alike.
        if !self.crossed.is_empty() && work > MAX_WORK {
            return Err(self.too_large(work, MAX_WORK));
        }
        match self.work_for(summary.cell_count()) {
            setup if setup > MAX_SETUP => Err(self.too_large(setup, MAX_SETUP)),
            _ => Ok(()),
        }
    }

    fn too_large(&self, work: f64, limit: f64) -> Error {
        let message = format!(
            "{} groups, with {} features and {} effects of crossed groups, are {:.1} times too much \
             to integrate over; use fewer groups, features or random terms",
            self.places[self.chain[0]].groups,
            self.width - self.crossed.end - 1,
            self.crossed.len(),
            (10.0 * work / limit).ceil() / 10.0
        );
        Error::new(ErrorKind::TooLarge, message)
    }

    /// Rotates each cell's rows into its groups' nodes, and the rest into the base.
    fn load(&mut self, summary: &MixedSummary) {
        let (features, mut row) = (self.crossed.end, vec![0.0; self.width]);
        let below = self.crossed.start * self.width;
        for (groups, rows) in summary.cells() {
            for source in rows.chunks(summary.width()) {
                row.fill(0.0);
                for (term, &group) in groups.iter().enumerate() {
                    let values = &source[summary.columns_of(term)];
                    row[self.columns(term, group)].copy_from_slice(values);
                }
                row[features..].copy_from_slice(&source[summary.columns()..]);
                let mut next = self.node(self.chain[0], groups[self.chain[0]]);
                while let Some(node) = next {
                    let first = self.columns_of(node).start;
                    eliminate(&mut self.nodes[node].rows, first, &mut row);
                    next = self.nodes[node].parent;
                }
                eliminate(
                    &mut self.base.values_mut()[below..],
                    self.crossed.start,
                    &mut row,
                );
            }
        }
        // A feature that is constant within the cells leaves only rounding there. Beside a huge
        // spread, that would pass for information.
        let (within, whole) = (&summary.within, &summary.pooled.data.factor);
        let varies = |j| within.column_norm(j, 0) > ROUNDING * whole.column_norm(j, 0);
        let kept = Vec::from_iter((0..within.size() - 1).map(varies).chain([true]));
        for source in within.values().chunks(within.size()) {
            row.truncate(features);
            row.fill(0.0);
            row.extend(
                source
                    .iter()
                    .zip(&kept)
                    .map(|(value, &kept)| value * f64::from(kept)),
            );
            self.base.insert(&mut row);
        }
    }

    /// Lists each node under its parent. Innermost siblings with the same Z differ only in the rest
    /// of their rows, so a few stand-ins with the same sums of products replace any number of them.
    fn link(&mut self) {
        let (term, width) = (self.chain[0], self.width);
        let (size, groups) = (self.places[term].columns.len(), self.places[term].groups);
        let mut keys = Vec::from_iter((0..groups).map(|index| {
            let Node { rows, parent, .. } = &self.nodes[index];
            let z = rows.chunks(width).flat_map(|row| &row[..size]);
            (*parent, Vec::from_iter(z.map(|z| z.to_bits())), index)
        }));
        keys.sort();
        let mut listed = Vec::from_iter(groups..self.nodes.len());
        let length = size * (width - size);
        for alike in keys.chunk_by(|a, b| (a.0, &a.1) == (b.0, &b.1)) {
            if alike.len() <= length {
                listed.extend(alike.iter().map(|key| key.2));
                continue;
            }
            let (mut products, mut rest) = (Triangle::zeros(length), Vec::new());
            for (.., index) in alike {
                rest.clear();
                rest.extend(
                    self.nodes[*index]
                        .rows
                        .chunks(width)
                        .flat_map(|r| &r[size..]),
                );
                products.insert(&mut rest);
            }
            for rest in products.values().chunks(length) {
                let mut node = self.nodes[alike[0].2].clone();
                node.count = alike.len() as f64 / length as f64;
                for (row, rest) in node.rows.chunks_mut(width).zip(rest.chunks(width - size)) {
                    row[size..].copy_from_slice(rest);
                }
                listed.push(self.nodes.len());
                self.nodes.push(node);
            }
        }
        for node in listed {
            match self.nodes[node].parent {
                Some(parent) => self.nodes[parent].children.push(node),
                None => self.outermost.push(node),
            }
        }
    }

    /// Where a group's effects are in a row.
    pub fn columns(&self, term: usize, group: usize) -> Range<usize> {
        let Place {
            columns,
            first_node,
            ..
        } = &self.places[term];
        let shift = if first_node.is_some() {
            0
        } else {
            group * columns.len()
        };
        columns.start + shift..columns.end + shift
    }

    /// A group's node; `None` if its term is crossed.
    pub fn node(&self, term: usize, group: usize) -> Option<usize> {
        Some(self.places[term].first_node? + group)
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        self.nodes[node].parent
    }

    pub fn columns_of(&self, node: usize) -> Range<usize> {
        self.places[self.nodes[node].term].columns.clone()
    }

    /// The term and the group of a node that is not a stand-in.
    pub fn group_of(&self, node: usize) -> (usize, usize) {
        let term = self.nodes[node].term;
        (term, node - self.places[term].first_node.unwrap_or(0))
    }

    /// Decomposes the rows with the effects' prior at these roots.
    pub fn decompose(&self, roots: &[Root]) -> Decomposition {
        let mut whole = self.base.clone();
        let mut sweep = Sweep::new(self, roots, whole.values_mut());
        let rest = sweep.visit_in_lanes().unwrap_or(&self.outermost);
        rest.iter().for_each(|&node| sweep.visit(node));
        let crossed = (0..roots.len()).filter(|term| !self.chain.contains(term));
        let groups = |term: usize| (0..self.places[term].groups).map(move |group| (term, group));
        let crossed = crossed.flat_map(groups);
        for (term, group) in crossed.clone() {
            sweep.add_prior(term, self.columns(term, group).start);
        }
        for (term, group) in crossed {
            sweep.add_determinant(term, self.columns(term, group).start, 1.0);
        }
        let (ln_determinant, Range { start, end }) = (sweep.ln_determinant, self.crossed.clone());
        Decomposition {
            factor: Triangle::from_fn(self.width - end, |i, j| whole[(end + i, end + j)]),
            crossed_rows: whole.values()[start * self.width..end * self.width].to_vec(),
            ln_determinant,
        }
    }

    /// Calls `read` for each of these nodes, with its rows in the decomposition at these roots. They
    /// depend on nothing but its own descendants.
    pub fn with_rows_of(
        &self,
        nodes: Range<usize>,
        roots: &[Root],
        read: &mut dyn FnMut(usize, &[f64]),
    ) {
        let Range { start, end } = self.columns_of(nodes.start);
        let mut rows = vec![0.0; end * self.width];
        let mut sweep = Sweep::new(self, roots, &mut rows);
        for node in nodes {
            sweep.visit(node);
            read(node, &sweep.rows[start * self.width..]);
        }
    }
}

/// The rows with the random effects removed.
pub(super) struct Decomposition {
    /// The factor of [Φ | y] with the rows decorrelated.
    pub factor: Triangle,
    /// The rows whose diagonal is in the crossed groups' columns.
    pub crossed_rows: Vec<f64>,
    /// ½ ln det(I + ΛᵀZᵀZΛ), by which the decorrelation lowers the log evidence.
    pub ln_determinant: f64,
}

impl<'a> Sweep<'a> {
    fn new(design: &'a Design, roots: &'a [Root], rows: &'a mut [f64]) -> Self {
        Self {
            design,
            roots,
            priors: roots.iter().map(Root::prior_rows).collect(),
            rows,
            scratch: vec![0.0; design.width],
            ln_determinant: 0.0,
        }
    }

    /// Puts a node in its term's rows, and passes down all that it and its descendants leave over.
    fn visit(&mut self, index: usize) {
        let design = self.design;
        let (node, first) = (&design.nodes[index], design.columns_of(index).start);
        self.rows[first * design.width..][..node.rows.len()].copy_from_slice(&node.rows);
        self.add_prior(node.term, first);
        node.children.iter().for_each(|&child| self.visit(child));
        self.add_determinant(node.term, first, node.count);
    }

    /// Visits most of the groups several at a time, and gives the rest. `None`, with nothing changed,
    /// unless they are many and of a lone term.
    fn visit_in_lanes(&mut self) -> Option<&'a [usize]> {
        let Design {
            nodes,
            outermost,
            width,
            ..
        } = self.design;
        let (batches, rest) = outermost.as_chunks::<LANES>();
        let ([root], 4..) = (self.roots, batches.len()) else {
            return None;
        };
        let group = |node: usize| (nodes[node].rows.as_slice(), nodes[node].count);
        let batches = batches.iter().map(|batch| batch.map(group));
        let (mut leftovers, ln_determinant) = lanes::sweep(batches, root, *width)?;
        for row in leftovers.chunks_mut(*width) {
            eliminate(&mut self.rows[root.size() * width..], root.size(), row);
        }
        self.ln_determinant += ln_determinant;
        Some(rest)
    }

    fn add_prior(&mut self, term: usize, first: usize) {
        let rows = &mut self.rows[first * self.design.width..];
        for prior in self.priors[term].chunks(self.roots[term].size()) {
            self.scratch.fill(0.0);
            self.scratch[first..][..prior.len()].copy_from_slice(prior);
            eliminate(rows, first, &mut self.scratch);
        }
    }

    fn add_determinant(&mut self, term: usize, first: usize, count: f64) {
        let root = &self.roots[term];
        for column in 0..root.size() {
            let diagonal = self.rows[(first + column) * (self.design.width + 1)];
            self.ln_determinant += count * (diagonal * root.pivot(column)).ln();
        }
    }
}
