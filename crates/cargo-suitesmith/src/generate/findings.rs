//! The findings in the closing summary.

use console::style;
use suitesmith::generate::{Report, Settings};
use suitesmith::project::{Finding, Likelihood};

use crate::text::{count, printable};

pub fn lines(report: &Report, settings: &Settings) -> Vec<String> {
    let (accepted, open): (Vec<&Finding>, Vec<&Finding>) =
        report.findings.iter().partition(|it| it.accepted);
    // What fails the run is always shown.
    let is_shown = |it: &&Finding| {
        it.likelihood != Likelihood::Low || settings.all_findings || settings.fail_on_findings
    };
    let (shown, hidden): (Vec<&Finding>, Vec<&Finding>) = open.into_iter().partition(is_shown);
    let mut lines = Vec::from_iter(shown.iter().flat_map(|it| of_one(it)));
    if shown
        .iter()
        .any(|it| it.test.contains("suitesmith_tests::"))
    {
        lines.push("\nA finding that calls private code is a bug only if its callers can pass such values.".to_owned());
    }
    if let Some(first) = shown.first().filter(|_| settings.fails(report)) {
        let (function, kind) = (&first.function, first.rule());
        lines.push(format!(
            "\nTo accept a finding, list it under [package.metadata.suitesmith.generate]:\n  \
             accepted-findings = [{{ function = {function:?}, kind = {kind:?} }}]"
        ));
    }
    let unlikely = hidden.len() + report.laws.unlikely;
    if unlikely > 0 {
        lines.push(format!(
            "\n{} not shown; see `--all-findings`",
            count(unlikely, "unlikely finding")
        ));
    }
    if !accepted.is_empty() {
        lines.push(format!(
            "\n{} not shown",
            count(accepted.len(), "accepted finding")
        ));
    }
    lines
}

fn of_one(finding: &Finding) -> Vec<String> {
    let label = match finding.law {
        Some(law) => format!("finding[{law}]:"),
        None => "finding:".to_owned(),
    };
    let mut lines = vec![
        format!(
            "\n{} {}",
            style(label).red().bold(),
            printable(&finding.message)
        ),
        format!(
            "  --> {}:{} in {}",
            finding.file, finding.line, finding.function
        ),
    ];
    lines.extend(finding.code.lines().map(|line| format!("      {line}")));
    let width = finding
        .values
        .iter()
        .map(|it| it.name.len())
        .max()
        .unwrap_or(0);
    lines.extend(
        finding
            .values
            .iter()
            .map(|it| format!("  {:>width$}: {}", it.name, printable(&it.value))),
    );
    let places = Vec::from_iter(
        finding
            .also
            .iter()
            .map(|it| format!("{}:{}", it.file, it.line)),
    );
    let notes = [
        (!places.is_empty()).then(|| format!("also at {}", places.join(", "))),
        finding
            .doubt
            .as_ref()
            .map(|it| format!("unlikely, as {it}")),
        Some(format!("kept as the ignored test `{}`", finding.test)),
    ];
    lines.extend(
        notes
            .into_iter()
            .flatten()
            .map(|it| format!("  {}", style(it).dim())),
    );
    lines
}
