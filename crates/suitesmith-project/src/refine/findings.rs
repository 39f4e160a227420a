//! Turns the failures that a search met into small tests, one for each place.

use std::collections::BTreeMap;

use suitesmith_core::sequence::{Statement, Test, Value};
use suitesmith_runtime::record::Channels;
use suitesmith_runtime::wire::Look;

use super::parts;
use super::shrink::shrink;
use crate::case::{Finding, FindingKind, weight};
use crate::error::Error;
use crate::execution::Workers;
use crate::library::Visibility;
use crate::oracle::{self, Verdict};
use crate::run::{End, Job, Run};
use crate::subject::Subject;

/// How many failures of each cost are followed up, and for how many rounds they are shrunk.
const PANICS: (usize, usize) = (400, 1000);
const DEATHS: (usize, usize) = (24, 80);
const TIMEOUTS: (usize, usize) = (4, 2);

pub(super) fn gather(workers: &mut Workers<'_>) -> Result<Vec<(Test, Run, Finding)>, Error> {
    let subject = workers.subject;
    let mut failures = workers.take_failures();
    failures.sort_by_key(|(test, _)| size(test));
    // Nearly all of these have only been asked to do a great deal.
    failures.retain(|(test, run)| run.end != End::TimedOut || halved(test) == *test);
    let mut shrunk = Vec::new();
    for (limits, is_one) in [
        (
            TIMEOUTS,
            (|run| run.end == End::TimedOut) as fn(&Run) -> bool,
        ),
        (DEATHS, |run| !matches!(run.end, End::Panicked { .. })),
        (PANICS, |_| true),
    ] {
        let alike: Vec<_> = failures.extract_if(.., |(_, run)| is_one(run)).collect();
        shrunk.extend(smallest(
            workers,
            alike.into_iter().take(limits.0).collect(),
            limits.1,
        )?);
    }
    shrunk.sort_by_key(|(test, _)| size(test));
    let mut found = BTreeMap::new();
    for (test, run) in shrunk {
        if !is_matter_of_size(workers, &test, &run)?
            && let Some((file, line)) = place(workers, &test, &run)?
            && let Some((kind, message)) = oracle::fault(subject, &test, &run)
        {
            let file = subject.table().files[file].clone();
            let finding = Finding {
                kind,
                message,
                file: file.clone(),
                line,
                test: String::new(),
                code: String::new(),
            };
            found.entry((file, line)).or_insert((test, run, finding));
        }
    }
    Ok(found.into_values().collect())
}

fn size(test: &Test) -> usize {
    let size = |statement: &Statement| {
        if let Statement::Primitive(_, value) = statement {
            weight(value)
        } else {
            30
        }
    };
    test.statements.iter().map(size).sum()
}

fn smallest(
    workers: &mut Workers<'_>,
    failures: Vec<(Test, Run)>,
    rounds: usize,
) -> Result<Vec<(Test, Run)>, Error> {
    let subject = workers.subject;
    let mark = |test: &Test, run: &Run| {
        let function = run.last_site.map(|site| subject.function_at(site));
        let (verdict, place) = (
            oracle::verdict(subject, test, run),
            run.panic_place().cloned(),
        );
        let is_out_of_memory = run.end == End::OutOfMemory;
        (
            verdict,
            is_out_of_memory,
            place,
            function,
            subject.target(test).is_some(),
        )
    };
    let marks: Vec<_> = failures.iter().map(|(test, run)| mark(test, run)).collect();
    let shrunk = shrink(&subject.api, failures, rounds, |proposals| {
        let jobs: Vec<Job<'_>> = proposals.iter().map(|(_, test)| Job::new(test)).collect();
        let runs = proposals.iter().zip(workers.run(&jobs, Channels::NONE)?);
        Ok(runs
            .map(|((position, test), run)| (mark(test, &run) == marks[*position]).then_some(run))
            .collect())
    })?;
    Ok(shrunk
        .into_iter()
        .map(|(test, run)| (parts::executed(&test, &run), run))
        .filter(|(test, _)| {
            subject.target(test).is_some() && subject.visibility(test) != Visibility::Nowhere
        })
        .collect())
}

/// Whether the code only does as much work as it is asked to: half the numbers, and it still
/// fails or has much to do.
fn is_matter_of_size(workers: &mut Workers<'_>, test: &Test, run: &Run) -> Result<bool, Error> {
    let half = halved(test);
    if half == *test
        || oracle::verdict(workers.subject, test, run) == Verdict::Failed(FindingKind::Panic)
    {
        return Ok(false);
    }
    let runs = workers.run(&[Job::new(&half)], Channels::NONE)?;
    Ok(runs
        .iter()
        .any(|run| run.end != End::Completed || run.is_heavy()))
}

fn halved(test: &Test) -> Test {
    fn half(value: &Value) -> Value {
        let parts = || value.parts().iter().map(half).collect();
        match value {
            Value::Integer(number) if value.is_large() => Value::Integer(number / 2),
            Value::Sequence(_) => Value::Sequence(parts()),
            Value::Variant(position, _) => Value::Variant(*position, parts()),
            _ => value.clone(),
        }
    }
    let statement = |statement: &Statement| match statement {
        Statement::Primitive(ty, value) => Statement::Primitive(*ty, half(value)),
        Statement::Apply(..) => statement.clone(),
    };
    Test::from(test.statements.iter().map(statement).collect::<Vec<_>>())
}

/// The innermost line of the user's crate.
fn place(workers: &mut Workers<'_>, test: &Test, run: &Run) -> Result<Option<(usize, u32)>, Error> {
    let subject = workers.subject;
    let named = |run: &Run| match &run.end {
        End::Panicked { places, .. } => places
            .iter()
            .find_map(|(file, line)| Some((subject.file(file)?, *line))),
        _ => None,
    };
    let mut place = named(run);
    if place.is_none() && matches!(run.end, End::Panicked { .. }) {
        place = workers
            .run(
                &[Job {
                    look: Look::Backtrace,
                    ..Job::new(test)
                }],
                Channels::NONE,
            )?
            .iter()
            .find_map(named);
    }
    // A panic in code that a macro wrote names the call of the macro.
    Ok(place
        .filter(|&(file, line)| subject.is_in_function(file, line))
        .or_else(|| last_place(subject, run))
        .or(place))
}

fn last_place(subject: &Subject, run: &Run) -> Option<(usize, u32)> {
    let site = &subject.table().sites[run.last_site? as usize];
    // Where fuel or the stack runs out in a loop is chance, but the function is not.
    let span = if matches!(run.end, End::OutOfFuel) {
        subject.table().functions[site.function as usize].span
    } else {
        site.span
    };
    Some((span.file as usize, span.start.line))
}
