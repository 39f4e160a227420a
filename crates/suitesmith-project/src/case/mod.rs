//! Test cases as they pass from minimising to writing and verifying.

mod assertion;
mod finding;
mod requirement;

use std::collections::{BTreeMap, BTreeSet};

use suitesmith_core::sequence::{Test, Variable};

pub(crate) use assertion::{Assertion, Expected, weight};
pub use finding::{Finding, FindingKind, Likelihood, NamedValue, Place};
pub(crate) use requirement::Requirement;

use crate::run::Run;

/// The most one-line cases that ever share a function.
pub(crate) const MAX_MERGED: usize = 6;

/// All that goes into a file of tests.
#[derive(Debug, Clone)]
pub(crate) struct TestFile {
    pub cases: Vec<TestCase>,
    /// Lints that the whole file must allow.
    pub allows: BTreeSet<String>,
    /// The module that holds the tests, if they join a file that is there.
    pub module: Option<String>,
    /// Whether each test says what it adds.
    pub has_remarks: bool,
    /// The most one-line cases that share a function.
    pub merged: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct TestCase {
    pub test: Test,
    pub run: Run,
    pub expectation: Expectation,
    pub assertions: BTreeMap<Variable, Assertion>,
    /// Why it is in the suite.
    pub requirements: Vec<Requirement>,
    /// The `cfg` predicates under which it compiles and passes.
    pub conditions: BTreeSet<String>,
    pub repairs: Repairs,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Expectation {
    Passes,
    /// With this text in the message.
    Panics(String),
    Fails(Finding),
}

/// What verification has changed in how a case is written.
#[derive(Debug, Clone, Default)]
pub(crate) struct Repairs {
    /// Every result gets a variable, and every literal its type.
    pub is_plain: bool,
    /// Unused results go to `let _`.
    pub discards: bool,
    /// It shares its function with no other.
    pub is_alone: bool,
    /// It runs on tokio, though it awaits nothing.
    pub needs_runtime: bool,
    pub allows: BTreeSet<String>,
}

impl TestFile {
    pub fn new(cases: Vec<TestCase>) -> Self {
        Self {
            cases,
            allows: BTreeSet::new(),
            module: None,
            has_remarks: false,
            merged: MAX_MERGED,
        }
    }
}

impl TestCase {
    pub fn new(test: Test, run: Run, expectation: Expectation) -> Self {
        Self {
            test,
            run,
            expectation,
            assertions: BTreeMap::new(),
            requirements: Vec::new(),
            conditions: BTreeSet::new(),
            repairs: Repairs::default(),
        }
    }

    pub fn finding(&self) -> Option<&Finding> {
        match &self.expectation {
            Expectation::Fails(finding) => Some(finding),
            _ => None,
        }
    }
}
