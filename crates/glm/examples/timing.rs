//! Times logistic fits of simulated tables: `timing ROWS COLUMNS`, or a range of sizes without arguments.

use std::time::Instant;

use conjugate_glm::distributions::Link;
use conjugate_glm::distributions::rand::rngs::StdRng;
use conjugate_glm::distributions::rand::{RngExt, SeedableRng};
use conjugate_glm::{Family, Regression, Rows};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = std::env::args().skip(1).map(|word| word.parse());
    let sizes = match arguments.collect::<Result<Vec<usize>, _>>()?[..] {
        [rows, columns] => vec![(rows, columns)],
        _ => vec![
            (200, 5),
            (1000, 11),
            (300, 31),
            (10_000, 11),
            (100_000, 11),
            (1_000_000, 11),
        ],
    };
    for (rows, columns) in sizes {
        let mut rng = StdRng::seed_from_u64(0);
        let (mut design, mut responses) = (Vec::new(), Vec::new());
        for _ in 0..rows {
            let inputs = Vec::from_iter((1..columns).map(|_| rng.random_range(-1.0..1.0)));
            let log_odds = 0.5 * inputs.iter().sum::<f64>() - 1.0;
            responses.push(f64::from(rng.random_bool(Link::Logit.invert(log_odds))));
            design.extend([1.0].into_iter().chain(inputs));
        }
        let start = Instant::now();
        let posterior =
            Regression::new(Family::Binomial).fit(Rows::new(&design, columns, &responses))?;
        println!(
            "{rows} × {columns}: {:.3?}, {:?}",
            start.elapsed(),
            posterior.accuracy()
        );
    }
    Ok(())
}
