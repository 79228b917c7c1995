//! The key under a panel, for the labels that found no room in the plot.

use crate::chart::{Layer, Mark, Marker, Role};
use crate::geometry::{Pixel, Rect};
use crate::ink::{Align, Ink, Type};
use crate::size::Size;
use crate::text::{self, LEADING};

const SWATCH: f64 = 24.0;
const GAP: f64 = 6.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    text: String,
    role: Role,
    /// More than one when layers share a label, as a band and its line may.
    swatches: Vec<Swatch>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Swatch {
    Line,
    Area(&'static str),
    Marker(Marker),
    Interval,
    /// The shade of this many contours piled up.
    Level(usize),
}

impl Entry {
    /// The entry for `text`, which stands for every layer of this role that bears it.
    pub fn new(text: &str, role: Role, layers: &[Layer]) -> Self {
        let bearers = layers
            .iter()
            .filter(|layer| layer.role == role && layer.label.as_deref() == Some(text));
        let mut swatches = Vec::from_iter(bearers.filter_map(|layer| Swatch::of(&layer.mark)));
        swatches.dedup();
        Self {
            text: text.to_owned(),
            role,
            swatches,
        }
    }

    pub fn level(text: &str, role: Role, depth: usize) -> Self {
        Self {
            text: text.to_owned(),
            role,
            swatches: vec![Swatch::Level(depth)],
        }
    }
}

impl Swatch {
    fn of(mark: &Mark) -> Option<Self> {
        Some(match mark {
            Mark::Line(_) | Mark::Vertical(_) | Mark::Horizontal(_) => Self::Line,
            Mark::Band(_) => Self::Area("area"),
            Mark::Shade(_) => Self::Area("shade"),
            Mark::Bars { .. } => Self::Area("bar"),
            Mark::Points(_, marker) => Self::Marker(*marker),
            Mark::Rows(_) => Self::Interval,
            Mark::Contours { levels, .. } => Self::Level(levels.len().div_ceil(2)),
            Mark::Note(_) => return None,
        })
    }

    fn width(self) -> f64 {
        match self {
            Self::Line => SWATCH,
            Self::Area(_) | Self::Level(_) | Self::Interval => 16.0,
            Self::Marker(_) => 10.0,
        }
    }

    fn shapes(self, (x, y): Pixel) -> Vec<Ink> {
        let half = self.width() / 2.0;
        let patch = |name| {
            Ink::Areas(
                name,
                vec![Rect::around((x, y), self.width(), 11.0).corners().to_vec()],
            )
        };
        let marker = |marker, radius| Ink::Markers {
            marker,
            radius,
            centers: vec![(x, y)],
        };
        match self {
            Self::Line => vec![Ink::Lines("line", vec![vec![(x - half, y), (x + half, y)]])],
            Self::Area(name) => vec![patch(name)],
            Self::Marker(shape) => vec![marker(shape, 3.4)],
            Self::Interval => vec![
                Ink::Lines("whisker", vec![vec![(x - half, y), (x + half, y)]]),
                marker(Marker::Dot, 3.0),
            ],
            Self::Level(depth) => vec![patch("level"); depth],
        }
    }
}

/// Sets the entries in as few rows as fit, from `top` down under the plot. Returns where they end.
pub fn draw(entries: &[Entry], plot: &Rect, top: f64, size: Size) -> (String, f64) {
    let (line_height, spacing) = (LEADING * size.font, 0.7 * size.font);
    let room = size.width - 2.0 * GAP;
    let texts = Vec::from_iter(
        entries
            .iter()
            .map(|entry| text::wrap_name(&entry.text, size.font, room - SWATCH - GAP, 3)),
    );
    // For each column, the width of its swatches and its whole width.
    let measure = |count: usize| {
        Vec::from_iter((0..count).map(|column| {
            let swatches = entries
                .iter()
                .skip(column)
                .step_by(count)
                .flat_map(|entry| &entry.swatches);
            let swatch = swatches.map(|swatch| swatch.width()).fold(0.0, f64::max);
            let text = text::widest(
                texts.iter().skip(column).step_by(count).flatten(),
                size.font,
            );
            (swatch, swatch + GAP + text + spacing)
        }))
    };
    let total =
        |columns: &[(f64, f64)]| columns.iter().map(|(_, width)| width).sum::<f64>() - spacing;
    let mut layouts = (1..=entries.len()).map(|rows| measure(entries.len().div_ceil(rows)));
    let Some(columns) = layouts.find(|columns| columns.len() == 1 || total(columns) <= room) else {
        return (String::new(), top);
    };
    let left = (plot.center().0 - total(&columns) / 2.0)
        .min(size.width - GAP - total(&columns))
        .max(GAP);
    let (mut markup, mut top) = (String::new(), top);
    for (row, texts) in entries
        .chunks(columns.len())
        .zip(texts.chunks(columns.len()))
    {
        let (mut x, middle) = (left, top + GAP / 2.0 + line_height / 2.0);
        for ((entry, lines), (swatch, width)) in row.iter().zip(texts).zip(&columns) {
            let shapes = entry
                .swatches
                .iter()
                .flat_map(|kind| kind.shapes((x + swatch / 2.0, middle)));
            markup.extend(shapes.map(|shape| shape.markup(Some(entry.role))));
            for (index, line) in lines.iter().enumerate() {
                let at = (x + swatch + GAP, middle + index as f64 * line_height);
                markup += &Type::new("name", size.font, Align::Start).markup(line, at);
                top = top.max(at.1 + line_height / 2.0 + 1.0);
            }
            x += width;
        }
    }
    (markup, top)
}
