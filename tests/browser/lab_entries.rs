//! The lab never loses what was entered, nor applies a setting that cannot be seen.

use rust_xlsxwriter::Workbook;

use crate::driver::{Browser, Engine, in_each_engine};
use crate::lab::{LINE, open, run, start};
use crate::scratch;

const COIN: &str = r"await enter('#data', 'heads,total\n7,20'); await enter('#option-prior', 'a=5,b=3'); await enter('#option-above', '0.5');";

/// Beta(5 + 7, 3 + 13) has the mean 12/28.
fn assert_coin_is_kept(browser: &Browser, steps: &str) {
    let script = format!(
        "{steps}; await settled(); return [await mean(), one('#prior-a').value, one('#option-above').value];"
    );
    let (mean, a, limit): (f64, String, String) = run(browser, &script);
    assert!((mean - 12.0 / 28.0).abs() < 1e-12, "{steps}: {mean}");
    assert_eq!([a, limit], ["5", "0.5"], "{steps}");
}

fn with_coin(engine: Engine) -> Browser {
    let browser = start(engine);
    run::<()>(&browser, COIN);
    browser
}

in_each_engine!(the_work_outlasts_a_reload, a_picture_changes_nothing);

fn the_work_outlasts_a_reload(engine: Engine) {
    let browser = with_coin(engine);
    browser.reload();
    assert_coin_is_kept(&browser, "");

    // The link is still in the address, and must not take the place of what was done since.
    open(
        &browser,
        "v=1&model=beta-binomial&y=heads&trials=total&data=heads%2Ctotal%0A1%2C2",
    );
    run::<()>(&browser, COIN);
    browser.reload();
    assert_coin_is_kept(&browser, "");
}

fn a_picture_changes_nothing(engine: Engine) {
    let browser = with_coin(engine);
    assert_coin_is_kept(&browser, "choose('#file', 'photo.png', PICTURE)");
    let fault: String = run(&browser, "return text('#fault');");
    assert!(
        fault.contains("this is a picture, not a table") && !fault.contains("ncoding"),
        "{fault}"
    );
}

#[test]
fn the_prior_and_the_limit_outlast_every_change_that_is_not_to_them() {
    let browser = with_coin(Engine::Chromium);
    for steps in [
        r"drop('large.csv', 'x,y\n' + '1,2\n2,3.5\n3,3\n4,5\n'.repeat(250000)); await until(() => one('#model').value === 'regression'); one('#cancel').click()",
        r"await enter('#data', 'Heads,total\n7,20')",
        r"for (const name of ['H', '', 'w', 'wins']) await enter('#data', name + ',total\n7,20')",
        r"await enter('#data', ''); await enter('#data', 'wins,total\n7,20')",
        "one('.question[aria-pressed=true]').click()",
        "await enter('#model', 'gamma-poisson'); await enter('#model', 'beta-binomial')",
        "one('.question[aria-pressed=false]').click(); await settled(); one('#question-0').click()",
        r"drop('other.csv', 'height\n1.5\n1.75\n1.6\n'); await settled(); one('#remove-file').click()",
        "await enter('#lesson', '3'); one('#undo').click()",
        "await enter('#prior-form', ''); one('#undo').click(); one('#redo').click(); one('#undo').click()",
    ] {
        assert_coin_is_kept(&browser, steps);
    }
}

#[test]
fn a_prior_does_not_pass_to_another_table_and_the_lab_says_so() {
    let script =
        r"await enter('#data', 'cured,treated\n14,20'); return [await mean(), text('#notice')];";
    let (mean, notice): (f64, String) = run(&with_coin(Engine::Chromium), script);
    // Jeffreys' prior gives (14 + ½)/21.
    assert!((mean - 14.5 / 21.0).abs() < 1e-12, "{mean}");
    assert!(notice.contains("put aside"), "{notice}");
}

#[test]
fn a_total_that_is_renamed_to_the_outcomes_opposite_is_no_longer_the_total() {
    let script = r"await enter('#data', 'heads,tails\n7,20'); await enter('#data', 'heads,tails\n7,13'); return mean();";
    let mean: f64 = run(&with_coin(Engine::Chromium), script);
    assert!((mean - 7.5 / 21.0).abs() < 1e-12, "{mean}");
}

#[test]
fn reading_options_belong_to_their_table() {
    let script = r"const rows = (count) => Array.from({ length: count }, (_, row) => `row ${row},${row % 7 + 0.5}\n`).join('');
        const [short, long] = [`item,cost\n${rows(41)}`, `item,cost\n${rows(120)}`];
        const withTotal = `${short}Total,${short.split('\n').slice(1, -1).reduce((sum, line) => sum + Number(line.split(',')[1]), 0)}\n`;
        const counts = [];
        await enter('#data', withTotal); await press('Last line of data: 42', '#fault');
        counts.push(await rowsFitted());
        drop('short.csv', withTotal); await settled(); await press('Last line of data: 42', '#fault');
        counts.push(await rowsFitted());
        const shown = text('#fold-reading-the-table');
        drop('long.csv', long); await settled();
        counts.push(await rowsFitted());
        await press('long.csv');
        counts.push(await rowsFitted());
        await enter('#data', long);
        counts.push(await rowsFitted());

        drop('latin.csv', new Uint8Array([...'café\n1.5\n2\n4\n'].map((letter) => letter.charCodeAt(0)))); await settled();
        await press('Western Windows', '#fault');
        const names = [one('#option-y').value];
        drop('unicode.csv', 'thé\n1.5\n2\n5\n'); await settled();
        return [counts, shown, [...names, one('#option-y').value]];";
    let (counts, shown, names): (Vec<u32>, String, Vec<String>) =
        run(&start(Engine::Chromium), script);
    assert_eq!(counts, [41, 41, 120, 41, 120]);
    assert!(shown.contains("Last line of data: 42"), "{shown}");
    assert_eq!(names, ["café", "thé"]);
}

#[test]
fn the_priors_text_and_its_sliders_are_one_prior() {
    let script = "await enter('#option-prior', 'a=30, b=30');
        const dials = [one('#prior-a').value, one('#prior-b').value];
        await enter('#prior-b', '10');
        return [dials, one('#option-prior').value, await mean()];";
    let (dials, text, mean): (Vec<String>, String, f64) = run(&with_coin(Engine::Chromium), script);
    assert_eq!(dials, ["30", "30"]);
    assert_eq!(text, "a=30,b=10");
    assert!((mean - 37.0 / 60.0).abs() < 1e-12, "{mean}");
}

#[test]
fn a_slider_stops_where_no_prior_has_its_numbers() {
    let browser = with_coin(Engine::Chromium);
    for (prior, key, end, stop) in [
        // A proportion's variance is below mean × (1 − mean).
        ("mean=0.5,sd=0.1", "sd", 1, "0.49"),
        ("mean=0.5,sd=0.31", "mean", 0, "0.11"),
        ("lower=0.2,upper=0.5,mass=0.9", "lower", 1, "0.49"),
    ] {
        let script = format!(
            "await enter('#option-prior', '{prior}'); await enter('#prior-{key}-slider', {end});
            return [one('#prior-{key}').value, one('#prior-{key}-slider').value, text('#fault')];"
        );
        assert_eq!(run::<[String; 3]>(&browser, &script), [stop, stop, ""]);
    }
}

#[test]
fn an_input_that_becomes_the_outcome_is_unticked() {
    let script = r"await enter('#data', 'mpg,wt,hp\n21,2.6,110\n22.8,2.3,93\n18.7,3.4,175\n14.3,3.6,245\n24.4,3.2,62\n');
        one('#option-x-1').click(); await settled();
        const before = ticked('x');
        await enter('#option-y', 'mpg');
        return [before, ticked('x'), one('#option-x').disabled, (await results()).parameters.map(({ name }) => name)];";
    let (before, after, is_barred, parameters): (Vec<String>, Vec<String>, bool, Vec<String>) =
        run(&start(Engine::Chromium), script);
    assert_eq!(before, ["mpg", "wt"]);
    assert_eq!(after, ["wt"]);
    assert!(is_barred);
    assert_eq!(parameters, ["intercept", "wt", "sigma"]);
}

#[test]
fn a_file_that_was_edited_or_lost_in_a_reload_is_asked_for_again() {
    let (browser, file) = (
        start(Engine::Chromium),
        scratch("lab-edited").join("coin.csv"),
    );
    std::fs::write(&file, "heads,total\n1,2\n").unwrap();
    browser.choose_file("#file", &file);
    run::<()>(
        &browser,
        "await settled(); await enter('#option-prior', 'a=5,b=3');",
    );

    std::fs::write(&file, "heads,total\n7,20\n").unwrap();
    let fault: String = run(
        &browser,
        "await enter('#option-above', '0.5'); return text('#fault');",
    );
    assert!(
        fault.contains("coin.csv was changed") && fault.contains("Choose it again"),
        "{fault}"
    );
    browser.choose_file("#file", &file);
    assert_coin_is_kept(&browser, "");

    browser.reload();
    let fault: String = run(&browser, "await settled(); return text('#fault');");
    assert!(fault.contains("coin.csv. Choose it again"), "{fault}");
    browser.choose_file("#file", &file);
    assert_coin_is_kept(&browser, "");
}

#[test]
fn a_workbook_with_a_note_on_another_sheet_is_read() {
    let mut workbook = Workbook::new();
    let notes = workbook.add_worksheet().set_name("Notes").unwrap();
    notes.write(0, 0, "Measured on Tuesday").unwrap();
    let table = workbook.add_worksheet();
    table.write(0, 0, "length").unwrap();
    table.write_column(1, 0, [1.5, 2.0, 5.5]).unwrap();
    let bytes = workbook.save_to_buffer().unwrap();
    let script =
        format!("drop('book.xlsx', new Uint8Array({bytes:?})); await settled(); return mean();");
    let mean: f64 = run(&start(Engine::Chromium), &script);
    assert!((mean - 3.0).abs() < 1e-12, "{mean}");
}

#[test]
fn a_doubt_about_a_mark_for_missing_cells_is_a_choice_of_buttons() {
    let browser = start(Engine::Chromium);
    run::<()>(&browser, LINE);
    let marked = r"drop('marked.csv', 'x,y\n' + Array.from({ length: 20 }, (_, x) => `${x},${x === 7 ? -999 : 20 + (x * 7) % 5 / 4}\n`).join('')); await settled();";
    for (choice, rows) in [("-999", 19), ("none", 20)] {
        let script = format!(
            "{marked} await press('missing cell: {choice}', '#fault'); return rowsFitted();"
        );
        assert_eq!(run::<u32>(&browser, &script), rows);
    }
}

#[test]
fn a_doubt_about_several_labels_in_a_cell_is_a_choice_of_buttons() {
    let script = r"await enter('#data', 'tool\n' + 'R\nPython\n\x22R, Python\x22\nJulia\n\x22Julia, R\x22\n'.repeat(4));
        await press('one cell: ,', '#fault');
        return [text('#fault'), text('.answer')];";
    let [fault, answer]: [String; 2] = run(&start(Engine::Chromium), script);
    assert_eq!(fault, "");
    assert!(
        answer.contains("Python") && !answer.contains("R, Python"),
        "{answer}"
    );
}

#[test]
fn a_doubt_about_dates_is_a_choice_of_buttons() {
    let script = r"await enter('#data', 'day,y\n01/02/2024,1.5\n02/02/2024,2.25\n03/02/2024,2.5\n05/02/2024,4.5\n');
        await press('written: %d/%m/%Y', '#fault');
        return [one('#option-date-format').value, text('.preview th small'), await rowsFitted()];";
    let seen: (String, String, u32) = run(&start(Engine::Chromium), script);
    assert_eq!(seen, ("%d/%m/%Y".into(), "dates".into(), 4));
}
