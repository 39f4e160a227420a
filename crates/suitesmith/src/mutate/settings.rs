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
    /// Which mutants to try.
    #[serde(flatten)]
    pub mutants: MutantSettings,
    /// How to run the tests.
    #[serde(flatten)]
    pub tests: TestSettings,
}
