//! Marginal means, against the textbook's averages of cell means.

use conjugate_distributions::{Gamma, Normal, StudentT, Univariate};
use serde_json::json;

use crate::support::{Scratch, assert_holds, ends, named};

/// An unbalanced table of three labels by two.
const CELLS: [(&str, &str, &[f64]); 6] = [
    ("p", "u", &[4.1, 5.0, 4.4]),
    ("p", "v", &[7.9]),
    ("q", "u", &[5.2, 6.1]),
    ("q", "v", &[6.6, 7.7, 7.0, 8.1]),
    ("r", "u", &[4.0, 3.1]),
    ("r", "v", &[8.8, 8.0]),
];
const LINE: &str = "fit regression data.csv --formula 'y ~ a * b' --compare a";

fn table() -> Scratch {
    let rows = CELLS
        .iter()
        .flat_map(|(a, b, ys)| ys.iter().map(move |y| format!("{a},{b},{y},{}\n", y.exp())));
    Scratch::with_data(&format!("a,b,y,size\n{}", String::from_iter(rows)))
}

/// The sum of the labels' marginal means, each times its coefficient.
fn contrast(coefficients: [f64; 3]) -> StudentT {
    let (mut sum, mut variance, mut squares) = (0.0, 0.0, 0.0);
    for (index, (.., ys)) in CELLS.iter().enumerate() {
        let (count, coefficient) = (ys.len() as f64, coefficients[index / 2] / 2.0);
        let mean = ys.iter().sum::<f64>() / count;
        sum += coefficient * mean;
        variance += coefficient * coefficient / count;
        squares += ys.iter().map(|y| (y - mean).powi(2)).sum::<f64>();
    }
    StudentT::new(sum, (variance * squares / 8.0).sqrt(), 8.0).unwrap()
}

fn interval(distribution: &StudentT) -> [f64; 2] {
    [0.025, 0.975].map(|share| distribution.quantile(share).unwrap())
}

#[test]
fn means_and_differences_weigh_each_cell_equally() {
    let results = table().json(LINE);
    assert_holds(
        named(&results["marginal_means"], "p"),
        &json!({ "interval": interval(&contrast([1.0, 0.0, 0.0])) }),
        1e-10,
    );
    let difference = contrast([0.0, 1.0, -1.0]);
    let expected = json!({
        "first": "q", "second": "r", "probability_greater": difference.survival(0.0), "difference": { "interval": interval(&difference) },
    });
    assert_holds(&results["comparisons"][2], &expected, 1e-10);
}

#[test]
fn the_chances_of_being_best_agree_with_an_integral() {
    // Given σ the three means are independent normals, and σ² is 8s²/χ²₈.
    let means = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(contrast);
    let (normal, chi) = (
        Normal::new(0.0, 1.0).unwrap(),
        Gamma::new(4.0, 4.0).unwrap(),
    );
    let shares = || (0..200).map(|index| (f64::from(index) + 0.5) / 200.0);
    let lowest = |own: usize| {
        let at = |factor: f64, z: f64| {
            let value = means[own].median() + factor * means[own].scale() * z;
            let others = (0..3).filter(|&other| other != own);
            others
                .map(|other| {
                    normal
                        .survival((value - means[other].median()) / (factor * means[other].scale()))
                })
                .product::<f64>()
        };
        let factors = shares().map(|share| chi.quantile(share).unwrap().sqrt().recip());
        factors
            .map(|factor| {
                shares()
                    .map(|share| at(factor, normal.quantile(share).unwrap()))
                    .sum::<f64>()
            })
            .sum::<f64>()
            / 40_000.0
    };
    let results = table().json(&format!("{LINE} --best lowest"));
    for own in 0..3 {
        let found = results["marginal_means"][own]["probability_best"]
            .as_f64()
            .unwrap();
        // That is three standard errors of 100,000 draws.
        assert!(
            (found - lowest(own)).abs() < 0.005,
            "{found} against {}",
            lowest(own)
        );
    }
}

#[test]
fn a_logarithm_gives_ratios_to_the_control() {
    let results = table()
        .json("fit regression data.csv --formula 'log(size) ~ a * b' --compare A --control q");
    let expected = json!([
        { "first": "p", "second": "q", "ratio": { "interval": interval(&contrast([1.0, -1.0, 0.0])).map(f64::exp) } },
        { "first": "r", "second": "q" },
    ]);
    assert_holds(&results["comparisons"], &expected, 1e-9);
    let mean = named(&results["marginal_means"], "r");
    assert_holds(
        &mean["own_units"],
        &json!({ "interval": ends(mean).map(f64::exp) }),
        1e-12,
    );
}

#[test]
fn a_numeric_input_is_held_at_its_mean() {
    let scratch =
        Scratch::with_data("g,x,y\na,1,2.1\na,2,2.8\na,4,5.3\nb,3,6.2\nb,5,7.7\nb,9,12.4\n");
    scratch.write("new.csv", "g,x\nb,4\n");
    let results = scratch
        .json("fit regression data.csv --formula 'y ~ g * log(x)' --compare g --predict new.csv");
    assert_holds(
        &results["marginal_means"][1],
        &json!({ "interval": results["predictions"][0]["epistemic_interval"] }),
        1e-12,
    );
}

#[test]
fn what_cannot_be_compared_is_refused() {
    let scratch = table();
    for (options, phrase) in [
        ("--formula 'y ~ a + size' --compare size", "factor(size)"),
        ("--formula 'y ~ a' --compare b", "factors are a"),
        ("--x size --y y --compare size", "factor()"),
        ("--x a --y y --compare a --control s", "p, q, r"),
    ] {
        scratch.refuses(&format!("fit regression data.csv {options}"), 2, &[phrase]);
    }
}
