//! The marks that stand for no value.

use crate::cell::{Cell, fold, trim};
use crate::number::{self, Mark};

/// In any letter case, except that `Na` is an element and `nA` a unit.
const ANYWHERE: [&str; 7] = ["NA", "N/A", "#N/A", "N.A.", "<NA>", "#NV", "\\N"];
/// What programs write. Among labels only these spellings count, since `Nan` is a name and `null` a genotype.
const FROM_PROGRAMS: [&str; 5] = ["NaN", "nan", "-nan", "+nan", "NULL"];

pub struct Missing {
    /// The user's own, folded.
    marks: Vec<String>,
    /// Those of them that are numbers, which a file may spell in another way.
    numbers: Vec<f64>,
    success: Option<String>,
    /// Under `--missing none`: even −999 is a value.
    pub trusts_numbers: bool,
}

impl Missing {
    pub fn new(marks: &[String], success: Option<&str>) -> Self {
        // Only in lower case, so that `None` can still name Python's mark.
        let (keywords, marks): (Vec<_>, Vec<_>) = marks.iter().partition(|mark| *mark == "none");
        Self {
            trusts_numbers: !keywords.is_empty(),
            marks: marks.iter().map(|mark| fold(mark).into_owned()).collect(),
            numbers: marks
                .iter()
                .filter_map(|mark| number::parse(trim(mark), Mark::Point))
                .collect(),
            success: success.map(str::to_owned),
        }
    }

    /// Whether the user has named any mark.
    pub fn has_own(&self) -> bool {
        !self.marks.is_empty()
    }

    #[inline]
    pub fn is_number(&self, value: f64) -> bool {
        self.numbers.contains(&value)
    }

    /// In a column of numbers, or of yes and no.
    pub fn is_value(&self, cell: Cell<'_>) -> bool {
        let Cell::Text(_) = cell else {
            return self.is_label(cell);
        };
        let text = cell.text();
        self.is_label(cell)
            || ANYWHERE
                .iter()
                .chain(&FROM_PROGRAMS)
                .any(|mark| text.eq_ignore_ascii_case(mark))
    }

    pub fn is_label(&self, cell: Cell<'_>) -> bool {
        let Cell::Text(_) = cell else {
            return self.is_own(cell);
        };
        let text = &*cell.text();
        let is_usual = FROM_PROGRAMS.contains(&text)
            || ANYWHERE.iter().any(|mark| text.eq_ignore_ascii_case(mark))
                && !matches!(text, "Na" | "nA");
        text.is_empty() || is_usual && self.success.as_deref() != Some(text) || self.is_own(cell)
    }

    pub fn is_own(&self, cell: Cell<'_>) -> bool {
        if !self.has_own() {
            return false;
        }
        let text = &*cell.text();
        let folded = fold(text);
        self.marks.iter().any(|mark| *mark == folded)
            || number::parse(text, Mark::Point).is_some_and(|value| self.is_number(value))
    }
}
