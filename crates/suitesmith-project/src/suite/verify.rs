//! Repairs a suite until it compiles without a warning and passes however it is run.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use cargo_metadata::diagnostic::DiagnosticLevel;

use super::program::{Program, WHAT};
use super::{Suite, features};
use crate::cargo::{Role, rendered};
use crate::error::Error;
use crate::parallel;
use crate::writer::{Function, Line};

/// After this many builds, whatever still gives trouble is given up and not repaired.
const REPAIRS: u32 = 5;
const SHUFFLES: u32 = 24;
const SHUFFLE_TIME: Duration = Duration::from_secs(5);
pub(super) const LIMIT: Duration = Duration::from_secs(20);
/// A finding that takes this long on the untouched crate hangs.
const HANG: Duration = Duration::from_secs(2);

/// Lints that `let _` satisfies.
const UNUSED: &[&str] = &[
    "unused_must_use",
    "unused_results",
    "clippy::no_effect",
    "clippy::unnecessary_operation",
];

impl Suite<'_> {
    /// Compiles the suite against the untouched crate, and runs each test alone and all of them
    /// shuffled and in parallel. Assertions and tests that fail go, as do findings that do not.
    /// Tests that need a feature get its `#[cfg]`. Gives how many cases were given up.
    pub fn verify(&mut self) -> Result<usize, Error> {
        let before = self.cases.len();
        let mut repair = Repair {
            suite: self,
            lost: BTreeSet::new(),
            is_changed: true,
            builds: 0,
            sound: BTreeSet::new(),
        };
        while repair.is_changed {
            repair.round()?;
        }
        features::gate(self)?;
        Ok(before - self.cases.len())
    }
}

struct Repair<'s, 'a> {
    suite: &'s mut Suite<'a>,
    lost: BTreeSet<usize>,
    /// Whether the file must be built again.
    is_changed: bool,
    builds: u32,
    /// The bodies that have passed alone, or failed if they are findings.
    sound: BTreeSet<Vec<String>>,
}

impl Repair<'_, '_> {
    fn round(&mut self) -> Result<(), Error> {
        let program = Program::compile(self.suite, &self.suite.subject.builder, Role::LintedTests)?;
        (self.is_changed, self.builds) = (false, self.builds + 1);
        if program
            .diagnostics
            .iter()
            .any(|it| it.level == DiagnosticLevel::Error)
        {
            self.mend_errors(&program)?;
        } else {
            self.mend_warnings(&program);
            self.run(&program)?;
        }
        let (lost, mut positions) = (std::mem::take(&mut self.lost), 0..);
        self.suite
            .cases
            .retain(|_| !positions.next().is_some_and(|it| lost.contains(&it)));
        self.is_changed |= !lost.is_empty();
        Ok(())
    }

    fn mend_errors(&mut self, program: &Program<'_>) -> Result<(), Error> {
        let blamed: BTreeSet<usize> = program
            .complaints(DiagnosticLevel::Error)
            .flat_map(|(_, line)| line.cases.clone())
            .collect();
        if blamed.is_empty() {
            return Err(Error::Compile {
                what: WHAT,
                output: rendered(&program.diagnostics),
            });
        }
        for position in blamed {
            if std::mem::replace(&mut self.suite.cases[position].style.is_plain, true)
                || self.builds > REPAIRS
            {
                self.lost.insert(position);
            }
        }
        self.is_changed = true;
        Ok(())
    }

    fn mend_warnings(&mut self, program: &Program<'_>) {
        let discarded: Vec<bool> = self
            .suite
            .cases
            .iter()
            .map(|case| case.style.discards || self.builds > REPAIRS)
            .collect();
        for (warning, line) in program.complaints(DiagnosticLevel::Warning) {
            let Some(lint) = warning.code.as_ref().map(|it| it.code.clone()) else {
                continue;
            };
            match line.cases.first().filter(|_| line.is_in_function) {
                Some(&position) if UNUSED.contains(&lint.as_str()) && !discarded[position] => {
                    (self.suite.cases[position].style.discards, self.is_changed) = (true, true);
                }
                Some(&position) => _ = self.suite.cases[position].style.allows.insert(lint),
                None => _ = self.suite.allows.insert(lint),
            }
        }
    }

    /// Runs each function in a process of its own, unless it did as it should in an earlier round.
    /// Gives the arguments that skip those which fail.
    fn run_alone<'p>(&mut self, program: &'p Program<'_>) -> Result<Vec<&'p str>, Error> {
        let functions = program.layout.functions.iter();
        let untried = functions.filter(|it| !self.sound.contains(&it.statements));
        let untried =
            Vec::from_iter(untried.map(|it| (it, self.suite.cases[it.cases[0]].is_finding())));
        let run = |(): &mut (), (function, is_finding): &(&Function, bool)| match is_finding {
            true => program.run(&["--ignored", "--exact", &function.name], HANG),
            false => program.run(&["--exact", &function.name], LIMIT),
        };
        let failures = parallel::map(self.suite.subject.package.jobs(), &untried, || Ok(()), run)?;
        let mut skips = Vec::new();
        for ((function, is_finding), failures) in untried.into_iter().zip(failures) {
            match (failures.into_values().next(), is_finding) {
                (Some(line), false) => {
                    skips.extend(["--skip", &function.name]);
                    self.mend_failure(function, line);
                }
                (None, true) => self.lost.extend(&function.cases),
                _ => _ = self.sound.insert(function.statements.clone()),
            }
        }
        Ok(skips)
    }

    fn run(&mut self, program: &Program<'_>) -> Result<(), Error> {
        let mut skips = self.run_alone(program)?;
        let started = Instant::now();
        for seed in (0..SHUFFLES).take_while(|_| started.elapsed() < SHUFFLE_TIME) {
            let (seed, threads) = (
                format!("--shuffle-seed={seed}"),
                format!("--test-threads={}", 1 + seed % 4),
            );
            let failures =
                program.run(&[&["--exact", &seed, &threads], &skips[..]].concat(), LIMIT)?;
            for (function, line) in program
                .layout
                .functions
                .iter()
                .filter_map(|it| Some((it, *failures.get(&it.name)?)))
            {
                skips.extend(["--skip", &function.name]);
                self.mend_failure(function, line);
            }
        }
        Ok(())
    }

    fn mend_failure(&mut self, function: &Function, line: Option<&Line>) {
        let cases = &mut self.suite.cases;
        self.is_changed = true;
        match line.map(|line| (&line.cases[..], line.asserts)) {
            _ if self.builds > REPAIRS => self.lost.extend(&function.cases),
            Some(([position], Some(variable))) if cases[*position].claims.len() > 1 => {
                _ = cases[*position].claims.remove(&variable)
            }
            Some((positions @ [_], _)) => self.lost.extend(positions),
            _ if function.cases.len() > 1 => function
                .cases
                .iter()
                .for_each(|position| cases[*position].style.is_alone = true),
            _ => self.lost.extend(&function.cases),
        }
    }
}
