//! Oracles, which say whether a run shows a fault.

mod crashes;
mod forgery;
mod hangs;
mod laws;
mod panics;
mod symptoms;
mod triage;

use suitesmith_core::api::OperationId;
use suitesmith_core::sequence::Test;
use suitesmith_core::sites::FunctionId;

pub(crate) use forgery::is_forged;
pub(crate) use laws::{Breach, Outcome, culprit};
pub(crate) use symptoms::excuse;
pub(crate) use triage::Rank;

use crate::case::FindingKind;
use crate::model::{Call, Role, Symptom};
use crate::printer::UNSCRIPTED;
use crate::run::{End, Run};
use crate::subject::Subject;
use crate::syntax::{Head, Ty};

/// In each of tokio's panics for a runtime, or a driver of one, that is not there.
pub(crate) const NO_RUNTIME: &str = "Tokio 1.x";

const HUGE_ARRAY: u64 = 1 << 16;

const ORACLES: &[&dyn Oracle] = &[
    &panics::Panics,
    &crashes::Crashes,
    &hangs::Hangs,
    &laws::Laws,
];

/// One way in which a run can be wrong.
trait Oracle {
    /// Gives `None` for a run that ended in a way that is another oracle's business.
    fn judge(&self, subject: &Subject, test: &Test, run: &Run) -> Option<Verdict>;

    /// What happened in a run that it has found wrong, in a few words.
    fn describe(&self, subject: &Subject, test: &Test, run: &Run) -> String;

    /// What tells the fault in such a run from others of its kind, however the test is changed.
    fn cause(&self, subject: &Subject, _: &Test, run: &Run) -> Cause {
        Cause::Stop {
            place: run.panic_place().cloned(),
            function: run.last_site.map(|site| subject.function_at(site)),
            is_out_of_memory: run.end == End::OutOfMemory,
        }
    }

    /// How likely a maintainer is to care about it.
    fn rank(&self, subject: &Subject, test: &Test, run: &Run) -> Rank {
        triage::rank(subject, test, run)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    /// The run did not come to its end.
    Stop {
        /// The file and line that a panic names.
        place: Option<(String, u32)>,
        /// The last that was reached.
        function: Option<FunctionId>,
        is_out_of_memory: bool,
    },
    /// A law, how it is broken, and in which field.
    Breach(OperationId, Symptom, String),
    Unknown,
}

/// A run that an oracle has found wrong.
pub(crate) struct Fault {
    pub kind: FindingKind,
    pub cause: Cause,
    pub rank: Rank,
    oracle: &'static dyn Oracle,
}

impl Fault {
    pub fn of(subject: &Subject, test: &Test, run: &Run) -> Option<Self> {
        if is_at_fault(subject, test, run) {
            return None;
        }
        ORACLES.iter().find_map(|&oracle| {
            let Verdict::Failed(kind) = oracle.judge(subject, test, run)? else {
                return None;
            };
            let (cause, rank) = (
                oracle.cause(subject, test, run),
                oracle.rank(subject, test, run),
            );
            Some(Self {
                kind,
                cause,
                rank,
                oracle,
            })
        })
    }

    pub fn message(&self, subject: &Subject, test: &Test, run: &Run) -> String {
        self.oracle.describe(subject, test, run)
    }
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
    // The calls that a law makes are tried for panics by themselves.
    let stops_in_law = run.end != End::Completed
        && subject.law_of(test).is_some()
        && run.at + 1 >= test.statements.len();
    !subject.can_place_parts(test)
        || stops_in_law
        || match &run.end {
            End::Panicked { message, .. } => {
                fails_in_set_up || message.starts_with(UNSCRIPTED) || message.contains(NO_RUNTIME)
            }
            // A stub or a channel may never give what the code waits for.
            End::OutOfFuel | End::TimedOut | End::OutOfMemory => subject.calls(test).any(is_set_up),
            // The caller's own stack has no room for such an array.
            End::Crashed => subject.calls(test).flat_map(Call::types).any(is_huge_array),
            _ => false,
        }
}

fn is_huge_array(ty: &Ty) -> bool {
    let is_huge = |it: &Ty| matches!(&it.head, Head::Const(length) if length.parse().is_ok_and(|it: u64| it >= HUGE_ARRAY));
    ty.head == Head::Array && ty.args.iter().any(is_huge)
}
