//! A quantity that only rises, or only falls, with one parameter.

use std::fmt::{self, Debug};
use std::sync::Arc;

use crate::numeric::roots::root;
use crate::univariate::{Interval, Tail, Univariate};

/// The tails beyond which the function is not tried. The second serves a function that has no value
/// in a very far tail, as a logarithm has none where a well-measured mean would be negative.
const NEGLECTED: [f64; 2] = [1e-15, 1e-9];
/// The function is tried at this many points between one of X's landmarks and the next.
const PROBES: u32 = 200;

/// The distribution of f(X), where f is monotone wherever X has mass. Its quantiles are f of X's.
///
/// It claims no mean, variance or mode, since a function's values cannot show that those exist.
///
/// # Example
/// ```
/// use conjugate_distributions::{Beta, Monotone, Univariate};
///
/// let odds = Monotone::new(Beta::new(1.0, 1.0)?, |p| p / (1.0 - p)).expect("odds rise with p");
/// assert!((odds.quantile(0.75)? - 3.0).abs() < 1e-12);
/// assert!(Monotone::new(Beta::new(1.0, 1.0)?, |p| p * (1.0 - p)).is_none());
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone)]
pub struct Monotone {
    inner: Arc<dyn Univariate>,
    function: Arc<dyn Fn(f64) -> f64 + Send + Sync>,
    /// The values of X over which the function was found to be monotone.
    domain: Interval,
    rises: bool,
}

impl Monotone {
    /// `None` if X is discrete, or if `function` turns, is constant or is NaN between the quantiles
    /// that cut off 1e-9 of each tail. That is judged at about two thousand points.
    pub fn new(
        inner: impl Univariate + 'static,
        function: impl Fn(f64) -> f64 + Send + Sync + 'static,
    ) -> Option<Self> {
        if inner.is_discrete() {
            return None;
        }
        let landmarks = inner.landmarks();
        let (domain, rises) = NEGLECTED.into_iter().find_map(|neglected| {
            let ends = [Tail::Lower, Tail::Upper].map(|tail| {
                inner
                    .tail_quantile_unchecked(tail, neglected)
                    .clamp(-1e300, 1e300)
            });
            let domain = Interval::from(ends);
            Some((domain, direction(&function, domain, &landmarks)?))
        })?;
        Some(Self {
            inner: Arc::new(inner),
            function: Arc::new(function),
            domain,
            rises,
        })
    }

    /// Whether the quantity rises with X. Otherwise it falls.
    pub fn rises(&self) -> bool {
        self.rises
    }

    fn apply(&self, x: f64) -> f64 {
        (self.function)(x.clamp(self.domain.lower, self.domain.upper))
    }

    /// The X that gives `value`, or an infinity if none within the domain does.
    fn undo(&self, value: f64) -> f64 {
        let sign = if self.rises { 1.0 } else { -1.0 };
        // The arc tangent keeps the search's arithmetic finite where the function is not.
        let excess = |x: f64| (sign * (self.apply(x) - value)).atan();
        match self.domain {
            _ if value.is_nan() => f64::NAN,
            _ if value.is_infinite() => sign * value,
            Interval { lower, .. } if excess(lower) >= 0.0 => f64::NEG_INFINITY,
            Interval { upper, .. } if excess(upper) <= 0.0 => f64::INFINITY,
            Interval { lower, upper } => root(excess, lower, upper),
        }
    }

    fn inner_tail(&self, tail: Tail) -> Tail {
        if self.rises { tail } else { tail.opposite() }
    }
}

/// Whether `function` rises over the `domain`, or `None` if it is not monotone there.
fn direction(function: &dyn Fn(f64) -> f64, domain: Interval, landmarks: &[f64]) -> Option<bool> {
    let inside = landmarks.iter().copied().filter(|&x| domain.contains(x));
    let knots = Vec::from_iter(
        [domain.lower]
            .into_iter()
            .chain(inside)
            .chain([domain.upper]),
    );
    let probes = knots.windows(2).flat_map(|pair| {
        let step = (pair[1] - pair[0]) / f64::from(PROBES);
        (0..PROBES).map(move |index| pair[0] + step * f64::from(index))
    });
    let values = Vec::from_iter(probes.chain([domain.upper]).map(function));
    let (first, last) = (values[0], values[values.len() - 1]);
    // Neighbouring probes can be so close that rounding alone puts their values out of order.
    let never_falls = |sign: f64| {
        values.windows(2).all(|pair| {
            let (before, after) = (sign * pair[0], sign * pair[1]);
            before <= after || before - after <= 1e-14 * before.abs().min(after.abs())
        })
    };
    let rises = first < last;
    (first != last && never_falls(if rises { 1.0 } else { -1.0 })).then_some(rises)
}

impl Debug for Monotone {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Monotone");
        fields
            .field("inner", &self.inner)
            .field("rises", &self.rises)
            .finish_non_exhaustive()
    }
}

impl Univariate for Monotone {
    fn support(&self) -> Interval {
        let own = self.inner.support();
        let ends = [own.lower, own.upper].map(&*self.function);
        let reached = [self.domain.lower, self.domain.upper].map(&*self.function);
        let (low, high) = if self.rises { (0, 1) } else { (1, 0) };
        // Beyond the domain the function may turn or have no value, and then no end is claimed.
        Interval::new(
            if ends[low] <= reached[low] {
                ends[low]
            } else {
                f64::NEG_INFINITY
            },
            if ends[high] >= reached[high] {
                ends[high]
            } else {
                f64::INFINITY
            },
        )
    }

    fn mean(&self) -> Option<f64> {
        None
    }

    fn variance(&self) -> Option<f64> {
        None
    }

    fn mode(&self) -> Option<f64> {
        None
    }

    /// The function's slope is a difference quotient, so this is good to about eight digits.
    fn ln_density(&self, value: f64) -> f64 {
        let x = self.undo(value);
        if x.is_infinite() {
            return f64::NEG_INFINITY;
        }
        let own = self.inner.support();
        let room = (x - own.lower).min(own.upper - x);
        let step = 1e-5
            * room
                .min(self.inner.density(x).recip())
                .min(self.domain.width());
        let [below, above] =
            [x - step, x + step].map(|x| x.clamp(self.domain.lower, self.domain.upper));
        let slope = (self.apply(above) - self.apply(below)) / (above - below);
        Some(self.inner.ln_density(x) - slope.abs().ln())
            .filter(|ln_density| !ln_density.is_nan() || value.is_nan())
            .unwrap_or(f64::NEG_INFINITY)
    }

    fn tail(&self, tail: Tail, value: f64) -> f64 {
        self.inner.tail(self.inner_tail(tail), self.undo(value))
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        self.apply(
            self.inner
                .tail_quantile_unchecked(self.inner_tail(tail), probability),
        )
    }
}
