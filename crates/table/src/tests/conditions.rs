//! `--where`, and columns that are arithmetic on others.

use super::*;

const PLATE: &str = "id,task,ct,day,ok
1,STANDARD,31.5,2024-01-30 09:00,yes
2,UNKNOWN,35,2024-01-31 09:00,no
3,STANDARD,41,2024-01-31 18:00,No
4,NTC,NA,2024-02-01 09:00,yes
5,,20,2024-02-02 09:00,
";

fn format(condition: &str) -> Format {
    Format {
        filter: Some(condition.to_owned()).filter(|own| !own.is_empty()),
        ..Format::default()
    }
}

fn numbers(names: &[&str]) -> Vec<Column> {
    let column = |name: &&str| Column {
        name: name.to_string(),
        kind: Kind::Number,
    };
    names.iter().map(column).collect()
}

fn read_where(
    bytes: impl AsRef<[u8]>,
    names: &[&str],
    condition: &str,
) -> Result<(Vec<Vec<f64>>, Receipt)> {
    let world = Memory::default().with_file("t", bytes.as_ref());
    let mut values = vec![Vec::new(); names.len()];
    let receipt = read(
        &world,
        Path::new("t"),
        &format(condition),
        &numbers(names),
        &mut |block| {
            assert_eq!(
                (block.columns.len(), block.labels.len()),
                (names.len(), names.len())
            );
            values
                .iter_mut()
                .zip(block.columns)
                .for_each(|(all, part)| all.extend(part));
            Ok(())
        },
    )?;
    Ok((values, receipt))
}

fn survey_where(bytes: impl AsRef<[u8]>, name: &str, condition: &str) -> Result<Profile> {
    let world = Memory::default().with_file("t", bytes.as_ref());
    let mut found = survey(
        &world,
        Path::new("t"),
        &format(condition),
        &[name.to_owned()],
    )?;
    found.asked.remove(0)
}

#[test]
fn a_condition_keeps_the_rows_for_which_it_is_true() {
    for (condition, ids, left_out) in [
        ("task == \"STANDARD\" & ct < 40", &[1.0][..], 3),
        ("task = 'NTC' || ct > 40", &[3.0, 4.0], 2),
        ("`task` != “STANDARD”", &[2.0, 4.0], 2),
        ("30 < ct < 40", &[1.0, 2.0], 2),
        ("(ct - 30) * 2 >= 10 && (ok | id == 2)", &[2.0], 3),
        ("!task %in% c('NTC', 'UNKNOWN')", &[1.0, 3.0, 5.0], 2),
        ("id %in% c(2, 5)", &[2.0, 5.0], 3),
        ("is.na(ct) or is.na(task)", &[4.0, 5.0], 3),
        ("day == '2024-01-31'", &[2.0, 3.0], 3),
        ("day > '2024-01-31 12:00'", &[3.0, 4.0, 5.0], 2),
        ("ok", &[1.0, 4.0], 2),
        ("ok == 'no'", &[2.0, 3.0], 2),
        ("ok == FALSE", &[2.0, 3.0], 2),
        ("ok == 1", &[1.0, 4.0], 2),
    ] {
        let (values, receipt) = read_where(PLATE, &["id"], condition)
            .unwrap_or_else(|error| panic!("{condition}: {error}"));
        assert_eq!(
            (&values[0][..], receipt.left_out),
            (ids, left_out),
            "{condition}"
        );
        assert_eq!(receipt.rows + receipt.left_out + receipt.skipped, 5);
    }
}

#[test]
fn a_mistaken_condition_is_refused_with_its_cause() {
    for (condition, cause) in [
        ("task == 'standard'", "\"NTC\", \"STANDARD\", \"UNKNOWN\""),
        ("task != 'BLANK'", "never occurs"),
        ("task %in% c('NTC', 'STANDRD')", "\"STANDRD\" never occurs"),
        ("task == STANDARD", "put quotes round it"),
        ("task > 3", "holds labels"),
        ("task > 'NTC'", "no order"),
        ("task == 'NTC' | 'UNKNOWN'", "%in%"),
        ("tsk == 'NTC'", "no column \"tsk\""),
        ("ct < 31,5", "with a point"),
        ("ct == NA", "is.na"),
        ("ct > 100", "keeps none of the 5 rows"),
        ("ct", "yes and no"),
        ("ct <", "at its end"),
        ("day > 2024-01-31", "date in quotes"),
        ("day == '2024-01'", "whole date"),
    ] {
        let message = read_where(PLATE, &["id"], condition)
            .unwrap_err()
            .to_string();
        assert!(
            message.contains("--where") && message.contains(cause),
            "{condition}: {message}"
        );
    }
}

#[test]
fn only_kept_rows_are_judged() {
    let text = "g;x;y\na;1,5;1\nb;broken;oops\na;2,5;2\na;0,5;3\nb;2;-999\na;2;4\na;3;5\na;4;6\nTotal;;21\n";
    let (values, _) = read_where(text, &["y"], "x > 1.2 & g == 'a'").unwrap();
    assert_eq!(values[0], [1.0, 2.0, 4.0, 5.0, 6.0]);
    let message = read_where(text, &["y"], "x > 1.2").unwrap_err().to_string();
    assert!(message.contains("line 3, column \"x\""), "{message}");
}

#[test]
fn a_survey_finds_kept_rows_far_down_the_table() {
    let text = format!(
        "g,x\n{}late,u\nlate,v\n",
        "early,1.0000000000000000000000000000000000000000\n".repeat(50_000)
    );
    let profile = survey_where(&text, "x", "g == 'late'").unwrap();
    assert_eq!(
        (profile.kind, profile.cells),
        (Kind::Label, vec!["u".to_owned(), "v".to_owned()])
    );
    let message = survey_where(PLATE, "id", "task == 'ntc'")
        .unwrap_err()
        .to_string();
    assert!(message.contains("never occurs"), "{message}");
}

#[test]
fn a_condition_sees_a_label_that_is_merged_down_a_sheet() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["g", "y"]).unwrap();
    sheet
        .merge_range(1, 0, 2, 0, "a", &Default::default())
        .unwrap();
    sheet.write(3, 0, "b").unwrap();
    sheet.write_column(1, 1, [1.0, 4.0, -9.0]).unwrap();
    let bytes = workbook.save_to_buffer().unwrap();
    assert_eq!(
        read_where(&bytes, &["sqrt(y)"], "g == 'a'").unwrap().0,
        [[1.0, 2.0]]
    );
    assert_eq!(
        survey_where(&bytes, "y", "g == 'a'").unwrap().cells,
        ["1", "4"]
    );
}

#[test]
fn a_frame_is_filtered_and_computed_as_a_file_is() {
    let columns = vec![(
        "v".to_owned(),
        Cells::Numbers(vec![4.0, -1.0, f64::NAN, 9.0]),
    )];
    let (frame, format) = (
        Frame::new("f".to_owned(), columns).unwrap(),
        format("v > 0"),
    );
    let mut values = Vec::<f64>::new();
    let receipt = frame.read(&format, &numbers(&["sqrt(v)"]), &mut |block| {
        values.extend(&block.columns[0]);
        assert_eq!((block.lines, block.skipped.len()), (&[1, 4][..], 1));
        Ok(())
    });
    assert_eq!((receipt.unwrap().left_out, values), (1, vec![2.0, 3.0]));
    let survey = frame.survey(&format, &["sqrt(v)".to_owned()]).unwrap();
    let profile = survey.asked[0].as_ref().unwrap();
    assert!(profile.is_computed && profile.kind == Kind::Number);
    assert_eq!(profile.cells, ["2", "3"]);
}

#[test]
fn arithmetic_on_headings_is_computed_unless_it_is_a_heading() {
    let text = "A title, with, many, words, in it\na;b;a-b\n0,5;4;7\n2;;8\n4;9;9\n";
    let (values, receipt) = read_where(text, &["1/a^2", "a-b", "a + sqrt(b)", "b"], "").unwrap();
    assert_eq!(values, [[4.0, 0.0625], [7.0, 9.0], [2.5, 7.0], [4.0, 9.0]]);
    assert_eq!(receipt.computed, ["1/a^2", "a + sqrt(b)"]);
    assert_eq!(receipt.skipped, 1);
    assert_eq!(read_where(text, &["2 * b"], "").unwrap().0, [[8.0, 18.0]]);
    let dates = "start,end\n2024-02-27,2024-03-01\n";
    assert_eq!(read_where(dates, &["end - start"], "").unwrap().0, [[3.0]]);
    assert_eq!(column("p\n0.07\n", "100*p:count", ""), [7.0]);
}

#[test]
fn arithmetic_that_fails_names_its_place_and_cause() {
    for (name, cause) in [
        ("log(a - b)", "line 3, columns \"a\" and \"b\""),
        ("log(a - b)", "a logarithm needs a positive number"),
        ("sqrt(c)", "no column \"c\"; the columns are \"a\", \"b\""),
        ("body-mass", "no column \"body-mass\""),
        ("ln(a)", "no function `ln`"),
    ] {
        let message = read_where("a,b\n2,1\n1,1\n", &[name], "")
            .unwrap_err()
            .to_string();
        assert!(message.contains(cause), "{name}: {message}");
    }
}

#[test]
fn labels_that_resemble_answers_dates_or_numbers_keep_the_right_rows() {
    let late = format!("g,y\n{}S,2\n", "N,1\n".repeat(1500));
    assert_eq!(read_where(late, &["y"], "g != 'N'").unwrap().0, [[2.0]]);
    for (text, condition) in [
        ("g,y\nJan-20,1\nFeb-20,2\n", "g == 'Feb-20'"),
        ("g,y\n09:00:00,1\n11:00:00,2\n", "g > '10:30'"),
        ("g,y\n13/01/2024,1\n02/03/2024,2\n", "g >= '2024-03-01'"),
        ("g,y\n20240113,1\n20240302,2\n", "g >= 20240301"),
        ("g,y\n1.1,1\n1.10,2\n", "g == '1.10'"),
        (
            "g,y\nUndetermined,1\n31,2\n45,3\n",
            "g < 40 & g != 'Undetermined'",
        ),
        ("g,h,y\na,b,1\nb,b,2\n", "g == h"),
    ] {
        let read = read_where(text, &["y"], condition);
        assert_eq!(
            read.map(|(values, _)| values),
            Ok(vec![vec![2.0]]),
            "{condition}"
        );
    }
}
