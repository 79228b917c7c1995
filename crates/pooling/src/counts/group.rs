//! One group's posterior: its conjugate posteriors, mixed over the populations.
//!
//! Near complete pooling each of those is narrower than the gap between two nodes of the mean, and
//! a plain mixture would be a comb. So the nodes are made as fine as each group needs, and the
//! narrowest slices are taken together: there the group is the mean, shifted and widened a little.

use conjugate_distributions::{Interval, Tabulated, Univariate};

use super::law::{Data, Law};
use super::{Counts, Slice};
use crate::Result;

/// The probability that each approximation here may misplace.
const TOLERANCE: f64 = 1e-7;

/// A term this far below the largest changes no digit that matters.
const UNSEEN: f64 = -30.0;

/// A belief whose log density at the origin is below this would cancel if it were expanded there.
const FARTHEST: f64 = -1e7;

/// The running weight, mean and variance of a mixture.
#[derive(Default)]
struct Moments {
    weight: f64,
    mean: f64,
    squares: f64,
}

impl Moments {
    fn add(&mut self, weight: f64, (mean, variance): (f64, f64)) {
        let (before, gap) = (self.weight, mean - self.mean);
        self.weight += weight;
        self.mean += weight / self.weight * gap;
        self.squares += weight * (variance + before / self.weight * gap * gap);
    }

    fn variance(&self) -> f64 {
        self.squares / self.weight
    }
}

/// The slices near complete pooling, with the shape of the heaviest one's mean.
struct Lump<'a> {
    shape: &'a Tabulated,
    moments: Moments,
}

impl Lump<'_> {
    fn ln_density(&self, v: f64) -> f64 {
        let (Some(mean), Some(variance)) = (self.shape.mean(), self.shape.variance()) else {
            return self.moments.weight.ln() + self.shape.ln_density(v);
        };
        let squeeze = (variance / self.moments.variance()).sqrt();
        let u = mean + squeeze * (v - self.moments.mean);
        (self.moments.weight * squeeze).ln() + self.shape.ln_density(u)
    }
}

impl<L: Law> Slice<L> {
    /// The width of a group's posterior given u, as a share of how far the doubt about u moves it.
    fn overlap(&self, data: Data) -> f64 {
        let population = L::population(self.quartiles()[1], self.strength);
        let (_, variance) = population.updated(data).link_moments();
        variance.sqrt() / (population.sensitivity(data) * self.width())
    }
}

fn ln_sum_exp(terms: &[f64]) -> f64 {
    let top = terms.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let seen = terms.iter().filter(|&&term| term > top + UNSEEN);
    top + seen.map(|term| (term - top).exp()).sum::<f64>().ln()
}

impl<L: Law> Counts<L> {
    /// The lump for `data`, and how many slices it takes. It matches their mean and variance, so
    /// what it misplaces comes from the skewness and the kurtosis.
    fn lump(&self, data: Data) -> (Option<Lump<'_>>, usize) {
        let (mut moments, mut misplaced, mut count) = (Moments::default(), 0.0, 0);
        let mut heaviest: Option<(f64, &Tabulated)> = None;
        for (weight, _, slice) in self.mixed.iter() {
            let blur = slice.overlap(data).powi(2);
            misplaced += weight * (0.1 * blur * (slice.width().min(1.0) + blur)).min(1.0);
            if misplaced > TOLERANCE {
                break;
            }
            for &(inner, population) in slice.nodes(weight, 1.0) {
                moments.add(weight * inner, population.updated(data).link_moments());
            }
            heaviest = heaviest
                .filter(|other| other.0 > weight)
                .or(Some((weight, &slice.mean)));
            count += 1;
        }
        (heaviest.map(|(_, shape)| Lump { shape, moments }), count)
    }

    pub(super) fn heaviest(&self) -> &Slice<L> {
        let (weights, slices) = (
            self.mixed.conditionals().weights(),
            self.mixed.conditionals().components(),
        );
        let heavier = |best: usize, index: usize| {
            if weights[index] > weights[best] {
                index
            } else {
                best
            }
        };
        &slices[(0..weights.len()).fold(0, heavier)]
    }

    fn moments(&self, data: Data) -> Moments {
        let mut moments = Moments::default();
        for (weight, population) in self.nodes() {
            moments.add(weight, population.updated(data).moments());
        }
        moments
    }

    /// The posterior of a group that has data.
    pub(super) fn seen(&self, data: Data) -> Result<Tabulated> {
        let moments = self.moments(data);
        let origin = L::LINK.apply(moments.mean).clamp(-700.0, 700.0);
        let (lump, lumped) = self.lump(data);
        let (mut kernels, mut far) = (Vec::<[f64; 3]>::new(), Vec::new());
        for (weight, _, slice) in self.mixed.iter().skip(lumped) {
            let nodes = slice.nodes(weight, slice.overlap(data).recip().hypot(1.0));
            let kept = nodes
                .iter()
                .filter(|node| weight * node.0 > 1e-4 * TOLERANCE);
            for &(inner, population) in kept {
                let (ln_weight, belief) = ((weight * inner).ln(), population.updated(data));
                let ([first, second], height) =
                    (belief.coefficients(origin), belief.ln_density(origin));
                match height > FARTHEST {
                    true => kernels.push([ln_weight + height, first, second]),
                    false => far.push((ln_weight, belief)),
                }
            }
        }
        let ln_density = |v: f64| {
            let [a, b] = L::offsets(origin, v);
            let terms = kernels
                .iter()
                .map(|[height, first, second]| height + (first * a + second * b));
            let terms = terms.chain(
                far.iter()
                    .map(|(ln_weight, belief)| ln_weight + belief.ln_density(v)),
            );
            let terms = terms.chain(lump.as_ref().map(|lump| lump.ln_density(v)));
            Ok(ln_sum_exp(&terms.collect::<Vec<_>>()))
        };
        let slice = self.heaviest();
        let typical = L::population(slice.quartiles()[1], slice.strength).updated(data);
        let (centre, variance) = typical.link_moments();
        let mut hints = [-1.0, 0.0, 1.0]
            .map(|z| centre + z * variance.sqrt())
            .to_vec();
        hints.extend(lump.as_ref().map(|lump| lump.moments.mean));
        let table = Tabulated::within(TOLERANCE, Interval::REAL, &hints, ln_density)?;
        Ok(table
            .onto(L::SUPPORT)?
            .with_moments(Some(moments.mean), Some(moments.variance())))
    }

    /// The posterior of a group without data. Nothing tames its tails, so each slice is integrated
    /// afresh at each point, which is slow but assumes nothing.
    pub(super) fn unseen(&self) -> Result<Tabulated> {
        let (lump, lumped) = self.lump([0.0; 2]);
        let ln_density = |v: f64| {
            let slices = self
                .mixed
                .iter()
                .skip(lumped)
                .filter(|slice| slice.0 > 1e-4 * TOLERANCE);
            let term = |(weight, _, slice): (f64, f64, &Slice<L>)| {
                let given = |u| Ok(L::population(u, slice.strength).ln_density(v));
                Ok(weight.ln() + slice.mean.ln_expectation(&[v], given)?)
            };
            let mut terms = slices.map(term).collect::<Result<Vec<_>>>()?;
            terms.extend(lump.as_ref().map(|lump| lump.ln_density(v)));
            Ok(ln_sum_exp(&terms))
        };
        let table = Tabulated::within(
            TOLERANCE,
            Interval::REAL,
            &self.heaviest().quartiles(),
            ln_density,
        )?;
        let moments = self.has_mean().then(|| self.moments([0.0; 2]));
        let variance = moments.as_ref().map(Moments::variance);
        Ok(table
            .onto(L::SUPPORT)?
            .with_moments(moments.map(|m| m.mean), variance))
    }
}
