//! What each mutant does to the failing tests, and to a sample of the passing ones.

use crate::core::sites::MutantId;
use crate::faults::formula::Ochiai;
use crate::faults::{Counts, Formula};
use crate::locate::metallaxis::differ;
use crate::project::harness::{Channels, Exit, Runner};
use crate::trial::{Baseline, Error, Patience};

/// The most passing tests that a mutant is tried on.
const PASSING: usize = 16;
/// The same for tests that each need a process.
const PASSING_ALONE: usize = 3;

/// Shares are of the failing tests that were tried.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Trial {
    /// The share that pass with it.
    pub fixed: f64,
    /// The share that pass, or fail in another way.
    pub changed: f64,
    /// About how many passing tests fail with it.
    pub broken: f64,
}

impl Trial {
    /// That of a mutant which undoes the fault.
    pub const REPAIR: Self = Self {
        fixed: 1.0,
        changed: 1.0,
        broken: 0.0,
    };

    /// High for a mutant that fixes failing tests and breaks no others, as in MUSE.
    pub fn repair(self) -> f64 {
        self.fixed / (1.0 + self.broken).sqrt()
    }

    /// The score of Metallaxis, where so many tests fail.
    pub fn metallaxis(self, failing: usize) -> f64 {
        let ef = (self.changed * failing as f64).ceil() as usize;
        Ochiai.suspiciousness(Counts {
            ef,
            nf: failing.saturating_sub(ef),
            ep: self.broken.round() as usize,
            np: 0,
        })
    }
}

/// `rows` are the tests that count, and ascend.
pub(super) fn try_mutant(
    baseline: &Baseline,
    runner: &mut Runner,
    mutant: MutantId,
    failing: &[usize],
    rows: &[usize],
) -> Result<Trial, Error> {
    let mut run = |tests: &[usize]| {
        baseline.run(runner, tests, Some(mutant), Channels::NONE, Patience::Short)
    };
    let (mut trial, share) = (Trial::default(), 1.0 / failing.len() as f64);
    for test in baseline.infected(mutant).filter(|it| failing.contains(it)) {
        let after = run(&[test])?;
        trial.fixed += share * f64::from(after.passed());
        trial.changed += share * f64::from(differ(&baseline.tests[test].run, &after));
        if after.is_endless() {
            break;
        }
    }
    let counts = |it: &usize| baseline.is_sound(*it) && rows.binary_search(it).is_ok();
    let passing = Vec::from_iter(baseline.infected(mutant).filter(counts));
    let Some(&first) = passing.first().filter(|_| trial.changed > 0.0) else {
        return Ok(trial);
    };
    let batch = passing
        .iter()
        .copied()
        .filter(|&it| baseline.can_batch(first, it));
    let batch = Vec::from_iter(batch.take(PASSING));
    let groups = match batch.len() > 1 {
        true => vec![&batch[..]],
        false => passing.chunks(1).take(PASSING_ALONE).collect(),
    };
    let (mut tried, mut broken) = (0, 0);
    for group in groups {
        let after = run(group)?;
        let is_blamed =
            |&&test: &&usize| after.blames(&baseline.harness.tests()[baseline.tests[test].id]);
        tried += group.len();
        broken += match after.exit {
            Exit::Passed => 0,
            Exit::Failed => group.iter().filter(is_blamed).count().max(1),
            _ => group.len(),
        };
    }
    trial.broken = (passing.len() * broken) as f64 / tried as f64;
    Ok(trial)
}
