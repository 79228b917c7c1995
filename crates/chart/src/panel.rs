//! A chart, with every frame of its slider, as the content of one `<svg>`.

use serde::Serialize;

use crate::axes::Axes;
use crate::chart::Chart;
use crate::ink::{Align, Type, UNITS_PER_PIXEL};
use crate::marks::Scatter;
use crate::scene::Scene;
use crate::size::Size;
use crate::{frames, legend, text};

/// The content of one `<svg>`. Lengths are in the units of its `viewBox`.
#[derive(Debug, Clone, Serialize)]
pub struct Panel {
    pub width: u32,
    pub height: u32,
    pub font: u32,
    pub markup: String,
}

/// A panel for each chart of the frame `shown`, which also holds the other frames, hidden.
pub fn panels(frames: &[impl AsRef<[Chart]>], shown: usize, size: Size) -> Vec<Panel> {
    let Some(model) = frames.get(shown) else {
        return Vec::new();
    };
    // Panels in a row keep their plots level, whatever their titles.
    let charts = frames.iter().flat_map(AsRef::as_ref);
    let title_lines = charts
        .map(|chart| title(chart, size).len())
        .max()
        .unwrap_or(0);
    let top = title_lines as f64 * text::LEADING * size.font;
    let blank = Chart::default();
    let mut explained = vec![Vec::new(); frames.len()];
    let panel = |(index, model)| {
        let charts = Vec::from_iter(
            frames
                .iter()
                .map(|frame| frame.as_ref().get(index).unwrap_or(&blank)),
        );
        panel(
            &charts,
            shown,
            &Axes::new(model, size, top),
            size,
            &mut explained,
        )
    };
    model.as_ref().iter().enumerate().map(panel).collect()
}

/// The left, top, right and bottom of an untitled chart's plot, in the units of its `viewBox`.
pub fn plot(chart: &Chart, size: Size) -> [f64; 4] {
    let plot = Axes::new(chart, size, 0.0).plot;
    [plot.left, plot.top, plot.right, plot.bottom].map(|pixels| pixels * UNITS_PER_PIXEL)
}

/// `charts` is the panel's chart in each frame, and `explained` what the legends of that frame's
/// earlier panels hold, which is not repeated.
fn panel(
    charts: &[&Chart],
    shown: usize,
    axes: &Axes,
    size: Size,
    explained: &mut [Vec<legend::Entry>],
) -> Panel {
    let depth = charts
        .iter()
        .map(|chart| chart.layers.len())
        .max()
        .unwrap_or(0);
    let marks_at = |index: usize| {
        charts
            .iter()
            .filter_map(move |chart| chart.layers.get(index).map(|layer| &layer.mark))
    };
    let scatters =
        Vec::from_iter((0..depth).map(|index| Scatter::new(marks_at(index), axes, size)));
    let mut scenes = Vec::from_iter(
        charts
            .iter()
            .map(|chart| Scene::new(&chart.layers, axes, &scatters, size)),
    );
    if size.has_text() {
        // The frame shown gets the best places, and labels move from there as little as they can.
        let (earlier, rest) = scenes.split_at_mut(shown);
        let mut neighbor = None;
        for scene in rest.iter_mut() {
            scene.label(axes, size, neighbor);
            neighbor = Some(scene);
        }
        let mut neighbor = rest.first();
        for scene in earlier.iter_mut().rev() {
            scene.label(axes, size, neighbor);
            neighbor = Some(scene);
        }
    }
    let unlabelled = Vec::from_iter(scenes.iter().flat_map(Scene::unlabelled));
    let mut bottom = axes.bottom;
    let mut frames = Vec::new();
    for ((chart, scene), explained) in charts.iter().zip(&scenes).zip(explained) {
        let keyed = scene.keyed(&unlabelled);
        let mut entries = scene.entries(&keyed);
        entries.retain(|entry| !explained.contains(entry));
        explained.extend(entries.iter().cloned());
        let (legend, end) = legend::draw(&entries, &axes.plot, axes.bottom, size);
        bottom = bottom.max(end);
        let mut pieces = scene.pieces(&keyed, size.font);
        pieces.extend([
            (usize::MAX, legend),
            (usize::MAX, title_markup(chart, axes, size)),
        ]);
        frames.push(pieces);
    }
    let units = |pixels: f64| (pixels * UNITS_PER_PIXEL).round() as u32;
    Panel {
        width: units(size.width),
        height: units((bottom + 2.0).ceil()),
        font: units(size.font),
        markup: axes.markup.clone() + &frames::fold(&frames, shown),
    }
}

/// Bold letters are wider by about this much.
const BOLD: f64 = 1.13;

fn title(chart: &Chart, size: Size) -> Vec<String> {
    let title = chart
        .title
        .as_deref()
        .filter(|_| size.has_text())
        .unwrap_or_default();
    text::wrap(title, BOLD * size.font, size.width - 8.0, 2)
}

fn title_markup(chart: &Chart, axes: &Axes, size: Size) -> String {
    let lines = title(chart, size);
    let x = axes
        .plot
        .center()
        .0
        .min(size.width - 4.0 - text::widest(&lines, BOLD * size.font) / 2.0);
    let middle = |row: usize| 2.0 + (row as f64 + 0.5) * text::LEADING * size.font;
    let style = Type::new("title", size.font, Align::Middle);
    lines
        .iter()
        .enumerate()
        .map(|(row, line)| style.markup(line, (x, middle(row))))
        .collect()
}
