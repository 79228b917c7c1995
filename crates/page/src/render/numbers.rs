//! The numbers behind a figure or table, as CSV.

use conjugate_chart::{Chart, Layer, Mark, Marker, Role, Scale, role_name};
use conjugate_world::{Error, Result, date, escape};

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
    let series = escape::spreadsheet(series_name(chart, layer));
    let mut digits = zmij::Buffer::new();
    for row in rows {
        [place[0], place[1], &series, mark]
            .iter()
            .try_for_each(|field| writer.write_field(field))?;
        for (column, value) in row.into_iter().enumerate() {
            // The columns are x, y, low, high and value. An interval lies along x, in a row of y.
            let scale = match (mark, column) {
                ("interval", 0) => &chart.y.scale,
                ("interval" | "shade", _) | (_, 0) => &chart.x.scale,
                (_, 1..=3) => &chart.y.scale,
                _ => &Scale::Linear,
            };
            match name_on(scale, value) {
                Some(name) => writer.write_field(escape::spreadsheet(&name))?,
                None => writer.write_field(number(value, &mut digits))?,
            }
        }
        writer.write_record(None::<&[u8]>)?;
    }
    Ok(())
}

/// A layer's label, or else that of the layer which it goes with, or else its role.
fn series_name<'a>(chart: &'a Chart, layer: &'a Layer) -> &'a str {
    let goes_with = |other: &&Layer| {
        let marks_its_line = matches!((&other.mark, &layer.mark), (Mark::Line(line), Mark::Points(points, _)) if line == points);
        other.role == layer.role
            && (marks_its_line || matches!(layer.role, Role::Series(_) | Role::Draw))
    };
    let mut kin = std::iter::once(layer).chain(chart.layers.iter().filter(goes_with));
    match (
        kin.find_map(|layer| layer.label.as_deref()),
        layer.role,
        &layer.mark,
    ) {
        (Some(label), ..) => label,
        // Rows that are drawn quietly, behind their estimates, are still the data.
        (None, Role::Guide, Mark::Points(_, Marker::Dot)) => role_name(Role::Data),
        // A score of each degree is alone in its panel, whose axis says what it is.
        (None, Role::Posterior | Role::Rival, Mark::Line(_) | Mark::Points(..))
            if chart.x.scale == Scale::Whole =>
        {
            &chart.y.label
        }
        (None, role, _) => role_name(role),
    }
}

/// What an axis calls a position, if that is no number.
fn name_on(scale: &Scale, value: f64) -> Option<String> {
    match scale {
        // Marks that share a category are set a little to each side of it.
        Scale::Categories(names) if value > -0.5 => names.get(value.round() as usize).cloned(),
        Scale::Date(0) if value.is_finite() => Some(date::show(value)),
        Scale::Date(offset) if value.is_finite() => Some(date::show_with_zone(value, *offset)),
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
    let is_date = date::parse(&cell.text).is_some() && cell.text.parse::<f64>().is_err();
    match cell.value.filter(|_| !is_date) {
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
