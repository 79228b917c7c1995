//! Sliders, moved by keyboard, against the libraries.

use std::path::Path;

use conjugate_blr::{Basis, Comparison, Prior, Summary};
use conjugate_distributions::{Beta, Mixture, Normal, Univariate};
use serde_json::{Value, json};

use crate::driver::{Browser, DESKTOP, Engine, Key, in_each_engine};
use crate::{COURSE, View, files};

fn column(file: &str, index: usize) -> Vec<f64> {
    let reader = csv::Reader::from_path(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("reports")
            .join(file),
    );
    reader
        .unwrap()
        .records()
        .map(|row| row.unwrap()[index].parse().unwrap())
        .collect()
}

/// The numbers in a text, each with half a unit of its last digit.
fn numbers(text: &str) -> Vec<(f64, f64)> {
    let lower = |letter| {
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁻−"
            .chars()
            .zip("0123456789--".chars())
            .find(|pair| pair.0 == letter)
            .map_or(letter, |pair| pair.1)
    };
    let plain = String::from_iter(
        text.replace(char::is_whitespace, " ")
            .replace(" × 10", "e")
            .replace('%', "e-2")
            .chars()
            .map(lower),
    );
    let read = |word: &str| {
        let word = word.trim_start_matches('e').trim_end_matches(['.', 'e']);
        let (digits, exponent) = word.split_once('e').unwrap_or((word, "0"));
        let decimals = digits
            .split_once('.')
            .map_or(0, |(_, fraction)| fraction.len() as i32);
        Some((
            word.parse().ok()?,
            0.5 * 10f64.powi(exponent.parse::<i32>().ok()? - decimals),
        ))
    };
    plain
        .split(|letter: char| !letter.is_ascii_digit() && !".-e".contains(letter))
        .filter_map(read)
        .collect()
}

/// Each of `expected`, rounded as the text rounds it, is among the text's numbers.
fn assert_shows(text: &str, expected: &[f64]) {
    let mut shown = numbers(text);
    for value in expected {
        let place = shown
            .iter()
            .position(|(number, slack)| (number - value).abs() <= slack * (1.0 + 1e-9));
        shown.remove(place.unwrap_or_else(|| panic!("{value} is not in {text:?}")));
    }
}

/// Takes a slider through its frames with the arrow key, in both languages.
fn slide(browser: &Browser, study: &str, figure: &str, check: impl Fn(f64, &View)) {
    let root = format!(".cj[id*='--{figure}--']");
    let input = format!("{root} input");
    for language in ["en", "ko"] {
        browser.open(&COURSE.join(language).join(study).join("index.html"));
        let last: usize = browser.value(&format!("Number(document.querySelector({input:?}).max)"));
        assert!(last >= 4);
        let mut views: Vec<View> = Vec::new();
        for frame in 0..=last {
            match frame {
                0 => browser.press(&input, Key::Home),
                _ => browser.press_again(Key::Right),
            }
            let view = View::of(browser, &root);
            check(view.value.parse().unwrap(), &view);
            assert!(
                !view.descriptions.is_empty()
                    && view.descriptions.iter().all(|text| *text == view.readout)
            );
            if let Some(before) = views.last() {
                assert_ne!(
                    view.paths, before.paths,
                    "{study}: frame {frame} is drawn like the last"
                );
                assert_eq!(view.axes, before.axes, "{study}: the axes moved");
            }
            views.push(view);
        }
    }
}

fn assert_describes(view: &View, belief: &impl Univariate) {
    // A belief with several peaks is described by its densest region, not by its mean.
    let pieces = belief.hdr(0.95).unwrap();
    let heights = Vec::from_iter((0..=2000).map(|step| {
        let x = pieces[0].lower + pieces[0].width() * f64::from(step) / 2000.0;
        belief.density(x)
    }));
    let peaks = heights
        .windows(3)
        .filter(|near| near[0] < near[1] && near[1] > near[2]);
    if pieces.len() > 1 || peaks.count() > 1 {
        assert!(!view.readout.contains("0.500"), "{}", view.readout);
        return assert_shows(
            &view.readout,
            &Vec::from_iter(pieces.iter().flat_map(|piece| [piece.lower, piece.upper])),
        );
    }
    let interval = belief.interval(0.95).unwrap();
    assert_shows(
        &view.readout,
        &[belief.mean().unwrap(), interval.lower, interval.upper],
    );
}

fn after_flips(a: f64, b: f64, flips: &[f64]) -> Beta {
    let heads: f64 = flips.iter().sum();
    Beta::new(a + heads, b + flips.len() as f64 - heads).unwrap()
}

in_each_engine!(the_sliders_of_the_families_show_the_posterior_at_each_value);
fn the_sliders_of_the_families_show_the_posterior_at_each_value(engine: Engine) {
    let browser = Browser::of(engine, DESKTOP);
    let flips = column("beta-bernoulli/coin.csv", 0);
    slide(&browser, "beta-bernoulli", "strength", |strength, view| {
        assert_describes(view, &after_flips(strength / 2.0, strength / 2.0, &flips));
    });
    slide(&browser, "sequential", "sequential", |rows, view| {
        assert_describes(view, &after_flips(2.0, 2.0, &flips[..rows as usize]));
    });
    slide(&browser, "mixture", "sequential", |rows, view| {
        let parts = [(6.0, 14.0), (14.0, 6.0)].map(|(a, b)| {
            let posterior = after_flips(a, b, &flips[..rows as usize]);
            // The evidence is likelihood × prior / posterior at any θ, and the likelihood is shared.
            (
                Beta::new(a, b).unwrap().density(0.5) / posterior.density(0.5),
                posterior,
            )
        });
        assert_describes(view, &Mixture::new(parts).unwrap());
    });
    let readings = column("normal-normal/sensor.csv", 0);
    slide(&browser, "normal-normal", "sequential", |rows, view| {
        let precision = 0.25_f64.powi(-2) + rows / 0.09;
        let mean = readings[..rows as usize].iter().sum::<f64>() / 0.09 / precision;
        assert_describes(view, &Normal::new(mean, precision.powf(-0.5)).unwrap());
    });
}

in_each_engine!(the_sliders_of_regression_show_the_fit_at_each_value);
fn the_sliders_of_regression_show_the_fit_at_each_value(engine: Engine) {
    let browser = Browser::of(engine, DESKTOP);
    let [x, y] = [0, 1].map(|index| column("evidence/cubic.csv", index));
    let summary = Summary::from_data(Basis::polynomial(9).unwrap(), &x, &y).unwrap();
    let compare = |alpha: f64| {
        Comparison::of_degrees(&summary, 0..=9, &Prior::normal(alpha, 0.2).unwrap()).unwrap()
    };
    slide(&browser, "evidence", "degree", |degree, view| {
        let model = compare(0.1).models()[degree as usize].clone();
        assert_shows(
            &view.readout,
            &[
                model.rmse,
                model.posterior.ln_evidence().unwrap(),
                model.probability,
            ],
        );
    });
    slide(&browser, "evidence", "alpha", |rounded, view| {
        // The slider steps by half a decade.
        let comparison = compare(10f64.powf((2.0 * rounded.log10()).round() / 2.0));
        assert_eq!(view.cells.len(), 30);
        for (model, row) in comparison.models().iter().zip(view.cells.chunks(3)) {
            assert_shows(&row[1], &[model.posterior.ln_evidence().unwrap()]);
            assert_shows(&row[2], &[model.probability]);
        }
    });

    let [x, y] = [0, 1].map(|index| column("regression/sine.csv", index));
    let drawn = csv::Reader::from_path(COURSE.join("en/regression/sequential.csv"))
        .unwrap()
        .into_records()
        .map(Result::unwrap);
    let drawn = Vec::from_iter(
        drawn
            .filter(|row| &row[0] == "1" && &row[3] == "band")
            .map(|row| row[4].parse::<f64>().unwrap()),
    );
    slide(&browser, "regression", "sequential", |rows, view| {
        let mut summary = Summary::new(Basis::polynomial(5).unwrap().with_scale(3.0).unwrap());
        (0..rows as usize).for_each(|row| summary.add_row(&[x[row]], y[row]).unwrap());
        let posterior = summary
            .posterior(&Prior::normal(1.0, 0.1).unwrap())
            .unwrap();
        let reaches = Vec::from_iter(drawn.iter().map(|&x| {
            posterior
                .predictive(&[x])
                .unwrap()
                .interval(0.95)
                .unwrap()
                .width()
                / 2.0
        }));
        assert_shows(
            &view.readout,
            &[f64::min, f64::max].map(|pick| reaches.iter().copied().reduce(pick).unwrap()),
        );
    });
}

#[test]
fn the_slider_of_sigma_shows_the_coverage_that_the_results_hold() {
    let results: Value =
        serde_json::from_slice(&std::fs::read(COURSE.join("en/coverage/results.json")).unwrap())
            .unwrap();
    let compared = std::cell::Cell::new(0);
    slide(
        &Browser::start(DESKTOP),
        "coverage",
        "sigma",
        |sigma, view| {
            for (_, method) in [(0.05, "small-noise"), (0.2, "true-noise")]
                .iter()
                .filter(|(assumed, _)| *assumed == sigma)
            {
                let coverage = |region| {
                    results["coverage"]["methods"][method][region]["coverage"]
                        .as_f64()
                        .unwrap()
                };
                assert_shows(&view.readout, &["covered", "gap"].map(coverage));
                compared.set(compared.get() + 1);
            }
        },
    );
    assert_eq!(compared.get(), 4);
}

#[test]
fn without_script_every_slider_shows_its_whole_default_frame() {
    let (plain, scripted) = (Browser::start(DESKTOP), Browser::start(DESKTOP));
    let mut sliders = 0;
    for page in files("index.html")
        .iter()
        .filter(|page| std::fs::read_to_string(page).unwrap().contains("<input"))
    {
        // The probes are script too, so they go in once the page has loaded without its own.
        plain.devtools(
            "Emulation.setScriptExecutionDisabled",
            json!({ "value": true }),
        );
        plain.open(page);
        plain.devtools(
            "Emulation.setScriptExecutionDisabled",
            json!({ "value": false }),
        );
        plain.devtools(
            "Runtime.evaluate",
            json!({ "expression": include_str!("probes.js") }),
        );
        assert!(!plain.value::<bool>("'cjSliders' in document.documentElement"));
        scripted.open(page);
        for root in scripted.value::<Vec<String>>("probes.sliders()") {
            let input = format!("document.querySelector('{root} input')");
            scripted.value::<bool>(&format!(
                "{input}.dispatchEvent(new Event('input', {{ bubbles: true }}))"
            ));
            let view = View::of(&plain, &root);
            assert!(view.paths.len() > 2 && view.labels.len() > 4 && !view.readout.is_empty());
            assert_eq!(view, View::of(&scripted, &root));
            sliders += 1;
        }
    }
    assert!(sliders >= 10);
}
