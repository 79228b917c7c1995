//! Normal groups around a normal population. Given the spread, the mean and σ have closed forms.
//!
//! Where σ is unknown, every variance here is in units of σ², and the spread is sd/σ.

mod independent;
mod known_errors;

use std::f64::consts::TAU;

use conjugate_distributions::{
    AnyBelief, AnyPair, AnyStats, Conjugate, Hyperprior, Interval, InverseGamma, Mixed, Mixture,
    Normal, NormalStats, StudentT, SufficientStats, Tabulated, Univariate,
};

use crate::fitted::{Comparison, Fitted, KnownErrors, check_next, foreign_statistics};
use crate::{Answer, Error, ErrorKind, PopulationPrior, Result};

#[derive(Debug)]
pub(crate) struct Measurements {
    pair: AnyPair,
    data: Data,
    /// Set if the mean and σ are conjugate given the spread.
    spread_prior: Option<Hyperprior>,
    has_proper_mean: bool,
    integral: Integral,
}

/// The posterior of the population, as weighted closed forms.
#[derive(Debug)]
struct Integral {
    /// Each with its spread, in the order of the spreads.
    slices: Mixture<(f64, Slice)>,
    spread: Tabulated,
    /// The posteriors of the mean and of σ, where they are integrals too.
    mean: Option<Tabulated>,
    sigma: Option<Tabulated>,
    ln_evidence: Option<f64>,
    error: f64,
}

/// The groups and the prior on the mean, with every mean measured from `origin`.
#[derive(Debug)]
struct Data {
    origin: f64,
    groups: Vec<Estimate>,
    /// Groups of the same precision, merged.
    classes: Vec<Class>,
    prior: Estimate,
    /// σ²'s shape, and its scale before the groups' means are seen.
    noise: Option<(f64, f64)>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Estimate {
    mean: f64,
    precision: f64,
}

#[derive(Debug)]
struct Class {
    estimate: Estimate,
    count: f64,
    squares: f64,
}

/// The posterior at one spread.
#[derive(Clone, Copy, Debug)]
struct Slice {
    mean: Estimate,
    noise: Option<InverseGamma>,
    /// σ, where this slice is at one value of it. Otherwise it is 1.
    unit: f64,
}

/// A group's parameter given the spread: `pull` times the population's mean plus an independent part.
struct Conditional {
    pull: f64,
    own_mean: f64,
    own_variance: f64,
}

impl Estimate {
    fn given(self, spread: f64) -> Conditional {
        let odds = self.precision * spread * spread;
        let pull = (1.0 + odds).recip();
        Conditional {
            pull,
            own_mean: odds * pull * self.mean,
            own_variance: pull * spread * spread,
        }
    }
}

impl Slice {
    /// A normal quantity, which is Student's t once σ is integrated out.
    fn normal(&self, mean: f64, variance: f64) -> Result<Answer> {
        Ok(match self.noise {
            None => Box::new(Normal::new(mean, self.unit * variance.sqrt())?),
            Some(noise) => {
                let scale = (variance * noise.scale() / noise.shape()).sqrt();
                Box::new(StudentT::new(mean, scale, 2.0 * noise.shape())?)
            }
        })
    }

    fn moments(&self, part: &Conditional) -> (f64, f64) {
        (
            part.own_mean + part.pull * self.mean.mean,
            part.own_variance + part.pull * part.pull / self.mean.precision,
        )
    }
}

impl Data {
    /// The population's mean at `spread`, from this estimate `before` the data. Also the groups' sum of squares
    /// about it, and the part of the log evidence that does not depend on their values.
    fn pooled(&self, before: Estimate, spread: f64) -> (Estimate, f64, f64) {
        let (mut mean, mut squares, mut ln_volume) = (before, 0.0, 0.0);
        for class in &self.classes {
            let odds = class.estimate.precision * spread * spread;
            let each = class.estimate.precision / (1.0 + odds);
            let (added, gap) = (class.count * each, class.estimate.mean - mean.mean);
            let share = added / (mean.precision + added);
            squares += each * class.squares + mean.precision * share * gap * gap;
            mean.mean += share * gap;
            mean.precision += added;
            ln_volume -= 0.5 * class.count * odds.ln_1p();
        }
        (mean, squares, ln_volume - 0.5 * mean.precision.ln())
    }

    /// The posterior at `spread`, and the part of the log evidence that depends on it.
    fn slice(&self, spread: f64) -> Result<(Slice, f64)> {
        let (mean, squares, ln_volume) = self.pooled(self.prior, spread);
        let (noise, misfit) = match self.noise {
            None => (None, 0.5 * squares),
            Some((shape, scale)) => {
                let noise = InverseGamma::new(shape, scale + 0.5 * squares)?;
                let ln_growth = match scale {
                    0.0 => noise.scale().ln(),
                    _ => (0.5 * squares / scale).ln_1p(),
                };
                (Some(noise), shape * ln_growth)
            }
        };
        Ok((
            Slice {
                mean,
                noise,
                unit: 1.0,
            },
            ln_volume - misfit,
        ))
    }
}

fn classes(groups: &[Estimate]) -> Vec<Class> {
    let mut sorted: Vec<_> = groups.iter().filter(|g| g.precision > 0.0).collect();
    sorted.sort_by(|a, b| b.precision.total_cmp(&a.precision));
    let class = |same: &[&Estimate]| {
        let count = same.len() as f64;
        let mean = same.iter().map(|group| group.mean).sum::<f64>() / count;
        Class {
            estimate: Estimate { mean, ..*same[0] },
            count,
            squares: same.iter().map(|group| (group.mean - mean).powi(2)).sum(),
        }
    };
    let runs = sorted.chunk_by(|a, b| a.precision == b.precision);
    runs.map(class).collect()
}

/// ln ∫ (σ²)^(−shape − 1) exp(−scale/σ²) dσ², read from the density at its mode.
fn ln_normaliser(noise: InverseGamma) -> f64 {
    let at = noise.scale() / noise.shape();
    -(noise.shape() + 1.0) * at.ln() - noise.shape() - noise.ln_density(at)
}

impl Measurements {
    pub(crate) fn fit(
        pair: &AnyPair,
        groups: &[AnyStats],
        prior: &PopulationPrior,
    ) -> Result<Self> {
        if let Some(conjugate) = independent::as_conjugate(pair, prior) {
            return Self::fit(pair, groups, &conjugate);
        }
        let stats = groups.iter().map(|stats| match stats {
            AnyStats::Normal(stats) => Ok(*stats),
            AnyStats::Empty => Ok(NormalStats::default()),
            _ => Err(foreign_statistics()),
        });
        let stats = stats.collect::<Result<Vec<_>>>()?;
        let seen = stats.iter().filter_map(NormalStats::mean).count();
        let enough = if prior.has_proper_mean() { 2 } else { 3 };
        prior.require(seen >= enough, ["two groups", "three groups"][enough - 2])?;
        let surest = stats
            .iter()
            .max_by(|a, b| a.precision().total_cmp(&b.precision()));
        let Some(origin) = surest.and_then(NormalStats::mean) else {
            return Err(Error::new(ErrorKind::InvalidData, "no group has any data"));
        };
        let from_origin = |mean: f64, precision| Estimate {
            mean: mean - origin,
            precision,
        };

        let rows: f64 = stats.iter().map(NormalStats::weight).sum();
        let within: f64 = stats.iter().map(NormalStats::squares).sum();
        let is_independent =
            prior.any_mean.is_some() || prior.sd.is_some() || prior.sigma.is_some();
        let (mean_prior, noise, ln_constant) = match (pair, &prior.mean) {
            (_, Some(AnyBelief::Normal(belief))) => {
                let precision = belief.variance().map_or(0.0, f64::recip);
                let mut ln_constant = 0.5 * precision.ln();
                for (group, stats) in groups.iter().zip(&stats) {
                    ln_constant += pair.ln_likelihood(group, &[stats.mean().unwrap_or(0.0)])?;
                }
                (
                    from_origin(belief.median(), precision),
                    None,
                    Some(ln_constant),
                )
            }
            (_, Some(AnyBelief::NormalInverseGamma(belief))) => {
                let before = belief.noise_variance();
                let (shape, scale) = (before.shape() + 0.5 * rows, before.scale() + 0.5 * within);
                let ln_constant = 0.5 * (belief.strength().ln() - rows * TAU.ln())
                    + ln_normaliser(InverseGamma::new(shape, scale)?)
                    - ln_normaliser(before);
                let mean = from_origin(belief.mean(), belief.strength());
                (mean, Some((shape, scale)), Some(ln_constant))
            }
            (AnyPair::NormalMeanVariance(_), _) if within == 0.0 && prior.sigma.is_none() => {
                let message = "pooling with an unknown sigma needs a group with two values that \
                    differ; otherwise give sigma, or a prior on the mean and sigma";
                return Err(Error::new(ErrorKind::Improper, message));
            }
            (AnyPair::NormalMeanVariance(_), _) => {
                let noise = (0.5 * (rows - 1.0), 0.5 * within);
                (Estimate::default(), Some(noise), None)
            }
            _ => (Estimate::default(), None, None),
        };
        let estimate = |s: &NormalStats| from_origin(s.mean().unwrap_or(origin), s.precision());
        let groups: Vec<_> = stats.iter().map(estimate).collect();
        let data = Data {
            origin,
            classes: classes(&groups),
            groups,
            prior: mean_prior,
            noise,
        };

        if is_independent {
            let integral = independent::integral(pair, &data, &stats, prior)?;
            return Ok(Self {
                pair: pair.clone(),
                data,
                spread_prior: None,
                has_proper_mean: prior.has_proper_mean(),
                integral,
            });
        }
        let mut spread = prior.spread_or_flat()?;
        if prior.spread.is_none() {
            let typical = data.classes[data.classes.len() / 2].estimate.precision;
            spread = spread.near(typical.sqrt().recip());
        }
        let mixed = Mixed::over(&spread, |spread| data.slice(spread))?;
        let integral = Integral {
            slices: mixed.mixture(|spread, slice| Ok((spread, *slice)))?,
            spread: mixed.hyperparameter().clone(),
            mean: None,
            sigma: None,
            ln_evidence: mixed
                .ln_evidence()
                .zip(ln_constant)
                .map(|(own, constant)| own + constant),
            error: mixed.error(),
        };
        Ok(Self {
            pair: pair.clone(),
            data,
            spread_prior: Some(spread),
            has_proper_mean: prior.has_proper_mean(),
            integral,
        })
    }

    fn estimate(&self, group: Option<usize>) -> Estimate {
        group.map_or_else(Estimate::default, |index| self.data.groups[index])
    }

    fn mixture<D>(&self, quantity: impl Fn(f64, &Slice) -> Result<D>) -> Result<Mixture<D>> {
        let part = |(weight, (spread, slice)): (f64, &(f64, Slice))| {
            Ok((weight, quantity(*spread, slice)?))
        };
        Mixture::new(
            self.integral
                .slices
                .iter()
                .map(part)
                .collect::<Result<Vec<_>>>()?,
        )
    }

    /// The posterior of a quantity with these moments at each spread. If its sd `grows` with the
    /// spread, it has only the moments that the spread has.
    fn marginal(&self, grows: bool, moments: impl Fn(f64, &Slice) -> (f64, f64)) -> Result<Answer> {
        let mixture = self.mixture(|spread, slice| {
            let (mean, variance) = moments(spread, slice);
            slice.normal(mean, variance)
        })?;
        let exists =
            |of_spread: fn(&Tabulated) -> Option<f64>| !grows || of_spread(self.spread()).is_some();
        let mean = mixture.mean().filter(|_| exists(Tabulated::mean));
        let variance = mixture.variance().filter(|_| exists(Tabulated::variance));
        let table = match self.spread_prior {
            Some(_) => mixture.tabulated()?,
            None => independent::tabulated(&mixture)?,
        };
        Ok(Box::new(table.with_moments(mean, variance)))
    }

    /// The population's sd, spread × σ. Many rows fix σ more finely than the nodes do the spread,
    /// so its density is integrated afresh at each point.
    fn scaled_spread(&self) -> Result<Tabulated> {
        let sigma =
            |spread| -> Result<_> { Ok(self.data.slice(spread)?.0.noise.map(|n| n.sqrt())) };
        let middle = self.spread().median();
        let typical = sigma(middle)?.map_or(1.0, |sigma| sigma.median());
        let ln_density = |ln_sd: f64| {
            let sd = ln_sd.exp();
            self.spread().ln_expectation(&[sd / typical], |spread| {
                let at = sd / spread;
                Ok(sigma(spread)?.map_or(0.0, |sigma| sigma.ln_density(at)) + at.ln())
            })
        };
        let hint = (middle * typical).ln();
        Tabulated::within(1e-9, Interval::REAL, &[hint], ln_density)?.onto(Interval::POSITIVE)
    }
}

impl Fitted for Measurements {
    fn names(&self) -> &'static [&'static str] {
        &["mean", "sd", "sigma"][..2 + usize::from(self.data.noise.is_some())]
    }

    fn population(&self, index: usize) -> Result<Answer> {
        if let Some(table) = [&self.integral.mean, &None, &self.integral.sigma][index] {
            return Ok(Box::new(table.clone()));
        }
        match (
            index,
            self.data.noise.filter(|_| self.spread_prior.is_some()),
        ) {
            (0, _) => self.marginal(!self.has_proper_mean, |_, slice| {
                (
                    self.data.origin + slice.mean.mean,
                    slice.mean.precision.recip(),
                )
            }),
            (_, None) => Ok(Box::new(self.spread().clone())),
            (1, _) => Ok(Box::new(self.scaled_spread()?)),
            _ => {
                let sigma = self.mixture(|_, slice| {
                    slice.noise.map(|n| n.sqrt()).ok_or_else(foreign_statistics)
                })?;
                Ok(match sigma.tabulated() {
                    Ok(table) if table.error() < 1e-8 => Box::new(table),
                    _ => Box::new(sigma),
                })
            }
        }
    }

    fn spread(&self) -> &Tabulated {
        &self.integral.spread
    }

    fn posterior(&self, group: Option<usize>) -> Result<Answer> {
        let own = self.estimate(group);
        self.marginal(own.precision == 0.0, |spread, slice| {
            let (mean, variance) = slice.moments(&own.given(spread));
            (self.data.origin + mean, variance)
        })
    }

    fn shrinkage(&self, group: usize) -> f64 {
        let own = self.data.groups[group];
        self.integral
            .slices
            .iter()
            .map(|(weight, (spread, _))| weight * own.given(*spread).pull)
            .sum()
    }

    fn predictive(&self, group: Option<usize>, next: f64) -> Result<Answer> {
        check_next(&self.pair, next)?;
        let noise = match &self.pair {
            AnyPair::NormalNormal(pair) => pair.sigma(),
            _ => None,
        };
        let (own, noise) = (self.estimate(group), noise.unwrap_or(1.0).powi(2));
        self.marginal(own.precision == 0.0, |spread, slice| {
            let (mean, variance) = slice.moments(&own.given(spread));
            (
                next * (self.data.origin + mean),
                next * (next * variance + noise),
            )
        })
    }

    fn compare(&self, first: usize, second: usize) -> Result<Comparison> {
        let [a, b] = [first, second].map(|index| self.data.groups[index]);
        let difference = self.marginal(a.precision * b.precision == 0.0, |spread, slice| {
            let (a, b) = (a.given(spread), b.given(spread));
            slice.moments(&Conditional {
                pull: a.pull - b.pull,
                own_mean: a.own_mean - b.own_mean,
                own_variance: a.own_variance + b.own_variance,
            })
        })?;
        Ok(Comparison {
            probability_greater: difference.survival(0.0),
            difference,
            ratio: None,
        })
    }

    fn given(&self, [of_spread, of_mean, of_noise]: [f64; 3]) -> Result<Vec<Answer>> {
        let (spread, slice) = match self.spread_prior {
            Some(_) => {
                let spread = self.spread().quantile(of_spread)?;
                (spread, self.data.slice(spread)?.0)
            }
            None => independent::slice_at(&self.integral.slices, of_spread),
        };
        let variance = slice.noise.map_or(Ok(slice.unit * slice.unit), |noise| {
            noise.quantile(of_noise)
        })?;
        let mean = Normal::new(slice.mean.mean, (variance / slice.mean.precision).sqrt())?
            .quantile(of_mean)?;
        let group = |own: &Estimate| -> Result<Answer> {
            let own = own.given(spread);
            Ok(Box::new(Normal::new(
                own.own_mean + own.pull * mean,
                (own.own_variance * variance).sqrt(),
            )?))
        };
        self.data.groups.iter().map(group).collect()
    }

    fn with_known_errors(&self) -> Result<&dyn KnownErrors> {
        if self.spread_prior.is_none() {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "this needs a normal or flat prior on the mean, and known errors",
            ));
        }
        let message = "this needs known errors, and here sigma is learned";
        self.data.noise.map_or(Ok(self), |_| {
            Err(Error::new(ErrorKind::Unsupported, message))
        })
    }

    fn ln_evidence(&self) -> Option<f64> {
        self.integral.ln_evidence
    }

    fn error(&self) -> f64 {
        self.integral.error
    }
}
