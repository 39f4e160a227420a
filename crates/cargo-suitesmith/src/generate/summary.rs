//! The closing summary.

use console::style;
use suitesmith::fitness::Ratio;
use suitesmith::generate::Report;

use crate::text::count;

/// Longer lists are for `--json`.
const SHOWN: usize = 6;

pub fn text(report: &Report) -> String {
    let percent = |ratio: Ratio| format!("{:.1}%", ratio.fraction() * 100.0);
    let (coverage, cut) = (
        &report.coverage,
        if report.interrupted {
            ", interrupted"
        } else {
            ""
        },
    );
    let mut lines = vec![
        format!(
            "Wrote {} to {}",
            count(report.tests, "test"),
            style(&report.output).bold()
        ),
        format!(
            "  {} of lines, {} of branches, {} of {} functions",
            percent(coverage.lines),
            percent(coverage.branches),
            coverage.functions.covered,
            coverage.functions.total
        ),
        format!(
            "  {} tried in {:.1} s{cut}",
            count(report.evaluations as usize, "test"),
            report.search_seconds
        ),
    ];
    lines.extend(report.solver.iter().map(|it| format!("  {} of {} functions lie wholly inside the solver's subset; {} of {} queries ran out of time", it.inside, it.functions, it.undecided, it.queries)));
    for finding in &report.findings {
        lines.push(format!(
            "\n{} {}",
            style("finding:").red().bold(),
            finding
                .message
                .escape_debug()
                .to_string()
                .replace("\\'", "'")
                .replace("\\\"", "\"")
        ));
        lines.push(format!("  --> {}:{}", finding.file, finding.line));
        lines.extend(finding.code.lines().map(|line| format!("      {line}")));
        lines.push(
            style(format!("  kept as the ignored test `{}`", finding.test))
                .dim()
                .to_string(),
        );
    }
    for change in &report.changes {
        lines.push(format!(
            "\n{} `{}` now fails, and is left as it is",
            style("changed:").yellow().bold(),
            change.test
        ));
        lines.extend(
            change
                .message
                .trim()
                .lines()
                .map(|line| format!("      {line}")),
        );
    }
    let unreached = report.unreached.iter().map(|it| {
        format!(
            "{}:{} {} in {}",
            it.file,
            it.lines[0],
            count(it.lines.len(), "line"),
            it.function
        )
    });
    lines.extend(list("Not reached", unreached.collect()));
    let obstacles = report.solver.iter().flat_map(|it| &it.obstacles);
    let obstacles = obstacles.map(|it| format!("{}:{} {}", it.file, it.line, it.reason));
    lines.extend(list("Not solved past", obstacles.collect()));
    lines.extend(list(
        "Not called",
        report.skipped.iter().map(ToString::to_string).collect(),
    ));
    let dropped = report.dropped.iter().map(ToString::to_string);
    lines.extend(list("Dropped", dropped.collect()));
    lines.join("\n") + "\n" + &crate::unmeasured::text(&report.unmeasured)
}

fn list(title: &str, items: Vec<String>) -> Vec<String> {
    let more = (items.len() > SHOWN).then(|| {
        style(format!(
            "and {} more, which `--json` lists",
            items.len() - SHOWN
        ))
        .dim()
        .to_string()
    });
    let title = (!items.is_empty()).then(|| format!("\n{}", style(title).bold()));
    title
        .into_iter()
        .chain(
            items
                .into_iter()
                .take(SHOWN)
                .chain(more)
                .map(|item| format!("  {item}")),
        )
        .collect()
}
