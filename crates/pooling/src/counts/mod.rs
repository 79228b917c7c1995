//! Proportions and rates, whose population has no closed form in either of its numbers.
//!
//! At each node of the spread, the link u of the population's mean has a table of its own.

mod compare;
mod group;
mod law;
mod predictive;
mod proportion;
mod rate;

use std::sync::OnceLock;

use conjugate_distributions::{
    AnyPair, AnyStats, Conjugate, Hyperprior, Interval, Link, Mixed, Opening, Tabulated, Univariate,
};
use law::{Data, Law, Tally};
pub(crate) use proportion::Proportion;
pub(crate) use rate::Rate;

use crate::fitted::{Comparison, Fitted, check_next, foreign_statistics};
use crate::{Answer, Error, ErrorKind, PopulationPrior, Result};

/// Each level of a slice's nodes is this much finer than the last.
const REFINEMENT: f64 = 1.4;
const LEVELS: usize = 14;

/// The probability that one slice's nodes may misplace.
const NODE_TOLERANCE: f64 = 1e-8;

#[derive(Debug)]
pub(crate) struct Counts<L: Law> {
    pair: AnyPair,
    groups: Vec<Data>,
    /// The distinct groups in order, each with its posterior once that has been asked for.
    distinct: Vec<(Data, OnceLock<Result<Tabulated>>)>,
    /// The posterior of a group without data, likewise.
    new_group: OnceLock<Result<Tabulated>>,
    mixed: Mixed<Slice<L>>,
    /// The sum of the groups' peak log likelihoods; `None` if the prior on the mean is improper.
    ln_constant: Option<f64>,
    /// Whether the prior lets the spread be as small as any, so that the strength has no mean.
    allows_no_spread: bool,
}

/// The posterior at one spread.
#[derive(Debug)]
struct Slice<L> {
    strength: f64,
    /// Of u.
    mean: Tabulated,
    quartiles: OnceLock<[f64; 3]>,
    levels: [OnceLock<Vec<(f64, L)>>; LEVELS],
}

impl<L: Law> Slice<L> {
    fn quartiles(&self) -> [f64; 3] {
        let quantile = |p| self.mean.quantile(p).unwrap_or_default();
        *self
            .quartiles
            .get_or_init(|| [0.25, 0.5, 0.75].map(quantile))
    }

    /// The sd of a normal u with the same quartiles.
    fn width(&self) -> f64 {
        let [low, _, high] = self.quartiles();
        (high - low) / 1.349
    }

    fn populations(&self, tolerance: f64, fineness: f64) -> Vec<(f64, L)> {
        let nodes = self.mean.nodes(tolerance, fineness).into_iter();
        nodes
            .map(|(weight, u)| (weight, L::population(u, self.strength)))
            .collect()
    }

    /// Weighted populations, at least `fineness` times closer than this slice's `weight` calls for.
    fn nodes(&self, weight: f64, fineness: f64) -> &[(f64, L)] {
        const COARSEST: f64 = 1.1;
        let level = ((fineness / COARSEST).log(REFINEMENT).ceil() as usize).min(LEVELS - 1);
        let fineness = COARSEST * REFINEMENT.powi(level as i32);
        self.levels[level].get_or_init(|| self.populations(NODE_TOLERANCE / weight, fineness))
    }
}

/// A `prior` on the population's mean, as one on its `link`.
fn linked(prior: &Hyperprior, link: Link) -> Result<Hyperprior> {
    let Interval { lower, upper } = prior.support();
    let support = Interval::new(link.apply(lower), link.apply(upper));
    let opening = Opening::of(
        [f64::NEG_INFINITY, f64::INFINITY]
            .map(|u| link.invert(u))
            .into(),
    )?;
    let bulk = prior
        .distribution()
        .map(|own| own.landmarks())
        .unwrap_or_default();
    let prior = prior.clone();
    let ln_density = move |u: f64| {
        // Where the mean has rounded onto an end of its range, no mass is left.
        Some(prior.ln_density(link.invert(u)) + opening.ln_slope(u))
            .filter(|ln_density| ln_density.is_finite())
            .unwrap_or(f64::NEG_INFINITY)
    };
    Ok(Hyperprior::improper(support, ln_density)?
        .also_near(bulk.into_iter().map(|x| link.apply(x))))
}

fn order(a: &Data, b: &Data) -> std::cmp::Ordering {
    a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1]))
}

impl<L: Law> Counts<L> {
    /// Each of the `stats` is that of so many `times` groups.
    pub(crate) fn fit(
        pair: &AnyPair,
        stats: &[AnyStats],
        times: &[f64],
        prior: &PopulationPrior,
    ) -> Result<Self> {
        let groups = stats.iter().map(|stats| match stats {
            AnyStats::Empty => Ok([0.0; 2]),
            _ => L::data(stats).ok_or_else(foreign_statistics),
        });
        let groups = groups.collect::<Result<Vec<_>>>()?;
        let mut sorted: Vec<Tally> = groups.iter().copied().zip(times.iter().copied()).collect();
        // No prior needs more than two groups, so two stand for any number.
        let some = |&(data, times): &Tally| std::iter::repeat_n(data, times.min(2.0) as usize);
        let spread_prior = L::spread_prior(prior, &Vec::from_iter(sorted.iter().flat_map(some)))?;
        let total = [0, 1].map(|part| sorted.iter().map(|(data, n)| n * data[part]).sum::<f64>());
        if prior.sd.is_some() || prior.sigma.is_some() {
            let message = format!(
                "this population has no sd or sigma; its spread is its {}",
                L::NAMES[1]
            );
            return Err(Error::new(ErrorKind::Mismatch, message));
        }
        let mean_prior = L::mean_prior(prior.mean.as_ref());
        let linked_prior = prior
            .any_mean
            .as_ref()
            .map(|own| linked(own, L::LINK))
            .transpose()?;
        let mut ln_peak = 0.0;
        for (stats, times) in stats.iter().zip(times) {
            if let Some(best) = pair.mle(stats) {
                ln_peak += times * pair.ln_likelihood(stats, &best)?;
            }
        }

        sorted.sort_by(|a, b| order(&a.0, &b.0));
        let tally = |same: &[Tally]| (same[0].0, same.iter().map(|tally| tally.1).sum());
        let tallies: Vec<Tally> = sorted.chunk_by(|a, b| a.0 == b.0).map(tally).collect();
        let ln_likelihood = L::ln_likelihood(&tallies);
        let start = mean_prior.unwrap_or_else(|| L::population((total[0] / total[1]).ln(), 1.0));
        let start = start.updated(total).centre();
        let mixed = Mixed::over(&spread_prior, |spread| {
            let strength = spread.powi(-2);
            let ln_likelihood = ln_likelihood(strength);
            let ln_joint = |u| Ok(ln_likelihood(u) + mean_prior.map_or(0.0, |p| p.ln_density(u)));
            let mean = match &linked_prior {
                Some(prior) => prior.posterior(&[start], &|u| Ok(ln_likelihood(u)))?,
                None => Tabulated::new(Interval::REAL, &[start], ln_joint)?,
            };
            let ln_evidence = mean.ln_integral();
            let slice = Slice {
                strength,
                mean,
                quartiles: OnceLock::new(),
                levels: Default::default(),
            };
            Ok((slice, ln_evidence))
        })?;
        Ok(Self {
            pair: pair.clone(),
            groups,
            distinct: tallies
                .iter()
                .map(|tally| (tally.0, OnceLock::new()))
                .collect(),
            new_group: OnceLock::new(),
            mixed,
            ln_constant: prior
                .any_mean
                .as_ref()
                .map_or(mean_prior.is_some(), Hyperprior::is_proper)
                .then_some(ln_peak),
            allows_no_spread: spread_prior.ln_density(0.0) > f64::NEG_INFINITY,
        })
    }

    /// Weighted populations that serve for the mean of any smooth function.
    fn nodes(&self) -> impl Iterator<Item = (f64, L)> {
        self.mixed.iter().flat_map(|(outer, _, slice)| {
            let nodes = slice.nodes(outer, 1.0).iter();
            nodes.map(move |&(inner, population)| (outer * inner, population))
        })
    }

    /// Whether the population's mean has moments: it is bounded, or its prior bounds its tail.
    fn has_mean(&self) -> bool {
        self.ln_constant.is_some()
    }

    fn table(&self, group: Option<usize>) -> Result<Tabulated> {
        let data = group.map(|index| self.groups[index]);
        let Some(data) = data.filter(|&data| data != [0.0; 2]) else {
            return self.new_group.get_or_init(|| self.unseen()).clone();
        };
        let index = self
            .distinct
            .partition_point(|other| order(&other.0, &data).is_lt());
        self.distinct[index]
            .1
            .get_or_init(|| self.seen(data))
            .clone()
    }

    fn population_mean(&self) -> Result<Tabulated> {
        let slices = self.mixed.mixture(|_, slice| Ok(slice.mean.clone()))?;
        let table = match slices.tabulated()? {
            of_link if of_link.support() == Interval::REAL => of_link.onto(L::SUPPORT)?,
            // The prior has bounded the mean.
            of_link => {
                let (Interval { lower, upper }, opening) =
                    (of_link.support(), Opening::of(L::SUPPORT)?);
                let hints =
                    Vec::from_iter(of_link.landmarks().into_iter().map(|u| opening.close(u)));
                Tabulated::within(
                    1e-8,
                    [lower, upper].map(|u| opening.close(u)).into(),
                    &hints,
                    |x| Ok(of_link.ln_density(opening.open(x)) - opening.ln_slope(opening.open(x))),
                )?
            }
        };
        Ok(if self.has_mean() {
            table
        } else {
            table.with_moments(None, None)
        })
    }

    fn strength(&self) -> Result<Tabulated> {
        let Interval { lower, upper } = self.spread().support();
        if self.spread().support() != Interval::POSITIVE {
            let ln_density = |strength: f64| {
                Ok(self.spread().ln_density(strength.powf(-0.5)) - 1.5 * strength.ln())
            };
            let support = Interval::new(upper.powi(-2), lower.powi(-2));
            return Tabulated::within(
                1e-9,
                support,
                &[self.spread().median().powi(-2)],
                ln_density,
            );
        }
        let ln_density = |v: f64| Ok(self.spread().ln_density((-0.5 * v).exp()) - 0.5 * v);
        let hints = self.spread().landmarks().into_iter().map(|x| -2.0 * x.ln());
        let table = Tabulated::within(1e-9, Interval::REAL, &Vec::from_iter(hints), ln_density)?;
        let table = table.onto(Interval::POSITIVE)?;
        Ok(if self.allows_no_spread {
            table.with_moments(None, None)
        } else {
            table
        })
    }
}

impl<L: Law> Fitted for Counts<L> {
    fn names(&self) -> &'static [&'static str] {
        L::NAMES
    }

    fn population(&self, index: usize) -> Result<Answer> {
        Ok(Box::new(match index {
            0 => self.population_mean()?,
            _ => self.strength()?,
        }))
    }

    fn spread(&self) -> &Tabulated {
        self.mixed.hyperparameter()
    }

    fn posterior(&self, group: Option<usize>) -> Result<Answer> {
        Ok(Box::new(self.table(group)?))
    }

    fn shrinkage(&self, group: usize) -> f64 {
        let data = self.groups[group];
        self.nodes()
            .map(|(weight, population)| weight * population.pull(data))
            .sum()
    }

    fn predictive(&self, group: Option<usize>, next: f64) -> Result<Answer> {
        check_next(&self.pair, next)?;
        L::predictive(&self.pair, self.table(group)?, next)
    }

    fn compare(&self, first: usize, second: usize) -> Result<Comparison> {
        self.comparison([first, second].map(|index| self.groups[index]))
    }

    fn given(&self, [of_spread, of_mean, _]: [f64; 3]) -> Result<Vec<Answer>> {
        let population = self.population_at(of_spread, of_mean)?;
        self.groups
            .iter()
            .map(|&data| population.updated(data).distribution())
            .collect()
    }

    fn ln_evidence(&self) -> Option<f64> {
        Some(self.mixed.ln_evidence()? + self.ln_constant?)
    }

    fn error(&self) -> f64 {
        self.mixed.error() + self.mixed.expectation(|_, slice| slice.mean.error())
    }
}
