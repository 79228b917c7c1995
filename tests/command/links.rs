//! What a page and its link to the lab give away.

use crate::support::{Scratch, files};

const MARKS: &str = "name,email,score\nKim,kim@example.org,71.25\nLee,lee@example.org,64.5\nCho,cho@example.org,\nHan,han@example.org,80.75\n";

/// A site of one study, built beside the lab.
fn site(table: &str, keys: &str) -> Scratch {
    let scratch = Scratch::with_data(table);
    scratch.write("html/lab/index.html", "");
    scratch.write("marks.toml", format!("data = 'data.csv'\n{keys}"));
    scratch.text("build marks.toml --lang en");
    scratch
}

/// The files below `folder` that hold `text`.
fn holding(scratch: &Scratch, folder: &str, text: &str) -> Vec<String> {
    let mut all = files(&scratch.path(folder));
    assert!(all.len() > 3);
    all.retain(|_, bytes| String::from_utf8_lossy(bytes).contains(text));
    all.into_keys().collect()
}

#[test]
fn a_page_links_to_the_lab_only_if_its_study_asks() {
    let scratch = site(MARKS, "model = 'normal'\ny = 'score'");
    for text in ["lab/index.html", "example.org", "Kim"] {
        assert_eq!(holding(&scratch, "html", text), [""; 0], "{text}");
    }
}

#[test]
fn a_link_to_the_lab_holds_only_the_columns_in_use() {
    let scratch = site(MARKS, "model = 'normal'\ny = 'score'\nlab-link = true");
    let page = scratch.read("html/en/marks/index.html");
    let link = page
        .split_once("lab/index.html#")
        .unwrap()
        .1
        .split_once('"')
        .unwrap()
        .0;
    assert!(link.contains("71.25") && link.contains("80.75"), "{link}");
    for text in ["example.org", "Kim", "email"] {
        assert_eq!(holding(&scratch, "html", text), [""; 0], "{text}");
    }
}

#[test]
fn a_link_to_the_lab_has_no_label_that_only_another_analysis_knows() {
    let scratch = site(
        "x,near,far\n0,1,5\n1,2.2,3\n2,2.8,4\n3,4.4,1\n",
        "model = 'regression'\nx = 'x'\nlab-link = true\nlabel = { Near = 'Close', far = 'Distant' }\nanalyses.first.y = 'near'\nanalyses.second.y = 'far'",
    );
    let page = scratch.read("html/en/marks/index.html");
    assert!(page.contains("label=Near%3DClose") && !page.contains("label=far"));
}

const PRIVATE: &str = "kim's $secret files";

/// A bent table with a missing cell, so that warnings name the file and advise a command.
fn private_folder() -> (Scratch, String) {
    let scratch = Scratch::new();
    let rows = (0..40).map(|x| format!("{x},{}\n", x * x + x * 7 % 5));
    scratch.write(
        &format!("{PRIVATE}/marks.csv"),
        format!("x,y\n{}41,\n", String::from_iter(rows)),
    );
    scratch.write(&format!("{PRIVATE}/new.csv"), "x\n3\n");
    scratch.write(&format!("{PRIVATE}/look/page.css"), "body { margin: 0; }");
    let folder = scratch.path(PRIVATE).to_str().unwrap().to_owned();
    (scratch, folder)
}

#[test]
fn a_page_names_its_files_without_their_folders() {
    let (scratch, absolute) = private_folder();
    scratch.write("work/empty", "");
    for folder in [absolute, format!("../{PRIVATE}")] {
        let mut command =
            scratch.command("fit regression --x x --y y --figures parameters --out ../page --json");
        command.current_dir(scratch.path("work")).args([
            format!("{folder}/marks.csv"),
            format!("--predict={folder}/new.csv"),
            "--templates".to_owned(),
            format!("{folder}/look"),
        ]);
        let output = command.output().unwrap();
        assert!(output.status.success());
        assert_eq!(holding(&scratch, "page", "secret"), [""; 0]);
        let page = scratch.read("page/index.md");
        assert!(
            page.contains("marks.csv --predict=new.csv --templates look --out page"),
            "{page}"
        );
        assert!(page.contains("report fit regression marks.csv "), "{page}");

        // What is printed is for the author, who must be able to run the advice as it stands.
        let printed: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        let mut warnings = printed["warnings"].as_array().unwrap().iter();
        assert!(warnings.any(|warning| warning["try"][2] == format!("{folder}/marks.csv")));
        assert!(String::from_utf8_lossy(&output.stderr).contains("secret"));
    }
}

#[test]
fn a_study_built_by_its_absolute_path_does_not_publish_it() {
    let (scratch, folder) = private_folder();
    scratch.write(
        &format!("{PRIVATE}/curve.toml"),
        "model = 'regression'\ndata = 'marks.csv'\nx = 'x'\ny = 'y'\npredict = 'new.csv'\nfigures = ['parameters']\nprose-file = 'curve.md'\nanswer = '{% claim rows < 0 %}None.{% endclaim %}'",
    );
    scratch.write(
        &format!("{PRIVATE}/curve.md"),
        "{% claim rows < 0 %}None.{% endclaim %}{% for one in warnings %}{{ one }}{% endfor %}",
    );
    let output = scratch
        .command("build")
        .arg(format!("{folder}/curve.toml"))
        .output()
        .unwrap();
    assert!(output.status.success());
    assert_eq!(holding(&scratch, "html", "secret"), [""; 0]);
    assert!(
        scratch
            .read("html/en/curve/results.json")
            .contains("curve.md:1")
    );
    assert!(
        scratch
            .read("html/en/curve/index.md")
            .contains("report build curve.toml")
    );
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("{folder}/curve.md:1")));
}
