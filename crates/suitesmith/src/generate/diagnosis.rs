//! Picks the tests that lift each mutant's statement highest in Ochiai's ranking.
//!
//! It takes a test to run the same statements under a mutant as without, so no spectrum of a
//! mutant has to be recorded.

use std::collections::{BTreeMap, BTreeSet};

use suitesmith_core::sites::{MutantId, SiteId, SiteTable};
use suitesmith_fitness::diagnosis::{Guide, select};
use suitesmith_project::{Evidence, Picker};

use crate::trial::Statements;

/// Of more mutants than this, every so many stand for the others.
const MAX_MUTANTS: usize = 1500;
/// Each pick looks again at this many of the candidates that seemed best.
const FINALISTS: usize = 16;
/// How often, in all, every candidate gets a new look, since a gain can also rise.
const SWEEPS: usize = 4;

pub(super) struct ByRanks<'a> {
    table: &'a SiteTable,
    guide: Guide,
}

impl<'a> ByRanks<'a> {
    pub fn new(table: &'a SiteTable, guide: Guide) -> Self {
        Self { table, guide }
    }
}

impl Picker for ByRanks<'_> {
    fn shortlist(
        &self,
        suite: &[Vec<SiteId>],
        candidates: &[Vec<SiteId>],
        limit: usize,
    ) -> Vec<usize> {
        select(suite, candidates, limit, self.guide)
    }

    fn pick(
        &self,
        suite: &[Evidence<'_>],
        candidates: &[Evidence<'_>],
        limit: usize,
    ) -> Vec<usize> {
        let statements = Statements::new(self.table);
        let killed = BTreeSet::from_iter(suite.iter().chain(candidates).flat_map(|it| &it.kills));
        let step = killed.len().div_ceil(MAX_MUTANTS).max(1);
        let faults = killed.into_iter().step_by(step).filter_map(|&mutant| {
            Some((
                mutant,
                statements.column(self.table.mutants[mutant as usize].site)?,
            ))
        });
        let mut spectra = Spectra::new(statements.sites.len(), faults);
        if spectra.faults.is_empty() {
            return (0..candidates.len().min(limit)).collect();
        }
        let row = |it: &Evidence<'_>| Row {
            runs: statements.executed(it.trace).collect(),
            kills: it.kills.clone(),
        };
        suite.iter().for_each(|test| spectra.add(&row(test)));
        spectra.pick(&Vec::from_iter(candidates.iter().map(row)), limit)
    }
}

struct Row {
    runs: BTreeSet<usize>,
    /// In order.
    kills: Vec<MutantId>,
}

struct Fault {
    mutant: MutantId,
    statement: usize,
    /// How many tests fail, and how many of those run each statement.
    failing: f32,
    suspects: Vec<(usize, f32)>,
}

struct Spectra {
    /// How many tests run each statement.
    runs: Vec<f32>,
    faults: Vec<Fault>,
}

impl Fault {
    /// What it would be with one more failing test.
    fn failed_by(&self, test: &Row) -> Self {
        let mut suspects = BTreeMap::from_iter(self.suspects.iter().copied());
        for &statement in &test.runs {
            *suspects.entry(statement).or_default() += 1.0;
        }
        Self {
            failing: self.failing + 1.0,
            suspects: suspects.into_iter().collect(),
            ..*self
        }
    }

    /// The rank of its statement. A suspect just below it counts for a part, so that a lead is
    /// worth widening: faults that no mutant stands for need that margin.
    fn rank(&self, runs: &[f32]) -> f32 {
        if self.failing == 0.0 {
            return runs.len() as f32;
        }
        // Ochiai's square is ef² / runs, but for a factor that all statements share.
        let scale = runs[self.statement] / (self.failing * self.failing);
        let weight = |&(statement, failing): &(usize, f32)| match failing * failing * scale
            / runs[statement]
        {
            0.9999.. => 1.0,
            share => 0.5 * (share * share) * (share * share),
        };
        self.suspects.iter().map(weight).sum()
    }
}

impl Spectra {
    fn new(statements: usize, faults: impl Iterator<Item = (MutantId, usize)>) -> Self {
        let fault = |(mutant, statement)| Fault {
            mutant,
            statement,
            failing: 0.0,
            suspects: Vec::new(),
        };
        Self {
            runs: vec![0.0; statements],
            faults: faults.map(fault).collect(),
        }
    }

    fn add(&mut self, test: &Row) {
        test.runs.iter().for_each(|it| self.runs[*it] += 1.0);
        for fault in &mut self.faults {
            if test.kills.binary_search(&fault.mutant).is_ok() {
                *fault = fault.failed_by(test);
            }
        }
    }

    /// The sum of the faults' ranks, if the suite had `test` too.
    fn ranks_with(&self, test: &Row) -> f64 {
        let mut runs = self.runs.clone();
        test.runs.iter().for_each(|it| runs[*it] += 1.0);
        let rank = |fault: &Fault| match test.kills.binary_search(&fault.mutant) {
            Ok(_) => fault.failed_by(test).rank(&runs),
            Err(_) => fault.rank(&runs),
        };
        self.faults.iter().map(rank).map(f64::from).sum()
    }

    /// Adds the best candidate, for as long as that lowers the ranks.
    fn pick(&mut self, candidates: &[Row], limit: usize) -> Vec<usize> {
        let mut left = Vec::from_iter((0..candidates.len()).map(|position| (0.0, position)));
        let mut picks = Vec::new();
        let mut is_stale = false;
        while picks.len() < limit && !left.is_empty() {
            let sweeps = is_stale || picks.len() % limit.div_ceil(SWEEPS) == 0;
            let fresh = if sweeps {
                left.len()
            } else {
                FINALISTS.min(left.len())
            };
            let now: f64 = self
                .faults
                .iter()
                .map(|it| f64::from(it.rank(&self.runs)))
                .sum();
            for (gain, position) in &mut left[..fresh] {
                *gain = now - self.ranks_with(&candidates[*position]);
            }
            left[..fresh].sort_by(|a, b| b.0.total_cmp(&a.0));
            is_stale = left[0].0 <= 0.0;
            if is_stale && sweeps {
                break;
            } else if !is_stale {
                let (_, best) = left.remove(0);
                self.add(&candidates[best]);
                picks.push(best);
                left.sort_by(|a, b| b.0.total_cmp(&a.0));
            }
        }
        picks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(runs: &[usize], kills: &[MutantId]) -> Row {
        Row {
            runs: runs.iter().copied().collect(),
            kills: kills.to_vec(),
        }
    }

    #[test]
    fn a_test_that_runs_the_fault_and_passes_is_left_out() {
        let mut spectra = Spectra::new(3, [(7, 0)].into_iter());
        spectra.add(&row(&[0, 1, 2], &[7]));
        assert_eq!(spectra.faults[0].rank(&spectra.runs), 3.0);
        // The last leaves statements 1 and 2 at 1/2 against 1, in the square of Ochiai.
        let candidates = [row(&[0], &[]), row(&[0, 1], &[7]), row(&[1, 2], &[])];
        assert_eq!(spectra.ranks_with(&candidates[2]), 1.0 + 2.0 * 0.5 / 16.0);
        assert_eq!(spectra.pick(&candidates, 3).first(), Some(&2));
        assert_eq!(spectra.runs[0], spectra.faults[0].failing);
    }
}
