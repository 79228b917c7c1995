//! What each subcommand does.

mod build;
mod families;
mod figure;
mod fit;
mod mdbook;
mod new;

use clap::FromArgMatches;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use conjugate_analysis as analysis;
use conjugate_blr::blas;
use conjugate_study::Output;
use conjugate_world::{Error, Result};

use crate::cli::{self, Cli, Command, MdbookQuestion};
use crate::course::{self, Course};
use crate::disk::Disk;
use crate::{flags, help, terminal};

pub fn run() -> Result<()> {
    // Our own threads split the rows, which is faster and gives the same bits on any number of cores.
    blas::use_one_thread();
    let version = format!(
        "{}\n{}, {} kernel",
        env!("CARGO_PKG_VERSION"),
        blas::version().unwrap_or_default(),
        blas::kernel().unwrap_or_default()
    );
    let words = flags::with_values_joined(std::env::args_os());
    let mut command = cli::command().version(version);
    if words.iter().any(|word| word == "-h" || word == "--help") {
        command = command.mut_subcommand("fit", |fit| {
            help::suited(fit, words.get(2..).unwrap_or_default())
        });
    }
    let matches = command.get_matches_from(words);
    let disk = &Disk::default();
    let options = flags::options(matches.subcommand().map_or(&matches, |(_, own)| own))?;
    match Cli::from_arg_matches(&matches)
        .map_err(Error::usage)?
        .command
    {
        Command::Fit { model, data } => fit::run(model, data, options),
        Command::Build { paths } => {
            build::run(build::find(&paths, disk)?, Output::of(&options), disk, disk)
        }
        Command::Course => build::run(course::studies()?, Output::of(&options), &Course, disk),
        Command::New {
            folder,
            model,
            data,
            from,
        } => {
            let subject = match model {
                Some(model) => new::Subject::Tables { model, data },
                None => new::Subject::Lesson(from),
            };
            new::run(&folder, subject, options)
        }
        Command::Figure {
            study,
            name,
            language,
        } => figure::run(&study, &name, &language),
        Command::Mdbook { question: None } => mdbook::run(),
        Command::Mdbook {
            question: Some(MdbookQuestion::Supports { renderer }),
        } => mdbook::supports(&renderer),
        Command::Families { json } => families::run(json),
        Command::Completions { shell } => completions(shell),
    }
}

fn completions(shell: Shell) -> Result<()> {
    let models =
        PossibleValuesParser::new(analysis::models().into_iter().map(|listing| listing.name));
    let mut command = cli::command().mut_subcommand("fit", |fit| {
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
