//! One search, from the first call to the shrunk inputs.

use std::collections::BTreeSet;
use std::ops::Range;

use suitesmith_core::sequence::Test;
use suitesmith_core::trace::{Ending, Trace};
use suitesmith_core::{ExecutionError, Executor, GoalId};
use suitesmith_fitness::criteria::HitCounts;
use suitesmith_fitness::{Coverage, Structure, Summary, Tally};
use suitesmith_search::{Cancellation, Runner};

use super::arguments::Arguments;
use super::description::Description;
use super::recorder::Recorder;
use super::shrink::Shrinker;
use super::{Cause, Error, Explorer};

/// What a search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// It ends when every goal is covered.
    Cover,
    /// It ends at the first failure.
    Falsify,
}

/// What a search found, as genomes.
pub(super) struct Harvest {
    pub inputs: Vec<Test>,
    pub failures: Vec<(Test, Cause)>,
    pub coverage: Summary,
    pub missed: Vec<String>,
    pub evaluations: u64,
}

/// Runs inputs, and learns from them.
struct Subject<'a> {
    recorder: Recorder,
    arguments: &'a Arguments,
    property: &'a mut dyn FnMut(&Test) -> bool,
    /// The first input that failed in each way.
    failures: Vec<(Test, Cause)>,
    is_reached: bool,
    /// Ends the search.
    cancellation: Cancellation,
    aim: Aim,
}

impl Subject<'_> {
    fn run(&mut self, test: &Test) -> (Trace, Option<Cause>) {
        self.recorder.run(|| (self.property)(test))
    }

    fn learn(&mut self, test: &Test) -> Trace {
        let (trace, cause) = self.run(test);
        self.is_reached |= !trace.hits.is_empty();
        self.arguments.literals.with_seeds(|seeds| {
            for operands in &trace.operands {
                seeds.saw_operands(operands);
            }
        });
        // A slow call disproves nothing.
        let cause = cause.filter(|cause| self.aim == Aim::Cover || *cause != Cause::OutOfFuel);
        if let Some(cause) = cause
            && !self.failures.iter().any(|(_, known)| known.is_like(&cause))
        {
            self.failures.push((test.clone(), cause));
            if self.aim == Aim::Falsify {
                self.cancellation.cancel();
            }
        }
        trace
    }

    fn shrink_failure(&mut self, test: Test, mut cause: Cause) -> (Test, Cause) {
        let test = Shrinker::run(test, self.arguments.literals.api(), |attempt| {
            let (_, again) = self.run(attempt);
            let again = again.filter(|again| again.is_like(&cause));
            again.map(|again| cause = again).is_some()
        });
        (test, cause)
    }
}

impl Executor<Test> for Subject<'_> {
    fn execute(&mut self, tests: &[&Test]) -> Result<Vec<Trace>, ExecutionError> {
        Ok(tests.iter().map(|test| self.learn(test)).collect())
    }
}

pub(super) fn search(
    explorer: &Explorer,
    description: &Description,
    arguments: &Arguments,
    aim: Aim,
    property: &mut dyn FnMut(&Test) -> bool,
) -> Result<Harvest, Error> {
    let program = Structure::new(&description.table, &[]);
    let kinds = explorer.criteria.iter();
    let mut criteria: Vec<_> = kinds.map(|kind| kind.build(&program)).collect();
    let wanted = 0..criteria.iter().map(|it| it.count() as GoalId).sum();
    criteria.push(Box::new(HitCounts::new(&program)));

    let cancellation = Cancellation::new();
    let subject = Subject {
        recorder: Recorder::new(description, explorer.fuel),
        arguments,
        property,
        failures: Vec::new(),
        is_reached: false,
        cancellation: cancellation.clone(),
        aim,
    };
    let mut goals = Coverage::new(subject, criteria);
    let outcome = Runner::new(explorer.budget.keep_going())
        .seed(explorer.seed)
        .cancellation(cancellation.clone())
        .observer(|progress| {
            let is_covered = |goal| progress.archive().get(goal).is_some();
            if aim == Aim::Cover && wanted.clone().all(is_covered) {
                cancellation.cancel();
            }
        })
        .run(&mut explorer.recipe.build(), arguments, &mut goals)?;

    let subject = goals.executor_mut();
    if !subject.is_reached && subject.failures.is_empty() {
        return Err(Error::NotReached);
    }
    let failures = std::mem::take(&mut subject.failures).into_iter();
    let failures: Vec<_> = failures
        .map(|(test, cause)| subject.shrink_failure(test, cause))
        .collect();
    let archived = outcome.archive.iter();
    let archived = archived.filter(|(goal, _)| aim == Aim::Cover && wanted.contains(goal));
    let inputs = minimise(&mut goals, &wanted, archived);

    let mut tally = Tally::new(&description.table);
    let mut missed = BTreeSet::from_iter(wanted);
    for test in inputs.iter().chain(failures.iter().map(|(test, _)| test)) {
        let (mut trace, _) = goals.executor_mut().run(test);
        trace.ending = Ending::Completed;
        tally.add(&trace);
        for goal in goals.judge(&trace).covered {
            missed.remove(&goal);
        }
    }
    Ok(Harvest {
        inputs,
        failures,
        coverage: tally.summary(),
        missed: missed.iter().filter_map(|it| goals.describe(*it)).collect(),
        evaluations: outcome.evaluations,
    })
}

/// Shrunk inputs that cover the `archived` goals, none of which the others make redundant.
fn minimise<'a>(
    goals: &mut Coverage<Subject<'_>>,
    wanted: &Range<GoalId>,
    archived: impl Iterator<Item = (GoalId, &'a Test)>,
) -> Vec<Test> {
    let api = goals.executor().arguments.literals.api();
    let mut covered_by = |test: &Test| {
        let (trace, _) = goals.executor_mut().run(test);
        let covered = goals.judge(&trace).covered.into_iter();
        Vec::from_iter(covered.filter(|goal| wanted.contains(goal)))
    };
    let mut holders = vec![0_usize; wanted.len()];
    let mut kept = Vec::new();
    for (goal, test) in archived {
        if holders[goal as usize] == 0 {
            let test = Shrinker::run(test.clone(), api, |it| covered_by(it).contains(&goal));
            let covered = covered_by(&test);
            covered.iter().for_each(|it| holders[*it as usize] += 1);
            kept.push((test, covered));
        }
    }
    kept.retain(|(_, covered)| {
        let is_needed = covered.iter().any(|it| holders[*it as usize] == 1);
        if !is_needed {
            covered.iter().for_each(|it| holders[*it as usize] -= 1);
        }
        is_needed
    });
    kept.into_iter().map(|(test, _)| test).collect()
}
