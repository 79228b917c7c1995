//! Where the plot goes in a panel, and the axes around it.

use crate::chart::{Axis, Chart, Mark, Point, Scale};
use crate::geometry::{Pixel, Rect};
use crate::ink::{Align, Ink, Type};
use crate::size::Size;
use crate::text::{self, LEADING};
use crate::ticks::{self, Ticks};

const TICK: f64 = 4.0;
const GAP: f64 = 4.0;
/// Room for a marker on the edge of the plot.
const MARGIN: f64 = 8.0;

/// From the values of one axis to pixels.
#[derive(Debug, Clone, Copy)]
pub struct Ruler {
    range: (f64, f64),
    log: bool,
    pixels: (f64, f64),
}

impl Ruler {
    fn new(axis: &Axis, pixels: (f64, f64)) -> Self {
        let log = axis.scale == Scale::Log;
        let (range, pixels) = match &axis.scale {
            Scale::Categories(names) => (
                (-0.7, names.len() as f64 - 0.3),
                (pixels.0.min(pixels.1), pixels.0.max(pixels.1)),
            ),
            _ => (usable(axis.range, log), pixels),
        };
        Self { range, log, pixels }
    }

    /// An infinity lands far outside the plot, where clipping can still do arithmetic with it.
    pub fn place(&self, value: f64) -> f64 {
        let (low, high) = self.range;
        let fraction = match self.log {
            true if value <= 0.0 => f64::NEG_INFINITY,
            true => (value.ln() - low.ln()) / (high.ln() - low.ln()),
            false => (value - low) / (high - low),
        };
        self.pixels.0 + fraction.clamp(-1e7, 1e7) * (self.pixels.1 - self.pixels.0)
    }

    fn length(&self) -> f64 {
        (self.pixels.1 - self.pixels.0).abs()
    }
}

/// A finite range that rises by enough for its ticks to differ.
fn usable((a, b): (f64, f64), log: bool) -> (f64, f64) {
    const LARGEST: f64 = 1e305;
    if !a.is_finite() || !b.is_finite() || (log && a.min(b) <= 0.0) {
        return if log { (1.0, 10.0) } else { (0.0, 1.0) };
    }
    let (low, high) = (
        a.min(b).clamp(-LARGEST, LARGEST),
        a.max(b).clamp(-LARGEST, LARGEST),
    );
    let size = low.abs().max(high.abs());
    let least = if log { 1e-12 } else { 4e-15 } * size;
    match high - low {
        _ if size < 1.0 / LARGEST => {
            if log {
                (1.0, 10.0)
            } else {
                (-1.0, 1.0)
            }
        }
        0.0 => (low - 0.1 * size, high + 0.1 * size),
        span if span < least => (low - least, high + least),
        _ => (low, high),
    }
}

/// A panel without its marks.
pub struct Axes {
    pub plot: Rect,
    pub x: Ruler,
    pub y: Ruler,
    /// Where the text under the plot ends.
    pub bottom: f64,
    pub markup: String,
}

impl Axes {
    /// `top` is where the title ends.
    pub fn new(chart: &Chart, size: Size, top: f64) -> Self {
        let top = top + MARGIN + 2.0;
        let mut plot = Rect::new((MARGIN, top), (size.width - MARGIN, top + size.plot_height));
        let shown = |axis: &Axis| size.has_text() && axis.scale != Scale::Hidden;
        let mut markup = String::new();
        let mut bottom = plot.bottom + MARGIN;
        if chart.x.scale == Scale::Hidden && chart.y.scale == Scale::Hidden {
            // Such a chart has no text under it, and takes that room.
            plot.bottom += 3.0 * size.font;
            plot = with_equal_units(chart, plot);
            bottom = plot.bottom + MARGIN;
        }
        let names = row_names(&chart.y, size);
        if let Some(lines) = names.iter().map(Vec::len).max() {
            let row = (lines.max(1) as f64 * LEADING + 0.5) * size.font;
            plot.bottom = plot.top + (row * (names.len() as f64 + 0.4)).max(0.5 * size.plot_height);
        }
        let y = Ruler::new(&chart.y, (plot.bottom, plot.top));
        let y_ticks = shown(&chart.y).then(|| y_ticks(&chart.y, y, size));
        if let Some(ticks) = &y_ticks {
            let left = y_name(&chart.y, ticks, y, size.font, &mut markup);
            plot.left = match names.is_empty() {
                true => y_labels(ticks, y, left, size.font, &mut markup),
                false => row_text(&names, y, left, size.font, &mut markup),
            };
        }
        let mut lines = Vec::new();
        if shown(&chart.x) {
            let ticks = x_ticks(&chart.x, &mut plot, size);
            let x = Ruler::new(&chart.x, (plot.left, plot.right));
            bottom = x_text(&chart.x, &ticks, x, plot.bottom, size, &mut markup);
            lines.extend(
                tick_marks(&ticks, x)
                    .map(|(at, length)| vec![(at, plot.bottom), (at, plot.bottom + length)]),
            );
        }
        if let Some(ticks) = &y_ticks {
            lines.extend(
                tick_marks(ticks, y)
                    .map(|(at, length)| vec![(plot.left - length, at), (plot.left, at)]),
            );
            lines.push(vec![(plot.left, plot.top), (plot.left, plot.bottom)]);
            let across = |(value, _): &(f64, String)| {
                vec![(plot.left, y.place(*value)), (plot.right, y.place(*value))]
            };
            if !chart
                .layers
                .iter()
                .any(|layer| matches!(layer.mark, Mark::Contours { .. }))
            {
                markup +=
                    &Ink::Lines("rule", ticks.labelled.iter().map(across).collect()).markup(None);
            }
        }
        if chart.x.scale != Scale::Hidden {
            lines.push(vec![(plot.left, plot.bottom), (plot.right, plot.bottom)]);
        }
        markup += &Ink::Lines("axis", lines).markup(None);
        Self {
            plot,
            x: Ruler::new(&chart.x, (plot.left, plot.right)),
            y,
            bottom,
            markup,
        }
    }

    pub fn place(&self, (x, y): Point) -> Pixel {
        (self.x.place(x), self.y.place(y))
    }
}

fn with_equal_units(chart: &Chart, room: Rect) -> Rect {
    let [width, height] = [&chart.x, &chart.y]
        .map(|axis| usable(axis.range, false))
        .map(|(low, high)| high - low);
    let aspect = (width / height).clamp(0.01, 100.0);
    let height = room.height().min(room.width() / aspect);
    Rect::around(room.center(), height * aspect, height)
}

fn tick_marks(ticks: &Ticks, ruler: Ruler) -> impl Iterator<Item = (f64, f64)> {
    let major = ticks
        .labelled
        .iter()
        .map(move |(value, _)| (ruler.place(*value), TICK));
    major.chain(
        ticks
            .minor
            .iter()
            .map(move |value| (ruler.place(*value), TICK / 2.0)),
    )
}

/// Whether labels of these extents along the axis keep apart.
fn apart(ticks: &Ticks, ruler: Ruler, extent: impl Fn(&str) -> f64) -> bool {
    ticks.labelled.windows(2).all(|pair| {
        (ruler.place(pair[1].0) - ruler.place(pair[0].0)).abs()
            >= (extent(&pair[0].1) + extent(&pair[1].1)) / 2.0
    })
}

/// The lines of each row's name, if the axis has rows.
fn row_names(axis: &Axis, size: Size) -> Vec<Vec<String>> {
    match &axis.scale {
        Scale::Categories(names) if size.has_text() => names
            .iter()
            .map(|name| text::wrap_name(name, size.font, 0.48 * size.width, 4))
            .collect(),
        _ => Vec::new(),
    }
}

/// Returns where the plot can start.
fn row_text(names: &[Vec<String>], ruler: Ruler, left: f64, font: f64, markup: &mut String) -> f64 {
    let right = left + text::widest(names.iter().flatten(), font);
    for (row, lines) in names.iter().enumerate() {
        for (index, line) in lines.iter().enumerate() {
            let below = (index as f64 - (lines.len() - 1) as f64 / 2.0) * LEADING * font;
            let at = (right, ruler.place(row as f64) + below);
            *markup += &Type::new("name", font, Align::End).markup(line, at);
        }
    }
    right + GAP + TICK
}

fn y_ticks(axis: &Axis, ruler: Ruler, size: Size) -> Ticks {
    let fit = |ticks: &Ticks| apart(ticks, ruler, |_| 1.7 * size.font);
    ticks::choose(
        &axis.scale,
        ruler.range,
        (ruler.length() / 42.0).max(6.0),
        fit,
    )
}

/// Also moves the plot's right edge in, if the last label needs the room.
fn x_ticks(axis: &Axis, plot: &mut Rect, size: Size) -> Ticks {
    let choose = |plot: &Rect| {
        let ruler = Ruler::new(axis, (plot.left, plot.right));
        let fit = |ticks: &Ticks| {
            apart(ticks, ruler, |label| {
                text::width(label, size.font) + size.font
            })
        };
        (
            ticks::choose(
                &axis.scale,
                ruler.range,
                (ruler.length() / 60.0).max(7.0),
                fit,
            ),
            ruler,
        )
    };
    let (ticks, ruler) = choose(plot);
    if let Some((value, label)) = ticks.labelled.last() {
        let end = ruler.place(*value) + text::width(label, size.font) / 2.0 + 2.0;
        plot.right -= (end - size.width).max(0.0);
    }
    choose(plot).0
}

/// The axis's name in up to two lines, and the offset of its labels, which is never cut.
fn name_lines(axis: &Axis, ticks: &Ticks, font: f64, room: f64) -> Vec<String> {
    let mut lines = text::wrap(&axis.label, font, room, 2);
    match (&ticks.offset, lines.last_mut()) {
        (Some(offset), Some(last)) if text::width(&format!("{last} {offset}"), font) <= room => {
            *last += &format!(" {offset}");
        }
        (offset, _) => lines.extend(offset.clone()),
    }
    lines
}

/// Returns where the labels can start.
fn y_name(axis: &Axis, ticks: &Ticks, ruler: Ruler, font: f64, markup: &mut String) -> f64 {
    let middle = (ruler.pixels.0 + ruler.pixels.1) / 2.0;
    let mut x = 2.0;
    for line in name_lines(axis, ticks, font, ruler.length() + MARGIN) {
        // A lone symbol is hard to recognise on its side.
        let style = Type::new("name", font, Align::Middle);
        let style = if text::width(&line, font) > LEADING * font {
            style.turned()
        } else {
            style
        };
        *markup += &style.markup(&line, (x + LEADING * font / 2.0, middle));
        x += LEADING * font;
    }
    x + GAP
}

/// Returns where the plot can start.
fn y_labels(ticks: &Ticks, ruler: Ruler, left: f64, font: f64, markup: &mut String) -> f64 {
    let x = left + text::widest(ticks.labelled.iter().map(|(_, label)| label), font);
    for (value, label) in &ticks.labelled {
        *markup += &Type::new("tick", font, Align::End).markup(label, (x, ruler.place(*value)));
    }
    x + GAP + TICK
}

/// Returns where the text ends.
fn x_text(
    axis: &Axis,
    ticks: &Ticks,
    ruler: Ruler,
    top: f64,
    size: Size,
    markup: &mut String,
) -> f64 {
    let (font, line_height) = (size.font, LEADING * size.font);
    let top = top + TICK + 2.0;
    for (value, label) in &ticks.labelled {
        let half = text::width(label, font) / 2.0;
        let x = ruler.place(*value).max(half).min(size.width - half);
        *markup +=
            &Type::new("tick", font, Align::Middle).markup(label, (x, top + line_height / 2.0));
    }
    let mut y = top + line_height + GAP;
    let center = (ruler.pixels.0 + ruler.pixels.1) / 2.0;
    for line in name_lines(axis, ticks, font, size.width - 2.0 * GAP) {
        let middle = center.min(size.width - GAP - text::width(&line, font) / 2.0);
        *markup +=
            &Type::new("name", font, Align::Middle).markup(&line, (middle, y + line_height / 2.0));
        y += line_height;
    }
    y + 2.0
}
