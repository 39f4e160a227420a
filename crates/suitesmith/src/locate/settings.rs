use serde::Deserialize;

use crate::trial::TestSettings;

/// The table `[package.metadata.suitesmith.locate]`, which [`settings::read`](crate::settings::read) reads.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Settings {
    /// The name of a [`Method`](super::Method).
    pub formula: Option<String>,
    /// The file of a model for the learned formula, from the package's folder.
    pub model: Option<std::path::PathBuf>,
    /// How many statements to show.
    pub top: Option<usize>,
    /// How to run the tests.
    #[serde(flatten)]
    pub tests: TestSettings,
}
