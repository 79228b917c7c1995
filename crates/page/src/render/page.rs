//! One study's page, as HTML and as Markdown, with the files of its figures and tables.

use conjugate_world::{Result, escape};
use minijinja::value::Serde;
use minijinja::{Value, context};
use rayon::prelude::*;

use super::job::{Job, Output};
use super::pictures::Pictures;
use super::site::Place;
use super::{exhibit, math, prose};
use crate::document::{Block, Formula};
use crate::words::say;

/// `place` is `None` for a page that stands alone.
pub fn render(job: &Job<'_>, place: Option<&Place>) -> Result<Output> {
    let (page, pictures) = (job.page, Pictures::read(job)?);
    let render_block = |index| {
        let mut output = Output::default();
        Ok((block(index, job, &pictures, &mut output)?, output))
    };
    // Collected in order, so that the error reported is always the first on the page.
    let rendered: Vec<Result<_>> = (0..page.blocks.len())
        .into_par_iter()
        .map(render_block)
        .collect();
    let (mut blocks, mut output) = (Vec::new(), Output::default());
    for result in rendered {
        let (block, files) = result?;
        blocks.push(block);
        output.absorb("", files);
    }
    let values = context! {
        blocks,
        place => Serde(place),
        title => page.title.as_str(),
        summary => page.summary.as_str(),
        part => page.part.as_deref(),
        lab => page.lab.as_deref(),
    };
    output.add(
        "index.html",
        job.engine.render("page.html", values.clone())?,
    );
    output.add("index.md", job.engine.render("page.md", values)?);
    output.files.extend(pictures.into_files());
    if !page.is_students_copy {
        output.add("results.json", page.results.as_str());
    }
    Ok(output)
}

fn block(index: usize, job: &Job<'_>, pictures: &Pictures, output: &mut Output) -> Result<Value> {
    let blocks = &job.page.blocks;
    let number = |message| {
        let alike = |other: &&Block| {
            std::mem::discriminant(*other) == std::mem::discriminant(&blocks[index])
        };
        say!(
            job.engine.words,
            message,
            number = blocks[..=index].iter().filter(alike).count()
        )
    };
    Ok(match &blocks[index] {
        Block::Answer(sentences) => context! { kind => "answer", sentences => Serde(sentences) },
        Block::Heading(text) => context! { kind => "heading", text => text.as_str() },
        Block::Prose(source) => {
            let source = prose::sanitize(source);
            context! { kind => "prose", html => prose::html(&source, &say!(job.engine.words, "page-scroll"), &pictures.embedded)?, markdown => prose::markdown(&source) }
        }
        Block::Solution(text) => context! { kind => "solution", text => text.as_str() },
        Block::EndOfSolution => context! { kind => "endsolution" },
        Block::Warning(warning) => context! {
            kind => "warning",
            code => warning.code.as_str(),
            finding => warning.finding.as_str(),
            advice => warning.advice.as_str(),
            command => warning.command.as_deref().map(escape::plain),
            fence => warning.command.as_deref().map(fence),
        },
        Block::Figure(figure) => {
            exhibit::figure(figure, &number("page-figure-number"), job, output)?
        }
        Block::Table(table) => exhibit::table(table, &number("page-table-number"), job, output)?,
        Block::Formulas(formulas) => {
            context! { kind => "formulas", steps => formulas.iter().map(step).collect::<Result<Vec<_>>>()? }
        }
        Block::ModelChecks(text) => {
            context! { kind => "check", outcome => "model", text => text.as_str() }
        }
        Block::Check { passed, text } => {
            let outcome = passed.map_or(
                "undecided",
                |passed| if passed { "passed" } else { "failed" },
            );
            context! { kind => "check", outcome, text => text.as_str() }
        }
        Block::Colophon { facts, command } => {
            context! { kind => "colophon", facts => Serde(facts), command => escape::plain(command), fence => fence(command) }
        }
    })
}

/// A fence of code in Markdown must be longer than any run of backticks inside it.
fn fence(code: &str) -> String {
    let runs = code.split(|letter| letter != '`').map(str::len);
    "`".repeat(runs.fold(2, usize::max) + 1)
}

fn step(formula: &Formula) -> Result<Value> {
    let both = |latex: &str| {
        Ok(context! { mathml => math::display(latex)?, latex => math::source(latex) })
    };
    let substituted: Result<_> = formula.substituted.as_deref().map(both).transpose();
    Ok(
        context! { label => formula.label.as_str(), general => both(&formula.general)?, substituted => substituted? },
    )
}
