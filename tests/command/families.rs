//! Every family through the command line, against its textbook update worked by hand.

use conjugate_chart::Mark;
use conjugate_page::document::Block;
use conjugate_world::Memory;
use serde_json::{Value, json};

use crate::support::{Scratch, assert_holds, study, templates};

const DATA: &str = "yes,count,trials,other,label,size,open,noise,copies
1,2,10,1,b,2,no,1,1
0,0,5,3,a,4,no,2,2
1,4,5,2,b,8,yes,2,1
";

/// Each model with its options and its posterior.
fn catalogue() -> Vec<(&'static str, &'static str, Value)> {
    let ln2 = 2f64.ln();
    let gamma = |shape: f64, rate: f64| json!({"family": "gamma", "shape": shape, "rate": rate});
    let beta = |a: f64, b: f64| json!({"family": "beta", "a": a, "b": b});
    vec![
        ("beta-bernoulli", "--y yes --prior a=2,b=3", beta(4.0, 4.0)),
        (
            "beta-binomial",
            "--y count --trials trials --prior mean=0.25,strength=8",
            beta(8.0, 20.0),
        ),
        (
            "beta-geometric",
            "--y count --prior a=2,b=3",
            beta(5.0, 9.0),
        ),
        (
            "beta-negative-binomial",
            "--y count --known successes=2 --prior a=2,b=3",
            beta(8.0, 9.0),
        ),
        (
            "gamma-poisson",
            "--y count --exposure size --prior mean=2,sd=1",
            gamma(10.0, 16.0),
        ),
        (
            "dirichlet-categorical",
            "--y label --categories b,a,c --prior alpha=1,2,3",
            json!({"family": "dirichlet", "alpha": [3, 3, 3]}),
        ),
        (
            "dirichlet-multinomial",
            "--y count,other,yes --prior alpha=1",
            json!({"family": "dirichlet", "alpha": [7, 7, 3]}),
        ),
        (
            "gamma-exponential",
            "--y size --censored open --prior shape=2,rate=1",
            gamma(4.0, 15.0),
        ),
        (
            "gamma-weibull",
            "--y size --censored open --known shape=2 --prior shape=2,rate=1",
            gamma(4.0, 85.0),
        ),
        (
            "gamma-gamma",
            "--y size --known shape=2 --prior shape=2,rate=1",
            gamma(8.0, 15.0),
        ),
        (
            "gamma-inverse-gamma",
            "--y size --known shape=2 --prior shape=2,rate=1",
            gamma(8.0, 1.875),
        ),
        (
            "gamma-pareto",
            "--y size --known minimum=1 --prior shape=2,rate=1",
            gamma(5.0, 1.0 + 6.0 * ln2),
        ),
        (
            "gamma-laplace",
            "--y size --known center=3 --prior shape=2,rate=1",
            gamma(5.0, 8.0),
        ),
        (
            "pareto-uniform",
            "--y size --prior shape=2,scale=1",
            json!({"family": "pareto", "shape": 5, "scale": 8}),
        ),
        (
            "normal-normal",
            "--y size --sigma noise --prior mean=0,sd=1",
            json!({"family": "normal", "mean": 2, "sd": 0.4f64.sqrt()}),
        ),
        (
            "normal-variance",
            "--y size --known mean=4 --prior shape=2,scale=1",
            json!({"family": "inverse-gamma", "shape": 3.5, "scale": 11}),
        ),
        (
            "normal",
            "--y count --prior mean=0,strength=1,shape=2,scale=1",
            json!({"mean": 1.5, "strength": 4, "shape": 3.5, "scale": 6.5}),
        ),
        (
            "log-normal",
            "--y size --prior mean=0,strength=1,shape=2,scale=1",
            json!({"mean": 1.5 * ln2, "strength": 4, "shape": 3.5, "scale": 1.0 + 2.5 * ln2 * ln2}),
        ),
    ]
}

fn without_prior(options: &str) -> &str {
    options.split(" --prior").next().unwrap()
}

#[test]
fn the_catalogue_is_what_report_families_lists() {
    let listed = Scratch::new().json("families");
    let names: Vec<_> = listed
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["name"].as_str().unwrap())
        .collect();
    assert_eq!(
        names,
        Vec::from_iter(catalogue().iter().map(|(name, ..)| *name).chain([
            "regression",
            "logistic",
            "poisson",
            "bayes-table"
        ]))
    );
    assert_holds(
        &listed[1],
        &json!({"columns": ["y", "trials"], "constants": [], "default_prior": "jeffreys"}),
        0.0,
    );
}

#[test]
fn every_family_updates_as_the_textbook_says_and_the_grid_agrees() {
    let scratch = Scratch::with_data(DATA);
    for (model, options, posterior) in catalogue() {
        let expected = json!({"format": 1, "model": model, "rows": 3, "posterior": posterior, "grid": {"verdict": "agrees", "rows": 3}});
        assert_holds(
            &scratch.json(&format!("fit {model} data.csv {options}")),
            &expected,
            1e-12,
        );
    }
}

#[test]
fn every_family_has_a_page_in_each_language_under_its_default_prior() {
    let scratch = Scratch::with_data(DATA);
    for ((model, options, _), language) in catalogue()
        .into_iter()
        .flat_map(|entry| [(entry.clone(), "en"), (entry, "ko")])
    {
        let figures = if language == "ko" {
            "--figures default,sequential,estimates"
        } else {
            ""
        };
        let results = scratch.json(&format!(
            "fit {model} data.csv {} {figures} --lang {language} --out {model}",
            without_prior(options)
        ));
        assert_ne!(results["grid"]["verdict"], "not-run", "{model}");
        let page = scratch.read(&format!("{model}/index.html"));
        assert!(
            page.contains("<math") && page.contains("<svg") && !page.contains("NaN"),
            "{model}"
        );
    }
}

#[test]
fn a_weight_equals_that_many_copies_of_the_row() {
    let scratch = Scratch::with_data(DATA);
    scratch.write(
        "copied.csv",
        format!("{DATA}{}\n", DATA.lines().nth(2).unwrap()),
    );
    for (model, options, _) in catalogue() {
        let copied = scratch.json(&format!("fit {model} copied.csv {options}"));
        let expected = json!({"posterior": copied["posterior"], "ln_evidence": copied["ln_evidence"], "grid": {"verdict": "agrees"}});
        assert_holds(
            &scratch.json(&format!("fit {model} data.csv {options} --weight copies")),
            &expected,
            1e-12,
        );
    }
}

#[test]
fn every_family_resumes_to_the_fit_of_all_its_rows() {
    let scratch = Scratch::with_data(DATA);
    for (model, options, _) in catalogue() {
        scratch.text(&format!(
            "fit {model} data.csv {} --save part.json",
            without_prior(options)
        ));
        let whole = scratch.json(&format!("fit {model} data.csv data.csv {options}"));
        let expected = json!({"rows": 6, "posterior": whole["posterior"], "ln_evidence": whole["ln_evidence"]});
        assert_holds(
            &scratch.json(&format!(
                "fit {model} data.csv {options} --resume part.json"
            )),
            &expected,
            1e-12,
        );
    }
}

#[test]
fn an_improper_prior_has_no_evidence_and_needs_enough_data() {
    let scratch = Scratch::with_data("y\n4.5\n");
    assert_holds(
        &scratch.json("fit gamma-exponential data.csv --y y"),
        &json!({"ln_evidence": null, "prior": {"name": "jeffreys"}}),
        0.0,
    );
    scratch.refuses("fit normal data.csv --y y", 1, &["data.csv", "improper"]);
}

#[test]
fn a_mixture_reweights_its_components_by_their_evidence() {
    // One success has probability 1/4 under the first component and 3/4 under the second.
    let results = Scratch::with_data("y\n1\n").json(
        "fit beta-bernoulli data.csv --y y --prior a=1,b=3,weight=2 --prior a=3,b=1,weight=1",
    );
    let components = json!([{"weight": 0.4, "posterior": {"a": 2, "b": 3}}, {"weight": 0.6, "posterior": {"a": 4, "b": 1}}]);
    assert_holds(
        &results,
        &json!({"components": components, "ln_evidence": (5.0f64 / 12.0).ln(), "grid": {"verdict": "agrees"}}),
        1e-12,
    );
}

#[test]
fn a_prior_can_be_an_interval() {
    let results = Scratch::with_data("y\n")
        .json("fit beta-bernoulli data.csv --y y --prior lower=0.2,upper=0.5,mass=0.9 --level 0.9");
    assert_holds(
        &results["parameters"][0]["interval"],
        &json!([0.2, 0.5]),
        1e-9,
    );
}

#[test]
fn a_trillion_trials_keep_their_evidence() {
    let results = Scratch::with_data("y,n\n3e11,1e12\n").json(
        "fit beta-binomial data.csv --y y --trials n --prior a=3e11,b=7e11 --next 1e9 --out page",
    );
    assert_holds(&results["ln_evidence"], &json!(-14.300698807317), 1e-9);
}

#[test]
fn the_next_batch_and_a_point_hypothesis_follow_from_the_posterior() {
    // Under Beta(2, 1), the next 10 trials have mean 20/3, and the density at ¼ is half the prior's.
    let results = Scratch::with_data("y\n1\n")
        .json("fit beta-bernoulli data.csv --y y --prior a=1,b=1 --next 10 --equals 0.25");
    assert_holds(
        &results,
        &json!({"predictive": {"next": 10, "mean": 20.0 / 3.0}, "point_hypothesis": {"ln_bayes_factor": 0.5f64.ln()}}),
        1e-12,
    );
}

#[test]
fn categories_are_sorted_whatever_the_order_of_the_rows() {
    let results =
        Scratch::with_data("y\n10\nb\n9\na\n10\n").json("fit dirichlet-categorical data.csv --y y");
    assert_holds(
        &results["parameters"],
        &json!([{"name": "9"}, {"name": "10", "mle": 0.4}, {"name": "a"}, {"name": "b"}]),
        1e-12,
    );
}

#[test]
fn a_slider_shades_the_region_that_its_readout_states() {
    let priors = "--prior a=6,b=14,weight=1 --prior a=14,b=6,weight=1";
    let line = format!("beta-bernoulli data.csv --y y {priors} --figures sequential");
    let mut study = study(&line);
    study.analyses[0].layout.decimals = Some(3);
    let world = Memory {
        templates: templates(),
        ..Memory::default()
    };
    let world = world.with_file("data.csv", "y\n1\n0\n0\n1\n0\n0\n0\n0\n0\n");
    let page = conjugate::host::run(&study, &world)
        .unwrap()
        .pages
        .remove(0);
    let slider = page.blocks.iter().find_map(|block| match block {
        Block::Figure(figure) => Some(figure),
        _ => None,
    });
    let frames = &slider.unwrap().frames;
    assert!(frames[3].description.contains("several peaks"));
    for frame in frames {
        let bands = frame.charts[0]
            .layers
            .iter()
            .filter_map(|layer| match &layer.mark {
                Mark::Band(band) => Some([band[0].0, band[band.len() - 1].0]),
                _ => None,
            });
        let ends = Vec::from_iter(bands.flatten().map(|end| format!("{end:.3}")));
        let readout = &frame.description;
        let is_stated = ends.iter().all(|end| readout.contains(end));
        assert!(is_stated && !ends.is_empty(), "{ends:?}: {readout}");
    }
}

#[test]
fn steps_past_the_end_of_the_table_stop_at_its_last_row() {
    let results =
        Scratch::with_data("y\n1\n0\n1\n").json("fit beta-bernoulli data.csv --y y --steps 2,5,10");
    let expected =
        json!([{"rows": 2, "posterior": {"a": 1.5}}, {"rows": 3, "posterior": {"a": 2.5}}]);
    assert_holds(&results["steps"], &expected, 0.0);
}

#[test]
fn counts_by_category_are_said_as_a_part_of_their_whole() {
    let text = Scratch::with_data("heads,tails\n7,13\n")
        .text("fit dirichlet-multinomial data.csv --y heads,tails");
    assert!(text.contains("In all, 7 of 20 were “heads”."), "{text}");
}
