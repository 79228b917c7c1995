//! Is the stated error true? This fits seeded problems, and compares each with a long run of a sampler.
//!
//! `cargo run --release -p conjugate-glm --example error_study -- FIRST COUNT` prints a line for each
//! problem and then the counts. The default is the 200 problems from 200. The references take some
//! minutes the first time, and are then kept in the temporary folder.

mod problems;
mod reference;
mod sampler;
mod subsets;
#[path = "../../tests/suite/textbook.rs"]
mod textbook;

use conjugate_glm::distributions::Univariate;
use conjugate_glm::{Posterior, Regression};
use rayon::prelude::*;

use problems::KINDS;
use reference::Source;
use sampler::{PROBABILITIES, Quantile};

/// The error, in posterior sds, that a fit which meets its tolerance must not pass.
const LIMIT: f64 = 0.06;

/// A reference with a standard error above this many sds can hardly test that limit.
const NOISY: f64 = 0.03;

enum Verdict {
    Refused,
    /// The fit says that it missed its tolerance.
    Flagged,
    /// The fit says that it met its tolerance.
    Compared(Comparison),
}

struct Comparison {
    /// The largest gap from the reference in a median or an interval's end, in sds.
    gap: f64,
    /// The reference's own standard error there.
    noise: f64,
    /// Whether some gap is above the stated error by more than two of the reference's standard errors.
    is_understated: bool,
}

fn compare(posterior: &Posterior, reference: &[[Quantile; 3]]) -> Comparison {
    let (mut worst, mut is_understated) = ((0.0, 0.0), false);
    for (index, quantiles) in reference.iter().enumerate() {
        let weight = posterior.weight(index);
        let is_weight = weight.is_ok();
        let marginal = weight.or_else(|_| posterior.dispersion()).unwrap();
        let sd = (quantiles[2].value - quantiles[0].value) / 3.92;
        for (probability, exact) in PROBABILITIES.into_iter().zip(quantiles) {
            let found = marginal.quantile(probability).unwrap();
            let found = if is_weight { found } else { found.ln() };
            let (gap, noise) = ((found - exact.value).abs() / sd, exact.error / sd);
            is_understated |= gap - 2.0 * noise > posterior.accuracy().error;
            if gap > worst.0 {
                worst = (gap, noise);
            }
        }
    }
    Comparison {
        gap: worst.0,
        noise: worst.1,
        is_understated,
    }
}

fn study(seed: u64) -> (usize, Verdict) {
    let (kind, data) = problems::generate(seed);
    let (rows, columns) = (data.responses.len(), data.columns);
    let title = format!(
        "{seed:3} {:16} {:?} {rows}x{columns}",
        KINDS[kind], data.family
    );
    let posterior = match Regression::new(data.family).fit(data.rows()) {
        Ok(posterior) => posterior,
        Err(error) => {
            println!("{title}: refused: {error}");
            return (kind, Verdict::Refused);
        }
    };
    let accuracy = posterior.accuracy();
    let title = format!(
        "{title}{}: stated {:.3} on {} points worth {:.0}",
        if posterior.is_separated() {
            " separated"
        } else {
            ""
        },
        accuracy.error,
        accuracy.points,
        accuracy.effective_points
    );
    // An empty label among well-fitted rows makes no thin arm, and suits the chain better.
    let has_arms = posterior.is_separated() && KINDS[kind] != "empty label";
    let against = |source| {
        (
            compare(&posterior, &reference::quantiles(&data, seed, source)),
            source,
        )
    };
    let (found, source) = match against(if has_arms {
        Source::Subsets
    } else {
        Source::Chain
    }) {
        // The chain's own noise can make a gap or hide one, so a fresh and longer run decides doubts.
        (found, Source::Chain) if found.gap > LIMIT || found.noise > NOISY => {
            against(Source::LongChain)
        }
        (found, Source::Subsets) if found.gap > LIMIT && accuracy.is_met() => {
            against(Source::MoreSubsets)
        }
        first => first,
    };
    let note = match accuracy.is_met() {
        false if accuracy.error <= accuracy.tolerance => ", flagged for its arms alone",
        false => ", flagged",
        true if found.is_understated => ", understated",
        true => "",
    };
    println!(
        "{title}, gap {:.3} ± {:.3} from {source:?}{note}",
        found.gap, found.noise
    );
    match accuracy.is_met() {
        true => (kind, Verdict::Compared(found)),
        false => (kind, Verdict::Flagged),
    }
}

fn summarise(name: &str, verdicts: &[&Verdict]) {
    let (mut refused, mut flagged, mut met) = (0, 0, Vec::new());
    for verdict in verdicts {
        match verdict {
            Verdict::Refused => refused += 1,
            Verdict::Flagged => flagged += 1,
            Verdict::Compared(comparison) => met.push(comparison),
        }
    }
    println!(
        "| {name} | {} | {refused} | {flagged} | {} | {} | {} | {} | {:.3} |",
        verdicts.len(),
        met.len(),
        met.iter().filter(|found| found.gap > LIMIT).count(),
        met.iter().filter(|found| found.is_understated).count(),
        met.iter().filter(|found| found.noise > NOISY).count(),
        met.iter().map(|found| found.gap).fold(0.0, f64::max)
    );
}

fn main() -> Result<(), std::num::ParseIntError> {
    let argument = |index, default| {
        std::env::args()
            .nth(index)
            .map_or(Ok(default), |word| word.parse())
    };
    let (first, count): (u64, u64) = (argument(1, 200)?, argument(2, 200)?);
    let verdicts: Vec<_> = (first..first + count).par_bridge().map(study).collect();
    println!(
        "\n| kind | problems | refused | flagged | met | off by over {LIMIT} | understated | noisy reference | largest gap |"
    );
    for (index, name) in KINDS.into_iter().enumerate() {
        let own = verdicts.iter().filter(|pair| pair.0 == index);
        summarise(name, &Vec::from_iter(own.map(|pair| &pair.1)));
    }
    summarise("all", &Vec::from_iter(verdicts.iter().map(|pair| &pair.1)));
    Ok(())
}
