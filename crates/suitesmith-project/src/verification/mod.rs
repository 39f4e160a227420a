//! Checks a file of tests against the untouched crate. rustc and Clippy have the last word.

mod compiled;
mod conditions;
mod failing;
mod program;
mod repair;
#[cfg(all(test, unix))]
mod tests;

pub(crate) use program::{LIMIT, TestProgram, WHAT};

use crate::case::TestFile;
use crate::error::Error;
use crate::subject::{Skipped, Subject};

/// Mends the file, gives each test the `cfg` that it needs, and gives what had to be dropped.
pub(crate) fn verify(subject: &Subject, file: &mut TestFile) -> Result<Vec<Skipped>, Error> {
    in_each_program(subject, file, |file| {
        let dropped = repair::repair(subject, file)?;
        conditions::add(subject, &mut file.cases)?;
        Ok(dropped)
    })
}

/// The same for one build of the crate alone.
pub(crate) fn mend(subject: &Subject, file: &mut TestFile) -> Result<Vec<Skipped>, Error> {
    in_each_program(subject, file, |file| repair::repair(subject, file))
}

/// Keeps the tests that compile and always fail, and gives the others.
pub(crate) fn keep_failing(subject: &Subject, file: &mut TestFile) -> Result<Vec<Skipped>, Error> {
    in_each_program(subject, file, |file| failing::keep(subject, file))
}

/// Tests inside the crate and outside it are two programs.
fn in_each_program(
    subject: &Subject,
    file: &mut TestFile,
    check: impl Fn(&mut TestFile) -> Result<Vec<Skipped>, Error>,
) -> Result<Vec<Skipped>, Error> {
    let cases = std::mem::take(&mut file.cases).into_iter();
    let (inside, outside) = cases.partition(|it| subject.home(&it.test).is_some());
    let (mut kept, mut dropped) = (Vec::new(), Vec::new());
    for cases in [outside, inside] {
        file.cases = cases;
        dropped.extend(check(file)?);
        kept.append(&mut file.cases);
    }
    file.cases = kept;
    Ok(dropped)
}
