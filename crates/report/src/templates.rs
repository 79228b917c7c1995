//! The built-in `templates/` folder, with the user's own files laid over it.

use std::path::Path;

use conjugate_world::{Error, Result, Templates};
use include_dir::{Dir, include_dir};

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// A file in `overrides` replaces the built-in one of the same path.
pub fn load(overrides: Option<&Path>) -> Result<Templates> {
    let mut templates = Templates::default();
    add_built_in(&mut templates, &BUILT_IN);
    if let Some(folder) = overrides {
        add_folder(&mut templates, folder)?;
    }
    Ok(templates)
}

fn add_built_in(templates: &mut Templates, folder: &Dir<'_>) {
    for file in folder.files() {
        templates.insert(
            file.path(),
            String::from_utf8_lossy(file.contents()).into_owned(),
        );
    }
    folder
        .dirs()
        .for_each(|inner| add_built_in(templates, inner));
}

fn add_folder(templates: &mut Templates, folder: &Path) -> Result<()> {
    let visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    for entry in walkdir::WalkDir::new(folder)
        .follow_links(true)
        .into_iter()
        .filter_entry(visible)
    {
        let entry = entry.map_err(|error| Error::usage(error).at("--templates"))?;
        let path = entry.path();
        if let (true, Ok(relative)) = (entry.file_type().is_file(), path.strip_prefix(folder)) {
            let text = std::fs::read_to_string(path)
                .map_err(|error| Error::data(error).at(path.display()))?;
            templates.insert(relative, text);
        }
    }
    Ok(())
}
