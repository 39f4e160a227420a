//! Oracles, which say whether a run shows a fault.

mod crashes;
mod hangs;
mod panics;

use suitesmith_core::sequence::Test;

use crate::case::FindingKind;
use crate::run::{End, Run};
use crate::subject::Subject;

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
    match ORACLES.iter().find_map(|it| it.judge(subject, test, run)) {
        Some(verdict) => verdict,
        None if run.end == End::Completed => Verdict::Passed,
        None => Verdict::Unfit,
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
