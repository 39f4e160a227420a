use std::io;
use suitesmith_fitness::CriterionKind;

/// Why a search in this process has no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The closure runs none of the probed code.
    #[error(
        "no probe ran: the closure must call the item that `PROBES` is from, on its own thread"
    )]
    NotReached,
    /// The criterion needs mutants, or the calls of a written test.
    #[error("the criterion `{0}` needs `cargo suitesmith generate`, and cannot run in process")]
    Criterion(CriterionKind),
    /// The attribute is from another release than this library.
    #[error("cannot read the probes, as `suitesmith-macros` is of another release: {0}")]
    Version(String),
    /// The search's thread did not start.
    #[error("cannot start a thread to search on")]
    Thread(#[source] io::Error),
    /// A setting of the search is out of range.
    #[error(transparent)]
    Search(#[from] suitesmith_search::Error),
}
