//! The same prior and posterior on the parameter's own scale, and on its log-odds or logarithm.

use conjugate_analysis::Marginal;
use conjugate_analysis::results::Estimate;
use conjugate_chart::Chart;
use conjugate_distributions::Link;

use super::answer::readout;
use super::posterior::{Window, chart};
use crate::present::exhibit::{Drawn, OfFamily, figure};
use crate::present::scene::Scene;
use crate::present::{colophon, digits};
use crate::words::say;

pub fn draw(scene: &Scene<'_>, subject: &OfFamily<'_>) -> Drawn {
    let [own] = subject.fit.view.marginals.as_slice() else {
        return Ok(None);
    };
    let Some(link) = Link::for_support(own.posterior.support()) else {
        return Ok(None);
    };
    let scale = say!(
        scene.words,
        if link == Link::Logit {
            "log-odds"
        } else {
            "logarithm"
        }
    );

    let panel = |marginal: &Marginal| -> conjugate_world::Result<(Chart, Estimate)> {
        let estimate = Estimate::new(
            &marginal.name,
            &*marginal.posterior,
            scene.outcome.results.level,
            None,
        )?;
        Ok((
            chart(scene, marginal, &estimate, Window::around(&[marginal])),
            estimate,
        ))
    };
    let (plain, _) = panel(&Marginal {
        likelihood: None,
        ..own.clone()
    })?;
    let (mut linked, linked_estimate) = panel(&own.linked(link)?)?;
    linked.x.label.clone_from(&scale);

    let span = scene.span(
        linked_estimate.interval,
        digits::Digits::new(linked_estimate.interval.width() / 4.0, None),
    );
    let description = format!(
        "{} {}.",
        readout(scene, &subject.fit.view),
        say!(scene.words, "about", subject = scale, text = span)
    );
    figure(
        say!(
            scene.words,
            "caption-transformed",
            prior = colophon::prior(scene),
            scale = scale
        ),
        vec![plain, linked],
        description,
    )
}
