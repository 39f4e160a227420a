//! Chooses the few assertions that matter: one on each outcome, and those that kill mutants.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use suitesmith_core::sequence::{Test, Variable, Variables};

use super::analyser::Analyser;
use super::observed::{Difference, ObservedTest};
use crate::case::{Assertion, Requirement};
use crate::model::{Call, Observer, Role};
use crate::run::Step;

/// The test without the observers that nothing asserts on, and the assertions that it makes.
pub(super) fn choose(
    analyser: &Analyser<'_, '_>,
    observed: &ObservedTest,
    requirements: &[Requirement],
) -> (Test, BTreeMap<Variable, Assertion>) {
    let mut choice = Choice {
        analyser,
        observed,
        asserted: Variables::default(),
        kept: Variables::default(),
    };
    let own: Vec<Variable> = choice
        .all()
        .filter(|it| !observed.observers.contains(*it))
        .collect();
    own.iter()
        .for_each(|variable| choice.kept.insert(*variable));
    let outcomes = choice.outcomes(&own).into_iter();
    let (brittle, sound): (Vec<Variable>, Vec<Variable>) =
        outcomes.partition(|it| choice.is_brittle(*it));
    sound.into_iter().for_each(|it| choice.keep(it));
    choice.assert_files();
    choice.assert_kills(requirements);
    // An outcome that only a brittle observer shows is better than none, and the test's own call stays anyway.
    for variable in brittle {
        if choice.asserted.is_empty() || own.contains(&variable) {
            choice.keep(variable);
        }
    }
    let renumbered =
        |variable: Variable| choice.kept.iter().filter(|it| *it < variable).count() as Variable;
    let assertions = choice
        .asserted
        .iter()
        .filter_map(|it| Some((renumbered(it), choice.assertion(it)?.clone())));
    (
        observed.test.without(observed.observers - choice.kept),
        assertions.collect(),
    )
}

struct Choice<'c, 'w, 'a> {
    analyser: &'c Analyser<'w, 'a>,
    observed: &'c ObservedTest,
    asserted: Variables,
    kept: Variables,
}

impl Choice<'_, '_, '_> {
    fn all(&self) -> impl Iterator<Item = Variable> + use<> {
        0..self.observed.test.statements.len() as Variable
    }

    fn assertion(&self, variable: Variable) -> Option<&Assertion> {
        self.observed
            .assertions
            .get(usize::from(variable))?
            .as_ref()
    }

    /// The variable, then what it is an observer of, and so on back to one of the test's own.
    fn lineage(&self, variable: Variable) -> impl Iterator<Item = Variable> {
        let ObservedTest {
            test, observers, ..
        } = self.observed;
        std::iter::successors(Some(variable), |it| {
            test.statements[usize::from(*it)]
                .arguments()
                .first()
                .copied()
                .filter(|_| observers.contains(*it))
        })
    }

    fn keep(&mut self, variable: Variable) {
        self.kept = self.kept | self.lineage(variable).collect();
        self.asserted = self.asserted
            | self
                .assertion(variable)
                .map(|_| variable)
                .into_iter()
                .collect();
    }

    /// The best way to see each result that is there only to be seen, and what the last call changed.
    fn outcomes(&self, own: &[Variable]) -> Vec<Variable> {
        let (test, mut outcomes) = (&self.observed.test, Vec::new());
        let plan = test.plan(&self.analyser.subject.api).unwrap_or_default();
        let used: Variables = own
            .iter()
            .flat_map(|it| test.statements[usize::from(*it)].arguments())
            .copied()
            .collect();
        let last_action = own
            .iter()
            .copied()
            .rfind(|it| !used.contains(*it) && self.observer(*it).is_none());
        for (&variable, step) in own
            .iter()
            .filter_map(|it| Some((it, plan.get(usize::from(*it))?)))
        {
            let changed = self
                .analyser
                .observers
                .changed_by(&test.statements[usize::from(variable)], step.accesses());
            let is_last = last_action.is_none_or(|it| variable >= it);
            let result = self
                .best(variable, variable)
                .filter(|_| !used.contains(variable) && (is_last || changed.is_empty()));
            let is_untold = own.last() == Some(&variable) && result.is_none();
            let states = changed
                .iter()
                .filter(|_| is_untold)
                .filter_map(|it| self.best(it, variable + 1));
            outcomes.extend(result.into_iter().chain(states));
        }
        outcomes
    }

    /// Asserts on what the scratch folders hold, if the code under test has changed one.
    fn assert_files(&mut self) {
        let ObservedTest { test, run, .. } = self.observed;
        let subject = self.analyser.subject;
        let calls = || {
            test.numbered()
                .filter_map(|(variable, it)| Some((variable, subject.call(it.operation()?))))
        };
        let has_written = |(variable, call): &(Variable, &Call)| {
            call.role == Role::Target
                && matches!(
                    run.steps.get(usize::from(*variable)),
                    Some(Step::Done { wrote: true, .. })
                )
        };
        let Some((last, _)) = calls().filter(has_written).last() else {
            return;
        };
        let listings =
            calls().filter(|(it, call)| *it > last && call.helpers.contains(&"scratch_files"));
        listings.for_each(|(variable, _)| self.keep(variable));
    }

    /// The best statement, at `from` or later, through which to assert on `root`.
    fn best(&self, root: Variable, from: Variable) -> Option<Variable> {
        let candidates = self
            .all()
            .filter(|it| *it >= from && self.lineage(*it).last() == Some(root));
        let ranked = candidates.filter_map(|it| {
            let assertion = self.assertion(it)?;
            Some((
                (
                    self.observer(it).filter(|_| self.is_brittle(it)),
                    !assertion.is_whole(),
                    Reverse(self.kills(it)),
                    self.observer(it),
                    assertion.weight(),
                ),
                it,
            ))
        });
        ranked.min().map(|(_, variable)| variable)
    }

    fn observer(&self, variable: Variable) -> Option<Observer> {
        self.analyser
            .subject
            .call(self.observed.test.statements[usize::from(variable)].operation()?)
            .observer
    }

    /// Whether it looks at what may change though no behaviour does.
    fn is_brittle(&self, variable: Variable) -> bool {
        self.observer(variable) >= Some(Observer::Debug)
    }

    /// How many mutants make its assertion false.
    fn kills(&self, variable: Variable) -> usize {
        self.observed
            .kills
            .values()
            .filter(|it| it.assertions.contains(variable))
            .count()
    }

    fn assert_kills(&mut self, requirements: &[Requirement]) {
        let length = self.observed.test.statements.len();
        let mut open: Vec<&Difference> = requirements
            .iter()
            .filter_map(|it| self.observed.kills.get(&it.mutant()?))
            .collect();
        loop {
            open.retain(|it| {
                (it.assertions & self.asserted).is_empty()
                    && !it
                        .breaks
                        .is_some_and(|at| at >= length || self.kept.contains(at as Variable))
            });
            let gain = |variable: Variable| {
                open.iter()
                    .filter(|it| {
                        it.assertions.contains(variable) || it.breaks == Some(variable.into())
                    })
                    .count()
            };
            let worth = |variable: Variable| {
                (
                    gain(variable) > 0 && !self.is_brittle(variable),
                    gain(variable),
                    self.kept.contains(variable),
                    Reverse(self.observer(variable)),
                    variable,
                )
            };
            match self.all().map(worth).max() {
                Some((_, 1.., _, _, variable)) => self.keep(variable),
                _ => return,
            }
        }
    }
}
