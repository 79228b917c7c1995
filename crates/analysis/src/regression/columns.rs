//! Settles what a regression reads: its formula, if it has one, and what each input holds.

use std::collections::{BTreeMap, BTreeSet};

use std::sync::Arc;

use conjugate_formula::{Formula, quoted};
use conjugate_spec::Field;
use conjugate_table::{Kind, Profile};
use conjugate_world::{Result, date};

use super::features::stated_ranges;
use super::shorthand;
use super::variable_summary::{MOST_LEVELS, identifier};
use crate::column_kinds::{note_dates, survey};
use crate::plan::{Plan, Table};
use crate::rows::Role;
use crate::setup::{Features, Setup, is_response};

/// Fills in `setup`, with `saved`'s settings wherever the options are silent.
pub fn settle(
    plan: &Plan<'_>,
    setup: &mut Setup,
    saved: Option<&Setup>,
) -> Result<Option<Arc<Formula>>> {
    let is_silent = [Role::Y, Role::X]
        .iter()
        .all(|role| plan.columns(*role).is_empty());
    let stored = saved.and_then(|saved| saved.formula.as_ref());
    let (field, mut formula) = match plan
        .spec
        .columns
        .formula
        .as_ref()
        .or(stored.filter(|_| is_silent))
    {
        Some(text) => {
            let whole = without_dots(plan, parse(plan, text)?, setup, saved)?;
            let formula = match stored.is_some_and(|stored| stored == whole.text()) {
                true => whole,
                false => with_names_settled(plan, &whole)?,
            };
            note_formula_kinds(plan, setup, &formula)?;
            (Field::Formula, formula)
        }
        None if setup.names(Role::X).is_empty() && !plan.spec.is_generalized() => return Ok(None),
        None => {
            let (inputs, y) = (setup.names(Role::X).to_vec(), setup.names(Role::Y));
            // Whatever is wrong with the table is reported when it is read, unless a typed value
            // would be misread before that for want of knowing that its column holds dates.
            let has_values = [Field::PredictAt, Field::Center, Field::Range]
                .iter()
                .any(|&field| plan.spec.has(field));
            let profiles = match survey(plan, &[&inputs, y].concat()) {
                Err(error) if has_values => return Err(error),
                found => found.unwrap_or_default().asked,
            };
            let response = profiles.last().and_then(|profile| profile.as_ref().ok());
            for (name, profile) in inputs.iter().zip(&profiles) {
                let profile = match profile {
                    Ok(profile) => profile,
                    Err(missing) if has_values => {
                        return Err(plan.blame(Field::X, missing).about_data());
                    }
                    Err(_) => continue,
                };
                if response.is_some_and(|response| response.name == profile.name) {
                    return Err(plan.blame(Field::X, is_response(name)));
                }
                note_input(plan, Field::X, setup, name, profile)?;
            }
            // Only a formula can code labels, give each row an effect, take a link, or turn a response back.
            let (y, is_computed) = (
                &setup.names(Role::Y)[0],
                response.is_some_and(|one| one.is_computed),
            );
            let needs_formula = plan.spec.has_extra_noise() || plan.spec.is_generalized();
            if setup.labels.is_empty() && !needs_formula && !is_computed {
                return Ok(None);
            }
            let response = if is_computed { y.clone() } else { quoted(y) };
            let terms = &plan.spec.terms;
            let degree = terms.degree.as_ref().map_or(1, |range| *range.end());
            let text = shorthand::formula(
                &response,
                &inputs,
                &setup.labels,
                degree,
                !terms.no_intercept,
            );
            (
                Field::X,
                Formula::parse(&text).map_err(|error| plan.blame(Field::X, error))?,
            )
        }
    };
    for (variable, name) in formula.inputs().to_vec().iter().enumerate() {
        if setup.labels.contains(name) {
            let taken = formula.take_as_labels(variable);
            taken.map_err(|error| {
                plan.blame_text(
                    field,
                    formula.text(),
                    error.span().filter(|_| field == Field::Formula),
                    error,
                )
            })?;
        }
    }
    // A factor's indicators are an intercept in all but name. Were it not in every subset, a factor
    // would be chosen for standing in for it, and the others would be weighed against their baselines.
    if plan.spec.terms.select && formula.has_main_factor() {
        formula = formula.with_intercept();
    }
    let is_stored = |stored: &&String| {
        let pair = Formula::parse(stored)
            .ok()
            .zip(Formula::parse(formula.text()).ok());
        pair.is_some_and(|(then, now)| then.is_same(&now))
    };
    setup.formula = Some(
        stored
            .filter(is_stored)
            .map_or(formula.text(), String::as_str)
            .to_owned(),
    );
    setup.columns.insert(Role::Y, formula.outputs().to_vec());
    setup.columns.insert(Role::X, formula.inputs().to_vec());
    if !formula.clusters().is_empty() {
        setup
            .columns
            .insert(Role::Cluster, formula.clusters().to_vec());
    }
    let ranges = span_splines(plan, setup, &mut formula, saved)?;
    setup.features = Some(Features {
        intercept: formula.has_intercept(),
        degrees: if formula.terms().is_empty() {
            (0, 0)
        } else {
            (1, 1)
        },
        ranges,
        ..Features::default()
    });
    Ok(Some(Arc::new(formula)))
}

/// The formula with one spelling for each column, since a table's names match in any letter case.
/// Every name must be a column, even one that is only taken out.
fn with_names_settled(plan: &Plan<'_>, formula: &Formula) -> Result<Formula> {
    let (text, mentions) = (formula.text(), formula.mentions());
    let Some(table) = plan.tables.first() else {
        return Ok(formula.clone());
    };
    let names = BTreeSet::from_iter(mentions.iter().map(|(name, _)| name.clone()));
    let names = Vec::from_iter(names);
    let profiles = plan.survey(table, &names)?.asked;
    let profiles = BTreeMap::from_iter(names.iter().zip(&profiles));
    let (mut spellings, mut settled, mut end) = (BTreeMap::new(), String::new(), 0);
    for (name, span) in mentions {
        match profiles[name] {
            Ok(column) if *spellings.entry(&column.name).or_insert(name) != name => {
                settled += &text[end..span.start];
                settled += &quoted(spellings[&column.name]);
                end = span.end;
            }
            // A later part need not have the columns that the first left out.
            Err(missing) if !plan.is_resumed() => {
                return Err(plan
                    .blame_text(Field::Formula, text, Some(span.clone()), missing)
                    .about_data());
            }
            _ => {}
        }
    }
    parse(plan, &(settled + &text[end..]))
}

/// Records what each of a formula's columns holds.
fn note_formula_kinds(plan: &Plan<'_>, setup: &mut Setup, formula: &Formula) -> Result<()> {
    let (inputs, outputs) = (formula.inputs(), formula.outputs());
    let profiles = survey(plan, &[inputs, outputs].concat())?.asked;
    let profiles = profiles.into_iter().collect::<Result<Vec<_>>>()?;
    for (variable, (name, profile)) in inputs.iter().zip(&profiles).enumerate() {
        match formula.is_factor(variable) {
            true => note_factor(plan, setup, name, profile)?,
            false => note_input(plan, Field::Formula, setup, name, profile)?,
        }
    }
    let responses = profiles.get(inputs.len()..).unwrap_or_default();
    let are_dates = Vec::from_iter(responses.iter().map(|profile| profile.kind == Kind::Date));
    let is_length_of_time = formula.response().is_difference_of(&are_dates);
    for (name, profile) in outputs.iter().zip(responses) {
        if profile.kind == Kind::Label && !setup.has_outcomes() {
            let advice = if profile.distinct == 2 && !plan.spec.has_link() {
                "; for a yes or a no, fit `logistic`"
            } else {
                ""
            };
            let cause = format!(
                "the response must be a number, and `{}` holds labels{advice}",
                profile.name
            );
            let mention = formula.mentions().iter().find(|(own, _)| own == name);
            let span = mention.map(|(_, span)| span.clone());
            return Err(plan
                .blame_text(Field::Formula, formula.text(), span, cause)
                .about_data());
        }
        if is_length_of_time {
            note_dates(plan, setup, name, profile)?;
        }
    }
    Ok(())
}

fn note_input(
    plan: &Plan<'_>,
    field: Field,
    setup: &mut Setup,
    name: &str,
    profile: &Profile,
) -> Result<()> {
    note_dates(plan, setup, name, profile)?;
    if profile.kind == Kind::Label {
        note_labels(plan, field, setup, name, profile)?;
        setup.presumed.insert(name.to_owned(), Kind::Word);
    }
    Ok(())
}

/// Inside `factor()` every cell is a label. Numbers and ISO dates keep their kind, for its order.
fn note_factor(plan: &Plan<'_>, setup: &mut Setup, name: &str, profile: &Profile) -> Result<()> {
    let cells = || profile.cells.iter().filter(|cell| !cell.is_empty());
    let starts_with_year = |cell: &String| {
        cell.find(|letter: char| !letter.is_ascii_digit()) == Some(4)
            && cell[4..].starts_with(['-', '/', '.'])
            && date::read(cell).is_some_and(|moment| moment.offset.is_none())
    };
    match profile.kind {
        Kind::Number if !profile.needs_spelling => {
            setup.presumed.insert(name.to_owned(), Kind::Code);
            Ok(())
        }
        Kind::Date if profile.doubt.is_none() && cells().all(starts_with_year) => {
            note_dates(plan, setup, name, profile)
        }
        _ => note_labels(plan, Field::Formula, setup, name, profile),
    }
}

fn note_labels(
    plan: &Plan<'_>,
    field: Field,
    setup: &mut Setup,
    name: &str,
    profile: &Profile,
) -> Result<()> {
    if profile.distinct > MOST_LEVELS {
        return Err(plan.blame(field, identifier(name)).about_data());
    }
    setup.labels.push(name.to_owned());
    Ok(())
}

/// Replaces each `.` by the columns that have no other part in the analysis.
fn without_dots(
    plan: &Plan<'_>,
    formula: Formula,
    setup: &Setup,
    saved: Option<&Setup>,
) -> Result<Formula> {
    if !formula.has_dot() {
        return Ok(formula);
    }
    // A misspelt name is shown in the user's own text, before `.` is written out.
    with_names_settled(plan, &formula)?;
    let roles = setup
        .columns
        .iter()
        .filter(|(role, _)| ![Role::Y, Role::X].contains(role));
    let taken = Vec::from_iter(
        formula
            .outputs()
            .iter()
            .chain(roles.flat_map(|(_, names)| names))
            .cloned(),
    );
    let others = match plan.tables.first() {
        Some(table) => Vec::from_iter(
            plan.survey(table, &taken)?
                .others
                .into_iter()
                .map(|other| other.name),
        ),
        None => saved.map_or(Vec::new(), |saved| saved.names(Role::X).to_vec()),
    };
    let whole = formula.with_dot_as(&others);
    whole.map_err(|error| plan.blame_text(Field::Formula, formula.text(), error.span(), error))
}

/// A spline must know its range before it meets the first row.
fn span_splines(
    plan: &Plan<'_>,
    setup: &Setup,
    formula: &mut Formula,
    saved: Option<&Setup>,
) -> Result<Vec<(f64, f64)>> {
    let splines = Vec::from_iter(formula.splines());
    if splines.is_empty() {
        return Ok(Vec::new());
    }
    let stored = saved.and_then(|saved| saved.features.as_ref());
    let mut ranges = match stored {
        Some(features) if plan.spec.terms.range.is_empty() => features.ranges.clone(),
        _ => stated_ranges(plan, setup)?,
    };
    if ranges.is_empty() {
        if plan.tables.iter().any(Table::is_standard_input) {
            return Err(plan.blame(
                Field::Range,
                "standard input can be read only once, so each spline() needs its range given",
            ));
        }
        ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); splines.len()];
        for table in &plan.tables {
            plan.read(
                table,
                &setup.format(&plan.format),
                &setup.inputs(),
                &mut |block| {
                    let columns = Vec::from_iter(block.columns.iter().map(Vec::as_slice));
                    for (spline, (low, high)) in splines.iter().zip(&mut ranges) {
                        // A row that has no value is reported by the pass that fits it.
                        let values = spline.quantity().raw_values(&columns).unwrap_or_default();
                        for value in values.into_iter().filter(|value| value.is_finite()) {
                            (*low, *high) = (low.min(value), high.max(value));
                        }
                    }
                    Ok(())
                },
            )?;
        }
    }
    let spanned = formula.set_spline_ranges(&ranges);
    spanned.map_err(|error| plan.blame(Field::Range, error))?;
    Ok(ranges)
}

fn parse(plan: &Plan<'_>, text: &str) -> Result<Formula> {
    Formula::parse(text).map_err(|error| plan.blame_text(Field::Formula, text, error.span(), error))
}
