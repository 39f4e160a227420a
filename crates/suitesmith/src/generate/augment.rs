//! What a package's own tests do already, as aims and seeds for a search.

use std::collections::BTreeSet;

use suitesmith_core::Constant;
use suitesmith_core::sites::SiteId;
use suitesmith_core::trace::Trace;
use suitesmith_project::{Aims, Destination, Package, Subject};
use suitesmith_search::Cancellation;

use super::{Change, Error};
use crate::score::existing;
use crate::trial::Progress;

/// What the tests that are there do already.
#[derive(Default)]
pub(super) struct Earlier {
    /// Of the tests that pass.
    pub traces: Vec<Trace>,
    pub changes: Vec<Change>,
    /// What needs no new test.
    pub aims: Aims,
    pub literals: Vec<Constant>,
    /// If there are such, a new test must run one of these sites.
    pub only_entering: Option<BTreeSet<SiteId>>,
}

pub(super) struct Until<'a>(pub &'a Cancellation);

impl Progress for Until<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

/// The package as it is now, and the name by which Cargo runs the file, unless that is not there yet.
pub(super) fn target(
    subject: &Subject,
    destination: &Destination,
) -> Result<(Package, Option<String>), Error> {
    // Another run may have written the file while this one waited.
    let package = subject.package().reopened()?;
    let target = package.test_target(destination.path()).map(str::to_owned);
    if target.is_none() && destination.path().exists() {
        return Err(Error::NotATarget(
            destination.stanza(&package)?.unwrap_or_default(),
        ));
    }
    Ok((package, target))
}

/// Runs all the package's tests, and their mutants.
pub(super) fn measure(
    subject: &Subject,
    destination: &Destination,
    cancellation: &Cancellation,
) -> Result<Earlier, Error> {
    let (package, target) = &target(subject, destination)?;
    let target = target.as_deref();
    let existing = existing(package, subject.table(), None, &Until(cancellation))?;
    let mut aims = Aims::default();
    existing
        .traces
        .iter()
        .for_each(|trace| aims.add_covered(subject.table(), trace));
    existing
        .killed
        .iter()
        .for_each(|mutant| aims.add_killed(*mutant));
    let ours = existing
        .excluded
        .into_iter()
        .filter(|it| it.has_failed() && target.is_some() && it.test.target.as_deref() == target);
    let changes = ours
        .map(|it| Change {
            test: it.test.name,
            message: it.message,
            old: None,
            new: None,
            accepted: false,
        })
        .collect();
    Ok(Earlier {
        traces: existing.traces,
        changes,
        aims,
        literals: existing.literals,
        only_entering: None,
    })
}
