//! How often the default answer holds the truth, with the choice of whether to repair counted in.
//!
//! `CONJUGATE_SETS` is the number of tables for each fault, strength and size, and `CONJUGATE_VARIANT` keeps
//! the faults whose names contain its text. Without the first, a few tables of each strongest fault are tried.

use conjugate_analysis::Outcome;
use conjugate_world::Memory;
use rayon::prelude::*;

use crate::random::table;
use crate::support::{Draft, study};

struct Fault {
    name: &'static str,
    line: &'static str,
    /// The first is no fault at all.
    strengths: &'static [f64],
    /// A table of so many rows, at a strength and from a seed.
    table: fn(usize, f64, u64) -> String,
    /// The parameter that is judged, and its true value.
    truth: (usize, f64),
}

const FAULTS: [Fault; 6] = [
    Fault {
        name: "autocorrelation",
        line: "regression --x x --y y",
        strengths: &[0.0, 0.15, 0.3, 0.5, 0.8],
        table: |rows, rho, seed| {
            let mut noise = 0.0;
            table("x,y", rows, seed, |row, random| {
                noise = rho * noise
                    + random.normal()
                        / if row == 0 {
                            (1.0 - rho * rho).sqrt()
                        } else {
                            1.0
                        };
                format!("{row},{}", row as f64 + noise)
            })
        },
        truth: (1, 1.0),
    },
    Fault {
        name: "unequal-noise",
        line: "regression --x x --y y",
        strengths: &[1.0, 1.5, 2.5, 10.0],
        // The inputs crowd near zero, as standards do, which is where unequal noise harms the slope.
        table: |rows, ratio, seed| {
            table("x,y", rows, seed, |_, random| {
                let x = random.uniform().powi(2);
                format!(
                    "{x},{}",
                    x + (1.0 + (ratio * ratio - 1.0) * x * x).sqrt() * random.normal()
                )
            })
        },
        truth: (1, 1.0),
    },
    Fault {
        name: "clustered",
        line: "regression --x x,arm --y y",
        strengths: &[0.0, 0.1, 0.2, 0.3, 0.6],
        table: |rows, correlation, seed| {
            let mut level = 0.0;
            table("subject,arm,x,y", rows, seed, |row, random| {
                level = if row % 5 == 0 { random.normal() } else { level };
                let (arm, noise) = (
                    row / 5 % 2,
                    correlation.sqrt() * level + (1.0 - correlation).sqrt() * random.normal(),
                );
                format!(
                    "s{},{arm},{},{}",
                    row / 5,
                    random.normal(),
                    arm as f64 + noise
                )
            })
        },
        truth: (2, 1.0),
    },
    Fault {
        name: "overdispersion",
        line: "gamma-poisson --y y",
        strengths: &[1.0, 1.25, 1.5, 2.0, 5.0],
        table: |rows, ratio, seed| {
            table("y", rows, seed, |_, random| {
                let mean = if ratio > 1.0 {
                    (ratio - 1.0) * random.gamma(4.0 / (ratio - 1.0))
                } else {
                    4.0
                };
                random.poisson(mean).to_string()
            })
        },
        truth: (0, 4.0),
    },
    Fault {
        name: "noise-mismatch",
        line: "normal-normal --y y --sigma se",
        strengths: &[0.0, 0.3, 0.5, 0.8, 2.0],
        table: |rows, sd, seed| {
            table("y,se", rows, seed, |_, random| {
                let error = 0.5 + random.uniform();
                format!("{},{error}", error.hypot(sd) * random.normal())
            })
        },
        truth: (0, 0.0),
    },
    Fault {
        name: "none, with every check in play",
        line: "regression --x x --y y",
        strengths: &[0.0],
        table: |rows, _, seed| {
            table("batch,operator,x,y", rows, seed, |row, random| {
                format!(
                    "b{},o{},{row},{}",
                    row / 5,
                    row % 6,
                    row as f64 + random.normal()
                )
            })
        },
        truth: (1, 1.0),
    },
];

/// The shares of `sets` that the stated model covers, that the default covers, and that are repaired.
fn shares(fault: &Fault, rows: usize, strength: f64, sets: u64) -> [f64; 3] {
    let study = study(&format!("{} data.csv", fault.line));
    let covers = |outcome: &Outcome| {
        outcome.results.inference.as_ref().unwrap().parameters[fault.truth.0]
            .interval
            .contains(fault.truth.1)
    };
    let one = |set: u64| {
        let data = (fault.table)(rows, strength, set + 1_000_000 * rows as u64);
        let world = Draft(Memory::default().with_file("data.csv", data));
        let outcome = conjugate::host::analyse(&study.analyses[0], &world).unwrap();
        [
            covers(outcome.as_stated.as_deref().unwrap_or(&outcome)),
            covers(&outcome),
            outcome.as_stated.is_some(),
        ]
    };
    let all = Vec::from_par_iter((0..sets).into_par_iter().map(one));
    [0, 1, 2].map(|index| all.iter().filter(|one| one[index]).count() as f64 / sets as f64)
}

#[test]
fn the_default_interval_holds_the_truth_where_the_stated_one_does_not() {
    let Ok(sets) = std::env::var("CONJUGATE_SETS").map(|sets| sets.parse::<u64>().unwrap()) else {
        let each = FAULTS[..5]
            .iter()
            .map(|fault| shares(fault, 100, fault.strengths[fault.strengths.len() - 1], 12));
        let [stated, default, repaired] = each.fold([0.0; 3], |sum, own| {
            [0, 1, 2].map(|index| sum[index] + own[index] / 5.0)
        });
        return assert!(
            stated < 0.75 && default > 0.85 && repaired > 0.9,
            "{stated}, {default}, {repaired}"
        );
    };
    let (variant, mut misses) = (
        std::env::var("CONJUGATE_VARIANT").unwrap_or_default(),
        Vec::new(),
    );
    for fault in FAULTS.iter().filter(|fault| fault.name.contains(&variant)) {
        for (index, &strength) in fault.strengths.iter().enumerate() {
            let cells = [30, 100, 1000].map(|rows| {
                // Sound tables are quick, and have the narrowest bounds to keep.
                let sets = if index == 0 { 4 * sets } else { sets };
                let [stated, default, repaired] = shares(fault, rows, strength, sets);
                let allowance = |share: f64| 2.0 * (share * (1.0 - share) / sets as f64).sqrt();
                let holds = match index {
                    0 => {
                        (0.94 - allowance(0.94)..0.97 + allowance(0.97)).contains(&default)
                            && repaired < 0.06 + allowance(0.06)
                    }
                    _ => rows < 100 || default > 0.9 - allowance(0.9),
                };
                misses.extend((!holds).then_some((fault.name, strength, rows)));
                format!(
                    "{:.1} → {:.1} ({:.1})",
                    100.0 * stated,
                    100.0 * default,
                    100.0 * repaired
                )
            });
            println!("| {} | {strength} | {} |", fault.name, cells.join(" | "));
        }
    }
    assert_eq!(misses, []);
}
