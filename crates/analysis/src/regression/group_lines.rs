//! What the figures of a mixed model show of single groups.

use std::collections::BTreeMap;

use conjugate_blr::ndarray::Array2;
use conjugate_world::Result;

use super::fit::RegressionFit;

use crate::extremes::{evenly_spread, span};
use crate::forest::are_studies;
use crate::rows::{Role, Rows};

/// So many groups are drawn, from the lowest to the highest.
const SHOWN: usize = 6;
const POINTS: usize = 25;

/// Heights are in the response's own units.
pub struct GroupLines {
    pub factor: String,
    /// The position of the input that the lines run along.
    pub input: usize,
    /// Whether a group's own line has its own slope, and not only its own height.
    pub has_slopes: bool,
    /// How many groups the factor has.
    pub all: usize,
    pub groups: Vec<GroupLine>,
}

type Points = Vec<(f64, f64)>;

pub struct GroupLine {
    pub label: String,
    /// Each row's residual, added to the pooled line.
    pub data: Points,
    /// By least squares on the group's rows alone, if those determine it.
    pub own: Option<Points>,
    pub pooled: Points,
    /// Of a typical group with the same other inputs.
    pub population: Points,
}

impl RegressionFit {
    /// `None` unless this is a mixed model with a numeric input that varies within its groups.
    pub fn group_lines(&self) -> Result<Option<GroupLines>> {
        let Some(multilevel) = self.candidates.multilevel.as_deref() else {
            return Ok(None);
        };
        // The term with slopes says most, and otherwise the innermost one.
        let terms = multilevel.grouping.stated().iter().enumerate();
        let Some((index, term)) = terms.max_by_key(|(_, term)| !term.slopes().is_empty()) else {
            return Ok(None);
        };
        let (rows, summary) = (&self.sample, multilevel.posterior.summary());
        let mut members = BTreeMap::<usize, Vec<usize>>::new();
        for row in 0..rows.len() {
            let group = summary.group_index(
                index,
                &multilevel.grouping.label(index, &rows.clusters(row)),
            );
            group
                .into_iter()
                .for_each(|group| members.entry(group).or_default().push(row));
        }
        let columns = Vec::from_iter(rows.all(Role::X));
        let varies = |input: usize, own: &[usize]| {
            own.iter()
                .any(|&row| columns[input][row] != columns[input][own[0]])
        };
        let mut candidates = term
            .slopes()
            .iter()
            .flat_map(|slope| slope.variables())
            .chain(0..self.inputs.len());
        let Some(input) = candidates.find(|&input| {
            !self.inputs[input].is_factor() && members.values().any(|own| varies(input, own))
        }) else {
            return Ok(None);
        };

        let centres = multilevel.centres()?;
        let mut ranked = Vec::from_iter(members.iter().filter(|(_, own)| varies(input, own)));
        let key = |group: usize| centres[index][(group, centres[index].ncols() - 1)];
        ranked.sort_by(|a, b| key(*a.0).total_cmp(&key(*b.0)));
        let chosen = evenly_spread(&ranked, SHOWN).into_iter();

        let unpooled = multilevel.posterior.unpooled_effects(index)?;
        let line = |(&group, own): (&usize, &Vec<usize>)| {
            let members = rows.select(own.iter().copied());
            let xs = Vec::from_iter(own.iter().map(|&row| columns[input][row]));

            let along = self.inputs[input].spread(span(&xs), POINTS);
            let line_with = |effects: &[_]| self.line(&members, input, &along, effects);
            let with_effects = |values: &[f64]| {
                let mut effects = centres.clone();
                effects[index]
                    .row_mut(group)
                    .iter_mut()
                    .zip(values)
                    .for_each(|(effect, value)| *effect = *value);
                effects
            };
            let none = Vec::from_iter(centres.iter().map(|effects| effects * 0.0));
            let residuals = members.columns[0]
                .iter()
                .zip(self.fitted_under(&members, &centres)?)
                .map(|(y, fitted)| y - fitted);
            let at_rows = self.line(&members, input, &xs, &centres)?;
            let data = at_rows
                .into_iter()
                .zip(residuals)
                .map(|((x, height), residual)| (x, height + residual));
            let undone = |points: Points| {
                Vec::from_iter(points.into_iter().map(|(x, y)| (x, self.curve.undo(y))))
            };
            Ok(GroupLine {
                label: summary.labels(index)?[group].clone(),
                data: undone(data.collect()),
                own: unpooled[group]
                    .as_ref()
                    .map(|own| line_with(&with_effects(own)))
                    .transpose()?
                    .map(undone),
                pooled: undone(line_with(&centres)?),
                population: undone(line_with(&none)?),
            })
        };
        Ok(Some(GroupLines {
            factor: term.name().to_owned(),
            input,
            has_slopes: !term.slopes().is_empty(),
            all: summary.labels(index)?.len(),
            groups: chosen.map(line).collect::<Result<_>>()?,
        }))
    }

    /// The mean at each of `xs`, under these `effects`, of a row that is otherwise the first of `members`.
    fn line(
        &self,

        members: &Rows,
        input: usize,
        xs: &[f64],
        effects: &[Array2<f64>],
    ) -> Result<Points> {
        let mut rows = members.select(std::iter::repeat_n(0, xs.len()));
        let position = rows.positions(&[Role::X])[input];
        rows.columns[position] = xs.to_vec();
        let heights = self.fitted_under(&rows, effects)?;
        Ok(xs.iter().copied().zip(heights).collect())
    }

    /// If each row is a study with an effect of its own: its name, and the centre of its true value.
    pub(crate) fn studies(&self) -> Result<Vec<(String, f64)>> {
        let (rows, multilevel) = (&self.sample, self.candidates.multilevel.as_deref());
        let Some(posterior) = multilevel
            .map(|own| &own.posterior)
            .filter(|_| are_studies(rows, self.is_whole))
        else {
            return Ok(Vec::new());
        };
        // Groups are numbered in order of appearance, so where each has one row they are in the rows' order.
        let (summary, last) = (posterior.summary(), posterior.summary().terms().len() - 1);
        let names = summary.labels(last)?;
        if names.len() != rows.len() {
            return Ok(Vec::new());
        }
        let mut values = self.fitted(rows)?;
        if multilevel.is_some_and(|own| own.grouping.has_row_term) {
            values
                .iter_mut()
                .zip(posterior.effects(last)?.means)
                .for_each(|(value, effect)| *value += effect);
        }
        Ok(names.iter().cloned().zip(values).collect())
    }
}
