//! Systems without Landlock.

use std::io;
use std::path::Path;
use std::process::Command;

#[derive(Debug, Clone)]
pub(crate) enum Ruleset {}

impl Ruleset {
    pub fn denying_all(_: Option<&Path>) -> Option<Self> {
        None
    }

    pub fn writing_in(_: &[&Path]) -> Option<Self> {
        None
    }

    pub fn enter(&self) -> io::Result<()> {
        match *self {}
    }

    pub fn apply(&self, _: &mut Command) {
        match *self {}
    }
}
