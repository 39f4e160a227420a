//! What the search and the probes cost, on one package. Linux only.
//!
//! `cargo bench --bench throughput -- PACKAGE SECONDS`

use std::error::Error;
use std::time::Duration;
use std::{env, fs};

use suitesmith::core::sequence::Test;
use suitesmith::core::trace::{Ending, Trace};
use suitesmith::core::{ExecutionError, Executor};
use suitesmith::fitness::{Coverage, CriterionKind, Structure, criteria};
use suitesmith::generate::{Effort, Generator};
use suitesmith::project::{Channels, Package, PackageSelection, Scope, Subject, Workers};
use suitesmith::search::{Budget, Recipe, Runner};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SAMPLE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../crates/cargo-suitesmith/sample"
);
const EVALUATIONS: u64 = 200_000;
/// One test in this many is kept, and replayed this many times.
const STRIDE: usize = 10;
/// The kernel reports CPU time in hundredths of a second.
const TICKS: f64 = 100.0;

struct Recorder<'a> {
    workers: Workers<'a>,
    seen: usize,
    tests: Vec<Test>,
}

impl Executor<Test> for Recorder<'_> {
    fn execute(&mut self, tests: &[&Test]) -> std::result::Result<Vec<Trace>, ExecutionError> {
        let traces = self.workers.execute(tests)?;
        for (test, trace) in tests.iter().zip(&traces) {
            self.seen += 1;
            // Without probes there is no fuel to end a test that fails.
            if self.seen.is_multiple_of(STRIDE) && trace.ending != Ending::Failed {
                self.tests.push((*test).clone());
            }
        }
        Ok(traces)
    }
}

/// The CPU seconds of this process, and of the children that have ended.
fn cpu() -> Result<(f64, f64)> {
    let stat = fs::read_to_string("/proc/self/stat")?;
    let fields = stat
        .rsplit(')')
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .skip(11)
        .take(4);
    let ticks = fields
        .map(str::parse)
        .collect::<std::result::Result<Vec<f64>, _>>()?;
    Ok(((ticks[0] + ticks[1]) / TICKS, (ticks[2] + ticks[3]) / TICKS))
}

fn channels() -> Channels {
    Channels::DISTANCES | Channels::DIRECT | Channels::INFECTIONS | Channels::COST
}

/// Tests for each CPU second of search and worker together, and a sample of them.
fn search(subject: &Subject) -> Result<(f64, Vec<Test>)> {
    let (table, callables) = (subject.table(), subject.callables());
    let mut goals = CriterionKind::build_all(CriterionKind::WHOLE_SUITE, table, &callables);
    goals.push(Box::new(criteria::HitCounts::new(&Structure::new(
        table, &callables,
    ))));
    let workers = Workers::new(subject, channels(), true);
    let (sequences, before) = (workers.sequences(), cpu()?);
    let mut coverage = Coverage::new(
        Recorder {
            workers,
            seen: 0,
            tests: Vec::new(),
        },
        goals,
    );
    let outcome = Runner::new(Budget::evaluations(EVALUATIONS)).run(
        &mut *Recipe::default().build(),
        &sequences,
        &mut coverage,
    )?;
    let Recorder { workers, tests, .. } = coverage.into_executor();
    drop(workers);
    let after = cpu()?;
    Ok((
        outcome.evaluations as f64 / (after.0 - before.0 + after.1 - before.1),
        tests,
    ))
}

/// Tests for each CPU second of the worker alone.
fn replay(subject: &Subject, channels: Channels, tests: &[Test]) -> Result<f64> {
    let (mut workers, before) = (Workers::new(subject, channels, false), cpu()?);
    let tests: Vec<&Test> = tests.iter().collect();
    for batch in (0..STRIDE).flat_map(|_| tests.chunks(1024)) {
        workers.execute(batch)?;
    }
    drop(workers);
    Ok((tests.len() * STRIDE) as f64 / (cpu()?.1 - before.1))
}

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1).filter(|it| !it.starts_with("--"));
    let mut selection = PackageSelection::at(arguments.next().unwrap_or(SAMPLE.to_owned()));
    selection.jobs = Some(1);
    let seconds = arguments.next().map_or(Ok(20), |it| it.parse())?;
    let (package, mut scope) = (Package::open(&selection)?, Scope::default());
    let subject = Subject::build(&package, &scope)?;

    let generated = Generator::new(&subject)
        .effort(Effort::Time(Duration::from_secs(seconds)))
        .run()?;
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))
        .unwrap_or_default()
        .trim();
    println!(
        "peak memory      {peak} after {:.0?} and {} tests",
        generated.search_time, generated.evaluations
    );

    let (searching, tests) = search(&subject)?;
    let probed = replay(&subject, channels(), &tests)?;
    scope.probes = false;
    let bare = Subject::build(&package, &scope)?;
    assert_eq!(
        bare.api(),
        subject.api(),
        "a test must mean the same in both builds"
    );
    let unprobed = replay(&bare, Channels::NONE, &tests)?;
    println!(
        "whole search     {searching:>8.0} tests/s, {:.2} of the replay",
        searching / probed
    );
    println!(
        "replay           {probed:>8.0} tests/s, {:.2} of the unprobed replay",
        probed / unprobed
    );
    println!("unprobed replay  {unprobed:>8.0} tests/s");
    Ok(())
}
