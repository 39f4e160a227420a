//! For each test that fails, the least edit after which it passes.
//!
//! A test is restated one failure at a time. Each way to do so is tried until one compiles and
//! gets further.

use std::collections::VecDeque;

use cargo_metadata::diagnostic::DiagnosticLevel;

use super::bench::{Bench, Failures};
use super::outline::{Edit, Outline};
use super::restating::{self, Failure, PROBE};
use crate::error::Error;
use crate::files::line_ending;
use crate::suite::formatted;

const MAX_BUILDS: usize = 48;

/// A change of behaviour, and what accepting it would do.
#[derive(Debug, Clone)]
pub struct Proposal {
    /// The test that fails.
    pub test: String,
    /// What it said.
    pub message: String,
    /// Its source.
    pub old: String,
    /// The same with today's values. A test that hangs or aborts has none, and would be removed.
    pub new: Option<String>,
}

impl Proposal {
    pub(super) fn edit(&self, outline: &Outline<'_>, is_ours: bool) -> Option<Edit> {
        let bytes = &outline.test(&self.test)?.bytes;
        Some(match &self.new {
            Some(new) => (bytes.clone(), new.clone()),
            None => outline.removal(bytes, is_ours),
        })
    }
}

/// A test that does not pass yet.
struct Attempt {
    /// The position of its proposal.
    position: usize,
    /// Whole functions to try, the next first.
    candidates: VecDeque<String>,
    /// The statement that they restate.
    statement: Option<usize>,
}

pub(super) fn propose(
    bench: &Bench<'_>,
    text: &str,
    failures: Failures,
) -> Result<Vec<Proposal>, Error> {
    let outline = bench.outline(text)?;
    let (mut proposals, mut attempts) = (Vec::new(), Vec::new());
    for (name, output) in failures {
        let test = outline.test(&name);
        attempts.extend(test.map(|test| {
            let failure = Failure::new(bench, &outline, test, &output);
            let candidates = restating::restated(bench, &outline, test, &failure).into();
            Attempt {
                position: proposals.len(),
                candidates,
                statement: failure.statement,
            }
        }));
        let old = test
            .map(|it| text[it.bytes.clone()].to_owned())
            .unwrap_or_default();
        proposals.push(Proposal {
            message: restating::message(&output),
            test: name,
            old,
            new: None,
        });
    }
    for _ in 0..MAX_BUILDS {
        attempts.retain(|it| !it.candidates.is_empty());
        if attempts.is_empty() {
            break;
        }
        try_next(bench, &outline, &mut attempts, &mut proposals)?;
    }
    for it in &mut proposals {
        it.new = it
            .new
            .take()
            .map(|new| laid_out(bench, &outline, &it.test, &it.old, new));
    }
    Ok(proposals)
}

/// Tries the first candidate of each.
fn try_next(
    bench: &Bench<'_>,
    original: &Outline<'_>,
    attempts: &mut [Attempt],
    proposals: &mut [Proposal],
) -> Result<(), Error> {
    let names = Vec::from_iter(
        attempts
            .iter()
            .map(|it| proposals[it.position].test.clone()),
    );
    let edits = attempts.iter().zip(&names).filter_map(|(it, name)| {
        Some((original.test(name)?.bytes.clone(), it.candidates[0].clone()))
    });
    let text = original.edited(edits.collect());
    let (outline, compiled) = (bench.outline(&text)?, bench.compile(&text)?);
    if compiled.launch.is_none() {
        let errors = compiled
            .diagnostics
            .iter()
            .filter(|it| it.level == DiagnosticLevel::Error);
        let places = errors.flat_map(|it| bench.places(it));
        let broken = Vec::from_iter(
            places.filter_map(|it| Some(&outline.test_at(it.byte_start as usize)?.name)),
        );
        for (attempt, _) in attempts
            .iter_mut()
            .zip(&names)
            .filter(|(_, name)| broken.is_empty() || broken.contains(name))
        {
            attempt.candidates.pop_front();
        }
        return Ok(());
    }
    let (failures, _) = bench.run(&compiled, &names)?;
    for (attempt, name) in attempts.iter_mut().zip(&names) {
        let tried = attempt.candidates.pop_front();
        let Some((test, output)) = outline.test(name).zip(failures.get(name)) else {
            proposals[attempt.position].new = tried;
            attempt.candidates.clear();
            continue;
        };
        let failure = Failure::new(bench, &outline, test, output);
        let next = restating::restated(bench, &outline, test, &failure);
        if failure.statement != attempt.statement {
            attempt.candidates = next.into();
            attempt.statement = failure.statement;
        } else if output.contains(PROBE) {
            next.into_iter()
                .rev()
                .for_each(|it| attempt.candidates.push_front(it));
        }
    }
    Ok(())
}

/// The new function as rustfmt has it, if the old one was so.
fn laid_out(
    bench: &Bench<'_>,
    outline: &Outline<'_>,
    name: &str,
    old: &str,
    new: String,
) -> String {
    let depth = name.matches("::").count();
    let format = |function: &str| {
        let text = formatted(
            bench.subject,
            &[
                "mod m {\n".repeat(depth),
                function.to_owned(),
                "\n}".repeat(depth),
            ]
            .concat(),
        )?;
        let lines = Vec::from_iter(text.lines());
        Some(
            lines
                .get(depth..lines.len().checked_sub(depth)?)?
                .join(line_ending(outline.text))
                .trim()
                .to_owned(),
        )
    };
    format(old)
        .filter(|it| it == old)
        .and_then(|_| format(&new))
        .unwrap_or(new)
}
