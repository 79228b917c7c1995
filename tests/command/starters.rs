//! The studies that `report new` writes.

use std::path::Path;

use crate::lessons::replace_tables;
use crate::support::{ROOT, Scratch, files};

const TABLE: &str = "\"dose, mg\",age,y\n0,3,1.1\n1,1,1.9\n2,4,3.2\n3,1,3.9\n4,5,5.3\n5,9,5.8\n";

#[test]
fn a_starter_of_ones_own_table_gives_the_results_of_the_same_fit() {
    for (index, arguments) in [
        r#"regression data.csv --x '"dose, mg"' --x age --y y --no-intercept --predict new.csv --level 97.5%"#,
        r#"regression data.csv --x '"dose, mg"' --y y --degree 0..2 --predict-at -1,2 --label 'y=the "yield"' --unit g"#,
        "normal data.csv more.csv --y y --above mean=3 --above sigma=4 --unit g --title 'A # title' --figures parameters",
        "beta-binomial --given y=3,trials=10 --prior a=1,b=9,weight=0.5 --prior a=9,b=1,weight=0.5",
    ]
    .into_iter()
    .enumerate()
    {
        let scratch = Scratch::with_data(TABLE);
        scratch.write("more.csv", "y\n2\n");
        scratch.write("new.csv", "\"dose, mg\",age\n1,2\n");
        scratch.text(&format!("new studies/mine {arguments} --lang en"));
        let written = files(&scratch.path("studies/mine"));
        assert_eq!(Vec::from_iter(written.keys()), ["en.md", "study.toml"]);
        assert_eq!(scratch.json("build studies/mine"), scratch.json(&format!("fit {arguments}")), "{arguments}");
        let level = if index == 0 { "97.5%" } else { "95%" };
        assert!(scratch.read("html/en/mine/index.md").contains(&format!("quantity with {level} probability")));
    }
}

#[test]
fn a_starter_reads_the_users_table_where_it_is() {
    let scratch = Scratch::with_data("y\n1\n2\n");
    scratch.text("new a/../mine gamma-poisson data.csv --y y --figures parameters --save fit.json --out site");
    assert!(!scratch.path("fit.json").exists() && !scratch.path("site").exists());
    scratch.write("data.csv", "y\n1\n2\n3\n");
    let mut build = scratch.command("build .");
    assert!(
        build
            .current_dir(scratch.path("mine"))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(
        scratch
            .read("site/ko/mine/results.json")
            .contains("\"rows\": 3")
    );
    assert!(scratch.path("fit.json").exists());
}

#[test]
fn a_starter_that_would_not_build_or_would_replace_a_file_is_not_written() {
    let scratch = Scratch::with_data(TABLE);
    scratch.refuses("new mine normal data.csv --y height", 1, &["height"]);
    scratch.refuses(
        "new mine normal data.csv --y y --degree 2",
        2,
        &["--degree"],
    );
    scratch.refuses("new mine normal - --y y", 2, &["standard input"]);
    scratch.refuses(
        "new mine normal data.csv --y y --from regression",
        2,
        &["--from"],
    );
    scratch.refuses("new mine --from nothing", 2, &["nothing", "beta-bernoulli"]);
    scratch.refuses("new mine --y height", 2, &["--y", "MODEL"]);
    assert!(!scratch.path("mine").exists());

    scratch.write("mine/ko.md", "mine");
    scratch.refuses("new mine", 1, &["ko.md", "exists already"]);
    assert_eq!(files(&scratch.path("mine")).len(), 1);
}

#[test]
fn an_option_replaces_the_lessons_in_each_analysis() {
    let scratch = Scratch::new();
    scratch.text("new mine --from jeffreys --prior a=3,b=4 --figures parameters");
    let results = scratch.json("build mine --lang en");
    // One of the eight seeds came up.
    for analysis in ["jeffreys", "flat"] {
        assert_eq!(results["analyses"][analysis]["posterior"]["a"], 4.0);
    }
}

#[test]
fn a_starter_from_any_lesson_has_its_figures_and_none_of_its_words_and_takes_other_data() {
    let course = files(&Path::new(ROOT).join("reports"));
    let lessons = Vec::from_iter(
        course
            .keys()
            .filter_map(|name| name.strip_suffix("/study.toml")),
    );
    assert_eq!(lessons.len(), 19);
    let scratch = Scratch::new();
    for lesson in lessons {
        scratch.text(&format!("new {lesson} --from {lesson}"));
        let starter = scratch.read(&format!("{lesson}/study.toml"));
        let original = String::from_utf8_lossy(&course[&format!("{lesson}/study.toml")]);
        for line in original.lines() {
            let is_kept = starter.lines().any(|own| own == line);
            match line.split([' ', '.']).next().unwrap() {
                "model" | "data" | "figures" => assert!(is_kept, "{lesson}: {line}"),
                "title" | "summary" | "answer" | "label" | "unit" | "caption" | "truth"
                | "lab-link" => {
                    assert!(!is_kept, "{lesson}: {line}");
                }
                _ => {}
            }
        }

        replace_tables(&scratch, lesson);
        scratch.text(&format!("build {lesson} --lang en"));
        let page = scratch.read(&format!("html/en/{lesson}/index.html"));
        assert!(
            page.contains("provided that the model and the prior are right"),
            "{lesson}"
        );
        for story in ["stale-prose", "made up", "cj-line cj-truth"] {
            assert!(!page.contains(story), "{lesson}: {story}");
        }
    }
}
