use std::io;
use std::path::PathBuf;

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
    /// No call ran to its end, so nothing was checked.
    #[error(
        "no call finished: {out_of_fuel} ran out of fuel (see `Explorer::fuel`), and {rejected} \
         inputs were rejected by a range, a filter or an assumption"
    )]
    #[non_exhaustive]
    NoneFinished {
        /// The calls that were stopped.
        out_of_fuel: u64,
        /// The inputs that were refused.
        rejected: u64,
    },
    /// The budget was spent before the first call.
    #[error("the budget allows no call")]
    NoBudget,
    /// The type of the inputs allows no value, or making one panicked.
    #[error("cannot make an input: {0}")]
    Input(String),
    /// The file of saved failures is damaged, or cannot be read or written. It is left as it is.
    #[error("cannot use the saved failures in {}: {source}", path.display())]
    #[non_exhaustive]
    Regressions {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        source: io::Error,
    },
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
