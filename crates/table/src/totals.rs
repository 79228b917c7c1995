//! Tells a row that sums up the table from a row of data by its arithmetic.

use crate::batch::Batch;
use crate::cell::quoted;
use crate::field::Reader;
use crate::layout::Layout;

/// A last row that is the sum of this many values above it, over all the columns, is no accident.
const CONVINCING_TERMS: u64 = 8;

/// The message for a row that seems not to be data, which names the flag for either answer.
pub fn refusal(line: u64, sign: &str) -> String {
    format!(
        "this looks like a row of totals, not data: {sign}; delete it or pass --last-line {}. \
         If it is data, pass --last-line with the number of the table's last line",
        line.saturating_sub(1)
    )
}

pub fn starts_with(caption: &str) -> String {
    format!("it starts with {}", quoted(caption))
}

/// One numeric column: its latest value, and what stands above that.
#[derive(Default, Clone)]
struct Tally {
    last: f64,
    sum: f64,
    largest: f64,
    terms: u64,
}

/// Watches the rows go by, to judge the last ones when the table ends.
#[derive(Default)]
pub struct Watch {
    tallies: Vec<Tally>,
    rows: u64,
    last_line: u64,
    unnamed: u64,
    last_is_unnamed: bool,
    /// The rows captioned as a statistic, other than repeats of the first, which show a category.
    statistics: u64,
    /// Its row, line and caption.
    first_statistic: Option<(u64, u64, String)>,
}

impl Watch {
    pub fn observe(&mut self, layout: &Layout<'_>, batch: &Batch, line: impl Fn(usize) -> u64) {
        let Some(last) = batch.spots.len().checked_sub(1) else {
            return;
        };
        let fields = layout.fields.iter().zip(&batch.columns);
        let numeric = fields.filter(|(field, _)| matches!(field.reader, Reader::Number(_)));
        self.tallies
            .resize(numeric.clone().count(), Tally::default());
        for (tally, (_, column)) in self.tallies.iter_mut().zip(numeric) {
            *tally = column.iter().fold(tally.clone(), |above, &last| Tally {
                last,
                sum: above.sum + above.last,
                largest: above.largest.max(above.last.abs()),
                terms: above.terms + u64::from(above.last != 0.0),
            });
        }
        if let (None, Some((row, caption))) = (&self.first_statistic, batch.statistics.first()) {
            self.first_statistic = Some((
                self.rows + *row as u64,
                line(batch.spots[*row]),
                caption.clone(),
            ));
        }
        if let Some((first_row, _, first)) = &self.first_statistic {
            let counts = |(row, caption): &&(usize, String)| {
                caption != first || self.rows + *row as u64 == *first_row
            };
            self.statistics += batch.statistics.iter().filter(counts).count() as u64;
        }
        self.unnamed += batch.unnamed.0;
        self.last_is_unnamed = batch.unnamed.1 == Some(last);
        self.rows += batch.spots.len() as u64;
        self.last_line = line(batch.spots[last]);
    }

    /// The line at which the data seem to have ended early, and what shows it.
    pub fn suspect(&self) -> Option<(u64, String)> {
        if let Some((row, line, caption)) = &self.first_statistic
            && *row > 0
            && row + self.statistics == self.rows
        {
            return Some((*line, starts_with(caption)));
        }
        let is_sum = |tally: &Tally| {
            (tally.last - tally.sum).abs() < 1e-6 * tally.sum.abs()
                && tally.last.abs() > tally.largest
        };
        let terms: u64 = self.tallies.iter().map(|tally| tally.terms).sum();
        let stands_out = self.last_is_unnamed && self.unnamed == 1 && terms > 0;
        ((stands_out || terms >= CONVINCING_TERMS) && self.tallies.iter().all(is_sum)).then(|| {
            (
                self.last_line,
                "each number is the sum of those above it".to_owned(),
            )
        })
    }
}
