use serde::Deserialize;

use super::MinScore;
use crate::trial::{MutantSettings, TestSettings};

/// The table `[package.metadata.suitesmith.mutate]`, which [`settings::read`](crate::settings::read) reads.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Settings {
    /// See [`Gate::min_score`](super::Gate::min_score).
    pub min_score: Option<MinScore>,
    /// See [`Gate::allow_empty`](super::Gate::allow_empty).
    pub allow_empty: bool,
    /// See [`Options::doctests`](super::Options::doctests).
    pub doctests: bool,
    /// Whether the tests of every member judge the mutants.
    pub test_workspace: bool,
    /// The other members whose tests do.
    pub test_package: Vec<String>,
    /// See [`Options::rebuild`](super::Options::rebuild).
    pub rebuild: bool,
    /// Whether to keep the verdicts that cannot have changed.
    pub incremental: bool,
    /// Which mutants to try.
    #[serde(flatten)]
    pub mutants: MutantSettings,
    /// How to run the tests.
    #[serde(flatten)]
    pub tests: TestSettings,
}
