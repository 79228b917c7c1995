//! The numbers that the course prints, which NumPy computed.

use conjugate_blr::ndarray::Array1;
use conjugate_blr::{
    Basis, Comparison, Coverage, Error, EvidenceSurface, Predictions, Prior, Stop, Summary,
};
use serde_json::Value;

use crate::support::*;

const METHODS: [&str; 4] = ["plug-in", "true-noise", "small-noise", "empirical"];

fn expected(study: &str) -> Value {
    serde_json::from_str::<Value>(include_str!("../data/course.json")).unwrap()[study].take()
}

#[track_caller]
fn agrees(found: f64, expected: &Value) {
    close(found, expected.as_f64().unwrap(), 1e-9);
}

fn quintic(x: &[f64], y: &[f64]) -> Result<Summary, Error> {
    Summary::from_data(Basis::polynomial(5)?.with_scale(3.0)?, x, y)
}

fn lab_method(method: &str, summary: &Summary, at: &[f64]) -> Result<Predictions, Error> {
    let (alpha, sigma) = match method {
        "plug-in" => return summary.predict_plug_in(at),
        "true-noise" => (1.0, 0.2),
        "small-noise" => (1.0, 0.05),
        _ => {
            let (alphas, sigmas) = (
                Array1::logspace(10.0, -3.0, 2.0, 26),
                Array1::linspace(0.05, 0.6, 56),
            );
            let best = EvidenceSurface::new(summary)?.maximum_on_grid(&alphas, &sigmas)?;
            (best.alpha, best.sigma)
        }
    };
    summary
        .posterior(&Prior::normal(alpha, sigma)?)?
        .predict(at)
}

#[test]
fn the_sine_regression_is_reproduced() -> Outcome {
    let (expected, (x, y)) = (
        expected("regression"),
        table(include_str!("../data/sine.csv")),
    );
    let posterior = quintic(&x, &y)?.posterior(&Prior::normal(1.0, 0.1)?)?;
    agrees(posterior.ln_evidence().unwrap(), &expected["ln_evidence"]);
    for (j, weight) in posterior.weights()?.iter().enumerate() {
        agrees(weight.location(), &expected["weights"][j]);
        agrees(weight.scale(), &expected["weight_sds"][j]);
    }
    let predictions = posterior.predict(&[-2.0, 0.25, 2.0, 4.0])?;
    for (i, expected) in expected["predictions"]
        .as_array()
        .unwrap()
        .iter()
        .enumerate()
    {
        agrees(predictions.mean()[i], &expected["mean"]);
        agrees(
            predictions.epistemic_sd().unwrap()[i],
            &expected["epistemic_sd"],
        );
        agrees(predictions.sd().unwrap()[i], &expected["sd"]);
    }
    Ok(())
}

#[test]
fn the_evidence_table_and_its_sensitivity_are_reproduced() -> Outcome {
    let (expected, (x, y)) = (expected("evidence"), cubic());
    let comparison =
        Comparison::of_degrees(&polynomial(9, &x, &y), 0..=9, &Prior::normal(0.1, 0.2)?)?;
    assert_eq!(comparison.models().len(), 10);
    for model in comparison.models() {
        let expected = &expected["models"][model.degree];
        agrees(
            model.posterior.ln_evidence().unwrap(),
            &expected["ln_evidence"],
        );
        agrees(model.probability, &expected["probability"]);
        agrees(model.rmse, &expected["rmse"]);
    }
    for expected in expected["sensitivity"].as_array().unwrap() {
        let other = comparison.widened((0.1 / expected["alpha"].as_f64().unwrap()).sqrt())?;
        assert_eq!(other.best().degree, expected["best_degree"]);
        agrees(
            other.models()[3].probability,
            &expected["probability_of_degree_3"],
        );
    }
    Ok(())
}

#[test]
fn empirical_bayes_is_reproduced_on_the_grid_and_off_it() -> Outcome {
    let (expected, (x, y)) = (expected("evidence"), cubic());
    let summary = polynomial(9, &x, &y).at_degree(3)?;
    let (alphas, sigmas) = (
        Array1::logspace(10.0, -3.0, 3.0, 25),
        Array1::linspace(0.05, 0.6, 56),
    );
    let cell = EvidenceSurface::new(&summary)?.maximum_on_grid(&alphas, &sigmas)?;
    agrees(cell.alpha, &expected["empirical_bayes_on_grid"]["alpha"]);
    agrees(cell.sigma, &expected["empirical_bayes_on_grid"]["sigma"]);

    let (posterior, expected) = (
        summary.posterior(&Prior::empirical())?,
        &expected["empirical_bayes"],
    );
    let optimum = posterior.optimum().unwrap();
    close(optimum.alpha, expected["alpha"].as_f64().unwrap(), 1e-6);
    close(optimum.sigma, expected["sigma"].as_f64().unwrap(), 1e-6);
    agrees(posterior.ln_evidence().unwrap(), &expected["ln_evidence"]);
    assert_eq!((cell.stop, optimum.stop), (Stop::Interior, Stop::Interior));
    Ok(())
}

#[test]
fn the_four_methods_are_reproduced_on_one_data_set() -> Outcome {
    let (expected, (x, y)) = (
        expected("coverage"),
        table(include_str!("../data/lab-one.csv")),
    );
    for method in METHODS {
        let sds = lab_method(method, &quintic(&x, &y)?, &[-2.0, 0.25, 3.5])?
            .sd()
            .unwrap();
        sds.iter()
            .enumerate()
            .for_each(|(i, &sd)| agrees(sd, &expected["one_set_sd"][method][i]));
    }
    Ok(())
}

#[test]
#[ignore = "needs CONJUGATE_REFERENCE_DATA"]
fn the_labs_hit_counts_are_exact() -> Outcome {
    const PARTS: [&str; 3] = ["train", "covered", "gap"];
    let mut sets = vec![PARTS.map(|_| (Vec::new(), Vec::new())); 300];
    for line in std::fs::read_to_string(reference_data("course/lab-draws.csv"))?
        .lines()
        .skip(1)
    {
        let cells: Vec<&str> = line.split(',').collect();
        let (x, y) = &mut sets[cells[0].parse::<usize>()?]
            [PARTS.iter().position(|&part| part == cells[1]).unwrap()];
        x.push(cells[2].parse()?);
        y.push(cells[3].parse()?);
    }
    let expected = expected("coverage");
    for (method, part) in METHODS
        .into_iter()
        .flat_map(|method| [(method, 1), (method, 2)])
    {
        let trials = sets
            .iter()
            .map(|set| ((&set[0], &set[part].0), &set[part].1));
        let coverage = Coverage::measure(trials, |((x, y), at)| {
            lab_method(method, &quintic(x, y)?, at)?.intervals(0.9)
        })?;
        assert_eq!(
            coverage.hits, expected["hits"][method][PARTS[part]],
            "{method}"
        );
        assert_eq!(coverage.points, expected["points"][PARTS[part]]);
        println!("{method}, {}: {coverage:?}", PARTS[part]);
    }
    Ok(())
}
