//! Notices a number such as −999 that an instrument or a survey wrote in place of a value.

use crate::batch::Batch;
use crate::field::Reader;
use crate::layout::Layout;

/// With fewer other values, nothing shows where the column's values belong.
const FEWEST_OTHERS: u64 = 5;

/// Whether it is written with nothing but nines before the point: −99, 999, −9999.9 and so on.
#[inline]
pub fn is_sentinel(value: f64) -> bool {
    let whole = value.abs() as u64;
    let is_nines = || (whole + 1).is_multiple_of(100) && 10u64.pow(whole.ilog10() + 1) == whole + 1;
    let has_usual_fraction = || {
        let hundredths = 100.0 * value.abs().fract();
        [0.0, 90.0, 99.0, 99.9]
            .iter()
            .any(|usual| (hundredths - usual).abs() < 1e-4)
    };
    (99..1 << 40).contains(&whole)
        && is_nines()
        && has_usual_fraction()
        && !(0.0..999.0).contains(&value)
}

/// The advice that goes with any doubt about `value`.
pub fn advice(value: f64) -> String {
    format!(
        "pass --missing {value} if it stands for no value, or --missing none if it is a real one"
    )
}

/// One numeric column.
#[derive(Clone)]
struct Column {
    /// Each different sentinel, with the first line that has it.
    sentinels: Vec<(f64, u64)>,
    /// Of the other values.
    count: u64,
    low: f64,
    high: f64,
}

impl Column {
    fn widen(&mut self, count: usize, (low, high): (f64, f64)) {
        self.count += count as u64;
        (self.low, self.high) = (self.low.min(low), self.high.max(high));
    }
}

/// The least and the greatest. Every number of a table passes here, so several are compared at once.
fn span(values: &[f64]) -> (f64, f64) {
    const LANES: usize = 8;
    let (mut lows, mut highs) = ([f64::INFINITY; LANES], [f64::NEG_INFINITY; LANES]);
    let mut take = |run: &[f64]| {
        for ((low, high), &value) in lows.iter_mut().zip(&mut highs).zip(run) {
            *low = if value < *low { value } else { *low };
            *high = if value > *high { value } else { *high };
        }
    };
    let (runs, rest) = values.as_chunks::<LANES>();
    runs.iter().for_each(|run| take(run));
    take(rest);
    (
        lows.into_iter().fold(f64::INFINITY, f64::min),
        highs.into_iter().fold(f64::NEG_INFINITY, f64::max),
    )
}

/// Watches the values go by, to judge the sentinels when the table ends.
pub struct Sentinels(Vec<Column>);

impl Sentinels {
    pub fn new(layout: &Layout<'_>) -> Self {
        let empty = Column {
            sentinels: Vec::new(),
            count: 0,
            low: f64::INFINITY,
            high: f64::NEG_INFINITY,
        };
        Self(vec![empty; layout.fields.len()])
    }

    pub fn observe(&mut self, layout: &Layout<'_>, batch: &Batch, lines: &[u64]) {
        let columns = self.0.iter_mut().zip(&layout.fields).zip(&batch.columns);
        for ((column, field), values) in columns {
            if !matches!(field.reader, Reader::Number(_)) {
                continue;
            }
            let (low, high) = span(values);
            let is_out_of_reach = -99.0 < low && high < 999.0;
            if is_out_of_reach || !values.iter().copied().any(is_sentinel) {
                column.widen(values.len(), (low, high));
                continue;
            }
            for (&value, &line) in values.iter().zip(lines) {
                if !is_sentinel(value) {
                    column.widen(1, (value, value));
                } else if column.sentinels.iter().all(|(known, _)| *known != value) {
                    column.sentinels.push((value, line));
                }
            }
        }
    }

    /// The field and the line of a sentinel that lies far from its column's values, with a message.
    pub fn suspect(&self) -> Option<(usize, u64, String)> {
        self.0.iter().enumerate().find_map(|(field, column)| {
            let Column { low, high, .. } = *column;
            let is_far = |&&(value, _): &&(f64, u64)| {
                let distance = (low - value).max(value - high);
                let is_only_negative = value < 0.0 && low >= 0.0;
                is_only_negative || distance > 3.0 * (high - low) && distance > value.abs() / 2.0
            };
            let mut sentinels = column.sentinels.iter();
            let (value, line) = sentinels.find(is_far).filter(|_| column.count >= FEWEST_OTHERS)?;
            let cause = format!(
                "{value} looks like a mark for a missing value, since the others run from {low} to {high}; {}",
                advice(*value)
            );
            Some((field, *line, cause))
        })
    }
}
