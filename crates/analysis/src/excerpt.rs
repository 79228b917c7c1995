//! An analysis that can travel in a link, with no more of its table than it uses.

use conjugate_formula::Formula;
use conjugate_study::values::NoiseKind;
use conjugate_study::{Analysis, Exercise, keys};
use conjugate_table::{Block, Column, Format, Kind, Refusal};
use conjugate_world::{World, date, is_standard_input};

use crate::models::listing;
use crate::outcome::Outcome;
use crate::plan::format;
use crate::setup::Setup;

/// A table of more bytes would make a link too long for mail and course systems.
const LARGEST_TABLE: usize = 16_000;

/// The options that mean the same for the excerpt as for the table, when they have these values.
const STILL_NEEDED: [(&str, Option<&str>); 4] = [
    ("success", None),
    ("split", None),
    ("missing", Some("none")),
    ("date-format", Some("none")),
];

/// The analysis with its table written afresh from the cells that were fitted, so that no other
/// column, row, sheet or title can come along. `None` if it needs other files, or is too large.
pub fn exercise(
    analysis: &Analysis,
    outcome: &Outcome,
    world: &dyn World,
    language: &str,
) -> Option<Exercise> {
    let names = Vec::from_iter(outcome.names());
    let mut exercise = Exercise::without_data(analysis, language)?.naming_only(&names);
    let table = match &analysis.data[..] {
        [] => return Some(exercise),
        [table] if !is_standard_input(table) => analysis.path(table),
        _ => return None,
    };
    let setup = &outcome.setup;
    let mut columns = Vec::<Column>::new();
    for mut column in setup.columns_to_read(listing(&analysis.model).ok()?.y_kind) {
        if column.kind == Kind::Outcome && setup.success.is_some() {
            column.kind = Kind::Label;
        }
        if columns.iter().all(|known| known.name != column.name) {
            columns.push(column);
        }
    }
    let format = setup.format(&format(&mut analysis.options.clone()));
    let text = write(world, &table, &format, &columns, setup)?;

    let reading = keys::ANALYSIS.iter();
    for spec in reading.filter(|spec| spec.heading == "Reading the table") {
        let needed = STILL_NEEDED.iter().find(|(key, _)| *key == spec.name);
        if let Some(values) = exercise.options.get_mut(spec.name) {
            values.retain(|value| {
                needed.is_some_and(|(_, only)| only.is_none_or(|only| only == value))
            });
        }
    }
    exercise.options.retain(|_, values| !values.is_empty());
    // In a single column, nothing else shows that 1.234 is not a thousand and more.
    let is_ambiguous = |line: &str| {
        line.split_once('.')
            .is_some_and(|(_, rest)| rest.len() == 3)
    };
    if columns.len() == 1 && text.lines().any(is_ambiguous) {
        let point = vec!["point".to_owned()];
        exercise.options.insert("decimal".to_owned(), point);
    }
    // A formula may name a column only to leave it out.
    if let (Some(written), Some(whole)) = (exercise.options.get_mut("formula"), &setup.formula) {
        *written = vec![Formula::parse(whole).ok()?.without_removed()];
    }
    Some(Exercise {
        data: Some(text),
        ..exercise
    })
}

fn write(
    world: &dyn World,
    table: &std::path::Path,
    format: &Format,
    columns: &[Column],
    setup: &Setup,
) -> Option<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record(columns.iter().map(|column| &column.name))
        .ok()?;
    let mut write_block = |block: Block<'_>| -> Option<()> {
        // Under AR(1) noise a skipped row is a gap, so it keeps its turn and its group, and nothing else.
        let has_gaps = setup.noise == Some(NoiseKind::Ar1);
        let mut gaps = block.skipped.iter().filter(|_| has_gaps).peekable();
        for row in 0..=block.lines.len() {
            while let Some(skipped) = gaps.next_if(|skipped| skipped.after == row) {
                let cell = |(index, column): (usize, &Column)| {
                    let is_group = setup.names(crate::rows::Role::Group).contains(&column.name);
                    let label = skipped
                        .labels
                        .iter()
                        .find(|(own, _)| is_group && *own == index);
                    label.map_or("NA", |(_, label)| label)
                };
                writer
                    .write_record(columns.iter().enumerate().map(cell))
                    .ok()?;
            }
            if row == block.lines.len() {
                break;
            }
            let cell = |(index, column): (usize, &Column)| {
                let value = block.columns[index][row];
                match (column.kind, setup.utc_offset) {
                    (Kind::Label | Kind::Word, _) => block.labels[index][value as usize].clone(),
                    (Kind::Date, Some(offset)) => date::show_with_zone(value, offset),
                    (Kind::Date, None) if value == 0.0 => "1970-01-01".to_owned(),
                    (Kind::Date, None) => date::show(value),
                    _ => format!("{value:?}").trim_end_matches(".0").to_owned(),
                }
            };
            writer
                .write_record(columns.iter().enumerate().map(cell))
                .ok()?;
            writer.flush().ok()?;
            (writer.get_ref().len() <= LARGEST_TABLE).then_some(())?;
        }
        Some(())
    };
    let mut consume = |block: Block<'_>| {
        write_block(block).ok_or_else(|| Refusal {
            row: None,
            columns: Vec::new(),
            cause: "the table is too large for a link".to_owned(),
        })
    };
    conjugate_table::read(world, table, format, columns, &mut consume).ok()?;
    String::from_utf8(writer.into_inner().ok()?).ok()
}
