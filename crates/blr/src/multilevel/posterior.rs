//! The fitted mixed model, and what it says of the variances and of any one row.

use std::sync::{Arc, OnceLock};

use conjugate_distributions::{Interval, InverseGamma, Mixture, QuantileSpline, Univariate};
use ndarray::{Array2, AsArray};

use super::covariance::{Hyperparameters, Root};
use super::design::Design;
use super::spreads::Spreads;
use super::summary::MixedSummary;
use super::term::{Group, Membership};
use crate::average::Average;
use crate::average::mixed::MixedMarginal;
use crate::error::{Error, Result, check_index, positive, same_count};
use crate::marginal::Marginal;
use crate::posterior::Posterior;
use crate::rows::one_row;
use crate::triangle::{dot, norm};

/// The belief after the rows in a linear mixed model. Made by [`MixedSummary::posterior`].
///
/// It is a weighted set of closed forms, one at each value of the sds and correlations. Terms are
/// numbered as they were given, a term's columns with its intercept first, and groups as in
/// [`MixedSummary::labels`].
#[derive(Clone, Debug)]
pub struct MixedPosterior {
    pub(super) fixed: Average,
    pub(super) summary: Arc<MixedSummary>,
    pub(super) design: Arc<Design>,
    pub(super) space: Hyperparameters,
    /// For each of the fixed part's fits, and then for any at its brink.
    pub(super) givens: Vec<Given>,
    /// For each of the fixed part's fits, its weight plus those of the fits before it.
    pub(super) cumulative: Vec<f64>,
    pub(super) spreads: Spreads,
    /// For each column of Z, the order from which its sd has no moments.
    pub(super) tail_indices: Vec<f64>,
    pub(super) error: f64,
    /// For each term, the mean and the scale of every group's effects.
    pub(super) effects: OnceLock<Vec<[Array2<f64>; 2]>>,
}

/// What one part knows of the random effects.
#[derive(Clone, Debug)]
pub(super) struct Given {
    pub roots: Vec<Root>,
    pub crossed_rows: Vec<f64>,
}

impl Given {
    /// The spread of each column of Z.
    pub fn spreads(&self) -> impl Iterator<Item = f64> {
        let roots = self.roots.iter();
        roots.flat_map(|root| (0..root.size()).map(|column| root.spread(column)))
    }
}

/// A linear function of the weights and the effects, plus independent noise.
struct Combination {
    /// The coefficients of the crossed effects and the weights, and then minus a constant, laid out
    /// as a row of the design.
    shared: Vec<f64>,
    /// Such a row for each nested group that is involved, with that group's node.
    nested: Vec<(usize, Vec<f64>)>,
    /// For each term whose group is new, the row's values in its columns.
    new_groups: Vec<(usize, Vec<f64>)>,
    /// In units of σ.
    noise: f64,
}

/// Expresses a row's entries from the column `first` on through the decomposition's `rows` there. The
/// length of the result is the sd, over σ, that those effects add given all later ones.
pub(super) fn substitute(rows: &[f64], first: usize, row: &mut [f64]) -> f64 {
    let mut length = 0.0;
    for (j, own) in (first..).zip(rows.chunks_exact(row.len())) {
        if row[j] != 0.0 {
            let multiple = row[j] / own[j];
            let later = row[j..].iter_mut().zip(&own[j..]);
            later.for_each(|(value, own)| *value -= multiple * own);
            length = norm([length, multiple]);
        }
    }
    length
}

impl MixedPosterior {
    /// The summary that was fitted, for its terms and its groups' labels.
    pub fn summary(&self) -> &MixedSummary {
        &self.summary
    }

    /// The weights and σ, as weighted closed forms: each weight, any combination, and the mean over
    /// all groups at a point. Its `predictive` is for a group whose effects are zero.
    pub fn fixed(&self) -> &Average {
        &self.fixed
    }

    /// The largest estimated error in an interval's end or a median, in posterior sds.
    ///
    /// It covers the weights, the sds, the correlations and a new group's effects. The aim is 0.05 on
    /// weighted points. With one sd, it is seldom above the 0.001 of that sd's interpolation.
    ///
    /// An end that lies in the valley between two peaks has the right probability, but its place can be
    /// off by far more. The error is then given as 0.3.
    pub fn error(&self) -> f64 {
        self.error
    }

    /// The log density of y under the prior; `None` unless all of the prior is proper.
    pub fn ln_evidence(&self) -> Option<f64> {
        self.fixed.ln_evidence()
    }

    /// The distribution of σ, the sd within groups; `None` if it is known.
    ///
    /// # Errors
    /// If it overflows.
    pub fn sigma(&self) -> Result<Option<Box<dyn Univariate>>> {
        Ok(match (&self.spreads, self.fixed.sigma()) {
            (_, None) => self
                .fixed
                .learned_sigma()
                .map(|sigma| Box::new(sigma) as Box<dyn Univariate>),
            (Spreads::One { .. }, Some(sigma)) => Some(Box::new(sigma)),
            (Spreads::Several { points, scales }, Some(_)) => {
                let scale = points.marginal(scales, Interval::POSITIVE)?;
                Some(self.times_noise(scale, f64::INFINITY)?)
            }
        })
    }

    /// The distribution of the sd between groups of one column of one term.
    ///
    /// # Errors
    /// If there is no such term or column.
    pub fn sd(&self, term: usize, column: usize) -> Result<Box<dyn Univariate>> {
        self.check_column(term, column)?;
        let index = self.tail_indices[self.summary.columns_of(term).start + column];
        self.times_noise(self.spreads.scaled(&self.space, term, column)?, index)
    }

    /// The distribution of the correlation between two columns of a term.
    ///
    /// # Errors
    /// Unless they are two different columns of a correlated term.
    pub fn correlation(&self, term: usize, first: usize, second: usize) -> Result<QuantileSpline> {
        self.check_column(term, first.max(second))?;
        if first == second || !self.summary.terms[term].is_correlated() {
            return Err(Error::parameter(
                "a correlation needs two different columns of a correlated term",
            ));
        }
        let correlation = |roots: &[Root]| roots[term].correlation(first, second);
        self.spreads
            .marginal(&self.space, Interval::new(-1.0, 1.0), &correlation)
    }

    /// The share of the variance about the fixed part that lies between the groups of all terms.
    ///
    /// For one random intercept it is the intraclass correlation. What slopes add is averaged over the
    /// rows. If rows have their own errors, the noise's variance is their harmonic mean.
    ///
    /// # Errors
    /// If it overflows.
    pub fn share_between(&self) -> Result<QuantileSpline> {
        self.share(0..self.space.terms.len())
    }

    /// One term's part of the [share between groups](Self::share_between).
    ///
    /// # Errors
    /// If there is no such term.
    pub fn share_of(&self, term: usize) -> Result<QuantileSpline> {
        self.check_column(term, 0)?;
        self.share(term..term + 1)
    }

    /// The distribution of one group's departure from the fixed part, in one column of its term.
    ///
    /// # Errors
    /// If there is no such term, group or column.
    pub fn effect(&self, term: usize, group: usize, column: usize) -> Result<MixedMarginal> {
        self.check_column(term, column)?;
        let mut values = vec![0.0; self.summary.terms[term].columns()];
        values[column] = 1.0;
        let mut combination = self.nothing();
        self.add_group(&mut combination, term, group, &values)?;
        self.mix(&combination)
    }

    /// The distribution of the mean, without noise, at one point and in one group of each term.
    ///
    /// # Errors
    /// If the point does not fit the basis, or the `groups` do not fit the terms.
    pub fn curve<'a>(
        &self,
        point: impl AsArray<'a, f64>,
        groups: &[Membership<'_>],
    ) -> Result<MixedMarginal> {
        self.mix(&self.at(&point.into().to_vec(), groups)?)
    }

    /// The distribution of a new observation at one point and in one group of each term.
    ///
    /// Its noise is σ times `row_sigma`, which is 1 unless rows have errors of their own.
    ///
    /// # Errors
    /// As for [`curve`](Self::curve), or unless `row_sigma` is positive and finite.
    pub fn predictive<'a>(
        &self,
        point: impl AsArray<'a, f64>,
        groups: &[Membership<'_>],
        row_sigma: f64,
    ) -> Result<MixedMarginal> {
        let mut combination = self.at(&point.into().to_vec(), groups)?;
        combination.noise = positive("a row's sigma", row_sigma)?;
        self.mix(&combination)
    }

    fn check_column(&self, term: usize, column: usize) -> Result<()> {
        check_index("term", term, self.summary.terms.len())?;
        check_index("random column", column, self.summary.terms[term].columns())
    }

    /// Multiplies by σ over its conditional scale.
    fn times_noise(&self, scaled: QuantileSpline, tail_index: f64) -> Result<Box<dyn Univariate>> {
        let dof = self.fixed.parts().next().and_then(|(_, part)| part.dof());
        let Some(dof) = dof else {
            return Ok(Box::new(scaled.with_tail_index(tail_index)));
        };
        let factor = InverseGamma::new(0.5 * dof, 0.5 * dof)?.sqrt();
        let product: Mixture<_> = scaled.with_tail_index(tail_index.min(dof)).times(&factor)?;
        Ok(Box::new(product))
    }

    fn share(&self, terms: std::ops::Range<usize>) -> Result<QuantileSpline> {
        let share = |roots: &[Root]| {
            let ratio = |term: usize| self.space.terms[term].variance_ratio(&roots[term]);
            let total: f64 = (0..roots.len()).map(ratio).sum();
            terms.clone().map(ratio).sum::<f64>() / (1.0 + total)
        };
        self.spreads
            .marginal(&self.space, Interval::new(0.0, 1.0), &share)
    }

    fn nothing(&self) -> Combination {
        Combination {
            shared: vec![0.0; self.design.width],
            nested: Vec::new(),
            new_groups: Vec::new(),
            noise: 0.0,
        }
    }

    fn at(&self, point: &[f64], groups: &[Membership<'_>]) -> Result<Combination> {
        same_count("groups", self.summary.terms.len(), groups.len())?;
        let (pooled, mut combination) = (&self.summary.pooled, self.nothing());
        let features = pooled.basis.evaluate_in(&pooled.frame, one_row(point))?;
        let constant = -pooled.frame.outputs[0] * features[(0, 0)];
        combination.shared.truncate(self.design.crossed.end);
        combination
            .shared
            .extend(features.into_iter().chain([constant]));
        for (term, member) in groups.iter().enumerate() {
            let values = || member.values(&self.summary.terms[term]);
            match member.group {
                Group::Known(group) => self.add_group(&mut combination, term, group, &values()?)?,
                Group::New => combination.new_groups.push((term, values()?)),
                Group::Typical => {}
            }
        }
        Ok(combination)
    }

    fn add_group(&self, to: &mut Combination, term: usize, group: usize, z: &[f64]) -> Result<()> {
        check_index("group", group, self.summary.factors[term].labels.len())?;
        let columns = self.design.columns(term, group);
        match self.design.node(term, group) {
            None => to.shared[columns].copy_from_slice(z),
            Some(node) => {
                let mut row = vec![0.0; self.design.width];
                row[columns].copy_from_slice(z);
                to.nested.push((node, row));
            }
        }
        Ok(())
    }

    fn mix(&self, combination: &Combination) -> Result<MixedMarginal> {
        let mut givens = self.givens.iter();
        self.fixed.mix_parts(&mut |posterior| {
            let given = givens.next().expect("each fit has its roots");
            self.conditional(combination, posterior, given)
        })
    }

    /// A combination's distribution in one part, from the innermost effects outward.
    fn conditional(&self, of: &Combination, fit: &Posterior, given: &Given) -> Result<Marginal> {
        let (mut shared, mut nested) = (of.shared.clone(), of.nested.clone());
        let of_new = of
            .new_groups
            .iter()
            .map(|(term, z)| given.roots[*term].spread_at(z));
        let mut spread = norm(of_new.chain([of.noise]));
        // A node comes before its parent, so each is reached after all that is passed up to it.
        while let Some(least) = (0..nested.len()).min_by_key(|&index| nested[index].0) {
            let (node, mut row) = nested.swap_remove(least);
            let first = self.design.columns_of(node).start;
            self.design
                .with_rows_of(node..node + 1, &given.roots, &mut |_, rows| {
                    spread = norm([spread, substitute(rows, first, &mut row)]);
                });
            let parent = self.design.parent(node);
            let sum = match (
                parent,
                nested.iter_mut().find(|other| Some(other.0) == parent),
            ) {
                (None, _) => &mut shared,
                (Some(_), Some((_, sum))) => sum,
                (Some(parent), None) => {
                    nested.push((parent, row));
                    continue;
                }
            };
            sum.iter_mut()
                .zip(row)
                .for_each(|(sum, value)| *sum += value);
        }
        let (location, rest) = self.beyond_nested(&mut shared, fit, given);
        Marginal::new(
            location,
            fit.noise.scale() * norm([spread, rest]),
            fit.dof(),
        )
    }

    /// The centre, and the sd over σ, of a row's combination of the crossed effects and the weights.
    pub(super) fn beyond_nested(
        &self,
        row: &mut [f64],
        fit: &Posterior,
        given: &Given,
    ) -> (f64, f64) {
        let crossed = substitute(&given.crossed_rows, self.design.crossed.start, row);
        let fixed = &mut row[self.design.crossed.end..];
        let location = self.carry_to(fit, fixed);
        let features = &mut fixed[..fit.center.len()];
        fit.factor.solve_transposed(features);
        (location, norm(features.iter().copied().chain([crossed])))
    }

    /// Moves a row of [Φ | y] to the frame of a fit, and gives Φw − y at the fit's centre.
    pub(super) fn carry_to(&self, fit: &Posterior, row: &mut [f64]) -> f64 {
        self.summary.pooled.frame.carry(&fit.frame, &fit.basis, row);
        dot(row, &fit.center) - row[fit.center.len()]
    }
}
