//! One chart of one frame: its shapes, its labels and what is left for the legend.

use std::collections::BTreeMap;

use crate::axes::Axes;
use crate::chart::{Layer, Mark, Point, Role};
use crate::frames::Piece;
use crate::geometry::{Pixel, Rect, clip_line, walk};
use crate::ink::Ink;
use crate::labels::{Label, Labeller};
use crate::legend::Entry;
use crate::marks::{self, Scatter};
use crate::occupancy::{Occupancy, owner};
use crate::size::Size;

pub struct Scene<'a> {
    layers: &'a [Layer],
    shapes: Vec<Vec<Ink>>,
    /// By layer, for each label that the frame must show: `None` if it found no room.
    labels: BTreeMap<usize, Option<Label>>,
    /// Notes and the labels of contours.
    notes: Vec<Label>,
    /// Contours with too few labels to be read.
    level_keys: Vec<Entry>,
}

impl<'a> Scene<'a> {
    pub fn new(layers: &'a [Layer], axes: &Axes, scatters: &[Scatter], size: Size) -> Self {
        let shapes = layers
            .iter()
            .zip(scatters)
            .map(|(layer, scatter)| marks::shapes(&layer.mark, axes, *scatter, size));
        Self {
            layers,
            shapes: shapes.collect(),
            labels: BTreeMap::new(),
            notes: Vec::new(),
            level_keys: Vec::new(),
        }
    }

    /// Places the labels, near where they are in the neighbouring frame `before`.
    pub fn label(&mut self, axes: &Axes, size: Size, before: Option<&Self>) {
        let mut labeller = Labeller::new(self.layers, &self.shapes, axes.plot, size.font);
        let bounds = match axes.markup.is_empty() {
            true => Rect::new((2.0, axes.plot.top - 8.0), (size.width - 2.0, axes.bottom)),
            false => Rect {
                left: axes.plot.left + 3.0,
                ..axes.plot
            },
        };
        let labelled = self
            .layers
            .iter()
            .enumerate()
            .filter_map(|(index, layer)| Some((index, layer, layer.label.as_deref()?)));
        let labelled = Vec::from_iter(labelled.filter(|(.., text)| !text.trim().is_empty()));
        for &(_, layer, text) in &labelled {
            if let Mark::Note(point) = layer.mark
                && axes.plot.grown(1.0).contains(axes.place(point))
            {
                self.notes
                    .extend(labeller.note(axes.place(point), text, layer.role, &bounds));
            }
        }
        // The top layer matters most, so it chooses first.
        for &(index, layer, text) in labelled.iter().rev() {
            let twin = |&other: &usize| {
                let other = &self.layers[other];
                other.label == layer.label
                    && (other.role == layer.role
                        || lone_point(other).is_some_and(|point| lone_point(layer) == Some(point)))
            };
            if !matches!(layer.mark, Mark::Note(_)) && !self.labels.keys().any(twin) {
                let earlier =
                    before.and_then(|scene| Some(scene.labels.get(&index)?.as_ref()?.rect));
                self.labels
                    .insert(index, labeller.beside(index, text, earlier));
            }
        }
        for (layer, shapes) in self.layers.iter().zip(&self.shapes) {
            if let Mark::Contours { levels, .. } = &layer.mark {
                match label_contours(&mut labeller, layer, levels, shapes, &axes.plot) {
                    Some(labels) => self.notes.extend(labels),
                    None => {
                        let named = levels
                            .iter()
                            .enumerate()
                            .filter(|(_, (_, text))| !text.is_empty());
                        self.level_keys.extend(
                            named.map(|(index, (_, text))| {
                                Entry::level(text, layer.role, index + 1)
                            }),
                        );
                    }
                }
            }
        }
    }

    /// The layers in sight whose labels found no room, and their peers: a reader looks for all the
    /// bands, or all the groups, in one place.
    pub fn unlabelled(&self) -> Vec<usize> {
        let missing = self
            .labels
            .iter()
            .filter(|(index, label)| label.is_none() && self.is_in_sight(**index));
        let missing = Vec::from_iter(missing.map(|(index, _)| *index));
        let are_peers = |a: &Layer, b: &Layer| {
            matches!((&a.mark, &b.mark), (Mark::Band(_), Mark::Band(_)))
                || matches!((a.role, b.role), (Role::Series(_), Role::Series(_)))
        };
        let goes = |index: &usize| {
            missing.iter().any(|other| {
                other == index || are_peers(&self.layers[*index], &self.layers[*other])
            })
        };
        self.labels.keys().copied().filter(goes).collect()
    }

    /// The layers in this frame's legend. A label that has no room in one frame is `anywhere` in the
    /// legend of all, which then keeps still; only that of a lone point comes and goes.
    pub fn keyed(&self, anywhere: &[usize]) -> Vec<usize> {
        let stays = |index: &&usize| {
            self.layers
                .get(**index)
                .is_some_and(|layer| lone_point(layer).is_none())
        };
        anywhere
            .iter()
            .filter(stays)
            .copied()
            .chain(self.unlabelled())
            .collect()
    }

    /// The legend, given the layers that go in it.
    pub fn entries(&self, keyed: &[usize]) -> Vec<Entry> {
        let layers = self
            .labels
            .keys()
            .filter(|index| keyed.contains(index))
            .map(|&index| &self.layers[index]);
        let entries = layers
            .filter_map(|layer| Some(Entry::new(layer.label.as_deref()?, layer.role, self.layers)));
        entries.chain(self.level_keys.iter().cloned()).collect()
    }

    /// The marks from back to front, then the labels of the layers that are not `keyed`.
    pub fn pieces(&self, keyed: &[usize], font: f64) -> Vec<Piece> {
        let direct = self
            .labels
            .iter()
            .filter(|(index, _)| !keyed.contains(index));
        let labels = Vec::from_iter(
            direct
                .filter_map(|(_, label)| label.as_ref())
                .chain(&self.notes),
        );
        let mut pieces = Vec::new();
        for (depth, (layer, shapes)) in self.layers.iter().zip(&self.shapes).enumerate() {
            pieces.extend(
                shapes
                    .iter()
                    .map(|shape| match shape {
                        Ink::Lines("isoline", lines) => {
                            Ink::Lines("isoline", parted(lines, &labels)).markup(Some(layer.role))
                        }
                        _ => shape.markup(Some(layer.role)),
                    })
                    .map(|markup| (depth, markup)),
            );
        }
        pieces.extend(labels.iter().map(|label| (usize::MAX, label.markup(font))));
        pieces
    }

    fn is_in_sight(&self, index: usize) -> bool {
        self.shapes[index].iter().any(|shape| match shape {
            Ink::Lines(_, paths) | Ink::Areas(_, paths) => !paths.is_empty(),
            Ink::Markers { centers, .. } => !centers.is_empty(),
            Ink::Arrows(tips) => !tips.is_empty(),
        })
    }
}

/// The point that a layer singles out.
fn lone_point(layer: &Layer) -> Option<Point> {
    match &layer.mark {
        Mark::Points(points, _) if points.len() == 1 => Some(points[0]),
        _ => None,
    }
}

/// A label on each contour that has room, or `None` if more than a third have none.
fn label_contours(
    labeller: &mut Labeller<'_>,
    layer: &Layer,
    levels: &[(f64, String)],
    shapes: &[Ink],
    plot: &Rect,
) -> Option<Vec<Label>> {
    let isolines = shapes.iter().filter_map(|shape| match shape {
        Ink::Lines(_, lines) => Some(lines),
        _ => None,
    });
    let mut occupancy = Occupancy::new(plot);
    for (index, lines) in isolines.clone().enumerate() {
        occupancy.add(&Ink::Lines("line", lines.clone()), owner(index));
    }
    let wanted = isolines
        .zip(levels)
        .enumerate()
        .filter(|(_, (lines, (_, text)))| !lines.is_empty() && !text.is_empty());
    let placed = Vec::from_iter(wanted.map(|(index, (lines, (_, text)))| {
        labeller.on_contour(
            lines,
            |rect| occupancy.within(rect) & !owner(index) == 0,
            text,
            layer.role,
        )
    }));
    let missing = placed.iter().filter(|label| label.is_none()).count();
    (3 * missing <= placed.len()).then(|| placed.into_iter().flatten().collect())
}

/// Lines with gaps where the labels are. A halo would need the host's background colour.
fn parted(lines: &[Vec<Pixel>], labels: &[&Label]) -> Vec<Vec<Pixel>> {
    let everywhere = Rect::new((0.0, 0.0), (f64::MAX, f64::MAX));
    let part = |line: &Vec<Pixel>| {
        let points = walk(line, 1.5).into_iter().chain(line.last().copied());
        let hide = |point| {
            if labels.iter().any(|label| label.rect.contains(point)) {
                (f64::NAN, f64::NAN)
            } else {
                point
            }
        };
        clip_line(&Vec::from_iter(points.map(hide)), &everywhere)
    };
    lines.iter().flat_map(part).collect()
}
