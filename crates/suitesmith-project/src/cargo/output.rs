//! What one run of Cargo reports.

use std::path::PathBuf;
use std::process;

pub(crate) use cargo_metadata::diagnostic::Diagnostic;
use cargo_metadata::diagnostic::{DiagnosticLevel, DiagnosticSpan};
use cargo_metadata::{Artifact, BuildScript, Message, PackageId, Target};

use super::orders::NOTE;
use super::{Launch, Package};
use crate::error::Error;

#[derive(Debug, Default)]
pub(crate) struct Output {
    pub is_success: bool,
    /// Whether it had to be stopped.
    pub is_endless: bool,
    /// The package's tests, and the crates of it that were compiled as they are.
    pub units: Vec<Unit>,
    /// What the package's targets were compiled to.
    pub artifacts: Vec<Artifact>,
    /// What went into them.
    pub dependencies: Dependencies,
    /// The errors of every crate, and the warnings of the package's own.
    pub diagnostics: Vec<Diagnostic>,
    /// How Cargo would have run each test executable.
    pub launches: Vec<Launch>,
    /// The lines that are no message of Cargo's.
    pub lines: Vec<String>,
    stderr: String,
}

/// The part of a build that is not the package's own crates.
#[derive(Debug, Default)]
pub(crate) struct Dependencies {
    /// Those of other members.
    pub units: Vec<Unit>,
    pub artifacts: Vec<Artifact>,
    /// What each build script said, the package's own too.
    pub scripts: Vec<BuildScript>,
}

/// One call of rustc for a target of a member.
#[derive(Debug, Clone)]
pub(crate) struct Unit {
    pub package: PackageId,
    pub target: Target,
    pub form: UnitKind,
    /// Every file that went into it, as rustc named it, the root first.
    pub inputs: Vec<PathBuf>,
    /// `NAME=VALUE` of each variable that it read, or `NAME` if that was not set.
    pub variables: Vec<String>,
    pub(super) rustc: PathBuf,
    pub(super) triple: Option<String>,
    pub(super) cfg: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum UnitKind {
    /// A library, a binary or an example.
    Code,
    /// Tests with the standard harness.
    Libtest,
    /// Tests with `harness = false`.
    Custom,
}

impl Output {
    pub(super) fn endless() -> Self {
        Self {
            is_endless: true,
            ..Self::default()
        }
    }

    /// All of `packages` count as the package.
    pub(super) fn parse(packages: &[&Package], raw: &process::Output) -> Self {
        let mut output = Self {
            is_success: raw.status.success(),
            stderr: String::from_utf8_lossy(&raw.stderr).trim_end().to_owned(),
            ..Self::default()
        };
        let is_own = |id: &PackageId| packages.iter().any(|it| it.metadata.id == *id);
        for message in Message::parse_stream(&raw.stdout[..]).flatten() {
            match message {
                Message::CompilerArtifact(it) if is_own(&it.package_id) => {
                    output.artifacts.push(it)
                }
                Message::CompilerArtifact(it) => output.dependencies.artifacts.push(it),
                Message::BuildScriptExecuted(it) => output.dependencies.scripts.push(it),
                Message::CompilerMessage(it) => {
                    let is_own = is_own(&it.package_id);
                    match Unit::parse(it.package_id, it.target, &it.message.message) {
                        Some(unit) if is_own => output.units.push(unit),
                        Some(unit) => output.dependencies.units.push(unit),
                        None if is_own || is_error(&it.message) => {
                            output.diagnostics.push(it.message)
                        }
                        None => {}
                    }
                }
                Message::TextLine(line) => output.lines.push(line),
                _ => {}
            }
        }
        // Cargo reports in the order in which crates finish.
        output
            .units
            .sort_by_key(|it| (it.target.src_path.clone(), it.target.name.clone()));
        output
    }

    pub fn errors(&self) -> Vec<Diagnostic> {
        self.diagnostics
            .iter()
            .filter(|it| is_error(it))
            .cloned()
            .collect()
    }

    /// Whether an error points at source. The linker's does not, nor that of a full disk.
    pub fn blames_source(&self) -> bool {
        let mut diagnostics = self.diagnostics.iter();
        diagnostics.any(|it| is_error(it) && !it.spans.is_empty())
    }

    /// Why it failed, in rustc's and Cargo's words.
    pub fn complaint(&self) -> String {
        rendered(&self.errors()) + &self.stderr
    }

    /// Takes a failure to be the package's own.
    pub fn or_build_error(self, package: &Package) -> Result<Self, Error> {
        if self.is_success {
            return Ok(self);
        }
        Err(Error::Build {
            package: package.name().to_owned(),
            output: self.complaint(),
        })
    }

    /// How the tests of a target are run.
    pub fn launch(&self, target: &Target) -> Option<&Launch> {
        let mut artifacts = self.artifacts.iter();
        let tests = artifacts.find(|it| it.profile.test && it.target == *target)?;
        let executable = tests.executable.as_ref()?;
        self.launches.iter().find(|it| it.executable == *executable)
    }
}

impl Unit {
    fn parse(package: PackageId, target: Target, note: &str) -> Option<Self> {
        let [NOTE, form, rustc, triple, cfg, dep_info] = note.split('\0').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        // Each input has an empty rule of its own.
        let rules = dep_info.lines().filter(|line| !line.starts_with('#'));
        let inputs = rules.filter_map(|line| line.strip_suffix(':'));
        let variables = dep_info
            .lines()
            .filter_map(|it| it.strip_prefix("# env-dep:"));
        Some(Self {
            package,
            target,
            variables: variables.map(str::to_owned).collect(),
            form: match form {
                "libtest" => UnitKind::Libtest,
                "custom" => UnitKind::Custom,
                _ => UnitKind::Code,
            },
            inputs: inputs.map(|it| it.replace("\\ ", " ").into()).collect(),
            rustc: rustc.into(),
            triple: Some(triple.to_owned()).filter(|it| !it.is_empty()),
            cfg: cfg.to_owned(),
        })
    }
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    matches!(
        diagnostic.level,
        DiagnosticLevel::Error | DiagnosticLevel::Ice
    )
}

/// The first few diagnostics, as rustc prints them.
pub(crate) fn rendered(diagnostics: &[Diagnostic]) -> String {
    let texts = diagnostics.iter().filter_map(|it| it.rendered.as_deref());
    texts.take(5).collect()
}

/// A span, then each call of a macro that led to it.
pub(crate) fn expansions(span: &DiagnosticSpan) -> impl Iterator<Item = &DiagnosticSpan> {
    std::iter::successors(Some(span), |span| Some(&span.expansion.as_ref()?.span))
}
