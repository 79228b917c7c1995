//! What figures show, read from their CSV files.

use crate::support::Scratch;

/// Each row of a figure's file that has this series and mark, as its slider, x, y, low and high.
fn drawn(scratch: &Scratch, file: &str, series: &str, mark: &str) -> Vec<[f64; 5]> {
    let text = scratch.read(file);
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let rows = reader.records().map(Result::unwrap);
    rows.filter(|row| &row[2] == series && &row[3] == mark)
        .map(|row| [0, 4, 5, 6, 7].map(|column| row[column].parse().unwrap_or(f64::NAN)))
        .collect()
}

#[test]
fn gross_outliers_among_many_rows_are_plotted_and_the_sample_is_named() {
    let planted = [11, 9_001, 23_456, 38_000, 49_999];
    let rows = (0..50_000).map(|row| {
        let (x, noise) = (f64::from(row * 37 % 1000), f64::from(row % 11) / 10.0);
        let off = if planted.contains(&row) { 90.0 } else { 0.0 };
        format!("{x},{},{}\n", row % 7, 2.0 * x + noise + off)
    });
    let scratch = Scratch::with_data(&format!("x,z,y\n{}", String::from_iter(rows)));
    for inputs in ["--x x", "--x x,z"] {
        scratch.text(&format!(
            "fit regression data.csv {inputs} --y y --out page"
        ));
        let residuals = drawn(&scratch, "page/residuals.csv", "data", "point");
        assert!(residuals.len() >= 10_000);
        assert_eq!(residuals.iter().filter(|point| point[2] > 80.0).count(), 5);
        assert_eq!(
            drawn(&scratch, "page/fit.csv", "data", "point").len(),
            residuals.len()
        );
    }
    scratch.text("fit regression data.csv --x x --y y --out page");
    let page = scratch.read("page/index.md");
    assert!(page.contains("a random sample of 10000 rows"), "{page}");
    assert!(
        page.contains("The check reads 2000 of the 50000 rows"),
        "{page}"
    );
}

#[test]
fn one_imprecise_reading_is_drawn_lower_than_the_prior() {
    let scratch = Scratch::copy_of("reports/normal-normal");
    scratch.text("fit normal-normal sensor.csv --y offset --known sigma=0.3 --prior mean=0,sd=0.25 --figures sequential --out page");
    let top = |series| {
        let points = drawn(&scratch, "page/sequential.csv", series, "line");
        let first = points.iter().filter(|point| point[0] == 1.0);
        first.map(|point| point[2]).fold(0.0, f64::max)
    };
    assert!((top("likelihood") / top("prior") - 0.25 / 0.3).abs() < 0.01);
}

#[test]
fn early_frames_shade_what_their_own_rows_leave_empty() {
    let scratch = Scratch::with_data("x,y\n0,0\n1,1\n2,2\n3,3\n4,4\n5,5\n");
    scratch.text("fit regression data.csv --x x --y y --known sigma=1 --prior alpha=1 --figures sequential --out page");
    let shades = drawn(&scratch, "page/sequential.csv", "no data", "shade");
    let is_shaded = |rows: f64, x: f64| {
        let mut own = shades.iter().filter(|shade| shade[0] == rows);
        own.any(|shade| shade[3] < x && x < shade[4])
    };
    assert!(is_shaded(0.0, 0.5) && is_shaded(2.0, 2.5));
    assert!(!is_shaded(2.0, 0.5) && !is_shaded(6.0, 2.5));
}

#[test]
fn a_label_cannot_turn_the_terminals_text_round() {
    let scratch = Scratch::with_data("g,y\na\u{202e}b,1\na\u{202e}b,0\nc\u{2067},1\n");
    for flags in ["", "--json", "--above nothing\u{202e}=1"] {
        let output = scratch.run(&format!(
            "fit beta-bernoulli data.csv --y y --group g {flags}"
        ));
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            !text.is_empty() && !text.contains(['\u{202e}', '\u{2067}']),
            "{text}"
        );
    }
    let results = scratch.json("fit beta-bernoulli data.csv --y y --group g");
    assert_eq!(results["groups"][0]["name"], "a\u{202e}b");
}

#[test]
fn a_panel_of_effects_keeps_the_extreme_rows_of_a_table_that_it_thins() {
    // Neither row is among every fourth.
    let rows = (0..2000).map(|row| {
        let x = if row == 1001 {
            500.0
        } else {
            f64::from(row * 37 % 100)
        };
        let off = if row == 7 { 900.0 } else { 0.0 };
        format!("{x},{},{}\n", row % 7, x + f64::from(row % 11) + off)
    });
    let scratch = Scratch::with_data(&format!("x,z,y\n{}", String::from_iter(rows)));
    scratch.text("fit regression data.csv --x x,z --y y --figures effects --out page");
    let points = drawn(&scratch, "page/effects.csv", "data", "point");
    assert!(points.len() < 1200);
    assert_eq!(points.iter().filter(|point| point[2] > 800.0).count(), 2);
    assert_eq!(points.iter().filter(|point| point[1] == 500.0).count(), 1);
}

#[test]
fn a_far_input_on_the_line_and_a_spike_in_a_series_are_plotted_among_many_rows() {
    let rows = (0..50_000).map(|row| {
        let x = if row == 31_234 {
            5000.0
        } else {
            f64::from(row * 37 % 1000)
        };
        let noise = f64::from(row * row.min(97) % 11) - 5.0;
        let level = if row == 20_001 { 90.0 } else { noise };
        format!(
            "{x},{},{level}\n",
            2.0 * x + if row == 31_234 { 0.0 } else { noise }
        )
    });
    let scratch = Scratch::with_data(&format!("x,y,level\n{}", String::from_iter(rows)));
    scratch.text("fit regression data.csv --x x --y y --figures fit --out page");
    assert!(
        drawn(&scratch, "page/fit.csv", "data", "point")
            .iter()
            .any(|point| point[1] == 5000.0)
    );
    scratch.text("fit regression data.csv --formula 'level ~ 1' --figures fit --out page");
    let points = drawn(&scratch, "page/fit.csv", "data", "point");
    let spike = points.iter().position(|point| point[2] == 90.0).unwrap();
    assert!((0.35..0.45).contains(&(spike as f64 / points.len() as f64)));
}
