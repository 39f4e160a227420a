//! A run that does not end.

use suitesmith_core::sequence::Test;

use super::{Oracle, Verdict};
use crate::case::FindingKind;
use crate::run::{End, Run};
use crate::subject::Subject;

pub struct Hangs;

impl Oracle for Hangs {
    fn judge(&self, _: &Subject, _: &Test, run: &Run) -> Option<Verdict> {
        matches!(run.end, End::OutOfFuel | End::TimedOut)
            .then_some(Verdict::Failed(FindingKind::Hang))
    }

    fn describe(&self, _: &Subject, _: &Test, _: &Run) -> String {
        "hangs".to_owned()
    }
}
