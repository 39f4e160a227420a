//! Further tests for a suite that is to locate faults.
//!
//! A statement stands out in a ranking if the tests through it have little else in common, and if
//! they fail when it is wrong. So candidates are gathered for their paths, picked for how they
//! rank the mutants, and keep every assertion that kills.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use suitesmith_core::Rng;
use suitesmith_core::sequence::Test;
use suitesmith_core::sites::{MutantId, SiteId, SiteKind, SiteTable};
use suitesmith_core::trace::Trace;

use super::analyser::Analyser;
use super::observed::ObservedTest;
use super::selection::Chosen;
use super::{assertions, offspring, parts};
use crate::case::Requirement;
use crate::error::Error;

/// For each test that may be added, how many paths are shortlisted.
const PATHS: usize = 3;
/// How many tests with the same path compete for its place.
const RIVALS: usize = 2;
/// How many variations of each test of the suite compete too, and how many are tried for that.
/// They are the likeliest to kill the mutants that only it kills.
const NEIGHBOURS: usize = 4;
const VARIATIONS: usize = 24;

/// What one test runs and kills.
#[derive(Debug)]
pub struct Evidence<'a> {
    /// With no mutant.
    pub trace: &'a Trace,
    /// In order.
    pub kills: Vec<MutantId>,
}

/// Chooses tests to add to a suite. Each method gives at most `limit` positions in `candidates`.
pub trait Picker {
    /// By their sites alone.
    fn shortlist(
        &self,
        suite: &[Vec<SiteId>],
        candidates: &[Vec<SiteId>],
        limit: usize,
    ) -> Vec<usize>;

    /// By what they kill too.
    fn pick(&self, suite: &[Evidence<'_>], candidates: &[Evidence<'_>], limit: usize)
    -> Vec<usize>;
}

impl Analyser<'_, '_> {
    /// The `chosen` tests, and at most `limit` more that are made from `wholes`.
    pub(super) fn extend(
        &mut self,
        wholes: Vec<Test>,
        chosen: Vec<Chosen>,
        limit: usize,
        picker: &dyn Picker,
        rng: &mut Rng,
    ) -> Result<Vec<Chosen>, Error> {
        let own = self.as_written(&chosen)?;
        let mut tests = self.shortlist(wholes, &own, PATHS * limit, picker)?;
        tests.extend(self.neighbours(&chosen, rng)?);
        let mut observed = self.add_observers(tests)?;
        self.remove_unsound(&mut observed, 2)?;
        let observed = Vec::from_iter(observed.into_iter().flatten().map(|it| (it, Vec::new())));
        let candidates = self.as_written(&observed)?;

        let picks = picker.pick(&self.evidence(&own), &self.evidence(&candidates), limit);
        let picked = picks.into_iter().filter_map(|it| candidates.get(it));
        let added = Vec::from_iter(picked.map(|it| (it.clone(), it.requirements().collect())));
        let added = self.minimise(&added)?;
        self.with_every_assertion(chosen.into_iter().chain(added))
    }

    /// Mutants that crash are left out, as they were tried on too few tests to be ranked.
    fn evidence<'s>(&self, observed_tests: &'s [ObservedTest]) -> Vec<Evidence<'s>> {
        let is_known = |mutant: &MutantId| !self.workers.is_deadly(*mutant);
        let each = observed_tests.iter().map(|it| Evidence {
            trace: &it.run.trace,
            kills: it.kills.keys().copied().filter(is_known).collect(),
        });
        each.collect()
    }

    /// Each test with only the observers that it asserts through, and with all its kills.
    fn as_written(&mut self, chosen: &[Chosen]) -> Result<Vec<ObservedTest>, Error> {
        let tests = chosen
            .iter()
            .map(|(it, requirements)| assertions::choose(self, it, requirements).0);
        let observed_tests = self.analyse(tests.collect())?;
        self.with_all_kills(observed_tests.into_iter().flatten().collect())
    }

    /// The parts of `wholes` whose paths best tell statements apart.
    fn shortlist(
        &mut self,
        wholes: Vec<Test>,
        own: &[ObservedTest],
        limit: usize,
        picker: &dyn Picker,
    ) -> Result<Vec<Test>, Error> {
        let table = self.subject.table();
        let tests = wholes.into_iter().flat_map(|whole| {
            let checks = parts::checks(self.subject, &self.observers, &whole);
            checks.into_iter().chain([whole])
        });
        let mut by_path: BTreeMap<Vec<SiteId>, Vec<ObservedTest>> = BTreeMap::new();
        for observed in self
            .analyse(tests.collect())?
            .into_iter()
            .flatten()
            .filter(can_fail)
        {
            by_path
                .entry(path(table, &observed))
                .or_default()
                .push(observed);
        }
        let own = Vec::from_iter(own.iter().map(|it| path(table, it)));
        let (paths, mut rivals): (Vec<_>, Vec<_>) = by_path.into_iter().unzip();
        let mut tests = Vec::new();
        for position in picker.shortlist(&own, &paths, limit) {
            let mut rivals = rivals
                .get_mut(position)
                .map(std::mem::take)
                .unwrap_or_default();
            rivals.sort_by_key(|it| (Reverse(it.infected().count()), it.cost()));
            rivals.dedup_by(|a, b| a.test == b.test);
            tests.extend(rivals.into_iter().take(RIVALS).map(|it| it.test));
        }
        Ok(tests)
    }

    /// For each test, variations that take other paths and infect most of what it is kept to kill.
    fn neighbours(&mut self, chosen: &[Chosen], rng: &mut Rng) -> Result<Vec<Test>, Error> {
        let (sequences, table) = (self.workers.sequences(), self.subject.table());
        let mut tests = Vec::new();
        for (observed, requirements) in chosen {
            let wanted = BTreeSet::from_iter(requirements.iter().filter_map(Requirement::mutant));
            let shared = |it: &ObservedTest| it.infected().filter(|it| wanted.contains(it)).count();
            let parent = observed.base();
            let children = (0..VARIATIONS).map(|_| offspring::child(&sequences, &parent, rng));
            let children = children.flat_map(|it| parts::independent(&self.subject.api, &it));
            let children = self.analyse(children.collect())?.into_iter().flatten();
            let mut children =
                Vec::from_iter(children.filter(can_fail).filter(|it| shared(it) > 0));
            children.sort_by_cached_key(|it| (Reverse(shared(it)), it.cost()));
            let mut seen = BTreeSet::new();
            children.retain(|it| it.test != parent && seen.insert(path(table, it)));
            tests.extend(children.into_iter().take(NEIGHBOURS).map(|it| it.test));
        }
        Ok(tests)
    }

    /// Each test once, needed for all that it can kill without a further observer.
    fn with_every_assertion(
        &mut self,
        chosen: impl Iterator<Item = Chosen>,
    ) -> Result<Vec<Chosen>, Error> {
        let (observed_tests, requirements): (Vec<ObservedTest>, Vec<Vec<Requirement>>) =
            chosen.unzip();
        let mut all: Vec<Chosen> = Vec::new();
        for (observed, mut requirements) in self
            .with_all_kills(observed_tests)?
            .into_iter()
            .zip(requirements)
        {
            let kills = observed.kills.iter();
            let own = kills.filter(|(_, it)| !(it.assertions - observed.observers).is_empty());
            requirements.extend(own.map(|(mutant, _)| Requirement::Kill(*mutant)));
            if all.iter().all(|(other, _)| other.test != observed.test) {
                all.push((observed, requirements));
            }
        }
        Ok(all)
    }

    fn with_all_kills(
        &mut self,
        mut observed_tests: Vec<ObservedTest>,
    ) -> Result<Vec<ObservedTest>, Error> {
        let infections = self.infections(&observed_tests).into_iter();
        let pairs =
            infections.flat_map(|(mutant, all)| all.into_iter().map(move |it| (mutant, it)));
        self.fill_matrix(&mut observed_tests, pairs.collect())?;
        Ok(observed_tests)
    }
}

/// A test that expects a panic passes under nearly any fault.
fn can_fail(observed: &ObservedTest) -> bool {
    observed.expected_panic().is_none()
}

fn path(table: &SiteTable, observed: &ObservedTest) -> Vec<SiteId> {
    let sites = observed.run.trace.hits.iter().map(|hit| hit.site);
    let sites = sites.filter(|site| table.sites[*site as usize].kind != SiteKind::Condition);
    Vec::from_iter(BTreeSet::from_iter(sites))
}
