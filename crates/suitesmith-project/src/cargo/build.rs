//! The plain build, which tells how each target is compiled.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Message, Target};

use super::package::cargo;
use super::spare::STAND_IN;
use super::{Invocation, Package};
use crate::error::{Doing, Error};
use crate::files::{digest, write_atomically};

const WRAPPER: &str = include_str!("wrapper.rs");

/// One call of rustc for one of the package's targets.
#[derive(Debug, Clone)]
pub(crate) struct Unit {
    pub target: Target,
    pub invocation: Invocation,
}

impl Package {
    /// Runs, say, `cargo build --lib` or `cargo test --no-run` in a target directory of our own.
    /// Gives the package's own units but for its build script, by path and with tests last.
    pub(crate) fn build(&self, subcommand: &str, arguments: &[&str]) -> Result<Vec<Unit>, Error> {
        self.build_without(subcommand, arguments, &[])
    }

    /// The same, without the cost of dev-dependencies that no test names.
    pub(crate) fn build_sparingly(
        &self,
        subcommand: &str,
        arguments: &[&str],
    ) -> Result<Vec<Unit>, Error> {
        let spare = self.spare_dependencies();
        match self.build_without(subcommand, arguments, &spare) {
            // A macro may have named one.
            Err(Error::Build { .. }) if !spare.is_empty() => self.build(subcommand, arguments),
            result => result,
        }
    }

    fn build_without(
        &self,
        subcommand: &str,
        arguments: &[&str],
        spare: &[String],
    ) -> Result<Vec<Unit>, Error> {
        let shared = self
            .target_directory
            .join("suitesmith")
            .join(".cargo-build");
        let calls = shared.join("calls");
        fs::create_dir_all(&calls).doing("create", &calls)?;
        let mut command = self.cargo(subcommand, &shared);
        command.arg("--message-format=json").args(arguments);
        let (stale, inherited): (Vec<OsString>, Vec<OsString>) = env::vars_os()
            .map(|(name, _)| name)
            .partition(|name| is_set_for_rustc(&name.to_string_lossy()));
        for name in stale {
            command.env_remove(name);
        }
        let wrapper = self.wrapper(&shared)?;
        if !spare.is_empty() {
            let stand_in = shared.join("stand_in.rs");
            if !stand_in.exists() {
                write_atomically(&stand_in, STAND_IN)?;
            }
            // This gives way to the user's own `RUSTC_WRAPPER`.
            command.env("CARGO_BUILD_RUSTC_WRAPPER", &wrapper);
            command.env("SUITESMITH_SPARE", spare.join(" "));
            command.env("SUITESMITH_STAND_IN", stand_in);
        }
        command.env("RUSTC_WORKSPACE_WRAPPER", wrapper);
        command.env("SUITESMITH_CALLS", &calls);
        command.env("SUITESMITH_INHERITED", inherited.join("=".as_ref()));
        let output = command.output().doing("run", "cargo")?;

        let (mut units, mut errors) = (Vec::new(), String::new());
        for message in Message::parse_stream(&output.stdout[..]).flatten() {
            let Message::CompilerMessage(it) = message else {
                continue;
            };
            if it.message.level == DiagnosticLevel::Error {
                errors += it.message.rendered.as_deref().unwrap_or_default();
            } else if let Some(file) = it.message.message.strip_prefix("suitesmith-call ")
                && it.package_id == self.metadata.id
                && !it.target.is_custom_build()
            {
                units.push(Unit {
                    invocation: self.invocation(&calls.join(file))?,
                    target: it.target,
                });
            }
        }
        if !output.status.success() {
            let output = errors + String::from_utf8_lossy(&output.stderr).trim_end();
            return Err(Error::Build {
                package: self.name().to_owned(),
                output,
            });
        }
        units.sort_by_key(|unit| (unit.invocation.has("--test"), unit.target.src_path.clone()));
        Ok(units)
    }

    /// A call that the wrapper noted. It saw its directory with links resolved, and Cargo did not.
    fn invocation(&self, file: &Path) -> Result<Invocation, Error> {
        let mut call = Invocation::read(file)?;
        let is_same = |it: &&Path| it.canonicalize().is_ok_and(|real| real == call.directory);
        if let Some(named) = [&self.workspace_root, self.root()]
            .into_iter()
            .find(is_same)
        {
            call.directory = named.to_owned();
        }
        Ok(call)
    }

    /// Builds the library as it is, and gives the call that did so.
    pub(crate) fn build_library(&self) -> Result<Invocation, Error> {
        let root = &self.library()?.src_path;
        let mut units = self.build("build", &["--lib"])?.into_iter();
        let library = units.find(|unit| unit.target.src_path == *root);
        library
            .map(|unit| unit.invocation)
            .ok_or_else(|| Error::NoLibrary(self.name().to_owned()))
    }

    /// `cargo SUBCOMMAND` for this package, with the user's flags, building in `target`.
    pub(crate) fn cargo(&self, subcommand: &str, target: &Path) -> Command {
        let selection = &self.selection;
        let mut command = cargo(selection, subcommand);
        command.current_dir(self.root()).arg("--quiet");
        command
            .arg("--manifest-path")
            .arg(&self.metadata.manifest_path);
        command
            .args(["--package", &self.metadata.id.repr])
            .arg("--target-dir")
            .arg(target);
        command.args(selection.feature_flags());
        command.args(selection.jobs.map(|jobs| format!("--jobs={}", jobs.max(1))));
        for setting in [
            "panic='unwind'",
            "debug=false",
            "incremental=false",
            "lto=false",
        ] {
            command.arg(format!("--config=profile.dev.{setting}"));
        }
        command
    }

    fn wrapper(&self, folder: &Path) -> Result<PathBuf, Error> {
        let name = format!(
            "wrapper-{}{}",
            &digest([WRAPPER])[..8],
            env::consts::EXE_SUFFIX
        );
        let wrapper = folder.join(name);
        if wrapper.exists() {
            return Ok(wrapper);
        }
        let scratch = tempfile::tempdir_in(folder).doing("write in", folder)?;
        let (source, built) = (
            scratch.path().join("wrapper.rs"),
            scratch.path().join("built"),
        );
        write_atomically(&source, WRAPPER)?;
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
        rustc
            .current_dir(self.root())
            .args(["--edition=2024", "-o"])
            .args([&built, &source]);
        let output = rustc.output().doing("run", "rustc")?;
        if !output.status.success() {
            let output = String::from_utf8_lossy(&output.stderr).into_owned();
            return Err(Error::Compile {
                what: "the wrapper for rustc",
                output,
            });
        }
        fs::rename(&built, &wrapper).doing("write", &wrapper)?;
        Ok(wrapper)
    }
}

/// Whether Cargo sets the variable for each crate. We inherit such ones under `cargo test`.
fn is_set_for_rustc(name: &str) -> bool {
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
