//! Which of a library's functions are tested.

use std::path::PathBuf;

use regex::Regex;
use suitesmith_core::sites::Operator;

use crate::cargo::Flavour;
use crate::library::Reach;
use crate::model::{Call, Model, Role};

/// What to build a [`Subject`](super::Subject) for.
///
/// Patterns are searched for in names such as `semver::Version::parse` and
/// `<semver::Version as Display>::fmt`.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Scope {
    /// If there are any, only functions that match one are tested. Others may set tests up.
    pub only: Vec<Regex>,
    /// Functions that match one are never called.
    pub exclude: Vec<Regex>,
    /// Whether to call functions that may do I/O even where they cannot be confined.
    pub allow_io: bool,
    /// The kinds of mutant to compile in, which guide the search and choose assertions. By
    /// default, [`Operator::ALL`].
    pub operators: Vec<Operator>,
    /// Whether to compile probes in, as is the default. Without them traces are empty and nothing
    /// limits a loop, so this serves only to measure what they cost.
    pub probes: bool,
    /// Whether to test private items too, from modules inside the crate.
    pub private: bool,
    /// The binary to test in place of the library. All its items are private.
    pub binary: Option<String>,
    /// A test module whose public functions make arguments, from the package's folder.
    pub factories: Option<PathBuf>,
    /// Whether to find the [laws](crate::Law) that the types promise, so that a search can check them.
    pub laws: bool,
    /// Functions from `&T` to `bool` that must hold of every `T`, by their paths or the ends of those.
    pub invariants: Vec<String>,
}

impl Default for Scope {
    fn default() -> Self {
        Self {
            only: Vec::new(),
            exclude: Vec::new(),
            allow_io: false,
            operators: Operator::ALL.to_vec(),
            probes: true,
            private: false,
            binary: None,
            factories: None,
            laws: false,
            invariants: Vec::new(),
        }
    }
}

impl Scope {
    pub(super) fn flavour(&self) -> Flavour {
        match (self.probes, self.operators.is_empty()) {
            (false, _) => Flavour::GenerateWithoutProbes,
            _ if self.binary.is_some() => Flavour::GenerateBinary,
            _ if self.private => Flavour::GeneratePrivate,
            (true, true) => Flavour::GenerateWithoutMutants,
            (true, false) => Flavour::Generate,
        }
    }

    pub(super) fn reach(&self) -> Reach {
        match (&self.binary, self.private) {
            (Some(_), _) => Reach::Binary,
            (None, true) => Reach::Private,
            (None, false) => Reach::Public,
        }
    }

    pub(super) fn excludes(&self, item: &str) -> bool {
        self.exclude.iter().any(|pattern| pattern.is_match(item))
    }

    pub(super) fn includes(&self, item: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|pattern| pattern.is_match(item))
    }

    pub(super) fn restrict(
        &self,
        model: &mut Model,
        confined: bool,
        reaches_io: impl Fn(&Call) -> bool,
    ) {
        if !confined && !self.allow_io {
            let reason = "it may reach files, processes or the network, and cannot be confined here; see `--allow-io`";
            model.remove(|_, it| {
                (it.call.role == Role::Target && reaches_io(&it.call)).then(|| reason.to_owned())
            });
        }
        for operation in &mut model.operations {
            operation.core.target &= self.includes(&operation.call.item);
        }
        model.refusals.retain(|item, _| self.includes(item));
    }

    /// Why there may be nothing left to call.
    pub(super) fn reason(&self) -> Option<String> {
        (!self.only.is_empty() || !self.exclude.is_empty())
            .then(|| "`--only` and `--exclude` leave no function".to_owned())
    }
}
