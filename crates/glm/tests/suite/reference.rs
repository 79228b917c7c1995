//! Public tables, against values from other software. See the manual's page on accuracy.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use conjugate_glm::Family;
use conjugate_glm::distributions::Univariate;
use serde_json::Value;

use crate::support::{Outcome, data, fit};

type Record = HashMap<String, String>;

fn numbers(records: &[Record], name: &str) -> Option<Vec<f64>> {
    records.iter().map(|row| row[name].parse().ok()).collect()
}

/// A term's named columns. A factor has one for each label but the first.
fn columns(records: &[Record], term: &str) -> Vec<(String, Vec<f64>)> {
    let name = term.trim_start_matches("factor(").trim_end_matches(')');
    if let Some(values) = numbers(records, name).filter(|_| name == term) {
        return vec![(term.to_owned(), values)];
    }
    let labels = BTreeSet::from_iter(records.iter().map(|row| &row[name]));
    let indicator = |label: &String| {
        let values = records.iter().map(|row| f64::from(row[name] == *label));
        (format!("{term}[{label}]"), values.collect())
    };
    labels.into_iter().skip(1).map(indicator).collect()
}

#[test]
#[ignore = "needs CONJUGATE_REFERENCE_DATA"]
fn the_reference_cases_hold() -> Outcome {
    let folder = Path::new(&std::env::var("CONJUGATE_REFERENCE_DATA")?).join("reference");
    let cases: Vec<Value> = serde_json::from_slice(&std::fs::read(folder.join("models.json"))?)?;
    let cases = Vec::from_iter(cases.iter().filter(|case| case["topic"] == "glm"));
    assert!(!cases.is_empty());
    for case in cases {
        let words: Vec<String> = serde_json::from_value(case["args"].clone())?;
        let option = |flag| Some(words[words.iter().position(|word| word == flag)? + 1].as_str());
        let family = match (words[0].as_str(), option("--noise")) {
            ("logistic", None) => Family::Binomial,
            ("poisson", None) => Family::Poisson,
            ("poisson", Some("extra")) => Family::NegativeBinomial,
            ("regression", Some("heavy")) => Family::StudentT,
            other => panic!("{other:?} is not known"),
        };
        let mut reader = csv::Reader::from_path(folder.join("data").join(&words[1]))?;
        let records: Vec<Record> = reader.deserialize().collect::<Result<_, _>>()?;
        let formula = option("--formula").and_then(|formula| formula.split_once(" ~ "));
        let (response, terms) = formula.or(option("--y").zip(option("--x"))).unwrap();
        let terms = terms.split(['+', ',']).map(str::trim);
        let (names, inputs): (Vec<_>, Vec<_>) =
            terms.flat_map(|term| columns(&records, term)).unzip();
        let sizes = option("--trials").or(option("--exposure"));
        let sizes = sizes.map_or(vec![1.0], |name| numbers(&records, name).unwrap());
        let inputs = Vec::from_iter(inputs.iter().map(Vec::as_slice));
        let posterior = fit(&data(
            family,
            &inputs,
            &numbers(&records, response).unwrap(),
            &sizes,
        ));

        let mut worst: f64 = 0.0;
        for expected in case["expect"].as_array().unwrap() {
            let path: Vec<String> = serde_json::from_value(expected["path"].clone())?;
            let column = match path[1].trim_start_matches("name=") {
                "intercept" => 0,
                name => 1 + names.iter().position(|own| own == name).unwrap(),
            };
            let probability = match path[path.len() - 1].as_str() {
                "0" => 0.025,
                "1" => 0.975,
                "median" => 0.5,
                other => panic!("{other} is not known"),
            };
            let found = posterior.weight(column)?.quantile(probability)?;
            let [value, within] = ["value", "within"].map(|key| expected[key].as_f64().unwrap());
            assert!(
                (found - value).abs() <= within,
                "{words:?}: {found} for {expected}"
            );
            worst = worst.max((found - value).abs() / within);
        }
        println!(
            "{}: {worst:.2} of the allowance, {:?}",
            words[1],
            posterior.accuracy()
        );
    }
    Ok(())
}
