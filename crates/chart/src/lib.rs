//! Internal to `conjugate`: this crate promises nothing.
//!
//! Draws charts as SVG, with classes for `chart.css` to colour.
//!
//! Shrinking a picture would shrink its text, so a chart is laid out anew for each [`Size`].

mod axes;
mod backend;
mod calendar;
mod chart;
mod contours;
mod frames;
mod geometry;
mod ink;
mod labels;
mod legend;
mod marks;
mod occupancy;
mod panel;
mod scene;
mod size;
#[cfg(test)]
mod tests;
mod text;
mod ticks;

pub use chart::{Axis, Chart, Layer, Mark, Marker, Point, Role, Scale};
pub use ink::{UNITS_PER_PIXEL, role_name};
pub use panel::{Panel, panels, plot};
pub use size::Size;
pub use text::width as text_width;
