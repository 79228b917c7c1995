//! Probabilities of several models of the same y, and their average.

use std::borrow::Borrow;
use std::ops::RangeInclusive;

use conjugate_distributions::Mixture;
use ndarray::AsArray;

use super::zellner_siow;
use crate::error::{Error, Result};
use crate::marginal::Marginal;
use crate::posterior::Posterior;
use crate::prior::update::Scored;
use crate::prior::{Prior, Weights};
use crate::summary::Summary;

/// Several models of the same rows, equally probable beforehand and weighed by their evidence.
///
/// Under [`Prior::reference`] the weights are Zellner–Siow Bayes factors. If σ is unknown and some
/// models fit perfectly, the one of them with the fewest features has probability 1.
///
/// ```
/// use conjugate_blr::{Basis, Comparison, Prior, Summary, Univariate};
///
/// let x = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];
/// let y = [0.2, 0.8, 4.1, 9.2, 15.8, 25.1, 36.2, 48.9];
/// let summary = Summary::from_data(Basis::polynomial(4)?, &x, &y)?;
/// let comparison = Comparison::of_degrees(&summary, 0..=4, &Prior::reference())?;
/// assert_eq!(comparison.best().degree, 2);
/// assert!(comparison.predictive(&[8.0])?.interval(0.95)?.contains(64.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    models: Vec<Candidate>,
    best: usize,
    /// What each model was fitted from.
    sources: Vec<(Summary, Prior)>,
}

/// One line of a [`Comparison`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The degree of the model's basis, or its count of functions.
    pub degree: usize,
    /// The root mean square residual of the least-squares fit, whatever the prior.
    pub rmse: f64,
    /// Against the first model listed. It is infinite, of either sign, next to a perfect fit.
    pub ln_bayes_factor: f64,
    /// The posterior probability among the models listed.
    pub probability: f64,
    /// The fit, which also has the log evidence and its split into fit and complexity.
    pub posterior: Posterior,
}

impl Comparison {
    /// Compares degrees of a [nested](crate::Basis::is_nested) basis, all from one summary.
    ///
    /// A prior's mean and precision are those of the summary's own degree, and each lower degree
    /// takes their leading part.
    ///
    /// # Errors
    /// If `degrees` is empty, or as for [`Summary::at_degree`] and [`Summary::posterior`].
    pub fn of_degrees(
        summary: &Summary,
        degrees: RangeInclusive<usize>,
        prior: &Prior,
    ) -> Result<Self> {
        let covered =
            |summary: &Summary| summary.basis.features() - prior.layout.flat(&summary.basis);
        let source = |degree| {
            let lower = summary.at_degree(degree)?;
            let prior = prior.leading(covered(&lower), covered(summary))?;
            Ok((lower, prior))
        };
        Self::weigh(degrees.map(source).collect::<Result<_>>()?)
    }

    /// Compares any designs under one prior, given a summary of the same rows for each.
    ///
    /// # Errors
    /// If there are no summaries, or they are not of the same y. If the prior is improper and only
    /// some have an intercept. Otherwise as for [`Summary::posterior`].
    pub fn new(summaries: impl IntoIterator<Item: Borrow<Summary>>, prior: &Prior) -> Result<Self> {
        Self::weigh(
            summaries
                .into_iter()
                .map(|summary| (summary.borrow().clone(), prior.clone()))
                .collect(),
        )
    }

    /// The same comparison with the prior [widened](Prior::widened), to see whether the choice holds.
    ///
    /// # Errors
    /// Unless `factor` is positive and finite, or if a result overflows.
    pub fn widened(&self, factor: f64) -> Result<Self> {
        let widen =
            |(summary, prior): &(Summary, Prior)| Ok((summary.clone(), prior.widened(factor)?));
        Self::weigh(self.sources.iter().map(widen).collect::<Result<_>>()?)
    }

    /// The models, in the order given.
    pub fn models(&self) -> &[Candidate] {
        &self.models
    }

    /// The most probable model.
    pub fn best(&self) -> &Candidate {
        &self.models[self.best]
    }

    /// The model-averaged distribution of a new observation at one point.
    ///
    /// # Errors
    /// As for [`Posterior::predictive`], for any model. For designs with different inputs, build a
    /// [`Mixture`] of their predictives yourself.
    pub fn predictive<'a>(&self, point: impl AsArray<'a, f64>) -> Result<Mixture<Marginal>> {
        let point = point.into();
        self.average(|posterior| posterior.predictive(point))
    }

    /// The model-averaged distribution of the curve, without noise, at one point.
    ///
    /// # Errors
    /// As for [`predictive`](Self::predictive).
    pub fn curve<'a>(&self, point: impl AsArray<'a, f64>) -> Result<Mixture<Marginal>> {
        let point = point.into();
        self.average(|posterior| posterior.curve(point))
    }

    fn average(
        &self,
        marginal: impl Fn(&Posterior) -> Result<Marginal>,
    ) -> Result<Mixture<Marginal>> {
        let possible = self.models.iter().filter(|model| model.probability > 0.0);
        let parts = possible.map(|model| Ok((model.probability, marginal(&model.posterior)?)));
        Ok(Mixture::new(parts.collect::<Result<Vec<_>>>()?)?)
    }

    fn weigh(sources: Vec<(Summary, Prior)>) -> Result<Self> {
        let Some((first, prior)) = sources.first() else {
            return Err(Error::parameter("a comparison needs at least one model"));
        };
        sources
            .iter()
            .try_for_each(|(other, _)| check_comparable(first, other, prior))?;
        let fits = sources
            .iter()
            .map(|(summary, prior)| score(summary, prior))
            .collect::<Result<Vec<_>>>()?;

        // Among perfect fits, each spare feature costs an infinite factor as σ shrinks.
        let size = |index: usize| sources[index].0.basis.features();
        let better = |&a: &usize, &b: &usize| {
            fits[b]
                .score
                .total_cmp(&fits[a].score)
                .then(size(a).cmp(&size(b)))
        };
        let best = (0..fits.len()).min_by(better).unwrap_or_default();
        let against =
            |a: usize, b: usize| match (fits[a].score - fits[b].score, size(a).cmp(&size(b))) {
                (difference, _) if !difference.is_nan() => difference,
                (_, std::cmp::Ordering::Less) => f64::INFINITY,
                (_, std::cmp::Ordering::Equal) => 0.0,
                (_, std::cmp::Ordering::Greater) => f64::NEG_INFINITY,
            };
        let total: f64 = (0..fits.len())
            .map(|index| against(index, best).exp())
            .sum();
        let model = |(index, (summary, _)): (usize, &(Summary, Prior))| Candidate {
            degree: summary.basis.degree(),
            rmse: summary.rmse(),
            ln_bayes_factor: against(index, 0),
            probability: against(index, best).exp() / total,
            posterior: fits[index].posterior.clone(),
        };
        Ok(Self {
            models: sources.iter().enumerate().map(model).collect(),
            best,
            sources,
        })
    }
}

fn score(summary: &Summary, prior: &Prior) -> Result<Scored> {
    let mut scored = summary.scored(prior)?;
    if prior.weights == Weights::Flat && !scored.posterior.perfect_fit {
        scored.score = zellner_siow::ln_bayes_factor(summary, prior.known_sigma(), prior.width);
        if !scored.score.is_finite() {
            return Err(Error::overflow("the Bayes factor"));
        }
    }
    Ok(scored)
}

fn check_comparable(first: &Summary, other: &Summary, prior: &Prior) -> Result<()> {
    other.check_one_output()?;
    let close = |a: f64, b: f64| (a - b).abs() <= 1e-9 * a.abs().max(b.abs());
    let length = |summary: &Summary| summary.output_norms().1;
    if !close(first.weight(), other.weight()) || !close(length(first), length(other)) {
        return Err(Error::mismatch(
            "models can be compared only on the same rows and the same y",
        ));
    }
    let flat = |summary: &Summary| match prior.weights {
        Weights::Flat | Weights::G(_) => summary.basis.first(),
        _ => prior.layout.flat(&summary.basis),
    };
    if flat(first) != flat(other) {
        return Err(Error::mismatch(
            "a flat intercept has no Bayes factor against no intercept; use a proper prior to compare them",
        ));
    }
    Ok(())
}
