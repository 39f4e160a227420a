//! The keys of the manifest that the jobs on a package's own tests share.

use std::time::Duration;

use serde::Deserialize;

use super::{Filter, FilterError, Tests};
use crate::core::sites::{Operator, UnknownOperator};

/// A setting whose value cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SettingError {
    /// The timeout is no time, or is zero.
    #[error("`{0}` is no timeout: expected a time such as 30s")]
    Timeout(String),
    /// No operator has the name.
    #[error(transparent)]
    Operator(#[from] UnknownOperator),
    /// A glob or a regular expression is malformed.
    #[error(transparent)]
    Filter(#[from] FilterError),
}

/// How to run the tests.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct TestSettings {
    /// The integration test targets to run, if not all tests.
    pub test: Vec<String>,
    /// How long one test may take with no mutant, such as `30s`.
    pub timeout: Option<String>,
    /// See [`Tests::in_place`].
    pub in_place: bool,
    /// See [`Tests::unconfined`].
    pub unconfined: bool,
    /// See [`Tests::skip`].
    pub skip_test: Vec<String>,
}

impl TestSettings {
    /// The tests that they choose.
    pub fn tests(&self) -> Result<Tests, SettingError> {
        let mut tests = Tests {
            targets: Some(self.test.clone()).filter(|it| !it.is_empty()),
            in_place: self.in_place,
            unconfined: self.unconfined,
            skip: self.skip_test.clone(),
            ..Tests::default()
        };
        if let Some(text) = &self.timeout {
            let seconds = text.parse().map(Duration::from_secs);
            let timeout = seconds.or_else(|_| humantime::parse_duration(text)).ok();
            let timeout = timeout.filter(|it| !it.is_zero());
            tests.timeout = timeout.ok_or_else(|| SettingError::Timeout(text.clone()))?;
        }
        Ok(tests)
    }
}

/// Which mutants to try.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct MutantSettings {
    /// The operators, by name or as `classic`.
    pub operators: Vec<String>,
    /// Globs of the files to mutate.
    pub file: Vec<String>,
    /// Globs of the files not to.
    pub exclude: Vec<String>,
    /// Patterns of the functions to mutate.
    pub only: Vec<String>,
    /// Patterns of the functions not to.
    pub skip: Vec<String>,
}

impl MutantSettings {
    /// `filter`, with these operators, files and names.
    pub fn narrow(&self, filter: Filter) -> Result<Filter, SettingError> {
        let mut operators = Vec::new();
        for name in &self.operators {
            operators.extend(Operator::named(name)?);
        }
        let filter = filter
            .operators(&operators)
            .files(&self.file, &self.exclude)?;
        Ok(filter.names(&self.only, &self.skip)?)
    }
}
