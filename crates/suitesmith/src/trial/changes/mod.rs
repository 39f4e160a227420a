//! The lines that a unified diff changes.

mod parse;
mod resolve;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

/// What a diff says of the files as they are now.
#[derive(Debug, Clone, Default)]
pub struct Changes(Vec<ChangedFile>);

#[derive(Debug, Clone, Default)]
struct ChangedFile {
    path: String,
    /// Lines that were added, and those on each side of a removal that nothing replaces.
    touched: BTreeSet<u32>,
    /// The number and text of each line that the diff shows.
    shown: Vec<(u32, String)>,
    /// Whether the diff says that it differs, and not how.
    is_opaque: bool,
}

/// A diff that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DiffError {
    /// It is not a unified diff.
    #[error("not a unified diff, such as `git diff --no-color` prints: {0}")]
    Malformed(String),
    /// It was made from another version of a file.
    #[error("the diff does not match {file}:{line}; it must end at the sources as they are now")]
    Stale {
        /// The file.
        file: String,
        /// The first line that differs.
        line: u32,
    },
    /// It changes a Rust file that is not there.
    #[error("the diff changes {0}, which is not in this tree")]
    Missing(String),
    /// It says that source has changed, and does not show how.
    #[error("the diff names {0} without its lines; try `diff -N`, `--text` or `--submodule=diff`")]
    Opaque(String),
}

fn plain(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}
