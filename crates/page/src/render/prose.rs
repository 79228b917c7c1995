//! Markdown prose. Its HTML is shown as text, its links go only to safe places, and it loads nothing.

use std::collections::BTreeMap;
use std::ops::Range;

use conjugate_world::{Error, Result, escape};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::math;

pub const DIALECT: Options = Options::ENABLE_MATH
    .union(Options::ENABLE_TABLES)
    .union(Options::ENABLE_STRIKETHROUGH);

/// Of quotations, lists and emphasis inside each other.
const MOST_LEVELS: usize = 50;

/// The same prose with all that is unsafe made into text, and images on the web made into links.
pub fn sanitize(source: &str) -> String {
    let is_foreign = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\r' | '\t');
    let mut text = source.replace(is_foreign, "\u{fffd}");
    // One edit can uncover another, such as a link inside a block of HTML.
    for _ in 0..8 {
        let edited = edit(&text, defuse);
        if edited == text {
            return text;
        }
        text = edited;
    }
    escape::markdown(source)
}

/// Whether what looks like a formula is two prices, as `$5-$10` is, given the text after it.
pub fn is_price(after: &str) -> bool {
    after.starts_with(|letter: char| letter.is_ascii_digit())
}

/// Sanitized prose for a Markdown file, under the page's own title.
pub fn markdown(sanitized: &str) -> String {
    edit(sanitized, |event, [before, source, after]| match event {
        Event::InlineMath(latex) => Some((source.len(), math::inline_source(latex))),
        Event::DisplayMath(latex) => {
            let indent = before.rsplit('\n').next().unwrap_or_default();
            let stands_alone = indent.chars().all(|letter| matches!(letter, ' ' | '>'))
                && after.lines().next().is_none_or(|end| end.trim().is_empty());
            let text = if stands_alone {
                format!("```math\n{indent}{}\n{indent}```", math::source(latex))
            } else {
                math::inline_source(&format!(r"\displaystyle {latex}"))
            };
            Some((source.len(), text))
        }
        Event::Start(Tag::Heading {
            level: HeadingLevel::H1,
            ..
        }) if source.starts_with('#') => Some((1, "##".to_owned())),
        _ => None,
    })
}

/// The address of each image in sanitized prose. All are files.
pub fn images(sanitized: &str) -> Vec<String> {
    let addresses = Parser::new_ext(sanitized, DIALECT).filter_map(|event| match event {
        Event::Start(Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    });
    addresses.collect()
}

/// Sanitized prose as HTML. `cue` is shown over a table that is too wide, and `embedded` has what stands
/// for the address of each image.
pub fn html(sanitized: &str, cue: &str, embedded: &BTreeMap<String, String>) -> Result<String> {
    let mut events = Vec::new();
    let mut parser =
        pulldown_cmark::TextMergeStream::new(Parser::new_ext(sanitized, DIALECT)).peekable();
    let raw = |html: String| Event::InlineHtml(html.into());
    let mut level = 0;
    while let Some(mut event) = parser.next() {
        level += usize::from(matches!(event, Event::Start(_)));
        level -= usize::from(matches!(event, Event::End(_)));
        if level > MOST_LEVELS {
            return Err(Error::data(format!(
                "the prose's quotations, lists or emphasis nest deeper than the limit of {MOST_LEVELS} levels"
            )));
        }
        match &mut event {
            Event::InlineMath(latex) => {
                let mut parts = math::inline(latex)?;
                let last = parts.pop().unwrap_or_default();
                let tail = escape::html(&take_tail(parser.peek_mut()));
                events.push(raw(format!(
                    r#"{}<span class="tied">{last}{tail}</span>"#,
                    parts.concat()
                )));
            }
            Event::DisplayMath(latex) => events.push(raw(math::display(latex)?)),
            Event::Start(Tag::Image { dest_url, .. }) => {
                *dest_url = embedded.get(&**dest_url).cloned().unwrap_or_default().into();
                events.push(event);
            }
            Event::Start(Tag::Table(_)) => events.extend([
                raw(format!(
                    r#"<div class="cj"><figure><div class="cj-scroll" tabindex="0"><div class="cj-sheet" data-cj-cue="{}">"#,
                    escape::html(cue)
                )),
                event,
            ]),
            Event::End(TagEnd::Table) => events.extend([event, raw("</div></div></figure></div>".to_owned())]),
            Event::Start(Tag::Heading { level, .. }) | Event::End(TagEnd::Heading(level)) => {
                *level = HeadingLevel::H2.max(*level);
                events.push(event);
            }
            _ => events.push(event),
        }
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    // As in `escape::html`: a site that hosts the page may run templates over it.
    Ok(html.replace('{', "&#123;"))
}

/// Takes the punctuation or particle that follows a formula, which must not begin a line.
fn take_tail(next: Option<&mut Event<'_>>) -> String {
    let Some(Event::Text(text)) = next else {
        return String::new();
    };
    let tail = String::from_iter(
        text.chars()
            .take(5)
            .take_while(|letter| !letter.is_whitespace()),
    );
    *text = text[tail.len()..].to_owned().into();
    tail
}

/// How many bytes at the start of an event's source to replace, and with what.
type Edit = Option<(usize, String)>;

/// `rule` gets each event with the text before it, its source and the text after it.
fn edit(text: &str, rule: impl Fn(&Event<'_>, [&str; 3]) -> Edit) -> String {
    let (mut edited, mut done) = (String::new(), 0);
    for (event, Range { start, end }) in Parser::new_ext(text, DIALECT).into_offset_iter() {
        if start >= done
            && let Some((length, replacement)) =
                rule(&event, [&text[..start], &text[start..end], &text[end..]])
        {
            edited += &text[done..start];
            edited += &replacement;
            done = start + length;
        }
    }
    edited + &text[done..]
}

fn defuse(event: &Event<'_>, [_, source, after]: [&str; 3]) -> Edit {
    let as_text = || Some((source.trim_end().len(), escape::markdown(source.trim_end())));
    match event {
        Event::Html(_) | Event::InlineHtml(_) => as_text(),
        Event::InlineMath(text) if is_price(after) => {
            Some((source.len(), format!("&#36;{text}&#36;")))
        }
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. })
            if !is_safe(dest_url) =>
        {
            as_text()
        }
        Event::Start(Tag::Image { dest_url, .. })
            if dest_url.starts_with('/') || dest_url.contains(':') =>
        {
            Some((1, String::new()))
        }
        _ => None,
    }
}

/// A relative address, or one on the web or for mail.
fn is_safe(address: &str) -> bool {
    match address
        .split(['/', '?', '#'])
        .next()
        .and_then(|start| start.split_once(':'))
    {
        Some((scheme, _)) => ["http", "https", "mailto"]
            .iter()
            .any(|safe| scheme.eq_ignore_ascii_case(safe)),
        None => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render(source: &str) -> String {
        html(&sanitize(source), "", &BTreeMap::new()).unwrap()
    }

    #[test]
    fn html_is_shown_as_text() {
        assert_eq!(
            render("a <b>{{ x }}</b>"),
            "<p>a &lt;b&gt;&#123;&#123; x }}&lt;/b&gt;</p>\n"
        );
        assert_eq!(
            render("<script>\nalert(1)\n</script>"),
            "<p>&lt;script&gt;\nalert(1)\n&lt;/script&gt;</p>\n"
        );
    }

    #[test]
    fn only_safe_addresses_become_links() {
        for source in [
            "[a](javascript:b)",
            "[a](JaVa&#9;Script:b)",
            "<data:text/html,a>",
            "[a]\n\n[a]: vbscript:b",
            "![a](javascript:b)",
        ] {
            assert!(!render(source).contains("<a"), "{source}");
        }
        assert!(render("[a](../b/index.html#c:d)").contains(r#"<a href="../b/index.html#c:d">"#));
    }

    #[test]
    fn markdown_that_nests_too_deeply_is_refused() {
        for source in [
            ">".repeat(50_000),
            "- ".repeat(5000) + "a",
            "*a ".repeat(5000) + &"a* ".repeat(5000),
        ] {
            let message = html(&sanitize(&source), "", &BTreeMap::new())
                .unwrap_err()
                .to_string();
            assert!(message.contains("limit of 50 levels"), "{message}");
        }
        assert_eq!(
            render(&(">".repeat(40) + "a"))
                .matches("<blockquote>")
                .count(),
            40
        );
    }

    #[test]
    fn an_image_on_the_web_becomes_a_link() {
        assert_eq!(
            render("!![a](https://example.org/a.png)"),
            "<p><a href=\"https://example.org/a.png\">a</a></p>\n"
        );
    }

    #[test]
    fn prices_are_no_formula() {
        assert_eq!(render("$5-$10"), "<p>$5-$10</p>\n");
        let html = render("US$5/$6.50, or ($x$)");
        assert!(html.starts_with("<p>US$5/$6.50, or (") && html.contains("<mi>x</mi>"));
    }

    #[test]
    fn a_percent_sign_does_not_hide_the_rest_of_a_formula() {
        assert!(render("$25% + 7$").contains("<mn>7</mn>"));
        assert!(!render("$$\na % 7\n+ b\n$$").contains("<mn>7</mn>"));
    }

    #[test]
    fn a_markdown_file_shields_backslashes_from_its_reader() {
        for (source, expected) in [
            (r"$$a\,b$$", "```math\na\\,b\n```"),
            ("> a\n> $$b\n> = c$$\n", "> a\n> ```math\n> b = c\n> ```\n"),
            (r"so $$a\,b$$.", r"so $`\displaystyle a\,b`$."),
            (
                r"$\{a\}$, $a*b$, $\bar{y}_i$",
                r"$`\{a\}`$, $`a*b`$, $`\bar{y}_i`$",
            ),
            (r"$\theta_0$", r"$\theta_0$"),
        ] {
            assert_eq!(markdown(source), expected);
        }
    }

    #[test]
    fn a_particle_stays_with_its_formula() {
        assert!(render("$x$는 작다").contains("</math>는</span> 작다"));
    }
}
