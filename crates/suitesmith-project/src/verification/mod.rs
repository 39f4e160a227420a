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
    // Tests inside the crate and outside it are two programs.
    let cases = std::mem::take(&mut file.cases).into_iter();
    let (inside, outside) = cases.partition(|it| subject.home(&it.test).is_some());
    let (mut kept, mut dropped) = (Vec::new(), Vec::new());
    for cases in [outside, inside] {
        file.cases = cases;
        dropped.extend(repair::repair(subject, file)?);
        conditions::add(subject, &mut file.cases)?;
        kept.append(&mut file.cases);
    }
    file.cases = kept;
    Ok(dropped)
}
