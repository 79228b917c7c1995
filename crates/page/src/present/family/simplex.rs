//! The joint posterior of three shares, on the triangle where they add up to one.

use conjugate_analysis::simplex::{self, CORNERS};
use conjugate_chart::{Axis, Chart, Mark, Marker, Role, Scale};

use super::answer::readout;
use crate::present::curve::layer;
use crate::present::digits;
use crate::present::exhibit::{Drawn, OfFamily, figure};
use crate::present::scene::Scene;
use crate::words::say;

pub fn draw(scene: &Scene<'_>, subject: &OfFamily<'_>) -> Drawn {
    let Some(surface) = simplex::surface(&subject.fit.view) else {
        return Ok(None);
    };
    let shares = &subject.inference.parameters;
    let levels = surface
        .levels
        .iter()
        .map(|&(density, mass)| (density, digits::level(mass)))
        .collect();

    let mut layers = vec![layer(
        Role::Posterior,
        None,
        Mark::Contours {
            xs: surface.xs,
            ys: surface.ys,
            values: surface.values,
            levels,
        },
    )];
    layers.push(layer(
        Role::Guide,
        None,
        Mark::Line(CORNERS.into_iter().cycle().take(4).collect()),
    ));
    for ((x, y), share) in CORNERS.into_iter().zip(shares) {
        layers.push(layer(
            Role::Data,
            scene.label(&share.name),
            Mark::Note((x, if y > 0.0 { y + 0.06 } else { -0.07 })),
        ));
    }
    let mean = simplex::position([0, 1, 2].map(|index| shares[index].typical()));
    layers.push(layer(
        Role::Data,
        say!(scene.words, "mean"),
        Mark::Points(vec![mean], Marker::Dot),
    ));

    let hidden = |range| Axis {
        label: String::new(),
        range,
        scale: Scale::Hidden,
    };
    let chart = Chart {
        title: None,
        x: hidden((-0.2, 1.2)),
        y: hidden((-0.14, 1.0)),
        layers,
    };
    figure(
        say!(scene.words, "caption-simplex"),
        vec![chart],
        readout(scene, &subject.fit.view),
    )
}
