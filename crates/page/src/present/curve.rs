//! Turns densities into curves, and chooses the window that shows them.

use conjugate_chart::{Axis, Layer, Mark, Point, Role};
use conjugate_distributions::{Interval, Tail, Univariate};
use conjugate_spec::values::Ruler;

use super::scene::{Scene, axis};
use crate::words::say;

pub type Range = (f64, f64);

pub fn evenly((low, high): Range, points: usize) -> impl Iterator<Item = f64> + Clone {
    Ruler { low, high, points }.evenly()
}

/// The smallest range that holds all the finite values, and is not a single point.
pub fn extent(values: impl IntoIterator<Item = f64>) -> Range {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let (low, high) = finite.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| {
        (low.min(value), high.max(value))
    });
    match high - low {
        width if width > 1e-13 * low.abs() => (low, high),
        0.0.. if low != 0.0 => (low - 0.05 * low.abs(), high + 0.05 * low.abs()),
        _ => (-1.0, 1.0),
    }
}

pub fn union(ranges: impl IntoIterator<Item = Range>) -> Range {
    extent(ranges.into_iter().flat_map(|(low, high)| [low, high]))
}

pub fn padded((low, high): Range, share: f64) -> Range {
    (low - share * (high - low), high + share * (high - low))
}

/// The same on an axis that may be logarithmic.
pub fn padded_on(is_logarithmic: bool, (low, high): Range, share: f64) -> Range {
    if !is_logarithmic || low <= 0.0 {
        return padded((low, high), share);
    }
    let (low, high) = padded((low.ln(), high.ln()), share);
    (low.exp(), high.exp())
}

/// Where nearly all of a distribution lies, without following a heavy tail far.
pub fn bulk(distribution: &dyn Univariate) -> Range {
    let ends = |tail_mass| {
        [Tail::Lower, Tail::Upper].map(|tail| distribution.tail_quantile_unchecked(tail, tail_mass))
    };
    let ([low, high], [inner_low, inner_high]) = (ends(5e-4), ends(0.1));
    let reach = 1.5 * (inner_high - inner_low);
    extent([low.max(inner_low - reach), high.min(inner_high + reach)])
}

/// `range` with some air, kept inside `support`, and taken up to an end of it that is near.
pub fn framed(range: Range, support: Interval) -> Range {
    let ((low, high), (near_low, near_high)) = (padded(range, 0.04), padded(range, 0.15));
    extent([
        if support.lower >= near_low {
            support.lower
        } else {
            low
        },
        if support.upper <= near_high {
            support.upper
        } else {
            high
        },
    ])
}

/// Points on `function`, closer together where it bends. No narrow peak lies between two `landmarks`.
pub fn trace(function: impl Fn(f64) -> f64, range: Range, landmarks: &[f64]) -> Vec<Point> {
    const HALVINGS: usize = 6;
    let mut xs: Vec<f64> = evenly(range, 33)
        .chain(
            landmarks
                .iter()
                .copied()
                .filter(|x| (range.0..range.1).contains(x)),
        )
        .collect();
    xs.sort_by(f64::total_cmp);
    xs.dedup();
    let mut points: Vec<Point> = xs.into_iter().map(|x| (x, function(x))).collect();
    let tolerance = 1e-3 * height(&points);

    let mut is_settled = vec![false; points.len()];
    for _ in 0..HALVINGS {
        let (mut finer, mut settled) = (vec![points[0]], Vec::new());
        for (pair, &was_settled) in points.windows(2).zip(&is_settled) {
            let x = f64::midpoint(pair[0].0, pair[1].0);
            let middle = (!was_settled)
                .then(|| (x, function(x)))
                .filter(|(_, y)| (y - f64::midpoint(pair[0].1, pair[1].1)).abs() > tolerance);
            settled.extend(if middle.is_some() {
                [false; 2].as_slice()
            } else {
                &[true]
            });
            finer.extend(middle.into_iter().chain([pair[1]]));
        }
        (points, is_settled) = (finer, settled);
    }
    points
}

/// The height that a curve needs. Near an infinite edge there is no highest point, so that part runs off the top.
pub fn height(points: &[Point]) -> f64 {
    let (Some(first), Some(last)) = (points.first(), points.last()) else {
        return 0.0;
    };
    let margin = |end: &Point| {
        if end.1.is_finite() {
            0.0
        } else {
            0.015 * (last.0 - first.0)
        }
    };
    let clear = points.iter().filter(|(x, y)| {
        y.is_finite() && *x >= first.0 + margin(first) && *x <= last.0 - margin(last)
    });
    clear.map(|(_, y)| *y).fold(0.0, f64::max)
}

/// A life of unknown shape has a pole at zero with next to no mass, and its curve starts past that.
pub fn density(distribution: &dyn Univariate, range: Range) -> Vec<Point> {
    const SPECK: f64 = 1e-3;
    let landmarks = distribution.landmarks();
    let from = |start: f64| trace(|x| distribution.density(x), (start, range.1), &landmarks);
    let points = from(range.0);
    let highest = (0..points.len()).max_by(|&a, &b| points[a].1.total_cmp(&points[b].1));
    let mut after = points[highest.unwrap_or(0)..].windows(2);
    let valley = after.find(|pair| pair[1].1 > pair[0].1);
    match valley.filter(|_| range.0 <= distribution.support().lower) {
        Some(pair) if distribution.cdf(pair[0].0) < SPECK => from(pair[0].0),
        _ => points,
    }
}

/// Where a density has a local maximum within `between`.
pub fn peaks(distribution: &dyn Univariate, between: Interval) -> Vec<f64> {
    let points = density(distribution, extent([between.lower, between.upper]));
    // A flat density has only rounding to show.
    let tops = points
        .windows(3)
        .filter(|near| near[1].1 >= near[0].1 && near[1].1 > near[2].1 * (1.0 + 1e-9));
    let summit = |near: &[Point]| {
        evenly((near[0].0, near[2].0), 1001).max_by(|a, b| {
            distribution
                .density(*a)
                .total_cmp(&distribution.density(*b))
        })
    };
    match Vec::from_iter(tops).as_slice() {
        [only] => vec![only[1].0],
        several => several.iter().filter_map(|near| summit(near)).collect(),
    }
}

/// The area under a density between two values.
pub fn area(
    distribution: &dyn Univariate,
    role: Role,
    between: Interval,
    range: Range,
) -> Option<Layer> {
    let part = (between.lower.max(range.0), between.upper.min(range.1));
    let edge = (part.0 < part.1).then(|| density(distribution, part))?;
    Some(layer(
        role,
        None,
        Mark::Band(edge.into_iter().map(|(x, y)| (x, 0.0, y)).collect()),
    ))
}

pub fn layer(role: Role, label: impl Into<Option<String>>, mark: Mark) -> Layer {
    Layer {
        role,
        label: label.into(),
        mark,
    }
}

/// An axis from zero to a little above `top`.
pub fn from_zero(label: String, top: f64) -> Axis {
    axis(
        label,
        (
            0.0,
            if top > 0.0 && top.is_finite() {
                1.12 * top
            } else {
                1.0
            },
        ),
    )
}

pub fn density_axis(scene: &Scene<'_>, top: f64) -> Axis {
    from_zero(say!(scene.words, "density"), top)
}

#[cfg(test)]
mod tests {
    use conjugate_distributions::{Beta, Normal};

    use super::*;

    #[test]
    fn a_sharp_peak_in_a_wide_window_keeps_its_height_and_area() {
        let points = density(&Normal::new(3.3, 1e-4).unwrap(), (0.0, 100.0));
        let area: f64 = points
            .windows(2)
            .map(|pair| (pair[1].0 - pair[0].0) * f64::midpoint(pair[0].1, pair[1].1))
            .sum();
        assert!(
            (area - 1.0).abs() < 0.01 && points.len() < 300,
            "{area} from {} points",
            points.len()
        );
        assert!((height(&points) * 1e-4 * std::f64::consts::TAU.sqrt() - 1.0).abs() < 1e-9);
    }

    #[test]
    fn an_infinite_edge_does_not_set_the_height() {
        let top = height(&density(&Beta::new(0.5, 0.5).unwrap(), (0.0, 1.0)));
        assert!((1.0..3.0).contains(&top), "{top}");
    }
}
