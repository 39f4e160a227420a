//! A run that ends its process.

use suitesmith_core::sequence::Test;

use super::{Oracle, Verdict};
use crate::case::FindingKind;
use crate::run::{End, Run};
use crate::subject::Subject;

pub struct Crashes;

impl Oracle for Crashes {
    fn judge(&self, _: &Subject, _: &Test, run: &Run) -> Option<Verdict> {
        matches!(run.end, End::Crashed | End::OutOfMemory)
            .then_some(Verdict::Failed(FindingKind::Crash))
    }

    fn describe(&self, _: &Subject, _: &Test, run: &Run) -> String {
        match run.end {
            End::OutOfMemory => "runs out of memory".to_owned(),
            _ => "aborts or overflows the stack".to_owned(),
        }
    }
}
