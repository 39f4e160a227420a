//! What follows the verdicts: acceptance, suggestions, summaries, files and the gate.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use suitesmith::mutate::{self, Accepted, Judgement, Report, Status as Verdict};
use suitesmith::project::Package;
use suitesmith::trial::percent;

use super::{Arguments, summary};
use crate::Status;
use crate::shell::Shell;
use crate::text::{count, printable};
use crate::trial::progress::Meter;
use crate::trial::{name_excluded, write};

pub struct Ending<'a> {
    arguments: &'a Arguments,
    shell: &'a Shell,
    accepted: Accepted,
    /// The folder above those of the packages.
    top: PathBuf,
    reports: Vec<Report>,
    judgements: Vec<Judgement>,
    status: Option<Status>,
}

impl<'a> Ending<'a> {
    /// Call it before the run, which a malformed list must not waste. `member` is any of the workspace.
    pub fn new(
        arguments: &'a Arguments,
        shell: &'a Shell,
        member: Option<&Package>,
        is_several: bool,
    ) -> anyhow::Result<Self> {
        if is_several {
            shell.gather_documents();
        }
        let gate = &arguments.gate;
        if let Some(path) = gate.accepted.as_ref().filter(|_| !gate.accept) {
            ensure!(
                path.exists(),
                "there is no {}; `--accept` writes it",
                path.display()
            );
        }
        let usual = member
            .map_or(Path::new(""), Package::workspace_root)
            .join(Accepted::FILE_NAME);
        let top = member.map_or("target/suitesmith".into(), Package::workspace_directory);
        Ok(Self {
            arguments,
            shell,
            accepted: Accepted::open(gate.accepted.as_ref().unwrap_or(&usual))?,
            top: arguments.reports.output.clone().unwrap_or(top),
            reports: Vec::new(),
            judgements: Vec::new(),
            status: None,
        })
    }

    pub fn add(&mut self, mut report: Report, package: Option<&Package>) -> anyhow::Result<()> {
        let shell = self.shell;
        let tests = name_excluded(shell, &report.excluded);
        self.accept(&mut report)?;
        let suggested = package.and_then(|it| self.suggest(it, &mut report));
        shell.result(&report, || summary::describe(&report))?;
        if self.arguments.annotations.is_some() {
            shell.log(&report.github_commands())?;
        }
        let (json, html) = (serde_json::to_string(&report)?, report.html());
        let sarif = sarif(std::slice::from_ref(&report));
        let mut files = vec![("mutate.json", &*json), ("mutate.html", &html)];
        files.extend((!shell.is_gathering()).then_some(("mutate.sarif", &*sarif)));
        files.extend(suggested.as_deref().map(|it| ("suggested.rs", it)));
        write(shell, &self.top.join(self.folder(&report)), &files)?;

        let gate = self.arguments.gate(package)?;
        let judgement = gate.judge(&report);
        if let (Judgement::TooLow, Some(wanted)) = (judgement, gate.min_score) {
            let wanted = percent(Some(wanted.share()));
            shell.warn(format_args!("the mutation score is below {wanted}"));
        }
        self.judgements.push(judgement);
        self.status = self.status.max(Some(tests));
        self.reports.push(report);
        Ok(())
    }

    /// Gives no status if there was no report.
    pub fn finish(self) -> anyhow::Result<Option<Status>> {
        let shell = self.shell;
        if shell.is_gathering() {
            if !self.reports.is_empty() {
                let link = |report: &Report| format!("{}/mutate.html", self.folder(report));
                let (html, sarif) = (mutate::overview(&self.reports, link), sarif(&self.reports));
                write(
                    shell,
                    &self.top,
                    &[("mutate.html", &html), ("mutate.sarif", &sarif)],
                )?;
            }
            shell.print_gathered(|| summary::of_workspace(&self.reports))?;
        }
        let mut mutants = self.reports.iter().flat_map(|it| &it.mutants);
        if shell.cancellation().is_cancelled() || mutants.any(|it| it.status == Verdict::Pending) {
            bail!(
                "interrupted: the reports hold the mutants tried so far, and a run with `--incremental` can be resumed"
            );
        }
        let has = |judgement| self.judgements.contains(&judgement);
        let is_empty = has(Judgement::Empty) && !has(Judgement::Passed) && !has(Judgement::TooLow);
        if is_empty {
            shell.warn("no mutant was scored, so the gate fails; `--allow-empty` accepts that");
        }
        Ok(self
            .status
            .max((is_empty || has(Judgement::TooLow)).then_some(Status::GateFailed)))
    }

    /// Where a package's files go, from the top folder.
    fn folder(&self, report: &Report) -> String {
        // A merged report is a user's file, and its name must not lead elsewhere.
        let name = report.package.replace(['/', '\\', '.'], "_");
        match (&self.arguments.reports.output, self.shell.is_gathering()) {
            (None, _) => format!("{name}/reports"),
            (Some(_), true) => name,
            (Some(_), false) => String::new(),
        }
    }

    fn accept(&mut self, report: &mut Report) -> anyhow::Result<()> {
        for entry in self.accepted.mark(report) {
            let entry = printable(&entry);
            self.shell.warn(format_args!(
                "an accepted mutant is caught or gone, so its entry can go: {entry}"
            ));
        }
        if self.arguments.gate.accept {
            let added = self.accepted.add(report)?;
            self.shell.status("Accepted", count(added, "more mutant"));
        }
        Ok(())
    }

    /// The verdicts are worth more than the suggestions, so a failure here is only a warning.
    fn suggest(&self, package: &Package, report: &mut Report) -> Option<String> {
        let search = self
            .arguments
            .suggesting
            .search()
            .filter(|_| !self.shell.cancellation().is_cancelled())?;
        let suggested =
            suitesmith::suggest::suggest(package, report, search, &Meter::new(self.shell, package));
        suggested.unwrap_or_else(|error| {
            self.shell.warn(format_args!(
                "no test can be suggested: {:#}",
                anyhow::Error::from(error)
            ));
            report
                .mutants
                .iter_mut()
                .for_each(|it| it.suggestion = None);
            None
        })
    }
}

fn sarif(reports: &[Report]) -> String {
    format!("{:#}\n", mutate::sarif(reports))
}
