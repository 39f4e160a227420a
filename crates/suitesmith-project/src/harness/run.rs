//! One run of a test process: its conditions and its result.

use std::time::Duration;

use suitesmith_core::sites::{MutantId, SiteId};
use suitesmith_core::trace::Trace;
use suitesmith_runtime::record::Channels;

use super::{Age, Test, libtest};

/// What a run records, and what stops it.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Conditions {
    /// The parts of the trace to record.
    pub channels: Channels,
    /// The mutant to switch on.
    pub mutant: Option<MutantId>,
    /// Another, which stands for a fault in the program itself.
    pub fault: Option<MutantId>,
    /// Whether to record [ages](Run::ages).
    pub is_timed: bool,
    /// The most function entries and runs of loop and closure bodies.
    pub fuel: u64,
    /// When the watchdog kills the process.
    pub timeout: Duration,
}

impl Conditions {
    /// Records hits, with no mutant and endless fuel.
    pub fn new(timeout: Duration) -> Self {
        Self {
            channels: Channels::HITS,
            mutant: None,
            fault: None,
            is_timed: false,
            fuel: u64::MAX,
            timeout,
        }
    }

    pub(super) fn is_faulty(&self) -> bool {
        self.mutant.is_some() || self.fault.is_some()
    }
}

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exit {
    /// Every test passed.
    Passed,
    /// A test failed.
    Failed,
    /// A signal ended the process.
    Crashed,
    /// Fuel ran out.
    OutOfFuel,
    /// The watchdog killed it.
    Hung,
}

/// What one process did.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Run {
    /// How it ended.
    pub exit: Exit,
    /// What it and its subprocesses reached, even if it crashed or hung.
    pub trace: Trace,
    /// The fuel that it burnt.
    pub fuel: u64,
    /// How long it took.
    pub elapsed: Duration,
    /// Whether it failed, although the same run had passed.
    pub is_flaky: bool,
    /// For each statement that it ran, how long before its end it last did.
    pub ages: Vec<(SiteId, Age)>,
    /// The sites that it reached in any package, by the numbers that probes use.
    pub(super) sites: Vec<SiteId>,
    pub(super) output: String,
}

impl Run {
    /// Whether it passed.
    pub fn passed(&self) -> bool {
        self.exit == Exit::Passed
    }

    /// Whether it had to be stopped.
    pub fn is_endless(&self) -> bool {
        matches!(self.exit, Exit::OutOfFuel | Exit::Hung)
    }

    /// Whether it failed with words that tell of a refused write.
    pub fn was_denied(&self) -> bool {
        let words = ["Permission denied", "PermissionDenied"];
        words.iter().any(|it| self.output.contains(it))
    }

    /// Whether the harness named `test` as failed.
    pub fn blames(&self, test: &Test) -> bool {
        libtest::names_failure(&self.output, &test.name)
    }

    /// The file and line of the first panic, if it failed with one.
    pub fn panic(&self) -> Option<(String, u32)> {
        libtest::panic(&self.output).filter(|_| self.exit == Exit::Failed)
    }

    /// Why it failed. Two runs that fail alike give the same text.
    pub fn message(&self) -> String {
        let message = libtest::message(&self.output);
        let plain = match self.exit {
            Exit::Passed => "",
            Exit::OutOfFuel => "ran out of fuel",
            Exit::Hung => "did not end within the timeout",
            _ if !message.is_empty() => &message,
            Exit::Crashed => "crashed",
            Exit::Failed => "failed",
        };
        plain.to_owned()
    }
}
