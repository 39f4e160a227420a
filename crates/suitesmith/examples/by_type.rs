//! Compares algorithms as the papers on Java do: one class at a time, within a budget of time.
//!
//! ```text
//! by_type OUTPUT MILLISECONDS RUNS branch|eight ARM,ARM... FOLDER...
//! ```
//!
//! A type with its methods stands for a class, and so does a file with its free functions. Of each
//! package it takes the two that have the most conditions. Tests call that one's functions, and
//! others only to make arguments.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use suitesmith::compare::{self, Experiment, Problem, Run};
use suitesmith::core::sequence::{Sequences, Test};
use suitesmith::core::sites::{Function, FunctionId, SiteKind, SiteTable};
use suitesmith::core::{Evaluation, ExecutionError, GoalId, Goals};
use suitesmith::fitness::{Coverage, CriterionKind};
use suitesmith::project::{Channels, Package, PackageSelection, Scope, Subject, Workers};
use suitesmith::search::Budget;

const USAGE: &str = "usage: by_type OUTPUT MILLISECONDS RUNS branch|eight ARM,ARM... FOLDER...";
const CLASSES_OF_A_PACKAGE: usize = 2;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [output, milliseconds, runs, criteria, arms, folders @ ..] = &arguments[..] else {
        return Err(USAGE.into());
    };
    let (kinds, channels) = match criteria.as_str() {
        "branch" => (&[CriterionKind::Branch][..], Channels::DISTANCES),
        "eight" => (
            CriterionKind::WHOLE_SUITE,
            Channels::DISTANCES | Channels::DIRECT | Channels::INFECTIONS,
        ),
        _ => return Err(USAGE.into()),
    };
    let mut subjects = Vec::new();
    for folder in folders {
        let mut selection = PackageSelection::at(folder);
        selection.jobs = Some(1);
        let package = Package::open(&selection)?;
        subjects.push((Subject::build(&package, &Scope::default())?, package));
    }

    let budget = Budget::time(Duration::from_millis(milliseconds.parse()?));
    let mut experiment = Experiment::new(budget).runs(runs.parse()?).folder(output);
    for arm in arms.split(',') {
        experiment = experiment.arm(arm.parse()?);
    }
    for (subject, package) in &subjects {
        for (name, functions) in largest_classes(subject) {
            experiment = experiment.problem(Class {
                name: format!("{} {name}", package.name()),
                subject,
                functions,
                kinds,
                channels,
            });
        }
    }
    let report = experiment.run()?;
    std::fs::write(format!("{output}/summary.csv"), report.summary_csv())?;
    let (header, rows) = report.overall.table();
    println!("{}", header.join(" | "));
    rows.iter().for_each(|row| println!("{}", row.join(" | ")));
    Ok(())
}

/// The type whose method this is, or else the function's file.
fn class_of<'a>(function: &'a Function, table: &'a SiteTable) -> &'a str {
    let owner = function.name.trim_start_matches(['<', '&']);
    match owner.split_once([' ', '<', ':']) {
        Some((name, _)) if name.starts_with(char::is_uppercase) => name,
        _ => &table.files[function.span.file as usize],
    }
}

fn largest_classes(subject: &Subject) -> Vec<(&str, BTreeSet<FunctionId>)> {
    let table = subject.table();
    let mut classes: BTreeMap<&str, BTreeSet<FunctionId>> = BTreeMap::new();
    for (id, function) in (0..).zip(&table.functions) {
        classes
            .entry(class_of(function, table))
            .or_default()
            .insert(id);
    }
    let targets = Sequences::new(subject.api().clone()).targets().to_vec();
    let called = BTreeSet::from_iter(targets.into_iter().filter_map(|it| subject.function(it)));
    let conditions = |functions: &BTreeSet<FunctionId>| {
        let own = table
            .sites
            .iter()
            .filter(|it| functions.contains(&it.function));
        own.filter(|it| it.probed && it.kind == SiteKind::Condition)
            .count()
    };
    let mut classes = Vec::from_iter(classes);
    classes.retain(|(_, functions)| !functions.is_disjoint(&called) && conditions(functions) > 0);
    classes.sort_by_key(|(_, functions)| std::cmp::Reverse(conditions(functions)));
    classes.truncate(CLASSES_OF_A_PACKAGE);
    classes
}

struct Class<'a> {
    name: String,
    subject: &'a Subject,
    functions: BTreeSet<FunctionId>,
    kinds: &'a [CriterionKind],
    channels: Channels,
}

impl Problem<Sequences> for Class<'_> {
    fn name(&self) -> &str {
        &self.name
    }

    fn settings(&self) -> Result<Value, compare::Error> {
        Ok(json!({ "criteria": self.kinds }))
    }

    fn measure(&mut self, run: &mut Run<'_, '_, Sequences>) -> Result<(), compare::Error> {
        let is_own = |function: FunctionId| self.functions.contains(&function);
        // What has no probe is no goal.
        let mut table = self.subject.table().clone();
        for site in &mut table.sites {
            site.probed &= is_own(site.function);
        }
        for mutant in &mut table.mutants {
            mutant.viable &= table.sites[mutant.site as usize].probed;
        }
        let mut callables = self.subject.callables();
        callables.retain(|it| is_own(it.function));

        let mut workers = Workers::new(self.subject, self.channels, run.seeding());
        workers.set_deadline(run.budget().time_limit().map(|it| Instant::now() + it));
        let is_target = |operation| self.subject.function(operation).is_some_and(is_own);
        let sequences = workers.sequences().targeting(is_target);
        let criteria = CriterionKind::build_all(self.kinds, &table, &callables);
        let mut goals = Counting {
            goals: Coverage::new(workers, criteria),
            distances: 0,
        };
        let evaluations = run.search(&sequences, &mut goals)?.evaluations.max(1);
        run.record("distances", goals.distances as f64 / evaluations as f64)
    }
}

/// Counts the distances that an algorithm has computed.
struct Counting<G> {
    goals: G,
    distances: usize,
}

impl<G: Goals<Test>> Goals<Test> for Counting<G> {
    fn count(&self) -> usize {
        self.goals.count()
    }

    fn parents(&self, goal: GoalId) -> &[GoalId] {
        self.goals.parents(goal)
    }

    fn evaluate(&mut self, tests: &[&Test]) -> Result<Vec<Evaluation>, ExecutionError> {
        let evaluations = self.goals.evaluate(tests)?;
        self.distances += evaluations.iter().map(|it| it.missed.len()).sum::<usize>();
        Ok(evaluations)
    }

    fn retire(&mut self, goal: GoalId) {
        self.goals.retire(goal);
    }

    fn skip_waiting(&mut self, skips: bool) {
        self.goals.skip_waiting(skips);
    }
}
