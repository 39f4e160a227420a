//! The oracle for two builds: where the runs of one test differ in a way that a written test can show.

use suitesmith_core::api::TypeId;
use suitesmith_core::sequence::{Test, Value, Variable};

use super::lines::Lines;
use super::versions::Versions;
use crate::case::{Assertion, Expectation};
use crate::model::{Call, Observer, Role};
use crate::oracle::{self, Verdict};
use crate::run::{End, FUEL, Run, Step};

/// The new version hangs only where the old needed less than this share of the fuel.
const FUEL_MARGIN: u64 = 50;

/// One statement at which the versions differ, and what a test of the old one expects there.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Contrast {
    pub at: Variable,
    pub expectation: Expectation,
    pub assertion: Option<Assertion>,
}

pub(super) struct Contraster<'v, 'a> {
    versions: &'v Versions<'a>,
    lines: Lines<'a>,
}

impl<'v, 'a> Contraster<'v, 'a> {
    pub fn new(versions: &'v Versions<'a>) -> Self {
        let lines = Lines::new(versions.subjects);
        Self { versions, lines }
    }

    /// `tests` holds one test as each version spells it. What follows from a difference is none.
    pub fn contrasts(&self, tests: [&Test; 2], runs: [&Run; 2]) -> Vec<Contrast> {
        let ([old, new], subject, used) = (runs, self.versions.subjects[0], tests[0].used());
        let mut all = Vec::new();
        for ((at, statement), steps) in tests[0].numbered().zip(old.steps.iter().zip(&new.steps)) {
            let (old, new, call) = match (steps, statement.operation()) {
                ((Step::Done { value: old, .. }, Step::Done { value: new, .. }), Some(id)) => {
                    (old, new, subject.call(id))
                }
                ((Step::Done { .. }, _) | (_, Step::Done { .. }), _) => return all,
                _ => continue,
            };
            let Some(ty) = statement.result(&subject.api) else {
                continue;
            };
            let (old_part, new_part) = self.aligned(ty, old, new);
            if old_part != new_part && !is_derived_debug(call) {
                let assertion =
                    Assertion::new(&subject.model, ty, &old_part).filter(|it| !it.holds(&new_part));
                all.extend(assertion.map(|it| Contrast {
                    at,
                    expectation: Expectation::Passes,
                    assertion: Some(it),
                }));
            }
            let is_passed_on = used.contains(at)
                && (old_part != new_part || old != new && matches!(old, Value::Text(_)));
            if is_passed_on {
                return all;
            }
        }
        all.extend(self.in_ending(tests, runs));
        all
    }

    fn in_ending(&self, tests: [&Test; 2], [old, new]: [&Run; 2]) -> Option<Contrast> {
        if old.end == End::Completed && new.end == End::Completed
            || old.end == End::NotRun
            || new.end == End::NotRun
        {
            return None;
        }
        let verdicts = [(0, old), (1, new)]
            .map(|(side, run)| oracle::verdict(self.versions.subjects[side], tests[side], run));
        let gets_past = |run: &Run, other: &Run| {
            run.end == End::Completed || run.at > other.at && !run.is_death()
        };
        let expectation = match (&old.end, &new.end) {
            _ if new.end != End::Completed && gets_past(old, new) => {
                let is_cheap = old.fuel < FUEL / FUEL_MARGIN && !old.is_heavy();
                let is_panic = matches!(new.end, End::Panicked { .. });
                (verdicts[1] != Verdict::Unfit && (is_panic || is_cheap))
                    .then_some(Expectation::Passes)?
            }
            (End::Panicked { .. }, _) if gets_past(new, old) && verdicts[0] != Verdict::Unfit => {
                Expectation::Panics(old.panic_text()?.to_owned())
            }
            (
                End::Panicked {
                    message: before, ..
                },
                End::Panicked { message: after, .. },
            ) if old.at == new.at => {
                // A failed assertion quotes the source, and that says nothing to a caller.
                let is_meant =
                    verdicts == [Verdict::ExpectedPanic; 2] && !before.starts_with("assertion");
                let is_other = !after.contains(old.panic_text()?)
                    && !self.lines.are_all_that_differs(before, after);
                (is_meant && is_other)
                    .then_some(Expectation::Panics(old.panic_text()?.to_owned()))?
            }
            _ => return None,
        };
        let at = old
            .at
            .min(new.at)
            .min(tests[0].statements.len().checked_sub(1)?);
        Some(Contrast {
            at: at as Variable,
            expectation,
            assertion: None,
        })
    }

    /// Both values in the old version's terms, and opaque wherever they cannot be compared.
    fn aligned(&self, ty: TypeId, old: &Value, new: &Value) -> (Value, Value) {
        let parts = || {
            let pairs = self.versions.subjects[0]
                .model
                .parts(ty, old)
                .into_iter()
                .zip(new.parts());
            let (old, new): (Vec<Value>, Vec<Value>) = pairs
                .map(|((ty, old), new)| self.aligned(ty, old, new))
                .unzip();
            (old.into(), new.into())
        };
        let unknown = (Value::Opaque, Value::Opaque);
        match (old, new) {
            (Value::Opaque, _) | (_, Value::Opaque) => unknown,
            (Value::Variant(own, _), Value::Variant(other, _)) => {
                match self.versions.translations[0].variant(ty, *own) {
                    None => unknown,
                    Some(same) if same == *other => {
                        let (old, new) = parts();
                        (Value::Variant(*own, old), Value::Variant(*own, new))
                    }
                    Some(_) => (old.clone(), Value::Variant(u32::MAX, [].into())),
                }
            }
            (Value::Sequence(own), Value::Sequence(other)) if own.len() == other.len() => {
                let (old, new) = parts();
                (Value::Sequence(old), Value::Sequence(new))
            }
            _ if old == new => (old.clone(), new.clone()),
            (Value::Text(own), Value::Text(other))
                if self.lines.are_all_that_differs(own, other) =>
            {
                unknown
            }
            (Value::Integer(own), Value::Integer(other))
                if self.lines.is_one_line(*own, *other) =>
            {
                unknown
            }
            _ => (old.clone(), new.clone()),
        }
    }
}

/// Such a text shows private fields, which may be renamed at will.
fn is_derived_debug(call: &Call) -> bool {
    call.observer == Some(Observer::Debug) && call.role != Role::Target
}
