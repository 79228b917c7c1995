//! Copies of the lessons, given data that contradict their stories.

use std::path::Path;

use serde_json::Value;

use crate::support::{ROOT, Scratch, files};

/// The lesson's name, then what only its own data bear out, in either language.
const STORIES: &[(&str, &[&str])] = &[
    (
        "beta-bernoulli",
        &["flips of one coin", "is skewed", "동전 하나를", "비대칭"],
    ),
    (
        "checking",
        &["five simulated", "honest one", "다섯 모의", "정직한"],
    ),
    (
        "pooling",
        &[
            "Eight laboratories",
            "least precise",
            "여덟 실험실",
            "두 실험실에서",
        ],
    ),
    (
        "coverage",
        &[
            "\\sin",
            "falls short",
            "holds only",
            "as well as knowing",
            "모자라는",
            "그친다",
        ],
    ),
    (
        "dirichlet-multinomial",
        &["made up", "student", "예시로 만든", "학생"],
    ),
    (
        "evidence",
        &[
            "from a cubic",
            "true degree",
            "hill is broad",
            "삼차식",
            "참 차수",
            "완만하다",
        ],
    ),
    (
        "exponential-family",
        &[
            "A coin, a counter",
            "basic lessons",
            "동전, 검출기",
            "기본 예제",
        ],
    ),
    (
        "gamma-poisson",
        &["one detector", "only to", "검출기 하나로", "거의 같은"],
    ),
    (
        "hypotheses",
        &[
            "made up",
            "overlap widely",
            "design A",
            "예시로 만든",
            "많이 겹치지만",
        ],
    ),
    (
        "jeffreys",
        &[
            "made up",
            "so few",
            "seeds,",
            "예시로 만든",
            "이만큼 적으면",
        ],
    ),
    (
        "mixture",
        &["one peak win", "first flips", "하나만 남는", "되돌려"],
    ),
    (
        "normal-normal",
        &[
            "less precise",
            "hardly matters",
            "정밀도가 낮아서",
            "거의 남지 않는다",
        ],
    ),
    (
        "pitfalls",
        &[
            "as they do above",
            "the truth is",
            "cubic data",
            "holds only",
            "참값은",
            "삼차식",
        ],
    ),
    (
        "regression",
        &[
            "simulated",
            "\\sin",
            "x/3$",
            "in the gap and",
            "만든 것",
            "빈 구간에서 0",
        ],
    ),
    (
        "sequential",
        &["in batches", "terms add up", "flips", "묶음별", "던진"],
    ),
];

fn lessons() -> Vec<String> {
    let files = files(&Path::new(ROOT).join("reports"));
    let names = files
        .keys()
        .filter_map(|name| name.strip_suffix("/study.toml"));
    names.map(str::to_owned).collect()
}

/// Another table with the same columns, on which the lesson's verdicts would be false.
fn contradicting(table: &str) -> String {
    let (header, rows) = table.split_once('\n').unwrap();
    let rows = match header {
        "heads" | "sprouted" => "1\n1\n1\n0\n".repeat(500),
        "count,seconds" => "900,900\n1000,1000\n".to_owned(),
        "offset" => "-2.1\n-2.3\n".to_owned(),
        "design,signups,visitors" => "A,100,1000\nB,5000,10000\n".to_owned(),
        "class,walk,bus,bicycle" => "all,900,0,1\n".to_owned(),
        // A line, with no gap, far from where the lessons' inputs lie.
        "x,y" => String::from_iter((0..40).map(|row| {
            let x = 5.0 + 0.1 * f64::from(row);
            format!("{x},{}\n", 0.05 * x + 0.1 * f64::from(row * 7 % 5 - 2))
        })),
        _ => rows
            .lines()
            .step_by(2)
            .map(|row| format!("{row}\n"))
            .collect(),
    };
    format!("{header}\n{rows}")
}

fn replace_tables(scratch: &Scratch, folder: &str) {
    for (name, bytes) in files(&scratch.path(folder)) {
        if name.ends_with(".csv") {
            let table = contradicting(std::str::from_utf8(&bytes).unwrap());
            scratch.write(&format!("{folder}/{name}"), table);
        }
    }
}

fn copy(lesson: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.text(&format!("new mine --from {lesson}"));
    scratch
}

fn edit(scratch: &Scratch, file: &str, old: &str, new: &str) {
    let text = scratch.read(file);
    assert!(text.contains(old), "{old} is not in {file}");
    scratch.write(file, text.replace(old, new));
}

struct Built {
    /// In both languages, as Markdown.
    pages: String,
    /// The warning `stale-prose` as it was printed, or nothing.
    stale: String,
}

fn build(scratch: &Scratch, name: &str) -> Built {
    let output = scratch.run(&format!("build {name}"));
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{name}: {errors}");
    let page = |language| scratch.read(&format!("html/{language}/{name}/index.md"));
    let stale = errors
        .lines()
        .filter(|line| line.starts_with("warning[stale-prose]"));
    Built {
        pages: page("en") + &page("ko"),
        stale: stale.collect(),
    }
}

fn story(lesson: &str) -> &'static [&'static str] {
    let found = STORIES.iter().find(|(name, _)| *name == lesson);
    found.map_or(&[], |(_, phrases)| phrases)
}

#[test]
fn an_unchanged_copy_tells_its_whole_story() {
    for lesson in lessons() {
        let built = build(&copy(&lesson), "mine");
        assert_eq!(built.stale, "", "{lesson}");
        for phrase in story(&lesson) {
            assert!(built.pages.contains(phrase), "{lesson} lacks {phrase}");
        }
    }
}

#[test]
fn every_lesson_given_other_data_leaves_its_story_out_and_says_so() {
    for lesson in lessons() {
        let scratch = copy(&lesson);
        replace_tables(&scratch, "mine");
        let built = build(&scratch, "mine");
        assert!(!story(&lesson).is_empty(), "{lesson} is not in STORIES");
        for phrase in story(&lesson) {
            assert!(
                !built.pages.contains(phrase),
                "{lesson} still says {phrase}"
            );
        }
        assert!(
            built.stale.contains("mine/ko.md"),
            "{lesson}: {}",
            built.stale
        );
        assert!(!built.pages.contains("lesson = false"), "{lesson}");
        assert!(
            scratch
                .read("html/en/mine/results.json")
                .contains("stale-prose")
        );
        assert!(
            !scratch
                .read("html/en/mine/index.html")
                .contains("cj-line cj-truth")
        );
    }
}

#[test]
fn verdicts_and_counts_follow_the_numbers() {
    let scratch = copy("hypotheses");
    assert!(
        build(&scratch, "mine")
            .pages
            .contains("Of the 20 who saw design A, 7 signed up")
    );
    replace_tables(&scratch, "mine");
    let built = build(&scratch, "mine");
    // The Savage–Dickey ratio of 5000 in 10000 is Beta(5002, 5002)'s 79.8 over Beta(2, 2)'s 1.5.
    assert!(
        built
            .pages
            .contains("group B gives 53, which speaks strongly for it")
    );
    assert!(
        built
            .pages
            .contains("53이므로 데이터는 이 가설을 강하게 지지한다")
    );

    let scratch = copy("beta-bernoulli");
    scratch.write("mine/coin.csv", "heads,times\n1,30\n0,70\n");
    edit(
        &scratch,
        "mine/study.toml",
        "above =",
        "weight = \"times\"\nabove =",
    );
    assert!(build(&scratch, "mine").pages.contains("$n$ = 100 and"));
}

#[test]
fn other_settings_keep_the_story_of_the_data_but_not_the_verdicts() {
    let scratch = copy("hypotheses");
    edit(
        &scratch,
        "mine/study.toml",
        "above =",
        "level = 0.3\nabove =",
    );
    let built = build(&scratch, "mine");
    assert!(built.pages.contains("made up") && !built.pages.contains("overlap widely"));
}

#[test]
fn other_columns_lose_the_lessons_names_and_keep_the_users() {
    let scratch = copy("gamma-poisson");
    scratch.write("mine/fans.csv", "failed,hours\n3,20000\n1,45000\n");
    for (old, new) in [
        ("counts.csv", "fans.csv"),
        ("y = \"count\"", "y = \"failed\""),
        ("exposure = \"seconds\"", "exposure = \"hours\""),
        ("en = \"count rate\"", "en = \"failure rate\""),
    ] {
        edit(&scratch, "mine/study.toml", old, new);
    }
    let built = build(&scratch, "mine");
    for phrase in ["per second", "회/초", "of a counter", "계수율의"] {
        assert!(!built.pages.contains(phrase), "{phrase}");
    }
    assert!(built.pages.contains("The failure rate is"));
    for key in ["`grid`", "`unit.rate`", "`title`", "`prior`"] {
        assert!(built.stale.contains(key), "{key}: {}", built.stale);
    }
}

#[test]
fn another_model_keeps_only_the_users_prose() {
    let scratch = copy("jeffreys");
    let study = "lesson = 'jeffreys'\nmodel = 'gamma-poisson'\ndata = 'seeds.csv'\ny = 'sprouted'\nprose-file = { en = 'en.md', ko = 'ko.md' }";
    scratch.write("mine/study.toml", study);
    scratch.write(
        "mine/en.md",
        scratch.read("mine/en.md") + "\nMy {{ rows }} rows.\n",
    );
    let built = build(&scratch, "mine");
    assert!(built.pages.contains("My 8 rows.") && !built.pages.contains("Fisher"));
    assert!(
        built.stale.contains("the lesson’s: mine/ko.md."),
        "{}",
        built.stale
    );
}

#[test]
fn a_study_can_claim_the_story_for_its_own_data() {
    let scratch = copy("regression");
    let table = scratch.read("mine/sine.csv");
    scratch.write("mine/sine.csv", table + "2,0.9\n");
    edit(
        &scratch,
        "mine/study.toml",
        "lesson = \"regression\"",
        "lesson = false",
    );
    let built = build(&scratch, "mine");
    assert!(built.stale.is_empty() && built.pages.contains("are simulated"));
    let results: Value = serde_json::from_str(&scratch.read("html/en/mine/results.json")).unwrap();
    assert!(results["predictions"][0]["truth"].is_number());

    edit(
        &scratch,
        "mine/study.toml",
        "lesson = false\n\n",
        "lesson = 'regresion'\n\n",
    );
    scratch.refuses("build mine", 1, &["study.toml:", "no lesson `regresion`"]);
}

#[test]
fn copies_of_the_first_release_build_and_lose_their_story_with_their_data() {
    let scratch = Scratch::copy_of("tests/frozen/lessons-1");
    for (lesson, verdicts) in [
        ("hypotheses", ["overlap widely", "많이 겹치지만"]),
        ("pitfalls", ["as they do above", "참값은"]),
        ("regression", ["are simulated", "만든 것"]),
    ] {
        let built = build(&scratch, lesson);
        assert_eq!(built.stale, "", "{lesson}");
        assert!(verdicts.iter().all(|verdict| built.pages.contains(verdict)));

        replace_tables(&scratch, lesson);
        let built = build(&scratch, lesson);
        assert!(built.stale.contains("en.md:") && built.stale.contains("ko.md:"));
        assert!(
            verdicts
                .iter()
                .all(|verdict| !built.pages.contains(verdict))
        );
    }
}
