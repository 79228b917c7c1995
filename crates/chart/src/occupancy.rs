//! Which layers have put ink where, so that labels can keep clear of it.

use crate::geometry::{Pixel, Rect, walk};
use crate::ink::{ARROW, Ink};

const CELL: f64 = 2.5;

/// A set of layers. Those past the 63rd share the last bit.
pub type Owners = u64;

pub fn owner(layer: usize) -> Owners {
    1 << layer.min(63)
}

pub struct Occupancy {
    columns: usize,
    rows: usize,
    cells: Vec<Owners>,
}

impl Occupancy {
    pub fn new(bounds: &Rect) -> Self {
        let (columns, rows) = (
            (bounds.right / CELL) as usize + 1,
            (bounds.bottom / CELL) as usize + 1,
        );
        Self {
            columns,
            rows,
            cells: vec![0; columns * rows],
        }
    }

    /// Text may lie on a pale area but not across its edge, and on contours anywhere.
    pub fn add(&mut self, ink: &Ink, owner: Owners) {
        match ink {
            Ink::Lines("isoline", _) | Ink::Areas("level" | "shade", _) => {}
            Ink::Areas("bar", bars) => bars
                .iter()
                .for_each(|corners| self.fill(&extent(corners), owner)),
            Ink::Lines(_, lines) => lines.iter().for_each(|line| self.trace(line, owner)),
            Ink::Areas(_, areas) => {
                for corners in areas {
                    self.trace(corners, owner);
                    self.trace(&[corners[0], corners[corners.len() - 1]], owner);
                }
            }
            Ink::Markers {
                radius, centers, ..
            } => {
                centers.iter().for_each(|&center| {
                    self.fill(&Rect::around(center, 2.2 * radius, 2.2 * radius), owner)
                });
            }
            Ink::Arrows(tips) => {
                tips.iter().for_each(|&(tip, _)| {
                    self.fill(&Rect::around(tip, 2.0 * ARROW.0, 2.0 * ARROW.1), owner)
                });
            }
        }
    }

    pub fn within(&self, rect: &Rect) -> Owners {
        self.runs(rect)
            .map(|run| self.cells[run].iter().fold(0, |all, cell| all | cell))
            .fold(0, |all, row| all | row)
    }

    fn trace(&mut self, line: &[Pixel], owner: Owners) {
        for point in walk(line, CELL) {
            let (column, row) = self.cell(point);
            self.cells[row * self.columns + column] |= owner;
        }
    }

    fn fill(&mut self, rect: &Rect, owner: Owners) {
        for run in self.runs(rect) {
            self.cells[run].iter_mut().for_each(|cell| *cell |= owner);
        }
    }

    fn cell(&self, (x, y): Pixel) -> (usize, usize) {
        (
            ((x / CELL) as usize).min(self.columns - 1),
            ((y / CELL) as usize).min(self.rows - 1),
        )
    }

    /// The cells under a rectangle, a row at a time.
    fn runs(&self, rect: &Rect) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let ((left, top), (right, bottom)) = (
            self.cell((rect.left, rect.top)),
            self.cell((rect.right, rect.bottom)),
        );
        let columns = self.columns;
        (top..=bottom).map(move |row| row * columns + left..row * columns + right + 1)
    }
}

/// The smallest rectangle round some points.
pub fn extent(points: &[Pixel]) -> Rect {
    let start = Rect::new((f64::MAX, f64::MAX), (f64::MIN, f64::MIN));
    points.iter().fold(start, |rect, &(x, y)| {
        Rect::new(
            (rect.left.min(x), rect.top.min(y)),
            (rect.right.max(x), rect.bottom.max(y)),
        )
    })
}
