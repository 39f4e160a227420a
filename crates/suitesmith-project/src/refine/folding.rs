//! Folds the findings that have one cause into the likeliest and smallest of them.

use std::collections::{BTreeMap, BTreeSet};

use suitesmith_core::sequence::Test;
use suitesmith_core::sites::FunctionId;

use crate::case::{Finding, Likelihood, Place};
use crate::model::{Law, Symptom};
use crate::oracle::Breach;
use crate::run::Run;
use crate::subject::Subject;
use crate::syntax::last_segment;

pub(super) struct Found {
    pub test: Test,
    pub run: Run,
    pub finding: Finding,
}

/// A law, how it is broken, and in which field.
type Manner = (Law, Symptom, String);

/// Two findings that have one of these in common have one cause.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Place(Place, Option<Manner>),
    /// A function that fails in the same words, under the same call.
    Failure(String, String, String),
    /// A function in which a test gets what it asks for.
    Unlikely(String),
    /// A function that the judged methods have passed the question on to.
    Delegate(FunctionId, Manner),
}

/// The findings must be in the order of their tests' sizes.
pub(super) fn fold(subject: &Subject, all: Vec<Found>) -> Vec<Found> {
    let innocent = innocent(subject, &all);
    let mut all = Vec::from_iter(
        all.into_iter()
            .map(|it| (keys(subject, &it, &innocent), it)),
    );
    // Of a wrapper and what it wraps, the second has fewer keys, or is not derived.
    all.sort_by_key(|(keys, Found { test, finding, .. })| {
        let is_derived = || {
            subject
                .file(&finding.file)
                .is_none_or(|it| !subject.is_in_function(it, finding.line))
        };
        (
            finding.likelihood,
            subject
                .law_of(test)
                .map(|(id, _)| (keys.len(), is_derived(), id)),
        )
    });
    let (mut kept, mut owners): (Vec<Found>, BTreeMap<Key, usize>) = Default::default();
    for (mut keys, found) in all {
        let owner = keys.iter().find_map(|it| owners.get(it).copied());
        if let Some(finding) = owner.map(|it| &mut kept[it].finding) {
            let place = found.finding.place();
            if place != finding.place() && !finding.also.contains(&place) {
                finding.also.push(place);
                finding.also.sort();
            }
            keys.truncate(1);
        } else {
            kept.push(found);
        }
        for key in keys {
            owners.entry(key).or_insert(owner.unwrap_or(kept.len() - 1));
        }
    }
    kept
}

/// The functions that a test can call, and in which no breach has been found.
fn innocent(subject: &Subject, all: &[Found]) -> BTreeSet<FunctionId> {
    let contracts = all.iter().filter_map(|it| subject.law_of(&it.test));
    let blamed = BTreeSet::from_iter(contracts.flat_map(|(_, it)| &it.judged));
    let operations = || (0..).zip(&subject.model.operations);
    let functions = |is_blamed: bool| {
        let own = operations().filter(|(_, it)| blamed.contains(&it.call.item) == is_blamed);
        BTreeSet::from_iter(own.filter_map(|(id, _)| subject.function(id)))
    };
    &functions(false) - &functions(true)
}

/// The first is that of its place.
fn keys(subject: &Subject, found: &Found, innocent: &BTreeSet<FunctionId>) -> Vec<Key> {
    let Found { test, run, finding } = found;
    let (Some((_, contract)), Some(breach)) =
        (subject.law_of(test), Breach::of(subject, test, run))
    else {
        let function = finding.function.clone();
        let called = subject
            .target(test)
            .map(|it| it.call.item.clone())
            .unwrap_or_default();
        let cause = match finding.likelihood {
            Likelihood::Low => Key::Unlikely(function),
            _ => Key::Failure(
                function,
                finding.message.replace(char::is_numeric, ""),
                called,
            ),
        };
        return vec![Key::Place(finding.place(), None), cause];
    };
    let symptom = match breach.symptom {
        Symptom::Misspelt => Symptom::Refused,
        Symptom::Lost => Symptom::Differs,
        other => other,
    };
    let is_judged = |function: &FunctionId| {
        let name = last_segment(&subject.table().functions[*function as usize].name);
        contract.law != Law::Invariant && contract.judged.iter().any(|it| last_segment(it) == name)
    };
    let reached = BTreeSet::from_iter(run.trace.hits.iter().map(|it| subject.function_at(it.site)));
    let delegates = reached
        .into_iter()
        .filter(|it| is_judged(it) && !innocent.contains(it));
    let manner = match finding.likelihood {
        Likelihood::Low => (contract.law, Symptom::Differs, String::new()),
        _ => (contract.law, symptom, breach.field),
    };
    let place = Key::Place(finding.place(), Some(manner.clone()));
    [place]
        .into_iter()
        .chain(delegates.map(|it| Key::Delegate(it, manner.clone())))
        .collect()
}
