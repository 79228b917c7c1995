//! A slider over the degree: each one's fit beside its evidence.

use conjugate_chart::{Mark, Role};
use conjugate_world::Result;

use super::evidence::{self, contenders, score};
use super::fit::Canvas;
use super::naming;
use crate::document::Frame;
use crate::present::curve::layer;
use crate::present::digits;
use crate::present::exhibit::{Drawn, OfRegression, slider};
use crate::present::scene::{Scene, nats};
use crate::words::say;

pub fn draw(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let Some(canvas) = Canvas::new(scene, subject)? else {
        return Ok(None);
    };
    let (words, models) = (scene.words, &subject.results.models);
    let (heading, range) = (
        evidence::score_heading(scene, subject.results.compared_by),
        contenders(models.iter().map(score)),
    );
    let frames = models.iter().map(|model| {
        let fit = canvas.chart(
            canvas.bands(&subject.fit.at_degree(model.degree)?)?.layers,
            &canvas.data,
        );
        let description = say!(
            words,
            "readout-degree",
            rmse = digits::significant(model.rmse, 3),
            heading = heading,
            score = nats(score(model)),
            probability = digits::probability(model.probability),
        );
        let best = subject.results.degree;
        let mut scores = evidence::chart(scene, models, heading.clone(), best, range);
        let at = model.degree as f64;
        let selected = Mark::Shade(vec![(at - 0.5, at + 0.5)]);
        scores
            .layers
            .insert(0, layer(Role::Posterior, None, selected));
        let charts = vec![fit, scores];
        Ok((
            model.degree.to_string(),
            Frame {
                charts,
                description,
                table: None,
            },
        ))
    });
    let default = models
        .iter()
        .position(|model| model.degree == subject.results.degree)
        .unwrap_or(0);
    slider(
        say!(words, "caption-degree"),
        naming::size_heading(scene),
        frames.collect::<Result<_>>()?,
        default,
    )
}
