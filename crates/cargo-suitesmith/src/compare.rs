//! `cargo suitesmith compare`.

use std::path::PathBuf;
use std::time::Duration;

use regex::Regex;
use suitesmith::compare::{Event, Experiment, Library, Report};
use suitesmith::fitness::CriterionKind;
use suitesmith::generate::Settings;
use suitesmith::project::{Error, Package, PackageSelection, Scope};
use suitesmith::search::Budget;
use suitesmith::trial::Shard;

use crate::package::PackageArguments;
use crate::shell::Shell;
use crate::text::{count, heading, table};
use crate::{Status, trial};

#[derive(clap::Args)]
#[command(mut_arg("jobs", |jobs| jobs.help("How many processes run tests [default: 1]")))]
pub struct Arguments {
    /// Folders or manifests of the packages [default: the one that Cargo would choose]
    #[arg(value_name = "PATH", conflicts_with_all = ["manifest_path", "package", "workspace"])]
    paths: Vec<PathBuf>,
    /// The arms, such as dynamosa,dynamosa:avm=off,msga:population=20. Each of the others is tested against the first
    #[arg(long, value_name = "ARMS", value_delimiter = ',', required = true)]
    algorithms: Vec<String>,
    /// Runs of each arm on each package
    #[arg(long, value_name = "N", default_value_t = 10)]
    runs: u64,
    /// The folder for runs and reports. Runs that are there already are not made again
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// How long each run searches, such as 20s or 5m
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = crate::time::budget)]
    budget: Duration,
    /// Run this many tests in each run instead
    #[arg(long, value_name = "N", conflicts_with = "budget", value_parser = clap::value_parser!(u64).range(1..))]
    evaluations: Option<u64>,
    /// The seed of the first run
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The goals, such as line,branch [default: the eight whole-suite criteria]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    criteria: Vec<CriterionKind>,
    /// Test only functions whose path matches
    #[arg(long, value_name = "REGEX")]
    only: Vec<Regex>,
    /// Never call functions whose path matches
    #[arg(long, value_name = "REGEX")]
    exclude: Vec<Regex>,
    /// Also write each run's tests with assertions, and run them on every mutant
    #[arg(long)]
    mutation_score: bool,
    /// Make only this share of the runs, where K counts from 0
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    package: PackageArguments,
}

impl Arguments {
    fn packages(&self) -> Result<Vec<Package>, Error> {
        let mut selection = self.package.selection();
        // A budget of time should mean the same on machines with more cores.
        selection.jobs.get_or_insert(1);
        if self.package.is_workspace() {
            let mut members = Package::workspace(&selection)?;
            members.retain(|it| {
                !matches!(
                    it.fingerprint(),
                    Err(Error::NoLibrary(_) | Error::ProcMacro(_))
                )
            });
            return Ok(members);
        } else if self.paths.is_empty() {
            return Ok(vec![Package::open(&selection)?]);
        }
        let open = |path| {
            selection.manifest_path = PackageSelection::at(path).manifest_path;
            Package::open(&selection)
        };
        self.paths.iter().map(open).collect()
    }

    /// What the manifest keeps `generate` from calling is not called here either.
    fn library(&self, package: Package) -> anyhow::Result<Library<'static>> {
        let settings: Settings = suitesmith::settings::read(&package, "generate")?;
        let mut scope = Scope::default();
        scope.only = if self.only.is_empty() {
            settings.only
        } else {
            self.only.clone()
        };
        scope.exclude = [&settings.exclude[..], &self.exclude].concat();
        scope.allow_io = settings.allow_io;
        let library = Library::new(package)
            .scope(scope)
            .mutation_score(self.mutation_score);
        Ok(match &self.criteria[..] {
            [] => library,
            criteria => library.criteria(criteria),
        })
    }
}

pub fn run(arguments: &Arguments, shell: &Shell) -> anyhow::Result<Status> {
    let budget = arguments
        .evaluations
        .map_or(Budget::time(arguments.budget), Budget::evaluations);
    let mut experiment = Experiment::new(budget)
        .runs(arguments.runs)
        .seed(arguments.seed)
        .folder(&arguments.output)
        .cancellation(shell.cancellation());
    experiment = arguments
        .shard
        .into_iter()
        .fold(experiment, Experiment::shard);
    for arm in arguments
        .algorithms
        .iter()
        .filter(|arm| !arm.trim().is_empty())
    {
        experiment = experiment.arm(arm.parse()?);
    }
    for package in arguments.packages()? {
        experiment = experiment.problem(arguments.library(package)?);
    }
    let report = experiment.observer(progress(shell)).run()?;

    // A shard that wrote a partial report could overwrite the whole one.
    if report.missing == 0 || arguments.shard.is_none() {
        let (page, runs, summary) = (report.html(), report.runs_csv(), report.summary_csv());
        let files = [
            ("report.html", &*page),
            ("runs.csv", &runs),
            ("summary.csv", &summary),
        ];
        trial::write(shell, &arguments.output, &files)?;
    }
    shell.result(&report, || text(&report))?;
    let missing = count(report.missing, "run");
    if report.missing > 0 && shell.cancellation().is_cancelled() {
        anyhow::bail!("interrupted with {missing} left; the same command goes on from here");
    } else if report.missing > 0 {
        shell.status(
            "Leaving",
            format_args!("{missing} to other shards; the last writes the reports"),
        );
    }
    Ok(Status::Done)
}

fn progress(shell: &Shell) -> impl FnMut(Event<'_>) {
    let (mut done, mut total) = (0, 0);
    move |event| match event {
        Event::Planned { saved, waiting } => {
            total = waiting;
            shell.status(
                "Planned",
                format_args!("{}, with {saved} saved already", count(waiting, "run")),
            );
        }
        Event::Opening(package) => shell.status("Building", package),
        Event::Finished(run) => {
            done += 1;
            let (package, arm, seed) = (&run.problem, &run.arm, run.seed);
            let percent = 100.0 * run.measures["coverage"];
            shell.status(
                "Ran",
                format_args!(
                    "[{done}/{total}] {arm} on {package}, seed {seed}: {percent:.1}% of goals"
                ),
            );
        }
        _ => {}
    }
}

fn text(report: &Report) -> String {
    let mut text = String::new();
    for group in report.groups() {
        let (header, rows) = group.table();
        text += &heading(group.title());
        text += &table(&header, &format!("<{}", ">".repeat(header.len())), rows);
        let each = group
            .correlations
            .iter()
            .map(|(name, it)| format!("{name} {:.2}", it.coefficient));
        if !group.correlations.is_empty() {
            text += &format!(
                "Spearman's ρ with goals: {}\n",
                Vec::from_iter(each).join(", ")
            );
        }
    }
    if let Some(friedman) = &report.friedman {
        text += &format!("Friedman's test over packages: p = {:.3}\n", friedman.p);
    }
    let first = &report.plan.arms[0].name;
    text + &format!(
        "\n± is half the 95% interval. p (Mann-Whitney, Holm) and Â12 are of goals, against {first}.\n"
    )
}
