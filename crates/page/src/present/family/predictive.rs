//! The distribution of what comes next, beside the plug-in one.

use conjugate_analysis::{Fit, Next, Role as Column};
use conjugate_chart::{Axis, Chart, Mark, Marker, Point, Role, Scale};
use conjugate_distributions::Univariate;

use super::answer::{forecast, foremost};
use crate::present::curve::{self, Range, layer};
use crate::present::exhibit::{Drawn, OfFamily, figure};
use crate::present::scene::Scene;
use crate::words::say;

/// Past this many values, bars merge into a curve.
const MOST_BARS: f64 = 80.0;

/// The predictive of a single trial only repeats the posterior mean.
pub fn is_informative(scene: &Scene<'_>) -> bool {
    let mut fits = scene.outcome.fits.iter().filter_map(Fit::family);
    scene.outcome.spec.questions.next.is_some() || fits.any(|fit| fit.next != Next::Trials)
}

pub fn draw(scene: &Scene<'_>, subject: &OfFamily<'_>) -> Drawn {
    let (words, Some(predictive)) = (scene.words, subject.results.forecast()) else {
        return Ok(None);
    };
    // Without events, a forecast's middle is the prior's doing.
    if subject.inference.parameters[0].bound.is_some()
        && scene.outcome.spec.questions.next.is_none()
    {
        return Ok(None);
    }
    let (shown, rest) = foremost(scene, predictive);
    let panels = shown.into_iter().map(|(index, summary)| {
        let outlook = &subject.fit.outlooks[index];
        let (distribution, plug_in) = (&*outlook.predictive, outlook.plug_in.as_deref());
        let heading =
            scene.column_heading(summary.name.as_deref().unwrap_or(scene.column(Column::Y)));
        (
            chart(scene, heading, distribution, plug_in),
            forecast(scene, subject.fit.next, predictive.next, summary),
        )
    });
    let (charts, descriptions): (Vec<_>, Vec<_>) = panels.unzip();
    let mut caption = vec![say!(words, "caption-predictive"), descriptions[0].clone()];
    caption.extend(
        subject.fit.outlooks[0]
            .plug_in
            .is_some()
            .then(|| say!(words, "caption-plug-in")),
    );
    caption.extend(rest);
    figure(caption.join(" "), charts, descriptions.join(" "))
}

pub fn chart(
    scene: &Scene<'_>,
    heading: String,
    predictive: &dyn Univariate,
    plug_in: Option<&dyn Univariate>,
) -> Chart {
    match predictive.is_discrete() {
        true => discrete(scene, heading, predictive, plug_in),
        false => continuous(scene, heading, predictive, plug_in),
    }
}

fn continuous(
    scene: &Scene<'_>,
    heading: String,
    predictive: &dyn Univariate,
    plug_in: Option<&dyn Univariate>,
) -> Chart {
    let range = curve::framed(curve::bulk(predictive), predictive.support());
    let (line, rival) = (
        curve::density(predictive, range),
        plug_in.map(|plug_in| curve::density(plug_in, range)),
    );
    let top = top(&line, rival.as_deref());
    let mut layers = vec![layer(
        Role::Predictive,
        say!(scene.words, "predictive"),
        Mark::Line(line),
    )];
    layers.extend(
        rival.map(|line| layer(Role::Rival, say!(scene.words, "plug-in"), Mark::Line(line))),
    );
    Chart {
        title: None,
        x: crate::present::scene::axis(heading, range),
        y: curve::density_axis(scene, top),
        layers,
    }
}

fn discrete(
    scene: &Scene<'_>,
    heading: String,
    predictive: &dyn Univariate,
    plug_in: Option<&dyn Univariate>,
) -> Chart {
    let (support, bulk) = (predictive.support(), curve::bulk(predictive));
    let (low, high): Range = (
        (bulk.0.floor() - 1.0).max(support.lower),
        (bulk.1.ceil() + 1.0).min(support.upper),
    );
    let has_bars = high - low <= MOST_BARS;
    let values: Vec<_> = curve::evenly(
        (low, high),
        ((high - low).min(2.0 * MOST_BARS) as usize + 1).max(2),
    )
    .map(f64::round)
    .collect();
    let masses = |distribution: &dyn Univariate| {
        values
            .iter()
            .map(|&value| (value, distribution.density(value)))
            .collect::<Vec<_>>()
    };
    let (tops, rival) = (masses(predictive), plug_in.map(masses));
    let top = top(&tops, rival.as_deref());

    let mut layers = vec![layer(
        Role::Predictive,
        say!(scene.words, "predictive"),
        if has_bars {
            Mark::Bars { tops, width: 0.8 }
        } else {
            Mark::Line(tops)
        },
    )];
    layers.extend(rival.map(|points| {
        layer(
            Role::Rival,
            say!(scene.words, "plug-in"),
            if has_bars {
                Mark::Points(points, Marker::Diamond)
            } else {
                Mark::Line(points)
            },
        )
    }));
    let x = Axis {
        label: heading,
        range: (low - 0.6, high + 0.6),
        scale: Scale::Whole,
    };
    Chart {
        title: None,
        x,
        y: curve::from_zero(say!(scene.words, "probability"), top),
        layers,
    }
}

/// A plug-in distribution can be a spike, which may run off the top.
fn top(predictive: &[Point], plug_in: Option<&[Point]>) -> f64 {
    let own = curve::height(predictive);
    plug_in.map_or(own, |points| curve::height(points).min(3.0 * own).max(own))
}
