//! Brings a file of tests up to date with the code. All that still holds stays byte for byte.
//!
//! The file is the user's by now, so this works on its text, with rustc and libtest as the judges.

mod bench;
mod mending;
mod outline;
mod proposals;
mod restating;
mod spelling;

use crate::error::Error;
use crate::files::write_atomically;
use crate::subject::{Skipped, Subject};
use crate::suite::{Destination, header};
use bench::Bench;
pub use proposals::Proposal;

/// A suite that has been mended to compile, and run.
pub struct Update<'a> {
    subject: &'a Subject,
    destination: &'a Destination,
    bench: Bench<'a>,
    original: String,
    text: String,
    /// The tests and imports that were changed to compile, and why.
    pub repaired: Vec<Skipped>,
    /// Those that could not be.
    pub removed: Vec<Skipped>,
    /// The tests that do what confinement does not allow.
    pub unrun: Vec<Skipped>,
    /// One for each test that fails.
    pub proposals: Vec<Proposal>,
}

impl<'a> Update<'a> {
    /// Works out what has to change. Nothing is written yet.
    pub fn new(subject: &'a Subject, destination: &'a Destination) -> Result<Self, Error> {
        let original = destination.read()?;
        let bench = Bench::new(subject, destination.path(), &original)?;
        let mended = mending::mend(&bench, original.clone(), header::is_intact(&original))?;
        let (failures, unrun) = bench.run_all(&mended.compiled)?;
        let proposals = proposals::propose(&bench, &mended.text, failures)?;
        let (text, repaired, removed) = (mended.text, mended.repaired, mended.removed);
        Ok(Self {
            subject,
            destination,
            bench,
            original,
            text,
            repaired,
            removed,
            unrun,
            proposals,
        })
    }

    /// Whether the code has changed since the suite was written or last updated. A suite of the
    /// first release does not say, unless it has to change.
    pub fn has_code_changed(&self) -> Result<Option<bool>, Error> {
        Ok(match header::code_digest(&self.original) {
            Some(digest) => Some(digest != self.subject.digest()?),
            None => (self.text != self.original || !self.proposals.is_empty()).then_some(true),
        })
    }

    /// Writes the mended file, with the proposals at these positions.
    pub fn write(&self, accepted: &[usize]) -> Result<(), Error> {
        let outline = self.bench.outline(&self.text)?;
        let edits = accepted
            .iter()
            .filter_map(|it| self.proposals[*it].edit(&outline, header::is_intact(&self.original)));
        let text = outline.edited(edits.collect());
        if text == self.original {
            return Ok(());
        }
        // An accepted change may have left an import unused.
        let text = mending::tidy(&self.bench, text, header::is_intact(&self.original))?;
        self.replace(&self.original, &text)
    }

    /// Notes in the file that it is up to date with the code.
    pub fn finish(&self) -> Result<(), Error> {
        let old = self.destination.read()?;
        self.replace(
            &old,
            &header::with_code_digest(&old, &self.subject.digest()?),
        )
    }

    /// An edited file stays known as edited.
    fn replace(&self, old: &str, new: &str) -> Result<(), Error> {
        if self.destination.read()? != old {
            return Err(self.bench.refusal("it was edited during the run"));
        }
        match header::is_intact(old) {
            _ if old == new => Ok(()),
            true => write_atomically(self.destination.path(), header::signed_again(new)),
            false => write_atomically(self.destination.path(), new),
        }
    }
}
