//! Settles what a regression reads: its formula, if it has one, and what each input holds.

use std::ops::Range;
use std::sync::Arc;

use conjugate_table::{Kind, Profile, Survey};
use conjugate_world::{Error, Result, is_standard_input};
use unicode_width::UnicodeWidthStr;

use super::request::Request;
use super::seen::{MOST_LEVELS, identifier};
use crate::formula::syntax::{Fault, quoted};
use crate::formula::terms::{Formula, Shape};
use crate::plan::Plan;
use crate::rows::Role;
use crate::setup::{Features, Setup};

/// Fills in `setup`, with `saved`'s settings wherever the options are silent.
pub fn settle(
    plan: &Plan<'_>,
    request: &Request,
    setup: &mut Setup,
    saved: Option<&Setup>,
) -> Result<Option<Arc<Formula>>> {
    let is_silent = [Role::Y, Role::X]
        .iter()
        .all(|role| plan.columns[role].is_empty());
    let stored = saved.and_then(|saved| saved.formula.as_ref());
    let (key, text) = match request.formula.as_ref().or(stored.filter(|_| is_silent)) {
        Some(text) => {
            plan.refuse(&["x", "y"], "`formula` names the columns")?;
            plan.refuse(
                &["degree", "basis", "center", "scale", "no-intercept"],
                "say this in the formula, with poly(), spline(), fourier(), I() or `- 1`",
            )?;
            ("formula", without_dots(plan, text, setup, saved)?)
        }
        None => {
            // Whatever is wrong with the table is reported when it is read.
            if setup.names(Role::X).is_empty() {
                return Ok(None);
            }
            let names = [setup.names(Role::X), setup.names(Role::Y)].concat();
            let survey = survey(plan, &names, saved).unwrap_or_default();
            note_kinds(plan, "x", setup, &survey.asked, saved)?;
            if setup.labels.is_empty() {
                return Ok(None);
            }
            ("x", of_options(plan, request, setup)?)
        }
    };
    let blame = |fault| blame(plan, key, &text, fault);
    let mut formula = Formula::parse(&text).map_err(blame)?;
    let is_stored =
        |stored: &&String| Formula::parse(stored).is_ok_and(|own| own.is_same(&formula));
    setup.formula = Some(stored.filter(is_stored).unwrap_or(&text).clone());
    setup.columns.insert(Role::Y, formula.outputs.names.clone());
    setup.columns.insert(Role::X, formula.inputs.names.clone());

    let (inputs, outputs) = (&formula.inputs, &formula.outputs);
    let survey = survey(plan, &[&inputs.names[..], &outputs.names].concat(), saved)?;
    let spans = inputs.spans.iter().chain(&outputs.spans);
    for (index, (profile, span)) in survey.asked.iter().zip(spans).enumerate() {
        let cause = match profile {
            Err(missing) => missing.to_string(),
            Ok(Profile {
                name,
                kind: Kind::Label,
                ..
            }) if index >= inputs.names.len() => {
                format!("the response must be a number, and `{name}` holds labels")
            }
            Ok(_) => continue,
        };
        let fault = Fault {
            span: span.clone(),
            cause,
        };
        return Err(self::blame(plan, key, &text, fault).about_data());
    }
    note_kinds(plan, key, setup, &survey.asked, saved)?;
    for (variable, name) in setup.names(Role::X).iter().enumerate() {
        if setup.labels.contains(name) {
            formula.take_as_labels(variable).map_err(blame)?;
        }
    }
    let ranges = span_splines(plan, request, setup, &mut formula, saved)?;
    setup.features = Some(Features {
        intercept: formula.has_intercept,
        degrees: if formula.terms.is_empty() {
            (0, 0)
        } else {
            (1, 1)
        },
        ranges,
        ..Features::default()
    });
    Ok(Some(Arc::new(formula)))
}

/// The first table's columns. A saved fit has settled what they hold already.
fn survey(plan: &Plan<'_>, names: &[String], saved: Option<&Setup>) -> Result<Survey> {
    match plan.analysis.data.first().filter(|_| saved.is_none()) {
        Some(table) => plan.survey(table, names),
        None => Ok(Survey::default()),
    }
}

/// `profiles` starts with the inputs'.
fn note_kinds(
    plan: &Plan<'_>,
    key: &str,
    setup: &mut Setup,
    profiles: &[Result<Profile>],
    saved: Option<&Setup>,
) -> Result<()> {
    (setup.dates, setup.labels) = saved.map_or_else(Default::default, |saved| {
        (saved.dates.clone(), saved.labels.clone())
    });
    let inputs = setup.names(Role::X).to_vec();
    for (name, profile) in inputs.into_iter().zip(profiles) {
        match profile
            .as_ref()
            .map(|profile| (profile.kind, profile.distinct))
        {
            Ok((Kind::Label, distinct)) if distinct > MOST_LEVELS => {
                return Err(plan.blame(key, identifier(&name)).about_data());
            }
            Ok((Kind::Label, _)) => setup.labels.push(name),
            Ok((Kind::Date, _)) => setup.dates.push(name),
            _ => {}
        }
    }
    Ok(())
}

/// The formula that `--x` and `--y` stand for.
fn of_options(plan: &Plan<'_>, request: &Request, setup: &Setup) -> Result<String> {
    let cause = format!(
        "`{}` holds labels, so say this in a `formula`",
        setup.labels[0]
    );
    plan.refuse(&["basis", "center", "scale"], &cause)?;
    let (low, high) = request
        .degree
        .clone()
        .map_or((1, 1), |range| range.into_inner());
    if low < high || high == 0 {
        return Err(plan.blame("degree", cause + ", and compare its terms with `select`"));
    }
    let term = |name: &String| match high > 1 && !setup.labels.contains(name) {
        true => format!("poly({}, {high})", quoted(name)),
        false => quoted(name),
    };
    let terms = Vec::from_iter(setup.names(Role::X).iter().map(term)).join(" + ");
    let intercept = if request.no_intercept { " - 1" } else { "" };
    Ok(format!(
        "{} ~ {terms}{intercept}",
        quoted(&setup.names(Role::Y)[0])
    ))
}

/// Replaces each `.` by the columns that have no other part in the analysis.
fn without_dots(
    plan: &Plan<'_>,
    text: &str,
    setup: &Setup,
    saved: Option<&Setup>,
) -> Result<String> {
    let formula = Formula::parse(text).map_err(|fault| blame(plan, "formula", text, fault))?;
    let Some(first) = formula.dots.first() else {
        return Ok(text.to_owned());
    };
    let roles = setup
        .columns
        .iter()
        .filter(|(role, _)| ![Role::Y, Role::X].contains(role));
    let taken = Vec::from_iter(
        formula
            .outputs
            .names
            .iter()
            .chain(roles.flat_map(|(_, names)| names))
            .cloned(),
    );
    let others = match plan.analysis.data.first() {
        Some(table) => Vec::from_iter(
            plan.survey(table, &taken)?
                .others
                .into_iter()
                .map(|other| other.name),
        ),
        None => saved.map_or(Vec::new(), |saved| saved.names(Role::X).to_vec()),
    };
    if others.is_empty() {
        let cause = "the table has no other columns".to_owned();
        return Err(blame(
            plan,
            "formula",
            text,
            Fault {
                span: first.clone(),
                cause,
            },
        ));
    }
    // A column that the formula names in another letter case is still the same one.
    let spelled = |name: &String| {
        let is_same =
            |own: &&String| !others.contains(own) && own.to_lowercase() == name.to_lowercase();
        quoted(formula.inputs.names.iter().find(is_same).unwrap_or(name))
    };
    let sum = format!(
        "({})",
        Vec::from_iter(others.iter().map(spelled)).join(" + ")
    );
    let mut text = text.to_owned();
    // A text that grows past the limit is refused when it is parsed.
    for dot in formula.dots.iter().rev().take(100) {
        text.replace_range(dot.clone(), &sum);
    }
    if formula.dots.len() > 100 {
        return Err(plan.blame("formula", "`.` stands more than 100 times"));
    }
    Ok(text)
}

/// A spline must know its range before it meets the first row.
fn span_splines(
    plan: &Plan<'_>,
    request: &Request,
    setup: &Setup,
    formula: &mut Formula,
    saved: Option<&Setup>,
) -> Result<Vec<(f64, f64)>> {
    let components = formula.components.iter_mut();
    let splines = Vec::from_iter(components.filter(|one| matches!(one.shape, Shape::Spline(..))));
    if splines.is_empty() {
        plan.refuse(&["range"], "only a formula's spline() has a range")?;
        return Ok(Vec::new());
    }
    let stored = saved.and_then(|saved| saved.features.as_ref());
    let mut ranges = match stored {
        Some(features) if request.range.is_empty() => features.ranges.clone(),
        _ => request.range.clone(),
    };
    if ranges.is_empty() {
        if plan
            .analysis
            .data
            .iter()
            .any(|path| is_standard_input(path))
        {
            return Err(plan.blame(
                "range",
                "standard input can be read only once, so each spline() needs its range given",
            ));
        }
        ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); splines.len()];
        for path in &plan.analysis.data {
            plan.read(path, &setup.inputs(), &mut |block| {
                let columns = Vec::from_iter(block.columns.iter().map(Vec::as_slice));
                for (spline, (low, high)) in splines.iter().zip(&mut ranges) {
                    // A row that has no value is reported by the pass that fits it.
                    let values = spline
                        .quantity
                        .expression
                        .values(&columns, block.lines.len());
                    for value in values.into_iter().filter(|value| value.is_finite()) {
                        (*low, *high) = (low.min(value), high.max(value));
                    }
                }
                Ok(())
            })?;
        }
    }
    let is_sound = |(low, high): &(f64, f64)| low < high && (high - low).is_finite();
    if ranges.len() != splines.len() || !ranges.iter().all(is_sound) {
        let names = Vec::from_iter(splines.iter().map(|spline| spline.name.as_str()));
        return Err(plan.blame(
            "range",
            format!(
                "each of {} needs one range of some width",
                names.join(" and ")
            ),
        ));
    }
    for (spline, &range) in splines.into_iter().zip(&ranges) {
        if let Shape::Spline(_, own) = &mut spline.shape {
            *own = range;
        }
    }
    Ok(ranges)
}

/// The fault with its place, and the formula with that place marked.
fn blame(plan: &Plan<'_>, key: &str, text: &str, Fault { span, cause }: Fault) -> Error {
    if key != "formula" {
        return plan.blame(key, cause);
    }
    let place = match span.start < text.len() {
        true => format!("at character {}", text[..span.start].chars().count() + 1),
        false => "at the end".to_owned(),
    };
    plan.blame(key, format!("{place}: {cause}"))
        .with_excerpt(excerpt(text, span))
}

/// The text about `span`, over a line that marks it.
fn excerpt(text: &str, span: Range<usize>) -> Vec<String> {
    const REACH: usize = 60;
    let start = text.floor_char_boundary(span.start.saturating_sub(REACH));
    let end = text.floor_char_boundary(span.end.min(span.start + REACH));
    let line = |part: &str| part.replace(char::is_control, " ");
    let (indent, marked) = (
        line(&text[start..span.start]).width(),
        line(&text[span.start..end]).width(),
    );
    vec![
        line(&text[start..text.floor_char_boundary(end + REACH)]),
        " ".repeat(indent) + &"^".repeat(marked.max(1)),
    ]
}
