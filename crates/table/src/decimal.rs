//! Which decimal mark a column uses, which matters for `1.234` and `1,234`.

use crate::cell::{Cell, Row, quoted, trim};
use crate::number::{self, Mark};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decimal {
    /// Stated by the user or shown by the numbers.
    Known(Mark),
    /// Nothing speaks against the point, so `1.234` is taken at its word; `1,234` is not.
    PresumedPoint,
    /// Only numbers that can be read one way are accepted.
    Unknown,
}

/// The ways in which text is a number.
enum Reading {
    Nothing,
    /// With no point and no comma.
    Unmarked(f64),
    Only(Mark, f64),
    Either {
        point: f64,
        comma: f64,
    },
}

impl Reading {
    fn of(text: &str) -> Self {
        match (
            number::parse(text, Mark::Point),
            number::parse(text, Mark::Comma),
        ) {
            (Some(point), Some(comma)) if point == comma => Self::Unmarked(point),
            (Some(point), Some(comma)) => Self::Either { point, comma },
            (Some(point), None) => Self::Only(Mark::Point, point),
            (None, Some(comma)) => Self::Only(Mark::Comma, comma),
            (None, None) => Self::Nothing,
        }
    }
}

pub fn is_number(cell: Cell<'_>) -> bool {
    match cell {
        Cell::Text(text) => !matches!(Reading::of(trim(text)), Reading::Nothing),
        Cell::Number(_) => true,
        Cell::Label(_) | Cell::Moment(_) => false,
    }
}

impl Decimal {
    /// Judges by the column itself, then by the table's other columns, then by the delimiter.
    pub fn infer(
        sample: &[impl Row],
        position: usize,
        others: &Evidence,
        delimiter: Option<u8>,
    ) -> Self {
        let own = Evidence::of(sample.iter().map(|row| row.cell(position)));
        // Where most numbers look like 1.234, a stray 1,5 is as likely a slip as a convention.
        let contested =
            |mark: Mark| own.ambiguous[mark.other() as usize] > own.decisive[mark as usize];
        // Whole numbers beside nothing but three decimals, as in 987 and 1.234, suggest thousands.
        let suspicious = own.unmarked > 0 && own.ambiguous[Mark::Point as usize] > 0;
        match (own.first, others.unanimous(), delimiter) {
            (Some(mark), ..) if contested(mark) => Self::Unknown,
            (Some(mark), ..) => Self::Known(mark),
            // In a comma-separated file, "1,2" in another column may well be a list.
            (None, Some(Mark::Comma), Some(b',')) => Self::Unknown,
            (None, Some(mark), _) => Self::Known(mark),
            (None, None, Some(b',')) => Self::PresumedPoint,
            (None, None, Some(b';')) => Self::Unknown,
            (None, None, _) if suspicious || others.first.is_some() => Self::Unknown,
            (None, None, _) => Self::PresumedPoint,
        }
    }

    #[inline]
    pub fn parse(self, text: &str) -> Option<f64> {
        match self {
            Self::Known(mark) => number::parse(text, mark),
            _ if !text
                .bytes()
                .any(|byte| byte == b',' || (byte == b'.' && self == Self::Unknown)) =>
            {
                number::parse(text, Mark::Point)
            }
            _ => match Reading::of(text) {
                Reading::Unmarked(number) | Reading::Only(Mark::Point, number) => Some(number),
                Reading::Only(Mark::Comma, number) if self == Self::Unknown => Some(number),
                _ => None,
            },
        }
    }

    /// Why [`Decimal::parse`] refused this text.
    pub fn explain(text: &str) -> String {
        let shown = quoted(text);
        match Reading::of(text) {
            Reading::Either { point, comma } => format!(
                "{shown} could be {point} or {comma}; pass --decimal point for the first or --decimal comma for the second"
            ),
            Reading::Only(mark, _) => format!(
                "{shown} needs a decimal {0}, but this column is read with a decimal {1}; correct the cell, or pass --decimal {0}",
                mark.name(),
                mark.other().name()
            ),
            _ => format!("{shown} {}", number::diagnose(text)),
        }
    }
}

/// What some cells show about the decimal mark. Counts are indexed by [`Mark`].
#[derive(Default)]
pub struct Evidence {
    first: Option<Mark>,
    /// Numbers that only this mark can read.
    decisive: [usize; 2],
    /// Numbers that hold this character and can be read both ways.
    ambiguous: [usize; 2],
    unmarked: usize,
}

impl Evidence {
    pub fn of<'a>(cells: impl Iterator<Item = Cell<'a>>) -> Self {
        /// No number that a person wrote is longer, and notes need not be parsed.
        const LONGEST: usize = 64;
        let mut evidence = Self::default();
        for cell in cells {
            let Cell::Text(text) = cell else { continue };
            match (text.len() <= LONGEST).then(|| Reading::of(trim(text))) {
                Some(Reading::Only(mark, _)) => {
                    evidence.first.get_or_insert(mark);
                    evidence.decisive[mark as usize] += 1;
                }
                Some(Reading::Either { .. }) => {
                    let held = if text.contains(',') {
                        Mark::Comma
                    } else {
                        Mark::Point
                    };
                    evidence.ambiguous[held as usize] += 1;
                }
                Some(Reading::Unmarked(_)) => evidence.unmarked += 1,
                _ => {}
            }
        }
        evidence
    }

    /// Whether some number can be read with only one of the marks.
    pub fn is_decisive(&self) -> bool {
        self.first.is_some()
    }

    fn unanimous(&self) -> Option<Mark> {
        self.first
            .filter(|mark| self.decisive[mark.other() as usize] == 0)
    }
}
