use serde::Serialize;
use suitesmith_core::Version;
use suitesmith_core::sites::Unmeasured;
use suitesmith_fitness::{Summary, Tally};
use suitesmith_project::{Finding, Skipped, Subject};

/// What [`generate`](super::generate) did. Paths are relative to the package.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub(super) version: Version<1>,
    /// The package's name.
    pub package: String,
    /// The file written.
    pub output: String,
    /// The tests written, those for findings aside.
    pub tests: usize,
    /// The statements in them.
    pub statements: usize,
    /// The tests that the search ran.
    pub evaluations: u64,
    /// How long that took.
    pub search_seconds: f64,
    /// Whether the search was cut short.
    pub interrupted: bool,
    /// What the suite covers, together with the tests that it augments.
    pub coverage: Summary,
    /// What looks like a bug.
    pub findings: Vec<Finding>,
    /// Tests generated earlier that now fail. Only augmenting looks for them.
    pub changes: Vec<Change>,
    /// The public items that no test could call.
    pub skipped: Vec<Skipped>,
    /// The tests and assertions that were flaky or failed verification, by the function that each was of.
    pub dropped: Vec<Skipped>,
    /// The functions that are not fully covered, those with the most lines left first.
    pub unreached: Vec<Unreached>,
    /// The code that has no probes, and so counts in no figure.
    pub unmeasured: Vec<Unmeasured>,
    /// What the solver did, if it was used.
    pub solver: Option<crate::solve::Report>,
    /// Whether the tests ran where they could change no file and make no connection.
    pub confined: bool,
    /// If not, what this system lacks.
    pub confinement_warning: Option<String>,
    /// What the manifest needs before Cargo runs the file, if anything.
    pub manifest_stanza: Option<String>,
}

/// A change of behaviour, which a test generated earlier shows by failing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The test, which is left as it is.
    pub test: String,
    /// What it said.
    pub message: String,
}

/// The lines of one function that no test reaches.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Unreached {
    /// The function.
    pub function: String,
    /// Its file.
    pub file: String,
    /// The lines, in order.
    pub lines: Vec<u32>,
}

pub(super) fn unreached(subject: &Subject, tally: &Tally<'_>) -> Vec<Unreached> {
    let (table, missed) = (subject.table(), tally.missed_lines());
    let of_function = table.functions.iter().map(|function| {
        let spans = function
            .sites
            .clone()
            .map(|site| table.sites[site as usize].span);
        let is_missed = |line: &u32| {
            missed
                .binary_search_by_key(&(function.span.file, *line), |it| (it.file, it.line))
                .is_ok()
        };
        let mut lines: Vec<u32> = spans
            .map(|span| span.start.line)
            .filter(is_missed)
            .collect();
        lines.sort_unstable();
        lines.dedup();
        Unreached {
            function: function.name.clone(),
            file: table.files[function.span.file as usize].clone(),
            lines,
        }
    });
    let mut all: Vec<Unreached> = of_function.filter(|it| !it.lines.is_empty()).collect();
    all.sort_by_key(|it| std::cmp::Reverse(it.lines.len()));
    all
}
