//! The templates, styles, scripts and messages that are built in.

use conjugate_world::Templates;
use include_dir::{Dir, include_dir};

static BUILT_IN: Dir<'_> = include_dir!("$CONJUGATE_TEMPLATES");

/// Every built-in file, by its path below `templates`.
pub fn built_in_templates() -> Templates {
    let (mut templates, mut folders) = (Templates::default(), vec![&BUILT_IN]);
    while let Some(folder) = folders.pop() {
        for file in folder.files() {
            templates.insert(
                file.path(),
                String::from_utf8_lossy(file.contents()).into_owned(),
            );
        }
        folders.extend(folder.dirs());
    }
    templates
}
