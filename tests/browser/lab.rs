//! The lab, as `just test` builds it, used from end to end.

use std::path::{Path, PathBuf};
use std::process::Command;

use conjugate_study::{Count, Exercise, keys};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::driver::{Browser, DESKTOP, Engine, Key, PHONE, address_of, in_each_engine};
use crate::scratch;

pub const LINE: &str = r#"await enter('#data', 'x,y\n0,1\n1,2.2\n2,2.8\n3,4.4\n8,8.7\n9,10.3\n');"#;

pub fn file() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("target/browser/lab.html")
}

pub fn open(browser: &Browser, fragment: &str) {
    browser.go("about:blank");
    browser.go(&format!("{}#{fragment}", address_of(&file())));
    run::<()>(browser, "await settled();");
}

pub fn start(engine: Engine) -> Browser {
    let browser = Browser::of(engine, DESKTOP);
    open(&browser, "");
    browser
}

/// Runs a script that may use `lab.js`.
pub fn run<T: DeserializeOwned>(browser: &Browser, script: &str) -> T {
    browser.value(&format!(
        "(async () => {{ {}\n{script} }})()",
        include_str!("lab.js")
    ))
}

/// Numbers must agree to `tolerance` of their size, or of the sd that they come with.
fn differences(path: &str, [lab, command]: [&Value; 2], tolerance: f64, scale: f64) -> Vec<String> {
    let scale = command["sd"].as_f64().unwrap_or(scale);
    let inner = |key: &str, pair| {
        let is_searched = ["mode", "hdr", "comparisons", "coverage"].contains(&key)
            || key.starts_with("empirical");
        differences(
            &format!("{path}/{key}"),
            pair,
            if is_searched { 1e-6 } else { tolerance },
            scale,
        )
    };
    match (lab, command) {
        (Value::Object(own), Value::Object(other)) if own.keys().eq(other.keys()) => {
            // These are rounding errors, or hold the table's name.
            let keys = own.keys().filter(|key| {
                !["grid", "quadrature_error", "message", "try"].contains(&key.as_str())
            });
            keys.flat_map(|key| inner(key, [&own[key], &other[key]]))
                .collect()
        }
        (Value::Array(own), Value::Array(other)) if own.len() == other.len() => own
            .iter()
            .zip(other)
            .flat_map(|(own, other)| inner("", [own, other]))
            .collect(),
        _ => match lab.as_f64().zip(command.as_f64()) {
            Some((own, other)) if (own - other).abs() <= tolerance * other.abs().max(scale) => {
                Vec::new()
            }
            _ => Vec::from_iter((lab != command).then(|| format!("{path}: {lab} for {command}"))),
        },
    }
}

/// Builds the study file that the lab exports with the command, and compares their results.
fn assert_same_as_the_command(browser: &Browser, folder: &Path) {
    let [results, study, data]: [String; 3] = run(browser, "return exports();");
    std::fs::write(folder.join("data.csv"), data).unwrap();
    // The figures are no part of the results, and take most of the time.
    std::fs::write(folder.join("study.toml"), format!("figures = []\n{study}")).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_report"))
        .args(["build", "study.toml", "--json", "--lang", "en"])
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{study}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let [lab, command]: [Value; 2] =
        [results.as_bytes(), &output.stdout].map(|text| serde_json::from_slice(text).unwrap());
    let is_integrated = ["pool =", "noise =", "empirical", "hierarchical"]
        .iter()
        .any(|word| study.contains(word))
        || lab["posterior"]["family"] == "mixed";
    let found = differences(
        "",
        [&lab, &command],
        if is_integrated { 1e-6 } else { 1e-9 },
        1e-3,
    );
    assert!(found.is_empty(), "{study}{}", found.join("\n"));
}

in_each_engine!(
    every_lesson_gives_the_commands_numbers,
    an_ambiguity_is_a_choice_and_advice_is_a_button,
    points_move_by_mouse_and_by_keyboard,
    users_text_stays_text_and_figures_can_be_saved,
    long_work_can_be_cancelled_and_never_replaces_newer_work,
);

fn every_lesson_gives_the_commands_numbers(engine: Engine) {
    let (browser, folder) = (start(engine), scratch(&format!("lab-lessons-{engine:?}")));
    let count: usize = run(&browser, "return one('#lesson').options.length - 1;");
    assert!(count >= 15);
    // One engine for all is enough, since both run the same module.
    for index in (0..count).step_by(if engine == Engine::Firefox { 6 } else { 1 }) {
        let script = format!("await enter('#lesson', '{index}'); return one('#lesson').value;");
        assert_eq!(run::<String>(&browser, &script), index.to_string());
        assert_same_as_the_command(&browser, &folder);
    }
}

#[test]
#[ignore = "needs CONJUGATE_REFERENCE_DATA"]
fn every_reference_case_gives_the_commands_numbers() {
    let reference =
        PathBuf::from(std::env::var_os("CONJUGATE_REFERENCE_DATA").unwrap()).join("reference");
    let cases: Value =
        serde_json::from_slice(&std::fs::read(reference.join("cases.json")).unwrap()).unwrap();
    let (browser, folder) = (start(Engine::Chromium), scratch("lab-reference"));
    let read = |name: &str| std::fs::read_to_string(reference.join("data").join(name)).unwrap();
    for case in cases.get("cases").unwrap_or(&cases).as_array().unwrap() {
        let mut words = case["args"]
            .as_array()
            .unwrap()
            .iter()
            .map(|word| word.as_str().unwrap());
        let (mut exercise, mut script) = (
            Exercise {
                model: words.next().unwrap().to_owned(),
                ..Exercise::default()
            },
            String::new(),
        );
        while let Some(word) = words.next() {
            let Some(flag) = word.strip_prefix("--") else {
                exercise.data = Some(read(word));
                continue;
            };
            let (name, joined) = flag
                .split_once('=')
                .map_or((flag, None), |(name, value)| (name, Some(value)));
            let spec = keys::find(name).unwrap();
            let value = joined
                .or_else(|| {
                    if spec.count == Count::Switch {
                        None
                    } else {
                        words.next()
                    }
                })
                .unwrap_or_default();
            if spec.is_path() {
                std::fs::write(folder.join(value), read(value)).unwrap();
                script += &format!(
                    "choose('#option-{name}', {}, {}); await settled();",
                    json!(value),
                    json!(read(value))
                );
            } else {
                exercise
                    .options
                    .entry(name.to_owned())
                    .or_default()
                    .push(value.to_owned());
            }
        }
        // A new page has no work to go back to, should the link fail for want of its files.
        open(&browser, &exercise.fragment("en"));
        run::<()>(&browser, &script);
        assert_eq!(
            run::<String>(&browser, "return one('#model').value;"),
            exercise.model
        );
        assert_same_as_the_command(&browser, &folder);
    }
}

fn an_ambiguity_is_a_choice_and_advice_is_a_button(engine: Engine) {
    let browser = start(engine);
    let fault: String = run(
        &browser,
        r#"await enter('#data', 'fate\nlived\ndied\nlived\nlived\n'); await enter('#model', 'beta-bernoulli'); return text('#fault');"#,
    );
    assert!(fault.contains("lived") && !fault.contains("--"), "{fault}");
    let answer: String = run(
        &browser,
        "await press(': lived', '#fault'); return text('#fault') + text('.answer');",
    );
    assert!(
        answer.starts_with("The proportion is about 0.70"),
        "{answer}"
    );

    let counts = r#"await enter('#data', 'cured,n\n1,40\n30,40\n12,40\n22,40\n5,40\n'); one('#question-0').click(); await settled();"#;
    let warning: String = run(
        &browser,
        &format!("{counts} return text('#answer .warning');"),
    );
    assert!(
        warning.contains("vary") && !warning.contains("--"),
        "{warning}"
    );
    assert!(
        run::<String>(&browser, "await press('Try it'); return text('.answer');")
            .starts_with("Averaged over the rows")
    );
}

fn points_move_by_mouse_and_by_keyboard(engine: Engine) {
    let browser = start(engine);
    let places = "const at = (id) => { const box = one(id).getBoundingClientRect(); return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round); };";
    let [first, fourth]: [[f64; 2]; 2] = run(
        &browser,
        &format!(
            "{LINE} {places} one('.plot').scrollIntoView({{ block: 'center' }}); return ['#point-0', '#point-3'].map(at);"
        ),
    );
    let rows = || -> Vec<[f64; 2]> {
        run(
            &browser,
            r"await settled(); return one('#data').value.trim().split('\n').slice(1).map((row) => row.split(',').map(Number));",
        )
    };
    // Level with the fourth point, and twice as far from the first.
    browser.drag([[2.0 * fourth[0] - first[0], fourth[1]]; 2]);
    let [x, y] = rows()[6];
    assert!((x - 6.0).abs() < 0.1 && (y - 4.4).abs() < 0.1, "{x}, {y}");

    let [own, other]: [[f64; 2]; 2] = run(
        &browser,
        &format!(
            "{places} one('.plot').scrollIntoView({{ block: 'center' }}); return ['#point-6', '#point-4'].map(at);"
        ),
    );
    browser.drag([own, [own[0], other[1]]]);
    assert!((rows()[6][1] - 8.7).abs() < 0.15);
    browser.press("#point-6", Key::Right);
    assert!(rows()[6][0] > x + 0.1);
    browser.press_again(Key::Delete);
    assert_eq!(rows().len(), 6);

    browser.press("#point-0", Key::Delete);
    let preview = "await settled(); return [...document.querySelectorAll('.preview td:first-child')].map((cell) => cell.textContent);";
    assert_eq!(
        run::<Vec<String>>(&browser, preview),
        ["1", "2", "3", "8", "9"]
    );
}

fn users_text_stays_text_and_figures_can_be_saved(engine: Engine) {
    let browser = start(engine);
    let script = r#"await enter('#data', '<img src=x>{{7*7}}\n1.5\n2\n4\n');
        const images = [...one('.cj-embed').querySelectorAll('button')].filter((button) => /SVG|PNG/.test(button.textContent));
        const [svg, png] = [await saved(images[0]), await saved(images[1])];
        const page = await (await saved(one('#save-page'))).text();
        return [text('.answer').includes('<img src=x>{{7*7}}'), !one('img'), (await svg.text()).startsWith('<svg'), (await png.text()).slice(1, 4) === 'PNG', page.includes('<math') && !page.includes('<a ')];"#;
    assert_eq!(run::<[bool; 5]>(&browser, script), [true; 5]);
    let fault: String = run(
        &browser,
        "choose('#file', 'old.xls', new Uint8Array([208, 207, 17, 224, 161, 177, 26, 225, 0, 0])); await settled(); return text('#fault');",
    );
    assert!(fault.contains("old.xls"), "{fault}");
    assert!(run::<String>(&browser, "return one('#data').value;").contains("1.5"));
}

fn long_work_can_be_cancelled_and_never_replaces_newer_work(engine: Engine) {
    let browser = start(engine);
    let script = format!(
        r#"{LINE}
        const large = 'x,y\n' + '1,2\n2,3.5\n3,3\n'.repeat(1e6);
        choose('#file', 'large.csv', large);
        await pause(100);
        one('#cancel').click();
        one('#open-anyway').click();
        await pause(100);
        one('#cancel').click();
        await pause(1500);
        const cancelled = [document.body.dataset.phase, one('#answer').className];
        one('#again').click();
        await pause(300);
        await press('large.csv');
        await pause(3000);
        return [...cancelled, text('.colophon dd:nth-of-type(2)')];"#
    );
    assert_eq!(
        run::<[String; 3]>(&browser, &script),
        ["cancelled", "stale", "6"]
    );
}

#[test]
fn it_asks_for_nothing_and_suits_a_phone_a_dark_room_and_a_screen_reader() {
    let browser = Browser::start(PHONE);
    let axe = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("target/browser/node_modules/axe-core/axe.min.js");
    browser.preload(&std::fs::read_to_string(axe).unwrap());
    open(&browser, "");
    for (scheme, step) in [
        ("light", LINE),
        (
            "dark",
            "await enter('#lesson', '0'); await enter('#language', 'ko'); choose('#file', 'photo.png', PICTURE); await settled();",
        ),
    ] {
        browser.emulate("screen", scheme);
        let script = format!(
            "{step} document.querySelectorAll('details').forEach((fold) => (fold.open = true));
            const {{ violations }} = await axe.run({{ preload: false }});
            return [violations.map((fault) => fault.id + ' ' + fault.nodes[0].html), document.documentElement.scrollWidth];"
        );
        assert_eq!(
            run::<(Vec<String>, u32)>(&browser, &script),
            (Vec::new(), PHONE)
        );
    }
    let mut requests = browser.requests();
    requests.retain(|address| !address.starts_with("blob:") && !address.contains("lab.html"));
    assert_eq!((requests, browser.complaints()), (Vec::new(), Vec::new()));
}

#[test]
fn a_course_beside_the_lab_links_to_it_and_an_iframe_can_hold_the_link() {
    let folder = scratch("lab-course");
    std::fs::create_dir(folder.join("lab")).unwrap();
    std::fs::copy(file(), folder.join("lab/index.html")).unwrap();
    let lesson = Path::new(env!("CARGO_MANIFEST_DIR")).join("reports/gamma-poisson");
    crate::run(
        Command::new(env!("CARGO_BIN_EXE_report"))
            .arg("build")
            .arg(lesson)
            .arg("--out")
            .arg(&folder),
    );
    let browser = Browser::start(DESKTOP);
    browser.open(&folder.join("en/gamma-poisson/index.html"));
    let link: String = browser.value("document.querySelector('a[href*=lab]').href");
    std::fs::write(
        folder.join("host.html"),
        format!(
            "<iframe src='{}' width=900 height=600></iframe>",
            link.replace('&', "&amp;")
        ),
    )
    .unwrap();
    browser.open(&folder.join("host.html"));
    browser.enter_frame();
    let answer: String = run(
        &browser,
        "await until(() => one('.answer')); return text('.answer');",
    );
    assert!(
        answer.starts_with("The count rate is about 2.11"),
        "{answer}"
    );
}

#[test]
fn the_opposite_of_an_outcome_is_not_taken_for_the_number_of_trials() {
    let browser = start(Engine::Chromium);
    for (row, heads) in [("7,13", 7.0), ("13,7", 13.0), ("1,19", 1.0)] {
        let script = format!(
            r"await enter('#data', 'heads,tails\n{row}'); return [await mean(), text('#question')];"
        );
        let (mean, questions): (f64, String) = run(&browser, &script);
        // Under Jeffreys' prior, h of 20 gives (h + ½)/21.
        assert!((mean - (heads + 0.5) / 21.0).abs() < 1e-12, "{row}: {mean}");
        assert!(!questions.contains("What share of “"), "{questions}");
    }
    for table in [r"red,blue\n7,13", r"heads,flips\n7,20"] {
        let mean: f64 = run(
            &browser,
            &format!("await enter('#data', '{table}'); return mean();"),
        );
        assert!((mean - 7.5 / 21.0).abs() < 1e-12, "{table}: {mean}");
    }
}

#[test]
fn the_lesson_on_shares_of_a_whole_opens_as_its_own_model() {
    let script = r#"const lesson = [...one('#lesson').options].find((option) => option.text.startsWith('Dirichlet–Multinomial'));
        await enter('#lesson', lesson.value);
        return [one('#model').value, ticked('y'), await mean()];"#;
    let (model, outcomes, mean): (String, Vec<String>, f64) = run(&start(Engine::Chromium), script);
    assert_eq!(model, "dirichlet-multinomial");
    assert_eq!(outcomes, ["walk", "bus", "bicycle"]);
    // 13 of 43 walk, and the prior adds 2 to each of the three counts.
    assert!((mean - 15.0 / 49.0).abs() < 1e-12, "{mean}");
}

#[test]
fn a_checkout_with_crlf_line_ends_packs_the_same_lab() {
    let (root, checkout) = (Path::new(env!("CARGO_MANIFEST_DIR")), scratch("lab-crlf"));
    for folder in ["templates", "crates/lab/web"] {
        std::fs::create_dir_all(checkout.join(folder)).unwrap();
        for entry in std::fs::read_dir(root.join(folder)).unwrap() {
            let path = entry.unwrap().path();
            if path.is_file() {
                let text = std::fs::read_to_string(&path).unwrap();
                let crlf = String::from_iter(text.lines().flat_map(|line| [line, "\r\n"]));
                std::fs::write(checkout.join(folder).join(path.file_name().unwrap()), crlf)
                    .unwrap();
            }
        }
    }
    // `just test` has built the packer and the modules. The small one stands in for the core, which is slow to pack.
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let module = target.join("wasm32-unknown-unknown/lab/lab_unpack.wasm");
    let [packed, usual] = [checkout.as_path(), root].map(|folder| {
        let lab = checkout.join("lab.html");
        let mut pack = Command::new(target.join("debug/pack"));
        crate::run(pack.args([&module, &module, &lab]).current_dir(folder));
        std::fs::read(lab).unwrap()
    });
    assert!(packed == usual, "the two labs differ");
}

#[test]
fn outcomes_beside_an_input_open_as_a_logistic_curve() {
    let script = r"await enter('#data', 'dose,tested,died\n-0.86,5,0\n-0.3,5,1\n-0.05,5,3\n0.73,5,5');
        return [one('#model').value, text('.answer')];";
    let (model, answer): (String, String) = run(&start(Engine::Chromium), script);
    assert_eq!(model, "logistic");
    assert!(answer.contains("probability"), "{answer}");
}
