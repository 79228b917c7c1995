//! Fragments in other people's pages.

use std::path::Path;
use std::process::Command;

use crate::driver::{Browser, DESKTOP, Engine, Key, PHONE, in_each_engine, program};
use crate::{COURSE, View, assert_faultless, files, run, scratch};

const STRENGTH: &str = "en/beta-bernoulli/strength.html";
const ALPHA: &str = "ko/evidence/alpha.html";

const HOSTILE_STYLES: &str = "
    body { margin: 16px; background: #111; color: rgb(238, 238, 221); font: 17px/3 Verdana, 'DejaVu Sans', sans-serif }
    * { box-sizing: content-box; letter-spacing: 2px }
    main div, main figure { margin: 2em; padding: 1em; border: 3px solid red; display: flex }
    main p, main span, main label { color: black; font-size: 40px; text-indent: 3em; float: right }
    main svg { width: 24px; height: 24px; fill: red; background: white; display: inline }
    main path { fill: red; stroke: lime; stroke-width: 40px }
    main text { fill: black; stroke: red; font: 9px serif }
    main g, main [hidden] { display: block }
    main input { display: none }
    main table { width: 900px; color: black }
    main td, main th { padding: 2em; background: white }";

const HOST_CONTENT: &str = r#"<section class="host"><div><p>Text <span>of</span> the <b>host</b></p></div>
    <figure><svg><g><path d="M0 0h9"/><text>a</text></g></svg><figcaption>b</figcaption></figure>
    <table><tr><th>c<td>d</table><label>e <input type="range"></label></section>"#;

fn fragment(path: &str) -> String {
    std::fs::read_to_string(COURSE.join(path)).unwrap()
}

fn host(file: &Path, styles: &str, content: &str) {
    let page = format!(
        "<!doctype html><meta charset=utf-8><title>Host</title><style>{styles}</style><main>{content}</main>"
    );
    std::fs::write(file, page).unwrap();
}

/// The figure in `page` is the one on the course's own page, before and after its slider moves.
fn assert_survives(page: &Path, original: &str) {
    let browser = Browser::start(PHONE);
    let (folder, name) = original.trim_end_matches(".html").rsplit_once('/').unwrap();
    let root = format!(".cj[id*='--{name}--']");
    let views = [&COURSE.join(folder).join("index.html"), page].map(|page| {
        browser.open(page);
        let before = View::of(&browser, &root);
        browser.press(&format!("{root} input"), Key::Right);
        [before, View::of(&browser, &root)]
    });
    assert_eq!(views[1], views[0]);
    assert_ne!(views[1][0], views[1][1]);
    assert_eq!(browser.value::<Vec<String>>("probes.textFaults()"), [""; 0]);
}

in_each_engine!(fragments_work_together_in_a_hostile_dark_page_and_change_nothing_outside);
fn fragments_work_together_in_a_hostile_dark_page_and_change_nothing_outside(engine: Engine) {
    let folder = scratch(&format!("hostile-{engine:?}"));
    let (bare, full) = (folder.join("bare.html"), folder.join("full.html"));
    let fragments =
        [STRENGTH, ALPHA, STRENGTH].map(|path| format!("<article>{}</article>", fragment(path)));
    host(&bare, HOSTILE_STYLES, HOST_CONTENT);
    host(
        &full,
        HOSTILE_STYLES,
        &(HOST_CONTENT.to_owned() + &fragments.concat()),
    );

    let browser = Browser::of(engine, PHONE);
    let outside = |page| {
        browser.open(page);
        browser.value::<(Vec<String>, Vec<String>)>("[probes.hostStyles(), Object.keys(window)]")
    };
    let before = outside(&bare);
    assert!(
        outside(&full) == before,
        "the host's styles or globals changed"
    );
    assert_eq!(browser.value::<Vec<String>>("probes.textFaults()"), [""; 0]);
    assert!(browser.value::<bool>(
        "[...document.querySelectorAll('article')].every((e) => e.scrollWidth <= e.clientWidth)"
    ));
    let style = |selector: &str, property: &str| {
        browser.value::<[String; 1]>(&format!("probes.style({selector:?}, [{property:?}])"))
    };
    assert_eq!(style(".cj-line", "fill"), ["none"]);
    assert_eq!(style(".cj-tick", "stroke"), ["none"]);
    assert_eq!(style(".cj td", "color"), ["rgb(238, 238, 221)"]);
    assert_eq!(style(".cj-readout", "color"), ["rgb(238, 238, 221)"]);
    assert_eq!(
        style(".cj-tick", "font-family"),
        style("body", "font-family")
    );
    let [tick] = style(".cj-tick", "fill");
    assert!(
        tick.starts_with("oklab(0.9"),
        "ticks are {tick}, not the host's pale colour"
    );

    let roots = [1, 2, 3].map(|place| format!("article:nth-of-type({place}) .cj"));
    let views = || roots.each_ref().map(|root| View::of(&browser, root));
    for (moved, root) in roots.iter().enumerate() {
        let earlier = views();
        browser.press(&format!("{root} input"), Key::Left);
        for (index, (earlier, now)) in earlier.iter().zip(views()).enumerate() {
            assert_eq!(
                *earlier != now,
                index == moved,
                "figure {index} after slider {moved}"
            );
        }
    }
    assert!(browser.value::<Vec<String>>("probes.hostStyles()") == before.0);
    if engine == Engine::Chromium {
        assert_eq!(browser.complaints(), [""; 0]);
    }
}

in_each_engine!(a_fragment_shows_in_a_box_that_fits_its_content);
fn a_fragment_shows_in_a_box_that_fits_its_content(engine: Engine) {
    let page = scratch(&format!("boxes-{engine:?}")).join("index.html");
    let boxes = [
        "<table><tr><td>@</table>",
        "<div style='float:left'>@</div>",
        "<div style='display:inline-block'>@</div>",
        "<div style='display:flex'><div>@</div></div>",
        "<div style='display:flex;flex-direction:column;align-items:center'><div>@</div></div>",
        "<div style='display:flex;flex-direction:column;align-items:start'>@</div>",
        "<div style='display:grid;justify-items:start'><div>@</div></div>",
    ];
    let fragments = [STRENGTH, "en/hypotheses/parameters.html"].map(fragment);
    let content = fragments.iter().flat_map(|fragment| {
        boxes.map(|html| html.replace('@', fragment) + "<hr style='clear:both'>")
    });
    host(&page, "", &String::from_iter(content));
    let browser = Browser::of(engine, PHONE);
    browser.open(&page);
    for (window, least) in [(PHONE, 340.0), (DESKTOP, 600.0)] {
        browser.resize(window);
        let widths: Vec<f64> =
            browser.value("[...document.querySelectorAll('.cj figure')].map((e) => e.offsetWidth)");
        assert_eq!(widths.len(), 2 * boxes.len());
        let fits = |width: &f64| (least..f64::from(window)).contains(width);
        assert!(widths.iter().all(fits), "{widths:?} in {window}");
        let faults = "[...probes.scrollFaults(), ...probes.textFaults(), ...probes.tableFaults()]";
        assert_eq!(browser.value::<Vec<String>>(faults), [""; 0]);
    }
}

in_each_engine!(a_slider_works_when_a_script_inserts_it);
fn a_slider_works_when_a_script_inserts_it(engine: Engine) {
    let page = scratch(&format!("inserted-{engine:?}")).join("index.html");
    let browser = Browser::of(engine, PHONE);
    let views = [fragment(STRENGTH), String::new()].map(|content| {
        host(&page, "", &content);
        browser.open(&page);
        if content.is_empty() {
            let html = serde_json::json!(fragment(STRENGTH));
            browser.value::<String>(&format!("document.body.innerHTML = {html}"));
        }
        [Key::Right, Key::Right, Key::Home].map(|key| {
            browser.press(".cj input", key);
            View::of(&browser, ".cj")
        })
    });
    assert_eq!(views[1], views[0]);
    assert_ne!(views[1][0], views[1][1]);
}

in_each_engine!(a_fragment_reads_the_same_in_any_encoding);
fn a_fragment_reads_the_same_in_any_encoding(engine: Engine) {
    let page = scratch(&format!("encoding-{engine:?}")).join("index.html");
    let browser = Browser::of(engine, PHONE);
    for name in ["models.html", "models.slide.html", "models.lms.html"] {
        let html = fragment(&format!("ko/evidence/{name}"));
        std::fs::write(&page, format!("<meta charset=windows-1252>{html}")).unwrap();
        browser.open(&page);
        let text: String = browser.value("document.body.innerText");
        assert!(text.contains("−160.63") && text.contains("차수"), "{text}");
    }
}

#[test]
fn every_slide_is_legible_in_a_wide_font_at_any_width() {
    let page = scratch("slides").join("index.html");
    let slides = String::from_iter(
        files(".slide.html")
            .iter()
            .map(|file| std::fs::read_to_string(file).unwrap()),
    );
    assert!(!slides.contains("<figcaption"));
    host(
        &page,
        "body { margin: 16px; font: 42px Verdana, 'DejaVu Sans', sans-serif }",
        &slides,
    );
    let browser = Browser::start(PHONE);
    assert_faultless(&browser, &[page], || {
        let faults = [PHONE, 960].map(|width| {
            browser.resize(width);
            browser.value::<Vec<String>>("[...probes.scrollFaults(), ...probes.textFaults()]")
        });
        faults.concat()
    });
}

#[test]
fn every_slide_fits_under_a_heading_however_tall_its_figure() {
    let folder = scratch("tall-slides");
    let rows = (0..480).map(|row| {
        let inputs = [3, 5, 7, 11, 13, 17, 19].map(|prime| (row % prime).to_string());
        format!(
            "group {},{},{}\n",
            row % 40,
            inputs.join(","),
            row * row % 23
        )
    });
    let table = format!("group,a,b,c,d,e,f,g,y\n{}", String::from_iter(rows));
    std::fs::write(folder.join("data.csv"), table).unwrap();
    for arguments in [
        "normal data.csv --y y --group group --figures posterior,parameters --out groups",
        "regression data.csv --y y --x a,b,c,d,e,f,g --figures effects --out inputs",
    ] {
        run(Command::new(env!("CARGO_BIN_EXE_report"))
            .arg("fit")
            .args(arguments.split(' '))
            .current_dir(&folder));
    }
    let tall = ["groups/posterior", "groups/parameters", "inputs/effects"]
        .map(|name| folder.join(format!("{name}.slide.html")));
    let all = Vec::from_iter(files(".slide.html").into_iter().chain(tall));
    let slides = all
        .iter()
        .map(|file| std::fs::read_to_string(file).unwrap());
    let page = folder.join("index.html");
    host(
        &page,
        "main { width: 960px; font-size: 42px }",
        &String::from_iter(slides),
    );
    let browser = Browser::start(DESKTOP);
    browser.open(&page);
    let heights: Vec<(String, u32)> = browser
        .value("[...document.querySelectorAll('.cj-slide')].map((e) => [e.id, e.offsetHeight])");
    assert_eq!(heights.len(), all.len());
    assert_eq!(heights.iter().find(|(_, height)| *height > 570), None);
}

#[test]
fn the_embed_button_copies_the_fragment() {
    let browser = Browser::start(DESKTOP);
    browser.open(&COURSE.join("en/beta-bernoulli/index.html"));
    browser.devtools(
        "Browser.grantPermissions",
        serde_json::json!({ "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"] }),
    );
    let root = ".cj[id*='--strength--']";
    browser.press(&format!("{root} input"), Key::End);
    browser.press(&format!("{root} summary"), Key::Enter);
    browser.press(&format!("{root} button"), Key::Enter);
    let copied: String = browser.value("navigator.clipboard.readText()");
    assert!(copied.is_ascii() && !copied.contains(['\n', '\r']) && !copied.contains("{{"));
    let parsed = |html: &str| {
        browser.value::<String>(&format!(
            "Object.assign(document.createElement('div'), {{ innerHTML: {} }}).innerHTML",
            serde_json::json!(html.trim())
        ))
    };
    assert!(
        parsed(&copied) == parsed(&fragment(STRENGTH)),
        "the copy differs from the file"
    );
}

#[test]
fn a_fragment_survives_mdbook() {
    let folder = scratch("mdbook");
    std::fs::create_dir(folder.join("src")).unwrap();
    for (name, text) in [
        ("book.toml", "[book]\ntitle = \"Host\"\n".to_owned()),
        (
            "src/SUMMARY.md",
            "- [One](one.md)\n- [Two](two.md)\n".to_owned(),
        ),
        ("src/strength.txt", fragment(STRENGTH)),
        (
            "src/one.md",
            format!(
                "# One\n\n{{{{#include strength.txt}}}}\n\nBetween.\n\n{}\nAfter.\n",
                fragment(ALPHA)
            ),
        ),
        ("src/two.md", "# Two\n".to_owned()),
    ] {
        std::fs::write(folder.join(name), text).unwrap();
    }
    run(Command::new(program("MDBOOK", &["mdbook"]))
        .arg("build")
        .arg(&folder));
    assert_survives(&folder.join("book/one.html"), STRENGTH);
    assert_survives(&folder.join("book/one.html"), ALPHA);
}

#[test]
fn a_fragment_survives_pandoc() {
    let folder = scratch("pandoc");
    let notes = format!(
        "---\ntitle: Host\n---\n\nBefore.\n\n```{{=html}}\n{}```\n\nAfter.\n",
        fragment(ALPHA)
    );
    std::fs::write(folder.join("notes.md"), notes).unwrap();
    run(Command::new(program("PANDOC", &["pandoc"]))
        .args(["notes.md", "--standalone", "-o", "notes.html"])
        .current_dir(&folder));
    assert_survives(&folder.join("notes.html"), ALPHA);
}
