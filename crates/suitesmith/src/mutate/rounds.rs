//! Trying the mutants of one package that are compiled into a harness.

use super::memory::{Memory, Round};
use super::verdict::judge_remembering;
use super::{Mutant, Options, Report, Status};
use crate::core::sites::Omission;
use crate::project::harness::{Channels, Harness, TestId};
use crate::trial::{Baseline, Error, Excluded, Progress, Stage};

/// Tries the mutants of the package in focus: first with its tests, and then with its doctests.
pub(super) fn run(
    harness: &mut Harness,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Report, Error> {
    let mut report = Report::of(harness, options)?;
    let tests: Vec<_> = (0..harness.tests().len()).collect();
    round(
        harness,
        (Round::Tests, &tests),
        options,
        &mut report,
        progress,
    )?;
    if options.doctests && report.mutants.iter().any(Mutant::is_open) && !progress.is_cancelled() {
        progress.begin(Stage::BuildingDoctests, 0);
        let doctests: Vec<_> = harness.add_doctests()?.collect();
        round(
            harness,
            (Round::Doctests, &doctests),
            options,
            &mut report,
            progress,
        )?;
    }
    report.tests = harness.tests().to_vec();
    report
        .excluded
        .extend(Excluded::of(harness, options.leaves_doctests()));
    Ok(report)
}

/// Tries some tests on the mutants that are still alive.
fn round(
    harness: &Harness,
    (round, tests): (Round, &[TestId]),
    options: &Options,
    report: &mut Report,
    progress: &dyn Progress,
) -> Result<(), Error> {
    let is_alive = |it: &&mut Mutant| it.is_open();
    let alive: Vec<_> = report.mutants.iter_mut().filter(is_alive).collect();
    let ids: Vec<_> = alive.iter().map(|mutant| mutant.id).collect();
    let timeout = options.tests.timeout;
    let mut baseline = Baseline::measure(harness, tests, Channels::NONE, timeout, progress)?;
    let open = |path| Memory::open(path, round, &mut baseline, progress);
    let memory = options.state.as_deref().map(open).transpose()?;
    let verdicts = judge_remembering(&mut baseline, &ids, memory.as_ref(), progress)?;
    if let Some(memory) = &memory {
        memory.trust(&baseline);
        memory.save(harness)?;
    }
    for (mutant, (status, killer)) in alive.into_iter().zip(verdicts) {
        let reaching = baseline.reaching(mutant.id);
        let sound = reaching.filter(|&test| baseline.is_sound(test));
        mutant.covered_by.extend(sound.map(|test| tests[test]));
        mutant.covered_by.sort_unstable();
        mutant.killed_by = killer.map(|test| tests[test]);
        mutant.note_round(
            memory
                .as_ref()
                .is_some_and(|it| it.has_kept(mutant.id, status)),
        );
        mutant.set_apart = (status == Status::Ignored).then_some(Omission::CompileTime);
        if (mutant.status, status) != (Status::Survived, Status::NoCoverage) {
            mutant.status = status;
        }
    }
    report.excluded.extend(baseline.excluded());
    Ok(())
}
