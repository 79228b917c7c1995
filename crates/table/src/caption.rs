//! Tells a row that sums up the table by the word that it starts with.

use crate::cell::{Cell, tidy, trim};

const TOTALS: [&str; 16] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "summe",
    "gesamt",
    "합계",
    "총계",
    "소계",
    "총합",
    "총합계",
    "누계",
    "계",
    "合計",
    "合计",
];
const STATISTICS: [&str; 14] = [
    "mean",
    "average",
    "avg",
    "median",
    "sd",
    "stdev",
    "min",
    "max",
    "count",
    "all",
    "overall",
    "평균",
    "표준편차",
    "전체",
];
/// No caption is longer, in bytes.
const LONGEST_CAPTION: usize = 40;

#[derive(Clone, Copy)]
pub enum Caption {
    Total,
    /// Also a plausible category, so it counts only where nothing but such rows follow.
    Statistic,
}

/// What a row's first filled cell says about the row.
#[inline]
pub fn caption(cell: Cell<'_>) -> Option<Caption> {
    match cell {
        Cell::Text(text) if !matches!(text.as_bytes(), [b'-' | b'0'..=b'9', ..]) => {
            caption_of(text)
        }
        _ => None,
    }
}

fn caption_of(text: &str) -> Option<Caption> {
    let text = tidy(Some(trim(text)).filter(|text| text.len() <= LONGEST_CAPTION)?);
    // Korean captions are often spaced out, as in "합 계".
    let joined = (!text.is_ascii()).then(|| text.replace(' ', ""));
    let text = joined.as_deref().unwrap_or(&text).trim_end_matches(':');
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    let total = is_among(&TOTALS).then_some(Caption::Total);
    total.or_else(|| is_among(&STATISTICS).then_some(Caption::Statistic))
}
