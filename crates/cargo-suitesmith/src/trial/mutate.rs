//! `cargo suitesmith mutate`

use anyhow::bail;
use console::style;
use suitesmith::mutate::{
    self, Gate, Judgement, MinScore, Mutant, Options, Report, Settings, Status as Verdict,
};
use suitesmith::project::Package;
use suitesmith::settings;
use suitesmith::trial::{Filter, percent};

use super::flags::{MutantFlags, TestFlags};
use super::progress::Meter;
use super::{Reports, name_excluded, write};
use crate::Status;
use crate::package::PackageArguments;
use crate::shell::Shell;
use crate::text::{count, heading, printable};

#[derive(clap::Args)]
pub struct Arguments {
    /// List the mutants, and run nothing
    #[arg(long)]
    list: bool,
    #[command(flatten)]
    reports: Reports,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    package: PackageArguments,
}

#[derive(clap::Args)]
struct Flags {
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
    mutants: MutantFlags,
    #[command(flatten)]
    tests: TestFlags,
}

pub fn run(arguments: &Arguments, shell: &Shell) -> anyhow::Result<Status> {
    let common = arguments.flags.mutants.common()?;
    let mut judgements = Vec::new();
    let job = |package: &Package| run_on(package, arguments, &common, shell, &mut judgements);
    let status = arguments.package.each(shell, job)?;
    if judgements.contains(&Judgement::TooLow) {
        return Ok(status.max(Status::GateFailed));
    }
    if judgements.contains(&Judgement::Empty) && !judgements.contains(&Judgement::Passed) {
        shell.warn("no mutant was scored, so the gate fails; `--allow-empty` accepts that");
        return Ok(status.max(Status::GateFailed));
    }
    Ok(status)
}

fn run_on(
    package: &Package,
    arguments: &Arguments,
    common: &Filter,
    shell: &Shell,
    judgements: &mut Vec<Judgement>,
) -> anyhow::Result<Status> {
    let (flags, settings) = (
        &arguments.flags,
        settings::read::<Settings>(package, "mutate")?,
    );
    let mut options = Options::default();
    options.filter = flags.mutants.over(settings.mutants, common)?;
    options.tests = flags.tests.over(settings.tests)?;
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

    let mut gate = Gate::default();
    gate.min_score = flags.min_score.or(settings.min_score);
    gate.allow_empty = flags.allow_empty || settings.allow_empty;
    gate.has_diff = flags.mutants.has_diff();
    let judgement = gate.judge(&report);
    if let (Judgement::TooLow, Some(wanted)) = (judgement, gate.min_score) {
        let wanted = percent(Some(wanted.share()));
        shell.warn(format_args!("the mutation score is below {wanted}"));
    }
    judgements.push(judgement);
    Ok(tests)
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
