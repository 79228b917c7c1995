//! A slider over the number of rows seen so far: the band closing in.

use conjugate_world::Result;

use super::fit::Canvas;
use crate::document::Frame;
use crate::present::exhibit::{Drawn, OfRegression, slider};
use crate::present::scene::Scene;
use crate::words::say;

pub fn draw(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let Some(canvas) = Canvas::new(scene, subject)? else {
        return Ok(None);
    };
    let sample = subject.fit.sample.len();
    let curves = subject.fit.sequence()?;
    let canvas = canvas.holding(curves.iter().map(|(_, curve)| curve))?;
    let frames = curves.iter().map(|(rows, curve)| {
        let canvas = canvas.after(*rows, &subject.fit.gaps);
        // Every frame holds its own points, so a long table is thinned.
        let stride = rows.div_ceil(300).max(1);
        let seen = Vec::from_iter(canvas.data.iter().copied().step_by(stride));
        let bands = canvas.bands(curve)?;
        let charts = vec![canvas.chart(bands.layers, &seen)];
        Ok((
            rows.to_string(),
            Frame {
                charts,
                description: bands.description,
                table: None,
            },
        ))
    });
    let frames = frames.collect::<Result<Vec<_>>>()?;
    let last = frames.len().saturating_sub(1);
    let caption = scene.noting_sample(
        say!(scene.words, "caption-closing-in", level = scene.level()),
        subject.fit.is_whole && sample <= 300,
    );
    slider(caption, say!(scene.words, "slider-rows"), frames, last)
}
