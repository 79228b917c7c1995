//! The relative covariance of each term's effects, and coordinates for it that have no bounds.
//!
//! A point lists each term's spreads on a log scale, and then the inverse tanh of its partial
//! correlations, row by row (Lewandowski, Kurowicka and Joe's C-vine).

use conjugate_distributions::{Beta, Hyperprior, Interval, Univariate};

use super::prior::MixedPrior;
use super::summary::MixedSummary;
use crate::error::{Result, check_index};
use crate::triangle::{Triangle, dot, norm};

/// The lower-triangular Λ of one term, whose groups' effects have the covariance σ²ΛΛᵀ.
#[derive(Clone, Debug)]
pub(super) struct Root {
    /// Λᵀ.
    transposed: Triangle,
}

impl Root {
    pub fn diagonal(spreads: &[f64]) -> Self {
        let entry = |i, j| if i == j { spreads[i] } else { 0.0 };
        Self {
            transposed: Triangle::from_fn(spreads.len(), entry),
        }
    }

    pub fn size(&self) -> usize {
        self.transposed.size()
    }

    pub fn pivot(&self, column: usize) -> f64 {
        self.transposed[(column, column)]
    }

    /// The sd of one column's effects, over σ.
    pub fn spread(&self, column: usize) -> f64 {
        self.transposed.column_norm(column, 0)
    }

    /// The sd of z·b, over σ.
    pub fn spread_at(&self, z: &[f64]) -> f64 {
        norm((0..self.size()).map(|i| dot(self.transposed.row(i), z)))
    }

    pub fn correlation(&self, first: usize, second: usize) -> f64 {
        let unit = |i, column| self.transposed[(i, column)] / self.spread(column);
        (0..self.size())
            .map(|i| unit(i, first) * unit(i, second))
            .sum()
    }

    /// Λ⁻¹, row by row: the prior of a group's effects as pseudo-observations of zero.
    pub fn prior_rows(&self) -> Vec<f64> {
        let mut rows = vec![0.0; self.size() * self.size()];
        for (i, row) in rows.chunks_mut(self.size()).enumerate() {
            row[i] = 1.0;
            self.transposed.solve(row);
        }
        rows
    }
}

/// The hyperparameters of a model, with their priors.
#[derive(Clone, Debug)]
pub(super) struct Hyperparameters {
    pub terms: Vec<TermSpace>,
}

#[derive(Clone, Debug)]
pub(super) struct TermSpace {
    pub priors: Vec<Hyperprior>,
    is_correlated: bool,
    /// The factor of the mean of zzᵀ over the rows.
    moments: Triangle,
}

impl TermSpace {
    /// The spread at which one column's effects scatter the rows as much as the noise does.
    pub fn unit(&self, column: usize) -> f64 {
        let unit = self.moments.column_norm(column, 0).recip();
        if unit.is_finite() { unit } else { 1.0 }
    }

    /// The variance that the term adds to an average row, over that of its noise.
    pub fn variance_ratio(&self, root: &Root) -> f64 {
        let rows = (0..root.size()).map(|i| self.moments.row(i));
        rows.map(|z| root.spread_at(z).powi(2)).sum()
    }

    fn start(&self, is_centred: bool, point: &mut Vec<f64>) {
        let size = self.priors.len();
        let mut root = Root::diagonal(&Vec::from_iter((0..size).map(|i| self.unit(i))));
        if self.is_correlated && is_centred {
            let mut moments = self.moments.clone();
            let floor = |i, j| f64::from(i == j) * 1e-7 / self.unit(i);
            moments.stack(&Triangle::from_fn(size, floor));
            root.transposed = Triangle::zeros(size);
            for i in 0..size {
                let mut column = Vec::from_iter((0..size).map(|j| f64::from(i == j)));
                moments.solve(&mut column);
                root.transposed.insert(&mut column);
            }
        }
        for (column, prior) in self.priors.iter().enumerate() {
            let Interval { lower, upper, .. } = prior.support();
            point.push(match upper.is_finite() {
                true => 0.0,
                false => root.spread(column).max(lower).ln(),
            });
        }
        for (i, j) in self.pairs() {
            let rest = root.transposed.column_norm(i, j + 1);
            point.push((root.transposed[(j, i)] / rest).asinh());
        }
    }

    /// Each pair of columns that has a correlation, the later column first.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let size = if self.is_correlated {
            self.priors.len()
        } else {
            0
        };
        (0..size).flat_map(|i| (0..i).map(move |j| (i, j)))
    }

    /// The root at the next coordinates, and their log prior density.
    fn read(&self, coordinates: &mut dyn Iterator<Item = &f64>) -> (Root, f64) {
        let (mut spreads, mut ln_prior) = (Vec::new(), 0.0);
        for (prior, &u) in self.priors.iter().zip(&mut *coordinates) {
            let support = prior.support();
            let (above, ln_slope) = match support.width() {
                f64::INFINITY => (u.exp(), u),
                width => (
                    width / (1.0 + (-u).exp()),
                    width.ln() - 2.0 * (2.0 * (0.5 * u).cosh()).ln(),
                ),
            };
            spreads.push(support.lower + above);
            ln_prior += prior.ln_density(support.lower + above) + ln_slope;
        }
        let mut root = Root::diagonal(&spreads);
        for ((i, j), &u) in self.pairs().zip(coordinates) {
            let left = root.pivot(i);
            root.transposed[(j, i)] = left * u.tanh();
            root.transposed[(i, i)] = left / u.cosh();
            // The matrix is uniform when this partial correlation is Beta(shape, shape) on (−1, 1).
            let shape = 0.5 * (spreads.len() - j) as f64;
            let beta = Beta::new(shape, shape).expect("the shape is at least 1");
            ln_prior += (0.5 * beta.density(0.5)).ln() - 2.0 * shape * u.cosh().ln();
        }
        (root, ln_prior)
    }
}

impl Hyperparameters {
    pub fn new(summary: &MixedSummary, prior: &MixedPrior) -> Result<Self> {
        let mut terms = Vec::new();
        let root_weight = summary.pooled.weight().sqrt();
        for (index, term) in summary.terms.iter().enumerate() {
            let (columns, mut row) = (summary.columns_of(index), Vec::new());
            let mut moments = Triangle::zeros(term.columns());
            for whole in summary.cell_rows.chunks(summary.width()) {
                row.clear();
                row.extend(whole[columns.clone()].iter().map(|z| z / root_weight));
                moments.insert(&mut row);
            }
            let mut space = TermSpace {
                priors: Vec::new(),
                is_correlated: term.is_correlated(),
                moments,
            };
            for column in 0..term.columns() {
                let flat = Hyperprior::uniform(Interval::POSITIVE)?;
                space.priors.push(flat.near(space.unit(column)));
            }
            terms.push(space);
        }
        for (term, column, given) in &prior.spreads {
            check_index("term", *term, terms.len())?;
            check_index("random column", *column, terms[*term].priors.len())?;
            terms[*term].priors[*column] = given.clone();
        }
        Ok(Self { terms })
    }

    /// The point at which all effects are independent and as large as the noise: those of the columns as
    /// they are, or else of the columns once they are centred and made orthogonal.
    pub fn start(&self, is_centred: bool) -> Vec<f64> {
        let mut point = Vec::new();
        self.terms
            .iter()
            .for_each(|term| term.start(is_centred, &mut point));
        point
    }

    /// Whether a correlation at this point is beyond ±0.99.
    pub fn is_on_ridge(&self, point: &[f64]) -> bool {
        let mut terms = self.terms.iter().zip(self.at(point).0);
        terms.any(|(term, root)| {
            term.pairs()
                .any(|(i, j)| root.correlation(i, j).abs() > 0.99)
        })
    }

    /// Each term's root at a point, and the point's log prior density.
    pub fn at(&self, point: &[f64]) -> (Vec<Root>, f64) {
        let (mut coordinates, mut ln_prior) = (point.iter(), 0.0);
        let read = |term: &TermSpace| {
            let (root, ln_density) = term.read(&mut coordinates);
            ln_prior += ln_density;
            root
        };
        (self.terms.iter().map(read).collect(), ln_prior)
    }

    /// Uncorrelated roots whose spreads are given by each column's index in Z and its unit.
    pub fn diagonal(&self, spread: &dyn Fn(usize, f64) -> f64) -> Vec<Root> {
        let mut indices = 0..;
        let root = |term: &TermSpace| {
            let columns = (0..term.priors.len()).zip(&mut indices);
            let spreads = columns.map(|(column, index)| spread(index, term.unit(column)));
            Root::diagonal(&Vec::from_iter(spreads))
        };
        self.terms.iter().map(root).collect()
    }

    /// The prior of each column of Z.
    pub fn priors(&self) -> impl Iterator<Item = &Hyperprior> {
        self.terms.iter().flat_map(|term| &term.priors)
    }
}
