//! Lifetimes: shapes that are learned, groups, and tests in which nothing has failed.

use std::f64::consts::LN_2;

use conjugate_chart::Mark;
use conjugate_page::document::Block;
use serde_json::json;

use crate::support::{Scratch, assert_holds, warning_codes};

/// Weeks until a relapse, made up. The last column says whether there was one.
const TRIAL: &str = "arm,weeks,relapse
new,8,1\nnew,12,1\nnew,14,0\nnew,19,1\nnew,22,1\nnew,27,0\nnew,33,1\nnew,35,1\nnew,44,0\nnew,51,1\nnew,150,0
old,4,1\nold,6,1\nold,7,1\nold,9,1\nold,11,1\nold,15,0\nold,24,1\nold,26,1\nold,31,1\nold,42,1\nold,46,1
";
const BY_ARM: &str = "fit gamma-weibull data.csv --y weeks --event relapse --group arm";

#[test]
fn plain_gamma_data_give_their_shape() {
    let rows = "21.5 14.4 13.9 28.1 32.5 14.4 26.8 51.5 7.13 8.08 4.65 2.67 20.4 9.07 4.5";
    let scratch = Scratch::with_data(&format!("y\n{}\n", rows.replace(' ', "\n")));
    let shape = json!({"name": "shape", "median": 1.694, "interval": [0.799, 3.158]});
    let results = scratch.json("fit gamma-gamma data.csv --y y");
    assert_holds(&results["parameters"][0], &shape, 5e-4);
    // From quadrature over the shape of the beta prime distribution given it.
    let next = json!({"median": 14.18534614, "interval": [1.17825024, 57.78569465]});
    assert_holds(&results["predictive"], &next, 1e-6);
}

#[test]
fn a_pole_without_mass_is_no_piece_of_the_densest_region() {
    let results = Scratch::with_data(TRIAL).json(BY_ARM);
    for group in results["groups"].as_array().unwrap() {
        let estimates = ["parameters", "derived"].map(|key| group[key].as_array().unwrap());
        for estimate in estimates.into_iter().flatten() {
            assert_eq!(estimate["hdr"].as_array().unwrap().len(), 1, "{estimate}");
        }
    }
}

#[test]
fn a_pole_without_mass_is_not_drawn() {
    let line = format!("{} --figures posterior", &BY_ARM["fit ".len()..]);
    let page = Scratch::with_data(TRIAL)
        .fit(&line)
        .unwrap()
        .pages
        .remove(0);
    let figure = page.blocks.iter().find_map(|block| match block {
        Block::Figure(figure) => Some(figure),
        _ => None,
    });
    let layers = &figure.unwrap().frames[0].charts[0].layers;
    let curves = Vec::from_iter(layers.iter().filter_map(|layer| match &layer.mark {
        Mark::Line(points) => Some(points),
        _ => None,
    }));
    assert_eq!(curves.len(), 2);
    // Neither median life is known to within a few weeks, so no density comes near 1.
    assert!(curves.into_iter().flatten().all(|point| point.1 < 0.2));
}

#[test]
fn the_grid_agrees_with_a_weibull_of_unknown_shape_from_few_failures() {
    for rows in [
        "3,0\n5,0\n9,0\n",
        "410,0\n560,0\n720,0\n900,1\n900,1\n900,1\n",
        "1e-9,0\n3e-7,0\n2e-5,0\n4e-3,0\n",
    ] {
        let scratch = Scratch::with_data(&format!("y,c\n{rows}"));
        for prior in ["", "--prior shape=2,rate=100"] {
            let line = format!("fit gamma-weibull data.csv --y y --censored c {prior}");
            assert_eq!(scratch.json(&line)["grid"]["verdict"], "agrees", "{rows}");
        }
    }
}

#[test]
fn groups_of_lifetimes_are_compared_and_drawn_by_their_median_life() {
    let scratch = Scratch::with_data(TRIAL);
    let said = scratch.text(&format!("{BY_ARM} --out page"));
    assert!(
        said.starts_with("The median life is higher for new than for old"),
        "{said}"
    );
    assert!(said.contains("17 had the event and 5 had not"), "{said}");
    assert!(
        !said.contains("running") && !said.contains("fail"),
        "{said}"
    );
    let figure = scratch.read("page/index.html");
    assert!(figure.contains(">median life<"));

    // Under one shape, the ratio of the median lives is the inverse of that of the rates, whose
    // posteriors are Gamma(7, 415) and Gamma(10, 221).
    let results = scratch.json(&format!("{BY_ARM} --known shape=1"));
    let lives = json!({
        "parameter": "median_life",
        "difference": {"mean": LN_2 * (415.0 / 6.0 - 221.0 / 9.0)},
        "ratio": {"mean": 415.0 / 6.0 * 10.0 / 221.0},
    });
    let expected = json!([{"parameter": "rate"}, lives]);
    assert_holds(&results["comparisons"], &expected, 1e-9);
}

const UNFAILED: &str = "hours,running\n1000,1\n1000,1\n1000,1\n1000,1\n1000,1\n";

/// With no failure, the classical bound is the rate at which that has a chance of 5%.
#[test]
fn units_that_are_all_still_running_give_a_bound_and_no_estimate() {
    let scratch = Scratch::with_data(UNFAILED);
    let line = "fit gamma-weibull data.csv --y hours --censored running --known shape=2";
    let results = scratch.json(line);
    let bound = |side, interval| json!({"bound": side, "interval": interval, "mean": null, "median": null, "mode": null});
    let rate = 20f64.ln() / 5e6;
    let upper = bound("upper", json!([0, rate]));
    assert_holds(&results["parameters"][0], &upper, 1e-12);
    assert_eq!(results["derived"][2]["name"], "scale");
    let lower = bound("lower", json!([rate.powf(-0.5), null]));
    assert_holds(&results["derived"][2], &lower, 1e-12);
    let rest = json!({"ln_evidence": null, "grid": {"verdict": "agrees"}});
    assert_holds(&results, &rest, 0.0);
    assert_eq!(warning_codes(&results), ["no-events"]);
    for language in ["en", "ko"] {
        let said = scratch.text(&format!("{line} --lang {language} --out {language}"));
        assert!(said.contains("1292") && !said.contains("about"), "{said}");
    }

    let results = scratch.json(
        "fit gamma-exponential data.csv --y hours --censored running --level 0.9 --exceeds 1000",
    );
    let life = bound("lower", json!([5000.0 / 10f64.ln(), null]));
    assert_holds(&results["derived"][0], &life, 1e-12);
    let lasting = &results["predictive"]["probability_exceeds"];
    assert_holds(lasting, &json!(5.0 / 6.0), 1e-12);
    scratch.refuses(
        "fit gamma-weibull data.csv --y hours --censored running",
        1,
        &["--known shape=VALUE"],
    );
}

#[test]
fn a_group_without_events_is_kept_with_its_bound() {
    let scratch = Scratch::with_data("g,y,c\nA,10,0\nA,20,0\nB,45,1\nB,45,1\n");
    let line = "fit gamma-weibull data.csv --y y --censored c --group g --known shape=1";
    // The rates are Gamma(2, 30) and Gamma(1, 90), so the second is the lower but for (30/120)².
    let expected = json!([{"name": "A"}, {"probability_best": 15.0 / 16.0}]);
    assert_holds(&scratch.json(line)["groups"], &expected, 1e-8);
    let said = scratch.text(&format!("{line} --out page"));
    assert!(said.contains("leaves the size of the difference open"));
    assert!(said.contains("The scale is above 30.04"), "{said}");
}
