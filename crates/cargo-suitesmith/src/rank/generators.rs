//! `cargo suitesmith rank generators`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use regex::Regex;
use suitesmith::fitness::CriterionKind;
use suitesmith::generate::{Effort, Method};
use suitesmith::rank::generators::{
    Contender, Feature, Place, Ranking, Settings, Standing, measure,
};
use suitesmith::rank::{Model, Scorer};
use suitesmith::symbolic::{self, Solver};

use crate::Status;
use crate::package::PackageArguments;
use crate::shell::Shell;
use crate::text::{heading, printable, table};
use crate::time::budget;
use crate::trial::progress::Meter;
use crate::trial::{Reports, write};

/// The other functions are in the reports.
const SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// Any algorithms of `generate` [default: pairwise,symbolic,symbolic-mcdc,pso]
    #[arg(
        long,
        visible_alias = "algorithms",
        value_name = "NAMES",
        value_delimiter = ','
    )]
    generators: Vec<Method>,
    /// Enter a test target from another tool, with the time that it took, such as fuzzed=90s
    #[arg(long, value_name = "TARGET=TIME", value_parser = suite)]
    suite: Vec<(String, Duration)>,
    /// The most time for one generator on one function [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = budget)]
    budget: Option<Duration>,
    /// The most tests that one generator runs for one function
    #[arg(long, value_name = "N", conflicts_with = "budget", value_parser = clap::value_parser!(u64).range(1..))]
    evaluations: Option<u64>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The goals of every generator [default: line,branch]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    criteria: Vec<CriterionKind>,
    /// What to rank by: any of statement, decision, condition, cdc, mcdc, path, time, tests,
    /// mutation and sbfl [default: the first eight]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    columns: Vec<Feature>,
    /// Rank by a model that `rank train` made from relabelled rows
    #[arg(long, value_name = "FILE", conflicts_with = "columns")]
    model: Option<PathBuf>,
    /// Rank only functions whose path matches
    #[arg(long, value_name = "REGEX")]
    only: Vec<Regex>,
    /// Never call functions whose path matches
    #[arg(long, value_name = "REGEX")]
    exclude: Vec<Regex>,
    #[command(flatten)]
    reports: Reports,
    #[command(flatten)]
    package: PackageArguments,
}

fn suite(text: &str) -> Result<(String, Duration), String> {
    let (target, time) = text
        .split_once('=')
        .ok_or("expected a target and a time, such as fuzzed=90s")?;
    Ok((target.trim().to_owned(), budget(time.trim())?))
}

impl Arguments {
    fn settings(&self, model: Option<&Model>, shell: &Shell) -> anyhow::Result<Settings> {
        let mut settings = Settings::default();
        if !self.generators.is_empty() {
            settings.contenders = self
                .generators
                .iter()
                .copied()
                .map(Contender::Method)
                .collect();
        } else if let Err(error @ symbolic::Error::NoSolver) = Solver::z3() {
            shell.warn(format_args!(
                "the symbolic generators are left out, as {error}"
            ));
            settings.contenders.retain(|it| !it.needs_solver());
        }
        settings.contenders.extend(
            self.suite
                .iter()
                .map(|(target, time)| Contender::Suite(target.clone(), *time)),
        );
        let effort = self
            .evaluations
            .map(Effort::Evaluations)
            .or(self.budget.map(Effort::Time));
        settings.effort = effort.unwrap_or(settings.effort);
        settings.seed = self.seed;
        if !self.criteria.is_empty() {
            settings.criteria.clone_from(&self.criteria);
        }
        if let Some(model) = model {
            let features = model
                .features()
                .iter()
                .map(|name| name.parse())
                .collect::<Result<_, _>>();
            settings.features = features.context("the model does not rank generators")?;
        } else if !self.columns.is_empty() {
            settings.features.clone_from(&self.columns);
        }
        settings.only = self.only.clone();
        settings.exclude = self.exclude.clone();
        Ok(settings)
    }
}

pub fn run(arguments: &Arguments, shell: &Shell) -> anyhow::Result<Status> {
    let model = arguments.model.as_ref().map(Model::load).transpose()?;
    let settings = arguments.settings(model.as_ref(), shell)?;
    arguments.package.each(shell, |package| {
        let measured = measure(package, &settings, &Meter::new(shell, package))?;
        let ranking =
            measured.rank(&measured.rule(), model.as_ref().map(|it| it as &dyn Scorer))?;
        shell.result(&ranking, || describe(&ranking))?;
        let files = [
            ("generators.csv", &*ranking.csv()),
            ("generators.html", &*ranking.html()),
        ];
        write(shell, &arguments.reports.folder(package, shell), &files)?;
        Ok(Status::Done)
    })
}

fn describe(ranking: &Ranking) -> String {
    let mut text = String::new();
    for function in ranking.functions.iter().take(SHOWN) {
        text += &heading(&printable(&function.title()));
        text += &table(
            &Place::COLUMNS,
            "<>>>><",
            function.ranking.iter().map(Place::cells),
        );
    }
    if let more @ 1.. = ranking.functions.len().saturating_sub(SHOWN) {
        text += &format!("\nThe reports have {more} more.\n");
    }
    text + &heading("Over all functions")
        + &table(
            &Standing::COLUMNS,
            "<>>>>>",
            ranking.standings.iter().map(Standing::cells),
        )
}
