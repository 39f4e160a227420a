//! A call of rustc, taken apart so that it can be repeated with changes.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::error::{Doing, Error};
use crate::files::stamp;
use crate::process::tie;

/// The flags that take a value, from `rustc --help -v`.
const VALUED: &[&str] = &[
    "-A",
    "-C",
    "-D",
    "-F",
    "-L",
    "-W",
    "-Z",
    "-l",
    "-o",
    "--allow",
    "--cap-lints",
    "--cfg",
    "--check-cfg",
    "--codegen",
    "--color",
    "--crate-name",
    "--crate-type",
    "--deny",
    "--diagnostic-width",
    "--edition",
    "--emit",
    "--error-format",
    "--extern",
    "--forbid",
    "--force-warn",
    "--json",
    "--out-dir",
    "--remap-path-prefix",
    "--remap-path-scope",
    "--sysroot",
    "--target",
    "--warn",
];

#[derive(Debug, Clone)]
pub(crate) struct Invocation {
    pub program: PathBuf,
    pub directory: PathBuf,
    /// What Cargo added to the environment.
    pub variables: Vec<(String, String)>,
    /// The crate's root file, which may be relative to `directory`.
    pub root: PathBuf,
    flags: Vec<(String, Option<String>)>,
    /// Changes whenever Cargo finds that the crate needs building again.
    pub(super) stamp: String,
}

impl Invocation {
    /// Reads what the wrapper wrote.
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        let text = fs::read_to_string(path).doing("read", path)?;
        Ok(Self {
            stamp: stamp(path),
            ..Self::parse(text.split('\0'))
        })
    }

    fn parse<'a>(mut fields: impl Iterator<Item = &'a str>) -> Self {
        let directory = fields.next().unwrap_or_default().into();
        let variables = fields.by_ref().map_while(|field| field.split_once('='));
        // The job server and the wrapper were for Cargo's build alone.
        let spent = [
            "CARGO_MAKEFLAGS",
            "CARGO_BUILD_RUSTC_WRAPPER",
            "RUSTC_WORKSPACE_WRAPPER",
        ];
        let variables =
            variables.filter(|(name, _)| !spent.contains(name) && !name.starts_with("SUITESMITH_"));
        let variables = variables
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .collect();
        let program = fields.next().unwrap_or_default().into();
        let (mut root, mut flags) = (PathBuf::new(), Vec::new());
        while let Some(field) = fields.next() {
            let joined = match field.starts_with("--") {
                true => field.split_once('='),
                false => field.split_at_checked(2),
            };
            let (flag, value) = match joined {
                _ if VALUED.contains(&field) => (field, fields.next()),
                Some((flag, value)) if VALUED.contains(&flag) => (flag, Some(value)),
                _ if field.starts_with('-') => (field, None),
                _ => {
                    root = field.into();
                    continue;
                }
            };
            let flag = if flag == "--codegen" { "-C" } else { flag };
            flags.push((flag.to_owned(), value.map(str::to_owned)));
        }
        Self {
            program,
            directory,
            variables,
            root,
            flags,
            stamp: String::new(),
        }
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|(own, _)| own == flag)
    }

    pub fn values(&self, flag: &str) -> impl Iterator<Item = &str> {
        self.flags
            .iter()
            .filter(move |(own, _)| own == flag)
            .filter_map(|(_, value)| value.as_deref())
    }

    pub fn crate_name(&self) -> &str {
        self.values("--crate-name").last().unwrap_or_default()
    }

    pub fn edition(&self) -> u16 {
        self.values("--edition")
            .last()
            .and_then(|year| year.parse().ok())
            .unwrap_or(2015)
    }

    fn out_file(&self, prefix: &str, suffix: &str) -> PathBuf {
        let extra = self
            .values("-C")
            .filter_map(|it| it.strip_prefix("extra-filename="))
            .last();
        let folder = Path::new(self.values("--out-dir").last().unwrap_or_default());
        folder.join(format!(
            "{prefix}{}{}{suffix}",
            self.crate_name(),
            extra.unwrap_or_default()
        ))
    }

    /// The executable or rlib that it makes.
    pub fn output(&self) -> PathBuf {
        match self.values("--crate-type").any(|kind| kind != "bin") && !self.has("--test") {
            true => self.out_file("lib", ".rlib"),
            false => self.out_file("", EXE_SUFFIX),
        }
    }

    /// Every file that went into Cargo's build, as rustc named it, the root first.
    pub fn inputs(&self) -> Result<Vec<PathBuf>, Error> {
        let path = self.out_file("", ".d");
        let rules = fs::read_to_string(&path).doing("read", &path)?;
        // Each input has an empty rule of its own.
        let files = rules
            .lines()
            .filter(|line| !line.starts_with('#'))
            .filter_map(|line| line.strip_suffix(':'));
        let others = files
            .map(|file| PathBuf::from(file.replace("\\ ", " ")))
            .filter(|file| *file != self.root);
        Ok([self.root.clone()].into_iter().chain(others).collect())
    }

    /// Adds a flag that takes a value.
    #[must_use]
    pub fn with(mut self, flag: &str, value: impl AsRef<OsStr>) -> Self {
        self.flags.push((
            flag.to_owned(),
            Some(value.as_ref().to_string_lossy().into_owned()),
        ));
        self
    }

    /// Adds a flag that takes none.
    #[must_use]
    pub fn with_switch(mut self, flag: &str) -> Self {
        self.flags.push((flag.to_owned(), None));
        self
    }

    /// Links `name` to this rlib, in place of any other.
    #[must_use]
    pub fn with_extern(self, name: &str, rlib: &Path) -> Self {
        let folder = rlib.parent().unwrap_or(rlib).display();
        self.retain(|flag, value| flag != "--extern" || value.split('=').next() != Some(name))
            .with("--extern", format!("{name}={}", rlib.display()))
            .with("-L", format!("dependency={folder}"))
    }

    /// Keeps the flags for which `keep(flag, value)` holds.
    #[must_use]
    pub fn retain(mut self, keep: impl Fn(&str, &str) -> bool) -> Self {
        self.flags
            .retain(|(flag, value)| keep(flag, value.as_deref().unwrap_or_default()));
        self
    }

    /// The same crate, built into `folder` for our own use. A library becomes an rlib.
    #[must_use]
    pub fn redirected(&self, folder: &Path) -> Self {
        let is_library = self.values("--crate-type").any(|kind| kind != "bin");
        let ours = [
            "--out-dir",
            "--emit",
            "--json",
            "--error-format",
            "--diagnostic-width",
            "--remap-path-prefix",
        ];
        let mut call = self.clone().retain(|flag, value| match flag {
            "-C" => ![
                "incremental",
                "strip",
                "prefer-dynamic",
                "instrument-coverage",
            ]
            .iter()
            .any(|it| value.starts_with(it)),
            _ => !(ours.contains(&flag) || flag == "--crate-type" && is_library),
        });
        // Cargo starts a library from its dependencies' metadata, but linking needs their code.
        for (_, value) in call.flags.iter_mut().filter(|(flag, _)| flag == "--extern") {
            if let Some(stem) = value.as_deref().and_then(|it| it.strip_suffix(".rmeta")) {
                *value = Some(format!("{stem}.rlib"));
            }
        }
        let call = call
            .with("--out-dir", folder)
            .with("--error-format", "json");
        if is_library {
            call.with("--crate-type", "rlib")
        } else {
            call
        }
    }

    /// A binary of ours, which sees the same target, linker, lints and dependencies.
    #[must_use]
    pub fn sibling(&self, name: &str, edition: u16, root: &Path, folder: &Path) -> Self {
        let own = ["--crate-name", "--crate-type", "--edition", "--test", "-l"];
        let is_own = |flag: &str, value: &str| {
            own.contains(&flag)
                || flag == "-C"
                    && (value.starts_with("metadata=") || value.starts_with("extra-filename="))
        };
        let call = self
            .redirected(folder)
            .retain(|flag, value| !is_own(flag, value));
        Self {
            root: root.to_owned(),
            ..call
        }
        .with("--crate-name", name)
        .with("--edition", edition.to_string())
    }

    /// A crate of ours that shares only the compiler and the target, and so outlasts changes to
    /// the package.
    #[must_use]
    pub fn toolchain(&self, name: &str, root: &Path, folder: &Path) -> Self {
        let mut call = self
            .clone()
            .retain(|flag, _| matches!(flag, "--target" | "--sysroot"));
        call.variables
            .retain(|(name, _)| name.starts_with("RUSTUP_"));
        call.stamp.clear();
        call.sibling(name, 2024, root, folder)
    }

    /// The same call of another tool of the toolchain, such as rustdoc.
    #[must_use]
    pub fn by(mut self, tool: &str) -> Self {
        self.program.set_file_name(format!("{tool}{EXE_SUFFIX}"));
        self
    }

    /// The variables by which Cargo lets a program find shared libraries.
    pub fn library_path(&self) -> Vec<(String, String)> {
        let value = |name: &str| {
            let own = self.variables.iter().find(|(own, _)| own == name);
            own.map(|(_, value)| value.clone())
                .or_else(|| std::env::var(name).ok())
        };
        let names = ["LD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH"].into_iter();
        names
            .filter_map(|name| Some((name.to_owned(), value(name)?)))
            .collect()
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        tie(&mut command);
        command.current_dir(&self.directory).stdin(Stdio::null());
        command
            .envs(self.variables.iter().map(|(name, value)| (name, value)))
            .arg(&self.root);
        for (flag, value) in &self.flags {
            command.arg(flag).args(value);
        }
        command
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_are_read_however_they_are_joined() {
        let call = "/ws|A=b=c|CARGO_MAKEFLAGS=-j||rustc|--crate-name|x|--edition=2021|src/lib.rs|\
                    --crate-type|lib|-Cextra-filename=-1f|--out-dir|/o|--extern|y=/o/liby.rmeta|-g";
        let call = Invocation::parse(call.split('|'));
        assert_eq!(call.variables, [("A".to_owned(), "b=c".to_owned())]);
        assert_eq!(
            (call.edition(), call.root.as_path()),
            (2021, Path::new("src/lib.rs"))
        );
        assert_eq!(call.output(), Path::new("/o/libx-1f.rlib"));
        let again = call.redirected(Path::new("/p"));
        assert_eq!(
            again.values("--extern").collect::<Vec<_>>(),
            ["y=/o/liby.rlib"]
        );
        assert_eq!(again.output(), Path::new("/p/libx-1f.rlib"));
    }
}
