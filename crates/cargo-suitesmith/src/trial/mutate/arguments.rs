//! The flags of `mutate`, over the settings of each package.

use std::path::PathBuf;
use std::time::Duration;

use suitesmith::generate::Effort;
use suitesmith::mutate::{Gate, Judges, MinScore, Options, Settings};
use suitesmith::project::Package;
use suitesmith::settings;
use suitesmith::trial::{Filter, MutantsToml};

use crate::package::PackageArguments;
use crate::shell::Shell;
use crate::time::budget;
use crate::trial::Reports;
use crate::trial::flags::{MutantFlags, TestFlags};

const SUGGESTING: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Arguments {
    /// List the mutants, and run nothing
    #[arg(long)]
    pub list: bool,
    /// Join the reports of a run's shards, and run nothing: files, or folders that hold them
    #[arg(long, value_name = "PATH", num_args = 1..)]
    #[arg(conflicts_with_all = ["list", "shard", "incremental", "state", "suggest", "rebuild"])]
    pub merge: Vec<PathBuf>,
    #[command(flatten)]
    pub reports: Reports,
    /// Also print the missed mutants as log commands of this service
    #[arg(long, value_name = "SERVICE")]
    pub annotations: Option<Service>,
    /// Keep the verdicts that cannot have changed since the last such run, and resume it
    #[arg(long)]
    incremental: bool,
    /// The file for those verdicts; implies --incremental [default: target/suitesmith/mutate-state.json]
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Also mutate procedural macros and what runs at compile time, with a build for each mutant
    #[arg(long)]
    rebuild: bool,
    /// Do not read .cargo/mutants.toml
    #[arg(long)]
    no_mutants_toml: bool,
    #[command(flatten)]
    pub gate: GateFlags,
    #[command(flatten)]
    pub suggesting: SuggestFlags,
    #[command(flatten)]
    pub mutants: MutantFlags,
    #[command(flatten)]
    judges: JudgeFlags,
    #[command(flatten)]
    tests: TestFlags,
    #[command(flatten)]
    pub packages: PackageArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Service {
    Github,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Gate")]
pub struct GateFlags {
    /// Fail below this mutation score, such as 80% or 0.8 [default: 100%]
    #[arg(long, value_name = "SCORE")]
    min_score: Option<MinScore>,
    /// Pass although there is no mutant to score
    #[arg(long)]
    allow_empty: bool,
    /// Add the missed mutants to the list of accepted ones
    #[arg(long, conflicts_with = "list")]
    pub accept: bool,
    /// That list [default: accepted-mutants.toml, beside the workspace's manifest]
    #[arg(long, value_name = "FILE")]
    pub accepted: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Suggestions")]
pub struct SuggestFlags {
    /// Generate a test that kills each missed mutant, where one can be found
    #[arg(long, conflicts_with = "list")]
    suggest: bool,
    /// How long to search in each package [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = budget, requires = "suggest")]
    budget: Option<Duration>,
    /// How many tests to run instead
    #[arg(
        long,
        value_name = "N",
        conflicts_with = "budget",
        requires = "suggest"
    )]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    evaluations: Option<u64>,
    /// The seed of that search [default: 0]
    #[arg(long, value_name = "N", requires = "suggest")]
    seed: Option<u64>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Tests")]
struct JudgeFlags {
    /// Let the tests of every member of the workspace judge the mutants
    #[arg(long)]
    test_workspace: bool,
    /// Let this member's tests judge them too; may be repeated
    #[arg(
        long,
        value_name = "NAME",
        value_delimiter = ',',
        conflicts_with = "test_workspace"
    )]
    test_package: Vec<String>,
    /// Give the doctests a try at the mutants that other tests miss
    #[arg(long)]
    doctests: bool,
}

impl Arguments {
    /// `common` is the part of the filter that is the same for every package.
    pub fn options(
        &self,
        package: &Package,
        common: &Filter,
        shell: &Shell,
    ) -> anyhow::Result<Options> {
        let settings: Settings = settings::read(package, "mutate")?;
        let theirs = match self.no_mutants_toml {
            true => MutantsToml::default(),
            false => MutantsToml::of(package)?,
        };
        if !theirs.unread.is_empty() {
            let keys = crate::text::printable(&theirs.unread.join(", "));
            shell.warn_once(&format!(
                "these keys of .cargo/mutants.toml are not read: {keys}"
            ));
        }
        let chosen = judges(self.judges.test_workspace, &self.judges.test_package)
            .or_else(|| judges(settings.test_workspace, &settings.test_package))
            .or_else(|| judges(theirs.test_workspace, &theirs.test_package));
        let usual_state = package.workspace_directory().join("mutate-state.json");

        let mut options = Options::default();
        options.judges = chosen.unwrap_or_default();
        options.filter = self
            .mutants
            .over(settings.mutants, common)?
            .configured(theirs);
        options.tests = self.tests.over(settings.tests)?;
        options.doctests = self.judges.doctests || settings.doctests;
        options.rebuild = self.rebuild || settings.rebuild;
        options.state = self
            .state
            .clone()
            .or((self.incremental || settings.incremental).then_some(usual_state));
        Ok(options)
    }

    /// The gate of a package. That of a merged report may not be at hand.
    pub fn gate(&self, package: Option<&Package>) -> anyhow::Result<Gate> {
        let settings = package.map(|it| settings::read(it, "mutate")).transpose()?;
        let settings: Settings = settings.unwrap_or_default();
        let mut gate = Gate::default();
        gate.min_score = self.gate.min_score.or(settings.min_score);
        gate.allow_empty = self.gate.allow_empty || settings.allow_empty;
        gate.has_diff = self.mutants.has_diff();
        Ok(gate)
    }
}

impl SuggestFlags {
    /// The effort and the seed, if tests are to be suggested.
    pub fn search(&self) -> Option<(Effort, u64)> {
        let time = Effort::Time(self.budget.unwrap_or(SUGGESTING));
        let effort = self.evaluations.map_or(time, Effort::Evaluations);
        self.suggest.then_some((effort, self.seed.unwrap_or(0)))
    }
}

fn judges(is_workspace: bool, names: &[String]) -> Option<Judges> {
    match is_workspace {
        true => Some(Judges::Workspace),
        false => (!names.is_empty()).then(|| Judges::With(names.to_vec())),
    }
}
