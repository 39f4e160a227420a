//! A test that passes, with all that it could assert.

use std::collections::BTreeMap;

use suitesmith_core::sequence::{Statement, Test, Value, Variable, Variables};
use suitesmith_core::sites::MutantId;

use crate::case::{Assertion, Requirement, weight};
use crate::library::Visibility;
use crate::oracle::{self, Verdict};
use crate::run::{End, Run, Step};
use crate::subject::Subject;

/// How many times dearer a test is for each module that it must stand in.
const PRIVATE: usize = 8;
/// What it costs to call the same function again. Two tests mostly read better.
const REPEAT: usize = 64;

#[derive(Debug, Clone)]
pub(crate) struct ObservedTest {
    pub test: Test,
    /// The statements that were added only to look at values.
    pub observers: Variables,
    pub run: Run,
    /// One for each statement.
    pub assertions: Vec<Option<Assertion>>,
    pub covers: Vec<Requirement>,
    pub kills: BTreeMap<MutantId, Difference>,
    /// How many modules deep it must stand. An integration test has 0.
    pub depth: usize,
}

/// How a run differs from the one that a test records.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Difference {
    /// The statements whose assertions are false.
    pub assertions: Variables,
    /// The statement at which the test fails with no assertion, or the number of statements.
    pub breaks: Option<usize>,
}

impl ObservedTest {
    /// Gives `None` unless a written test could do the same.
    pub fn new(subject: &Subject, test: Test, run: Run) -> Option<Self> {
        let visibility = subject.visibility(&test);
        let assertion = |(variable, statement): (Variable, &Statement)| {
            let (ty, value) = (statement.result(&subject.api)?, run.value(variable)?);
            let can_be_named =
                visibility.clone().and(&subject.visibility_of(ty, value)) == visibility;
            Assertion::new(
                &subject.model,
                ty,
                if can_be_named { value } else { &Value::Opaque },
            )
        };
        let assertions = match oracle::verdict(subject, &test, &run) {
            Verdict::Passed => test.numbered().map(assertion).collect(),
            // A failed assertion would pass for the panic.
            Verdict::ExpectedPanic if run.at + 1 >= test.statements.len() => {
                vec![None; test.statements.len()]
            }
            _ => return None,
        };
        let is_fit = run.skipped().is_empty()
            && subject.target(&test).is_some()
            && visibility != Visibility::Nowhere;
        is_fit.then(|| Self {
            test,
            observers: Variables::default(),
            run,
            assertions,
            covers: Vec::new(),
            kills: BTreeMap::new(),
            depth: visibility.module().map_or(0, |it| it.split("::").count()),
        })
    }

    /// The test without its observers.
    pub fn base(&self) -> Test {
        self.test.without(self.observers)
    }

    /// Gives up the assertions on these statements, and the kills that rest on them alone.
    pub fn forget(&mut self, statements: Variables) {
        for variable in statements.iter() {
            self.assertions[usize::from(variable)] = None;
        }
        self.kills.retain(|_, it| {
            it.assertions = it.assertions - statements;
            *it != Difference::default()
        });
    }

    pub fn requirements(&self) -> impl Iterator<Item = Requirement> {
        self.covers
            .iter()
            .copied()
            .chain(self.kills.keys().map(|mutant| Requirement::Kill(*mutant)))
    }

    /// The mutants that would change its state.
    pub fn infected(&self) -> impl Iterator<Item = MutantId> {
        self.run
            .trace
            .infections
            .iter()
            .filter(|(_, distance)| *distance == 0.0)
            .map(|(mutant, _)| *mutant)
    }

    /// What it costs to read, to run, and to mend after a refactoring.
    pub fn cost(&self) -> usize {
        let cost = |(variable, statement): (Variable, &Statement)| match statement {
            _ if self.observers.contains(variable) => 0,
            Statement::Primitive(_, value) => weight(value) / 2,
            Statement::Apply(..) => 16,
        };
        let own = 16 + self.test.numbered().map(cost).sum::<usize>() + self.run.fuel as usize / 200;
        (own + REPEAT * self.repeats()) * (1 + PRIVATE * self.depth)
    }

    /// How often it has made its last call before.
    fn repeats(&self) -> usize {
        let own = self
            .test
            .numbered()
            .filter(|(it, _)| !self.observers.contains(*it));
        let mut calls = Vec::from_iter(own.filter_map(|(_, it)| it.operation()));
        let last = calls.pop();
        calls.into_iter().filter(|it| Some(*it) == last).count()
    }

    /// The text that `#[should_panic]` looks for, if the test panics.
    pub fn expected_panic(&self) -> Option<&str> {
        self.run.panic_text()
    }

    pub fn difference(&self, other: &Run) -> Option<Difference> {
        let is_false = |(variable, assertion): &(Variable, &Option<Assertion>)| {
            assertion
                .as_ref()
                .zip(other.value(*variable))
                .is_some_and(|(assertion, value)| !assertion.holds(value))
        };
        let assertions = (0..)
            .zip(&self.assertions)
            .filter(is_false)
            .map(|(variable, _)| variable)
            .collect();
        let ends_alike = match (self.expected_panic(), &other.end) {
            (_, End::NotRun | End::WroteOutside | End::ReadOutside) => return None,
            (Some(expected), End::Panicked { message, .. }) => message.contains(expected),
            (expected, end) => expected.is_none() && *end == End::Completed,
        };
        let skipped = other
            .steps
            .iter()
            .position(|step| matches!(step, Step::Skipped));
        let difference = Difference {
            assertions,
            breaks: skipped.or((!ends_alike).then_some(other.at)),
        };
        (difference != Difference::default()).then_some(difference)
    }
}
