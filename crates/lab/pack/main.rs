//! `pack MODULE.wasm UNPACKER.wasm OUT.html`, run from the workspace's root.

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::{env, fs, io};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use brotli::enc::BrotliEncoderParams;
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};
use wasm_bindgen_cli_support::Bindgen;

const LARGEST: usize = 4_000_000;

/// Each after those that it imports.
const MODULES: [&str; 18] = [
    "dom", "state", "storage", "link", "runner", "notices", "columns", "formula", "question",
    "fields", "dial", "named", "prior", "table", "points", "peek", "answer", "main",
];

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, unpacker, out] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: pack MODULE.wasm UNPACKER.wasm OUT.html".into());
    };
    let (module, unpacker) = (Bound::new(module)?, Bound::new(unpacker)?);

    let template = |name: &str| read_text(&Path::new("templates").join(name));
    let web = |name: &str| read_text(&Path::new("crates/lab/web").join(name));
    let modules = MODULES.iter().map(|name| web(&format!("{name}.js")));
    let (script, slider) = (
        unpacker.glue + &joined(&modules.collect::<Result<String, _>>()?),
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
        ("WORKER", module.glue + &web("worker.js")?),
        ("UNPACKER", base91(&gzip(&unpacker.wasm)?)),
        ("MODULE", base91(&brotli(&module.wasm)?)),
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

/// A module as wasm-bindgen finishes it.
struct Bound {
    wasm: Vec<u8>,
    /// The script that loads and calls the module. It defines `wasm_bindgen`.
    glue: String,
}

impl Bound {
    fn new(path: &str) -> Result<Self, Box<dyn Error>> {
        let mut output = Bindgen::new()
            .input_path(path)
            .no_modules(true)?
            .remove_name_section(true)
            .generate_output()?;
        Ok(Self {
            wasm: output.wasm_mut().emit_wasm(),
            glue: format!("{}\n", output.js()),
        })
    }
}

fn gzip(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    encoder.finish()
}

/// The window of 16 MiB spans the module, so a generic function's copies are found however far
/// apart they are. `q9_5` joins the quick search for matches of quality 9 to the better entropy
/// coding of quality 10, whose own search is many times slower.
fn brotli(mut bytes: &[u8]) -> io::Result<Vec<u8>> {
    let parameters = BrotliEncoderParams {
        quality: 10,
        q9_5: true,
        lgwin: 24,
        size_hint: bytes.len(),
        ..BrotliEncoderParams::default()
    };
    let mut packed = Vec::new();
    brotli::BrotliCompress(&mut bytes, &mut packed, &parameters)?;
    Ok(packed)
}

/// Writes each 13 bits as two printable characters, which adds 23% where Base64 adds 33%. The last
/// bits are padded with zeros, and the number of bytes comes first. `runner.js` reads it back.
///
/// Of the 94 characters, `<` could end the element, `{` could open a host's template tag, and `@`
/// marks the page's parts.
fn base91(bytes: &[u8]) -> String {
    let digits = Vec::from_iter(('!'..='~').filter(|digit| !"<{@".contains(*digit)));
    let mut text = format!("{} ", bytes.len());
    for start in (0..8 * bytes.len()).step_by(13) {
        let window = (0..3).fold(0, |window, offset| {
            window << 8 | usize::from(*bytes.get(start / 8 + offset).unwrap_or(&0))
        });
        let value = window >> (11 - start % 8) & 0x1fff;
        text.extend([digits[value / 91], digits[value % 91]]);
    }
    text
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
