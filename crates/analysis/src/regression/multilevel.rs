//! The posterior of a mixed model.

use conjugate_blr::ndarray::Array2;
use conjugate_blr::{
    Average, ErrorKind, Membership, MixedDraw, MixedPosterior, MixedPrior, MixedSummary,
};
use conjugate_spec::Field;
use conjugate_world::{Error, Result};
use rand::Rng;

use super::grouping::Grouping;
use super::linear::{self, Linear};
use super::posterior::{CurvePosterior, boxed, failure};
use super::problem::Regression;
use crate::posterior::{Answer, Distribution, NewRow, Posterior, unsupported};
use crate::results::{KnownGroup, Spread};
use crate::rows::{Role, Rows};

/// Its parameters are the weights, then σ unless that is known, and then the spreads.
pub struct Multilevel {
    pub posterior: MixedPosterior,
    pub grouping: Grouping,
    pub spreads: Vec<Spread>,
    /// Whether a column gives each row's error, which a new row then lacks.
    has_row_sigmas: bool,
    /// The sd of extra noise at its median, in units of σ.
    extra: Option<f64>,
    sketch: Linear,
}

impl Multilevel {
    pub fn new(
        model: &Regression<'_>,
        grouping: &Grouping,
        summary: &MixedSummary,
        prior: &MixedPrior,
    ) -> Result<Self> {
        let assumptions = &model.assumptions;
        let posterior = summary.posterior(prior);
        let posterior = posterior.map_err(|error| match error.kind() {
            ErrorKind::Improper if error.message().contains("spread") && model.plan.statements().is_empty() => {
                let unit = if assumptions.sigma.is_some() { "in the response's units" } else { "as a multiple of σ" };
                Error::data(format!(
                    "{error}. {} spread=SCALE is such a prior, where SCALE is a plausible sd between groups, {unit}",
                    model.plan.name(Field::Prior)
                ))
            }
            _ => error.into(),
        })?;
        let extra = grouping
            .has_row_term
            .then(|| posterior.sd(grouping.stated().len(), 0));
        Ok(Self {
            extra: extra
                .transpose()?
                .map(|sd| sd.median() / assumptions.sigma.unwrap_or(1.0)),
            sketch: posterior.fixed().thinned(linear::PARTS_DRAWN).into(),
            spreads: grouping.spreads(),
            grouping: grouping.clone(),
            has_row_sigmas: assumptions.has_row_sigmas,
            posterior,
        })
    }

    fn learns_sigma(&self) -> bool {
        let fixed = self.posterior.fixed();
        fixed.learned_sigma().is_some() || fixed.sigma().is_some()
    }

    /// A row's noise in units of σ: its `own`, and any extra.
    pub fn row_sigma(&self, own: Option<f64>) -> Option<f64> {
        self.extra
            .map(|extra| own.unwrap_or(1.0).hypot(extra))
            .or(own)
    }

    /// For each stated term, the group that these labels name, if it was fitted.
    fn groups_of(&self, labels: &[Option<String>]) -> Vec<Option<usize>> {
        let clusters = Vec::from_iter(
            labels
                .iter()
                .map(|label| label.as_deref().unwrap_or_default()),
        );
        let group = |term: usize| {
            let is_named = |&factor: &usize| labels.get(factor).is_some_and(Option::is_some);
            let label = self.grouping.stated()[term]
                .factors()
                .iter()
                .all(is_named)
                .then(|| self.grouping.label(term, &clusters))?;
            self.posterior.summary().group_index(term, &label)
        };
        (0..self.grouping.stated().len()).map(group).collect()
    }

    /// The same by name, once for each factor.
    pub fn known_groups(&self, labels: &[Option<String>]) -> Vec<KnownGroup> {
        let summary = self.posterior.summary();
        let known = |(term, group): (usize, Option<usize>)| KnownGroup {
            factor: summary.terms()[term].factor().to_owned(),
            label: group.and_then(|group| Some(summary.labels(term).ok()?[group].clone())),
        };
        let mut groups = Vec::from_iter(self.groups_of(labels).into_iter().enumerate().map(known));
        groups.dedup();
        groups
    }

    /// Every group's effects at their centres, for each stated term.
    pub fn centres(&self) -> Result<Vec<Array2<f64>>> {
        let of = |term| Ok(self.posterior.effects(term)?.means.to_owned());
        (0..self.grouping.stated().len()).map(of).collect()
    }

    /// What the groups of each of `rows` add to its mean, if the stated terms have these `effects`.
    pub fn offsets(&self, rows: &Rows, effects: &[Array2<f64>]) -> Result<Vec<f64>> {
        let (inputs, mut offsets) = (Vec::from_iter(rows.all(Role::X)), vec![0.0; rows.len()]);
        for (index, term) in self.grouping.stated().iter().enumerate() {
            let slopes = self.grouping.slopes(index, &inputs, rows.len())?;
            for (row, offset) in offsets.iter_mut().enumerate() {
                let label = self.grouping.label(index, &rows.clusters(row));
                let group = self.posterior.summary().group_index(index, &label);
                let values = term
                    .has_intercept()
                    .then_some(&1.0)
                    .into_iter()
                    .chain(slopes.row(row));
                let own = group
                    .into_iter()
                    .flat_map(|group| effects[index].row(group));
                *offset += values
                    .zip(own)
                    .map(|(value, effect)| value * effect)
                    .sum::<f64>();
            }
        }
        Ok(offsets)
    }

    /// Calls `ask` with a row's place in each term. Where its group is not known, it is `otherwise`.
    fn within(
        &self,
        row: NewRow<'_>,
        otherwise: Membership<'_>,
        ask: impl FnOnce(&[Membership<'_>]) -> Answer<Distribution>,
    ) -> Answer<Distribution> {
        let inputs = Vec::from_iter(row.variables.iter().map(std::slice::from_ref));
        let slopes = |term| {
            let values = self.grouping.slopes(term, &inputs, 1);
            Ok(Vec::from_iter(
                values.map_err(|error| unsupported(&error.to_string()))?,
            ))
        };
        let slopes = (0..self.grouping.stated().len())
            .map(slopes)
            .collect::<Answer<Vec<_>>>()?;
        let groups = self.groups_of(row.clusters).into_iter();
        let stated = groups.zip(&slopes).map(|(group, slopes)| {
            group
                .map_or(otherwise, Membership::known)
                .with_slopes(slopes)
        });
        ask(&Vec::from_iter(
            stated.chain(self.grouping.has_row_term.then_some(otherwise)),
        ))
    }

    /// The true mean of a new row, in a new group of each term in which it names none.
    pub fn true_value(&self, row: NewRow<'_>) -> Answer<Distribution> {
        self.within(row, Membership::new_group(), |groups| {
            boxed(self.posterior.curve(row.inputs, groups))
        })
    }

    fn parameters_of(&self, draw: &MixedDraw, learns_sigma: bool) -> Vec<f64> {
        let spreads = self.spreads.iter().map(|spread| {
            let covariance = &draw.covariances[spread.term];
            let sd = |column: usize| covariance[(column, column)].sqrt();
            match &spread.with {
                None => sd(spread.of.column),
                Some(other) => {
                    covariance[(spread.of.column, other.column)]
                        / sd(spread.of.column)
                        / sd(other.column)
                }
            }
        });
        draw.weights
            .iter()
            .copied()
            .chain(learns_sigma.then_some(draw.sigma))
            .chain(spreads)
            .collect()
    }
}

impl Posterior for Multilevel {
    fn marginal(&self, index: usize) -> Answer<Distribution> {
        let fixed = self.posterior.fixed();
        let Some(index) = index.checked_sub(fixed.basis().features()) else {
            return linear::weight(fixed, index);
        };
        let missing = || unsupported("there is no such parameter");
        let Some(index) = index.checked_sub(usize::from(self.learns_sigma())) else {
            return self.posterior.sigma().map_err(failure)?.ok_or_else(missing);
        };
        let Spread { term, of, with, .. } = self.spreads.get(index).ok_or_else(missing)?;
        match with {
            None => self.posterior.sd(*term, of.column).map_err(failure),
            Some(other) => boxed(self.posterior.correlation(*term, other.column, of.column)),
        }
    }

    fn combination(&self, coefficients: &[f64]) -> Answer<Distribution> {
        let fixed = self.posterior.fixed();
        let (of_weights, of_others) = coefficients.split_at(fixed.basis().features());
        match of_others.iter().all(|&coefficient| coefficient == 0.0) {
            true => fixed.distribution_of(of_weights).map_err(failure),
            false => Err(unsupported("this combination has no closed form")),
        }
    }

    fn predictives(&self, row: NewRow<'_>) -> Answer<Vec<Distribution>> {
        let typical = || self.posterior.summary().ungrouped().typical_row_sigma();
        let predictive = match row.sigma.or_else(|| (!self.has_row_sigmas).then(typical)) {
            Some(sigma) => self.within(row, Membership::new_group(), |groups| {
                boxed(self.posterior.predictive(row.inputs, groups, sigma))
            }),
            None => self.true_value(row),
        };
        Ok(vec![predictive?])
    }

    fn draws(&self, count: usize, rng: &mut dyn Rng) -> Answer<Vec<Vec<f64>>> {
        let learns_sigma = self.learns_sigma();
        let draw = |_| {
            Ok(self.parameters_of(
                &self.posterior.sample_parameters(rng).map_err(failure)?,
                learns_sigma,
            ))
        };
        (0..count).map(draw).collect()
    }

    fn ln_evidence(&self) -> Answer<Option<f64>> {
        Ok(self.posterior.ln_evidence())
    }
}

impl CurvePosterior for Multilevel {
    fn curve(&self, point: &[f64]) -> Answer<Distribution> {
        boxed(self.posterior.fixed().curve(point))
    }

    fn curve_for(&self, row: NewRow<'_>) -> Answer<Distribution> {
        self.within(row, Membership::typical(), |groups| {
            boxed(self.posterior.curve(row.inputs, groups))
        })
    }

    fn difference(&self, to: &[f64], from: &[f64]) -> Answer<Distribution> {
        linear::difference(self.posterior.fixed(), to, from)
    }

    fn parts(&self) -> Option<&Average> {
        Some(self.posterior.fixed())
    }

    fn sketch(&self) -> Option<&dyn CurvePosterior> {
        Some(&self.sketch)
    }
}
