//! The ways in which people write a date, a time and a zone. jiff reads each of them.

use jiff::civil::{Time, Weekday};
use jiff::fmt::strtime::{BrokenDownTime, Meridiem};

use super::calendar::{SECONDS_PER_DAY, days_of};

/// No spelling of a moment is longer, in bytes.
const LONGEST: usize = 80;

const YEAR_FIRST: [&str; 14] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y. %m. %d",
    "%Y년 %m월 %d일",
    "%Y年%m月%d日",
    "%Y-%b-%d",
    "%Y %b %d",
    "%Y년 %m월",
    "%Y年%m月",
    "%Y-%b",
    "%Y %b",
    "%G-W%V",
    "%Y-%m",
    "%Y/%m",
];
const DAY_FIRST: [&str; 10] = [
    "%d-%b-%Y",
    "%d-%B-%Y",
    "%d %b %Y",
    "%d %B %Y",
    "%d/%b/%Y",
    "%d. %B %Y",
    "%d-%b-%y",
    "%d %b %y",
    "%m/%Y",
    "%m-%Y",
];
const MONTH_FIRST: [&str; 9] = [
    "%b %d, %Y",
    "%B %d, %Y",
    "%b. %d, %Y",
    "%b %d %Y",
    "%B %d %Y",
    "%b-%d-%Y",
    "%b %Y",
    "%B %Y",
    "%b-%Y",
];
/// The longer ones come first, since a zone may follow.
const TIMES: [&str; 7] = [
    "%I:%M:%S%.f %p",
    "%I:%M %p",
    "%H:%M:%S%.f",
    "%H:%M",
    "%H시 %M분 %S초",
    "%H시 %M분",
    "%H시",
];
/// Each with its hours east of UTC. Other names, such as CST, mean several zones.
const ZONES: [(&str, i32); 5] = [("Z", 0), ("UTC", 0), ("GMT", 0), ("KST", 9), ("JST", 9)];

/// A date or a time as it was written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moment {
    /// What the calendar and the clock said there.
    pub days: f64,
    /// The seconds east of UTC, if it names its zone.
    pub offset: Option<i32>,
}

impl Moment {
    /// Its days in UTC. Without a zone of its own, it is taken to be `offset` seconds east of there.
    pub fn in_utc(self, offset: i32) -> f64 {
        self.days - f64::from(self.offset.unwrap_or(offset)) / SECONDS_PER_DAY
    }
}

/// The days of whatever [`read`] reads, in UTC if it names a zone.
pub fn parse(text: &str) -> Option<f64> {
    Some(read(text)?.in_utc(0))
}

/// Reads a spelling that can mean only one moment. A month, a quarter or a week is its first day.
pub fn read(text: &str) -> Option<Moment> {
    if text.len() > LONGEST || !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let text = without_weekday(text);
    let patterns: &[&str] = match text.bytes().take_while(u8::is_ascii_digit).count() {
        0 => &MONTH_FIRST,
        1 | 2 => &DAY_FIRST,
        4 => &YEAR_FIRST,
        _ => return None,
    };
    let is_certain = |pattern: &str, moment: &Moment| match pattern {
        // POSIX puts the years 30 to 68 in this century, and spreadsheets put them in the last.
        "%d-%b-%y" | "%d %b %y" => super::calendar::of(2030, 1, 1) > Some(moment.days),
        // 2024/1 is as likely a term or a quarter.
        "%Y-%m" | "%Y/%m" | "%m/%Y" | "%m-%Y" => text.len() == "2024-01".len(),
        _ => true,
    };
    let by_pattern =
        |pattern: &&str| read_as(pattern, text).filter(|moment| is_certain(pattern, moment));
    patterns
        .iter()
        .find_map(by_pattern)
        .or_else(|| quarter(text))
        .or_else(|| at_time(0.0, text))
}

/// Reads `text` by a strftime pattern. A time and a zone may follow a pattern that has none.
pub fn read_as(pattern: &str, text: &str) -> Option<Moment> {
    let (mut fields, length) = BrokenDownTime::parse_prefix(pattern, text).ok()?;
    let rest = text.get(length..)?;
    if let Some(instant) = fields.timestamp() {
        // A count of seconds that lies in the early 1970s is more likely some other number.
        let seconds = instant.as_duration().as_secs_f64();
        return (seconds >= 1e8 && rest.is_empty()).then_some(Moment {
            days: seconds / SECONDS_PER_DAY,
            offset: Some(0),
        });
    }
    let has_time = fields.hour().is_some();
    let midnight = match fields.year().or(fields.iso_week_year()) {
        // jiff's %Y also takes one to three digits, which would make a year of any small number.
        Some(..1000) => return None,
        Some(_) => first_day(&mut fields)?,
        None if has_time && fields.month().is_none() && fields.day().is_none() => 0.0,
        None => return None,
    };
    if has_time {
        let own = fields.offset().map(|offset| offset.seconds());
        return Some(Moment {
            days: midnight + share_of_day(fields.to_time().ok()?),
            offset: zone(rest)?.or(own),
        });
    }
    match rest.strip_prefix('.').unwrap_or(rest) {
        "" => Some(Moment {
            days: midnight,
            offset: None,
        }),
        rest => at_time(midnight, rest.strip_prefix(['T', ' ', ','])?.trim_start()),
    }
}

/// Whether `text` starts with whole words that follow a strftime pattern, which need not name a day.
pub fn starts_as(pattern: &str, text: &str) -> bool {
    BrokenDownTime::parse_prefix(pattern, text).is_ok_and(|(fields, length)| {
        let is_whole = text.get(length..).is_some_and(|rest| {
            !rest.starts_with(|next: char| next.is_alphanumeric() && next != 'T')
        });
        is_whole && fields.year().is_none_or(|year| year >= 1000)
    })
}

/// Refuses a pattern that could read no date and no time.
pub fn check_pattern(pattern: &str) -> Result<(), String> {
    let example = jiff::civil::date(2024, 2, 15).at(15, 0, 0, 0);
    let written = example
        .to_zoned_datetime(jiff::tz::TimeZone::UTC)
        .and_then(|example| jiff::fmt::strtime::format(pattern, &example));
    let written = written.map_err(|error| error.to_string())?;
    match read_as(pattern, &written) {
        Some(_) => Ok(()),
        None => Err("the pattern needs a year or a time of day, as in %d/%m/%Y".to_owned()),
    }
}

/// The first day of the year, month or week that `fields` name, unless they name a day.
fn first_day(fields: &mut BrokenDownTime) -> Option<f64> {
    if fields.iso_week().is_some() {
        fields.set_weekday(fields.weekday().or(Some(Weekday::Monday)));
    } else if fields.day().is_none() && fields.day_of_year().is_none() {
        fields.set_month(fields.month().or(Some(1))).ok()?;
        fields.set_day(Some(1)).ok()?;
    }
    Some(days_of(fields.to_date().ok()?.into()))
}

fn without_weekday(text: &str) -> &str {
    if !text.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
        return text;
    }
    let length = ["%A, ", "%a, ", "%A ", "%a "]
        .into_iter()
        .find_map(|pattern| Some(BrokenDownTime::parse_prefix(pattern, text).ok()?.1));
    &text[length.unwrap_or(0)..]
}

/// `2024Q1`, `2024-Q1` or `Q1 2024`, for which strftime has no pattern.
fn quarter(text: &str) -> Option<Moment> {
    let (year, quarter) = match text.split_once(['Q', 'q'])? {
        ("", rest) => (rest.get(1..)?, rest.get(..1)?),
        parts => parts,
    };
    let year = year.trim_matches([' ', '-', '/', '.']);
    let quarter = ["1", "2", "3", "4"]
        .iter()
        .position(|own| *own == quarter)?;
    read_as("%Y-%m", &format!("{year}-{}", 3 * quarter + 1))
}

/// The time and the zone in `text`, on the day that starts at `midnight`.
fn at_time(midnight: f64, text: &str) -> Option<Moment> {
    // ISO 8601 lets 24:00 end a day, and a comma start the fraction of a second.
    if let Some(rest) = text.strip_prefix("24:00").filter(|_| midnight != 0.0) {
        return at_time(midnight + 1.0, &format!("00:00{rest}"));
    }
    if text.contains(',') {
        return at_time(midnight, &text.replace(',', "."));
    }
    // Korean puts the half of the day before the time.
    let halves = [("오전", Meridiem::AM), ("오후", Meridiem::PM)];
    let half = halves
        .into_iter()
        .find_map(|(word, half)| Some((Some(half), text.strip_prefix(word)?.trim_start())));
    let (half, text) = half.unwrap_or((None, text));
    let has_meridiem = text.contains(['M', 'm']);
    let mut patterns = TIMES
        .into_iter()
        .filter(|pattern| has_meridiem || !pattern.ends_with("%p"));
    patterns.find_map(|pattern| {
        let (mut fields, length) = BrokenDownTime::parse_prefix(pattern, text).ok()?;
        // jiff takes a minute of one digit, which would make a time of the ratio 1:2.
        let minute = text.split(':').nth(1).map(str::as_bytes);
        if minute.is_some_and(|digits| !digits.get(1).is_some_and(u8::is_ascii_digit)) {
            return None;
        }
        fields.set_meridiem(half.or(fields.meridiem()));
        Some(Moment {
            days: midnight + share_of_day(fields.to_time().ok()?),
            offset: zone(&text[length..])?,
        })
    })
}

fn share_of_day(time: Time) -> f64 {
    time.duration_since(Time::midnight()).as_secs_f64() / SECONDS_PER_DAY
}

/// The offset that `text` names, if any. The outer `None` is for text that is no zone.
fn zone(text: &str) -> Option<Option<i32>> {
    // A place in brackets only repeats the offset before it.
    let text = text.split('[').next()?.trim();
    if text.is_empty() {
        return Some(None);
    }
    if let Some((_, hours)) = ZONES.iter().find(|(name, _)| *name == text) {
        return Some(Some(3600 * hours));
    }
    let mut offset = text
        .trim_start_matches("GMT")
        .trim_start_matches("UTC")
        .to_owned();
    // Google's forms write GMT+9.
    if offset.len() == 2 && offset.is_ascii() {
        offset.insert(1, '0');
    }
    let read = |pattern| BrokenDownTime::parse(pattern, &offset).ok()?.offset();
    ["%:::z", "%z"]
        .into_iter()
        .find_map(read)
        .map(|offset| Some(offset.seconds()))
}

#[cfg(test)]
mod tests {
    use super::super::calendar::show;
    use super::*;

    /// 2000-01-01 is 946,684,800 seconds of Unix time, and 2000 is a leap year.
    const MILLENNIUM: f64 = 946_684_800.0 / 86_400.0;

    #[test]
    fn dates_are_days_since_1970() {
        for (text, days) in [
            ("1969-12-31", -1.0),
            ("2000-03", MILLENNIUM + 60.0),
            ("2000/3/1", MILLENNIUM + 60.0),
            ("2000. 3. 1.", MILLENNIUM + 60.0),
            ("2000-01-01 18:00", MILLENNIUM + 0.75),
            ("2000-01-01T06:00:00.000Z", MILLENNIUM + 0.25),
            ("2000-01-01T21:00:00+09:00", MILLENNIUM + 0.5),
            ("06:00", 0.25),
        ] {
            assert_eq!(parse(text), Some(days), "{text}");
            assert_eq!(parse(&show(days)), Some(days), "{text}");
        }
    }

    #[test]
    fn the_usual_spellings_are_read() {
        for (expected, spellings) in [
            (
                "2024-02-15",
                "15-Feb-24|15 February 2024|15FEB2024|Feb 15, 2024|Thursday, February 15, 2024|2024년 02월 15일|2024년 2월 15일|2024年2月15日|2024.02.15|2024-02-14 24:00",
            ),
            ("2024-02-01", "2024/02|02/2024|Feb 2024|2024년 2월"),
            ("2024-04-01", "2024Q2|2024-Q2|Q2 2024|2024-W14"),
            (
                "2024-02-15 15:00",
                "2024-02-15 15:00:00 UTC|2024-02-15 03:00 PM|2024. 2. 15. 오후 3:00:00|Thu, 15 Feb 2024 15:00:00 GMT|2024/02/16 12:00:00 AM GMT+9|2024-02-15 10:00:00-0500|2024-02-16T00:00+09:00[Asia/Seoul]",
            ),
            ("2024-02-15 00:30:01.250", "2024-02-15 오전 12:30:01,25"),
            ("09:30", "9:30|09:30:00|9:30 am|9시 30분"),
        ] {
            for text in spellings.split('|') {
                assert_eq!(parse(text).map(show).as_deref(), Some(expected), "{text}");
            }
        }
    }

    #[test]
    fn a_pattern_reads_what_is_ambiguous() {
        for (pattern, text, expected) in [
            ("%d/%m/%Y", "3/4/2024", "2024-04-03"),
            ("%m/%d/%y", "3/4/24 1:30 PM", "2024-03-04 13:30"),
            ("%Y", "2024", "2024-01-01"),
            ("%Y%m%d%H", "2024030413", "2024-03-04 13:00"),
            ("%s", "946684800", "2000-01-01"),
        ] {
            assert_eq!(check_pattern(pattern), Ok(()));
            assert_eq!(show(read_as(pattern, text).unwrap().days), expected);
        }
        for pattern in ["%d/%m", "dd/mm/yyyy", "%!", ""] {
            assert!(check_pattern(pattern).is_err(), "{pattern}");
        }
    }

    #[test]
    fn what_is_not_a_date_or_is_ambiguous_is_refused() {
        let texts = "|2024|2024.03|3/4/2024|2023-02-29|2024-03/04|2024-03-045|2024-03-04 25:00|2024-03-04 x|15-Feb-45|Feb-24|Q1|1:2|2024-1|May|2024-03-04 10:00 CST";
        for text in texts.split('|') {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
