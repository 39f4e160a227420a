use std::path::PathBuf;

use super::Unit;

/// What Cargo's build of the untouched code shows.
#[derive(Debug, Clone)]
pub(crate) struct Survey {
    /// The library first, if there is one.
    pub units: Vec<Unit>,
    pub edition: u16,
    /// What `rustc --print cfg` says.
    pub cfg: String,
    /// The package's features that are on.
    pub features: Vec<String>,
    pub rustc: PathBuf,
    pub target: Option<String>,
    /// Changes whenever Cargo has had to compile the code again.
    pub stamp: String,
}
