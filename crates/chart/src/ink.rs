//! Shapes in pixels, and how plotters puts each on the SVG back end.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::backend::SvgBackend;
use crate::chart::{Marker, Role};
use crate::geometry::Pixel;

/// plotters has whole coordinates only, so the `viewBox` has this many units to a pixel.
pub const UNITS_PER_PIXEL: f64 = 4.0;

/// Half the width of an arrowhead, and its length.
pub const ARROW: Pixel = (4.0, 8.0);

/// Dots with a smaller radius than this are a crowd, and are drawn paler so that curves show through.
const CLOUD: f64 = 1.9;

/// Shapes of one kind. A name is a class of `chart.css`, without its prefix.
#[derive(Debug, Clone)]
pub enum Ink {
    Lines(&'static str, Vec<Vec<Pixel>>),
    Areas(&'static str, Vec<Vec<Pixel>>),
    Markers {
        marker: Marker,
        radius: f64,
        centers: Vec<Pixel>,
    },
    /// Each tip, and whether it points up.
    Arrows(Vec<(Pixel, bool)>),
}

impl Ink {
    pub fn markup(&self, role: Option<Role>) -> String {
        match self {
            Self::Lines(name, lines) => paint(name, role, |area| {
                lines
                    .iter()
                    .try_for_each(|line| area.draw(&PathElement::new(all_units(line), BLACK)))
            }),
            Self::Areas(name, areas) => paint(name, role, |area| {
                areas
                    .iter()
                    .try_for_each(|corners| area.draw(&Polygon::new(all_units(corners), BLACK)))
            }),
            Self::Markers {
                marker,
                radius,
                centers,
            } => markers(*marker, *radius, centers, role),
            Self::Arrows(tips) => {
                let head = |&((x, y), up): &(Pixel, bool)| {
                    let base = if up { y + ARROW.1 } else { y - ARROW.1 };
                    vec![(x, y), (x - ARROW.0, base), (x + ARROW.0, base)]
                };
                Self::Areas("solid", tips.iter().map(head).collect()).markup(role)
            }
        }
    }
}

/// Which part of a text is at its position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Start,
    Middle,
    End,
}

/// How a line of text is set.
#[derive(Debug, Clone, Copy)]
pub struct Type {
    name: &'static str,
    font: f64,
    align: Align,
    role: Option<Role>,
    upright: bool,
}

impl Type {
    pub fn new(name: &'static str, font: f64, align: Align) -> Self {
        Self {
            name,
            font,
            align,
            role: None,
            upright: true,
        }
    }

    pub fn colored(self, role: Role) -> Self {
        Self {
            role: Some(role),
            ..self
        }
    }

    /// Reading upwards.
    pub fn turned(self) -> Self {
        Self {
            upright: false,
            ..self
        }
    }

    /// `(x, y)` is level with the middle of the letters.
    pub fn markup(&self, text: &str, (x, y): Pixel) -> String {
        let drop = 0.35 * self.font;
        let (baseline, transform) = match self.upright {
            true => ((x, y + drop), FontTransform::None),
            false => ((x + drop, y), FontTransform::Rotate270),
        };
        let side = match self.align {
            Align::Start => HPos::Left,
            Align::Middle => HPos::Center,
            Align::End => HPos::Right,
        };
        let style = TextStyle::from(("sans-serif", self.font).into_font().transform(transform))
            .pos(Pos::new(side, VPos::Bottom));
        paint(self.name, self.role, |area| {
            area.draw(&Text::new(text, units(baseline), &style))
        })
    }
}

type Area<'a> = DrawingArea<SvgBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::convert::Infallible>>;

fn paint(name: &str, role: Option<Role>, draw: impl FnOnce(&Area<'_>) -> Drawn) -> String {
    let class = match role {
        Some(role) => format!("cj-{name} cj-{}", role_name(role)),
        None => format!("cj-{name}"),
    };
    let mut markup = String::new();
    let area = SvgBackend::new(&mut markup, &class).into_drawing_area();
    // The back end writes to a string and measures no font, so it cannot fail.
    let _ = draw(&area).and_then(|()| area.present());
    drop(area);
    markup
}

fn markers(marker: Marker, radius: f64, centers: &[Pixel], role: Option<Role>) -> String {
    let mut centers = all_units(centers);
    // The path holds the steps between markers, which are short when they are in order.
    centers.sort_unstable();
    let size = |factor: f64| (radius * factor * UNITS_PER_PIXEL).round() as i32;
    let name = match marker {
        Marker::Dot if radius < CLOUD => "cloud",
        Marker::Dot => "dots",
        Marker::Ring | Marker::Cross => "hollow",
        Marker::Diamond | Marker::Triangle => "solid",
    };
    paint(name, role, |area| {
        centers.iter().try_for_each(|&(x, y)| match marker {
            Marker::Dot => area.draw(&Circle::new((x, y), size(1.0), BLACK.filled())),
            Marker::Ring => area.draw(&Circle::new((x, y), size(1.15), BLACK)),
            Marker::Cross => area.draw(&Cross::new((x, y), size(1.0), BLACK)),
            Marker::Triangle => area.draw(&TriangleMarker::new((x, y), size(1.5), BLACK)),
            Marker::Diamond => {
                let reach = size(1.4);
                area.draw(&Polygon::new(
                    [
                        (x - reach, y),
                        (x, y - reach),
                        (x + reach, y),
                        (x, y + reach),
                    ],
                    BLACK,
                ))
            }
        })
    })
}

/// The name of a role in classes and in CSV files.
pub fn role_name(role: Role) -> &'static str {
    const SERIES: [&str; 6] = [
        "series-1", "series-2", "series-3", "series-4", "series-5", "series-6",
    ];
    match role {
        Role::Prior => "prior",
        Role::Likelihood => "likelihood",
        Role::Posterior => "posterior",
        Role::Predictive => "predictive",
        Role::Epistemic => "epistemic",
        Role::Emphasis => "emphasis",
        Role::Data => "data",
        Role::Draw => "draw",
        Role::Truth => "truth",
        Role::Grid => "grid",
        Role::Rival => "rival",
        Role::Guide => "guide",
        Role::Series(index) => SERIES[index % SERIES.len()],
    }
}

fn units((x, y): Pixel) -> (i32, i32) {
    (
        (x * UNITS_PER_PIXEL).round() as i32,
        (y * UNITS_PER_PIXEL).round() as i32,
    )
}

fn all_units(points: &[Pixel]) -> Vec<(i32, i32)> {
    points.iter().copied().map(units).collect()
}
