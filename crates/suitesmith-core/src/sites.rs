//! The places in a program that probes watch and mutants change.

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use self::decision::{Condition, Decision, DecisionId, DecisionKind, Next, Vector};
pub use self::operator::{Operator, UnknownOperator};
pub use self::unmeasured::{Omission, Unmeasured};

mod decision;
mod operator;
mod unmeasured;

/// An index into [`SiteTable::sites`].
pub type SiteId = u32;
/// An index into [`SiteTable::functions`].
pub type FunctionId = u32;
/// An index into [`SiteTable::mutants`].
pub type MutantId = u32;

/// Every site of one instrumented program. All jobs read the same table.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SiteTable {
    /// Source files, as reports name them.
    pub files: Vec<String>,
    /// Functions that have a body.
    pub functions: Vec<Function>,
    /// Entries, statements and conditions.
    pub sites: Vec<Site>,
    /// The control flow between the sites of each function.
    pub edges: Vec<Edge>,
    /// The faults that can be switched on.
    pub mutants: Vec<Mutant>,
    /// How conditions combine. Each condition is part of exactly one.
    #[serde(default)]
    pub decisions: Vec<Decision>,
}

/// A place in a source file. Lines and columns count from 1, and columns count characters.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

/// A stretch of the user's own source.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    /// An index into [`SiteTable::files`].
    pub file: u32,
    /// The first character.
    pub start: Position,
    /// Just past the last character.
    pub end: Position,
}

/// A function or method with a body.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Function {
    /// Such as `parse`, `Version::new` or `<Version as Display>::fmt`.
    pub name: String,
    /// From the signature to the closing brace.
    pub span: Span,
    /// Its sites, of which the first is its entry.
    pub sites: Range<SiteId>,
    /// True for the body of a `macro_rules!` rule, which runs as part of whatever expands it.
    #[serde(default)]
    pub is_macro: bool,
    /// How many acyclic paths it and its closures have. The count saturates.
    #[serde(default)]
    pub paths: u64,
}

/// A place that a probe watches.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Site {
    /// What is there.
    pub kind: SiteKind,
    /// Where it is.
    pub span: Span,
    /// The function that holds it.
    pub function: FunctionId,
    /// For a condition, the decision that it is part of.
    pub decision: Option<u32>,
    /// 1 at the top of a function, and one more inside each branch or loop.
    pub depth: u16,
    /// False if the probe did not compile. Such a site counts nowhere.
    pub probed: bool,
}

/// What a site watches.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SiteKind {
    /// The start of a function.
    Entry,
    /// A statement, a block's last expression, or the body of an arm or closure.
    #[default]
    Statement,
    /// Something that comes out true or false.
    Condition,
}

/// A step that control can take within one function.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edge {
    /// The site left.
    pub from: SiteId,
    /// If `from` is a condition, the outcome that leads this way.
    pub outcome: Option<bool>,
    /// The next site, or `None` for the function's exit.
    pub to: Option<SiteId>,
}

/// A small fault, compiled in beside the original code.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mutant {
    /// The text that is replaced.
    pub span: Span,
    /// What replaces it. With `span`, an edit that applies to the source.
    pub replacement: String,
    /// The statement that holds it.
    pub site: SiteId,
    /// False if it did not compile, or was left out of the build.
    pub viable: bool,
    /// The kind of fault.
    #[serde(default)]
    pub operator: Operator,
}
