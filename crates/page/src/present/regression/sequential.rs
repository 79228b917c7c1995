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
    let frames = subject.fit.sequence()?.iter().map(|&(rows, ref curve)| {
        // Every frame holds its own points, so a long table is thinned further.
        let seen = &canvas.data[..rows * canvas.data.len() / sample.max(1)];
        let seen: Vec<_> = seen
            .iter()
            .copied()
            .step_by(seen.len().div_ceil(300).max(1))
            .collect();
        let charts = vec![canvas.chart(canvas.bands(curve)?, &seen)];
        Ok((
            rows.to_string(),
            Frame {
                charts,
                description: canvas.describe(curve)?,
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
