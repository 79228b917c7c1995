//! A mixed summary's serialized form.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::summary::MixedSummary;
use super::term::RandomTerm;
use crate::error::Result;
use crate::format::{Format, damaged};
use crate::summary::Summary;
use crate::triangle::Triangle;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    format: Format,
    ungrouped: Summary,
    terms: Vec<RandomTerm>,
    /// For each term, each group's label and size.
    groups: Vec<Vec<(String, f64)>>,
    /// Each cell's group in each term, one cell after another.
    cell_groups: Vec<usize>,
    cell_rows: Vec<f64>,
    within: Vec<Vec<f64>>,
}

impl Serialize for MixedSummary {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let groups = self.factors.iter().map(|factor| {
            let labels = factor.labels.iter().cloned();
            labels.zip(factor.weights.iter().copied()).collect()
        });
        let saved = Saved {
            format: Format,
            ungrouped: self.pooled.clone(),
            terms: self.terms.clone(),
            groups: groups.collect(),
            cell_groups: self.cell_groups.clone(),
            cell_rows: self.cell_rows.clone(),
            within: self.within.to_rows(),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for MixedSummary {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        restore(Saved::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

fn restore(saved: Saved) -> Result<MixedSummary> {
    let require = |holds: bool, field| holds.then_some(()).ok_or_else(|| damaged(field));
    let mut summary = MixedSummary::empty(saved.ungrouped, saved.terms)?;
    let (terms, columns, width) = (summary.terms.len(), summary.columns(), summary.width());
    let within = Triangle::from_rows(&saved.within, summary.within.size());
    summary.within = within.ok_or_else(|| damaged("within"))?;

    require(saved.groups.len() == terms, "groups")?;
    let weight = summary.pooled.weight();
    for (factor, groups) in summary.factors.iter_mut().zip(&saved.groups) {
        for (index, (label, size)) in groups.iter().enumerate() {
            require(*size > 0.0 && factor.count(label, *size) == index, "groups")?;
        }
        let total: f64 = factor.weights.iter().sum();
        require((total - weight).abs() <= 1e-6 * weight, "groups")?;
    }

    let cells = saved.cell_groups.len() / terms;
    require(saved.cell_groups.len() == cells * terms, "cell_groups")?;
    let length = cells.checked_mul(columns * width);
    require(length == Some(saved.cell_rows.len()), "cell_rows")?;
    let mut is_used = Vec::from_iter(saved.groups.iter().map(|all| vec![false; all.len()]));
    for (index, groups) in saved.cell_groups.chunks(terms).enumerate() {
        for (is_used, &group) in is_used.iter_mut().zip(groups) {
            *is_used
                .get_mut(group)
                .ok_or_else(|| damaged("cell_groups"))? = true;
        }
        let is_in_order = terms > 1 || groups[0] == index;
        require(is_in_order && summary.cell(groups)? == index, "cell_groups")?;
    }
    require(is_used.iter().flatten().all(|&used| used), "cell_groups")?;

    for (index, row) in saved.cell_rows.chunks(width).enumerate() {
        let (before, from_diagonal) = row.split_at(index % columns);
        let is_triangular = before.iter().all(|&value| value == 0.0) && from_diagonal[0] >= 0.0;
        require(
            is_triangular && row.iter().all(|v| v.is_finite()),
            "cell_rows",
        )?;
    }
    summary.cell_rows = saved.cell_rows;
    Ok(summary)
}
