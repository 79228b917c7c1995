mod conditions;
mod forms;

use std::io::{Cursor, Write};
use std::path::Path;

use conjugate_world::{Memory, Result};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rust_xlsxwriter::{ExcelDateTime, Formula, Workbook};

use crate::*;

struct Table {
    columns: Vec<Vec<f64>>,
    labels: Vec<Vec<String>>,
    receipt: Receipt,
}

/// Reads the columns in `wanted`, such as `"x y"`. A suffix `:label` or `:outcome` gives the kind.
/// The pretend model refuses 666.
fn read_bytes(bytes: impl AsRef<[u8]>, wanted: &str, flags: &str) -> Result<Table> {
    let format: Format = toml::from_str(flags).unwrap();
    let columns = Vec::from_iter(wanted.split(' ').map(|name| match name.split_once(':') {
        Some((name, "label")) => Column {
            name: name.into(),
            kind: Kind::Label,
        },
        Some((name, "count")) => Column {
            name: name.into(),
            kind: Kind::Count,
        },
        Some((name, _)) => Column {
            name: name.into(),
            kind: Kind::Outcome,
        },
        None => Column {
            name: name.replace('_', " "),
            kind: Kind::Number,
        },
    }));
    let (mut values, mut labels) = (vec![Vec::new(); columns.len()], Vec::new());
    let world = Memory::default().with_file("t", bytes.as_ref());
    let receipt = read(&world, Path::new("t"), &format, &columns, &mut |block| {
        values
            .iter_mut()
            .zip(block.columns)
            .for_each(|(all, part)| all.extend(part));
        labels = block.labels.to_vec();
        let row = block.columns[0].iter().position(|&value| value == 666.0);
        row.map_or(Ok(()), |_| {
            Err(Refusal {
                row,
                columns: vec![0],
                cause: "refused".into(),
            })
        })
    })?;
    Ok(Table {
        columns: values,
        labels,
        receipt,
    })
}

#[track_caller]
fn column(text: impl AsRef<[u8]>, name: &str, flags: &str) -> Vec<f64> {
    read_bytes(text, name, flags).unwrap().columns.remove(0)
}

#[track_caller]
fn assert_refused(text: impl AsRef<[u8]>, wanted: &str, flags: &str, parts: &[&str]) {
    let message = read_bytes(text, wanted, flags)
        .err()
        .expect("an error")
        .to_string();
    assert!(
        parts.iter().all(|part| message.contains(part)),
        "{message:?} lacks one of {parts:?}"
    );
}

#[test]
fn untidy_files_read_like_the_clean_one() {
    for text in [
        "x,y\n1.5,-2\n1234.25,0.5\n",
        "\u{FEFF}X , Y\r\n 1.5 , -2\r\n\r\n1234.25,.5",
        "x,y\r1.5,-2\r1234.25,0.5\r\u{1A}",
        "x;y\n1,5;-2\n1.234,25;0,5\n",
        "x\ty\n1,5\t−2\n1\u{A0}234,25\t50 %\n",
        "sep=;\nx;y\n1.5;(2)\n1'234.25;5E−1\n",
        "x|y\n１．５|2-\n$1,234.25|+0.5\n",
        "Batch 7, day 2\nx\n,,\nid,y,x,,\na,-2,1.5,,\n,,,,\nb,0.5,\"1,234.25\"\n,,,,\n",
        "\"x\", \"y\",note\n\"1.5\", \"-2\",\"two\nlines, \"\"quoted\"\"\"\n1234.25\u{A0},0.5,,\n",
        "x,y,z,z\n\"1,5\",-2,a,b\n\"1234,25\",\"0,5\",c,d\n",
    ] {
        let table = read_bytes(text, "x y", "").unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(table.columns, [[1.5, 1234.25], [-2.0, 0.5]], "{text:?}");
        assert_eq!(
            (table.receipt.rows, table.receipt.skipped),
            (2, 0),
            "{text:?}"
        );
    }
}

#[test]
fn a_single_column_may_have_decimal_commas() {
    assert_eq!(column("y\n1,5\n2\n20,125\n", "y", ""), [1.5, 2.0, 20.125]);
    assert_eq!(column("Temp, °C\n1,5\n", "temp,_°c", ""), [1.5]);
    assert_eq!(column("y\n20.125\n19.875\n", "y", ""), [20.125, 19.875]);
}

#[test]
fn a_number_with_two_readings_needs_evidence_or_the_flag() {
    for text in [
        "y\n987\n1,234\n",
        "y\n987\n1.234\n",
        "x;y\n1;2\n2;1.234\n",
        "x,y\n1,2\n2,\"1,234\"\n",
    ] {
        assert_refused(
            text,
            "y",
            "",
            &["t: line 3, column \"y\"", "234\" could be", "--decimal"],
        );
    }
    assert_eq!(column("y\n1,234\n", "y", "decimal = 'point'"), [1234.0]);
    assert_eq!(column("y\n1,234\n", "y", "decimal = 'comma'"), [1.234]);
    assert_eq!(column("x;y\n0,5;1.234\n", "y", ""), [1234.0]);
    assert_eq!(column("x,y\n0.5,\"1,234\"\n", "y", ""), [1234.0]);
    assert_refused("y\n1.234\n2.345\n1,5\n", "y", "", &["line 2", "--decimal"]);
    assert_refused(
        "y\n1.5\n2,5\n",
        "y",
        "",
        &["line 3", "\"2,5\" needs a decimal comma"],
    );
}

#[test]
fn a_percentage_is_the_same_number_as_its_fraction() {
    assert_eq!(
        column("y\n1.1%\n5.8%\n100%\n", "y", ""),
        [0.011, 0.058, 1.0]
    );
}

#[test]
fn a_bad_cell_is_named_with_its_line_column_and_cause() {
    for (cell, cause) in [
        ("abc", "not a number"),
        ("10²", "not a number"),
        ("1 2", "not a number"),
        ("--1", "not a number"),
        ("<0.1", "not a number"),
        ("-", "not a number"),
        ("inf", "not a finite number"),
        ("***", "--missing"),
        ("1e999", "too large"),
        ("#DIV/0!", "spreadsheet error"),
        ("2024-01-31", "a date"),
        ("31.01.2024", "a date"),
        ("2024. 1. 31.", "a date"),
        ("3-Jan", "a date"),
        ("12:30", "a date or a time"),
    ] {
        let text = format!("title\r\n\r\nx,y\r\n1,2\r\n\r\n3,{cell}\r\n");
        assert_refused(text, "x y", "", &["t: line 6, column \"y\"", cell, cause]);
    }
    assert_refused("y\n\u{1B}[2J\n", "y", "", &["\\u{1b}[2J"]);
}

#[test]
fn empty_and_na_cells_skip_their_rows_and_bring_no_label() {
    let table = read_bytes(
        "g,y,z\na,1,\nb,NA,1\n,,\nc\n,2,1\nd,3,n/a\n",
        "g:label y",
        "",
    )
    .unwrap();
    assert_eq!(table.columns, [[0.0, 1.0], [1.0, 3.0]]);
    assert_eq!(table.labels[0], ["a", "d"]);
    assert_eq!(
        (table.receipt.skipped, table.receipt.first_skipped),
        (3, Some(3))
    );
    assert_refused(
        "x,y\n1,\n2,NA\n",
        "y",
        "",
        &["line 2, column \"y\"", "every other row"],
    );
    assert_refused(
        "x,y\n1,2\ninf,\n",
        "x y",
        "",
        &["line 3", "not a finite number"],
    );
    assert_refused("x,y\nNA,oops\n", "x y", "", &["oops"]);
}

#[test]
fn faults_of_structure_are_named() {
    assert_refused(
        "x,y\n1,2\n1,5,2\n",
        "y",
        "",
        &["line 3", "cell 3", "decimal comma"],
    );
    assert_refused(
        "x,y,n\n1,2,a\n1,2,\"b\n3,4,c\n",
        "y",
        "",
        &["line 3", "never closed"],
    );
    assert_refused("x,y,\"n\n1,2,a\n", "y", "", &["line 1", "never closed"]);
    assert_refused("y,x,y\n1,2,3\n", "y", "", &["columns 1 and 3"]);
    assert_refused(
        "Title\nx;y\n1,5;2\n",
        "z",
        "",
        &["line 2", "no column \"z\"", "\"x\", \"y\""],
    );
    assert_refused("1,2\n3,4\n", "y", "", &["no header"]);
    assert_refused("x,y\nmm,kg\n1,2\n", "y", "", &["line 2", "units"]);
    assert_refused("\n \n", "y", "", &["empty"]);
    assert_refused(b"\xD0\xCF\x11\xE0....", "y", "", &[".xls"]);
    assert_eq!(column(",y\na,n\nb,y\n", "y:outcome", ""), [0.0, 1.0]);
    assert_eq!(column("t,T\n1,2\n", "T", ""), [2.0]);
    assert!(column("x,y\n", "y", "").is_empty());
}

#[test]
fn totals_and_notes_are_not_read_as_data() {
    let data = "g,y\na,3\nb,4\n";
    for footer in [
        "Total,7",
        "합 계,7",
        "Mean,3.5\nMax,4",
        ",7",
        "Source: the lab, by hand",
    ] {
        let text = format!("{data}{footer}\n");
        assert_refused(&text, "y", "", &["line 4", "--last-line 3"]);
        assert_eq!(column(&text, "y", "last-line = 3"), [3.0, 4.0]);
    }
    assert_refused(
        "y\n1\n2\n3\n4\n5\n6\n7\n8\n36\n",
        "y",
        "",
        &["line 10", "sum of those above"],
    );
    assert_eq!(column("g,y\nAnn,1\nMax,2\nMax,5\n", "y", "").len(), 3);
    assert_eq!(column("y\n1\n2\n3\n6\n", "y", "").len(), 4);
    assert_eq!(
        column("g,y\nGood,1\nAverage,2\nPoor,3\nAverage,2\n", "y", "").len(),
        4
    );
    assert_eq!(
        column("g,y\npartial,1\ntotal,2\n", "y", "last-line = 3").len(),
        2
    );
    assert_eq!(
        read_bytes("x,y\n1,2\n\nSource: the lab\n", "x y", "")
            .unwrap()
            .receipt
            .skipped,
        1
    );
}

#[test]
fn outcomes_are_words_digits_or_a_named_label() {
    assert_eq!(
        column("y\nYes\nno\nTRUE\n0\n1.0\n아니요\n", "y:outcome", ""),
        [1.0, 0.0, 1.0, 0.0, 1.0, 0.0]
    );
    assert_eq!(
        column("y\nT\nH\nh\n", "y:outcome", "success = 'H'"),
        [0.0, 1.0, 1.0]
    );
    assert_eq!(
        column("y\nT\nT\n", "y:outcome", "success = 'H'"),
        [0.0, 0.0]
    );
    assert_refused("y\n1\n2\n", "y:outcome", "", &["line 3", "--success"]);
    assert_refused(
        "y\nT\nH\n",
        "y:outcome",
        "success = 'heads'",
        &["never occurs", "\"T\", \"H\""],
    );
}

#[test]
fn korean_reads_the_same_in_every_encoding_and_composition() {
    use unicode_normalization::UnicodeNormalization;
    let text = "라인,불량 수\n가,1\n나,2\n가,3\n";
    let cp949 = encoding_rs::EUC_KR.encode(text).0.into_owned();
    let utf16 = Vec::from_iter(
        format!("\u{FEFF}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes),
    );
    let decomposed = text
        .nfd()
        .collect::<String>()
        .replace(' ', "\u{A0}")
        .into_bytes();
    for (bytes, flags) in [
        (&cp949, "encoding = 'CP949'"),
        (&utf16, ""),
        (&decomposed, ""),
    ] {
        let table = read_bytes(bytes, "라인:label 불량_수", flags).unwrap();
        assert_eq!(table.columns, [[0.0, 1.0, 0.0], [1.0, 2.0, 3.0]]);
        assert_eq!(table.labels[0], ["가", "나"]);
    }
    assert_refused(&cp949, "y", "", &["line 1", "--encoding"]);
    assert_refused(b"y\0\n\x001\0", "y", "", &["--encoding"]);
}

#[test]
fn unknown_flag_values_are_bad_usage() {
    for flags in ["encoding = 'x'", "delimiter = 'x'", "decimal = 'x'"] {
        assert_eq!(
            read_bytes("y\n1\n", "y", flags)
                .err()
                .map(|error| error.kind()),
            Some(conjugate_world::ErrorKind::Usage)
        );
    }
}

#[test]
fn the_hash_covers_every_byte() {
    // FIPS 180-2's example.
    let hash = read_bytes("abc", "abc", "").unwrap().receipt.sha256;
    assert_eq!(
        hash,
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    );
    let hash = |last| {
        read_bytes(
            format!("y\n1\n{}{last}", "note\n".repeat(500_000)),
            "y",
            "last-line = 2",
        )
    };
    assert_ne!(
        hash('a').unwrap().receipt.sha256,
        hash('b').unwrap().receipt.sha256
    );
}

#[test]
fn rows_labels_and_lines_survive_the_cuts_between_chunks() {
    const ROWS: usize = 30_000;
    for (padding, lines_per_row) in [
        ("가".repeat(30), 1),
        (format!("\"{}\r\n\"\"\"", "가".repeat(28)), 2),
    ] {
        // Lengthening the title moves the cut through the row's last bytes.
        let row = |index: usize| format!("{},g{},{padding}\r\n", 100_000 + index, index / 4000);
        let (header, rows) = ("\r\ny,g,note\r\n", String::from_iter((0..ROWS).map(row)));
        let to_row_end = (2 * limits::LINE_BYTES - header.len()) % row(0).len();
        for shift in 0..8 {
            let text = format!("{}{header}{rows}", "t".repeat(to_row_end + shift));
            let table = read_bytes(&text, "y g:label", "").unwrap();
            assert!(
                table.columns[0]
                    .iter()
                    .copied()
                    .eq((0..ROWS).map(|index| (100_000 + index) as f64))
            );
            assert!(
                table.columns[1]
                    .iter()
                    .copied()
                    .eq((0..ROWS).map(|index| (index / 4000) as f64))
            );
            let place = format!("line {}, column \"y\": refused", 3 + lines_per_row * ROWS);
            assert_refused(text + "666\r\nbad\r\n", "y", "", &[&place]);
        }
    }
}

#[test]
fn each_limit_is_refused_by_name() {
    let long = "1".repeat(3 * limits::LINE_BYTES);
    assert_refused(&long, "y", "", &["line 1", "limit of 1 MiB"]);
    assert_refused(
        format!("y\n1\n{long}\n"),
        "y",
        "",
        &["line 3", "limit of 1 MiB"],
    );
    assert_refused(
        format!("y{}\n1\n", ",c".repeat(limits::COLUMNS)),
        "y",
        "",
        &["limit of 16384"],
    );
    assert_refused(
        format!("g\n{}\n", &long[..1001]),
        "g:label",
        "",
        &["line 2", "limit of 1000"],
    );
    let labels = String::from_iter((0..=limits::LABELS).map(|label| format!("g{label}\n")));
    // The pretend model would refuse the label numbered 666 long before.
    let world = Memory::default().with_file("t", format!("g\n{labels}").as_bytes());
    let columns = Column::labels(&["g".to_owned()]);
    let error = read(
        &world,
        Path::new("t"),
        &Format::default(),
        &columns,
        &mut |_| Ok(()),
    )
    .unwrap_err();
    assert!(error.to_string().contains("limit of 1000000"), "{error}");
}

/// A cover sheet, then a titled table away from the corner, with a stray cell in the last corner.
fn workbook(copies: usize) -> Vec<u8> {
    let style = |code| rust_xlsxwriter::Format::new().set_num_format(code);
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Cover").unwrap();
    for _ in 0..copies {
        let sheet = workbook.add_worksheet();
        sheet.write(0, 0, "Title").unwrap();
        sheet
            .write_row(2, 1, ["y", "share", "day", "ok", "ratio", "typed"])
            .unwrap();
        for (row, y) in [(3, 1.234), (5, 987.0)] {
            sheet.write(row, 1, y).unwrap();
            sheet
                .write_with_format(row, 2, 0.125, &style("0.0%"))
                .unwrap();
            let day = ExcelDateTime::from_ymd(2024, 1, row as u8).unwrap();
            sheet
                .write_with_format(row, 3, &day, &style("yyyy-mm-dd"))
                .unwrap();
            sheet.write(row, 4, row == 3).unwrap();
            sheet
                .write(row, 5, Formula::new("=1/0").set_result("#DIV/0!"))
                .unwrap();
            sheet.write(row, 6, " 2,5").unwrap();
        }
        sheet.write(1_048_575, 16_383, " ").unwrap();
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_workbook_gives_values_and_refuses_dates_and_errors() {
    let table = read_bytes(workbook(1), "y share ok:outcome typed day:label", "").unwrap();
    assert_eq!(
        table.columns,
        [[1.234, 987.0], [0.125; 2], [1.0, 0.0], [2.5; 2], [0.0, 1.0]]
    );
    assert_eq!(table.labels[4], ["2024-01-03", "2024-01-05"]);
    assert_refused(
        workbook(1),
        "day",
        "",
        &["t: sheet \"Sheet2\": row 4, column \"day\": \"2024-01-03\" is a date"],
    );
    assert_refused(workbook(1), "ratio", "", &["row 4", "#DIV/0!"]);
    assert_eq!(column(workbook(1), "y", "last-line = 5"), [1.234]);
}

#[test]
fn a_sheet_is_chosen_only_when_no_other_fits() {
    assert_refused(workbook(2), "y", "", &["\"Sheet2\", \"Sheet3\"", "--sheet"]);
    assert_refused(
        workbook(2),
        "y",
        "sheet = 'Data'",
        &["no sheet \"Data\"", "\"Sheet1\""],
    );
    assert_eq!(column(workbook(2), "y", "sheet = 'sheet3'"), [1.234, 987.0]);
}

const FRAGMENTS: [&str; 30] = [
    "x",
    "y",
    ",",
    ",",
    ";",
    "\t",
    "\n",
    "\n",
    "\r",
    "\"",
    " ",
    "1",
    "0",
    "234",
    ".",
    "-",
    "−",
    "e",
    "%",
    "(",
    ")",
    "NA",
    "Total",
    "mean",
    "가",
    "\u{FEFF}",
    "\0",
    "sep=",
    "１",
    "99999999999",
];

fn scramble(bytes: &mut Vec<u8>, rng: &mut StdRng) {
    for _ in 0..rng.random_range(1..6) {
        let start = rng.random_range(0..=bytes.len());
        let end = (start + rng.random_range(0..4)).min(bytes.len());
        bytes.splice(start..end, FRAGMENTS.choose(rng).unwrap().bytes());
    }
}

fn assert_sound(outcome: Result<Table>) -> bool {
    outcome
        .inspect(|table| {
            for column in &table.columns {
                assert_eq!(column.len() as u64, table.receipt.rows);
                assert!(column.iter().all(|value| value.is_finite()));
            }
        })
        .is_ok()
}

#[test]
fn no_scrambled_text_panics_or_gives_a_non_finite_number() {
    let mut rng = StdRng::seed_from_u64(5);
    let starts = [
        "",
        "y\n1\n0\n",
        "x,y\n1.5,1\n\"2\",0\n",
        "t\r\nx;y\r\n1,5;1\r\n",
    ];
    let wanted = ["y", "x y", "x:label y:outcome"];
    let flags = [
        "",
        "",
        "decimal = 'comma'",
        "success = '1'",
        "last-line = 2",
        "last-line = 0",
        "encoding = 'cp949'",
    ];
    let mut accepted = 0;
    for _ in 0..4000 {
        let mut bytes = starts.choose(&mut rng).unwrap().as_bytes().to_vec();
        scramble(&mut bytes, &mut rng);
        let outcome = read_bytes(
            bytes,
            wanted.choose(&mut rng).unwrap(),
            flags.choose(&mut rng).unwrap(),
        );
        accepted += usize::from(assert_sound(outcome));
    }
    assert!(accepted > 100, "only {accepted} reached the end");
}

#[test]
fn no_scrambled_workbook_panics_or_gives_a_non_finite_number() {
    let mut rng = StdRng::seed_from_u64(6);
    let mut original = zip::ZipArchive::new(Cursor::new(workbook(1))).unwrap();
    let mut accepted = 0;
    for _ in 0..600 {
        let victim = *["sheet2", "sheet2", "sharedStrings", "styles", "workbook"]
            .choose(&mut rng)
            .unwrap();
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..original.len() {
            let mut part = original.by_index(index).unwrap();
            let (name, mut bytes) = (part.name().unwrap().to_string(), Vec::new());
            std::io::copy(&mut part, &mut bytes).unwrap();
            if name.contains(victim) {
                scramble(&mut bytes, &mut rng);
            }
            let stored = zip::write::SimpleFileOptions::default()
                .compression_method(zip::CompressionMethod::Stored);
            archive.start_file(name, stored).unwrap();
            archive.write_all(&bytes).unwrap();
        }
        let bytes = archive.finish().unwrap().into_inner();
        accepted += usize::from(assert_sound(read_bytes(bytes, "y day:label typed", "")));
    }
    assert!(accepted > 20, "only {accepted} reached the end");
}

#[test]
fn any_number_survives_any_way_of_writing_it() {
    let mut rng = StdRng::seed_from_u64(7);
    for _ in 0..300 {
        let (mark, spacer) = *[
            ('.', ","),
            ('.', "’"),
            (',', "."),
            (',', "\u{202F}"),
            (',', ""),
        ]
        .choose(&mut rng)
        .unwrap();
        let (mut text, mut expected) = ("x;y\n".to_owned(), Vec::new());
        for _ in 0..5 {
            let [millions, thousands, units, cents] =
                [1000, 1000, 1000, 100].map(|end| rng.random_range(1..end));
            text +=
                &format!("0;−{millions}{spacer}{thousands:03}{spacer}{units:03}{mark}{cents:02}\n");
            expected.push(
                format!("-{millions}{thousands:03}{units:03}.{cents:02}")
                    .parse::<f64>()
                    .unwrap(),
            );
        }
        assert_eq!(column(&text, "y", ""), expected, "{text}");
    }
}
