//! The file that a suite goes to.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use cargo_metadata::CrateType;

use super::header::{self, MARK, NOTICE, is_intact, signed};
use super::{Source, Suite};
use crate::cargo::Package;
use crate::error::{Doing, Error};
use crate::files::{digest, line_ending, lock, write_atomically};
use crate::subject::{FACTORIES, Subject};

/// Where a suite is to be written.
#[derive(Debug, Clone)]
pub struct Destination {
    path: PathBuf,
    force: bool,
    appends: bool,
    notice: String,
}

impl Destination {
    /// A file that is replaced only if we wrote it and it is unchanged, or with `force`.
    pub fn new(path: impl Into<PathBuf>, force: bool) -> Self {
        Self {
            path: path.into(),
            force,
            appends: false,
            notice: NOTICE.to_owned(),
        }
    }

    /// The same, but a suite goes after what the file holds, which stays as it is, edits and all.
    /// Each test then has a comment on what it adds.
    #[must_use]
    pub fn appending(self) -> Self {
        Self {
            appends: true,
            ..self
        }
    }

    /// The same, for tests that show how the code differs from a baseline.
    #[must_use]
    pub fn for_differences(self) -> Self {
        let notice = header::DIFFERENCES.to_owned();
        Self { notice, ..self }
    }

    /// The same, and a new file says which code its tests are for.
    pub fn for_subject(&self, subject: &Subject) -> Result<Self, Error> {
        let notice = format!("{}\n{NOTICE}", header::code_line(&subject.digest()?));
        Ok(Self {
            notice,
            ..self.clone()
        })
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Waits until no other run is making this file, and keeps others out until the lock is dropped.
    pub fn lock(&self, package: &Package) -> Result<fs::File, Error> {
        let name = digest([self.path.as_os_str().as_encoded_bytes()]);
        lock(&package.directory().join("outputs").join(&name[..16]))
    }

    /// Fails if [`Self::write`] would refuse, so that no search is run in vain.
    pub fn check(&self) -> Result<(), Error> {
        match self.read()? {
            text if self.force
                || text.is_empty()
                || is_intact(&text)
                || self.appends && text.contains(MARK) =>
            {
                Ok(())
            }
            text => Err(Error::Occupied {
                path: self.path.clone(),
                edited: text.contains(MARK),
            }),
        }
    }

    /// Fits a suite to join what the file holds. Call this before the suite is verified.
    pub fn prepare(&self, suite: &mut Suite<'_>) -> Result<(), Error> {
        let text = if self.appends {
            self.read()?
        } else {
            String::new()
        };
        let mut names = (1..).map(|number| format!("added_{number}"));
        suite.file.module = names
            .find(|name| !text.contains(name.as_str()))
            .filter(|_| !text.is_empty());
        suite.file.has_remarks = self.appends;
        let has_factories = text.contains(&format!("mod {FACTORIES};"));
        suite.folder = self
            .path
            .parent()
            .filter(|_| !has_factories)
            .map(Path::to_owned);
        let subject = suite.subject;
        suite.file.cases.retain(|case| {
            let call = subject.target(&case.test).map_or("", |it| &it.call.stem);
            case.finding().is_none_or(|it| !it.is_in(&text, call))
        });
        Ok(())
    }

    /// Writes the suite.
    pub fn write(&self, source: &Source) -> Result<(), Error> {
        self.check()?;
        let old = if self.appends {
            self.read()?
        } else {
            String::new()
        };
        let ending = line_ending(&old);
        let added: String = [""]
            .into_iter()
            .chain(source.text.lines())
            .flat_map(|line| [line, ending])
            .collect();
        match old.split_once('\n') {
            _ if old.is_empty() => write_atomically(&self.path, signed(&self.notice, &source.text)),
            _ if source.statements.is_empty() && source.findings.is_empty() => Ok(()),
            Some((_, rest)) if is_intact(&old) => {
                write_atomically(&self.path, signed("", &format!("{rest}{added}")))
            }
            _ => write_atomically(&self.path, old + &added),
        }
    }

    /// What to add to the manifest if Cargo does not take the file for a test, as under
    /// `autotests = false`, or cannot link it.
    pub fn stanza(&self, package: &Package) -> Result<Option<String>, Error> {
        let path = fs::canonicalize(&self.path).doing("read", &self.path)?;
        // Cargo puts a copy of `std` into a lone `dylib`, and no test can then link it.
        let is_lone_dylib = package.library()?.crate_types == [CrateType::DyLib];
        let library = is_lone_dylib.then_some("[lib]\ncrate-type = [\"dylib\", \"rlib\"]\n");
        if package.reopened()?.test_target(&path).is_some() {
            return Ok(library.map(str::to_owned));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let root = fs::canonicalize(package.root()).doing("read", package.root())?;
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        Ok(Some(format!(
            "{}[[test]]\nname = {}\npath = {}\n",
            library.unwrap_or_default(),
            quoted(&name),
            quoted(&crate::paths::relative(&root, &path))
        )))
    }

    pub(crate) fn read(&self) -> Result<String, Error> {
        match fs::read_to_string(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
            read => read.doing("read", &self.path),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(text: &str) -> Source {
        Source {
            text: text.to_owned(),
            statements: vec![1],
            findings: Vec::new(),
        }
    }

    #[test]
    fn only_an_unchanged_file_of_ours_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("suite.rs");
        let destination = Destination::new(&path, false);
        destination.write(&source("fn a() {}\n")).unwrap();
        let ours = fs::read_to_string(&path).unwrap();
        let check = |text: &str| {
            fs::write(&path, text).unwrap();
            destination.check()
        };
        assert!(check(&ours).is_ok());
        assert!(check(&format!("\u{feff}{}", ours.replace('\n', "\r\n"))).is_ok());
        assert!(matches!(
            check(&ours.replace("fn a", "fn b")),
            Err(Error::Occupied { edited: true, .. })
        ));
        assert!(matches!(
            check("fn mine() {}"),
            Err(Error::Occupied { edited: false, .. })
        ));
        assert!(Destination::new(&path, true).check().is_ok());
    }

    #[test]
    fn appending_keeps_edits_and_the_knowledge_of_them() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("suite.rs");
        let destination = Destination::new(&path, false);
        let appending = destination.clone().appending();
        appending.write(&source("fn a() {}\n")).unwrap();
        appending.write(&source("mod b {}\n")).unwrap();
        assert!(destination.check().is_ok());
        let edited = fs::read_to_string(&path)
            .unwrap()
            .replace("fn a", "fn mine");
        fs::write(&path, &edited).unwrap();
        appending.write(&source("mod c {}\n")).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), edited + "\nmod c {}\n");
        assert!(destination.check().is_err());
    }
}
