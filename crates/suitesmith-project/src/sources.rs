//! The files of a package's code, sorted into those that can be instrumented and those that cannot.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use regex::Regex;
use suitesmith_core::sites::{Omission, Unmeasured};
use suitesmith_instrument::SourceFile;

use crate::cargo::{Package, Survey, Unit};
use crate::error::{Doing, Error};
use crate::paths::{normalised, relative};

/// The name of a file that is compiled as code, whatever its extension.
static NAMED_AS_CODE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r##"(?:\binclude\s*!|\bpath\s*=)[^;\]]*?"(?:[^"]*/)?([^"/]+)"#*\s*,?\s*[)\]}]"##)
        .ok()
});

static VARIABLE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"\b(env|option_env)\s*!\s*\(\s*"(\w+)""#).ok());

#[derive(Debug, Default)]
pub(crate) struct Sources {
    /// The user's own text of each file.
    pub files: Vec<SourceFile>,
    /// The path by which rustc first reached each of them.
    pub paths: Vec<PathBuf>,
    /// Every other path that it read.
    pub others: Vec<PathBuf>,
    /// The names of the files that are roots of crates.
    pub roots: Vec<String>,
    /// The files that rustc compiles, and that we cannot swap.
    pub unmeasured: Vec<Unmeasured>,
    workspace: PathBuf,
    /// The position of each file, by each of its absolute paths.
    positions: BTreeMap<PathBuf, usize>,
}

impl Sources {
    pub fn read(package: &Package, survey: &Survey) -> Result<Self, Error> {
        let mut sources = Self {
            workspace: package.workspace_root.clone(),
            ..Self::default()
        };
        for unit in &survey.units {
            let named = named_as_code(&sources.workspace, unit);
            for (number, input) in unit.inputs.iter().enumerate() {
                let name = input.file_name().unwrap_or_default().to_string_lossy();
                if number == 0 || is_rust(input) || named.contains(&*name) {
                    sources.add(package, unit, input)?;
                } else {
                    sources.others.push(sources.workspace.join(input));
                }
            }
            let root = normalised(unit.target.src_path.as_std_path());
            sources.roots.push(relative(package.root(), &root));
        }
        for script in package
            .metadata
            .targets
            .iter()
            .filter(|it| it.is_custom_build())
        {
            let name = relative(package.root(), script.src_path.as_std_path());
            sources.leave_out(&name, Omission::BuildScript);
        }
        Ok(sources)
    }

    /// The position of a file that rustc, a panic or a backtrace names.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions
            .get(&normalised(&self.workspace.join(name)))
            .copied()
    }

    pub fn is_without_std(&self) -> bool {
        let mut lines = self.files.iter().take(1).flat_map(|it| it.text.lines());
        lines.any(|it| it.starts_with("#![") && it.contains("no_std"))
    }

    /// The variables of our own environment that the code reads through this macro, as it is compiled.
    pub fn variables_read_by(&self, name: &str) -> BTreeSet<String> {
        let texts = self.files.iter().map(|it| &it.text);
        let calls = texts.flat_map(|text| VARIABLE.iter().flat_map(|it| it.captures_iter(text)));
        let names = calls.filter(|it| it[1] == *name).map(|it| it[2].to_owned());
        names
            .filter(|it| !it.starts_with("CARGO") && env::var_os(it).is_some())
            .collect()
    }

    fn add(&mut self, package: &Package, unit: &Unit, input: &Path) -> Result<(), Error> {
        let path = self.workspace.join(input);
        let name = relative(package.root(), &normalised(&path));
        if path.starts_with(package.workspace_directory()) {
            // Its folder is named by a hash, which means nothing to the user.
            let inner = name.rsplit_once("/out/").map_or(&*name, |(_, it)| it);
            self.leave_out(&format!("$OUT_DIR/{inner}"), Omission::Generated);
            return Ok(());
        }
        if input.is_absolute() && unit.inputs[0].is_relative() {
            self.leave_out(&name, Omission::AbsolutePath);
            return Ok(());
        }
        let real = path.canonicalize().doing("read", &path)?;
        let position = match self.positions.get(&real) {
            Some(&position) => {
                self.others.push(path.clone());
                position
            }
            None => {
                // What is no text can only have been included as bytes.
                let Ok(text) = String::from_utf8(fs::read(&real).doing("read", &path)?) else {
                    return Ok(());
                };
                self.files.push(SourceFile { path: name, text });
                self.paths.push(path.clone());
                self.files.len() - 1
            }
        };
        self.positions
            .extend([(real, position), (normalised(&path), position)]);
        Ok(())
    }

    fn leave_out(&mut self, file: &str, reason: Omission) {
        self.unmeasured
            .push(Unmeasured::new(file, 1, "the whole file", reason));
    }
}

fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "rs")
}

/// The names of the files that `include!` and `#[path]` bring into a crate.
fn named_as_code(workspace: &Path, unit: &Unit) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    if let (Some(pattern), false) = (&*NAMED_AS_CODE, unit.inputs.iter().all(|it| is_rust(it))) {
        for text in unit
            .inputs
            .iter()
            .flat_map(|it| fs::read_to_string(workspace.join(it)))
        {
            names.extend(pattern.captures_iter(&text).map(|it| it[1].to_owned()));
        }
    }
    names
}
