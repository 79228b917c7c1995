//! Whether a column holds dates and how it spells them, which its cells show only when taken together.

use std::borrow::Cow;
use std::collections::BTreeSet;

use conjugate_world::date::{self, Moment, SECONDS_PER_DAY};

use crate::cell::{Cell, quoted};
use crate::decimal::is_number;
use crate::format::Format;

/// The years in which a bare number such as 20240131 is suspected of being a date.
const LIKELY_YEARS: std::ops::Range<i32> = 1900..2100;
const MONTH_AS_DECIMAL: &str = "%Y.%m";

/// What `--date-format` says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateFormat<'a> {
    Unstated,
    /// No column holds dates.
    None,
    Pattern(&'a str),
}

impl<'a> DateFormat<'a> {
    pub fn new(option: Option<&'a str>) -> Self {
        match option {
            None => Self::Unstated,
            Some(word) if word.eq_ignore_ascii_case("none") => Self::None,
            Some(pattern) => Self::Pattern(pattern),
        }
    }
}

/// How one column's cells are read as dates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spelling<'a> {
    /// Each cell can mean only one moment.
    Evident,
    Pattern(&'a str),
    /// Months such as 2022.09, among which a spreadsheet has shortened 2022.10 to 2022.1.
    DecimalMonth,
}

impl Spelling<'_> {
    pub fn read(self, text: &str) -> Option<Moment> {
        match self {
            Self::Evident => date::read(text),
            Self::Pattern(pattern) => date::read_as(pattern, text),
            Self::DecimalMonth => date::read_as(MONTH_AS_DECIMAL, &format!("{text:0<7}")),
        }
    }

    pub fn read_cell(self, cell: Cell<'_>) -> Option<Moment> {
        match cell {
            Cell::Moment(moment) => Some(moment),
            _ => self.read(&cell.text()),
        }
    }

    /// Why [`Spelling::read`] refused this text.
    pub fn explain(self, text: &str) -> String {
        let shown = quoted(text);
        match (self, Self::Evident.read(text), day_and_month(text)) {
            (Self::Pattern(pattern), ..) => format!(
                "{shown} is not a date of the form {pattern}; correct the cell, or give the form with --date-format"
            ),
            (_, None, Some(orders)) => format!(
                "{shown} is ambiguous; pass --date-format '{}' if the day comes first, --date-format '{}' if the month does, or --date-format none if it is no date",
                orders[0], orders[1]
            ),
            _ => format!(
                "{shown} cannot be read as a date; correct the cell, give its form with --date-format, as in '%d.%m.%Y', or pass --date-format none if the column holds no dates"
            ),
        }
    }
}

/// What a column's cells show.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict<'a> {
    Dates(Spelling<'a>),
    /// They may be dates. The message names the options that would settle it.
    Doubtful(String, Spelling<'a>),
    Other,
}

/// Judges a column by those of its first cells that are not missing.
pub fn judge<'a>(cells: &[Cell<'_>], format: DateFormat<'a>) -> Verdict<'a> {
    if let Some(Cell::Moment(_)) = cells.first() {
        return Verdict::Dates(Spelling::Evident);
    }
    let texts = Vec::from_iter(cells.iter().map(|cell| cell.text()));
    let texts = BTreeSet::from_iter(texts.iter().map(Cow::as_ref));
    let are_numbers = cells.iter().all(|cell| is_number(*cell));
    let is_padded = |text: &&str| text.get(4..6) == Some(".0");
    match format {
        _ if texts.is_empty() => Verdict::Other,
        DateFormat::None => Verdict::Other,
        DateFormat::Pattern(MONTH_AS_DECIMAL)
            if texts.iter().any(is_padded) && reads_all(Spelling::DecimalMonth, &texts) =>
        {
            Verdict::Dates(Spelling::DecimalMonth)
        }
        DateFormat::Pattern(pattern) => {
            let spelling = Spelling::Pattern(pattern);
            let read = texts.iter().filter(|text| spelling.read(text).is_some());
            match read.count() {
                count if count == texts.len() => Verdict::Dates(spelling),
                _ if are_numbers => Verdict::Other,
                count if 2 * count > texts.len() => Verdict::Dates(spelling),
                // Another column, or a workbook's true dates, need not follow the pattern.
                _ => match of_words(&texts) {
                    Verdict::Dates(Spelling::Evident) if reads_any(&texts) => {
                        Verdict::Dates(Spelling::Evident)
                    }
                    Verdict::Other => Verdict::Other,
                    _ => Verdict::Dates(spelling),
                },
            }
        }
        DateFormat::Unstated if are_numbers => of_numbers(&texts),
        DateFormat::Unstated => of_words(&texts),
    }
}

/// How to read cells that the caller knows to be dates.
pub fn spelling<'a>(cells: &[Cell<'_>], format: DateFormat<'a>) -> Spelling<'a> {
    let is_month = |cell: &Cell<'_>| {
        cell.text().len() == "2022.01".len() && Spelling::DecimalMonth.read(&cell.text()).is_some()
    };
    match judge(cells, format) {
        Verdict::Dates(spelling) | Verdict::Doubtful(_, spelling) => spelling,
        Verdict::Other if !cells.is_empty() && cells.iter().all(is_month) => Spelling::DecimalMonth,
        Verdict::Other => Spelling::Evident,
    }
}

/// One typed date, read as a cell of a table of this `format` would be.
pub fn read_date(text: &str, format: &Format) -> Option<f64> {
    let date_format = DateFormat::new(format.date_format.as_deref());
    let moment = spelling(&[Cell::Text(text)], date_format).read(text)?;
    Some(moment.in_utc(format.utc_offset))
}

fn reads_all(spelling: Spelling<'_>, texts: &BTreeSet<&str>) -> bool {
    texts.iter().all(|text| spelling.read(text).is_some())
}

fn reads_any(texts: &BTreeSet<&str>) -> bool {
    texts.iter().any(|text| date::read(text).is_some())
}

/// Numbers are dates only if every one of them is.
fn of_numbers(texts: &BTreeSet<&str>) -> Verdict<'static> {
    // The year and the month of each, if the spelling reads them all.
    let months = |spelling: Spelling<'_>| {
        let month = |text: &&str| {
            let (year, month, _) = date::parts(spelling.read(text)?.days)?;
            LIKELY_YEARS.contains(&year).then_some((year, month))
        };
        texts.iter().map(month).collect::<Option<BTreeSet<_>>>()
    };
    let spans_years = |months: &BTreeSet<(i32, u32)>| {
        months.first().map(|first| first.0) != months.last().map(|last| last.0)
    };
    let doubt = |pattern: &'static str, spelling| {
        let cause = format!(
            "{} and the numbers near it could be dates; pass --date-format '{pattern}' if they are, or --date-format none if they are plain numbers",
            quoted(texts.first().copied().unwrap_or_default())
        );
        Verdict::Doubtful(cause, spelling)
    };

    let length = texts.first().map_or(0, |first| first.len());
    if texts.iter().all(|text| text.len() == length) {
        let pattern = match length {
            6 => "%Y%m",
            8 => "%Y%m%d",
            10 => "%Y%m%d%H",
            12 => "%Y%m%d%H%M",
            _ => "%Y%m%d%H%M%S",
        };
        let spelling = Spelling::Pattern(pattern);
        let is_compact = length.is_multiple_of(2)
            && texts
                .iter()
                .all(|text| text.bytes().all(|byte| byte.is_ascii_digit()));
        match months(spelling).filter(|_| is_compact) {
            Some(months) if length > 6 || months.len() > 2 && spans_years(&months) => {
                return Verdict::Dates(spelling);
            }
            Some(_) => return doubt(pattern, spelling),
            None => {}
        }
        let short = Spelling::Pattern("%y%m%d");
        if is_compact && length == 6 && texts.len() > 4 && months(short).is_some() {
            return doubt("%y%m%d", short);
        }
    }

    let fractions = texts.iter().map(|text| text.split_once('.'));
    let fractions = fractions.map(|parts| parts.filter(|(year, _)| year.len() == 4));
    let Some(fractions) = fractions
        .map(|parts| Some(parts?.1))
        .collect::<Option<BTreeSet<_>>>()
    else {
        return Verdict::Other;
    };
    let is_padded = fractions.iter().any(|digits| digits.starts_with('0'));
    let spelling = match is_padded {
        true => Spelling::DecimalMonth,
        false => Spelling::Pattern(MONTH_AS_DECIMAL),
    };
    match months(spelling) {
        Some(months) if is_padded && fractions.len() > 3 && spans_years(&months) => {
            Verdict::Dates(spelling)
        }
        // With one fraction, as in 1999.5 and 2000.5, both readings are evenly spaced years.
        Some(_) if fractions.len() > 1 => doubt(MONTH_AS_DECIMAL, spelling),
        _ => Verdict::Other,
    }
}

fn of_words(texts: &BTreeSet<&str>) -> Verdict<'static> {
    let first = quoted(texts.first().copied().unwrap_or_default());
    if texts.iter().all(|text| is_season(text)) {
        return match reads_all(Spelling::Evident, texts) {
            true => Verdict::Doubtful(
                format!(
                    "{first} could be a month, or a season that spans two years; pass --date-format '{}' for months, or --date-format none for labels",
                    if first.contains('/') {
                        "%Y/%m"
                    } else {
                        "%Y-%m"
                    }
                ),
                Spelling::Evident,
            ),
            false => Verdict::Other,
        };
    }
    let dated = BTreeSet::from_iter(texts.iter().copied().filter(|text| looks_like_date(text)));
    if 2 * dated.len() <= texts.len() {
        return Verdict::Other;
    }
    // A day past the twelfth shows which of the two numbers is the day.
    let orders = dated.iter().find_map(|text| day_and_month(text));
    let fitting = orders.into_iter().flatten().map(Spelling::Pattern);
    match Vec::from_iter(fitting.filter(|spelling| reads_all(*spelling, &dated)))[..] {
        // With a year of two digits, that may come first too.
        [Spelling::Pattern(pattern)]
            if !pattern.ends_with("%y") || !could_start_with_year(&dated) =>
        {
            Verdict::Dates(Spelling::Pattern(pattern))
        }
        _ => Verdict::Dates(Spelling::Evident),
    }
}

fn could_start_with_year(texts: &BTreeSet<&str>) -> bool {
    let patterns = ["%y/%m/%d", "%y-%m-%d", "%y. %m. %d"];
    patterns
        .into_iter()
        .any(|pattern| reads_all(Spelling::Pattern(pattern), texts))
}

/// For a date that ends with its year: the patterns with the day first, and with the month first.
fn day_and_month(text: &str) -> Option<[&'static str; 2]> {
    const ORDERS: [[&str; 2]; 6] = [
        ["%d/%m/%Y", "%m/%d/%Y"],
        ["%d.%m.%Y", "%m.%d.%Y"],
        ["%d-%m-%Y", "%m-%d-%Y"],
        ["%d/%m/%y", "%m/%d/%y"],
        ["%d.%m.%y", "%m.%d.%y"],
        ["%d-%m-%y", "%m-%d-%y"],
    ];
    // Without its zeros, as in 1.2.10, it is as likely a version or a section.
    let is_version = text.len() < "01.02.10".len() && !text.contains('/');
    let year = text.split(' ').next()?.rsplit(['/', '.', '-']).next()?;
    let reads = |pattern: &&str| date::read_as(pattern, text).is_some();
    ORDERS
        .into_iter()
        .find(|orders| !is_version && year.len() > 1 && orders.iter().any(reads))
}

/// `2003-04`, `2003/04` or `2003-2004`, where the second year follows the first.
fn is_season(text: &str) -> bool {
    let years = || {
        let (first, second) = text.split_once(['-', '/', '–'])?;
        let next = (first.parse::<u16>().ok()? as u32 + 1).to_string();
        Some(first.len() == 4 && second.len() >= 2 && next.ends_with(second))
    };
    years() == Some(true)
}

/// Whether a reader would take this for a date or a time, even if it cannot be told which one.
pub fn looks_like_date(text: &str) -> bool {
    const PARTIAL: [&str; 11] = [
        "%b-%y",
        "%b %d",
        "%B %d",
        "%d-%b",
        "%d %b",
        "%d %B",
        "%m월 %d일",
        "%y년 %m월",
        "%y-%m-%d",
        "%y/%m/%d",
        "%y. %m. %d",
    ];
    let is_partial = |pattern: &&str| {
        let is_short_year = pattern.starts_with("%y") && !pattern.contains('년');
        (!is_short_year || text.len() >= "24-02-15".len()) && date::starts_as(pattern, text)
    };
    let starts_with_date = |pattern: &&str| date::starts_as(pattern, text);
    text.len() <= 80
        && text.contains(|letter: char| letter.is_ascii_digit())
        && (date::read(text).is_some()
            || day_and_month(text).is_some()
            || PARTIAL.iter().any(is_partial)
            || ["%Y-%m-%d", "%Y/%m/%d", "%Y년 %m월"]
                .iter()
                .any(starts_with_date))
}

/// The days of a length of time such as `-1:30:00` or `36:00:00`, as a spreadsheet saves one as text.
pub fn duration(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['-', '−']);
    let (hours, rest) = unsigned.unwrap_or(text).split_once(':')?;
    let within_hour = date::read_as("%H:%M:%S%.f", &format!("0:{rest}"))?.days;
    let days = f64::from(hours.parse::<u32>().ok()?) * 3600.0 / SECONDS_PER_DAY + within_hour;
    Some(if unsigned.is_some() { -days } else { days })
}

/// Whether these are lengths of time, of which at least one can be no time of day.
pub fn are_durations(cells: &[Cell<'_>]) -> bool {
    let each = cells.iter().map(|cell| duration(&cell.text()));
    each.collect::<Option<Vec<_>>>()
        .is_some_and(|days| days.iter().any(|days| !(0.0..1.0).contains(days)))
}
