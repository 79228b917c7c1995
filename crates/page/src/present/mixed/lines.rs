//! Single groups: each one's own line beside its pooled one.

use conjugate_analysis::GroupLine;
use conjugate_chart::{Chart, Mark, Marker, Role};

use crate::present::curve::{self, layer};
use crate::present::exhibit::{Drawn, OfRegression, figure};
use crate::present::regression::panels::{input_axis, response_axis};
use crate::present::scene::Scene;
use crate::words::say;

pub fn draw(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (words, fit) = (scene.words, subject.fit);
    let Some(lines) = fit.group_lines()? else {
        return Ok(None);
    };
    let all = lines.groups.iter().flat_map(|group| {
        [&group.data, &group.pooled, &group.population]
            .into_iter()
            .chain(&group.own)
            .flatten()
    });
    let input = &fit.inputs[lines.input];
    let xs = curve::extent(all.clone().map(|point| point.0));
    let x = input_axis(
        scene,
        input,
        curve::padded_on(input.is_logarithmic, xs, 0.06),
    );
    let y = response_axis(scene, fit, curve::extent(all.map(|point| point.1)), 0.06);
    let chart = |group: &GroupLine| {
        let line = |role, key: &str, points: &Vec<_>| {
            layer(role, say!(words, key), Mark::Line(points.clone()))
        };
        let layers = [
            Some(line(Role::Prior, "the-population", &group.population)),
            group
                .own
                .as_ref()
                .map(|own| line(Role::Likelihood, "unpooled", own)),
            Some(line(Role::Posterior, "pooled", &group.pooled)),
            Some(layer(
                Role::Data,
                None,
                Mark::Points(group.data.clone(), Marker::Dot),
            )),
        ];
        Chart {
            title: Some(scene.label(&group.label)),
            x: x.clone(),
            y: y.clone(),
            layers: layers.into_iter().flatten().collect(),
        }
    };
    let (factor, shown) = (scene.label(&lines.factor), lines.groups.len());
    let which = say!(
        words,
        if shown < lines.all {
            "caption-group-lines-some"
        } else {
            "caption-group-lines-all"
        },
        factor = factor,
        shown = shown,
        all = lines.all
    );
    let how = say!(
        words,
        if lines.has_slopes {
            "caption-group-lines-slopes"
        } else {
            "caption-group-lines-heights"
        }
    );
    figure(
        scene.noting_sample(format!("{which} {how}"), fit.is_whole),
        lines.groups.iter().map(chart).collect(),
        which,
    )
}
