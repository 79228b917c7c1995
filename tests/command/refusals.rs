//! Bad data exit with 1 and bad usage with 2, and the message names the cause and the place.

use crate::support::Scratch;

#[test]
fn impossible_data_are_named_with_their_line_and_column() {
    for (table, options, phrases) in [
        ("count\n3\n-5\n", "gamma-poisson --y count", ["count", "-5"]),
        (
            "count\n3\n2.5\n",
            "gamma-poisson --y count",
            ["count", "2.5"],
        ),
        (
            "count\n3\ninf\n",
            "gamma-poisson --y count",
            ["count", "inf"],
        ),
        (
            "count,time\n3,1\n4,0\n",
            "gamma-poisson --y count --exposure time",
            ["time", "exposure is 0"],
        ),
        (
            "wins,games\n1,2\n12,10\n",
            "beta-binomial --y wins --trials games",
            ["wins", "12"],
        ),
        (
            "g,count\nA,3\nB,-1\nA,-2\n",
            "gamma-poisson --y count --group g",
            ["count", "-1"],
        ),
        (
            "y,copies\n1,1\n1,-2\n",
            "beta-bernoulli --y y --weight copies",
            ["copies", "-2"],
        ),
        ("y\n1\n2\n", "beta-bernoulli --y y", ["y", "2"]),
        (
            "y,noise\n1,1\n2,0\n",
            "normal-normal --y y --sigma noise",
            ["noise", "0"],
        ),
        (
            "x,y,noise\n1,1,1\n2,2,-1\n",
            "regression --x x --y y --sigma noise",
            ["noise", "-1"],
        ),
        (
            "y\na\nz\n",
            "dirichlet-categorical --y y --categories a,b",
            ["z", "a, b"],
        ),
    ] {
        Scratch::with_data(table).refuses(
            &format!("fit {options} data.csv"),
            1,
            &[&phrases[..], &["data.csv", "line 3"]].concat(),
        );
    }
}

#[test]
fn a_label_that_is_asked_for_as_a_column_does_not_make_its_row_the_header() {
    Scratch::with_data(
        "patient,time,pressure\n1,before,152\n1,after,143\n2,before,148\n2,after,141\n",
    )
    .refuses(
        "fit regression data.csv --formula 'I(after - before) ~ 1'",
        1,
        &["patient", "time", "pressure"],
    );
}

#[test]
fn what_is_unknown_is_met_with_what_exists() {
    let scratch = Scratch::with_data("count,time\n3,1\n");
    scratch.refuses(
        "fit gamma-poisson data.csv --y counts",
        1,
        &["counts", "time"],
    );
    scratch.refuses(
        "fit poisson data.csv --y count",
        2,
        &["poisson", "gamma-poisson"],
    );
    for (name, ours) in [
        ("t.test", "use `normal`"),
        ("ANOVA", "use `regression`"),
        ("binomial", "use `beta-binomial`"),
    ] {
        scratch.refuses(
            &format!("fit {name} data.csv --y count"),
            2,
            &[ours, "gamma-poisson"],
        );
    }
    scratch.refuses(
        "fit gamma-poisson data.csv --y count --prior a=1,b=2",
        2,
        &["--prior", "shape", "rate"],
    );
    scratch.refuses(
        "fit gamma-poisson data.csv --y count --prior empirical",
        2,
        &["--prior", "jeffreys"],
    );
    scratch.refuses(
        "fit gamma-poisson data.csv --y count --above speed=1",
        2,
        &["--above", "speed", "rate"],
    );
    scratch.refuses(
        "fit gamma-poisson data.csv --y count --figures pie",
        2,
        &["--figures", "pie", "posterior"],
    );
    scratch.refuses(
        "fit gamma-poisson data.csv --y count --unit rat=Hz",
        2,
        &["--unit", "rat", "rate"],
    );
    scratch.refuses(
        "fit gamma-poisson data.csv --y count --lang fr",
        2,
        &["fr", "en, ko"],
    );
    scratch.refuses(
        "fit gamma-poisson missing.csv --y count",
        1,
        &["missing.csv"],
    );
}

#[test]
fn options_that_cannot_work_are_usage_errors() {
    let scratch = Scratch::with_data("x,y\n1,1\n2,3\n3,4\n4,7\n");
    for (options, phrase) in [
        ("normal-normal --known sigma=0", "sigma"),
        ("normal-normal --known sigma=-1", "-1"),
        ("normal-normal", "sigma=VALUE"),
        ("normal-normal --known sigma=1 --sigma x", "not both"),
        ("normal --above 1", "mean, sigma"),
        ("normal --level 95", "0.95"),
        ("normal --degree 2", "--degree"),
        ("normal --exposure x", "--exposure"),
        ("beta-binomial", "--trials"),
        ("gamma-poisson --prior shape=-1,rate=1", "-1"),
        (
            "gamma-poisson --prior shape=1,rate=1 --prior shape=2,rate=1",
            "weight=",
        ),
        ("gamma-poisson --steps 3,2", "rising numbers of rows"),
        ("gamma-poisson --figures simplex", "three categories"),
        ("regression", "--x"),
        ("regression --x x --known sigma=0", "sigma"),
        ("regression --x x --prior alpha=1", "known sigma"),
        ("regression --x x --degree 60", "50"),
        ("regression --x x --degree 1000000000", "limit"),
        ("regression --x x --next 3", "--next"),
    ] {
        scratch.refuses(&format!("fit {options} data.csv --y y"), 2, &[phrase]);
    }
    scratch.refuses("fit normal --y y", 2, &["nothing to fit"]);
}

#[test]
fn a_study_files_errors_point_at_the_line() {
    let scratch = Scratch::with_data("y\n1\n2\n");
    for (line, phrases) in [
        ("priror = 'jeffreys'", ["study.toml:4", "prior"]),
        ("known = { sigma = 0 }", ["study.toml:4", "sigma"]),
        ("format = 7", ["study.toml:4", "newer"]),
        ("prose-file = 'lost.md'", ["study.toml:4", "lost.md"]),
    ] {
        scratch.write(
            "study.toml",
            format!("model = 'normal-normal'\ndata = 'data.csv'\ny = 'y'\n{line}\n"),
        );
        scratch.refuses("build study.toml", 1, &phrases);
    }
}
