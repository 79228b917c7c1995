//! Dates, and noise that follows time.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_holds, warning_codes};

/// A level that wanders, at each of `times`. The same time always has the same level.
fn level(time: usize) -> f64 {
    let shock = |step: usize| ((step * step * 7919 + step * 31) % 101) as f64 / 50.0 - 1.0;
    let noise = (0..=time).fold(0.0, |noise, step| 0.8 * noise + shock(step));
    ((20.0 + 0.05 * time as f64 + noise) * 100.0).round() / 100.0
}

/// Thirty times, with gaps of 2, 7 and 40.
fn times() -> Vec<usize> {
    (0..10).chain(11..18).chain(24..30).chain(69..76).collect()
}

fn table(header: &str, times: &[usize], row: impl Fn(usize) -> String) -> String {
    let rows = times.iter().map(|&time| row(time) + "\n");
    format!("{header}\n{}", String::from_iter(rows))
}

fn series(times: &[usize]) -> String {
    table("t,y", times, |time| format!("{time},{}", level(time)))
}

fn shuffled(times: &[usize]) -> Vec<usize> {
    (0..times.len())
        .map(|index| times[index * 7 % times.len()])
        .collect()
}

#[track_caller]
fn assert_same_fit(actual: &Value, expected: &Value) {
    let intervals = |results: &Value| {
        let parameters = results["parameters"].as_array().unwrap().iter();
        Value::from_iter(parameters.map(|one| one["interval"].clone()))
    };
    assert_holds(&intervals(actual), &intervals(expected), 1e-6);
}

/// The means of the slope and of ρ, by generalised least squares on the whole N×N covariance.
fn dense_means(times: &[usize]) -> [f64; 2] {
    let (count, nodes) = (times.len(), 4000);
    let (mut total, mut means) = (0.0, [0.0; 2]);
    for node in 0..nodes {
        // The density falls like a square root towards ρ = ±1, which a sine smooths.
        let angle = std::f64::consts::PI * ((f64::from(node) + 0.5) / f64::from(nodes) - 0.5);
        let rho = angle.sin();
        let mut root = vec![vec![0.0; count]; count];
        for i in 0..count {
            for j in 0..=i {
                let covariance = rho.powi((times[i] - times[j]) as i32) / (1.0 - rho * rho);
                let rest = covariance - (0..j).map(|k| root[i][k] * root[j][k]).sum::<f64>();
                root[i][j] = if i == j {
                    rest.sqrt()
                } else {
                    rest / root[j][j]
                };
            }
        }
        let whiten = |column: &dyn Fn(usize) -> f64| {
            let mut white = Vec::<f64>::new();
            for (row, &time) in root.iter().zip(times) {
                let known: f64 = row.iter().zip(&white).map(|(a, b)| a * b).sum();
                white.push((column(time) - known) / row[white.len()]);
            }
            white
        };
        let [one, x, y] = [
            whiten(&|_| 1.0),
            whiten(&|time| time as f64),
            whiten(&level),
        ];
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let centred =
            |a: &[f64], b: &[f64]| dot(a, b) - dot(a, &one) * dot(b, &one) / dot(&one, &one);
        let slope = centred(&x, &y) / centred(&x, &x);
        let squares = centred(&y, &y) - slope * centred(&x, &y);
        let determinant: f64 = (0..count).map(|i| root[i][i]).product();
        let weight = angle.cos() * squares.powf(1.0 - count as f64 / 2.0)
            / (determinant * (dot(&one, &one) * centred(&x, &x)).sqrt());
        total += weight;
        means = [means[0] + weight * slope, means[1] + weight * rho];
    }
    means.map(|mean| mean / total)
}

#[test]
fn noise_carries_over_a_gap_as_the_whole_covariance_says() {
    let scratch = Scratch::with_data(&series(&times()));
    let results = scratch.json("fit regression data.csv --x t --y y --noise ar1 --next 2");
    let [slope, rho] = dense_means(&times());
    assert_holds(
        &results,
        &json!({
            "parameters": [{}, {"mean": slope}, {}, {"name": "rho", "mean": rho}],
            "time": {"column": "t", "step": {"unit": "fixed", "length": 1}},
            "predictions": [{"x": [76], "step": 1}, {"x": [77], "step": 2}],
        }),
        1e-5,
    );
}

#[test]
fn the_order_of_the_rows_and_of_saved_parts_does_not_matter() {
    let (all, scratch) = (times(), Scratch::with_data(&series(&times())));
    scratch.write("shuffled.csv", series(&shuffled(&all)));
    for (name, part) in [("a", &all[..9]), ("b", &all[9..20]), ("c", &all[20..])] {
        scratch.write(&format!("{name}.csv"), series(part));
    }
    for model in ["--x t --y y", "--formula 'y ~ t + I(t^3)'"] {
        let fit = |data: &str| format!("fit regression {data} {model} --noise ar1 --next 1");
        let whole = scratch.json(&fit("data.csv"));
        scratch.text(&fit("c.csv --save c.json"));
        scratch.text("fit regression a.csv --resume c.json --save ac.json");
        for data in [
            "shuffled.csv",
            "c.csv a.csv b.csv",
            "b.csv --resume ac.json",
        ] {
            let results = scratch.json(&fit(data));
            assert_same_fit(&results, &whole);
            assert_holds(&results["predictions"], &whole["predictions"], 1e-6);
        }
        scratch.refuses(
            &fit("a.csv --resume ac.json"),
            1,
            &["overlap", "--time row"],
        );
    }
}

#[test]
fn a_skipped_row_is_a_gap_in_its_own_group() {
    let (kept, all) = (times(), Vec::from_iter(0..76));
    let cell = |time| match kept.contains(&time) {
        true => level(time).to_string(),
        false => "NA".to_owned(),
    };
    let scratch = Scratch::with_data(&series(&shuffled(&kept)));
    let timed = scratch.json("fit normal data.csv --y y --noise ar1 --time t");
    assert_eq!(timed["predictions"][0]["time"], 76.0);
    scratch.write("rows.csv", table("y", &all, cell));
    assert_same_fit(
        &scratch.json("fit normal rows.csv --y y --noise ar1"),
        &timed,
    );
    let both = |time| format!("a,{}\nb,{}", cell(time), level(time));
    scratch.write("groups.csv", table("g,y", &all, both));
    let groups = scratch.json("fit normal groups.csv --y y --group g --noise ar1");
    assert_same_fit(&groups["groups"][0], &timed);
}

#[test]
fn time_row_takes_the_rows_as_they_stand() {
    let scratch = Scratch::with_data(&series(&times()));
    let by_row = scratch.json("fit normal data.csv --y y --noise ar1");
    let forced =
        scratch.json("fit regression data.csv --x t --y y --degree 0 --noise ar1 --time row");
    assert_same_fit(&forced, &by_row);
    assert_eq!(
        forced["time"],
        json!({"column": null, "step": {"unit": "row"}})
    );
}

#[test]
fn prices_that_run_backwards_are_forecast_on_the_next_weekdays() {
    // 2024-03-04 was a Monday, and the newest row is the Thursday before Good Friday.
    let weekdays = Vec::from_iter((0..19).rev());
    let row = |time: usize| format!("2024.03.{:02},{}", 4 + time + time / 5 * 2, level(time));
    let scratch = Scratch::with_data(&table("day,y", &weekdays, row));
    let results = scratch.json("fit regression data.csv --x day --y y --noise ar1 --next 2");
    let expected = json!([{"at": {"day": "2024-03-29"}}, {"at": {"day": "2024-04-01"}}]);
    assert_holds(&results["predictions"], &expected, 0.0);
    scratch.write("counted.csv", series(&weekdays));
    assert_same_fit(
        &scratch.json("fit normal data.csv --y y --noise ar1 --time day"),
        &scratch.json("fit normal counted.csv --y y --noise ar1 --time t"),
    );
}

#[test]
fn a_forecast_at_a_given_time_is_as_many_steps_ahead_as_that_time() {
    let scratch = Scratch::with_data(&series(&times()));
    let fit = "fit regression data.csv --x t --y y --noise ar1";
    let each = scratch.json(&format!("{fit} --next 5"));
    let one = scratch.json(&format!("{fit} --next 1 --predict-at 80"));
    assert_holds(&one["predictions"][0], &each["predictions"][4], 1e-9);
    scratch.refuses(
        &format!("{fit} --next 1 --predict-at 70"),
        2,
        &["latest time, 75"],
    );
}

#[test]
fn a_time_that_cannot_order_the_rows_is_refused() {
    let scratch = Scratch::with_data("t,g,y\n1,a,2\n2,b,3\n2,c,5\n3,d,4\n");
    let fit = "fit normal data.csv --y y --noise ar1 --time";
    scratch.refuses(
        &format!("{fit} t"),
        1,
        &["two rows have the time 2", "--group"],
    );
    scratch.refuses(&format!("{fit} g"), 1, &["`g` holds labels"]);
    scratch.refuses("fit gamma-poisson data.csv --y y --time t", 2, &["--time"]);
}

#[test]
fn the_check_of_order_follows_time_and_its_advice_runs() {
    let scratch = Scratch::with_data(&series(&shuffled(&Vec::from_iter(0..60))));
    let has_doubt = |results: &Value| warning_codes(results).contains(&"autocorrelation");
    assert!(!has_doubt(&scratch.json("fit normal data.csv --y y")));
    for model in [
        "normal data.csv --y y --time t",
        "regression data.csv --x t --y y",
    ] {
        let results = scratch.json(&format!("fit {model}"));
        assert!(has_doubt(&results), "{model}");
        let advised = scratch.follow_advice(&results);
        assert!(advised.iter().any(|one| one["time"]["column"] == "t"));
    }
}

#[test]
fn every_spelling_of_a_date_gives_the_same_fit() {
    let days = Vec::from_iter(5..25);
    let fit = |spelling: &str, options: &str| {
        let row = |day| {
            format!(
                "\"{}\",{}",
                spelling.replace("DD", &format!("{day:02}")),
                level(day)
            )
        };
        Scratch::with_data(&table("x,y", &days, row))
            .json(&format!("fit regression data.csv --x x --y y {options}"))
    };
    let plain = fit("2024-02-DD", "");
    let spellings = "DD-Feb-24|Feb DD, 2024|2024년 02월 DD일|202402DD|DD/02/2024|2/DD/2024|DD.02.2024|2024-02-DD 00:00:00 UTC|2024-02-DD 12:00 AM";
    for spelling in spellings.split('|') {
        assert_same_fit(&fit(spelling, ""), &plain);
    }
    assert_same_fit(
        &fit("day DD of 2/24", "--date-format 'day %d of %m/%y'"),
        &plain,
    );
}

#[test]
fn months_written_as_decimals_are_months() {
    let months = Vec::from_iter(0..24);
    let fit = |spell: &dyn Fn(usize, usize) -> String| {
        let row =
            |time: usize| format!("{},{}", spell(2022 + time / 12, time % 12 + 1), level(time));
        Scratch::with_data(&table("x,y", &months, row)).json(&format!(
            "fit regression data.csv --x x --y y --predict-at {}",
            spell(2024, 3)
        ))
    };
    let plain = fit(&|year, month| format!("{year}-{month:02}"));
    assert_eq!(plain["predictions"][0]["at"]["x"], "2024-03-01");
    // A spreadsheet drops the last zero of October.
    let decimal = |year, month| format!("{year}.{month:02}").replace(".10", ".1");
    for other in [
        fit(&decimal),
        fit(&|year, month| format!("{year}{month:02}")),
    ] {
        assert_same_fit(&other, &plain);
        assert_holds(&other["predictions"], &plain["predictions"], 1e-9);
    }
}

#[test]
fn what_may_be_dates_stops_the_run_until_the_user_says() {
    for (cells, pattern) in [
        ("2003-04 2004-05 2005-06 2006-07", "%Y-%m"),
        ("1/2/2024 1/3/2024 1/4/2024 1/5/2024", "%m/%d/%Y"),
        ("2022.1 2022.2 2023.1 2023.2", "%Y.%m"),
        ("Jan-24 Feb-24 Mar-24 Apr-24", "%b-%y"),
    ] {
        let cells = Vec::from_iter(cells.split(' '));
        let row = |time: usize| format!("{},{}", cells[time % 4], level(time));
        let scratch = Scratch::with_data(&table("x,y", &Vec::from_iter(0..12), row));
        let fit = "fit regression data.csv --x x --y y";
        scratch.refuses(fit, 1, &["column \"x\"", "--date-format none"]);
        let dated = scratch.json(&format!("{fit} --date-format {pattern}"));
        assert!(dated["effects"][0]["period"].is_string(), "{pattern}");
        let plain = scratch.json(&format!("{fit} --date-format none"));
        assert!(plain["effects"][0]["period"].is_null(), "{pattern}");
    }
    let seasons = "x,y\n2011-12,1\n2012-13,2\n2011-12,2\n2012-13,4\n";
    let results = Scratch::with_data(seasons).json("fit regression data.csv --x x --y y");
    assert_eq!(results["parameters"][1]["name"], "x[2012-13]");
}

#[test]
fn dates_are_shown_as_the_data_have_them() {
    let hours = Vec::from_iter(1..12);
    let row = |hour| format!("2024-02-15T{hour:02}:00+09:00,{hour:02}:30,{}", level(hour));
    let scratch = Scratch::with_data(&table("at,clock,y", &hours, row));
    let zoned = scratch.text("fit regression data.csv --x at --y y --noise ar1 --next 1");
    assert!(
        zoned.contains("at = 2024-02-15 12:00") && zoned.contains("UTC+09:00"),
        "{zoned}"
    );
    let results = scratch.json("fit regression data.csv --x at --y y --predict-at 2024-06-01");
    let warnings = results["warnings"].to_string();
    assert!(
        warnings.contains("The input 2024-06-01 lies outside"),
        "{warnings}"
    );
    let results = scratch.json("fit regression data.csv --x clock --y y --predict-at 9:15");
    assert_eq!(results["predictions"][0]["at"]["clock"], "09:15");
    assert_eq!(results["effects"][0]["period"], "hour");
}

#[test]
fn the_time_between_two_dates_is_a_number_of_days() {
    let row = |day: usize| {
        format!(
            "2024-01-{:02},2024-02-{:02},{}",
            day + 1,
            2 * day + 1,
            level(day)
        )
    };
    let scratch = Scratch::with_data(&table("start,end,y", &Vec::from_iter(0..12), row));
    let lengths = scratch.json("fit normal data.csv --formula 'I(end - start) ~ 1'");
    assert_holds(&lengths["parameters"][0]["mean"], &json!(31.0 + 5.5), 1e-12);
    scratch.refuses(
        "fit normal data.csv --formula 'I(end + start) ~ 1'",
        1,
        &["is a date"],
    );

    let results = scratch.json("fit regression data.csv --formula 'y ~ I(end - start)'");
    let slope = &results["parameters"][1];
    let expected = json!([{"input": "I(end - start)", "period": "day", "difference": {"interval": slope["interval"]}}]);
    assert_holds(&results["effects"], &expected, 1e-9);
}

#[test]
fn an_outlier_in_a_series_is_named_alone_and_a_sound_series_passes() {
    use conjugate_distributions::{Normal, Univariate};
    use rand::SeedableRng;

    let (rng, shock) = (
        &mut rand::rngs::StdRng::seed_from_u64(3),
        Normal::new(0.0, 1.0).unwrap(),
    );
    let mut noise = vec![0.0];
    for time in 1..200 {
        noise.push(0.9 * noise[time - 1] + shock.sample(rng));
    }
    let times = Vec::from_iter((0..200).rev().filter(|time| !(50..70).contains(time)));
    for miss in [0.0, 9.0, 60.0] {
        let y = |time: usize| noise[time] + if time == 190 { miss } else { 0.0 };
        let scratch =
            Scratch::with_data(&table("t,y", &times, |time| format!("{time},{}", y(time))));
        for model in ["regression --x t", "normal --time t"] {
            let results = scratch.json(&format!("fit {model} data.csv --y y --noise ar1"));
            match miss {
                0.0 => assert_eq!(warning_codes(&results), [""; 0], "{model}"),
                // Time 199 is on line 2.
                _ => assert_holds(
                    &results["warnings"][0],
                    &json!({"code": "outlier", "lines": [11]}),
                    0.0,
                ),
            }
        }
    }
}
