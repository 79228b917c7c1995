//! Finds room for a layer's label beside its mark.

use crate::chart::{Layer, Mark, Role};
use crate::geometry::{Pixel, Rect, between, distance, surrounds, walk};
use crate::ink::{ARROW, Align, Ink, Type};
use crate::occupancy::{Occupancy, Owners, extent, owner};
use crate::text::{self, LEADING};

/// The eight ways from a point to a label, best first.
const DIRECTIONS: [Pixel; 8] = [
    (1.0, -1.0),
    (-1.0, -1.0),
    (1.0, 0.0),
    (-1.0, 0.0),
    (0.0, -1.0),
    (1.0, 1.0),
    (-1.0, 1.0),
    (0.0, 1.0),
];

#[derive(Debug, Clone)]
pub struct Label {
    pub rect: Rect,
    /// The side nearest the mark, which stays put when the font is narrower than was allowed for.
    align: Align,
    lines: Vec<String>,
    role: Role,
    leader: Option<Pixel>,
}

impl Label {
    pub fn markup(&self, font: f64) -> String {
        let x = match self.align {
            Align::Start => self.rect.left,
            Align::Middle => self.rect.center().0,
            Align::End => self.rect.right,
        };
        let style = Type::new("label", font, self.align).colored(self.role);
        let middle = |row: usize| self.rect.top + (row as f64 + 0.5) * LEADING * font;
        let leader = self.leader.map(|from| {
            Ink::Lines("leader", vec![vec![from, self.rect.nearest(from)]]).markup(Some(self.role))
        });
        let lines = self
            .lines
            .iter()
            .enumerate()
            .map(|(row, line)| style.markup(line, (x, middle(row))));
        lines.chain(leader).collect()
    }
}

/// A place that a label might take.
#[derive(Clone, Copy)]
struct Spot {
    rect: Rect,
    align: Align,
    merit: f64,
    /// Where a line to the label starts, if it is too far from its mark to do without.
    leader: Option<Pixel>,
}

impl Spot {
    fn on(center: Pixel, (width, height): Pixel, merit: f64) -> Self {
        Self {
            rect: Rect::around(center, width, height),
            align: Align::Middle,
            merit,
            leader: None,
        }
    }

    /// The eight spots at a distance from a point.
    fn around((x, y): Pixel, gap: f64, size: Pixel, merit: f64) -> impl Iterator<Item = Self> {
        DIRECTIONS
            .into_iter()
            .enumerate()
            .map(move |(rank, (dx, dy))| {
                let gap = if dx * dy == 0.0 { gap } else { 0.7 * gap };
                let center = (x + dx * (gap + size.0 / 2.0), y + dy * (gap + size.1 / 2.0));
                let align = [Align::End, Align::Middle, Align::Start][(dx + 1.0) as usize];
                Self {
                    align,
                    ..Self::on(center, size, merit - 0.08 * rank as f64)
                }
            })
    }
}

/// Places the labels of one frame, each clear of the ink and of the labels before it.
pub struct Labeller<'a> {
    layers: &'a [Layer],
    shapes: &'a [Vec<Ink>],
    plot: Rect,
    font: f64,
    ink: Occupancy,
    /// The layers that a reader could take a curve's label to mean.
    curves: Owners,
    taken: Vec<Rect>,
}

impl<'a> Labeller<'a> {
    pub fn new(layers: &'a [Layer], shapes: &'a [Vec<Ink>], plot: Rect, font: f64) -> Self {
        let mut ink = Occupancy::new(&plot);
        let mut curves = 0;
        for (index, (layer, shapes)) in layers.iter().zip(shapes).enumerate() {
            shapes.iter().for_each(|shape| ink.add(shape, owner(index)));
            if matches!(
                layer.mark,
                Mark::Line(_) | Mark::Vertical(_) | Mark::Horizontal(_)
            ) && layer.role != Role::Draw
            {
                curves |= owner(index);
            }
        }
        Self {
            layers,
            shapes,
            plot,
            font,
            ink,
            curves,
            taken: Vec::new(),
        }
    }

    /// `None` when no place would be both free and unmistakable. `before` is where the label was
    /// in the previous frame: it stays near there if it can.
    pub fn beside(&mut self, index: usize, text: &str, before: Option<Rect>) -> Option<Label> {
        let whole = text::width(text, self.font);
        let rooms = [whole + 1.0, 0.62 * whole]
            .into_iter()
            .filter(|&room| room < 0.6 * self.plot.width());
        let mut settings = rooms.map(|room| text::wrap(text, self.font, room, 3));
        let (lines, spot) = settings.find_map(|lines| {
            let keeps_words = lines.len() <= 2 && lines.join(" ") == text.trim();
            let spots = keeps_words.then(|| self.spots(index, self.measure(&lines)))?;
            Some((lines, self.best(spots, owner(index), before)?))
        })?;
        // Text on an area of its own colour would be faint.
        let Layer { role, mark, .. } = &self.layers[index];
        Some(self.take(
            spot,
            lines,
            if matches!(mark, Mark::Band(_)) {
                Role::Data
            } else {
                *role
            },
        ))
    }

    /// A note goes at its place or as near as is free, and over ink if it must.
    pub fn note(&mut self, at: Pixel, text: &str, role: Role, bounds: &Rect) -> Option<Label> {
        let lines = text::wrap(text, self.font, 0.5 * bounds.width(), 3);
        let size = self.measure(&lines);
        let near = [0.0, 7.0, 14.0]
            .into_iter()
            .flat_map(|gap| Spot::around(at, gap, size, 0.0));
        let spots = std::iter::once(Spot::on(at, size, 0.0)).chain(near);
        let spots = spots.map(|spot| Spot {
            rect: spot.rect.pushed_into(bounds),
            ..spot
        });
        let spot = spots
            .filter(|spot| self.is_vacant(&spot.rect))
            .min_by_key(|spot| self.ink.within(&spot.rect) != 0)?;
        Some(self.take(spot, lines, role))
    }

    /// A contour's label sits on its line, where it `is_clear` of the other contours.
    pub fn on_contour(
        &mut self,
        lines: &[Vec<Pixel>],
        is_clear: impl Fn(&Rect) -> bool,
        text: &str,
        role: Role,
    ) -> Option<Label> {
        let words = vec![text.to_owned()];
        let size = self.measure(&words);
        let roomy = lines
            .iter()
            .filter(|line| extent(line).width().max(extent(line).height()) > 1.5 * size.0);
        let spots = roomy
            .flat_map(|line| walk(line, 6.0))
            .map(|at| {
                Spot::on(
                    at,
                    size,
                    -distance(at, self.plot.center()) / self.plot.width(),
                )
            })
            .filter(|spot| is_clear(&spot.rect.grown(-2.0)));
        let spot = self.best(spots.collect(), 0, None)?;
        Some(self.take(spot, words, role))
    }

    fn measure(&self, lines: &[String]) -> Pixel {
        (
            text::widest(lines, self.font),
            lines.len() as f64 * LEADING * self.font,
        )
    }

    fn is_vacant(&self, rect: &Rect) -> bool {
        !self
            .taken
            .iter()
            .any(|taken| taken.grown(2.0).overlaps(rect))
    }

    fn take(&mut self, spot: Spot, lines: Vec<String>, role: Role) -> Label {
        self.taken.push(spot.rect);
        Label {
            rect: spot.rect,
            align: spot.align,
            lines,
            role,
            leader: spot.leader,
        }
    }

    fn best(&self, spots: Vec<Spot>, own: Owners, before: Option<Rect>) -> Option<Spot> {
        let Rect {
            left,
            top,
            right,
            bottom,
        } = self.plot;
        let bounds = Rect::new((left + 3.0, top - 6.0), (right + 2.0, bottom - 1.0));
        let steadiness = |spot: &Spot| {
            before.map_or(0.0, |before| {
                1.5 * (-distance(before.center(), spot.rect.center()) / 40.0).exp()
            })
        };
        let mut best: Option<Spot> = None;
        for spot in spots
            .iter()
            .filter(|spot| bounds.encloses(&spot.rect) && self.is_vacant(&spot.rect))
        {
            const CLEARANCES: [f64; 3] = [4.0, 9.0, 16.0];
            let merit = spot.merit + steadiness(spot);
            let beats = |merit: f64| best.is_none_or(|best| merit > best.merit);
            if !beats(merit + 0.5 * CLEARANCES.len() as f64) || self.ink.within(&spot.rect) != 0 {
                continue;
            }
            let clear = CLEARANCES
                .iter()
                .take_while(|&&by| self.ink.within(&spot.rect.grown(by)) & !own == 0);
            let merit = merit + 0.5 * clear.count() as f64;
            let is_tinted = || {
                self.bands(0)
                    .any(|band| surrounds(band, spot.rect.center()))
            };
            let merit = if beats(merit) && is_tinted() {
                merit - 1.0
            } else {
                merit
            };
            if beats(merit) {
                best = Some(Spot { merit, ..*spot });
            }
        }
        best
    }

    fn spots(&self, index: usize, size: Pixel) -> Vec<Spot> {
        let layer = &self.layers[index];
        match (&layer.mark, self.shapes[index].first()) {
            _ if layer.role == Role::Draw => Vec::new(),
            (
                Mark::Line(_) | Mark::Vertical(_) | Mark::Horizontal(_),
                Some(Ink::Lines(_, lines)),
            ) => self.along(index, lines, size),
            (Mark::Points(points, _), Some(shape)) if points.len() == 1 => match shape {
                Ink::Markers {
                    radius, centers, ..
                } => self.near(index, centers[0], 1.5 * radius, size),
                Ink::Arrows(tips) => {
                    let middle = |&((x, y), up): &(Pixel, bool)| {
                        (x, y + if up { 0.5 } else { -0.5 } * ARROW.1)
                    };
                    tips.iter()
                        .flat_map(|tip| self.near(index, middle(tip), ARROW.0 + 1.0, size))
                        .collect()
                }
                _ => Vec::new(),
            },
            (Mark::Band(_) | Mark::Shade(_), Some(Ink::Areas(_, areas))) => areas
                .iter()
                .flat_map(|area| self.inside(index, area, size))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Beside a marker, or farther off at the end of a leader, unless another named one touches it.
    fn near(&self, index: usize, at: Pixel, radius: f64, size: Pixel) -> Vec<Spot> {
        let touching = self
            .ink
            .within(&Rect::around(at, 2.5 * radius, 2.5 * radius));
        let is_rival = |(other, layer): (usize, &Layer)| {
            layer.label.is_some()
                && layer.label != self.layers[index].label
                && touching & owner(other) != 0
                && matches!(layer.mark, Mark::Points(..))
        };
        if self.layers.iter().enumerate().any(is_rival) {
            return Vec::new();
        }
        let led = [20.0, 34.0, 50.0, 70.0]
            .into_iter()
            .flat_map(|gap| Spot::around(at, gap, size, -1.5 - gap / 20.0));
        let led = led.map(|spot| {
            let rect = spot.rect.pushed_into(&self.plot.grown(-3.0));
            let end = rect.nearest(at);
            Spot {
                rect,
                leader: Some(between(at, end, (radius / distance(at, end)).min(1.0))),
                ..spot
            }
        });
        Spot::around(at, radius + 4.0, size, 0.0)
            .chain(led)
            .collect()
    }

    /// The bands of the layers from `first` up.
    fn bands(&self, first: usize) -> impl Iterator<Item = &Vec<Pixel>> {
        self.shapes[first..]
            .iter()
            .flatten()
            .flat_map(|shape| match shape {
                Ink::Areas("area", areas) => areas.as_slice(),
                _ => &[],
            })
    }

    /// Beside a curve, where no other curve is near; higher and farther right are better.
    fn along(&self, index: usize, lines: &[Vec<Pixel>], size: Pixel) -> Vec<Spot> {
        let rivals = self.curves & !owner(index);
        let anchors = lines
            .iter()
            .flat_map(|line| walk(line, 9.0).into_iter().chain(line.last().copied()));
        anchors
            .filter(|&at| self.ink.within(&Rect::around(at, 8.0, 8.0)) & rivals == 0)
            .flat_map(|(x, y)| {
                let merit =
                    2.0 * (self.plot.bottom - y) / self.plot.height() + 0.2 * x / self.plot.width();
                Spot::around((x, y), 6.0, size, merit)
            })
            .filter(|spot| self.ink.within(&spot.rect.grown(5.0)) & rivals == 0)
            .collect()
    }

    /// Within an area and outside every other band: the top of a strip, the middle of a band.
    fn inside(&self, index: usize, area: &[Pixel], size: Pixel) -> Vec<Spot> {
        let bounds = extent(area);
        let is_strip = matches!(self.layers[index].mark, Mark::Shade(_));
        let ideal = (
            bounds.center().0,
            if is_strip {
                bounds.top
            } else {
                bounds.top + 0.7 * bounds.height()
            },
        );
        let steps = |length: f64| {
            (-(length / 16.0) as i32..=(length / 16.0) as i32).map(|step| 8.0 * f64::from(step))
        };
        steps(bounds.width())
            .flat_map(|dx| {
                steps(bounds.height())
                    .map(move |dy| (bounds.center().0 + dx, bounds.center().1 + dy))
            })
            .map(|at| Spot::on(at, size, bounds.width() / 60.0 - distance(at, ideal) / 40.0))
            .filter(|spot| {
                bounds.encloses(&spot.rect.grown(1.0)) && self.ink.within(&spot.rect) == 0
            })
            .filter(|spot| {
                surrounds(area, spot.rect.center())
                    && !self
                        .bands(index + 1)
                        .any(|other| surrounds(other, spot.rect.center()))
            })
            .collect()
    }
}
