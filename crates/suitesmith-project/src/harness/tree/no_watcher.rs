//! Systems on which the whole copy is compared after each run.

use std::path::PathBuf;

use super::news::News;

#[derive(Debug)]
pub(super) enum Watcher {}

impl Watcher {
    pub fn new<'a>(_: impl Iterator<Item = &'a PathBuf>, _: bool) -> Option<Self> {
        None
    }

    pub fn news(&mut self) -> Option<News> {
        match *self {}
    }
}
