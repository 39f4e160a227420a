//! The suspects as SARIF.

use serde_json::{Value, json};

use super::{Report, Suspect};
use crate::sarif;

const RULE: &str = "suspicious-statement";

impl Report {
    /// The first `limit` [suspects](Self::suspects) as a SARIF log. Its paths start at the top of
    /// the package's Git repository, as GitHub expects, or else at the package.
    pub fn sarif(&self, limit: usize) -> Value {
        let results = self.suspects().take(limit).map(|it| self.result(it));
        let description = "Failing tests execute this statement more than passing tests do";
        let help = "A fault is likelier in a statement that most failing tests execute and few \
                    passing ones do. Read the statements in the order of their ranks.";
        let category = self.package.as_deref().unwrap_or("spectra");
        sarif::log(
            category,
            vec![sarif::rule(RULE, description, help)],
            results.collect(),
        )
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
            let place = &mut location["physicalLocation"];
            place["artifactLocation"] = sarif::artifact(self.root.as_deref(), file);
            if let Some(line) = suspect.line.filter(|&line| line > 0) {
                place["region"]["startLine"] = line.into();
            }
            if let Some(span) = suspect.span {
                place["region"]["startColumn"] = span.start.column.into();
                place["region"]["endLine"] = span.end.line.into();
                place["region"]["endColumn"] = span.end.column.into();
            }
        }
        let mut text = format!(
            "Rank {} by {} ({:.3}): executed by {} of {} failing tests and by {} passing.",
            suspect.rank,
            self.formula,
            suspect.score,
            suspect.failing,
            self.failures.len() + self.sharpened.as_ref().map_or(0, |it| it.failing),
            suspect.passing,
        );
        if let Some(reason) = &suspect.reason {
            text += &format!(" Why: {}.", sarif::plain(reason));
        }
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
