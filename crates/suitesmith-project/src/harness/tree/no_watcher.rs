//! Systems on which the whole copy is compared after each run.

use std::collections::BTreeSet;
use std::path::PathBuf;

#[derive(Debug)]
pub(super) enum Watcher {}

impl Watcher {
    pub fn new<'a>(_: impl Iterator<Item = &'a PathBuf>) -> Option<Self> {
        None
    }

    pub fn changed(&mut self) -> Option<BTreeSet<PathBuf>> {
        match *self {}
    }
}
