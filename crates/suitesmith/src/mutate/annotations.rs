//! The missed mutants as notes on a pull request.

use serde_json::{Value, json};

use super::{Mutant, Report, Status, Suggestion};
use crate::sarif;

const SURVIVED: &str = "mutant-survived";
const NOT_REACHED: &str = "mutant-not-reached";

/// The missed mutants that are not accepted, as one SARIF log. Its paths start at the top of the
/// Git repository, as GitHub expects, or else at each package.
pub fn sarif(reports: &[Report]) -> Value {
    let rules = vec![
        sarif::rule(
            SURVIVED,
            "The tests still pass with this fault",
            "Add an assertion that fails with the change. If it changes no behaviour, accept it with `mutate --accept`.",
        ),
        sarif::rule(
            NOT_REACHED,
            "No test runs this code",
            "Add a test that runs it and checks the result.",
        ),
    ];
    let results = reports
        .iter()
        .flat_map(|report| report.new_misses().map(|it| report.result(it)));
    let category = match reports {
        [only] => format!("mutate/{}", only.package),
        _ => "mutate".to_owned(),
    };
    sarif::log(&category, rules, results.collect())
}

impl Report {
    /// A line for each missed mutant that is not accepted, which GitHub Actions shows as a warning
    /// if a step prints it.
    pub fn github_commands(&self) -> String {
        let command = |mutant: &Mutant| {
            let file = sarif::path(Some(&self.root), &self.source(mutant).path);
            let (start, end) = (mutant.span.start, mutant.span.end);
            // GitHub refuses columns on a note of several lines.
            let extent = match start.line == end.line {
                true => format!("col={},endColumn={}", start.column, end.column),
                false => format!("endLine={}", end.line),
            };
            let file = escaped(&file).replace(':', "%3A").replace(',', "%2C");
            let message = escaped(&self.message(mutant));
            format!(
                "::warning file={file},line={},{extent},title=Missed mutant::{message}\n",
                start.line
            )
        };
        self.new_misses().map(command).collect()
    }

    fn new_misses(&self) -> impl Iterator<Item = &Mutant> {
        self.missed().filter(|it| !it.is_accepted)
    }

    fn message(&self, mutant: &Mutant) -> String {
        let outcome = match mutant.status {
            Status::Survived => "The tests pass",
            _ => "No test reaches this mutant",
        };
        let message = format!("{outcome}: {} in {}", self.edit(mutant), mutant.function);
        match &mutant.suggestion {
            Some(Suggestion::Found { code, .. }) => {
                format!("{message}\nThis test kills it:\n{code}")
            }
            _ => message,
        }
    }

    fn result(&self, mutant: &Mutant) -> Value {
        let (start, end) = (mutant.span.start, mutant.span.end);
        let text = sarif::plain(&self.message(mutant));
        json!({
            "ruleId": if mutant.status == Status::Survived { SURVIVED } else { NOT_REACHED },
            "level": "warning",
            "message": { "text": text },
            "locations": [{ "physicalLocation": {
                "artifactLocation": sarif::artifact(Some(&self.root), &self.source(mutant).path),
                "region": {
                    "startLine": start.line,
                    "startColumn": start.column,
                    "endLine": end.line,
                    "endColumn": end.column,
                },
            }}],
            "partialFingerprints": {
                "mutant/v1": format!("{}: {}", mutant.function, self.edit(mutant).diff().join(" ")),
            },
        })
    }
}

fn escaped(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}
