//! Fits a figure's panels on a slide, which cannot scroll.

use conjugate_chart::{Panel, text_width};
use serde::Serialize;

/// The room under a heading on a slide of 960 by 700 pixels, which is reveal.js's own size.
const ROOM: (f64, f64) = (960.0, 540.0);
const SLIDER_HEIGHT: f64 = 50.0;
/// The size of the text that says what is in doubt, as in `exhibit.css`.
const DOUBT_SIZE: f64 = 16.0;
/// Between columns and between rows, as in `exhibit.css`.
const GAP: (f64, f64) = (16.0, 12.0);

#[derive(Serialize)]
pub struct SlideLayout {
    columns: usize,
    /// The widest that the panels may be together, in pixels.
    width: u32,
}

impl SlideLayout {
    /// The number of columns in which the panels, which are all equally wide, come out largest.
    pub fn of(panels: &[Panel], has_slider: bool, doubt: Option<&str>) -> Option<Self> {
        let lines = doubt.map_or(0.0, |doubt| {
            (text_width(doubt, DOUBT_SIZE) / (0.9 * ROOM.0)).ceil() + 0.5
        });
        let height = ROOM.1
            - (1.5 * DOUBT_SIZE * lines).min(ROOM.1 / 2.0)
            - if has_slider { SLIDER_HEIGHT } else { 0.0 };
        let panel_width = |columns: usize| {
            let shape = |panel: &Panel| f64::from(panel.height) / f64::from(panel.width);
            let rows = panels.chunks(columns);
            let gaps = GAP.1 * (rows.len() - 1) as f64;
            let shapes = rows.map(|row| row.iter().map(shape).fold(0.0, f64::max));
            let across = (ROOM.0 - GAP.0 * (columns - 1) as f64) / columns as f64;
            across.min((height - gaps) / shapes.sum::<f64>())
        };
        let layouts = (1..=panels.len()).map(|columns| (columns, panel_width(columns)));
        let (columns, each) = layouts.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let width = ((each + GAP.0) * columns as f64 - GAP.0) as u32;
        Some(Self { columns, width })
    }
}
