//! A slider over the number of rows seen so far.

use super::answer::readout;
use super::posterior::charts;
use crate::document::Frame;
use crate::present::exhibit::{Drawn, OfFamily, slider};
use crate::present::scene::Scene;
use crate::words::say;

pub fn draw(scene: &Scene<'_>, subject: &OfFamily<'_>) -> Drawn {
    let views = subject.fit.sequence()?;
    let charts = charts(scene, &Vec::from_iter(views.iter().map(|(_, view)| view)));
    let frames: Vec<_> = views
        .iter()
        .zip(charts)
        .map(|((rows, view), charts)| {
            (
                rows.to_string(),
                Frame {
                    charts,
                    description: readout(scene, view),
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
