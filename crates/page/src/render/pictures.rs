//! The image files that a page's prose names. The HTML holds them, and the Markdown has them beside it.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use conjugate_world::{Error, File, Result};
use percent_encoding::percent_decode_str;

use super::job::{Job, check_name};
use super::prose;
use crate::document::Block;

/// Of all the images on a page, each counted as often as it is shown.
const MOST_BYTES: u64 = 32 << 20;

const TYPES: [(&str, &str); 6] = [
    ("png", "png"),
    ("jpg", "jpeg"),
    ("jpeg", "jpeg"),
    ("gif", "gif"),
    ("webp", "webp"),
    ("svg", "svg+xml"),
];

#[derive(Default)]
pub struct Pictures {
    /// For each address in the prose, a `data:` address with the image itself.
    pub embedded: BTreeMap<String, String>,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl Pictures {
    pub fn read(job: &Job<'_>) -> Result<Self> {
        let (mut pictures, mut room) = (Self::default(), MOST_BYTES);
        let addresses = job.page.blocks.iter().flat_map(|block| match block {
            Block::Prose(source) => prose::images(&prose::sanitize(source)),
            _ => Vec::new(),
        });
        for address in addresses {
            let added = pictures.add(&address, room, job);
            room -= added.map_err(|error| error.at(format!("the image `{address}`")))?;
        }
        Ok(pictures)
    }

    /// Returns the image's size, which may be at most `room`.
    fn add(&mut self, address: &str, room: u64, job: &Job<'_>) -> Result<u64> {
        let decoded = percent_decode_str(address).decode_utf8_lossy();
        let parts = Vec::from_iter(decoded.split('/').filter(|part| *part != "."));
        if parts.contains(&"..") {
            return Err(Error::data(
                "it must be in the study's folder or below it, so copy it there",
            ));
        }
        parts.iter().try_for_each(|part| check_name(part))?;
        let path = PathBuf::from_iter(parts);
        let ending = path.extension().unwrap_or_default();
        let Some((_, kind)) = TYPES
            .iter()
            .find(|(own, _)| ending.eq_ignore_ascii_case(own))
        else {
            let endings = TYPES.map(|(ending, _)| ending).join(", ");
            return Err(Error::data(format!(
                "its name must end in one of {endings}"
            )));
        };

        let (source, mut bytes) = (job.page.home.join(&path), Vec::new());
        let stream = job.world.open(&source);
        let size = stream
            .and_then(|stream| stream.bytes.take(room + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::data(error).at(source.display()))? as u64;
        if size > room {
            let cause = format!(
                "the limit for a page's images is {} MiB in all",
                MOST_BYTES >> 20
            );
            return Err(Error::data(cause));
        }
        let embedded = format!(
            "data:image/{kind};base64,{}",
            BASE64_STANDARD.encode(&bytes)
        );
        self.embedded.insert(address.to_owned(), embedded);
        self.files.insert(path, bytes);
        Ok(size)
    }

    pub fn into_files(self) -> impl Iterator<Item = File> {
        self.files.into_iter()
    }
}
