//! Running tests to see whether they panic in a given place.

use suitesmith_core::sequence::Test;
use suitesmith_core::trace::Trace;
use suitesmith_runtime::record::Channels;

use super::{End, Job, Workers};
use crate::{Error, Subject};

/// What one test did.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Attempt {
    /// What it ran. Its ending says whether it ran to its end.
    pub trace: Trace,
    /// If it panicked, the file and line that the panic names.
    pub panic: Option<(String, u32)>,
}

impl Workers<'_> {
    /// Runs tests as a search does, and tells where they panic.
    pub fn attempt(&mut self, tests: &[Test]) -> Result<Vec<Attempt>, Error> {
        let jobs: Vec<_> = tests.iter().map(Job::new).collect();
        let runs = self.try_out(&jobs, Channels::NONE)?.into_iter();
        let attempts = runs.map(|run| Attempt {
            trace: run.trace,
            panic: match run.end {
                End::Panicked { places, .. } => places.into_iter().next(),
                _ => None,
            },
        });
        Ok(attempts.collect())
    }
}

impl Subject {
    /// Whether a place that a panic names is in the library's code, or in code outside the
    /// package. If not, it is in a test.
    pub fn may_panic_at(&self, file: &str, line: u32) -> bool {
        match self.file(file) {
            Some(file) => self.table().functions.iter().any(|function| {
                let span = function.span;
                span.file as usize == file && (span.start.line..=span.end.line).contains(&line)
            }),
            None => !self
                .package
                .workspace_root
                .join(file)
                .starts_with(self.package.root()),
        }
    }
}
