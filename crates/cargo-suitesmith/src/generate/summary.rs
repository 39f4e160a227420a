//! The closing summary.

use console::style;
use suitesmith::fitness::Ratio;
use suitesmith::generate::{Blocker, CorpusUse, Report, Settings};
use suitesmith::project::Samples;

use super::{changes, findings};
use crate::text::{count, list};

pub fn text(report: &Report, settings: &Settings) -> String {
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
            "{} {} to {}",
            if settings.update { "Added" } else { "Wrote" },
            count(report.tests, "test"),
            style(files(report)).bold()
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
    lines.extend(report.corpus.iter().flat_map(|it| corpus(it, settings)));
    if report.capped > 0 {
        lines.push(format!(
            "  {} left out for `max-tests`",
            count(report.capped, "test")
        ));
    }
    if report.laws.checked > 0 {
        lines.push(format!("  {} checked", count(report.laws.checked, "law")));
    }
    lines.extend(findings::lines(report, settings));
    lines.extend(changes::lines(report));
    // Each is named, since it was in the user's file.
    for (title, items) in [("Repaired", &report.repaired), ("Removed", &report.removed)] {
        lines.extend((!items.is_empty()).then(|| format!("\n{}", style(title).bold())));
        lines.extend(items.iter().map(|it| format!("  {it}")));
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
    lines.extend(list("Types that no test could make", blockers(report)));
    lines.extend(report.blockers.first().map(advice));
    let obstacles = report.solver.iter().flat_map(|it| &it.obstacles);
    let obstacles = obstacles.map(|it| format!("{}:{} {}", it.file, it.line, it.reason));
    lines.extend(list("Not solved past", obstacles.collect()));
    lines.extend(list(
        "Not called",
        report.skipped.iter().map(ToString::to_string).collect(),
    ));
    let unchecked = report.laws.unchecked.iter().map(ToString::to_string);
    lines.extend(list("Laws not checked", unchecked.collect()));
    let dropped = report.dropped.iter().map(ToString::to_string);
    lines.extend(list("Dropped", dropped.collect()));
    if !report.edited.is_empty() {
        let title = style("Added the line that declares `mod suitesmith_tests` to").bold();
        lines.push(format!("\n{title}"));
        lines.extend(report.edited.iter().map(|it| format!("  {it}")));
    }
    lines.join("\n") + "\n" + &crate::unmeasured::text(&report.unmeasured)
}

fn corpus(counts: &CorpusUse, settings: &Settings) -> Vec<String> {
    let mut lines = Vec::new();
    if settings.corpus.is_some() {
        let loaded = count(counts.loaded, "test");
        lines.push(format!(
            "  {loaded} loaded from the corpus, and {} saved",
            counts.saved
        ));
    }
    if !settings.samples.is_empty() {
        lines.push(format!("  {} used", count(counts.samples, "sample")));
    }
    let too_large = format!("longer than {} bytes", Samples::MAX_BYTES);
    let skipped = [
        (counts.stale, "stored test", "stale, and left in the corpus"),
        (counts.damaged, "line", "damaged, and left in the corpus"),
        (counts.samples_too_large, "sample", &too_large),
        (
            counts.samples_unfit,
            "sample",
            "no function takes such text or bytes",
        ),
    ];
    for (number, noun, reason) in skipped.into_iter().filter(|it| it.0 > 0) {
        lines.push(format!("  {} skipped: {reason}", count(number, noun)));
    }
    lines
}

fn files(report: &Report) -> String {
    match &report.outputs[..] {
        [only] => only.clone(),
        files => count(files.len(), "file"),
    }
}

fn blockers(report: &Report) -> Vec<String> {
    let line = |it: &Blocker| {
        format!(
            "{} blocks {} in {}",
            it.ty,
            count(it.lines, "line"),
            count(it.functions.len(), "function")
        )
    };
    report.blockers.iter().map(line).collect()
}

fn advice(blocker: &Blocker) -> String {
    let text = match blocker.private {
        true => format!(
            "  Give the crate a function that makes a `{}` without I/O.",
            blocker.ty
        ),
        false => format!(
            "  Write `pub fn make() -> {}` in tests/factories/mod.rs, and set\n  \
             `factories = \"tests/factories/mod.rs\"` under [package.metadata.suitesmith.generate].",
            blocker.ty
        ),
    };
    style(text).dim().to_string()
}
