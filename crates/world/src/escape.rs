//! Keeps text text, in each format that `report` writes.

/// One line without control characters, which XML forbids and terminals obey.
pub fn plain(text: &str) -> String {
    let tame = |letter: char| match letter {
        '\t'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ if letter.is_control() || turns_text(letter) => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.chars().map(tame).collect()
}

/// Whether it opens or closes a run of another direction, which can reverse the numbers after it.
pub fn turns_text(letter: char) -> bool {
    matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The same JSON, with escapes for the controls that JSON lets through and terminals obey.
pub fn json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for letter in json.chars() {
        if turns_text(letter) || ('\u{7f}'..='\u{9f}').contains(&letter) {
            escaped += &format!("\\u{:04x}", u32::from(letter));
        } else {
            escaped.push(letter);
        }
    }
    escaped
}

/// For the content or a quoted attribute of HTML and SVG. Braces are escaped too, because the
/// sites that host a fragment run templates over it.
pub fn html(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in plain(text).chars() {
        match letter {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '{' => escaped += "&#123;",
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// For any place in Markdown but code and formulas.
pub fn markdown(text: &str) -> String {
    let text = plain(text);
    let text = text.trim_matches(' ');
    // At the start of a line, these would begin a list or underline a heading.
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let numbers_a_list = digits > 0
        && text
            .as_bytes()
            .get(digits + 1)
            .is_none_or(|&next| next == b' ');
    let mut escaped = String::with_capacity(text.len());
    for (index, letter) in text.char_indices() {
        match letter {
            // Not every dialect lets a backslash escape these.
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '{' | '~' | '^' | '$' => escaped += &format!("&#{};", u32::from(letter)),
            '=' if index == 0 => escaped += "&#61;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '|' => escaped.extend(['\\', letter]),
            '!' if index + 1 == text.len() => escaped += "\\!",
            '-' | '+' if index == 0 => escaped.extend(['\\', letter]),
            '.' | ')' if index == digits && numbers_a_list => escaped.extend(['\\', letter]),
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// For a cell of text, which a spreadsheet would run if it began like a formula.
pub fn spreadsheet(text: &str) -> String {
    let text = plain(text);
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    match text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number {
        true => format!("'{text}"),
        false => text,
    }
}

/// For one segment of a URL's path.
pub fn url(segment: &str) -> String {
    let encode = |byte: u8| match byte {
        b'-' | b'.' | b'_' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    segment.bytes().map(encode).collect()
}

/// A letter of HTML that reads the same in any encoding.
pub fn ascii(letter: char) -> String {
    if letter.is_ascii() {
        letter.to_string()
    } else {
        format!("&#{};", u32::from(letter))
    }
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    #[test]
    fn escaped_markdown_parses_back_to_the_same_text() {
        for text in [
            "<b>{{ x }}</b>",
            "=1+1",
            "# a",
            "1. a",
            "12)",
            "- a",
            "+ a",
            "---",
            "*a* _b_ `c` ~~d~~",
            "[a](b) ![c](d)",
            "$5 and $6",
            "a | b",
            "&amp; \\*",
            "> a",
            "2.11 per second",
            "<https://example.org>",
        ] {
            let escaped = markdown(text);
            let read = Parser::new_ext(
                &escaped,
                Options::all() - Options::ENABLE_SMART_PUNCTUATION,
            )
            .map(|event| match event {
                Event::Text(text) => text.into_string(),
                Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => String::new(),
                other => panic!("{text} became {other:?}"),
            });
            assert_eq!(String::from_iter(read), text);
        }
    }

    #[test]
    fn a_spreadsheet_gets_formulas_as_text_and_numbers_as_numbers() {
        let cells = ["=1+1", "\t@x", "-2.5", "-2+3", "a=b"].map(spreadsheet);
        assert_eq!(cells, ["'=1+1", "' @x", "-2.5", "'-2+3", "a=b"]);
    }
}
