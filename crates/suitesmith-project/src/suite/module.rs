//! A module of tests inside a crate.

use std::fs;
use std::path::Path;

use super::{Destination, Source};
use crate::declaration::{Host, appended, is_declaration};
use crate::error::{Doing, Error};
use crate::files::write_atomically;
use crate::subject::Subject;

/// The tests of one module's private items.
#[derive(Debug)]
pub struct TestModule {
    host: Host,
    source: Source,
}

impl TestModule {
    pub(super) fn new(host: Host, source: Source) -> Self {
        Self { host, source }
    }

    /// Fails if a file that a subject's tests may go to is not ours, so that no search is run in vain.
    pub fn check(subject: &Subject, force: bool) -> Result<(), Error> {
        let mut hosts = Host::all(subject).into_iter();
        hosts.try_for_each(|it| Destination::new(it.tests, force).check())
    }

    /// The tests.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Their file.
    pub fn path(&self) -> &Path {
        &self.host.tests
    }

    /// Writes the file, and declares it. Gives the source file if that had to be edited.
    pub fn write(&self, force: bool) -> Result<Option<&Path>, Error> {
        Destination::new(self.path(), force).write(&self.source)?;
        let file = &self.host.file;
        let text = fs::read_to_string(file).doing("read", file)?;
        if text.lines().any(is_declaration) {
            return Ok(None);
        }
        // A link stays a link, and the file keeps its permissions.
        let real = file.canonicalize().doing("read", file)?;
        let permissions = real.metadata().doing("read", file)?.permissions();
        write_atomically(&real, appended(&text, &self.host.line()))?;
        fs::set_permissions(&real, permissions).doing("write", file)?;
        Ok(Some(file))
    }
}
