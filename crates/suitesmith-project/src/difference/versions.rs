//! Two builds of one crate, and what they have in common.

use std::collections::{BTreeMap, BTreeSet};

use suitesmith_core::api::OperationId;
use suitesmith_runtime::record::Channels;

use super::edits::{self, Edit};
use super::report::ApiChanges;
use super::translation::{Translation, unprefixed};
use crate::error::Error;
use crate::execution::Workers;
use crate::subject::Subject;

/// One of two versions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The baseline.
    Old,
    /// The package as it is.
    New,
}

/// Two builds of one crate. Each array has the old first.
pub struct Versions<'a> {
    pub(super) subjects: [&'a Subject; 2],
    /// From each to the other.
    pub(super) translations: [Translation<'a>; 2],
    pub(super) edits: Vec<Edit>,
}

impl<'a> Versions<'a> {
    /// Matches their calls, and finds what has been edited.
    pub fn new(old: &'a Subject, new: &'a Subject) -> Result<Self, Error> {
        Ok(Self {
            subjects: [old, new],
            translations: [
                Translation::new(&old.model, &new.model),
                Translation::new(&new.model, &old.model),
            ],
            edits: edits::between([old, new])?,
        })
    }

    /// One of the two.
    pub fn subject(&self, side: Side) -> &'a Subject {
        self.subjects[side as usize]
    }

    /// How many functions, constants and macros have changed, have come or have gone.
    pub fn edits(&self) -> usize {
        self.edits.len()
    }

    /// Whether one that both have is among them.
    pub fn has_changed_code(&self) -> bool {
        self.edits.iter().any(|it| it.is_change)
    }

    /// Whether some function under test is in both.
    pub fn have_calls_in_common(&self) -> bool {
        self.subject(Side::New)
            .targets()
            .iter()
            .any(|it| self.is_shared(Side::New, *it))
    }

    /// Workers whose tests make only calls that both have, with the constants of both.
    pub fn workers(&self, side: Side, channels: Channels) -> Workers<'a> {
        let (workers, other) = (
            Workers::new(self.subject(side), channels, true),
            self.subjects[1 - side as usize],
        );
        workers.sequences().with_seeds(|seeds| {
            self.unshared(side).for_each(|it| seeds.shun(it));
            let program = &other.instrumented.program;
            program
                .constants()
                .iter()
                .for_each(|it| seeds.add_constant(it));
            program
                .examples()
                .iter()
                .for_each(|it| seeds.add_example(it));
        });
        workers
    }

    fn is_shared(&self, side: Side, operation: OperationId) -> bool {
        self.translations[side as usize]
            .operation(operation)
            .is_some()
    }

    pub(super) fn unshared(&self, side: Side) -> impl Iterator<Item = OperationId> {
        (0..self.subject(side).model.operations.len() as OperationId)
            .filter(move |it| !self.is_shared(side, *it))
    }

    /// The functions that no test can call in both.
    pub fn api_changes(&self) -> ApiChanges {
        let [old, new] = [Side::Old, Side::New].map(|side| {
            let model = &self.subject(side).model;
            // Each item by a name that both would give it, and whether both can call it alike.
            let mut items: BTreeMap<String, (&String, bool)> = BTreeMap::new();
            for (id, it) in (0..)
                .zip(&model.operations)
                .filter(|(_, it)| it.core.target)
            {
                let entry = items
                    .entry(unprefixed(model, &it.call.item))
                    .or_insert((&it.call.item, false));
                entry.1 |= self.is_shared(side, id);
            }
            items
        });
        let refused = [Side::Old, Side::New].map(|side| {
            let model = &self.subject(side).model;
            BTreeSet::from_iter(model.refusals.keys().map(|it| unprefixed(model, it)))
        });
        let mut changes = ApiChanges::default();
        for (key, (item, _)) in new.iter().filter(|(_, (_, is_shared))| !is_shared) {
            match old.contains_key(key) || refused[0].contains(key) {
                true => changes.changed.push((*item).clone()),
                false => changes.added.push((*item).clone()),
            }
        }
        for (key, (item, _)) in old
            .iter()
            .filter(|(key, (_, is_shared))| !is_shared && !new.contains_key(*key))
        {
            match refused[1].contains(key) {
                true => changes.changed.push((*item).clone()),
                false => changes.removed.push((*item).clone()),
            }
        }
        changes
    }
}
