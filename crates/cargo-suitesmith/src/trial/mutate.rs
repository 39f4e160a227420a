//! `cargo suitesmith mutate`

use std::str::FromStr;

use anyhow::bail;
use console::style;
use serde::Deserialize;
use suitesmith::mutate::{self, Mutant, Options, Report, Status as Verdict};
use suitesmith::project::Package;
use suitesmith::settings;
use suitesmith::trial::{Filter, percent};

use super::flags::{MutantFlags, TestFlags};
use super::progress::Meter;
use super::text::{count, heading, printable};
use super::{Reports, name_excluded, write};
use crate::Status;
use crate::package::PackageArguments;
use crate::shell::Shell;

#[derive(clap::Args)]
pub struct Arguments {
    /// List the mutants, and run nothing
    #[arg(long)]
    list: bool,
    #[command(flatten)]
    reports: Reports,
    #[command(flatten)]
    flags: Settings,
    #[command(flatten)]
    package: PackageArguments,
}

#[derive(clap::Args, Deserialize, Default)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Settings {
    /// Fail below this mutation score, such as 80% or 0.8 [default: 100%]
    #[arg(long, value_name = "SCORE")]
    min_score: Option<MinScore>,
    /// Pass although there is no mutant to score
    #[arg(long)]
    allow_empty: bool,
    /// Give the doctests a try at the mutants that other tests miss
    #[arg(long)]
    doctests: bool,
    #[command(flatten)]
    #[serde(flatten)]
    mutants: MutantFlags,
    #[command(flatten)]
    #[serde(flatten)]
    tests: TestFlags,
}

/// From 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "serde_json::Value")]
struct MinScore(f64);

impl FromStr for MinScore {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let percentage = text.trim().strip_suffix('%');
        match percentage.unwrap_or(text).trim().parse() {
            Ok(share @ 0.0..=1.0) if percentage.is_none() => Ok(Self(share)),
            Ok(percentage @ 0.0..=100.0) => Ok(Self(percentage / 100.0)),
            _ => Err(format!(
                "`{text}` is no score: expected one such as 80% or 0.8"
            )),
        }
    }
}

impl TryFrom<serde_json::Value> for MinScore {
    type Error = String;

    fn try_from(value: serde_json::Value) -> Result<Self, String> {
        value.as_str().unwrap_or(&value.to_string()).parse()
    }
}

pub fn run(arguments: &Arguments, shell: &Shell) -> anyhow::Result<Status> {
    let common = arguments.flags.mutants.common()?;
    let mut evidence = Evidence::default();
    let job = |package: &Package| run_on(package, arguments, &common, shell, &mut evidence);
    let status = arguments.package.each(shell, job)?;
    if evidence.is_needed && evidence.mutants == 0 {
        shell.warn("no mutant was scored, so the gate fails; `--allow-empty` accepts that");
        return Ok(status.max(Status::GateFailed));
    }
    Ok(status)
}

/// What the gate rests on, over all packages.
#[derive(Default)]
struct Evidence {
    mutants: usize,
    /// Whether some package may not pass with none.
    is_needed: bool,
}

fn run_on(
    package: &Package,
    arguments: &Arguments,
    common: &Filter,
    shell: &Shell,
    evidence: &mut Evidence,
) -> anyhow::Result<Status> {
    let (flags, settings) = (
        &arguments.flags,
        settings::read::<Settings>(package, "mutate")?,
    );
    let mut options = Options::default();
    options.filter = flags.mutants.over(&settings.mutants, common)?;
    options.tests = flags.tests.over(&settings.tests)?;
    options.doctests = flags.doctests || settings.doctests;
    if arguments.list {
        let report = mutate::list(package, &options.filter, &Meter::new(shell, package))?;
        let lines = report.with(Verdict::Pending).map(|it| brief(&report, it));
        shell.result(&report, || lines.collect())?;
        return Ok(Status::Done);
    }

    let report = mutate::mutate(package, &options, &Meter::new(shell, package))?;
    let tests = name_excluded(shell, &report.excluded);
    shell.result(&report, || describe(&report))?;
    let (json, html) = (serde_json::to_string(&report)?, report.html());
    let folder = arguments.reports.folder(package, shell);
    write(
        shell,
        &folder,
        &[("mutate.json", &json), ("mutate.html", &html)],
    )?;
    if shell.cancellation().is_cancelled() {
        bail!("interrupted: the reports hold the mutants tried so far");
    }

    let wanted = flags.min_score.or(settings.min_score);
    // Most changes to docs and tests touch no mutant, and fail only if a score was asked for.
    let is_idle_diff = flags.mutants.has_diff() && report.mutants.is_empty() && wanted.is_none();
    evidence.is_needed |= !(is_idle_diff || flags.allow_empty || settings.allow_empty);
    evidence.mutants += report.score().total();
    let score = report.score().fraction().unwrap_or(1.0);
    // Dividing a percentage by 100 may round it upwards.
    if score + 1e-12 >= wanted.map_or(1.0, |it| it.0) {
        return Ok(tests);
    }
    if let Some(MinScore(wanted)) = wanted {
        shell.warn(format_args!(
            "the mutation score is below {}",
            percent(Some(wanted))
        ));
    }
    Ok(tests.max(Status::GateFailed))
}

fn describe(report: &Report) -> String {
    let mut text = String::new();
    for (index, mutant) in report.with(Verdict::NoCoverage).enumerate() {
        text.extend((index == 0).then(|| heading("No test reaches these")));
        text += &brief(report, mutant);
    }
    for (index, mutant) in report.with(Verdict::Survived).enumerate() {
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
    }
    text += &set_apart(report);
    text += &crate::unmeasured::text(&report.unmeasured);
    if report.mutants.is_empty() {
        return text + &format!("{}: no mutants to try\n", report.package);
    }
    let mut counts = Vec::from_iter(report.counts().map(|(status, it)| format!("{it} {status}")));
    if !report.unmeasured.is_empty() {
        counts.push(format!(
            "{} not measured",
            count(report.unmeasured.len(), "item")
        ));
    }
    text + &heading(&format!(
        "{}: mutation score {} of {}",
        report.package,
        percent(report.score().fraction()),
        count(report.score().total(), "mutant"),
    )) + &counts.join(", ")
        + "\n"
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

fn brief(report: &Report, mutant: &Mutant) -> String {
    let (place, change) = (report.place(mutant), report.edit(mutant).to_string());
    format!("{place}: {} in {}\n", printable(&change), mutant.function)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_a_share_or_a_percentage() {
        for (text, share) in [
            ("0.8", 0.8),
            ("80", 0.8),
            ("80 %", 0.8),
            ("1", 1.0),
            ("1%", 0.01),
        ] {
            assert_eq!(text.parse(), Ok(MinScore(share)));
        }
        for text in ["-1", "101", "nan", "0,8", ""] {
            assert!(text.parse::<MinScore>().is_err(), "{text}");
        }
    }
}
