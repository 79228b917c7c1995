//! The study's options as flags.

use std::ffi::{OsStr, OsString};

use clap::builder::{
    OsStringValueParser, PathBufValueParser, PossibleValuesParser, TypedValueParser,
};
use clap::{Arg, ArgAction, ArgMatches, Command};
use conjugate_study::{Count, Options, Spec, keys};
use conjugate_world::{Error, Result};

pub fn add<'a>(command: Command, specs: impl IntoIterator<Item = &'a &'static Spec>) -> Command {
    command.args(specs.into_iter().map(|spec| flag(spec)))
}

fn flag(spec: &'static Spec) -> Arg {
    let flag = Arg::new(spec.name)
        .long(spec.name)
        .help(spec.help.trim())
        .help_heading(spec.heading);
    let flag = match spec.count {
        Count::Switch => return flag.action(ArgAction::SetTrue),
        Count::One => flag,
        Count::Many => flag.action(ArgAction::Append),
        Count::List => flag.action(ArgAction::Append).value_delimiter(','),
    };
    let flag = flag.value_name(spec.placeholder);
    match spec.choices {
        [] if spec.is_path() => flag
            .value_parser(PathBufValueParser::new())
            .value_hint(clap::ValueHint::AnyPath),
        [] => flag.value_parser(OsStringValueParser::new().try_map(|value| (spec.check)(&value))),
        choices => flag
            .ignore_case(true)
            .value_parser(PossibleValuesParser::new(choices)),
    }
}

/// The options that were given.
pub fn options(matches: &ArgMatches) -> Result<Options> {
    let mut options = Options::default();
    for id in matches.ids().map(clap::Id::as_str) {
        let is_given = matches.value_source(id) == Some(clap::parser::ValueSource::CommandLine);
        if let (true, Some(spec), Some(values)) = (is_given, keys::find(id), matches.get_raw(id)) {
            options
                .set(spec, values.map(OsString::from).collect())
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
            .is_some_and(|spec| spec.count != Count::Switch)
    };
    let mut joined = Vec::<OsString>::new();
    for word in words {
        let text = word.to_string_lossy();
        let is_flag = text == "-h"
            || text
                .strip_prefix("--")
                .is_some_and(|name| name.starts_with(char::is_alphabetic));
        match joined.last_mut() {
            Some(flag) if takes_value(flag) && text.starts_with('-') && !is_flag => {
                flag.extend([OsStr::new("="), &word])
            }
            _ => joined.push(word),
        }
    }
    joined
}
