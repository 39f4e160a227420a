//! Systems on which we cannot confine a process.

use std::process::{Command, ExitStatus};

#[derive(Debug, Clone)]
pub(crate) enum Confinement {}

impl Confinement {
    pub fn new() -> Option<Self> {
        None
    }

    pub fn has_ended(_: ExitStatus) -> bool {
        false
    }

    pub fn apply(&self, _: &mut Command) {
        match *self {}
    }
}
