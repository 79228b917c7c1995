//! The file of `--save` and `--resume`.

use std::path::Path;

use conjugate_world::{Error, Result, World, read_text};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::results::Source;
use crate::setup::Setup;

const FORMAT: u64 = 1;
const LARGEST_FILE: u64 = 256 << 20;

/// The sufficient statistics of a fit. The prior is no part of them, so it can change on resuming.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Saved<Statistics> {
    format: u64,
    pub setup: Setup,
    pub groups: Vec<Tally<Statistics>>,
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
    if format != FORMAT {
        let cause = if format > FORMAT {
            format!("format {format} is newer than this program's {FORMAT}; update `report`")
        } else {
            format!("there is no format {format}")
        };
        return Err(Error::data(cause).at(path.display()));
    }
    let saved: Saved<_> = serde_json::from_str(&text).map_err(foreign)?;
    let sha256 = Sha256::digest(&text)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    Ok((
        saved,
        Source {
            name: path.display().to_string(),
            sha256,
        },
    ))
}
