//! The tests of all the packages that were built, and choosing those that judge one of them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Exclusion, Harness, Home, Test, TestId};
use crate::Package;
use crate::paths::relative;

/// A test, or a group of them that cannot be run.
#[derive(Debug)]
pub(super) struct Listed {
    pub name: String,
    pub origin: Origin,
    /// The position of its executable, or why it is not run.
    pub executable: Result<usize, Exclusion>,
    /// The packages whose mutants it reaches, once it has been seen to pass.
    reaches: Mutex<Option<BTreeSet<usize>>>,
}

/// Where tests are written.
#[derive(Debug, Clone)]
pub(super) struct Origin {
    /// The position of their package.
    pub member: usize,
    pub file: PathBuf,
    /// The name of their target, if that is an integration test.
    pub target: Option<String>,
}

impl Listed {
    pub fn new(name: String, origin: Origin, executable: Result<usize, Exclusion>) -> Self {
        Self {
            name,
            origin,
            executable,
            reaches: Mutex::default(),
        }
    }

    pub fn reaches(&self) -> MutexGuard<'_, Option<BTreeSet<usize>>> {
        self.reaches.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Harness {
    /// Turns to the sites and mutants of `package`, which is the harness's own or a companion. Its
    /// tests and those of `judges` get new ids, but for any whose name holds a text of `skip`.
    pub fn focus(&mut self, package: &Package, judges: &[Package], skip: &[String]) {
        let position = |wanted: &Package| {
            let mut packages = self.builder.packages();
            packages.position(|it| it.name() == wanted.name())
        };
        self.focus = position(package)
            .filter(|it| *it < self.members.len())
            .unwrap_or(0);
        self.judges = judges.iter().filter_map(position).collect();
        self.judges.insert(self.focus);
        self.skipped = skip.to_vec();
        self.admit_anew();
    }

    /// Shows the tests of the judges, without doctests.
    pub(super) fn admit_anew(&mut self) {
        self.tests.clear();
        self.homes.clear();
        self.unrun.clear();
        self.admit(
            0..self
                .doctests
                .as_ref()
                .map_or(self.listing.len(), |it| it.start),
        );
    }

    /// Shows those of a part of the listing that judge the package in focus.
    pub(super) fn admit(&mut self, part: Range<usize>) -> Range<TestId> {
        let first = self.tests.len();
        for position in part {
            let listed = &self.listing[position];
            let member = listed.origin.member;
            // Else each test of a workspace would be run once for each member.
            let is_idle = listed
                .reaches()
                .as_ref()
                .is_some_and(|it| !it.contains(&self.focus));
            if !self.judges.contains(&member) || is_idle && member != self.focus {
                continue;
            }
            let test = Test {
                name: listed.name.clone(),
                file: self.file_name(&listed.origin),
                target: listed.origin.target.clone(),
            };
            let is_skipped = self.skipped.iter().any(|it| test.name.contains(it));
            match listed.executable {
                Err(reason) => self.unrun.push((test, reason)),
                Ok(_) if is_skipped => self.unrun.push((test, Exclusion::Skipped)),
                Ok(executable) => {
                    self.tests.push(test);
                    self.homes.push(Home {
                        executable,
                        listed: position,
                        ..Home::default()
                    });
                }
            }
        }
        first..self.tests.len()
    }

    pub(super) fn file_name(&self, origin: &Origin) -> String {
        match origin.file.is_absolute() {
            true => relative(self.package().root(), &origin.file),
            false => origin.file.display().to_string(),
        }
    }
}
