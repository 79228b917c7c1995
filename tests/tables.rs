//! Tables through the binary: untidy files, errors, and limits under a cap on memory and time.

use std::io::{self, Cursor, Write};
use std::process::{Command, Output, Stdio};

use rust_xlsxwriter::{Format, Workbook};
use serde_json::{Value, json};

const REPORT: &str = env!("CARGO_BIN_EXE_report");
const DEFECTS: &str = "beta-binomial --y defects --trials inspected --prior a=1,b=1";
const CLEAN: &str = "line,inspected,defects,share\nA,1200,14,0.25\nB,980,31,0.5\n";

/// Runs `report fit` on a file with these bytes. `arguments` starts with the model.
fn fit(bytes: impl AsRef<[u8]>, arguments: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("table"), bytes).unwrap();
    let mut command = Command::new(REPORT);
    command
        .arg("fit")
        .args(arguments.split(' '))
        .args(["--json", "table"]);
    command.current_dir(&folder).output().unwrap()
}

#[track_caller]
fn results(output: Output) -> Value {
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice(&output.stdout).unwrap()
}

#[track_caller]
fn assert_refused(output: Output, parts: &[&str]) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(
        parts.iter().all(|part| message.contains(part)),
        "{message:?} lacks one of {parts:?}"
    );
    assert!(output.stdout.is_empty());
}

fn workbook() -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write(0, 0, "Week 12").unwrap();
    sheet
        .write_row(2, 0, ["Inspected", "Defects", "Day"])
        .unwrap();
    sheet
        .write_row_matrix(3, 0, [[1200, 14], [980, 31]])
        .unwrap();
    sheet
        .write_with_format(3, 2, 45_322, &Format::new().set_num_format("yyyy-mm-dd"))
        .unwrap();
    workbook.save_to_buffer().unwrap()
}

#[test]
fn every_way_of_saving_a_table_gives_the_same_posterior() {
    let utf16 = format!("\u{FEFF}{}", CLEAN.replace(',', "\t"));
    let korean = encoding_rs::EUC_KR
        .encode(&CLEAN.replace("line", "라인"))
        .0
        .into_owned();
    let german = "sep=;\r\nWoche 12\r\n\r\nInspected;Defects;Anteil;\r\n1.200;14;0,25;\r\n;;;\r\n980;31;0,5;\r\n";
    for (bytes, flags) in [
        (CLEAN.into(), ""),
        (german.into(), ""),
        (
            utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "",
        ),
        (korean, " --encoding cp949"),
        (format!("{CLEAN}Total,2180,45,\n").into(), " --last-line 3"),
        (workbook(), ""),
    ] {
        let found = results(fit(bytes, &format!("{DEFECTS}{flags}")));
        // 45 defects in 2,180 items.
        assert_eq!(
            found["posterior"],
            json!({"family": "beta", "a": 46.0, "b": 2136.0})
        );
    }
}

#[test]
fn missing_cells_are_skipped_with_a_warning() {
    let found = results(fit(format!("{CLEAN}C,500,NA,\nD,,3,\n"), DEFECTS));
    assert_eq!(found["rows"], 2);
    let warnings = found["warnings"].as_array().unwrap();
    let skipped = warnings
        .iter()
        .find(|warning| warning["code"] == "skipped-rows")
        .unwrap();
    assert!(skipped["message"].as_str().unwrap().contains('2'));
}

#[test]
fn errors_name_the_file_the_line_the_column_and_the_way_out() {
    let with = |row: &str| fit(format!("{CLEAN}\n{row}\n").replace('\n', "\r\n"), DEFECTS);
    assert_refused(
        with("C,500,few,"),
        &["table: line 5, column \"defects\"", "\"few\""],
    );
    assert_refused(with("C,10,12,"), &["table: line 5", "\"defects\"", "12"]);
    assert_refused(with("Total,2180,45,"), &["line 5", "--last-line 4"]);
    assert_refused(
        fit("inspected;defects\n1.200;14\n", DEFECTS),
        &["line 2", "--decimal"],
    );
    assert_refused(
        fit(b"inspected,defects,\xB6\xF3\n", DEFECTS),
        &["line 1", "--encoding"],
    );
    assert_refused(
        fit(CLEAN, "gamma-poisson --y faults"),
        &["\"faults\"", "\"defects\""],
    );
    assert_refused(
        fit(workbook(), "normal --y day"),
        &["row 4", "\"2024-01-31\" is a date"],
    );
}

#[cfg(target_os = "linux")]
mod capped {
    use super::*;

    const MEMORY_MIB: usize = 200;

    /// Fits what `feed` writes to standard input. The kernel ends a run that passes either cap.
    fn fit(arguments: &str, feed: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send) -> Output {
        let script = format!(
            "ulimit -d {} && ulimit -t 60 && exec \"$0\" fit {arguments} --json -",
            MEMORY_MIB * 1024
        );
        let mut child = Command::new("sh")
            .args(["-c", &script, REPORT])
            // Each thread reserves memory that it does not use, which the cap counts.
            .envs([("OPENBLAS_NUM_THREADS", "1"), ("RAYON_NUM_THREADS", "2")])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut input = io::BufWriter::new(child.stdin.take().unwrap());
        std::thread::scope(|scope| {
            // A refusal closes the pipe, which is how an endless feed ends.
            scope.spawn(move || feed(&mut input).ok());
            child.wait_with_output().unwrap()
        })
    }

    #[test]
    fn a_table_larger_than_memory_streams() {
        let rows = 30 * MEMORY_MIB;
        let row = format!("3,{}\n", "padding ".repeat(5000));
        let found = results(fit("gamma-poisson --y y --prior shape=1,rate=1", |input| {
            input.write_all(b"y,note\n")?;
            (0..rows).try_for_each(|_| input.write_all(row.as_bytes()))
        }));
        assert_eq!(found["posterior"]["shape"], (3 * rows + 1) as f64);
    }

    #[test]
    fn endless_input_is_refused_at_its_limit() {
        for (start, repeated, limit) in [
            ("y\n", "1111", "limit of 1 MiB"),
            ("y,note\n1,\"", "2,a\n", "limit of 1 MiB"),
            ("y", ",", "limit of 16384"),
            ("", "no header\n", "no column \"y\""),
        ] {
            let output = fit("gamma-poisson --y y", |input| {
                input.write_all(start.as_bytes())?;
                std::iter::repeat(repeated).try_for_each(|text| input.write_all(text.as_bytes()))
            });
            assert_refused(output, &["standard input", limit]);
        }
        let output = fit("gamma-poisson --y y --group g", |input| {
            writeln!(input, "g,y")?;
            (0_u64..).try_for_each(|group| writeln!(input, "g{group},1"))
        });
        assert_refused(output, &["column \"g\"", "limit"]);
    }

    #[test]
    fn a_workbook_is_refused_past_its_size_packed_or_unpacked() {
        let endless = fit(DEFECTS, |input| {
            input.write_all(&workbook())?;
            io::copy(&mut io::repeat(0), input).map(drop)
        });
        assert_refused(endless, &["limit of 128 MiB", "CSV"]);

        // Many parts, each within the limit for one.
        let mut one = zip::ZipWriter::new(Cursor::new(Vec::new()));
        one.start_file("part", zip::write::SimpleFileOptions::default())
            .unwrap();
        one.write_all(&vec![b' '; 16 << 20]).unwrap();
        let mut one = one.finish_into_readable().unwrap();
        let mut many = zip::ZipWriter::new_append(Cursor::new(workbook())).unwrap();
        for copy in 0..40 {
            many.raw_copy_file_rename(one.by_index(0).unwrap(), format!("part{copy}"))
                .unwrap();
        }
        let bytes = many.finish().unwrap().into_inner();
        assert_refused(
            fit(DEFECTS, |input| input.write_all(&bytes)),
            &["limit of 512 MiB"],
        );
    }
}
