use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::Law;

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
    /// The function in which it happens, or whose impl breaks the law.
    #[serde(default)]
    pub function: String,
    /// The law that is broken, if that is its kind.
    #[serde(default)]
    pub law: Option<Law>,
    /// The values that break the law, and its two sides, `left` and `right`.
    #[serde(default)]
    pub values: Vec<NamedValue>,
    /// How likely a maintainer is to care.
    #[serde(default)]
    pub likelihood: Likelihood,
    /// Why that is low, if it is.
    #[serde(default)]
    pub doubt: Option<String>,
    /// Other places at which the same cause shows.
    #[serde(default)]
    pub also: Vec<Place>,
    /// Whether the package's settings accept it.
    #[serde(default)]
    pub accepted: bool,
}

/// A value in a [`Finding`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NamedValue {
    /// What the test calls it.
    pub name: String,
    /// Its `Debug` text, cut off if it is long.
    pub value: String,
}

/// A line of the package.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// The file.
    pub file: String,
    /// The line in that file.
    pub line: u32,
}

/// How likely a maintainer is to care about a [`Finding`]. The likeliest sorts first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Likelihood {
    /// Text or bytes make a function fail that could have returned an error, or a stated law is broken.
    High,
    /// Nothing speaks for it or against it.
    #[default]
    Medium,
    /// The test seems to ask for it, or the code may mean it.
    Low,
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
    /// A [`Law`] that does not hold.
    Law,
}

impl fmt::Display for FindingKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl Finding {
    /// One that is yet to be ranked and written.
    pub(crate) fn new(kind: FindingKind, message: String, place: Place, function: String) -> Self {
        Self {
            kind,
            message,
            file: place.file,
            line: place.line,
            test: String::new(),
            code: String::new(),
            function,
            law: None,
            values: Vec::new(),
            likelihood: Likelihood::default(),
            doubt: None,
            also: Vec::new(),
            accepted: false,
        }
    }

    /// The name of its law, or else of its kind.
    pub fn rule(&self) -> String {
        self.law.map_or(self.kind.to_string(), |it| it.to_string())
    }

    pub(crate) fn place(&self) -> Place {
        let (file, line) = (self.file.clone(), self.line);
        Place { file, line }
    }

    /// Whether a file has a test of it already, which names the `call`. The line may have moved since.
    pub(crate) fn is_in(&self, text: &str, call: &str) -> bool {
        let attribute = self.attribute();
        let Some((head, tail)) = attribute.split_once(&format!(":{}: ", self.line)) else {
            return false;
        };
        let mut tests = text
            .split(head)
            .skip(1)
            .filter_map(|it| it.split("#[test]").next()?.split_once('\n'));
        tests.any(|(rest, function)| rest.trim_end().ends_with(tail) && function.contains(call))
    }

    /// What marks its test.
    pub(crate) fn attribute(&self) -> String {
        let reason = format!("{}:{}: {}", self.file, self.line, self.message);
        format!("#[ignore = {reason:?}]")
    }
}
