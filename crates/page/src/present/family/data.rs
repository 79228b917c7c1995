//! The rows, drawn over what the model predicts for them.

use conjugate_analysis::{Picture, Role as Column};
use conjugate_chart::{Axis, Chart, Layer, Mark, Marker, Point, Role, Scale};
use conjugate_distributions::Univariate;

use crate::present::curve::{self, layer};
use crate::present::digits;
use crate::present::exhibit::{Drawn, OfFamily, figure};
use crate::present::scene::{Scene, axis};
use crate::words::say;

pub fn draw(scene: &Scene<'_>, subject: &OfFamily<'_>) -> Drawn {
    let Some(picture) = subject.fit.picture()? else {
        return Ok(None);
    };
    let (words, y) = (scene.words, scene.column_heading(scene.column(Column::Y)));
    let seen = || say!(words, "seen");
    let (caption, chart) = match picture {
        Picture::Histogram {
            bars,
            width,
            ends,
            predictive,
        } => (
            "caption-histogram",
            histogram(scene, bars, *width, *ends, &**predictive),
        ),
        Picture::Funnel { size, points, band } => {
            let range = (band[0].0, band[band.len() - 1].0);
            let is_wide = range.1 > 30.0 * range.0;
            let heights = points
                .iter()
                .map(|point| point.1)
                .chain(band[band.len() / 4..].iter().flat_map(|one| [one.1, one.2]));
            let label = match size {
                Column::Sigma => y,
                _ => format!(
                    "{} / {}",
                    scene.label(scene.column(Column::Y)),
                    scene.label(scene.column(*size))
                ),
            };
            let x = Axis {
                scale: if is_wide { Scale::Log } else { Scale::Linear },
                ..axis(
                    scene.column_heading(scene.column(*size)),
                    curve::padded_on(is_wide, range, 0.04),
                )
            };
            let layers = vec![
                layer(
                    Role::Predictive,
                    say!(words, "predictive"),
                    Mark::Band(band.clone()),
                ),
                layer(
                    Role::Data,
                    seen(),
                    Mark::Points(points.clone(), Marker::Dot),
                ),
            ];
            (
                "caption-funnel",
                Chart {
                    title: None,
                    x,
                    y: axis(label, curve::padded(curve::extent(heights), 0.06)),
                    layers,
                },
            )
        }
        Picture::Survival {
            steps,
            median,
            band,
        } => {
            let (caption, label, line) = if median.is_empty() {
                let edge = band.iter().map(|&(time, lowest, _)| (time, lowest));
                ("caption-survival-bound", "lower-bound", edge.collect())
            } else {
                ("caption-survival", "posterior", median.clone())
            };
            let layers = vec![
                layer(Role::Posterior, None, Mark::Band(band.clone())),
                layer(Role::Posterior, say!(words, label), Mark::Line(line)),
                layer(
                    Role::Data,
                    say!(words, "kaplan-meier"),
                    Mark::Line(steps.clone()),
                ),
            ];
            let (end, lowest, _) = band[band.len() - 1];
            let floor = if lowest.min(steps[steps.len() - 1].1) > 0.5 {
                0.4
            } else {
                0.0
            };
            (
                caption,
                Chart {
                    title: None,
                    x: axis(y, (0.0, end)),
                    y: axis(say!(words, "surviving"), (floor, 1.02)),
                    layers,
                },
            )
        }
    };
    let [low, high] = [chart.x.range.0, chart.x.range.1].map(|end| digits::significant(end, 3));
    let description = say!(
        words,
        "describe-data",
        rows = subject.fit.sample.len(),
        low = low,
        high = high
    );
    let caption = say!(words, caption, level = scene.level());
    figure(
        scene.noting_sample(caption, subject.fit.is_whole),
        vec![chart],
        description,
    )
}

fn histogram(
    scene: &Scene<'_>,
    bars: &[Point],
    width: f64,
    ends: [f64; 2],
    predictive: &dyn Univariate,
) -> Chart {
    let (words, is_discrete) = (scene.words, predictive.is_discrete());
    let span = (
        bars[0].0 - width / 2.0,
        bars[bars.len() - 1].0 + width / 2.0,
    );
    let range = curve::padded(curve::union([span, ends.into()]), 0.05);
    let (predicted, mark): (Vec<Point>, fn(_) -> _) = if is_discrete {
        let share =
            |x: f64| (predictive.cdf(x + width / 2.0) - predictive.cdf(x - width / 2.0)) / width;
        (
            bars.iter().map(|&(x, _)| (x, share(x))).collect(),
            |points| Mark::Points(points, Marker::Diamond),
        )
    } else {
        (curve::density(predictive, range), Mark::Line)
    };
    let top = bars
        .iter()
        .map(|bar| bar.1)
        .fold(curve::height(&predicted), f64::max);
    let unsampled = ends
        .into_iter()
        .filter(|end| !(span.0..=span.1).contains(end))
        .map(|end| (end, 0.02 * top));
    let layers: Vec<Layer> = vec![
        layer(
            Role::Guide,
            say!(words, "seen"),
            Mark::Bars {
                tops: bars.to_vec(),
                width: 0.92 * width,
            },
        ),
        layer(
            Role::Data,
            None,
            Mark::Points(unsampled.collect(), Marker::Dot),
        ),
        layer(Role::Predictive, say!(words, "predictive"), mark(predicted)),
    ];
    let label = scene.column_heading(scene.column(Column::Y));
    Chart {
        title: None,
        x: Axis {
            label,
            range,
            scale: if is_discrete {
                Scale::Whole
            } else {
                Scale::Linear
            },
        },
        y: if is_discrete {
            curve::from_zero(say!(words, "probability"), top)
        } else {
            curve::density_axis(scene, top)
        },
        layers,
    }
}
