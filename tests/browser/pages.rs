//! Whole pages: what they load, how they fit, and whom they serve.

use std::path::Path;
use std::process::Command;

use crate::driver::{Browser, DESKTOP, Engine, PHONE, in_each_engine};
use crate::{COURSE, View, assert_faultless, files, run, scratch};

fn layout_faults(browser: &Browser) -> Vec<String> {
    browser.value("[...probes.scrollFaults(), ...probes.textFaults(), ...probes.tableFaults()]")
}

fn loading_faults(browser: &Browser) -> Vec<String> {
    let own: String = browser.value("location.href");
    let requests = browser
        .requests()
        .into_iter()
        .filter(|address| *address != own);
    requests
        .map(|address| format!("asks for {address}"))
        .chain(browser.complaints())
        .collect()
}

fn accessibility_faults(browser: &Browser) -> Vec<String> {
    browser.value("probes.accessibilityFaults()")
}

fn with_axe(width: u32) -> Browser {
    let axe = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("target/browser/node_modules/axe-core/axe.min.js");
    let browser = Browser::start(width);
    browser.preload(&std::fs::read_to_string(axe).expect("`just test` installs axe-core"));
    browser
}

#[test]
fn every_page_loads_alone_and_is_legible_on_a_phone_and_a_desktop() {
    let browser = Browser::start(PHONE);
    assert_faultless(&browser, &files("index.html"), || {
        let layouts = [DESKTOP, PHONE].map(|width| {
            browser.resize(width);
            layout_faults(&browser)
        });
        [layouts.concat(), loading_faults(&browser)].concat()
    });
}

in_each_engine!(formulas_and_tables_are_set_whole_on_a_phone);
fn formulas_and_tables_are_set_whole_on_a_phone(engine: Engine) {
    let browser = Browser::of(engine, PHONE);
    let seen = std::cell::Cell::new([0, 0]);
    assert_faultless(&browser, &files("index.html"), || {
        let [fractions, scrollers]: [usize; 2] =
            browser.value("[document.querySelectorAll('mfrac').length, probes.scrollers().length]");
        seen.set([seen.get()[0] + fractions, seen.get()[1] + scrollers]);
        browser
            .value("[...probes.scrollFaults(), ...probes.formulaFaults(), ...probes.tableFaults()]")
    });
    assert!(seen.get()[0] > 50 && seen.get()[1] > 5, "{:?}", seen.get());
}

#[test]
fn many_groups_are_rows_in_order_of_size_with_their_whole_names() {
    let folder = scratch("rows");
    let name = |section: u32| format!("Introduction to Statistics - Section {section}");
    let passed = |section: u32| 5 * section % 13;
    let rows = (1..=12).map(|section| format!("{},{},20\n", name(section), passed(section)));
    let table = format!("class,passed,n\n{}", String::from_iter(rows));
    std::fs::write(folder.join("data.csv"), table).unwrap();
    let fit = "fit beta-binomial data.csv --y passed --trials n --group class --no-pool --out page";
    run(Command::new(env!("CARGO_BIN_EXE_report"))
        .args(fit.split(' '))
        .current_dir(&folder));
    let mut sections = Vec::from_iter(1..=12);
    sections.sort_by_key(|&section| std::cmp::Reverse(passed(section)));
    let names = Vec::from_iter(sections.into_iter().map(name)).join(" ");

    let browser = Browser::start(PHONE);
    browser.open(&folder.join("page/index.html"));
    for width in [PHONE, DESKTOP] {
        browser.resize(width);
        let labels = View::of(&browser, ".cj[id*='--posterior--']")
            .labels
            .join(" ");
        assert!(labels.contains(&names), "{labels}");
        assert_eq!(layout_faults(&browser), [""; 0]);
    }
}

#[test]
fn axe_finds_nothing_serious_in_the_light_on_a_desktop() {
    let browser = with_axe(DESKTOP);
    browser.emulate("screen", "light");
    assert_faultless(&browser, &files("index.html"), || {
        accessibility_faults(&browser)
    });
}

#[test]
fn axe_finds_nothing_serious_in_the_dark_on_a_phone() {
    let browser = with_axe(PHONE);
    browser.emulate("screen", "dark");
    assert_faultless(&browser, &files("index.html"), || {
        accessibility_faults(&browser)
    });
}

#[test]
fn the_probes_see_what_is_wrong_with_a_bad_page() {
    let page = scratch("bad").join("index.html");
    let html = r#"<p style="width:900px;color:#eee">pale</p><img src="missing.png"><script>oops()</script>
        <div class="cj"><svg width="200" height="60"><text y="20" font-size="8">tiny</text>
        <text y="40">under</text><text x="9" y="44">over</text><text x="190" y="20">beyond</text></svg></div>
        <div class="cj-scroll" style="width:99px;overflow:auto"><div><table><tr><th>name<td>−1234567890<td>2</table></div></div>
        <math><mfrac style="display:flex"><mi>a</mi><mi>b</mi></mfrac></math>"#;
    std::fs::write(&page, html).unwrap();
    let browser = with_axe(PHONE);
    browser.open(&page);
    let faults = [
        loading_faults(&browser),
        layout_faults(&browser),
        accessibility_faults(&browser),
        browser.value("probes.formulaFaults()"),
    ]
    .concat()
    .join("\n");
    for fault in [
        "asks for file",
        "oops",
        "px wide",
        "\"tiny\" is 8",
        "overlaps \"under\"",
        "\"beyond\" is clipped",
        "color-contrast",
        "no cue",
        "loses its name",
        "is not stacked",
    ] {
        assert!(faults.contains(fault), "{fault} is not in\n{faults}");
    }
}

#[test]
fn long_and_hostile_labels_stay_text_and_fit_a_phone() {
    let folder = scratch("labels");
    let column = "<img src=a onerror=alert(1)>{{ x }} 아주 긴 이름을 가진 열의 불량 개수 WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW";
    let rows = (1..=4).map(|group| format!("{},200,=1+{group} </script>{column}\n", 3 * group));
    std::fs::write(
        folder.join("data.csv"),
        format!("{column},n,line\n{}", String::from_iter(rows)),
    )
    .unwrap();
    let mut fit = Command::new(env!("CARGO_BIN_EXE_report"));
    fit.args([
        "fit",
        "beta-binomial",
        "data.csv",
        "--y",
        column,
        "--trials",
        "n",
        "--group",
        "line",
        "--out",
        "page",
    ]);
    run(fit.current_dir(&folder));
    let browser = Browser::start(PHONE);
    assert_faultless(&browser, &[folder.join("page/index.html")], || {
        [layout_faults(&browser), loading_faults(&browser)].concat()
    });
    assert!(
        browser
            .value::<String>("document.body.innerText")
            .contains(column)
    );
}

#[test]
fn a_printed_page_is_dark_on_white_and_has_no_controls() {
    let browser = Browser::start(DESKTOP);
    browser.emulate("print", "dark");
    browser.open(&COURSE.join("en/beta-bernoulli/index.html"));
    let colors: Vec<String> = browser.value("probes.style('html', ['background-color', 'color'])");
    assert_eq!(colors, ["rgb(255, 255, 255)", "rgb(28, 32, 38)"]);
    let shown: Vec<bool> = browser.value(
        "[...document.querySelectorAll('nav, input, summary')].map((e) => e.checkVisibility())",
    );
    assert!(shown.len() > 3 && !shown.contains(&true));
}

#[test]
fn pages_and_still_figures_are_small() {
    for file in files(".html") {
        let html = std::fs::read_to_string(&file).unwrap();
        let is_still_fragment = !file.ends_with("index.html") && !html.contains("<input");
        let limit = if is_still_fragment { 60_000 } else { 500_000 };
        assert!(
            html.len() < limit,
            "{} has {} bytes",
            file.display(),
            html.len()
        );
    }
}
