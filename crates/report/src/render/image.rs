//! A figure's default frame as an SVG file, and as a PNG drawn from that.

use std::collections::BTreeSet;

use minijinja::context;
use minijinja::value::Serde;
use resvg::{tiny_skia, usvg};

use super::engine::Engine;
use super::fonts::{self, Fonts};
use crate::document::Frame;
use crate::draw::{self, Size, UNITS_PER_PIXEL};
use crate::error::{Error, Result};

/// The margin round the panels and between them, in the units of the `viewBox`.
const PADDING: u32 = 32;
const MOST_IN_A_ROW: usize = 3;
/// Sharp on a dense screen, and in print at the width of a column.
const PNG_SCALE: f32 = 2.0;

pub struct Image {
    pub svg: String,
    /// Or the letters that no font has.
    pub png: std::result::Result<Vec<u8>, BTreeSet<char>>,
    /// In CSS pixels.
    pub width: u32,
}

impl Image {
    pub fn new(frame: &Frame, caption: &str, engine: &Engine<'_>, fonts: &Fonts) -> Result<Self> {
        let size = if frame.charts.len() == 1 {
            Size::WIDE
        } else {
            Size::NARROW
        };
        let panels = draw::panels(std::slice::from_ref(frame), 0, size);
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
        let pixels = [width, height].map(|units| units / UNITS_PER_PIXEL as u32);
        // Markup is ASCII, and a font with the digits of the ticks has the rest of it.
        let letters = String::from_iter(
            panels
                .iter()
                .flat_map(|panel| panel.markup.chars().filter(|letter| !letter.is_ascii()))
                .chain(['0']),
        );
        let values = context! {
            width, height, caption,
            pixels => Serde(pixels),
            panels => Serde(&placed),
            description => frame.description.as_str(),
            families => fonts::families(&letters),
        };
        let svg = engine.render("figure.svg", values)?;
        let missing = fonts.missing(&letters);
        let png = if missing.is_empty() {
            Ok(rasterize(&svg, fonts)?)
        } else {
            Err(missing)
        };
        Ok(Self {
            svg,
            png,
            width: pixels[0],
        })
    }
}

fn rasterize(svg: &str, fonts: &Fonts) -> Result<Vec<u8>> {
    let resolvers = usvg::Resolvers {
        font: fonts,
        ..usvg::Resolvers::default()
    };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)
        .map_err(|error| Error::data(error).at("figure.svg"))?;
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|length| (length * PNG_SCALE) as u32);
    let mut pixmap = tiny_skia::Pixmap::new(width, height)
        .ok_or_else(|| Error::data("the figure has no size"))?;
    // On an opaque ground, premultiplied pixels are the plain ones that PNG wants.
    pixmap.data_mut().fill(u8::MAX);
    resvg::render(
        &tree,
        tiny_skia::Transform::from_scale(PNG_SCALE, PNG_SCALE),
        &mut pixmap.as_mut(),
    );
    encode(&pixmap).map_err(Error::data)
}

fn encode(pixmap: &tiny_skia::Pixmap) -> std::result::Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Up);
    // Word processors and slides then place it at its intended size.
    let per_metre = (96.0 * PNG_SCALE / 0.0254).round() as u32;
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: per_metre,
        yppu: per_metre,
        unit: png::Unit::Meter,
    }));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixmap.data())?;
    writer.finish()?;
    Ok(bytes)
}
