//! The built-in `templates/` folder, with the user's own files laid over it.

use std::path::Path;

use conjugate_world::{Error, Result, Templates};

/// A file in `overrides` replaces the built-in one of the same path.
pub fn load(overrides: Option<&Path>) -> Result<Templates> {
    let mut templates = conjugate::host::built_in_templates();
    if let Some(folder) = overrides {
        add_folder(&mut templates, folder)?;
    }
    Ok(templates)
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
