//! The tests that earlier runs on a crate have found, kept in a folder of the user's.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use suitesmith_core::sequence::Test;

use crate::error::{Doing, Error};
use crate::files::write_atomically;
use crate::stored::StoredTest;
use crate::subject::Subject;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// One crate's file in a corpus folder. Each line is a [`StoredTest`] as JSON.
#[derive(Debug)]
pub struct Corpus<'a> {
    subject: &'a Subject,
    path: PathBuf,
    tests: Vec<Test>,
    /// Lines that are of no use to this run. Another may have other features, or be a later release.
    stale: Vec<Vec<u8>>,
    damaged: Vec<Vec<u8>>,
}

impl<'a> Corpus<'a> {
    /// Reads the subject's file in `folder`. Neither need exist.
    pub fn open(folder: &Path, subject: &'a Subject) -> Result<Self, Error> {
        let binary = String::from_iter(subject.binary().map(|it| format!(".{it}")));
        let path = folder.join(format!("{}{binary}.jsonl", subject.package().name()));
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.doing("read", &path)?,
        };
        let mut corpus = Self {
            subject,
            path,
            tests: Vec::new(),
            stale: Vec::new(),
            damaged: Vec::new(),
        };
        let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes);
        let lines = bytes
            .split(|it| b"\r\n".contains(it))
            .map(<[u8]>::trim_ascii);
        for line in lines.filter(|it| !it.is_empty()) {
            match serde_json::from_slice(line).map(|it: StoredTest| subject.load(&it)) {
                Ok(Ok(test)) => corpus.tests.push(test),
                Ok(Err(_)) => corpus.stale.push(line.to_vec()),
                Err(_) => corpus.damaged.push(line.to_vec()),
            }
        }
        Ok(corpus)
    }

    /// The entries that this build can run.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// How many entries need a function or a type that this build lacks.
    pub fn stale(&self) -> usize {
        self.stale.len()
    }

    /// How many lines hold no test that this release can read.
    pub fn damaged(&self) -> usize {
        self.damaged.len()
    }

    /// Puts these in place of [`Self::tests`], and gives how many they are. Other lines stay.
    pub fn save(&self, tests: &[Test]) -> Result<usize, Error> {
        let line = |test: &Test| {
            let line = serde_json::to_vec(&self.subject.store(test)?);
            line.map_err(std::io::Error::from)
                .doing("write", &self.path)
        };
        // Sorted, so that a night's run makes a small diff.
        let mut lines: BTreeSet<Vec<u8>> = tests.iter().map(line).collect::<Result<_, _>>()?;
        let count = lines.len();
        lines.extend(self.stale.iter().chain(&self.damaged).cloned());
        let bytes = lines.iter().flat_map(|it| it.iter().chain(b"\n"));
        write_atomically(&self.path, Vec::from_iter(bytes.copied()))?;
        Ok(count)
    }
}
