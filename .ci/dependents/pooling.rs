use conjugate_pooling::distributions::{Conjugate, NormalNormal};
use conjugate_pooling::{Error, Pooled, PopulationPrior};

fn main() -> Result<(), Error> {
    let pair = NormalNormal::new(1.0)?;
    let groups = [
        pair.summarize([-2.0])?,
        pair.summarize([0.0])?,
        pair.summarize([2.0])?,
    ];
    let pooled = Pooled::fit(pair, groups, &PopulationPrior::default())?;
    assert!(pooled.group(1)?.posterior()?.median().abs() < 1e-6);
    Ok(())
}
