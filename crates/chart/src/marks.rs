//! Turns each mark into clipped shapes in pixels.

use std::collections::HashSet;

use crate::axes::Axes;
use crate::chart::{Mark, Marker, Point};
use crate::contours;
use crate::geometry::{Pixel, Rect, clip_line, clip_polygon, is_number};
use crate::ink::Ink;
use crate::size::Size;

/// Markers go into paths of this many, so that frames which only add points share the earlier paths.
const MARKERS_PER_PATH: usize = 100;

/// How a layer of points is drawn, the same in every frame.
#[derive(Debug, Clone, Copy)]
pub struct Scatter {
    radius: f64,
    /// Of the points in a square with this side, only the first is drawn.
    cell: f64,
}

impl Scatter {
    /// `marks` is one layer's mark in each frame.
    pub fn new<'a>(marks: impl Iterator<Item = &'a Mark>, axes: &Axes, size: Size) -> Self {
        let clouds = marks.filter_map(|mark| match mark {
            Mark::Points(points, marker) => Some((points.as_slice(), *marker)),
            _ => None,
        });
        let clouds = Vec::from_iter(clouds);
        let (largest, marker) = clouds
            .iter()
            .copied()
            .max_by_key(|(points, _)| points.len())
            .unwrap_or((&[], Marker::Dot));
        let radius = match largest.len() {
            0..=3 => 4.2,
            4..=60 => 3.1,
            61..=300 => 2.4,
            301..=1500 => 1.8,
            _ => 1.5,
        };
        // Dots take the fewest bytes, and frames that do not share their points multiply them.
        let mut budget =
            size.width * size.plot_height / if marker == Marker::Dot { 60.0 } else { 300.0 };
        if !clouds.iter().all(|(points, _)| largest.starts_with(points)) {
            budget /= (clouds.len() as f64 / 3.0).max(1.0);
        }
        let mut scatter = Self {
            radius: radius * size.marker_scale,
            cell: 0.5,
        };
        while scatter.thin(largest, axes).len() as f64 > budget.max(150.0) {
            scatter.cell *= 1.25;
        }
        scatter
    }

    /// Keeps every outlier and the outline of the cloud. Points past the y range end just outside it.
    fn thin(&self, points: &[Point], axes: &Axes) -> Vec<Pixel> {
        let plot = axes.plot.grown(SLACK);
        let mut taken = HashSet::new();
        let placed = points.iter().map(|&point| axes.place(point));
        placed
            .filter(|&(x, y)| plot.contains((x, plot.top)) && !y.is_nan())
            .map(|(x, y)| (x, y.clamp(plot.top - 1.0, plot.bottom + 1.0)))
            .filter(|&(x, y)| {
                taken.insert((
                    (x / self.cell) as i32,
                    (y / self.cell) as i32,
                    plot.contains((x, y)),
                ))
            })
            .collect()
    }
}

/// A value that rounding puts this far outside the plot is still on its edge.
const SLACK: f64 = 0.01;

pub fn shapes(mark: &Mark, axes: &Axes, scatter: Scatter, size: Size) -> Vec<Ink> {
    let plot = axes.plot.grown(SLACK);
    let line = |points: &[Pixel]| Ink::Lines("line", clip_line(points, &plot));
    match mark {
        Mark::Line(points) => {
            let placed = Vec::from_iter(points.iter().map(|&point| axes.place(point)));
            let poles = points
                .iter()
                .zip(&placed)
                .filter(|(point, _)| point.1 == f64::INFINITY);
            vec![line(&placed), arrows(poles.map(|(_, &pixel)| pixel), &plot)]
        }
        Mark::Band(slices) => vec![Ink::Areas("area", band(slices, axes, &plot))],
        Mark::Points(points, marker) => {
            let (inside, outside): (Vec<_>, Vec<_>) = scatter
                .thin(points, axes)
                .into_iter()
                .partition(|&pixel| plot.contains(pixel));
            let paths = inside.chunks(MARKERS_PER_PATH).map(|centers| Ink::Markers {
                marker: *marker,
                radius: scatter.radius,
                centers: centers.to_vec(),
            });
            paths.chain([arrows(outside.into_iter(), &plot)]).collect()
        }
        Mark::Bars { tops, width } => bars(tops, *width, axes, &plot),
        Mark::Rows(rows) => intervals(rows, axes, &plot, size),
        Mark::Vertical(x) => vec![line(
            &[plot.top, plot.bottom].map(|y| (axes.x.place(*x), y)),
        )],
        Mark::Horizontal(y) => vec![line(
            &[plot.left, plot.right].map(|x| (x, axes.y.place(*y))),
        )],
        Mark::Shade(ranges) => {
            let strip = |&(from, to): &(f64, f64)| {
                block(
                    (axes.x.place(from), plot.top),
                    (axes.x.place(to), plot.bottom),
                    &plot,
                )
            };
            vec![Ink::Areas(
                "shade",
                ranges.iter().filter_map(strip).collect(),
            )]
        }
        Mark::Contours {
            xs,
            ys,
            values,
            levels,
        } => {
            let xs = Vec::from_iter(xs.iter().map(|&x| axes.x.place(x)));
            let ys = Vec::from_iter(ys.iter().map(|&y| axes.y.place(y)));
            levels
                .iter()
                .flat_map(|(level, _)| {
                    contour(&contours::outlines(&xs, &ys, values, *level), &plot)
                })
                .collect()
        }
        Mark::Note(_) => Vec::new(),
    }
}

/// An arrowhead at the edge for each point that is above or below the plot.
fn arrows(points: impl Iterator<Item = Pixel>, plot: &Rect) -> Ink {
    let mut taken = HashSet::new();
    let beyond =
        points.filter(|&(x, y)| plot.contains((x, plot.top)) && (y < plot.top || y > plot.bottom));
    let tips = beyond.map(|(x, y)| ((x, y.clamp(plot.top, plot.bottom)), y < plot.top));
    Ink::Arrows(
        tips.filter(|&((x, _), up)| taken.insert(((x / 3.0) as i32, up)))
            .collect(),
    )
}

fn block(corner: Pixel, opposite: Pixel, plot: &Rect) -> Option<Vec<Pixel>> {
    let clipped = (is_number(corner) && is_number(opposite))
        .then(|| clip_polygon(Rect::new(corner, opposite).corners().to_vec(), plot));
    clipped.filter(|corners| corners.len() > 2)
}

fn band(slices: &[(f64, f64, f64)], axes: &Axes, plot: &Rect) -> Vec<Vec<Pixel>> {
    slices
        .split(|(x, low, high)| x.is_nan() || low.is_nan() || high.is_nan())
        .map(|run| {
            let upper = run.iter().map(|&(x, _, high)| (x, high));
            let lower = run.iter().rev().map(|&(x, low, _)| (x, low));
            clip_polygon(
                upper.chain(lower).map(|point| axes.place(point)).collect(),
                plot,
            )
        })
        .filter(|corners| corners.len() > 2)
        .collect()
}

fn bars(tops: &[Point], width: f64, axes: &Axes, plot: &Rect) -> Vec<Ink> {
    let base = axes.y.place(0.0);
    let mut spans: Vec<(f64, Pixel)> = Vec::new();
    for &(x, y) in tops {
        let (left, (right, top)) = (
            axes.x.place(x - width / 2.0),
            axes.place((x + width / 2.0, y)),
        );
        match spans.last_mut() {
            // Neighbours thinner than a pixel merge into the tallest of them.
            Some((start, end)) if (0.0..1.0).contains(&(right - *start)) => {
                *end = (
                    right,
                    if (top - base).abs() > (end.1 - base).abs() {
                        top
                    } else {
                        end.1
                    },
                );
            }
            _ => spans.push((left, (right, top))),
        }
    }
    let blocks = spans
        .iter()
        .filter_map(|&(left, end)| block((left, base), end, plot));
    vec![
        Ink::Areas("bar", blocks.collect()),
        arrows(tops.iter().map(|&top| axes.place(top)), plot),
    ]
}

/// An end that lies outside the plot has no cap.
fn intervals(rows: &[(f64, f64, f64, f64)], axes: &Axes, plot: &Rect, size: Size) -> Vec<Ink> {
    let spacing = plot.height() / rows.len().max(1) as f64;
    let reach = (spacing / 4.0).clamp(2.3, 3.6) * size.marker_scale;
    let (mut lines, mut centers) = (Vec::new(), Vec::new());
    for &(y, low, estimate, high) in rows {
        let [low, estimate, high] = [low, estimate, high].map(|x| axes.place((x, y)));
        lines.extend(clip_line(&[low, high], plot));
        let capped = [low, high].into_iter().filter(|&end| plot.contains(end));
        lines.extend(capped.map(|(x, y)| vec![(x, y - reach), (x, y + reach)]));
        centers.extend(plot.contains(estimate).then_some(estimate));
    }
    vec![
        Ink::Lines("whisker", lines),
        Ink::Markers {
            marker: Marker::Dot,
            radius: reach,
            centers,
        },
    ]
}

/// One level's area, then its line. The areas are translucent, so they darken as they pile up.
fn contour(rings: &[Vec<contours::Vertex>], plot: &Rect) -> [Ink; 2] {
    let areas = rings
        .iter()
        .map(|ring| clip_polygon(contours::boundary(ring), plot));
    let lines = rings.iter().flat_map(|ring| {
        let closed = ring.iter().chain(ring.first());
        let broken = closed.map(|vertex| {
            if vertex.on_rim {
                (f64::NAN, f64::NAN)
            } else {
                vertex.at
            }
        });
        clip_line(&Vec::from_iter(broken), plot)
    });
    [
        Ink::Areas("level", areas.filter(|corners| corners.len() > 2).collect()),
        Ink::Lines("isoline", lines.collect()),
    ]
}
