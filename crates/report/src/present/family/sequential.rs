//! A slider over the number of rows seen so far.

use super::answer::readout;
use super::posterior::charts;
use crate::document::Frame;
use crate::present::exhibit::{Drawn, OfFamily, row_counts, slider};
use crate::present::scene::Scene;
use crate::words::say;

pub fn draw(scene: &Scene<'_>, subject: &OfFamily<'_>) -> Drawn {
    let counts = row_counts(subject.fit.sample.len());
    // Under an improper prior, the first few rows leave no posterior to draw.
    let views: Vec<_> = counts
        .into_iter()
        .filter_map(|rows| Some((rows, subject.fit.after(rows)?)))
        .collect();
    let charts = charts(scene, &Vec::from_iter(views.iter().map(|(_, view)| view)));
    let frames: Vec<_> = views
        .iter()
        .zip(charts)
        .map(|((rows, view), charts)| {
            (
                rows.to_string(),
                Frame {
                    charts,
                    description: readout(scene, &view.estimates),
                    table: None,
                },
            )
        })
        .collect();
    let last = frames.len().saturating_sub(1);
    slider(
        scene.noting_sample(
            say!(scene.words, "caption-sequential"),
            subject.fit.is_whole,
        ),
        say!(scene.words, "slider-rows"),
        frames,
        last,
    )
}
