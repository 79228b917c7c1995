//! What a figure's files hold: its fragments, its slide and its data.

use std::collections::BTreeSet;

use crate::support::Scratch;

fn records(scratch: &Scratch, file: &str) -> Vec<csv::StringRecord> {
    let text = scratch.read(file);
    csv::Reader::from_reader(text.as_bytes())
        .records()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn the_files_of_a_fit_over_dates_have_dates() {
    let scratch = Scratch::with_data(
        "day,y\n2024-02-27,1.1\n2024-02-28,1.9\n2024-02-29,3.2\n2024-03-01,3.9\n2024-03-02,5.1\n",
    );
    scratch.text("fit regression data.csv --x day --y y --predict-at 2024-03-04 --out page");
    for file in ["page/fit.csv", "page/residuals.csv"] {
        let rows = records(&scratch, file);
        let points = rows.iter().filter(|row| &row[3] == "point");
        let days = Vec::from_iter(points.map(|row| &row[4]));
        assert_eq!(
            days,
            [
                "2024-02-27",
                "2024-02-28",
                "2024-02-29",
                "2024-03-01",
                "2024-03-02"
            ]
        );
        for row in &rows {
            let places = if &row[3] == "shade" { [6, 7] } else { [4, 4] };
            assert!(
                &row[3] == "horizontal"
                    || places
                        .iter()
                        .all(|&column| row[column].starts_with("2024-0")),
                "{row:?}"
            );
        }
    }
    assert_eq!(
        &records(&scratch, "page/predictions.csv")[0][0],
        "2024-03-04"
    );
}

#[test]
fn a_figure_tells_the_time_by_the_datas_own_clock() {
    let rows =
        (8..17).map(|hour| format!("2024-02-29T{hour:02}:00:00+09:00,{}\n", hour * hour % 7));
    let scratch = Scratch::with_data(&format!("at,y\n{}", String::from_iter(rows)));
    scratch.text("fit regression data.csv --x at --y y --figures fit --out page");
    let rows = records(&scratch, "page/fit.csv");
    let first = rows.iter().find(|row| &row[3] == "point").unwrap();
    assert_eq!(&first[4], "2024-02-29 08:00+09:00");
    let image = scratch.read("page/fit.svg");
    assert!(
        image.contains(">15:00<") && image.contains("at (UTC+09:00)") && !image.contains(">03:00<")
    );
}

#[test]
fn every_mark_of_twelve_lines_bears_its_label() {
    let labels = Vec::from_iter(('a'..='l').map(|letter| format!("site {letter}")));
    let rows = (0..96).map(|row| {
        let (site, x) = (row % 12, row / 12);
        format!("{},{x},{}\n", labels[site], site * x + row * 7 % 5)
    });
    let scratch = Scratch::with_data(&format!("site,x,y\n{}", String::from_iter(rows)));
    for (figure, options) in [
        ("effects", "--formula 'y ~ x * site'"),
        ("fits", "--x x --y y --group site"),
    ] {
        scratch.text(&format!(
            "fit regression data.csv {options} --figures {figure} --out page"
        ));
        let rows = records(&scratch, &format!("page/{figure}.csv"));
        for mark in ["line", "band"] {
            let series = rows
                .iter()
                .filter(|row| &row[3] == mark)
                .map(|row| row[2].to_owned());
            assert_eq!(
                Vec::from_iter(BTreeSet::from_iter(series)),
                labels,
                "{figure} {mark}"
            );
        }
        let image = scratch.read(&format!("page/{figure}.svg"));
        assert!(
            labels
                .iter()
                .all(|label| image.contains(&format!(">{label}<"))),
            "{figure}"
        );
    }
}
