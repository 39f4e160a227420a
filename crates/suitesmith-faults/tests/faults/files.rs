use std::fs;

use suitesmith_faults::gzoltar::{self, Report};

pub const SPECTRA: &str =
    "name\napp.util$Sum#add(int,int):7\napp.util$Sum$Inner#get():12\n$Main#main():3\n";
pub const MATRIX: &str = "1 0 1 +\n1 1 0 -\n";
pub const TESTS: &str = "name,outcome,runtime,stacktrace\nSumTest#adds[1,2],PASS,10,\nSumTest#gets,FAIL,12,Error: \"a, PASS\n";

/// An error comes back without the folder's path.
pub fn read(files: &[(&str, &str)]) -> Result<Report, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let prefix = folder.path().join("").display().to_string();
    gzoltar::read(folder.path()).map_err(|error| error.to_string().replace(&prefix, ""))
}

pub fn read_new(spectra: &str, matrix: &str, tests: &str) -> Result<Report, String> {
    read(&[
        ("spectra.csv", spectra),
        ("matrix.txt", matrix),
        ("tests.csv", tests),
    ])
}

fn places(report: &Report) -> Vec<(Option<&str>, Option<u32>)> {
    report
        .statements
        .iter()
        .map(|statement| (statement.file.as_deref(), statement.line))
        .collect()
}

#[test]
fn both_spellings_give_the_same_spectrum() {
    let new = read_new(SPECTRA, MATRIX, TESTS).unwrap();
    assert_eq!(new.tests, ["SumTest#adds[1,2]", "SumTest#gets"]);
    assert_eq!(new.spectrum.failed(), [false, true]);
    let sum = Some("app/util/Sum.java");
    assert_eq!(
        places(&new),
        [
            (sum, Some(7)),
            (sum, Some(12)),
            (Some("Main.java"), Some(3))
        ]
    );

    let old = read(&[
        ("spectra", "app.util.Sum#7\napp.util.Sum$Inner#12\nMain#3"),
        ("matrix", MATRIX),
    ])
    .unwrap();
    assert_eq!((places(&old), &old.spectrum), (places(&new), &new.spectrum));
}

#[test]
fn other_languages_keep_their_paths() {
    let report = read_new("src/a.rs:7\nmain.py#run:2\nblock 9\n", MATRIX, TESTS).unwrap();
    assert_eq!(
        places(&report),
        [
            (Some("src/a.rs"), Some(7)),
            (Some("main.py"), Some(2)),
            (None, None)
        ]
    );
}

#[test]
fn files_read_the_same_as_people_save_them() {
    let clean = read_new(SPECTRA, MATRIX, TESTS).unwrap();
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', " \r\n\r\n"));
    assert_eq!(
        read_new(&saved(SPECTRA), &saved(MATRIX), &saved(TESTS)).unwrap(),
        clean
    );
    let quoted: String = SPECTRA
        .lines()
        .map(|line| format!("\"{line}\"\n"))
        .collect();
    let tests = "Run 7\rName;Outcome\r\"SumTest#adds[1,2]\";pass\n;\nSumTest#gets;Fail";
    assert_eq!(
        read_new(&quoted, "1,0,1,+\n1\t1\t0\t-", tests).unwrap(),
        clean
    );
}

#[test]
fn a_bad_matrix_is_named_with_its_line() {
    for (matrix, expected) in [
        (
            "1 0 1 +\n\n1 1 -\n",
            "3: the row has 2 cells, but spectra.csv lists 3 statements",
        ),
        ("1 0 1 1 +\n", "1: the row has 4 cells"),
        (
            "1 0 1 +\n1 1",
            "2: cut off: the row ends after 2 of 3 cells",
        ),
        (
            "1 0 1 +\n",
            "2: cut off: the matrix has 1 rows, and 2 tests are listed",
        ),
        ("1 2 1 +\n", "1: column 2 is `2`"),
        ("1 0 1 +\r1 1 0 -\r", "1: the row goes on after"),
        (
            "1 0 1 +\n1 1 0 +\n",
            "2: the outcome of SumTest#gets differs at tests.csv:3",
        ),
        (&"1 ".repeat(600_000), "1: the line is far too long"),
        ("", "1: the matrix has no rows"),
    ] {
        let error = read_new(SPECTRA, matrix, TESTS).unwrap_err();
        assert!(
            error.starts_with(&format!("matrix.txt:{expected}")),
            "{error}"
        );
    }
}

#[test]
fn a_bad_cell_is_found_deep_in_a_long_row() {
    let matrix = format!("{}3 {}+\n", "1 ".repeat(100), "0 ".repeat(99));
    let error = read(&[("spectra", &"a.c:1\n".repeat(200)), ("matrix", &matrix)]).unwrap_err();
    assert!(error.starts_with("matrix:1: column 101 is `3`"), "{error}");
}

#[test]
fn a_bad_list_is_named_with_its_line() {
    let error = |spectra, tests| read_new(spectra, MATRIX, tests).unwrap_err();
    assert!(error("name\n", TESTS).starts_with("spectra.csv:1: no statements"));
    assert!(error(SPECTRA, "a,PASS\nb,FA").starts_with("tests.csv:2: expected a test's name"));
    assert!(error(SPECTRA, "a,PASS\n").starts_with("tests.csv:2: cut off"));
    assert!(
        read(&[("spectra", SPECTRA)])
            .unwrap_err()
            .ends_with("has no matrix.txt")
    );
}

#[test]
fn a_second_column_of_statements_is_refused() {
    let error = read_new(&SPECTRA.replace('\n', ",note\n"), MATRIX, TESTS).unwrap_err();
    assert!(
        error.starts_with("spectra.csv:1: more than one column"),
        "{error}"
    );
}
