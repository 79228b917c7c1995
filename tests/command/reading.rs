//! What a table's labels, marks and repeats do to a fit.

use crate::support::{Scratch, warning_codes};

#[test]
fn a_label_can_mean_censored_or_the_opposite() {
    let scratch = Scratch::with_data("t,status,state\n2,1,failed\n3,0,running\n5,1,failed\n");
    for columns in [
        "--censored status --success 0",
        "--event status",
        "--event state --success failed",
        "--censored state --success running",
    ] {
        let line = format!("fit gamma-exponential data.csv --y t {columns} --prior shape=1,rate=1");
        // Two failures in ten hours.
        let posterior = &scratch.json(&format!("{line} --save fit.json"))["posterior"];
        assert_eq!(
            (&posterior["shape"], &posterior["rate"]),
            (&3.0.into(), &11.0.into()),
            "{columns}"
        );
        let twice =
            scratch.json("fit gamma-exponential data.csv --resume fit.json --prior shape=1,rate=1");
        assert_eq!(twice["posterior"]["shape"], 5.0, "{columns}");
    }
    scratch.refuses(
        "fit gamma-exponential data.csv --y t --event status --censored status",
        2,
        &["not both"],
    );
    scratch.refuses(
        "fit normal data.csv --y t --event status",
        2,
        &["--event", "no use"],
    );
    assert!(
        warning_codes(&scratch.json("fit normal data.csv --y t --success x"))
            .contains(&"unused-option")
    );
}

#[test]
fn several_labels_that_count_as_failures_are_listed() {
    let scratch = Scratch::with_data("y\npass\npass\nfail\nNaN\nNULL\nNone\n");
    let results = scratch.json("fit beta-bernoulli data.csv --y y --success pass");
    assert_eq!(warning_codes(&results), ["skipped-rows", "other-labels"]);
    assert!(
        results["warnings"][1]["message"]
            .as_str()
            .unwrap()
            .contains("“fail”, “None”")
    );
    let results = scratch.json("fit beta-bernoulli data.csv --y y --success pass --missing None");
    assert_eq!(
        (warning_codes(&results), &results["rows"]),
        (vec!["skipped-rows"], &3.into())
    );
}

#[test]
fn a_value_may_start_with_a_hyphen_but_a_flag_is_no_value() {
    let scratch = Scratch::with_data("y,n\n-1,7.000000000000001\n1,-999\n-1,3\n");
    scratch.text("fit beta-bernoulli data.csv --y y --success -1 --title '-20 °C' --out page");
    assert!(scratch.read("page/index.html").contains("-20 °C"));
    assert!(
        scratch
            .text("fit beta-geometric data.csv --y n --missing -999,--- --json")
            .contains("\"rows\": 2")
    );
    scratch.refuses(
        "fit normal data.csv --y y --title --json",
        2,
        &["a value is required"],
    );
}

#[test]
fn data_that_are_counted_twice_are_named() {
    let scratch = Scratch::with_data("a,b\n1,4\n2,6\n");
    scratch.write("copy.csv", scratch.read("data.csv"));
    scratch.write("more.csv", "a\n3\n");
    scratch.text("fit gamma-poisson data.csv --y a --save one.json");
    scratch.text("fit gamma-poisson more.csv --resume one.json --save two.json");
    for (arguments, is_repeated) in [
        ("data.csv copy.csv --y a", true),
        ("--resume one.json --resume one.json", true),
        ("--resume one.json --resume two.json", true),
        ("data.csv --resume two.json", true),
        ("more.csv --resume one.json", false),
        ("data.csv --y b --resume one.json", false),
    ] {
        let results = scratch.json(&format!("fit gamma-poisson {arguments}"));
        assert_eq!(
            warning_codes(&results).contains(&"duplicate-data"),
            is_repeated,
            "{arguments}"
        );
    }
    let old = Scratch::copy_of("tests/frozen/format-1/saved");
    assert!(
        warning_codes(&old.json("fit normal --resume normal.json --resume normal.json"))
            .contains(&"duplicate-data")
    );
}

#[test]
fn a_group_that_cannot_be_fitted_is_named_and_the_others_go_on() {
    let scratch = Scratch::with_data(
        "g,id,y,running\nNa,1,1,0\nNa,2,2,0\nNa,3,4,0\nK,4,3,1\nCa,5,5,0\nCa,6,7,1\nCa,7,8,0\n",
    );
    for model in ["normal", "log-normal"] {
        let results = scratch.json(&format!("fit {model} data.csv --y y --group g"));
        let names = Vec::from_iter(
            results["groups"]
                .as_array()
                .unwrap()
                .iter()
                .map(|group| &group["name"]),
        );
        assert_eq!(names, ["Na", "Ca"]);
        let skipped = results["warnings"]
            .as_array()
            .unwrap()
            .iter()
            .find(|warning| warning["code"] == "group-skipped");
        assert_eq!(skipped.unwrap()["group"], "K");
    }
    scratch.text("fit normal data.csv --y y --group g --save fit.json --out page --lang ko");
    assert!(scratch.read("fit.json").contains("\"K\""));
    scratch.refuses("fit normal data.csv --y y --group id", 1, &["group `1`"]);
}

#[test]
fn predictions_for_many_groups_are_refused_before_they_are_made() {
    let rows =
        String::from_iter((0..400).map(|row| format!("{},{row},{}\n", row / 4, row * row % 7)));
    let scratch = Scratch::with_data(&format!("g,x,y\n{rows}"));
    scratch.write("new.csv", format!("x\n{}", "1\n".repeat(100_000)));
    scratch.refuses(
        "fit regression data.csv --x x --y y --group g --predict new.csv",
        2,
        &["100 groups", "limit"],
    );
}
