use serde::Deserialize;

use crate::trial::{MutantSettings, TestSettings};

/// The table `[package.metadata.suitesmith.score]`, which [`settings::read`](crate::settings::read) reads.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Settings {
    /// The integration test target to compare with.
    pub against: Option<String>,
    /// Whether to measure coverage alone, with no mutants.
    pub coverage_only: bool,
    /// Which mutants to try.
    #[serde(flatten)]
    pub mutants: MutantSettings,
    /// How to run the tests.
    #[serde(flatten)]
    pub tests: TestSettings,
}
