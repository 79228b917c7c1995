//! `--pool`, and shapes that are learned.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_holds, warning_codes};

const CLINICS: &str =
    "clinic,cured,treated\nA,1,1\nB,60,200\nC,45,190\nD,52,210\nE,0,2\nF,71,220\nG,3,9\nH,9,40\n";
const FIT: &str = "fit beta-binomial data.csv --y cured --trials treated";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn one_success_in_one_trial_leads_only_until_the_advice_is_followed() {
    let scratch = Scratch::with_data(CLINICS);
    let apart = scratch.json(&format!("{FIT} --group clinic --as-stated"));
    assert!(warning_codes(&apart).contains(&"small-groups"));
    assert!(number(&apart["groups"][0]["probability_best"]) > 0.6);

    let pooled = scratch.follow_advice(&apart).pop().unwrap();
    let chances = Vec::from_iter(
        pooled["groups"]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| number(&one["probability_best"])),
    );
    assert!((chances.iter().sum::<f64>() - 1.0).abs() < 1e-9);
    assert!(chances[0] < 0.35 && number(&pooled["groups"][0]["shrinkage"]) > 0.9);
    assert_holds(
        &pooled["population"],
        &json!([{"name": "mean"}, {"name": "strength", "mean": null}]),
        0.0,
    );
    assert_eq!(pooled["comparisons"].as_array().unwrap().len(), 28);
}

#[test]
fn rows_are_groups_across_a_saved_fit_too() {
    let scratch = Scratch::with_data(CLINICS);
    let rows = Vec::from_iter(CLINICS.lines());
    scratch.write("a.csv", rows[..5].join("\n"));
    scratch.write("b.csv", [&rows[..1], &rows[5..]].concat().join("\n"));
    scratch.text(
        "fit beta-binomial a.csv --y cured --trials treated --pool --control 1 --save fit.json",
    );
    let resumed = scratch.json("fit beta-binomial b.csv --resume fit.json --control 2");
    let mut whole = scratch.json(&format!("{FIT} --pool --control 2"));
    // A saved fit has no rows for the checks to read.
    for group in whole["groups"].as_array_mut().unwrap() {
        group.as_object_mut().unwrap().remove("checks");
    }
    assert_holds(&resumed["groups"], &whole["groups"], 1e-9);
    assert_eq!(whole["groups"][7]["name"], "8");
    scratch.refuses(
        "fit beta-binomial --resume fit.json --no-pool",
        1,
        &["each row, by --pool"],
    );
}

#[test]
fn two_studies_need_a_prior_and_then_have_an_evidence() {
    let scratch = Scratch::with_data("y,se\n-0.9,0.3\n0.1,0.45\n");
    let fit = "fit normal-normal data.csv --y y --sigma se --pool";
    scratch.refuses(fit, 1, &["three groups", "spread=SCALE"]);
    let results = scratch.json(&format!("{fit} --prior mean=0,sd=2,spread=0.5"));
    // Given τ the two are jointly normal, so the evidence is one plain integral.
    let density = |tau: f64| {
        let (a, b) = (4.0 + tau * tau + 0.09, 4.0 + tau * tau + 0.2025);
        let (determinant, form) = (a * b - 16.0, 0.81 * b + 0.72 + 0.01 * a);
        let prior = (-2.0 * tau * tau).exp() * (8.0 / std::f64::consts::PI).sqrt();
        prior * (-0.5 * form / determinant).exp() / (std::f64::consts::TAU * determinant.sqrt())
    };
    let evidence: f64 = (0..4000)
        .map(|step| 1e-3 * density(1e-3 * (f64::from(step) + 0.5)))
        .sum();
    assert_holds(&results["ln_evidence"], &json!(evidence.ln()), 1e-7);
}

#[test]
fn what_cannot_be_pooled_says_so() {
    let scratch = Scratch::with_data("y,n\n0,4\n0,9\n0,3\n");
    scratch.refuses(
        "fit beta-binomial data.csv --y y --trials n --pool",
        1,
        &["both a success and a failure"],
    );
    scratch.refuses(
        "fit log-normal data.csv --y n --pool",
        2,
        &["--pool", "can be pooled"],
    );
    scratch.refuses(
        "fit gamma-poisson data.csv --y y --weight n --pool",
        2,
        &["--weight"],
    );
}

const LIVES: &str = "hours,running\n410,0\n560,0\n720,0\n830,0\n900,1\n655,0\n900,1\n";

#[test]
fn a_weibulls_shape_does_not_depend_on_the_unit_of_time() {
    let scratch = Scratch::with_data(LIVES);
    scratch.write(
        "scaled.csv",
        LIVES.replace(',', "e6,").replacen("e6", "", 1),
    );
    let fit = |table, limit| {
        scratch.json(&format!(
            "fit gamma-weibull {table} --y hours --censored running --exceeds {limit}"
        ))
    };
    let (own, scaled) = (fit("data.csv", 500.0), fit("scaled.csv", 5e8));
    scratch.write(
        "more.csv",
        String::from(LIVES) + "300,0\n480,0\n610,0\n770,0\n590,0\n880,0\n520,0\n",
    );
    assert_eq!(fit("more.csv", 500.0)["grid"]["verdict"], "agrees");
    assert_holds(
        &scaled["parameters"][0]["median"],
        &own["parameters"][0]["median"],
        1e-7,
    );
    assert_holds(
        &scaled["predictive"]["probability_exceeds"],
        &own["predictive"]["probability_exceeds"],
        1e-7,
    );
    let life = json!({"name": "mean_life", "mean": null, "median": 1e6 * number(&own["derived"][0]["median"])});
    assert_holds(&scaled["derived"][0], &life, 1e-6);
    scratch.refuses(
        "fit gamma-weibull data.csv --y hours --save fit.json",
        2,
        &["no sufficient statistic"],
    );
}

#[test]
fn a_gamma_of_unknown_shape_agrees_with_its_grid_and_resumes() {
    let scratch = Scratch::with_data(LIVES);
    for prior in ["", "--prior shape=2,rate=100"] {
        let whole = scratch.json(&format!(
            "fit gamma-gamma data.csv --y hours {prior} --save fit{}.json",
            prior.len()
        ));
        assert_eq!(whole["grid"]["verdict"], "agrees");
        let resumed = scratch.json(&format!("fit gamma-gamma --resume fit0.json {prior}"));
        assert_holds(&resumed["parameters"], &whole["parameters"], 1e-9);
    }
}

#[test]
fn an_exponentials_survival_and_mean_life_are_the_textbooks() {
    let results = Scratch::with_data(LIVES).json("fit gamma-exponential data.csv --y hours --censored running --exceeds 1000 --above mean_life=995");
    assert_holds(
        &results["predictive"]["probability_exceeds"],
        &json!((4975.0f64 / 5975.0).powi(5)),
        1e-12,
    );
    // The life passes 995 when five events take less than the time in which five are expected.
    let fewer = (1.0 + 5.0 + 12.5 + 125.0 / 6.0 + 625.0 / 24.0) * (-5f64).exp();
    assert_holds(
        &results["derived"][0],
        &json!({"mean": 4975.0 / 4.0, "probability_above": 1.0 - fewer}),
        1e-12,
    );
}

/// The means are from a grid over the population, on the negative binomial likelihood.
#[test]
fn rates_that_are_worlds_apart_are_pooled_and_compared() {
    let scratch = Scratch::with_data("g,y,t\nA,0,324\nB,226,46\n");
    let results = scratch.json("fit gamma-poisson data.csv --y y --exposure t --group g --pool");
    let groups = [4.677_763_6e-4, 4.909_748_7].map(|mean| json!({"parameters": [{"mean": mean}]}));
    assert_holds(&results["groups"], &json!(groups), 1e-5);
    let pair = &results["comparisons"][0];
    assert!(number(&pair["probability_greater"]) < 1e-9);
    assert_holds(&pair["difference"]["mean"], &json!(-4.909_281), 1e-4);
}

#[test]
fn the_likelihood_of_pooled_measurements_gives_each_its_own_error() {
    let scratch = Scratch::with_data("y,se\n1,1\n3,2\n2,1\n6,3\n");
    scratch.text("fit normal-normal data.csv --y y --sigma se --pool --out page");
    let page = scratch.read("page/index.md");
    assert!(
        page.contains(r"y_j \sim \mathcal{N}(\mu_j, \sigma_j^2)"),
        "{page}"
    );
}

#[test]
fn large_counts_are_pooled_however_wide_the_population_may_be() {
    let scratch = Scratch::with_data("y,t\n74,21\n3723,630.7\n109,155.155\n");
    let results = scratch.json("fit gamma-poisson data.csv --y y --exposure t --pool");
    // So many events leave the population next to no say in this group's rate.
    let rate = &results["groups"][1]["parameters"][0];
    let alone = json!({"mean": 3723.0 / 630.7, "sd": 3723f64.sqrt() / 630.7});
    assert_holds(rate, &alone, 1e-3);
}
