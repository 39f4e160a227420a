//! Keeping the verdicts of earlier runs that cannot have changed.
//!
//! A run is the same as before if all that it executed is. So a kill stands while the killer, and
//! the functions that it ran with the mutant on, are unchanged. A survivor needs that of every test
//! that may kill it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Status;
use super::report::Verdict;
use super::state::{self, Entry, Record, Records};
use crate::core::sites::MutantId;
use crate::project::harness::{Basis, Harness, Run, digest};
use crate::trial::{Baseline, Error, Progress};

/// The state is saved this often, or less if saving is slow, so that a run which is killed loses little.
const SAVING: Duration = Duration::from_secs(2);
/// The hexadecimal digits of a digest that are stored.
const DIGITS: usize = 20;

/// The ways in which a mutant is tried, one after another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Round {
    Tests,
    Doctests,
    Rebuilds,
}

/// What is known of one round on one package. Its methods number tests as the baseline does.
pub(super) struct Memory {
    path: PathBuf,
    name: String,
    basis: Basis,
    /// The key of each mutant.
    keys: Vec<String>,
    /// The number of functions. In the record's digests, tests come after them.
    functions: usize,
    live: Mutex<Live>,
}

struct Live {
    records: Records,
    /// The mutants that this run has tried.
    tried: BTreeSet<MutantId>,
    next_save: Instant,
}

impl Memory {
    /// Reads the state, and tells the baseline which tests need no vetting.
    pub fn open(
        path: &Path,
        round: Round,
        baseline: &mut Baseline,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let harness = baseline.harness;
        let mut records = state::load(path).unwrap_or_else(|error| {
            progress.warn(&format!(
                "{error}; every mutant is tried, and the file is written anew"
            ));
            Records::new()
        });
        let (name, basis) = (
            format!("{} {round:?}", harness.package().name()),
            harness.basis()?,
        );
        let keys = Vec::from_iter(
            (0..harness.table().mutants.len() as MutantId).map(|mutant| {
                // With no probes, and with a build that may break anywhere, any change is a doubt.
                let rest = if round == Round::Rebuilds {
                    basis.whole()
                } else {
                    ""
                };
                short(&digest([basis.mutant(mutant), rest]))
            }),
        );
        // A test that does other work than before has met some change that we cannot see.
        let tests = baseline.tests.iter().map(|test| {
            let fuel = test.is_steady.then_some(test.run.fuel);
            digest([basis.test(test.id), &format!("{fuel:?}")])
        });
        let digests = Vec::from_iter(
            basis
                .functions()
                .iter()
                .cloned()
                .chain(tests)
                .map(|it| short(&it)),
        );

        let old = records
            .remove(&name)
            .filter(|it| it.reads.hold_for(harness, path));
        let mut record = renumbered(old.unwrap_or_default(), digests);
        let known = BTreeSet::from_iter(&keys);
        record.verdicts.retain(|key, _| known.contains(key));
        let functions = basis.functions().len();
        for (position, test) in baseline.tests.iter_mut().enumerate() {
            test.is_vetted = record.vetted.contains(&(functions + position));
        }
        record.reads.extend_by(harness, path);
        records.insert(name.clone(), record);
        let live = Live {
            records,
            tried: BTreeSet::new(),
            next_save: Instant::now() + SAVING,
        };
        Ok(Self {
            path: path.to_owned(),
            name,
            basis,
            keys,
            functions,
            live: Mutex::new(live),
        })
    }

    /// The earlier verdict on a mutant, if it holds for the tests that may now kill it.
    pub fn recall(&self, mutant: MutantId, candidates: &[usize]) -> Option<Verdict> {
        let live = self.live();
        let entry = live.records[&self.name]
            .verdicts
            .get(&self.keys[mutant as usize])?;
        let was_tried = |test: &usize| entry.tests.contains(&(self.functions + test));
        match entry.status {
            status if status.is_missed() => {
                candidates.iter().all(was_tried).then_some((status, None))
            }
            // The build decided it.
            status if entry.tests.is_empty() => Some((status, None)),
            status => Some((status, Some(candidates.iter().copied().find(was_tried)?))),
        }
    }

    /// Notes a verdict, with the tests that might have killed the mutant and the runs that decided it.
    pub fn record(
        &self,
        harness: &Harness,
        mutant: MutantId,
        (status, killer): Verdict,
        candidates: &[usize],
        runs: &[Run],
    ) -> Result<(), Error> {
        let tests = if status.is_missed() {
            candidates
        } else {
            killer.as_slice()
        };
        let entry = Entry {
            status,
            tests: tests.iter().map(|test| self.functions + test).collect(),
            functions: runs
                .iter()
                .flat_map(|run| self.basis.entered(run))
                .collect(),
        };
        let mut live = self.live();
        live.tried.insert(mutant);
        self.own(&mut live)
            .verdicts
            .insert(self.keys[mutant as usize].clone(), entry);
        if Instant::now() < live.next_save {
            return Ok(());
        }
        self.write(&mut live, harness)
    }

    /// Whether a mutant's verdict is from an earlier run.
    pub fn has_kept(&self, mutant: MutantId, status: Status) -> bool {
        status != Status::Pending && !self.live().tried.contains(&mutant)
    }

    /// Notes the tests that are vetted by now.
    pub fn trust(&self, baseline: &Baseline) {
        let vetted = baseline
            .sound()
            .filter(|&test| baseline.tests[test].is_vetted);
        self.own(&mut self.live()).vetted = vetted.map(|test| self.functions + test).collect();
    }

    pub fn save(&self, harness: &Harness) -> Result<(), Error> {
        self.write(&mut self.live(), harness)
    }

    fn write(&self, live: &mut Live, harness: &Harness) -> Result<(), Error> {
        let started = Instant::now();
        self.own(live).reads.extend_by(harness, &self.path);
        state::save(&self.path, &live.records)?;
        live.next_save = Instant::now() + SAVING.max(started.elapsed() * 20);
        Ok(())
    }

    fn own<'a>(&self, live: &'a mut Live) -> &'a mut Record {
        live.records.entry(self.name.clone()).or_default()
    }

    fn live(&self) -> MutexGuard<'_, Live> {
        self.live.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn short(digest: &str) -> String {
    digest.chars().take(DIGITS).collect()
}

/// The part of a record that still holds, with positions in `digests`.
fn renumbered(old: Record, digests: Vec<String>) -> Record {
    let positions = BTreeMap::from_iter(digests.iter().zip(0..));
    let new = |position: &usize| positions.get(old.digests.get(*position)?).copied();
    let renumber = |(key, entry): (String, Entry)| {
        let functions = entry.functions.iter().map(new).collect::<Option<_>>()?;
        let tests = BTreeSet::from_iter(entry.tests.iter().filter_map(new));
        // A survivor loses nothing by a test that has gone.
        let holds = entry.status.is_missed() || tests.len() == entry.tests.len();
        holds.then_some((
            key,
            Entry {
                tests,
                functions,
                ..entry
            },
        ))
    };
    Record {
        vetted: old.vetted.iter().filter_map(new).collect(),
        verdicts: old.verdicts.into_iter().filter_map(renumber).collect(),
        reads: old.reads,
        digests,
    }
}
