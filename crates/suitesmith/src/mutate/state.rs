//! The file in which `--incremental` keeps verdicts between runs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Status;
use super::reads::Reads;
use crate::core::Version;
use crate::project::harness::digest;
use crate::project::write_atomically;
use crate::trial::{Error, read_text};

/// The records, by their package and round.
pub(super) type Records = BTreeMap<String, Record>;

#[derive(Serialize, Deserialize)]
struct Document<R> {
    version: Version<1>,
    /// Of the records, since a damaged verdict may still be JSON.
    checksum: String,
    records: R,
}

/// The verdicts of one round of tests on one package.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub reads: Reads,
    /// The digests of tests and functions. The other fields hold positions in it.
    pub digests: Vec<String>,
    /// The tests that have passed often enough to trust their kills.
    pub vetted: BTreeSet<usize>,
    /// By the digest of their mutant.
    pub verdicts: BTreeMap<String, Entry>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub status: Status,
    /// The test that killed the mutant, or else all that it passed.
    pub tests: BTreeSet<usize>,
    /// The functions that those ran, with the mutant on.
    pub functions: BTreeSet<usize>,
}

/// A file that is not there has no records.
pub(super) fn load(path: &Path) -> Result<Records, Error> {
    let Some(text) = read_text(path)? else {
        return Ok(Records::new());
    };
    let document: Document<Records> =
        serde_json::from_str(&text).map_err(|it| Error::file(path, it))?;
    if document.checksum != checksum(&document.records) {
        return Err(Error::file(path, "its checksum is wrong"));
    }
    Ok(document.records)
}

pub(super) fn save(path: &Path, records: &Records) -> Result<(), Error> {
    let document = Document {
        version: Version,
        checksum: checksum(records),
        records,
    };
    let text = serde_json::to_vec(&document).map_err(|it| Error::file(path, it))?;
    Ok(write_atomically(path, text)?)
}

fn checksum(records: &Records) -> String {
    digest(serde_json::to_vec(records))
}
