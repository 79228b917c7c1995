//! Rates from a Gamma population.

use conjugate_distributions::{
    AnyBelief, AnyPair, AnyStats, Gamma, Hyperprior, Interval, Link, Ratio, Tabulated,
};

use super::law::{Data, Law, Likelihood, Tally, ln_gamma_peak, softplus};
use super::predictive::Total;
use crate::{Answer, Error, ErrorKind, PopulationPrior, Result};

/// Past this many events in a group, the textbook form of its marginal cancels too much.
const MOST_PLAIN: f64 = 1e5;

/// The mean is kept as its logarithm, since with few groups its tail passes any float.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    shape: f64,
    ln_mean: f64,
}

impl Rate {
    /// ln of the data's exposure over this belief's own.
    fn ln_odds(self, exposure: f64) -> f64 {
        (exposure / self.shape).ln() + self.ln_mean
    }
}

impl Law for Rate {
    const LINK: Link = Link::Log;
    const SUPPORT: Interval = Interval::POSITIVE;
    const NAMES: &'static [&'static str] = &["mean", "shape"];

    fn data(stats: &AnyStats) -> Option<Data> {
        match stats {
            AnyStats::Rate(stats) => Some([stats.events(), stats.exposure()]),
            _ => None,
        }
    }

    fn mean_prior(belief: Option<&AnyBelief>) -> Option<Self> {
        let AnyBelief::Gamma(gamma) = belief? else {
            return None;
        };
        let ln_mean = gamma.shape().ln() - gamma.rate().ln();
        Some(Self::population(ln_mean, gamma.shape()))
    }

    fn spread_prior(prior: &PopulationPrior, groups: &[Data]) -> Result<Hyperprior> {
        if groups.iter().any(|&[y, time]| y > 0.0 && time == 0.0) {
            let message = "a group has a failure but no time on test, so its rate has no bound";
            return Err(Error::new(ErrorKind::InvalidData, message));
        }
        if prior.mean.is_none()
            && prior.any_mean.is_none()
            && groups.iter().all(|&[events, _]| events == 0.0)
        {
            let message = "under the default prior, pooling needs an event; \
                otherwise give a prior on the mean rate";
            return Err(Error::new(ErrorKind::Improper, message));
        }
        let seen = groups.iter().filter(|group| group[1] > 0.0).count();
        prior.require(seen >= 2, "two groups")?;
        let exponential = || Hyperprior::new(Gamma::new(1.0, 1.0)?);
        prior.spread.clone().map_or_else(exponential, Ok)
    }

    fn population(ln_mean: f64, shape: f64) -> Self {
        Self { shape, ln_mean }
    }

    fn updated(self, [events, exposure]: Data) -> Self {
        let (ln_odds, growth) = (self.ln_odds(exposure), (events / self.shape).ln_1p());
        let ln_mean = match ln_odds < 0.0 {
            true => self.ln_mean + growth - softplus(ln_odds),
            false => ((self.shape + events) / exposure).ln() - softplus(-ln_odds),
        };
        Self::population(ln_mean, self.shape + events)
    }

    fn distribution(self) -> Result<Answer> {
        let mean = self.ln_mean.clamp(-600.0, 600.0).exp();
        Ok(Box::new(Gamma::new(self.shape, self.shape / mean)?))
    }

    fn pull(self, [_, exposure]: Data) -> f64 {
        Link::Logit.invert(-self.ln_odds(exposure))
    }

    fn centre(self) -> f64 {
        self.ln_mean
    }

    fn ln_peak(self) -> f64 {
        ln_gamma_peak(self.shape)
    }

    fn fall(self, v: f64) -> f64 {
        let step = v - self.ln_mean;
        self.shape * (step.exp_m1() - step)
    }

    fn misfit([events, exposure]: Data, v: f64) -> f64 {
        match events {
            0.0 => (exposure.ln() + v).exp(),
            _ => Self::population((events / exposure).ln(), events).fall(v),
        }
    }

    fn coefficients(self, origin: f64) -> [f64; 2] {
        [self.shape, self.shape * (origin - self.ln_mean).exp()]
    }

    fn offsets(origin: f64, v: f64) -> [f64; 2] {
        [v - origin, -(v - origin).min(600.0).exp_m1()]
    }

    fn textbook_form(self) -> [f64; 3] {
        let Self { shape, ln_mean } = self;
        [
            self.ln_peak() + shape * (1.0 - ln_mean),
            shape,
            -shape * (-ln_mean).exp(),
        ]
    }

    fn moments(self) -> (f64, f64) {
        let mean = self.ln_mean.exp();
        (mean, mean * mean / self.shape)
    }

    fn link_moments(self) -> (f64, f64) {
        let variance = self.shape.max(1.0).recip();
        (self.ln_mean - 0.5 * variance, variance)
    }

    fn sensitivity(self, data: Data) -> f64 {
        self.pull(data)
    }

    fn exponents(self) -> [f64; 2] {
        [self.shape, f64::INFINITY]
    }

    fn mirrored(self) -> Option<Self> {
        None
    }

    /// With x = exposure · mean / shape, a group adds y ln x − (shape + y) ln(1 + x) and a constant.
    fn ln_likelihood(groups: &[Tally]) -> Likelihood<'_> {
        let is_plain = |group: &&Tally| group.0[0] < MOST_PLAIN && group.0[1] > 0.0;
        Box::new(move |shape| {
            let mut constant = 0.0;
            for &([y, exposure], times) in groups.iter().filter(is_plain).filter(|g| g.0[0] > 0.0) {
                let counts = (shape + y) * (y / shape).ln_1p() + y * (exposure / y).ln();
                constant += times * (counts + ln_gamma_peak(shape) - ln_gamma_peak(shape + y));
            }
            Box::new(move |u| {
                let (population, unit) = (Self::population(u, shape), u.exp() / shape);
                let term = |group: &Tally| {
                    let ([y, exposure], times) = *group;
                    times
                        * match exposure * unit {
                            _ if !is_plain(&group) => population.ln_marginal(group.0),
                            // A very wide population has mass out to u = 1e15, where y·u and
                            // y·ln(1 + x) would cancel to noise. So u is taken out of both.
                            x if x > 1e9 => {
                                let beside_u = exposure.ln() - shape.ln() + x.recip();
                                -y * beside_u - shape * (u + beside_u)
                            }
                            x => y * u - (shape + y) * x.ln_1p(),
                        }
                };
                constant + groups.iter().map(term).sum::<f64>()
            })
        })
    }

    fn predictive(pair: &AnyPair, posterior: Tabulated, next: f64) -> Result<Answer> {
        Ok(match pair {
            AnyPair::GammaPoisson(_) => Box::new(Total::events(posterior, next)),
            _ => Box::new(Ratio::new(Gamma::new(next, 1.0)?, posterior)?),
        })
    }
}
