//! Finds the tags of a MiniJinja template, so that they can be checked and edited before it is compiled.
//!
//! It agrees with MiniJinja on where tags and strings begin and end, and leaves syntax errors to it.

use std::ops::Range;

/// One `{{ … }}` or `{% … %}`.
pub struct Tag<'a> {
    pub line: usize,
    is_statement: bool,
    pub tokens: Vec<Token<'a>>,
    /// Where its last token ends.
    pub end: usize,
}

impl<'a> Tag<'a> {
    /// The first word of a statement, such as `if`. An expression has the empty one.
    pub fn keyword(&self) -> &'a str {
        let first = self.tokens.first().filter(|_| self.is_statement);
        first.map_or("", |token| token.text)
    }
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    pub kind: Kind,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A name, a number or a string.
    Operand,
    /// A sign, or a word such as `and`.
    Operator,
    Open,
    Close,
}

/// A part of the source, and the text to put in its place.
pub type Edit = (Range<usize>, String);

pub fn insertion(at: usize, text: &str) -> Edit {
    (at..at, text.to_owned())
}

/// The edits must not overlap. Those at one place are made in the order given.
pub fn edited(source: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| range.start);
    let (mut text, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        text += &source[done..range.start];
        text += &replacement;
        done = range.end;
    }
    text + &source[done..]
}

/// Every tag outside comments and `raw` blocks.
pub fn find(source: &str) -> Vec<Tag<'_>> {
    let mut tags = Vec::new();
    let (mut at, mut line, mut counted) = (0, 1, 0);
    while let Some(offset) = source[at..].find('{') {
        let start = at + offset;
        line += source[counted..start].matches('\n').count();
        counted = start;
        let rest = &source[start..];
        at = match rest.get(..2) {
            Some("{#") => start + rest[2..].find("#}").map_or(rest.len(), |end| end + 4),
            Some("{%") if after_bare_tag(rest, "raw").is_some() => {
                let mut ends = rest.match_indices("{%");
                let after = ends.find_map(|(index, _)| after_bare_tag(&rest[index..], "endraw"));
                source.len() - after.map_or(0, str::len)
            }
            Some("{%" | "{{") => {
                let (tag, after) = read_tag(source, start, line);
                tags.push(tag);
                after
            }
            _ => start + 1,
        };
    }
    tags
}

/// What follows the tag at the start of `text`, if that holds only the word `name`.
fn after_bare_tag<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let inside = without_trim_mark(text.strip_prefix("{%")?).trim_ascii_start();
    without_trim_mark(inside.strip_prefix(name)?.trim_ascii_start()).strip_prefix("%}")
}

fn without_trim_mark(text: &str) -> &str {
    text.strip_prefix(['-', '+']).unwrap_or(text)
}

/// The tag that opens at `start`, and where the text after it begins.
fn read_tag(source: &str, start: usize, line: usize) -> (Tag<'_>, usize) {
    const WORDS: [&str; 8] = ["and", "or", "not", "in", "is", "if", "else", "recursive"];
    let is_statement = source[start..].starts_with("{%");
    let closing = if is_statement { "%}" } else { "}}" };
    let mut rest = without_trim_mark(&source[start + 2..]);
    let (mut tokens, mut open_brackets) = (Vec::<Token<'_>>::new(), 0_isize);
    loop {
        let end = source.len() - rest.len();
        rest = rest.trim_ascii_start();
        let after = without_trim_mark(rest).strip_prefix(closing);
        if let Some(after) = after
            .filter(|_| open_brackets == 0)
            .or(rest.is_empty().then_some(""))
        {
            let tag = Tag {
                line,
                is_statement,
                tokens,
                end,
            };
            return (tag, source.len() - after.len());
        }
        let (length, mut kind) = next_token(rest);
        let text = &rest[..length];
        if WORDS.contains(&text) && tokens.last().is_none_or(|last| last.text != ".") {
            kind = Kind::Operator;
        }
        open_brackets += isize::from(kind == Kind::Open) - isize::from(kind == Kind::Close);
        tokens.push(Token {
            text,
            start: source.len() - rest.len(),
            kind,
        });
        rest = &rest[length..];
    }
}

/// The length and kind of the token at the start of `text`, which is not empty.
fn next_token(text: &str) -> (usize, Kind) {
    let bytes = text.as_bytes();
    let until = |ends: &dyn Fn(usize) -> bool| {
        (1..bytes.len())
            .find(|&index| ends(index))
            .unwrap_or(bytes.len())
    };
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
    match bytes[0] {
        b'(' | b'[' | b'{' => (1, Kind::Open),
        b')' | b']' | b'}' => (1, Kind::Close),
        quote @ (b'"' | b'\'') => {
            let mut index = 1;
            while index < bytes.len() && bytes[index] != quote {
                index += 1 + usize::from(bytes[index] == b'\\');
            }
            (bytes.len().min(index + 1), Kind::Operand)
        }
        b'0'..=b'9' => {
            // The sign of an exponent, as in `1e-5`, is no operator.
            let is_sign =
                |index: usize| b"+-".contains(&bytes[index]) && b"eE".contains(&bytes[index - 1]);
            (
                until(&|index| !is_in_word(bytes[index]) && !is_sign(index)),
                Kind::Operand,
            )
        }
        first if is_in_word(first) => (until(&|index| !is_in_word(bytes[index])), Kind::Operand),
        _ => {
            let is_pair = ["==", "!=", "<=", ">=", "//", "**"]
                .iter()
                .any(|pair| text.starts_with(pair));
            (1 + usize::from(is_pair), Kind::Operator)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(source: &str) -> Vec<String> {
        let words =
            |tag: &Tag<'_>| Vec::from_iter(tag.tokens.iter().map(|token| token.text)).join(" ");
        find(source).iter().map(words).collect()
    }

    #[test]
    fn a_tag_does_not_end_in_a_string_or_a_bracket() {
        assert_eq!(
            words(r#"{a} {{- "}}\"" ~ {1: {2: 1e-5}} -}} 한 {%+ if a<=b %}"#),
            [r#""}}\"" ~ { 1 : { 2 : 1e-5 } }"#, "if a <= b"]
        );
    }

    #[test]
    fn comments_and_raw_blocks_hold_no_tags() {
        let source = "{# {{ a }} #}\n{%- raw %}{{ ' {% endraw -%}\n{{ b }}";
        assert_eq!(words(source), ["b"]);
        assert_eq!(find(source)[0].line, 3);
    }

    #[test]
    fn a_template_may_be_cut_anywhere() {
        let source = r"{# a #}{% raw %}{% endraw %}{{ '한\'' + [1e-3] }}{% if 글 -%}";
        for (end, _) in source.char_indices() {
            assert!(find(&source[..end]).iter().all(|tag| tag.end <= end));
        }
    }
}
