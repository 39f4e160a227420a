//! A crate of ours that uses the library or a binary, though the manifest does not name it.
//!
//! Cargo is asked for that crate's unit tests, and the shim compiles the guest in their place. So
//! it gets Cargo's own target, linker, flags and environment.

use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::Target;
use serde::{Deserialize, Serialize};

use super::orders::{Key, Orders};
use super::{Builder, Code, Diagnostic, Flavour, Launch, Output, Overlay, Swap, is_library};
use crate::error::{Doing, Error};

/// The name by which a guest knows a binary.
pub(crate) const BINARY: &str = "__binary";

#[derive(Debug, Clone, Copy)]
pub(crate) struct Guest<'a> {
    /// What errors call it.
    pub what: &'static str,
    /// Its root file. The executable gets the same path, without the extension.
    pub root: &'a Path,
    pub kind: GuestKind,
    /// If there is one, the guest is the crate itself as this shows it, and `root` need not exist.
    pub overlay: Option<&'a Overlay>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum GuestKind {
    /// A program, in the 2021 edition.
    Program,
    /// An integration test, in the package's edition.
    Tests,
    /// The same, and checked by Clippy if that is installed.
    LintedTests,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Compiled {
    /// The guest's errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// How to run it, unless it has errors.
    pub launch: Option<Launch>,
}

impl Builder {
    /// Compiles a guest against the library, which is untouched if there is no `swap`.
    pub fn guest(&self, guest: Guest<'_>, swap: Option<&Swap>) -> Result<Compiled, Error> {
        let folder = guest.root.parent().unwrap_or(guest.root);
        let name = guest.root.file_stem().unwrap_or_default();
        let mut orders = Orders::default();
        orders.add(Key::Guest, guest.root.display());
        orders.add(Key::GuestFlag, format!("--crate-name={}", name.display()));
        orders.add(Key::GuestFlag, format!("--out-dir={}", folder.display()));
        match guest.overlay {
            Some(overlay) => overlay.host_guest(&mut orders),
            None => orders.add_all(Key::GuestFlag, self.library_flags(swap, folder)?),
        }
        let flags: &[&str] = match (guest.kind, swap) {
            (GuestKind::Program, _) => &["--edition=2021"],
            (_, Some(_)) => &["--test"],
            (_, None) => &[
                "--test",
                "--cap-lints=warn",
                "-Copt-level=0",
                "-Cdebug-assertions=on",
            ],
        };
        orders.add_all(Key::GuestFlag, flags);
        orders.add_all(
            Key::GuestTool,
            (guest.kind == GuestKind::LintedTests).then_some("clippy-driver"),
        );

        let mut output = self.run("test", &[self.host_flag()], swap, orders)?;
        if !output.is_success && !output.blames_source() {
            return Err(failure(guest.what, &output));
        }
        let launch = output.launches.pop().map(|mut launch| {
            launch.executable = folder.join(name);
            launch.prefer_libraries_in(folder);
            // Confinement lets no runner start another program.
            if guest.kind == GuestKind::Program || swap.is_none() {
                launch.runner.clear();
            }
            launch
        });
        Ok(Compiled {
            diagnostics: output.diagnostics,
            launch,
        })
    }

    /// Compiles the swapped binary as a library, which a guest can then link.
    pub(super) fn binary_as_library(&self, swap: &Swap) -> Result<Output, Error> {
        let folder = self.folder_of(swap.flavour);
        let mut orders = Orders::default();
        orders.add(Key::Guest, folder.display());
        swap.overlay.host_guest(&mut orders);
        orders.add(
            Key::GuestFlag,
            format!("--crate-name={}", self.host_name()?),
        );
        orders.add(Key::GuestFlag, format!("--out-dir={}", folder.display()));
        orders.add(Key::GuestFlag, "--crate-type=rlib");
        self.run("test", &[&self.host_flag(), "--no-run"], Some(swap), orders)
    }

    /// The folder for one flavour's own files.
    pub fn folder_of(&self, flavour: Flavour) -> PathBuf {
        let mut folder = flavour.folder(&self.package);
        folder.extend(&self.binary);
        folder
    }

    /// The crate that guests use.
    pub fn host(&self) -> Result<&Target, Error> {
        let Some(name) = &self.binary else {
            return self.package.library();
        };
        let mut targets = self.package.metadata.targets.iter();
        let binary = targets.find(|it| it.is_bin() && it.name == *name);
        binary.ok_or_else(|| Error::NoBinary(name.clone()))
    }

    pub(super) fn host_name(&self) -> Result<String, Error> {
        Ok(self.host()?.name.replace('-', "_"))
    }

    pub(super) fn host_flag(&self) -> String {
        let binary = self.binary.as_ref();
        binary.map_or("--lib".to_owned(), |it| format!("--bin={it}"))
    }

    /// Builds the library, and gives the flags that link it. A shared one is copied to `folder`,
    /// since the next build replaces it.
    pub(super) fn library_flags(
        &self,
        swap: Option<&Swap>,
        folder: &Path,
    ) -> Result<Vec<String>, Error> {
        let name = self.host_name()?;
        if let (Some(_), Some(swap)) = (&self.binary, swap) {
            let built = self.folder_of(swap.flavour).join(format!("lib{name}.rlib"));
            return Ok(vec![format!("--extern={BINARY}={}", built.display())]);
        }
        let output = self
            .code(Code::Library, swap)?
            .or_build_error(&self.package)?;
        let libraries = output.artifacts.iter().filter(|it| is_library(&it.target));
        let files = Vec::from_iter(libraries.flat_map(|it| &it.filenames));
        let ending =
            |suffix: &'static str| files.iter().filter(move |it| it.as_str().ends_with(suffix));
        let mut linked = Vec::from_iter(ending(".rlib"));
        if linked.is_empty() {
            linked.extend(ending(DLL_SUFFIX));
            for file in &linked {
                let copy = folder.join(file.file_name().unwrap_or_default());
                fs::copy(file, &copy).doing("write", &copy)?;
            }
        }
        linked.extend(ending(".rmeta"));
        Ok(linked
            .iter()
            .map(|it| format!("--extern={name}={it}"))
            .collect())
    }
}

pub(super) fn failure(what: &'static str, output: &Output) -> Error {
    Error::Compile {
        what,
        output: output.complaint(),
    }
}
