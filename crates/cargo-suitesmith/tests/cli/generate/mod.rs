//! `generate`, on the sample crate and on fixtures. Cargo and Clippy judge what it writes.

mod narrow;
mod projects;
mod sample;
#[cfg(target_os = "linux")]
mod unruly;
mod zoo;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Ran, copy, suitesmith};

/// A copy of a folder of this repository.
struct Project(PathBuf);

impl Project {
    fn new(name: &str, original: &str) -> Self {
        Self(copy(original, &format!("generate ü/{name}")))
    }

    fn command(&self, arguments: &str) -> Command {
        suitesmith(&self.0, &format!("generate {arguments}"))
    }

    fn generate(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    #[track_caller]
    fn assert_cargo_passes(&self, arguments: &str) {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .env("CARGO_TARGET_DIR", self.0.join("target"));
        let ran = Ran::of(&mut cargo);
        assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
    }

    fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.0.join(path)).unwrap()
    }

    fn edit(&self, path: &str, change: impl FnOnce(String) -> String) {
        fs::write(self.0.join(path), change(self.read(path))).unwrap();
    }
}
