//! Tables as programs, instruments and surveys write them.

use super::*;

#[test]
fn what_programs_write_for_no_value_is_skipped() {
    let table = read_bytes("y\n1\nNaN\nnan\n-nan\nNULL\nnull\n\\N\n2\n", "y", "").unwrap();
    assert_eq!(
        (table.columns, table.receipt.skipped),
        (vec![vec![1.0, 2.0]], 6)
    );
    let marks = "missing = ['-999', '***']";
    assert_eq!(
        column("x;y\n1;0,5\n2;-999\n3;-999,0\n4;***\n", "y", marks),
        [0.5]
    );
    let table = read_bytes("g,y\na,-999.0\nb,1\n***,2\n", "g:label y", marks).unwrap();
    assert_eq!(table.labels[0], ["b"]);
    assert_eq!(
        column("y\n1\n9\n0\n", "y:outcome", "missing = ['9']"),
        [1.0, 0.0]
    );
}

#[test]
fn a_label_that_looks_like_a_mark_stays_a_label() {
    let table = read_bytes("g\nNa\nK\nnA\nNan\nnull\nNone\nNA\nNULL\n", "g:label", "").unwrap();
    assert_eq!(table.labels[0], ["Na", "K", "nA", "Nan", "null", "None"]);
    assert_eq!(
        column("y\nNA\nEU\n", "y:outcome", "success = 'NA'"),
        [1.0, 0.0]
    );
}

#[test]
fn the_labels_that_count_as_failures_are_listed() {
    let text = "y\npass\npass\nfail\nFail\nNaN\nNULL\nNone\n";
    let table = read_bytes(text, "y:outcome", "success = 'pass'").unwrap();
    assert_eq!(table.columns[0], [1.0, 1.0, 0.0, 0.0, 0.0]);
    assert_eq!(table.receipt.failures, ["fail", "None"]);
    let table = read_bytes(text, "y:outcome", "success = 'pass'\nmissing = ['NONE']").unwrap();
    assert_eq!(table.receipt.failures, ["fail"]);
    assert_eq!(
        column("y\n2.0\n1.0\n", "y:outcome", "success = '2'"),
        [1.0, 0.0]
    );
}

#[test]
fn a_row_of_data_is_not_taken_for_the_header() {
    let flips = "0\n1\n1\n0\n0\n0\n1\n0\n";
    assert_refused(flips, "1:outcome", "", &["line 1", "--no-header"]);
    assert_refused(flips, "0:outcome", "", &["--no-header", "--first-line 2"]);
    assert_refused("A,1\nB,0\nA,1\n", "1", "", &["--no-header"]);
    assert_refused(
        "1,2,3\n4,5,6\n",
        "2",
        "",
        &["--no-header", "--first-line 2"],
    );
    assert_refused("5\n7\n9\n8\n", "7", "", &["line 1", "--no-header"]);
    assert_eq!(
        column(flips, "1:outcome", "no-header = true"),
        [0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]
    );
    assert_eq!(column("1,2,3\n4,5,6\n", "2", "first-line = 2"), [5.0]);
    for (text, name) in [
        ("2020,2021\n4,5\n", "2021"),
        ("id,1,2\n7,4,5\n", "2"),
        ("name,1,2\nAnn,4,5\n", "2"),
        ("0,1\n0.5,5.0\n", "1"),
    ] {
        assert_eq!(column(text, name, ""), [5.0], "{text:?}");
    }
}

#[test]
fn a_table_without_a_header_finds_its_delimiter() {
    for text in [
        "1.5,2\n3,4\n",
        "1,5;2\n3;4\n",
        "1,5\t2\n3\t4\n",
        " 1,5   2\n 3,0   4\n",
        "1.5|2\r\n3|4",
    ] {
        assert_eq!(
            read_bytes(text, "1 2", "no-header = true").unwrap().columns,
            [[1.5, 3.0], [2.0, 4.0]],
            "{text:?}"
        );
    }
    assert_refused(
        "1,5\n2,5\n",
        "1",
        "no-header = true",
        &["--decimal", "--delimiter comma"],
    );
    assert_eq!(
        column("1,5\n2,5\n", "1", "no-header = true\ndecimal = 'comma'"),
        [1.5, 2.5]
    );
    assert_eq!(
        column(
            "Run 7\r\n\r\n3\r\n4\r\n",
            "1",
            "no-header = true\nfirst-line = 3"
        ),
        [3.0, 4.0]
    );
    assert_refused(
        "1,2\n",
        "3",
        "no-header = true",
        &["no column \"3\"", "\"1\", \"2\""],
    );
}

#[test]
fn the_first_line_leaves_out_what_follows_the_header() {
    let survey = "Q1,Q2\n\"Did you pass\nthe test?\",Age\n{id},{id}\nyes,20\nno,oops\n";
    assert_refused(survey, "Q1:outcome", "", &["line 2", "--first-line"]);
    assert_eq!(column(survey, "Q1:outcome", "first-line = 5"), [1.0, 0.0]);
    assert_refused(survey, "Q2", "first-line = 5", &["line 6"]);
    assert_refused(
        survey,
        "Q2",
        "first-line = 1",
        &["no header above", "--no-header"],
    );
    let long = format!("y\r\n{}7\r\nbad\r\n", "100\r\n".repeat(600_000));
    assert_eq!(
        column(&long, "y", "first-line = 600002\nlast-line = 600002"),
        [7.0]
    );
    assert_refused(&long, "y", "first-line = 600002", &["line 600003"]);
}

#[test]
fn the_files_of_r_numpy_and_instruments_read_like_the_clean_one() {
    for text in [
        "  x     y\n 1.5   -2\n 3.0\t 4 \n",
        "Run 7 of x\n\nx y note\n1.5 -2 \"two words\"\n3 4 NA\n",
        "\"x\" \"y\"\n\"1\" 1.5 -2\n\"2\" 3 4\n",
        "\"x\",\"y\"\n\"Mazda RX4\",1.5,-2\n\"Valiant\",3,4\n",
        "x\ty\n1\t1.5\t-2\n2\t3\t4\n",
        "# x,y\n1.5e+00,-2.0e+00\n3.0e+00,4.0e+00\n",
        "# made by a script\n# x y\n1.5e+00 -2.0e+00\n3.0e+00 4.0e+00\n",
        "# x,y\n1.5 -2\n3 4\n",
        "# x y\n1.5,-2\n3,4\n",
        "#x\ty\n1.5\t-2\n3\t4\n",
        "# x y\n1 1.5 -2\n2 3 4\n",
    ] {
        let table = read_bytes(text, "x y", "").unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(table.columns, [[1.5, 3.0], [-2.0, 4.0]], "{text:?}");
    }
    assert_eq!(column("# of eggs,y\n3,4\n", "#_of_eggs", ""), [3.0]);
    assert_refused("x y z\n1 2 3\n4 6\n7 8 9\n", "y", "", &["line 3", "NA"]);
    assert_refused("x y\n1 2\n", "z", "", &["\"x\", \"y\""]);
    assert_refused("x,y\n1,2,5\n2,3,5\n", "y", "", &["decimal comma"]);
    assert_refused("mass (g),age (d)\n1,5\n", "mass", "", &["no column"]);
}

#[test]
fn a_count_loses_a_formulas_rounding_and_nothing_else() {
    let text = "y\n7.000000000000001\n28.999999999999996\n7.000001\n";
    assert_eq!(column(text, "y:count", ""), [7.0, 29.0, 7.000001]);
    assert_eq!(column(text, "y", "")[0], 7.000000000000001);
}

#[test]
fn a_formula_that_was_never_calculated_is_refused() {
    let book = |results: [&str; 2]| {
        let mut workbook = Workbook::new();
        let sheet = workbook
            .add_worksheet()
            .write_row(0, 0, ["x", "y"])
            .unwrap();
        for (row, result) in (1..).zip(results) {
            sheet
                .write(row, 0, row)
                .unwrap()
                .write(row, 1, Formula::new("=A2*2").set_result(result))
                .unwrap();
        }
        workbook.save_to_buffer().unwrap()
    };
    assert_refused(
        book(["0", "0"]),
        "x y",
        "",
        &["row 2, column \"y\"", "never calculated", "save it"],
    );
    assert_eq!(column(book(["0", "0"]), "x", ""), [1.0, 2.0]);
    assert_eq!(column(book(["0", "4"]), "y", ""), [0.0, 4.0]);
}

#[test]
fn a_workbook_takes_a_translated_general_format_and_the_header_flags() {
    let mut workbook = Workbook::new();
    let sheet = workbook
        .add_worksheet()
        .write_column(0, 0, ["y", "mm"])
        .unwrap();
    for (row, code) in (2..).zip(["G/표준", "G/通用格式", "Standard"]) {
        sheet
            .write_with_format(
                row,
                0,
                2.5,
                &rust_xlsxwriter::Format::new().set_num_format(code),
            )
            .unwrap();
    }
    let bytes = workbook.save_to_buffer().unwrap();
    assert_eq!(column(&bytes, "y", "first-line = 3"), [2.5; 3]);
    assert_eq!(
        column(&bytes, "1", "first-line = 4\nno-header = true"),
        [2.5; 2]
    );
}

#[test]
fn any_number_comes_back_however_it_is_dressed() {
    let mut rng = StdRng::seed_from_u64(1234);
    for _ in 0..3000 {
        let (whole, cents) = (
            rng.random_range(0..10_u64).pow(rng.random_range(1..12)) + rng.random_range(0..999),
            rng.random_range(0..100),
        );
        let (mark, name, separators) = *[
            (".", "point", [",", " ", "'", ""]),
            (",", "comma", [".", "\u{A0}", "'", ""]),
        ]
        .choose(&mut rng)
        .unwrap();
        let digits = whole.to_string();
        let groups = digits
            .as_bytes()
            .rchunks(3)
            .rev()
            .map(|group| str::from_utf8(group).unwrap());
        let bare = format!(
            "{}{mark}{cents:02}",
            Vec::from_iter(groups).join(separators.choose(&mut rng).unwrap())
        );
        let (before, after, sign, exponent) = *[
            ("", "", "", 0),
            ("−", "", "-", 0),
            ("(", ")", "-", 0),
            ("$", "", "", 0),
            ("-", " €", "-", 0),
            (" ", "% ", "", -2),
            ("+", "E3", "", 3),
        ]
        .choose(&mut rng)
        .unwrap();
        let expected: f64 = format!("{sign}{whole}.{cents:02}e{exponent}")
            .parse()
            .unwrap();
        let text = format!("y;z\n{before}{bare}{after};\n");
        assert_eq!(
            column(&text, "y", &format!("decimal = '{name}'")),
            [expected],
            "{text:?}"
        );
    }
}

#[test]
fn any_text_under_any_flags_gives_rows_or_an_error() {
    let mut rng = StdRng::seed_from_u64(99);
    let pieces = [
        "y", "1", "2", "#", " ", " ", ",", "\t", "\"", "\n", "\n", "\r", "가", "NaN", ".",
    ];
    let flags = [
        "",
        "no-header = true",
        "first-line = 2",
        "first-line = 3\nno-header = true",
        "delimiter = 'space'",
        "first-line = 2\nlast-line = 3",
    ];
    let mut read = 0;
    for _ in 0..4000 {
        let start = ["", "y\n1\n", "y,z\n1,2\n"].choose(&mut rng).unwrap();
        let rest = String::from_iter(
            (0..rng.random_range(0..16)).map(|_| *pieces.choose(&mut rng).unwrap()),
        );
        let text = format!("{start}{rest}");
        if let Ok(table) = read_bytes(
            &text,
            ["y", "1", "y 2"].choose(&mut rng).unwrap(),
            flags.choose(&mut rng).unwrap(),
        ) {
            assert!(
                table
                    .columns
                    .iter()
                    .all(|column| column.len() as u64 == table.receipt.rows
                        && column.iter().all(|value| value.is_finite())),
                "{text:?}"
            );
            read += 1;
        }
    }
    assert!(read > 100, "only {read} texts were read");
}
