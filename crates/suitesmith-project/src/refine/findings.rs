//! Turns the failures that a search met into small tests, one for each cause.

use suitesmith_core::sequence::{Test, Value};
use suitesmith_runtime::record::Channels;
use suitesmith_runtime::wire::Look;

use super::folding::{self, Found};
use super::laws::Tallies;
use super::parts::{self, size};
use super::shrink::shrink;
use crate::case::{Finding, FindingKind, Place};
use crate::error::Error;
use crate::execution::Workers;
use crate::library::Visibility;
use crate::oracle::{self, Breach, Fault, Rank, Verdict};
use crate::run::{End, Job, Run};
use crate::subject::Subject;

/// How many failures of each cost are followed up, and for how many rounds they are shrunk.
const PANICS: (usize, usize) = (400, 1000);
const DEATHS: (usize, usize) = (24, 80);
const TIMEOUTS: (usize, usize) = (4, 2);
const BREACHES: (usize, usize) = (200, 3000);
/// How many runs must break a law. Hash order may break it in only some.
const REPEATS: usize = 5;

pub(super) fn gather(workers: &mut Workers<'_>, tallies: &Tallies) -> Result<Vec<Found>, Error> {
    let subject = workers.subject;
    let mut failures = workers.take_failures();
    failures.sort_by_cached_key(|(test, run)| {
        (
            Fault::of(subject, test, run).map(|it| it.rank.likelihood()),
            size(test),
        )
    });
    // Nearly all of these have only been asked to do a great deal.
    failures.retain(|(test, run)| run.end != End::TimedOut || halved(test) == *test);
    let mut shrunk = Vec::new();
    for (limits, is_one) in [
        (
            TIMEOUTS,
            (|run| run.end == End::TimedOut) as fn(&Run) -> bool,
        ),
        (BREACHES, |run| run.end == End::Completed),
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
    let mut all = Vec::new();
    for (test, run) in shrunk {
        if let Some(finding) = finding(workers, &test, &run, tallies)? {
            all.push(Found { test, run, finding });
        }
    }
    Ok(folding::fold(subject, all))
}

fn finding(
    workers: &mut Workers<'_>,
    test: &Test,
    run: &Run,
    tallies: &Tallies,
) -> Result<Option<Finding>, Error> {
    let subject = workers.subject;
    let Some(fault) = Fault::of(subject, test, run) else {
        return Ok(None);
    };
    let (message, mut rank) = (fault.message(subject, test, run), fault.rank);
    let mut finding = if let Some(breach) = Breach::of(subject, test, run) {
        let custom = tallies.other_custom(subject, breach.operation, breach.symptom);
        rank = custom
            .filter(|_| rank.doubt().is_none())
            .map_or(rank, Rank::Low);
        let blamed = subject.call(oracle::culprit(subject, test).unwrap_or(breach.operation));
        Finding {
            law: subject.law_of(test).map(|(_, it)| it.law),
            values: breach.values,
            ..Finding::new(
                fault.kind,
                message,
                subject.place_of(Some(blamed)),
                blamed.item.clone(),
            )
        }
    } else if !is_matter_of_size(workers, test, run)?
        && let Some((file, line)) = place(workers, test, run)?
    {
        let function = subject
            .function_around(file, line)
            .map(|it| it.name.clone());
        let file = subject.table().files[file].clone();
        Finding::new(
            fault.kind,
            message,
            Place { file, line },
            function.unwrap_or_default(),
        )
    } else {
        return Ok(None);
    };
    finding.likelihood = rank.likelihood();
    finding.doubt = rank.doubt().map(str::to_owned);
    Ok(Some(finding))
}

fn smallest(
    workers: &mut Workers<'_>,
    failures: Vec<(Test, Run)>,
    rounds: usize,
) -> Result<Vec<(Test, Run)>, Error> {
    let subject = workers.subject;
    let faults = Vec::from_iter(
        failures
            .iter()
            .map(|(test, run)| Fault::of(subject, test, run)),
    );
    let fails_alike = |position: usize, test: &Test, run: &Run| {
        let both = faults[position].as_ref().zip(Fault::of(subject, test, run));
        subject.target(test).is_some()
            && both.is_some_and(|(old, new)| {
                (old.kind, &old.cause) == (new.kind, &new.cause)
                    && new.rank.likelihood() <= old.rank.likelihood()
            })
    };
    let shrunk = shrink(&subject.api, failures, rounds, |proposals| {
        let mut verdicts: Vec<Option<Run>> = vec![None; proposals.len()];
        let mut open = Vec::from_iter(0..proposals.len());
        for _ in 0..REPEATS {
            let jobs = Vec::from_iter(open.iter().map(|it| Job::new(&proposals[*it].1)));
            for (&n, run) in open.iter().zip(workers.run(&jobs, Channels::HITS)?) {
                let (position, test) = &proposals[n];
                verdicts[n] = fails_alike(*position, test, &run).then_some(run);
            }
            open.retain(|it| {
                verdicts[*it]
                    .as_ref()
                    .is_some_and(|run| run.end == End::Completed)
            });
        }
        Ok(verdicts)
    })?;
    let is_writable = |test: &Test| {
        subject.target(test).is_some() && subject.visibility(test) != Visibility::Nowhere
    };
    let executed = shrunk
        .into_iter()
        .map(|(test, run)| parts::trimmed(&test, run));
    Ok(executed.filter(|(test, _)| is_writable(test)).collect())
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
    parts::rewritten(test, &|value| match value {
        Value::Integer(number) if value.is_large() => Some(Value::Integer(number / 2)),
        _ => None,
    })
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
