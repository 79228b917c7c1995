//! The columns that nobody asked for, but that may tell how the rows were gathered.
//!
//! Checks read them to find subjects, batches and times. They never refuse or skip a row, and a long
//! table gives only a sample of them, so they cost next to nothing.

use std::collections::HashSet;

use crate::cell::{Cell, Row};
use crate::dates::looks_like_date;
use crate::decimal::is_number;
use crate::field::{Field, Reader, value};
use crate::header::Header;
use crate::profile::Profile;
use crate::request::{Column, Kind, Request, Watched};
use crate::sample::Sample;

const MOST_COLUMNS: usize = 8;
/// A column is judged by this many of its first cells.
const JUDGED: usize = 128;
/// Rows are sampled in runs of this many, so that the rows of one subject stay together.
const RUN: usize = 64;
/// Past this many lines, ever fewer runs are kept.
pub const WATCHED_ROWS: usize = 1 << 13;

/// What people call the things that are measured more than once.
const UNITS: &str = "animal batch block child farm id lab machine operator participant patient person \
    plate plot rat mouse school site student subj subject user 개체 기계 블록 피험자 학교 학생 환자";
/// What they call other columns whose numbers only tell things apart.
const CODES: &str = "class code cohort field group region rep replicate run treatment trt type variety \
    그룹 반 지역 집단 처리 품종";
/// What they call the stretches of time in which rows are gathered.
const PERIODS: &str = "day week month year period session wave 날짜 연도 월 일 주 회차";

/// What a column's name says that it holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    Unit,
    Code,
    Period,
    Other,
}

impl Naming {
    pub fn of(name: &str) -> Self {
        let name = name.to_lowercase();
        let last_word = name.rsplit(|letter: char| !letter.is_alphabetic()).next();
        let lists = [
            (UNITS, Self::Unit),
            (CODES, Self::Code),
            (PERIODS, Self::Period),
        ];
        let found = lists
            .into_iter()
            .find(|(words, _)| words.split_whitespace().any(|word| Some(word) == last_word));
        found.map_or(Self::Other, |(_, naming)| naming)
    }
}

impl Watched {
    /// For a batch that starts at this line.
    pub(crate) fn new(fields: &[Field<'_>], first_line: u64) -> Self {
        let column = |field: &Field<'_>| Column {
            name: field.name.clone(),
            kind: field.kind,
        };
        Self {
            columns: fields.iter().map(column).collect(),
            cells: vec![Vec::new(); fields.len()],
            rows: Vec::new(),
            depth: (first_line / WATCHED_ROWS as u64)
                .checked_ilog2()
                .unwrap_or(0),
            first_line,
        }
    }

    /// Takes the usable `row` at this `position` of the block, if it is in the sample.
    pub(crate) fn offer(
        &mut self,
        fields: &[Field<'_>],
        request: &Request<'_>,
        row: &impl Row,
        position: usize,
    ) {
        if fields.is_empty() {
            return;
        }
        let run = self.first_line + (position / RUN) as u64;
        // The golden ratio spreads the runs evenly, and in step with no period of the table's.
        let depth = run.wrapping_mul(0x9e37_79b9_7f4a_7c15).leading_zeros();
        if depth < self.depth {
            return;
        }
        self.rows.push((position, depth));
        for (field, cells) in fields.iter().zip(&mut self.cells) {
            let cell = row.cell(field.position);
            let read = match field.kind {
                Kind::Label => (!request.missing.is_label(cell)).then(|| hash(&cell.text())),
                Kind::Date => value(field, cell, request.utc_offset),
                _ => whole(cell),
            };
            cells.push(read.unwrap_or(f64::NAN));
        }
    }
}

/// The likeliest of the columns that are not `used`.
pub(crate) fn choose<'a>(
    header: &Header,
    sample: &Sample<'a, '_, impl Row>,
    used: &[Field<'_>],
) -> Vec<Field<'a>> {
    let missing = &sample.request.missing;
    let judge = |(position, name): (usize, String)| {
        let cells = sample
            .kept
            .iter()
            .take(JUDGED)
            .map(|row| row.cell(position));
        let mut cells = cells.filter(|&cell| !missing.is_value(cell));
        let (first, naming) = (cells.clone().next()?, Naming::of(&name));
        let kind = match whole(first) {
            Some(_) => {
                let numbers = cells.map(whole).collect::<Option<Vec<_>>>()?;
                let distinct =
                    HashSet::<_>::from_iter(numbers.iter().map(|number| number.to_bits())).len();
                let is_likely = naming != Naming::Other
                    || 2 * distinct <= numbers.len()
                    || numbers.iter().all(|&own| is_year(own));
                is_likely.then_some(Kind::Number)?
            }
            None if looks_like_date(&first.text()) => Kind::Date,
            None => (!cells.any(is_number)).then_some(Kind::Label)?,
        };
        Some(((naming, kind == Kind::Number), position, name, kind))
    };
    let unused = header
        .columns()
        .filter(|(position, _)| used.iter().all(|field| field.position != *position));
    let mut found = Vec::from_iter(unused.filter_map(judge));
    found.sort_by_key(|(rank, ..)| *rank);
    let field = |(_, position, name, kind): (_, usize, String, Kind)| {
        let are_dates = || {
            let profile = Profile::new(name.clone(), &sample.given(position), sample.request);
            profile.kind == Kind::Date && profile.doubt.is_none()
        };
        match kind {
            Kind::Date if are_dates() => sample.field(position, name, kind),
            Kind::Number => Field {
                name,
                position,
                kind,
                reader: Reader::Label,
            },
            _ => Field {
                name,
                position,
                kind: Kind::Label,
                reader: Reader::Label,
            },
        }
    };
    found.into_iter().take(MOST_COLUMNS).map(field).collect()
}

/// Whether a whole number could be a year.
pub fn is_year(number: f64) -> bool {
    (1600.0..=2200.0).contains(&number)
}

fn whole(cell: Cell<'_>) -> Option<f64> {
    match cell {
        Cell::Number(number) => Some(number).filter(|number| number.fract() == 0.0),
        Cell::Text(_) => cell.text().parse::<i64>().ok().map(|number| number as f64),
        Cell::Label(_) | Cell::Moment(_) => None,
    }
}

/// Fowler, Noll and Vo's hash, cut to the bits that a float holds.
fn hash(text: &str) -> f64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    (text.bytes().fold(0xcbf2_9ce4_8422_2325, step) & ((1 << 53) - 1)) as f64
}
