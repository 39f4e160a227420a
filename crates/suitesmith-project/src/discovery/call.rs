//! One operation of the API, with the Rust source that performs it.

use suitesmith_core::api::Kind;

use super::ty::{Name, Ty};

/// The worker and the written test both expand `code`, so what ran is what is written.
///
/// In it, `$a0` is the first argument as passed, such as `&v`; `$v0` is the same, fit to stand
/// before a dot; `$r0` is a receiver that the method borrows by itself; and `$p0` is the place
/// that a reference points at.
#[derive(Debug, Clone)]
pub struct Call {
    /// The item, for messages and filters.
    pub item: String,
    /// A word or two for the name of a test.
    pub stem: String,
    pub kind: Kind,
    pub role: Role,
    pub code: String,
    /// What the worker does in place of code that would panic in the test itself.
    pub guarded: Option<String>,
    /// Traits that must be in scope.
    pub traits: Vec<Name>,
    pub inputs: Vec<Input>,
    pub output: Ty,
    pub outlives: Vec<(Name, Name)>,
    /// Whether it only looks at its one argument, and so can serve an assertion.
    pub view: Option<View>,
    /// What the documentation says about panics.
    pub panics: Option<String>,
    pub deprecated: bool,
    pub location: Option<(String, u32)>,
}

#[derive(Debug, Clone)]
pub struct Input {
    pub name: String,
    pub ty: Ty,
    /// Whether the compiler knows the type without looking at the argument.
    pub pinned: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Code of the crate, to be tested.
    Target,
    /// Sets a test up.
    Helper,
    /// Takes the content out of the variant at this position.
    Unwrap(u32),
    /// Gathers the items of an iterator.
    Collect,
    /// Gives its argument back, so that a variable can be observed late in a test.
    Look,
}

/// Ways to look at a value, those that make the clearest assertions first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum View {
    Display,
    Field,
    Inspector,
    Debug,
    /// It may follow how std grows its collections, which no release promises.
    Capacity,
}

impl Call {
    /// A helper whose inputs are all pinned.
    pub fn helper(stem: &str, code: impl Into<String>, inputs: &[Ty], output: Ty) -> Self {
        let input = |(position, ty): (usize, &Ty)| Input {
            name: if position == 0 { "self" } else { "value" }.to_owned(),
            ty: ty.clone(),
            pinned: true,
        };
        Self {
            item: stem.to_owned(),
            stem: stem.to_owned(),
            kind: Kind::Call,
            role: Role::Helper,
            code: code.into(),
            guarded: None,
            traits: Vec::new(),
            inputs: inputs.iter().enumerate().map(input).collect(),
            output,
            outlives: Vec::new(),
            view: None,
            panics: None,
            deprecated: false,
            location: None,
        }
    }

    pub fn of_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub fn viewing(self, view: View) -> Self {
        Self {
            view: Some(view),
            ..self
        }
    }

    pub fn unpinned(mut self) -> Self {
        self.inputs
            .iter_mut()
            .for_each(|input| input.pinned = false);
        self
    }

    pub fn has_receiver(&self) -> bool {
        self.inputs
            .first()
            .is_some_and(|input| input.name == "self")
    }
}

/// Replaces each `$xN` of a template by `argument(x, N)`.
pub fn expand(template: &str, mut argument: impl FnMut(char, usize) -> String) -> String {
    let mut parts = template.split('$');
    let mut expanded = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let mut characters = part.chars();
        let form = characters.next().unwrap_or('a');
        let rest = characters
            .as_str()
            .trim_start_matches(|c: char| c.is_ascii_digit());
        let position = part[1..part.len() - rest.len()].parse().unwrap_or(0);
        expanded += &argument(form, position);
        expanded += rest;
    }
    expanded
}

/// `$a{from}, …, $a{to - 1}`.
pub fn placeholders(positions: std::ops::Range<usize>) -> String {
    positions
        .map(|position| format!("$a{position}"))
        .collect::<Vec<_>>()
        .join(", ")
}
