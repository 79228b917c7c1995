//! Outcomes and counts in bins, since a single yes or no shows nothing beside a curve.

use conjugate_distributions::Link;

use crate::rows::{Role, Rows};

/// Up to this many different values are each a bin. More are cut into at most so many of equal size.
const MOST_BINS: usize = 16;
/// A bin of cut values has about this many trials, or rows of counts.
const FILLED: f64 = 20.0;

pub struct Bin {
    /// The mean position of its rows.
    pub position: f64,
    /// What must be added to their predictors for the expected count to be the one that was seen.
    pub shift: f64,
}

/// The bins of some `members` of `rows`. Each is its row, its position and its fitted predictor.
pub fn bins(
    link: Link,
    rows: &Rows,
    mut members: Vec<(usize, f64, f64)>,
    are_levels: bool,
) -> Vec<Bin> {
    members.retain(|&(row, ..)| rows.weight(row) * rows.size(row) > 0.0);
    members.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mass = |row: usize| rows.weight(row) * rows.cell(Role::Trials, row).unwrap_or(1.0);
    let alike = Vec::from_iter(members.chunk_by(|a, b| a.1 == b.1));
    let total: f64 = members.iter().map(|&(row, ..)| mass(row)).sum();
    let count = (total / FILLED).clamp(6.0, MOST_BINS as f64).round();
    let (mut cut, mut so_far) = (Vec::<(f64, Vec<_>)>::new(), 0.0);
    for (index, same) in alike.iter().enumerate() {
        let own: f64 = same.iter().map(|&(row, ..)| mass(row)).sum();
        let number = match are_levels || alike.len() <= MOST_BINS {
            true => index as f64,
            false => (count * (so_far + own / 2.0) / total).floor(),
        };
        so_far += own;
        match cut.last_mut().filter(|(last, _)| *last == number) {
            Some((_, bin)) => bin.extend_from_slice(same),
            None => cut.push((number, same.to_vec())),
        }
    }
    cut.into_iter()
        .map(|(_, own)| bin(link, rows, &own))
        .collect()
}

fn bin(link: Link, rows: &Rows, members: &[(usize, f64, f64)]) -> Bin {
    const FARTHEST: f64 = 60.0;
    let sizes = Vec::from_iter(
        members
            .iter()
            .map(|&(row, ..)| rows.weight(row) * rows.size(row)),
    );
    let seen: f64 = members
        .iter()
        .map(|&(row, ..)| rows.weight(row) * rows.columns[0][row])
        .sum();
    let (mut low, mut high) = (-FARTHEST, FARTHEST);
    while high - low > 1e-4 {
        let shift = low.midpoint(high);
        let expected: f64 = members
            .iter()
            .zip(&sizes)
            .map(|(own, size)| size * link.invert(own.2 + shift))
            .sum();
        *(if expected < seen { &mut low } else { &mut high }) = shift;
    }
    // A level must keep its exact value, so the mean is taken about the first position.
    let offset: f64 = members
        .iter()
        .zip(&sizes)
        .map(|(own, size)| size * (own.1 - members[0].1))
        .sum();
    Bin {
        position: members[0].1 + offset / sizes.iter().sum::<f64>(),
        shift: low,
    }
}
