//! Numbers without a file: typed rows, a typed summary, or none at all.

use std::sync::Arc;

use conjugate_spec::values::{Parsed, Row};
use conjugate_spec::{Field, Spec};
use conjugate_table::{Cells, Frame, Kind};
use conjugate_world::{Error, Result};

use crate::listing::{BAYES_TABLE, Listing};
use crate::moments::Moments;
use crate::plan::{Plan, Table};
use crate::rows::Role;

/// Turns the spec's typed rows into the plan's table or its summaries, and gives their keys the roles
/// that they name. It returns the rows of that table.
pub fn settle(plan: &mut Plan<'_>, listing: &Listing) -> Result<Vec<Row>> {
    let rows = std::mem::take(&mut plan.spec.columns.given);
    if listing.name == BAYES_TABLE
        && rows.is_empty()
        && plan.spec.columns.y.is_empty()
        && !plan.is_resumed()
    {
        plan.spec.columns.y = hypotheses_of_prior(plan)?;
    }
    let Some(first) = rows.first() else {
        if plan.has_no_data() {
            name_columns(
                &mut plan.spec,
                listing.signature.required.iter().map(|role| role.key()),
            );
        }
        return Ok(Vec::new());
    };
    let context = plan.context;
    let blame = |cause: &str| context.blame(Field::Given, cause);
    if !plan.tables.is_empty() {
        return Err(blame("give typed rows or a table, not both"));
    }
    if rows.iter().any(|row| !row.has_keys_of(first)) {
        return Err(blame("every row needs the same keys"));
    }
    if first.get("n").is_some() && first.get("mean").is_some() {
        if !listing.entry.is_some_and(|entry| entry.is_normal)
            || plan.spec.is_regression_on_nothing()
        {
            return Err(blame(&format!(
                "n, mean and sd do not say all that {} needs; give each value as y=VALUE",
                listing.name
            )));
        }
        name_columns(&mut plan.spec, first.keys().chain(["y"]));
        let summaries = rows.iter().map(Moments::new).collect::<Parsed<_>>();
        plan.moments = summaries.map_err(|cause| blame(&cause))?;
        return Ok(Vec::new());
    }

    let table = tabulate(&mut plan.spec, listing, &rows);
    if let Some(idle) = table[0].keys().find(|key| !is_used(&plan.spec, key)) {
        let roles = listing.signature.required.iter().copied();
        let roles = Vec::from_iter(roles.chain(listing.signature.optional()).map(Role::key));
        return Err(blame(&format!(
            "{} has no use for `{idle}`; its keys are {}",
            listing.name,
            roles.join(", ")
        )));
    }
    let column = |key: &str| {
        let cells = table
            .iter()
            .map(|row| row.get(key).unwrap_or_default().to_owned());
        (key.to_owned(), Cells::Texts(cells.collect()))
    };
    let frame = Frame::new(
        plan.name(Field::Given),
        table[0].keys().map(column).collect(),
    )?;
    plan.tables = vec![Table::Memory(Arc::new(frame))];
    Ok(table)
}

/// The hypotheses that the prior names, as the table spells them.
fn hypotheses_of_prior(plan: &Plan<'_>) -> Result<Vec<String>> {
    let mut names = Vec::from_iter(
        plan.prior()
            .iter()
            .flat_map(|own| own.keys())
            .map(str::to_owned),
    );
    if let Some(table) = plan.tables.first() {
        let survey = plan.survey(table, &names)?;
        for (name, column) in names.iter_mut().zip(&survey.asked) {
            column
                .iter()
                .for_each(|column| name.clone_from(&column.name));
        }
    }
    Ok(names)
}

/// Gives each role among `keys` the column of its own name, unless the spec gives it another.
fn name_columns<'a>(spec: &mut Spec, keys: impl Iterator<Item = &'a str>) {
    for key in keys {
        let mut fields = Role::ALL.map(Role::field).into_iter().chain([Field::Event]);
        let field = fields.find(|field| field.name().eq_ignore_ascii_case(key));
        let is_in_formula =
            |field| spec.columns.formula.is_some() && matches!(field, Field::X | Field::Y);
        if let Some(field) = field.filter(|&field| !spec.has(field) && !is_in_formula(field)) {
            spec.set(field, &[key.into()])
                .expect("any text names a column");
        }
    }
}

/// The table that the rows stand for. Its columns get their roles.
fn tabulate(spec: &mut Spec, listing: &Listing, rows: &[Row]) -> Vec<Row> {
    let first = &rows[0];
    let is_table = listing.name == BAYES_TABLE;
    let is_role = |key: &&str| {
        key.eq_ignore_ascii_case("group") || is_table && key.eq_ignore_ascii_case("weight")
    };
    let categories = Vec::from_iter(first.keys().filter(|key| !is_role(key)).map(str::to_owned));
    let names_categories = first.get("y").is_none() && spec.columns.y.is_empty();
    let mut table = Vec::from_iter(rows.iter().map(|row| {
        if is_table {
            row.with_decimals()
        } else {
            row.clone()
        }
    }));
    if names_categories && listing.signature.several_y {
        spec.columns.y = categories;
        name_columns(spec, first.keys().filter(is_role));
        return table;
    }
    if names_categories && listing.y_kind == Kind::Label && !categories.is_empty() {
        let labelled = rows.iter().flat_map(|row| {
            categories.iter().map(move |category| {
                let cells = [
                    ("y", Some(category.as_str())),
                    ("weight", row.get(category)),
                    ("group", row.get("group")),
                ];
                Row::from_iter(
                    cells
                        .into_iter()
                        .filter_map(|(key, cell)| Some((key, cell?))),
                )
            })
        });
        table = labelled.collect();
        if spec.assumptions.categories.is_empty() {
            spec.assumptions.categories = categories;
        }
    }
    name_columns(spec, table[0].keys());
    table
}

/// Whether the spec may read this key. A formula may read any.
fn is_used(spec: &Spec, key: &str) -> bool {
    let columns = &spec.columns;
    let named = Role::ALL.into_iter().flat_map(|role| role.columns(columns));
    let mut named = named.chain(&columns.event).chain(&columns.time);
    columns.formula.is_some() || named.any(|text| text.to_lowercase().contains(&key.to_lowercase()))
}

/// The user wrote no table, so an error at one of its rows quotes the row that was typed.
pub fn explain(plan: &Plan<'_>, error: Error, typed: &[Row]) -> Error {
    let row = || {
        let [table, cell] = error.place() else {
            return None;
        };
        let number = cell.strip_prefix("row ")?.split(',').next()?;
        let row = typed.get(number.parse::<usize>().ok()?.checked_sub(1)?)?;
        (*table == plan.name(Field::Given)).then_some(row)
    };
    match row() {
        Some(row) => plan.blame(Field::Given, format!("{row}: {}", error.cause())),
        None => error,
    }
}
