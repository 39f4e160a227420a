use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use regex::Regex;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use suitesmith_fitness::CriterionKind;
use suitesmith_search::{AlgorithmKind, UnknownAlgorithm};
use suitesmith_symbolic::Aim;

use super::{Acceptance, Report};
use crate::effort::Effort;

/// A way to generate tests that can be chosen by name.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
#[non_exhaustive]
pub enum Method {
    /// DynaMOSA, and then greybox fuzzing from its archive.
    #[default]
    Hybrid,
    /// An algorithm of the search library.
    Search(AlgorithmKind),
    /// Symbolic execution of every path.
    Symbolic,
    /// Symbolic execution for the pairs that MC/DC needs.
    SymbolicMcDc,
}

/// A name that no [`Method`] has.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}, hybrid, symbolic, symbolic-mcdc")]
pub struct UnknownMethod(UnknownAlgorithm);

impl Method {
    /// What it asks of the solver, if it needs one.
    pub fn aim(self) -> Option<Aim> {
        match self {
            Self::Hybrid | Self::Search(_) => None,
            Self::Symbolic => Some(Aim::Paths),
            Self::SymbolicMcDc => Some(Aim::McDc),
        }
    }

    /// The criteria to search for and keep, if the user asks for these.
    pub fn criteria(self, asked: &[CriterionKind]) -> Vec<CriterionKind> {
        use CriterionKind::{Branch, Line, McDc};
        match (self, asked) {
            (Self::SymbolicMcDc, []) => vec![Line, Branch, McDc],
            (Self::SymbolicMcDc, _) if !asked.contains(&McDc) => [asked, &[McDc]].concat(),
            _ => asked.to_vec(),
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hybrid => formatter.pad("hybrid"),
            Self::Search(kind) => kind.fmt(formatter),
            Self::Symbolic => formatter.pad("symbolic"),
            Self::SymbolicMcDc => formatter.pad("symbolic-mcdc"),
        }
    }
}

impl FromStr for Method {
    type Err = UnknownMethod;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match &*name.replace(['-', '_', ' '], "").to_lowercase() {
            "hybrid" => Ok(Self::Hybrid),
            "symbolic" => Ok(Self::Symbolic),
            "symbolicmcdc" => Ok(Self::SymbolicMcDc),
            _ => name.parse().map(Self::Search).map_err(UnknownMethod),
        }
    }
}

impl TryFrom<String> for Method {
    type Error = <Self as FromStr>::Err;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

/// What a suite is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Goal {
    /// To cover the code and kill its mutants, with few tests.
    #[default]
    Coverage,
    /// That, and with further tests to tell its statements apart, so that faults can be located.
    Diagnosis,
}

impl FromStr for Goal {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(serde::de::value::StrDeserializer::new(&name.to_lowercase()))
    }
}

/// The settings of [`generate`](super::generate), as `[package.metadata.suitesmith.generate]`
/// holds them.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Settings {
    /// How long to search, if `evaluations` is not given. The default is a minute.
    #[serde(deserialize_with = "duration")]
    pub budget: Option<Duration>,
    /// How many tests to run in the search.
    pub evaluations: Option<u64>,
    /// The seed of every random choice.
    pub seed: u64,
    /// How to search.
    pub algorithm: Method,
    /// Whether the search hands its stalled goals to the solver.
    pub solve: bool,
    /// The goals to search for and to keep. With none, see [`Generator::criteria`](super::Generator::criteria).
    pub criteria: Vec<CriterionKind>,
    /// What the suite is for.
    pub goal: Goal,
    /// Whether to write only what the package's tests lack, after what the file holds already.
    pub augment: bool,
    /// Whether to bring the file up to date in place. A manifest cannot ask for this.
    #[serde(skip)]
    pub update: bool,
    /// The tests whose changes of behaviour that accepts, or `all`. Nor can it ask for this.
    #[serde(skip)]
    pub accept: Vec<String>,
    /// If there are any, only functions whose path matches one are tested.
    #[serde(deserialize_with = "patterns")]
    pub only: Vec<Regex>,
    /// Functions whose path matches one are never called.
    #[serde(deserialize_with = "patterns")]
    pub exclude: Vec<Regex>,
    /// The file to write, from the package's folder. The default is `tests/suitesmith.rs`.
    pub output: Option<PathBuf>,
    /// A folder that keeps what runs have found, for later ones to start from. It is from the
    /// package's folder.
    pub corpus: Option<PathBuf>,
    /// Files, or folders of them, to pass to the functions that take text or bytes. They are too.
    pub samples: Vec<PathBuf>,
    /// The most tests to write, beside those of findings. The least useful are left out.
    pub max_tests: Option<usize>,
    /// Whether to call functions that may do I/O where they cannot be confined.
    pub allow_io: bool,
    /// Whether to test private items and binaries too, from modules inside the crates.
    pub private: bool,
    /// A test module whose public functions make arguments, from the package's folder.
    pub factories: Option<PathBuf>,
    /// Whether to leave the laws that the types promise unchecked.
    pub no_laws: bool,
    /// Functions from `&T` to `bool` that must hold of every `T`, by their paths or the ends of those.
    pub invariants: Vec<String>,
    /// Whether to report the breaches of laws that are unlikely to be bugs, and to write their tests.
    pub all_findings: bool,
    /// The findings that fail no gate.
    pub accepted_findings: Vec<Acceptance>,
    /// Whether panics, crashes and hangs are a failure. This is for the caller to act on.
    pub fail_on_findings: bool,
    /// The same for broken laws.
    pub fail_on_laws: bool,
    /// Whether to overwrite a file that is not ours. A manifest cannot ask for this.
    #[serde(skip)]
    pub force: bool,
}

impl Settings {
    /// Whether [`Self::accept`] has the test, with its module or without.
    pub fn accepts(&self, test: &str) -> bool {
        self.accept
            .iter()
            .any(|it| it == "all" || is_name_of(it, test))
    }

    /// Whether the report has a finding that these settings make a failure.
    pub fn fails(&self, report: &Report) -> bool {
        let mut open = report.findings.iter().filter(|it| !it.accepted);
        open.any(|it| {
            if it.law.is_some() {
                self.fail_on_laws
            } else {
                self.fail_on_findings
            }
        })
    }

    /// The budget or the evaluations, whichever holds.
    pub fn effort(&self) -> Effort {
        self.evaluations
            .map(Effort::Evaluations)
            .or(self.budget.map(Effort::Time))
            .unwrap_or_default()
    }
}

pub(super) fn is_name_of(name: &str, test: &str) -> bool {
    test == name || test.ends_with(&format!("::{name}"))
}

fn duration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    humantime::parse_duration(&String::deserialize(deserializer)?)
        .map(Some)
        .map_err(D::Error::custom)
}

fn patterns<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Regex>, D::Error> {
    Vec::<String>::deserialize(deserializer)?
        .iter()
        .map(|it| Regex::new(it).map_err(D::Error::custom))
        .collect()
}
