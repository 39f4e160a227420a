//! Checks a file of tests against the untouched crate. rustc and Clippy have the last word.

mod compiled;
mod conditions;
mod repair;
#[cfg(all(test, unix))]
mod tests;

use crate::case::TestFile;
use crate::error::Error;
use crate::subject::{Skipped, Subject};

/// Mends the file, and gives what had to be dropped from it.
pub(crate) fn verify(subject: &Subject, file: &mut TestFile) -> Result<Vec<Skipped>, Error> {
    let dropped = repair::repair(subject, file)?;
    conditions::add(subject, &mut file.cases)?;
    Ok(dropped)
}
