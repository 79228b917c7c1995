//! Seeded data sets, most of them far from the normal case.

use conjugate_glm::Family;
use conjugate_glm::distributions::rand::rngs::StdRng;
use conjugate_glm::distributions::rand::{RngExt, SeedableRng};
use conjugate_glm::distributions::{Beta, Gamma, Normal, StudentT, Univariate};

use crate::textbook::{Data, dot, logistic};

pub const KINDS: [&str; 10] = [
    "small yes/no",
    "small counts",
    "rare events",
    "separated",
    "empty label",
    "negative binomial",
    "beta-binomial",
    "heavy noise",
    "6 to 12 columns",
    "15 to 31 columns",
];

/// The index of the problem's kind, and its data.
pub fn generate(seed: u64) -> (usize, Data) {
    let rng = &mut StdRng::seed_from_u64(seed);
    let (kind, turn) = (seed as usize % KINDS.len(), seed as usize / KINDS.len());
    let either = [Family::Binomial, Family::Poisson][turn % 2];
    let any = [
        Family::Binomial,
        Family::Poisson,
        Family::Binomial,
        Family::StudentT,
    ][turn % 4];
    let (family, columns, rows_per_column, intercept) = match KINDS[kind] {
        "small yes/no" | "separated" => (Family::Binomial, 2..=5, 3..=10, 0.0),
        "small counts" => (Family::Poisson, 1..=5, 2..=6, 0.0),
        "rare events" => (either, 2..=4, 20..=50, -3.5),
        "empty label" => (either, 3..=6, 5..=12, 0.0),
        "negative binomial" => (Family::NegativeBinomial, 1..=4, 4..=10, 1.5),
        "beta-binomial" => (Family::BetaBinomial, 1..=3, 4..=8, -0.5),
        "heavy noise" => (Family::StudentT, 1..=5, 3..=10, 0.0),
        "6 to 12 columns" => (any, 6..=12, 4..=12, 0.0),
        _ if turn % 3 == 0 => (any, 31..=31, 6..=10, 0.0),
        _ => (any, 15..=30, 5..=10, 0.0),
    };
    let columns: usize = rng.random_range(columns);
    let rows = columns * rng.random_range::<usize, _>(rows_per_column);
    let normal = Normal::new(0.0, 1.0).unwrap();
    let mut weights =
        Vec::from_iter((0..columns).map(|_| normal.sample(rng) / (columns as f64).sqrt()));
    weights[0] = intercept;
    let dispersion = rng.random_range(-0.5..3.0_f64).exp();
    let mut data = Data {
        family,
        columns,
        design: Vec::new(),
        responses: Vec::new(),
        sizes: Vec::new(),
    };
    for row in 0..rows {
        // The inputs are correlated, and every third is a label.
        let shared = normal.sample(rng);
        let mut x = Vec::from_iter((0..columns).map(|column| match column {
            0 => 1.0,
            _ if column % 3 == 0 => f64::from(rng.random_bool(0.4)),
            _ => 0.6 * shared + 0.8 * normal.sample(rng),
        }));
        let size = match family {
            Family::Poisson | Family::NegativeBinomial => rng.random_range(0.5..2.0),
            Family::BetaBinomial => f64::from(rng.random_range(4..30)),
            _ => 1.0,
        };
        let mut y = response(family, dot(&x, &weights), size, dispersion, rng);
        match KINDS[kind] {
            "separated" => y = f64::from(dot(&x, &weights) > 0.0),
            "empty label" => {
                x[1] = f64::from(row % 5 == 0);
                y *= 1.0 - x[1];
            }
            "heavy noise" if row % 9 == 8 => y += 12.0,
            _ => {}
        }
        data.design.extend(x);
        data.responses.push(y);
        data.sizes.push(size);
    }
    (kind, data)
}

fn response(family: Family, predictor: f64, size: f64, dispersion: f64, rng: &mut StdRng) -> f64 {
    let (mut p, mut mean) = (logistic(predictor), size * predictor.exp());
    match family {
        Family::BetaBinomial => {
            p = Beta::new(dispersion * p, dispersion * (1.0 - p))
                .unwrap()
                .sample(rng)
        }
        Family::NegativeBinomial => mean *= Gamma::new(dispersion, dispersion).unwrap().sample(rng),
        Family::StudentT => return StudentT::new(predictor, 1.0, 4.0).unwrap().sample(rng),
        _ => {}
    }
    if matches!(family, Family::Binomial | Family::BetaBinomial) {
        return (0..size as u32)
            .map(|_| f64::from(rng.random_bool(p)))
            .sum();
    }
    let mut time = 0.0;
    let arrivals = (0..).take_while(|_| {
        time -= rng.random::<f64>().ln();
        time < mean
    });
    arrivals.count() as f64
}
