//! The MLE beside the posterior's mode, median and mean.

use conjugate_chart::{Chart, Mark, Marker, Role};

use crate::present::curve::{self, layer};
use crate::present::exhibit::{Drawn, OfFamily, figure};
use crate::present::scene::Scene;
use crate::words::say;

pub fn draw(scene: &Scene<'_>, subject: &OfFamily<'_>) -> Drawn {
    let (posterior, estimate) = (
        &*subject.fit.view.marginals[0].posterior,
        &subject.inference.parameters[0],
    );
    if estimate.bound.is_some() {
        return Ok(None);
    }
    let marks = [
        (
            "mle",
            estimate.mle.flatten(),
            Role::Likelihood,
            Marker::Cross,
        ),
        ("mode", estimate.mode, Role::Series(3), Marker::Triangle),
        (
            "median",
            Some(estimate.median),
            Role::Series(4),
            Marker::Diamond,
        ),
        ("mean", estimate.mean, Role::Posterior, Marker::Dot),
    ];
    let marks: Vec<_> = marks
        .into_iter()
        .filter_map(|(key, value, role, marker)| {
            Some((say!(scene.words, key), value?, role, marker))
        })
        .collect();

    // The four lie close together, so the window is the posterior's middle half.
    let middle = posterior.interval(0.5)?;
    let range = curve::framed(
        curve::extent(
            marks
                .iter()
                .map(|(_, value, ..)| *value)
                .chain([middle.lower, middle.upper]),
        ),
        posterior.support(),
    );
    let line = curve::density(posterior, range);
    let top = curve::height(&line);
    let digits = scene.digits(estimate);
    let labels: Vec<_> = marks
        .iter()
        .map(|(name, value, ..)| format!("{name} {}", digits.show(*value)))
        .collect();

    let mut layers = vec![layer(
        Role::Posterior,
        say!(scene.words, "posterior"),
        Mark::Line(line),
    )];
    for (index, ((_, value, role, marker), label)) in marks.into_iter().zip(&labels).enumerate() {
        // Each sits at its own height on its stem, so that equal values stay apart.
        let height = top * (0.15 + 0.2 * index as f64);
        layers.push(layer(
            Role::Guide,
            None,
            Mark::Line(vec![(value, 0.0), (value, height)]),
        ));
        layers.push(layer(
            role,
            label.clone(),
            Mark::Points(vec![(value, height)], marker),
        ));
    }
    let chart = Chart {
        title: None,
        x: scene.parameter_axis(&estimate.name, range),
        y: curve::density_axis(scene, top),
        layers,
    };
    figure(
        say!(scene.words, "caption-estimates"),
        vec![chart],
        labels.join(", "),
    )
}
