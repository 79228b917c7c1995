//! What proportions and rates have in common, on the scale of their link.

mod densities;

use std::fmt::Debug;

use conjugate_distributions::{
    AnyBelief, AnyPair, AnyStats, Gamma, Hyperprior, Interval, Link, Tabulated, Univariate,
};
pub(crate) use densities::Densities;

use crate::{Answer, PopulationPrior, Result};

/// A group's successes and failures, or its events and exposure.
pub(crate) type Data = [f64; 2];

/// A distinct group, and how many have its data.
pub(crate) type Tally = (Data, f64);

/// A Beta or Gamma belief. Its link is v, which reaches where the value itself would underflow.
pub(crate) trait Law: Copy + Debug + Send + Sync + 'static {
    const LINK: Link;
    const SUPPORT: Interval;
    const NAMES: &'static [&'static str];

    fn data(stats: &AnyStats) -> Option<Data>;

    /// The prior on the population's mean; `None` is flat in its link.
    fn mean_prior(belief: Option<&AnyBelief>) -> Option<Self>;

    /// The prior on the spread, once the data are known to leave the posterior proper.
    fn spread_prior(prior: &PopulationPrior, groups: &[Data]) -> Result<Hyperprior>;

    /// The population whose mean has the link `u`.
    fn population(u: f64, strength: f64) -> Self;

    fn updated(self, data: Data) -> Self;

    /// Of the value.
    fn distribution(self) -> Result<Answer>;

    /// The population's share in the mean once it is updated.
    fn pull(self, data: Data) -> f64;

    /// The link of the mean, where the density of v peaks.
    fn centre(self) -> f64;

    /// The log density of v at its peak.
    fn ln_peak(self) -> f64;

    /// How far below that it is at `v`.
    fn fall(self, v: f64) -> f64;

    /// How far the log likelihood of `data` is below its peak at `v`.
    fn misfit(data: Data, v: f64) -> f64;

    /// The log density changes from `origin` to `v` by the dot product of these two.
    fn coefficients(self, origin: f64) -> [f64; 2];
    fn offsets(origin: f64, v: f64) -> [f64; 2];

    /// The c, a and b that make the log density of v equal c + a ln x + b ln(1 − x) at a proportion x,
    /// or c + a ln x + b x at a rate.
    fn textbook_form(self) -> [f64; 3];

    /// The mean and variance of the value.
    fn moments(self) -> (f64, f64);

    /// The mean and variance of v, to first order in the inverse counts.
    fn link_moments(self) -> (f64, f64);

    /// How fast the centre moves with the link of the population's mean.
    fn sensitivity(self, data: Data) -> f64;

    /// The counts that say how the density ends at zero and at one.
    fn exponents(self) -> [f64; 2];

    /// The same belief about 1 − x, if that has its mass nearer zero.
    fn mirrored(self) -> Option<Self>;

    /// The sum of every group's [`ln_marginal`](Self::ln_marginal) at a strength and then a `u`.
    fn ln_likelihood(groups: &[Tally]) -> Likelihood<'_>;

    fn predictive(pair: &AnyPair, posterior: Tabulated, next: f64) -> Result<Answer>;

    fn ln_density(self, v: f64) -> f64 {
        self.ln_peak() - self.fall(v)
    }

    /// ln p(data) under this belief, less the log likelihood's peak. No term is larger than the
    /// result, so counts of 1e9 keep their digits.
    fn ln_marginal(self, data: Data) -> f64 {
        let after = self.updated(data);
        self.ln_density(after.centre()) - after.ln_peak() - Self::misfit(data, after.centre())
    }
}

pub(crate) type Likelihood<'a> = Box<dyn Fn(f64) -> Box<dyn Fn(f64) -> f64 + 'a> + 'a>;

/// x ln x − x − ln Γ(x), without its cancellation: the peak log density of the logarithm of a Gamma.
pub(super) fn ln_gamma_peak(shape: f64) -> f64 {
    // From here on, four terms of Stirling's series are exact to rounding.
    if (24.0..1e300).contains(&shape) {
        let (inverse, square) = (shape.recip(), (shape * shape).recip());
        let series =
            1.0 / 12.0 - square * (1.0 / 360.0 - square * (1.0 / 1260.0 - square / 1680.0));
        return 0.5 * (shape / std::f64::consts::TAU).ln() - inverse * series;
    }
    Gamma::new(shape, shape).map_or(f64::NEG_INFINITY, |gamma| gamma.ln_density(1.0))
}

/// ln(1 + eˣ).
pub(super) fn softplus(x: f64) -> f64 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}
