//! A figure or table: its markup on the page, and its own files.

use conjugate_chart::{self as chart, Panel, Size};
use conjugate_world::{Error, Result, escape};
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

use super::image::Image;
use super::job::{Job, Output, check_name};
use super::numbers;
use super::slide::SlideLayout;
use crate::document::{Exhibit, Figure, Table};

/// What templates read as `exhibit`.
#[derive(Serialize)]
struct View<'a> {
    id: String,
    /// The name of its files, for a URL.
    stem: String,
    number: &'a str,
    caption: &'a str,
    doubt: Option<&'a str>,
    description: &'a str,
    /// The slider's label.
    slider: Option<&'a str>,
    shown: usize,
    frames: Vec<FrameView<'a>>,
    /// Empty unless there is exactly one chart.
    wide: Vec<Panel>,
    narrow: Vec<Panel>,
    /// Set if there is a chart.
    slide: Option<SlideLayout>,
    /// The extensions of its image files, the most portable last.
    images: Vec<&'static str>,
    image_width: u32,
}

#[derive(Serialize)]
struct FrameView<'a> {
    value: &'a str,
    description: &'a str,
    table: Option<TableView<'a>>,
}

#[derive(Serialize)]
struct TableView<'a> {
    columns: Vec<Column<'a>>,
    rows: Vec<Vec<&'a str>>,
    highlight: Option<usize>,
    /// The least width of the first column, in ems.
    name_width: f64,
}

#[derive(Serialize)]
struct Column<'a> {
    name: &'a str,
    numeric: bool,
}

impl<'a> TableView<'a> {
    fn new(table: &'a Table) -> Self {
        let width = table
            .rows
            .iter()
            .map(Vec::len)
            .fold(table.header.len(), usize::max);
        let column = |index: usize| Column {
            name: table.header.get(index).map_or("", String::as_str),
            numeric: table
                .rows
                .iter()
                .filter_map(|row| row.get(index))
                .any(|cell| cell.value.is_some() || index > 0 && is_span(&cell.text)),
        };
        let texts = table.rows.iter().map(|row| {
            (0..width)
                .map(|index| row.get(index).map_or("", |cell| cell.text.as_str()))
                .collect()
        });
        Self {
            columns: (0..width).map(column).collect(),
            rows: texts.collect(),
            highlight: table.highlight,
            name_width: name_width(table),
        }
    }
}

/// Room for the longest word of any row's name, and for the whole name in a few lines.
fn name_width(table: &Table) -> f64 {
    const PADDING: f64 = 1.3;
    const BOLD: f64 = 1.15;
    let names = table.rows.iter().filter_map(|row| row.first());
    let room = |name: &str| {
        let words = name
            .split(' ')
            .map(|word| conjugate_chart::text_width(word, 1.0));
        let whole = conjugate_chart::text_width(name, 1.0);
        words.fold(whole.min(5.0).max(whole / 3.0), f64::max)
    };
    let names = names.map(|cell| &cell.text).chain(table.header.first());
    let widest = names.map(|name| room(name)).fold(0.0, f64::max);
    (10.0 * (BOLD * widest + PADDING)).ceil() / 10.0
}

/// A fragment cannot name its encoding, so it keeps to ASCII, but for its styles and script.
fn portable(fragment: &str) -> String {
    let mut ascii = String::with_capacity(fragment.len() + 1);
    let mut is_code = false;
    for (index, letter) in fragment.char_indices() {
        if letter == '<' {
            let tag = &fragment[index..];
            is_code = tag.starts_with("<style")
                || tag.starts_with("<script")
                || is_code && !tag.starts_with("</s");
        }
        if letter.is_ascii() || is_code {
            ascii.push(letter);
        } else {
            ascii += &escape::ascii(letter);
        }
    }
    ascii + "\n"
}

/// Whether a cell holds numbers though no single one, as an interval does.
fn is_span(text: &str) -> bool {
    text.trim_start_matches(['[', '(', '−', '-'])
        .starts_with(|letter: char| letter.is_ascii_digit())
}

/// The block for the page's templates. `number` is as shown, such as "Table 2.".
pub fn table(exhibit: &Exhibit, number: &str, job: &Job<'_>, output: &mut Output) -> Result<Value> {
    let mut view = View::new(&exhibit.name, number, &exhibit.caption, job)?;
    view.doubt = exhibit.doubt.as_deref();
    view.frames.push(FrameView {
        value: "",
        description: "",
        table: Some(TableView::new(&exhibit.table)),
    });
    output.add(
        format!("{}.csv", exhibit.name),
        numbers::of_table(&exhibit.table)?,
    );
    view.render(&exhibit.name, job, output)
}

/// The block for the page's templates. `number` is as shown, such as "Figure 2.".
pub fn figure(figure: &Figure, number: &str, job: &Job<'_>, output: &mut Output) -> Result<Value> {
    let (name, frames) = (&figure.name, &figure.frames);
    let mut view = View::new(name, number, &figure.caption, job)?;
    view.doubt = figure.doubt.as_deref();
    let values = figure.slider.as_ref().map_or(vec![""], |slider| {
        slider.values.iter().map(String::as_str).collect()
    });
    view.shown = figure.shown();
    let frame = frames
        .get(view.shown)
        .filter(|_| values.len() == frames.len());
    let frame =
        frame.ok_or_else(|| Error::data("the frames do not match the slider's values").at(name))?;
    view.slider = figure.slider.as_ref().map(|slider| slider.label.as_str());
    view.description = if frame.description.is_empty() {
        &figure.caption
    } else {
        &frame.description
    };
    view.frames
        .extend(frames.iter().zip(values).map(|(frame, value)| FrameView {
            value,
            description: &frame.description,
            table: frame.table.as_ref().map(TableView::new),
        }));
    view.narrow = chart::panels(frames, view.shown, Size::NARROW);
    if frame.charts.len() == 1 {
        view.wide = chart::panels(frames, view.shown, Size::WIDE);
    }
    let shown = if view.wide.is_empty() {
        &view.narrow
    } else {
        &view.wide
    };
    view.slide = SlideLayout::of(shown, figure.slider.is_some(), view.doubt);
    if job.world.is_draft() {
        return view.render(name, job, output);
    }
    if !frame.charts.is_empty() {
        let image = Image::new(frame, &figure.caption, view.doubt, job.engine, job.world)?;
        view.image_width = image.width;
        view.images.push("svg");
        output.add(format!("{name}.svg"), image.svg);
        match image.png {
            Ok(png) => {
                view.images.push("png");
                output.add(format!("{name}.png"), png);
            }
            Err(letters) => output.undrawn.push(letters),
        }
    }
    output.add(format!("{name}.csv"), numbers::of_figure(figure)?);
    view.render(name, job, output)
}

impl<'a> View<'a> {
    fn new(name: &str, number: &'a str, caption: &'a str, job: &Job<'_>) -> Result<Self> {
        check_name(name)?;
        let id = [&job.page.name, name, job.engine.words.language()]
            .map(|part| escape::url(part).replace(['%', '.'], "_"));
        Ok(Self {
            id: format!("cj-{}", id.join("--")),
            stem: escape::url(name),
            number,
            caption,
            doubt: None,
            description: caption,
            slider: None,
            shown: 0,
            frames: Vec::new(),
            wide: Vec::new(),
            narrow: Vec::new(),
            slide: None,
            images: Vec::new(),
            image_width: 0,
        })
    }

    fn render(&self, name: &str, job: &Job<'_>, output: &mut Output) -> Result<Value> {
        let exhibit = Value::from(Serde(self));
        let render = |template, mode| {
            job.engine.render_line(
                template,
                context! { mode, exhibit => exhibit.clone(), base => job.base_url.as_str() },
            )
        };
        let fragments = [
            ("html", "exhibit.html", "fragment"),
            ("slide.html", "exhibit.html", "slide"),
            ("lms.html", "lms.html", "lms"),
        ];
        for (ending, template, mode) in fragments.into_iter().filter(|_| !job.world.is_draft()) {
            output.add(
                format!("{name}.{ending}"),
                portable(&render(template, mode)?),
            );
        }
        Ok(context! {
            kind => "exhibit",
            html => render("exhibit.html", "page")?,
            number => self.number,
            caption => self.caption,
            description => self.description,
            slider => self.slider,
            frame => Serde(&self.frames[self.shown]),
            image => self.images.last().map(|format| format!("{}.{format}", self.stem)),
        })
    }
}
