//! The levels, range and mean of one of a formula's variables, over the rows read so far.

use std::collections::HashMap;

use conjugate_formula::{Level, dictionary_order};
use conjugate_table::Kind;
use conjugate_world::date;
use serde::{Deserialize, Serialize};

pub const MOST_LEVELS: usize = 500;

pub fn identifier(column: &str) -> String {
    format!(
        "`{column}` has more than {MOST_LEVELS} labels, so it is likely an identifier and not a factor; leave it out"
    )
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VariableSummary {
    /// A factor's labels or numbers, each with the weight of its rows.
    pub levels: Vec<(String, f64)>,
    pub span: Option<(f64, f64)>,
    pub weight: f64,
    pub mean: f64,
    pub last: f64,
}

impl VariableSummary {
    /// Of one block. A factor has a `name` for each of its values.
    pub fn of(
        values: &[f64],
        weights: Option<&[f64]>,
        name: Option<impl Fn(f64) -> String>,
    ) -> Self {
        let weights = (0..).map(|row| weights.map_or(1.0, |weights| weights[row]));
        let rows = values.iter().copied().zip(weights);
        let mut seen = Self {
            last: values.last().copied().unwrap_or_default(),
            ..Self::default()
        };
        if let Some(name) = name {
            let mut sorted = Vec::<(f64, f64)>::new();
            for (value, weight) in rows.map(|(value, weight)| (value + 0.0, weight)) {
                match sorted.binary_search_by(|(own, _)| own.total_cmp(&value)) {
                    Ok(place) => sorted[place].1 += weight,
                    Err(_) if sorted.len() > MOST_LEVELS => break,
                    Err(place) => sorted.insert(place, (value, weight)),
                }
            }
            seen.levels = sorted
                .into_iter()
                .map(|(value, weight)| (name(value), weight))
                .collect();
            return seen;
        }
        let used = rows.filter(|(_, weight)| *weight > 0.0);
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for (value, weight) in used.clone() {
            (low, high, seen.weight) = (low.min(value), high.max(value), seen.weight + weight);
        }
        let share = seen.weight.recip();
        seen.mean = used.map(|(value, weight)| weight * share * value).sum();
        seen.span = (low <= high).then_some((low, high));
        seen
    }

    /// New levels go last, so that the old ones keep their places.
    pub fn merge(&mut self, later: &Self) {
        for (name, weight) in &later.levels {
            match self.levels.iter_mut().find(|(own, _)| own == name) {
                Some((_, own)) => *own += weight,
                None => self.levels.push((name.clone(), *weight)),
            }
        }
        if let Some((low, high)) = later.span {
            let (own_low, own_high) = self.span.unwrap_or((low, high));
            self.span = Some((own_low.min(low), own_high.max(high)));
            self.weight += later.weight;
            let share = later.weight / self.weight;
            self.mean = (1.0 - share) * self.mean + share * later.mean;
        }
        self.last = later.last;
    }

    /// In order of appearance. A label has the value that `codes` gives it.
    pub fn levels(&self, kind: Kind, codes: &HashMap<&str, usize>) -> Vec<Level> {
        let level = |(name, _): &(String, f64)| {
            let value = match kind {
                Kind::Label => codes.get(name.as_str()).map(|&code| code as f64),
                Kind::Date => date::parse(name),
                _ => name.parse().ok(),
            };
            Level::new(value.unwrap_or(f64::NAN), name)
        };
        self.levels.iter().map(level).collect()
    }

    /// In sorted order. A label's value is its position.
    pub fn sorted_levels(&self, kind: Kind, by_bytes: bool, declared: &[String]) -> Vec<Level> {
        let places = HashMap::<_, _>::from_iter(declared.iter().zip(0..));
        let place = |level: &Level| places.get(&level.name).copied().unwrap_or(usize::MAX);
        let order = if by_bytes { str::cmp } else { dictionary_order };
        let mut levels = self.levels(kind, &HashMap::new());
        levels.sort_by(|a, b| {
            a.value
                .total_cmp(&b.value)
                .then_with(|| place(a).cmp(&place(b)))
                .then_with(|| order(&a.name, &b.name))
        });
        if kind == Kind::Label {
            (levels.iter_mut().zip(0..))
                .for_each(|(level, position)| level.value = f64::from(position));
        }
        levels
    }
}
