//! The file that holds a saved fit.

use std::collections::BTreeMap;
use std::path::Path;

use conjugate_spec::values::NoiseKind;
use conjugate_world::{Error, Result, World, read_text};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::results::Source;
use crate::setup::Setup;

/// One reader serves every format, since each new key has a default. [`load`] migrates the rest.
const FORMAT: u64 = 3;
const LARGEST_FILE: u64 = 256 << 20;

/// Options of the model that the statistics do not depend on, each with its values as they were written.
pub type Remembered = BTreeMap<String, Vec<String>>;

/// A fit's model and its sufficient statistics. The prior is no part of those, so it can change on resuming.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Saved {
    format: u64,
    pub setup: Setup,
    /// Formats 1 and 2 have none.
    #[serde(default)]
    pub options: Option<Remembered>,
    pub groups: Vec<Tally>,
    /// A fingerprint of each table that it holds.
    #[serde(default)]
    pub holds: Vec<String>,
    /// The codes of the checks that its rows failed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<String>,
}

/// What one group's rows add up to.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tally {
    /// Set under `--group`.
    pub name: Option<String>,
    pub rows: u64,
    /// They stay unparsed until the model is known to be the right one.
    pub statistics: Value,
}

impl Saved {
    pub fn new(setup: &Setup, options: Remembered, groups: Vec<Tally>, holds: Vec<String>) -> Self {
        Self {
            format: FORMAT,
            setup: setup.clone(),
            options: Some(options),
            groups,
            holds,
            doubts: Vec::new(),
        }
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok((serde_json::to_string(self).map_err(Error::data)? + "\n").into_bytes())
    }
}

/// A saved fit, with the file that it came from.
pub type Resumed = (Saved, Source);

pub fn load(world: &dyn World, path: &Path, name: String) -> Result<Resumed> {
    let text = read_text(world, path, LARGEST_FILE)?;
    let (mut saved, sha256) = (parse(&text, path)?, fingerprint(&text));
    // Format 1 does not say what it holds, but can itself be recognised.
    if saved.format == 1 {
        saved.holds.push(sha256.clone());
    }
    if saved.format < 3 {
        saved.setup.sorts_by_bytes = true;
    }
    // Until format 3 a series had no time, and so is one stretch of rows in the order given.
    if saved.format < 3 && saved.setup.noise == Some(NoiseKind::Ar1) {
        for Tally { statistics, .. } in &mut saved.groups {
            let stretch = json!({"first": 0, "last": 0, "series": statistics.take()});
            *statistics = json!({"step": {"unit": "row"}, "stretches": [stretch]});
        }
    }
    Ok((saved, Source { name, sha256 }))
}

fn parse(text: &str, path: &Path) -> Result<Saved> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    let foreign = |error| {
        Error::data(format!("this is not a fit that Conjugate saved: {error}")).at(path.display())
    };
    let Version { format } = serde_json::from_str(text).map_err(foreign)?;
    if !(1..=FORMAT).contains(&format) {
        let cause = if format > FORMAT {
            format!("format {format} is newer than this program's {FORMAT}; update `report`")
        } else {
            format!("there is no format {format}")
        };
        return Err(Error::data(cause).at(path.display()));
    }
    serde_json::from_str(text).map_err(foreign)
}

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::data(format!("the saved fit is damaged: {cause}"))
}

pub fn fingerprint(text: &str) -> String {
    Sha256::digest(text)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// Whether `text` is a fit that was saved by this release or any other.
pub fn is_saved_fit(text: &str) -> bool {
    let keys = serde_json::from_str::<BTreeMap<String, IgnoredAny>>(text).unwrap_or_default();
    ["format", "setup", "groups"]
        .iter()
        .all(|key| keys.contains_key(*key))
}
