//! One table, from its path to its rows.

use std::path::Path;

use conjugate_world::{Error, Result, World, is_standard_input};

use crate::format::Format;
use crate::frame::Frame;
use crate::input::{Container, Input};
use crate::options::request;
use crate::request::{Column, Consumer, Receipt, Request};
use crate::survey::Survey;
use crate::{delimited, workbook};

/// Hands every usable row to `consume`.
pub fn read(
    world: &dyn World,
    path: &Path,
    format: &Format,
    columns: &[Column],
    consume: &mut Consumer<'_>,
) -> Result<Receipt> {
    if let Some(frame) = held(world, path) {
        return frame.read(format, columns, consume);
    }
    let request = request(format, columns)?;
    let mut run = || {
        let mut input = Input::new(world.open(path)?);
        let receipt = match input.container()? {
            Container::Text => delimited::read(&mut input, &request, consume)?,
            Container::Zip => workbook::read(&mut input, &request, consume)?,
        };
        Ok(Receipt {
            sha256: input.sha256()?,
            ..receipt
        })
    };
    run().map_err(|error: Error| error.at(name(path)))
}

/// What the table's columns hold, `names` first. A pipe can still be read afterwards.
pub fn survey(world: &dyn World, path: &Path, format: &Format, names: &[String]) -> Result<Survey> {
    if let Some(frame) = held(world, path) {
        return frame.survey(format, names);
    }
    let columns = Column::labels(names);
    let request = Request {
        is_survey: true,
        ..request(format, &columns)?
    };
    let run = || {
        let mut input = Input::new(world.peek(path)?);
        match input.container()? {
            Container::Text => delimited::survey(&mut input, &request),
            Container::Zip => workbook::survey(&mut input, &request),
        }
    };
    run().map_err(|error| error.at(name(path)))
}

fn held<'a>(world: &'a dyn World, path: &Path) -> Option<&'a Frame> {
    world.frame(path)?.downcast_ref()
}

fn name(path: &Path) -> String {
    if is_standard_input(path) {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}
