use std::collections::BTreeSet;
use std::path::PathBuf;

/// What a watcher has seen in the copy.
#[derive(Debug, Default)]
pub(super) struct News {
    /// The folders whose entries have changed.
    pub changed: BTreeSet<PathBuf>,
    /// The files and folders that were opened.
    pub opened: BTreeSet<PathBuf>,
}
