//! A plotters back end that writes compact SVG elements and leaves colour to the style sheet.

use std::convert::Infallible;
use std::fmt::Write;

use conjugate_world::escape;
use plotters_backend::text_anchor::HPos;
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontTransform,
};

type Outcome = Result<(), DrawingErrorKind<Infallible>>;

/// Gathers all the shapes drawn on it into one `<path>` of one class.
pub struct SvgBackend<'a> {
    markup: &'a mut String,
    class: &'a str,
    path: String,
    position: BackendCoord,
    /// The letter that the path's next numbers would be read under.
    command: char,
    dot_radius: Option<u32>,
}

impl<'a> SvgBackend<'a> {
    pub fn new(markup: &'a mut String, class: &'a str) -> Self {
        Self {
            markup,
            class,
            path: String::new(),
            position: (0, 0),
            command: ' ',
            dot_radius: None,
        }
    }

    fn push(&mut self, command: char, numbers: &[i32]) {
        if command != self.command || numbers.is_empty() || command == 'm' {
            self.path.push(command);
        }
        // Pairs that follow a move are lines.
        self.command = if command == 'm' { 'l' } else { command };
        for number in numbers {
            if *number >= 0 && self.path.ends_with(|last: char| last.is_ascii_digit()) {
                self.path.push(' ');
            }
            let _ = write!(self.path, "{number}");
        }
    }

    fn step(&mut self, command: char, to: BackendCoord) {
        match (command, to.0 - self.position.0, to.1 - self.position.1) {
            ('l', dx, 0) => self.push('h', &[dx]),
            ('l', 0, dy) => self.push('v', &[dy]),
            (_, dx, dy) => self.push(command, &[dx, dy]),
        }
        self.position = to;
    }

    fn trace(&mut self, points: impl IntoIterator<Item = BackendCoord>, close: bool) -> Outcome {
        let mut points = points.into_iter();
        if let Some(start) = points.next() {
            self.step('m', start);
            points.for_each(|point| self.step('l', point));
            if close {
                self.push('z', &[]);
                self.position = start;
            }
        }
        Ok(())
    }
}

impl DrawingBackend for SvgBackend<'_> {
    type ErrorType = Infallible;

    /// plotters clamps to this size. Shapes arrive clipped, so it only has to be large.
    fn get_size(&self) -> (u32, u32) {
        (1 << 24, 1 << 24)
    }

    fn ensure_prepared(&mut self) -> Outcome {
        Ok(())
    }

    fn present(&mut self) -> Outcome {
        if !self.path.is_empty() {
            let _ = write!(self.markup, r#"<path class="{}""#, self.class);
            if let Some(radius) = self.dot_radius {
                let _ = write!(self.markup, r#" style="stroke-width:{}px""#, 2 * radius);
            }
            let _ = write!(self.markup, r#" d="{}"/>"#, std::mem::take(&mut self.path));
        }
        Ok(())
    }

    fn draw_pixel(&mut self, point: BackendCoord, _: BackendColor) -> Outcome {
        self.trace([point, point], false)
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        _: &S,
    ) -> Outcome {
        self.trace([from, to], false)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        _: &S,
    ) -> Outcome {
        self.trace(path, false)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        _: &S,
    ) -> Outcome {
        self.trace(corners, true)
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        center: BackendCoord,
        radius: u32,
        _: &S,
        fill: bool,
    ) -> Outcome {
        if fill {
            // A line of no length with round ends is a dot, in a fifth of the bytes of a circle.
            self.dot_radius = Some(radius);
            return self.trace([center, center], false);
        }
        let radius = radius as i32;
        self.step('m', (center.0 - radius, center.1));
        for across in [2 * radius, -2 * radius] {
            self.push('a', &[radius, radius, 0, 1, 0, across, 0]);
        }
        Ok(())
    }

    /// `y` is the baseline, because renderers disagree about `dominant-baseline`.
    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        (x, y): BackendCoord,
    ) -> Outcome {
        let _ = write!(
            self.markup,
            r#"<text class="{}" x="{x}" y="{y}""#,
            self.class
        );
        self.markup.push_str(match style.anchor().h_pos {
            HPos::Left => "",
            HPos::Center => r#" text-anchor="middle""#,
            HPos::Right => r#" text-anchor="end""#,
        });
        if matches!(style.transform(), FontTransform::Rotate270) {
            let _ = write!(self.markup, r#" transform="rotate(-90 {x} {y})""#);
        }
        let _ = write!(self.markup, ">{}</text>", escape::html(text));
        Ok(())
    }
}
