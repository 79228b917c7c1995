//! Turns pages into the files of the output folder.

use std::path::Path;

use crate::assets::Assets;
use crate::document::Page;
use crate::error::Result;
use crate::words::Words;

/// What every output shares.
pub struct Settings<'a> {
    pub assets: &'a Assets,
    /// Where the output folder will be served, for the images of LMS fragments.
    pub base_url: Option<&'a str>,
}

/// The pages of one language, in reading order.
pub struct Edition<'a> {
    pub words: &'a Words,
    pub pages: Vec<Page>,
}

/// Writes a folder for each language and study, with contents pages. Returns notices for the user.
pub fn write_site(
    folder: &Path,
    editions: &[Edition<'_>],
    settings: &Settings<'_>,
) -> Result<Vec<String>> {
    let _ = (folder, editions, settings);
    Ok(Vec::new())
}

/// Writes one page's files straight into `folder`. Returns notices for the user.
pub fn write_page(
    folder: &Path,
    page: &Page,
    words: &Words,
    settings: &Settings<'_>,
) -> Result<Vec<String>> {
    let _ = (folder, page, words, settings);
    Ok(Vec::new())
}
