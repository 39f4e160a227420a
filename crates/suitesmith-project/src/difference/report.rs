use serde::Serialize;

use crate::subject::Skipped;
use crate::suite::Source;

/// A test that passes on the baseline, and fails now.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The changed function or constant that is its likeliest cause. If the test runs no changed
    /// line, the function that it calls.
    pub function: String,
    /// Its file.
    pub file: String,
    /// Its first changed line.
    pub line: u32,
    /// The name of the test.
    pub test: String,
    /// The body of the test.
    pub code: String,
    /// What its last call gave, or how that ended.
    pub old: String,
    /// The same now.
    pub new: String,
}

/// The functions that cannot be compared, since only one version has them as they are.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ApiChanges {
    /// Those that the baseline lacks.
    pub added: Vec<String>,
    /// Those that only the baseline has.
    pub removed: Vec<String>,
    /// Those that have another signature.
    pub changed: Vec<String>,
}

/// Changed lines that no test ran on both versions.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct UnreachedChange {
    /// The function or constant that has changed.
    pub function: String,
    /// Its file.
    pub file: String,
    /// The lines, in order.
    pub lines: Vec<u32>,
}

/// What came of comparing two versions of one crate.
#[derive(Debug)]
pub struct Compared {
    /// One for each cause.
    pub differences: Vec<Difference>,
    /// Their tests, as far as they can stand outside the crate.
    pub source: Source,
    /// The differences that did not show in a written test.
    pub dropped: Vec<Skipped>,
    /// The changed code that was not run.
    pub unreached: Vec<UnreachedChange>,
    /// The functions that no test could call.
    pub skipped: Vec<Skipped>,
}
