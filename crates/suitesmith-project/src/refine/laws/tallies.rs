//! How often each law has held, which tells a bug from a custom.

use std::collections::{BTreeMap, BTreeSet};

use suitesmith_core::api::OperationId;

use crate::model::{Promise, Symptom};
use crate::oracle::{self, Outcome};
use crate::subject::{Skipped, Subject};

/// A law that is only a custom is not this code's if a greater share of values breaks it. A
/// search may dwell on one corner, so the share is high.
const MOST: f64 = 0.9;
/// The same for values that are written alike. Small and round numbers lose nothing, and a search
/// tries many of those.
const MOST_LOST: f64 = 0.15;
const MAX_TEXTS: usize = 4096;

#[derive(Debug, Default)]
pub(in crate::refine) struct Tallies {
    of_laws: BTreeMap<OperationId, Tally>,
}

#[derive(Debug, Default)]
struct Tally {
    /// The values that met the premise and were not forged, and the breaches among them.
    genuine: u64,
    broken: BTreeMap<Symptom, u64>,
    /// The `Debug` texts of what such values were turned into, in a round trip that failed.
    texts: BTreeSet<String>,
}

impl Tallies {
    pub fn count(
        &mut self,
        subject: &Subject,
        operation: OperationId,
        outcome: &Outcome,
        is_forged: bool,
    ) {
        if matches!(outcome, Outcome::Vacuous(_)) {
            return;
        }
        let tally = self.of_laws.entry(operation).or_default();
        tally.genuine += u64::from(!is_forged);
        if let (Outcome::Broken(breach), false) = (outcome, is_forged) {
            *tally.broken.entry(breach.symptom).or_default() += 1;
            let via = subject
                .call(operation)
                .contract
                .as_ref()
                .and_then(|it| it.via.as_ref());
            let text = via
                .and_then(|it| breach.value(it.name))
                .filter(|_| tally.texts.len() < MAX_TEXTS);
            tally.texts.extend(text.map(str::to_owned));
        }
    }

    /// Why the breaches with this symptom are a custom of the code's own, if they seem so.
    pub fn other_custom(
        &self,
        subject: &Subject,
        operation: OperationId,
        symptom: Symptom,
    ) -> Option<&'static str> {
        let contract = subject.call(operation).contract.as_ref()?;
        let tally = self
            .of_laws
            .get(&operation)
            .filter(|_| contract.promise == Promise::Customary)?;
        let share = |count: u64| count as f64 / tally.genuine as f64;
        let lost = share(tally.broken.get(&Symptom::Lost).copied().unwrap_or(0));
        match symptom {
            Symptom::Misspelt => None,
            _ if share(tally.broken.values().sum()) > MOST => {
                Some("most values break it, so it is not meant to hold")
            }
            Symptom::Lost | Symptom::Differs if lost > MOST_LOST => {
                Some("many values lose detail, so that is meant")
            }
            _ => None,
        }
    }

    /// The laws that are broken in a way that is likely to be a bug.
    pub fn broken(&self, subject: &Subject) -> Vec<OperationId> {
        let is_broken = |(id, tally): &(&OperationId, &Tally)| {
            let is_bug = |it: &Symptom| {
                oracle::excuse(*it)
                    .or(self.other_custom(subject, **id, *it))
                    .is_none()
            };
            let promise = subject.call(**id).contract.as_ref().map(|it| it.promise);
            !matches!(promise, Some(Promise::Doubtful(_))) && tally.broken.keys().any(is_bug)
        };
        self.of_laws
            .iter()
            .filter(is_broken)
            .map(|(id, _)| *id)
            .collect()
    }

    /// Whether some value was turned into this text, and did not come back from it.
    pub fn has_failed_on(&self, operation: OperationId, text: &str) -> bool {
        self.of_laws
            .get(&operation)
            .is_some_and(|it| it.texts.contains(&format!("{text:?}")))
    }

    /// How many laws have been put to some value.
    pub fn checked(&self) -> usize {
        self.of_laws.len()
    }

    /// The items that have a law which was not.
    pub fn unchecked(&self, subject: &Subject) -> Vec<Skipped> {
        let refused = subject
            .model
            .unchecked
            .iter()
            .map(|(item, reason)| Skipped::new(item.clone(), reason.clone()));
        let untried = subject
            .contracts()
            .filter(|(id, _)| !self.of_laws.contains_key(id));
        let untried = untried.map(|(id, it)| {
            Skipped::new(
                subject.call(id).item.clone(),
                format!("no test made values to check this on: {}", it.sentence),
            )
        });
        refused.chain(untried).collect()
    }
}
