//! What a suite is for.

use std::collections::BTreeSet;

use suitesmith_core::sites::{MutantId, SiteKind, SiteTable};
use suitesmith_core::trace::Trace;
use suitesmith_core::{Criterion, Evaluation};
use suitesmith_runtime::record::Channels;

use crate::case::Requirement;

/// What a suite is for. By default, every statement and branch reached and every mutant killed.
#[derive(Default)]
pub struct Aims {
    criteria: Vec<Box<dyn Criterion>>,
    /// Whether any of them needs more of a trace than its hits and calls.
    needs_measures: bool,
    met: BTreeSet<Requirement>,
}

impl Aims {
    /// The suite is to keep every goal of this criterion that its tests can cover.
    pub fn add_criterion(&mut self, criterion: Box<dyn Criterion>) {
        self.needs_measures = true;
        self.add_plain_criterion(criterion);
    }

    /// The same for one that reads only hits and direct calls, which cost far less to record.
    #[doc(hidden)]
    pub fn add_plain_criterion(&mut self, criterion: Box<dyn Criterion>) {
        self.criteria.push(criterion);
    }

    /// Those of the search's channels that tell whether a test meets a requirement.
    pub(super) fn channels(&self, of_search: Channels) -> Channels {
        match self.needs_measures {
            true => of_search,
            false => Channels::HITS | Channels::DIRECT,
        }
    }

    /// Says that other tests cover what this trace does, so that no test is written for it.
    pub fn add_covered(&mut self, table: &SiteTable, trace: &Trace) {
        let covered = self.covered(table, trace);
        self.met.extend(covered);
    }

    /// Says that no test is to be written for this mutant.
    pub fn add_killed(&mut self, mutant: MutantId) {
        self.met.insert(Requirement::Kill(mutant));
    }

    /// Whether other tests have done anything.
    pub fn has_met_any(&self) -> bool {
        !self.met.is_empty()
    }

    pub(super) fn wants(&self, requirement: Requirement) -> bool {
        !self.met.contains(&requirement)
    }

    /// The open requirements that the trace meets, in order.
    pub(super) fn covered(&mut self, table: &SiteTable, trace: &Trace) -> Vec<Requirement> {
        let mut requirements = Vec::with_capacity(trace.hits.len() + 8);
        for hit in &trace.hits {
            match table.sites.get(hit.site as usize).map(|site| site.kind) {
                Some(SiteKind::Condition) => {
                    let taken = [false, true]
                        .into_iter()
                        .filter(|it| hit.distances[usize::from(*it)] == 0.0);
                    requirements
                        .extend(taken.map(|outcome| Requirement::Branch(hit.site, outcome)));
                }
                Some(_) => requirements.push(Requirement::Site(hit.site)),
                None => {}
            }
        }
        for (position, criterion) in self.criteria.iter_mut().enumerate() {
            let mut evaluation = Evaluation::default();
            criterion.judge(trace, &mut evaluation);
            requirements.extend(
                evaluation
                    .covered
                    .into_iter()
                    .map(|goal| Requirement::Goal(position, goal)),
            );
        }
        requirements.retain(|it| self.wants(*it));
        requirements.sort_unstable();
        requirements.dedup();
        requirements
    }
}
