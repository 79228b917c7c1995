//! The study's options as flags.

use std::ffi::{OsStr, OsString};

use clap::builder::{
    OsStringValueParser, PathBufValueParser, PossibleValuesParser, TypedValueParser,
};
use clap::{Arg, ArgAction, ArgMatches, Command};
use conjugate_study::{Count, Flag, Options, keys};
use conjugate_world::{Error, Result};

pub fn add<'a>(command: Command, flags: impl IntoIterator<Item = &'a &'static Flag>) -> Command {
    command.args(flags.into_iter().map(|flag| argument(flag)))
}

fn argument(flag: &'static Flag) -> Arg {
    let argument = Arg::new(flag.name)
        .long(flag.name)
        .help(flag.help.trim())
        .help_heading(flag.heading);
    let argument = match flag.count {
        Count::Switch => return argument.action(ArgAction::SetTrue),
        Count::One => argument,
        Count::Many => argument.action(ArgAction::Append),
        Count::List => argument.action(ArgAction::Append).value_delimiter(','),
    };
    let argument = argument.value_name(flag.placeholder);
    match flag.choices {
        [] if flag.is_path() => argument
            .value_parser(PathBufValueParser::new())
            .value_hint(clap::ValueHint::AnyPath),
        [] => {
            argument.value_parser(OsStringValueParser::new().try_map(|value| (flag.check)(&value)))
        }
        choices => argument
            .ignore_case(true)
            .value_parser(PossibleValuesParser::new(choices)),
    }
}

/// The options that were given.
pub fn options(matches: &ArgMatches) -> Result<Options> {
    let mut options = Options::default();
    for id in matches.ids().map(clap::Id::as_str) {
        let is_given = matches.value_source(id) == Some(clap::parser::ValueSource::CommandLine);
        if let (true, Some(flag), Some(values)) = (is_given, keys::find(id), matches.get_raw(id)) {
            options
                .set(flag, values.map(OsString::from).collect())
                .map_err(Error::usage)?;
        }
    }
    Ok(options)
}

/// Writes `--title -20` as `--title=-20`. clap's own way to allow such values would also take the
/// next flag for one that was forgotten.
pub fn with_values_joined(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let takes_value = |word: &OsString| {
        word.to_str()
            .and_then(|word| keys::find(word.strip_prefix("--")?))
            .is_some_and(|flag| flag.count != Count::Switch)
    };
    let mut joined = Vec::<OsString>::new();
    for word in words {
        let text = word.to_string_lossy();
        let is_flag = text == "-h"
            || text
                .strip_prefix("--")
                .is_some_and(|name| name.starts_with(char::is_alphabetic));
        match joined.last_mut() {
            Some(argument) if takes_value(argument) && text.starts_with('-') && !is_flag => {
                argument.extend([OsStr::new("="), &word])
            }
            _ => joined.push(word),
        }
    }
    joined
}
