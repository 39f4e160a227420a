use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Options;
use crate::core::sites::{MutantId, Omission, Operator, Span, Unmeasured};
use crate::faults::MutationScore;
use crate::project::harness::{Harness, SourceFile, TestId, digest};
use crate::trial::{Edit, Error, Excluded, Shard, Test};

/// What became of a mutant, and which test of the baseline killed it.
pub(super) type Verdict = (Status, Option<usize>);

/// What became of a mutant. The names are those of Stryker's report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Status {
    /// Tests reach it, and all pass.
    Survived,
    /// No test reaches it.
    NoCoverage,
    /// It has not been tried.
    Pending,
    /// A test did not end, which counts as a kill.
    Timeout,
    /// A test failed or crashed.
    Killed,
    /// It does not compile, and counts nowhere.
    CompileError,
    /// It is set apart, and counts nowhere: an edit may be caught where a switched mutant cannot.
    Ignored,
}

impl Status {
    /// Whether the tests noticed it.
    pub fn is_caught(self) -> bool {
        matches!(self, Self::Killed | Self::Timeout)
    }

    /// Whether they had their chance and did not.
    pub fn is_missed(self) -> bool {
        matches!(self, Self::Survived | Self::NoCoverage)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Survived => "survived",
            Self::NoCoverage => "not reached",
            Self::Pending => "not tried",
            Self::Timeout => "timed out",
            Self::Killed => "killed",
            Self::CompileError => "unviable",
            Self::Ignored => "set apart",
        })
    }
}

/// One mutant, and what became of it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Mutant {
    /// The same for the same sources, whatever the filter.
    pub id: MutantId,
    /// The text that it replaces. Its file is an index into [`Report::sources`].
    pub span: Span,
    /// What it puts there.
    pub replacement: String,
    /// The kind of fault.
    pub operator: Operator,
    /// The function that holds it.
    pub function: String,
    /// The verdict.
    pub status: Status,
    /// The tests that reach it, as indices into [`Report::tests`].
    pub covered_by: Vec<TestId>,
    /// The first of them that was found to fail.
    pub killed_by: Option<TestId>,
    /// Why it is [`Status::Ignored`], if it is.
    pub set_apart: Option<Omission>,
    /// Whether its verdict is from an earlier run.
    pub is_kept: bool,
    /// Whether it is missed, and [accepted](super::Accepted) as such.
    pub is_accepted: bool,
    /// What came of the [search](crate::suggest::suggest) for a test that kills it.
    pub suggestion: Option<Suggestion>,
}

/// What a search found for a mutant that the tests miss.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Suggestion {
    /// A test that passes as the code is, and fails with the mutant.
    #[non_exhaustive]
    Found {
        /// Its name.
        test: String,
        /// Its source.
        code: String,
    },
    /// There is none.
    #[non_exhaustive]
    NotFound {
        /// Why.
        reason: String,
    },
}

impl Mutant {
    /// A mutant of the harness that is not yet tried.
    pub(super) fn new(harness: &Harness, id: MutantId) -> Self {
        let table = harness.table();
        let mutant = &table.mutants[id as usize];
        let function = table.sites[mutant.site as usize].function;
        let status = match mutant.viable || harness.is_for_edits() {
            true => Status::Pending,
            false if harness.is_refused(id) => Status::CompileError,
            false => Status::Ignored,
        };
        Self {
            id,
            span: mutant.span,
            replacement: mutant.replacement.clone(),
            operator: mutant.operator,
            function: table.functions[function as usize].name.clone(),
            status,
            set_apart: (status == Status::Ignored).then_some(Omission::Withdrawn),
            covered_by: Vec::new(),
            killed_by: None,
            is_kept: false,
            is_accepted: false,
            suggestion: None,
        }
    }

    /// Notes whether a round has kept its verdict. Call it before the status is set.
    pub(super) fn note_round(&mut self, has_kept: bool) {
        let is_first =
            self.status == Status::Pending || self.set_apart == Some(Omission::Withdrawn);
        self.is_kept = has_kept && (is_first || self.is_kept);
    }

    /// Whether another test could yet kill it.
    pub(super) fn is_open(&self) -> bool {
        let runs_at_compile_time = self.set_apart == Some(Omission::CompileTime);
        self.status == Status::Pending || self.status.is_missed() || runs_at_compile_time
    }
}

/// The result of mutation testing. It serialises as Stryker's mutation testing report.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Report {
    /// The package's name.
    pub package: String,
    /// Its folder, to which paths are relative.
    pub root: PathBuf,
    /// Its files.
    pub sources: Vec<SourceFile>,
    /// The chosen mutants, in the order of the source.
    pub mutants: Vec<Mutant>,
    /// The tests that were run.
    pub tests: Vec<Test>,
    /// The tests that kill nothing because they fail, are flaky or were not run.
    pub excluded: Vec<Excluded>,
    /// The code that has no mutants.
    pub unmeasured: Vec<Unmeasured>,
    /// Whether verdicts could be kept from an earlier run.
    pub is_incremental: bool,
    /// Its share of the run, with a digest of the sources and mutants of all the shards.
    pub(super) shard: Option<(Shard, String)>,
}

impl Report {
    /// With the mutants that the options choose, none of them tried.
    pub(super) fn of(harness: &Harness, options: &Options) -> Result<Self, Error> {
        let all = options.filter.choose_for_all_shards(harness)?;
        let ids = format!("{all:?}");
        let texts = harness.sources().iter().flat_map(|it| it.text.lines());
        let shard = options
            .filter
            .shard
            .map(|it| (it, digest(texts.chain([ids.as_str()]))));
        let chosen = options.filter.own_share(all);
        Ok(Self {
            package: harness.package().name().to_owned(),
            root: harness.package().root().to_owned(),
            sources: harness.sources().to_vec(),
            mutants: chosen.iter().map(|&id| Mutant::new(harness, id)).collect(),
            tests: Vec::new(),
            excluded: Vec::new(),
            unmeasured: harness.unmeasured(),
            is_incremental: options.state.is_some(),
            shard,
        })
    }

    /// Puts the mutants in the order of the source.
    pub(super) fn sort(&mut self) {
        let path = |it: &Mutant| &self.sources[it.span.file as usize].path;
        self.mutants
            .sort_by_key(|it| (path(it), it.span.start, it.id));
    }

    /// The position of a test, which is added if it is new.
    pub(super) fn test_id(&mut self, test: &Test) -> TestId {
        let known = self
            .tests
            .iter()
            .position(|it| (&it.file, &it.name) == (&test.file, &test.name));
        known.unwrap_or_else(|| {
            self.tests.push(test.clone());
            self.tests.len() - 1
        })
    }

    /// The mutants that came to `status`.
    pub fn with(&self, status: Status) -> impl Iterator<Item = &Mutant> {
        self.mutants.iter().filter(move |it| it.status == status)
    }

    /// Each status that some mutants came to, and how many did.
    pub fn counts(&self) -> impl Iterator<Item = (Status, usize)> {
        Status::counts(self.mutants.iter().map(|it| it.status))
    }

    /// The mutants that survived or that no test reaches.
    pub fn missed(&self) -> impl Iterator<Item = &Mutant> {
        self.mutants.iter().filter(|it| it.status.is_missed())
    }

    /// The score of the mutants that were tried.
    pub fn score(&self) -> MutationScore {
        Status::score(self.mutants.iter().map(|it| it.status))
    }

    /// Where a mutant of this report is, such as `src/lib.rs:12:5`.
    pub fn place(&self, mutant: &Mutant) -> String {
        let (file, start) = (self.source(mutant), mutant.span.start);
        format!("{}:{}:{}", file.path, start.line, start.column)
    }

    /// What a mutant of this report does to its file.
    pub fn edit<'a>(&'a self, mutant: &'a Mutant) -> Edit<'a> {
        Edit::new(&self.source(mutant).text, mutant.span, &mutant.replacement)
    }

    /// The file that a mutant of this report changes.
    pub fn source(&self, mutant: &Mutant) -> &SourceFile {
        &self.sources[mutant.span.file as usize]
    }
}

impl Status {
    /// Each status among some, and how often it is there.
    pub fn counts(statuses: impl IntoIterator<Item = Self>) -> impl Iterator<Item = (Self, usize)> {
        use Status::{CompileError, Ignored, Killed, NoCoverage, Pending, Survived, Timeout};
        let statuses = Vec::from_iter(statuses);
        let all = [
            Killed,
            Timeout,
            Survived,
            NoCoverage,
            Pending,
            Ignored,
            CompileError,
        ];
        let counts =
            all.map(|status| (status, statuses.iter().filter(|it| **it == status).count()));
        counts.into_iter().filter(|&(_, count)| count > 0)
    }

    /// The score of mutants that came to these.
    pub fn score(statuses: impl IntoIterator<Item = Self>) -> MutationScore {
        let mut score = MutationScore::default();
        for status in statuses {
            score.killed += usize::from(status.is_caught());
            score.survived += usize::from(status == Self::Survived);
            score.unreached += usize::from(status == Self::NoCoverage);
        }
        score
    }
}
