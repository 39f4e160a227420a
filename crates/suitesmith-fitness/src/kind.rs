use std::fmt;
use std::ops::BitOr;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One of the built-in [`criteria`](crate::criteria), as a setting.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CriterionKind {
    /// [`crate::criteria::Line`]
    Line,
    /// [`crate::criteria::Branch`]
    Branch,
    /// [`crate::criteria::DirectBranch`]
    DirectBranch,
    /// [`crate::criteria::Exception`]
    Exception,
    /// [`crate::criteria::WeakMutation`]
    WeakMutation,
    /// [`crate::criteria::Output`]
    Output,
    /// [`crate::criteria::Method`]
    Method,
    /// [`crate::criteria::MethodNoException`]
    MethodNoException,
    /// [`crate::criteria::McDc`]
    #[serde(rename = "mcdc")]
    McDc,
    /// [`crate::criteria::Diagnosis`]
    Diagnosis,
}

impl CriterionKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Line,
        Self::Branch,
        Self::DirectBranch,
        Self::Exception,
        Self::WeakMutation,
        Self::Output,
        Self::Method,
        Self::MethodNoException,
        Self::McDc,
        Self::Diagnosis,
    ];

    /// The eight criteria of whole-suite generation.
    pub const WHOLE_SUITE: &[Self] = Self::ALL.split_at(8).0;

    /// Its name in settings and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Line => "line",
            Self::Branch => "branch",
            Self::DirectBranch => "direct-branch",
            Self::Exception => "exception",
            Self::WeakMutation => "weak-mutation",
            Self::Output => "output",
            Self::Method => "method",
            Self::MethodNoException => "method-no-exception",
            Self::McDc => "mcdc",
            Self::Diagnosis => "diagnosis",
        }
    }

    /// The channels of a trace that it reads.
    pub fn channels(self) -> Channels {
        let by_site = matches!(
            self,
            Self::Line | Self::Branch | Self::WeakMutation | Self::McDc | Self::Diagnosis
        );
        Channels {
            distances: by_site || self == Self::DirectBranch,
            direct: self == Self::DirectBranch,
            calls: !by_site,
            infections: self == Self::WeakMutation,
            vectors: self == Self::McDc,
        }
    }
}

impl fmt::Display for CriterionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for CriterionKind {
    type Err = UnknownCriterion;

    /// Ignores case, hyphens, underscores and slashes.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let letters = |name: &str| {
            name.trim()
                .replace(['-', '_', '/'], "")
                .to_ascii_lowercase()
        };
        let found = Self::ALL
            .iter()
            .find(|kind| letters(kind.name()) == letters(text));
        found.copied().ok_or_else(|| UnknownCriterion(text.into()))
    }
}

/// A name that no built-in criterion has.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "unknown criterion `{0}`; choose from {names}",
    names = CriterionKind::ALL.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", ")
)]
pub struct UnknownCriterion(String);

/// The channels of a trace that must be on, beside hit counts. Join them with `|`, or collect them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Channels {
    /// Branch distances.
    pub distances: bool,
    /// Whether an outcome was taken in a function that the test called directly.
    pub direct: bool,
    /// The test's own calls, with their results.
    pub calls: bool,
    /// Infection distances, which need mutants in the build.
    pub infections: bool,
    /// Condition vectors.
    pub vectors: bool,
}

impl BitOr for Channels {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            distances: self.distances | other.distances,
            direct: self.direct | other.direct,
            calls: self.calls | other.calls,
            infections: self.infections | other.infections,
            vectors: self.vectors | other.vectors,
        }
    }
}

impl FromIterator<Channels> for Channels {
    fn from_iter<I: IntoIterator<Item = Self>>(channels: I) -> Self {
        channels.into_iter().fold(Self::default(), Self::bitor)
    }
}
