//! The files that `--save` names.

use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use conjugate_analysis::is_saved_fit;
use conjugate_study::Study;
use conjugate_world::{Error, File, Result, read_text};

use super::stage::{self, failure};
use crate::data::Data;

/// What each target held before the run read anything.
pub struct Targets(BTreeMap<PathBuf, Content>);

#[derive(PartialEq)]
enum Content {
    Nothing,
    Fit(String),
    /// A pipe or a device, which is written to and not replaced.
    Stream,
    Foreign,
}

impl Content {
    fn of(path: &Path) -> Self {
        let starts_as_json = || {
            let mut start = Vec::new();
            fs::File::open(path)
                .and_then(|file| file.take(8).read_to_end(&mut start))
                .is_ok_and(|_| start.contains(&b'{'))
        };
        match path.metadata() {
            Err(_) => Self::Nothing,
            Ok(found) if found.is_dir() => Self::Foreign,
            Ok(found) if !found.is_file() => Self::Stream,
            Ok(found) if found.len() == 0 => Self::Nothing,
            Ok(_) if !starts_as_json() => Self::Foreign,
            Ok(found) => read_text(&Data::none().files(), path, 2 * found.len())
                .ok()
                .filter(|text| is_saved_fit(text))
                .map_or(Self::Foreign, Self::Fit),
        }
    }
}

impl Targets {
    /// A slip such as `--save data.csv` would cost the user their rows.
    pub fn check(studies: &[Study]) -> Result<Self> {
        let mut targets = BTreeMap::new();
        for analysis in studies.iter().flat_map(|study| &study.analyses) {
            let Some(given) = &analysis.spec.storage.save else {
                continue;
            };
            let path = analysis.path(given);
            let content = Content::of(&path);
            if content == Content::Foreign {
                let is_same = |table: &&PathBuf| {
                    analysis.path(table).canonicalize().ok() == path.canonicalize().ok()
                };
                let cause = match analysis.data.iter().find(is_same) {
                    Some(table) => format!("this would replace the table {}", table.display()),
                    None => format!(
                        "this would replace {}, which is not a saved fit",
                        given.display()
                    ),
                };
                return Err(analysis.blame("save", cause));
            }
            targets.insert(path, content);
        }
        Ok(Self(targets))
    }

    /// The last step of a run, so that a run that fails can be repeated without counting rows twice.
    pub fn save(self, fits: Vec<File>) -> Result<()> {
        for (path, fit) in BTreeMap::from_iter(fits) {
            let before = self.0.get(&path);
            if before == Some(&Content::Stream) {
                fs::write(&path, fit).map_err(failure(&path))?;
                continue;
            }
            let target = behind_links(&path).map_err(failure(&path))?;
            let _lock = stage::take_turn(stage::parent(&target));
            if before != Some(&Content::of(&target)) {
                let cause = "something else wrote this file during the run, so nothing was saved; run the command again";
                return Err(Error::data(cause).at(path.display()));
            }
            stage::replace(&target, &fit).map_err(failure(&path))?;
        }
        Ok(())
    }
}

/// The file that a path leads to, even if that does not exist yet.
fn behind_links(path: &Path) -> std::io::Result<PathBuf> {
    match (path.canonicalize(), path.read_link()) {
        (Err(error), Ok(next)) if error.kind() == ErrorKind::NotFound => {
            behind_links(&stage::parent(path).join(next))
        }
        (Err(error), Err(_)) if error.kind() == ErrorKind::NotFound => Ok(path.to_owned()),
        (resolved, _) => resolved,
    }
}
