//! The data sets on which coverage is measured: simulated, or read from a table.

use std::collections::BTreeMap;
use std::path::Path;

use conjugate_blr::{Normal, Univariate};
use conjugate_spec::Field;
use conjugate_table::{self as table, Column, Kind, Refusal};
use conjugate_world::Result;
use rand::RngExt;
use rand::rngs::StdRng;

use super::candidates::Candidates;
use crate::plan::{Plan, Table};
use crate::rows::{Role, Rows};

const COVERED_POINTS: usize = 100;
const GAP_POINTS: usize = 50;
const MOST_POINTS: usize = 5_000_000;

#[derive(Debug, Clone, Default)]
pub struct Points {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
}

#[derive(Debug, Clone, Default)]
pub struct Set {
    pub train: Points,
    pub covered: Points,
    pub gap: Points,
}

/// The study's own fit and data, which simulated sets take after.
pub struct SimulationSource<'a> {
    pub candidates: &'a Candidates,
    pub sample: &'a Rows,
    pub span: (f64, f64),
    pub gaps: &'a [(f64, f64)],
    pub ridge_penalty: Option<f64>,
}

/// For each point of a set, the range that its x is drawn from.
pub struct Design([Vec<(f64, f64)>; 3]);

impl Design {
    /// Each range gets the share of the points that it has in the study's own data.
    pub fn new(plan: &Plan<'_>, fit: &SimulationSource<'_>, sets: usize) -> Result<Self> {
        let edges: Vec<_> = [fit.span.0]
            .into_iter()
            .chain(fit.gaps.iter().flat_map(|&(low, high)| [low, high]))
            .chain([fit.span.1])
            .collect();
        let covered = if plan.spec.teaching.covered.is_empty() {
            edges.chunks(2).map(|ends| (ends[0], ends[1])).collect()
        } else {
            plan.spec.teaching.covered.clone()
        };
        let gaps = if plan.spec.teaching.gap.is_empty() {
            fit.gaps
        } else {
            &plan.spec.teaching.gap
        };

        let mut xs = fit.sample.column(Role::X).unwrap_or_default().to_vec();
        xs.sort_by(f64::total_cmp);
        let nearest = |x: &f64| {
            covered.iter().copied().min_by(|a, b| {
                (x.clamp(a.0, a.1) - x)
                    .abs()
                    .total_cmp(&(x.clamp(b.0, b.1) - x).abs())
            })
        };
        let train: Vec<_> = xs.iter().filter_map(nearest).collect();
        if train.is_empty() || sets * (train.len() + COVERED_POINTS + GAP_POINTS) > MOST_POINTS {
            return Err(plan.blame(
                Field::Simulate,
                format!("this needs the rows, and at most {MOST_POINTS} simulated points in all"),
            ));
        }
        let spread = |ranges: &[(f64, f64)], count| {
            (0..count)
                .filter_map(|index| ranges.get(index * ranges.len() / count).copied())
                .collect()
        };
        Ok(Self([
            train.clone(),
            spread(&train, COVERED_POINTS),
            spread(gaps, GAP_POINTS),
        ]))
    }

    /// One set: `curve` at uniform inputs, plus noise.
    pub fn draw(
        &self,
        curve: impl Fn(&[f64]) -> Result<Vec<f64>>,
        noise: Normal,
        rng: &mut StdRng,
    ) -> Result<Set> {
        let mut points = |ranges: &[(f64, f64)]| -> Result<Points> {
            let x: Vec<_> = ranges
                .iter()
                .map(|(low, high)| low + (high - low) * rng.random::<f64>())
                .collect();
            Ok(Points {
                y: curve(&x)?
                    .into_iter()
                    .map(|y| y + noise.sample(rng))
                    .collect(),
                x,
            })
        };
        let [train, covered, gap] = &self.0;
        Ok(Set {
            train: points(train)?,
            covered: points(covered)?,
            gap: points(gap)?,
        })
    }
}

/// A table of `set`, `part`, `x` and `y`.
pub fn read(plan: &Plan<'_>, path: &Path) -> Result<Vec<Set>> {
    let columns = [
        ("set", Kind::Number),
        ("part", Kind::Label),
        ("x", Kind::Number),
        ("y", Kind::Number),
    ]
    .map(|(name, kind)| Column {
        name: name.to_owned(),
        kind,
    });
    let mut sets = BTreeMap::<u64, Set>::new();
    let mut count = 0;
    let mut consume = |block: table::Block<'_>| {
        for row in 0..block.columns[0].len() {
            let refuse = |columns, cause| {
                Err(Refusal {
                    row: Some(row),
                    columns,
                    cause,
                })
            };
            let [number, part, x, y] = [0, 1, 2, 3].map(|column| block.columns[column][row]);
            let set = sets.entry(number.to_bits()).or_default();
            let points = match block.labels[1][part as usize].to_lowercase().as_str() {
                "train" => &mut set.train,
                "covered" => &mut set.covered,
                "gap" => &mut set.gap,
                other => return refuse(vec![1], format!("`{other}` is not train, covered or gap")),
            };
            points.x.push(x);
            points.y.push(y);
            count += 1;
            if count > MOST_POINTS || sets.len() > 10_000 {
                return refuse(
                    Vec::new(),
                    format!("the limit is {MOST_POINTS} points in 10000 sets"),
                );
            }
        }
        Ok(())
    };
    plan.read(
        &Table::Asked(path.to_owned()),
        &plan.format,
        &columns,
        &mut consume,
    )?;
    Ok(sets.into_values().collect())
}
