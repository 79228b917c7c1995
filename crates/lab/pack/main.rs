//! `pack MODULE.wasm OUT.html`, run from the workspace's root.

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::{env, fs, io};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};
use wasm_bindgen_cli_support::Bindgen;

const LARGEST: usize = 4_000_000;

/// Each after those that it imports.
const MODULES: [&str; 14] = [
    "dom", "state", "storage", "link", "runner", "notices", "columns", "question", "fields",
    "prior", "table", "points", "answer", "main",
];

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, out] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: pack MODULE.wasm OUT.html".into());
    };
    let mut bound = Bindgen::new()
        .input_path(module)
        .no_modules(true)?
        .remove_name_section(true)
        .generate_output()?;
    let mut packed = GzEncoder::new(Vec::new(), Compression::best());
    packed.write_all(&bound.wasm_mut().emit_wasm())?;

    let template = |name: &str| read_text(&Path::new("templates").join(name));
    let web = |name: &str| read_text(&Path::new("crates/lab/web").join(name));
    let modules = MODULES.iter().map(|name| web(&format!("{name}.js")));
    let (script, slider) = (
        joined(&modules.collect::<Result<String, _>>()?),
        template("slider.js")?,
    );
    let hashes = [&script, &slider]
        .map(|code| format!("'sha256-{}'", STANDARD.encode(Sha256::digest(code))));
    let parts = [
        ("HASHES", hashes.join(" ")),
        (
            "STYLE",
            [
                template("exhibit.css")?,
                template("chart.css")?,
                template("page.css")?,
                web("lab.css")?,
            ]
            .concat(),
        ),
        ("SLIDER", slider),
        ("SCRIPT", script),
        ("WORKER", format!("{}\n{}", bound.js(), web("worker.js")?)),
        ("MODULE", STANDARD.encode(packed.finish()?)),
    ];
    let page = parts.iter().fold(web("index.html")?, |page, (name, text)| {
        page.replacen(&format!("@{name}@"), text, 1)
    });
    if page.len() > LARGEST {
        return Err(format!(
            "the lab has {} bytes, and its limit is {LARGEST}",
            page.len()
        )
        .into());
    }
    fs::create_dir_all(Path::new(out).parent().unwrap_or(Path::new(".")))?;
    Ok(fs::write(out, page)?)
}

/// A browser turns every line end into a line feed before it hashes a script, so the hashes in the
/// content security policy must be of that text, whatever line ends the checkout has.
fn read_text(path: &Path) -> io::Result<String> {
    Ok(fs::read_to_string(path)?
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}

/// The modules share one scope here, so their names must differ, and each import takes one line.
fn joined(modules: &str) -> String {
    let lines = modules.lines().filter(|line| !line.starts_with("import "));
    lines
        .map(|line| line.strip_prefix("export ").unwrap_or(line).to_owned() + "\n")
        .collect()
}
