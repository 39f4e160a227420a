use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A value worth trying as an input: a literal from the source, or an operand seen at run time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Constant {
    /// An integer of any width. A `u128` above `i128::MAX` wraps.
    Integer(i128),
    /// An `f32` or `f64`.
    Float(#[serde(with = "crate::real")] f64),
    /// A character.
    Char(char),
    /// A string.
    Text(Arc<str>),
    /// A byte string.
    Bytes(Arc<[u8]>),
}
