//! The part of a trace that tells of the test's own statements.

use suitesmith_core::sequence::{Statement, Test};
use suitesmith_core::trace::{Call, CallResult};

use crate::run::{End, Run, Step};
use crate::subject::Subject;

/// Adds how many statements the test has, and what came of each direct call.
pub(super) fn add_to_trace(subject: &Subject, test: &Test, run: &mut Run) {
    let call = |site: u32, result: CallResult| Call {
        function: subject.function_at(site),
        result,
    };
    let operations = test.statements.iter().map(Statement::operation);
    run.trace.cost.test_calls = operations.clone().flatten().count() as u32;
    run.trace.cost.test_others = test.statements.len() as u32 - run.trace.cost.test_calls;
    for (operation, step) in operations.zip(&run.steps) {
        if let (Some(operation), Step::Done { entry, class, .. }) = (operation, step) {
            let result = match *class == 1 && subject.is_fallible(operation) {
                true => CallResult::Error,
                false => CallResult::Returned(*class),
            };
            run.trace.calls.extend(entry.map(|it| call(it, result)));
        }
    }
    if let End::Panicked { entry, .. } = run.end {
        run.trace
            .calls
            .extend(entry.map(|it| call(it, CallResult::Panicked)));
    }
}
