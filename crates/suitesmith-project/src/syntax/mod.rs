//! Rust types, expressions and statements as plain trees.
//!
//! All the code that we write is built as such a tree, and becomes text only in the `printer`.

mod data;
mod expr;
mod ty;

pub use data::Data;
pub use expr::{Expr, Node, Passing, Precedence, Stmt};
pub use ty::{Bindings, ELIDED, Head, Name, STATIC, Ty, last_segment};
