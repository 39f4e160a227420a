//! SARIF 2.1.0, which editors and code scanning show beside the source.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Report, Suspect};

const RULE: &str = "suspicious-statement";
/// What a path cannot hold as it is in a URI.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

impl Report {
    /// The first `limit` [suspects](Self::suspects) as a SARIF log. Its paths start at the top of
    /// the package's Git repository, as GitHub expects, or else at the package.
    pub fn sarif(&self, limit: usize) -> Value {
        let results = self.suspects().take(limit).map(|it| self.result(it));
        let description = "Failing tests execute this statement more than passing tests do";
        let help = "A fault is likelier in a statement that most failing tests execute and few \
                    passing ones do. Read the statements in the order of their ranks.";
        let rule = json!({
            "id": RULE,
            "shortDescription": { "text": description },
            "fullDescription": { "text": format!("{description}.") },
            "help": { "text": help },
        });
        // Code scanning replaces an earlier run that has the same id up to the last slash.
        let category = format!(
            "suitesmith/{}/",
            self.package.as_deref().unwrap_or("spectra")
        );
        json!({
            "version": "2.1.0",
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "runs": [{
                "tool": { "driver": {
                    "name": "Suitesmith",
                    "version": env!("CARGO_PKG_VERSION"),
                    "rules": [rule],
                }},
                "automationDetails": { "id": category },
                "columnKind": "unicodeCodePoints",
                "results": Vec::from_iter(results),
            }],
        })
    }

    fn path_in_repository(&self, file: &str) -> String {
        let inner = |root: &Path| {
            let real = root.join(file).canonicalize().ok()?;
            let root = root.canonicalize().ok()?;
            let top = root.ancestors().find(|it| it.join(".git").exists())?;
            Some(real.strip_prefix(top).ok()?.to_str()?.to_owned())
        };
        self.root
            .as_deref()
            .and_then(inner)
            .unwrap_or_else(|| file.to_owned())
    }

    /// What stays the same when lines move.
    fn fingerprint(&self, suspect: &Suspect) -> String {
        match (&suspect.function, self.source(suspect)) {
            (Some(function), Some(line)) => format!("{function}: {line}"),
            _ => suspect.name.clone(),
        }
    }

    fn result(&self, suspect: &Suspect) -> Value {
        let mut location = json!({ "logicalLocations": [{ "name": suspect.name }] });
        if let Some(file) = &suspect.file {
            let uri = utf8_percent_encode(&self.path_in_repository(file), RESERVED).to_string();
            let place = &mut location["physicalLocation"];
            place["artifactLocation"] = json!({ "uri": uri });
            if let Some(line) = suspect.line.filter(|&line| line > 0) {
                place["region"]["startLine"] = line.into();
            }
            if let Some(span) = suspect.span {
                place["region"]["startColumn"] = span.start.column.into();
                place["region"]["endLine"] = span.end.line.into();
                place["region"]["endColumn"] = span.end.column.into();
            }
        }
        let text = format!(
            "Rank {} by {} ({:.3}): executed by {} of {} failing tests and by {} passing.",
            suspect.rank,
            self.formula,
            suspect.score,
            suspect.failing,
            self.failures.len() + self.sharpened.as_ref().map_or(0, |it| it.failing),
            suspect.passing,
        );
        let is_first = self.ranking.first().map(|it| it.rank) == Some(suspect.rank);
        json!({
            "ruleId": RULE,
            "level": if is_first { "warning" } else { "note" },
            "message": { "text": text },
            "locations": [location],
            "partialFingerprints": { "statement/v1": self.fingerprint(suspect) },
            "properties": { "rank": suspect.rank, "score": suspect.score },
        })
    }
}
