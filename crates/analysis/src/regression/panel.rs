//! What a figure of partial effects shows.

use crate::results::Band;

/// Heights are in the response's own units.
pub struct Panel {
    pub input: usize,
    /// Set for a cycle: the one period that is shown, onto which the data are folded.
    pub cycle: Option<(f64, f64)>,
    pub lines: Vec<Line>,
}

pub struct Line {
    /// The other input that sets it apart from the panel's other lines, and that one's value.
    pub setting: Option<(usize, f64)>,
    pub curve: Vec<(f64, Band)>,
    /// Each row's residual, added to the curve at its input.
    pub data: Vec<(f64, f64)>,
}

pub struct Panels {
    pub panels: Vec<Panel>,
    pub left_out: usize,
    pub is_whole: bool,
}
