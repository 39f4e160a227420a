//! The findings as SARIF.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};
use suitesmith_project::{Finding, Likelihood};

use super::Report;
use crate::sarif;

const HELP: &str = "The message has the smallest test that shows it. To live with it, add its \
                    function and its kind to `accepted-findings` in the package's settings.";

impl Report {
    /// The findings of the package at `root` as a SARIF log. Its paths start at the top of the
    /// package's Git repository, as GitHub expects, or else at the package.
    pub fn sarif(&self, root: &Path) -> Value {
        let names =
            BTreeSet::from_iter(self.findings.iter().map(|it| (it.rule(), it.law.is_some())));
        let rules = names.iter().map(|(name, is_law)| {
            let description = match is_law {
                true => format!("A generated test breaks the `{name}` law"),
                false => format!("A generated test ends in a {name}"),
            };
            sarif::rule(name, &description, HELP)
        });
        let results = self.findings.iter().map(|it| result(root, it));
        sarif::log(
            &format!("findings/{}", self.package),
            rules.collect(),
            results.collect(),
        )
    }
}

fn result(root: &Path, finding: &Finding) -> Value {
    let location = |file: &str, line: u32| {
        let artifact = sarif::artifact(Some(root), file);
        json!({ "physicalLocation": { "artifactLocation": artifact, "region": { "startLine": line.max(1) } } })
    };
    // SARIF reads square brackets in a message as a link.
    let text = format!("{}\n\n{}", finding.message, finding.code)
        .replace('[', "\\[")
        .replace(']', "\\]");
    let suppressions = finding
        .accepted
        .then(|| json!({ "kind": "external", "status": "accepted" }));
    json!({
        "ruleId": finding.rule(),
        "level": match finding.likelihood {
            Likelihood::High => "error",
            Likelihood::Low => "note",
            _ => "warning",
        },
        "message": { "text": text },
        "locations": [location(&finding.file, finding.line)],
        "relatedLocations": Vec::from_iter(finding.also.iter().map(|it| location(&it.file, it.line))),
        "partialFingerprints": { "finding/v1": format!("{}: {}", finding.function, finding.message) },
        "suppressions": Vec::from_iter(suppressions),
    })
}
