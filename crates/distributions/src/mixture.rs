//! Weighted mixtures.

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::check::parameter;
use crate::error::{Error, ErrorKind};
use crate::numeric::random;
use crate::numeric::special::{ScaledSum, ln_sum_exp};
use crate::univariate::shape::Shape;
use crate::univariate::{Interval, Tail, Univariate, moment, search};

/// A weighted mixture of distributions or beliefs.
///
/// A mixture of [`Univariate`]s is one too, with true quantiles and a densest region in as many
/// pieces as it needs. Its components must be all continuous or all discrete. One of weight zero
/// keeps its place and changes no answer.
///
/// # Example
/// ```
/// use conjugate_distributions::{Beta, Mixture, Univariate};
///
/// let either = Mixture::new([(1.0, Beta::new(30.0, 70.0)?), (1.0, Beta::new(70.0, 30.0)?)])?;
/// assert_eq!(either.mean(), Some(0.5));
/// assert_eq!(either.hdr(0.9)?.len(), 2);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Fields<D>")]
pub struct Mixture<D> {
    weights: Vec<f64>,
    components: Vec<D>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields<D> {
    weights: Vec<f64>,
    components: Vec<D>,
}

impl<D> TryFrom<Fields<D>> for Mixture<D> {
    type Error = Error;

    fn try_from(fields: Fields<D>) -> Result<Self, Error> {
        let (weights, components) = (fields.weights.len(), fields.components.len());
        if weights != components {
            let message = format!("a mixture has {weights} weights for {components} components");
            return Err(Error::new(ErrorKind::Mismatch, message));
        }
        Self::new(fields.weights.into_iter().zip(fields.components))
    }
}

impl<D> From<D> for Mixture<D> {
    fn from(only: D) -> Self {
        Self {
            weights: vec![1.0],
            components: vec![only],
        }
    }
}

impl<D> Mixture<D> {
    /// The mixture of these `(weight, component)` pairs. The weights are scaled to sum to one.
    ///
    /// # Errors
    /// If a weight is negative or not finite, or none is positive.
    pub fn new(parts: impl IntoIterator<Item = (f64, D)>) -> Result<Self, Error> {
        let (mut weights, components): (Vec<f64>, Vec<D>) = parts.into_iter().unzip();
        let mut total = 0.0;
        for &weight in &weights {
            total += parameter("a mixture weight", weight).non_negative()?;
        }
        parameter("the sum of the mixture weights", total).positive()?;
        // Weights that were scaled before are kept to the bit.
        if (total - 1.0).abs() > f64::EPSILON * weights.len() as f64 {
            weights.iter_mut().for_each(|weight| *weight /= total);
        }
        Ok(Self {
            weights,
            components,
        })
    }

    /// The weights, which sum to one.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The components, in the order given.
    pub fn components(&self) -> &[D] {
        &self.components
    }

    /// Each weight with its component.
    pub fn iter(&self) -> impl Iterator<Item = (f64, &D)> + Clone {
        self.weights.iter().copied().zip(&self.components)
    }

    /// The same weights on a function of each component that has any.
    pub(crate) fn try_map<T>(
        &self,
        map: impl Fn(&D) -> Result<T, Error>,
    ) -> Result<Mixture<T>, Error> {
        let parts = self.active().map(|(weight, d)| Ok((weight, map(d)?)));
        Mixture::new(parts.collect::<Result<Vec<_>, Error>>()?)
    }

    /// The components that have weight.
    pub(crate) fn active(&self) -> impl Iterator<Item = (f64, &D)> + Clone {
        self.iter().filter(|&(weight, _)| weight > 0.0)
    }

    /// The component that has all the weight, if one does.
    pub(crate) fn only(&self) -> Option<&D> {
        let mut active = self.active();
        let (_, first) = active.next()?;
        active.next().is_none().then_some(first)
    }

    /// A component drawn by weight.
    pub(crate) fn choose(&self, rng: &mut dyn Rng) -> &D {
        let mut left = random::uniform(rng);
        let mut chosen = &self.components[0];
        for (weight, component) in self.active() {
            (chosen, left) = (component, left - weight);
            if left < 0.0 {
                break;
            }
        }
        chosen
    }

    /// The mean and variance of a quantity, from those within each component.
    fn pooled(
        &self,
        within: impl Fn(&D) -> (Option<f64>, Option<f64>),
    ) -> (Option<f64>, Option<f64>) {
        let parts: Vec<_> = self
            .active()
            .map(|(weight, d)| (weight, within(d)))
            .collect();
        let mean: Option<f64> = parts
            .iter()
            .map(|&(weight, (mean, _))| Some(weight * mean?))
            .sum();
        let spread = |&(weight, (center, variance)): &(f64, (Option<f64>, Option<f64>))| {
            Some(weight * (variance? + (center? - mean?).powi(2)))
        };
        let variance: Option<f64> = parts.iter().map(spread).sum();
        (mean, variance.and_then(|variance| moment(true, variance)))
    }
}

fn hull(intervals: impl Iterator<Item = Interval>) -> Interval {
    let empty = Interval::new(f64::INFINITY, f64::NEG_INFINITY);
    intervals.fold(empty, |a, b| {
        Interval::new(a.lower.min(b.lower), a.upper.max(b.upper))
    })
}

/// Points tried from each landmark to the next when looking for peaks.
const SCAN_STEPS: u32 = 8;

impl<D: Univariate> Mixture<D> {
    fn shape(&self) -> Shape<'_, Self> {
        Shape::scan(self, SCAN_STEPS)
    }

    /// Parts that overlap have landmarks close together, and a pass through all of them would take time
    /// that is quadratic in the parts. So one is skipped if another lies near it on its own part's scale.
    fn thinned_landmarks(&self) -> Vec<f64> {
        let mut marks = Vec::new();
        for (_, part) in self.active() {
            let (own, support) = (part.landmarks(), part.support());
            for (index, &x) in own.iter().enumerate() {
                let neighbours = [index.wrapping_sub(1), index + 1]
                    .into_iter()
                    .filter_map(|other| own.get(other));
                let spacing = neighbours.map(|other| (other - x).abs()).reduce(f64::min);
                let is_edge = x == support.lower || x == support.upper;
                marks.push((x, spacing.filter(|_| !is_edge).unwrap_or(0.0)));
            }
        }
        marks.sort_by(|a, b| a.0.total_cmp(&b.0));
        marks.dedup_by(|(x, spacing), (kept, _)| *x - *kept < 0.25 * *spacing);
        search::in_order(marks.into_iter().map(|(x, _)| x))
    }
}

impl<D: Univariate> Univariate for Mixture<D> {
    fn support(&self) -> Interval {
        hull(self.active().map(|(_, d)| d.support()))
    }

    fn is_discrete(&self) -> bool {
        self.active().all(|(_, d)| d.is_discrete())
    }

    fn mean(&self) -> Option<f64> {
        self.pooled(|d| (d.mean(), None)).0
    }

    fn variance(&self) -> Option<f64> {
        self.pooled(|d| (d.mean(), d.variance())).1
    }

    fn mode(&self) -> Option<f64> {
        match self.only() {
            Some(only) => only.mode(),
            None => self.shape().mode(),
        }
    }

    fn ln_density(&self, x: f64) -> f64 {
        if x.is_nan() {
            return x;
        }
        // Where one component ends and another starts, their sum would be a spike at that single
        // point, which a search takes for the mode. The density there is its higher side's.
        let [mut inside, mut starting, mut ending] = [ScaledSum::ZERO; 3];
        for (weight, d) in self.active() {
            let sum = match d.support() {
                _ if d.is_discrete() => &mut inside,
                support if x == support.lower => &mut starting,
                support if x == support.upper => &mut ending,
                _ => &mut inside,
            };
            sum.add(weight, d.ln_density(x));
        }
        ln_sum_exp([inside.ln(), starting.ln().max(ending.ln())])
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        let sum: f64 = self
            .active()
            .map(|(weight, d)| weight * d.tail(tail, x))
            .sum();
        sum.clamp(0.0, 1.0)
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        let quantiles = self
            .active()
            .map(|(_, d)| d.tail_quantile_unchecked(tail, probability));
        let range = hull(quantiles.map(|x| Interval::new(x, x)));
        if range.lower == range.upper {
            return range.lower;
        }
        search::invert(self, tail, probability, range)
    }

    fn hdr(&self, level: f64) -> Result<Vec<Interval>, Error> {
        match self.only() {
            Some(only) => only.hdr(level),
            None => self.shape().hdr(level),
        }
    }

    fn sample(&self, rng: &mut dyn Rng) -> f64 {
        self.choose(rng).sample(rng)
    }

    fn landmarks(&self) -> Vec<f64> {
        self.thinned_landmarks()
    }

    fn subtracted_from(&self, origin: f64) -> Option<Box<dyn Univariate>> {
        let part = |(weight, d): (f64, &D)| Some((weight, d.subtracted_from(origin)?));
        let parts: Vec<_> = self.active().map(part).collect::<Option<_>>()?;
        Some(Box::new(Mixture::new(parts).ok()?))
    }

    fn reciprocal_moments(&self) -> (Option<f64>, Option<f64>) {
        self.pooled(D::reciprocal_moments)
    }
}
