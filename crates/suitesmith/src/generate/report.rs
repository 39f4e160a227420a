use std::cmp::Reverse;

use serde::Serialize;
use suitesmith_core::Version;
use suitesmith_core::sites::Unmeasured;
use suitesmith_fitness::{Summary, Tally};
use suitesmith_project::{Finding, Obstacle, Skipped, Source, Subject};

/// What [`generate`](super::generate) did. Paths are relative to the package.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub(super) version: Version<1>,
    /// The package's name.
    pub package: String,
    /// The file of integration tests. If there is no library, the first of `outputs`.
    pub output: String,
    /// Each file of tests that was written.
    pub outputs: Vec<String>,
    /// The source files that gained a line, which declares their module of tests.
    pub edited: Vec<String>,
    /// The tests written, those for findings aside.
    pub tests: usize,
    /// The statements in them.
    pub statements: usize,
    /// The tests that `max_tests` has left out.
    pub capped: usize,
    /// The tests that the search ran.
    pub evaluations: u64,
    /// How long that took.
    pub search_seconds: f64,
    /// Whether the search was cut short.
    pub interrupted: bool,
    /// What the suite covers, together with the tests that it augments.
    pub coverage: Summary,
    /// What looks like a bug, the likeliest first.
    pub findings: Vec<Finding>,
    /// How far laws were checked.
    pub laws: Laws,
    /// Tests generated earlier that now fail. Only augmenting and updating look for them.
    pub changes: Vec<Change>,
    /// The tests and imports that updating has changed so that they compile.
    pub repaired: Vec<Skipped>,
    /// Those that it has removed, since they no longer do.
    pub removed: Vec<Skipped>,
    /// The public items that no test could call.
    pub skipped: Vec<Skipped>,
    /// The tests and assertions that were flaky or failed verification, by the function that each was of.
    pub dropped: Vec<Skipped>,
    /// The functions that are not fully covered, those with the most lines left first.
    pub unreached: Vec<Unreached>,
    /// The types that no test could make, those that keep the most lines from being reached first.
    pub blockers: Vec<Blocker>,
    /// The code that has no probes, and so counts in no figure.
    pub unmeasured: Vec<Unmeasured>,
    /// What came of the corpus and the samples, if the settings have any.
    pub corpus: Option<CorpusUse>,
    /// What the solver did, if it was used.
    pub solver: Option<crate::solve::Report>,
    /// Whether the tests ran where they could change no file and make no connection.
    pub confined: bool,
    /// What this system lacks for that, or for scratch folders.
    pub confinement_warning: Option<String>,
    /// What the manifest needs before Cargo runs the file, if anything.
    pub manifest_stanza: Option<String>,
}

/// How many entries of a corpus, and how many sample files, a run has used.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CorpusUse {
    /// The entries from which it started.
    pub loaded: usize,
    /// Those that need a function or a type that this build lacks. They stay in the file.
    pub stale: usize,
    /// The lines that hold no entry. They stay too.
    pub damaged: usize,
    /// The entries that it saved in place of the loaded ones.
    pub saved: usize,
    /// The samples that it passed to some function.
    pub samples: usize,
    /// Those that are past the limit on size.
    pub samples_too_large: usize,
    /// Those that no function takes.
    pub samples_unfit: usize,
}

/// How far the laws that the types promise were checked.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Laws {
    /// The laws that were put to some value, counted once for each type.
    pub checked: usize,
    /// The breaches that are unlikely to be bugs, and are not among the findings.
    pub unlikely: usize,
    /// The items that have a law which was not checked.
    pub unchecked: Vec<Skipped>,
}

/// A change of behaviour, which a test generated earlier shows by failing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The test.
    pub test: String,
    /// What it said.
    pub message: String,
    /// Its source. Only updating gives it.
    pub old: Option<String>,
    /// The same with today's values, unless accepting the change would remove the test.
    pub new: Option<String>,
    /// Whether that has been written. If not, the test is left as it is.
    pub accepted: bool,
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

/// A type that functions take, and that no test could make.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Blocker {
    /// The type.
    #[serde(rename = "type")]
    pub ty: String,
    /// The functions that were never called for want of it.
    pub functions: Vec<String>,
    /// The lines of theirs that no test reaches.
    pub lines: usize,
    /// Whether they are all private, so that no factory can serve them.
    pub private: bool,
}

fn blockers(subject: &Subject, obstacles: &[Obstacle], unreached: &[Unreached]) -> Vec<Blocker> {
    let table = subject.table();
    let blocker = |alike: &[Obstacle]| {
        let functions = Vec::from_iter(
            alike
                .iter()
                .map(|it| &table.functions[it.function as usize]),
        );
        let is_blocked = |it: &&Unreached| {
            let mut functions = functions.iter();
            functions.any(|own| {
                own.name == it.function && table.files[own.span.file as usize] == it.file
            })
        };
        Blocker {
            ty: alike[0].ty.clone(),
            private: alike.iter().all(|it| it.is_private),
            lines: unreached
                .iter()
                .filter(is_blocked)
                .map(|it| it.lines.len())
                .sum(),
            functions: functions.iter().map(|it| it.name.clone()).collect(),
        }
    };
    let all = obstacles.chunk_by(|a, b| a.ty == b.ty).map(blocker);
    all.filter(|it| it.lines > 0).collect()
}

impl Report {
    /// Counts a file of tests.
    pub(super) fn add_file(&mut self, name: String, source: &Source) {
        self.outputs.push(name);
        self.tests += source.statements.len();
        self.statements += source.statements.iter().sum::<usize>();
        self.findings.extend_from_slice(&source.findings);
        self.findings.sort_by_key(|it| it.likelihood);
    }

    /// Counts what the tests of one crate cover.
    pub(super) fn add_coverage(
        &mut self,
        subject: &Subject,
        tally: &Tally<'_>,
        obstacles: &[Obstacle],
    ) {
        let (all, own) = (&mut self.coverage, tally.summary());
        all.statements = all.statements + own.statements;
        all.lines = all.lines + own.lines;
        all.branches = all.branches + own.branches;
        all.functions = all.functions + own.functions;
        let unreached = unreached(subject, tally);
        self.blockers
            .extend(blockers(subject, obstacles, &unreached));
        self.blockers.sort_by_key(|it| Reverse(it.lines));
        self.unreached.extend(unreached);
        self.unreached.sort_by_key(|it| Reverse(it.lines.len()));
        self.unmeasured.extend(subject.unmeasured());
        self.unmeasured.sort();
        self.unmeasured.dedup();
        self.confined = subject.is_confined();
        self.confinement_warning = subject.confinement_warning().map(str::to_owned);
    }
}

fn unreached(subject: &Subject, tally: &Tally<'_>) -> Vec<Unreached> {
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
    of_function.filter(|it| !it.lines.is_empty()).collect()
}
