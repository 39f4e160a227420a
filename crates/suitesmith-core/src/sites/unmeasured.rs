//! Code that is compiled, and that no probe or mutant tells anything about.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A piece of a program that counts in no figure.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unmeasured {
    /// Its file, as reports name it.
    pub file: String,
    /// Its first line.
    pub line: u32,
    /// Such as `LIMIT`, `lazy_static!` or `derive(Serialize)`.
    pub item: String,
    /// Why it is not measured.
    pub reason: Omission,
}

impl Unmeasured {
    /// The `item` that starts on this line.
    pub fn new(file: &str, line: u32, item: &str, reason: Omission) -> Self {
        Self {
            file: file.to_owned(),
            line,
            item: item.to_owned(),
            reason,
        }
    }
}

/// Why some code is not measured. It displays as a clause.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Omission {
    /// The parser rejects it.
    Syntax,
    /// Some of its probes do not compile.
    Withdrawn,
    /// Its file is also a value in the program, which a probe would change.
    IncludedAsText,
    /// Its file is named by an absolute path, so the compiler does not read the instrumented copy.
    AbsolutePath,
    /// It is an argument of a macro that may give it any meaning.
    MacroArgument,
    /// It is a rule of a macro, and has no statement that could hold a probe.
    MacroRule,
    /// It has `#[mutants::skip]`, and so probes but no mutants.
    Skipped,
    /// The compiler evaluates it.
    CompileTime,
    /// A build script writes it.
    Generated,
    /// A procedural macro writes it.
    Derived,
    /// It is a build script.
    BuildScript,
}

impl fmt::Display for Omission {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Syntax => "cannot be parsed as items",
            Self::Withdrawn => "does not compile with all its probes",
            Self::IncludedAsText => "is also included as text, which probes would change",
            Self::AbsolutePath => "is included by an absolute path",
            Self::MacroArgument => "is an argument of a macro",
            Self::MacroRule => "is a macro rule with no statement to hold a probe",
            Self::Skipped => "is marked `mutants::skip`",
            Self::CompileTime => "runs at compile time",
            Self::Generated => "is written by a build script",
            Self::Derived => "is written by a procedural macro",
            Self::BuildScript => "is a build script",
        })
    }
}
