use serde::{Deserialize, Serialize};

/// Something that looks like a bug.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// Which oracle found it. One that was stored without a kind reads as a panic.
    #[serde(default)]
    pub kind: FindingKind,
    /// What happens, such as `attempt to add with overflow`.
    pub message: String,
    /// The file in which it happens, or from which another crate was called.
    pub file: String,
    /// The line in that file.
    pub line: u32,
    /// The name of the ignored test that shows it.
    pub test: String,
    /// The body of that test.
    pub code: String,
}

/// What is wrong in a [`Finding`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindingKind {
    /// A panic that the code does not seem to mean.
    #[default]
    Panic,
    /// An abort, an overflow of the stack, or no end of memory.
    Crash,
    /// A call that does not return.
    Hang,
}

impl Finding {
    /// What marks its test.
    pub(crate) fn attribute(&self) -> String {
        let reason = format!("{}:{}: {}", self.file, self.line, self.message);
        format!("#[ignore = {reason:?}]")
    }
}
