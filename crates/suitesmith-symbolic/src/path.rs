use std::collections::BTreeSet;

use suitesmith_core::sequence::Value;
use suitesmith_core::sites::{SiteId, Span};

use crate::ir::Obstacle;

/// One way through the code, with an input that takes it.
///
/// It is a prediction. Run the input on the compiled code to learn what it covers.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// The function's arguments, without their outer references, or the test's literals.
    pub inputs: Vec<Value>,
    /// How it ends.
    pub end: End,
    /// The outcomes of its conditions.
    pub outcomes: BTreeSet<(SiteId, bool)>,
    /// How it makes each decision, as in [`Trace::vectors`](suitesmith_core::trace::Trace::vectors).
    pub vectors: BTreeSet<(SiteId, u64)>,
}

/// How a path ends.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum End {
    /// The last call returned this.
    Returned(Value),
    /// At a `panic!`, an assertion or an `expect`.
    Panicked(Span),
    /// At a panic that the code does not spell out.
    Slipped(Span, Slip),
    /// At a construct outside the subset.
    Unsupported(Obstacle),
    /// At one of the [`Limits`](crate::Limits).
    Bounded(Span),
}

/// A panic that the code does not spell out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Slip {
    /// Arithmetic or a shift overflows.
    Overflow,
    /// A divisor is zero.
    Division,
    /// An index or a range is out of bounds.
    Index,
    /// `unwrap` finds nothing.
    Unwrap,
    /// A method of the standard library refuses its arguments.
    Argument,
}
