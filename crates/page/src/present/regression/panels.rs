//! The curve along each input, with the data behind it: for one fit, or for each group's.

use conjugate_analysis::{Fit, Input, Line, Panel, RegressionFit, Role as Column};
use conjugate_chart::{Axis, Chart, Layer, Mark, Marker, Role, Scale};
use conjugate_world::{Result, date};

use super::effects;
use crate::present::curve::{Range, layer};
use crate::present::exhibit::{Drawn, FEW_GROUPS, OfRegression, figure};
use crate::present::scene::Scene;
use crate::present::{curve, decision};
use crate::words::say;

/// An axis for an input that is not a factor.
pub fn input_axis(scene: &Scene<'_>, input: &Input, range: Range) -> Axis {
    if input.is_date() {
        return date_axis(scene, &input.name, input.utc_offset, range);
    }
    let is_log = input.is_logarithmic && range.0 > 0.0;
    Axis {
        label: scene.column_heading(&input.name),
        range,
        scale: if is_log { Scale::Log } else { Scale::Linear },
    }
}

/// An axis for a column of dates, by the clock that is `utc_offset` seconds east of UTC.
pub fn date_axis(scene: &Scene<'_>, column: &str, utc_offset: i32, range: Range) -> Axis {
    let mut label = scene.column_heading(column);
    if utc_offset != 0 {
        label += &format!(" (UTC{})", date::offset_name(utc_offset));
    }
    Axis {
        label,
        range,
        scale: Scale::Date(utc_offset),
    }
}

/// An axis for the response in its own units, around `heights`.
pub fn response_axis(scene: &Scene<'_>, fit: &RegressionFit, heights: Range, air: f64) -> Axis {
    if let Some(link) = fit.link() {
        let heights = (
            heights.0.max(0.0),
            heights.1.min(link.invert(f64::INFINITY)),
        );
        return Axis {
            label: scene.measure(),
            range: curve::padded(heights, air),
            scale: Scale::Linear,
        };
    }
    let is_log = fit.is_logarithmic() && heights.0 > 0.0;
    Axis {
        label: scene.column_heading(scene.column(Column::Y)),
        range: curve::padded_on(is_log, heights, air),
        scale: if is_log { Scale::Log } else { Scale::Linear },
    }
}

/// A plain curve in one input has the `fit` figure, which says more.
pub fn are_needed(scene: &Scene<'_>) -> bool {
    let mut fits = scene.outcome.fits.iter().filter_map(Fit::regression);
    fits.any(|fit| fit.inputs.len() > 1 || fit.inputs.iter().any(Input::is_factor))
}

pub fn draw(scene: &Scene<'_>, subject: &OfRegression<'_>) -> Drawn {
    let (words, fit) = (scene.words, subject.fit);
    let panels = fit.panels()?;
    if panels.panels.is_empty() {
        return Ok(None);
    }
    let name = |(other, value): (usize, f64)| {
        let other = &fit.inputs[other];
        let shown = effects::value(scene, &other.name, &other.value(value));
        if other.is_label() {
            shown
        } else {
            format!("{} = {shown}", scene.label(&other.name))
        }
    };
    let charts = panels.panels.iter().flat_map(|panel| {
        let lines = panel
            .lines
            .iter()
            .map(|line| (line.setting.map(name), line, &fit.inputs[panel.input]));
        charts(scene, fit, panel, &Vec::from_iter(lines))
    });
    let caption = [
        Some(say!(
            words,
            if fit.link().is_some() && fit.inputs.len() > 1 {
                "caption-effects-linked"
            } else if fit.inputs.len() > 1 {
                "caption-effects"
            } else {
                "caption-effect"
            },
            level = scene.level()
        )),
        (panels.left_out > 0).then(|| say!(words, "caption-effects-rest", count = panels.left_out)),
    ];
    let caption = Vec::from_iter(caption.into_iter().flatten()).join(" ");
    let description = effects::sentences(scene, subject).join(" ");
    figure(
        scene.noting_sample(caption, panels.is_whole),
        charts.collect(),
        description,
    )
}

/// The groups' curves over each other.
pub fn groups(scene: &Scene<'_>) -> Drawn {
    const MOST_GROUPS: usize = 24;
    let names = scene
        .outcome
        .results
        .inferences()
        .filter_map(|(group, _)| group);
    let fits = Vec::from_iter(names.zip(scene.outcome.fits.iter().filter_map(Fit::regression)));
    let (Some(&(_, first)), true) = (fits.first(), fits.len() > 1) else {
        return Ok(None);
    };
    let shown = fits
        .iter()
        .take(MOST_GROUPS)
        .map(|&(name, fit)| Ok((name, fit, fit.plain_panels()?)));
    let shown = shown.collect::<Result<Vec<_>>>()?;
    let charts = shown[0].2.panels.iter().flat_map(|panel| {
        let lines = shown.iter().filter_map(|(name, fit, own)| {
            let is_same = |own: &&Panel| {
                own.input == panel.input && own.cycle.is_some() == panel.cycle.is_some()
            };
            Some((
                Some(scene.label(name)),
                own.panels.iter().find(is_same)?.lines.first()?,
                &fit.inputs[panel.input],
            ))
        });
        charts(scene, first, panel, &Vec::from_iter(lines))
    });
    let charts = Vec::from_iter(charts);
    if charts.is_empty() {
        return Ok(None);
    }
    let mut caption = say!(scene.words, "caption-fits", level = scene.level());
    if shown.len() < fits.len() {
        let some = say!(
            scene.words,
            "caption-fits-many",
            shown = shown.len(),
            all = fits.len()
        );
        caption = format!("{some} {caption}");
    }
    let caption = scene.noting_sample(caption, shown.iter().all(|(.., own)| own.is_whole));
    let description = decision::sentences(scene)
        .into_iter()
        .next()
        .unwrap_or(caption.clone());
    figure(caption, charts, description)
}

/// A line with its label, and the input as its own fit knows it.
type Labelled<'a> = (Option<String>, &'a Line, &'a Input);

/// Only a few lines can be told apart in one chart, so more are dealt out over several with the same axes.
pub fn charts(
    scene: &Scene<'_>,
    fit: &RegressionFit,
    panel: &Panel,
    lines: &[Labelled<'_>],
) -> Vec<Chart> {
    let input = &fit.inputs[panel.input];
    let data = || lines.iter().flat_map(|(_, line, _)| &line.data);
    let curves = || lines.iter().flat_map(|(_, line, _)| &line.curve);
    let heights = data()
        .map(|point| point.1)
        .chain(curves().map(|(_, band)| band.median));
    let core = curve::extent(heights);
    // Bins scatter far less than rows do, so beside them a band needs more room.
    let room = if fit.link().is_some() { 5.0 } else { 0.5 };
    let (floor, ceiling) = curve::padded_on(fit.is_logarithmic() && core.0 > 0.0, core, room);
    let ends = curves().flat_map(|(_, band)| [band.interval.lower, band.interval.upper]);
    // A prior alone has no points that a wide band could dwarf.
    let kept = |end: f64| match scene.outcome.has_no_data {
        true => end,
        false => end.clamp(floor, ceiling),
    };
    let heights = curve::union([core, curve::extent(ends.map(kept).chain([core.0]))]);
    let y = response_axis(scene, fit, heights, 0.06);
    let is_alone = lines.len() == 1;
    let each = lines
        .len()
        .div_ceil(lines.len().div_ceil(FEW_GROUPS).max(1));
    let shares = lines.chunks(each.max(1));
    if input.is_factor() {
        return shares
            .map(|lines| levels(scene, input, y.clone(), lines, is_alone))
            .collect();
    }
    let range = curve::extent(curves().map(|(x, _)| *x));
    let mut x = input_axis(
        scene,
        input,
        curve::padded_on(input.is_logarithmic, range, 0.04),
    );
    if panel.cycle.is_some() {
        x.label = say!(scene.words, "one-cycle", x = x.label);
    }
    let chart = |lines| Chart {
        title: None,
        x: x.clone(),
        y: y.clone(),
        layers: curve_layers(lines, is_alone),
    };
    shares.map(chart).collect()
}

/// Each line over its band and its data.
fn curve_layers(lines: &[Labelled<'_>], is_alone: bool) -> Vec<Layer> {
    const MARKERS: [Marker; 5] = [
        Marker::Dot,
        Marker::Ring,
        Marker::Triangle,
        Marker::Diamond,
        Marker::Cross,
    ];
    let (mut below, mut above) = (Vec::new(), Vec::new());
    for (index, (label, line, _)) in lines.iter().enumerate() {
        let [band_role, data_role, role] = match is_alone {
            true => [Role::Epistemic, Role::Data, Role::Posterior],
            false => [Role::Series(index); 3],
        };
        let band = line
            .curve
            .iter()
            .map(|(x, band)| (*x, band.interval.lower, band.interval.upper));
        let points = Mark::Points(line.data.clone(), MARKERS[index % MARKERS.len()]);
        below.extend([
            layer(band_role, None, Mark::Band(band.collect())),
            layer(data_role, None, points),
        ]);
        let middle = line.curve.iter().map(|(x, band)| (*x, band.median));
        above.push(layer(
            role,
            label.clone().filter(|_| !is_alone),
            Mark::Line(middle.collect()),
        ));
    }
    [below, above].concat()
}

/// A factor's levels as rows, with each line's estimate in its own lane over its data.
fn levels(
    scene: &Scene<'_>,
    input: &Input,
    response: Axis,
    lines: &[Labelled<'_>],
    is_alone: bool,
) -> Chart {
    let lane = 0.7 / lines.len() as f64;
    let (mut below, mut above) = (Vec::new(), Vec::new());
    for (index, (label, line, own)) in lines.iter().enumerate() {
        let row = |value: f64| {
            let name = &own.levels.iter().find(|level| level.value == value)?.name;
            let row = input.levels.iter().position(|level| level.name == *name)?;
            Some(row as f64 - 0.35 + lane * (index as f64 + 0.5))
        };
        // The golden ratio spreads the points evenly across their lane.
        let jitter = |count: usize| 0.7 * lane * ((count as f64 * 0.618_034).fract() - 0.5);
        let data = line
            .data
            .iter()
            .enumerate()
            .filter_map(|(count, &(x, y))| Some((y, row(x)? + jitter(count))));
        below.push(layer(
            Role::Guide,
            None,
            Mark::Points(data.collect(), Marker::Dot),
        ));
        let rows = line.curve.iter().filter_map(|(x, band)| {
            Some((
                row(*x)?,
                band.interval.lower,
                band.median,
                band.interval.upper,
            ))
        });
        let role = if is_alone {
            Role::Posterior
        } else {
            Role::Series(index)
        };
        above.push(layer(role, label.clone(), Mark::Rows(rows.collect())));
    }
    let names = input.levels.iter().map(|level| scene.label(&level.name));
    let y = Axis {
        label: scene.label(&input.name),
        scale: Scale::Categories(names.collect()),
        ..Axis::default()
    };
    Chart {
        title: None,
        x: response,
        y,
        layers: [below, above].concat(),
    }
}
