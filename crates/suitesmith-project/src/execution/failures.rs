//! The smallest test for each way in which tests have failed.

use std::collections::BTreeMap;

use suitesmith_core::sequence::{Statement, Test};

use crate::case::FindingKind;
use crate::oracle::{self, Cause, Fault, Rank};
use crate::run::{End, Run};
use crate::subject::Subject;

/// Tells failures apart well enough. The last part is the site before a panic, or the call before an
/// invariant: shrinking may change it, and one cause may hide behind another.
type Signature = (FindingKind, Cause, Rank, Option<u32>);

#[derive(Default)]
pub(super) struct Failures(BTreeMap<Signature, (Test, Run)>);

impl Failures {
    pub fn note(&mut self, subject: &Subject, test: &Test, run: &Run) {
        let Some(fault) = Fault::of(subject, test, run) else {
            return;
        };
        let last = match run.end {
            End::Panicked { .. } => run.last_site,
            _ => oracle::culprit(subject, test),
        };
        let signature = (fault.kind, fault.cause, fault.rank, last);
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

    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        self.0.values().map(|(test, _)| test)
    }

    pub fn take(&mut self) -> Vec<(Test, Run)> {
        std::mem::take(&mut self.0).into_values().collect()
    }
}
