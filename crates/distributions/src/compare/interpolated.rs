//! A distribution that is compared with many others, and so is asked the same things many times.

use std::array::from_fn;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rand::Rng;

use crate::error::Result;
use crate::numeric::chebyshev::{ORDER, Polynomial, Series};
use crate::numeric::quadrature::{Node, UNIT_RULE};
use crate::tabulated::axis::Opening;
use crate::univariate::search::in_order;
use crate::univariate::{Interval, Tail, Univariate};

/// The error that a piece may have in a logarithm, beside that of rounding.
const TOLERANCE: f64 = 1e-11;

/// On each side of the median there are this many pieces at first, each twice as long as the last.
const DOUBLINGS: usize = 64;

/// A piece that is still rough after so many halvings is left to the distribution itself.
const HALVINGS: u32 = 5;

const MOST_QUANTILES: usize = 40;

/// The same distribution, with a density and tails that cost little however costly its own are.
///
/// Their logarithms are interpolated, to 1e-11, on pieces that are made when they are first needed.
/// Where that fails, as at a kink, the distribution itself answers. Its quantiles and moments are
/// remembered. A narrow peak must show in its [landmarks](Univariate::landmarks). Wrap a distribution in this before it goes into many a [`Difference`](crate::Difference)
/// or [`Ratio`](crate::Ratio), or if it is a mixture of many parts. Clones share the work.
///
/// # Example
/// ```
/// use conjugate_distributions::{Beta, Difference, Interpolated, Univariate};
///
/// let control = Interpolated::new(Beta::new(4.0, 18.0)?);
/// let gain = Difference::new(Interpolated::new(Beta::new(9.0, 15.0)?), control.clone())?;
/// assert!((gain.survival(0.0) - 0.935_665_321_939).abs() < 1e-11);
/// # Ok::<(), conjugate_distributions::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Interpolated {
    shared: Arc<Shared>,
    /// It is added to the value, so that the distances from any origin share one set of pieces.
    shift: f64,
}

type Moments = (Option<f64>, Option<f64>);

#[derive(Debug)]
struct Shared {
    exact: Box<dyn Univariate>,
    opening: Opening,
    /// The position of a value is its distance from the `centre`, once opened, times `inverse_scale`.
    /// That is NaN if nothing is interpolated.
    centre: f64,
    inverse_scale: f64,
    density: Pieces,
    /// The tail on a value's own side of the centre.
    outer_tail: Pieces,
    quantiles: Mutex<Vec<((Tail, f64), f64)>>,
    landmarks: OnceLock<Vec<f64>>,
    moments: OnceLock<Moments>,
    reciprocal_moments: OnceLock<Moments>,
    /// The distribution of the distance from an origin, with that origin.
    mirror: OnceLock<Option<(f64, Interpolated)>>,
}

/// The logarithm of a function of the position.
#[derive(Debug)]
struct Pieces([[OnceLock<Box<Piece>>; DOUBLINGS]; 2]);

#[derive(Debug)]
enum Piece {
    Smooth(Polynomial),
    Halved([OnceLock<Box<Piece>>; 2]),
    Zero,
    Rough,
}

/// A function's logarithm at the Chebyshev points between two positions.
type Sampler<'a> = &'a dyn Fn([f64; ORDER]) -> [f64; ORDER];

impl Pieces {
    fn new() -> Self {
        Self(from_fn(|_| from_fn(|_| OnceLock::new())))
    }

    /// `None` if the position is too far out.
    #[inline(always)]
    fn around(&self, position: f64, sampler: Sampler<'_>) -> Option<&Piece> {
        // A float's exponent says which doubling it is in, and each bit after that says which half.
        let bits = (position.abs() + 1.0).abs().to_bits();
        let mut slot = self.0[usize::from(position >= 0.0)].get((bits >> 52) as usize - 1023)?;
        let mut halvings = 0;
        loop {
            match &**slot.get_or_init(|| Piece::new(position, halvings, sampler)) {
                Piece::Halved(halves) => {
                    halvings += 1;
                    slot = &halves[(bits >> (52 - halvings)) as usize % 2];
                }
                piece => return Some(piece),
            }
        }
    }
}

impl Piece {
    /// `None` where the function is too rough.
    #[inline(always)]
    fn at(&self, position: f64) -> Option<f64> {
        match self {
            Self::Smooth(polynomial) => Some(polynomial.at(position)),
            Self::Zero => Some(f64::NEG_INFINITY),
            Self::Halved(_) | Self::Rough => None,
        }
    }

    /// The one around `position`, after so many `halvings` of its doubling.
    #[cold]
    fn new(position: f64, halvings: u32, sampler: Sampler<'_>) -> Box<Self> {
        let (shift, sign) = (52 - halvings, if position >= 0.0 { 1.0 } else { -1.0 });
        let index = (position.abs() + 1.0).to_bits() >> shift;
        let [near, far] = [index, index + 1].map(|end| sign * (f64::from_bits(end << shift) - 1.0));
        let (low, high) = (near.min(far), near.max(far));
        let values = sampler(Series::points(low, high));
        let series = Series::through(low, high, &values);
        let least = values.iter().fold(f64::MAX, |least, v| least.min(v.abs()));
        Box::new(if series.error() <= TOLERANCE + 1e-14 * least {
            Self::Smooth(series.polynomial())
        } else if !values.iter().any(|value| value.is_finite()) {
            // The function may end between the near end and the first point.
            match sampler([near; ORDER])[0] {
                f64::NEG_INFINITY => Self::Zero,
                _ => Self::Rough,
            }
        } else if halvings < HALVINGS {
            Self::Halved(Default::default())
        } else {
            Self::Rough
        })
    }
}

impl Shared {
    #[inline(always)]
    fn position(&self, x: f64) -> f64 {
        let Interval { lower, upper } = self.opening.0;
        let opened = match lower.is_finite() && upper.is_finite() {
            true => ((x - lower) / (upper - x)).ln(),
            false => self.opening.open(x),
        };
        (opened - self.centre) * self.inverse_scale
    }

    fn opened(&self, position: f64) -> f64 {
        self.centre + position / self.inverse_scale
    }

    /// NaN where rounding would move the value by a noticeable share of its distance from an end.
    fn value(&self, position: f64) -> f64 {
        let (value, Interval { lower, upper }) =
            (self.opening.close(self.opened(position)), self.opening.0);
        let least = (1e-4 * value.abs()).max(1e-280);
        match value - lower > least && upper - value > least {
            true => value,
            false => f64::NAN,
        }
    }

    fn ln_density_at(&self, position: f64) -> Option<f64> {
        self.density_around(position)?.at(position)
    }

    #[inline(always)]
    fn density_around(&self, position: f64) -> Option<&Piece> {
        self.density.around(position, &|positions| {
            let mut heights = positions.map(|position| self.exact.ln_density(self.value(position)));
            if self.has_crowded_landmarks(positions) {
                // No polynomial fits a NaN, so the piece is halved.
                heights[0] = f64::NAN;
            }
            heights
        })
    }

    fn landmarks(&self) -> &[f64] {
        self.landmarks.get_or_init(|| self.exact.landmarks())
    }

    /// Whether a peak could hide between these `positions`, or between them and the ends of their piece.
    fn has_crowded_landmarks(&self, positions: [f64; ORDER]) -> bool {
        let width = positions[ORDER - 1] - positions[0];
        let reach = Interval::new(
            positions[0] - 0.01 * width,
            positions[ORDER - 1] + 0.01 * width,
        );
        let marks = self.landmarks().iter().map(|&x| self.position(x));
        let inside = Vec::from_iter(marks.filter(|&position| reach.contains(position)));
        inside
            .windows(5)
            .any(|five| five[4] - five[0] < 0.03 * width)
    }

    /// The outermost tail is the distribution's own. The density adds the rest, unless it is steep.
    fn ln_outer_tails(&self, positions: [f64; ORDER]) -> [f64; ORDER] {
        let density = |position: f64| {
            let own = || self.exact.ln_density(self.value(position));
            let ln_density = self.ln_density_at(position).unwrap_or_else(own);
            (ln_density + self.opening.ln_slope(self.opened(position))).exp() / self.inverse_scale
        };
        let exact = |tail, position| self.exact.tail(tail, self.value(position));
        let (tail, inward): (_, [usize; ORDER]) = match positions[0] < 0.0 {
            true => (Tail::Lower, from_fn(|step| step)),
            false => (Tail::Upper, from_fn(|step| ORDER - 1 - step)),
        };
        let heights = positions.map(|at| self.ln_density_at(at).unwrap_or(f64::NAN));
        let is_smooth = heights.iter().all(|height| height.is_finite())
            && !self.has_crowded_landmarks(positions);
        let (mut ln_tails, mut mass) = ([0.0; ORDER], 0.0);
        for (step, index) in inward.into_iter().enumerate() {
            let previous = inward[step.saturating_sub(1)];
            let (low, high) = (
                positions[index.min(previous)],
                positions[index.max(previous)],
            );
            let rise =
                (heights[index] - heights[previous]).abs() + (high - low) / self.inverse_scale;
            let between = |weight: fn(&Node) -> f64| {
                let used = UNIT_RULE.iter().filter(|node| weight(node) > 0.0);
                let terms = used.map(|node| weight(node) * density(low + (high - low) * node.x));
                (high - low) * terms.sum::<f64>()
            };
            // A tail that underflows has lost the digits that the next would build on.
            let can_build = step > 0 && is_smooth && mass > 1e-290;
            // Each rule is exact to rounding while the logarithm moves this little.
            mass = match rise {
                ..3.0 if can_build => mass + between(|node| node.gauss),
                ..8.0 if can_build => mass + between(|node| node.kronrod),
                _ => exact(tail, positions[index]),
            };
            ln_tails[index] = mass.ln();
        }
        ln_tails
    }
}

impl Interpolated {
    /// Wraps a value, a box or an `Arc`. A discrete distribution is remembered, but not interpolated.
    pub fn new(exact: impl Univariate + 'static) -> Self {
        Self::boxed(Box::new(exact))
    }

    fn boxed(exact: Box<dyn Univariate>) -> Self {
        let opening = Opening(exact.support());
        let known = [(Tail::Lower, 0.25), (Tail::Lower, 0.5), (Tail::Upper, 0.25)]
            .map(|key| (key, exact.tail_quantile_unchecked(key.0, key.1)));
        let Interval { lower, upper } = opening.resolved();
        let [low, centre, high] = known.map(|(_, x)| opening.open(x).max(lower).min(upper));
        let is_interpolated = !exact.is_discrete() && low < high && (high - low).is_finite();
        let shared = Shared {
            exact,
            opening,
            centre,
            inverse_scale: match is_interpolated {
                true => (high - low).recip(),
                false => f64::NAN,
            },
            density: Pieces::new(),
            outer_tail: Pieces::new(),
            quantiles: Mutex::new(known.to_vec()),
            landmarks: OnceLock::new(),
            moments: OnceLock::new(),
            reciprocal_moments: OnceLock::new(),
            mirror: OnceLock::new(),
        };
        Self {
            shared: Arc::new(shared),
            shift: 0.0,
        }
    }

    fn moments(&self) -> Moments {
        let Shared { exact, moments, .. } = &*self.shared;
        *moments.get_or_init(|| (exact.mean(), exact.variance()))
    }

    fn shifted(&self, interval: Interval) -> Interval {
        Interval::new(interval.lower + self.shift, interval.upper + self.shift)
    }
}

impl Univariate for Interpolated {
    fn support(&self) -> Interval {
        self.shifted(self.shared.opening.0)
    }

    fn is_discrete(&self) -> bool {
        self.shared.exact.is_discrete()
    }

    fn mean(&self) -> Option<f64> {
        Some(self.moments().0? + self.shift)
    }

    fn variance(&self) -> Option<f64> {
        self.moments().1
    }

    fn sd(&self) -> Option<f64> {
        self.shared.exact.sd()
    }

    fn mode(&self) -> Option<f64> {
        Some(self.shared.exact.mode()? + self.shift)
    }

    fn ln_density(&self, x: f64) -> f64 {
        let (shared, x) = (&*self.shared, x - self.shift);
        let interpolated = shared.ln_density_at(shared.position(x));
        interpolated.unwrap_or_else(|| shared.exact.ln_density(x))
    }

    /// Each step waits on the one before, so all the points take one step before any takes the next.
    fn ln_densities(&self, mut points: [f64; 4]) -> [f64; 4] {
        let (shared, mut positions, mut pieces) = (&*self.shared, [0.0; 4], [None; 4]);
        for (position, x) in positions.iter_mut().zip(&mut points) {
            *x -= self.shift;
            *position = shared.position(*x);
        }
        for (piece, position) in pieces.iter_mut().zip(positions) {
            *piece = shared.density_around(position);
        }
        for ((x, piece), position) in points.iter_mut().zip(pieces).zip(positions) {
            let interpolated = piece.and_then(|piece| piece.at(position));
            *x = interpolated.unwrap_or_else(|| shared.exact.ln_density(*x));
        }
        points
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        let (shared, x) = (&*self.shared, x - self.shift);
        let position = shared.position(x);
        let piece = (shared.outer_tail).around(position, &|all| shared.ln_outer_tails(all));
        match piece.and_then(|piece| piece.at(position)).map(f64::exp) {
            Some(outer) if (position < 0.0) == (tail == Tail::Lower) => outer.min(1.0),
            // The centre is off the median where most of the mass is beyond the range of floats.
            Some(outer) if outer < 0.9 => 1.0 - outer,
            _ => shared.exact.tail(tail, x),
        }
    }

    fn tail_quantile_unchecked(&self, tail: Tail, probability: f64) -> f64 {
        let (shared, key) = (&*self.shared, (tail, probability));
        let known = || (shared.quantiles.lock()).unwrap_or_else(PoisonError::into_inner);
        if let Some((_, quantile)) = known().iter().find(|(other, _)| *other == key) {
            return quantile + self.shift;
        }
        let quantile = shared.exact.tail_quantile_unchecked(tail, probability);
        let mut known = known();
        if known.len() < MOST_QUANTILES {
            known.push((key, quantile));
        }
        quantile + self.shift
    }

    fn hdr(&self, level: f64) -> Result<Vec<Interval>> {
        let pieces = self.shared.exact.hdr(level)?.into_iter();
        Ok(pieces.map(|piece| self.shifted(piece)).collect())
    }

    fn sample(&self, rng: &mut dyn Rng) -> f64 {
        self.shared.exact.sample(rng) + self.shift
    }

    fn landmarks(&self) -> Vec<f64> {
        in_order(self.shared.landmarks().iter().map(|x| x + self.shift))
    }

    fn subtracted_from(&self, origin: f64) -> Option<Box<dyn Univariate>> {
        let (shared, origin) = (&*self.shared, origin - self.shift);
        let is_real = shared.opening.0 == Interval::REAL;
        let (own_origin, mirror) = (shared.mirror)
            .get_or_init(|| {
                let own_origin = if is_real { shared.centre } else { 1.0 };
                let mirror = shared.exact.subtracted_from(own_origin)?;
                Some((own_origin, Self::boxed(mirror)))
            })
            .as_ref()?;
        let (shared, shift) = (Arc::clone(&mirror.shared), origin - own_origin);
        (shift == 0.0 || is_real && shift.is_finite())
            .then(|| Box::new(Self { shared, shift }) as _)
    }

    fn reciprocal_moments(&self) -> Moments {
        let shared = &*self.shared;
        match self.shift {
            0.0 => *(shared.reciprocal_moments).get_or_init(|| shared.exact.reciprocal_moments()),
            _ => (None, None),
        }
    }
}
