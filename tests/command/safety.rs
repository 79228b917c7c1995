//! The command replaces or removes only what it wrote, and loses no rows.

use std::fs;
use std::process::Stdio;

use crate::support::{Scratch, files};

const TABLE: &str = "x,y\n0,1.1\n1,1.9\n2,3.2\n3,3.9\n4,5.1\n";
const FIT: &str = "fit regression data.csv --x x --y y --figures fit,parameters";
const MANIFEST: &str = ".conjugate-files.json";

#[test]
fn a_users_file_in_the_output_folder_stops_the_run_before_anything_changes() {
    for (name, arguments) in [
        ("fit.csv", "fit regression fit.csv --x x --y y"),
        (
            "predictions.csv",
            "fit regression data.csv --x x --y y --predict predictions.csv",
        ),
        ("index.md", FIT),
        ("results.json", FIT),
        ("fit.png", FIT),
    ] {
        let scratch = Scratch::with_data(TABLE);
        scratch.write(name, TABLE);
        let before = files(&scratch.path("."));
        scratch.refuses(
            &format!("{arguments} --out ."),
            1,
            &[name, "will not replace"],
        );
        assert!(files(&scratch.path(".")) == before, "{name}");
    }
}

#[test]
fn an_edited_output_is_the_users() {
    let scratch = Scratch::with_data(TABLE);
    scratch.text(&format!("{FIT} --out o"));
    scratch.write(
        "o/index.md",
        scratch.read("o/index.md").replace('\n', "\r\n"),
    );
    scratch.write("o/fit.svg", "mine");
    scratch.refuses(&format!("{FIT} --out o"), 1, &["fit.svg", "changed since"]);
    scratch.text("fit normal data.csv --y y --figures parameters --out o");
    assert_eq!(scratch.read("o/fit.svg"), "mine");
}

#[test]
fn stale_files_go_and_nothing_else() {
    let scratch = Scratch::with_data(TABLE);
    scratch.text(&format!("{FIT},predictions --predict-at 2 --out o"));
    let mine = ["notes.csv", ".report-backup", "fit.pdf", "predictions.csv"];
    mine.iter()
        .for_each(|name| scratch.write(&format!("o/{name}"), TABLE));
    scratch.text("fit normal data.csv --y y --figures parameters --out o");
    scratch.text("fit normal data.csv --y y --figures parameters --out fresh");
    let mut expected = files(&scratch.path("fresh"));
    expected.extend(mine.map(|name| (name.to_owned(), TABLE.into())));
    let found = files(&scratch.path("o"));
    assert!(found == expected, "{:?}", found.keys());
}

#[test]
fn a_dropped_language_goes_and_another_runs_study_stays() {
    let scratch = Scratch::with_data(TABLE);
    for name in ["a", "b"] {
        scratch.write(
            &format!("{name}.toml"),
            "model = 'normal'\ndata = 'data.csv'\ny = 'y'\nfigures = ['parameters']",
        );
    }
    scratch.text("build a.toml");
    scratch.text("build b.toml --lang en");
    assert!(scratch.path("html/ko/a/index.html").exists());
    scratch.text("build a.toml --lang en");
    assert!(scratch.path("html/en/b/index.html").exists() && !scratch.path("html/ko").exists());
}

#[test]
fn the_files_of_a_folder_without_a_manifest_are_the_users() {
    let scratch = Scratch::copy_of("tests/frozen/output-1");
    scratch.write("data.csv", TABLE);
    scratch.text(&format!("{FIT} --out edited"));
    fs::remove_file(scratch.path("edited").join(MANIFEST)).unwrap();
    scratch.write(
        "edited/index.html",
        scratch.read("edited/index.html") + "<p>Mine.</p>",
    );
    for folder in ["page", "edited"] {
        let before = files(&scratch.path(folder));
        scratch.refuses(
            &format!("{FIT} --out {folder}"),
            1,
            &[MANIFEST, "delete them", "another --out"],
        );
        assert!(files(&scratch.path(folder)) == before, "{folder}");
    }
}

#[test]
fn what_a_killed_run_had_staged_is_cleared_by_the_next() {
    let scratch = Scratch::with_data(TABLE);
    let staged = || {
        let mut names = Vec::from_iter(files(&scratch.path(".")).into_keys());
        names.retain(|name| name.contains(".conjugate-partial-"));
        names
    };
    scratch.write(
        "o/.conjugate-partial-abcdef/.conjugate-partial-123456",
        "half",
    );
    scratch.write("fits/.conjugate-partial-ghijkl", "half");
    assert_eq!(staged().len(), 2);
    scratch.text("fit normal data.csv --y y --figures parameters --out o --save fits/fit.json");
    assert_eq!(staged(), [""; 0]);
}

#[test]
fn files_that_nest_without_end_are_refused() {
    let deep = |open: &str, close: &str| open.repeat(50_000) + &close.repeat(50_000);
    let dotted = format!("{{ {}a = ", "a.".repeat(78)).repeat(78) + "1" + &" }".repeat(78);
    let sum = format!("{{{{ {}1 }}}}", "1+".repeat(100_000));
    for (file, text, phrase) in [
        (
            "prose.md",
            sum.clone(),
            "prose.md:1: this nests deeper than the limit of 100",
        ),
        ("prose.md", deep("> ", ""), "limit of 50"),
        (
            "prose.md",
            format!("$${}x$$", r"\sqrt".repeat(50_000)),
            "4000 bytes",
        ),
        ("look/page.md", sum, "page.md:1: this nests deeper"),
        (
            "look/page.md",
            "{% include 'page.md' %}".to_owned(),
            "recursion limit",
        ),
        (
            "look/messages/en/more.ftl",
            format!("more = {}", deep("{", "}")),
            "at most 100 brackets",
        ),
        (
            "study.toml",
            format!("prior = {}", deep("[", "]")),
            "study.toml:1",
        ),
        (
            "study.toml",
            format!("{}a = 1", "a.".repeat(50_000)),
            "study.toml:1",
        ),
        (
            "study.toml",
            format!("model = 'normal'\nprior = {dotted}"),
            "study.toml:2",
        ),
    ] {
        let scratch = Scratch::with_data(TABLE);
        scratch.write(
            "study.toml",
            "model = 'normal'\ndata = 'data.csv'\ny = 'y'\nfigures = []\nprose-file = 'prose.md'\ntemplates = 'look'",
        );
        scratch.write("prose.md", "");
        scratch.write("look/page.css", "");
        scratch.write(file, text);
        scratch.refuses("build study.toml --lang en", 1, &[phrase]);
    }
}

#[test]
fn a_fit_is_saved_only_over_nothing_or_another_fit() {
    let scratch = Scratch::with_data(TABLE);
    scratch.write("new.csv", "x\n1\n");
    scratch.write("results.json", scratch.text(&format!("{FIT} --json")));
    for name in ["new.csv", "data.csv", "results.json"] {
        let before = scratch.read(name);
        scratch.refuses(
            &format!("{FIT} --predict new.csv --save {name}"),
            2,
            &["would replace", name],
        );
        assert_eq!(scratch.read(name), before);
    }
    scratch.write("empty.json", "");
    for _ in 0..2 {
        scratch.text(&format!("{FIT} --save empty.json"));
    }
}

#[test]
fn of_runs_at_once_each_is_counted_or_refused() {
    let scratch = Scratch::with_data("y\n1\n2\n");
    scratch.text("fit gamma-poisson data.csv --y y --save fit.json");
    let start = |_| {
        scratch
            .command("fit gamma-poisson data.csv --resume fit.json --save fit.json")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let runs = Vec::from_iter((0..6).map(start));
    let counted = runs
        .into_iter()
        .filter_map(|mut run| run.wait().unwrap().success().then_some(()))
        .count();
    assert!(counted > 0);
    assert_eq!(
        scratch.json("fit gamma-poisson --resume fit.json")["rows"],
        2 + 2 * counted
    );
}

#[cfg(unix)]
#[test]
fn a_fit_is_saved_through_a_link_or_into_a_pipe() {
    let scratch = Scratch::with_data("y\n1\n2\n");
    std::os::unix::fs::symlink("target.json", scratch.path("link.json")).unwrap();
    scratch.text("fit gamma-poisson data.csv --y y --save link.json");
    scratch.text("fit gamma-poisson data.csv --resume link.json --save link.json");
    assert!(scratch.path("link.json").is_symlink());
    assert_eq!(
        scratch.json("fit gamma-poisson --resume target.json")["rows"],
        4
    );

    let pipe = scratch.path("pipe");
    assert!(
        std::process::Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let reader = std::thread::spawn(|| fs::read_to_string(pipe).unwrap());
    scratch.text("fit gamma-poisson data.csv --y y --save pipe");
    assert!(reader.join().unwrap().contains("\"groups\""));
}
