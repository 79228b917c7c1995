//! The data, the mean curve and its two bands: the main figure of a regression.

use conjugate_analysis::results::Prediction;
use conjugate_analysis::{Curve, Role as Column};
use conjugate_chart::{Axis, Chart, Layer, Mark, Marker, Point, Role, Scale};
use conjugate_spec::values::Truth;
use conjugate_world::Result;

use super::{answer, calibration, naming, noise, panels};
use crate::present::curve::{self, Range, layer};
use crate::present::digits;
use crate::present::exhibit::{Drawn, OfRegression, figure};
use crate::present::scene::{Scene, axis};
use crate::words::say;

/// The axes and the data that every picture of a single-input fit shares.
#[derive(Clone)]
pub struct Canvas<'a> {
    scene: &'a Scene<'a>,
    x_axis: Axis,
    y_axis: Axis,
    pub xs: Vec<f64>,
    x_range: Range,
    y_range: Range,
    pub data: Vec<Point>,
    empty: Vec<Range>,
    truth: Option<Truth>,
}

impl<'a> Canvas<'a> {
    pub fn new(scene: &'a Scene<'a>, subject: &OfRegression<'_>) -> Result<Option<Self>> {
        let (fit, results) = (subject.fit, subject.results);
        let [input] = fit.inputs.as_slice() else {
            return Ok(None);
        };
        if input.is_factor() || fit.link().is_some() {
            return Ok(None);
        }
        let (first, last) = input.span;
        let asked: Vec<_> = results
            .predictions
            .iter()
            .map(|one| one.x[0])
            .chain(results.inversions.iter().filter_map(|one| one.x))
            .chain(
                results
                    .inversions
                    .iter()
                    .flat_map(|one| one.interval.iter().chain(&one.alternatives))
                    .flat_map(|piece| [piece.lower, piece.upper]),
            )
            .collect();
        let (near, far) = curve::padded(curve::extent([first, last]), 2.0);
        let x_range = curve::padded_on(
            input.is_logarithmic,
            curve::extent(
                asked
                    .iter()
                    .copied()
                    .filter(|x| (near..=far).contains(x))
                    .chain([first, last]),
            ),
            0.06,
        );

        let shown = fit.plotted();
        let columns = [Column::X, Column::Y].map(|role| shown.column(role).unwrap_or_default());
        let data: Vec<Point> = columns[0]
            .iter()
            .copied()
            .zip(columns[1].iter().map(|&y| fit.curve.undo(y)))
            .collect();
        // The bands set the height among the data only, since they may grow without bound elsewhere.
        let spread = |range, count| {
            let mut xs = input.spread(range, count);
            xs.retain(|&x| fit.curve.reaches(x));
            xs
        };
        let inside = fit.curve.along(spread(curve::extent([first, last]), 33))?;
        let predictions = Vec::from_iter(results.predictions.iter().map(Prediction::in_own_units));
        let core = curve::extent(
            data.iter()
                .map(|(_, y)| *y)
                .chain(inside.iter().map(|one| one.mean)),
        );
        let (floor, ceiling) = curve::padded_on(fit.is_logarithmic(), core, 1.0);
        let bands = inside
            .iter()
            .chain(&predictions)
            .flat_map(|one| [one.interval.lower, one.interval.upper]);
        let heights = curve::extent(
            bands
                .map(|y| y.clamp(floor, ceiling))
                .chain([core.0, core.1]),
        );
        let y_axis = panels::response_axis(scene, fit, heights, 0.08);

        let empty = [(x_range.0, first)]
            .into_iter()
            .chain(fit.gaps.iter().copied())
            .chain([(last, x_range.1)])
            .collect();
        let points = (12 * results.degree)
            .clamp(121, 481)
            .max((8.0 * input.waves()).min(1200.0) as usize);
        Ok(Some(Self {
            scene,
            truth: fit.truth.clone(),
            xs: spread(x_range, points),
            x_range,
            y_range: y_axis.range,
            x_axis: panels::input_axis(scene, input, x_range),
            y_axis,
            data,
            empty,
        }))
    }

    /// The same over the data's inputs alone, and tall enough for the bands of `curves` if that
    /// leaves the data legible.
    pub fn holding<'b>(mut self, curves: impl Iterator<Item = &'b Curve>) -> Result<Self> {
        let [log_x, log_y] = [&self.x_axis, &self.y_axis].map(|axis| axis.scale == Scale::Log);
        self.x_range = curve::padded_on(
            log_x,
            curve::extent(self.data.iter().map(|(x, _)| *x)),
            0.03,
        );
        self.xs
            .retain(|x| (self.x_range.0..=self.x_range.1).contains(x));
        let (floor, ceiling) = curve::padded_on(log_y, self.y_range, 2.5);
        let mut ends = vec![self.y_range.0, self.y_range.1];
        for curve in curves {
            let along = curve.along(self.xs.iter().copied())?;
            let bands = along.iter().map(|one| one.interval);
            ends.extend(bands.flat_map(|band| [band.lower, band.upper]));
        }
        let ends = ends.into_iter().map(|y| y.clamp(floor, ceiling));
        self.y_range = curve::padded_on(log_y, curve::extent(ends), 0.02);
        Ok(self)
    }

    /// The same with only the first `rows` points, shaded where those leave no data.
    pub fn after(&self, rows: usize, gaps: &[Range]) -> Self {
        let data = self.data[..rows].to_vec();
        let mut xs = Vec::from_iter(data.iter().map(|(x, _)| *x));
        xs.sort_by(f64::total_cmp);
        let widths = gaps.iter().map(|(low, high)| high - low);
        let least = widths.fold((self.x_range.1 - self.x_range.0) / 4.0, f64::min);
        let edges = [&[self.x_range.0], &xs[..], &[self.x_range.1]].concat();
        let stretches = edges.windows(2).enumerate().filter_map(|(index, pair)| {
            (index == 0 || index == rows || pair[1] - pair[0] >= least)
                .then_some((pair[0], pair[1]))
        });
        Self {
            empty: stretches.collect(),
            data,
            ..self.clone()
        }
    }

    /// The total band, the epistemic band inside it, and the mean.
    pub fn bands(&self, curve: &Curve) -> Result<Bands> {
        let (words, along) = (self.scene.words, curve.along(self.xs.iter().copied())?);
        let band = |pick: fn(&Prediction) -> conjugate_distributions::Interval| {
            Mark::Band(
                along
                    .iter()
                    .map(|one| (one.x[0], pick(one).lower, pick(one).upper))
                    .collect(),
            )
        };
        let total = || {
            layer(
                Role::Predictive,
                say!(words, "band-total"),
                band(|one| one.interval),
            )
        };
        let mut layers = Vec::from_iter(curve.knows_noise().then(total));
        if along.iter().any(|one| one.epistemic_interval.width() > 0.0) {
            layers.push(layer(
                Role::Epistemic,
                say!(words, "band-epistemic"),
                band(|one| one.epistemic_interval),
            ));
        }
        let is_median = along.iter().any(|one| one.own_units.is_some());
        layers.push(layer(
            Role::Posterior,
            say!(words, if is_median { "median" } else { "mean" }),
            Mark::Line(along.iter().map(|one| (one.x[0], one.mean)).collect()),
        ));
        let description = self.describe(&along);
        Ok(Bands {
            layers,
            description,
        })
    }

    /// `layers` between the shading for no data below, and the truth and `data` above.
    pub fn chart(&self, layers: Vec<Layer>, data: &[Point]) -> Chart {
        let words = self.scene.words;
        let truth = self
            .truth
            .as_ref()
            .map(|truth| self.xs.iter().map(|&x| (x, truth.at(x))).collect());
        let mut all = vec![layer(
            Role::Guide,
            say!(words, "no-data"),
            Mark::Shade(self.empty.clone()),
        )];
        all.extend(layers);
        all.extend(truth.map(|line| layer(Role::Truth, say!(words, "truth"), Mark::Line(line))));
        all.push(layer(
            Role::Data,
            say!(words, "data"),
            Mark::Points(data.to_vec(), Marker::Dot),
        ));
        let [x, y] =
            [(&self.x_axis, self.x_range), (&self.y_axis, self.y_range)].map(|(axis, range)| {
                Axis {
                    range,
                    ..axis.clone()
                }
            });
        Chart {
            title: None,
            x,
            y,
            layers: all,
        }
    }

    /// How wide the total band is, from its narrowest to its widest.
    fn describe(&self, along: &[Prediction]) -> String {
        let half_widths = || along.iter().map(|one| one.interval.width() / 2.0);
        let [low, high] = [
            half_widths().fold(f64::INFINITY, f64::min),
            half_widths().fold(0.0, f64::max),
        ]
        .map(|half| digits::significant(half, 2));
        say!(
            self.scene.words,
            "describe-band",
            level = self.scene.level(),
            low = low,
            high = high
        )
    }
}

/// A curve's bands, drawn and in words.
pub struct Bands {
    pub layers: Vec<Layer>,
    pub description: String,
}

/// A caption, with a note if the figure has only some of the rows.
pub fn noting_sample(scene: &Scene<'_>, subject: &OfRegression<'_>, caption: String) -> String {
    let (sampled, extreme) = (subject.fit.sample.len(), subject.fit.extremes.len());
    if extreme == 0 {
        return scene.noting_sample(caption, subject.fit.is_whole);
    }
    let note = say!(
        scene.words,
        "caption-extremes",
        sampled = sampled,
        extreme = extreme
    );
    format!("{caption} {note}")
}

pub fn draw(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    if scene.link().is_some() {
        return over_bins(scene, subject);
    }
    if subject.fit.spans.is_empty() && subject.results.mixed.is_some() {
        return Ok(None);
    }
    if subject.fit.spans.is_empty() {
        return in_order(scene, subject);
    }
    let Some(canvas) = Canvas::new(scene, subject)? else {
        return against_fitted(scene, subject);
    };
    let Bands {
        mut layers,
        description: of_band,
    } = canvas.bands(&subject.fit.curve)?;
    let inversions = &subject.results.inversions;
    layers.extend(calibration::layers(scene, inversions, canvas.x_range));

    let message = match &subject.results.selection {
        _ if !subject.fit.curve.knows_noise() => "caption-fit-curve",
        Some(_) => "caption-fit-subset",
        None if scene.outcome.setup.has(conjugate_analysis::Role::Cluster) => "caption-fit-mixed",
        None => "caption-fit",
    };
    let size = scene
        .outcome
        .setup
        .formula
        .clone()
        .unwrap_or_else(|| naming::size(scene, subject.results.degree));
    let mut caption = vec![say!(
        scene.words,
        message,
        size = size,
        level = scene.level()
    )];
    caption.extend(noise::notes(
        scene,
        [subject.fit.curve.noise_source(None)].into_iter(),
    ));
    caption.extend((!inversions.is_empty()).then(|| say!(scene.words, "caption-readings")));
    let caption = caption.join(" ");
    let description = subject
        .fit
        .central
        .iter()
        .map(|central| answer::prediction(scene, central))
        .chain([of_band]);
    let mut chart = canvas.chart(layers, &canvas.data);
    chart
        .layers
        .extend(noise::marks(scene, subject, &canvas.data));
    figure(
        noting_sample(scene, subject, caption),
        vec![chart],
        description.collect::<Vec<_>>().join(" "),
    )
}

/// With no input, the rows along their time or in their order, with the mean and the forecasts.
fn in_order(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (words, fit, mean) = (scene.words, subject.fit, &subject.inference.parameters[0]);
    let shown = fit.plotted();
    let time = subject.results.time.as_ref();
    let time =
        time.and_then(|time| Some((time, time.column.as_deref()?, shown.column(Column::Time)?)));
    let xs = match time {
        Some((.., times)) => times.to_vec(),
        None => Vec::from_iter(shown.places.iter().map(|place| place.turn() as f64 + 1.0)),
    };
    let ys = shown.column(Column::Y).unwrap_or_default().iter().copied();
    let mut points: Vec<Point> = xs.into_iter().zip(ys).collect();
    let marks = noise::marks(scene, subject, &points);
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let Some(&(latest, last)) = points.last() else {
        return Ok(None);
    };
    let forecasts = subject.results.predictions.iter().filter(|_| fit.is_whole);
    let ahead = Vec::from_iter(forecasts.zip(1..).map(|(one, step)| {
        let x = (one.time.as_ref()).map_or(latest + f64::from(step), |time| time.number);
        (x, one.interval.lower, one.interval.upper)
    }));
    let end = ahead.last().map_or(latest, |one| one.0);
    let x_range = curve::padded(curve::extent([points[0].0, end]), 0.03);
    let x = match time {
        Some((time, column, _)) if time.is_date => panels::date_axis(
            scene,
            column,
            scene.outcome.setup.utc_offset.unwrap_or(0),
            x_range,
        ),
        Some((_, column, _)) => axis(scene.column_heading(column), x_range),
        None => axis(say!(words, "row-order"), x_range),
    };
    let (low, high) = (mean.interval.lower, mean.interval.upper);
    let heights = points
        .iter()
        .map(|point| point.1)
        .chain(ahead.iter().flat_map(|one| [one.1, one.2]));
    let y = axis(
        scene.column_heading(scene.modelled()),
        curve::padded(curve::extent(heights), 0.08),
    );
    // The forecasts fan out from the last row.
    let fan = Vec::from_iter(
        [(latest, last, last)]
            .into_iter()
            .chain(ahead.iter().copied()),
    );
    let mut layers = vec![
        layer(
            Role::Epistemic,
            None,
            Mark::Band(vec![(x_range.0, low, high), (x_range.1, low, high)]),
        ),
        layer(
            Role::Posterior,
            say!(words, "mean"),
            Mark::Line(vec![(x_range.0, mean.median), (x_range.1, mean.median)]),
        ),
        layer(
            Role::Data,
            say!(words, "data"),
            Mark::Points(points, Marker::Dot),
        ),
    ];
    layers.extend(marks);
    layers.extend(
        (!ahead.is_empty())
            .then(|| layer(Role::Predictive, say!(words, "forecast"), Mark::Band(fan))),
    );
    let chart = Chart {
        title: None,
        x,
        y,
        layers,
    };
    let caption = noting_sample(
        scene,
        subject,
        say!(
            words,
            if subject.results.generalized.is_some() {
                "caption-in-order"
            } else {
                "caption-series"
            },
            level = scene.level()
        ),
    );
    figure(
        caption,
        vec![chart],
        noise::mean(scene, subject).unwrap_or_default(),
    )
}

/// A probability or a rate over binned data: along a single input, or else against its own prediction.
fn over_bins(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (words, fit) = (scene.words, subject.fit);
    let noting_sample = |caption| scene.noting_sample(caption, fit.is_whole);
    if let ([input], Some(panel)) = (
        &fit.inputs[..],
        fit.plain_panels()?
            .panels
            .first()
            .filter(|_| fit.inputs.len() == 1),
    ) {
        if input.is_factor() {
            return Ok(None);
        }
        let mut charts = panels::charts(scene, fit, panel, &[(None, &panel.lines[0], input)]);
        for chart in &mut charts {
            chart.layers.extend(calibration::layers(
                scene,
                &subject.results.inversions,
                chart.x.range,
            ));
        }
        let notes = (!subject.results.inversions.is_empty())
            .then(|| say!(words, "caption-readings-linked"));
        let caption = [say!(
            words,
            "caption-fit-linked",
            measure = scene.measure(),
            level = scene.level()
        )]
        .into_iter()
        .chain(notes);
        return figure(
            noting_sample(Vec::from_iter(caption).join(" ")),
            charts,
            answer::headline(scene, subject, &[&input.name]).join(" "),
        );
    }
    let points = fit.predicted_and_seen()?;
    if points.len() < 3 {
        return Ok(None);
    }
    let range = curve::padded(
        curve::extent(
            points
                .iter()
                .flat_map(|&(predicted, seen)| [predicted, seen]),
        ),
        0.06,
    );
    let largest = points
        .iter()
        .map(|(predicted, seen)| (predicted - seen).abs())
        .fold(0.0, f64::max);
    let description = say!(
        words,
        "describe-bins",
        bins = points.len(),
        largest = digits::significant(largest, 2)
    );
    let layers = vec![
        layer(
            Role::Posterior,
            None,
            Mark::Line(vec![(range.0, range.0), (range.1, range.1)]),
        ),
        layer(Role::Data, None, Mark::Points(points, Marker::Dot)),
    ];
    let chart = Chart {
        title: None,
        x: axis(say!(words, "predicted"), range),
        y: axis(say!(words, "observed"), range),
        layers,
    };
    figure(
        noting_sample(say!(words, "caption-bins", measure = scene.measure())),
        vec![chart],
        description,
    )
}

/// Several inputs have no one axis, so each row is shown against its own prediction.
fn against_fitted(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let points: Vec<Point> = subject
        .fit
        .residuals()?
        .iter()
        .map(|row| (row.fitted, row.observed))
        .collect();
    if points.is_empty() {
        return Ok(None);
    }
    let (words, y) = (scene.words, scene.modelled());
    let range = curve::padded(
        curve::extent(
            points
                .iter()
                .flat_map(|&(fitted, observed)| [fitted, observed]),
        ),
        0.06,
    );
    let description = say!(
        words,
        "describe-fitted",
        rows = points.len(),
        low = digits::significant(range.0, 3),
        high = digits::significant(range.1, 3)
    );
    let caption = noting_sample(scene, subject, say!(words, "caption-fitted"));
    let marks = noise::marks(scene, subject, &points);
    let mut layers = vec![
        layer(
            Role::Posterior,
            None,
            Mark::Line(vec![(range.0, range.0), (range.1, range.1)]),
        ),
        layer(Role::Data, None, Mark::Points(points, Marker::Dot)),
    ];
    layers.extend(marks);
    let chart = Chart {
        title: None,
        x: axis(scene.heading(say!(words, "fitted"), y), range),
        y: axis(scene.column_heading(y), range),
        layers,
    };
    figure(caption, vec![chart], description)
}

pub fn draws(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    const COUNT: usize = 20;
    let Some(canvas) = Canvas::new(scene, subject)? else {
        return Ok(None);
    };
    let seed = subject.fit.seed;
    let curves = subject
        .fit
        .curve
        .draws(&canvas.xs, COUNT, seed)?
        .into_iter()
        .enumerate();
    let line = |ys: Vec<f64>| Mark::Line(canvas.xs.iter().copied().zip(ys).collect());
    let layers = curves
        .map(|(index, ys)| {
            layer(
                Role::Draw,
                (index == 0).then(|| say!(scene.words, "draws")),
                line(ys),
            )
        })
        .collect();
    figure(
        say!(scene.words, "caption-draws", count = COUNT, seed = seed),
        vec![canvas.chart(layers, &canvas.data)],
        canvas.bands(&subject.fit.curve)?.description,
    )
}

pub fn ridge(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (Some(canvas), Some(penalty)) = (Canvas::new(scene, subject)?, subject.fit.ridge_penalty)
    else {
        return Ok(None);
    };
    let Bands {
        layers: bayes,
        description,
    } = canvas.bands(&subject.fit.curve)?;
    let ridge = Vec::from_iter(bayes.last().cloned());
    let panels = [
        (format!("ridge, λ = {}", digits::brief(penalty)), ridge),
        (say!(scene.words, "bayes"), bayes),
    ];
    let charts = panels.map(|(title, layers)| Chart {
        title: Some(title),
        ..canvas.chart(layers, &canvas.data)
    });
    figure(
        say!(scene.words, "caption-ridge", level = scene.level()),
        charts.into(),
        description,
    )
}
