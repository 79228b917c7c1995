//! A mixture of Normal or Student-t marginals.

use std::sync::OnceLock;

use conjugate_distributions::{
    self as distributions, Interval, Mixture, Tabulated, Tail, Univariate,
};
use rand::Rng;

use super::standard::Standard;
use crate::error::Result;
use crate::marginal::{Marginal, forward};

/// The distribution of a weight, of the curve or of a new observation, averaged over several fits.
///
/// Read it through [`Univariate`].
#[derive(Clone, Debug)]
pub struct MixedMarginal {
    parts: Mixture<Marginal>,
    /// False if the parts stand for an integral whose variance diverges.
    pub(super) has_variance: bool,
    /// False if even its mean does.
    pub(super) has_mean: bool,
    /// Whether the parts are a mixed model's, which overlap so much that a few show where all lie.
    pub(super) is_crowded: bool,
    pub(super) standard: Option<Standard>,
    /// The table on which peaks are searched for, unless there is no accurate one.
    table: OnceLock<Option<Box<Tabulated>>>,
}

impl PartialEq for MixedMarginal {
    fn eq(&self, other: &Self) -> bool {
        let flags = |own: &Self| (own.has_variance, own.has_mean, own.is_crowded);
        self.parts == other.parts && flags(self) == flags(other)
    }
}

/// A part that offers its landmarks to a search for peaks only if it is one of the few guides.
#[derive(Debug)]
struct Crowded {
    part: Marginal,
    is_guide: bool,
}

impl Crowded {
    fn inner(&self) -> &Marginal {
        &self.part
    }
}

impl Univariate for Crowded {
    forward! {
        support() -> Interval;
        mean() -> Option<f64>;
        variance() -> Option<f64>;
        mode() -> Option<f64>;
        ln_density(x: f64) -> f64;
        tail(tail: Tail, x: f64) -> f64;
        tail_quantile_unchecked(tail: Tail, probability: f64) -> f64;
    }

    fn landmarks(&self) -> Vec<f64> {
        match self.is_guide {
            true => self.part.landmarks(),
            false => Vec::new(),
        }
    }
}

impl MixedMarginal {
    pub(crate) fn new(parts: impl IntoIterator<Item = (f64, Marginal)>) -> Result<Self> {
        Ok(Self {
            parts: Mixture::new(parts)?,
            has_variance: true,
            has_mean: true,
            is_crowded: false,
            standard: None,
            table: OnceLock::new(),
        })
    }

    /// The average of the parts' [centres](Marginal::location), which is the mean where there is one.
    pub fn location(&self) -> f64 {
        self.parts
            .iter()
            .map(|(weight, part)| weight * part.location())
            .sum()
    }

    /// The marginal in each fit, with the fit's weight. All marginals of one model list the fits in
    /// the same order.
    pub fn parts(&self) -> &Mixture<Marginal> {
        &self.parts
    }

    fn inner(&self) -> &dyn Univariate {
        &self.parts
    }

    /// A search for peaks visits every part many times, so it is far quicker on a table.
    fn shape<T>(&self, read: impl Fn(&dyn Univariate) -> T) -> T {
        if self.is_crowded && self.parts.components().len() > 128 {
            return read(&self.with_few_guides());
        }
        let tabulate = || {
            let table = (self.parts.components().len() > 1).then(|| self.parts.tabulated());
            table?
                .ok()
                .filter(|table| table.error() < 1e-8)
                .map(Box::new)
        };
        match self.table.get_or_init(tabulate) {
            Some(table) => read(table),
            None => read(&self.parts),
        }
    }

    /// The same mixture, with the landmarks of five parts from the narrowest to the widest. Those of
    /// every part would make a search for peaks quadratic in the parts.
    fn with_few_guides(&self) -> Mixture<Crowded> {
        let parts = self.parts.components();
        let mut order = Vec::from_iter(0..parts.len());
        order.sort_by(|&a, &b| parts[a].scale().total_cmp(&parts[b].scale()));
        let guides = [0, 1, 2, 3, 4].map(|quarter| order[quarter * (parts.len() - 1) / 4]);
        let marked = self
            .parts
            .iter()
            .enumerate()
            .map(|(index, (weight, &part))| {
                let is_guide = guides.contains(&index);
                (weight, Crowded { part, is_guide })
            });
        Mixture::new(marked).expect("the weights are a mixture's")
    }

    /// The parts' own quantiles: the range that they span, and their average.
    fn bracket(&self, tail: Tail, probability: f64) -> (Interval, f64) {
        let mut standard: Vec<(Option<f64>, f64)> = Vec::new();
        let (mut low, mut high, mut average) = (f64::INFINITY, f64::NEG_INFINITY, 0.0);
        for (weight, part) in self.parts.iter() {
            let known = standard.iter().find(|(dof, _)| *dof == part.dof()).copied();
            let (_, reach) = known.unwrap_or_else(|| {
                let shared = self
                    .standard
                    .as_ref()
                    .and_then(|own| own.with_dof(part.dof()));
                let reach = match shared {
                    // It remembers its quantiles, which every point of a band asks for.
                    Some(unit) => unit.tail_quantile_unchecked(tail, probability),
                    None => Marginal::new(0.0, 1.0, part.dof())
                        .expect("the part has this dof")
                        .tail_quantile_unchecked(tail, probability),
                };
                standard.push((part.dof(), reach));
                standard[standard.len() - 1]
            });
            let x = part.location() + part.scale() * reach;
            (low, high, average) = (low.min(x), high.max(x), average + weight * x);
        }
        (Interval::new(low, high), average)
    }
}

impl Univariate for MixedMarginal {
    forward! {
        support() -> Interval;
        ln_density(x: f64) -> f64;
        sample(rng: &mut dyn Rng) -> f64;
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        let Some(standard) = &self.standard else {
            return self.parts.tail(tail, x);
        };
        let terms = self.parts.iter();
        let sum: f64 = terms
            .map(|(weight, part)| weight * standard.tail(part, tail, x))
            .sum();
        sum.clamp(0.0, 1.0)
    }

    fn mode(&self) -> Option<f64> {
        self.shape(|whole| whole.mode())
    }

    fn hdr(&self, level: f64) -> std::result::Result<Vec<Interval>, distributions::Error> {
        self.shape(|whole| whole.hdr(level))
    }

    fn mean(&self) -> Option<f64> {
        self.parts.mean().filter(|_| self.has_mean)
    }

    fn variance(&self) -> Option<f64> {
        self.parts.variance().filter(|_| self.has_variance)
    }

    /// Halley's method on the tail's logarithm. The parts differ in location and scale alone, so it
    /// starts close and takes about three steps, where a general search takes dozens.
    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        const MAX_STEPS: usize = 40;
        let (
            Interval {
                lower: mut low,
                upper: mut high,
                ..
            },
            mut x,
        ) = self.bracket(tail, probability);
        let rising = if tail == Tail::Lower { 1.0 } else { -1.0 };
        let mut last: Option<(f64, f64)> = None;
        for _ in 0..MAX_STEPS {
            if !(low..=high).contains(&x) {
                x = low.midpoint(high);
            }
            if high <= low.next_up() || !x.is_finite() {
                break;
            }
            let found = self.tail(tail, x);
            let excess = rising * (found / probability).ln();
            *if excess > 0.0 { &mut high } else { &mut low } = x;
            let density: f64 = self
                .parts
                .iter()
                .map(|(weight, part)| weight * part.density(x))
                .sum();
            let slope = density / found;
            let newton = excess / slope;
            // The last two slopes show the bend, which is used once it matters little.
            let bend = last
                .replace((x, slope))
                .map(|(before, other)| (slope - other) / (x - before));
            let mending = bend
                .map(|bend| 0.5 * newton * bend / slope)
                .filter(|own| own.abs() < 0.3);
            let next = x - newton / (1.0 - mending.unwrap_or(0.0));
            let is_close = excess.abs() < 1e-8
                || mending.is_some_and(|own| (own * excess).abs() < 1e-11 && excess.abs() < 1e-5);
            if next == x || (is_close && (low..=high).contains(&next)) {
                return next;
            }
            x = next;
        }
        self.parts.tail_quantile_unchecked(tail, probability)
    }
}
