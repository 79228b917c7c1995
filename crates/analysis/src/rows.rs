//! Rows in memory, and the bounded sample of them that plots and checks use.

use std::collections::BTreeMap;
use std::sync::Arc;

use conjugate_spec::{Columns, Field};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

/// What a column is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Y,
    X,
    Trials,
    Exposure,
    Censored,
    Sigma,
    Precision,
    Weight,
    Time,
    Group,
    /// The labels of a random term's groups.
    Cluster,
}

impl Role {
    /// Those that a model's signature may have. A time has a default, and a formula names its clusters.
    pub const ALL: [Self; 9] = [
        Self::Y,
        Self::X,
        Self::Trials,
        Self::Exposure,
        Self::Censored,
        Self::Sigma,
        Self::Precision,
        Self::Weight,
        Self::Group,
    ];

    /// The columns that a spec gives this role.
    pub(crate) fn columns(self, columns: &Columns) -> &[String] {
        match self {
            Self::Y => &columns.y,
            Self::X => &columns.x,
            Self::Trials => columns.trials.as_slice(),
            Self::Exposure => columns.exposure.as_slice(),
            Self::Censored => columns.censored.as_slice(),
            Self::Sigma => columns.sigma.as_slice(),
            Self::Precision => columns.precision.as_slice(),
            Self::Weight => columns.weight.as_slice(),
            Self::Time => columns.time.as_slice(),
            Self::Group => columns.group.as_slice(),
            Self::Cluster => &[],
        }
    }

    pub fn field(self) -> Field {
        match self {
            Self::Y => Field::Y,
            Self::X => Field::X,
            Self::Trials => Field::Trials,
            Self::Exposure => Field::Exposure,
            Self::Censored => Field::Censored,
            Self::Sigma => Field::Sigma,
            Self::Precision => Field::Precision,
            Self::Weight => Field::Weight,
            Self::Time => Field::Time,
            Self::Group => Field::Group,
            Self::Cluster => Field::Formula,
        }
    }

    pub fn key(self) -> &'static str {
        self.field().name()
    }
}

/// Where a row stands in the tables of an analysis. Places rise in the order of reading.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The table's position among the sources, and then the line.
    key: u64,
    turn: u64,
}

impl Place {
    const LINE_BITS: u32 = 40;

    pub fn new(table: usize, line: u64) -> Self {
        Self {
            key: (table as u64) << Self::LINE_BITS | line,
            turn: 0,
        }
    }

    pub fn with_turn(self, turn: u64) -> Self {
        Self { turn, ..self }
    }

    pub fn line(self) -> u64 {
        self.key & ((1 << Self::LINE_BITS) - 1)
    }

    /// How many rows of its group came before it, the skipped ones included.
    pub fn turn(self) -> u64 {
        self.turn
    }
}

/// Columns of one length, each with its role.
#[derive(Debug, Clone, Default)]
pub struct Rows {
    pub roles: Vec<Role>,
    pub columns: Vec<Vec<f64>>,
    /// What the numbers in columns of labels stand for. There may be as many as there are subjects.
    pub categories: Arc<Vec<String>>,
    /// One for each row, or none if the rows come from no table.
    pub places: Vec<Place>,
}

impl Rows {
    pub fn new(roles: Vec<Role>) -> Self {
        Self {
            columns: vec![Vec::new(); roles.len()],
            roles,
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        self.columns.first().map_or(0, Vec::len)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The positions of the columns that have any of `roles`.
    pub fn positions(&self, roles: &[Role]) -> Vec<usize> {
        (0..self.roles.len())
            .filter(|&position| roles.contains(&self.roles[position]))
            .collect()
    }

    pub fn all(&self, role: Role) -> impl Iterator<Item = &[f64]> {
        self.roles
            .iter()
            .zip(&self.columns)
            .filter(move |(own, _)| **own == role)
            .map(|(_, column)| column.as_slice())
    }

    pub fn column(&self, role: Role) -> Option<&[f64]> {
        self.all(role).next()
    }

    /// One cell, if there is a column with that role.
    pub fn cell(&self, role: Role, row: usize) -> Option<f64> {
        self.column(role).map(|column| column[row])
    }

    /// The row's label in each cluster column.
    pub fn clusters(&self, row: usize) -> Vec<&str> {
        let label = |column: &[f64]| self.categories[column[row] as usize].as_str();
        self.all(Role::Cluster).map(label).collect()
    }

    pub fn weight(&self, row: usize) -> f64 {
        self.cell(Role::Weight, row).unwrap_or(1.0)
    }

    /// The role of the column that gives each row's trials or exposure, if one does.
    pub fn size_role(&self) -> Option<Role> {
        [Role::Trials, Role::Exposure]
            .into_iter()
            .find(|role| self.roles.contains(role))
    }

    /// The row's trials or exposure.
    pub fn size(&self, row: usize) -> f64 {
        self.size_role()
            .and_then(|role| self.cell(role, row))
            .unwrap_or(1.0)
    }

    /// The row's noise in units of σ, if a column gives it.
    pub fn sigma(&self, row: usize) -> Option<f64> {
        let from_precision = || Some(self.cell(Role::Precision, row)?.sqrt().recip());
        self.cell(Role::Sigma, row).or_else(from_precision)
    }

    pub fn select(&self, rows: impl Iterator<Item = usize> + Clone) -> Self {
        let columns = self
            .columns
            .iter()
            .map(|column| rows.clone().map(|row| column[row]).collect())
            .collect();
        Self {
            roles: self.roles.clone(),
            columns,
            categories: self.categories.clone(),
            places: rows
                .filter_map(|row| self.places.get(row).copied())
                .collect(),
        }
    }

    /// `other` has the same roles.
    pub fn append(&mut self, other: &Self) {
        for (own, more) in self.columns.iter_mut().zip(&other.columns) {
            own.extend_from_slice(more);
        }
        self.places.extend_from_slice(&other.places);
    }

    /// With these cells for `role`, in place of any that it has.
    pub fn with_column(mut self, role: Role, cells: Vec<f64>) -> Self {
        self = self.without_column(role);
        self.roles.push(role);
        self.columns.push(cells);
        self
    }

    pub fn without_column(mut self, role: Role) -> Self {
        if let Some(position) = self.roles.iter().position(|&own| own == role) {
            self.roles.remove(position);
            self.columns.remove(position);
        }
        self
    }

    pub fn first(&self, count: usize) -> Self {
        self.select(0..count.min(self.len()))
    }

    /// The stops of a slider over these rows: each of the first few, then ever longer strides.
    pub fn row_counts(&self) -> Vec<usize> {
        const STOPS: usize = 20;
        let rows = self.len();
        let geometric =
            |stop: usize| (rows as f64).powf(stop as f64 / STOPS as f64).round() as usize;
        (0..=STOPS.min(rows))
            .map(|stop| {
                if stop == 0 || rows <= STOPS {
                    stop
                } else {
                    geometric(stop).max(stop)
                }
            })
            .collect()
    }

    /// At most `count` rows, evenly spread.
    pub fn thinned(&self, count: usize) -> Self {
        let count = count.min(self.len());
        self.select((0..count).map(|index| index * self.len() / count))
    }

    /// Each different row once, weighted by all its copies.
    pub fn distinct(&self) -> Self {
        let others: Vec<_> = (0..self.roles.len())
            .filter(|&position| self.roles[position] != Role::Weight)
            .collect();
        let mut copies = BTreeMap::<Vec<u64>, f64>::new();
        for row in 0..self.len() {
            *copies
                .entry(
                    others
                        .iter()
                        .map(|&position| self.columns[position][row].to_bits())
                        .collect(),
                )
                .or_default() += self.weight(row);
        }
        let columns = (0..others.len()).map(|index| {
            copies
                .keys()
                .map(|cells| f64::from_bits(cells[index]))
                .collect()
        });
        Self {
            roles: others
                .iter()
                .map(|&position| self.roles[position])
                .chain([Role::Weight])
                .collect(),
            columns: columns
                .chain([copies.values().copied().collect()])
                .collect(),
            categories: self.categories.clone(),
            places: Vec::new(),
        }
    }

    /// The rows of each of `groups` groups. Without a group column, all are in the first.
    pub fn membership(&self, groups: usize) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); groups];
        (0..self.len())
            .for_each(|row| members[self.cell(Role::Group, row).unwrap_or(0.0) as usize].push(row));
        members
    }
}

/// The rows that were kept of one group.
#[derive(Default)]
pub struct Sample {
    pub rows: Rows,
    /// Of the other rows, those that lie farthest from the rest.
    pub extremes: Rows,
    /// Those among the first rows of the tables, which unlike a sample are neighbours.
    pub opening: Rows,
    /// The unused column of dates or years that the `opening` is in the order of, if there is one.
    pub unused_time: Option<String>,
    /// How many rows the statistics hold.
    pub total: u64,
    /// How many groups there are, this one included.
    pub groups: usize,
    /// This group's position among those.
    pub place: usize,
    /// Whether they are all that the statistics hold.
    pub is_whole: bool,
    /// Whether they were drawn from all of those, as they are unless a fit was resumed.
    pub is_representative: bool,
}

/// A uniform sample of a stream of rows, by Li's algorithm L (1994), which skips most of them.
pub struct Reservoir {
    kept: Rows,
    capacity: usize,
    seen: u64,
    next: u64,
    threshold: f64,
    rng: StdRng,
}

impl Reservoir {
    pub fn new(roles: Vec<Role>, capacity: usize, seed: u64) -> Self {
        let rng = StdRng::seed_from_u64(seed);
        Self {
            kept: Rows::new(roles),
            capacity,
            seen: 0,
            next: 0,
            threshold: 1.0,
            rng,
        }
    }

    pub fn offer(&mut self, rows: &Rows) {
        let start = self.seen;
        self.seen += rows.len() as u64;
        self.kept.categories.clone_from(&rows.categories);
        while self.next < self.seen {
            let row = (self.next - start) as usize;
            let values = rows.columns.iter().map(|column| column[row]);
            if self.kept.places.len() < self.capacity {
                self.kept
                    .columns
                    .iter_mut()
                    .zip(values)
                    .for_each(|(column, value)| column.push(value));
                self.kept.places.push(rows.places[row]);
            } else {
                let slot = self.rng.random_range(0..self.capacity);
                self.kept
                    .columns
                    .iter_mut()
                    .zip(values)
                    .for_each(|(column, value)| column[slot] = value);
                self.kept.places[slot] = rows.places[row];
            }
            self.next = self.next.saturating_add(self.skip()).saturating_add(1);
        }
    }

    fn skip(&mut self) -> u64 {
        if self.kept.places.len() < self.capacity {
            return 0;
        }
        let mut ln_uniform = || (1.0 - self.rng.random::<f64>()).ln();
        self.threshold *= (ln_uniform() / self.capacity as f64).exp();
        (ln_uniform() / (-self.threshold).ln_1p()) as u64
    }

    /// The sample, in the stream's order.
    pub fn into_rows(self) -> Rows {
        let mut order = Vec::from_iter(0..self.kept.places.len());
        order.sort_by_key(|&slot| self.kept.places[slot]);
        self.kept.select(order.into_iter())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(total: usize, block: usize) -> Vec<f64> {
        let mut reservoir = Reservoir::new(vec![Role::Y], 1000, 7);
        for chunk in Vec::from_iter((0..total).map(|row| row as f64)).chunks(block) {
            reservoir.offer(&Rows {
                roles: vec![Role::Y],
                columns: vec![chunk.to_vec()],
                places: chunk.iter().map(|&row| Place::new(0, row as u64)).collect(),
                categories: Arc::default(),
            });
        }
        reservoir.into_rows().columns.remove(0)
    }

    #[test]
    fn a_small_table_is_kept_whole_and_in_order() {
        assert_eq!(sample(1000, 64), Vec::from_iter((0..1000).map(f64::from)));
    }

    #[test]
    fn a_large_table_is_sampled_evenly_whatever_its_blocks() {
        let kept = sample(200_000, 4096);
        assert_eq!(kept, sample(200_000, 77));
        // The Kolmogorov–Smirnov distance from uniform is below its 1% point, 1.63/√n.
        let distance = kept
            .iter()
            .enumerate()
            .map(|(rank, row)| (row / 200_000.0 - rank as f64 / 1000.0).abs())
            .fold(0.0, f64::max);
        assert!(
            kept.len() == 1000 && distance < 1.63 / 1000f64.sqrt(),
            "{distance}"
        );
    }
}
