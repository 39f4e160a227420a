//! Findings that the package has decided to live with.

use serde::Deserialize;
use serde::de::value::{Error as NameError, StrDeserializer};
use suitesmith_project::{Finding, FindingKind, Law};

/// Accepts the findings of one kind in one function, on whatever line they are.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Acceptance {
    function: String,
    kind: Rule,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
enum Rule {
    Kind(FindingKind),
    Law(Law),
}

impl TryFrom<String> for Rule {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let name = written.trim().to_lowercase().replace(['_', ' '], "-");
        let reader = StrDeserializer::<NameError>::new(&name);
        let kind = FindingKind::deserialize(reader).map(Self::Kind);
        kind.or_else(|_| Law::deserialize(reader).map(Self::Law))
            .map_err(|_| {
                format!("`{written}` is not `panic`, `crash`, `hang`, `law` or the name of a law")
            })
    }
}

impl Acceptance {
    pub(super) fn covers(&self, finding: &Finding) -> bool {
        let is_of_kind = match self.kind {
            Rule::Kind(kind) => finding.kind == kind,
            Rule::Law(law) => finding.law == Some(law),
        };
        is_of_kind && finding.function == self.function.trim()
    }
}
