//! Compiles and runs texts as if they stood in the suite's file, which stays untouched.

use std::collections::BTreeMap;
use std::path::Path;

use cargo_metadata::diagnostic::DiagnosticSpan;

use super::outline::Outline;
use crate::cargo::{Builder, Compiled, Diagnostic, Guest, GuestKind, Overlay, expansions};
use crate::error::Error;
use crate::parallel;
use crate::process::was_denied;
use crate::subject::{Skipped, Subject, USEFUL};
use crate::verification::{LIMIT, TestProgram, WHAT};

pub(super) struct Bench<'a> {
    pub subject: &'a Subject,
    path: &'a Path,
    builder: Builder,
    overlay: Overlay,
}

/// What each test that fails has printed, by its name.
pub(super) type Failures = BTreeMap<String, String>;

impl<'a> Bench<'a> {
    pub fn new(subject: &'a Subject, path: &'a Path, text: &str) -> Result<Self, Error> {
        // The user's edits may name any dev-dependency, and so may a module that they declare.
        let others = subject
            .package
            .text_of_tests()
            .filter(|_| Outline::new(text).is_ok_and(|it| it.has_outer_modules));
        let names = [USEFUL, text, &others.unwrap_or_default()].join(" ");
        Ok(Self {
            subject,
            path,
            builder: Builder::for_guests(&subject.package, &names)?,
            overlay: Overlay::new(&subject.package, &[path.to_owned()], &[])?,
        })
    }

    pub fn refusal(&self, reason: impl Into<String>) -> Error {
        let (path, reason) = (self.path.to_owned(), reason.into());
        Error::Update { path, reason }
    }

    pub fn outline<'t>(&self, text: &'t str) -> Result<Outline<'t>, Error> {
        Outline::new(text)
            .map_err(|it| self.refusal(format!("line {}: {it}", it.span().start().line)))
    }

    fn root(&self) -> &Path {
        &self.overlay.files()[0]
    }

    pub fn compile(&self, text: &str) -> Result<Compiled, Error> {
        self.overlay.write(&[text.to_owned()])?;
        let guest = Guest {
            what: WHAT,
            root: self.root(),
            kind: GuestKind::Tests,
            overlay: None,
        };
        let _lock = self.builder.lock()?;
        self.builder.guest(guest, None)
    }

    /// Where the suite's file has what a diagnostic is about.
    pub fn places<'d>(
        &self,
        diagnostic: &'d Diagnostic,
    ) -> impl Iterator<Item = &'d DiagnosticSpan> {
        let primary = diagnostic.spans.iter().filter(|it| it.is_primary);
        primary.filter_map(|span| {
            expansions(span)
                .filter(|it| self.is_suite(&it.file_name))
                .last()
        })
    }

    pub fn is_suite(&self, file: &str) -> bool {
        Path::new(file) == self.root()
    }

    /// The line of the suite's file at which a test panicked.
    pub fn line_in(&self, output: &str) -> Option<usize> {
        let (_, rest) = output.split_once(&format!("panicked at {}:", self.root().display()))?;
        rest.split(':').next()?.parse().ok()
    }

    /// Runs every test that is not ignored. Also gives those that confinement has ended.
    pub fn run_all(&self, compiled: &Compiled) -> Result<(Failures, Vec<Skipped>), Error> {
        self.run(compiled, &TestProgram::new(self.subject, compiled)?.list()?)
    }

    /// Runs each test in a process of its own.
    pub fn run(
        &self,
        compiled: &Compiled,
        names: &[String],
    ) -> Result<(Failures, Vec<Skipped>), Error> {
        let program = TestProgram::new(self.subject, compiled)?;
        let run = |(): &mut (), name: &String| program.run(&[name], &[], LIMIT, false);
        let runs = parallel::map(self.subject.package.jobs(), names, || Ok(()), run)?;
        let (mut failures, mut unrun) = (Failures::new(), Vec::new());
        for (name, run) in names.iter().zip(runs) {
            if run.status.is_some_and(was_denied) {
                let reason = "it sleeps, or uses processes or the network, so it was not checked";
                unrun.push(Skipped::new(name.clone(), reason.to_owned()));
            } else {
                failures.extend(run.outputs);
            }
        }
        Ok((failures, unrun))
    }
}
