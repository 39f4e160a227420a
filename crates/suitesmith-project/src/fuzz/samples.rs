//! The user's sample files, and tests that pass them to the crate.

use std::fs;
use std::path::Path;

use suitesmith_core::api::OperationId;
use suitesmith_core::sequence::{Sequences, Test};
use suitesmith_core::{Rng, Variation};

use crate::error::{Doing, Error};

/// The most tests that are made of all samples together, unless each is to have none.
const MOST_TESTS: usize = 50_000;
/// How many random tests of a function are looked at for one that takes a text.
const TRIES: usize = 16;

/// Inputs that the crate is likely to accept, such as a cargo-fuzz corpus.
#[derive(Debug, Clone, Default)]
pub struct Samples {
    contents: Vec<Vec<u8>>,
    too_large: usize,
}

impl Samples {
    /// The longest sample, in bytes. A test must be able to show it.
    pub const MAX_BYTES: u64 = 4096;

    /// Adds a file, or each file beneath a folder but for hidden ones.
    pub fn read(&mut self, path: &Path) -> Result<(), Error> {
        let walk = walkdir::WalkDir::new(path)
            .follow_links(true)
            .sort_by_file_name();
        let is_shown = |it: &walkdir::DirEntry| {
            it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in walk.into_iter().filter_entry(is_shown) {
            let entry = entry.map_err(std::io::Error::from).doing("read", path)?;
            let metadata = fs::metadata(entry.path()).doing("read", entry.path())?;
            if metadata.is_file() && metadata.len() > Self::MAX_BYTES {
                self.too_large += 1;
            } else if metadata.is_file() {
                let content = fs::read(entry.path()).doing("read", entry.path())?;
                self.contents.push(content);
            }
        }
        Ok(())
    }

    /// How many files were skipped for their size.
    pub fn too_large(&self) -> usize {
        self.too_large
    }

    /// For each sample, tests that pass it to the functions that take text or bytes. It has none if
    /// there is no such function, or if it is not UTF-8 and they all take text.
    pub fn tests(&self, sequences: &Sequences, rng: &mut Rng) -> Vec<Vec<Test>> {
        if self.contents.is_empty() {
            return Vec::new();
        }
        let templates = sequences.targets().iter();
        let templates = Vec::from_iter(templates.filter_map(|it| template(sequences, *it, rng)));
        let each = (MOST_TESTS / self.contents.len()).max(1);
        let tests = |(number, content): (usize, &Vec<u8>)| {
            // With too many for all, each sample starts at another function.
            let turn = templates
                .iter()
                .cycle()
                .skip(number * each % templates.len().max(1));
            let tests = turn.take(templates.len());
            let tests = tests.filter_map(|it| sequences.with_input(it, content));
            tests.take(each).collect()
        };
        self.contents.iter().enumerate().map(tests).collect()
    }
}

/// A short test that calls the function and has a text.
fn template(sequences: &Sequences, function: OperationId, rng: &mut Rng) -> Option<Test> {
    let own = sequences.targeting(|it| it == function);
    let tests = (0..TRIES).filter_map(|_| {
        let test = own.random(rng);
        let (call, _) = test
            .numbered()
            .find(|(_, it)| it.operation() == Some(function))?;
        Some(test.slice(call)).filter(|it| own.has_text(it))
    });
    tests.min_by_key(|it| it.statements.len())
}
