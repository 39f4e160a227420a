//! A finished suite: checked against the untouched crate, and written to its file.

mod destination;
mod features;
mod program;
#[cfg(all(test, unix))]
mod tests;
mod verify;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Seek, Write};
use std::process::Stdio;

use suitesmith_core::sequence::{Statement, Test, Variable};
use suitesmith_core::trace::Trace;

pub use destination::Destination;

use crate::discovery::call::Call;
use crate::execution::Run;
use crate::refine::claim::Claim;
use crate::refine::{Finding, Need};
use crate::subject::Subject;
use crate::writer::Layout;

const MAX_MERGED: usize = 6;

/// Minimised tests with their assertions.
#[derive(Debug, Clone)]
pub struct Suite<'a> {
    pub(crate) subject: &'a Subject,
    pub(crate) cases: Vec<Case>,
    /// Lints that the whole file must allow.
    pub(crate) allows: BTreeSet<String>,
    /// The module that holds the tests, if they join a file that is there.
    pub(crate) module: Option<String>,
    pub(crate) has_remarks: bool,
    /// The most one-line cases that share a function.
    pub(crate) merged: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Case {
    pub test: Test,
    pub run: Run,
    pub expectation: Expectation,
    pub claims: BTreeMap<Variable, Claim>,
    /// Why it is in the suite.
    pub needs: Vec<Need>,
    pub features: Vec<String>,
    pub style: Style,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Expectation {
    Passes,
    /// With this text in the message.
    Panics(String),
    Fails(Finding),
}

/// What the compiler has had to say about how a case is written.
#[derive(Debug, Clone, Default)]
pub(crate) struct Style {
    /// Every result gets a variable, and every literal its type.
    pub is_plain: bool,
    /// Unused results go to `let _`.
    pub discards: bool,
    /// It shares its function with no other.
    pub is_alone: bool,
    pub allows: BTreeSet<String>,
}

/// A suite as Rust source.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Source {
    /// The text, without the header that a [`Destination`] gives it.
    pub text: String,
    /// The number of statements of each test that is not ignored.
    pub statements: Vec<usize>,
    /// What the ignored tests show.
    pub findings: Vec<Finding>,
}

impl Case {
    pub fn new(test: Test, run: Run, expectation: Expectation) -> Self {
        Self {
            test,
            run,
            expectation,
            claims: BTreeMap::new(),
            needs: Vec::new(),
            features: Vec::new(),
            style: Style::default(),
        }
    }

    pub fn is_finding(&self) -> bool {
        matches!(self.expectation, Expectation::Fails(_))
    }

    pub fn calls<'a>(&'a self, subject: &'a Subject) -> impl Iterator<Item = &'a Call> {
        self.test
            .statements
            .iter()
            .filter_map(Statement::operation)
            .map(|id| subject.call(id))
    }
}

impl<'a> Suite<'a> {
    pub(crate) fn new(subject: &'a Subject, cases: Vec<Case>) -> Self {
        Self {
            subject,
            cases,
            allows: BTreeSet::new(),
            module: None,
            has_remarks: false,
            merged: MAX_MERGED,
        }
    }

    /// How many functions it has, but for those of findings.
    pub(crate) fn tests(&self) -> usize {
        let functions = Layout::new(self).functions.into_iter();
        functions
            .filter(|it| !self.cases[it.cases[0]].is_finding())
            .count()
    }

    /// Lets as few cases share a function as `most` functions allow, since sharing blurs a spectrum.
    pub(crate) fn spread(&mut self, most: usize) {
        self.merged = 1;
        while self.merged < MAX_MERGED && self.tests() > most {
            self.merged += 1;
        }
    }

    /// Each passing case as the search knows it, with what it did.
    pub fn cases(&self) -> impl Iterator<Item = (&Test, &Trace)> {
        self.cases
            .iter()
            .filter(|case| !case.is_finding())
            .map(|case| (&case.test, &case.run.trace))
    }

    /// The source, in the package's own format if rustfmt is installed.
    pub fn source(&self) -> Source {
        let layout = Layout::new(self);
        let text = layout.text();
        let mut source = Source {
            text: self
                .formatted(&text)
                .unwrap_or(text)
                .trim_start()
                .to_owned(),
            statements: Vec::new(),
            findings: Vec::new(),
        };
        for function in layout.functions {
            match &self.cases[function.cases[0]].expectation {
                Expectation::Fails(finding) => {
                    source.findings.push(Finding {
                        test: function.name,
                        code: function.statements.join("\n"),
                        ..finding.clone()
                    });
                }
                _ => source.statements.push(function.statements.len()),
            }
        }
        source
            .findings
            .sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        source
    }

    fn formatted(&self, text: &str) -> Option<String> {
        let mut input = tempfile::tempfile().ok()?;
        input
            .write_all(text.as_bytes())
            .and_then(|()| input.rewind())
            .ok()?;
        let survey = &self.subject.instrumented.survey;
        let mut rustfmt = std::process::Command::new(survey.rustc.with_file_name("rustfmt"));
        // It looks for its settings from the current directory upwards.
        rustfmt
            .current_dir(self.subject.package.root())
            .arg(format!("--edition={}", survey.edition));
        let output = rustfmt.stdin(input).stderr(Stdio::null()).output().ok()?;
        String::from_utf8(output.stdout)
            .ok()
            .filter(|_| output.status.success())
    }
}
