//! Keeps the search from calls that are slow, or that end a worker.

use std::collections::BTreeSet;

use suitesmith_core::api::OperationId;
use suitesmith_core::sequence::{Seeds, Statement, Test};

use crate::run::{End, Run, Step};
use crate::subject::{Skipped, Subject};

/// What each way to fail costs, in ordinary tests.
const TIMEOUT: u64 = 30_000;
const DEATH: u64 = 250;
const OUT_OF_FUEL: u64 = 100;
/// Less than a death costs, since a program often exits for most inputs and not for all.
const EXIT: u64 = 20;
const HEAVY: u64 = 30;
/// An operation is shunned once it has wasted this much in all, and this much for each call.
const WASTE: u64 = 50_000;
const WASTE_PER_CALL: u64 = 10;

/// So is one that has ended this many workers, and has never come back.
const HOPELESS: u64 = 40;

/// Large arguments may waste this much for each operation, and one test for every so many run.
const SIZE_WASTE: u64 = 1000;
const SIZE_WASTE_EVERY: u64 = 32;

#[derive(Debug, Clone, Default)]
struct Record {
    calls: u64,
    waste: u64,
    deaths: u64,
    /// What calls with large arguments have wasted.
    size_waste: u64,
    /// Whether it ever returned or panicked.
    ran: bool,
    last_failure: Option<End>,
}

#[derive(Clone)]
pub(crate) struct Throttle {
    operations: Vec<Record>,
    weighed: u64,
}

impl Throttle {
    pub fn new(subject: &Subject) -> Self {
        Self {
            operations: vec![Record::default(); subject.model.operations.len()],
            weighed: 0,
        }
    }

    /// Whether the test makes no shunned call, and passes no large number to an operation that has
    /// wasted too much on such.
    pub fn allows(&self, test: &Test, seeds: &Seeds) -> bool {
        let allowance = SIZE_WASTE + self.weighed / SIZE_WASTE_EVERY;
        !test.statements.iter().any(|statement| {
            statement.operation().is_some_and(|id| {
                let is_spent = self.operations[id as usize].size_waste > allowance;
                seeds.is_shunned(id) || is_spent && has_large_argument(test, statement)
            })
        })
    }

    /// Charges each call with what it has wasted.
    pub fn weigh(&mut self, test: &Test, run: &Run, seeds: &mut Seeds) {
        self.weighed += 1;
        for (statement, step) in test.statements.iter().zip(&run.steps) {
            let (Some(operation), Step::Done { heavy, .. }) = (statement.operation(), step) else {
                continue;
            };
            let record = &mut self.operations[operation as usize];
            record.calls += 1;
            record.ran = true;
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
            End::Panicked { .. } => {
                record.ran = true;
                return;
            }
            End::TimedOut => TIMEOUT,
            End::OutOfFuel => OUT_OF_FUEL,
            End::Exited => EXIT,
            End::WroteOutside | End::ReadOutside => 1,
            _ => DEATH,
        };
        record.last_failure = Some(run.end.clone());
        if has_large_argument(test, statement) {
            record.size_waste += waste;
            return seeds.limit_sizes(operation);
        }
        record.waste += waste;
        record.deaths += u64::from(run.is_death());
        let is_hopeless = !record.ran && record.deaths >= HOPELESS;
        if is_hopeless || record.waste >= WASTE && record.waste > record.calls * WASTE_PER_CALL {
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

    /// Counts so many tests that have wasted nothing, and their calls.
    pub fn credit(&mut self, tests: u64, calls: &[OperationId]) {
        self.weighed += tests;
        for operation in calls {
            let record = &mut self.operations[*operation as usize];
            record.calls += 1;
            record.ran = true;
        }
    }

    /// Whether a call of the operation has ever returned or panicked.
    pub fn has_run(&self, operation: OperationId) -> bool {
        self.operations[operation as usize].ran
    }

    /// The functions under test of which no call came back.
    pub fn hopeless(&self, subject: &Subject) -> Vec<Skipped> {
        let records = || (0..).zip(&self.operations);
        let item = |id: OperationId| &subject.call(id).item;
        let ran = BTreeSet::from_iter(records().filter(|(_, it)| it.ran).map(|(id, _)| item(id)));
        for (id, it) in records().filter(|(_, it)| it.deaths > 0) {
            tracing::info!(item = item(id), it.calls, it.deaths, last = ?it.last_failure, "ended workers");
        }
        let skipped = |(id, record): (OperationId, &Record)| {
            let reason = match record.last_failure.as_ref()? {
                End::Forbidden => {
                    "it sleeps, reads standard input, or uses processes or the network"
                }
                End::WroteOutside => "it changes files outside the test's own folder",
                End::ReadOutside => "it reads files outside the workspace",
                End::Exited => "it ends the process",
                End::OutOfFuel | End::TimedOut => "it takes too long",
                End::OutOfMemory => "it takes too much memory",
                _ => "it aborts",
            };
            let is_target = subject.api.operations()[id as usize].target;
            let (item, reason) = (item(id).clone(), reason.to_owned());
            (is_target && !ran.contains(&item)).then_some(Skipped { item, reason })
        };
        records().filter_map(skipped).collect()
    }
}

fn has_large_argument(test: &Test, statement: &Statement) -> bool {
    let is_large = |variable: &u8| matches!(&test.statements[usize::from(*variable)], Statement::Primitive(_, value) if value.is_large());
    statement.arguments().iter().any(is_large)
}
