//! Finding a test that kills a mutant, with few processes.

use super::Status;
use crate::core::sites::MutantId;
use crate::project::harness::{Channels, Exit, Runner};
use crate::trial::{Baseline, Error, Patience, Progress, Stage};

/// The most tests in one process, all of which run even if the first fails.
const MAX_BATCH: usize = 64;

/// What became of a mutant, and which test of the baseline killed it.
type Verdict = (Status, Option<usize>);

/// The verdict on each mutant. None rests on a test that turned out to be flaky.
pub(crate) fn judge(
    baseline: &mut Baseline,
    mutants: &[MutantId],
    progress: &dyn Progress,
) -> Result<Vec<Verdict>, Error> {
    let mut verdicts = vec![(Status::Pending, None); mutants.len()];
    let mut open: Vec<_> = (0..mutants.len()).collect();
    loop {
        progress.begin(Stage::Mutating, open.len());
        let found = baseline.harness.each(&open, |runner, &index| {
            if progress.is_cancelled() {
                return Ok((Status::Pending, None));
            }
            verdict(baseline, runner, mutants[index]).inspect(|_| progress.step())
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

fn verdict(baseline: &Baseline, runner: &mut Runner, mutant: MutantId) -> Result<Verdict, Error> {
    let mut run =
        |tests: &[usize]| baseline.run(runner, tests, Some(mutant), Channels::NONE, Patience::Full);
    let infected = baseline.infected(mutant);
    for batch in batches(baseline, infected.filter(|&it| baseline.is_sound(it))) {
        let together = run(&batch)?;
        if together.passed() {
            continue;
        }
        if let ([test], Exit::OutOfFuel | Exit::Hung) = (&batch[..], together.exit) {
            return Ok((Status::Timeout, Some(*test)));
        }
        // Only a test that also fails alone kills, so neither chance nor a neighbour is the cause.
        let mut suspects = batch;
        let names = baseline.harness.tests();
        suspects.sort_by_cached_key(|&test| !together.blames(&names[baseline.tests[test].id]));
        for test in suspects {
            match run(&[test])?.exit {
                Exit::Passed => {}
                Exit::OutOfFuel | Exit::Hung => return Ok((Status::Timeout, Some(test))),
                _ => return Ok((Status::Killed, Some(test))),
            }
        }
    }
    Ok(match is_reached(baseline, mutant) {
        true => (Status::Survived, None),
        false => (Status::NoCoverage, None),
    })
}

/// Groups tests into processes. Most kills come early, so later processes take more tests.
fn batches(baseline: &Baseline, tests: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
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
