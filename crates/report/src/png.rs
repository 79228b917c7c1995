//! Draws an SVG file as a PNG.

use conjugate_world::{Error, Png, Result};
use resvg::{tiny_skia, usvg};

use crate::fonts::Fonts;

/// Sharp on a dense screen, and in print at the width of a column.
const PNG_SCALE: f32 = 2.0;

pub fn draw(svg: &str, letters: &str, fonts: &Fonts) -> Result<Png> {
    let missing = fonts.missing(letters);
    Ok(if missing.is_empty() {
        Ok(rasterize(svg, fonts)?)
    } else {
        Err(missing)
    })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_that_no_font_has_are_named_and_not_drawn_as_boxes() {
        let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>"#;
        let fonts = Fonts::new(usvg::fontdb::Database::new());
        assert_eq!(draw(svg, "우도", &fonts), Ok(Err(['우', '도'].into())));
        assert!(
            draw(svg, "", &fonts)
                .unwrap()
                .unwrap()
                .starts_with(b"\x89PNG")
        );
    }
}
