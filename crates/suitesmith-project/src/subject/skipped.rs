//! What cannot be called, and why.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};
use suitesmith_core::sequence::Sequences;

use crate::model::Model;
use suitesmith_instrument::SourceFile;

/// A public item that no generated test calls, or that has lost a test.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Skipped {
    /// Its path.
    pub item: String,
    /// Why, in a clause.
    pub reason: String,
}

impl Skipped {
    #[doc(hidden)]
    pub fn new(item: String, reason: String) -> Self {
        Self { item, reason }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.item, self.reason)
    }
}

/// rustdoc sets `cfg(doc)`, so we never learn of what that turns off.
pub(super) fn hidden_from_rustdoc(sources: &[SourceFile]) -> impl Iterator<Item = Skipped> {
    let lines = sources
        .iter()
        .flat_map(|file| (1..).zip(file.text.lines()).map(move |it| (file, it)));
    let hidden = lines.filter(|(_, (_, line))| line.contains("[cfg(") && line.contains("not(doc)"));
    hidden.map(|(file, (number, _))| Skipped {
        item: format!("{}:{number}", file.path),
        reason: "`cfg(not(doc))` hides it from rustdoc, which tells us the API".to_owned(),
    })
}

pub(super) fn list(model: &Model, sequences: &Sequences) -> Vec<Skipped> {
    let mut reasons = model.refusals.clone();
    for operation in model.operations.iter().filter(|it| it.core.target) {
        let mut inputs = operation.core.parameters.iter().zip(&operation.call.inputs);
        if let Some((parameter, input)) =
            inputs.find(|(parameter, _)| !sequences.can_supply(parameter.ty))
        {
            let reason = format!(
                "nothing makes a `{}` for `{}`",
                model.ty(parameter.ty).core.name,
                input.name
            );
            reasons.insert(operation.call.item.clone(), reason);
        }
    }
    let callable: BTreeSet<&str> = sequences
        .targets()
        .iter()
        .map(|id| &*model.operations[*id as usize].call.item)
        .collect();
    let lost = reasons
        .into_iter()
        .filter(|(item, _)| !callable.contains(item.as_str()));
    lost.map(|(item, reason)| Skipped { item, reason })
        .collect()
}
