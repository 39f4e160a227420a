use std::fmt;
use std::ops::Range;

use suitesmith_core::trace::{Ending, Trace};
use suitesmith_core::{Criterion, Evaluation, ExecutionError, Executor, GoalId, Goals};

/// What a failed test pays on every goal: more than any near miss.
const FAILURE_PENALTY: f64 = 1.0;

/// The goals of several criteria, numbered one after another, and the executor that runs tests.
pub struct Coverage<E> {
    executor: E,
    criteria: Vec<(Box<dyn Criterion>, Range<GoalId>)>,
    parents: Vec<Vec<GoalId>>,
    /// For each uncovered goal, the children that may be waiting for it. It is empty while
    /// waiting goals are measured too.
    waiting: Vec<Vec<GoalId>>,
    part: Evaluation,
    whole: Evaluation,
}

impl<E> Coverage<E> {
    /// Joins `criteria` in the order given.
    pub fn new(executor: E, criteria: Vec<Box<dyn Criterion>>) -> Self {
        let mut parents = Vec::new();
        let place = |criterion: Box<dyn Criterion>| {
            let (first, count) = (parents.len() as GoalId, criterion.count() as GoalId);
            parents.extend((0..count).map(|goal| {
                let own = criterion
                    .parents(goal)
                    .iter()
                    .filter(|&&parent| parent < count);
                own.map(|parent| first + parent).collect()
            }));
            (criterion, first..first + count)
        };
        Self {
            executor,
            criteria: criteria.into_iter().map(place).collect(),
            parents,
            waiting: Vec::new(),
            part: Evaluation::default(),
            whole: Evaluation::default(),
        }
    }

    /// Each criterion with the range of its goals.
    pub fn criteria(&self) -> impl Iterator<Item = (&dyn Criterion, Range<GoalId>)> {
        self.criteria
            .iter()
            .map(|(criterion, goals)| (criterion.as_ref(), goals.clone()))
    }

    /// The goals of the first criterion called `name`.
    pub fn range(&self, name: &str) -> Option<Range<GoalId>> {
        self.criteria()
            .find_map(|(criterion, goals)| (criterion.name() == name).then_some(goals))
    }

    /// What `goal` asks for, if there is such a goal.
    pub fn describe(&self, goal: GoalId) -> Option<String> {
        let (criterion, goals) = self.criteria().find(|(_, goals)| goals.contains(&goal))?;
        Some(criterion.describe(goal - goals.start))
    }

    /// The executor.
    pub fn executor(&self) -> &E {
        &self.executor
    }

    /// The executor, for running tests outside the search.
    pub fn executor_mut(&mut self) -> &mut E {
        &mut self.executor
    }

    /// Gives the executor back.
    pub fn into_executor(self) -> E {
        self.executor
    }

    /// Judges one trace by every criterion. Ids beyond a criterion's own count are ignored.
    ///
    /// A failed test covers nothing, but still guides: it misses the goals that it reached by 1,
    /// and the others by 1 more than it would have.
    pub fn judge(&mut self, trace: &Trace) -> Evaluation {
        let Self {
            criteria,
            part,
            whole,
            ..
        } = self;
        let failed = trace.ending == Ending::Failed;
        let penalty = if failed { FAILURE_PENALTY } else { 0.0 };
        whole.covered.clear();
        whole.missed.clear();
        whole.cost = trace.cost;
        for (criterion, goals) in criteria {
            part.covered.clear();
            part.missed.clear();
            criterion.judge(trace, part);
            let (first, count) = (goals.start, goals.end - goals.start);
            let reached = part
                .covered
                .iter()
                .filter(|&&goal| goal < count)
                .map(|goal| first + goal);
            if failed {
                whole.missed.extend(reached.map(|goal| (goal, penalty)));
            } else {
                whole.covered.extend(reached);
            }
            let missed = part.missed.iter().filter(|&&(goal, _)| goal < count);
            whole
                .missed
                .extend(missed.map(|&(goal, fitness)| (first + goal, fitness + penalty)));
        }
        whole.clone()
    }

    /// Judges a trace, and again if it opens the way to goals that were waiting.
    fn judge_and_open(&mut self, trace: &Trace) -> Evaluation {
        let evaluation = self.judge(trace);
        let mut has_opened = false;
        if !self.waiting.is_empty() {
            for &goal in &evaluation.covered {
                has_opened |= self.open_children(goal);
            }
        }
        if has_opened {
            self.judge(trace)
        } else {
            evaluation
        }
    }

    /// Says whether any child was waiting for `goal`.
    fn open_children(&mut self, goal: GoalId) -> bool {
        let children = match self.waiting.get_mut(goal as usize) {
            Some(children) if !children.is_empty() => std::mem::take(children),
            _ => return false,
        };
        for child in children {
            self.set_waiting(child, false);
        }
        true
    }

    fn set_waiting(&mut self, goal: GoalId, waits: bool) {
        if let Some((criterion, own)) = self.owner(goal) {
            criterion.set_waiting(own, waits);
        }
    }

    /// The criterion that has `goal`, and its own number for it.
    fn owner(&mut self, goal: GoalId) -> Option<(&mut Box<dyn Criterion>, GoalId)> {
        let mut criteria = self.criteria.iter_mut();
        let (criterion, goals) = criteria.find(|(_, goals)| goals.contains(&goal))?;
        Some((criterion, goal - goals.start))
    }
}

impl<T, E: Executor<T>> Goals<T> for Coverage<E> {
    fn count(&self) -> usize {
        self.parents.len()
    }

    fn parents(&self, goal: GoalId) -> &[GoalId] {
        self.parents.get(goal as usize).map_or(&[], Vec::as_slice)
    }

    fn evaluate(&mut self, tests: &[&T]) -> Result<Vec<Evaluation>, ExecutionError> {
        let traces = self.executor.execute(tests)?;
        if traces.len() != tests.len() {
            let (traces, tests) = (traces.len(), tests.len());
            return Err(ExecutionError::new(format!(
                "the executor returned {traces} traces for {tests} tests"
            )));
        }
        Ok(traces
            .iter()
            .map(|trace| self.judge_and_open(trace))
            .collect())
    }

    fn retire(&mut self, goal: GoalId) {
        self.open_children(goal);
        if let Some((criterion, own)) = self.owner(goal) {
            criterion.retire(own);
        }
    }

    fn skip_waiting(&mut self, skips: bool) {
        for child in std::mem::take(&mut self.waiting).concat() {
            self.set_waiting(child, false);
        }
        if !skips {
            return;
        }
        let mut waiting = vec![Vec::new(); self.parents.len()];
        for (goal, parents) in (0..).zip(&self.parents) {
            for &parent in parents {
                waiting[parent as usize].push(goal);
            }
        }
        for child in waiting.concat() {
            self.set_waiting(child, true);
        }
        self.waiting = waiting;
    }
}

impl<E> fmt::Debug for Coverage<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(
                self.criteria()
                    .map(|(criterion, goals)| (criterion.name(), goals)),
            )
            .finish()
    }
}
