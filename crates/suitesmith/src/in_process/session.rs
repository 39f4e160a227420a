//! One search, from the first call to the shrunk genomes.

use std::collections::BTreeSet;
use std::ops::Range;

use suitesmith_core::GoalId;
use suitesmith_core::trace::Ending;
use suitesmith_fitness::criteria::HitCounts;
use suitesmith_fitness::{Coverage, Structure, Tally};
use suitesmith_search::{Outcome, Runner};

use super::allowance::Allowance;
use super::description::Description;
use super::failure::Verdict;
use super::minimise::minimise;
use super::space::Space;
use super::subject::{Aim, Subject};
use super::{Checked, Error, Explorer, Failure, Found, regressions};

pub(super) struct Session<'a, S> {
    pub explorer: &'a Explorer,
    pub description: &'a Description,
    pub space: &'a S,
}

/// The goals of a search. Those after the `wanted` ones only guide it.
struct Goals<'a, S: Space> {
    all: Coverage<Subject<'a, S>>,
    wanted: Range<GoalId>,
}

impl<'a, S: Space> Session<'a, S> {
    /// Searches until every goal is covered.
    pub(super) fn cover(
        &self,
        call: &'a mut dyn FnMut(S::Value) -> Verdict,
    ) -> Result<Found<S::Genome>, Error> {
        let mut goals = self.goals(Aim::Cover, call);
        let outcome = self.search(&mut goals, Aim::Cover)?;
        let Goals { mut all, wanted } = goals;
        let subject = all.executor_mut();
        let evidence = subject.evidence()?;

        let mut allowance = Allowance::new(&self.explorer.budget);
        let failures = std::mem::take(&mut subject.failures).into_iter();
        let failures = Vec::from_iter(failures.map(|it| subject.shrink(it, &mut allowance)));
        let inputs = minimise(&mut all, &wanted, &outcome.archive, &mut allowance);

        let mut tally = Tally::new(&self.description.table);
        let mut missed = BTreeSet::from_iter(wanted);
        for genome in inputs.iter().chain(failures.iter().map(|it| &it.input)) {
            let (mut trace, _) = all.executor_mut().run(genome);
            trace.ending = Ending::Completed;
            tally.add(&trace);
            for goal in all.judge(&trace).covered {
                missed.remove(&goal);
            }
        }
        Ok(Found {
            inputs,
            failures,
            coverage: tally.summary(),
            missed: missed.iter().filter_map(|it| all.describe(*it)).collect(),
            evaluations: outcome.evaluations,
            evidence,
        })
    }

    /// Tries the saved failures, and then searches until the property fails.
    pub(super) fn check(
        &self,
        property: &'a mut dyn FnMut(S::Value) -> Verdict,
    ) -> Result<Checked<S::Genome>, Error> {
        let path = self.explorer.regressions.as_deref();
        let saved = path.map_or(Ok(Vec::new()), regressions::load)?;
        let genomes = Vec::from_iter(saved.iter().filter_map(|it| self.space.load(it)));
        let mut goals = self.goals(Aim::Falsify, property);
        for genome in &genomes {
            goals.all.executor_mut().try_input(genome);
        }
        let is_new = goals.all.executor().failures.is_empty();
        if is_new {
            self.search(&mut goals, Aim::Falsify)?;
        }

        let subject = goals.all.executor_mut();
        let mut evidence = subject.evidence()?;
        evidence.stale = (saved.len() - genomes.len()) as u64;
        let mut allowance = Allowance::new(&self.explorer.budget);
        let failure = subject.failures.pop();
        let failure = failure.map(|it| subject.shrink(it, &mut allowance));
        if let (Some(path), Some(failure), true) = (path, &failure, is_new) {
            regressions::add(path, self.space.save(&failure.input), &failure.cause)?;
        }
        Ok(Checked { failure, evidence })
    }

    fn goals(&self, aim: Aim, property: &'a mut dyn FnMut(S::Value) -> Verdict) -> Goals<'a, S> {
        let program = Structure::new(&self.description.table, &[]);
        let kinds = self.explorer.criteria.iter();
        let mut criteria: Vec<_> = kinds.map(|kind| kind.build(&program)).collect();
        let wanted = 0..criteria.iter().map(|it| it.count() as GoalId).sum();
        criteria.push(Box::new(HitCounts::new(&program)));
        let fuel = self.explorer.fuel;
        let subject = Subject::new(self.description, fuel, self.space, aim, property);
        let all = Coverage::new(subject, criteria);
        Goals { all, wanted }
    }

    fn search(&self, goals: &mut Goals<'a, S>, aim: Aim) -> Result<Outcome<S::Genome>, Error> {
        let Goals { all, wanted } = goals;
        let (budget, limit) = self.explorer.budget.without_goals();
        let limit = limit.or((aim == Aim::Cover).then_some(usize::MAX));
        let enough = limit.map(|limit| limit.min(wanted.len()));
        let cancellation = all.executor().cancellation.clone();
        let outcome = Runner::new(budget.keep_going())
            .seed(self.explorer.seed)
            .cancellation(cancellation.clone())
            .observer(|progress| {
                let archived = progress.archive().iter();
                let covered = archived.take_while(|(goal, _)| wanted.contains(goal));
                if enough.is_some_and(|enough| covered.count() >= enough) {
                    cancellation.cancel();
                }
            })
            .run(&mut self.explorer.recipe.build(), self.space, all)?;
        Ok(outcome)
    }

    /// A genome that has been run gives a value, unless a filter has changed its mind.
    pub(super) fn value(&self, genome: &S::Genome) -> Result<S::Value, Error> {
        let fickle = || Error::Input("a filter gave two answers for one value".into());
        self.space.decode(genome).ok_or_else(fickle)
    }

    pub(super) fn failure(&self, failure: Failure<S::Genome>) -> Result<Failure<S::Value>, Error> {
        Ok(Failure {
            input: self.value(&failure.input)?,
            cause: failure.cause,
            is_shrunk: failure.is_shrunk,
        })
    }

    pub(super) fn checked(&self, checked: Checked<S::Genome>) -> Result<Checked<S::Value>, Error> {
        Ok(Checked {
            failure: checked.failure.map(|it| self.failure(it)).transpose()?,
            evidence: checked.evidence,
        })
    }
}
