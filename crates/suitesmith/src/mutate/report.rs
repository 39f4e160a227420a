use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use crate::core::sites::{MutantId, Omission, Operator, Span, Unmeasured};
use crate::faults::MutationScore;
use crate::project::harness::{Harness, SourceFile, TestId};
use crate::trial::{Edit, Excluded, Test};

/// What became of a mutant. The names are those of Stryker's report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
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
}

impl Mutant {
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
}

impl Report {
    pub(super) fn new(harness: &Harness, chosen: &[MutantId]) -> Self {
        let table = harness.table();
        let describe = |&id: &MutantId| {
            let mutant = &table.mutants[id as usize];
            let function = table.sites[mutant.site as usize].function;
            let status = match mutant.viable {
                true => Status::Pending,
                false if harness.is_refused(id) => Status::CompileError,
                false => Status::Ignored,
            };
            Mutant {
                id,
                span: mutant.span,
                replacement: mutant.replacement.clone(),
                operator: mutant.operator,
                function: table.functions[function as usize].name.clone(),
                status,
                set_apart: (status == Status::Ignored).then_some(Omission::Withdrawn),
                covered_by: Vec::new(),
                killed_by: None,
            }
        };
        Self {
            package: harness.package().name().to_owned(),
            root: harness.package().root().to_owned(),
            sources: harness.sources().to_vec(),
            mutants: chosen.iter().map(describe).collect(),
            tests: Vec::new(),
            excluded: Vec::new(),
            unmeasured: harness.unmeasured(),
        }
    }

    /// The mutants that came to `status`.
    pub fn with(&self, status: Status) -> impl Iterator<Item = &Mutant> {
        self.mutants.iter().filter(move |it| it.status == status)
    }

    /// Each status that some mutants came to, and how many did.
    pub fn counts(&self) -> impl Iterator<Item = (Status, usize)> {
        use Status::{CompileError, Ignored, Killed, NoCoverage, Pending, Survived, Timeout};
        let all = [
            Killed,
            Timeout,
            Survived,
            NoCoverage,
            Pending,
            Ignored,
            CompileError,
        ];
        let counts = all.map(|status| (status, self.with(status).count()));
        counts.into_iter().filter(|&(_, count)| count > 0)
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
    pub(crate) fn score(statuses: impl IntoIterator<Item = Self>) -> MutationScore {
        let mut score = MutationScore::default();
        for status in statuses {
            score.killed += usize::from(status.is_caught());
            score.survived += usize::from(status == Self::Survived);
            score.unreached += usize::from(status == Self::NoCoverage);
        }
        score
    }
}
