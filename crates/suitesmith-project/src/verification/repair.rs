//! Repairs a file of tests until it compiles without a warning and passes however it is run.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use cargo_metadata::diagnostic::DiagnosticLevel;

use super::compiled::CompiledTests;
use super::program::{LIMIT, WHAT};
use crate::cargo::{GuestKind, rendered};
use crate::case::{TestCase, TestFile};
use crate::error::Error;
use crate::parallel;
use crate::subject::{Skipped, Subject};
use crate::writer::{Function, Line};

/// After this many builds, whatever still gives trouble is dropped and not repaired.
const REPAIRS: u32 = 5;
const SHUFFLES: u32 = 24;
const SHUFFLE_TIME: Duration = Duration::from_secs(5);
/// A finding that takes this long on the untouched crate hangs.
pub(super) const HANG: Duration = Duration::from_secs(2);

/// Lints that `let _` satisfies.
const UNUSED: &[&str] = &[
    "unused_must_use",
    "unused_results",
    "clippy::no_effect",
    "clippy::unnecessary_operation",
];

/// Gives what it had to drop.
pub(super) fn repair(subject: &Subject, file: &mut TestFile) -> Result<Vec<Skipped>, Error> {
    let mut repair = Repair {
        subject,
        file,
        lost: BTreeMap::new(),
        dropped: Vec::new(),
        is_changed: true,
        builds: 0,
        sound: BTreeSet::new(),
    };
    while std::mem::take(&mut repair.is_changed) && !repair.file.cases.is_empty() {
        repair.round()?;
    }
    Ok(repair.dropped)
}

struct Repair<'a> {
    subject: &'a Subject,
    file: &'a mut TestFile,
    /// The cases that go at the end of this round, each with the reason.
    lost: BTreeMap<usize, String>,
    dropped: Vec<Skipped>,
    /// Whether the file must be built again.
    is_changed: bool,
    builds: u32,
    /// The bodies that have passed alone, or failed if they are findings.
    sound: BTreeSet<Vec<String>>,
}

impl Repair<'_> {
    fn round(&mut self) -> Result<(), Error> {
        self.builds += 1;
        tracing::debug!(
            build = self.builds,
            cases = self.file.cases.len(),
            "verifying"
        );
        let compiled = CompiledTests::new(
            self.subject,
            self.file,
            &self.subject.builder,
            GuestKind::LintedTests,
        )?;
        if compiled.is_built() {
            self.mend_warnings(&compiled);
            self.run(&compiled)?;
        } else {
            self.mend_errors(&compiled)?;
        }
        while let Some((position, reason)) = self.lost.pop_last() {
            let case = self.file.cases.remove(position);
            self.note_dropped(&case, reason);
            self.is_changed = true;
        }
        Ok(())
    }

    fn note_dropped(&mut self, case: &TestCase, reason: String) {
        let item = self
            .subject
            .target(&case.test)
            .map(|it| it.call.item.clone())
            .unwrap_or_default();
        tracing::info!(item, reason, "dropped");
        self.dropped.push(Skipped { item, reason });
    }

    fn lose(&mut self, cases: &[usize], reason: &str) {
        self.lost
            .extend(cases.iter().map(|it| (*it, reason.to_owned())));
    }

    fn mend_errors(&mut self, compiled: &CompiledTests<'_>) -> Result<(), Error> {
        let errors = compiled.errors();
        if errors.is_empty() {
            let output = rendered(&compiled.compiled.diagnostics);
            return Err(Error::Compile { what: WHAT, output });
        }
        for (position, message) in errors {
            let was_plain =
                std::mem::replace(&mut self.file.cases[position].repairs.is_plain, true);
            if was_plain || self.builds > REPAIRS {
                self.lose(&[position], &format!("a test does not compile: {message}"));
            }
        }
        self.is_changed = true;
        Ok(())
    }

    fn mend_warnings(&mut self, compiled: &CompiledTests<'_>) {
        let has_tried = |case: &TestCase| case.repairs.discards || self.builds > REPAIRS;
        let has_tried = Vec::from_iter(self.file.cases.iter().map(has_tried));
        for (warning, line) in compiled.complaints(DiagnosticLevel::Warning) {
            let Some(lint) = warning.code.as_ref().map(|it| it.code.clone()) else {
                continue;
            };
            match line.cases.first().filter(|_| line.is_in_function) {
                Some(&position) if UNUSED.contains(&lint.as_str()) && !has_tried[position] => {
                    self.file.cases[position].repairs.discards = true;
                    self.is_changed = true;
                }
                Some(&position) => _ = self.file.cases[position].repairs.allows.insert(lint),
                None => _ = self.file.allows.insert(lint),
            }
        }
    }

    /// Runs each function in a process of its own, unless it did as it should in an earlier round.
    /// Gives the names of those that pass.
    fn run_alone<'c>(&mut self, compiled: &'c CompiledTests<'_>) -> Result<Vec<&'c str>, Error> {
        let functions = &compiled.listing.functions;
        let is_finding = |it: &Function| self.file.cases[it.cases[0]].finding().is_some();
        let mut passing = Vec::from_iter(
            functions
                .iter()
                .filter(|it| !is_finding(it))
                .map(|it| &*it.name),
        );
        let untried = functions
            .iter()
            .filter(|it| !self.sound.contains(&it.statements));
        let untried = Vec::from_iter(untried.map(|it| (it, is_finding(it))));
        let run = |(): &mut (), (function, is_finding): &(&Function, bool)| match is_finding {
            true => compiled.run(&[&function.name], &["--ignored"], HANG, false),
            false => compiled.run(&[&function.name], &[], LIMIT, false),
        };
        let failures = parallel::map(self.subject.package.jobs(), &untried, || Ok(()), run)?;
        for ((function, is_finding), failures) in untried.into_iter().zip(failures) {
            let failure = failures.into_values().next();
            passing.retain(|it| failure.is_none() || *it != function.name);
            match (failure, is_finding) {
                (Some(failure), _) if failure.lacks_runtime => self.add_runtime(function),
                (Some(failure), false) => {
                    self.mend_failure(function, failure.line, "fails on the untouched crate")
                }
                (None, true) => self.lose(
                    &function.cases,
                    "a finding does not show on the untouched crate",
                ),
                _ => _ = self.sound.insert(function.statements.clone()),
            }
        }
        Ok(passing)
    }

    fn run(&mut self, compiled: &CompiledTests<'_>) -> Result<(), Error> {
        let mut passing = self.run_alone(compiled)?;
        let started = Instant::now();
        for seed in (0..SHUFFLES).take_while(|_| started.elapsed() < SHUFFLE_TIME) {
            if passing.is_empty() {
                break;
            }
            let order = format!("--shuffle-seed={seed}");
            let threads = format!("--test-threads={}", 1 + seed % 4);
            let failures = compiled.run(&passing, &[&order, &threads], LIMIT, seed % 8 == 1)?;
            passing.retain(|it| !failures.contains_key(*it));
            for function in &compiled.listing.functions {
                if let Some(failure) = failures.get(&function.name) {
                    self.mend_failure(function, failure.line, "is flaky");
                }
            }
        }
        Ok(())
    }

    fn add_runtime(&mut self, function: &Function) {
        self.is_changed = true;
        for &position in &function.cases {
            if std::mem::replace(&mut self.file.cases[position].repairs.needs_runtime, true) {
                self.lose(
                    &[position],
                    "a test needs a runtime that the package's features lack",
                );
            }
        }
    }

    fn mend_failure(&mut self, function: &Function, line: Option<&Line>, fault: &str) {
        self.is_changed = true;
        let (cases, reason) = (&mut self.file.cases, format!("a test {fault}"));
        match line.map(|line| (&line.cases[..], line.asserts)) {
            _ if self.builds > REPAIRS => self.lose(&function.cases, &reason),
            Some((&[position], Some(variable))) if cases[position].assertions.len() > 1 => {
                cases[position].assertions.remove(&variable);
                let case = cases[position].clone();
                self.note_dropped(&case, format!("an assertion {fault}"));
            }
            Some((positions @ [_], _)) => self.lose(positions, &reason),
            _ if function.cases.len() == 1 => self.lose(&function.cases, &reason),
            _ => {
                for &position in &function.cases {
                    cases[position].repairs.is_alone = true;
                }
            }
        }
    }
}
