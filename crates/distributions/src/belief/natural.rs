//! The conjugate prior of any one-parameter exponential family, normalised by quadrature.

use std::fmt::Debug;

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::{Belief, about_one_parameter, named};
use crate::check::{self, parameter, shown};
use crate::error::{Error, ErrorKind};
use crate::numeric::quadrature::integrate;
use crate::numeric::roots::{Lattice, peak, root};
use crate::numeric::special::times;
use crate::univariate::search::in_order;
use crate::univariate::{Interval, Tail, Univariate, moment};

/// The log-partition function A(η) of a family of the form [`Quadrature`](crate::Quadrature).
pub trait LogPartition: Clone + Debug + PartialEq + Send + Sync + 'static {
    /// The values that η can take. A need not be finite at the ends.
    fn range(&self) -> Interval;

    /// A(η), for η strictly inside the range. It is convex, as every log-partition function is.
    fn evaluate(&self, eta: f64) -> f64;
}

/// The belief about a natural parameter η with density exp(ην − n₀A(η)) / Z(ν, n₀).
///
/// Z is found by quadrature. Log densities are accurate to about 1e-12 + 1e-16 · |ην|, so this
/// serves up to millions of observations where a closed form serves for any number.
/// [`ExponentialFamily`](crate::ExponentialFamily) has an example.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Kernel<A>", into = "Kernel<A>")]
#[serde(bound(
    serialize = "A: LogPartition + Serialize",
    deserialize = "A: LogPartition + Deserialize<'de>"
))]
pub struct NaturalBelief<A> {
    kernel: Kernel<A>,
    mode: f64,
    /// Where the density has fallen from its peak by each of `DROPS`, on both sides.
    breaks: Vec<f64>,
    ln_normalizer: f64,
}

/// ην − n₀A(η).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Kernel<A> {
    family: A,
    nu: f64,
    n0: f64,
}

/// Falls in log density. Past the last, the density is zero in floats.
const DROPS: [f64; 8] = [0.5, 2.0, 6.0, 15.0, 35.0, 90.0, 250.0, 750.0];

/// The search for the peak goes out to 2 to this power, and as close to a finite end.
const DOUBLINGS: i32 = 100;

impl<A: LogPartition> Kernel<A> {
    fn at(&self, eta: f64) -> f64 {
        let range = self.family.range();
        if !range.contains(eta) || eta.is_infinite() {
            return f64::NEG_INFINITY;
        }
        let value = eta * self.nu - times(self.n0, self.family.evaluate(range.interior(eta)));
        if value.is_nan() {
            f64::NEG_INFINITY
        } else {
            value
        }
    }

    /// Points that approach each end of the range geometrically.
    fn ladder(&self) -> Vec<f64> {
        let range = self.family.range();
        let margin = (0.5 * range.width()).min(1.0);
        let start = (range.lower + margin).max(0.0).min(range.upper - margin);
        let rungs = (0..=DOUBLINGS).flat_map(|power| {
            [range.lower, range.upper].map(|end| match end.is_finite() {
                true => end + (start - end) * 0.5_f64.powi(power),
                false => start + 2_f64.powi(power).copysign(end),
            })
        });
        in_order(rungs.chain([start, range.lower, range.upper]))
    }

    /// The peak with the ends of the search, unless the kernel fails to fall toward an infinity.
    fn span(&self) -> Option<[f64; 3]> {
        let ladder = self.ladder();
        let heights: Vec<f64> = ladder.iter().map(|&eta| self.at(eta)).collect();
        let last = ladder.len().checked_sub(1)?;
        let best = (0..=last).max_by(|&i, &j| heights[i].total_cmp(&heights[j]))?;
        let range = self.family.range();
        let falls = |end: f64, rung: usize| {
            let rounding = 1e-13 * (self.nu * ladder[rung]).abs();
            end.is_finite() || heights[best] - heights[rung] > DROPS[DROPS.len() - 1] + rounding
        };
        if !(heights[best].is_finite() && falls(range.lower, 0) && falls(range.upper, last)) {
            return None;
        }
        let around = [best.saturating_sub(1), best, last.min(best + 1)].map(|rung| ladder[rung]);
        let mode = peak(|eta| self.at(eta), around, Lattice::Floats);
        Some([ladder[0], mode, ladder[last]])
    }
}

impl<A: LogPartition> TryFrom<Kernel<A>> for NaturalBelief<A> {
    type Error = Error;

    fn try_from(kernel: Kernel<A>) -> Result<Self, Error> {
        parameter("nu", kernel.nu).finite()?;
        parameter("n0", kernel.n0).non_negative()?;
        let Some([lowest, mode, highest]) = kernel.span() else {
            let [nu, n0] = [kernel.nu, kernel.n0].map(shown);
            let message = format!(
                "the belief with nu = {nu} and n0 = {n0} is improper: its density has no finite integral"
            );
            return Err(Error::new(ErrorKind::Improper, message));
        };
        let top = kernel.at(mode);
        let sides = DROPS.iter().flat_map(|drop| {
            let above = |eta| kernel.at(eta) - (top - drop);
            [
                root(above, lowest, mode),
                root(|eta| -above(eta), mode, highest),
            ]
        });
        let breaks = in_order(sides.chain([mode]));
        let ln_normalizer = top + integrate(|eta| (kernel.at(eta) - top).exp(), &breaks).ln();
        if !ln_normalizer.is_finite() {
            let message = "the belief is too narrow for its normaliser to be found by quadrature";
            return Err(Error::new(ErrorKind::Overflow, message));
        }
        Ok(Self {
            kernel,
            mode,
            breaks,
            ln_normalizer,
        })
    }
}

impl<A> From<NaturalBelief<A>> for Kernel<A> {
    fn from(belief: NaturalBelief<A>) -> Self {
        belief.kernel
    }
}

impl<A: LogPartition> NaturalBelief<A> {
    pub(crate) const KEYS: [&'static str; 2] = ["nu", "n0"];

    /// The belief that is worth `n0` observations whose statistics T sum to `nu`.
    ///
    /// # Errors
    /// Of kind [`Improper`](ErrorKind::Improper) if the density has no finite integral, which is
    /// how to ask whether a prior is proper. Also if `nu` is not finite or `n0` is negative.
    pub fn new(family: A, nu: f64, n0: f64) -> Result<Self, Error> {
        Kernel { family, nu, n0 }.try_into()
    }

    /// ν, the pseudo-sum of the statistic.
    pub fn nu(&self) -> f64 {
        self.kernel.nu
    }

    /// n₀, the pseudo-count of observations.
    pub fn n0(&self) -> f64 {
        self.kernel.n0
    }

    /// ln Z(ν, n₀).
    pub fn ln_normalizer(&self) -> f64 {
        self.ln_normalizer
    }

    pub(crate) fn family(&self) -> &A {
        &self.kernel.family
    }

    /// E[g(η)].
    fn expect(&self, g: impl Fn(f64) -> f64) -> f64 {
        integrate(|eta| g(eta) * self.density(eta), &self.breaks)
    }
}

impl<A: LogPartition> Univariate for NaturalBelief<A> {
    fn support(&self) -> Interval {
        self.kernel.family.range()
    }

    fn mean(&self) -> Option<f64> {
        moment(true, self.mode + self.expect(|eta| eta - self.mode))
    }

    fn variance(&self) -> Option<f64> {
        let mean = self.mean()?;
        moment(true, self.expect(|eta| (eta - mean).powi(2)))
    }

    fn mode(&self) -> Option<f64> {
        (self.nu() != 0.0 || self.n0() != 0.0).then_some(self.mode)
    }

    fn ln_density(&self, x: f64) -> f64 {
        if x.is_nan() {
            x
        } else {
            self.kernel.at(x) - self.ln_normalizer
        }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        if x.is_nan() {
            return x;
        }
        let clip = |&eta: &f64| {
            if tail == Tail::Lower {
                eta.min(x)
            } else {
                eta.max(x)
            }
        };
        integrate(
            |eta| self.density(eta),
            &in_order(self.breaks.iter().map(clip)),
        )
        .min(1.0)
    }

    fn landmarks(&self) -> Vec<f64> {
        self.breaks.clone()
    }
}

impl<A: LogPartition> Belief for NaturalBelief<A> {
    const FAMILY: &'static str = "natural";

    fn hyperparameters(&self) -> Vec<(String, f64)> {
        named(Self::KEYS, [self.nu(), self.n0()])
    }

    about_one_parameter!();
}
