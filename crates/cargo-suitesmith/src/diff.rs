//! `cargo suitesmith diff`.

use std::path::PathBuf;
use std::time::Duration;

use console::style;
use indicatif::ProgressBar;
use regex::Regex;
use suitesmith::diff::{Baseline, Effort, Event, Report, Settings, diff};
use suitesmith::project::Package;

use crate::Status;
use crate::generate::BAR_STEPS;
use crate::package::PackageArguments;
use crate::shell::Shell;
use crate::text::{list, printable};
use crate::time::budget;

#[derive(clap::Args)]
pub struct Arguments {
    /// Compare with this Git revision [default: HEAD]
    #[arg(long, value_name = "REV", group = "baseline")]
    baseline_rev: Option<String>,
    /// Compare with this version from the registry
    #[arg(long, value_name = "VERSION", group = "baseline")]
    baseline_version: Option<String>,
    /// Compare with the package in this folder
    #[arg(long, value_name = "DIR", group = "baseline")]
    baseline_root: Option<PathBuf>,
    /// How long to search, such as 20s or 5m [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = budget)]
    budget: Option<Duration>,
    /// Run this many tests in the search, so that the seed alone decides the result
    #[arg(long, value_name = "N", conflicts_with = "budget", value_parser = clap::value_parser!(u64).range(1..))]
    evaluations: Option<u64>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Also compare private items and binaries
    #[arg(long)]
    private: bool,
    /// Compare only functions whose path matches
    #[arg(long, value_name = "REGEX")]
    only: Vec<Regex>,
    /// Never call functions whose path matches
    #[arg(long, value_name = "REGEX")]
    exclude: Vec<Regex>,
    /// Write an integration test that passes on the baseline and fails now
    #[arg(long, value_name = "FILE", conflicts_with = "workspace")]
    output: Option<PathBuf>,
    /// Overwrite that file even if it is not ours, or has been edited
    #[arg(long, requires = "output")]
    force: bool,
    /// Print the report as Markdown, for a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Exit with status 0 even if no test reaches any of the changed code
    #[arg(long)]
    allow_unreached: bool,
    /// Call functions that may do I/O even where they cannot be confined
    #[arg(long)]
    allow_io: bool,
    #[command(flatten)]
    package: PackageArguments,
}

impl Arguments {
    fn settings(&self, package: &Package) -> anyhow::Result<Settings> {
        let mut settings = Settings::from(&suitesmith::settings::read(package, "generate")?);
        let baselines = [
            self.baseline_rev.clone().map(Baseline::Revision),
            self.baseline_version.clone().map(Baseline::Version),
            self.baseline_root.clone().map(Baseline::Root),
        ];
        settings.baseline = baselines.into_iter().flatten().next().unwrap_or_default();
        settings.effort = self
            .evaluations
            .map(Effort::Evaluations)
            .or(self.budget.map(Effort::Time))
            .unwrap_or_default();
        settings.seed = self.seed;
        settings.private |= self.private;
        settings.only.clone_from(&self.only);
        settings.exclude.extend_from_slice(&self.exclude);
        settings.output = self.output.as_ref().map(std::path::absolute).transpose()?;
        settings.force = self.force;
        settings.allow_io |= self.allow_io;
        Ok(settings)
    }
}

pub fn run(arguments: &Arguments, shell: &Shell) -> anyhow::Result<Status> {
    arguments.package.each(shell, |package| {
        let settings = arguments.settings(package)?;
        let mut bar: Option<ProgressBar> = None;
        let report = diff(package, &settings, &shell.cancellation(), move |event| {
            if let Event::Searching { spent, .. } = event {
                let bar = bar.get_or_insert_with(|| {
                    shell.status("Searching", "for tests on which they differ");
                    shell.bar("Searching", BAR_STEPS)
                });
                return bar.set_position((spent * BAR_STEPS as f64) as u64);
            }
            bar = None;
            match event {
                Event::Building => shell.status("Building", format_args!("{} v{} with probes", package.name(), package.version())),
                Event::BuildingBaseline => shell.status("Building", "the baseline"),
                _ => shell.status("Verifying", "on both versions, untouched"),
            }
        })?;
        if let Some(warning) = &report.confinement_warning {
            shell.warn_once(warning);
        }
        shell.result(&report, || if arguments.markdown { report.markdown() } else { summary(&report) })?;
        if let (Some(output), Some(stanza)) = (&report.output, &report.manifest_stanza) {
            shell.warn(format_args!("Cargo will not run {output} until Cargo.toml has:\n\n{stanza}"));
        }
        Ok(match () {
            () if !report.differences.is_empty() => Status::GateFailed,
            () if report.interrupted => Status::CannotRun,
            () if report.inconclusive && !arguments.allow_unreached => {
                shell.warn("no test reached any of the changed code; `--private` may, and `--allow-unreached` accepts it");
                Status::CannotRun
            }
            () => Status::Done,
        })
    })
}

fn summary(report: &Report) -> String {
    let mut lines = vec![report.headline()];
    for it in &report.differences {
        lines.push(format!(
            "\n{} {}",
            style("differs:").yellow().bold(),
            it.function
        ));
        lines.push(format!("  --> {}:{}", it.file, it.line));
        lines.extend(it.code.lines().map(|line| format!("      {line}")));
        lines.push(format!("  {} {}", style("was:").red(), printable(&it.old)));
        lines.push(format!(
            "  {} {}",
            style("now:").green(),
            printable(&it.new)
        ));
    }
    lines.extend(
        report
            .gaps()
            .into_iter()
            .flat_map(|(title, items)| list(title, items)),
    );
    if let Some(output) = &report.output {
        let has_private = report
            .differences
            .iter()
            .any(|it| it.test.contains("suitesmith_tests::"));
        let which = if has_private {
            "the tests that call nothing private"
        } else {
            "the tests"
        };
        lines.push(format!("\nWrote {which} to {}", style(output).bold()));
    }
    lines.join("\n") + "\n" + &crate::unmeasured::text(&report.unmeasured)
}
