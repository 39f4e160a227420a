//! Runs tests again at other times and addresses, and gives up what does not last.

use std::collections::BTreeSet;

use suitesmith_core::sequence::Variables;

use super::analyser::Analyser;
use super::observed::ObservedTest;
use crate::case::TestCase;
use crate::error::Error;
use crate::run::{End, Job, Run};
use crate::subject::Skipped;

/// A prime number of days, hours and seconds, so that no part of a date stays the same.
/// It must be odd, since the worker chooses its number of cores by the parity of a multiple.
pub(crate) const SKEW: u64 = 401 * 86_400 + 7 * 3600 + 1861;

impl Analyser<'_, '_> {
    /// Removes each assertion that varies. A test goes if it does not end the same way, or passes
    /// such a value on.
    pub fn remove_flaky(
        &mut self,
        observed_tests: &mut [Option<ObservedTest>],
        repeats: u64,
    ) -> Result<(), Error> {
        for repeat in 1..=repeats {
            let tests = observed_tests.iter().flatten();
            let jobs = Vec::from_iter(tests.map(|it| Job::new(&it.test)));
            let runs = self.workers.run_elsewhere(&jobs, repeat * SKEW)?;
            let slots = observed_tests.iter_mut().filter(|slot| slot.is_some());
            for (slot, run) in slots.zip(runs) {
                if let Some(lost) = slot.take_if(|it| !self.keep_what_lasts(it, &run)) {
                    let target = self.subject.target(&lost.test);
                    self.flaky.extend(target.map(|it| it.call.item.clone()));
                }
            }
        }
        Ok(())
    }

    /// Gives whether the test itself lasts.
    fn keep_what_lasts(&mut self, observed: &mut ObservedTest, run: &Run) -> bool {
        let difference = observed.difference(run).unwrap_or_default();
        let is_observer = |at: &usize| observed.observers.iter().any(|it| usize::from(it) == *at);
        let broken = difference.breaks.filter(is_observer);
        if let Some(operation) = broken.and_then(|at| observed.test.statements[at].operation()) {
            self.observers.forget(operation);
        }
        let unconfirmed = match broken.is_some() || run.end == End::NotRun {
            true => observed.observers,
            false => Variables::default(),
        };
        observed.forget(difference.assertions | unconfirmed);
        difference.breaks == broken && (difference.assertions & observed.test.used()).is_empty()
    }

    /// The functions that only flaky tests have reached.
    pub fn lost_to_flakiness(&self, cases: &[TestCase]) -> Vec<Skipped> {
        let hits = cases.iter().flat_map(|it| &it.run.trace.hits);
        let reached = BTreeSet::from_iter(hits.map(|it| self.subject.function_at(it.site)));
        let is_reached = |item: &str| {
            let operations = (0..).zip(&self.subject.model.operations);
            let mut own = operations.filter(|(_, it)| it.call.item == item);
            own.any(|(id, _)| {
                self.subject
                    .function(id)
                    .is_some_and(|it| reached.contains(&it))
            })
        };
        let lost = self.flaky.iter().filter(|it| !is_reached(it));
        lost.map(|item| Skipped {
            item: item.clone(),
            reason: "its tests do not end the same way in every run".to_owned(),
        })
        .collect()
    }
}
