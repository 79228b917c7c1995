//! The reference quantiles of a problem, which are kept on disk because they take nearly all the time.

use std::hash::{DefaultHasher, Hash, Hasher};

use conjugate_glm::Regression;

use crate::sampler::{self, Quantile};
use crate::subsets;
use crate::textbook::Data;

#[derive(Clone, Copy, Debug)]
pub enum Source {
    Chain,
    /// An independent chain that is six times as long.
    LongChain,
    Subsets,
    /// Six times as many draws, which are independent of the first.
    MoreSubsets,
}

pub fn quantiles(data: &Data, seed: u64, source: Source) -> Vec<[Quantile; 3]> {
    // The name includes the data's hash, so a changed problem never gets an old reference.
    let mut hasher = DefaultHasher::new();
    format!("{data:?}").hash(&mut hasher);
    let folder = std::env::temp_dir().join("conjugate-glm-references");
    let path = folder.join(format!("{seed}-{source:?}-{:x}.json", hasher.finish()));
    let kept = std::fs::read(&path).ok();
    let kept = kept.and_then(|text| serde_json::from_slice(&text).ok());
    let pairs: Vec<[(f64, f64); 3]> = kept.unwrap_or_else(|| {
        let pair = |Quantile { value, error }| (value, error);
        let found = compute(data, seed, source).into_iter();
        let pairs = Vec::from_iter(found.map(|three| three.map(pair)));
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(&path, serde_json::to_vec(&pairs).unwrap()).unwrap();
        pairs
    });
    let quantile = |(value, error)| Quantile { value, error };
    pairs.iter().map(|three| three.map(quantile)).collect()
}

fn compute(data: &Data, seed: u64, source: Source) -> Vec<[Quantile; 3]> {
    // A rough fit sets the scales of the steps, which affect only the reference's speed.
    let rough = Regression::new(data.family).with_tolerance(0.25);
    let rough = rough.with_max_points(1 << 15).fit(data.rows()).unwrap();
    match source {
        Source::Chain => sampler::quantiles(data, &rough, seed, 1),
        Source::LongChain => sampler::quantiles(data, &rough, seed, 6),
        Source::Subsets => subsets::quantiles(data, &rough, seed, 1),
        Source::MoreSubsets => subsets::quantiles(data, &rough, seed, 6),
    }
}
