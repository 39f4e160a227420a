//! Building the tests again with one file edited, for code that the compiler runs.

use std::time::{Duration, Instant};

use super::Harness;
use crate::Error;
use crate::cargo::{Code, is_library};

/// A build with a mutant gets this many times the time of one without, and then some.
const ALLOWANCE: u32 = 5;
const SLACK: Duration = Duration::from_secs(20);

/// What came of an edit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rebuilt {
    /// The harness now has the tests of the edited code.
    Ready,
    /// The package's own code does not compile.
    Refused,
    /// It does, but code that uses it does not.
    BreaksUsers,
    /// The build did not end.
    Endless,
}

impl Harness {
    /// Rebuilds with `text` in place of one of the [sources](Self::sources), and with all the others
    /// as they are. The harness must have been built for [edits](super::Options::edits).
    pub fn edit(&mut self, file: usize, text: String) -> Result<Rebuilt, Error> {
        let _building = self.builder.lock()?;
        if self.builder.patience.is_none() {
            let started = Instant::now();
            let harmless = format!("{}\n", self.sources()[file].text);
            self.rebuild(file, harmless)?;
            self.builder.patience = Some(started.elapsed() * ALLOWANCE + SLACK);
        }
        self.rebuild(file, text)
    }

    fn rebuild(&mut self, file: usize, text: String) -> Result<Rebuilt, Error> {
        let mut texts = Vec::from_iter(self.members.iter().map(|it| it.texts(self.swap.flavour)));
        texts[self.focus].1[file] = text;
        self.swap.write(&texts)?;

        let mut output = self
            .builder
            .code(Code::LibraryAndBinaries, Some(&self.swap))?;
        let own = &self.package().metadata.id;
        let mut artifacts = output.artifacts.iter();
        let is_built = artifacts.any(|it| it.package_id == *own && is_library(&it.target));
        // A file of a binary is not in the library, which then says nothing of the edit.
        let path = &self.instrumented().sources.paths[file];
        let mut inputs = self.instrumented().survey.units[0].inputs.iter();
        let is_in_library = inputs.any(|it| self.package().workspace_root.join(it) == *path);
        let is_viable = output.is_success || is_built && is_in_library;
        if output.is_success {
            output = self.builder.tests(Some(&self.swap), &self.targets)?;
        }
        if output.is_endless {
            return Ok(Rebuilt::Endless);
        }
        if !output.is_success {
            return Ok(if is_viable {
                Rebuilt::BreaksUsers
            } else {
                Rebuilt::Refused
            });
        }
        self.list_all(output)?;
        self.admit_anew();
        Ok(Rebuilt::Ready)
    }
}
