//! The relative covariance of each term's effects, and coordinates for it that have no bounds.
//!
//! A point lists each term's spreads on a log scale, and then the inverse tanh of its partial
//! correlations, row by row (Lewandowski, Kurowicka and Joe's C-vine). Those are the plain
//! coordinates. Where a term's columns lean on one another, as an intercept and a calendar year do, the
//! posterior is a thin curved ridge in them, so there are centred ones too. The prior is the same in both.
//!
//! Under independent priors a point ends with their latent numbers. Its spreads are then in units of a typical σ,
//! which stays fixed, so that a prior on an sd is a prior on its coordinate.

use std::collections::BTreeSet;
use std::sync::Arc;

use conjugate_distributions::{Beta, Hyperprior, Interval, Univariate};

use super::prior::MixedPrior;
use super::summary::MixedSummary;
use super::warp::Warp;
use crate::error::{Result, check_index};
use crate::independent::latent::Latents;
use crate::triangle::{Triangle, dot, norm};

/// The lower-triangular Λ of one term, whose groups' effects have the covariance σ²ΛΛᵀ.
#[derive(Clone, Debug)]
pub(crate) struct Root {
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

    /// The root of U⁻¹b, where this is the root of b.
    fn divided_by(mut self, upper: &Triangle) -> Self {
        let mut transposed = Triangle::zeros(self.size());
        for i in 0..self.size() {
            let column = self.transposed.row_mut(i);
            upper.solve(column);
            transposed.insert(column);
        }
        Self { transposed }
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
pub(crate) struct Hyperparameters {
    pub terms: Vec<TermSpace>,
    /// Each with the index of the coordinate that it changes.
    pub warps: Vec<(usize, Warp)>,
    /// Set under independent priors.
    pub latents: Option<Arc<Latents>>,
    /// How many spreads have the default prior, which is flat in the sd over σ.
    defaults: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct TermSpace {
    pub priors: Vec<Hyperprior>,
    is_correlated: bool,
    /// The factor of the mean of zzᵀ over the rows.
    moments: Triangle,
    coordinates: Coordinates,
    /// The constant in the log prior density of the correlations' coordinates.
    ln_normaliser: f64,
}

#[derive(Clone, Debug)]
enum Coordinates {
    Plain,
    /// The plain coordinates of Ub, for this unit triangle U. Those are the effects of the columns once
    /// they are centred and made orthogonal.
    Orthogonal(Triangle),
    /// For uncorrelated effects, with each spread in its own unit: the logarithm of their length, and
    /// then of each later one's ratio to the first.
    Polar,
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

    /// The moments, with a floor that keeps them invertible.
    fn floored_moments(&self) -> Triangle {
        let mut moments = self.moments.clone();
        let floor = |i, j| f64::from(i == j) * 1e-7 / self.unit(i);
        moments.stack(&Triangle::from_fn(self.priors.len(), floor));
        moments
    }

    /// Centred coordinates, if the columns lean on one another. Those cannot follow a prior's bounds.
    fn centred(&self) -> Option<Coordinates> {
        let (size, moments) = (self.priors.len(), self.floored_moments());
        let leans = (1..size).any(|j| moments[(j, j)] * self.unit(j) < 0.85);
        let is_unbounded = |prior: &Hyperprior| {
            let Interval { lower, upper, .. } = prior.support();
            lower == 0.0 && upper.is_infinite()
        };
        let unit = |i, j| moments[(i, j)] / moments[(i, i)];
        (leans && self.priors.iter().all(is_unbounded)).then(|| match self.is_correlated {
            true => Coordinates::Orthogonal(Triangle::from_fn(size, unit)),
            false => Coordinates::Polar,
        })
    }

    fn dimension(&self) -> usize {
        self.priors.len() + self.pairs().count()
    }

    fn start(&self, is_centred: bool, point: &mut Vec<f64>) {
        let end = point.len() + self.dimension();
        match self.coordinates {
            Coordinates::Plain => self.plain_start(is_centred, point),
            Coordinates::Orthogonal(_) => {
                point.extend(self.floored_moments().diagonal().map(|d| -d.ln()))
            }
            Coordinates::Polar => {}
        }
        point.resize(end, 0.0);
    }

    fn plain_start(&self, is_centred: bool, point: &mut Vec<f64>) {
        let size = self.priors.len();
        let mut root = Root::diagonal(&Vec::from_iter((0..size).map(|i| self.unit(i))));
        if self.is_correlated && is_centred {
            root = Root::diagonal(&vec![1.0; size]).divided_by(&self.floored_moments());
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

    /// The root at the term's coordinates, and their log prior density.
    fn read(&self, coordinates: &[f64]) -> (Root, f64) {
        let size = self.priors.len();
        let (own, partials) = coordinates.split_at(size);
        // The density of a spread's logarithm.
        let ln_prior = |column: usize, s: f64| self.priors[column].ln_density(s) + s.ln();
        match &self.coordinates {
            Coordinates::Plain => {
                let (spreads, ln_density) = self.plain_spreads(own);
                let (root, ln_vine) = self.vine(&spreads, partials);
                (root, ln_density + ln_vine)
            }
            Coordinates::Orthogonal(upper) => {
                let centred = Vec::from_iter(own.iter().map(|u| u.exp()));
                let (root, ln_vine) = self.vine(&centred, partials);
                let root = root.divided_by(upper);
                // U keeps the volume of covariance matrices. With q columns, that volume is ∏ sᵠ⁺¹ times
                // the volume of the log spreads and the correlations.
                let in_column = |column: usize| {
                    let spread = root.spread(column);
                    ln_prior(column, spread) + (size + 1) as f64 * (own[column] - spread.ln())
                };
                let ln_density: f64 = (0..size).map(in_column).sum();
                (root, ln_density + ln_vine)
            }
            Coordinates::Polar => {
                let ratio = |column: usize| if column == 0 { 1.0 } else { own[column].exp() };
                let first = own[0].exp() / norm((0..size).map(ratio));
                let spreads = Vec::from_iter((0..size).map(|j| first * ratio(j) * self.unit(j)));
                let ln_density = (0..size).map(|j| ln_prior(j, spreads[j])).sum();
                (Root::diagonal(&spreads), ln_density)
            }
        }
    }

    /// The spreads at their plain coordinates, and the log prior density of those.
    fn plain_spreads(&self, coordinates: &[f64]) -> (Vec<f64>, f64) {
        let (mut spreads, mut ln_prior) = (Vec::new(), 0.0);
        for (prior, &u) in self.priors.iter().zip(coordinates) {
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
        (spreads, ln_prior)
    }

    /// The root with these spreads, and the log prior density of the partial correlations' coordinates.
    fn vine(&self, spreads: &[f64], partials: &[f64]) -> (Root, f64) {
        let (mut root, mut ln_prior) = (Root::diagonal(spreads), self.ln_normaliser);
        for ((i, j), &u) in self.pairs().zip(partials) {
            let left = root.pivot(i);
            root.transposed[(j, i)] = left * u.tanh();
            root.transposed[(i, i)] = left / u.cosh();
            ln_prior -= 2.0 * self.shape(j) * u.cosh().ln();
        }
        (root, ln_prior)
    }

    /// The matrix is uniform when each partial correlation with this column is Beta(shape, shape) on (−1, 1).
    fn shape(&self, column: usize) -> f64 {
        0.5 * (self.priors.len() - column) as f64
    }
}

impl Hyperparameters {
    /// The space of a regression without groups.
    pub fn of_latents(latents: &Arc<Latents>) -> Self {
        Self {
            terms: Vec::new(),
            warps: Vec::new(),
            latents: Some(Arc::clone(latents)),
            defaults: 0,
        }
    }

    pub fn new(summary: &MixedSummary, prior: &MixedPrior) -> Result<Self> {
        let latents = prior
            .independent
            .as_ref()
            .map(|own| Latents::new(&summary.pooled, own));
        let latents = latents.transpose()?.map(Arc::new);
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
                coordinates: Coordinates::Plain,
                ln_normaliser: 0.0,
            };
            for column in 0..term.columns() {
                let flat = Hyperprior::uniform(Interval::POSITIVE)?;
                space.priors.push(flat.near(space.unit(column)));
            }
            for (_, column) in space.pairs() {
                let beta = Beta::new(space.shape(column), space.shape(column))?;
                space.ln_normaliser += (0.5 * beta.density(0.5)).ln();
            }
            terms.push(space);
        }
        for (term, column, given) in &prior.spreads {
            check_index("term", *term, terms.len())?;
            check_index("random column", *column, terms[*term].priors.len())?;
            terms[*term].priors[*column] = match &latents {
                Some(latents) => given.of_power(latents.typical_sigma.recip(), 1.0)?,
                None => given.clone(),
            };
        }
        let stated =
            BTreeSet::from_iter(prior.spreads.iter().map(|(term, column, _)| (term, column)));
        Ok(Self {
            terms,
            warps: Vec::new(),
            latents,
            defaults: summary.columns() - stated.len(),
        })
    }

    pub fn dimension(&self) -> usize {
        self.first_latent() + self.latents.as_ref().map_or(0, |own| own.all.len())
    }

    fn first_latent(&self) -> usize {
        self.terms.iter().map(TermSpace::dimension).sum()
    }

    /// Under independent priors, the coordinates along which a prior and the rows may each have a peak: the
    /// spreads, σ and the variances behind Student-t priors.
    pub fn contested_axes(&self) -> Vec<usize> {
        let (mut axes, mut first) = (Vec::new(), 0);
        let Some(latents) = &self.latents else {
            return axes;
        };
        for term in &self.terms {
            axes.extend(first..first + term.priors.len());
            first += term.dimension();
        }
        axes.extend(
            (first..)
                .zip(&latents.all)
                .filter(|(_, own)| own.weight.is_none())
                .map(|(axis, _)| axis),
        );
        axes
    }

    /// The [`start`](Self::start) at which the priors have their way, and not the rows.
    pub fn start_of_priors(&self) -> Vec<f64> {
        let mut point = self.start(true);
        let latents = self.latents.iter().flat_map(|own| &own.all);
        for (place, latent) in point[self.first_latent()..].iter_mut().zip(latents) {
            *place = latent.opening.open(latent.starts[1]);
        }
        point
    }

    /// The same in centred coordinates; `None` if no term has any.
    pub fn centred(&self) -> Option<Self> {
        let (mut space, mut is_changed) = (self.clone(), false);
        for term in &mut space.terms {
            if let Some(coordinates) = term.centred() {
                (term.coordinates, is_changed) = (coordinates, true);
            }
        }
        is_changed.then_some(space)
    }

    /// Each term in orthogonal coordinates, with its own index and that of its first coordinate.
    fn orthogonal_terms(&self) -> impl Iterator<Item = (&TermSpace, usize, usize)> {
        let mut next = 0;
        self.terms
            .iter()
            .enumerate()
            .filter_map(move |(index, term)| {
                next += term.dimension();
                let is_orthogonal = matches!(term.coordinates, Coordinates::Orthogonal(_));
                is_orthogonal.then_some((term, index, next - term.dimension()))
            })
    }

    /// The coordinate of each centred slope's spread, and a range of it that holds both kinds of peak.
    pub fn slope_axes(&self) -> Vec<(usize, [f64; 2])> {
        let (start, mut axes) = (self.start(true), Vec::new());
        for (term, _, first) in self.orthogonal_terms() {
            for column in 1..term.priors.len() {
                let range = [term.unit(column).ln() - 5.0, start[first + column] + 2.0];
                axes.push((first + column, range));
            }
        }
        axes
    }

    /// The coordinates of the centred terms' correlations.
    pub fn correlation_axes(&self) -> impl Iterator<Item = usize> {
        self.orthogonal_terms()
            .flat_map(|(term, _, first)| first + term.priors.len()..first + term.dimension())
    }

    /// Whether, at this point, some term's groups differ much less at zero than at the rows' centre.
    pub fn fans_out(&self, point: &[f64]) -> bool {
        let (roots, _) = self.at(point);
        self.orthogonal_terms()
            .any(|(_, index, first)| roots[index].spread(0) < 0.75 * point[first].exp())
    }

    /// The point at which all effects are independent and as large as the noise: those of the columns as
    /// they are, or else of the columns once they are centred and made orthogonal.
    pub fn start(&self, is_centred: bool) -> Vec<f64> {
        let mut point = Vec::new();
        self.terms
            .iter()
            .for_each(|term| term.start(is_centred, &mut point));
        let latents = self.latents.iter().flat_map(|own| &own.all);
        point.extend(latents.map(|latent| latent.opening.open(latent.starts[0])));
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
        let (roots, _, ln_prior) = self.read(point);
        (roots, ln_prior)
    }

    /// The latent numbers at a point.
    pub fn latent_values(&self, point: &[f64]) -> Vec<f64> {
        self.read(point).1
    }

    /// Both of those.
    pub fn read(&self, point: &[f64]) -> (Vec<Root>, Vec<f64>, f64) {
        let (mut point, mut ln_prior) = (point.to_vec(), 0.0);
        for (axis, warp) in &self.warps {
            let (plain, ln_slope) = warp.at(point[*axis]);
            (point[*axis], ln_prior) = (plain, ln_prior + ln_slope);
        }
        let mut rest = point.as_slice();
        let read = |term: &TermSpace| {
            let (own, later) = rest.split_at(term.dimension());
            let (root, ln_density) = term.read(own);
            rest = later;
            ln_prior += ln_density;
            root
        };
        let mut roots = Vec::from_iter(self.terms.iter().map(read));
        let Some(latents) = &self.latents else {
            return (roots, Vec::new(), ln_prior);
        };
        let (values, ln_density) = latents.at(rest);
        let factor = latents.typical_sigma / latents.sigma(&values);
        let entries = roots
            .iter_mut()
            .flat_map(|root| root.transposed.values_mut());
        entries.for_each(|entry| *entry *= factor);
        (
            roots,
            values,
            ln_prior + ln_density + self.defaults as f64 * factor.ln(),
        )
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
