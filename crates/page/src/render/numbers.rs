//! The numbers behind a figure or table, as CSV.

use conjugate_chart::{Chart, Layer, Mark, Scale, role_name};
use conjugate_world::{Error, Result, escape};

use crate::document::{Cell, Figure, Table};

type Writer = csv::Writer<Vec<u8>>;

pub fn of_table(table: &Table) -> Result<Vec<u8>> {
    sheet(|writer| {
        writer.write_record(table.header.iter().map(|name| escape::spreadsheet(name)))?;
        table
            .rows
            .iter()
            .try_for_each(|row| writer.write_record(row.iter().map(cell)))
    })
}

/// One row for each point of each layer of each frame, and for each cell of a frame's table.
pub fn of_figure(figure: &Figure) -> Result<Vec<u8>> {
    sheet(|writer| {
        writer.write_record([
            "slider", "panel", "series", "mark", "x", "y", "low", "high", "value",
        ])?;
        for (index, frame) in figure.frames.iter().enumerate() {
            let setting = figure
                .slider
                .as_ref()
                .and_then(|slider| slider.values.get(index));
            // Programs read only the hyphen as a minus sign.
            let setting = setting.map_or(String::new(), |value| {
                escape::spreadsheet(&value.replace('−', "-"))
            });
            for (panel, chart) in frame.charts.iter().enumerate() {
                let panel = (panel + 1).to_string();
                chart
                    .layers
                    .iter()
                    .try_for_each(|layer| write_layer(writer, [&setting, &panel], chart, layer))?;
            }
            for table in frame.table.iter() {
                for row in &table.rows {
                    for (name, entry) in table.header.iter().zip(row).skip(1) {
                        let (name, key, entry) =
                            (escape::spreadsheet(name), cell(&row[0]), cell(entry));
                        writer.write_record([
                            &setting, "", &name, "table", &key, "", "", "", &entry,
                        ])?;
                    }
                }
            }
        }
        Ok(())
    })
}

fn write_layer(
    writer: &mut Writer,
    place: [&str; 2],
    chart: &Chart,
    layer: &Layer,
) -> csv::Result<()> {
    const NONE: f64 = f64::NAN;
    let point = |&(x, y): &(f64, f64)| [x, y, NONE, NONE, NONE];
    let (mark, rows): (_, Vec<[f64; 5]>) = match &layer.mark {
        Mark::Line(points) => ("line", points.iter().map(point).collect()),
        Mark::Points(points, _) => ("point", points.iter().map(point).collect()),
        Mark::Bars { tops, .. } => ("bar", tops.iter().map(point).collect()),
        Mark::Band(slices) => (
            "band",
            slices
                .iter()
                .map(|&(x, low, high)| [x, NONE, low, high, NONE])
                .collect(),
        ),
        Mark::Rows(rows) => (
            "interval",
            rows.iter()
                .map(|&(x, low, y, high)| [x, y, low, high, NONE])
                .collect(),
        ),
        Mark::Vertical(x) => ("vertical", vec![point(&(*x, NONE))]),
        Mark::Horizontal(y) => ("horizontal", vec![point(&(NONE, *y))]),
        Mark::Shade(ranges) => (
            "shade",
            ranges
                .iter()
                .map(|&(low, high)| [NONE, NONE, low, high, NONE])
                .collect(),
        ),
        Mark::Contours { xs, ys, values, .. } => {
            let nodes = ys.iter().zip(values).flat_map(|(&y, row)| {
                xs.iter()
                    .zip(row)
                    .map(move |(&x, &value)| [x, y, NONE, NONE, value])
            });
            ("surface", nodes.filter(|node| !node[4].is_nan()).collect())
        }
        Mark::Note(at) => ("note", vec![point(at)]),
    };
    // The markers on a labelled line have no label of their own.
    let kin = chart.layers.iter().filter(|other| other.role == layer.role && matches!((&other.mark, &layer.mark), (Mark::Line(line), Mark::Points(points, _)) if line == points));
    let label = std::iter::once(layer)
        .chain(kin)
        .find_map(|layer| layer.label.as_deref());
    let series = escape::spreadsheet(label.unwrap_or(role_name(layer.role)));
    let mut digits = zmij::Buffer::new();
    for row in rows {
        [place[0], place[1], &series, mark]
            .iter()
            .try_for_each(|field| writer.write_field(field))?;
        for (column, value) in row.into_iter().enumerate() {
            let is_name = matches!((mark, column), ("interval", 0) | ("point", 1));
            match category(value, &chart.y.scale).filter(|_| is_name) {
                Some(name) => writer.write_field(escape::spreadsheet(name))?,
                None => writer.write_field(number(value, &mut digits))?,
            }
        }
        writer.write_record(None::<&[u8]>)?;
    }
    Ok(())
}

/// Marks that share a category are set a little to each side of it.
fn category(value: f64, scale: &Scale) -> Option<&String> {
    match scale {
        Scale::Categories(names) if value > -0.5 => names.get(value.round() as usize),
        _ => None,
    }
}

/// The shortest digits that read back as the same number. A NaN is an empty cell.
fn number(value: f64, digits: &mut zmij::Buffer) -> &str {
    if value.is_nan() {
        ""
    } else {
        digits.format(value).trim_end_matches(".0")
    }
}

fn cell(cell: &Cell) -> String {
    match cell.value {
        Some(value) => number(value, &mut zmij::Buffer::new()).to_owned(),
        None => escape::spreadsheet(&cell.text),
    }
}

fn sheet(fill: impl FnOnce(&mut Writer) -> csv::Result<()>) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new()
        .flexible(true)
        .from_writer(Vec::new());
    fill(&mut writer).map_err(Error::data)?;
    let bytes = writer.into_inner().map_err(Error::data)?;
    // Excel takes a file for UTF-8 only after a byte order mark.
    Ok(if bytes.is_ascii() {
        bytes
    } else {
        ["\u{feff}".as_bytes(), &bytes].concat()
    })
}
