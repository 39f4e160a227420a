//! What running tests teaches about which to try next.

use std::collections::BTreeMap;
use std::sync::Arc;

use suitesmith_core::api::{OperationId, TypeId};
use suitesmith_core::sequence::{Seeds, Statement, Test, Value};

use super::{End, Run, Step};
use crate::discovery::call::Role;
use crate::subject::Subject;

/// What each way to fail costs, in ordinary tests.
const TIMEOUT: u64 = 30_000;
const DEATH: u64 = 250;
const OUT_OF_FUEL: u64 = 100;
const HEAVY: u64 = 30;
/// An operation is shunned once it has wasted this much in all, and this much for each call.
const WASTE: u64 = 50_000;
const WASTE_PER_CALL: u64 = 10;

/// Large arguments may waste this much for each operation, and one test for every so many run.
const SIZE_WASTE: u64 = 1000;
const SIZE_WASTE_EVERY: u64 = 32;

/// How many ways to make each type are taken as they come. After that they are sampled.
const FIRST_RECIPES: u32 = 16;
const MAX_RECIPE: usize = 10;
const MAX_OUTPUT: usize = 120;

#[derive(Debug, Clone, Default)]
struct Record {
    calls: u64,
    waste: u64,
    /// What calls with large arguments have wasted.
    size_waste: u64,
    /// Whether it ever returned or panicked.
    ran: bool,
    last_failure: Option<End>,
}

pub(super) struct Lessons<'a> {
    subject: &'a Subject,
    operations: Vec<Record>,
    recipes: Vec<u32>,
    unwrappers: BTreeMap<(TypeId, u32), OperationId>,
    /// For each site, the outcomes seen, as bits.
    outcomes: Vec<u8>,
    count: usize,
    weighed: u64,
}

impl<'a> Lessons<'a> {
    pub fn new(subject: &'a Subject) -> Self {
        let unwrappers =
            (0..)
                .zip(&subject.model.operations)
                .filter_map(|(id, it)| match it.call.role {
                    Role::Unwrap(variant) => Some(((it.core.parameters.first()?.ty, variant), id)),
                    _ => None,
                });
        Self {
            subject,
            operations: vec![Record::default(); subject.model.operations.len()],
            recipes: vec![0; subject.model.types.len()],
            unwrappers: unwrappers.collect(),
            outcomes: vec![0; subject.table().sites.len()],
            count: 0,
            weighed: 0,
        }
    }

    /// Whether the test passes no large number to an operation that has wasted too much on such.
    pub fn can_afford(&self, test: &Test) -> bool {
        let allowance = SIZE_WASTE + self.weighed / SIZE_WASTE_EVERY;
        let is_spent = |id: OperationId| self.operations[id as usize].size_waste > allowance;
        !test
            .statements
            .iter()
            .any(|it| it.operation().is_some_and(is_spent) && has_large_argument(test, it))
    }

    /// Keeps the search from what is slow.
    pub fn weigh(&mut self, test: &Test, run: &Run, seeds: &mut Seeds) {
        self.weighed += 1;
        for (statement, step) in test.statements.iter().zip(&run.steps) {
            let (Some(operation), Step::Done { heavy, .. }) = (statement.operation(), step) else {
                continue;
            };
            let record = &mut self.operations[operation as usize];
            (record.calls, record.ran) = (record.calls + 1, true);
            if *heavy && has_large_argument(test, statement) {
                record.size_waste += HEAVY;
                seeds.limit_sizes(operation);
            }
        }
        let Some((statement, operation)) = test
            .statements
            .get(run.at)
            .and_then(|it| Some((it, it.operation()?)))
        else {
            return;
        };
        let record = &mut self.operations[operation as usize];
        let waste = match run.end {
            End::Completed | End::NotRun => return,
            End::Panicked { .. } => return record.ran = true,
            End::TimedOut => TIMEOUT,
            End::OutOfFuel => OUT_OF_FUEL,
            _ => DEATH,
        };
        record.last_failure = Some(run.end.clone());
        if has_large_argument(test, statement) {
            record.size_waste += waste;
            return seeds.limit_sizes(operation);
        }
        record.waste += waste;
        if record.waste >= WASTE && record.waste > record.calls * WASTE_PER_CALL {
            seeds.shun(operation);
        }
        if record.waste >= WASTE / 10 {
            // The size may have been stored in an object by an earlier call.
            let recipe = test.slice(run.at as u8);
            let sized = recipe
                .statements
                .iter()
                .filter(|it| has_large_argument(&recipe, it));
            for earlier in sized.filter_map(Statement::operation) {
                self.operations[earlier as usize].size_waste += waste;
                seeds.limit_sizes(earlier);
            }
        }
    }

    /// Passes on operands, outputs and ways to make objects.
    pub fn learn(&mut self, test: &Test, run: &Run, seeds: &mut Seeds) {
        self.count += 1;
        let mut is_new = false;
        for hit in &run.trace.hits {
            let taken = u8::from(hit.distances[0] == 0.0) | u8::from(hit.distances[1] == 0.0) << 1;
            let seen = &mut self.outcomes[hit.site as usize];
            is_new |= taken & !*seen != 0;
            *seen |= taken;
        }
        let operands = &run.trace.operands;
        let sample = if is_new || operands.is_empty() {
            &operands[..]
        } else {
            &operands[self.count % operands.len()..][..1]
        };
        sample.iter().for_each(|pair| seeds.saw_operands(pair));

        let api = &self.subject.api;
        for ((variable, statement), step) in test.numbered().zip(&run.steps) {
            let (
                Some(operation),
                Step::Done {
                    class,
                    value,
                    heavy: false,
                    ..
                },
            ) = (statement.operation(), step)
            else {
                continue;
            };
            if let Some(text) = text_in(value)
                && (1..=MAX_OUTPUT).contains(&text.len())
                && !self.subject.call(operation).stem.starts_with("debug")
            {
                seeds.saw_output(text);
            }
            let Some(result) = statement.result(api) else {
                continue;
            };
            let unwrapper = self.unwrappers.get(&(result, u32::from(*class))).copied();
            let ty = unwrapper
                .and_then(|id| api.operations()[id as usize].result)
                .unwrap_or(result);
            let is_wanted = is_new
                || self.count.is_multiple_of(61)
                || self.recipes[ty as usize] < FIRST_RECIPES;
            if is_wanted && self.subject.model.is_object(ty) {
                self.recipes[ty as usize] = self.recipes[ty as usize].saturating_add(1);
                let mut recipe = test.slice(variable);
                let last = recipe.statements.len() as u8 - 1;
                recipe
                    .statements
                    .extend(unwrapper.map(|id| Statement::apply(id, [last])));
                if recipe.statements.len() <= MAX_RECIPE {
                    seeds.saw_object(ty, &recipe);
                }
            }
        }
    }

    /// The operations that never came back, each with what it did instead.
    pub fn hopeless(&self) -> impl Iterator<Item = (OperationId, &End)> {
        (0..)
            .zip(&self.operations)
            .filter(|(_, it)| !it.ran)
            .filter_map(|(id, it)| Some((id, it.last_failure.as_ref()?)))
    }

    pub fn ran(&self, operation: OperationId) -> bool {
        self.operations[operation as usize].ran
    }
}

/// A result that is text, or the first text that it wraps, as in `Ok(text)`.
fn text_in(value: &Value) -> Option<&Arc<str>> {
    match value {
        Value::Text(text) => Some(text),
        _ => value.parts().iter().find_map(text_in),
    }
}

fn has_large_argument(test: &Test, statement: &Statement) -> bool {
    let is_large = |variable: &u8| matches!(&test.statements[usize::from(*variable)], Statement::Primitive(_, value) if value.is_large());
    statement.arguments().iter().any(is_large)
}
