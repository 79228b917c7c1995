//! What each subcommand does.

mod build;
mod families;
mod fit;
mod new;

use clap::builder::PossibleValuesParser;
use clap::{CommandFactory, FromArgMatches};
use clap_complete::Shell;
use conjugate_blr::blas;

use crate::analysis::{self, Outcome};
use crate::cli::{Cli, Command};
use crate::error::{Error, Result};
use crate::study::{self, Study};
use crate::terminal;

pub fn run() -> Result<()> {
    // Our own threads split the rows, which is faster and gives the same bits on any number of cores.
    blas::use_one_thread();
    let version = format!(
        "{}\n{}, {} kernel",
        env!("CARGO_PKG_VERSION"),
        blas::version().unwrap_or_default(),
        blas::kernel().unwrap_or_default()
    );
    let matches = Cli::command().version(version).get_matches();
    match Cli::from_arg_matches(&matches)
        .map_err(Error::usage)?
        .command
    {
        Command::Fit(flags) => fit::run(
            *flags,
            matches.subcommand().map_or(&matches, |(_, own)| own),
        ),
        Command::Build { paths, output } => build::run(build::find(&paths)?, output),
        Command::Course(output) => build::run(study::course()?, output),
        Command::New { folder, from } => new::run(&folder, &from),
        Command::Families { json } => families::run(json),
        Command::Completions { shell } => completions(shell),
    }
}

fn completions(shell: Shell) -> Result<()> {
    let models =
        PossibleValuesParser::new(analysis::models().into_iter().map(|listing| listing.name));
    let mut command = Cli::command().mut_subcommand("fit", |fit| {
        fit.mut_args(|argument| {
            if argument.get_id() == "model" {
                argument.value_parser(models.clone())
            } else {
                argument
            }
        })
    });
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "report", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))
}

/// The last step of a run, so that a run that fails can be repeated without counting rows twice.
fn check_and_save(studies: &[(Study, Vec<Outcome>)]) -> Result<()> {
    let all = || {
        studies
            .iter()
            .flat_map(|(study, outcomes)| outcomes.iter().map(move |outcome| (study, outcome)))
    };
    if let Some((study, _)) = all().find(|(_, outcome)| outcome.results.fails_grid_check()) {
        return Err(Error::data(
            "the grid check disagrees with the closed form, so do not rely on this result",
        )
        .at(&study.name));
    }
    all()
        .filter_map(|(_, outcome)| outcome.to_save.as_ref())
        .try_for_each(|(path, text)| crate::render::replace_file(path, text.as_bytes()))
}
