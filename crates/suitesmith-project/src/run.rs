//! One run of one test: what is asked, and what comes back.

use suitesmith_core::sequence::{Test, Value, Variable, Variables};
use suitesmith_core::sites::{MutantId, SiteId};
use suitesmith_core::trace::Trace;
use suitesmith_runtime::wire::Look;

/// Function calls and loop iterations that one test may make.
pub(crate) const FUEL: u64 = 100_000;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Job<'a> {
    pub test: &'a Test,
    pub look: Look,
    pub fuel: u64,
    pub mutant: Option<MutantId>,
    /// What a sieve takes for the test's size.
    pub size: u64,
}

impl<'a> Job<'a> {
    /// The test on the original code, with the value of each result.
    pub fn new(test: &'a Test) -> Self {
        Self {
            test,
            look: Look::Values,
            fuel: FUEL,
            mutant: None,
            size: 0,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Run {
    /// One for each statement that was finished. There are none if the worker died.
    pub steps: Vec<Step>,
    pub end: End,
    /// The statement at which it ended, or the number of statements.
    pub at: usize,
    pub trace: Trace,
    pub last_site: Option<SiteId>,
    pub fuel: u64,
}

#[derive(Debug, Clone)]
pub(crate) enum Step {
    Literal,
    Skipped,
    Done {
        /// Whether it took much fuel or memory.
        heavy: bool,
        /// Whether it changed a scratch folder.
        wrote: bool,
        /// The entry site of the first probed function that it called.
        entry: Option<SiteId>,
        class: u8,
        /// Opaque unless the job looked at values. An integer stands for the length of a text or
        /// sequence that is too long to show.
        value: Value,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) enum End {
    Completed,
    Panicked {
        entry: Option<SiteId>,
        message: String,
        /// Files and lines, the innermost first.
        places: Vec<(String, u32)>,
    },
    OutOfFuel,
    OutOfMemory,
    TimedOut,
    /// A signal, as from `abort` or a stack overflow.
    Crashed,
    Exited,
    /// It broke its confinement.
    Forbidden,
    /// It tried to change a file outside its scratch folder.
    WroteOutside,
    /// It looked for one outside that folder and the workspace.
    ReadOutside,
    /// It was invalid, or too costly to try.
    #[default]
    NotRun,
}

impl Run {
    pub fn value(&self, variable: Variable) -> Option<&Value> {
        match self.steps.get(usize::from(variable))? {
            Step::Done { value, .. } => Some(value),
            _ => None,
        }
    }

    /// The file and line that its panic names.
    pub fn panic_place(&self) -> Option<&(String, u32)> {
        match &self.end {
            End::Panicked { places, .. } => places.first(),
            _ => None,
        }
    }

    /// The text that `#[should_panic]` looks for, if it panicked.
    pub fn panic_text(&self) -> Option<&str> {
        let End::Panicked { message, .. } = &self.end else {
            return None;
        };
        Some(stable_part(message))
    }

    pub fn skipped(&self) -> Variables {
        (0..)
            .zip(&self.steps)
            .filter(|(_, step)| matches!(step, Step::Skipped))
            .map(|(variable, _)| variable)
            .collect()
    }

    /// Whether it cost a worker.
    pub fn is_death(&self) -> bool {
        self.steps.is_empty()
            && !matches!(
                self.end,
                End::Completed
                    | End::Panicked { .. }
                    | End::OutOfFuel
                    | End::WroteOutside
                    | End::ReadOutside
                    | End::NotRun
            )
    }

    pub fn is_heavy(&self) -> bool {
        self.steps
            .iter()
            .any(|step| matches!(step, Step::Done { heavy: true, .. }))
    }
}

/// The start of a panic's message. Values are the least stable part of it.
pub(crate) fn stable_part(message: &str) -> &str {
    let line = message.lines().next().unwrap_or_default();
    let words = line
        .split(|it: char| it.is_ascii_digit())
        .next()
        .filter(|it| it.len() >= 12)
        .unwrap_or(line);
    words[..words.floor_char_boundary(72)].trim_end_matches([' ', '(', ':', '-'])
}
