//! The shim and the runtime, which are compiled on the user's machine by the user's compiler.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use suitesmith_runtime::{INLINE_CFG, NO_WORKER_CFG, SOURCES, STANDALONE_CFGS};

use super::orders::{RUNNER, RUNTIME, RUSTDOC};
use super::spare::STAND_IN;
use super::{Package, Survey};
use crate::error::{Doing, Error};
use crate::files::{digest, lock, write_atomically};
use crate::process::tie;

const SHIM: &[(&str, &str)] = &[
    ("main.rs", include_str!("shim/main.rs")),
    ("call.rs", include_str!("shim/call.rs")),
    ("describe.rs", include_str!("shim/describe.rs")),
    ("orders.rs", include_str!("shim/orders.rs")),
    ("unit.rs", include_str!("shim/unit.rs")),
    ("stand_in.rs", STAND_IN),
];

/// A folder with the shim under each of its names.
#[derive(Debug, Clone)]
pub(super) struct Shim(pub PathBuf);

impl Shim {
    pub fn compile(package: &Package, rustc: &Path) -> Result<Self, Error> {
        let folder = build_once(package, "shim", "", SHIM, |folder| {
            let built = folder.join(RUNNER);
            let mut command = compiler(package, rustc, &folder.join("src/main.rs"));
            run(command.arg("-o").arg(&built), "the wrapper for rustc")?;
            for name in [RUSTDOC, "suitesmith-rustc"] {
                fs::copy(&built, folder.join(name)).doing("write in", folder)?;
            }
            Ok(())
        });
        folder.map(Self)
    }

    pub fn rustc(&self) -> PathBuf {
        self.0.join("suitesmith-rustc")
    }

    pub fn rustdoc(&self) -> PathBuf {
        self.0.join(RUSTDOC)
    }

    pub fn stand_in(&self) -> PathBuf {
        self.0.join("src/stand_in.rs")
    }
}

/// The rlib of the runtime, for the compiler and the target that the survey saw.
pub(super) fn runtime(
    package: &Package,
    survey: &Survey,
    has_worker: bool,
) -> Result<PathBuf, Error> {
    const WHAT: &str = "the runtime";
    let mut question = Command::new(&survey.rustc);
    question.current_dir(package.root()).arg("-vV");
    let version = question.output().doing("run", &survey.rustc)?.stdout;
    let key = format!(
        "{} {:?} {has_worker}",
        version.escape_ascii(),
        survey.target
    );
    let folder = build_once(package, "runtime", &key, SOURCES, |folder| {
        let stable = || {
            let mut command = compiler(package, &survey.rustc, &folder.join("src/lib.rs"));
            command.args([
                "--crate-type=rlib",
                "-Copt-level=3",
                // One unit takes two thirds of the CPU time of many.
                "-Ccodegen-units=1",
                "--crate-name",
                RUNTIME,
            ]);
            command.args(survey.target.iter().flat_map(|it| ["--target", it]));
            let cfg = if has_worker {
                INLINE_CFG
            } else {
                NO_WORKER_CFG
            };
            command.args(["--cfg", cfg]);
            command.arg("--out-dir").arg(folder);
            command
        };
        let mut unstable = stable();
        unstable.args(STANDALONE_CFGS.iter().flat_map(|cfg| ["--cfg", cfg]));
        unstable.env("RUSTC_BOOTSTRAP", RUNTIME);
        run(&mut unstable, WHAT).or_else(|_| run(&mut stable(), WHAT))
    })?;
    Ok(folder.join(format!("lib{RUNTIME}.rlib")))
}

/// Writes the sources to a folder and has `build` work there, unless an earlier run has done so.
fn build_once(
    package: &Package,
    name: &str,
    key: &str,
    sources: &[(&str, &str)],
    build: impl FnOnce(&Path) -> Result<(), Error>,
) -> Result<PathBuf, Error> {
    let key = digest(sources.iter().map(|(_, text)| *text).chain([key]));
    let tools = package.workspace_directory().join(".tools");
    let folder = tools.join(format!("{name}-{}", &key[..12]));
    let _lock = lock(&folder)?;
    let done = folder.join("done");
    if !done.exists() {
        for (path, text) in sources {
            write_atomically(&folder.join("src").join(path), text)?;
        }
        build(&folder)?;
        write_atomically(&done, "")?;
    }
    Ok(folder)
}

fn compiler(package: &Package, rustc: &Path, root: &Path) -> Command {
    let mut command = Command::new(rustc);
    tie(&mut command);
    // Rustup chooses the toolchain by the folder.
    command.current_dir(package.root()).stdin(Stdio::null());
    command
        .args(["--edition=2024", "--cap-lints=allow"])
        .arg(root);
    command
}

fn run(command: &mut Command, what: &'static str) -> Result<(), Error> {
    let output = command.output().doing("run", command.get_program())?;
    if output.status.success() {
        return Ok(());
    }
    let output = String::from_utf8_lossy(&output.stderr).into_owned();
    Err(Error::Compile { what, output })
}
