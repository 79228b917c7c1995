//! The sizes at which charts are laid out.

/// The dimensions of a panel, in pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Size {
    pub width: f64,
    pub plot_height: f64,
    pub font: f64,
    pub marker_scale: f64,
}

impl Size {
    /// A column of text, a slide or a sheet of paper.
    pub const WIDE: Self = Self {
        width: 640.0,
        plot_height: 310.0,
        font: 13.5,
        marker_scale: 1.0,
    };
    /// A phone, or one of several panels in a row.
    pub const NARROW: Self = Self {
        width: 330.0,
        plot_height: 220.0,
        font: 12.0,
        marker_scale: 0.85,
    };
    /// The marks alone.
    pub const THUMBNAIL: Self = Self {
        width: 240.0,
        plot_height: 130.0,
        font: 0.0,
        marker_scale: 0.7,
    };

    pub fn has_text(self) -> bool {
        self.font > 0.0
    }
}
