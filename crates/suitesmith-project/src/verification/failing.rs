//! Makes sure that tests fail, and not for want of compiling.

use std::collections::BTreeMap;

use super::compiled::CompiledTests;
use super::program::WHAT;
use super::repair::HANG;
use crate::cargo::{GuestKind, rendered};
use crate::case::TestFile;
use crate::error::Error;
use crate::parallel;
use crate::subject::{Skipped, Subject};
use crate::writer::Function;

const RUNS: usize = 3;

pub(super) fn keep(subject: &Subject, file: &mut TestFile) -> Result<Vec<Skipped>, Error> {
    let (mut dropped, mut is_built) = (Vec::new(), false);
    while !is_built && !file.cases.is_empty() {
        let compiled = CompiledTests::new(subject, file, &subject.builder, GuestKind::Tests)?;
        is_built = compiled.is_built();
        let lost = match is_built {
            true => passing(subject, &compiled)?,
            false => compiled
                .errors()
                .into_iter()
                .map(|(it, error)| (it, format!("a test does not compile now: {error}")))
                .collect(),
        };
        if !is_built && lost.is_empty() {
            let output = rendered(&compiled.compiled.diagnostics);
            return Err(Error::Compile { what: WHAT, output });
        }
        for (position, reason) in lost.into_iter().rev() {
            let target = subject.target(&file.cases.remove(position).test);
            dropped.push(Skipped::new(
                target.map(|it| it.call.item.clone()).unwrap_or_default(),
                reason,
            ));
        }
    }
    Ok(dropped)
}

/// The cases that pass in any run.
fn passing(
    subject: &Subject,
    compiled: &CompiledTests<'_>,
) -> Result<BTreeMap<usize, String>, Error> {
    let functions = &compiled.listing.functions;
    let passes = |(): &mut (), function: &Function| {
        for _ in 0..RUNS {
            if compiled
                .run(&[&function.name], &[], HANG, false)?
                .is_empty()
            {
                return Ok(true);
            }
        }
        Ok::<_, Error>(false)
    };
    let verdicts = parallel::map(subject.package.jobs(), functions, || Ok(()), passes)?;
    let passing = functions.iter().zip(verdicts).filter(|(_, passes)| *passes);
    let reason = "a difference does not show on the untouched crate";
    Ok(passing
        .map(|(it, _)| (it.cases[0], reason.to_owned()))
        .collect())
}
