use std::path::{Path, PathBuf};

use super::DiffError;
use crate::project;

/// Why a job did not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The package could not be built or run.
    #[error("cannot run the package's tests")]
    Project(#[from] project::Error),
    /// The diff does not describe the sources.
    #[error(transparent)]
    Diff(#[from] DiffError),
    /// A record names a test or statement that does not exist.
    #[error("cannot score the run")]
    Scoring(#[from] crate::faults::Error),
    /// The suite names a target that is empty, or was not built.
    #[error("there is no test target `{0}` with a test that can be run")]
    EmptyTarget(String),
    /// Two scores cannot be compared.
    #[error("the scores are of different sources or mutants")]
    Incomparable,
    /// [`Progress::is_cancelled`](super::Progress::is_cancelled) said so.
    #[error("interrupted")]
    Cancelled,
    /// The pattern of a `#[mutants::exclude_re]` is malformed.
    #[error("{file}:{line}: `mutants::exclude_re` has a malformed pattern")]
    Pattern {
        /// The file.
        file: String,
        /// The first line of the code that it encloses.
        line: u32,
        /// What is wrong.
        source: regex::Error,
    },
    /// A file of settings or of results cannot be used.
    #[error("cannot use {}: {problem}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        problem: String,
    },
    /// The reports are not all the shards of one run.
    #[error("cannot merge the reports on `{package}`: {problem}")]
    Shards {
        /// The package that they are about.
        package: String,
        /// What is wrong.
        problem: String,
    },
    /// A model could not be trained, or could not rank.
    #[error(transparent)]
    Model(#[from] suitesmith_rank::Error),
}

impl Error {
    pub(crate) fn file(path: &Path, problem: impl ToString) -> Self {
        Self::File {
            path: path.to_owned(),
            problem: problem.to_string(),
        }
    }
}
