//! What a student meets who uses the lab without help.

use crate::driver::{Browser, Engine, PHONE};
use crate::lab::{open, run, start};

/// A bowl along `a`, and a line along `b`.
const BENT: &str = r"const rows = Array.from({ length: 40 }, (_, row) => [row % 10, (row * 7) % 11]);
    await enter('#data', 'a,b,y\n' + rows.map(([a, b], row) => [a, b, (a - 4) ** 2 + b + Math.sin(row * row)]).join('\n'));";

#[test]
fn what_students_type_opens_on_a_question_that_works() {
    let browser = start(Engine::Chromium);
    for (table, model) in [
        ("7/20", "beta-binomial"),
        (r"heads,tosses\n7,20", "beta-binomial"),
        (
            r"pupil,hours,score\nAnn,2,61\nBo,5,74\nCy,3,70\nDi,8,88\nEd,6,75",
            "regression",
        ),
    ] {
        let script = format!(
            "await enter('#data', '{table}'); return [one('#model').value, text('#fault')];"
        );
        assert_eq!(
            run::<[String; 2]>(&browser, &script),
            [model, ""],
            "{table}"
        );
    }
    // Under Jeffreys' prior, 7 of 20 gives 7.5/21.
    let mean: f64 = run(&browser, "await enter('#data', '7 of 20'); return mean();");
    assert!((mean - 7.5 / 21.0).abs() < 1e-12);
}

#[test]
fn the_formula_and_the_boxes_are_two_views_of_one_model() {
    let script = format!(
        "{BENT} const seen = [];
        const weights = async () => (await results()).parameters.findIndex((own) => own.name === 'sigma');
        const look = async () => seen.push([one('#option-formula').value, ticked('x').join(), await weights()]);
        await look();
        await enter('#option-formula', 'y ~ poly(a, 2) + b');
        await look();
        one('#option-x').click();
        await settled();
        await look();
        await enter('#option-formula', 'y ~ a * b');
        await enter('#option-formula', '');
        seen.push(['', ticked('x').join(), await weights()]);
        return seen;"
    );
    let seen: Vec<(String, String, usize)> = run(&start(Engine::Chromium), &script);
    let seen = Vec::from_iter(
        seen.iter()
            .map(|(formula, inputs, count)| (formula.as_str(), inputs.as_str(), *count)),
    );
    assert_eq!(
        seen,
        [
            ("y ~ a", "a", 2),
            ("y ~ poly(a, 2) + b", "a,b", 4),
            ("y ~ b", "b", 2),
            ("", "a,b", 3)
        ]
    );
}

#[test]
fn a_remedy_is_a_button_and_the_focus_goes_on_to_its_answer() {
    let script = format!(
        "{BENT} one('#option-x-1').click(); await settled();
        one('.remedy').focus(); one('.remedy').click(); await settled();
        return [one('#option-formula').value, document.activeElement.className];"
    );
    let [formula, focus]: [String; 2] = run(&start(Engine::Chromium), &script);
    assert!(
        formula.contains("a^2") || formula.contains("poly(a"),
        "{formula}"
    );
    assert_eq!(focus, "answer");
}

#[test]
fn on_a_phone_the_answer_or_the_error_stays_in_sight() {
    let browser = Browser::start(PHONE);
    open(&browser, "");
    let script = r"const peek = () => (one('#peek').hidden ? '' : text('#peek'));
        await enter('#data', 'heads,tosses\n7,20');
        const answer = peek();
        await enter('#option-above', 'a half');
        const error = peek();
        one('#peek').click(); await settled();
        return [answer, error, peek()];";
    let [answer, error, afterwards]: [String; 3] = run(&browser, script);
    assert!(answer.contains("95% probability"), "{answer}");
    assert!(error.starts_with("Cannot go on."), "{error}");
    assert_eq!(afterwards, "");
}

#[test]
fn a_link_without_data_names_the_columns_that_it_needs() {
    let browser = start(Engine::Chromium);
    open(
        &browser,
        "v=1&model=regression&formula=log(yield)~poly(water,2)%2Bfactor(soil,%22clay%22)&weight=plots",
    );
    let needed: String = run(&browser, "return text('#needed');");
    assert_eq!(
        needed,
        "The table needs these columns: yield, water, soil, plots."
    );
}

#[test]
fn advice_without_a_command_is_a_button_too() {
    let browser = start(Engine::Chromium);
    let script = r"await follow('v=1&model=normal&y=y&data=y%0A1%0A2%0A3%0A5%0A4&success=yes');
        await press('Go to', '[data-code=unused-option]');
        const unused = document.activeElement.id;
        await follow('v=1&model=beta-binomial&given=y%3D3%2Ctrials%3D9&above=5');
        await press('Go to', '[data-code=impossible-limit]');
        const limit = document.activeElement.id;
        await follow('v=1&model=gamma-exponential&given=y%3D5%2Ccensored%3D1');
        await press('Prior', '[data-code=no-events]');
        return [unused, limit, document.activeElement.id];";
    assert_eq!(
        run::<[String; 3]>(&browser, script),
        ["option-success", "option-above", "prior-form"]
    );
}

#[test]
fn an_error_is_in_the_language_of_the_page_and_keeps_its_buttons() {
    let script = r"await enter('#language', 'ko');
        await enter('#data', 'fate\n<b>lived</b>\ndied\n<b>lived</b>\n<b>lived</b>\n');
        await enter('#model', 'beta-bernoulli');
        const fault = text('#fault');
        await press('lived', '#fault');
        return [fault, await mean()];";
    let (fault, mean): (String, f64) = run(&start(Engine::Chromium), script);
    assert!(
        fault.contains("성공으로 셀 범주를") && fault.contains("<b>lived</b>"),
        "{fault}"
    );
    assert!(!fault.contains("--") && !fault.contains("line"), "{fault}");
    // Under Jeffreys' prior, 3 of 4 gives 3.5/5.
    assert!((mean - 0.7).abs() < 1e-12, "{mean}");
}

#[test]
fn the_answer_and_its_figure_come_before_the_rest_which_is_marked_as_old() {
    let script = r"await enter('#data', '7/20');
        const seen = [];
        const look = () => seen.push([text('.answer').includes('80%'), !!one('#opening svg'), text('#rest').includes('80%'), one('#rest').inert]);
        new MutationObserver(look).observe(one('#opening'), { childList: true });
        await enter('#option-level', '0.8');
        return [seen[0], seen.at(-1)];";
    assert_eq!(
        run::<[[bool; 4]; 2]>(&start(Engine::Chromium), script),
        [[true, true, false, true], [true, true, true, false]]
    );
}
