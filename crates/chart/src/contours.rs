//! The outline of the region where a surface reaches a level, by marching squares.

use std::collections::BTreeMap;

use crate::geometry::{Pixel, between, distance, simplify};

/// A corner of an outline.
#[derive(Debug, Clone, Copy)]
pub struct Vertex {
    pub at: Pixel,
    /// The surface ends here, and does not cross the level.
    pub on_rim: bool,
}

/// `(row, column)`, counted from a border of missing values that closes every outline.
type Node = (usize, usize);

/// Closed rings, to be filled by the even–odd rule. `xs` and `ys` are in pixels.
pub fn outlines(xs: &[f64], ys: &[f64], values: &[Vec<f64>], level: f64) -> Vec<Vec<Vertex>> {
    let value = |(row, column): Node| {
        let (row, column) = (row.wrapping_sub(1), column.wrapping_sub(1));
        let placed = !ys.get(row)?.is_nan() && !xs.get(column)?.is_nan();
        values
            .get(row)?
            .get(column)
            .copied()
            .filter(|value| placed && !value.is_nan())
    };
    let reached: Vec<Vec<bool>> = (0..ys.len() + 2)
        .map(|row| {
            (0..xs.len() + 2)
                .map(|column| value((row, column)).is_some_and(|value| value >= level))
                .collect()
        })
        .collect();
    let mut next = links(&reached);
    let place = |(row, column): Node| (xs[column - 1], ys[row - 1]);
    let vertex = |(inner, outer): Edge| match value(inner).zip(value(outer)) {
        Some((high, low)) => {
            let fraction =
                Some((high - level) / (high - low)).filter(|fraction| !fraction.is_nan());
            Vertex {
                at: between(place(inner), place(outer), fraction.unwrap_or(1.0)),
                on_rim: false,
            }
        }
        None => Vertex {
            at: place(inner),
            on_rim: true,
        },
    };
    let mut rings = Vec::new();
    while let Some((start, mut edge)) = next.pop_first() {
        let mut ring = vec![vertex(start)];
        while let Some(following) = next.remove(&edge) {
            ring.push(vertex(edge));
            edge = following;
        }
        rings.push(ring);
    }
    rings
}

/// The corners of a ring. A slanting rim would be a staircase of cells, and is straightened.
pub fn boundary(ring: &[Vertex]) -> Vec<Pixel> {
    let runs = ring.chunk_by(|a, b| a.on_rim == b.on_rim).flat_map(|run| {
        let points = Vec::from_iter(run.iter().map(|vertex| vertex.at));
        let steps = points
            .windows(2)
            .map(|pair| distance(pair[0], pair[1]))
            .filter(|&step| step > 0.0);
        let cell = steps.reduce(f64::min).filter(|_| run[0].on_rim);
        simplify(&points, cell.map_or(0.0, |cell| cell.min(6.0)))
    });
    runs.collect()
}

/// A side of a cell that the outline crosses: the node inside the region, then the one outside.
type Edge = (Node, Node);

/// For each crossed edge, the next one along the outline.
fn links(reached: &[Vec<bool>]) -> BTreeMap<Edge, Edge> {
    let mut next = BTreeMap::new();
    for row in 0..reached.len() - 1 {
        for column in 0..reached[row].len() - 1 {
            let corners = [
                (row, column),
                (row, column + 1),
                (row + 1, column + 1),
                (row + 1, column),
            ];
            let inside = corners.map(|(row, column)| reached[row][column]);
            // Going round the cell, each way into the region pairs with the next way out.
            for first in (0..4).filter(|&corner| inside[corner] && !inside[(corner + 3) % 4]) {
                let last = (first..first + 3)
                    .find(|corner| !inside[(corner + 1) % 4])
                    .unwrap_or(first);
                next.insert(
                    (corners[first], corners[(first + 3) % 4]),
                    (corners[last % 4], corners[(last + 1) % 4]),
                );
            }
        }
    }
    next
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ridge_round_a_crater_gives_two_circles() {
        let axis: Vec<f64> = (-40..=40).map(|i| f64::from(i) / 10.0).collect();
        let row = |y: &f64| axis.iter().map(|x| -(x.hypot(*y) - 2.0).abs()).collect();
        let rings = outlines(&axis, &axis, &Vec::from_iter(axis.iter().map(row)), -1.0);
        assert_eq!(rings.len(), 2);
        for (ring, radius) in rings.iter().zip([3.0, 1.0]) {
            assert!(
                ring.iter()
                    .all(|vertex| (vertex.at.0.hypot(vertex.at.1) - radius).abs() < 0.01)
            );
        }
    }

    #[test]
    fn a_region_that_meets_the_end_of_the_surface_follows_it() {
        let rings = outlines(
            &[0.0, 1.0],
            &[0.0, 1.0],
            &[vec![0.0, 4.0], vec![0.0, 4.0]],
            1.0,
        );
        assert!(
            rings[0]
                .iter()
                .all(|vertex| vertex.at.0 == if vertex.on_rim { 1.0 } else { 0.25 })
        );
    }
}
