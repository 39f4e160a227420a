//! What a search gives back.

use std::fmt;

use suitesmith_core::sites::Unmeasured;
use suitesmith_fitness::Summary;

use super::Failure;

/// What [`Explorer::cover`](super::Explorer::cover) found.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Found<T> {
    /// Shrunk inputs on which the call returns. Each covers a goal that no other does.
    pub inputs: Vec<T>,
    /// One input for each place that panicked, and one that ran out of fuel if any did.
    pub failures: Vec<Failure<T>>,
    /// What the inputs and the failures cover together.
    pub coverage: Summary,
    /// A line for each goal that neither reaches.
    pub missed: Vec<String>,
    /// The calls that the search made, shrinking aside.
    pub evaluations: u64,
    /// How those calls ended, and the code that has no probes.
    pub evidence: Evidence,
}

/// What a search for a counterexample found, and how hard it looked.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[must_use = "it may hold a failure; call `assert_holds`"]
pub struct Checked<T> {
    /// The counterexample, if there is one.
    pub failure: Option<Failure<T>>,
    /// What a pass rests on.
    pub evidence: Evidence,
}

impl<T: fmt::Debug> Checked<T> {
    /// Ends a test.
    ///
    /// # Panics
    ///
    /// If there is a counterexample.
    #[track_caller]
    pub fn assert_holds(self) -> Evidence {
        match self.failure {
            Some(failure) => panic!("{failure}"),
            None => self.evidence,
        }
    }
}

/// The calls of a search, shrinking aside. It displays as one line.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Evidence {
    /// What the calls on which the property held cover together.
    pub coverage: Summary,
    /// The calls that ran to their end, or to a failure.
    pub finished: u64,
    /// The inputs that a range, a filter or an assumption refused.
    pub rejected: u64,
    /// The calls that were stopped, and so show nothing.
    pub out_of_fuel: u64,
    /// The inputs that were drawn at random, as their strategy's choices could not be steered.
    pub unguided: u64,
    /// The saved failures that no longer fit the type of the inputs.
    pub stale: u64,
    /// The code that has no probes, and so is no part of `coverage`.
    pub unmeasured: Vec<Unmeasured>,
}

impl fmt::Display for Evidence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Summary {
            lines, branches, ..
        } = self.coverage;
        write!(
            formatter,
            "{} calls finished, and covered {} of {} lines and {} of {} branches",
            self.finished, lines.covered, lines.total, branches.covered, branches.total
        )?;
        for (label, count) in [
            ("inputs rejected", self.rejected),
            ("calls out of fuel", self.out_of_fuel),
            ("inputs not guided", self.unguided),
            ("stale saved failures", self.stale),
            ("items without probes", self.unmeasured.len() as u64),
        ] {
            if count > 0 {
                write!(formatter, "; {label}: {count}")?;
            }
        }
        Ok(())
    }
}
