//! A row of a sheet, whose cells know whether they are numbers.

use std::borrow::Cow;

use calamine::{DataRef, ExcelDateTime};
use conjugate_world::date::{self, Moment};

use crate::cell::{Cell, Row};

#[derive(Clone)]
pub enum Value<'a> {
    Text(Cow<'a, str>),
    Number(f64),
    Label(String),
    Moment(Moment),
}

impl<'a> Value<'a> {
    pub fn of(data: &DataRef<'a>) -> Option<Self> {
        Some(Self::Text(match data {
            DataRef::Empty => return None,
            DataRef::Int(number) => return Some(Self::Number(*number as f64)),
            DataRef::Float(number) if number.is_finite() => return Some(Self::Number(*number)),
            DataRef::Float(number) => number.to_string().into(),
            DataRef::SharedString(text) => (*text).into(),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                text.clone().into()
            }
            DataRef::Bool(true) => "TRUE".into(),
            DataRef::Bool(false) => "FALSE".into(),
            DataRef::DateTime(moment) => return Some(Self::of_moment(moment)),
            DataRef::Error(error) => error.to_string().into(),
        }))
    }

    /// A date or a time of day is spelled out, so that it is never taken for its serial number.
    /// A length of time is its number of days.
    fn of_moment(moment: &ExcelDateTime) -> Self {
        /// 1 January 10000, from which on a spreadsheet shows no date either.
        const END: f64 = 2_958_466.0;
        let days = moment.as_f64();
        if moment.is_duration() || !(0.0..END).contains(&days) {
            return Self::Number(days);
        }
        let (year, month, day, hour, minute, second, millisecond) = moment.to_ymd_hms_milli();
        let mut text = format!("{year}-{month:02}-{day:02}");
        if days < 1.0 {
            text = date::time(days);
        } else if (hour, minute, second, millisecond) != (0, 0, 0, 0) {
            text += &format!(" {hour:02}:{minute:02}:{second:02}");
            if millisecond > 0 {
                text += &format!(".{millisecond:03}");
            }
        }
        Self::Text(text.into())
    }

    fn as_cell(&self) -> Cell<'_> {
        match self {
            Self::Text(text) => Cell::Text(text),
            Self::Number(number) => Cell::Number(*number),
            Self::Label(text) => Cell::Label(text),
            Self::Moment(moment) => Cell::Moment(*moment),
        }
    }
}

pub struct SheetRow<'a> {
    /// As the spreadsheet shows it, from 1.
    pub number: usize,
    /// The cells that are not empty, in order of position.
    pub values: Vec<(usize, Value<'a>)>,
}

impl<'a> SheetRow<'a> {
    /// A row that outlives the text that it came from. It has no number.
    pub fn copy_of(row: &impl Row) -> Self {
        let own = |(position, cell): (usize, Cell<'_>)| match cell {
            Cell::Text(text) => (position, Value::Text(text.to_owned().into())),
            Cell::Number(number) => (position, Value::Number(number)),
            Cell::Label(text) => (position, Value::Label(text.to_owned())),
            Cell::Moment(moment) => (position, Value::Moment(moment)),
        };
        Self {
            number: 0,
            values: row.filled().map(own).collect(),
        }
    }

    pub fn value(&self, position: usize) -> Option<&Value<'a>> {
        Some(&self.values[self.find(position).ok()?].1)
    }

    /// Gives a cell this value, if it has none.
    pub fn fill(&mut self, position: usize, value: &Value<'a>) {
        if let Err(index) = self.find(position) {
            self.values.insert(index, (position, value.clone()));
        }
    }

    fn find(&self, position: usize) -> Result<usize, usize> {
        self.values.binary_search_by_key(&position, |(own, _)| *own)
    }
}

impl Row for SheetRow<'_> {
    fn cells(&self) -> impl Iterator<Item = (usize, Cell<'_>)> {
        self.values
            .iter()
            .map(|(position, value)| (*position, value.as_cell()))
    }

    fn cell(&self, position: usize) -> Cell<'_> {
        self.value(position).map_or(Cell::Text(""), Value::as_cell)
    }

    fn width(&self) -> usize {
        self.values.last().map_or(0, |(position, _)| position + 1)
    }
}
