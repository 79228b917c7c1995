//! What comes next, averaged over the nodes of a posterior.

use super::likelihood::Likelihood;
use super::{Integrated, Slice, fineness, sum_over};
use crate::any::AnyPair;
use crate::conjugate::Conjugate;
use crate::continuous::Normal;
use crate::derived::Antilog;
use crate::error::Result;
use crate::mixture::Mixture;
use crate::predictive::{how_many, only_one};
use crate::tabulated::Tabulated;
use crate::univariate::{Interval, Tail, Univariate, scan};

type Part = (f64, Box<dyn Univariate>);

/// The total of the `next` observations if a pair's one parameter is known to be `value`.
///
/// It is the predictive of a belief so firm that its own doubt adds a part in 10¹⁰.
pub(super) fn at(pair: &AnyPair, value: f64, next: f64) -> Result<Box<dyn Univariate>> {
    let (mean, room) = match pair {
        AnyPair::NormalNormal(pair) => (value, pair.sigma().unwrap_or(1.0)),
        _ if pair.belief_family() == "beta" => {
            let inside = value.clamp(1e-14, 1.0 - 1e-14);
            (inside, inside.min(1.0 - inside))
        }
        _ => (value.max(1e-140), value.max(1e-140)),
    };
    let belief = pair.prior_from_keys(&[("mean", mean), ("sd", 1e-5 * room)])?;
    Ok(pair.predictives(&belief, next)?.remove(0))
}

impl Integrated {
    /// The distribution of the total of the `next` trials, units of exposure or observations.
    ///
    /// # Errors
    /// If `next` is out of range, or the total has no closed form at known parameters.
    pub fn predictive(&self, next: f64) -> Result<Box<dyn Univariate>> {
        let mut parts = Vec::new();
        for slice in self.slices(1.5)? {
            let own = match &self.likelihood {
                Likelihood::Normal(..) => shifted(&slice, how_many(next)?, slice.outer),
                Likelihood::Single(AnyPair::NormalNormal(pair), _) if pair.sigma().is_some() => {
                    shifted(&slice, how_many(next)?, pair.sigma().unwrap_or_default())
                }
                _ => self.scaled(&slice, next),
            };
            match own {
                Err(_) if slice.weight < 1e-7 => {}
                own => parts.extend(own?.into_iter().filter(|(weight, _)| *weight > 1e-13)),
            }
        }
        let predictive = Predictive::integral(Mixture::new(parts)?).quickened();
        if let Likelihood::Normal(pair @ AnyPair::LogNormal(_), _) = &self.likelihood {
            only_one(pair.name(), next)?;
            return Ok(Box::new(Antilog::of(predictive)));
        }
        Ok(predictive)
    }

    /// The parts of one slice, in a family whose spread follows its parameter.
    fn scaled(&self, slice: &Slice, next: f64) -> Result<Vec<Part>> {
        let (pair, power) = (
            self.likelihood.pair(slice.outer)?,
            self.likelihood.power(slice.outer),
        );
        let given = |inner: f64| at(&pair, inner.powf(power), next);
        // Each node's uniform distribution ends abruptly, so that sum converges slowly.
        let least = if matches!(pair, AnyPair::ParetoUniform(_)) {
            40.0
        } else {
            1.5
        };
        let nodes = slice
            .inner
            .nodes(1e-9, fineness(&slice.inner, &given)?.max(least));
        sum_over(nodes, |weight, inner| {
            Ok((slice.weight * weight, given(inner)?))
        })
    }
}

/// The parts of one slice, where the inner unknown is the mean of values with this normal `noise`.
fn shifted(slice: &Slice, next: f64, noise: f64) -> Result<Vec<Part>> {
    let noise = next.sqrt() * noise;
    let fineness = next * slice.inner.interval(0.5)?.width() / noise;
    let part = |cell: super::Cell| -> Result<Part> {
        // Noise that is wider than a cell hides the gaps by itself, and then the sum is exact.
        let normal = Normal::new(next * cell.value, noise.max(next * cell.blur))?;
        Ok((slice.weight * cell.weight, Box::new(normal)))
    };
    slice
        .inner
        .cells(fineness.clamp(1.5, 12.0))
        .into_iter()
        .map(part)
        .collect()
}

/// A mixture with the moments that it really has.
#[derive(Debug)]
pub(super) struct Predictive {
    parts: Mixture<Box<dyn Univariate>>,
    mean: Option<f64>,
    variance: Option<f64>,
}

impl Predictive {
    pub fn exact(parts: Mixture<Box<dyn Univariate>>) -> Self {
        Self {
            mean: parts.mean(),
            variance: parts.variance(),
            parts,
        }
    }

    /// A sum over nodes is always finite. Its integral is not, if the lightest nodes still add much to it.
    fn integral(parts: Mixture<Box<dyn Univariate>>) -> Self {
        let heaviest = parts.iter().max_by(|a, b| a.0.total_cmp(&b.0));
        let (top, centre) = heaviest.map_or((1.0, 0.0), |(weight, part)| (weight, part.median()));
        let converges = |order: i32| {
            let term = |weight: f64, part: &dyn Univariate| {
                let size = (part.mean().unwrap_or(centre) - centre).hypot(part.sd().unwrap_or(0.0));
                weight * size.powi(order)
            };
            let of_lightest: f64 = parts
                .iter()
                .filter(|(weight, _)| *weight < 1e-7 * top)
                .map(|(weight, part)| term(weight, part))
                .sum();
            of_lightest
                <= 0.01
                    * parts
                        .iter()
                        .map(|(weight, part)| term(weight, part))
                        .sum::<f64>()
        };
        Self {
            mean: parts.mean().filter(|_| converges(1)),
            variance: parts.variance().filter(|_| converges(2)),
            parts,
        }
    }

    /// The same as a table, if it is continuous and smooth enough for one.
    fn quickened(self) -> Box<dyn Univariate> {
        let parts = self.parts.iter().filter(|(weight, _)| *weight > 1e-6);
        let guides = parts.clone().step_by(parts.count().div_ceil(24).max(1));
        let hints = Vec::from_iter(guides.map(|(_, part)| part.median()));
        let density = |x: f64| {
            self.parts
                .iter()
                .map(|(weight, part)| weight * part.density(x))
                .sum::<f64>()
        };
        let table =
            || Tabulated::within(1e-7, self.support(), &hints, |x| Ok(density(x).ln())).ok();
        match (!self.is_discrete()).then(table).flatten() {
            Some(table) if table.error() < 1e-4 => {
                Box::new(table.with_moments(self.mean, self.variance))
            }
            _ => Box::new(self),
        }
    }
}

impl Univariate for Predictive {
    fn support(&self) -> Interval {
        self.parts.support()
    }

    fn is_discrete(&self) -> bool {
        self.parts.is_discrete()
    }

    fn mean(&self) -> Option<f64> {
        self.mean
    }

    fn variance(&self) -> Option<f64> {
        self.variance
    }

    fn mode(&self) -> Option<f64> {
        scan::mode(self)
    }

    fn hdr(&self, level: f64) -> Result<Vec<Interval>> {
        scan::hdr(self, level)
    }

    fn ln_density(&self, x: f64) -> f64 {
        self.parts.ln_density(x)
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        self.parts.tail(tail, x)
    }
}
