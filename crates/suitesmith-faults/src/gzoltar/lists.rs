//! The lists of statements and tests.
//!
//! Despite their names they are not CSV: GZoltar writes commas and quotes in a field as they are.

use std::path::Path;

use super::{ReadError, Statement, malformed};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

pub(super) struct Test {
    pub name: String,
    pub failed: bool,
    pub line: usize,
}

/// A field without the padding and quotes that a spreadsheet adds.
fn bare(field: &str) -> &str {
    field.trim_matches(|c: char| c.is_whitespace() || c == '"' || SEPARATORS.contains(&c))
}

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.trim_start_matches('\u{feff}').lines();
    (1..).zip(lines.flat_map(|line| line.split('\r')).map(bare))
}

fn header(text: &str) -> Option<(usize, &str)> {
    lines(text).find(|(_, line)| {
        let first = bare(line.split(SEPARATORS).next().unwrap_or_default());
        first.eq_ignore_ascii_case("name") || first.eq_ignore_ascii_case("component")
    })
}

/// The lines that hold something, with their numbers, from below the header if there is one.
fn records(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let below = lines(text).skip(header(text).map_or(0, |(number, _)| number));
    below.filter(|(_, line)| !line.is_empty())
}

pub(super) fn statements(path: &Path, text: &str) -> Result<Vec<Statement>, ReadError> {
    if let Some((line, _)) = header(text).filter(|(_, header)| header.contains(SEPARATORS)) {
        let problem = "more than one column, which cannot be told from a name: keep only the names";
        return Err(malformed(path, line, problem));
    }
    let statements = Vec::from_iter(records(text).map(|(_, name)| Statement::new(name)));
    if statements.is_empty() {
        return Err(malformed(
            path,
            1,
            "no statements: expected one on each line",
        ));
    }
    Ok(statements)
}

pub(super) fn tests(path: &Path, text: &str) -> Result<Vec<Test>, ReadError> {
    let test = |(line, record): (usize, &str)| {
        // A parameterised test has separators in its name, which runs up to the outcome.
        let found = record.match_indices(SEPARATORS).find_map(|(end, _)| {
            let field = bare(record[end + 1..].split(SEPARATORS).next()?);
            let failed = field.eq_ignore_ascii_case("fail");
            (failed || field.eq_ignore_ascii_case("pass")).then(|| Test {
                name: bare(&record[..end]).into(),
                failed,
                line,
            })
        });
        found.ok_or_else(|| {
            malformed(
                path,
                line,
                "expected a test's name, a comma, and PASS or FAIL",
            )
        })
    };
    records(text).map(test).collect()
}
