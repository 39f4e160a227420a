//! Running tests to see whether they panic in a given place.

use suitesmith_core::sequence::Test;
use suitesmith_core::trace::Trace;
use suitesmith_runtime::record::Channels;

use super::Workers;
use crate::error::Error;
use crate::run::Job;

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
            panic: run.panic_place().cloned(),
            trace: run.trace,
        });
        Ok(attempts.collect())
    }
}
