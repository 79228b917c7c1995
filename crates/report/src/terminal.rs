//! Text for standard output and standard error, in colour only on a terminal.

use std::io::{ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use conjugate_page::document::{Block, Page, Table, Warning};
use conjugate_world::{Error, Result};
use unicode_width::UnicodeWidthStr;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// Writes to standard output. A reader that has had enough, such as `head`, is no error.
pub fn print(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::data(error).at("standard output"))
        }
        _ => Ok(()),
    }
}

pub fn error(error: &Error) {
    remark(AnsiColor::Red, "error", &error.to_string());
    for line in error.excerpt() {
        let _ = writeln!(anstream::stderr(), "  {}", plain(line));
    }
}

pub fn note(text: &str) {
    remark(AnsiColor::Cyan, "note", text);
}

pub fn warnings(warnings: &[Warning], study: Option<&str>) {
    for warning in warnings {
        let place = study.map(|name| format!("{name}: ")).unwrap_or_default();
        remark(
            AnsiColor::Yellow,
            &format!("warning[{}]", warning.code),
            &format!("{place}{} {}", warning.finding, warning.advice),
        );
        if let Some(command) = &warning.command {
            remark(AnsiColor::Cyan, "  try", command);
        }
    }
}

fn remark(colour: AnsiColor, kind: &str, text: &str) {
    let style = colour.on_default().bold();
    // With standard error closed there is nowhere left to say so.
    let _ = writeln!(
        anstream::stderr(),
        "{style}{kind}:{style:#} {}",
        plain(text)
    );
}

/// A page's answers, tables and checks.
pub fn text(page: &Page) -> String {
    let paragraphs = page.blocks.iter().filter_map(|block| match block {
        Block::Answer(sentences) => Some(
            sentences
                .iter()
                .map(|sentence| format!("{}\n", plain(sentence)))
                .collect(),
        ),
        Block::Heading(text) => Some(format!("{BOLD}{}{BOLD:#}\n", plain(text))),
        Block::Check { text, .. } => Some(format!("{}\n", plain(text))),
        Block::Table(exhibit) => Some(format!(
            "{}{DIM}{}{DIM:#}\n",
            aligned(&exhibit.table),
            plain(&exhibit.caption)
        )),
        _ => None,
    });
    paragraphs.collect::<Vec<String>>().join("\n")
}

pub fn aligned(table: &Table) -> String {
    let header = table.header.iter().map(|text| plain(text)).collect();
    let body = table
        .rows
        .iter()
        .map(|row| row.iter().map(|cell| plain(&cell.text)).collect());
    let rows: Vec<Vec<String>> = std::iter::once(header).chain(body).collect();
    let width = |column| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|text: &String| text.width())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<_> = (0..table.header.len()).map(width).collect();

    let line = |(index, row): (usize, &Vec<String>)| {
        let cells = row
            .iter()
            .zip(&widths)
            .enumerate()
            .map(|(column, (text, width))| {
                let padding = " ".repeat(width - text.width());
                if column == 0 {
                    format!("{text}{padding}")
                } else {
                    format!("{padding}{text}")
                }
            });
        let style = if index == 0 || Some(index - 1) == table.highlight {
            BOLD
        } else {
            Style::new()
        };
        format!(
            "  {style}{}{style:#}\n",
            cells.collect::<Vec<_>>().join("  ")
        )
    };
    rows.iter().enumerate().map(line).collect()
}

/// Text that cannot steer the terminal, with numbers that can be pasted into a program.
fn plain(text: &str) -> String {
    text.replace('−', "-")
        .replace(|sign: char| sign.is_control() || sign == '\u{a0}', " ")
        .replace(conjugate_world::escape::turns_text, "\u{fffd}")
}
