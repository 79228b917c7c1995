//! Keeps a drifting sensor calibrated: each day adds standards, forgets a little and saves.
//! The data are simulated.

use conjugate_blr::{Basis, Normal, Prior, Summary, Univariate};
use rand::SeedableRng;
use rand::rngs::StdRng;

const STANDARDS: [f64; 6] = [0.0, 2.0, 4.0, 6.0, 8.0, 10.0];
const UNKNOWN: f64 = 7.3;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (noise, mut rng) = (Normal::new(0.0, 0.004)?, StdRng::seed_from_u64(1));
    let line = Basis::polynomial(1)?.with_names(["concentration"])?;
    let mut saved = serde_json::to_string(&Summary::new(line))?;

    println!("day  slope    a sample of {UNKNOWN} mg/L reads as");
    for day in 1..=10 {
        let sensitivity = 0.05 * (1.0 - 0.001 * f64::from(day));
        let mut measure =
            |concentration: f64| 0.01 + sensitivity * concentration + noise.sample(&mut rng);

        let mut summary: Summary = serde_json::from_str(&saved)?;
        summary.forget(0.7)?;
        summary.add(&STANDARDS, &STANDARDS.map(&mut measure))?;
        saved = serde_json::to_string(&summary)?;

        let posterior = summary.posterior(&Prior::reference())?;
        let sample = posterior.invert(measure(UNKNOWN), 0.95)?;
        print!("{day:3}  {:.5}  ", posterior.weight(1)?.median());
        match sample.estimate.zip(sample.interval) {
            Some((x, interval)) => {
                println!("{x:.2} ({:.2} to {:.2})", interval.lower, interval.upper)
            }
            None => println!("unbounded: the slope is too uncertain"),
        }
    }
    Ok(())
}
