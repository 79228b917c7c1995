use conjugate_pooling::distributions::*;
use conjugate_pooling::{Pooled, PopulationPrior};

pub type Outcome = Result<(), Box<dyn std::error::Error>>;

#[track_caller]
pub fn assert_within(found: f64, expected: f64, tolerance: f64) {
    let gap = (found - expected).abs();
    assert!(gap <= tolerance, "{found:?} is {gap:.1e} from {expected:?}");
}

/// One row for each group.
pub fn pool<C>(
    pair: C,
    rows: &[impl IntoDatum<C::Datum> + Clone],
    prior: &PopulationPrior,
) -> Result<Pooled, Error>
where
    C: Conjugate<Stats: Into<AnyStats>> + Into<AnyPair>,
{
    let groups = rows.iter().map(|row| pair.summarize([row.clone()]));
    let groups = groups.collect::<Result<Vec<_>, _>>()?;
    Pooled::fit(pair, groups, prior)
}

pub fn samples(groups: &[&[f64]], prior: &PopulationPrior) -> Result<Pooled, Error> {
    let groups = groups
        .iter()
        .map(|rows| NormalMeanVariance.summarize(rows.iter().copied()));
    Pooled::fit(
        NormalMeanVariance,
        groups.collect::<Result<Vec<_>, _>>()?,
        prior,
    )
}

pub fn usual() -> PopulationPrior {
    PopulationPrior::default()
}
