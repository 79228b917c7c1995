//! One group's posterior: its conjugate posteriors, mixed over the populations.
//!
//! Near complete pooling each of those is narrower than the gap between two nodes of the mean, and
//! a plain mixture would be a comb. So the nodes are made as fine as each group needs, and the
//! narrowest slices are taken together: there the group is the mean, shifted and widened a little.

use conjugate_distributions::{Interval, Tabulated, Univariate};

use super::law::{Data, Densities, Law};
use super::{Counts, Slice};
use crate::Result;

/// The probability that each approximation here may misplace.
const TOLERANCE: f64 = 1e-7;

/// A term this far below the largest changes no digit that matters.
const UNSEEN: f64 = -30.0;

/// A belief whose log density at the origin is below this would cancel if it were expanded there.
const FARTHEST: f64 = -1e7;

/// Nor can one whose centre is this far above the origin, since a coefficient would underflow.
const HIGHEST: f64 = 300.0;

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

    /// Whether its nodes are closer than a new group's belief is wide, wherever u has any mass.
    fn has_nodes_for_new_group(&self, weight: f64) -> bool {
        let overlap = self.overlap([0.0; 2]);
        let nodes = self.nodes(weight, overlap.recip().hypot(1.0));
        let is_close = |pair: &[(f64, L)]| {
            let [(first, a), (second, b)] = [pair[0], pair[1]];
            let variance = a.link_moments().1.min(b.link_moments().1);
            // The trapezoid rule's ripple is about this, on a bump with tails as steep as a Gamma's.
            let sds_apart = (b.centre() - a.centre()).abs() / variance.sqrt();
            let ln_ripple = -(19.0 / sds_apart.powi(2)).min(8.0 / (sds_apart * variance.sqrt()));
            weight * first.max(second) * ln_ripple.exp() < 0.1 * TOLERANCE
        };
        nodes.len() > 2 && nodes.windows(2).all(is_close)
    }
}

/// A group's beliefs given many populations, with their weights.
struct Beliefs<L> {
    /// The link about which the densities are expanded.
    origin: f64,
    near: Densities<2>,
    /// Those that are too far from the origin for that, each with the logarithm of its weight.
    far: Vec<(f64, L)>,
}

impl<L: Law> Beliefs<L> {
    fn about(value: f64) -> Self {
        Self {
            origin: L::LINK.apply(value).clamp(-700.0, 700.0),
            near: Densities::default(),
            far: Vec::new(),
        }
    }

    /// Adds those of one slice, on nodes as fine as these `data` need.
    fn add(&mut self, weight: f64, slice: &Slice<L>, data: Data) {
        let nodes = slice.nodes(weight, slice.overlap(data).recip().hypot(1.0));
        let kept = nodes
            .iter()
            .filter(|node| weight * node.0 > 1e-4 * TOLERANCE);
        for &(inner, population) in kept {
            let (ln_weight, belief) = ((weight * inner).ln(), population.updated(data));
            let height = belief.ln_density(self.origin);
            match height > FARTHEST && belief.centre() < self.origin + HIGHEST {
                true => (self.near).push(ln_weight + height, belief.coefficients(self.origin)),
                false => self.far.push((ln_weight, belief)),
            }
        }
    }

    /// The logarithms of terms whose sum is the density at the link `v`.
    fn ln_terms(&self, v: f64) -> Vec<f64> {
        let far = self.far.iter();
        far.map(|(ln_weight, belief)| ln_weight + belief.ln_density(v))
            .chain([self.near.ln_sum(L::offsets(self.origin, v))])
            .collect()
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

    /// The population at these quantiles of the spread and of the mean. The mean's is read between the
    /// two nearest slices.
    pub(super) fn population_at(&self, of_spread: f64, of_mean: f64) -> Result<L> {
        let strength = self.mixed.hyperparameter().quantile(of_spread)?.powi(-2);
        let slices = self.mixed.conditionals().components();
        let next = slices.partition_point(|slice| slice.strength > strength);
        let [stronger, weaker] =
            [next.saturating_sub(1), next.min(slices.len() - 1)].map(|i| &slices[i]);
        let share = match (weaker.strength / stronger.strength).ln() {
            gap if gap < 0.0 => (strength / stronger.strength).ln() / gap,
            _ => 0.0,
        };
        let (first, second) = (
            stronger.mean.quantile(of_mean)?,
            weaker.mean.quantile(of_mean)?,
        );
        Ok(L::population(first + share * (second - first), strength))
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
        let (lump, lumped) = self.lump(data);
        let mut beliefs = Beliefs::about(moments.mean);
        for (weight, _, slice) in self.mixed.iter().skip(lumped) {
            beliefs.add(weight, slice, data);
        }
        let ln_density = |v: f64| {
            let mut terms = beliefs.ln_terms(v);
            terms.extend(lump.as_ref().map(|lump| lump.ln_density(v)));
            Ok(ln_sum_exp(&terms))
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

    /// The posterior of a group without data. Nothing tames its tails, so a slice whose mean is in
    /// much doubt is integrated afresh at each point, which is slow but assumes nothing.
    pub(super) fn unseen(&self) -> Result<Tabulated> {
        let (lump, lumped) = self.lump([0.0; 2]);
        let mut beliefs = Beliefs::about(L::LINK.invert(self.heaviest().quartiles()[1]));
        let mut doubtful = Vec::new();
        for (weight, _, slice) in self.mixed.iter().skip(lumped) {
            match slice.has_nodes_for_new_group(weight) {
                true => beliefs.add(weight, slice, [0.0; 2]),
                false if weight > 1e-4 * TOLERANCE => {
                    let prepare = |u| {
                        let population = L::population(u, slice.strength);
                        (population.ln_peak(), population)
                    };
                    doubtful.push((
                        weight,
                        slice.mean.ln_expectations(0.01 * TOLERANCE, prepare),
                    ));
                }
                false => {}
            }
        }
        let ln_density = |v: f64| {
            let mut terms = beliefs.ln_terms(v);
            for (weight, ln_mean) in &doubtful {
                terms.push(weight.ln() + ln_mean(&|(ln_peak, belief)| ln_peak - belief.fall(v)));
            }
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
