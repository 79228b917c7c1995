//! Calibration in reverse: from a measured y to the x behind it.

use std::sync::OnceLock;

use conjugate_distributions::{Interval, Normal, Tail, Univariate};

use super::{Average, Member, Point};
use crate::error::{Result, finite};
use crate::marginal::reach;
use crate::posterior::Posterior;

/// Beyond the data, each point of a search is this many times as far out as the last.
const GROWTH: f64 = 1.02;

/// The x that explains a measured y. Made by [`Posterior::invert`] or [`Calibration::invert`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inversion {
    /// The solution nearest the middle of the data; `None` if the curve never reaches y.
    pub estimate: Option<f64>,
    /// The piece of `region` around the estimate or, without one, nearest the middle of the data.
    /// `None` if there is no such piece or it is unbounded: the curve is too flat or too uncertain.
    pub interval: Option<Interval>,
    /// Every x at which the fitted curve equals y, in order.
    pub solutions: Vec<f64>,
    /// Every x whose predictive interval holds y, as intervals in order. An end may be infinite.
    pub region: Vec<Interval>,
}

impl Posterior {
    /// The x behind a measured `y`: all x whose predictive interval at `level` holds it.
    ///
    /// For a line under the reference prior this is Fieller's interval, whose coverage is exact. It
    /// needs no prior on x. A Fourier basis is searched over one period, and any other as far as 10¹²
    /// times the data's range. For many values of y, for replicates or for noise that depends on x,
    /// see [`Calibration`].
    ///
    /// ```
    /// use conjugate_blr::{Basis, Prior, Summary};
    ///
    /// let (x, y) = ([0.0, 1.0, 2.0, 3.0, 4.0], [1.1, 1.9, 3.2, 3.9, 5.1]);
    /// let posterior = Summary::from_data(Basis::polynomial(1)?, &x, &y)?.posterior(&Prior::reference())?;
    /// let unknown = posterior.invert(3.54, 0.95)?;
    /// assert!((unknown.estimate.unwrap() - 2.5).abs() < 1e-12);
    /// assert!(unknown.interval.unwrap().width() < 1.2);
    /// # Ok::<(), conjugate_blr::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless the basis has exactly one input, `y` is finite and 0 < `level` < 1.
    pub fn invert(&self, y: f64, level: f64) -> Result<Inversion> {
        Average::from(self.clone()).calibration(level)?.invert(y)
    }

    /// The data's middle and half range, and points that are dense across it and thin out beyond.
    ///
    /// From ten ranges out, each distance is `far_growth` times the last.
    fn search_points(&self, far_growth: f64) -> (f64, f64, Vec<f64>) {
        let axis = self.basis.axes()[0];
        let (low, high) = match self.ranges[0] {
            (low, high) if low < high && !self.basis.is_periodic() => (low, high),
            _ => (axis.center, axis.center + axis.scale),
        };
        let steps = 512.max(16 * self.basis.degree());
        let step = (high - low) / steps as f64;
        let mut points: Vec<f64> = (0..=steps).map(|i| low + step * i as f64).collect();
        if !self.basis.is_periodic() {
            let next =
                |&ranges: &f64| Some(ranges * if ranges < 10.0 { GROWTH } else { far_growth });
            let distances = std::iter::successors(Some(1.0 / steps as f64), next)
                .take_while(|&ranges| ranges < 1e12)
                .map(|ranges| ranges * (high - low));
            points.extend(distances.flat_map(|distance| [low - distance, high + distance]));
            points.sort_by(f64::total_cmp);
        }
        (low.midpoint(high), (high - low) / 2.0, points)
    }
}

/// A curve of one input, ready to be read in reverse. Made by [`Average::calibration`].
///
/// ```
/// use conjugate_blr::{Average, Basis, Prior, Summary};
///
/// let (x, y) = ([0.0, 1.0, 2.0, 3.0, 4.0], [1.1, 1.9, 3.2, 3.9, 5.1]);
/// let posterior = Summary::from_data(Basis::polynomial(1)?, &x, &y)?.posterior(&Prior::reference())?;
/// let calibration = Average::from(posterior).with_replicates(3.0)?.calibration(0.95)?;
/// assert!(calibration.invert(3.54)?.interval.unwrap().width() < 0.8);
/// assert!(calibration.limits().unwrap().decision.unwrap() < 0.4);
/// # Ok::<(), conjugate_blr::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Calibration {
    average: Average,
    level: f64,
    /// How many scales each member's predictive interval reaches.
    reach: f64,
    /// The middle of the data.
    middle: f64,
    /// In order of x, and close enough that the curve does not turn between neighbours.
    stations: Vec<Station>,
}

/// The least x that a [`Calibration`] tells from a blank, whose x is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// The reading that a blank stays short of, with the level's probability.
    pub reading: f64,
    /// The x at which the curve reaches that reading; `None` if it never does.
    pub decision: Option<f64>,
    /// The least x whose reading passes it with the level's probability; `None` if there is none.
    pub detection: Option<f64>,
}

/// The prediction at one x.
#[derive(Clone, Debug)]
struct Station {
    x: f64,
    mean: f64,
    /// What all of the members' intervals hold, and the span of them all. The average's interval lies
    /// between the two, and is seldom needed.
    inner: Interval,
    outer: Interval,
    interval: OnceLock<Option<Interval>>,
    /// Set once a reading has fallen between the two.
    was_asked: OnceLock<()>,
}

impl Average {
    /// Prepares to read x from y, with intervals and limits at `level`.
    ///
    /// # Errors
    /// Unless the basis has exactly one input, and 0 < `level` < 1.
    pub fn calibration(self, level: f64) -> Result<Calibration> {
        self.check_one_input("inverting")?;
        let first = &self.members.components()[0].posterior;
        // Each point costs a pass over the members, and far out a curve changes only over powers of ten.
        let far_growth = if self.members.weights().len() > 1 {
            1.25
        } else {
            GROWTH
        };
        let (middle, half_range, points) = first.search_points(far_growth);
        let mut calibration = Calibration {
            reach: reach(first.dof(), level)?,
            average: self,
            level,
            middle,
            stations: Vec::new(),
        };
        let mut stations: Vec<_> = points
            .iter()
            .filter_map(|&x| calibration.station(x))
            .collect();

        // Two solutions may fall between neighbouring points, but the curve then turns between them.
        let nudge = |x: f64| 1e-6 * (half_range + (x - middle).abs());
        let rise = |x: f64| calibration.mean(x + nudge(x)) - calibration.mean(x - nudge(x));
        let turns = crossings(stations.iter().map(|at| (at.x, rise(at.x) > 0.0)), rise);
        stations.extend(turns.into_iter().filter_map(|x| calibration.station(x)));
        stations.sort_by(|a, b| a.x.total_cmp(&b.x));
        calibration.stations = stations;
        Ok(calibration)
    }
}

impl Calibration {
    /// The x behind a measured `y`: all x whose predictive interval holds it, as in
    /// [`Posterior::invert`].
    ///
    /// # Errors
    /// Unless `y` is finite.
    pub fn invert(&self, y: f64) -> Result<Inversion> {
        let (y, basis) = (finite("y", y)?, self.average.basis());
        let above = self.stations.iter().map(|at| (at.x, at.mean > y));
        let solutions = crossings(above, |x| self.mean(x) - y);

        // A narrow piece of the region may fall between two stations, but it holds a solution.
        let mut marks: Vec<_> = self
            .stations
            .iter()
            .map(|at| (at.x, self.explains(at, y)))
            .collect();
        for &x in &solutions {
            let before = marks.partition_point(|mark| mark.0 < x);
            marks.splice(
                before..marks.partition_point(|mark| mark.0 <= x),
                [(x, true)],
            );
        }
        let inside = |x: f64| self.margin(x, y);
        let open = |end: Option<&(f64, bool)>, infinity: f64| end?.1.then_some(infinity);
        let edges: Vec<f64> = (open(marks.first(), f64::NEG_INFINITY).into_iter())
            .chain(crossings(marks.iter().copied(), inside))
            .chain(open(marks.last(), f64::INFINITY))
            .collect();
        let mut region: Vec<Interval> = edges
            .chunks_exact(2)
            .map(|ends| Interval::new(ends[0], ends[1]))
            .collect();
        if basis.is_periodic() && region != [Interval::REAL] {
            // A piece that reaches an end of the period continues from the other end.
            let period = basis.axes()[0].scale;
            if let [first, .., last] = &mut region[..]
                && first.lower.is_infinite()
                && last.upper.is_infinite()
            {
                (first.lower, last.upper) = (last.lower - period, first.upper + period);
            }
        }

        let distance = |x: f64| (x - self.middle).abs();
        let estimate = solutions
            .iter()
            .copied()
            .min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        let gap = |piece: &&Interval| distance(self.middle.clamp(piece.lower, piece.upper));
        let piece = match estimate {
            Some(x) => region.iter().find(|piece| piece.contains(x)),
            None => region.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))),
        };
        let interval = piece.copied().filter(|piece| piece.width().is_finite());
        Ok(Inversion {
            estimate,
            interval,
            solutions,
            region,
        })
    }

    /// The decision and detection limits, each with an error rate of 1 − level.
    ///
    /// `None` unless the curve only rises or only falls from 0 to the data's highest x, and the level
    /// is above ½.
    pub fn limits(&self) -> Option<Limits> {
        let (_, highest) = self.average.members.components()[0].posterior.ranges[0];
        let positive = self.stations.iter().filter(|at| at.x > 1e-9 * highest);
        let blank = self.station(0.0)?;
        let path: Vec<&Station> = [&blank].into_iter().chain(positive).collect();
        let measured = &path[..path.partition_point(|at| at.x <= highest)];
        let rise = measured.last()?.mean - path[0].mean;
        let sign = rise.signum();
        let turns_back = |[a, b]: &[&Station; 2]| sign * (a.mean - b.mean) > 1e-12 * rise.abs();
        if rise == 0.0 || self.level <= 0.5 || measured.array_windows().any(turns_back) {
            return None;
        }

        let past = if rise > 0.0 { Tail::Upper } else { Tail::Lower };
        let blank = self.average.predictive(&[0.0]).ok()?;
        let reading = blank.tail_quantile(past, 1.0 - self.level).ok()?;
        let first = |margin: &dyn Fn(f64) -> f64| {
            let [no, yes] = path
                .array_windows()
                .find(|[_, next]| margin(next.x) >= 0.0)?;
            Some(edge(yes.x, no.x, margin))
        };
        let passes = |x: f64| self.tail(x, past, reading) - self.level;
        Some(Limits {
            reading,
            decision: first(&|x| sign * (self.mean(x) - reading)),
            detection: first(&passes),
        })
    }

    /// NaN where the curve overflows.
    fn mean(&self, x: f64) -> f64 {
        let (mut point, mut mean) = (Point::new(&[x]), 0.0);
        for (weight, Member { posterior, .. }) in self.average.members.iter() {
            let row = point.features(posterior);
            mean += weight * row.map_or(f64::NAN, |row| posterior.value(row, &posterior.center));
        }
        if mean.is_finite() { mean } else { f64::NAN }
    }

    /// How far `y` is inside the predictive interval at `x`, on a scale that is nearly linear in x.
    fn margin(&self, x: f64, y: f64) -> f64 {
        let (average, mut point) = (&self.average, Point::new(&[x]));
        if let [only] = average.members.components() {
            let found = average.locate(only, &mut point);
            return found.map_or(f64::NAN, |(centre, scale)| {
                self.reach * scale - (y - centre).abs()
            });
        }
        let tail = if y > self.mean(x) {
            Tail::Upper
        } else {
            Tail::Lower
        };
        let beyond = self.tail(x, tail, y);
        (beyond.min(1.0 - beyond) / (0.5 - 0.5 * self.level)).ln()
    }

    /// The probability that a reading at `x` is in this `tail` from `y`.
    fn tail(&self, x: f64, tail: Tail, y: f64) -> f64 {
        let (average, mut point) = (&self.average, Point::new(&[x]));
        let normal = Normal::new(0.0, 1.0).expect("0 and 1 are valid");
        let mut beyond = 0.0;
        for (weight, member) in average.members.iter() {
            let Ok((centre, scale)) = average.locate(member, &mut point) else {
                return f64::NAN;
            };
            let score = (y - centre) / scale.max(f64::MIN_POSITIVE);
            beyond += weight
                * match average.standard.with_dof(member.posterior.dof()) {
                    Some(standard) => standard.tail(tail, score),
                    None => normal.tail(tail, score),
                };
        }
        beyond
    }

    fn station(&self, x: f64) -> Option<Station> {
        let empty = Interval::new(f64::INFINITY, f64::NEG_INFINITY);
        let mut at = Station {
            x,
            mean: 0.0,
            inner: Interval::REAL,
            outer: empty,
            interval: OnceLock::new(),
            was_asked: OnceLock::new(),
        };
        let mut point = Point::new(&[x]);
        for (weight, member) in self.average.members.iter() {
            let (centre, scale) = self.average.locate(member, &mut point).ok()?;
            let half = self.reach * scale;
            let (low, high) = (centre - half, centre + half);
            at.mean += weight * centre;
            at.inner = Interval::new(at.inner.lower.max(low), at.inner.upper.min(high));
            at.outer = Interval::new(at.outer.lower.min(low), at.outer.upper.max(high));
        }
        (at.mean + at.outer.width()).is_finite().then_some(at)
    }

    /// Whether the predictive interval at a station holds `y`.
    fn explains(&self, at: &Station, y: f64) -> bool {
        let interval = || {
            self.average
                .predictive(&[at.x])
                .ok()?
                .interval(self.level)
                .ok()
        };
        if at.inner.contains(y) || !at.outer.contains(y) {
            return at.inner.contains(y);
        }
        // The interval serves every reading, but it takes ten times as long as the test of one.
        if at.was_asked.set(()).is_ok() {
            return self.margin(at.x, y) >= 0.0;
        }
        at.interval
            .get_or_init(interval)
            .is_some_and(|own| own.contains(y))
    }
}

/// Where a `margin` changes sign between neighbouring marks of whether it is positive.
fn crossings(marks: impl Iterator<Item = (f64, bool)>, margin: impl Fn(f64) -> f64) -> Vec<f64> {
    let marks: Vec<(f64, bool)> = marks.collect();
    let crossing = |pair: &[(f64, bool)]| match *pair {
        [(yes, true), (no, false)] | [(no, false), (yes, true)] => Some(edge(yes, no, &margin)),
        _ => None,
    };
    marks.windows(2).filter_map(crossing).collect()
}

/// The last point on the way from `yes` to `no` at which `margin` is not negative.
///
/// The method is Anderson and Björck's false position, with a bisection wherever that stalls.
fn edge(yes: f64, no: f64, margin: &dyn Fn(f64) -> f64) -> f64 {
    const MOST_STEPS: u32 = 200;
    /// A bracket that has shrunk this much is as narrow as rounding in the margin lets it be.
    const NARROWEST: f64 = 1e-13;
    let mut ends = [yes, no].map(|x| (x, margin(x)));
    let (first_width, mut last_moved) = ((no - yes).abs(), None);
    let mut checkpoint = first_width;
    for step in 1..=MOST_STEPS {
        let [(yes, above), (no, below)] = ends;
        let (width, middle) = ((no - yes).abs(), yes.midpoint(no));
        let least = NARROWEST * first_width.min(middle.abs());
        if middle == yes || middle == no || width <= least {
            break;
        }
        let has_stalled = step % 4 == 0 && width > 0.5 * std::mem::replace(&mut checkpoint, width);
        let is_bracket = above >= 0.0 && below < 0.0 && (above - below).is_finite();
        let guess = yes + (no - yes) * (above / (above - below));
        let (low, high) = (yes.min(no) + 0.5 * least, yes.max(no) - 0.5 * least);
        let x = match is_bracket && !has_stalled {
            true => guess
                .max(low.max(yes.min(no).next_up()))
                .min(high.min(yes.max(no).next_down())),
            false => middle,
        };
        let found = margin(x);
        let moved = usize::from(found.is_nan() || found < 0.0);
        if last_moved.replace(moved) == Some(moved) {
            let damping = 1.0 - found / ends[moved].1;
            ends[1 - moved].1 *= if damping > 0.0 { damping } else { 0.5 };
        }
        ends[moved] = (x, found);
    }
    ends[0].0
}
