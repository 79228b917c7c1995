//! An analysis that can travel in a link, with no more of its table than it uses.

use std::path::Path;

use conjugate_formula::Formula;
use conjugate_spec::values::NoiseKind;
use conjugate_spec::{Reading, Spec};
use conjugate_table::{Block, Column, Format, Kind, Refusal};
use conjugate_world::{World, date};

use crate::outcome::Outcome;
use crate::plan::format;
use crate::setup::Setup;

/// A table of more bytes would make a link too long for mail and course systems.
const LARGEST_TABLE: usize = 16_000;

/// The `table` written afresh from the cells that were fitted, so that no other column, row, sheet or
/// title can come along, with the spec that reads it. `None` if it is too large.
pub fn excerpt(
    spec: &Spec,
    table: &Path,
    outcome: &Outcome,
    world: &dyn World,
) -> Option<(Spec, String)> {
    let setup = &outcome.setup;
    let mut columns = Vec::<Column>::new();
    for mut column in setup.columns_to_read(outcome.y_kind) {
        if column.kind == Kind::Outcome && setup.success.is_some() {
            column.kind = Kind::Label;
        }
        if columns.iter().all(|known| known.name != column.name) {
            columns.push(column);
        }
    }
    let text = write(
        world,
        table,
        &setup.format(&format(&spec.reading)),
        &columns,
        setup,
    )?;

    // In a single column, nothing else shows that 1.234 is not a thousand and more.
    let is_ambiguous = |line: &str| {
        line.split_once('.')
            .is_some_and(|(_, rest)| rest.len() == 3)
    };
    let needs_point = columns.len() == 1 && text.lines().any(is_ambiguous);
    // A repair may rest on a column that the stated model does not name, so a link states the repaired one.
    let mut spec = if outcome.as_stated.is_some() {
        &outcome.spec
    } else {
        spec
    }
    .clone();
    // Only these mean the same for the excerpt as for the table.
    spec.reading = Reading {
        success: spec.reading.success,
        split: spec.reading.split,
        missing: Vec::from_iter(spec.reading.missing.into_iter().find(|mark| mark == "none")),
        date_format: spec.reading.date_format.filter(|format| format == "none"),
        decimal: needs_point.then(|| "point".to_owned()),
        ..Reading::default()
    };
    // A formula may name a column only to leave it out.
    if let (Some(written), Some(whole)) = (&mut spec.columns.formula, &setup.formula) {
        *written = Formula::parse(whole).ok()?.without_removed();
    }
    Some((spec, text))
}

fn write(
    world: &dyn World,
    table: &Path,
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
