//! Which terms matter: every subset of them, weighed exactly.

use ndarray::AsArray;
use rayon::prelude::*;

use super::subsets::{self, Fit};
use super::zellner_siow::{Gain, Nodes};
use crate::average::mixed::MixedMarginal;
use crate::basis::{Basis, check_size};
use crate::error::{Error, ErrorKind, Result, check_index, positive};
use crate::marginal::Marginal;
use crate::prior::{Prior, Weights};
use crate::rows::one_row;
use crate::summary::Summary;
use crate::triangle::{Triangle, norm};

/// The total probability of the least probable subsets, which predictions leave out.
const NEGLIGIBLE: f64 = 1e-10;

/// The width of a difference that is exactly zero, as a share of the spread of y.
const SPIKE: f64 = 1e-14;

/// One subset's distribution of some quantity.
#[derive(Clone, Copy)]
struct Part {
    probability: f64,
    location: f64,
    scale: f64,
    dof: Option<f64>,
}

fn mixture(parts: impl Iterator<Item = Part>) -> Result<MixedMarginal> {
    let parts = parts.map(|part| {
        Ok((
            part.probability,
            Marginal::new(part.location, part.scale, part.dof)?,
        ))
    });
    MixedMarginal::new(parts.collect::<Result<Vec<_>>>()?)
}

/// Of many parts, neighbours become one until each has a five-hundredth of the probability.
fn merged(mut parts: Vec<Part>) -> Vec<Part> {
    if parts.len() <= 1000 {
        return parts;
    }
    parts.sort_by(|a, b| a.location.total_cmp(&b.location));
    parts.dedup_by(|next, own| {
        let probability = own.probability + next.probability;
        let joins = match (own.scale == 0.0, next.scale == 0.0) {
            (false, false) => probability < 2e-3,
            (one, other) => one && other,
        };
        if joins {
            let (share, gap) = (next.probability / probability, next.location - own.location);
            let spreads = (1.0 - share) * (own.scale.powi(2) + share * gap * gap)
                + share * next.scale.powi(2);
            (own.probability, own.location, own.scale) =
                (probability, own.location + share * gap, spreads.sqrt());
        }
        joins
    });
    parts
}

/// Features that enter a model together, such as the levels of a factor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    features: Vec<usize>,
    parts: Vec<usize>,
}

impl Term {
    /// The term of the features with these indices.
    pub fn new(features: impl IntoIterator<Item = usize>) -> Self {
        Self {
            features: features.into_iter().collect(),
            parts: Vec::new(),
        }
    }

    /// Lets it enter only beside the terms with these indices, as an interaction beside its parts.
    #[must_use]
    pub fn needing(mut self, terms: impl IntoIterator<Item = usize>) -> Self {
        self.parts.extend(terms);
        self
    }
}

/// One line of a [`Selection`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Subset {
    /// The indices of its terms, in order.
    pub terms: Vec<usize>,
    /// The indices of all its features, in order, for [`Summary::of_features`].
    pub features: Vec<usize>,
    /// Against the intercept alone, or against no features if there is no intercept.
    pub ln_bayes_factor: f64,
    /// The posterior probability among all the subsets.
    pub probability: f64,
}

/// Every subset of some terms, equally probable beforehand and weighed by its Bayes factor.
///
/// Features that are in no term, such as the intercept, are in every subset. As in a
/// [`Comparison`](crate::Comparison), the reference prior is weighed by Zellner–Siow Bayes factors,
/// and predicts by least squares.
///
/// ```
/// use conjugate_blr::ndarray::array;
/// use conjugate_blr::{Basis, Prior, Selection, Summary, Term};
///
/// let x = array![[0.0, 1.0], [1.0, 0.0], [2.0, 0.0], [3.0, 1.0], [4.0, 1.0], [5.0, 0.0]];
/// let summary = Summary::from_data(Basis::linear(2)?, &x, &[1.1, 1.9, 3.2, 3.9, 5.1, 5.9])?;
/// let selection = Selection::new(&summary, [Term::new([1]), Term::new([2])], &Prior::reference())?;
/// assert!(selection.inclusion()[0] > 0.99 && selection.inclusion()[1] < 0.1);
/// assert_eq!(selection.best(1)[0].features, [0, 1]);
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    basis: Basis,
    terms: Vec<Term>,
    /// The features that are in no term.
    fixed: Vec<usize>,
    /// Of those and then each term's, so that the intercept is first.
    ordered: Summary,
    /// The factor of that without the intercept, and with y in units of its own spread.
    factor: Triangle,
    unit: f64,
    /// `None` for the reference prior.
    g: Option<f64>,
    sigma: Option<f64>,
    row_sigma: f64,
    /// By the bits of the subset's terms. −∞ where a term lacks one that it needs.
    ln_factors: Vec<f64>,
    ln_total: f64,
    inclusion: Vec<f64>,
}

impl Selection {
    /// The most terms, whose subsets are about a million.
    pub const MAX_TERMS: usize = 20;

    /// Weighs every subset of `terms`, on rayon's threads.
    ///
    /// # Errors
    /// Unless the prior is [`Prior::reference`] or [`Prior::g`]. Past [`MAX_TERMS`](Self::MAX_TERMS).
    /// If a term is empty, holds the intercept or another term's feature, or names what does not exist.
    /// If y does not vary. Otherwise as for [`Summary::posterior`] with all of the terms.
    pub fn new(
        summary: &Summary,
        terms: impl IntoIterator<Item = Term>,
        prior: &Prior,
    ) -> Result<Self> {
        let terms: Vec<Term> = terms.into_iter().collect();
        check_size("terms", terms.len(), Self::MAX_TERMS)?;
        let g = match prior.weights {
            Weights::Flat => None,
            Weights::G(g) => Some(positive("g", g * prior.width.powi(2))?),
            _ => {
                return Err(Error::parameter(
                    "subsets are weighed under the reference prior or a g-prior",
                ));
            }
        };
        let (basis, first) = (summary.basis.clone(), summary.basis.first());
        for term in &terms {
            term.parts
                .iter()
                .try_for_each(|&part| check_index("term", part, terms.len()))?;
            if term
                .features
                .iter()
                .min()
                .is_none_or(|&lowest| lowest < first)
            {
                return Err(Error::parameter(
                    "a term needs at least one feature, and not the intercept",
                ));
            }
        }
        summary.posterior(prior)?;

        let optional = terms.iter().flat_map(|term| &term.features).copied();
        let fixed: Vec<usize> = (0..basis.features())
            .filter(|&j| optional.clone().all(|own| own != j))
            .collect();
        let ordered =
            summary.of_features(&fixed.iter().copied().chain(optional).collect::<Vec<_>>())?;
        let (whole, y) = (&ordered.data.factor, basis.features());
        let unit = whole.column_norm(y, first);
        if unit <= ordered.perfect_residual() {
            return Err(Error::new(
                ErrorKind::InvalidData,
                "y does not vary, so no term can explain it",
            ));
        }
        let entry = |i, j| whole[(first + i, first + j)] / if first + j == y { unit } else { 1.0 };
        let mut selection = Self {
            factor: Triangle::from_fn(y + 1 - first, entry),
            sigma: prior.known_sigma(),
            row_sigma: summary.typical_row_sigma(),
            ln_factors: Vec::new(),
            ln_total: 0.0,
            inclusion: vec![0.0; terms.len()],
            basis,
            terms,
            fixed,
            ordered,
            unit,
            g,
        };
        selection.weigh(prior.width)?;
        Ok(selection)
    }

    /// For each term, the probability that it is in the model.
    pub fn inclusion(&self) -> &[f64] {
        &self.inclusion
    }

    /// The number of subsets in which every term has those that it needs.
    pub fn subsets(&self) -> usize {
        self.allowed().count()
    }

    /// The `count` most probable subsets, or all if they are fewer, with the best first.
    pub fn best(&self, count: usize) -> Vec<Subset> {
        let order = |a: &usize, b: &usize| {
            self.ln_factors[*b]
                .total_cmp(&self.ln_factors[*a])
                .then(a.cmp(b))
        };
        let mut best: Vec<usize> = self.allowed().collect();
        if count < best.len() {
            best.select_nth_unstable_by(count, order);
            best.truncate(count);
        }
        best.sort_by(order);
        let subset = |bits: usize| {
            let terms: Vec<usize> = self.terms_of(bits).collect();
            let own = terms.iter().flat_map(|&term| &self.terms[term].features);
            let mut features: Vec<usize> = self.fixed.iter().chain(own).copied().collect();
            features.sort_unstable();
            Subset {
                terms,
                features,
                ln_bayes_factor: self.ln_factors[bits],
                probability: self.probability(bits),
            }
        };
        best.into_iter().map(subset).collect()
    }

    /// The distribution of the curve at one point, averaged over the subsets. Its time and memory
    /// grow with their number.
    ///
    /// # Errors
    /// As for [`Posterior::curve`](crate::Posterior::curve).
    pub fn curve<'a>(&self, point: impl AsArray<'a, f64>) -> Result<MixedMarginal> {
        self.average(&point.into().to_vec(), 0.0)
    }

    /// The same for a new observation, whose own σᵢ is `row_sigma` or else the rows' typical one.
    ///
    /// # Errors
    /// As for [`curve`](Self::curve), or if `row_sigma` is not positive and finite.
    pub fn predictive<'a>(
        &self,
        point: impl AsArray<'a, f64>,
        row_sigma: Option<f64>,
    ) -> Result<MixedMarginal> {
        let noise = positive("a row's sigma", row_sigma.unwrap_or(self.row_sigma))?;
        self.average(&point.into().to_vec(), noise)
    }

    /// The curve at `to` less the curve at `from`, averaged over the subsets. A subset that does not tell
    /// the two apart gives a spike at zero.
    ///
    /// Of more than 1,000 subsets, improbable neighbours are merged into parts of their mean and spread.
    ///
    /// # Errors
    /// As for [`curve`](Self::curve).
    pub fn difference<'a>(
        &self,
        to: impl AsArray<'a, f64>,
        from: impl AsArray<'a, f64>,
    ) -> Result<MixedMarginal> {
        let (mut row, ..) = self.centred(&to.into().to_vec())?;
        let (other, ..) = self.centred(&from.into().to_vec())?;
        row.iter_mut()
            .zip(other)
            .for_each(|(own, other)| *own -= other);
        let spike = SPIKE * self.unit;
        let parts = merged(self.parts(&row, 0.0, 0.0, 0.0)).into_iter();
        mixture(parts.map(|part| Part {
            scale: part.scale.max(spike),
            ..part
        }))
    }

    fn weigh(&mut self, width: f64) -> Result<()> {
        let mut fits = vec![(0, 0.0, 0.0); 1 << self.terms.len()];
        self.each(&[], |fit| {
            fits[fit.groups] = (fit.columns, fit.explained.sqrt(), fit.residual)
        });
        let sigma = self.sigma.map(|sigma| sigma / self.unit);
        let gain = |&(_, explained, residual): &(usize, f64, f64)| {
            Gain::new(&self.ordered, sigma, explained, residual)
        };
        let most = gain(&fits[fits.len() - 1]);
        let sizes = if self.g.is_some() {
            0
        } else {
            self.factor.size()
        };
        let nodes: Vec<Nodes> = (0..sizes)
            .map(|slopes| Nodes::new(&self.ordered, slopes, width, most))
            .collect();
        let needs: Vec<usize> = (self.terms.iter())
            .map(|term| term.parts.iter().fold(0, |bits, part| bits | 1 << part))
            .collect();
        let ln_factor = |(bits, fit): (usize, &(usize, f64, f64))| {
            if self.terms_of(bits).any(|term| needs[term] & !bits != 0) {
                return Some(f64::NEG_INFINITY);
            }
            let value = match self.g {
                Some(g) => gain(fit).at(g) - 0.5 * fit.0 as f64 * g.ln_1p(),
                None => nodes[fit.0].ln_bayes_factor(gain(fit)),
            };
            value.is_finite().then_some(value)
        };
        let ln_factors: Option<Vec<f64>> = fits
            .par_iter()
            .enumerate()
            .with_min_len(1024)
            .map(ln_factor)
            .collect();
        self.ln_factors = ln_factors.ok_or_else(|| Error::overflow("a Bayes factor"))?;

        let peak = self
            .ln_factors
            .iter()
            .copied()
            .fold(f64::NEG_INFINITY, f64::max);
        let (mut total, mut shares) = (0.0, vec![0.0; self.terms.len()]);
        for (bits, ln_factor) in self.ln_factors.iter().enumerate() {
            let share = (ln_factor - peak).exp();
            total += share;
            self.terms_of(bits).for_each(|term| shares[term] += share);
        }
        self.ln_total = peak + total.ln();
        self.inclusion = shares.iter().map(|share| share / total).collect();
        Ok(())
    }

    fn average(&self, point: &[f64], noise: f64) -> Result<MixedMarginal> {
        let (row, level, variance) = self.centred(point)?;
        mixture(self.parts(&row, level, variance, noise).into_iter())
    }

    /// A point's features less the intercept's share of them, with the level and the variance that are
    /// that share of the curve.
    fn centred(&self, point: &[f64]) -> Result<(Vec<f64>, f64, f64)> {
        let (ordered, first) = (&self.ordered, self.basis.first());
        let features = self.basis.evaluate(one_row(point))?;
        let order = self
            .fixed
            .iter()
            .chain(self.terms.iter().flat_map(|term| &term.features));
        let input = |&j: &usize| {
            if self.basis.is_linear() {
                point[j - first]
            } else {
                features[(0, j)]
            }
        };
        let inputs: Vec<f64> = order.skip(first).map(input).collect();
        let (mut row, _) = ordered
            .basis
            .evaluate_in(&ordered.frame, one_row(&inputs))?
            .into_raw_vec_and_offset();

        // The intercept's share, which no prior shrinks.
        let (top, mut level, mut variance) =
            (ordered.data.factor.row(0), ordered.frame.outputs[0], 0.0);
        if first == 1 {
            let along = top[0].recip();
            row.iter_mut()
                .zip(top)
                .for_each(|(value, entry)| *value -= along * entry);
            (level, variance) = (level + along * top[row.len()], along * along);
        }
        Ok((row, level, variance))
    }

    /// What each subset that is not negligible says at a `row` from [`centred`](Self::centred).
    fn parts(&self, row: &[f64], level: f64, variance: f64, noise: f64) -> Vec<Part> {
        let (ordered, first) = (&self.ordered, self.basis.first());
        let (kept, spare) = self
            .g
            .map_or((1.0, 0.0), |g| (g / (1.0 + g), 1.0 / (1.0 + g)));
        let (count, least) = (
            ordered.weight() - first as f64,
            NEGLIGIBLE / self.ln_factors.len() as f64,
        );
        let mut parts = Vec::new();
        self.each(&row[first..], |fit| {
            let probability = self.probability(fit.groups);
            if probability > least {
                let dof = if self.g.is_some() {
                    count
                } else {
                    count - fit.columns as f64
                };
                let estimate =
                    || self.unit * ((fit.residual.powi(2) + spare * fit.explained) / dof).sqrt();
                let scale = self.sigma.unwrap_or_else(estimate)
                    * norm([(variance + kept * fit.variance).sqrt(), noise]);
                let location = level + kept * fit.value * self.unit;
                parts.push(Part {
                    probability,
                    location,
                    scale,
                    dof: self.sigma.is_none().then_some(dof),
                });
            }
        });
        parts
    }

    fn each(&self, point: &[f64], mut visit: impl FnMut(Fit)) {
        let widths: Vec<usize> = self.terms.iter().map(|term| term.features.len()).collect();
        // Perfect fits all get the same residual, so that the smallest of them wins.
        let perfect = self.ordered.perfect_residual() / self.unit;
        let mut visit = |fit: Fit| {
            visit(Fit {
                residual: fit.residual.max(perfect),
                ..fit
            })
        };
        subsets::each(
            &self.factor,
            self.fixed.len() - self.basis.first(),
            &widths,
            point,
            &mut visit,
        );
    }

    fn allowed(&self) -> impl Iterator<Item = usize> {
        (0..self.ln_factors.len()).filter(|&bits| self.ln_factors[bits].is_finite())
    }

    fn terms_of(&self, bits: usize) -> impl Iterator<Item = usize> + use<> {
        (0..self.terms.len()).filter(move |term| bits >> term & 1 == 1)
    }

    fn probability(&self, bits: usize) -> f64 {
        (self.ln_factors[bits] - self.ln_total).exp()
    }
}
