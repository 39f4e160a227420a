//! How Cargo would run a test executable.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use super::config::Config;
use super::orders::GUEST_VARIABLE;
use crate::error::{Doing, Error};

/// The variables by which a program finds shared libraries.
const LIBRARY_PATHS: &[&str] = &["LD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH"];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Launch {
    pub executable: PathBuf,
    pub directory: PathBuf,
    /// What Cargo adds to our own environment.
    pub variables: Vec<(String, String)>,
    /// The user's target runner, with its arguments.
    pub runner: Vec<OsString>,
}

impl Launch {
    /// Reads the records that the shim left in a folder.
    pub(super) fn read_all(folder: &Path, config: &Config) -> Result<Vec<Self>, Error> {
        let read = |entry: std::io::Result<fs::DirEntry>| {
            let record = fs::read_to_string(entry?.path())?;
            Ok(Self::parse(&record, config))
        };
        let launches = fs::read_dir(folder).and_then(|entries| entries.map(read).collect());
        launches.doing("read", folder)
    }

    fn parse(record: &str, config: &Config) -> Self {
        let mut fields = record.split('\0');
        let directory = fields.next().unwrap_or_default().into();
        let executable = fields.next().unwrap_or_default().into();
        // These served the build alone.
        let spent = [&config.runner_variable(), GUEST_VARIABLE, "RUSTC_BOOTSTRAP"];
        let is_inherited = |name: &str, value: &str| {
            !is_set_for_each_crate(name)
                && env::var_os(name).is_some_and(|it| it.to_string_lossy() == value)
        };
        let variables = fields
            .filter_map(|field| field.split_once('='))
            .filter(|(name, value)| !spent.contains(name) && !is_inherited(name, value));
        Self {
            executable,
            directory,
            variables: variables
                .map(|(name, it)| (name.into(), it.into()))
                .collect(),
            runner: config.runner.clone(),
        }
    }

    pub fn command(&self) -> Command {
        let mut words = self.runner.iter().map(Path::new).chain([&*self.executable]);
        let mut command = Command::new(words.next().unwrap_or(&self.executable));
        command.args(words).current_dir(&self.directory);
        command.envs(self.variables.iter().map(|(name, it)| (name, it)));
        command.stdin(Stdio::null());
        command
    }

    /// The variables that lead to shared libraries.
    pub fn library_path(&self) -> impl Iterator<Item = (String, String)> {
        let variables = self.variables.iter().cloned();
        variables.filter(|(name, _)| LIBRARY_PATHS.contains(&name.as_str()))
    }

    /// The same for a copy of the executable and of the files beside it.
    pub fn copied_to(mut self, folder: &Path) -> Result<Self, Error> {
        let from = self.executable.parent().unwrap_or(folder);
        for entry in fs::read_dir(from).doing("read", from)?.flatten() {
            fs::copy(entry.path(), folder.join(entry.file_name())).doing("write in", folder)?;
        }
        self.executable = folder.join(self.executable.file_name().unwrap_or_default());
        self.prefer_libraries_in(folder);
        Ok(self)
    }

    /// Has shared libraries looked for in this folder first.
    pub(super) fn prefer_libraries_in(&mut self, folder: &Path) {
        for (name, value) in &mut self.variables {
            if LIBRARY_PATHS.contains(&name.as_str()) {
                *value = format!("{}:{value}", folder.display());
            }
        }
    }
}

/// Whether Cargo sets the variable anew for each crate. We inherit such ones under `cargo test`.
pub(super) fn is_set_for_each_crate(name: &str) -> bool {
    let prefixes = [
        "CARGO_PKG_",
        "CARGO_MANIFEST_",
        "CARGO_BIN_",
        "CARGO_CRATE_",
        "CARGO_PRIMARY_",
    ];
    prefixes.iter().any(|prefix| name.starts_with(prefix))
        || ["OUT_DIR", "CARGO_TARGET_TMPDIR"].contains(&name)
}
