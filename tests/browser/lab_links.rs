//! What the lab's links restore, and what they and its downloads give away.

use serde_json::json;

use crate::driver::{Engine, in_each_engine};
use crate::lab::{LINE, open, run, start};

/// Made up. Park's row has no score, so it is not in use.
const MARKS: &str = r"await enter('#data', 'name,email,score\nKim,kim@example.org,71.5\nLee,lee@example.org,64.25\nPark,park@example.org,\nChoi,choi@example.org,88.75\n');";

const FRAGMENT: &str = "const fragment = () => one('#link').value.split('#')[1];";
const SHARE: &str = "one('#share-data').click(); await settled();";

in_each_engine!(
    a_link_of_either_version_restores_the_analysis_and_a_damaged_one_changes_nothing,
    a_link_holds_data_only_on_request_and_then_only_those_in_use,
);

fn a_link_of_either_version_restores_the_analysis_and_a_damaged_one_changes_nothing(
    engine: Engine,
) {
    let browser = start(engine);
    let mut answer = String::new();
    for link in [
        include_str!("../frozen/link-1.txt"),
        include_str!("../frozen/link-2.txt"),
    ] {
        open(&browser, link.trim());
        answer = run(&browser, "return text('#fault') + text('.answer');");
        // Beta(2 + 14, 3 + 6) has the mean 0.64.
        assert!(answer.contains("약 0.640"), "{link}: {answer}");
    }
    for damaged in [
        "v=3&model=normal&end=1",
        "v=2&model=normal",
        "v=1&model=normal&data=%E",
        "v=1&model=nope",
        "v=1&model=normal&level=x",
        "v=1&model=normal&templates=x",
        "v=1&model=normal&answer={{1}}",
    ] {
        let script =
            format!("await follow('{damaged}'); return [text('#fault'), text('.answer')];");
        let [fault, kept]: [String; 2] = run(&browser, &script);
        assert!(
            fault.contains("링크가 손상되어") && kept == answer,
            "{damaged}: {fault}"
        );
    }
}

fn a_link_holds_data_only_on_request_and_then_only_those_in_use(engine: Engine) {
    let browser = start(engine);
    let script = format!(
        "{FRAGMENT} {MARKS} const bare = fragment(); {SHARE}
        const files = [];
        for (const id of ['page', 'results', 'study']) files.push(await (await saved(one('#save-' + id))).text());
        return [bare, fragment(), location.hash, files.join(), await mean()];"
    );
    let (bare, shared, address, files, mean): (String, String, String, String, f64) =
        run(&browser, &script);
    assert_eq!(bare, "v=2&lang=en&model=normal&y=score&end=1");
    assert!(
        shared.contains("&data=score%0A71.5%0A64.25%0A88.75"),
        "{shared}"
    );
    assert_eq!(address, "");
    for private in ["Kim", "Park", "example.org", "email"] {
        assert!(
            !shared.contains(private) && !files.contains(private),
            "{private}"
        );
    }

    let for_another_table = r"await enter('#data', 'pulse\n61.5\n72\n80\n');";
    let script = format!("{FRAGMENT} {for_another_table} return fragment();");
    assert_eq!(
        run::<String>(&browser, &script),
        "v=2&lang=en&model=normal&y=pulse&end=1"
    );

    open(&browser, &shared);
    assert_eq!(run::<f64>(&browser, "return mean();"), mean);
    open(&browser, &bare);
    assert!(run::<String>(&browser, "return text('#answer');").contains("waits for its data"));
    assert_eq!(
        run::<f64>(&browser, &format!("{MARKS} return mean();")),
        mean
    );
}

#[test]
fn rows_typed_as_an_option_and_rows_of_a_file_are_shared_only_on_request() {
    let browser = start(Engine::Chromium);
    let script = format!(
        r"{FRAGMENT} await follow('v=1&model=beta-binomial&given=y%3D14%2Ctrials%3D20&title=Cures');
        const bare = fragment(); {SHARE} const typed = fragment();
        drop('small.csv', 'who;score\nKim;1,5\nLee;2,25\nChoi;4,5\n'); await settled();
        const ofFile = fragment(); {SHARE} const small = fragment();
        drop('long.csv', 'score\n' + '1.25\n2.75\n'.repeat(4000)); await settled(); {SHARE}
        return [bare, typed, ofFile, small, fragment(), text('#link-note')];"
    );
    let [bare, typed, of_file, small, long, note]: [String; 6] = run(&browser, &script);
    assert!(
        !bare.contains("given") && !of_file.contains("data="),
        "{bare} {of_file}"
    );
    assert!(
        typed.contains("given=y%3D14") && typed.contains("title=Cures"),
        "{typed}"
    );
    assert!(!small.contains("Kim"), "{small}");
    assert!(
        !long.contains("data=") && note.contains("too large"),
        "{note}"
    );
    open(&browser, &small);
    let mean: f64 = run(&browser, "return mean();");
    assert!((mean - 2.75).abs() < 1e-12, "{mean}");
}

#[test]
fn a_copied_link_that_is_cut_anywhere_says_so_and_changes_nothing() {
    let browser = start(Engine::Chromium);
    let script = format!(
        r"{FRAGMENT} await enter('#data', 'x,y\n1,11\n2,19\n5,52\n10,104'); {SHARE}
        const whole = fragment();
        {LINE} const before = one('#data').value;
        const accepted = [];
        for (let length = 1; length < whole.length; length++) {{
            one('#refusal').replaceChildren();
            const seen = new Promise((wake) => addEventListener('hashchange', wake, {{ once: true }}));
            location.hash = whole.slice(0, length);
            await seen;
            if (!text('#fault').includes('cut short')) accepted.push(location.hash);
        }}
        await settled();
        return [accepted, one('#data').value === before];"
    );
    assert_eq!(
        run::<(Vec<String>, bool)>(&browser, &script),
        (Vec::new(), true)
    );
}

#[test]
fn a_link_replaces_work_only_if_it_works_and_can_then_be_undone() {
    let browser = start(Engine::Chromium);
    let [failing, sound] =
        ["nope", "a"].map(|y| json!(format!("v=1&model=normal&y={y}&data=a%0A1%0A2%0A6")));
    let script = format!(
        "{LINE} await follow({failing});
        const refused = [text('#fault').includes('nope'), one('#model').value];
        await follow({sound});
        const opened = one('#model').value;
        await press('Undo', '#notice');
        return [...refused, opened, await rowsFitted()];"
    );
    let seen: (bool, String, String, u32) = run(&browser, &script);
    assert_eq!(seen, (true, "regression".into(), "normal".into(), 6));
}

#[test]
fn every_option_that_a_link_sets_can_be_seen_and_taken_away() {
    let browser = start(Engine::Chromium);
    open(
        &browser,
        "v=1&model=normal&y=a&degree=2&last-line=4&seed=7&data=a%0A1%0A2%0A6%0A100",
    );
    let form: String = run(&browser, "return text('#form');");
    for setting in ["Degree", "Last line of data: 4", "Seed: 7"] {
        assert!(form.contains(setting), "{setting}: {form}");
    }
    assert_eq!(
        run::<u32>(
            &browser,
            "await enter('#option-degree', ''); return rowsFitted();"
        ),
        3
    );
}
