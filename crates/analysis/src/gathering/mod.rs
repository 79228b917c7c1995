//! Checks a model against the columns that it does not use, which may tell how its rows were gathered.
//!
//! Rows that share a subject or a batch are not independent, and a column that goes with an input can
//! reverse that input's effect. These checks see all the groups at once, since paired rows lie in several.

mod families;
mod labels;
mod remedies;

use conjugate_blr::{Strata, Within};
use conjugate_spec::values::NoiseKind;
use conjugate_table::Naming;

use self::labels::Labels;
use self::remedies::Remedies;
use crate::checks::finding::{ALARM, GROWTH_ALARM, REPAIR_BUDGET, SERIAL_ALARM};
use crate::fit::Fit;
use crate::pass::Group;
use crate::picture::LinearPicture;
use crate::plan::Plan;
use crate::regression::linearized;
use crate::results::{Check, CheckOutcome, CheckReport, Fault, Quantity, Rank, Results, Warning};
use crate::rows::{Role, Rows};
use crate::setup::Setup;
use crate::watched::WatchedRows;

/// With more groups than this, each has too few rows to be searched.
const MOST_GROUPS: usize = 12;

/// Adds what the checks find to the `results` of these `fits`.
pub fn check(
    plan: &Plan<'_>,
    setup: &Setup,
    groups: &[Group],
    watched: &WatchedRows,
    fits: &[Fit],
    results: &mut Results,
) {
    let has_other_noise = matches!(
        plan.spec.assumptions.noise,
        Some(NoiseKind::Ar1 | NoiseKind::Heavy)
    );
    if watched.columns.is_empty()
        || has_other_noise
        || fits.len() != groups.len()
        || groups.len() > MOST_GROUPS
        || setup.rows_are_groups
    {
        return;
    }
    let is_informative = |row: &usize| watched.rows.weight(*row) * watched.rows.size(*row) > 0.0;
    let sets = match fits[0] {
        Fit::Hypotheses => return,
        Fit::Family(_) => vec![(None, Vec::from_iter(0..watched.rows.len()))],
        Fit::Regression(_) => watched
            .rows
            .membership(groups.len())
            .into_iter()
            .enumerate()
            .map(|(group, own)| (Some(group), own))
            .collect(),
    };
    let share = (sets.len() as f64).recip();
    for (group, mut members) in sets {
        members.retain(is_informative);
        let rows = watched.rows.select(members.iter().copied());
        let columns = watched.columns.iter().zip(&watched.cells);
        let columns = Vec::from_iter(columns.filter_map(|(column, cells)| {
            Labels::of(column, members.iter().map(|&row| cells[row]), &rows)
        }));
        let fit = &fits[group.unwrap_or(0)];
        let picture = match fit {
            _ if columns.is_empty() => None,
            Fit::Hypotheses => None,
            Fit::Family(_) => families::picture(plan, groups, &rows),
            Fit::Regression(fit) => linearized::picture(fit, rows.clone()),
        };
        let Some(picture) = picture else { continue };
        let search = Search {
            remedies: Remedies {
                plan,
                setup,
                groups,
                fit,
            },
            picture: &picture,
            rows: &rows,
            share,
        };
        for (check, finding) in search.run(&columns).unwrap_or_default() {
            record(
                results,
                group.and_then(|group| groups[group].name.as_ref()),
                check,
                finding,
            );
        }
    }
}

struct Search<'a> {
    remedies: Remedies<'a>,
    picture: &'a LinearPicture,
    rows: &'a Rows,
    /// These rows' share of each check's level.
    share: f64,
}

type Tested<'a> = (&'a Labels, Within<'a>);

impl Search<'_> {
    /// Each check that could be made, with its warning if it failed.
    fn run(&self, columns: &[Labels]) -> Option<Vec<(Check, Option<Warning>)>> {
        let (picture, weights) = (
            self.picture,
            (0..self.rows.len()).map(|row| self.rows.weight(row)),
        );
        let precisions = Vec::from_iter(
            picture
                .precisions
                .iter()
                .zip(weights.clone())
                .map(|(own, weight)| own * weight),
        );
        let strata = Strata::new(
            picture.features.view(),
            &picture.y,
            &precisions,
            weights.sum(),
        )
        .ok()?;
        let tested = Vec::from_iter(
            columns
                .iter()
                .filter_map(|labels| Some((labels, strata.within(&labels.numbers).ok()?))),
        );
        let verdicts = [
            (Check::Confounded, self.confounded(&tested)),
            (Check::Clustered, self.clustered(&tested)),
        ];
        Some(
            verdicts
                .into_iter()
                .filter_map(|(check, verdict)| Some((check, verdict?)))
                .collect(),
        )
    }

    fn confounded(&self, tested: &[Tested<'_>]) -> Option<Option<Warning>> {
        let (picture, rows) = (self.picture, self.rows);
        let tests = Some(tested.len() * picture.effects.len()).filter(|&tests| tests > 0)?;
        // An exposure has no natural unit, so its rows count by their events.
        let units = |row: usize| match rows.size_role() {
            Some(Role::Trials) => rows.size(row),
            Some(_) => rows.columns[0][row],
            None => 1.0,
        };
        let units: f64 = (0..rows.len())
            .map(|row| rows.weight(row) * units(row))
            .sum();
        let reversals = tested.iter().flat_map(|(labels, within)| {
            let reversal = move |(feature, name): &(usize, String)| {
                Some((
                    within.check_reversal(*feature, units, picture.least_variance)?,
                    *labels,
                    name.clone(),
                ))
            };
            picture.effects.iter().filter_map(reversal)
        });
        let clearest = reversals
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(p_value, labels, name)| (p_value * tests as f64, labels, name));
        Some(
            clearest
                .filter(|(p_value, ..)| *p_value < self.share * ALARM)
                .map(|(p_value, labels, name)| {
                    let topic = if self.remedies.fit.family().is_some() {
                        "confounded-groups"
                    } else {
                        "confounded"
                    };
                    let warning = Warning::new("confounded", topic, Quantity::Probability(p_value))
                        .with("column", Quantity::Group(labels.column.name.clone()))
                        .with("name", Quantity::Group(name));
                    Warning {
                        fault: Some(Fault::Confounded),
                        ..self.remedies.adjusted(&labels.column).added_to(warning)
                    }
                }),
        )
    }

    fn clustered(&self, tested: &[Tested<'_>]) -> Option<Option<Warning>> {
        /// The part of the level that goes to slopes, where there are any.
        const FOR_SLOPES: f64 = 0.25;
        /// Once there are clusters, their slopes are allowed to differ on this much evidence.
        const SLOPE_ALARM: f64 = 0.05;
        /// A huge table would expose clusters that widen no interval by more than a few percent.
        const LEAST_DESIGN_EFFECT: f64 = 1.1;
        let (picture, rows) = (self.picture, self.rows.len() as f64);
        // A few labels are more likely the levels of a factor than a sample from some population.
        let is_sample =
            |labels: &Labels| labels.count >= if labels.naming == Naming::Unit { 3 } else { 5 };
        let found = tested
            .iter()
            .filter(|(labels, _)| is_sample(labels))
            .filter_map(|(labels, within)| {
                let levels = within.check_levels()?;
                let matters =
                    1.0 + (rows / labels.count as f64 - 1.0) * levels.share > LEAST_DESIGN_EFFECT;
                let of_levels = if matters { levels.p_value } else { 1.0 };
                let slopes = picture
                    .slopes
                    .iter()
                    .filter_map(|(feature, name)| Some((within.check_slopes(*feature)?, name)));
                let slopes = Vec::from_iter(slopes);
                let slope = slopes
                    .iter()
                    .min_by(|a, b| a.0.total_cmp(&b.0))
                    .map(|&(p_value, name)| (p_value * slopes.len() as f64, name));
                let p_value = slope.map_or(of_levels, |(own, _)| {
                    (of_levels / (1.0 - FOR_SLOPES)).min(own / FOR_SLOPES)
                });
                Some((
                    p_value,
                    *labels,
                    levels.share,
                    slope
                        .filter(|(own, _)| *own < SLOPE_ALARM)
                        .map(|(_, name)| name),
                ))
            });
        let found = Vec::from_iter(found);
        let &(p_value, labels, share, slope) = found.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        let p_value = p_value * found.len() as f64;
        let has_known_noise = picture.least_variance > 0.0;
        let others = match self.remedies.fit.regression() {
            Some(fit) if fit.inputs.len() == 1 => (SERIAL_ALARM + GROWTH_ALARM) / 2.0,
            _ => SERIAL_ALARM / 2.0,
        };
        Some(
            (p_value
                < self.share
                    * if has_known_noise {
                        ALARM
                    } else {
                        REPAIR_BUDGET - others
                    })
            .then(|| {
                let warning = Warning::new("clustered", "clustered", Quantity::Share(share))
                    .with("p", Quantity::Probability(p_value))
                    .with("column", Quantity::Group(labels.column.name.clone()))
                    .with(
                        "differ",
                        Quantity::Text(
                            if slope.is_some() { "slopes" } else { "levels" }.to_owned(),
                        ),
                    );
                let fault = if has_known_noise {
                    Fault::ClusteredCounts
                } else {
                    Fault::Clustered
                };
                Warning {
                    fault: Some(fault),
                    ..self
                        .remedies
                        .with_random_term(&labels.column.name, slope)
                        .added_to(warning)
                }
            }),
        )
    }
}

/// Enters one check of all the rows, or of one `group`'s, and ranks its finding among the others.
fn record(results: &mut Results, group: Option<&String>, check: Check, finding: Option<Warning>) {
    let is_concerned = |own: &Option<String>| group.is_none() || own.as_ref() == group;
    let outcome = if finding.is_some() {
        CheckOutcome::Failed
    } else {
        CheckOutcome::Passed
    };
    let of_groups = results
        .groups
        .iter_mut()
        .filter(|own| is_concerned(&own.name))
        .flat_map(|own| &mut own.inference);
    for inference in results.inference.iter_mut().chain(of_groups) {
        inference.checks.push(CheckReport {
            code: check,
            outcome,
        });
    }
    let Some(mut finding) = finding else { return };
    let is_rival = |other: &Warning| other.fault.is_some() && is_concerned(&other.group);
    let is_cause = !results
        .warnings
        .iter()
        .any(|other| is_rival(other) && other.fault < finding.fault);
    (finding.rank, finding.group) = (
        if is_cause { Rank::Cause } else { Rank::Symptom },
        group.cloned(),
    );
    let first = results
        .warnings
        .iter()
        .position(|other| is_rival(other) && other.fault > finding.fault);
    if is_cause {
        let own = results
            .groups
            .iter_mut()
            .filter(|own| is_concerned(&own.name))
            .flat_map(|own| &mut own.warnings);
        let all = results
            .warnings
            .iter_mut()
            .filter(|other| is_rival(other))
            .chain(own.filter(|other| other.fault.is_some()));
        all.for_each(|other| other.rank = Rank::Symptom);
    }
    results
        .warnings
        .insert(first.unwrap_or(results.warnings.len()), finding);
}
