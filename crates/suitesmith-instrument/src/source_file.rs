//! The input of the instrumenter.

/// One file of a crate.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceFile {
    /// The name that reports give it.
    pub path: String,
    /// Its contents.
    pub text: String,
}
