//! Seeded random numbers for made-up tables.

use conjugate_distributions::{Gamma, Normal, Univariate};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

pub struct Random(StdRng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(StdRng::seed_from_u64(seed))
    }

    pub fn uniform(&mut self) -> f64 {
        1.0 - self.0.random::<f64>()
    }

    pub fn normal(&mut self) -> f64 {
        Normal::new(0.0, 1.0).unwrap().sample(&mut self.0)
    }

    pub fn gamma(&mut self, shape: f64) -> f64 {
        Gamma::new(shape, 1.0).unwrap().sample(&mut self.0)
    }

    pub fn binomial(&mut self, trials: f64, p: f64) -> usize {
        (0..trials as u32).filter(|_| self.0.random_bool(p)).count()
    }

    /// The arrivals of a process of unit rate before the time `mean`.
    pub fn poisson(&mut self, mean: f64) -> usize {
        let mut time = 0.0;
        let arrivals = std::iter::repeat_with(|| {
            time -= self.uniform().ln();
            time
        });
        arrivals.take_while(|&time| time < mean).count()
    }

    pub fn sample(&mut self, distribution: &dyn Univariate) -> f64 {
        distribution.sample(&mut self.0)
    }
}

/// A table of so many `rows` under a `header`, each made from its number.
pub fn table(
    header: &str,
    rows: usize,
    seed: u64,
    mut row: impl FnMut(usize, &mut Random) -> String,
) -> String {
    let random = &mut Random::new(seed);
    (0..rows).fold(format!("{header}\n"), |text, number| {
        text + &row(number, random) + "\n"
    })
}
