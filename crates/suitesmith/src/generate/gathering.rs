//! Keeps tests for a criterion that has no say in the search.

use std::collections::BTreeMap;

use suitesmith_core::sequence::Test;
use suitesmith_core::trace::{Ending, Trace};
use suitesmith_core::{Criterion, Evaluation, ExecutionError, Executor, GoalId};

/// An executor that notes the shortest test for each goal, as tests pass through it.
pub(super) struct Gathering<E> {
    pub executor: E,
    criterion: Option<Box<dyn Criterion>>,
    shortest: BTreeMap<GoalId, Test>,
}

impl<E> Gathering<E> {
    pub fn new(executor: E, mut criterion: Option<Box<dyn Criterion>>) -> Self {
        // No distances are wanted.
        if let Some(criterion) = &mut criterion {
            (0..criterion.count() as GoalId).for_each(|goal| criterion.retire(goal));
        }
        Self {
            executor,
            criterion,
            shortest: BTreeMap::new(),
        }
    }

    /// The executor, and the tests that were kept, some more than once.
    pub fn finish(self) -> (E, Vec<Test>) {
        let mut tests = Vec::from_iter(self.shortest.into_values());
        tests.dedup();
        (self.executor, tests)
    }
}

impl<E: Executor<Test>> Executor<Test> for Gathering<E> {
    fn execute(&mut self, tests: &[&Test]) -> Result<Vec<Trace>, ExecutionError> {
        let traces = self.executor.execute(tests)?;
        let Some(criterion) = &mut self.criterion else {
            return Ok(traces);
        };
        for (&test, trace) in tests
            .iter()
            .zip(&traces)
            .filter(|(_, it)| it.ending != Ending::Failed)
        {
            let mut evaluation = Evaluation::default();
            criterion.judge(trace, &mut evaluation);
            for goal in evaluation.covered {
                let known = self.shortest.get(&goal);
                if known.is_none_or(|it| test.statements.len() < it.statements.len()) {
                    self.shortest.insert(goal, test.clone());
                }
            }
        }
        Ok(traces)
    }
}
