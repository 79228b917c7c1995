//! Which of two pages converts better, by how much, and how surely? The counts are made up.

use conjugate_distributions::{
    Beta, BetaBinomial, Difference, Elicit, Error, Interval, Model, Ratio, Univariate,
    probability_greater,
};

fn main() -> Result<(), Error> {
    // From experience, 90% of pages convert between 1% and 10% of their visitors.
    let prior = Beta::from_interval(0.01, 0.10, 0.9)?;
    let mut old = Model::new(BetaBinomial, prior);
    let mut new = old.clone();

    // Each day's sales and visitors.
    old.observe_all([(14, 402), (17, 388), (11, 415)])?;
    new.observe_all([(22, 397), (19, 410), (24, 391)])?;

    let (old_rate, new_rate) = (old.posterior()?, new.posterior()?);
    describe("old rate", &old_rate)?;
    describe("new rate", &new_rate)?;
    describe("new - old", &Difference::new(new_rate, old_rate)?)?;
    describe("new / old", &Ratio::new(new_rate, old_rate)?)?;
    println!(
        "P(new > old) = {:.3}",
        probability_greater(&new_rate, &old_rate)?
    );

    let Interval { lower, upper } = new.predictive(1000.0)?.interval(0.95)?;
    println!("Expect {lower} to {upper} sales from the new page's next 1000 visitors.");
    Ok(())
}

fn describe(name: &str, quantity: &dyn Univariate) -> Result<(), Error> {
    let Interval { lower, upper } = quantity.interval(0.95)?;
    println!(
        "{name:>9}: {:.4}, 95% from {lower:.4} to {upper:.4}",
        quantity.median()
    );
    Ok(())
}
