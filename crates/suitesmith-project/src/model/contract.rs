//! A law that a type promises, as it applies to one type or one pair of functions.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::syntax::{Expr, Ty};

/// A family of laws.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Law {
    /// `==` is an equivalence, and equal values answer alike.
    Equality,
    /// Comparisons agree with each other and with `==`.
    Ordering,
    /// Equal values hash alike.
    Hash,
    /// A borrowed form compares and hashes as its owner does.
    Borrow,
    /// A clone equals its original.
    Clone,
    /// The forms of an operator agree.
    Operator,
    /// An iterator's other methods agree with `next`.
    Iterator,
    /// `is_empty`, `len` and the items agree.
    Length,
    /// What one function makes of a value, its inverse turns back into it.
    RoundTrip,
    /// The same through serde.
    Serde,
    /// The user's own function holds of every value.
    Invariant,
}

impl fmt::Display for Law {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// "If `premise` holds, `left` equals `right`." Each expression has a hole for each input.
#[derive(Debug, Clone)]
pub struct Contract {
    pub law: Law,
    /// The law in one sentence.
    pub sentence: String,
    pub promise: Promise,
    pub via: Option<Via>,
    pub premise: Option<Expr>,
    pub left: Expr,
    pub right: Expr,
    /// How far the values are from meeting the premise, and then from a breach.
    pub distances: [Option<Expr>; 2],
    /// What tells one cause of a breach from another. The first that is true counts.
    pub symptoms: Vec<(Symptom, Expr)>,
    /// The items of which a breach shows that they may answer wrongly.
    pub judged: Vec<String>,
    /// The item that undoes the first of those, in a round trip.
    pub inverse: Option<String>,
}

/// How firmly the code has promised a law.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Promise {
    /// By implementing a trait whose docs state it, or in the user's settings.
    Stated,
    /// By custom. If most values break it, the code follows another custom.
    Customary,
    /// Hardly, for this reason.
    Doubtful(&'static str),
}

/// A value that is made first, and that the other expressions name.
#[derive(Debug, Clone)]
pub struct Via {
    pub name: &'static str,
    pub code: Expr,
    /// What the worker does in place of code that would panic.
    pub guarded: Option<Expr>,
}

/// How a law is broken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symptom {
    /// The two sides differ, and no more is known.
    Differs,
    /// The inverse refuses the text, and takes it with another separator.
    Misspelt,
    /// The inverse refuses what it is given.
    Refused,
    /// Two values that differ are written alike.
    Lost,
    /// The same, where they are turned into a number or the like, which may have less room.
    Narrowed,
    /// The two sides differ only as floating-point numbers do.
    Rounded,
    /// They differ only in the case of letters or in spaces, which parsers tidy.
    Normalised,
    /// The value is one that the format cannot hold, such as infinity in JSON.
    Unwritable,
    /// The value has a field that serde is told to skip.
    Skipped,
    /// The value has lost count of its items, and so may break any law.
    Corrupt,
}

impl Contract {
    pub fn new(law: Law, sentence: impl Into<String>, left: Expr, right: Expr) -> Self {
        Self {
            law,
            sentence: sentence.into(),
            promise: Promise::Stated,
            via: None,
            premise: None,
            left,
            right,
            distances: [None, None],
            symptoms: Vec::new(),
            judged: Vec::new(),
            inverse: None,
        }
    }

    /// One that says only that `condition` holds.
    pub fn that(law: Law, sentence: impl Into<String>, condition: Expr) -> Self {
        Self::new(law, sentence, condition, Expr::token("true"))
    }

    pub fn given(self, premise: Expr) -> Self {
        let premise = Some(premise);
        Self { premise, ..self }
    }

    pub fn promised(self, promise: Promise) -> Self {
        Self { promise, ..self }
    }

    /// The type of what the worker gives for any contract.
    pub fn outcome() -> Ty {
        let pair = |first: &str, second: Ty| Ty::tuple([Ty::primitive(first), second]);
        let (kept, broken) = (
            pair("bool", Ty::primitive("f64")),
            pair("u8", Ty::string().vec()),
        );
        Ty::std("result::Result", [kept, broken])
    }
}
