mod samples;

use std::collections::BTreeMap;

use pulldown_cmark::{Event, Options, Parser, Tag};
use resvg::usvg::{fontdb, roxmltree};

use super::*;
use crate::document::Block;
use samples::HOSTILE;

const NAMES: [&str; 3] = ["prior", "likelihood", "posterior"];

type Files = BTreeMap<String, Vec<u8>>;

fn read(folder: &Path) -> Files {
    let files = walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| {
        path.strip_prefix(folder)
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/")
    };
    files
        .map(|file| (name(file.path()), std::fs::read(file.path()).unwrap()))
        .collect()
}

fn text<'a>(files: &'a Files, name: &str) -> &'a str {
    std::str::from_utf8(&files[name]).unwrap()
}

fn write_with(folder: &Path, page: &Page, templates: Option<&Path>) -> Result<Files> {
    let assets = Assets::load(templates)?;
    write_page(
        folder,
        page,
        &Words::new("en", &assets)?,
        &Settings {
            assets: &assets,
            base_url: None,
        },
    )?;
    Ok(read(folder))
}

fn build(page: &Page) -> Files {
    write_with(tempfile::tempdir().unwrap().path(), page, None).unwrap()
}

fn build_site(folder: &Path, pages: impl Fn(&str) -> Vec<Page>) -> Files {
    let assets = Assets::load(None).unwrap();
    let words = ["en", "ko"].map(|language| Words::new(language, &assets).unwrap());
    let editions = words.each_ref().map(|words| Edition {
        words,
        pages: pages(words.language()),
    });
    write_site(
        folder,
        &editions,
        &Settings {
            assets: &assets,
            base_url: Some("https://example.org/bayes/"),
        },
    )
    .unwrap();
    read(folder)
}

#[test]
fn a_site_has_every_file_and_every_link_leads_to_one() {
    let folder = tempfile::tempdir().unwrap();
    let files = build_site(folder.path(), |_| {
        vec![samples::lesson("a"), samples::page("둘째 쪽", Vec::new())]
    });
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
            let href = href.replace("%EB%91%98%EC%A7%B8%20%EC%AA%BD", "둘째 쪽");
            assert!(
                folder
                    .path()
                    .join(name)
                    .parent()
                    .unwrap()
                    .join(&href)
                    .is_file(),
                "{name}: {href}"
            );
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
fn a_failed_run_leaves_earlier_output_and_other_files_alone() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    let before = write_with(folder.path(), &samples::lesson("a"), None).unwrap();
    assert_eq!(text(&before, "notes.txt"), "mine");

    std::fs::create_dir(folder.path().join("blocked.csv")).unwrap();
    let figure = |name| samples::still(name, vec![samples::update(4.0, NAMES)]);
    for (block, cause) in [
        (Block::Prose(r"$\frack$".to_owned()), r"\frack"),
        (figure("blocked"), "blocked.csv: cannot write"),
        (figure("index"), "index.html: two outputs"),
        (figure("../up"), "cannot be a file's name"),
    ] {
        let mut page = samples::lesson("b");
        page.blocks.push(block);
        let message = write_with(folder.path(), &page, None)
            .unwrap_err()
            .to_string();
        assert!(message.contains(cause), "{message}");
        assert!(read(folder.path()) == before, "{cause}");
    }
}

#[test]
fn a_users_template_replaces_the_built_in_one_and_its_faults_are_named() {
    let (templates, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let page = samples::page("a", Vec::new());
    std::fs::write(
        templates.path().join("page.css"),
        "body {\n  color: teal; /* ours */\n}",
    )
    .unwrap();
    let files = write_with(folder.path(), &page, Some(templates.path())).unwrap();
    assert!(text(&files, "index.html").contains("<style>body { color: teal; }</style>"));

    std::fs::write(templates.path().join("page.md"), "\n{{ titel }}").unwrap();
    let message = write_with(folder.path(), &page, Some(templates.path()))
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("undefined") && message.contains("page.md:2"),
        "{message}"
    );
}

#[test]
fn without_a_korean_font_only_the_png_is_left_out_and_a_notice_says_so() {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    let others = database.faces().filter(|face| {
        !face
            .families
            .iter()
            .any(|(name, _)| name == "DejaVu Sans" || name == "Arial")
    });
    Vec::from_iter(others.map(|face| face.id))
        .into_iter()
        .for_each(|id| database.remove_face(id));
    let assets = Assets::load(None).unwrap();
    let words = Words::new("en", &assets).unwrap();
    let page = samples::page(
        "a",
        vec![
            samples::still(
                "korean",
                vec![samples::update(4.0, ["사전분포", "우도", "사후분포"])],
            ),
            samples::still("english", vec![samples::update(4.0, NAMES)]),
        ],
    );
    let job = Job {
        page: &page,
        engine: &Engine::new(&assets, &words).unwrap(),
        fonts: &Fonts::new(database),
        base_url: String::new(),
    };
    let folder = tempfile::tempdir().unwrap();
    let notices = page::render(&job, None)
        .unwrap()
        .write(folder.path(), &words)
        .unwrap();
    let files = read(folder.path());
    assert!(
        notices.len() == 1 && notices[0].contains('우'),
        "{notices:?}"
    );
    assert!(files["english.png"].starts_with(b"\x89PNG") && !files.contains_key("korean.png"));
    assert!(text(&files, "index.md").contains("(korean.svg)") && files.contains_key("korean.svg"));
}
