//! What a package's own tests do already, as aims and seeds for a search.

use suitesmith_core::trace::Trace;
use suitesmith_project::{Aims, Destination, Subject};
use suitesmith_search::Cancellation;

use super::{Change, Error, Generator};
use crate::score::existing;
use crate::trial::Progress;

#[derive(Default)]
pub(super) struct Earlier {
    /// Of the tests that pass.
    pub traces: Vec<Trace>,
    pub changes: Vec<Change>,
}

struct Until<'a>(&'a Cancellation);

impl Progress for Until<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

/// Makes the generator pass over what is tested.
pub(super) fn prepare<'a>(
    generator: Generator<'a>,
    subject: &Subject,
    destination: &Destination,
    cancellation: &Cancellation,
) -> Result<(Generator<'a>, Earlier), Error> {
    // Another run may have written the file while this one waited.
    let package = &subject.package().reopened()?;
    let target = package.test_target(destination.path());
    if target.is_none() && destination.path().exists() {
        return Err(Error::NotATarget(
            destination.stanza(package)?.unwrap_or_default(),
        ));
    }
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
        })
        .collect();
    Ok((
        generator.aims(aims).examples(existing.literals),
        Earlier {
            traces: existing.traces,
            changes,
        },
    ))
}
