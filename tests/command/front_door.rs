//! The `conjugate` library, and the spec that it shares with the command.

use conjugate::{CheckOutcome, Column, Data, ErrorKind, Language, Spec, fit};
use conjugate_spec::Field;
use conjugate_study::{keys, shell_line};
use serde_json::Value;

use crate::support::{Scratch, assert_holds, study};

const HARVEST: &str = "soil,water,yield\nclay,1,4.1\nclay,2,5.5\nclay,3,6.4\nclay,4,8.5\nloam,1,6.1\nloam,2,7.3\nloam,3,9.9\nloam,4,11.8\n";

fn harvest() -> Data {
    Data::columns([
        (
            "soil",
            Column::from([
                "clay", "clay", "clay", "clay", "loam", "loam", "loam", "loam",
            ]),
        ),
        ("water", Column::from([1, 2, 3, 4, 1, 2, 3, 4])),
        (
            "yield",
            Column::from([4.1, 5.5, 6.4, 8.5, 6.1, 7.3, 9.9, 11.8]),
        ),
    ])
    .unwrap()
}

#[test]
fn a_file_its_bytes_and_its_columns_all_give_the_commands_results() {
    let scratch = Scratch::with_data(HARVEST);
    let spec = Spec::regression("log(yield) ~ soil + water")
        .level(0.9)
        .derive("gain", "exp(water)");
    let command = spec.command("data.csv").unwrap();
    let expected: Value =
        serde_json::from_str(&scratch.text(&format!("{} --json", &command["report ".len()..])))
            .unwrap();
    for data in [
        Data::file(scratch.path("data.csv")),
        Data::bytes("harvest.csv", HARVEST),
        harvest(),
    ] {
        let fit = fit(&spec, data).unwrap();
        assert_holds(&fit.results(), &expected, 1e-12);
        let water = fit.parameter("water").unwrap().interval(0.9).unwrap();
        assert_holds(
            &water.lower.into(),
            &expected["parameters"][2]["interval"][0],
            1e-12,
        );
    }
}

#[test]
fn every_field_has_one_flag_and_survives_the_way_through_a_command() {
    let lines = [
        r#"normal --y 'a, "b"' --x '"p,q",r' --formula 'y ~ `a b`' --trials n --exposure t --censored c --event e --sigma s
           --precision p --weight w --group g --time row --given 'y=1,"group=a,b"' --given n=2 --known sigma=1e-300
           --categories 'z,"x,y"' --prior empirical,alpha=1 --prior alpha=1,2,3 --pool --no-pool --as-stated --noise AR1 --level 90%
           --above a=-1,2 --below 3% --derive 'r=-a/b' --best lowest --control A --equals a=0.1 --next 2 --exceeds=-4
           --steps 1,5 --degree 0..9 --basis spline --center 2024-01-02 --scale 0.1 --range=-1..2,3..4 --no-intercept
           --flat-intercept --standardized --select --predict-at=-1,2 --predict new.csv --invert=-0.5 --replicates 3
           --unknowns u.csv --encoding cp949 --sheet One --delimiter tab --decimal comma --success yes --missing=-999,x
           --date-format %d/%m/%Y --split ';' --no-header --first-line 2 --last-line 9 --save s.json --resume a.json
           --resume b.json --grid=-1..1,11 --truth=-1,0.5 --alphas 1,2 --alpha-grid 1e-3..1,5 --sigma-grid 1..2,3
           --where 'a == "b"' --compare g --quantile 0.1 --simulate 10 --sets sets.csv --covered=-3..1 --gap 1..2 --seed 7"#,
        r#"dirichlet-multinomial --y a --y '"b,c"' --degree 3 --truth sin"#,
        r#"normal --y '"""a"'"#,
    ];
    for line in lines {
        let analysis = study(line).analyses.remove(0);
        let words = analysis.arguments(&analysis.spec).unwrap();
        assert_eq!(
            study(&shell_line(words[1..].iter().map(String::as_str))).analyses[0].spec,
            analysis.spec
        );
    }
    let whole = study(lines[0]).analyses.remove(0).spec;
    for &field in Field::ALL {
        assert!(whole.has(field), "{field:?} is not tried");
        assert_eq!(
            keys::all().filter(|flag| flag.field == Some(field)).count(),
            1
        );
    }
}

#[test]
fn columns_and_a_degree_are_short_for_a_formula() {
    let rows = (1..=12).map(|row| format!("{row},{},{}\n", row * row % 7, row * row * row % 11));
    let data = Data::bytes("data.csv", format!("a,b,y\n{}", String::from_iter(rows)));
    let short = fit(
        &Spec::new("regression").y("y").x("a").x("b").degrees(2..=2),
        data.clone(),
    )
    .unwrap();
    let long = fit(&Spec::regression("y ~ poly(a, 2) + poly(b, 2)"), data).unwrap();
    assert_eq!(short.posterior().unwrap().names().count(), 6);
    for name in short.posterior().unwrap().names() {
        let [short, long] =
            [&short, &long].map(|fit| fit.parameter(name).unwrap().quantile(0.1).unwrap());
        assert!((short - long).abs() < 1e-10 * long.abs(), "{name}");
    }
}

#[test]
fn a_remedy_is_a_spec_that_can_be_fitted() {
    let x = Vec::from_iter((0..40).map(f64::from));
    let y = Vec::from_iter(
        x.iter()
            .map(|x| (x - 20.0).powi(2) / 10.0 + x * x * 7.0 % 3.0),
    );
    let data = Data::columns([("x", Column::from(x)), ("y", Column::from(y))]).unwrap();
    let first = fit(&Spec::new("regression").x("x").y("y"), data.clone()).unwrap();
    let warning = first.warnings().next().unwrap();
    assert_eq!(warning.code(), "lack-of-fit");

    let second = fit(&warning.remedy().unwrap(), data).unwrap();
    let mut checks = second.posterior().unwrap().checks();
    assert_eq!(
        checks
            .find(|check| check.code == "lack-of-fit")
            .unwrap()
            .outcome,
        CheckOutcome::Passed
    );
}

#[test]
fn a_prediction_is_in_the_responses_own_units_and_takes_labels() {
    let scratch = Scratch::with_data(HARVEST);
    scratch.write("new.csv", "soil,water\nloam,2.5\n");
    let results = scratch
        .json("fit regression data.csv --formula 'log(yield) ~ soil + water' --predict new.csv");
    let fit = fit(&Spec::regression("log(yield) ~ soil + water"), harvest()).unwrap();
    let posterior = fit.posterior().unwrap();
    let found = posterior
        .predictive(&[("water", 2.5.into()), ("soil", "loam".into())])
        .unwrap()
        .interval(0.95)
        .unwrap();
    assert_holds(
        &serde_json::json!([found.lower, found.upper]),
        &results["predictions"][0]["own_units"]["interval"],
        1e-10,
    );
    assert!(
        posterior
            .predictive(&[("water", 2.5.into()), ("soil", "sand".into())])
            .is_err()
    );
    assert!(posterior.predictive(&[("water", 2.5.into())]).is_err());
}

#[test]
fn a_prediction_over_degrees_is_their_weighted_average() {
    let spec = Spec::new("regression").x("water").y("yield").as_stated();
    let chance = |degrees| {
        let fit = fit(&spec.clone().degrees(degrees), harvest()).unwrap();
        let next = fit
            .posterior()
            .unwrap()
            .predictive(&[("water", 6.0.into())])
            .unwrap();
        (next.survival(12.0), fit.results())
    };
    let (found, results) = chance(0..=2);
    let share = |degree: usize| {
        results["models"][degree]["probability"].as_f64().unwrap() * chance(degree..=degree).0
    };
    assert!((found - (0..=2).map(share).sum::<f64>()).abs() < 1e-12);
}

#[test]
fn groups_have_their_own_posteriors_and_seeded_draws() {
    let fit = fit(&Spec::new("normal").y("yield").group("soil"), harvest()).unwrap();
    assert!(
        fit.parameter("mean")
            .unwrap_err()
            .to_string()
            .contains("clay, loam")
    );
    let loam = fit.group("loam").unwrap();
    assert!((loam.parameter("mean").unwrap().median() - 8.775).abs() < 1e-12);
    let draws = loam.draws(10_000, 1).unwrap();
    assert_eq!(draws, loam.draws(10_000, 1).unwrap());
    let below = draws[0].iter().filter(|&&mean| mean < 8.775).count();
    assert!(below.abs_diff(5000) < 200, "{below}");
}

#[test]
fn a_missing_value_in_memory_is_skipped_and_a_bad_one_is_placed() {
    let normal = |values: [f64; 4]| {
        fit(
            &Spec::new("normal").y("y"),
            Data::columns([("y", Column::from(values))]).unwrap(),
        )
    };
    let skipped = normal([1.0, f64::NAN, 2.0, 4.0]).unwrap();
    assert_eq!(
        (skipped.rows(), skipped.warnings().next().unwrap().code()),
        (3, "skipped-rows")
    );
    let error = normal([1.0, 2.0, f64::INFINITY, 4.0]).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Data
            && error.to_string().starts_with("DATA: row 3, column \"y\""),
        "{error}"
    );
    assert!(Data::columns([("a", Column::from([1, 2])), ("b", Column::from([1]))]).is_err());
}

#[test]
fn a_spec_that_makes_no_sense_is_refused_by_its_fields_name() {
    for (spec, start) in [
        (Spec::new("normal").y("yield").level(f64::NAN), "level: "),
        (
            Spec::new("normal").y("yield").select(),
            "select: normal has no use",
        ),
        (Spec::new("norml"), "model: there is no model"),
        (Spec::regression("yield ~ water +"), "formula: at the end"),
    ] {
        let error = fit(&spec, harvest()).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Spec && error.to_string().starts_with(start),
            "{error}"
        );
    }
}

#[test]
fn a_page_names_no_folder_of_its_author() {
    let scratch = Scratch::with_data(HARVEST);
    let spec = Spec::new("regression")
        .x("water")
        .y("yield")
        .option("predict", scratch.path("data.csv").to_str().unwrap());
    let page = fit(&spec.unwrap(), Data::file(scratch.path("data.csv")))
        .unwrap()
        .page(Language::Korean)
        .unwrap();
    assert!(
        page.html().contains("report fit regression data.csv")
            && page.html().contains("lang=\"ko\"")
    );
    let folder = scratch.path("");
    for (name, bytes) in page.files() {
        assert!(
            !String::from_utf8_lossy(bytes).contains(folder.to_str().unwrap()),
            "{name:?}"
        );
    }
}
