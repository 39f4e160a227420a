//! The smallest test for each way in which tests have failed.

use std::collections::BTreeMap;

use suitesmith_core::sequence::{Statement, Test};

use crate::case::FindingKind;
use crate::run::{End, Run};
use crate::subject::Subject;

/// Tells failures apart well enough: the kind, whether memory ran out, the file and line that a
/// panic names, and the last site or function reached.
type Signature = (FindingKind, bool, Option<(String, u32)>, Option<u32>);

#[derive(Default)]
pub(super) struct Failures(BTreeMap<Signature, (Test, Run)>);

impl Failures {
    pub fn note(&mut self, subject: &Subject, kind: FindingKind, test: &Test, run: &Run) {
        let last = match run.end {
            End::Panicked { .. } => run.last_site,
            _ => run.last_site.map(|site| subject.function_at(site)),
        };
        let signature = (
            kind,
            run.end == End::OutOfMemory,
            run.panic_place().cloned(),
            last,
        );
        let is_large =
            |it: &Statement| matches!(it, Statement::Primitive(_, value) if value.is_large());
        let weight = |statements: &[Statement]| (statements.iter().any(is_large), statements.len());
        let executed = &test.statements[..test.statements.len().min(run.at.saturating_add(1))];
        let best = self.0.get(&signature);
        if best.is_none_or(|(best, _)| weight(executed) < weight(&best.statements)) {
            self.0
                .insert(signature, (Test::from(executed.to_vec()), run.clone()));
        }
    }

    pub fn take(&mut self) -> Vec<(Test, Run)> {
        std::mem::take(&mut self.0).into_values().collect()
    }
}
