//! Thompson sampling: show each visitor the page whose posterior draw is highest. The rates are made up.
//!
//! A page is then shown as often as it is likely to be the best, so traffic moves to the winner while
//! the test is still running.

use conjugate_distributions::rand::rngs::StdRng;
use conjugate_distributions::rand::{RngExt, SeedableRng};
use conjugate_distributions::{Beta, BetaBernoulli, Error, Interval, Model, Univariate};

/// The share of visitors who buy from each page, which the sampler does not know.
const TRUE_RATES: [f64; 3] = [0.04, 0.05, 0.08];
const VISITORS: u32 = 5000;

fn main() -> Result<(), Error> {
    let mut rng = StdRng::seed_from_u64(1);
    let mut pages = vec![Model::new(BetaBernoulli, Beta::new(1.0, 1.0)?); TRUE_RATES.len()];
    let (mut shown, mut sales) = ([0; TRUE_RATES.len()], 0);

    for _ in 0..VISITORS {
        let (mut chosen, mut highest) = (0, f64::NEG_INFINITY);
        for (index, page) in pages.iter().enumerate() {
            let draw = page.posterior()?.sample(&mut rng);
            if draw > highest {
                (chosen, highest) = (index, draw);
            }
        }
        let has_bought = rng.random_bool(TRUE_RATES[chosen]);
        pages[chosen].observe(has_bought)?;
        shown[chosen] += 1;
        sales += u32::from(has_bought);
    }

    for ((page, shown), truth) in pages.iter().zip(shown).zip(TRUE_RATES) {
        let Interval { lower, upper } = page.posterior()?.interval(0.95)?;
        println!("True rate {truth}: shown {shown:>4} times, 95% from {lower:.3} to {upper:.3}");
    }
    let even_rate = TRUE_RATES.iter().sum::<f64>() / TRUE_RATES.len() as f64;
    let even_sales = even_rate * f64::from(VISITORS);
    println!("{sales} sales, where an even split would expect {even_sales:.0}.");
    Ok(())
}
