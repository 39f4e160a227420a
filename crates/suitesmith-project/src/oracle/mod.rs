//! Oracles, which say whether a run shows a fault.

mod crashes;
mod hangs;
mod panics;

use suitesmith_core::sequence::Test;

use crate::case::FindingKind;
use crate::model::{Call, Role};
use crate::printer::UNSCRIPTED;
use crate::run::{End, Run};
use crate::subject::Subject;

/// In each of tokio's panics for a runtime, or a driver of one, that is not there.
pub(crate) const NO_RUNTIME: &str = "Tokio 1.x";

const ORACLES: &[&dyn Oracle] = &[&panics::Panics, &crashes::Crashes, &hangs::Hangs];

/// One way in which a run can be wrong.
trait Oracle {
    /// Gives `None` for a run that ended in a way that is another oracle's business.
    fn judge(&self, subject: &Subject, test: &Test, run: &Run) -> Option<Verdict>;

    /// What happened in a run that it has found wrong, in a few words.
    fn describe(&self, run: &Run) -> String;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Passed,
    /// The code means to panic so, and a test may expect that.
    ExpectedPanic,
    /// Perhaps a bug.
    Failed(FindingKind),
    /// No bug, but nothing that a test should do.
    Unfit,
}

pub(crate) fn verdict(subject: &Subject, test: &Test, run: &Run) -> Verdict {
    if is_at_fault(subject, test, run) {
        return Verdict::Unfit;
    }
    match ORACLES.iter().find_map(|it| it.judge(subject, test, run)) {
        Some(verdict) => verdict,
        None if run.end == End::Completed => Verdict::Passed,
        None => Verdict::Unfit,
    }
}

/// Whether the test itself is wrong, and not the code.
fn is_at_fault(subject: &Subject, test: &Test, run: &Run) -> bool {
    let is_set_up = |call: &Call| call.role == Role::SetUp;
    let fails_in_set_up = test
        .statements
        .get(run.at)
        .is_some_and(|it| it.operation().is_some_and(|id| is_set_up(subject.call(id))));
    !subject.can_place_parts(test)
        || match &run.end {
            End::Panicked { message, .. } => {
                fails_in_set_up || message.starts_with(UNSCRIPTED) || message.contains(NO_RUNTIME)
            }
            // A stub or a channel may never give what the code waits for.
            End::OutOfFuel | End::TimedOut | End::OutOfMemory => subject.calls(test).any(is_set_up),
            _ => false,
        }
}

/// The kind of fault that a run shows, and its message.
pub(crate) fn fault(subject: &Subject, test: &Test, run: &Run) -> Option<(FindingKind, String)> {
    ORACLES
        .iter()
        .find_map(|it| match it.judge(subject, test, run)? {
            Verdict::Failed(kind) => Some((kind, it.describe(run))),
            _ => None,
        })
}
