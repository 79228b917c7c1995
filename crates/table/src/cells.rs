//! One column of a table in memory.

use conjugate_world::date::Moment;
use sha2::{Digest, Sha256};

use crate::batch::Labels;
use crate::cell::{Cell, tidy};
use crate::dates::looks_like_date;
use crate::layout::SAMPLE_ROWS;

const MISSING: Cell<'static> = Cell::Text("NA");

/// The cells of one column.
#[derive(Debug, Clone, PartialEq)]
pub enum Cells {
    /// NaN is a missing value.
    Numbers(Vec<f64>),
    /// Each is judged as it would be in a file.
    Texts(Vec<String>),
    Labels(LabelColumn),
    Moments(Vec<Option<Moment>>),
}

/// Labels, each of which is stored once.
#[derive(Debug, Clone, PartialEq)]
pub struct LabelColumn {
    /// The declared ones, and then the others in order of appearance.
    names: Vec<String>,
    declared: usize,
    /// Each row's position among the names.
    codes: Vec<Option<u32>>,
    /// Whether they are dates that were left as strings, and so are read as a file's would be.
    spell_dates: bool,
}

impl LabelColumn {
    fn new(order: &[String], cells: impl Iterator<Item = Option<impl AsRef<str>>>) -> Self {
        let mut labels = Labels::default();
        for name in order {
            labels.number(&tidy(name));
        }
        let declared = labels.names.len();
        let codes = cells.map(|cell| {
            let cell = cell?;
            let name = tidy(cell.as_ref());
            (!name.is_empty()).then(|| labels.number(&name) as u32)
        });
        Self {
            codes: codes.collect(),
            names: labels.names,
            declared,
            spell_dates: false,
        }
    }
}

impl Cells {
    /// Labels, of which those in `order` come first. An empty one is missing.
    pub fn categories(
        order: &[String],
        cells: impl Iterator<Item = Option<impl AsRef<str>>>,
    ) -> Self {
        Self::Labels(LabelColumn::new(order, cells))
    }

    /// Labels, unless they spell dates.
    pub fn strings(cells: impl Iterator<Item = Option<impl AsRef<str>>>) -> Self {
        let column = LabelColumn::new(&[], cells);
        let mut first = column.names.iter().take(SAMPLE_ROWS);
        Self::Labels(LabelColumn {
            spell_dates: first.all(|name| looks_like_date(name)),
            ..column
        })
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
            Self::Labels(labels) => labels.codes.len(),
            Self::Moments(moments) => moments.len(),
        }
    }

    pub(crate) fn cell(&self, row: usize) -> Cell<'_> {
        match self {
            Self::Numbers(numbers) if numbers[row].is_nan() => MISSING,
            Self::Numbers(numbers) if numbers[row].is_infinite() => Cell::Text("inf"),
            Self::Numbers(numbers) => Cell::Number(numbers[row]),
            Self::Texts(texts) => Cell::Text(&texts[row]),
            Self::Labels(labels) => match labels.codes[row] {
                None => MISSING,
                Some(code) if labels.spell_dates => Cell::Text(&labels.names[code as usize]),
                Some(code) => Cell::Label(&labels.names[code as usize]),
            },
            Self::Moments(moments) => moments[row].map_or(MISSING, Cell::Moment),
        }
    }

    pub(crate) fn declared_order(&self) -> &[String] {
        match self {
            Self::Labels(labels) => &labels.names[..labels.declared],
            _ => &[],
        }
    }

    pub(crate) fn hash(&self, hash: &mut Sha256) {
        match self {
            Self::Numbers(numbers) => hash_numbers(hash, numbers.iter().copied()),
            Self::Texts(texts) => texts.iter().for_each(|text| hash_text(hash, text)),
            Self::Labels(labels) => {
                labels.names.iter().for_each(|name| hash_text(hash, name));
                let codes = labels.codes.iter();
                hash_numbers(hash, codes.map(|code| code.map_or(-1.0, f64::from)));
            }
            Self::Moments(moments) => {
                let days = |moment: &Option<Moment>| moment.map_or(f64::MAX, |own| own.in_utc(0));
                hash_numbers(hash, moments.iter().map(days));
            }
        }
    }
}

/// A text follows its length, so that no two tables give the same bytes.
pub fn hash_text(hash: &mut Sha256, text: &str) {
    hash.update((text.len() as u64).to_le_bytes());
    hash.update(text);
}

/// The hash is several times quicker on long runs of bytes than on one number at a time.
fn hash_numbers(hash: &mut Sha256, mut numbers: impl ExactSizeIterator<Item = f64>) {
    let mut run = Vec::new();
    while numbers.len() > 0 {
        run.clear();
        run.extend(numbers.by_ref().take(1024).map(f64::to_le_bytes));
        hash.update(run.as_flattened());
    }
}
