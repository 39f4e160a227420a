//! Finding a test that kills a mutant, with few processes.

use super::Status;
use super::memory::Memory;
use super::report::Verdict;
use crate::core::sites::MutantId;
use crate::project::harness::{Channels, Exit, Run, Runner};
use crate::trial::{Baseline, Error, Patience, Progress, Stage};

/// The most tests in one process, all of which run even if the first fails.
const MAX_BATCH: usize = 64;

/// The verdict on each mutant. None rests on a test that turned out to be flaky.
pub(crate) fn judge(
    baseline: &mut Baseline,
    mutants: &[MutantId],
    progress: &dyn Progress,
) -> Result<Vec<Verdict>, Error> {
    judge_remembering(baseline, mutants, None, progress)
}

/// The same, but it takes from `memory` the verdicts that still hold, and adds the others.
pub(super) fn judge_remembering(
    baseline: &mut Baseline,
    mutants: &[MutantId],
    memory: Option<&Memory>,
    progress: &dyn Progress,
) -> Result<Vec<Verdict>, Error> {
    let mut verdicts = vec![(Status::Pending, None); mutants.len()];
    let mut open: Vec<_> = (0..mutants.len()).collect();
    let channels = memory.map_or(Channels::NONE, |_| Channels::HITS);
    loop {
        open.retain(|&index| {
            let mutant = mutants[index];
            let kept = memory.and_then(|it| it.recall(mutant, &candidates(baseline, mutant)));
            let kept = kept.filter(|it| it.0.is_caught() || it.0 == missed(baseline, mutant));
            kept.map(|it| verdicts[index] = it).is_none()
        });
        progress.begin(Stage::Mutating, open.len());
        let found = baseline.harness.each(&open, |runner, &index| {
            if progress.is_cancelled() {
                return Ok((Status::Pending, None));
            }
            let mutant = mutants[index];
            let (verdict, runs) = verdict(baseline, runner, mutant, channels)?;
            if let Some(memory) = memory {
                memory.record(
                    baseline.harness,
                    mutant,
                    verdict,
                    &candidates(baseline, mutant),
                    &runs,
                )?;
            }
            progress.step();
            Ok::<_, Error>(verdict)
        })?;
        for (index, verdict) in open.into_iter().zip(found) {
            verdicts[index] = verdict;
        }
        if !baseline.vet(verdicts.iter().filter_map(|(_, killer)| *killer))? {
            set_apart(baseline, mutants, &mut verdicts)?;
            return Ok(verdicts);
        }
        let is_void = |index: &usize| match verdicts[*index] {
            (_, Some(killer)) => !baseline.is_sound(killer),
            (_, None) => !is_reached(baseline, mutants[*index]),
        };
        open = (0..mutants.len()).filter(is_void).collect();
    }
}

/// A mutant is switched on at run time. If the compiler may run its function too, an edit changes
/// constants that the switch does not, and we cannot call it missed.
fn set_apart(
    baseline: &Baseline,
    mutants: &[MutantId],
    verdicts: &mut [Verdict],
) -> Result<(), Error> {
    if !verdicts.iter().any(|(status, _)| status.is_missed()) {
        return Ok(());
    }
    let table = baseline.harness.table();
    let functions = baseline.harness.compile_time_functions()?;
    for (&mutant, (status, _)) in mutants.iter().zip(verdicts) {
        let site = &table.sites[table.mutants[mutant as usize].site as usize];
        if status.is_missed() && functions.contains(&site.function) {
            *status = Status::Ignored;
        }
    }
    Ok(())
}

fn is_reached(baseline: &Baseline, mutant: MutantId) -> bool {
    baseline.reaching(mutant).any(|it| baseline.is_sound(it))
}

/// What a mutant is that no test kills.
fn missed(baseline: &Baseline, mutant: MutantId) -> Status {
    match is_reached(baseline, mutant) {
        true => Status::Survived,
        false => Status::NoCoverage,
    }
}

/// The tests that may kill a mutant, cheapest first.
fn candidates(baseline: &Baseline, mutant: MutantId) -> Vec<usize> {
    baseline
        .infected(mutant)
        .filter(|&it| baseline.is_sound(it))
        .collect()
}

/// Gives the verdict, and the runs that it rests on.
fn verdict(
    baseline: &Baseline,
    runner: &mut Runner,
    mutant: MutantId,
    channels: Channels,
) -> Result<(Verdict, Vec<Run>), Error> {
    let mut run =
        |tests: &[usize]| baseline.run(runner, tests, Some(mutant), channels, Patience::Full);
    let mut passed = Vec::new();
    for batch in batches(baseline, candidates(baseline, mutant)) {
        let together = run(&batch)?;
        if together.passed() {
            passed.push(together);
            continue;
        }
        if let ([test], true) = (&batch[..], together.is_endless()) {
            return Ok(((Status::Timeout, Some(*test)), vec![together]));
        }
        // Only a test that also fails alone kills, so neither chance nor a neighbour is the cause.
        let mut suspects = batch;
        let names = baseline.harness.tests();
        suspects.sort_by_cached_key(|&test| !together.blames(&names[baseline.tests[test].id]));
        for test in suspects {
            let alone = run(&[test])?;
            match Status::of(alone.exit) {
                Status::Survived => passed.push(alone),
                status => return Ok(((status, Some(test)), vec![alone])),
            }
        }
    }
    Ok(((missed(baseline, mutant), None), passed))
}

impl Status {
    /// What one run says of its mutant.
    pub(super) fn of(exit: Exit) -> Self {
        match exit {
            Exit::Passed => Self::Survived,
            Exit::OutOfFuel | Exit::Hung => Self::Timeout,
            _ => Self::Killed,
        }
    }
}

/// Groups tests into processes. Most kills come early, so later processes take more tests.
fn batches(baseline: &Baseline, tests: Vec<usize>) -> Vec<Vec<usize>> {
    let mut batches: Vec<Vec<usize>> = Vec::new();
    for test in tests {
        let mut sizes = (1..).map(|number| MAX_BATCH.min(4 * number * number));
        let has_room = |batch: &&mut Vec<usize>| {
            sizes.next() > Some(batch.len()) && baseline.can_batch(batch[0], test)
        };
        match batches.iter_mut().find(has_room) {
            Some(batch) => batch.push(test),
            None => batches.push(vec![test]),
        }
    }
    batches
}
