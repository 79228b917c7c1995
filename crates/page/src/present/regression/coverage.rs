//! How often predictive intervals hold a new point, by method and by the assumed σ.

use conjugate_analysis::Role as Column;
use conjugate_analysis::results::{Hits, Method, MethodCoverage};
use conjugate_chart::{Axis, Chart, Mark, Marker, Role, Scale};
use conjugate_world::Result;

use super::fit::Canvas;
use super::naming::coverage_share;
use crate::document::{Frame, Table};
use crate::present::curve::{self, layer};
use crate::present::digits;
use crate::present::exhibit::{self, Drawn, OfRegression, figure};
use crate::present::scene::{Scene, axis, number, text};
use crate::words::say;

fn name(scene: &Scene<'_>, subject: &OfRegression<'_>, method: Method) -> String {
    let sigma = subject
        .fit
        .experiment
        .as_ref()
        .map_or(f64::NAN, |experiment| experiment.assumed_sigma(method));
    // The simulation's σ is the true one of the study's own data only if those were made up too.
    let is_real = !scene.has_truth() && scene.outcome.spec.teaching.simulate.is_some();
    let key = match method {
        Method::TrueNoise if is_real => "simulated-noise".to_owned(),
        Method::SmallNoise if is_real => "quartered-noise".to_owned(),
        _ => method.key(),
    };
    say!(
        scene.words,
        &format!("method-{key}"),
        sigma = digits::significant(sigma, 3).trimmed()
    )
}

fn readout(scene: &Scene<'_>, result: &MethodCoverage) -> String {
    let covered = coverage_share(scene, result.covered);
    match result.gap {
        Some(gap) => say!(
            scene.words,
            "readout-coverage-gap",
            level = scene.level(),
            covered = covered,
            gap = coverage_share(scene, gap)
        ),
        None => say!(
            scene.words,
            "readout-coverage",
            level = scene.level(),
            covered = covered
        ),
    }
}

pub fn table(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (words, Some(coverage)) = (scene.words, &subject.results.coverage) else {
        return Ok(None);
    };
    let mut header = vec![
        say!(words, "column-method"),
        say!(words, "covered"),
        "±".to_owned(),
    ];
    header.extend(
        coverage.methods[&Method::TrueNoise]
            .gap
            .iter()
            .flat_map(|_| [say!(words, "gap"), "±".to_owned()]),
    );
    let show = |value| {
        digits::Digits::new(0.01, None)
            .within((0.0, 1.0))
            .show(value)
    };
    let cells = |hits: Hits| {
        [
            number(hits.coverage, show),
            number(hits.error, |error| digits::decimals(error, 3)),
        ]
    };
    let rows = coverage.methods.iter().map(|(method, result)| {
        [text(name(scene, subject, *method))]
            .into_iter()
            .chain(
                [result.covered]
                    .into_iter()
                    .chain(result.gap)
                    .flat_map(cells),
            )
            .collect()
    });
    let mut caption = vec![say!(
        words,
        "caption-coverage",
        level = scene.level(),
        sets = coverage.sets
    )];
    caption.extend(
        coverage
            .seed
            .map(|seed| say!(words, "caption-seed", seed = seed)),
    );
    exhibit::table(
        caption.join(" "),
        Table {
            header,
            rows: rows.collect(),
            highlight: None,
        },
    )
}

/// Each method's predictive sd on the study's own data.
pub fn widths(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let Some(coverage) = &subject.results.coverage else {
        return Ok(None);
    };
    let inputs = subject.results.predictions.iter().map(|one| {
        format!(
            "{} = {}",
            scene.label(scene.column(Column::X)),
            digits::given(one.x[0])
        )
    });
    let header = [say!(scene.words, "column-method")]
        .into_iter()
        .chain(inputs)
        .collect();
    let rows = coverage
        .methods
        .iter()
        .filter(|(_, result)| !result.sd.is_empty())
        .map(|(method, result)| {
            let cells = result.sd.iter().map(|&sd| {
                number(sd, |sd| {
                    digits::Digits::new(sd / 10.0, scene.analysis.layout.decimals).show(sd)
                })
            });
            [text(name(scene, subject, *method))]
                .into_iter()
                .chain(cells)
                .collect()
        });
    exhibit::table(
        say!(scene.words, "caption-widths"),
        Table {
            header,
            rows: rows.collect(),
            highlight: None,
        },
    )
}

pub fn methods(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    pair(
        scene,
        subject,
        [Method::PlugIn, Method::TrueNoise],
        "caption-methods",
    )
}

pub fn overconfidence(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    pair(
        scene,
        subject,
        [Method::SmallNoise, Method::TrueNoise],
        "caption-overconfidence",
    )
}

fn pair(
    scene: &Scene<'_>,
    subject: &OfRegression<'_>,
    methods: [Method; 2],
    caption: &str,
) -> Drawn {
    let (Some(canvas), Some(experiment), Some(coverage)) = (
        Canvas::new(scene, subject)?,
        &subject.fit.experiment,
        &subject.results.coverage,
    ) else {
        return Ok(None);
    };
    let charts = methods.iter().map(|&method| {
        Ok(Chart {
            title: Some(name(scene, subject, method)),
            ..canvas.chart(
                canvas.bands(&experiment.curve(method)?)?.layers,
                &canvas.data,
            )
        })
    });
    let described = methods.map(|method| {
        say!(
            scene.words,
            "about",
            subject = name(scene, subject, method),
            text = readout(scene, &coverage.methods[&method])
        )
    });
    figure(
        say!(scene.words, caption, level = scene.level()),
        charts.collect::<Result<_>>()?,
        described.join(" "),
    )
}

pub fn slider(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (Some(canvas), Some(experiment)) = (Canvas::new(scene, subject)?, &subject.fit.experiment)
    else {
        return Ok(None);
    };
    let (words, sweep) = (scene.words, experiment.sweep()?);
    let line = |pick: fn(&MethodCoverage) -> Option<Hits>| {
        Vec::from_iter(
            sweep
                .iter()
                .filter_map(|stop| Some((stop.sigma, pick(&stop.coverage)?.coverage))),
        )
    };
    let regions = [
        (
            "covered",
            Role::Series(0),
            line(|result| Some(result.covered)),
        ),
        ("gap", Role::Series(1), line(|result| result.gap)),
    ];
    let (lowest, highest) = curve::extent(sweep.iter().map(|stop| stop.sigma));

    let frames = sweep.iter().enumerate().map(|(index, stop)| {
        let mut layers = vec![layer(
            Role::Guide,
            scene.level(),
            Mark::Horizontal(scene.outcome.results.level),
        )];
        for (key, role, points) in regions.iter().filter(|(.., points)| !points.is_empty()) {
            layers.extend([
                layer(*role, say!(words, key), Mark::Line(points.clone())),
                layer(*role, None, Mark::Points(vec![points[index]], Marker::Dot)),
            ]);
        }
        let x = Axis {
            label: say!(words, "slider-sigma"),
            range: (lowest / 1.1, highest * 1.1),
            scale: Scale::Log,
        };
        let rates = Chart {
            title: None,
            x,
            y: axis(say!(words, "coverage"), (0.0, 1.04)),
            layers,
        };
        let charts = vec![
            canvas.chart(canvas.bands(&stop.curve)?.layers, &canvas.data),
            rates,
        ];
        Ok((
            digits::significant(stop.sigma, 3).trimmed().to_string(),
            Frame {
                charts,
                description: readout(scene, &stop.coverage),
                table: None,
            },
        ))
    });
    let default = sweep
        .iter()
        .position(|stop| stop.sigma == experiment.assumed_sigma(Method::TrueNoise))
        .unwrap_or(0);
    exhibit::slider(
        say!(words, "caption-sigma"),
        say!(words, "slider-sigma"),
        frames.collect::<Result<_>>()?,
        default,
    )
}
