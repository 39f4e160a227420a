//! One test executable.

use std::fs;
use std::process::{Command, ExitStatus};

use super::{Exit, SourceFile};
use crate::cargo::{Launch, Unit};

/// Words that show that code may use files, sockets or other processes.
const IO_WORDS: &[&str] = &[
    "fs",
    "net",
    "Command",
    "temp_dir",
    "tempfile",
    "assert_cmd",
    "serial",
];
/// Probes make frames larger. This is four times the default.
const STACK: &str = "8388608";

#[derive(Debug, Clone)]
pub(super) struct Executable {
    pub launch: Launch,
    pub kind: Kind,
    /// How it was built, if that was from a target of the manifest's.
    pub unit: Option<Unit>,
    /// Whether its tests may meet each other outside their process and outside the copy.
    pub does_io: bool,
    /// The text of each file of its tests.
    pub texts: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Libtest,
    Doctest { should_panic: bool },
}

impl Executable {
    /// `texts` are the source of its tests, and `sources` that of the code under test.
    pub fn new<'a>(
        launch: Launch,
        kind: Kind,
        texts: Vec<String>,
        sources: impl IntoIterator<Item = &'a SourceFile>,
    ) -> Self {
        let is_named = texts.iter().any(|text| names_io(text))
            || sources.into_iter().any(|it| names_io(&it.text));
        Self {
            does_io: is_named || binds_sockets(&launch),
            launch,
            kind,
            unit: None,
            texts,
        }
    }

    pub fn command(&self) -> Command {
        let mut command = self.launch.command();
        command.env("RUST_BACKTRACE", "0");
        let mut variables = self.launch.variables.iter();
        let is_configured = variables.any(|(name, _)| name == "RUST_MIN_STACK");
        if !is_configured && std::env::var_os("RUST_MIN_STACK").is_none() {
            command.env("RUST_MIN_STACK", STACK);
        }
        command
    }

    pub fn exit(&self, status: ExitStatus) -> Exit {
        let should_panic = self.kind == Kind::Doctest { should_panic: true };
        match status.code() {
            _ if status.success() != should_panic => Exit::Passed,
            Some(_) => Exit::Failed,
            None => Exit::Crashed,
        }
    }
}

fn names_io(text: &str) -> bool {
    let code = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    let mut words = code.flat_map(|line| line.split(|it: char| !it.is_alphanumeric() && it != '_'));
    words.any(|word| IO_WORDS.contains(&word))
}

/// A dependency may open a port, which shows only in the names that the executable imports.
fn binds_sockets(launch: &Launch) -> bool {
    let name = regex::bytes::Regex::new(r"(?-u)\x00_?bind[\x00@]");
    let bytes = fs::read(&launch.executable).unwrap_or_default();
    name.is_ok_and(|name| name.is_match(&bytes))
}
