//! A figure's default frame as an SVG file, and as a PNG drawn from that.

use conjugate_chart::{self as chart, Size, UNITS_PER_PIXEL};
use conjugate_world::{Png, Result, World};
use minijinja::context;
use minijinja::value::Serde;

use super::engine::Engine;
use super::families::families;
use crate::document::Frame;

/// The margin round the panels and between them, in the units of the `viewBox`.
const PADDING: u32 = 32;
const MOST_IN_A_ROW: usize = 3;

pub struct Image {
    pub svg: String,
    pub png: Png,
    /// In CSS pixels.
    pub width: u32,
}

impl Image {
    pub fn new(
        frame: &Frame,
        caption: &str,
        doubt: Option<&str>,
        engine: &Engine<'_>,
        world: &dyn World,
    ) -> Result<Self> {
        let size = if frame.charts.len() == 1 {
            Size::WIDE
        } else {
            Size::NARROW
        };
        let panels = chart::panels(std::slice::from_ref(frame), 0, size);
        let (mut width, mut height, mut placed) = (0, PADDING, Vec::new());
        for row in panels.chunks(MOST_IN_A_ROW) {
            let mut x = PADDING;
            for panel in row {
                placed.push((x, height, panel));
                x += panel.width + PADDING;
            }
            width = width.max(x);
            height += row.iter().map(|panel| panel.height).max().unwrap_or(0) + PADDING;
        }
        // An image travels without its page, so it says itself what is in doubt.
        let font = panels.first().map_or(0, |panel| panel.font);
        let lines = wrapped(
            doubt.unwrap_or_default(),
            f64::from(width.saturating_sub(2 * PADDING)),
            f64::from(font),
        );
        let below = |line: String| {
            height += font * 7 / 5;
            (height - font * 2 / 5, line)
        };
        let lines = Vec::from_iter(lines.into_iter().map(below));
        height += if lines.is_empty() { 0 } else { PADDING };
        let pixels = [width, height].map(|units| units / UNITS_PER_PIXEL as u32);
        // Markup is ASCII, and a font with the digits of the ticks has the rest of it.
        let letters = String::from_iter(
            panels
                .iter()
                .map(|panel| panel.markup.as_str())
                .chain(doubt)
                .flat_map(|text| text.chars().filter(|letter| !letter.is_ascii()))
                .chain(['0']),
        );
        let values = context! {
            width, height, caption, font, margin => PADDING, doubt => Serde(&lines),
            pixels => Serde(pixels),
            panels => Serde(&placed),
            description => frame.description.as_str(),
            families => families(&letters),
        };
        let svg = engine.render("figure.svg", values)?;
        let png = world.png(&svg, &letters)?;
        Ok(Self {
            svg,
            png,
            width: pixels[0],
        })
    }
}

/// The `text` in lines of at most this `width`, as far as its words allow.
fn wrapped(text: &str, width: f64, font: f64) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        match lines
            .last_mut()
            .filter(|line| chart::text_width(&format!("{line} {word}"), font) <= width)
        {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
