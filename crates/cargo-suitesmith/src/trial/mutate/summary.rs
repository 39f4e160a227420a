//! What `mutate` prints.

use std::collections::BTreeSet;

use console::style;
use suitesmith::mutate::{Mutant, Report, Status as Verdict, Suggestion};
use suitesmith::trial::percent;

use crate::text::{count, heading, indented, printable, table};

pub fn describe(report: &Report) -> String {
    let mut text = String::new();
    let new = |status| report.with(status).filter(|it| !it.is_accepted).enumerate();
    for (index, mutant) in new(Verdict::NoCoverage) {
        text.extend((index == 0).then(|| heading("No test reaches these")));
        text += &brief(report, mutant);
        text += &suggestion(mutant);
    }
    for (index, mutant) in new(Verdict::Survived) {
        text.extend((index == 0).then(|| heading("These survived")));
        let place = report.place(mutant);
        text += &format!("{place}: {} in {}\n", mutant.operator, mutant.function);
        for line in report.edit(mutant).diff() {
            let styled = style(printable(&line));
            let styled = if line.starts_with('-') {
                styled.red()
            } else {
                styled.green()
            };
            text += &format!("    {styled}\n");
        }
        text += &suggestion(mutant);
    }
    text += &suggested_tests(report);
    text += &set_apart(report);
    text += &crate::unmeasured::text(&report.unmeasured);
    if report.mutants.is_empty() {
        return text + &format!("{}: no mutants to try\n", report.package);
    }
    text + &totals(&report.package, std::slice::from_ref(report))
}

pub fn of_workspace(reports: &[Report]) -> String {
    if reports.is_empty() {
        return String::new();
    }
    let row = |report: &Report| {
        let score = report.score();
        let counts = [score.killed, score.survived, score.unreached].map(|it| it.to_string());
        Vec::from_iter(
            [printable(&report.package), percent(score.fraction())]
                .into_iter()
                .chain(counts),
        )
    };
    let header = ["package", "score", "caught", "survived", "not reached"];
    format!("\n{}", table(&header, "<>>>>", reports.iter().map(row)))
        + &totals("workspace", reports)
}

fn totals(name: &str, reports: &[Report]) -> String {
    let mutants = || reports.iter().flat_map(|it| &it.mutants);
    let counts = Verdict::counts(mutants().map(|it| it.status));
    let mut counts = Vec::from_iter(counts.map(|(status, it)| format!("{it} {status}")));
    if let unmeasured @ 1.. = reports.iter().map(|it| it.unmeasured.len()).sum() {
        counts.push(format!("{} not measured", count(unmeasured, "item")));
    }
    let score = Verdict::score(mutants().map(|it| it.status));
    let (share, total) = (percent(score.fraction()), count(score.total(), "mutant"));
    let mut text =
        heading(&format!("{name}: mutation score {share} of {total}")) + &counts.join(", ") + "\n";
    if let accepted @ 1.. = mutants().filter(|it| it.is_accepted).count() {
        text += &format!(
            "{accepted} of the {} missed are accepted\n",
            score.total() - score.killed
        );
    }
    if reports.iter().any(|it| it.is_incremental) {
        let kept = mutants().filter(|it| it.is_kept).count();
        text += &format!("{} kept from an earlier run\n", count(kept, "verdict"));
    }
    text
}

fn suggestion(mutant: &Mutant) -> String {
    match &mutant.suggestion {
        Some(Suggestion::Found { test, .. }) => {
            indented(&format!("killed by the suggested test `{test}`"))
        }
        Some(Suggestion::NotFound { reason, .. }) => {
            indented(&format!("no test to suggest: {reason}"))
        }
        _ => String::new(),
    }
}

fn suggested_tests(report: &Report) -> String {
    let tests = BTreeSet::from_iter(report.mutants.iter().filter_map(|it| match &it.suggestion {
        Some(Suggestion::Found { code, .. }) => Some(code),
        _ => None,
    }));
    if tests.is_empty() {
        return String::new();
    }
    let bodies = Vec::from_iter(tests.into_iter().map(|it| indented(it)));
    heading("Suggested tests, which pin what the code does today") + &bodies.join("\n")
}

/// One line for each function whose mutants count nowhere.
fn set_apart(report: &Report) -> String {
    let mutants = Vec::from_iter(report.with(Verdict::Ignored));
    let mut text = String::new();
    text.extend((!mutants.is_empty()).then(|| heading("Set apart")));
    for group in mutants.chunk_by(|a, b| (&a.function, a.set_apart) == (&b.function, b.set_apart)) {
        let (first, number) = (group[0], count(group.len(), "mutant"));
        let reason = first
            .set_apart
            .map(|it| format!(", which {it}"))
            .unwrap_or_default();
        text += &format!(
            "  {}: {number} in {}{reason}\n",
            report.place(first),
            first.function
        );
    }
    text
}

pub fn brief(report: &Report, mutant: &Mutant) -> String {
    let (place, change) = (report.place(mutant), report.edit(mutant).to_string());
    format!("{place}: {} in {}\n", printable(&change), mutant.function)
}
