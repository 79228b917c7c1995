//! The example sites, built from their committed files by the real Quarto and mdBook.

use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::driver::{Browser, DESKTOP, Driver, Key, program};
use crate::{View, run, scratch};

/// The means of Beta(2 + 6, 2 + 10), and of Beta(2 + 26, 2 + 10) after twenty more heads.
const MEANS: [&str; 2] = ["0.40", "0.70"];

/// A copy of an example, less whatever an earlier build left in it.
fn checkout(example: &str, name: &str) -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("examples")
        .join(example);
    let folder = scratch(name);
    let is_built =
        |name: &std::ffi::OsStr| ["_site", ".quarto", "book"].iter().any(|own| name == *own);
    let entries = walkdir::WalkDir::new(&source).into_iter();
    for entry in entries.filter_entry(|entry| !is_built(entry.file_name())) {
        let path = entry.unwrap().into_path();
        let copy = folder.join(path.strip_prefix(&source).unwrap());
        match path.is_dir() {
            true => fs::create_dir_all(copy).unwrap(),
            false => drop(fs::copy(path, copy).unwrap()),
        }
    }
    folder
}

/// A site generator in `folder`, with our command first on its `PATH`.
fn generator(name: &str, folder: &Path) -> Command {
    let ours = Path::new(env!("CARGO_BIN_EXE_report")).parent().unwrap();
    let path = std::env::var_os("PATH").unwrap_or_default();
    let path = [ours.to_owned()]
        .into_iter()
        .chain(std::env::split_paths(&path));
    let mut command = Command::new(program(&name.to_uppercase(), &[name]));
    command.env("PATH", std::env::join_paths(path).unwrap());
    command.current_dir(folder);
    command
}

fn toss_twenty_heads(folder: &Path) {
    let file = folder.join("studies/coin/tosses.csv");
    fs::write(
        &file,
        fs::read_to_string(&file).unwrap() + &"1\n".repeat(20),
    )
    .unwrap();
}

/// The page has a table with this posterior mean, and a slider that works.
fn assert_shows(browser: &Browser, page: &Path, mean: &str) {
    browser.open(page);
    let table = View::of(browser, ".cj[id*='--parameters--']");
    assert!(
        table.cells.iter().any(|cell| cell.starts_with(mean)),
        "{table:?}"
    );
    let figure = ".cj[id*='--strength--']";
    let before = View::of(browser, figure);
    browser.press(&format!("{figure} input"), Key::Right);
    assert_ne!(View::of(browser, figure).paths, before.paths);
}

fn assert_builds_afresh(name: &str, build: &str, source: &str, page: &str) {
    let (folder, browser) = (
        checkout(name, &format!("{name}-site")),
        Browser::start(DESKTOP),
    );
    for mean in MEANS {
        run(generator(name, &folder).arg(build));
        assert_shows(&browser, &folder.join(page), mean);
        toss_twenty_heads(&folder);
    }

    let text = fs::read_to_string(folder.join(source)).unwrap();
    fs::write(
        folder.join(source),
        text.replace("coin strength", "coin strenght"),
    )
    .unwrap();
    let output = generator(name, &folder).arg(build).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        !output.status.success() && message.contains("no `strenght`"),
        "{message}"
    );
}

#[test]
fn quarto_renders_fresh_figures_and_stops_at_a_wrong_name() {
    assert_builds_afresh("quarto", "render", "index.qmd", "_site/index.html");
}

#[test]
fn mdbook_builds_fresh_figures_and_stops_at_a_wrong_name() {
    assert_builds_afresh("mdbook", "build", "src/coin.md", "book/coin.html");
}

#[test]
fn quarto_puts_an_image_and_a_table_in_a_word_document() {
    let folder = checkout("quarto", "quarto-word");
    run(generator("quarto", &folder).args(["render", "index.qmd", "--to", "docx"]));
    let file = fs::File::open(folder.join("_site/index.docx")).unwrap();
    let mut document = zip::ZipArchive::new(file).unwrap();
    let text = std::io::read_to_string(document.by_name("word/document.xml").unwrap()).unwrap();
    assert!(text.contains("<pic:pic") && text.contains("<w:tbl>") && text.contains(MEANS[0]));
}

#[test]
fn mdbook_serves_a_new_figure_when_the_data_change() {
    let folder = checkout("mdbook", "mdbook-served");
    let port = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port();
    let mut command = generator("mdbook", &folder);
    command.args([
        "serve",
        "--hostname",
        "127.0.0.1",
        "--port",
        &port.to_string(),
    ]);
    let _server = Driver(command.stderr(Stdio::null()).spawn().unwrap());
    let tosses = folder.join("studies/coin/tosses.csv");
    for mean in MEANS {
        let page = || {
            ureq::get(format!("http://127.0.0.1:{port}/coin.html"))
                .call()?
                .into_body()
                .read_to_string()
        };
        // The limit only keeps a failure from hanging.
        let limit = Instant::now() + Duration::from_secs(300);
        while !page().is_ok_and(|page| page.contains(&format!(">{mean}"))) {
            assert!(Instant::now() < limit, "the page never showed {mean}");
            std::thread::sleep(Duration::from_secs(3));
            // mdBook starts to watch only some time after it starts to serve.
            let file = fs::File::options().append(true).open(&tosses).unwrap();
            file.set_modified(std::time::SystemTime::now()).unwrap();
        }
        toss_twenty_heads(&folder);
    }
}
