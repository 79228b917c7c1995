//! Numbers without a file: typed rows, a typed summary, or none at all.

use std::io;
use std::path::{Path, PathBuf};

use conjugate_study::values::{self, Row};
use conjugate_study::{Analysis, keys};
use conjugate_table::Kind;
use conjugate_world::{Error, Png, Result, Stream, Templates, World};

use crate::listing::Listing;
use crate::outcome::Outcome;
use crate::rows::Role;

/// What the typed rows are called, as a table and as a source.
const NAME: &str = "--given";

/// Runs an analysis, wherever its numbers are.
pub fn run(listing: &Listing, analysis: &Analysis, world: &dyn World) -> Result<Outcome> {
    let run =
        |analysis: &Analysis, world: &dyn World| (listing.run)(analysis, world, &listing.signature);
    let mut own = analysis.clone();
    let rows = own.options.take(keys::GIVEN);
    let Some(first) = rows.first() else {
        if analysis.data.is_empty() && !analysis.options.has("resume") {
            let required = listing.signature.required.iter().map(|role| role.key());
            name_columns(&mut own, required)?;
        }
        return run(&own, world);
    };
    let blame = |cause: &str| analysis.blame("given", cause);
    if !analysis.data.is_empty() {
        return Err(blame("give typed rows or a table, not both"));
    }
    if rows.iter().any(|row| !row.has_keys_of(first)) {
        return Err(blame("every row needs the same keys"));
    }
    if first.get("n").is_some() && first.get("mean").is_some() {
        if !listing.entry.is_some_and(|entry| entry.is_normal) {
            return Err(blame(&format!(
                "n, mean and sd do not say all that {} needs; give each value as y=VALUE",
                listing.name
            )));
        }
        own.options.clone_from(&analysis.options);
        name_columns(&mut own, first.keys().chain(["y"]))?;
        return run(&own, world);
    }

    let table = tabulate(listing, &mut own, &rows)?;
    own.data = vec![NAME.into()];
    let path = own.path(Path::new(NAME));
    let typed = Typed {
        world,
        path,
        text: to_csv(&table)?,
    };
    run(&own, &typed).map_err(|error| typed.explain(error, analysis, &table))
}

/// Gives each role among `names` the column of its own name, unless an option gives it another.
fn name_columns<'a>(analysis: &mut Analysis, names: impl Iterator<Item = &'a str>) -> Result<()> {
    for name in names {
        let is_role = |key: &&str| key.eq_ignore_ascii_case(name);
        if let Some(key) = Role::ALL
            .map(Role::key)
            .into_iter()
            .chain(["event"])
            .find(is_role)
        {
            fill(analysis, key, name.to_owned())?;
        }
    }
    Ok(())
}

fn fill(analysis: &mut Analysis, key: &str, value: String) -> Result<()> {
    let has_formula = analysis.options.has("formula");
    let spec = keys::find(key).filter(|_| !analysis.options.has(key));
    match spec.filter(|_| !(has_formula && matches!(key, "x" | "y"))) {
        Some(spec) => (analysis.options.set(spec, vec![value.into()])).map_err(Error::usage),
        None => Ok(()),
    }
}

/// The table that the rows stand for, with its header. Its columns get their roles.
fn tabulate(listing: &Listing, analysis: &mut Analysis, rows: &[Row]) -> Result<Vec<Row>> {
    let first = &rows[0];
    let is_group = |key: &str| key.eq_ignore_ascii_case("group");
    let categories = Vec::from_iter(first.keys().filter(|key| !is_group(key)));
    let names_categories = first.get("y").is_none() && !analysis.options.has("y");
    let mut table = rows.to_vec();
    if names_categories && listing.signature.several_y {
        fill(analysis, "y", values::list(&categories))?;
        name_columns(analysis, first.keys().filter(|key| is_group(key)))?;
        return Ok(table);
    }
    if names_categories && listing.y_kind == Kind::Label {
        fill(analysis, "categories", values::list(&categories))?;
        let labelled = rows.iter().flat_map(|row| {
            categories.iter().map(move |&category| {
                let cells = [("y", Some(category)), ("weight", row.get(category))];
                let cells = cells.into_iter().chain([("group", row.get("group"))]);
                Row::from_iter(cells.filter_map(|(key, cell)| Some((key, cell?))))
            })
        });
        table = labelled.collect();
    }
    name_columns(analysis, table[0].keys())?;
    let is_used = |key: &str| {
        let mut columns = keys::ANALYSIS
            .iter()
            .filter(|spec| spec.heading == "Columns");
        columns.any(|spec| {
            let written = analysis.options.written(spec).iter();
            written
                .map(|text| text.to_string_lossy().to_lowercase())
                .any(|text| text.contains(&key.to_lowercase()))
        })
    };
    let has_formula = analysis.options.has("formula");
    if let Some(idle) = table[0].keys().find(|key| !has_formula && !is_used(key)) {
        let roles = listing.signature.required.iter().copied();
        let roles = Vec::from_iter(roles.chain(listing.signature.optional()).map(Role::key));
        let cause = format!(
            "{} has no use for `{idle}`; its keys are {}",
            listing.name,
            roles.join(", ")
        );
        return Err(analysis.blame("given", cause));
    }
    Ok(table)
}

fn to_csv(table: &[Row]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(table[0].keys())?;
    for row in table {
        writer.write_record(table[0].keys().map(|key| row.get(key).unwrap_or_default()))?;
    }
    writer.into_inner().map_err(Error::data)
}

/// A world with one more file.
struct Typed<'a> {
    world: &'a dyn World,
    path: PathBuf,
    text: Vec<u8>,
}

impl Typed<'_> {
    /// The user wrote no file, so an error at one of its lines is placed at the typed row.
    fn explain(&self, error: Error, analysis: &Analysis, table: &[Row]) -> Error {
        let row = || {
            let [file, cell] = error.place() else {
                return None;
            };
            let line = cell.strip_prefix("line ")?.split(',').next()?;
            let row = table.get(line.parse::<usize>().ok()?.checked_sub(2)?)?;
            (Path::new(file) == self.path).then_some(row)
        };
        match row() {
            Some(row) => analysis.blame("given", format!("{row}: {}", error.cause())),
            None => error,
        }
    }
}

impl World for Typed<'_> {
    fn open(&self, path: &Path) -> io::Result<Stream<'_>> {
        if path == self.path {
            Ok(Stream::unwatched(self.text.as_slice()))
        } else {
            self.world.open(path)
        }
    }

    fn templates(&self, overrides: Option<&Path>) -> Result<Templates> {
        self.world.templates(overrides)
    }

    fn is_draft(&self) -> bool {
        self.world.is_draft()
    }

    fn png(&self, svg: &str, letters: &str) -> Result<Png> {
        self.world.png(svg, letters)
    }
}
