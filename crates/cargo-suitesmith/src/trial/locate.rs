//! `cargo suitesmith locate`

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use console::style;
use suitesmith::locate::{self, Method, Report, Settings, Sharpening, Suspect};
use suitesmith::project::Package;
use suitesmith::rank::Model;
use suitesmith::settings;

use super::flags::TestFlags;
use super::progress::Meter;
use super::{Reports, name_excluded, write};
use crate::Status;
use crate::package::PackageArguments;
use crate::shell::Shell;
use crate::text::{count, heading, indented, printable, table};

const TOP: usize = 10;
/// The most failing tests that are shown with their messages.
const MAX_FAILURES: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    /// Rank the spectrum in this folder of GZoltar's files, and build nothing
    #[arg(long, value_name = "DIR", conflicts_with_all = ["test", "workspace", "package", "sharpen", "model"])]
    spectra: Option<PathBuf>,
    /// Generate passing and failing neighbours of tests that panic in the library
    #[arg(long)]
    sharpen: bool,
    /// How many neighbours to try [default: 100000]
    #[arg(long, value_name = "N", requires = "sharpen")]
    evaluations: Option<usize>,
    /// The seed of that search [default: 0]
    #[arg(long, value_name = "N", requires = "sharpen")]
    seed: Option<u64>,
    #[command(flatten)]
    reports: Reports,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    chosen: PackageArguments,
}

#[derive(clap::Args)]
struct Flags {
    /// ochiai, tarantula, dstar, op2, jaccard, barinel, metallaxis or learned [default: ochiai]
    #[arg(long, value_name = "NAME")]
    formula: Option<String>,
    /// Rank with this model from `rank faults`; implies `--formula learned`
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// How many statements to print, and to put in the SARIF log [default: 10]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    tests: TestFlags,
}

impl Arguments {
    /// The user's own model, if it is to be used. A path in the settings starts at `root`.
    fn model(&self, settings: &Settings, root: &Path) -> anyhow::Result<Option<Model>> {
        let name = self.flags.formula.as_ref().or(settings
            .formula
            .as_ref()
            .filter(|_| self.flags.model.is_none()));
        let method: Option<Method> = name.map(|name| name.parse()).transpose()?;
        if !matches!(method, None | Some(Method::Learned(_))) {
            ensure!(
                self.flags.model.is_none(),
                "`--model` needs the learned formula"
            );
            return Ok(None);
        }
        let path = self
            .flags
            .model
            .clone()
            .or_else(|| Some(root.join(settings.model.as_ref()?)));
        Ok(path.map(Model::load).transpose()?)
    }

    fn method<'a>(
        &self,
        settings: &Settings,
        model: Option<&'a Model>,
    ) -> anyhow::Result<Method<'a>> {
        let name = self.flags.formula.as_ref().or(settings.formula.as_ref());
        let named = name.map(|name| name.parse::<Method>()).transpose()?;
        let method = model.map(|it| Method::Learned(it)).or(named);
        let mut effort = Sharpening::default();
        effort.evaluations = self.evaluations.unwrap_or(effort.evaluations);
        effort.seed = self.seed.unwrap_or(effort.seed);
        match method.unwrap_or_default() {
            method if !self.sharpen => Ok(method),
            Method::Formula(formula) => Ok(Method::Sharpened(formula, effort)),
            method => bail!("`--sharpen` cannot be used with {}", method.name()),
        }
    }
}

pub fn run(arguments: &Arguments, shell: &Shell) -> anyhow::Result<Status> {
    let flags = &arguments.flags;
    if let Some(folder) = &arguments.spectra {
        let method = arguments.method(&Settings::default(), None)?;
        let Method::Formula(formula) = method else {
            bail!(
                "{} runs mutants, so it needs a package and not `--spectra`",
                method.name()
            );
        };
        let report = locate::from_spectra(folder, formula)?;
        return finish(
            &report,
            flags.top,
            arguments.reports.output.as_deref(),
            shell,
        );
    }
    arguments.chosen.each(shell, |package: &Package| {
        let settings: Settings = settings::read(package, "locate")?;
        let model = arguments.model(&settings, package.root())?;
        let method = arguments.method(&settings, model.as_ref())?;
        let tests = flags.tests.over(settings.tests)?;
        let report = locate::locate(package, &tests, method, &Meter::new(shell, package))?;
        let folder = arguments.reports.folder(package, shell);
        finish(&report, flags.top.or(settings.top), Some(&folder), shell)
    })
}

fn finish(
    report: &Report,
    top: Option<usize>,
    folder: Option<&Path>,
    shell: &Shell,
) -> anyhow::Result<Status> {
    let top = top.unwrap_or(TOP);
    name_excluded(shell, &report.excluded);
    for note in report.sharpened.iter().flat_map(|it| &it.notes) {
        shell.warn(format_args!("not sharpened: {note}"));
    }
    if shell.json && report.failures.is_empty() {
        shell.status("Finished", "no test failed, so there is no fault to locate");
    }
    shell.result(report, || describe(report, top))?;
    if let Some(folder) = folder {
        let (html, sarif) = (report.html(), format!("{:#}\n", report.sarif(top)));
        write(
            shell,
            folder,
            &[("locate.html", &html), ("locate.sarif", &sarif)],
        )?;
    }
    Ok(Status::Done)
}

fn describe(report: &Report, top: usize) -> String {
    let (failures, tests) = (report.failures.len(), count(report.tests, "test"));
    if failures == 0 {
        return format!("No test failed, so there is no fault to locate ({tests} ran).\n");
    }
    let mut text = heading(&format!("{failures} of {tests} failed"));
    for failure in report.failures.iter().take(MAX_FAILURES) {
        text += &format!(
            "{}\n{}",
            printable(&failure.test),
            indented(&failure.message)
        );
    }
    if failures > MAX_FAILURES {
        text += &format!("and {}\n", count(failures - MAX_FAILURES, "other"));
    }
    if let Some(added) = report.sharpened.as_ref().filter(|it| it.failing > 0) {
        let (failing, passing) = (added.failing, added.passing);
        text += &format!("\nGenerated neighbours: {failing} failing, {passing} passing\n");
    }
    let suspects = report.suspects().count();
    if suspects == 0 {
        return text
            + "\nNo failing test runs any statement that is traced.\n"
            + &crate::unmeasured::text(&report.unmeasured);
    }

    let row = |suspect: &Suspect| {
        vec![
            suspect.rank.to_string(),
            format!("{:.3}", suspect.score),
            suspect.failing.to_string(),
            suspect.passing.to_string(),
            printable(&suspect.name),
            printable(report.source(suspect).unwrap_or_default()),
        ]
    };
    text += &heading(&format!("Most suspicious by {}", report.formula));
    let header = ["rank", "score", "failing", "passing", "statement", ""];
    let rows = table(&header, ">>>><<", report.suspects().take(top).map(row));
    let reasons = [None]
        .into_iter()
        .chain(report.suspects().map(|it| it.reason.as_deref()));
    for (line, reason) in rows.lines().zip(reasons) {
        text += &format!("{line}\n");
        text.extend(reason.map(|it| format!("      {}\n", style(printable(it)).dim())));
    }
    if suspects > top {
        text += &format!(
            "Failing tests run {} more; `--top` shows them.\n",
            suspects - top
        );
    }
    text + &crate::unmeasured::text(&report.unmeasured)
}
