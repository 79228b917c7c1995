//! The file of `--save` and `--resume`.

use std::collections::BTreeMap;
use std::path::Path;

use conjugate_world::{Error, Result, World, read_text};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::results::Source;
use crate::setup::Setup;

/// Format 2 only adds keys, each with a default, so one reader serves both.
const FORMAT: u64 = 2;
const LARGEST_FILE: u64 = 256 << 20;

/// The sufficient statistics of a fit. The prior is no part of them, so it can change on resuming.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Saved<Statistics> {
    format: u64,
    pub setup: Setup,
    pub groups: Vec<Tally<Statistics>>,
    /// A fingerprint of each table that it holds.
    #[serde(default)]
    pub holds: Vec<String>,
}

/// What one group's rows add up to.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tally<Statistics> {
    /// Set under `--group`.
    pub name: Option<String>,
    pub rows: u64,
    pub statistics: Statistics,
}

pub fn to_text<Statistics: Serialize>(
    setup: &Setup,
    groups: &[Tally<Statistics>],
    holds: Vec<String>,
) -> Result<String> {
    let groups = groups
        .iter()
        .map(|tally| Tally {
            name: tally.name.clone(),
            rows: tally.rows,
            statistics: &tally.statistics,
        })
        .collect();
    let saved = Saved {
        format: FORMAT,
        setup: setup.clone(),
        groups,
        holds,
    };
    Ok(serde_json::to_string(&saved).map_err(Error::data)? + "\n")
}

/// The statistics stay unparsed until the model is known to be the right one.
pub fn load(world: &dyn World, path: &Path) -> Result<(Saved<serde_json::Value>, Source)> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    let text = read_text(world, path, LARGEST_FILE)?;
    let foreign = |error| {
        Error::data(format!("this is not a fit saved with --save: {error}")).at(path.display())
    };
    let Version { format } = serde_json::from_str(&text).map_err(foreign)?;
    if !(1..=FORMAT).contains(&format) {
        let cause = if format > FORMAT {
            format!("format {format} is newer than this program's {FORMAT}; update `report`")
        } else {
            format!("there is no format {format}")
        };
        return Err(Error::data(cause).at(path.display()));
    }
    let mut saved: Saved<_> = serde_json::from_str(&text).map_err(foreign)?;
    let sha256 = fingerprint(&text);
    // Format 1 does not say what it holds, but can itself be recognised.
    if format == 1 {
        saved.holds.push(sha256.clone());
    }
    Ok((
        saved,
        Source {
            name: path.display().to_string(),
            sha256,
        },
    ))
}

pub fn fingerprint(text: &str) -> String {
    Sha256::digest(text)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// Whether `text` is a fit saved with `--save`, by this release or any other.
pub fn is_saved_fit(text: &str) -> bool {
    let keys = serde_json::from_str::<BTreeMap<String, IgnoredAny>>(text).unwrap_or_default();
    ["format", "setup", "groups"]
        .iter()
        .all(|key| keys.contains_key(*key))
}
