//! The slow way, for code that the compiler runs: each mutant is edited in, built and tested.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use super::memory::{Memory, Round};
use super::report::Verdict;
use super::{Mutant, Options, Report, Status};
use crate::core::sites::{MutantId, Omission, SiteTable};
use crate::project::Package;
use crate::project::harness::{Channels, Conditions, Harness, Rebuilt, Test};
use crate::trial::{
    self, Baseline, Edit, Error, Excluded, Exclusion, Ids, Patience, Progress, Stage,
};

/// Builds a package for edits.
pub(super) fn build(
    package: &Package,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Harness, Error> {
    let mut build = options.build(package)?;
    build.edits = true;
    trial::build(package, &build, progress)
}

/// Tries every mutant of a procedural macro.
pub(super) fn all(
    package: &Package,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Report, Error> {
    let mut harness = build(package, options, progress)?;
    let mut report = Report::of(&harness, options)?;
    let open = Vec::from_iter(report.mutants.iter().map(|it| it.id).enumerate());
    let failed = judge(&mut harness, &open, options, &mut report, progress)?;
    report.excluded = failed;
    Ok(report)
}

/// Tries the mutants that a report has set apart, and adds those of constants. `table` is that of
/// the report's ids.
pub(super) fn complete(
    package: &Package,
    table: &SiteTable,
    options: &Options,
    report: &mut Report,
    progress: &dyn Progress,
) -> Result<(), Error> {
    let mut harness = build(package, options, progress)?;
    let open = extend(report, table, &harness, options)?;
    judge(&mut harness, &open, options, report, progress)?;
    report.sort();
    Ok(())
}

/// Adds the mutants that only a harness for edits has. Gives the position in the report of each
/// mutant that needs a rebuild, with its id in the harness.
pub(super) fn extend(
    report: &mut Report,
    table: &SiteTable,
    harness: &Harness,
    options: &Options,
) -> Result<Vec<(usize, MutantId)>, Error> {
    let (there, back) = (
        Ids::new(table, harness.table()),
        Ids::new(harness.table(), table),
    );
    let set_apart = report
        .mutants
        .iter()
        .enumerate()
        .filter(|(_, it)| it.status == Status::Ignored);
    let mut open = Vec::from_iter(
        set_apart.filter_map(|(position, it)| Some((position, there.mutant(it.id)?))),
    );

    let mut new = options.filter.choose_for_all_shards(harness)?;
    new.retain(|&id| back.mutant(id).is_none());
    for id in options.filter.own_share(new) {
        let mut mutant = Mutant::new(harness, id);
        let path = &harness.sources()[mutant.span.file as usize].path;
        let Some(file) = report.sources.iter().position(|it| it.path == *path) else {
            continue;
        };
        mutant.span.file = file as u32;
        mutant.id += table.mutants.len() as MutantId;
        open.push((report.mutants.len(), id));
        report.mutants.push(mutant);
    }
    let left = harness.unmeasured();
    report
        .unmeasured
        .retain(|it| it.reason != Omission::CompileTime || left.contains(it));
    Ok(open)
}

/// How the tests run with no mutant.
struct Usual {
    tests: Vec<Test>,
    /// The position and the limits of each, by its file and name. One that fails has none.
    limits: BTreeMap<(String, String), Option<(usize, Conditions)>>,
    /// For a test that only the mutant makes.
    others: Conditions,
}

/// Gives the tests that had no part.
fn judge(
    harness: &mut Harness,
    open: &[(usize, MutantId)],
    options: &Options,
    report: &mut Report,
    progress: &dyn Progress,
) -> Result<Vec<Excluded>, Error> {
    if open.is_empty() {
        return Ok(Vec::new());
    }
    if options.doctests {
        harness.add_doctests()?;
    }
    let (tests, timeout) = (
        Vec::from_iter(0..harness.tests().len()),
        options.tests.timeout,
    );
    let mut baseline = Baseline::measure(harness, &tests, Channels::NONE, timeout, progress)?;
    let remember = |path| Memory::open(path, Round::Rebuilds, &mut baseline, progress);
    let memory = options.state.as_deref().map(remember).transpose()?;
    let sound = Vec::from_iter(baseline.sound());
    let excluded = Vec::from_iter(
        baseline
            .excluded()
            .chain(Excluded::of(harness, options.leaves_doctests())),
    );
    let limits = sound.iter().map(|&it| {
        (
            &harness.tests()[it],
            Some((it, baseline.limits(&[it], Patience::Full))),
        )
    });
    let limits = limits.chain(excluded.iter().map(|it| (&it.test, None)));
    let usual = Usual {
        limits: limits.map(|(test, limits)| (key(test), limits)).collect(),
        tests: harness.tests().to_vec(),
        others: Conditions::new(timeout),
    };

    progress.begin(Stage::Rebuilding, open.len());
    for &(position, id) in open.iter().take_while(|_| !progress.is_cancelled()) {
        let kept = memory.as_ref().and_then(|it| it.recall(id, &sound));
        let verdict = match kept {
            Some(verdict) => verdict,
            None => usual.verdict(harness, id, options.doctests)?,
        };
        if let (Some(memory), None) = (&memory, kept) {
            memory.record(harness, id, verdict, &sound, &[])?;
        }
        let killer = verdict.1.map(|test| report.test_id(&usual.tests[test]));
        let mutant = &mut report.mutants[position];
        mutant.note_round(kept.is_some());
        mutant.status = verdict.0;
        mutant.killed_by = killer;
        mutant.set_apart = None;
        progress.step();
    }
    memory.map(|it| it.save(harness)).transpose()?;
    Ok(excluded)
}

fn key(test: &Test) -> (String, String) {
    // An edit may move a doctest, whose name ends in its line.
    let name = test.name.split(" (line ").next().unwrap_or_default();
    (test.file.clone(), name.to_owned())
}

impl Usual {
    fn verdict(
        &self,
        harness: &mut Harness,
        id: MutantId,
        has_doctests: bool,
    ) -> Result<Verdict, Error> {
        let mutant = &harness.table().mutants[id as usize];
        let file = mutant.span.file as usize;
        let text = Edit::new(
            &harness.sources()[file].text,
            mutant.span,
            &mutant.replacement,
        )
        .apply();
        match harness.edit(file, text)? {
            Rebuilt::Refused => return Ok((Status::CompileError, None)),
            Rebuilt::BreaksUsers => return Ok((Status::Killed, None)),
            Rebuilt::Endless => return Ok((Status::Timeout, None)),
            Rebuilt::Ready => {}
        }
        let verdict = self.run(harness, 0..harness.tests().len())?;
        if verdict.0.is_caught() || !has_doctests {
            return Ok(verdict);
        }
        let doctests = harness.add_doctests()?;
        let broken = harness
            .unrun()
            .iter()
            .filter(|(_, why)| *why == Exclusion::Failing);
        let mut broken = broken.map(|(test, _)| self.limits.get(&key(test)));
        match broken.find(|it| !matches!(it, Some(None))) {
            Some(known) => Ok((Status::Killed, known.and_then(|it| Some(it.as_ref()?.0)))),
            None => self.run(harness, doctests),
        }
    }

    /// Runs tests until one fails twice.
    fn run(&self, harness: &Harness, tests: std::ops::Range<usize>) -> Result<Verdict, Error> {
        let is_decided = AtomicBool::new(false);
        let verdicts = harness.each(&Vec::from_iter(tests), |runner, &test| {
            let (known, limits) = match self.limits.get(&key(&harness.tests()[test])) {
                Some(Some((known, limits))) => (Some(*known), limits),
                Some(None) => return Ok(None),
                None => (None, &self.others),
            };
            if is_decided.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let mut status = Status::of(runner.run(&[test], limits)?.exit);
            if status == Status::Killed {
                status = Status::of(runner.run(&[test], limits)?.exit);
            }
            is_decided.fetch_or(status.is_caught(), Ordering::Relaxed);
            Ok::<_, Error>(status.is_caught().then_some((status, known)))
        })?;
        Ok(verdicts
            .into_iter()
            .flatten()
            .next()
            .unwrap_or((Status::Survived, None)))
    }
}
