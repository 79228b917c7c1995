//! A slider over the prior's strength κ, at a fixed prior mean.

use super::answer::readout;
use super::posterior::charts;
use crate::document::Frame;
use crate::present::digits;
use crate::present::exhibit::{Drawn, OfFamily, slider};
use crate::present::scene::Scene;
use crate::words::say;

pub fn draw(scene: &Scene<'_>, subject: &OfFamily<'_>) -> Drawn {
    let Some(own) = subject.fit.strength() else {
        return Ok(None);
    };
    let views = subject.fit.strengths(own)?;
    let default = views
        .iter()
        .position(|(strength, _)| *strength == own)
        .unwrap_or(0);
    let charts = charts(scene, &Vec::from_iter(views.iter().map(|(_, view)| view)));
    let frames = views.iter().zip(charts).map(|((strength, view), charts)| {
        let description = format!(
            "{} {}",
            readout(scene, view),
            say!(
                scene.words,
                "readout-weight",
                weight = view.data_weight.map(digits::percent).unwrap_or_default()
            )
        );
        (
            digits::brief(*strength).to_string(),
            Frame {
                charts,
                description,
                table: None,
            },
        )
    });
    slider(
        say!(scene.words, "caption-strength"),
        say!(scene.words, "slider-strength"),
        frames.collect(),
        default,
    )
}
