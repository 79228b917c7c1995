use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use conjugate_page::document::{Block, Page};
use conjugate_page::render::{self, Edition, Rendered, Settings};
use conjugate_page::words::Words;
use conjugate_world::{Png, Result, Stream, Templates, World};
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Options, Parser, Tag};
use resvg::usvg::roxmltree;

use crate::samples::{self, HOSTILE};
use crate::support::templates;

const NAMES: [&str; 3] = ["prior", "likelihood", "posterior"];

type Files = BTreeMap<String, Vec<u8>>;

fn text<'a>(files: &'a Files, name: &str) -> &'a str {
    std::str::from_utf8(&files[name]).unwrap()
}

/// A world whose fonts have no Hangul, and whose images are empty.
struct Latin;

impl World for Latin {
    fn open(&self, _: &Path) -> io::Result<Stream<'_>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn templates(&self, _: Option<&Path>) -> Result<Templates> {
        Ok(templates())
    }

    fn png(&self, _: &str, letters: &str) -> Result<Png> {
        let missing = BTreeSet::from_iter(
            letters
                .chars()
                .filter(|letter| ('가'..='힣').contains(letter)),
        );
        Ok(if missing.is_empty() {
            Ok(Vec::new())
        } else {
            Err(missing)
        })
    }
}

fn by_name(rendered: Rendered) -> Files {
    let name = |path: &Path| path.to_string_lossy().replace('\\', "/");
    rendered
        .files
        .into_iter()
        .map(|(path, bytes)| (name(&path), bytes))
        .collect()
}

fn render_with(page: &Page, templates: &Templates) -> Result<Rendered> {
    render::page(
        page,
        &Words::new("en", templates)?,
        &Settings {
            world: &Latin,
            templates,
            base_url: None,
        },
    )
}

fn build(page: &Page) -> Files {
    by_name(render_with(page, &templates()).unwrap())
}

fn build_site(pages: impl Fn(&str) -> Vec<Page>) -> Files {
    let templates = &templates();
    let words = ["en", "ko"].map(|language| Words::new(language, templates).unwrap());
    let editions = words.each_ref().map(|words| Edition {
        words,
        pages: pages(words.language()),
    });
    by_name(
        render::site(
            &editions,
            &Settings {
                world: &Latin,
                templates,
                base_url: Some("https://example.org/bayes/"),
            },
        )
        .unwrap(),
    )
}

/// The file that a relative link on `page` leads to.
fn resolve(page: &str, href: &str) -> String {
    let path = href.split(['#', '?']).next().unwrap();
    if path.is_empty() {
        return page.to_owned();
    }
    let path = percent_decode_str(path).decode_utf8().unwrap();
    let mut parts = Vec::from_iter(page.split('/'));
    parts.pop();
    for part in path.split('/') {
        match part {
            "." => {}
            ".." => assert!(parts.pop().is_some(), "{page}: {href} leaves the site"),
            name => parts.push(name),
        }
    }
    parts.join("/")
}

#[test]
fn a_site_has_every_file_and_every_link_leads_to_one() {
    let files = build_site(|_| vec![samples::lesson("a"), samples::page("둘째 쪽", Vec::new())]);
    for extension in ["html", "slide.html", "lms.html", "svg", "csv"] {
        assert!(
            files.contains_key(&format!("ko/lesson/posterior.{extension}")),
            "{extension}"
        );
    }
    assert!(
        text(&files, "ko/lesson/posterior.lms.html")
            .contains(r#"src="https://example.org/bayes/ko/lesson/posterior."#)
    );
    let mut links = 0;
    for name in files.keys().filter(|name| name.ends_with("index.html")) {
        for link in text(&files, name).split("<a ").skip(1) {
            let href = link
                .split("href=\"")
                .nth(1)
                .unwrap()
                .split('"')
                .next()
                .unwrap();
            let target = resolve(name, href);
            assert!(files.contains_key(&target), "{name}: {href}");
            links += 1;
        }
    }
    assert!(links > 30);
}

#[test]
fn users_text_stays_text_in_every_file() {
    let files = build(&samples::lesson(HOSTILE));
    for name in files.keys().filter(|name| !name.ends_with(".png")) {
        let content = text(&files, name);
        assert!(!content.contains('\u{1}'), "{name}");
        assert!(
            name.ends_with(".csv") || !content.contains("<b>{") && !content.contains("<b>&#123;"),
            "{name}"
        );
    }
    for name in [
        "posterior.html",
        "posterior.slide.html",
        "posterior.lms.html",
        "summary.html",
    ] {
        let fragment = text(&files, name);
        assert!(
            fragment.starts_with("<div") && fragment.lines().count() == 1,
            "{name}"
        );
        assert!(
            ["{{", "{%", "{#"]
                .iter()
                .all(|opener| !fragment.contains(opener)),
            "{name}"
        );
    }
    let svg = roxmltree::Document::parse(text(&files, "posterior.svg")).unwrap();
    let title = svg
        .descendants()
        .find(|node| node.has_tag_name("title"))
        .unwrap();
    assert_eq!(
        title.text(),
        Some("<b>{{ x }}</b> {% y %} {# \"z\" \u{fffd}  =1+1")
    );
    let events = Vec::from_iter(Parser::new_ext(
        text(&files, "index.md"),
        Options::ENABLE_TABLES | Options::ENABLE_MATH,
    ));
    assert!(
        !events
            .iter()
            .any(|event| matches!(event, Event::Html(_) | Event::InlineHtml(_)))
    );
    assert_eq!(
        events
            .iter()
            .filter(|event| matches!(event, Event::Start(Tag::Table(_))))
            .count(),
        3
    );
}

#[test]
fn users_text_in_a_suggested_command_stays_text() {
    let mut page = samples::lesson("plain");
    for block in &mut page.blocks {
        if let Block::Warning(warning) = block {
            warning.command = Some(HOSTILE.to_owned());
        }
    }
    let files = build(&page);
    let html = text(&files, "index.html");
    assert!(html.contains("=1+1") && !html.contains('\u{1}'));
    assert!(!html.contains("<b>{") && !html.contains("<b>&#123;"));
    // A code fence holds the command as it is, so only a parser can tell that it is text.
    let markdown = text(&files, "index.md");
    assert!(markdown.contains("=1+1"));
    assert!(
        !Parser::new(markdown).any(|event| matches!(event, Event::Html(_) | Event::InlineHtml(_)))
    );
}

#[test]
fn csv_files_hold_every_frame_at_full_precision_and_no_formula() {
    let files = build(&samples::lesson("=1+1"));
    assert_eq!(
        text(&files, "summary.csv"),
        "'=1+1,mean,log evidence\n'=1+1,1,-1\n'=1+1,0.5,-2\n'=1+1,0.3333333333333333,-3\n"
    );
    let figure = text(&files, "posterior.csv");
    for row in [
        "'=1+1,1,MLE,vertical,0.35,,,,",
        "2,1,MLE,vertical,0.35,,,,",
        "2,,mean,table,'=1+1,,,,0.3333333333333333",
    ] {
        assert!(figure.lines().any(|line| line == row), "{row}");
    }
    assert!(!figure.split([',', '\n']).any(|cell| cell.starts_with('=')));
}

#[test]
fn figures_and_pages_stay_small() {
    let files = build(&samples::page(
        "cloud",
        vec![samples::still("cloud", vec![samples::regression(5000)])],
    ));
    assert!(
        files["cloud.html"].len() < 60_000,
        "{}",
        files["cloud.html"].len()
    );
    let files = build(&samples::sliders(NAMES));
    assert!(
        files["index.html"].len() < 500_000,
        "{}",
        files["index.html"].len()
    );
}

#[test]
fn the_same_page_gives_the_same_bytes() {
    assert!(build(&samples::gallery()) == build(&samples::gallery()));
}

#[test]
fn a_page_that_cannot_be_rendered_names_the_cause() {
    let figure = |name| samples::still(name, vec![samples::update(4.0, NAMES)]);
    for (block, cause) in [
        (Block::Prose(r"$\frack$".to_owned()), r"\frack"),
        (figure("index"), "index.html: two outputs"),
        (figure("../up"), "cannot be a file's name"),
    ] {
        let page = samples::page("a", vec![block]);
        let message = render_with(&page, &templates()).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_users_template_replaces_the_built_in_one_and_its_faults_are_named() {
    let (mut templates, page) = (templates(), samples::page("a", Vec::new()));
    templates.insert(
        Path::new("page.css"),
        "body {\n  color: teal; /* ours */\n}".to_owned(),
    );
    let files = by_name(render_with(&page, &templates).unwrap());
    assert!(text(&files, "index.html").contains("<style>body { color: teal; }</style>"));

    templates.insert(Path::new("page.md"), "\n{{ titel }}".to_owned());
    let message = render_with(&page, &templates).err().unwrap().to_string();
    assert!(
        message.contains("undefined") && message.contains("page.md:2"),
        "{message}"
    );
}

#[test]
fn without_a_korean_font_only_the_png_is_left_out_and_a_notice_says_so() {
    let figures = vec![
        samples::still(
            "korean",
            vec![samples::update(4.0, ["사전분포", "우도", "사후분포"])],
        ),
        samples::still("english", vec![samples::update(4.0, NAMES)]),
    ];
    let rendered = render_with(&samples::page("a", figures), &templates()).unwrap();
    let notices = &rendered.notices;
    assert!(
        notices.len() == 1 && notices[0].contains('우'),
        "{notices:?}"
    );
    let files = by_name(rendered);
    assert!(files.contains_key("english.png") && !files.contains_key("korean.png"));
    assert!(text(&files, "index.md").contains("(korean.svg)") && files.contains_key("korean.svg"));
}
