//! Solutions, a student's copy, and the images of prose.

use crate::support::{Scratch, files};

const STUDY: &str = r#"
model = "regression"
data = "data.csv"
x = "x"
y = "y"
lab-link = true
answer = false
prose = """
Find the slope. ![The apparatus](figures/the%20rig.svg)

{% solution %}
Hushed: it is {{ parameters[1].mean | decimals(4) }}. ![](worked.png)
{{ show("fit") }}
{% endsolution %}

Is every row sound?
{% set kept %}{% solution %}Hushed again.{% endsolution %}{% endset %}{{ kept | upper }}
"""
"#;

/// The slope is 1.2345 exactly, since the stray row is at the mean of x.
fn exercise() -> Scratch {
    let rows = (-6..=6_i32).map(|x| {
        let noise = if x == 0 {
            9.0
        } else {
            0.1 * f64::from(x * x % 3)
        };
        format!("{x},{}\n", 1.2345 * f64::from(x) + noise)
    });
    let scratch = Scratch::with_data(&format!("x,y\n{}", String::from_iter(rows)));
    scratch.write("task.toml", STUDY);
    for folder in ["figures", "html/lab"] {
        std::fs::create_dir_all(scratch.path(folder)).unwrap();
    }
    scratch.write("figures/the rig.svg", "<svg/>");
    scratch.write("worked.png", "worked out");
    scratch.write("html/lab/index.html", "");
    scratch
}

#[test]
fn solutions_are_folded_with_all_that_the_prose_does_not_place() {
    let scratch = exercise();
    scratch.text("build task.toml");
    for (language, word) in [("en", "Solution"), ("ko", "풀이")] {
        let html = scratch.read(&format!("html/{language}/task/index.html"));
        let main = html.split_once("<main>").unwrap().1;
        let parts = Vec::from_iter(main.split(r#"<details class="solution">"#));
        assert_eq!(parts.len(), 3);
        assert!(
            !parts[0].contains("1.23")
                && !parts[0].contains("<figure")
                && !parts[0].contains(r#"class="answer""#)
        );
        assert!(
            parts[0]
                .contains(r#"<img src="data:image/svg+xml;base64,PHN2Zy8+" alt="The apparatus""#)
        );
        assert!(
            parts[1].contains(word)
                && parts[1].contains("it is 1.2345")
                && parts[1].contains("<figure")
        );
        assert!(parts[2].contains(r#"data-code="outlier""#) && html.contains("lab/index.html#"));
    }
    assert!(
        scratch
            .read("html/en/task/index.md")
            .contains("![The apparatus](figures/the%20rig.svg)")
    );
    assert_eq!(scratch.read("html/en/task/figures/the rig.svg"), "<svg/>");
    assert!(!scratch.read("html/en/index.html").contains("1.23"));
}

#[test]
fn no_file_of_a_students_copy_holds_a_solution_even_over_an_earlier_copy() {
    let scratch = exercise();
    scratch.text("build task.toml");
    let output = scratch.run("build task.toml --solutions omit");
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("outlier"));
    let page = files(&scratch.path("html/en/task"));
    assert_eq!(
        Vec::from_iter(page.keys()),
        ["figures/the rig.svg", "index.html", "index.md"]
    );
    assert!(
        scratch
            .read("html/ko/task/index.html")
            .contains("Is every row sound?")
    );
    for (name, bytes) in files(&scratch.path("html")) {
        let text = String::from_utf8_lossy(&bytes).to_lowercase();
        for secret in [
            "1.234",
            "hushed",
            "outlier",
            "worked.png",
            "lab/index.html#",
            "results.json",
        ] {
            assert!(!text.contains(secret), "{name} holds {secret}");
        }
    }
}

#[test]
fn a_students_copy_keeps_the_figures_that_are_shown_and_the_studies_that_are_no_exercises() {
    let scratch = exercise();
    let study = |rest: &str| format!("model = 'normal'\ndata = 'data.csv'\ny = 'y'\n{rest}");
    scratch.write(
        "task.toml",
        study("answer = ''\nprose = '{{ show(\"posterior\") }}'"),
    );
    scratch.write("lecture.toml", study(""));
    scratch.text("build task.toml lecture.toml --lang en --solutions omit");
    let names = files(&scratch.path("html/en/task"));
    assert!(names.contains_key("posterior.svg"));
    assert!(
        names
            .keys()
            .all(|name| name.starts_with("posterior.") || name.starts_with("index."))
    );
    assert!(
        scratch
            .read("html/en/lecture/index.html")
            .contains(r#"class="answer""#)
    );
    assert!(scratch.path("html/en/lecture/results.json").exists());
}

#[test]
fn a_misplaced_solution_or_image_is_an_error() {
    let scratch = exercise();
    for (keys, cause) in [
        (
            "answer = '{% solution %}a{% endsolution %}'",
            "belongs in the prose",
        ),
        (
            "prose = '{% solution %}{% solution %}a{% endsolution %}{% endsolution %}'",
            "cannot hold another",
        ),
        ("prose = '{% solution %}a'", "prose:1"),
        ("prose = '![](none.png)'", "none.png"),
        ("prose = '![](data.csv)'", "must end in"),
        (
            "prose = '![](figures/%2e%2e/worked.png)'",
            "the study's folder",
        ),
    ] {
        scratch.write(
            "task.toml",
            format!("model = 'normal'\ndata = 'data.csv'\ny = 'y'\n{keys}"),
        );
        scratch.refuses("build task.toml --lang en", 1, &[cause]);
    }
    scratch.refuses("build task.toml --solutions hide", 2, &["fold or omit"]);
    scratch.refuses(
        "fit normal data.csv --y y --solutions omit",
        2,
        &["report build"],
    );
}
