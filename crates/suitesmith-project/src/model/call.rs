//! One operation of the API, with the code that performs it.

use std::sync::Arc;

use suitesmith_core::api::Kind;

use super::Contract;
use crate::library::Visibility;
use crate::syntax::{Expr, Name, Ty};

#[derive(Debug, Clone)]
pub struct Call {
    /// The item, for messages and filters.
    pub item: String,
    /// The name of the type whose function it is, if that is no primitive.
    pub owner: String,
    /// The name of the trait whose method it is, if it is one.
    pub of: String,
    /// A word or two for the name of a test.
    pub stem: String,
    pub kind: Kind,
    pub role: Role,
    /// With a hole for each input.
    pub code: Expr,
    /// What the worker does in place of code that would panic in the test itself.
    pub guarded: Option<Expr>,
    /// Traits that must be in scope.
    pub traits: Vec<Name>,
    /// The [helpers](crate::helpers) that it needs.
    pub helpers: Vec<&'static str>,
    pub visibility: Visibility,
    pub inputs: Vec<Input>,
    pub output: Ty,
    pub outlives: Vec<(Name, Name)>,
    /// Whether it only looks at its one argument, and so can serve an assertion.
    pub observer: Option<Observer>,
    /// Whether it runs an impl of a formatting trait.
    pub is_formatting: bool,
    pub panics: Panics,
    pub deprecated: bool,
    pub location: Option<(String, u32)>,
    /// The documentation of the function and of its impl.
    pub docs: [Name; 2],
    /// The strings in the first of those.
    pub examples: Vec<Name>,
    /// The law that it checks, if that is its role.
    pub contract: Option<Arc<Contract>>,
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
    /// Makes a value, or looks at one.
    Helper,
    /// Makes what a test needs by code that is not under test. If that fails, the test is at fault.
    SetUp,
    /// Lends a vector as a slice, or a `String` as a `str`.
    Lend,
    /// Takes the content out of the variant at this position.
    Unwrap(u32),
    /// Gathers the items of an iterator.
    Collect,
    /// Gives its argument back, so that a variable can be observed late in a test.
    Look,
    /// Checks a law on its arguments, as the last statement of a test.
    Law,
}

/// Ways to look at a value, those that make the clearest assertions first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Observer {
    Display,
    Field,
    Inspector,
    Debug,
    /// It may follow how std grows its collections, which no release promises.
    Capacity,
}

/// When a call is known to panic.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Panics {
    Unknown,
    /// As this part of its documentation says, in lower case.
    Documented(String),
    /// For an index that is not there. That is the convention, though few say so.
    OnMissingIndex,
    /// For a divisor of zero, by the same token.
    OnZero,
}

impl Call {
    /// A helper whose inputs are all pinned, and the first of them a receiver.
    pub fn helper(stem: &str, code: Expr, inputs: &[Ty], output: Ty) -> Self {
        let names = ["self"].into_iter().chain(std::iter::repeat("value"));
        Self {
            item: stem.to_owned(),
            owner: String::new(),
            of: String::new(),
            stem: stem.to_owned(),
            kind: Kind::Call,
            role: Role::Helper,
            code,
            guarded: None,
            traits: Vec::new(),
            helpers: Vec::new(),
            visibility: Visibility::Public,
            inputs: names
                .zip(inputs)
                .map(|(name, ty)| Input::new(name, ty))
                .collect(),
            output,
            outlives: Vec::new(),
            observer: None,
            is_formatting: false,
            panics: Panics::Unknown,
            deprecated: false,
            location: None,
            docs: Default::default(),
            examples: Vec::new(),
            contract: None,
        }
    }

    /// A helper that makes an `output`, whose type it learns from its inputs.
    pub fn constructor(code: Expr, inputs: &[Ty], output: &Ty) -> Self {
        let mut call = Self::helper("new", code, &[], output.clone());
        call.inputs = inputs.iter().map(|ty| Input::new("value", ty)).collect();
        call.of_kind(Kind::Constructor).pinned(false)
    }

    /// A constructor from a `Result`. The worker skips it where that is an error.
    pub fn unwrapping(result: Expr, inputs: &[Ty], output: &Ty) -> Self {
        let call = Self::constructor(result.clone().method("unwrap", []), inputs, output);
        call.guarded_by(result.method("ok", []).tried())
            .in_role(Role::SetUp)
    }

    pub fn of_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub fn in_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub fn using(mut self, helper: &'static str) -> Self {
        self.helpers.push(helper);
        self
    }

    pub fn observing(self, observer: Observer) -> Self {
        let observer = Some(observer);
        Self { observer, ..self }
    }

    pub fn guarded_by(self, code: Expr) -> Self {
        let guarded = Some(code);
        Self { guarded, ..self }
    }

    pub fn pinned(mut self, pinned: bool) -> Self {
        for input in &mut self.inputs {
            input.pinned = pinned;
        }
        self
    }

    /// The types of its inputs and its output, and all that is in them.
    pub fn types(&self) -> impl Iterator<Item = &Ty> {
        let inputs = self.inputs.iter().map(|it| &it.ty);
        inputs.chain([&self.output]).flat_map(Ty::walk)
    }

    /// Whether only a test inside the crate can make it.
    pub fn is_private(&self) -> bool {
        self.visibility.module().is_some()
    }

    /// Whether `name` is its item, or the last parts of that.
    pub fn is_named(&self, name: &str) -> bool {
        let rest = self.item.strip_suffix(name);
        rest.is_some_and(|it| it.is_empty() || it.ends_with("::"))
    }

    pub fn has_receiver(&self) -> bool {
        self.inputs.first().is_some_and(|it| it.name == "self")
    }
}

impl Input {
    /// Whether the report of a broken law can show it. Any other is used up.
    pub fn is_shown(&self) -> bool {
        self.ty.referent().is_some() || self.ty.is_scalar()
    }

    pub fn new(name: &str, ty: &Ty) -> Self {
        let (name, ty, pinned) = (name.to_owned(), ty.clone(), true);
        Self { name, ty, pinned }
    }
}
