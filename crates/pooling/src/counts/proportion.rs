//! Proportions from a Beta population.

use std::rc::Rc;

use conjugate_distributions::{
    AnyBelief, AnyPair, AnyStats, Beta, Hyperprior, Interval, Link, Tabulated,
};

use super::law::{Data, Law, Likelihood, Tally, ln_gamma_peak, softplus};
use super::predictive::Total;
use crate::{Answer, PopulationPrior, Result};

/// Past this many trials in all, a sum of their logarithms rounds too much.
const MOST_TALLIED: f64 = 1e8;

/// One group's marginal costs about as much as this many logarithms.
const LOGARITHMS_PER_MARGINAL: f64 = 30.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Proportion {
    a: f64,
    b: f64,
}

impl Law for Proportion {
    const LINK: Link = Link::Logit;
    const SUPPORT: Interval = Interval::UNIT;
    const NAMES: &'static [&'static str] = &["mean", "strength"];

    fn data(stats: &AnyStats) -> Option<Data> {
        match stats {
            AnyStats::Trial(stats) => Some([stats.successes(), stats.failures()]),
            _ => None,
        }
    }

    fn mean_prior(belief: Option<&AnyBelief>) -> Option<Self> {
        let (a, b) = match belief {
            Some(AnyBelief::Beta(beta)) => (beta.a(), beta.b()),
            _ => (1.0, 1.0),
        };
        Some(Self { a, b })
    }

    fn spread_prior(prior: &PopulationPrior, groups: &[Data]) -> Result<Hyperprior> {
        let seen = groups.iter().filter(|[y, f]| y + f > 0.0).count();
        prior.require(seen >= 2, "two groups")?;
        let has_both = groups.iter().any(|&[y, f]| y > 0.0 && f > 0.0);
        prior.require(has_both, "a group with both a success and a failure")?;
        prior.spread_or_flat()
    }

    fn population(u: f64, strength: f64) -> Self {
        let [a, b] = [u, -u].map(|u| (strength * Link::Logit.invert(u)).max(1e-290));
        Self { a, b }
    }

    fn updated(self, [successes, failures]: Data) -> Self {
        let (a, b) = (self.a + successes, self.b + failures);
        Self { a, b }
    }

    fn distribution(self) -> Result<Answer> {
        Ok(Box::new(Beta::new(self.a, self.b)?))
    }

    fn pull(self, [successes, failures]: Data) -> f64 {
        (self.a + self.b) / (self.a + self.b + successes + failures)
    }

    fn centre(self) -> f64 {
        (self.a / self.b).ln().clamp(-745.0, 745.0)
    }

    fn ln_peak(self) -> f64 {
        ln_gamma_peak(self.a) + ln_gamma_peak(self.b) - ln_gamma_peak(self.a + self.b)
    }

    fn fall(self, v: f64) -> f64 {
        Self::misfit([self.a, self.b], v)
    }

    fn misfit([a, b]: Data, v: f64) -> f64 {
        if a == 0.0 || b == 0.0 {
            return a * softplus(-v) + b * softplus(v);
        }
        let [ln_p, ln_q] = Self::offsets(Self { a, b }.centre(), v);
        -(a * ln_p + b * ln_q)
    }

    fn coefficients(self, _: f64) -> [f64; 2] {
        [self.a, self.b]
    }

    fn offsets(origin: f64, v: f64) -> [f64; 2] {
        let step = v - origin;
        [1.0, -1.0].map(|sign| match step.abs() < 1.0 {
            true => -(Link::Logit.invert(-sign * origin) * (-sign * step).exp_m1()).ln_1p(),
            false => softplus(-sign * origin) - softplus(-sign * v),
        })
    }

    fn textbook_form(self) -> [f64; 3] {
        let Self { a, b } = self;
        [
            self.ln_peak() + a * (b / a).ln_1p() + b * (a / b).ln_1p(),
            a,
            b,
        ]
    }

    fn moments(self) -> (f64, f64) {
        let total = self.a + self.b;
        let mean = self.a / total;
        (mean, mean * (self.b / total) / (total + 1.0))
    }

    fn link_moments(self) -> (f64, f64) {
        let [a, b] = [self.a, self.b].map(|count| count.max(1.0).recip());
        (self.centre() - 0.5 * (a - b), a + b)
    }

    fn sensitivity(self, data: Data) -> f64 {
        let after = self.updated(data);
        self.a * (self.b / (self.a + self.b)) * (after.a.recip() + after.b.recip())
    }

    fn exponents(self) -> [f64; 2] {
        [self.a, self.b]
    }

    fn mirrored(self) -> Option<Self> {
        let (a, b) = (self.b, self.a);
        Some(Self { a, b })
    }

    /// A whole count y multiplies the evidence by a(a + 1)…(a + y − 1), and groups share those terms.
    fn ln_likelihood(groups: &[Tally]) -> Likelihood<'_> {
        let trials = |&([y, f], _): &Tally| y + f;
        let total: f64 = groups.iter().map(|group| group.1 * trials(group)).sum();
        let longest = groups.iter().map(trials).fold(0.0, f64::max);
        let is_whole = groups.iter().flat_map(|g| g.0).all(|n| n.fract() == 0.0);
        let is_quicker = longest < LOGARITHMS_PER_MARGINAL * groups.len() as f64;
        if !(is_whole && is_quicker && total < MOST_TALLIED) {
            return Box::new(move |strength| {
                Box::new(move |u| {
                    let population = Self::population(u, strength);
                    let term = |&(data, times): &Tally| times * population.ln_marginal(data);
                    groups.iter().map(term).sum()
                })
            });
        }
        let tallies = Rc::new([
            exceeding(groups, |[y, _]| y),
            exceeding(groups, |[_, f]| f),
            exceeding(groups, |[y, f]| y + f),
        ]);
        let ln_peak = |&([y, f], times): &Tally| match y * f {
            0.0 => 0.0,
            _ => -times * (y * (f / y).ln_1p() + f * (y / f).ln_1p()),
        };
        let ln_peak: f64 = groups.iter().map(ln_peak).sum();
        Box::new(move |strength| {
            let (tallies, step) = (Rc::clone(&tallies), strength.recip());
            let ln_product = move |tally: &[f64], ln_first: f64| {
                let first = ln_first.exp();
                let rest = tally.iter().enumerate().skip(1);
                let terms = rest.map(|(i, times)| times * (first + i as f64 * step).ln());
                tally.first().map_or(0.0, |times| times * ln_first) + terms.sum::<f64>()
            };
            let constant = ln_product(&tallies[2], 0.0) + ln_peak;
            Box::new(move |u| {
                ln_product(&tallies[0], -softplus(-u)) + ln_product(&tallies[1], -softplus(u))
                    - constant
            })
        })
    }

    fn predictive(_: &AnyPair, posterior: Tabulated, next: f64) -> Result<Answer> {
        Ok(Box::new(Total::successes(posterior, next)))
    }
}

/// For each i, how many groups have a `count` above it.
fn exceeding(groups: &[Tally], count: impl Fn(Data) -> f64) -> Vec<f64> {
    let longest = groups.iter().map(|group| count(group.0) as usize).max();
    let mut tally = vec![0.0; longest.unwrap_or(0)];
    for &(data, times) in groups.iter().filter(|group| count(group.0) > 0.0) {
        tally[count(data) as usize - 1] += times;
    }
    for index in (1..tally.len()).rev() {
        tally[index - 1] += tally[index];
    }
    tally
}
