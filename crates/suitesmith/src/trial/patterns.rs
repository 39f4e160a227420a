//! The patterns by which users choose mutants.

use globset::{GlobBuilder, GlobSet};

/// A filter that cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FilterError {
    /// A glob is malformed.
    #[error(transparent)]
    Glob(#[from] globset::Error),
    /// A regular expression is malformed.
    #[error(transparent)]
    Regex(#[from] regex::Error),
    /// A shard is malformed.
    #[error("`{0}` is no shard: expected K/N, where K counts from 0 and is below N")]
    Shard(String),
}

pub(super) fn globs(patterns: &[impl AsRef<str>]) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSet::builder();
    for pattern in patterns {
        let pattern = pattern.as_ref().trim_end_matches('/');
        let anywhere = if pattern.contains('/') { "" } else { "**/" };
        let pattern = pattern.trim_start_matches("./");
        for inside in ["", "/**"] {
            let glob = format!("{anywhere}{pattern}{inside}");
            set.add(GlobBuilder::new(&glob).literal_separator(true).build()?);
        }
    }
    set.build()
}
