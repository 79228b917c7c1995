//! Priors by name, and tables of hypotheses, as the lab's form states them.

use crate::driver::{Engine, Key, in_each_engine};
use crate::lab::{LINE, open, run, start};

in_each_engine!(a_named_prior_follows_its_boxes_and_its_sliders);

fn a_named_prior_follows_its_boxes_and_its_sliders(engine: Engine) {
    let browser = start(engine);
    let look = |steps: &str| -> (String, f64) {
        let script =
            format!("{steps}; await settled(); return [one('#option-prior').value, await mean()];");
        run(&browser, &script)
    };
    // Under Beta(a, b), 7 of 20 gives (a + 7)/(a + b + 20).
    let assert_beta = |(prior, mean): (String, f64), a: f64, b: f64| {
        assert_eq!(prior, format!("p ~ beta({a}, {b})"));
        assert!((mean - (a + 7.0) / (a + b + 20.0)).abs() < 1e-12, "{mean}");
    };
    assert_beta(
        look("await enter('#data', '7/20'); await enter('#prior-form', '~')"),
        2.0,
        2.0,
    );
    assert_beta(look("await enter('#named-0-a', '5')"), 5.0, 2.0);
    // The slider's end is √1000 times its middle.
    browser.press("#named-0-b-slider", Key::End);
    assert_beta(look(""), 5.0, 63.2);
    assert_beta(look("one('#undo').click()"), 5.0, 2.0);
}

#[test]
fn each_of_several_priors_has_its_own_sliders() {
    let script = format!(
        "{LINE} await enter('#prior-form', '~');
        await press('Add a prior');
        await press('Add a prior');
        const started = [one('#option-prior').value, one('#add-prior').hidden];
        await enter('#named-1-sd', '0.000001');
        await enter('#named-1-mean-slider', '0.75');
        const slope = (await results()).parameters[1].mean;
        await enter('#named-2-distribution', 'uniform');
        await enter('#named-2-low-slider', '1');
        one('#named-0-remove').click();
        await settled();
        return [...started, slope, one('#option-prior').value, text('#fault')];"
    );
    let (started, is_complete, slope, changed, fault): (String, bool, f64, String, String) =
        run(&start(Engine::Chromium), &script);
    assert_eq!(
        started,
        "intercept ~ normal(0, 10)\nx ~ normal(0, 10)\nsigma ~ exponential(1)"
    );
    assert!(is_complete);
    // So narrow a prior leaves the data no say.
    assert!((slope - 15.0).abs() < 1e-4, "{slope}");
    // The lower end stops at the last notch below the upper one.
    assert_eq!(
        [changed, fault],
        ["x ~ normal(15, 0.000001)\nsigma ~ uniform(0.96, 1)", ""]
    );
}

#[test]
fn a_discrete_prior_keeps_its_probabilities_adding_up_to_one() {
    let script = r"await enter('#data', '1/6');
        const seen = [];
        const look = async () => seen.push([one('#option-prior').value, (await results()).hypotheses[0].probability]);
        await enter('#option-prior', 'p ~ Discrete(20%, 1/2)');
        await enter('#named-0-probability-0-slider', '0.8');
        await look();
        await press('Add a value');
        await look();
        return seen;";
    let seen: Vec<(String, f64)> = run(&start(Engine::Chromium), script);
    let product = |p: f64, prior: f64| prior * p * (1.0 - p).powi(5);
    assert_eq!(seen[0].0, "p ~ discrete(20%: 0.8, 1/2: 0.2)");
    let expected = product(0.2, 0.8) / (product(0.2, 0.8) + product(0.5, 0.2));
    assert!((seen[0].1 - expected).abs() < 1e-12, "{seen:?}");
    assert_eq!(
        seen[1].0,
        "p ~ discrete(20%: 0.667, 1/2: 0.167, 0.75: 0.167)"
    );
}

#[test]
fn a_bayes_table_works_from_the_form_in_either_language() {
    let browser = start(Engine::Chromium);
    for (language, sick) in [("en", "sick"), ("ko", "환자")] {
        run::<()>(&browser, "sessionStorage.clear();");
        open(&browser, "");
        let script = format!(
            r"await enter('#language', '{language}');
            await until(() => document.documentElement.lang === '{language}');
            const seen = [];
            const look = async () => seen.push((await results()).hypotheses.find((own) => own.name === '{sick}').probability);
            await enter('#model', 'bayes-table');
            await look();
            await enter('#hypothesis-0-slider', '0.5');
            await look();
            await enter('#hypothesis-1', '80%');
            await look();
            await enter('#option-given', `${{one('#option-given').value}}\n`.repeat(2));
            await look();
            return seen;"
        );
        let seen: [f64; 4] = run(&browser, &script);
        // The odds of sickness are the prior's times 9.5 for each positive test.
        let odds = [9.5 / 99.0, 9.5, 9.5 / 4.0, 9.5 * 9.5 / 4.0];
        for (seen, odds) in seen.into_iter().zip(odds) {
            assert!(
                (seen - odds / (1.0 + odds)).abs() < 1e-12,
                "{language}: {seen}"
            );
        }
    }
}

#[test]
fn the_columns_of_a_table_are_hypotheses_that_start_equally_likely() {
    let script = r"await enter('#data', 'fair,bent\n0.5,0.8\n0.5,0.8\n0.5,0.2');
        await enter('#model', 'bayes-table');
        return [one('#hypothesis-1').value, (await results()).hypotheses[0].probability];";
    let (prior, fair): (String, f64) = run(&start(Engine::Chromium), script);
    assert_eq!(prior, "0.5");
    assert!((fair - 0.125 / (0.125 + 0.128)).abs() < 1e-12, "{fair}");
}

#[test]
fn a_regressions_priors_are_drawn_before_any_data() {
    let script = r"const lesson = [...one('#lesson').options].find((option) => option.text.endsWith('A wide prior alone'));
        await enter('#lesson', lesson.value);
        await enter('#named-1-sd', '2');
        return [text('#needed'), one('#opening .cj').id, (await results()).predictions[1].epistemic_sd];";
    let (needed, figure, sd): (String, String, f64) = run(&start(Engine::Chromium), script);
    assert_eq!(needed, "The table needs these columns: height, weight.");
    assert!(figure.contains("prior-predictive"), "{figure}");
    // The intercept's sd is 100, and 90 kg is 25 from the centre.
    assert!((sd - f64::hypot(100.0, 25.0 * 2.0)).abs() < 1e-6, "{sd}");
}
