//! NIST's Statistical Reference Datasets for linear regression.

use conjugate_blr::ndarray::{Array2, s};
use conjugate_blr::{Basis, Posterior, Prior, Summary};

use crate::support::*;

/// The correct digits that the worst coefficient must have.
const DIGITS: [(&str, f64); 11] = [
    ("Norris", 12.0),
    ("Pontius", 11.0),
    ("NoInt1", 14.0),
    ("NoInt2", 14.0),
    ("Longley", 10.5),
    ("Filip", 12.0),
    ("Wampler1", 9.0),
    ("Wampler2", 12.0),
    ("Wampler3", 9.0),
    ("Wampler4", 7.5),
    ("Wampler5", 5.5),
];

struct Certified {
    /// The columns y, then each input.
    table: Array2<f64>,
    intercept: bool,
    /// Each estimate and its standard deviation.
    parameters: Vec<(f64, f64)>,
}

impl Certified {
    fn read(name: &str) -> Option<Self> {
        let text =
            std::fs::read_to_string(reference_data(&format!("reference/nist/{name}.dat"))).ok()?;
        let lines: Vec<Vec<&str>> = text
            .lines()
            .map(|line| line.split_whitespace().collect())
            .collect();
        let number = |word: &str| word.parse::<f64>().unwrap();
        let is_parameter = |words: &&Vec<&str>| {
            words.len() == 3
                && words[0]
                    .strip_prefix('B')
                    .is_some_and(|index| index.parse::<u8>().is_ok())
        };
        let parameters: Vec<_> = lines[30..60].iter().filter(is_parameter).collect();
        let values: Vec<f64> = lines[60..]
            .iter()
            .flatten()
            .map(|word| number(word))
            .collect();
        let columns = lines[60].len();
        Some(Self {
            table: Array2::from_shape_vec((values.len() / columns, columns), values).unwrap(),
            intercept: parameters[0][0] == "B0",
            parameters: parameters
                .iter()
                .map(|words| (number(words[1]), number(words[2])))
                .collect(),
        })
    }

    fn fit(&self) -> Result<Posterior, conjugate_blr::Error> {
        let inputs = self.table.ncols() - 1;
        let basis = Basis::powers(
            (self.parameters.len() - usize::from(self.intercept)) / inputs,
            inputs,
        )?;
        let basis = if self.intercept {
            basis
        } else {
            basis.without_intercept()?
        };
        Summary::from_data(basis, self.table.slice(s![.., 1..]), self.table.column(0))?
            .posterior(&Prior::reference())
    }
}

/// NIST's log relative error, which is absolute where the certified value is 0.
fn digits(found: f64, certified: f64) -> f64 {
    let size = if certified == 0.0 {
        1.0
    } else {
        certified.abs()
    };
    -((found - certified).abs() / size).log10().max(-15.0)
}

/// Runs on whichever of the eleven files are there. With `--nocapture` it prints the digits.
#[test]
#[ignore = "needs CONJUGATE_REFERENCE_DATA"]
fn certified_values_are_reproduced() -> Outcome {
    let mut short = Vec::new();
    let sets: Vec<_> = DIGITS
        .iter()
        .filter_map(|&(name, least)| Some((name, least, Certified::read(name)?)))
        .collect();
    assert!(
        sets.len() >= 6,
        "only {} of NIST's files were found",
        sets.len()
    );
    for (name, least, set) in sets {
        let posterior = set.fit()?;
        let (mut estimates, mut sds) = (15.0_f64, 15.0_f64);
        for (weight, &(estimate, sd)) in posterior.weights()?.iter().zip(&set.parameters) {
            estimates = estimates.min(digits(weight.location(), estimate));
            sds = sds.min(digits(weight.scale(), sd));
        }
        println!("{name}: estimates {estimates:.1}, standard deviations {sds:.1}");
        assert_eq!(
            posterior.is_perfect_fit(),
            set.parameters[0].1 == 0.0,
            "{name}"
        );
        if estimates < least || sds < least.min(12.0) {
            short.push(name);
        }
    }
    assert!(short.is_empty(), "too few digits: {short:?}");
    Ok(())
}
