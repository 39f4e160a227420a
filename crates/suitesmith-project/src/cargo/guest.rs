//! A crate of ours that uses the library, though the manifest does not name it.
//!
//! Cargo is asked for the library's unit tests, and the shim compiles the guest in their place. So
//! it gets Cargo's own target, linker, flags and environment.

use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::orders::{Key, Orders, PRIVATE_ITEMS};
use super::{Builder, Code, Diagnostic, Launch, Output, Swap, is_library};
use crate::error::{Doing, Error};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Guest<'a> {
    /// What errors call it.
    pub what: &'static str,
    /// Its root file. The executable gets the same path, without the extension.
    pub root: &'a Path,
    pub kind: GuestKind,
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
        orders.add_all(Key::GuestFlag, self.library_flags(swap, folder)?);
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

        let mut output = self.run("test", &["--lib"], swap, orders)?;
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

    /// Has rustdoc describe the untouched library as JSON in `folder`, and gives the file.
    pub fn describe(&self, folder: &Path, with_private: bool) -> Result<PathBuf, Error> {
        let library = self.package.library()?;
        let name = library.name.replace('-', "_");
        let root = &library.src_path;
        let mut orders = Orders::default();
        // Places in the description are then named as rustc names them.
        orders.add(
            Key::Guest,
            root.strip_prefix(&self.package.workspace_root)
                .unwrap_or(root),
        );
        orders.add(Key::GuestTool, "rustdoc");
        orders.add_all(Key::GuestFlag, with_private.then_some(PRIVATE_ITEMS));
        orders.add(Key::GuestFlag, format!("--crate-name={name}"));
        orders.add(Key::GuestFlag, format!("--out-dir={}", folder.display()));
        let output = self.run("test", &["--lib", "--no-run"], None, orders)?;
        if !output.is_success {
            return Err(failure("the library's documentation", &output));
        }
        Ok(folder.join(name).with_extension("json"))
    }

    /// Builds the library, and gives the flags that link it. A shared one is copied to `folder`,
    /// since the next build replaces it.
    fn library_flags(&self, swap: Option<&Swap>, folder: &Path) -> Result<Vec<String>, Error> {
        let name = self.package.library()?.name.replace('-', "_");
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

fn failure(what: &'static str, output: &Output) -> Error {
    Error::Compile {
        what,
        output: output.complaint(),
    }
}
