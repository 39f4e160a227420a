//! The keys of cargo-mutants' `.cargo/mutants.toml` that choose mutants and tests.

use std::collections::BTreeMap;
use std::path::Path;

use globset::GlobSet;
use regex::RegexSet;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::exclusions::names_of;
use super::patterns::globs;
use super::{Error, FilterError, read_text};
use crate::core::sites::{Mutant, Span};
use crate::project::Package;
use crate::project::harness::{Harness, arguments_of};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Keys {
    examine_globs: Vec<String>,
    exclude_globs: Vec<String>,
    examine_re: Vec<String>,
    exclude_re: Vec<String>,
    skip_calls: Vec<String>,
    skip_calls_defaults: bool,
    test_workspace: bool,
    test_package: Vec<String>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

/// What a workspace's `.cargo/mutants.toml` says. Give it to [`Filter::configured`](super::Filter::configured).
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct MutantsToml {
    /// Whether every member's tests are to judge the mutants.
    pub test_workspace: bool,
    /// The members whose tests are to.
    pub test_package: Vec<String>,
    /// The keys that have no effect here.
    pub unread: Vec<String>,
    files: [GlobSet; 2],
    names: [RegexSet; 2],
    calls: Vec<String>,
}

impl MutantsToml {
    /// Reads the file of a package's workspace. If there is none, it says nothing.
    pub fn of(package: &Package) -> Result<Self, Error> {
        let path = package.workspace_root().join(".cargo/mutants.toml");
        let text = read_text(&path)?.unwrap_or_default();
        let keys = toml::from_str(&text).map_err(|error| Error::file(&path, error))?;
        Self::new(keys).map_err(|error| Error::file(&path, error))
    }

    fn new(mut keys: Keys) -> Result<Self, FilterError> {
        keys.skip_calls
            .extend(keys.skip_calls_defaults.then(|| "with_capacity".to_owned()));
        Ok(Self {
            test_workspace: keys.test_workspace,
            test_package: keys.test_package,
            unread: keys.others.into_keys().collect(),
            files: [globs(&keys.examine_globs)?, globs(&keys.exclude_globs)?],
            names: [
                RegexSet::new(&keys.examine_re)?,
                RegexSet::new(&keys.exclude_re)?,
            ],
            calls: keys.skip_calls,
        })
    }

    /// Tells whether it keeps a mutant of the harness.
    pub(super) fn sieve<'a>(
        &'a self,
        harness: &'a Harness,
    ) -> Result<impl Fn(&Mutant) -> bool + 'a, Error> {
        let package = harness.package();
        let folder = package
            .root()
            .strip_prefix(package.workspace_root())
            .unwrap_or(Path::new(""));
        let mut skipped: Vec<Vec<Span>> = Vec::new();
        for source in harness.sources().iter().filter(|_| !self.calls.is_empty()) {
            skipped.push(
                arguments_of(&source.text, &self.calls).map_err(crate::project::Error::from)?,
            );
        }
        Ok(move |mutant: &Mutant| {
            let (file, start) = (mutant.span.file as usize, mutant.span.start);
            let path = folder.join(&harness.sources()[file].path);
            let ([files, not_files], [names, not_names]) = (&self.files, &self.names);
            let is_named = |patterns: &RegexSet| {
                let names = names_of(harness, mutant, &path.to_string_lossy());
                names.iter().any(|it| patterns.is_match(it))
            };
            let mut calls = skipped.get(file).into_iter().flatten();
            (files.is_empty() || files.is_match(&path))
                && !not_files.is_match(&path)
                && (names.is_empty() || is_named(names))
                && (not_names.is_empty() || !is_named(not_names))
                && !calls.any(|it| (it.start..it.end).contains(&start))
        })
    }
}
