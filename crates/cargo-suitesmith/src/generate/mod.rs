//! `cargo suitesmith generate`.

mod changes;
mod findings;
mod summary;

use std::path::PathBuf;
use std::time::Duration;

use indicatif::ProgressBar;
use regex::Regex;
use suitesmith::fitness::CriterionKind;
use suitesmith::generate::{Change, Event, Goal, Method, Settings, generate_with_review};
use suitesmith::project::Package;

use crate::Status;
use crate::package::PackageArguments;
use crate::shell::Shell;
use crate::time::budget;
use crate::trial::write;

pub const BAR_STEPS: u64 = 1000;

#[derive(clap::Args)]
pub struct Arguments {
    /// How long to search, such as 20s or 5m [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = budget)]
    budget: Option<Duration>,
    /// Run this many tests in the search, so that the seed alone decides the result
    #[arg(long, value_name = "N", conflicts_with = "budget", value_parser = clap::value_parser!(u64).range(1..))]
    evaluations: Option<u64>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How to search, such as dynamosa, mio, mcts, random or symbolic [default: hybrid]
    #[arg(long, value_name = "NAME")]
    algorithm: Option<Method>,
    /// Hand goals on which the search stalls to the solver, Z3
    #[arg(long)]
    solve: bool,
    /// The goals to search for and keep, such as line,branch,mcdc
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    criteria: Vec<CriterionKind>,
    /// What the suite is for: coverage, or diagnosis to locate faults too [default: coverage]
    #[arg(long, value_name = "GOAL")]
    goal: Option<Goal>,
    /// Add only what the package's tests lack, and keep the tests generated earlier
    #[arg(long)]
    augment: bool,
    /// Bring the suite up to date in place, keeping your edits
    #[arg(long, conflicts_with_all = ["augment", "private", "force"])]
    update: bool,
    /// Take today's values for this test that now fails, or for `all`
    #[arg(long, value_name = "NAME", requires = "update", value_delimiter = ',')]
    accept: Vec<String>,
    /// Also test private items and binaries, from modules inside the crate
    #[arg(long, conflicts_with = "augment")]
    private: bool,
    /// Test only functions whose path matches
    #[arg(long, value_name = "REGEX")]
    only: Vec<Regex>,
    /// Never call functions whose path matches
    #[arg(long, value_name = "REGEX")]
    exclude: Vec<Regex>,
    /// The file to write [default: tests/suitesmith.rs in the package]
    #[arg(long, value_name = "FILE", conflicts_with = "workspace")]
    output: Option<PathBuf>,
    /// Start from what earlier runs have left in this folder, and leave what this one finds
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Pass this file, or each in this folder, to the functions that take text or bytes
    #[arg(long, value_name = "PATH")]
    samples: Vec<PathBuf>,
    /// Write no more tests than this, leaving out the least useful
    #[arg(long, value_name = "N")]
    max_tests: Option<usize>,
    /// Overwrite the file even if it is not ours, or has been edited
    #[arg(long)]
    force: bool,
    /// Do not check the laws that the types promise
    #[arg(long)]
    no_laws: bool,
    /// Also show the findings that are unlikely to be bugs
    #[arg(long)]
    all_findings: bool,
    /// Exit with status 2 if a test panics, crashes or hangs, and the settings do not accept that
    #[arg(long)]
    fail_on_findings: bool,
    /// The same if a test breaks a law
    #[arg(long, conflicts_with = "no_laws")]
    fail_on_laws: bool,
    /// Call functions that may do I/O even where they cannot be confined
    #[arg(long)]
    allow_io: bool,
    #[command(flatten)]
    package: PackageArguments,
}

impl Arguments {
    /// The manifest's settings, with these in place of any that they name.
    fn settings(&self, package: &Package) -> anyhow::Result<Settings> {
        let mut settings: Settings = suitesmith::settings::read(package, "generate")?;
        if self.budget.is_some() || self.evaluations.is_some() {
            settings.budget = self.budget;
            settings.evaluations = self.evaluations;
        }
        settings.seed = self.seed.unwrap_or(settings.seed);
        settings.algorithm = self.algorithm.unwrap_or(settings.algorithm);
        if !self.criteria.is_empty() {
            settings.criteria.clone_from(&self.criteria);
        }
        if !self.only.is_empty() {
            settings.only.clone_from(&self.only);
        }
        settings.exclude.extend_from_slice(&self.exclude);
        settings.output = self
            .output
            .as_ref()
            .map(std::path::absolute)
            .transpose()?
            .or(settings.output);
        let corpus = self.corpus.as_ref().map(std::path::absolute);
        settings.corpus = corpus.transpose()?.or(settings.corpus);
        for path in &self.samples {
            settings.samples.push(std::path::absolute(path)?);
        }
        settings.max_tests = self.max_tests.or(settings.max_tests);
        settings.goal = self.goal.unwrap_or(settings.goal);
        settings.augment |= self.augment;
        settings.update = self.update;
        settings.accept.clone_from(&self.accept);
        settings.private |= self.private;
        settings.force = self.force;
        settings.solve |= self.solve;
        settings.fail_on_findings |= self.fail_on_findings;
        settings.fail_on_laws |= self.fail_on_laws;
        settings.no_laws = self.no_laws || settings.no_laws && !self.fail_on_laws;
        settings.all_findings |= self.all_findings;
        settings.allow_io |= self.allow_io;
        Ok(settings)
    }
}

pub fn run(arguments: &Arguments, shell: &Shell) -> anyhow::Result<Status> {
    arguments.package.each(shell, |package| {
        let settings = arguments.settings(package)?;
        let mut progress = Progress {
            shell,
            package,
            settings: &settings,
            bar: None,
        };
        let review = |change: &Change| settings.accept.is_empty() && changes::ask(shell, change);
        let report = generate_with_review(
            package,
            &settings,
            &shell.cancellation(),
            |event| progress.show(event),
            review,
        );
        drop(progress);
        let report = report?;
        if let Some(warning) = &report.confinement_warning {
            shell.warn_once(warning);
        }
        shell.result(&report, || summary::text(&report, &settings))?;
        let sarif = format!("{:#}\n", report.sarif(package.root()));
        write(
            shell,
            &package.directory().join("reports"),
            &[("findings.sarif", &sarif)],
        )?;
        if let Some(stanza) = &report.manifest_stanza {
            shell.warn(format_args!(
                "Cargo will not run {} until Cargo.toml has:\n\n{stanza}",
                report.output
            ));
        }
        let is_pending = settings.update && report.changes.iter().any(|it| !it.accepted);
        Ok(if is_pending || settings.fails(&report) {
            Status::GateFailed
        } else {
            Status::Done
        })
    })
}

struct Progress<'a> {
    shell: &'a Shell,
    package: &'a Package,
    settings: &'a Settings,
    bar: Option<ProgressBar>,
}

impl Progress<'_> {
    fn show(&mut self, event: Event) {
        let (verb, message) = match event {
            Event::Searching {
                spent,
                covered,
                goals,
                ..
            } => return self.advance(spent, || format!("{covered} of {goals} goals covered")),
            Event::Fuzzing { spent, covered, .. } => {
                return self.advance(spent, || {
                    format!("{covered} statements and branches covered")
                });
            }
            Event::Checking { spent, laws, .. } => {
                return self.advance(spent, || format!("{laws} laws to check"));
            }
            Event::Hunting {
                spent, survivors, ..
            } => return self.advance(spent, || format!("{survivors} mutants left to kill")),
            Event::Building => (
                "Building",
                format!(
                    "{} v{} with probes",
                    self.package.name(),
                    self.package.version()
                ),
            ),
            Event::Updating => ("Running", "the tests generated earlier".to_owned()),
            Event::Measuring => ("Measuring", "the tests that are there".to_owned()),
            Event::Minimising => ("Minimising", "tests and choosing assertions".to_owned()),
            Event::Verifying => ("Verifying", "on the untouched crate".to_owned()),
            _ => return,
        };
        self.bar = None;
        self.shell.status(verb, message);
    }

    fn advance(&mut self, spent: f64, message: impl FnOnce() -> String) {
        let bar = self.bar.get_or_insert_with(|| {
            self.shell.status(
                "Searching",
                format_args!("with {}", self.settings.algorithm),
            );
            self.shell.bar("Searching", BAR_STEPS)
        });
        let position = (spent * BAR_STEPS as f64) as u64;
        if position != bar.position() {
            bar.set_message(message());
            bar.set_position(position);
        }
    }
}
